"""The search index: passages, their words in FTS5, and the vectors from which Chroma is filled."""

import json
import secrets
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, Self

from pydantic import BaseModel, Field

from likeness.core.base.database import connect, transaction
from likeness.core.base.dataset import Dataset
from likeness.core.language.tokens import TOKENIZER
from likeness.core.privacy.catalog import Bookmark

INDEX = "search-1.sqlite3"
"""A change of the tables, the terms or the passages takes a new name."""

TABLES = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS state (json TEXT NOT NULL);

-- Ids follow the order of a conversation, so the passages around one are those with the nearest ids.
CREATE TABLE IF NOT EXISTS passages (
    id INTEGER PRIMARY KEY, seq INTEGER, start INTEGER, end INTEGER, digest INTEGER, conversation INTEGER,
    speaker INTEGER, is_persona INTEGER, time INTEGER, hall INTEGER, traits INTEGER, vector INTEGER
);
CREATE INDEX IF NOT EXISTS passages_by_message ON passages (seq);
CREATE INDEX IF NOT EXISTS passages_by_vector ON passages (vector) WHERE vector IS NOT NULL;
CREATE INDEX IF NOT EXISTS waiting ON passages (is_persona, time) WHERE vector IS NULL;

CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(text, columnsize=0, tokenize='{TOKENIZER}');
CREATE VIRTUAL TABLE IF NOT EXISTS occurrences USING fts5vocab(words, instance);

-- One row for each distinct text. `number` is its id in Chroma.
CREATE TABLE IF NOT EXISTS vectors (number INTEGER PRIMARY KEY AUTOINCREMENT, digest INTEGER UNIQUE, value BLOB);
CREATE TABLE IF NOT EXISTS retired (turn INTEGER PRIMARY KEY AUTOINCREMENT, number INTEGER);
PRAGMA user_version = 1;
COMMIT;
"""
AMONG = "IN (SELECT value FROM json_each(?))"


class State(BaseModel):
    """`waiting` counts messages that lack a vector. `generation` is new whenever the vectors start afresh.

    `erasures` is how many the file has been scrubbed of.
    """

    bookmark: Bookmark = Bookmark()
    messages: int = 0
    waiting: int = 0
    model: str = ""
    generation: str = Field(default_factory=lambda: secrets.token_hex(8))
    rebuilding: bool = False
    erasures: int = 0


class Passage(NamedTuple):
    """A row of `passages`, and its folded text."""

    seq: int
    start: int
    end: int
    digest: int
    conversation: int
    speaker: int
    is_persona: bool
    time: int
    hall: int
    traits: int
    folded: str


def index_path(dataset: Dataset) -> Path:
    return dataset.palace / INDEX


def among(numbers: Iterable[int]) -> tuple[str]:
    """The parameter of `AMONG`."""
    return (json.dumps(list(numbers)),)


class Index:
    """A connection, for one thread at a time. Without a dataset, the index is in memory."""

    def __init__(self, dataset: Dataset | None = None) -> None:
        self.database = connect(index_path(dataset)) if dataset else sqlite3.connect(":memory:", isolation_level=None)
        try:
            if not self.number("PRAGMA user_version"):
                self.database.executescript(TABLES)
        except sqlite3.Error:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.database.close()

    def number(self, query: str, *parameters: object) -> int:
        return int(self.database.execute(query, parameters).fetchone()[0] or 0)

    def state(self) -> State:
        row = self.database.execute("SELECT json FROM state").fetchone()
        return State.model_validate_json(row[0]) if row else State()

    @contextmanager
    def changing(self) -> Iterator[State]:
        with transaction(self.database):
            state = self.state()
            yield state
            self.database.execute("REPLACE INTO state (rowid, json) VALUES (1, ?)", (state.model_dump_json(),))

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Read as of one moment, whatever is written meanwhile."""
        self.database.execute("BEGIN")
        try:
            yield
        finally:
            self.database.execute("ROLLBACK")

    def add(self, passages: list[Passage], places: dict[int, list[int]] | None = None) -> None:
        """`places` holds the ids that messages had before, by `seq`: taking them again keeps their neighbours."""
        places = places or {}
        last = max([self.number("SELECT max(id) FROM passages"), *(ids[-1] for ids in places.values())])
        ids = [places[p.seq].pop(0) if places.get(p.seq) else (last := last + 1) for p in passages]
        self.database.executemany(
            "INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, "
            "(SELECT number FROM vectors WHERE digest = ?5))",
            ((id_, *passage[:-1]) for id_, passage in zip(ids, passages, strict=True)),
        )
        self.database.executemany(
            "INSERT INTO words (rowid, text) VALUES (?, ?)", zip(ids, (p.folded for p in passages), strict=True)
        )

    def waiting_among(self, seqs: Iterable[int]) -> int:
        query = f"SELECT count(DISTINCT seq) FROM passages WHERE seq {AMONG} AND +vector IS NULL"
        return self.number(query, *among(seqs))

    def retire_unused(self, numbers: Iterable[int] | None = None) -> None:
        """Delete the vectors, of these or of all, that no passage uses."""
        unused = "FROM vectors WHERE NOT EXISTS (SELECT 1 FROM passages WHERE vector = number)"
        clause, given = (unused, ()) if numbers is None else (f"{unused} AND number {AMONG}", among(numbers))
        self.database.execute(f"INSERT INTO retired (number) SELECT number {clause}", given)
        self.database.execute(f"DELETE {clause}", given)
