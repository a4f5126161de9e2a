"""Read a chat in plain text, given its layout."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby

from likeness.core.base.message import OWNER
from likeness.core.readers import limits
from likeness.core.readers.entry_spool import storable
from likeness.core.readers.errors import UnreadableExport
from likeness.core.readers.export import ExportFile, too_long
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.protocol import (
    DAMAGED,
    DELETED,
    NO_TEXT,
    REPEAT,
    SYSTEM,
    Caution,
    Companion,
    Entry,
    Item,
    Reader,
    Skip,
    conversation_id,
)
from likeness.core.readers.textchats.blocks import Block, Kind, Survey, TooLong, blocks, cleaned, marked
from likeness.core.readers.textchats.layout import Forward, Layout, pattern
from likeness.core.readers.textchats.recognising import app_layout, fitted, head_lines, likeliest, opening_of
from likeness.core.readers.textchats.stamps import Calendar

OUTSIDE = "text outside any message"
UNCLEAR = "text whose speaker is unclear"
LONGEST_NOTICE = 600
HELD_BACK = 500
"""Items that wait for their chat's id, which rests on its first two speakers."""
UNDATED_MARKS = 4


def app_reader(name: str, *layouts: Layout) -> Reader:
    """The reader of one app, which may have a layout for each platform."""

    def read(file: ExportFile, options: ReadOptions) -> Iterator[Item]:
        layout = app_layout(file, layouts) or likeliest(file, layouts)
        return read_chat(file, options, layout, name) if layout else iter(())

    return Reader(name=name, recognises=lambda file: app_layout(file, layouts) is not None, read=read, rank=60)


def read_chat(file: ExportFile, options: ReadOptions, layout: Layout, service: str) -> Iterator[Item]:
    try:
        yield from _read_chat(file, options, layout, service)
    except TooLong as error:
        raise too_long(file, error.args[0], limits.MESSAGE_CHARACTERS) from None


def _read_chat(file: ExportFile, options: ReadOptions, layout: Layout, service: str) -> Iterator[Item]:
    if layout.companion:
        yield Companion(file.beside(layout.companion.format(file=file.basename)))
    marks_owner = layout.always_marks_owner and file.export.once(layout, partial(_shows_owner, file, layout))
    layout = fitted(layout, map(cleaned, file.lines()))
    survey = Survey.of(map(cleaned, file.lines()), layout)
    if not (survey.dated or survey.day_lines) and is_second_copy(file):
        yield Skip(REPEAT, count=survey.starts)
        return
    if layout.caution:
        yield Caution(layout.caution.format(file=file.name))
    chat = _Chat(file, options, survey, marks_owner=marks_owner or not set(layout.owner).isdisjoint(survey.names))
    for (_, title), items in groupby(chat.items(), lambda _: chat.current):
        is_own_id = layout.title_is_id and bool(title)
        yield from in_conversation(items, service, title or file.stem, title, is_own_id=is_own_id)


def generated(text: str, layout: Layout) -> str:
    """The reason why this text is not its sender's, if the app wrote it."""
    if len(text) > LONGEST_NOTICE:
        return ""
    text = storable(text)
    kinds = ((layout.placeholders, NO_TEXT), (layout.deletions, DELETED), (layout.notices, SYSTEM))
    return next((reason for template, reason in kinds if template and pattern(template).fullmatch(text)), "")


def is_second_copy(file: ExportFile) -> bool:
    """Second copies of dated messages are found by their times. Undated ones can only be known by their file."""
    if file.export.is_lone_file:
        return False
    digest = hashlib.sha256()
    for line in file.lines():
        digest.update(line.encode(errors="replace"))
    return file.export.once(digest.digest(), lambda: file.name) != file.name


def in_conversation(
    items: Iterable[Item], service: str, title: str, mark: str = "", *, is_own_id: bool = False
) -> Iterator[Item]:
    """A chat is known by how it begins, so that a longer export of it has the same id under any name."""
    items, held, entries = iter(items), list[Item](), list[Entry]()
    for item in items:
        held.append(item)
        if isinstance(item, Entry):
            entries.append(item)
            if item.speaker != entries[0].speaker if entries[0].time else len(entries) == UNDATED_MARKS:
                break
        if len(entries) >= HELD_BACK:
            break
        if not entries:
            yield held.pop()
    marks = [mark] if is_own_id else [mark, *_marks(entries)]
    chat = conversation_id(service, *map(storable, marks))
    for part in (held, items):
        for item in part:
            if isinstance(item, Entry):
                item.conversation, item.title = chat, title
            yield item


def _marks(entries: Sequence[Entry]) -> list[str]:
    """Never the words themselves, which a plain hash would let anyone guess."""
    if entries and entries[0].time:
        return [entries[0].time, *dict.fromkeys(entry.speaker for entry in entries)]
    return [f"{entry.speaker} {len(entry.text.split())}" for entry in entries]


def _shows_owner(file: ExportFile, layout: Layout) -> bool:
    chats = (other for other in file.export.files.values() if other.suffix == file.suffix)
    return any(block.name in layout.owner for chat in chats for block in marked(head_lines(chat), layout))


class _Chat:
    """Walks through the blocks. `current` is the number and title of the chat that they belong to."""

    def __init__(self, file: ExportFile, options: ReadOptions, survey: Survey, *, marks_owner: bool) -> None:
        self._file, self._survey, self._layout, self._marks_owner = file, survey, survey.layout, marks_owner
        day_lines = {} if survey.has_dated_starts or survey.counts_from_zero else survey.day_lines
        self._calendar = Calendar(day_lines | survey.stamped_days, options.date_order, file.name)
        self._day = ""
        opening = opening_of(file, self._layout)
        self._is_announced = opening is not None
        titles = opening.groupdict("").values() if opening else ()
        self.current = (0, " / ".join(filter(None, map(str.strip, titles))))

    def items(self) -> Iterator[Item]:
        opening = last = Block(Kind.OPENING, 1)
        for last in blocks(map(cleaned, self._file.lines()), self._layout, self._survey.judge):
            if last.kind is Kind.MESSAGE:
                yield from self._message(last)
            else:
                opening = last if last.kind is Kind.OPENING else opening
                yield from self._other(last)
        if self._layout.is_loose and opening.text.strip() and last.kind is Kind.MESSAGE and not last.text.strip():
            raise UnreadableExport(
                f"{self._file.name} starts with text and ends with a name, so each name may stand below its message.",
                hint="If the names stand above, delete that last line. Otherwise save the chat as `Name: text` lines.",
            )

    def _other(self, block: Block) -> Iterator[Skip]:
        if block.kind is Kind.DAY:
            self._day = block.day
        elif block.kind is Kind.CHAT:
            self.current = (block.line, block.name)
        if block.kind is Kind.UNCLEAR:
            yield Skip(UNCLEAR, block.line)
        elif block.kind is Kind.ASIDE and block.clock:
            yield Skip(SYSTEM, block.line)
        elif block.text.strip() and not (block.kind is Kind.OPENING and self._is_announced):
            yield Skip(OUTSIDE if self._layout.is_loose or block.kind is Kind.OPENING else SYSTEM, block.line)

    def _message(self, block: Block) -> Iterator[Item]:
        layout, text, name = self._layout, block.text.strip(), block.name or block.speaker_id
        if reason := SYSTEM if not name or name in layout.system else generated(text, layout):
            yield Skip(reason, block.line)
            return
        day = block.day or self._day
        time = self._calendar.time(day, block.clock, block.zone)
        if time is None and day and not layout.is_loose:
            yield Skip(DAMAGED, block.line)
            return
        is_owner = name in layout.owner
        entry = Entry(
            OWNER if is_owner else name,
            "",
            time,
            owner=is_owner if self._marks_owner else None,
            speaker_id=block.speaker_id,
            aliases=(block.speaker_id, f"{name}#{block.speaker_id}") if block.speaker_id else (),
            line=block.line,
        )
        for words in layout.words(text):
            if isinstance(words, Skip):
                yield Skip(words.reason, block.line)
            elif isinstance(words, Forward):
                yield replace(entry, text=words.text, forwarded=True)
            else:
                yield replace(entry, text=words)
