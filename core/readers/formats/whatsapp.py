"""WhatsApp's "Export chat", from Android or iOS, in any locale."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import islice

from likeness.core.base.message import Message
from likeness.core.readers import limits
from likeness.core.readers.clocks import MARKS, time_of_day
from likeness.core.readers.export import ExportFile, too_long
from likeness.core.readers.formats import whatsapp_notices as notices
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.protocol import DAMAGED, SYSTEM, Companion, Entry, Item, Reader, Skip, conversation_id
from likeness.core.readers.textchats.stamps import GAP, Calendar
from likeness.core.readers.textchats.stamps import NUMERIC_DAY as DAY

HALF = r"[^\d\]\[:,\n–-]{1,14}?"
CLOCK = rf"(?:{HALF})??\d\d?(?:[:.]| h )\d\d(?:[:.]\d\d)?(?:{HALF})??"
BETWEEN = rf"\.?(?: г\.)?[,،]?{GAP}+"
LAYOUTS = [
    rf"\[[{MARKS}]*(?P<day>{DAY}){BETWEEN}(?P<clock>{CLOCK})(?: \| [^\]\n]{{1,40}})?\]:?{GAP}",  # Skype: | Edited
    rf"(?P<day>{DAY}){BETWEEN}(?P<clock>{CLOCK}){GAP}[-–](?:{GAP}|$)",
    rf"\[(?P<clock>{CLOCK}), (?P<day>{DAY})\] ",
    rf"(?P<day>{DAY}){BETWEEN}(?P<clock>{CLOCK}): ",
]
CHAT_NAME = re.compile(
    r"WhatsApp.*?(?: - | (?:with|mit|con|com|avec|met|med|dengan|z|с|مع) )(.+?)(?: ?\(\d+\))?(?i:\.txt|\.zip)?$"
)
LOOSE_SENDER = re.compile(r"(.*?):(?:\s|$)")
CUT_HEADER = re.compile(rf"[{MARKS}]*(?:\[[\d/.-]*|\[?{DAY},(?: [\d:.]*(?:\s[APMapm]*)?)?)")
LOG_LEVELS = frozenset({"INFO", "DEBUG", "WARN", "WARNING", "ERROR", "TRACE"})


@cache
def _headers() -> list[re.Pattern[str]]:
    return [re.compile(rf"[{MARKS}]*{layout}") for layout in LAYOUTS]


def _layout(file: ExportFile) -> re.Pattern[str] | None:
    """The phone's own layout comes first. A chat pasted into a message has another, and stays part of it."""
    lines = [line for line in file.head.split("\n", 200)[:200] if line.strip()]
    for position, line in enumerate(lines[:5]):
        for header in _headers():
            if header.match(line):
                rests = [line[found.end() :] for line in lines if (found := header.match(line))]
                senders = [sender for rest in rests if (sender := _split(rest)[0]) and sender not in LOG_LEVELS]
                if _is_chat(file, senders, len(rests), opens_file=position == 0):
                    return header
    return None


def _is_chat(file: ExportFile, senders: list[str], headers: int, *, opens_file: bool) -> bool:
    """A diary or a log has dated lines too, so a file that is not named like a chat has to show more."""
    if file.suffix not in {".txt", ""}:
        return opens_file and len(senders) > headers / 2 and 1 < len(set(senders)) < len(senders)
    if "whatsapp" in file.name.lower() or file.basename == "_chat.txt":
        return True
    return len(senders) > headers / 4 and (opens_file or len(senders) > 1)


def recognises(file: ExportFile) -> bool:
    return _layout(file) is not None


def read(file: ExportFile, options: ReadOptions) -> Iterator[Item]:
    header = _layout(file)
    if header is None:
        return
    days = _days(file, header, options)
    chat, title = _identity(file, header, days), _title(file)
    for line, day, clock, rest in _blocks(file, header):
        if not day:
            yield Skip("text before the first message", line)
            continue
        date, time = days.get(day), time_of_day(clock)
        sender, text = _split(rest)
        if date is None or time is None:
            yield Skip(DAMAGED, line)
        elif not sender:
            yield Skip(SYSTEM, line)
        else:
            text, reason, attachment = notices.sift(text, sender)
            if attachment:
                yield Companion(file.beside(attachment))
            yield Skip(reason, line) if reason else Entry(sender, text, date + time, chat, title, line=line)
    if file.path is None and "whatsapp" in file.trail[-1].lower():
        yield Companion(file.beside("."))


def _blocks(file: ExportFile, header: re.Pattern[str]) -> Iterator[tuple[int, str, str, str]]:
    """Each header's line number, day and clock, and the text up to the next header."""
    start, day, clock, size = 1, "", "", 0
    parts: list[str] = []
    for number, line in enumerate(file.lines(), 1):
        if found := header.match(line):
            if day or "".join(parts).strip():
                yield start, day, clock, "".join(parts)
            start, day, clock, parts, size = number, found["day"], found["clock"], [line[found.end() :]], 0
        elif line[-1] != "\n" and CUT_HEADER.fullmatch(line):  # The file ends in the middle of a header.
            yield start, day, clock, "".join(parts)
            start, day, clock, parts = number, line, "", []
        else:
            parts.append(line)
            if (size := size + len(line)) > limits.MESSAGE_CHARACTERS:
                raise too_long(file, start, limits.MESSAGE_CHARACTERS)
    yield start, day, clock, "".join(parts)


def _days(file: ExportFile, header: re.Pattern[str], options: ReadOptions) -> dict[str, str]:
    spellings = (found["day"] for found in map(header.match, file.lines()) if found)
    return Calendar(dict.fromkeys(spellings), options.date_order, file.name).days


def _split(rest: str) -> tuple[str, str]:
    """The sender and the text. A system line has no sender, though a group name quoted in it may hold a colon."""
    sender, colon, text = rest.partition(": ")
    if not colon or "\n" in sender or ":\u00a0" in sender:
        if not (found := LOOSE_SENDER.match(rest)):
            return "", rest
        sender, text = found[1], rest[found.end() :]
    name = _name(sender)
    return (name, text) if name else ("", rest)


@lru_cache(maxsize=4096)
def _name(sender: str) -> str:
    if len(sender) > 100 or notices.opens_a_notice(sender):
        return ""
    return sender.strip(MARKS).removeprefix("~").strip() or sender


def _identity(file: ExportFile, header: re.Pattern[str], days: dict[str, str]) -> str:
    """Every iOS export is `_chat.txt`, so a chat is known by when it began and who spoke first."""
    marks: list[object] = []
    for _, day, clock, rest in islice(_blocks(file, header), 500):
        sender, text = _split(rest)
        if day and sender and sender not in marks and not notices.sift(text, sender)[1]:
            marks += [sender] if marks else [days.get(day), time_of_day(clock), sender]
            if len(marks) == 4:
                break
    return conversation_id("whatsapp", *marks)


def id_of_window(first: Message, second_speaker: str | None) -> str:
    """The id that `_identity` gives an export which begins with this message."""
    day, mark, time = (first.timestamp or "").partition("T")
    return conversation_id("whatsapp", day, mark + time or None, first.speaker, *filter(None, [second_speaker]))


def _title(file: ExportFile) -> str:
    names = (file.basename, *file.trail[-1:])
    return next((found[1] for name in names if (found := CHAT_NAME.search(name))), "")


reader = Reader(name="whatsapp", recognises=recognises, read=read, rank=80)
