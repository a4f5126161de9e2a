"""One plain spelling of a text for the detectors to read, and the way back to its own offsets."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from likeness.core.privacy.detection.patterns import PLAIN, UNSPACED, Pattern, either, plain

Edit = tuple[int, int, str]

MASK = "\x00"  # Stands for a placeholder such as [EMAIL]. No value holds it, and no cue reaches past it.
WINDOW = 72  # How far a cue may stand from its value.

PLACEHOLDER = Pattern(r"""
    \\?\[ (?: [A-Z]{2,12} (?:\\?_[A-Z]{2,12}){0,2} (?:\\?_\d{1,6})? | \^[0-9a-f]{6,32} ) \\?\]
    | \[L[1-4]:[\w-]{1,120}\]
""")
TERMINAL_CODE = Pattern(r"\x1b\[[\d;]{0,24}[A-Za-z] | [\x01-\x08\x0e-\x1f\x7f]")
HTML = Pattern(r"""
    </? (?: (?P<block>br|p|div|li|tr) | (?P<cell>td|th) | b|i|u|em|strong|span|code|pre ) (?:~[^<>@\d]{0,80})? /?>
    | (?P<entity> & (?:nbsp|amp|quot|lt|gt|\#\d{2,3}) ; )
""")
JSON_ESCAPE = Pattern(r"""\\[nrt"\\]""")
JSON_ESCAPES = {"n": "\n", "r": "\n", "t": " ", '"': '"', "\\": "\\"}
INVISIBLE = Pattern(r"[\u00ad\u0300-\u036f\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2069\u20e3\ufe0e\ufe0f\ufeff]+")
CHANGE_OF_SCRIPT = Pattern(rf"(?<=[{UNSPACED}])(?=[!-\x7e])|(?<=[!-\x7e])(?=[{UNSPACED}])")
HAS_UNSPACED = Pattern(f"[{UNSPACED}]")
JSON_FIELD_BREAK = Pattern(r"""(?<=["}]),(?=\s{0,12}[{"]{1,2}\w{1,40}":)""")
ONLY_LETTERS = bytes(code if 97 <= code <= 122 else 32 for code in range(256))
NOT_DIGITS = bytes(code for code in range(256) if not 48 <= code <= 57)

DIGIT_NAMES = {
    name: str(digit)
    for language in (
        "zero one two three four five six seven eight nine",
        "null eins zwei drei vier fünf sechs sieben acht neun",
        "zéro un deux trois quatre cinq six sept huit neuf",
        "cero uno dos tres cuatro cinco seis siete ocho nueve",
        "oh",
    )
    for digit, name in enumerate(plain(language).split())
}
REPEATS = {"double": 2, "triple": 3}
SPOKEN_WORDS = frozenset(name.encode() for name in DIGIT_NAMES)
SPOKEN_DIGIT = rf"(?:double~|triple~)?{either(' '.join(DIGIT_NAMES))}\b"
SPOKEN_NUMBER = Pattern(rf"\b{SPOKEN_DIGIT}(?:[~,-]{{1,3}}{SPOKEN_DIGIT}){{2,24}}")


class Offsets:
    """Leads from places in an edited text back to the text before the edits."""

    def __init__(self) -> None:
        self.starts: list[int] = []
        self.edits: list[tuple[int, int, int]] = []

    def origin(self, place: int) -> tuple[int, int]:
        """The stretch that the character at `place` came from."""
        index = bisect_right(self.starts, place) - 1
        if index >= 0:
            new_end, old_start, old_end = self.edits[index]
            if place < new_end:
                return old_start, old_end
            place += old_end - new_end
        return place, place + 1


@dataclass(slots=True)
class Text:
    """`cased` and `lower` have the same length. `previous` is the end of the message before, in lower case."""

    cased: str
    lower: str
    previous: str
    words: set[bytes]
    digit_count: int
    trail: list[Offsets]

    def before(self, start: int) -> str:
        """The words that lead up to a place. Near the start they take in the previous message."""
        window = self.lower[max(0, start - WINDOW) : start]
        if start < 32 and self.previous:
            window = f"{self.previous}\n{window}"[-WINDOW:]
        return window.rpartition(MASK)[2]

    def after(self, end: int) -> str:
        return self.lower[end : end + WINDOW]

    def original(self, start: int, end: int) -> tuple[int, int]:
        for offsets in reversed(self.trail):
            start, end = offsets.origin(start)[0], offsets.origin(end - 1)[1]
        return start, end


class Hints:
    """A cheap test for whether a costly pattern could match: whole Latin words, or stems anywhere."""

    def __init__(self, words: str, stems: str = "") -> None:
        self.words = frozenset(plain(words).encode().split())
        self.stems = tuple(plain(stems).split())
        self.latin_stems = tuple(filter(str.isascii, self.stems))

    def occur(self, lower: str, words: Iterable[bytes]) -> bool:
        if not self.words.isdisjoint(words):
            return True
        for stem in self.latin_stems if lower.isascii() else self.stems:  # noqa: SIM110  # `any` is slower.
            if stem in lower:
                return True
        return False


def fold(text: str, previous: str = "", hidden: Sequence[tuple[int, int]] = ()) -> Text:
    """Fold a text. The `hidden` stretches, which must be in order, are read as if they were already masked."""
    trail: list[Offsets] = []
    if hidden:
        text = _edit(text, [(start, end, MASK) for start, end in hidden], trail)
    text = _without_markup(text, trail)
    if not text.isascii():
        text = _edit(text, [(*found.span(), "") for found in INVISIBLE.all(text)], trail).translate(PLAIN)
        if HAS_UNSPACED.search(text):
            text = _edit(text, [(*found.span(), " ") for found in CHANGE_OF_SCRIPT.all(text)], trail)
    text = text.replace("\t", " ").replace("\r", "\n")
    lower = text.lower()
    words = latin_words(lower)
    distinct = set(words)
    if not SPOKEN_WORDS.isdisjoint(distinct) and sum(map(SPOKEN_WORDS.__contains__, words)) > 2:
        text = _edit(text, [(*found.span(), _digits(found[0])) for found in SPOKEN_NUMBER.all(lower)], trail)
        lower = text.lower()
    digit_count = len(lower.encode("ascii", "ignore").translate(None, NOT_DIGITS))
    return Text(text, lower, plain(previous[-160:]).lower().rstrip(), distinct, digit_count, trail)


def edited(text: Text, edits: list[Edit]) -> Text:
    """The edits must be in order. With none, it is the same object."""
    if not edits:
        return text
    trail = list(text.trail)
    cased = _edit(text.cased, edits, trail)
    lower = cased.lower()
    return Text(cased, lower, text.previous, set(latin_words(lower)), len(digits_of(lower)), trail)


def latin_words(lower: str) -> list[bytes]:
    """The runs of a to z. Bytes split several times faster than a pattern can."""
    return lower.encode("ascii", "replace").translate(ONLY_LETTERS).split()


def _without_markup(text: str, trail: list[Offsets]) -> str:
    if not text.isprintable():
        text = _edit(text, [(*found.span(), "") for found in TERMINAL_CODE.all(text)], trail)
    if "<" in text or "&" in text:
        text = _edit(text, [(*found.span(), _as_shown(found)) for found in HTML.all(text)], trail)
    if "[" in text:
        text = _edit(text, [(*found.span(), MASK) for found in PLACEHOLDER.all(text)], trail)
    if '":' in text:
        text = JSON_FIELD_BREAK.compiled.sub(MASK, text)
        if text.startswith(("{", "[")):
            text = _edit(text, [(*found.span(), JSON_ESCAPES[found[0][1]]) for found in JSON_ESCAPE.all(text)], trail)
    return text


def _as_shown(markup: re.Match[str]) -> str:
    if markup["entity"]:
        return html.unescape(markup[0])
    return "\n" if markup["block"] else " " * bool(markup["cell"])


def digits_of(value: str) -> str:
    return "".join(filter(str.isdecimal, value))


def _digits(spoken: str) -> str:
    digits, times = "", 1
    for name in spoken.replace("-", " ").replace(",", " ").split():
        digits += DIGIT_NAMES.get(name, "") * times
        times = REPEATS.get(name, 1)
    return digits


def _edit(text: str, edits: list[Edit], trail: list[Offsets]) -> str:
    if not edits:
        return text
    offsets, pieces, done, length = Offsets(), [], 0, 0
    for start, end, replacement in edits:
        pieces += [text[done:start], replacement]
        length += start - done
        offsets.starts.append(length)
        length += len(replacement)
        offsets.edits.append((length, start, end))
        done = end
    trail.append(offsets)
    return "".join(pieces) + text[done:]
