"""The exact checks on what a model wrote. Whether its source means the same is judged apart, and never by words."""

import re
from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import TypeVar

from likeness.core.language.dates import MONTHS, WEEKDAYS
from likeness.core.language.numbers import numbers_in
from likeness.core.language.sentences import sentences
from likeness.core.language.terms import LINK, MASK, stem
from likeness.core.language.words import ENGLISH_WORDS, STOP_WORDS, WORD, is_english, words
from likeness.core.privacy.cleared import Cleared, excerpt, join


class Fault(StrEnum):
    """None repeats the text."""

    EMPTY = "it says nothing"
    TOO_LONG = "it is too long for one claim"
    MARKUP = "it holds markup, or a link that its source lacks"
    NO_SOURCE = "it cites no message that the model was shown"
    OTHER_SPEAKER = "it rests on someone else's words"
    QUOTE = "its quote is not in the message"
    NAME = "it has a name that its source lacks"
    NUMBER = "it has a number that its source lacks"
    DATE = "it has a date that its source lacks"
    ONE_MESSAGE = "an inference needs two messages"
    UNSUPPORTED = "its source does not bear it out"
    NOT_ENGLISH = "it or its source is not in English, and no strong model could judge it"


Item = TypeVar("Item")
LONGEST_CLAIM = 400
MARKUP = re.compile(r"\[L\d|\[\^|\[\[|\]\(|<[!/a-zA-Z]|```|^\s*[#>|]|%%")
QUOTED = re.compile(r'["“]([^"“”]+)["”]')
YEAR = re.compile(r"(?:1[6-9]|20)\d\d")


def exact_fault(claim: str, sources: Iterable[str], *, derives_years: bool = False) -> Fault | None:
    """With `derives_years`, a year may have been worked out from "three years ago", and is left to the judge."""
    source = "\n".join(sources)
    if not words(MASK.sub("", claim)):
        return Fault.EMPTY
    if len(claim) > LONGEST_CLAIM:
        return Fault.TOO_LONG
    if MARKUP.search(claim) or any(link.rstrip(".,)") not in source for link in LINK.findall(claim)):
        return Fault.MARKUP
    missing = numbers_in(claim) - numbers_in(source) - {"1"}
    if not all(map(YEAR.fullmatch, missing)):
        return Fault.NUMBER
    return Fault.DATE if missing and not derives_years else None


def strict_fault(claim: str, sources: Iterable[Cleared]) -> Fault | None:
    """`exact_fault`, and no quotation or name that the sources lack: an entailment model lets a near one through."""
    source = join("\n", sources)
    if fault := exact_fault(claim, [source]):
        return fault
    if not all(find_quote(quote.rstrip(",;"), source) for quote in QUOTED.findall(claim)):
        return Fault.QUOTE
    # Without names, which may be words of another language.
    plain, told = ([word for word in WORD.findall(text) if not word[0].isupper()] for text in (claim, source))
    shows_no_language = ENGLISH_WORDS.isdisjoint(plain)
    if not is_english(plain) or (shows_no_language and not is_english([" ".join(told)])):
        return None  # A capital marks no name in German, and a name changes its ending in Polish.
    present = {stem(word) for word in words(source)}
    inner = (word for sentence in sentences(MASK.sub("", claim)) for word in WORD.findall(sentence)[1:])
    for name in words(" ".join(word for word in inner if word[0].isupper())):
        if name in MONTHS or name in WEEKDAYS:
            if present.isdisjoint([stem(name), name[:3]]):
                return Fault.DATE
        elif name not in STOP_WORDS and stem(name) not in present:
            return Fault.NAME
    return None


def pointed_at(listed: Sequence[Item], numbers: Iterable[int]) -> list[Item]:
    """What a model means by the numbers of a list, each once. A number that it made up means nothing."""
    return [listed[number - 1] for number in dict.fromkeys(numbers) if 1 <= number <= len(listed)]


def pairs_pointed_at(listed: Sequence[Item], pairs: Iterable[Iterable[int]]) -> list[tuple[Item, Item]]:
    found = (pointed_at(listed, pair) for pair in pairs)
    return [(pair[0], pair[1]) for pair in found if len(pair) == 2]


def find_quote(quote: str, text: Cleared) -> Cleared | None:
    """The source's own characters for a quote. Case, spacing and the shape of marks may differ; words may not."""
    pieces = re.findall(r"\w+|\S", quote.strip().strip('"“”').rstrip(".…"))
    if not words(quote) or len(quote) > 4 * LONGEST_CLAIM:
        return None
    pattern = r"\s*".join(map(_any_shape, pieces))
    found = re.search(rf"(?<![A-Za-z\d]){pattern}(?![A-Za-z\d]|['’]t\b)[.!?]?", text, re.IGNORECASE)
    return excerpt(text, *found.span()) if found else None


def _any_shape(piece: str) -> str:
    shapes = next((marks for marks in ("'’‘\"“”", "-–—") if piece in set(marks)), None)
    return f"[{shapes}]" if shapes else re.escape(piece)
