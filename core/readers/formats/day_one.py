"""A Day One journal as JSON. Each entry is one document by the owner."""

import re
from collections.abc import Iterator
from typing import Any

from likeness.core.base.message import OWNER
from likeness.core.readers.export import ExportFile
from likeness.core.readers.jsonfiles import at, has_keys, list_at, loose, text_at, values
from likeness.core.readers.markdown_text import as_typed
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.protocol import UNKNOWN, Companion, Entry, Item, Reader, Skip, conversation_id
from likeness.core.readers.times import timestamp
from likeness.core.readers.whole_documents import entry_or_skip

ATTACHMENT_FOLDERS = ("photos", "videos", "audios", "pdfs")
OPENING = re.compile(r'\s*\{\s*"metadata"\s*:\s*\{\s*"version"\s*:\s*"[\d.]+"\s*\}\s*,\s*"entries"')
NO_ENTRIES = re.compile(r"\s*:\s*\[\s*\]")
LINK_TO_AN_ENTRY = re.compile(r"\[([^\[\]\n]*)\]\(dayone2?:[^()\n]*\)")
HEADING = re.compile(r"#{1,6} (.+)")


def recognises(file: ExportFile) -> bool:
    """Keys come in any order, so a long first entry can push its date out of the opening."""
    if not (opening := OPENING.match(file.head)):
        return has_keys(file, "entries", "creationDate")
    is_empty = bool(NO_ENTRIES.match(file.head, opening.end()))
    return is_empty or any(has_keys(file, key) for key in ("creationDate", "richText", "text"))


def read(file: ExportFile, options: ReadOptions) -> Iterator[Item]:
    yield from (Companion(file.beside(folder)) for folder in ATTACHMENT_FOLDERS)
    for entry in values(file, "entries.item"):
        if not isinstance(entry, dict):
            yield Skip(UNKNOWN)
        elif at(entry, "isTrashed") is True:
            yield Skip("note in the bin")
        else:
            yield from entry_or_skip(file, _entry(entry), options)


def _entry(entry: dict[str, Any]) -> Entry:
    """Its place, weather and device are not kept."""
    written = as_typed(LINK_TO_AN_ENTRY.sub(r"\1", text_at(entry, "text"))).strip()
    text = written if "text" in entry else _rich_text(entry)
    time = timestamp(at(entry, "creationDate"))
    heading = HEADING.match(text)
    tags = [text_at(tag)[:100] for tag in list_at(entry, "tags")[:50]]
    return Entry(
        OWNER,
        text,
        time,
        conversation_id("dayone", text_at(entry, "uuid") or time),
        heading[1][:200] if heading else f"Journal, {time[:10]}" if time else "Journal",
        owner=True,
        metadata={"tags": tags} if tags else None,
    )


def _rich_text(entry: dict[str, Any]) -> str:
    return "".join(text_at(part, "text") for part in list_at(loose(text_at(entry, "richText")), "contents"))


reader = Reader(name="dayone", recognises=recognises, read=read, family="universal")
