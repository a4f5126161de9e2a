"""The places in a text where somebody may begin to speak, in a layout that nobody has described."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from likeness.core.language.lists import word_list

Kind = Literal["label", "loose", "heading", "word", "nameless"]
"""`Ida: hi`; `Ida - hi` or `hi (Ida)`; the name on a line of its own; `10:00 Ida hi`; a time or dash alone."""

CALENDAR = word_list("calendar-words", "other")
MONTHS_OR_NAMES = frozenset({"jan", "mar", "april", "may", "mai", "jun", "june", "august"})
TIME = "\0"
EDGE = 200
"""Characters at either end of a line in which a name or a time is looked for."""
NAME_LENGTH = 48
HALF_DAY = r"(?:上午|下午|午前|午後|오전|오후)"
CLOCK = re.compile(
    rf"(?:{HALF_DAY} ?|(?<![\d.]))(\d\d?)(?:[:：.h]|[時时点시] ?)(\d\d)(?!\d)[分분]?"
    r"(?:[:.]\d\d(?:[.,]\d{1,6})?(?!\d))?"
    r"(?: ?[ap]\.? ?m\b\.?| ?[صم]\b|Z\b| ?[+-]\d\d:?00\b)?",
    re.IGNORECASE,
)
DAY = re.compile(
    r"""(?<![\d:])(?:\d{4}([-/.])\ ?\d\d?\1\ ?\d\d?(?:T|\.(?!\d))?|\d\d?([-/.])\d\d?\2(?:\d{4}|\d\d)|\d\d?/\d\d?
    |(?:\d{4}\ ?[年년]\ ?)?\d\d?\ ?[月월]\ ?\d\d?\ ?[日일]
    |\d\d?(?:\.|st|nd|rd|th|er)?[ -](?:de\ )?[^\W\d_]{3,12}\.?,?[ -](?:de\ )?(?:19|20)\d\d(?![-/.]\d))(?!\d{3})
    |\b[^\W\d_]{3,12}\.?\ \d\d?(?:st|nd|rd|th)?,?\ (?:19|20)\d\d(?![-/.]?\d)""",
    re.VERBOSE,
)
EPOCH = re.compile(r"(?<![\d+])(1\d{9})(?:\d{3}|\.\d{1,6})?(?!\d)")
INVISIBLE = re.compile("[\0\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
SPACES = re.compile("[\u00a0\u202f\u3000]")
BULLET = re.compile(r"\s*(?:(?:[-*+•>]|#{1,6}|\d{1,4}[.)])\s+)*")
ARROW = re.compile(rf"^((?:[\[( ]*{TIME}[\])|, ]*)*)(?:(>>+|-+>|=>|→|(?<=\W)>)|<<+|<-+|<=|←|(?<=\W)<) ")
REMARK = re.compile(rf"(?<=\w) ?[(\[<][^()\[\]<>{TIME}]{{1,40}}[)\]>](?=\**[:：]| *{TIME})")
VERB = re.compile(r" (?:says|said|wrote|writes|asked|replied|schrieb|sagt|a écrit|dit|escribió|dice|пишет)\b")
BREAK = re.compile(
    rf"((?:[{TIME}:：\t|｜│<>\[\](){{}}【】「」『』（）«»“”\"*`=;,，›→·•—]|\s[-–~/]+\s|\s\s|\b_+|_+\b)+)"
)
FIRM = re.compile(r"[:：\t|｜│>\]】「『»›*;]|,$")
SENDER = re.compile(
    r"(?:^\W*from|\b(?:sender|speaker|from(?=[\"=]))|^\W*(?:von|de|van|od|от|absender|发件人|发送人|送信者|보낸 ?사람))"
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


def marks_in(written: Sequence[str]) -> Iterator[Mark]:
    lines = [_parsed(line) for line in written]
    filled = [number for number, line in enumerate(lines) if line.parts or line.is_stamp]
    for position, number in enumerate(filled):
        line, following = lines[number], filled[position + 1 : position + 4]
        below = next((later for later in following if lines[later].parts), None)
        stamp = line
        if TIME not in line.text:
            beside = [*filled[max(0, position - 1) : position], *following[: len(line.parts) == 1]]
            stamp = next((lines[other] for other in beside if lines[other].is_stamp), line)
        side = (stamp is line, position > 0 and stamp is lines[filled[position - 1]])
        for reading, kind, name, words in _readings(line, is_timed=stamp.minute is not None):
            slot = reading if kind != "heading" else (*reading, side)
            if words:
                yield Mark(slot, kind, number, name, words, number, stamp.day, stamp.minute)
            elif below is not None:
                yield Mark(slot, kind, number, name, lines[below].text, below, stamp.day, stamp.minute)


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
        kind: Kind = "label" if FIRM.search(end) or TIME in end else "loose" if words else "heading"
        if is_timed:
            yield ("timed", index, bool(words)), kind, phrase, words
        elif end.strip() != "," or end == ",":
            yield (index, end.strip(" ")[:1], bool(words)), kind if index == 0 else "loose", phrase, words
    if len(phrases) > 1 and _may_be_name(phrases[-1]) and (is_timed or re.search(r"[-–—~(\[|\t]", line.parts[-2][1])):
        yield ("last", is_timed), "loose", phrases[-1], " ".join(phrases[:-1])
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
    text = SPACES.sub(" ", INVISIBLE.sub("", text)).strip()
    day, minute = "", None
    if re.search(r"\d", text):
        if found := DAY.search(text):
            day, text = found[0], DAY.sub(TIME, text)
        if (found := CLOCK.search(text)) and int(found[2]) < 60 and _is_at_an_edge(found):
            minute, text = int(found[1]) * 60 + int(found[2]), CLOCK.sub(TIME, text)
        elif found := EPOCH.search(text):
            minute, text = int(found[1]) // 60, EPOCH.sub(TIME, text)
    text = BULLET.sub("", text, count=1)
    text = ARROW.sub(lambda arrow: f"{arrow[1]}{'sent' if arrow[2] else 'received'}: ", text)
    pieces = BREAK.split(REMARK.sub("", VERB.sub(":", text, count=1)))
    parts: list[tuple[str, str]] = []
    for piece, end in zip(pieces[::2], [*pieces[1::2], ""], strict=True):
        phrase = piece.strip(" -–~#@/")
        if phrase and not _is_part_of_a_date(phrase):
            parts.append((phrase, end + " " * (end == "," and ", " in text[:NAME_LENGTH])))
        elif parts:
            parts[-1] = (parts[-1][0], parts[-1][1] + end)
    return _Line(text, parts, day, minute)


def _is_at_an_edge(clock: re.Match[str]) -> bool:
    """In "Ida: shall we say 10:30 then?" the time is something said."""
    before, after = clock.string[: clock.start()], clock.string[clock.end() :]
    if re.fullmatch(r"\d\d?\.\d\d(?:\.\d+)?", clock[0]):  # More often a version or a price.
        is_first = not re.search(r"\w", before) or bool(re.search(rf"{TIME}\W{{0,3}}(?:klo?\.? )?$", before))
        return (is_first or bool(re.match(r"[)\]]?(?::|\t|$)", after))) and len(before.split()) <= 5
    is_set_off = bool(re.search(rf"[(\[|\t{TIME}—·,-] ?$", before))
    if re.search(r"[:：] *\w", before) and not is_set_off:
        return False
    return len(before.split()) <= 7 or (is_set_off and len(after.split()) <= 4)


def _is_part_of_a_date(phrase: str) -> bool:
    """Or a message's number. A phone number is a name."""
    if len(phrase) > 30:
        return False
    digits = sum(map(str.isdigit, phrase))
    words = re.findall(r"[^\W\d_]+(?:-feira)?", phrase.casefold())
    if not words:
        return 0 < digits < 7 or not phrase.strip(".'+")
    return all(word in CALENDAR or (digits and word in MONTHS_OR_NAMES) for word in words)
