"""SMS Import / Export: `messages.ndjson`, and the JSON list of its first version, whose own keys lack the `__`."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from likeness.core.readers.export import ExportFile
from likeness.core.readers.formats.android_texts import SENT, Text, entries
from likeness.core.readers.jsonfiles import (
    at,
    code_at,
    has_keys,
    is_json_lines,
    json_lines,
    list_at,
    text_at,
    top_records,
)
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.protocol import Companion, Item, Reader, Skip

NUMBERED_TYPE = re.compile(r'"type"\s*:\s*"?[1-6]\b')
OTHER_EXPORTS = re.compile(r"(?:calls|contacts|blocked_numbers)(?:-\d{4}-\d\d-\d\d)?\.(?:json|ndjson|zip)")


def recognises(file: ExportFile) -> bool:
    is_sms = has_keys(file, "address", "date", "body", "type") and bool(NUMBERED_TYPE.search(file.head))
    return is_sms or has_keys(file, "msg_box", "date")


def read(file: ExportFile, options: ReadOptions) -> Iterator[Item]:
    if file.basename == "messages.ndjson":
        yield Companion(file.beside("data"))
    yield from file.export.once("sms-ie companions", partial(_other_exports, file))
    yield from entries(partial(_texts, file))


def _other_exports(file: ExportFile) -> list[Companion]:
    return [Companion(other.name) for other in file.export.files.values() if OTHER_EXPORTS.fullmatch(other.basename)]


def _texts(file: ExportFile) -> Iterator[Text | Skip]:
    groups: dict[str, dict[str, str]] = {}
    for row in json_lines(file) if is_json_lines(file) else ((None, record) for record in top_records(file)):
        if isinstance(row, Skip):
            yield row
        elif at(row[1], "msg_box") is None:
            line, sms = row
            yield Text(code_at(sms, "type"), text_at(sms, "date"), text_at(sms, "body"), _named(sms), line=line)
        else:
            yield _mms(row[1], row[0], groups)


def _mms(record: Any, line: int | None, groups: dict[str, dict[str, str]]) -> Text:
    """The owner is among those who got a message, so a group's rows differ. `groups` has each thread's members."""
    box, sender = code_at(record, "msg_box"), _added(record, "sender_address")
    recipients = list_at(_added(record, "recipient_addresses"))
    people = recipients if box == SENT else [sender, *(recipients if len(recipients) > 1 else ())]
    others = {address: name for person in people for address, name in _named(person).items()}
    if (thread := text_at(record, "thread_id")) and len(others) > 1:
        groups.setdefault(thread, others)
    parts = [part for part in list_at(_added(record, "parts")) if text_at(part, "ct").lower().startswith("text/plain")]
    body = "\n".join(filter(None, (text_at(part, "text") for part in parts)))
    members = groups.get(thread, others)
    return Text(
        box, text_at(record, "date"), body, members, text_at(sender, "address").strip(), _name(sender), line=line
    )


def _added(record: Any, key: str) -> Any:
    return at(record, f"__{key}") or at(record, key)


def _name(record: Any) -> str:
    return text_at(_added(record, "display_name"))


def _named(record: Any) -> dict[str, str]:
    return {text_at(record, "address").strip(): _name(record)}


reader = Reader(name="sms-ie", recognises=recognises, read=read, rank=45)
