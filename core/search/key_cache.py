"""Where the index keeps what was made of the facts: hashes and vectors, and no text. Importing this loads no numpy."""

import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from likeness.core.base.errors import Damaged
from likeness.core.facts.store import Store
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.past_erasures import erasures_applied
from likeness.core.search.index import AMONG, Index, among, index_path
from likeness.core.search.traits import digest

TABLES = (
    "CREATE TABLE IF NOT EXISTS key_vectors (model TEXT, digest INTEGER, value BLOB, UNIQUE (model, digest))",
    "CREATE TABLE IF NOT EXISTS keys (view TEXT PRIMARY KEY, stamp TEXT, value BLOB)",
)


class KeyCache:
    """Whatever cannot be read or written is done without. Make it before the facts are read: if anything is erased
    from then on, it keeps nothing.
    """

    def __init__(self, catalog: Catalog) -> None:
        self._catalog, self._erasures = catalog, erasures_applied(catalog)

    def vectors(self, model: str, digests: Iterable[int]) -> dict[int, bytes]:
        query = f"SELECT digest, value FROM key_vectors WHERE model = ? AND digest {AMONG}"
        return dict(self._read(query, model, *among(digests)))

    def keep_vectors(self, model: str, values: Mapping[int, bytes]) -> None:
        self._write("REPLACE INTO key_vectors VALUES (?, ?, ?)", [(model, *row) for row in values.items()])

    def keys(self, view: str, stamp: str) -> bytes | None:
        rows = self._read("SELECT value FROM keys WHERE view = ? AND stamp = ?", view, stamp)
        return rows[0][0] if rows else None

    def keep_keys(self, view: str, stamp: str, value: bytes) -> None:
        self._write("REPLACE INTO keys VALUES (?, ?, ?)", [(view, stamp, value)])

    def _read(self, query: str, *parameters: object) -> list[Any]:
        if index_path(self._catalog.dataset).exists():
            with suppress(sqlite3.DatabaseError), Index(self._catalog.dataset) as index:
                return index.database.execute(query, parameters).fetchall()
        return []

    def _write(self, statement: str, rows: list[tuple[object, ...]]) -> None:
        dataset = self._catalog.dataset
        if dataset.is_read_only or not index_path(dataset).exists():
            return
        with suppress(sqlite3.DatabaseError), Index(dataset) as index, index.changing() as state:
            if state.erasures == self._erasures == erasures_applied(self._catalog):
                _make_tables(index)
                index.database.executemany(statement, rows)


def scrub_keys(catalog: Catalog, index: Index) -> None:
    """After an erasure has reached the facts. Only the vectors of what a model wrote, and is still there, stay."""
    staying: set[int] = set()
    _make_tables(index)
    if index.number("SELECT EXISTS (SELECT 1 FROM key_vectors)"):
        with suppress(Damaged):
            staying = {digest(text) for fact in Store(catalog.dataset).kept for text in (fact.text, *fact.questions)}
    index.database.execute("DELETE FROM keys")
    index.database.execute(f"DELETE FROM key_vectors WHERE NOT digest {AMONG}", among(staying))


def _make_tables(index: Index) -> None:
    for table in TABLES:
        index.database.execute(table)
