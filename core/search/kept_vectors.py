"""Vectors of texts that are in no dataset, kept from one search to the next. No text is stored."""

import sqlite3
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from likeness.core.base.files import make_private_folder

SCHEMA = "CREATE TABLE IF NOT EXISTS vectors (model TEXT, digest INTEGER, value BLOB, PRIMARY KEY (model, digest))"


class KeptVectors:
    """Only a cache: if the file is busy or cannot be written, the texts are embedded again."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def load(self, model: str, wanted: Collection[int], *, drop_others: bool) -> dict[int, bytes]:
        found: dict[int, bytes] = {}
        with suppress(sqlite3.Error, OSError), self._opened() as database:
            others = []
            for name, digest, value in database.execute("SELECT model, digest, value FROM vectors"):
                if name == model and digest in wanted:
                    found[digest] = value
                elif drop_others:
                    others.append((name, digest))
            database.executemany("DELETE FROM vectors WHERE model = ? AND digest = ?", others)
        return found

    def add(self, model: str, values: Mapping[int, bytes]) -> None:
        with suppress(sqlite3.Error, OSError), self._opened() as database:
            rows = ((model, digest, value) for digest, value in values.items())
            database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        make_private_folder(self._path.parent)
        self._path.touch(0o600)
        try:
            with closing(sqlite3.connect(self._path)) as database, database:
                database.execute("PRAGMA secure_delete = ON")
                database.execute(SCHEMA)
                yield database
        except sqlite3.DatabaseError as error:
            if not isinstance(error, sqlite3.OperationalError):
                self._path.unlink()  # It is damaged, and the next search starts another.
            raise
