"""Messages from rows with customary field names, as CSV, JSON and JSON Lines hold them."""

import re
import shlex
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import Any
from unicodedata import normalize

from likeness.core.base.message import OTHER, OWNER, PERSONA
from likeness.core.readers.errors import UnclearSpeakers
from likeness.core.readers.export import ExportFile
from likeness.core.readers.jsonfiles import Record, at, text_at
from likeness.core.readers.options import NO_COLUMN, ReadOptions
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
from likeness.core.readers.row_speakers import leaves, suspects
from likeness.core.readers.times import WrittenTimes, timestamp, with_clock, written_day
from likeness.core.readers.turn_taking import find_conversation

Row = tuple[int | None, Record]

SPEAKER = (
    *("speaker", "sender", "sendername", "from", "fromname", "author", "authorname", "username", "user"),
    *("who", "name", "person", "absender", "von", "autor", "auteur", "remitente"),
    *("participant", "sentby", "speakername", "displayname", "nickname", "screenname", "sprecher", "expéditeur"),
    *("mittente", "remetente", "afzender"),
)
SENDER = (
    *("senderid", "fromid", "authorid", "fromuser", "senderdisplayname", "absendername", "verfasser", "expediteur"),
    *("emisor", "hablante", "autore", "spreker", "avsändare", "avsender", "afsender", "lähettäjä", "puhuja", "nadawca"),
    *("odesílatel", "feladó", "gönderen", "pengirim", "отправитель", "автор", "відправник", "αποστολέας", "المرسل"),
    *("发送人", "发送者", "发言人", "發送者", "送信者", "発言者", "話者", "보낸사람", "발신자"),
)
"""These name the speaker only if their values differ: one person's posts may carry their author's id."""
INNER_NAMES = ("name", "username", "displayname", "fullname", "nickname", "screenname", "handle", "firstname")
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
    return re.sub(r"\(.*\)|[\W_]", "", normalize("NFC", written[:80]).lower())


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

    def records() -> Iterator[Record]:
        return (row[1] for row in rows() if not isinstance(row, Skip))

    opening_rows = list(islice(records(), PEEK))
    column = _speaker_column(file, opening_rows, options.speaker_column)
    named = _renaming(opening_rows, column) if column else _fields
    times = WrittenTimes(file.name, options.date_order, lambda: (_when(named(record)) for record in records()))
    persona_role = options.persona_role or (OTHER if _is_in_persona_kit(file) else PERSONA)
    first = list(map(named, opening_rows))
    labels = {_who(fields)[1].lower() for fields in first} - {""}
    is_directed = labels.isdisjoint(ROLES) and _tells_direction(first)
    own_name = _own_name(first)
    is_settled = column or (options.speaker_column or "").lower() == NO_COLUMN
    if not (is_settled or is_directed or labels & ROLES.keys()):
        yield from _check_speakers(file, records, first, labels, times)
    opening, warned = "", False
    for row in rows():
        if isinstance(row, Skip):
            yield row
            continue
        line, fields = row[0], named(row[1])
        item = _entry(fields, line, persona_role, labels)
        if isinstance(item, Entry):
            if is_directed:
                _direct(item, fields, own_name)
            when = _when(fields)
            item.time = times.read(when)
            if when and item.time is None and not warned:
                warned = True
                yield Caution(f"Some times in {file.name} cannot be read{f', from line {line} on' if line else ''}.")
            opening = opening or normalize("NFC", f"{item.time or file.stem} {item.speaker}")
            chat = normalize("NFC", text_at(_first(fields, CHAT)))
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
    inner = _fields(named) if isinstance(named, dict) else {}
    speaker = (text_at(named) or text_at(_first(inner, INNER_NAMES))).strip()
    return speaker, (text_at(fields, "role") or text_at(named, "role") or speaker).strip()


def _is_outgoing(fields: Record) -> bool | None:
    for names, meanings in ((FROM_ME, YES_OR_NO), (DIRECTION, DIRECTIONS)):
        for name in names:
            if (meaning := meanings.get(str(fields.get(name)).lower())) is not None:
                return meaning
    return None


def _tells_direction(rows: list[Record]) -> bool:
    """Where several senders have all "sent" their messages, that says nothing about the owner."""
    ways = set(map(_is_outgoing, rows))
    senders = {text_at(_first(fields, SPEAKER[:8])) for fields in rows if _is_outgoing(fields)} - {""}
    return ways != {None} and bool(ways) and (False in ways or len(senders) < 2)


def _own_name(rows: list[Record]) -> str:
    """In a phone's backup, the name on an outgoing row is often that of the other person."""
    sent = {_who(fields)[0] for fields in rows if _is_outgoing(fields)} - {""}
    others = {_who(fields)[0] for fields in rows if not _is_outgoing(fields)}
    others |= {text_at(fields, "name").strip() for fields in rows}
    return sent.pop() if len(sent) == 1 and sent.isdisjoint(others) else ""


def _direct(entry: Entry, fields: Record, own_name: str) -> None:
    entry.owner = bool(_is_outgoing(fields))
    named = _who(fields)[0]
    if entry.owner:
        entry.speaker = named if named and named == own_name else OWNER
    else:
        entry.speaker = "" if named in {own_name, OWNER} else named


def _speaker_column(file: ExportFile, rows: list[Record], given: str | None) -> str | None:
    """The path of the one that the user has named, or else of one that is needed and has a rarer name."""
    flat = [dict(leaves(row)) for row in rows]
    paths = list(dict.fromkeys(path for row in flat for path in row))
    if given and (named := [path for path in paths if field_name(path) == field_name(given)]):
        return named[0]
    if given and given.lower() != NO_COLUMN and rows and file.export.is_lone_file:
        hint = f"Give --speaker-column one of: {', '.join(paths[:20])}."
        raise UnclearSpeakers(f"{file.name} has no column {given}.", hint=hint, columns=paths)
    if any(_who(fields)[1] or _is_outgoing(fields) is not None for fields in map(_fields, rows)):
        return None
    return next((p for p in paths if field_name(p) in SENDER and len({row.get(p) for row in flat}) > 1), None)


def _renaming(rows: list[Record], speaker_column: str) -> Callable[[Record], Record]:
    """Under names that nobody knows, the time is what reads as one, and the text is the longest of the rest."""
    columns: dict[str, list[str]] = defaultdict(list)
    for path, value in (leaf for row in rows for leaf in leaves(row)):
        if value and path != speaker_column:
            columns[path].append(value)
    known, sources = {name for row in rows for name in _fields(row)}, {"speaker": speaker_column}
    days = [path for path, values in columns.items() if all(written_day(v[:12]) or timestamp(v) for v in values[:20])]
    clocks = [path for path, values in columns.items() if path not in days and all(map(_is_clock, values))]
    if known.isdisjoint({*MOMENT, *DAY, *CLOCK}):
        sources |= {name: paths[0] for name, paths in (("date", days), ("time", clocks)) if paths}
    if known.isdisjoint(TEXT) and (rest := [path for path in columns if path not in {*days, *clocks}]):
        sources["text"] = max(rest, key=lambda path: sum(map(len, columns[path])))
    overruled = {"role", *SPEAKER, *FROM_ME, *DIRECTION}

    def renamed(record: Record) -> Record:
        values = dict(leaves(record))
        kept = {name: value for name, value in _fields(record).items() if name not in overruled}
        return kept | {name: values.get(path, "") for name, path in sources.items()}

    return renamed


def _check_speakers(
    file: ExportFile,
    records: Callable[[], Iterable[Record]],
    first: list[Record],
    labels: set[str],
    times: WrittenTimes,
) -> Iterator[Caution]:
    """Refuses rows that would all count as one person's, though something in them tells people apart."""
    texts = [text_of(_first(fields, TEXT)) for fields in first]
    if len(labels) > 1 or not any(texts):
        return
    known = {*TEXT, *MOMENT, *DAY, *CLOCK, *CHAT, "id", *(SPEAKER if labels else ())}
    rest = (
        {path: value for path, value in leaves(row) if "." in path or field_name(path) not in known}
        for row in records()
    )
    found = suspects(rest, texts, [times.read(_when(fields)) for fields in first])
    way_out = f"if the persona wrote every row, pass --speaker-column {NO_COLUMN}."
    if found.likely and (not labels or found.is_talk or found.has_side):
        raise UnclearSpeakers(
            f"The speakers of {file.name} cannot be told apart: `{found.likely[0]}` seems to say who wrote a row.",
            hint=f"If it does, pass --speaker-column {shlex.quote(found.likely[0])}; {way_out}",
            columns=[*found.likely, *found.possibly],
        )
    if not labels and find_conversation(
        "\n".join(text.partition("\n")[0] for text in texts if _opens_with_label(text))
    ):
        raise UnclearSpeakers(
            f"The speakers of {file.name} cannot be told apart: their names stand inside the text.",
            hint=f"Move the names to a column `speaker`; or {way_out}",
        )
    if not labels and found.is_exchange:
        raise UnclearSpeakers(
            f"The speakers of {file.name} cannot be told apart: its rows read like a chat, and none says who wrote it.",
            hint=f"Add a column `speaker`; or {way_out}",
        )
    if not labels and found.possibly:
        yield Caution(
            f"Every row of {file.name} counts as the persona's. "
            f"If `{found.possibly[0]}` says who wrote it, name it with --speaker-column."
        )


def _opens_with_label(text: str) -> bool:
    return bool(re.match(r"[^\n]{1,70}?(?:[:：>\]]\s|[：\t])", text))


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
