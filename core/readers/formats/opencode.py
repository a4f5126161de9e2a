"""OpenCode: its database, the JSON files of older versions, and what `opencode export` prints."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from likeness.core.readers.assistants import SUBAGENT, Dialogue, joined, program_folder
from likeness.core.readers.databases import has_tables, opened
from likeness.core.readers.export import ExportFile
from likeness.core.readers.jsonfiles import at, has_keys, list_at, load, loads, text_at
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.protocol import INJECTED, UNKNOWN, Companion, Item, Reader, Skip

SESSION_ID = re.compile(r'"id"\s*:\s*"ses_')
TABLES = ("session", "message", "part")


def recognises(file: ExportFile) -> bool:
    return _is_export(file) or _is_stored_session(file) or has_tables(file, *TABLES)


def _is_export(file: ExportFile) -> bool:
    return has_keys(file, "info", "messages", "sessionID")


def _is_stored_session(file: ExportFile) -> bool:
    return file.trail[-2:-1] == ["session"] and has_keys(file, "time") and bool(SESSION_ID.search(file.head))


def read(file: ExportFile, options: ReadOptions) -> Iterator[Item]:
    if _is_export(file):
        export = load(file)
        messages = ((at(message, "info"), list_at(message, "parts")) for message in list_at(export, "messages"))
        yield from _session(at(export, "info"), messages)
        return
    yield from program_folder(file, "opencode")
    if has_tables(file, *TABLES):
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
    with opened(file) as database:

        def parts(message: str) -> list[Any]:
            rows = database.execute("SELECT data FROM part WHERE message_id = ? ORDER BY id", (message,))
            return [loads(data, file) for (data,) in rows]

        for key, title, parent in database.execute("SELECT id, title, parent_id FROM session"):
            rows = database.execute(
                "SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id", (key,)
            )
            session = {"id": key, "title": title, "parentID": parent}
            yield from _session(session, ((loads(data, file), parts(message)) for message, data in rows))


def _session(session: Any, messages: Iterable[tuple[Any, list[Any]]]) -> Iterator[Item]:
    if at(session, "parentID"):
        yield Skip(SUBAGENT)
        return
    dialogue = Dialogue("OpenCode", text_at(session, "id"), text_at(session, "title"))
    for info, parts in messages:
        role = text_at(info, "role")
        if role not in {"user", "assistant"}:
            yield Skip(UNKNOWN)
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
