"""The folder of derived data, and the tables of the catalog in it."""

import sqlite3
from itertools import count
from pathlib import Path

from likeness.core.base.database import connect
from likeness.core.base.dataset import Dataset
from likeness.core.base.files import write_text

MARKER = "likeness.txt"
CATALOG = "catalog-1.sqlite3"
"""A change of a table takes a new name, and the catalog is then rebuilt from the sources."""
TABLES_VERSION = 3
"""A new table takes only a new number."""

TABLES = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS state (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT OR IGNORE INTO state VALUES ('epoch', lower(hex(randomblob(8))));

-- `key` is a keyed hash of the file's name, and `stamp` tells whether the file must be read again.
CREATE TABLE IF NOT EXISTS sources (
    number INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT UNIQUE, label TEXT, file_name TEXT, stamp TEXT
);

-- Text here has passed the gate. A dropped or superseded message keeps its row, with NULL for content.
CREATE TABLE IF NOT EXISTS messages (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT UNIQUE, source INTEGER, offset INTEGER,
    role TEXT, speaker TEXT, content TEXT, time TEXT, conversation TEXT,
    source_file TEXT, source_type TEXT, metadata TEXT, hall TEXT, is_document INTEGER
);
CREATE INDEX IF NOT EXISTS messages_by_conversation ON messages (conversation, time);
CREATE INDEX IF NOT EXISTS messages_by_source ON messages (source);
CREATE INDEX IF NOT EXISTS documents ON messages (source) WHERE is_document;

CREATE TABLE IF NOT EXISTS flags (
    seq INTEGER, field TEXT, start INTEGER, end INTEGER, kind TEXT, value TEXT,
    confidence REAL, reason TEXT, recurs INTEGER, state TEXT
);
CREATE INDEX IF NOT EXISTS flags_by_message ON flags (seq);
CREATE INDEX IF NOT EXISTS flags_by_value ON flags (value, state);
CREATE INDEX IF NOT EXISTS recurring_flags ON flags (value) WHERE recurs;

-- Running counts, so that no overview has to read every message. Hidden messages count under the hall ''.
CREATE TABLE IF NOT EXISTS tallies (
    source INTEGER, speaker TEXT, role TEXT, hall TEXT, month TEXT, messages INTEGER,
    PRIMARY KEY (source, speaker, role, hall, month)
) WITHOUT ROWID;

-- Rows that changed or went after they were first written.
CREATE TABLE IF NOT EXISTS journal (revision INTEGER PRIMARY KEY AUTOINCREMENT, seq INTEGER, id TEXT);

-- Text that was visible and has yet to be scrubbed from the other stores.
CREATE TABLE IF NOT EXISTS erased (id TEXT, text TEXT);

-- Recurring values that have been looked for in every message.
CREATE TABLE IF NOT EXISTS spread (value TEXT PRIMARY KEY);

-- The judge's flags, and the messages that it has yet to see. `paragraph` is empty for a whole message.
CREATE TABLE IF NOT EXISTS topic_flags (
    seq INTEGER, topic TEXT, about TEXT, confidence REAL, paragraph TEXT, PRIMARY KEY (seq, topic, paragraph)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS unjudged (seq INTEGER PRIMARY KEY);
CREATE TRIGGER IF NOT EXISTS judge_new AFTER INSERT ON messages WHEN new.content IS NOT NULL BEGIN
    INSERT INTO unjudged VALUES (new.seq);
END;
CREATE TRIGGER IF NOT EXISTS judge_changed AFTER UPDATE ON messages
WHEN new.content IS NOT old.content OR new.role != old.role BEGIN
    DELETE FROM unjudged WHERE seq = new.seq;
    INSERT INTO unjudged SELECT new.seq WHERE new.content IS NOT NULL;
END;
CREATE TRIGGER IF NOT EXISTS judge_deleted AFTER DELETE ON messages BEGIN
    DELETE FROM unjudged WHERE seq = old.seq;
    DELETE FROM topic_flags WHERE seq = old.seq;
END;
PRAGMA user_version = {TABLES_VERSION};
COMMIT;
"""


def catalog_path(dataset: Dataset) -> Path:
    return dataset.palace / CATALOG


def open_tables(dataset: Dataset) -> sqlite3.Connection:
    claim_palace(dataset)
    database = connect(catalog_path(dataset))
    try:
        version = database.execute("PRAGMA user_version").fetchone()[0]
        if not version or (version < TABLES_VERSION and not dataset.is_read_only):
            database.executescript(TABLES)
    except sqlite3.Error:
        database.close()
        raise
    return database


def read_state(database: sqlite3.Connection, name: str) -> str:
    row = database.execute("SELECT value FROM state WHERE name = ?", (name,)).fetchone()
    return row[0] if row else ""


def write_state(database: sqlite3.Connection, name: str, value: str) -> None:
    database.execute("INSERT OR REPLACE INTO state VALUES (?, ?)", (name, value))


def claim_palace(dataset: Dataset) -> None:
    """Someone else's store is moved aside, never deleted."""
    marker = dataset.palace / MARKER
    if marker.exists():
        return
    with dataset.writing():
        if marker.exists():
            return
        if not catalog_path(dataset).exists() and any(dataset.palace.glob("[!.]*")):
            places = (dataset.palace.with_name(f"palace-before-likeness-{n}") for n in count(1))
            dataset.palace.rename(next(place for place in places if not place.exists()))
        write_text(marker, "Likeness derives everything here from sources/. `likeness reindex` rebuilds it.\n")
