"""The places in a text where somebody may begin to speak, in a layout that nobody has described."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from likeness.core.language.lists import word_list

Kind = Literal["label", "loose", "heading", "word", "flag", "nameless"]
"""`Ida: hi`; `Ida - hi`; the name on a line of its own; `10:00 Ida hi`; `1;hi`; a time or dash alone."""

CALENDAR = word_list("calendar-words", "other")
MONTHS_OR_NAMES = frozenset({"jan", "mar", "april", "may", "mai", "jun", "june", "august"})
TIME = "\0"
EDGE = 200
"""Characters at either end of a line in which a name or a time is looked for."""
NAME_LENGTH = 48
HALF_DAY = r"(?:上午|下午|午前|午後|오전|오후)"
CLOCK = re.compile(
    rf"(?:{HALF_DAY} ?|(?<![\d.]))(\d\d?)(?:[:：.h]|[時时点시] ?)(\d\d)(?!\d)[分분]?"
    r"(?:[:.]\d\d(?:\.\d{1,6}|,\d{3})?(?!\d))?"
    r"(?: ?[ap]\.? ?m\b\.?| ?[صم]\b|Z\b| ?[+-]\d\d:?00\b)?",
    re.IGNORECASE,
)
DAY = re.compile(
    r"""(?<![\d:])(?:\d{4}([-/.])\ ?\d\d?\1\ ?\d\d?(?:T|\.(?!\d))?|\d\d?([-/.])\d\d?\2(?:\d{4}|\d\d)|\d\d?/\d\d?
    |\d\d?[-/][A-Za-z]{3}[-/](?:\d{4}|\d\d)
    |(?:\d{4}\ ?[年년]\ ?)?\d\d?\ ?[月월]\ ?\d\d?\ ?[日일]
    |\d\d?(?:\.|st|nd|rd|th|er)?[ -](?:de\ )?[^\W\d_]{3,12}\.?,?[ -](?:de\ )?
     (?:19|20)\d\d(?![-/.]\d|\ ?[年년]))(?!\d{3})
    |\b[^\W\d_]{3,12}\.?\ \d\d?(?:st|nd|rd|th)?,?\ (?:19|20)\d\d(?![-/.]?\d|\ ?[年년])""",
    re.VERBOSE,
)
COMPACT = re.compile(r"(?<!\d)(20\d\d[01]\d[0-3]\d)[-_T ]?([0-2]\d)([0-5]\d)(?:[0-5]\d)?(?!\d)")
MONTH_AND_DAY = re.compile(r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]* \d\d?,?(?= \d\d?:\d)", re.I)
FLAG = re.compile(r"(?:^|[\t;,|])([012<>]|true|false|left|right|[rt]x)[\t;,|]", re.IGNORECASE)
AGO = re.compile(r"^(\d\d?)([mhdw])$|\b(\d\d?) ?([mhdw])[a-z]*\.? ago\b")
MINUTES = {"m": 1, "h": 60, "d": 1440, "w": 10_080}
EPOCH = re.compile(r"(?<![\d+])(1\d{9})(?:\d{3}|\.\d{1,6})?(?!\d)")
INVISIBLE = re.compile("[\0\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
SPACES = {0xA0: " ", 0x202F: " ", 0x3000: "\t"}
BULLET = re.compile(r"\s*(?:(?:[-*+•>]|#{1,6}|#\d+|\d{1,6}[.)]|\d{3,6}[A-Z]?(?= +[^\s:]{1,20}: )) +)*")
BYLINE = re.compile(r"^\w+ (?:by|from|von|par) (?=[^a-z].*\0)|^\[!")
CONTENTS_LINE = re.compile(r"\[[^\]]+\]\(#[^)]+\)")
FACE = re.compile(r"^([🤖👤🧑👩👨🙋]\S{0,4}) (?![^:：]{1,30}[:：])")
DOTTED_LABEL = re.compile(r"^([QA]|[A-Z]{3,20}(?: [A-Z]{2,20})?)\. ")
CODE_FENCE = re.compile(r"\s*`{3,} ?(?!te?xt|plain|chat|irc|log|md|markdown|json|ya?ml|csv|xml|ad-|dialog)\w")
ARROW = re.compile(rf"^((?:[\[( ]*+{TIME}[\])|, ]*+)*+)(?:(>>+|-+>|=>|→|(?<=\W)>)|<<+|<-+|<=|←|(?<=\W)<) ")
REMARK = re.compile(rf"(?<=\w) ?[(\[<][^()\[\]<>{TIME}]{{1,40}}[)\]>](?=\**[:：]| *{TIME})")
VERB = re.compile(r" (?:says|said|wrote|writes|asked|replied|schrieb|sagt|a écrit|dit|escribió|dice|пишет)\b")
ANNOUNCED = re.compile(rf"(\S.{{0,120}}?){VERB.pattern}(?: \([^()]{{1,30}}\))? ?[:：]")
"""As in `~*Kit*~ (away) says:`, where the name may hold any sign."""
BREAK = re.compile(
    rf"((?:(?<!\d):|:(?!\d\d)|[{TIME}：\t|｜│<>\[\](){{}}【】「」『』（）«»“”\"*`=;,，›→⇒➔-➾▶►·•—]|\s[-–~/]+\s|\s\s|\b_+|_+\b)+)"
)
FIRM = re.compile(r"[:：\t|｜│>\]】「『»›*_;]|,$")
SENDER = re.compile(
    r"(?:^\W*from|\b(?:sender|speaker|from(?=[\"=]))"
    r"|^\W*(?:who|role|von|de|van|od|от|absender|发件人|发送人|送信者|보낸 ?사람))"
    r"\W{0,2}[:：=]\W{0,3}([^\n\"<,;|]{1,48})",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Mark:
    """Marks of one `slot` stand in the same place of lines that are built alike. `line` counts from 0."""

    slot: tuple[object, ...]
    kind: Kind
    line: int
    name: str
    words: str
    words_line: int
    day: str = ""
    minute: int | None = None


@dataclass(frozen=True, slots=True)
class _Line:
    """`parts` are phrases, each with the punctuation that ends it. Dates and times have become punctuation."""

    text: str
    parts: list[tuple[str, str]]
    day: str
    minute: int | None

    @property
    def is_stamp(self) -> bool:
        return not self.parts and TIME in self.text

    @property
    def ends_with_stamp(self) -> bool:
        return bool(self.parts) and self.minute is not None and bool(re.search(rf"{TIME}\W?$", self.text))

    @property
    def opens_with_stamp(self) -> bool:
        return bool(re.match(rf"\W{{0,2}}(?:\w+,? )?{TIME}", self.text))


def marks_in(written: Sequence[str]) -> Iterator[Mark]:
    lines = [_parsed(line) for line in _without_code(written)]
    filled = [number for number, line in enumerate(lines) if line.parts or line.is_stamp]
    for position, number in enumerate(filled):
        line, following = lines[number], filled[position + 1 : position + 4]
        below = next((later for later in following if lines[later].parts), None)
        above = lines[filled[position - 1]] if position else None
        stamp = _stamp_of(line, above, [lines[later] for later in following])
        side = (stamp is line, stamp is above)
        for reading, kind, name, words in _readings(line, is_timed=stamp.minute is not None):
            slot = (*reading, side) if not words and reading[0] == "timed" else reading
            minute = None if reading[0] == "untimed" else stamp.minute
            if words:
                yield Mark(slot, kind, number, name, words, number, stamp.day, minute)
            elif below is not None:
                yield Mark(slot, kind, number, name, lines[below].text, below, stamp.day, minute)


def holds_stamp(line: str) -> bool:
    return TIME in _parsed(line).text


def _without_code(lines: Sequence[str]) -> Iterator[str]:
    """People also fence a pasted chat, but then name no programming language."""
    is_code = False
    for line in lines:
        if line.lstrip().startswith("```"):
            is_code = not is_code and bool(CODE_FENCE.match(line))
        yield "" if is_code else line


def _stamp_of(line: _Line, above: _Line | None, below: list[_Line]) -> _Line:
    """The line that holds this one's time: itself, a neighbour, or the last line of its words."""
    if TIME in line.text:
        return line
    if above and above.is_stamp:
        return above
    if below and (below[0].is_stamp or (len(line.parts) == 1 and below[0].opens_with_stamp)):
        return below[0]
    return next((later for later in below[:2] if later.ends_with_stamp), line)


def _readings(line: _Line, *, is_timed: bool) -> Iterator[tuple[tuple[object, ...], Kind, str, str]]:
    """Each way to see a name in the line, and the words that then remain."""
    phrases = [phrase for phrase, _ in line.parts]
    if not phrases:
        return
    if sender := SENDER.search(line.text):
        yield ("sender",), "label", sender[1].strip(f" {TIME}"), " ".join(phrases)
    for index, (phrase, end) in enumerate(line.parts[: 3 if is_timed else 2]):
        if not _may_be_name(phrase):
            break
        words = " ".join(phrases[index + 1 :])
        if not words and phrase.count(" ") < 2 and re.match(rf":\W*{TIME}", end):
            break  # The time is a field's value.
        kind: Kind = "label" if FIRM.search(end) or TIME in end else "loose" if words else "heading"
        if is_timed:
            yield ("timed", index, bool(words)), kind, phrase, words
        is_apart_from_time = index == 0 and TIME not in end and not line.opens_with_stamp
        if (is_apart_from_time or not is_timed) and (end.strip() != "," or end == ","):
            yield ("untimed", index, end.strip(" ")[:1], bool(words)), kind if index == 0 else "loose", phrase, words
    if len(phrases) > 1 and _may_be_name(phrases[-1]) and (is_timed or re.search(r"[-–—~(\[|\t]", line.parts[-2][1])):
        is_signed = TIME in line.parts[-1][1] or (is_timed and "—" in line.parts[-2][1])
        yield ("last", is_timed), "label" if is_signed else "loose", phrases[-1].lstrip("@"), " ".join(phrases[:-1])
    if flag := FLAG.search(line.text):
        yield ("flag",), "flag", flag[1], line.text[flag.end() :]
    first, _, rest = " ".join(phrases).partition(" ")
    if is_timed and rest and _may_be_name(first):
        yield ("word",), "word", first, rest
    if is_timed or line.text.startswith(("—", "–", "「")):
        yield ("nameless", is_timed), "nameless", "", " ".join(phrases)


def _may_be_name(phrase: str) -> bool:
    is_sentence = phrase[-1] in "?!。？！…" or (phrase.endswith(".") and len(phrase.split()[-1]) > 3)
    if re.match(r"https?$|\.\.|[\\$%&!]", phrase):
        return False
    return len(phrase) <= NAME_LENGTH and phrase.count(" ") < 5 and not is_sentence


def _parsed(written: str) -> _Line:
    text = written if len(written) <= 2 * EDGE else f"{written[:EDGE]} … {written[-EDGE:]}"
    text = INVISIBLE.sub("", text).translate(SPACES).strip()
    day, minute = "", None
    if re.search(r"\d", text):
        text = COMPACT.sub(lambda stamp: f"{stamp[1][:4]}-{stamp[1][4:6]}-{stamp[1][6:]} {stamp[2]}:{stamp[3]}", text)
        if found := DAY.search(text) or MONTH_AND_DAY.search(text):
            day, text = found[0], found.re.sub(TIME, text)
        if found := next(filter(_is_a_stamp, CLOCK.finditer(text)), None):
            minute, text = int(found[1]) * 60 + int(found[2]), CLOCK.sub(TIME, text)
        elif found := EPOCH.search(text):
            minute, text = int(found[1]) // 60, EPOCH.sub(TIME, text)
        elif found := AGO.search(text):
            count, unit = filter(None, found.groups())
            minute, text = -int(count) * MINUTES[unit], AGO.sub(TIME, text)
        if not day and (first := re.match(r"\W*(\w+)", text)) and first[1].casefold() in CALENDAR:
            day = first[1]
    text = DOTTED_LABEL.sub(r"\1: ", BYLINE.sub("", BULLET.sub("", text, count=1)))
    text = "" if CONTENTS_LINE.fullmatch(text) else FACE.sub(r"\1: ", text)
    text = ARROW.sub(lambda arrow: f"{arrow[1]}{'sent' if arrow[2] else 'received'}: ", text)
    if TIME not in text and (announced := ANNOUNCED.fullmatch(text)) and BREAK.search(announced[1]):
        text = "".join(re.findall(r"\w+", announced[1])[:1]) + ":"
    pieces = BREAK.split(REMARK.sub("", VERB.sub(":", text, count=1)))
    parts: list[tuple[str, str]] = []
    for piece, end in zip(pieces[::2], [*pieces[1::2], ""], strict=True):
        phrase = piece.strip(" -–~#/")
        name, _, last = phrase.rpartition(" ")
        if name and TIME in end and last.casefold() in CALENDAR:
            phrase = name  # As in `Ida Thursday, 10:00`.
        if phrase and not _is_part_of_a_date(phrase):
            parts.append((phrase, end + " " * (end == "," and ", " in text[:NAME_LENGTH])))
        elif parts:
            parts[-1] = (parts[-1][0], parts[-1][1] + end)
    return _Line(text, parts, day, minute)


def _is_a_stamp(clock: re.Match[str]) -> bool:
    """In "Ida: shall we say 10:30 then?" the time is something said, and 3.11 is more often a version or a price."""
    before, after = clock.string[: clock.start()], clock.string[clock.end() :]
    if int(clock[2]) > 59:
        return False
    if re.search(rf"{TIME}\W{{0,3}}(?:(?:at|um|à|klo?\.?) )?$", before) or clock[0].count(":") > 1 > len(after):
        return True
    if re.fullmatch(r"\d\d?\.\d\d(?:\.\d+)?", clock[0]):
        return not re.search(r"\w", before) or (bool(re.match(r"[)\]]?[:\t]", after)) and len(before.split()) <= 5)
    is_set_off = bool(re.search(r"(?:[(\[{<【*|\t;—·•/,-] ?|  )$", before))
    if is_set_off:
        return len(before.split()) <= 7 or len(after.split()) <= 4
    last = "".join(before.split()[1:][-1:])
    is_after_name = not (last.isalpha() and last.islower()) or last in CALENDAR
    is_signature = not after and bool(re.search(r" [-–—~] (?:\S+ ){1,3}$", before))
    return is_after_name and (is_signature or (len(before.split()) <= 7 and not re.search(r"[:：] *\w", before)))


def _is_part_of_a_date(phrase: str) -> bool:
    """Or a message's number. A phone number is a name."""
    if len(phrase) > 30:
        return False
    digits = sum(map(str.isdigit, phrase))
    words = re.findall(r"[^\W\d_]+(?:-feira)?", phrase.casefold())
    if not words:
        return 0 < digits < 7 or not phrase.strip(".'+@")
    return all(word in CALENDAR or (digits and word in MONTHS_OR_NAMES) for word in words)
