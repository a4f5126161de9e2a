"""SQLite files that hold derived data: private, readable during a write, and safe to throw away."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from likeness.core.base.errors import Busy
from likeness.core.base.files import make_private_folder


def connect(path: Path) -> sqlite3.Connection:
    """Open a database in autocommit mode, for one thread at a time."""
    make_private_folder(path.parent)
    if not os.access(path.parent, os.W_OK):
        # SQLite cannot make its journal there, and without one it must be told that nothing else writes.
        mode = "mode=ro" if path.with_name(f"{path.name}-wal").exists() else "immutable=1"
        return sqlite3.connect(
            f"{path.absolute().as_uri()}?{mode}", uri=True, isolation_level=None, check_same_thread=False
        )
    if not path.exists():
        path.touch(mode=0o600)  # SQLite gives its journals the same mode.
    database = sqlite3.connect(path, timeout=30, isolation_level=None, check_same_thread=False)
    try:
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("PRAGMA synchronous = NORMAL")
        database.execute("PRAGMA secure_delete = ON")
    except sqlite3.Error as error:
        database.close()
        error.add_note(str(path))  # SQLite does not say which file it means.
        raise
    return database


@contextmanager
def transaction(database: sqlite3.Connection) -> Iterator[None]:
    """Inside another transaction, this one is part of it."""
    if database.in_transaction:
        yield
        return
    database.execute("BEGIN IMMEDIATE")
    with database:
        yield


def shred_free_space(database: sqlite3.Connection) -> None:
    """Leave no byte of a deleted row in the file or its journal."""
    database.execute("VACUUM")
    if database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        raise Busy("Something else is still reading the dataset.", hint="Close it, and the next command will finish.")


def is_damage(error: sqlite3.Error) -> bool:
    """As against a full disk or a busy file, which a rebuild would not mend."""
    return getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))


def delete_database(path: Path) -> None:
    for suffix in ("-wal", "-shm", ""):
        path.with_name(path.name + suffix).unlink(missing_ok=True)
