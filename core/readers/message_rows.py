"""Messages from rows with customary field names, as CSV, JSON and JSON Lines hold them."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import Any

from likeness.core.base.message import OTHER, OWNER, PERSONA
from likeness.core.readers.export import ExportFile
from likeness.core.readers.jsonfiles import Record, at, text_at
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.protocol import (
    SYSTEM,
    TOOL,
    UNKNOWN,
    Caution,
    Entry,
    Item,
    Skip,
    conversation_id,
)
from likeness.core.readers.times import WrittenTimes, with_clock

Row = tuple[int | None, Record]

SPEAKER = (
    *("speaker", "sender", "sendername", "from", "fromname", "author", "authorname", "username", "user"),
    *("who", "name", "person", "absender", "von", "autor", "auteur", "remitente"),
    *("participant", "sentby", "speakername", "displayname", "nickname", "screenname", "sprecher", "expéditeur"),
    *("mittente", "remetente", "afzender"),
)
TEXT = (
    *("content", "text", "message", "body", "messagetext", "msg", "utterance", "contents", "fulltext"),
    *("value", "nachricht", "mensaje", "texte", "texto"),
)
MOMENT = ("timestamp", "ts", "datetime", "createdat", "timestampms", "sentat", "created", "createtime", "messagedate")
DAY = ("date", "datum", "fecha", "day", "datesent", "sent")
CLOCK = ("time", "uhrzeit", "zeit", "hora", "heure")
CHAT = ("conversationid", "conversation", "chatid", "chat", "threadid", "thread", "channel", "sessionid", "chatsession")
ROLES = {"assistant": PERSONA, "gpt": PERSONA, "model": PERSONA, "user": OTHER, "human": OTHER}
SELF = ("me", "self")
FROM_ME = ("isfromme", "fromme", "isme", "ismine", "isoutgoing", "outgoing", "issender")
DIRECTION = ("direction", "type", "messagetype")
YES_OR_NO = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}
DIRECTIONS = {
    **dict.fromkeys(("out", "outgoing", "outbound", "sent"), True),
    **dict.fromkeys(("in", "incoming", "inbound", "received"), False),
}
PEEK = 200
NOT_SPOKEN = {"system": SYSTEM, "developer": SYSTEM, "tool": TOOL, "function": TOOL}
TEXT_PARTS = ("", "text", "input_text", "output_text")
LISTS = ("messages", "conversations", "conversation", "turns")


@lru_cache(maxsize=1024)
def field_name(written: str) -> str:
    """Drop case, spacing and remarks, as in `Created At` and `Time (UTC)`."""
    return re.sub(r"\(.*\)|[\W_]", "", written[:80].lower())


def text_of(content: Any) -> str:
    """A string, or the text among a list of parts."""
    if isinstance(content, list):
        return "\n\n".join(filter(None, map(text_of, content)))
    if isinstance(content, dict):
        is_text = text_at(content, "type") in TEXT_PARTS and not content.get("thought")
        return text_of(content.get("text") or content.get("parts") or content.get("content")) if is_text else ""
    return text_at(content)


def has_speakers(file: ExportFile) -> bool:
    return not _keys(file).isdisjoint({"role", *SPEAKER} - {"name"})


def names_message_fields(file: ExportFile) -> bool:
    """Among loose files, JSON without speakers is more likely a program's data than the owner's words."""
    return has_speakers(file) and not _keys(file).isdisjoint(TEXT)


def _keys(file: ExportFile) -> set[str]:
    return set(map(field_name, set(re.findall(r'"([\w ]{1,30})"\s*:', file.head))))


def read_rows(file: ExportFile, options: ReadOptions, rows: Callable[[], Iterable[Row | Skip]]) -> Iterator[Item]:
    """`rows` is called a second time if the order of day and month has to be settled."""

    def every_time() -> Iterator[object]:
        return (_when(_fields(row[1])) for row in rows() if not isinstance(row, Skip))

    times = WrittenTimes(file.name, options.date_order, every_time)
    persona_role = options.persona_role or (OTHER if _is_in_persona_kit(file) else PERSONA)
    first = [_fields(row[1]) for row in islice(rows(), PEEK) if not isinstance(row, Skip)]
    labels = {_who(fields)[1].lower() for fields in first} - {""}
    is_directed = labels.isdisjoint(ROLES) and any(_is_outgoing(fields) is not None for fields in first)
    if not (labels or is_directed) and (column := _like_speakers(first)):
        yield Caution(
            f"Every row of {file.name} counts as the persona's. If `{column}` says who wrote it, rename that `speaker`."
        )
    opening, warned = "", False
    for row in rows():
        if isinstance(row, Skip):
            yield row
            continue
        line, fields = row[0], _fields(row[1])
        item = _entry(fields, line, persona_role, labels)
        if isinstance(item, Entry):
            if is_directed:
                _direct(item, fields)
            when = _when(fields)
            item.time = times.read(when)
            if when and item.time is None and not warned:
                warned = True
                yield Caution(f"Some times in {file.name} cannot be read{f', from line {line} on' if line else ''}.")
            opening = opening or f"{item.time or file.stem} {item.speaker}"
            chat = text_at(_first(fields, CHAT))
            item.conversation = conversation_id("chat", *([chat] if len(chat) > 8 else [opening, chat]))
        yield item


def _is_in_persona_kit(file: ExportFile) -> bool:
    """persona-tk keeps `conversations/*.jsonl`, in which `user` is the person."""
    return not file.export.is_lone_file and file.suffix == ".jsonl" and file.trail[-1] == "conversations"


def _fields(record: Record) -> Record:
    return {field_name(key): value for key, value in record.items()}


def _first(fields: Record, names: Iterable[str]) -> Any:
    return next((fields[name] for name in names if fields.get(name) not in (None, "")), None)


def _when(fields: Record) -> object:
    moment, day, clock = _first(fields, MOMENT), _first(fields, DAY), _first(fields, CLOCK)
    if isinstance(moment, str) and _is_clock(moment) and day:
        moment, clock = None, moment
    if not moment and isinstance(day, str) and isinstance(clock, str) and _is_clock(clock):
        return with_clock(day, clock)
    return moment or clock or day


def _is_clock(text: str) -> bool:
    return bool(re.match(r"\d\d?(?:[:.,h]\d\d(?![\d]*[./])|\.\d\d\.\d\d$| ?[APap]\.?[Mm])|0[.,]\d", text))


def _who(fields: Record) -> tuple[str, str]:
    """The speaker's name, and the role or else the name again."""
    named = _first(fields, SPEAKER) or at(fields, "metadata", "sender")
    speaker = (text_at(named) or text_at(named, "name") or text_at(named, "username")).strip()
    return speaker, (text_at(fields, "role") or text_at(named, "role") or speaker).strip()


def _is_outgoing(fields: Record) -> bool | None:
    for names, meanings in ((FROM_ME, YES_OR_NO), (DIRECTION, DIRECTIONS)):
        for name in names:
            if (meaning := meanings.get(str(fields.get(name)).lower())) is not None:
                return meaning
    return None


def _direct(entry: Entry, fields: Record) -> None:
    """A phone's backup says which way a message went, and its `name` is the other person's on every row."""
    entry.owner = bool(_is_outgoing(fields))
    named = _who(fields)[0]
    entry.speaker = OWNER if entry.owner and named in {"", text_at(fields, "name").strip()} else named


def _like_speakers(rows: list[Record]) -> str:
    """A column of no known name in which a few short words take turns."""
    known = {*TEXT, *MOMENT, *DAY, *CLOCK, *CHAT, "title", "topic"}
    for name in (name for name in (rows[0] if rows else ()) if name not in known):
        values = {text_at(row, name) for row in rows}
        if 1 < len(values) <= max(2, len(rows) // 3) and all(
            value[:1].isalpha() and len(value) < 40 for value in values
        ):
            return name
    return ""


def _entry(fields: Record, line: int | None, persona_role: str, labels: set[str]) -> Entry | Skip:
    """`labels` are those of the first rows. They show whether the file names speakers, and marks its owner."""
    if not any(name in fields for name in TEXT):
        return Skip(UNKNOWN, line)
    speaker, label = _who(fields)
    if reason := NOT_SPOKEN.get(label.lower()):
        return Skip(reason, line)
    owner = False if any(known in SELF or ROLES.get(known) == persona_role for known in labels) else None
    if role := ROLES.get(label.lower()):
        speaker, owner = speaker if speaker and speaker != label else role, role == persona_role
    elif label.lower() in SELF or not (label or labels):
        speaker, owner = OWNER, True
    title = text_at(_first(fields, ("topic", "title"))) or text_at(fields, "metadata", "title")
    forwarded = at(fields, "metadata", "forwarded") is True
    text = text_of(_first(fields, TEXT))
    return Entry(speaker or label, text, title=title[:200], owner=owner, forwarded=forwarded, line=line)


def turns_of(record: Record, position: int) -> list[Record]:
    """A record is one message, or a whole conversation with its turns in a list."""
    for key in LISTS:
        if isinstance(turns := record.get(key), list):
            shared = {"conversation_id": text_at(record, "id") or str(position), "title": record.get("title")}
            return [shared | turn if isinstance(turn, dict) else {} for turn in turns]
    return [record]
