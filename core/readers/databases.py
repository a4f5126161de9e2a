"""Other programs' SQLite files, opened read-only."""

import posixpath
import sqlite3
import struct
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from likeness.core.readers.errors import UnreadableExport
from likeness.core.readers.export import ExportFile

MAGIC = b"SQLite format 3\0"
LOG_HEADER, FRAME_HEADER = 32, 24


def has_tables(file: ExportFile, *names: str) -> bool:
    def tables() -> set[str]:
        with opened(file) as database:
            return {name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}

    return file.sample.startswith(MAGIC) and set(names) <= file.export.once(("tables", file.name), tables)


@contextmanager
def opened(file: ExportFile) -> Iterator[sqlite3.Connection]:
    try:
        with closing(_connect(file)) as database:
            database.text_factory = lambda data: data.decode(errors="replace")
            database.row_factory = sqlite3.Row
            yield database
    except sqlite3.Error as error:
        problem = f"{file.name} is a damaged database ({getattr(error, 'sqlite_errorname', 'unreadable')})."
        raise UnreadableExport(problem, hint="Quit its program and copy it again, with any -wal file.") from None


def _connect(file: ExportFile) -> sqlite3.Connection:
    log = file.neighbour(f"{posixpath.basename(file.name)}-wal")
    if file.path:
        # Unless it is told that the file is immutable, SQLite leaves files of its own beside it.
        mode = "mode=ro" if log and log.size else "immutable=1"
        database = sqlite3.connect(f"{file.path.as_uri()}?{mode}", uri=True, check_same_thread=False)
        with suppress(sqlite3.OperationalError):  # As on a read-only disk, where a log cannot be indexed.
            database.execute("PRAGMA schema_version")
            return database
        database.close()
    pages = bytearray(file.whole())
    if log:
        _replay(log.whole(), pages)
    pages[18:20] = b"\1\1"  # A database in memory cannot be in write-ahead mode.
    database = sqlite3.connect(":memory:", check_same_thread=False)
    database.deserialize(pages)
    return database


def _replay(log: bytes, pages: bytearray) -> None:
    """Apply the committed pages of a write-ahead log, which holds the newest rows."""
    size, salt = int.from_bytes(log[8:12]), log[16:24]
    pending: dict[int, bytes] = {}
    for start in range(LOG_HEADER, len(log) - FRAME_HEADER - size + 1, FRAME_HEADER + size):
        number, commit, frame_salt = struct.unpack_from(">II8s", log, start)
        if frame_salt != salt or not 0 < number * size <= len(pages) + len(log):
            return
        pending[number] = log[start + FRAME_HEADER : start + FRAME_HEADER + size]
        if commit:
            pages.extend(bytes(max(0, max(pending) * size - len(pages))))
            for number, page in pending.items():
                pages[(number - 1) * size : number * size] = page
            pending.clear()
