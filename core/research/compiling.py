"""Put a research wiki back in shape: merge what repeats, split what is too long, and bring the index in step."""

from dataclasses import dataclass

from likeness.core.base.errors import BadInput
from likeness.core.research.splitting import part_names, parts_of, split_page
from likeness.core.wiki import system_pages
from likeness.core.wiki.candidates import merge_pages
from likeness.core.wiki.history import Edit, editing
from likeness.core.wiki.index_page import update_index
from likeness.core.wiki.layout import is_archived, is_candidate
from likeness.core.wiki.lint.linting import lint
from likeness.core.wiki.lint.page_rules import MOST_WORDS, near_duplicates
from likeness.core.wiki.research_wiki import ResearchWiki


@dataclass(frozen=True)
class Merge:
    page: str
    into: str


@dataclass(frozen=True)
class Split:
    page: str
    words: int
    into: list[str]


@dataclass(frozen=True)
class CompilePlan:
    """`index` says whether the index changes."""

    merges: list[Merge]
    splits: list[Split]
    index: bool
    pages_before: int
    pages_after: int

    def __bool__(self) -> bool:
        return bool(self.merges or self.splits or self.index)


@dataclass(frozen=True)
class Compiled:
    """`findings` counts the errors and warnings of lint afterwards."""

    revision: int | None
    findings: int


def plan_compile(wiki: ResearchWiki) -> CompilePlan:
    """Nothing is written."""
    return _compile(Edit(wiki))


def apply_compile(wiki: ResearchWiki, agreed: CompilePlan) -> Compiled:
    """One revision, which `undo` takes back. What is superseded goes to the archive."""
    with editing(wiki, "compile") as edit:
        if (done := _compile(edit)) != agreed:
            raise BadInput("The wiki has changed since the plan was made.", hint="Make the plan again.")
        details = [f"Split: {split.page} into {', '.join(split.into)}" for split in done.splits]
        details += [f"Merged: {merge.page} into {merge.into}" for merge in done.merges]
        if done:
            system_pages.log(
                edit, "compile", f"{done.pages_before} pages before, {done.pages_after} after", details=details
            )
    report = lint(wiki)
    return Compiled(edit.revision, len(report.of("error")) + len(report.of("warning")))


def _compile(edit: Edit) -> CompilePlan:
    before, merges, splits = _content(edit), [], []
    for pair in near_duplicates([edit.read(name) for name in before]):
        kept, other = sorted(pair, key=lambda page: -page.word_count)
        if edit.exists(kept.name) and edit.exists(other.name):
            merge_pages(edit, other.name, kept.name)
            merges.append(Merge(other.name, kept.name))
    for name in _content(edit):
        page = edit.read(name)
        parts = parts_of(page) if page.word_count > MOST_WORDS else []
        if parts and (page.stem == "index" or not edit.exists(part_names(page, parts)[0])):
            splits.append(Split(name, page.word_count, split_page(edit, name)))
    update_index(edit, prune=True)
    index_changes = f"{edit.wiki.layout.index_page}.md" in edit.changed()
    return CompilePlan(merges, splits, index_changes, len(before), len(_content(edit)))


def _content(edit: Edit) -> list[str]:
    layout = edit.wiki.layout
    return [
        name for name in edit.all_pages() if not (layout.is_system(name) or is_archived(name) or is_candidate(name))
    ]
