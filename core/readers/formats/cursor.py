"""Cursor: its agent transcripts, and the editor's `state.vscdb`. Cursor documents neither."""

import re
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from likeness.core.readers.assistants import SUBAGENT, Dialogue, editor_folders, joined, program_folder, tagged
from likeness.core.readers.databases import has_tables, opened
from likeness.core.readers.export import ExportFile
from likeness.core.readers.jsonfiles import at, has_keys, json_lines, list_at, loads, text_at
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.protocol import BOOKKEEPING, UNKNOWN, Item, Reader, Skip
from likeness.core.readers.times import timestamp

TRANSCRIPT = re.compile(r'\s*\{\s*"role"\s*:\s*"\w+"\s*,\s*"message"\s*:\s*\{\s*"content"\s*:\s*\[')
QUERY = re.compile(r"<user_query>(.*?)</user_query>", re.DOTALL)
TIME = re.compile(r"<timestamp>([^<>]*)</timestamp>")
NOT_TYPED = tagged("timestamp", "attached_files", "user_info", "system_reminder", "rules", "image_files", "git_status")
HUMAN, AI = 1, 2


def recognises(file: ExportFile) -> bool:
    is_marked = has_keys(file, "role", "message") and ("<user_query>" in file.head or "agent-transcripts" in file.trail)
    return (
        is_marked
        or bool(TRANSCRIPT.match(file.head))
        or (file.suffix != ".backup" and has_tables(file, "cursorDiskKV"))
    )


def read(file: ExportFile, options: ReadOptions) -> Iterator[Item]:
    yield from program_folder(file, ".cursor", "agent-transcripts", "globalStorage")
    if not has_tables(file, "cursorDiskKV"):
        yield from [Skip(SUBAGENT)] if file.trail[-1] == "subagents" else _transcript(file)
        return
    with opened(file) as database:
        query = "SELECT key, value FROM cursorDiskKV WHERE key > 'composerData:' AND key < 'composerData;'"
        for key, value in database.execute(query):
            yield from _composer(file, database, key.partition(":")[2], loads(value or "", file))


def _transcript(file: ExportFile) -> Iterator[Item]:
    dialogue = Dialogue("Cursor", file.stem)
    for row in json_lines(file):
        if isinstance(row, Skip) or text_at(row[1], "role") not in {"user", "assistant"}:
            yield row if isinstance(row, Skip) else Skip(BOOKKEEPING, row[0])
            continue
        number, record = row
        text = joined(
            text_at(part, "text") for part in list_at(record, "message", "content") if at(part, "type") == "text"
        )
        if record["role"] == "assistant":
            yield dialogue.turn(text.removesuffix("[REDACTED]"), None, human=False, line=number)
        else:
            when = re.sub(r"[()]", "", found[1]) if (found := TIME.search(text)) else None
            yield dialogue.turn(joined(QUERY.findall(text)) or NOT_TYPED.sub("", text), when, human=True, line=number)


def _composer(file: ExportFile, database: sqlite3.Connection, key: str, composer: Any) -> Iterator[Item]:
    """Older versions hold a chat's bubbles inside it; newer ones list them, and keep each under a key of its own."""
    if at(composer, "subagentInfo"):
        yield Skip(SUBAGENT)
        return
    dialogue = Dialogue("Cursor", key, text_at(composer, "name"), timestamp(at(composer, "createdAt")))
    headers = list_at(composer, "fullConversationHeadersOnly")
    stored = (_value(file, database, f"bubbleId:{key}:{text_at(header, 'bubbleId')}") for header in headers)
    for bubble in list_at(composer, "conversation") or stored:
        if at(bubble, "type") in (HUMAN, AI):
            yield dialogue.turn(text_at(bubble, "text"), bubble.get("createdAt"), human=bubble["type"] == HUMAN)
        else:
            yield Skip(UNKNOWN)


def _value(file: ExportFile, database: sqlite3.Connection, key: str) -> Any:
    row = database.execute("SELECT value FROM cursorDiskKV WHERE key = ?", (key,)).fetchone()
    return loads(row[0] or "", file) if row else None


def usual_folders(home: Path) -> list[Path]:
    """Both stores may hold one chat with different times, so the editor's counts only where there is no other."""
    transcripts = sorted(home.glob(".cursor/projects/*/agent-transcripts"))
    return transcripts or [user / "globalStorage" for user in editor_folders(home, "Cursor")]


reader = Reader(name="cursor", recognises=recognises, read=read, usual_folders=usual_folders)
