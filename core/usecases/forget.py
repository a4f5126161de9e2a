"""Forget for good: show what will go, remove it, and then search the dataset for what is left of it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import BadInput
from likeness.core.base.progress import Progress, Work
from likeness.core.base.text import counted
from likeness.core.export.curation import edits_lost_with
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.erasure import Erasure
from likeness.core.privacy.originals import find_source
from likeness.core.privacy.stamps import review_stamp
from likeness.core.search.chroma import ChromaStore
from likeness.core.sources.store import list_sources
from likeness.core.usecases.erasure_preview import ErasurePreview, listed, preview_erasure
from likeness.core.usecases.forget_plan import ForgetPlan, Target, plan_forgetting
from likeness.core.usecases.forget_sources import doomed_names, save_plan
from likeness.core.usecases.update_stores import update_stores
from likeness.core.wiki.forgotten_pages import Subject, pages_about

PASSAGES_SEARCHED_FOR = 50


@dataclass(frozen=True)
class Forgetting:
    """A plan, with all that follows from it. `originals` are the files that the messages were imported from."""

    plan: ForgetPlan
    consequences: ErasurePreview
    originals: list[str]
    stamp: str
    mentioned: bool
    continued_in: list[str]

    @property
    def is_empty(self) -> bool:
        return not (self.plan.files or self.plan.removed_source or self.plan.cards or self.mentioned)

    def describe(self) -> Iterator[str]:
        plan = self.plan
        if self.is_empty:
            yield "Nothing in the dataset matches that."
            yield from self._spared()
            return
        parts = [counted(len(plan.whole), "message")] * bool(plan.whole)
        parts += [f"paragraphs of {counted(len(plan.shortened), 'document')}"] * bool(plan.shortened)
        yield from listed(f"To remove, {' and '.join(parts)}", plan.samples, total=len(plan.whole | plan.shortened))
        yield from listed("It is also written, and goes, as", plan.other_spellings)
        yield from self._spared()
        if plan.removed_book:
            yield f"To remove, an address book of {counted(plan.cards, 'contact')}, and the names that it gave."
        elif plan.cards:
            yield f"To take out of {counted(plan.cards, 'contact card')}."
        if plan.removed_updates:
            yield f"That is the whole source: its first import and {counted(len(plan.removed_updates), 'update')}."
        for label in self.continued_in:
            yield f"{label} may share a chat with it, and holds only what was new. Import it again to keep all of it."
        if plan.relabelled:
            yield f"To blot out in the title, file name or details of {counted(len(plan.relabelled), 'message')}."
        if self.mentioned and not (plan.files or plan.cards):
            yield "No message holds it, but other files of the dataset do."
        yield from self.consequences.describe()

    def _spared(self) -> Iterator[str]:
        for word, count in self.plan.spared.items():
            if count:
                yield (
                    f"{word} stays in {counted(count, 'message')}, where it may mean something else. "
                    f"`likeness forget --text {word}` takes those."
                )


@dataclass(frozen=True)
class ForgetReport:
    """`left_in` and `inside_words_in` are files of the dataset; `out_of_reach` are copies elsewhere."""

    messages: int
    documents_shortened: int
    claims: int
    facts: int
    withdrawn: list[str]
    files_searched: int
    left_in: list[str]
    inside_words_in: list[str]
    out_of_reach: list[str]
    contacts: int = 0

    def describe(self) -> Iterator[str]:
        shortened = f", and paragraphs of {counted(self.documents_shortened, 'document')}" * bool(
            self.documents_shortened
        )
        if self.messages or shortened or not self.contacts:
            yield f"Removed {counted(self.messages, 'message')}{shortened}."
        if self.contacts:
            yield f"Removed {counted(self.contacts, 'contact')}."
        if self.withdrawn:
            yield f"Withdrew {', '.join(self.withdrawn)}."
        if not self.left_in:
            yield f"Searched all {counted(self.files_searched, 'file')} of the dataset: none holds it."
        yield from listed("It is still in these files, which need a look from you", self.left_in, 20)
        yield from listed(
            "The same letters stand inside longer words (--inside-words takes those)", self.inside_words_in
        )
        yield from listed("Likeness cannot reach these copies, nor your backups", self.out_of_reach, 20)


def prepare_to_forget(dataset: Dataset, target: Target) -> Work[Forgetting]:
    """Changes nothing."""
    stamp = review_stamp(dataset)
    with Catalog(dataset) as catalog:
        plan = yield from plan_forgetting(catalog, target)
        plan.passages += doomed_names(catalog, plan)
        consequences = _with_own_work(catalog, plan, preview_erasure(catalog, plan.erasure))
        continued_in = _continuations(catalog, target.name.strip()) if plan.removed_source else []
    entries = [entry for entry in list_sources(dataset) if entry.filename in plan.files | plan.removed_files]
    mentioned = bool(plan.texts and not plan.files and (yield from _files_holding(dataset, plan.named)))
    mentioned = mentioned or bool(consequences.lost_pages)
    originals = sorted({entry.source for entry in entries if entry.source})
    return Forgetting(plan, consequences, originals, stamp, mentioned, continued_in)


def _with_own_work(catalog: Catalog, plan: ForgetPlan, preview: ErasurePreview) -> ErasurePreview:
    """What only forgetting takes, and masking does not. It is not listed again as something that stays."""
    subject = Subject(tuple(plan.page_titles), tuple(plan.page_names))
    about = pages_about(catalog, subject) if plan.page_titles else {}
    lost = [edit.shown for edit in edits_lost_with(catalog.dataset, plan.whole).values()]
    return replace(
        preview,
        lost_pages=[name for name, is_users in about.items() if is_users],
        lost_pairs=lost,
        user_lines=[line for line in preview.user_lines if not line.startswith(tuple(f"{n}, line " for n in about))],
        user_pairs=[pair for pair in preview.user_pairs if pair not in lost],
        renamed=[path for path in preview.renamed if path.removesuffix(".md") not in about],
    )


def _continuations(catalog: Catalog, label: str) -> list[str]:
    """Later imports that share a chat with this one, and so may have relied on its messages."""
    numbers = list(find_source(catalog.dataset, catalog.database, label))
    own = ",".join(map(str, numbers))
    query = f"""
        SELECT DISTINCT label FROM sources WHERE number > ? AND number NOT IN ({own}) AND number IN (
            SELECT source FROM messages WHERE NOT is_document
            AND conversation IN (SELECT conversation FROM messages WHERE source IN ({own})))
    """
    return [row[0] for row in catalog.database.execute(query, (min(numbers),))]


def carry_out(dataset: Dataset, forgetting: Forgetting, *, keep_user_lines: bool = True) -> Work[ForgetReport]:
    """With `keep_user_lines`, the user's own wiki lines and pairs stay, with the forgotten words blotted out."""
    plan, consequences = forgetting.plan, forgetting.consequences
    with dataset.writing():
        if review_stamp(dataset) != forgetting.stamp:
            raise BadInput("The dataset changed after the preview, so nothing was removed.", hint="Start again.")
        save_plan(dataset, plan.model_copy(update={"keep_user_lines": keep_user_lines, "samples": []}))
        updated = yield from update_stores(dataset)
        sought = replace(plan.named, texts=(*plan.texts, *plan.passages[-PASSAGES_SEARCHED_FOR:]))
        left = yield from _files_holding(dataset, sought)
        if plan.other_words:  # The keyword index holds those without their accents.
            left = [name for name in left if not Path(name).match(f"{dataset.palace.name}/search-*")]
        left += [folder.relative_to(dataset.path).as_posix() for folder in ChromaStore(dataset).unwiped()]
        in_words = yield from _files_holding(dataset, replace(plan.named, inside_words=True), dataset.sources)
    repositories = [
        folder for folder in (dataset.wiki, dataset.path, *dataset.path.parents) if (folder / ".git").exists()
    ]
    return ForgetReport(
        messages=len(plan.whole),
        documents_shortened=len(plan.shortened),
        claims=len(consequences.claims),
        facts=len(consequences.facts),
        contacts=plan.cards,
        withdrawn=updated.exposed,
        files_searched=len(_files(dataset.path)),
        left_in=left,
        inside_words_in=[name for name in in_words if name not in left],
        out_of_reach=[
            *(f"the original, {path}" for path in forgetting.originals),
            *(f"a copy of an export, {path}" for path in consequences.copies),
            *(f"a published site, {path}" for path in consequences.sites),
            *(f"the git history of {folder}" for folder in repositories),
        ],
    )


def _files_holding(dataset: Dataset, erasure: Erasure, folder: Path | None = None) -> Work[list[str]]:
    found, files = [], _files(folder or dataset.path) if erasure.texts else []
    for done, path in enumerate(files):
        yield Progress("Searching the dataset", done, len(files), "files")
        name = path.relative_to(dataset.path).as_posix()
        try:
            if erasure.found_in(name) or erasure.held_by(path, ids=False):
                found.append(name)
        except FileNotFoundError:
            continue  # A database's journal, gone with its last reader.
    return found


def _files(folder: Path) -> list[Path]:
    """Not lock files: closing one that was opened a second time can let go of the lock."""
    skipped = (".lock", "-shm")
    return sorted(path for path in folder.rglob("*") if path.is_file() and not path.name.endswith(skipped))
