"""Cut a file into messages, by its layout. One pass surveys the file, and a second one cuts."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from itertools import chain, filterfalse, pairwise

from likeness.core.readers import limits
from likeness.core.readers.clocks import MARKS
from likeness.core.readers.entry_spool import storable
from likeness.core.readers.textchats import labels, stamps
from likeness.core.readers.textchats.layout import Layout, pattern

MOST = 0.8
COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")


class Kind(Enum):
    OPENING = auto()
    MESSAGE = auto()
    DAY = auto()
    CHAT = auto()
    ASIDE = auto()
    UNCLEAR = auto()
    TEXT = auto()


@dataclass(slots=True)
class Block:
    """A line that starts something, and then the lines that continue it. `written` is that first line, whole."""

    kind: Kind
    line: int
    written: str = ""
    text: str = ""
    after_blank: bool = True
    name: str = ""
    speaker_id: str = ""
    day: str = ""
    clock: str = ""
    zone: str = ""
    opens_with_time: bool = False


class TooLong(Exception):
    """Its argument is the line at which the message starts."""


def cleaned(line: str) -> str:
    """A terminal's colours or decomposed letters would hide the start of a message."""
    return storable(COLOUR.sub("", line) if "\x1b" in line else line)


def marked(lines: Iterable[str], layout: Layout) -> Iterator[Block]:
    """What each line looks like, taken by itself."""
    starts = [(pattern(start), start.count("\n")) for start in layout.message]
    others = [(kind, pattern(p)) for kind, p in _other_lines(layout) if p]
    after_blank, is_taken = True, False
    for (number, line), (_, following) in pairwise(chain(layout.joined(enumerate(lines, 1)), [(0, "")])):
        if is_taken:
            is_taken = False
            continue
        block, is_blank = Block(Kind.TEXT, number, line, line, after_blank), line.isspace()
        for start, further in () if is_blank else starts:
            written = line + following if further else line
            if found := start.match(written.replace("\u00a0", " ")):
                _fill(block, Kind.MESSAGE, found, written)
                is_taken = bool(further)
                break
        else:
            for kind, other in () if is_blank else others:
                if found := other.match(line.replace("\u00a0", " ")):
                    _fill(block, kind, found, line)
                    break
        yield block
        after_blank = is_blank


def _other_lines(layout: Layout) -> list[tuple[Kind, str]]:
    return [(Kind.DAY, layout.day), (Kind.CHAT, layout.chat), (Kind.ASIDE, layout.aside)]


def _fill(block: Block, kind: Kind, found: re.Match[str], written: str) -> None:
    fields = found.groupdict("")
    block.kind, block.written, block.text = kind, written, written[found.end() :]
    block.name = (fields.get("name") or fields.get("title", "")).strip(MARKS + " ")
    block.speaker_id, block.day = fields.get("id", ""), fields.get("day", "")
    if when := fields.get("when"):
        block.day, block.clock, block.zone = stamps.parts(when)
        block.opens_with_time = not fields.get("name") or found.start("when") < found.start("name")
    elif clock := fields.get("clock"):
        block.clock = clock


@dataclass
class Survey:
    """What the whole file shows, by which a doubtful line is judged."""

    layout: Layout
    names: Counter[str] = field(default_factory=Counter)
    stamped_days: dict[str, None] = field(default_factory=dict)
    day_lines: dict[str, None] = field(default_factory=dict)
    starts: int = 0
    spaced: int = 0
    dated: int = 0
    other_lines: int = 0
    first_clock: str = ""

    @classmethod
    def of(cls, lines: Iterable[str], layout: Layout) -> "Survey":
        survey = cls(layout)
        for block in marked(lines, layout):
            if block.kind is Kind.MESSAGE:
                survey.names[block.name] += 1
                survey.starts += 1
                survey.spaced += block.after_blank
                survey.first_clock = survey.first_clock or block.clock
                if block.day:
                    survey.dated += 1
                    survey.stamped_days[block.day] = None
            elif block.kind is Kind.DAY:
                survey.day_lines[block.day] = None
            elif block.kind is Kind.TEXT and not block.text.isspace():
                survey.other_lines += 1
        return survey

    @cached_property
    def regulars(self) -> frozenset[str]:
        often = (name for name, count in self.names.items() if count >= max(2, self.starts / 50))
        return frozenset(name for name in often if not (labels.is_field(name) or labels.is_phrase(name)))

    @property
    def is_spaced(self) -> bool:
        return self.spaced >= MOST * self.starts

    @property
    def has_dated_starts(self) -> bool:
        return self.dated > MOST * self.starts

    @cached_property
    def counts_from_zero(self) -> bool:
        """The times of a recording, which the date above them must not turn into times of day."""
        is_early = re.fullmatch(r"0?[0-4]:[\d:.,]+", self.first_clock)
        return self.layout.is_loose and not self.dated and len(self.day_lines) < 2 and bool(is_early)

    @cached_property
    def mention(self) -> re.Pattern[str]:
        """A known name at the start of a line, set off as a speaker's is."""
        seldom = {name for name, _ in self.names.most_common(50) if labels.looks_like_name(name)}
        names = "|".join(map(re.escape, self.regulars | set(filterfalse(labels.is_field, seldom)))) or "(?!)"
        timed = r"[^\n]{0,40}?\d:\d\d[\W\d]{1,8}(?:[AaPp][Mm]\W{1,4})?"
        return re.compile(
            rf"[^\w>]{{0,4}}(?:{names})(?: ?[:：>\]|»\t;]|\W{{1,4}}\d[^\n]{{0,24}}:\d\d)|{timed}(?:{names})\b"
        )

    def judge(self, block: Block) -> Kind:
        if self.layout.is_loose:
            kind = self._judge_loosely(block)
            return Kind.UNCLEAR if kind is Kind.TEXT and self.mention.match(block.written) else kind
        is_inside = self.layout.is_spaced and self.is_spaced and not block.after_blank
        if is_inside and block.kind is not Kind.CHAT and self.names[block.name] < 2:
            return Kind.TEXT
        return block.kind

    def _judge_loosely(self, block: Block) -> Kind:
        """In doubt a line is nobody's or a stranger's, and never the last speaker's."""
        if block.kind is Kind.MESSAGE and block.name in self.regulars:
            return Kind.MESSAGE
        if block.kind is Kind.DAY:
            is_text = self.has_dated_starts or not (self.first_clock or block.after_blank)
            return Kind.TEXT if is_text and not block.after_blank and block.written[0].isalnum() else Kind.DAY
        if block.opens_with_time and self.has_dated_starts and not block.day:
            return Kind.TEXT
        return self._judge_stranger(block) if block.kind is Kind.MESSAGE else block.kind

    def _judge_stranger(self, block: Block) -> Kind:
        name = block.name
        if block.opens_with_time or block.day:
            return Kind.ASIDE if labels.is_phrase(name) and self.names[name] < 2 else Kind.MESSAGE
        if labels.is_field(name) or labels.is_phrase(name):
            if self.names[name] >= max(2, self.starts / 20):
                return Kind.UNCLEAR  # Somebody may be called that.
            return Kind.ASIDE if labels.is_field(name) and block.after_blank and not block.clock else Kind.TEXT
        is_wrapped = self.is_spaced and not block.after_blank
        is_handle = " " not in name and not is_wrapped
        is_dense = self.other_lines <= self.starts / 10 and not is_wrapped
        is_like_the_rest = name.islower() and any(map(str.islower, self.regulars))
        return Kind.MESSAGE if labels.looks_like_name(name) or is_handle or is_dense or is_like_the_rest else Kind.TEXT


def _announces(above: list[str], name: str) -> bool:
    """Copying also takes the line for screen readers above a message, which repeats its words and its sender."""
    return len(above) > 1 and above[-2].isspace() and above[-1].rstrip().endswith(f" {name}")


def blocks(lines: Iterable[str], layout: Layout, judge: Callable[[Block], Kind]) -> Iterator[Block]:
    current, parts, size = Block(Kind.OPENING, 1), list[str](), 0
    for block in marked(lines, layout):
        kind = judge(block)
        if kind is Kind.TEXT:
            parts.append(block.written)
            size += len(block.written)
            if size > limits.MESSAGE_CHARACTERS:
                raise TooLong(current.line)
            continue
        is_announced = layout.is_loose and kind is Kind.MESSAGE and _announces(parts, block.name)
        current.text += "".join(parts[: -1 if is_announced else None])
        yield current
        if is_announced:
            yield Block(Kind.ASIDE, block.line - 1, text=parts[-1])
        current, parts, size = block, [], 0
        current.kind = kind
    current.text += "".join(parts)
    yield current
