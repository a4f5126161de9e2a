"""The exact checks on what a model wrote. Whether its source means the same is judged apart, and never by words."""

import re
from collections.abc import Iterable
from enum import StrEnum

from likeness.core.language.numbers import numbers_in
from likeness.core.language.terms import LINK, MASK
from likeness.core.language.words import words
from likeness.core.privacy.cleared import Cleared, excerpt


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


LONGEST_CLAIM = 400
MARKUP = re.compile(r"\[L\d|\[\^|\[\[|\]\(|<[!/a-zA-Z]|```|^\s*[#>|]|%%")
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
