"""Keep the search index in line with the catalog. Importing this loads no model, numpy or Chroma."""

import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from pydantic import ValidationError

from likeness.core.base.database import delete_database, is_damage, shred_free_space
from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import Problem
from likeness.core.base.progress import Progress, Work
from likeness.core.base.settings import load_settings
from likeness.core.base.text import counted
from likeness.core.language.tokens import fold
from likeness.core.privacy.catalog import Bookmark, Catalog
from likeness.core.privacy.cleared import ClearedMessage
from likeness.core.privacy.derived_store import REINDEX, DerivedStore
from likeness.core.privacy.erasure import Erasure
from likeness.core.privacy.past_erasures import erasures_applied
from likeness.core.search.chroma import ChromaStore, StoreUnavailable
from likeness.core.search.index import AMONG, Index, Passage, State, among, index_path
from likeness.core.search.key_cache import scrub_keys
from likeness.core.search.passages import passage_spans
from likeness.core.search.traits import digest, label_number, seconds, traits_of

MESSAGES_PER_STEP = 20_000
CHARACTERS_PER_STEP = 8_000_000


class SearchStore(DerivedStore):
    """The keyword index, the vectors in it, and their copy in Chroma. Embedding is a step of its own."""

    name = "search index"

    def is_current(self, catalog: Catalog) -> bool:
        state = read_state(catalog.dataset)
        return (
            state is not None
            and (state.bookmark, state.erasures) == (catalog.bookmark(), erasures_applied(catalog))
            and not state.rebuilding
            and (catalog.dataset.is_read_only or not ChromaStore(catalog.dataset).unwiped())
        )

    def update(self, catalog: Catalog, changed: Sequence[Path] = ()) -> Work[None]:
        yield from _index(catalog)
        with Index(catalog.dataset) as index:
            ChromaStore(catalog.dataset).tidy(index)
            if index.state().erasures != erasures_applied(catalog):
                yield from _shred(catalog, index)

    def reset(self, dataset: Dataset) -> None:
        reset(dataset)

    def forget(self, catalog: Catalog, erasure: Erasure, *, keep_user_lines: bool = True) -> Work[None]:
        """It leaves no trace of any text that the catalog no longer has, so it need not look for this one."""
        yield from _index(catalog)
        with Index(catalog.dataset) as index:
            yield from _shred(catalog, index)

    def check(self, catalog: Catalog) -> list[Problem]:
        if not index_path(catalog.dataset).exists():
            return [Problem("The search index is missing.", REINDEX)] if catalog.count() else []
        try:
            with Index(catalog.dataset) as index:
                return _problems(catalog, index)
        except (sqlite3.DatabaseError, ValidationError) as error:
            if not needs_rebuild(error):
                raise
            return [Problem("The search index is damaged.", REINDEX)]


def embedded_messages(catalog: Catalog) -> int:
    state = read_state(catalog.dataset)
    return state.messages - state.waiting if state else 0


def read_state(dataset: Dataset) -> State | None:
    """None if the index is missing or cannot be read."""
    if not index_path(dataset).exists():
        return None
    try:
        with Index(dataset) as index:
            return index.state()
    except (sqlite3.DatabaseError, ValidationError):
        return None


def reset(dataset: Dataset) -> None:
    """Delete the index and the vectors. A server that the settings no longer name is let go if it is silent."""
    store = ChromaStore(dataset)
    try:
        store.drop()
    except StoreUnavailable:
        if store.state().url == load_settings().chroma_url:
            raise
        store.abandon()
    delete_database(index_path(dataset))


def needs_rebuild(error: sqlite3.Error | ValidationError) -> bool:
    """A missing table is a plain SQLITE_ERROR."""
    return (
        isinstance(error, ValidationError)
        or is_damage(error)
        or getattr(error, "sqlite_errorname", "") == "SQLITE_ERROR"
    )


def _index(catalog: Catalog) -> Work[None]:
    """Make every visible message searchable by keyword."""
    try:
        yield from _follow_changes(catalog)
    except (sqlite3.DatabaseError, ValidationError) as error:
        if not needs_rebuild(error):
            raise
        delete_database(index_path(catalog.dataset))
        yield from _follow_changes(catalog)


def _shred(catalog: Catalog, index: Index) -> Work[None]:
    """Chroma keeps deleted vectors on disk, so its store is thrown away if it ever held one. The next
    `embed_pending` fills it again from the index, and until then search reads the vectors there.
    """
    yield Progress("Scrubbing the search index")
    with suppress(StoreUnavailable):  # `check` reports it, and the next `embed_pending` tries again.
        ChromaStore(catalog.dataset).scrub(index)
    scrub_keys(catalog, index)
    index.database.execute("INSERT INTO words (words) VALUES ('optimize')")
    shred_free_space(index.database)
    with index.changing() as state:
        state.erasures = erasures_applied(catalog)


def _follow_changes(catalog: Catalog) -> Work[None]:
    with Index(catalog.dataset) as index:
        with index.changing() as state:
            changes = catalog.changes_since(state.bookmark)
            if state.bookmark == Bookmark():
                state.erasures = erasures_applied(catalog)
            if changes.rebuilt:
                _clear(index, state)
            elif changes.touched:
                _replace(index, state, changes.touched, catalog.by_seq(changes.touched).values())
            state.bookmark = changes.bookmark.model_copy(update={"seq": changes.after})
        done, last = changes.after, changes.bookmark.seq
        while done < last:
            yield Progress("Indexing", done - changes.after, last - changes.after)
            messages = _next_step(catalog, done, last)
            done = messages[-1].seq if messages else last
            with index.changing() as state:
                _add(index, state, messages)
                state.bookmark = changes.bookmark.model_copy(update={"seq": done})
        if state.rebuilding:
            with index.changing() as state:
                index.retire_unused()
                state.rebuilding = False


def _next_step(catalog: Catalog, after: int, last: int) -> list[ClearedMessage]:
    messages, characters = [], 0
    for message in takewhile(lambda message: message.seq <= last, catalog.messages(after=after)):
        messages.append(message)
        characters += len(message.content)
        if len(messages) >= MESSAGES_PER_STEP or characters >= CHARACTERS_PER_STEP:
            break
    return messages


def _clear(index: Index, state: State) -> None:
    """The vectors stay, since most of the texts are about to come back."""
    index.database.execute("DELETE FROM passages")
    index.database.execute("DELETE FROM words")
    state.messages, state.waiting, state.rebuilding = 0, 0, True


def _replace(index: Index, state: State, seqs: Iterable[int], messages: Iterable[ClearedMessage]) -> None:
    old = index.database.execute(f"SELECT id, seq, vector FROM passages WHERE seq {AMONG}", among(seqs)).fetchall()
    places: dict[int, list[int]] = {}
    for id_, seq, _ in sorted(old):
        places.setdefault(seq, []).append(id_)
    state.messages -= len(places)
    state.waiting -= index.waiting_among(places)
    ids = [(id_,) for id_, _, _ in old]
    index.database.executemany("DELETE FROM passages WHERE id = ?", ids)
    index.database.executemany("DELETE FROM words WHERE rowid = ?", ids)
    _add(index, state, list(messages), places)
    index.retire_unused({vector for _, _, vector in old if vector})


def _add(
    index: Index, state: State, messages: list[ClearedMessage], places: dict[int, list[int]] | None = None
) -> None:
    messages.sort(key=lambda message: (message.conversation_id, message.timestamp or "", message.seq))
    index.add([passage for message in messages for passage in _passages_of(message)], places)
    state.messages += len(messages)
    state.waiting += index.waiting_among(message.seq for message in messages)


def _passages_of(message: ClearedMessage) -> list[Passage]:
    """A document is also found by its title, which is indexed with its first passage."""
    who = (label_number(message.conversation_id), label_number(message.speaker), message.is_persona)
    time, hall, content = seconds(message.timestamp), label_number(message.hall), message.content
    found: list[Passage] = []
    for start, end in passage_spans(content) or [(0, 0)]:
        text = content[start:end]
        folded = fold(f"{message.title}\n{text}" if message.is_document and not found else text)
        traits = traits_of(folded, is_document=message.is_document)
        found.append(Passage(message.seq, start, end, digest(text), *who, time, hall, traits, folded))
    return found


def _problems(catalog: Catalog, index: Index) -> list[Problem]:
    with index.snapshot():
        state = index.state()
        sound = index.database.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok"
        messages = index.number("SELECT count(DISTINCT seq) FROM passages")
        waiting = index.number("SELECT count(DISTINCT seq) FROM passages WHERE vector IS NULL")
        unworded = index.number("SELECT (SELECT count(*) FROM passages) - (SELECT count(*) FROM words_content)")
        lost = index.number("SELECT count(*) FROM passages WHERE vector NOT IN (SELECT number FROM vectors) AND vector")
    if not sound or unworded or lost or (messages, waiting) != (state.messages, state.waiting):
        return [Problem("The search index is damaged.", REINDEX)]
    if not catalog.dataset.is_read_only:  # SQLite takes this check for a write.
        index.database.execute("INSERT INTO words (words) VALUES ('integrity-check')")
    if messages != catalog.count() or state.bookmark not in (catalog.bookmark(), Bookmark()):
        return [Problem(f"The search index has {messages:,} of {counted(catalog.count(), 'message')}.", REINDEX)]
    problems = ChromaStore(catalog.dataset).problems(index)
    if waiting:
        what = f"{counted(waiting, 'message')} can be found by keyword only, for lack of a vector."
        problems.append(Problem(what, "Run `likeness embed`.", harmless=True))
    return problems
