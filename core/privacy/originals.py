"""The way back from a row of the catalog to the message as it was written."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from typing import BinaryIO

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import NotFound
from likeness.core.base.message import Message
from likeness.core.privacy.known_values import KnownValue, KnownValues
from likeness.core.privacy.labels import with_iso_time
from likeness.core.sources.corrections import source_key
from likeness.core.sources.records import read_at
from likeness.core.sources.store import SourceEntry, list_sources


def source_entries(dataset: Dataset, database: sqlite3.Connection) -> dict[int, SourceEntry]:
    """The files in `sources/`, by their number in the catalog."""
    numbers = dict(database.execute("SELECT key, number FROM sources"))
    keyed = ((source_key(dataset, entry.filename), entry) for entry in list_sources(dataset))
    return {numbers[key]: entry for key, entry in keyed if key in numbers}


def originals(dataset: Dataset, database: sqlite3.Connection, seqs: Iterable[int]) -> Iterator[tuple[int, Message]]:
    entries = source_entries(dataset, database)
    files: dict[int, BinaryIO] = {}
    with ExitStack() as stack:
        for seq in seqs:
            row = database.execute("SELECT id, source, offset FROM messages WHERE seq = ?", (seq,)).fetchone()
            if row and row[1] in entries:
                message_id, source, offset = row
                if source not in files:
                    files[source] = stack.enter_context((dataset.sources / entries[source].filename).open("rb"))
                yield seq, with_iso_time(read_at(files[source], offset, message_id))


def recurring_values(dataset: Dataset, database: sqlite3.Connection, skip: Iterable[int] = ()) -> KnownValues:
    """They are stored nowhere but in the sources, so read them from there, except from the sources in `skip`."""
    rows = database.execute(
        "SELECT min(seq), start, end, kind, value FROM flags JOIN messages USING (seq) "
        f"WHERE recurs AND source NOT IN ({','.join(map(str, skip))}) GROUP BY value"
    ).fetchall()
    texts = {seq: message.content for seq, message in originals(dataset, database, sorted({row[0] for row in rows}))}
    known = KnownValues()
    for seq, start, end, kind, value in rows:
        if seq in texts:
            known.add(KnownValue(texts[seq][start:end], kind, value))
    return known


def find_source(dataset: Dataset, database: sqlite3.Connection, name: str) -> dict[int, SourceEntry]:
    """All the imports of a source, by their numbers, from the label or file name of any of them."""
    labels, entries = dict(database.execute("SELECT number, label FROM sources")), source_entries(dataset, database)
    for number, entry in entries.items():
        if name in {labels[number], entry.filename}:
            return {n: other for n, other in entries.items() if n == number or other.group == entry.group != ""}
    raise NotFound(f"There is no source {name}.", hint="`likeness source list` shows them.")
