"""OpenCode 1 and 2: the database, the JSON files of older versions, and what `opencode export` prints."""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from typing import Any

from likeness.core.readers.assistants import SUBAGENT, Dialogue, joined, program_folder
from likeness.core.readers.databases import has_tables, opened
from likeness.core.readers.export import ExportFile
from likeness.core.readers.jsonfiles import Record, at, has_keys, list_at, load, loads, record_at, text_at, values
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.protocol import BOOKKEEPING, DAMAGED, INJECTED, TOOL, UNKNOWN, Companion, Item, Reader, Skip

SESSION_ID = re.compile(r'"id"\s*:\s*"ses_')
TABLES = ("session", "message", "part")
TABLES_2 = ("session_v2", "session_message")
NOT_SAID = {
    **dict.fromkeys(("synthetic", "system", "skill", "compaction"), INJECTED),
    **dict.fromkeys(("agent-switched", "model-switched", "location-switched", "idle"), BOOKKEEPING),
    "shell": TOOL,
}
FROZEN = "session as it was before OpenCode 2"
LOST_ATTACHMENT = re.compile(r"^\[Attachment unavailable after migration: .*\]$", re.MULTILINE)


def recognises(file: ExportFile) -> bool:
    return _is_export(file) or _is_stored_session(file) or _is_database(file)


def _is_database(file: ExportFile) -> bool:
    return has_tables(file, *TABLES) or has_tables(file, *TABLES_2)


def _is_export(file: ExportFile) -> bool:
    return has_keys(file, "info", "messages") and (has_keys(file, "sessionID") or bool(SESSION_ID.search(file.head)))


def _is_stored_session(file: ExportFile) -> bool:
    return file.trail[-2:-1] == ["session"] and has_keys(file, "time") and bool(SESSION_ID.search(file.head))


def read(file: ExportFile, options: ReadOptions) -> Iterator[Item]:
    if _is_export(file):
        messages = (
            (message["info"], list_at(message, "parts")) if at(message, "info") else _as_parts(message)
            for message in values(file, "messages.item")
        )
        yield from _session(next(values(file, "info"), None), messages)
        return
    yield from program_folder(file, "opencode")
    if _is_database(file):
        yield from _database(file)
        return
    yield from (Companion(file.beside(f"../../{folder}")) for folder in ("message", "part"))
    session = load(file)
    infos = _stored(file, "message", text_at(session, "id"))
    yield from _session(session, ((info, _stored(file, "part", text_at(info, "id"))) for info in infos))


def _stored(session: ExportFile, kind: str, key: str) -> list[Any]:
    def by_folder() -> dict[str, list[ExportFile]]:
        folders: dict[str, list[ExportFile]] = {}
        for file in session.export.files.values():
            if file.suffix == ".json":
                folders.setdefault(file.folder, []).append(file)
        return folders

    return list(map(load, session.export.once("folders", by_folder).get(session.beside(f"../../{kind}/{key}"), [])))


def _database(file: ExportFile) -> Iterator[Item]:
    """Version 2 copies the old tables one session at a time, and leaves them as they were."""
    with opened(file) as database:
        copied: set[str] = set()
        if has_tables(file, *TABLES_2):
            for session in _sessions(database, "session_v2"):
                yield from _session(session, _messages_2(file, database, session["id"]))
            query = "SELECT id FROM session_v2 WHERE id IN (SELECT session_id FROM session_message)"
            copied = {key for (key,) in database.execute(query)}
        if has_tables(file, *TABLES):
            is_upgraded = _is_upgraded(file, database)
            for session in _sessions(database, "session"):
                if session["id"] in copied or is_upgraded:
                    yield Skip(FROZEN)
                else:
                    yield from _session(session, _messages(file, database, session["id"]))


def _is_upgraded(file: ExportFile, database: sqlite3.Connection) -> bool:
    """Once all is copied, a session that only the old tables have is one that the user deleted."""
    query = "SELECT value FROM kv WHERE key = 'migration.v1-v2'"
    rows = database.execute(query) if has_tables(file, "kv", *TABLES_2) else ()
    return any(at(loads(value, file), "phase") == "completed" for (value,) in rows)


def _sessions(database: sqlite3.Connection, table: str) -> Iterator[Record]:
    for row in map(dict, database.execute(f"SELECT * FROM {table}")):
        yield {"id": row["id"], "title": row.get("title"), "parentID": row.get("parent_id")}


def _messages(file: ExportFile, database: sqlite3.Connection, session: str) -> Iterator[tuple[Any, list[Any]]]:
    query = "SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id"
    for message, data in database.execute(query, (session,)):
        parts = database.execute("SELECT data FROM part WHERE message_id = ? ORDER BY id", (message,))
        yield loads(data, file), [loads(part, file) for (part,) in parts]


def _messages_2(file: ExportFile, database: sqlite3.Connection, session: str) -> Iterator[tuple[Any, list[Any]]]:
    query = "SELECT * FROM session_message WHERE session_id = ? ORDER BY seq"
    for row in map(dict, database.execute(query, (session,))):
        if data := record_at(loads(row["data"] or "", file)):
            yield _as_parts({"time": {"created": row.get("time_created")}, **data, "type": row["type"]})
        else:
            yield None, []


def _as_parts(message: Any) -> tuple[Record, list[Any]]:
    """A message of version 2, in the shape of version 1. A prompt keeps the text, and so the id, that it had there."""
    pieces = LOST_ATTACHMENT.split(text_at(message, "text"))
    parts = [{"type": "text", "text": piece} for piece in pieces] + list_at(message, "content")
    return {"role": at(message, "type"), "time": at(message, "time")}, parts


def _session(session: Any, messages: Iterable[tuple[Any, list[Any]]]) -> Iterator[Item]:
    if at(session, "parentID"):
        yield Skip(SUBAGENT)
        return
    dialogue = Dialogue("OpenCode", text_at(session, "id"), text_at(session, "title"))
    for info, parts in messages:
        role = text_at(info, "role")
        if role not in {"user", "assistant"}:
            yield Skip(DAMAGED if info is None else NOT_SAID.get(role, UNKNOWN))
        elif at(info, "summary") is True:
            yield Skip(INJECTED)
        else:
            shown = (
                part
                for part in parts
                if at(part, "type") == "text" and not (part.get("synthetic") or part.get("ignored"))
            )
            yield dialogue.turn(
                joined(text_at(part, "text") for part in shown), at(info, "time", "created"), human=role == "user"
            )


reader = Reader(
    name="opencode", recognises=recognises, read=read, usual_folders=lambda home: [home / ".local/share/opencode"]
)
