"""Google Keep, from Takeout: a JSON file for each note, or in the oldest exports only a web page."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from likeness.core.base.message import OWNER
from likeness.core.readers.export import MEDIA, Export, ExportFile
from likeness.core.readers.jsonfiles import at, has_keys, list_at, text_at, top_records
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.protocol import (
    REPEAT,
    UNKNOWN,
    Caution,
    Companion,
    Entry,
    Item,
    Reader,
    Skip,
    conversation_id,
)
from likeness.core.readers.spelled_dates import spelled_time
from likeness.core.readers.times import WrittenTimes, timestamp
from likeness.core.readers.whole_documents import entry_or_skip

TIMES = ("createdTimestampUsec", "userEditedTimestampUsec")
NOTE_PAGE = re.compile(r'<body[^<>]*>\s*<div class="note(?: [A-Z]+)?">\s*<div class="(?:heading|title|content)"')
SHARED = "Shared Keep notes are left out, since nothing says who wrote which line; --as-document takes them."


@dataclass(frozen=True)
class _Note:
    title: str
    text: str
    items: list[str]
    time: str | None
    labels: list[str]
    is_binned: bool
    is_shared: bool
    created: str | None = None


def recognises(file: ExportFile) -> bool:
    if file.head.lstrip().startswith("<"):
        return bool(NOTE_PAGE.search(file.head))
    return any(has_keys(file, key) for key in TIMES) or has_keys(file, "isTrashed", "isArchived", "textContent")


def read(file: ExportFile, options: ReadOptions) -> Iterator[Item]:
    yield from _companions(file)
    if not file.head.lstrip().startswith("<"):
        for record in top_records(file):
            is_note = isinstance(record, dict) and not record.keys().isdisjoint({*TIMES, "textContent", "listContent"})
            yield from _items(file, _from_json(record), options) if is_note else [Skip(UNKNOWN)]
    elif file.beside(f"{file.stem}.json") in file.export.files:
        yield Skip(REPEAT)
    else:
        yield from _items(file, _from_page(file, options), options)


def _items(file: ExportFile, note: _Note, options: ReadOptions) -> Iterator[Item]:
    if note.is_binned:
        yield Skip("note in the bin")
    elif note.is_shared and not options.as_document:
        yield from (Skip("shared note"), Caution(SHARED))
    else:
        listed = "\n".join(f"- {item.strip()}" for item in note.items if item.strip())
        text = "\n\n".join(filter(None, (note.title.strip(), note.text.strip(), listed)))
        chat = conversation_id("keep", unicodedata.normalize("NFC", note.created or f"{note.time} {text}"))
        metadata = {"tags": [label[:100] for label in note.labels[:50]]} if note.labels else None
        title = note.title.strip()[:200] or (f"Note, {note.time[:10]}" if note.time else "Note")
        yield from entry_or_skip(
            file, Entry(OWNER, text, note.time, chat, title, owner=True, metadata=metadata), options
        )


def _from_json(record: dict[str, Any]) -> _Note:
    """Its `annotations` are previews of other people's web pages."""
    return _Note(
        title=text_at(record, "title"),
        text=text_at(record, "textContent"),
        items=[text_at(item, "text") for item in list_at(record, "listContent")],
        time=next(filter(None, (timestamp(at(record, key)) for key in TIMES)), None),
        labels=[text_at(label, "name") for label in list_at(record, "labels")],
        is_binned=at(record, "isTrashed") is True,
        is_shared=bool(list_at(record, "sharees")),
        created=timestamp(at(record, TIMES[0])),
    )


def _from_page(file: ExportFile, options: ReadOptions) -> _Note:
    """Its heading is the time of the last edit, in the account's language and with no zone."""
    page = _body(file)
    times = file.export.once("keep times", lambda: WrittenTimes(file.name, options.date_order, lambda: _headings(file)))
    items = [_text(part) for item in page.find_class("listitem") for part in item.find_class("text")]
    return _Note(
        title="".join(map(_text, page.find_class("title"))),
        text="" if items else "".join(map(_text, page.find_class("content"))),
        items=items,
        time=times.read(heading := _heading(page)) or spelled_time(heading),
        labels=[_text(label).strip() for label in page.find_class("label-name") or page.find_class("label")],
        is_binned=bool(page.find_class("trashed")),
        is_shared=bool(page.find_class("sharee")),
    )


def _body(file: ExportFile) -> Any:
    from lxml import html

    text = re.sub(r'"data:[^"]*"', '""', "".join(file.lines()))  # Pictures and recordings lie inside the page.
    return html.document_fromstring(text[text.find("<body") :], html.HTMLParser(huge_tree=True))


def _text(element: Any) -> str:
    for line_break in element.iter("br"):
        line_break.tail = "\n" + (line_break.tail or "").removeprefix("\n")
    return str(element.text_content())


def _heading(page: Any) -> str:
    return " ".join(
        " ".join(text for heading in page.find_class("heading") for text in heading.xpath("text()")).split()
    )


def _headings(file: ExportFile) -> Iterator[str]:
    return (_heading(_body(other)) for other in file.export.files.values() if NOTE_PAGE.search(other.head))


def _companions(file: ExportFile) -> Iterator[Companion]:
    """The list of labels has a translated name. It is the one text file in a folder of nothing but Keep's files."""
    others = file.export.once("beside keep notes", lambda: _other_files(file.export)).get(file.folder, [])
    if len(others) == 1 and others[0].suffix == ".txt":
        yield Companion(others[0].name)
    yield from (Companion(file.beside(name)) for name in ("Labels.txt", "../archive_browser.html"))


def _other_files(export: Export) -> dict[str, list[ExportFile]]:
    found = defaultdict(list)
    for file in export.files.values():
        if file.suffix not in {".json", ".html"} and not MEDIA.search(file.suffix) and file.basename[0] != ".":
            found[file.folder].append(file)
    return found


reader = Reader(name="keep", recognises=recognises, read=read, family="universal")
