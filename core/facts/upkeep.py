"""Keep the facts true to the catalog. This needs no encoder. Whatever writes here expects the write lock."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from likeness.core.base.batches import batched
from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import Damaged, Problem
from likeness.core.base.files import PARTIAL_SUFFIX, replacing
from likeness.core.base.progress import Progress, Work
from likeness.core.base.text import counted
from likeness.core.facts.fact import LEGACY, Fact, fact_of, voice_of
from likeness.core.facts.legacy import legacy_statements, pending_entries, pending_path, pending_stamp, scrub_pending
from likeness.core.facts.passages import passages, unit_of
from likeness.core.facts.store import ModelProgress, Store
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.derived_store import ANY_COMMAND, DerivedStore
from likeness.core.privacy.erasure import Erasure
from likeness.core.privacy.past_erasures import erasures_applied

SELECTOR_VERSION = 1
"""Raise it with new weights: every message is then read again."""
FACTS_A_QUERY = 250


class FactStore(DerivedStore):
    """Reading new messages is a step of its own."""

    name = "facts"

    def files(self, dataset: Dataset) -> Iterable[Path]:
        folder = Store(dataset).folder
        return [*folder.glob("*.json"), *folder.glob("*/[!.]*"), pending_path(dataset)]

    def update(self, catalog: Catalog, changed: Sequence[Path]) -> Work[None]:
        _recover(catalog)
        update(catalog)
        if catalog.bookmark().revision or erasures_applied(catalog):  # Otherwise no older copy can be wrong.
            store = Store(catalog.dataset)
            for part in sorted({*store.selected.parts(), *store.kept.parts()} & {*changed}):
                yield Progress("Checking the facts")
                _verify(catalog, part)

    def forget(self, catalog: Catalog, erasure: Erasure, *, keep_user_lines: bool) -> Work[None]:
        yield Progress("Scrubbing the facts")
        dataset, store = catalog.dataset, Store(catalog.dataset)
        _recover(catalog)
        update(catalog)
        was_taken_in = store.progress().legacy_stamp == pending_stamp(dataset)
        scrub_pending(dataset, erasure)
        if not dataset.graph.is_dir():
            return
        copies = {*store.folder.glob("*/[!.]*")} - {*store.selected.parts(), *store.kept.parts()}
        for path in (
            *dataset.graph.rglob(f".*{PARTIAL_SUFFIX}"),
            *filter(erasure.held_by, filter(Path.is_file, copies)),
        ):
            path.unlink()
        erased = whole_messages(catalog, erasure)
        facts = [*store.selected.facts(erasure), *store.kept.facts(erasure)]
        _drop(catalog, [*(fact for fact in facts if is_erased(fact, erased)), *_unfounded(catalog, facts)], erasure)
        if was_taken_in:
            store.save_progress(store.progress().model_copy(update={"legacy_stamp": pending_stamp(dataset)}))

    def check(self, catalog: Catalog) -> list[Problem]:
        dataset, store = catalog.dataset, Store(catalog.dataset)
        rebuild, problems = "Run `likeness kg rebuild`.", []
        if store.selected.has_losses() or store.kept.has_losses():
            return [Problem("A file in graph/facts/ was deleted, cut or replaced by an older one.", ANY_COMMAND)]
        unfounded = _unfounded(catalog, [*store.selected, *store.kept])
        store.model_progress()
        if not is_current(catalog):
            problems.append(Problem("The graph is behind the messages.", rebuild))
        elif unfounded:
            what = f"The graph has {counted(len(unfounded), 'quote')} that no message holds."
            problems.append(Problem(what, rebuild))
        if pending_entries(dataset) is None:
            what = f"{pending_path(dataset)} cannot be read, so its facts are not in the graph."
            problems.append(Problem(what, "Mend it or delete it.", harmless=True))
        return problems


def is_current(catalog: Catalog) -> bool:
    progress, latest = Store(catalog.dataset).progress(), catalog.bookmark()
    is_same = progress.bookmark == latest or not (latest.seq or progress.bookmark.seq)
    return is_same and progress.legacy_stamp == pending_stamp(catalog.dataset)


def unread(catalog: Catalog) -> int:
    """About how many messages the selector has yet to read."""
    progress, last = Store(catalog.dataset).progress(), catalog.bookmark().seq
    return max(0, last - progress.selected) + len(progress.again) if progress.version == SELECTOR_VERSION else last


def update(catalog: Catalog) -> None:
    """Drop the facts whose messages have changed or gone, and note what is to be read again."""
    if is_current(catalog):
        return
    dataset, store = catalog.dataset, Store(catalog.dataset)
    progress = store.progress()
    changes = catalog.changes_since(progress.bookmark)
    if changes.rebuilt:
        _drop(catalog, _unfounded(catalog, [*store.selected, *store.kept]), None)
        progress.selected, progress.again = 0, []
    elif touched := frozenset(changes.touched.values()):
        hint = Erasure(touched)
        stale = [fact for fact in store.selected.facts(hint) if _cites(fact, touched)]
        read = {message_id for seq, message_id in changes.touched.items() if seq <= progress.selected}
        owed = {*progress.again, *read, *(fact.citations[0].message_id for fact in stale)}
        progress.again = sorted(catalog.by_id(owed))
        store.save_progress(progress)
        store.selected.remove(lambda fact: _cites(fact, touched), hint)
        _drop(catalog, _unfounded(catalog, store.kept.facts(hint)), hint)
    if (stamp := pending_stamp(dataset)) and stamp != progress.legacy_stamp:
        store.kept.remove(lambda fact: fact.author == LEGACY)
        store.kept.add(fact_of(dataset, statement) for statement in legacy_statements(catalog))
    progress.bookmark, progress.legacy_stamp = changes.bookmark, stamp
    store.save_progress(progress)


def is_erased(fact: Fact, erasure: Erasure) -> bool:
    return _cites(fact, erasure.message_ids) or erasure.found_in(fact.all_text())


def whole_messages(catalog: Catalog, erasure: Erasure) -> Erasure:
    """A document loses only a paragraph, so the facts from its other paragraphs stay."""
    documents = {message.id for message in catalog.by_id(erasure.message_ids).values() if message.is_document}
    return Erasure(erasure.message_ids - documents, erasure.texts, erasure.inside_words) if erasure.texts else erasure


def drop_unfounded(catalog: Catalog) -> None:
    _drop(catalog, _unfounded(catalog, Store(catalog.dataset).kept), None)


def _recover(catalog: Catalog) -> None:
    """What was lost counts as unread. A model's replies are in the cache, so reading them again is mostly free."""
    store = Store(catalog.dataset)
    try:
        store.model_progress()
    except Damaged:
        store.save_model_progress(ModelProgress())
    if store.selected.has_losses():
        _select_again(store)
    if store.kept.has_losses():
        for part in store.kept.parts():
            if not (data := part.read_bytes()).endswith(b"\n"):
                with replacing(part) as file:
                    file.write(data[: data.rfind(b"\n") + 1])
        _read_again(store)
        store.kept.accept_losses()


def _verify(catalog: Catalog, part: Path) -> None:
    """A part with a fact that no message bears out is an older copy, which also lacks what was added since."""
    store = Store(catalog.dataset)
    with suppress(FileNotFoundError, ValidationError, Damaged):  # Whatever needs the facts reports what is unreadable.
        unfounded = _unfounded(catalog, map(Fact.model_validate_json, part.read_bytes().splitlines()))
        if unfounded and part.parent == store.selected.folder:
            _select_again(store)
        elif unfounded:
            _drop(catalog, unfounded, None)
            _read_again(store)


def _select_again(store: Store) -> None:
    store.save_progress(store.progress().model_copy(update={"selected": 0, "again": []}))
    store.selected.clear()


def _read_again(store: Store) -> None:
    """A passage that gave no fact cannot be told from one whose facts were lost."""
    read = store.model_progress()
    store.save_model_progress(ModelProgress(read=read.read & {fact.reading for fact in store.kept}))
    store.save_progress(store.progress().model_copy(update={"legacy_stamp": ""}))


def _drop(catalog: Catalog, facts: Iterable[Fact], hint: Erasure | None) -> None:
    """What is made from them goes too, and the other passages that they cite count as unread."""
    store, gone = Store(catalog.dataset), {fact.id: fact for fact in facts}
    if not gone:
        return
    quotes = [cited for fact in gone.values() if fact.text and fact.spots for cited in fact.citations]
    messages, read = catalog.by_id({cited.message_id for cited in quotes}), store.model_progress()
    units = {
        unit_of(catalog.dataset, passage, reader)
        for cited in quotes
        for passage in (passages(messages[cited.message_id]) if cited.message_id in messages else ())
        for reader in ("small", "large")
        if cited.quote in passage.text
    }
    if units & (read.read | read.for_claims):
        read.read, read.for_claims = read.read - units, read.for_claims - units
        store.save_model_progress(read)
    store.kept.remove(lambda fact: fact.id in gone or not gone.keys().isdisjoint((*fact.made_from, *fact.rests_on)))
    store.selected.remove(lambda fact: fact.id in gone, hint)


def _unfounded(catalog: Catalog, facts: Iterable[Fact]) -> list[Fact]:
    found = []
    for batch in batched(facts, FACTS_A_QUERY):
        messages = catalog.by_id({cited.message_id for fact in batch for cited in fact.evidence()})
        found += [
            fact
            for fact in batch
            if not all(
                (message := messages.get(cited.message_id))
                and cited.quote in message.content
                and cited.speaker == voice_of(message)
                for cited in fact.evidence()
            )
        ]
    return found


def _cites(fact: Fact, message_ids: frozenset[str]) -> bool:
    return any(cited.message_id in message_ids for cited in fact.evidence())
