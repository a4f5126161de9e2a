"""Carry out a plan to forget in `sources/` and `review/`. Every step can be repeated after a kill."""

from pathlib import Path

from likeness.core.base.dataset import Dataset
from likeness.core.base.files import read_json, write_json
from likeness.core.base.library import slugify
from likeness.core.base.message import Message
from likeness.core.base.progress import Progress, Work
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.choices import with_marks
from likeness.core.privacy.decisions import load_decisions, save_decisions
from likeness.core.privacy.erasure import Erasure
from likeness.core.privacy.labels import edit_labels
from likeness.core.privacy.losses import visible_nowhere
from likeness.core.privacy.topic_choices import forget_flags
from likeness.core.sources.corrections import correcting, source_key
from likeness.core.sources.store import (
    DATE_SUFFIX,
    SourceEntry,
    delete_source,
    list_sources,
    new_entry,
    rename_source,
    rewrite_source,
    save_index,
)
from likeness.core.usecases.forget_contacts import take_from_contacts
from likeness.core.usecases.forget_journal import journal_path
from likeness.core.usecases.forget_plan import ForgetPlan
from likeness.core.usecases.forgotten_labels import is_structure


def unfinished_plan(dataset: Dataset) -> ForgetPlan:
    return read_json(journal_path(dataset), ForgetPlan)


def save_plan(dataset: Dataset, plan: ForgetPlan) -> None:
    write_json(journal_path(dataset), plan)


def take_from_sources(dataset: Dataset, plan: ForgetPlan) -> Work[None]:
    named = plan.named
    _remove_pages(dataset, plan)
    _update_review(dataset, plan)
    take_from_contacts(dataset, named, plan.word_names, plan.removed_book)

    def blot(field: str, text: str, _: str) -> str:
        return text if is_structure(field, text) else named.blot(text)

    def edit(message: Message) -> Message | None:
        left = None if message.id in plan.whole else plan.forgotten.spare(dataset, message)
        return edit_labels(left, blot) if left and left.id in plan.relabelled else left

    entries = list_sources(dataset)
    for done, entry in enumerate(entries):
        yield Progress("Forgetting", done, len(entries), "sources")
        if entry.filename in plan.removed_files:
            delete_source(dataset, entry)
        elif entry.filename in plan.files:
            rewrite_source(dataset, entry, edit, lambda line: not named.found_in(line.decode(errors="replace")))
    labels: dict[str, str] = {}
    for entry in list_sources(dataset):
        if _named_after(entry, plan):
            labels[entry.label] = _rename(dataset, entry, labels.get(entry.label))
    save_index(
        dataset, [entry.model_copy(update={"source": named.blot(entry.source)}) for entry in list_sources(dataset)]
    )


def doomed_names(catalog: Catalog, plan: ForgetPlan) -> list[str]:
    """File names and labels that spell the text as a slug, or name a chat that goes whole."""
    entries = list_sources(catalog.dataset)
    renamed = [name for entry in entries if _named_after(entry, plan) for name in _names(entry)]
    emptied = [name for entry in entries if entry.filename in plan.emptied for name in _names(entry)]
    staying = [
        f"{entry.filename} {entry.label} {entry.source}" for entry in entries if entry.filename not in plan.emptied
    ]
    files = catalog.database.execute("SELECT min(id), source_file FROM messages WHERE ? GROUP BY 2", (bool(emptied),))
    in_use = "\0".join([*staying, *(file for id_, file in files if id_ not in plan.whole)])
    # A label of one word, such as "notes", says little and turns up by chance.
    telling = [name for name in emptied if "-" in name and not Erasure(texts=(name,)).found_in(in_use)]
    return [*renamed, *visible_nowhere(catalog.database, telling, plan.whole)]


def _names(entry: SourceEntry) -> tuple[str, str]:
    return Path(entry.filename).stem, entry.label


def _named_after(entry: SourceEntry, plan: ForgetPlan) -> bool:
    slugs = Erasure(texts=tuple(map(slugify, plan.texts)), inside_words=plan.inside_words)
    return slugs.found_in(f"{DATE_SUFFIX.sub('', Path(entry.filename).stem)} {entry.label}")


def _rename(dataset: Dataset, entry: SourceEntry, label: str | None) -> str:
    """Returns the new label: the one given, or else a free one."""
    free = new_entry(dataset, "source")
    renamed = entry.model_copy(update={"filename": free.filename, "label": label or free.label})
    old_key, new_key = source_key(dataset, entry.filename), source_key(dataset, renamed.filename)
    with correcting(dataset) as corrections:
        if old_key in corrections.roles:
            corrections.roles[new_key] = corrections.roles[old_key]
    # Both names are listed for a moment, since an entry without a file is ignored.
    save_index(dataset, [kept for old in list_sources(dataset) for kept in ([old, renamed] if old == entry else [old])])
    rename_source(dataset, dataset.sources / entry.filename, dataset.sources / renamed.filename)
    with Catalog(dataset) as catalog:
        catalog.database.execute("UPDATE sources SET key = ? WHERE key = ?", (new_key, old_key))
    return renamed.label


def _remove_pages(dataset: Dataset, plan: ForgetPlan) -> None:
    """First, and not again after a kill: the wiki cannot be read while the catalog is behind the sources."""
    if plan.page_titles:
        from likeness.core.wiki.forgotten_pages import Subject, remove_pages

        with Catalog(dataset) as catalog:
            remove_pages(catalog, Subject(tuple(plan.page_titles), tuple(plan.page_names)))
        save_plan(dataset, plan.model_copy(update={"page_titles": [], "page_names": []}))


def _update_review(dataset: Dataset, plan: ForgetPlan) -> None:
    decisions = with_marks(load_decisions(dataset), plan.pins)
    decisions.marks = {id_: marks for id_, marks in decisions.marks.items() if id_ not in plan.whole}
    decisions.patterns = [own for own in decisions.patterns if not plan.named.found_in(own.text)]
    save_decisions(dataset, decisions)
    forget_flags(dataset, plan.whole, plan.forgotten.paragraphs)
    with correcting(dataset) as corrections:
        for name, keys in plan.forgotten:
            getattr(corrections.forgotten, name).update(keys)
        for filename in plan.removed_files:
            corrections.roles.pop(source_key(dataset, filename), None)
        corrections.superseded = _successors(corrections.superseded, plan.whole)


def _successors(superseded: dict[str, str], gone: set[str]) -> dict[str, str]:
    """A note whose later versions are all gone is the current one again."""
    left = {}
    for old, new in superseded.items():
        while new in gone and new in superseded:
            new = superseded[new]
        if old not in gone and new not in gone:
            left[old] = new
    return left
