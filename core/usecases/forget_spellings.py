"""The other ways in which the sources write a text that is to be forgotten."""

import re
import unicodedata
from collections.abc import Sequence

from likeness.core.base.dataset import Dataset
from likeness.core.base.progress import Progress, Work
from likeness.core.privacy.erasure import Erasure
from likeness.core.privacy.labels import labels_of
from likeness.core.sources.records import read_lines
from likeness.core.sources.store import list_sources

LONG_NUMBER = re.compile(r"\+?[ ().\-/]*(?:\d[ ().\-/]*){7,40}")
DIGIT_GAP = r"[ \u00a0\u202f().\-\u2011/]{0,3}"
WORD_GAP = r"(?:[*_~]{0,3}\s{1,9}[*_~]{0,3}|[._+-]|%20|(?-i:(?<=[a-z])(?=[A-Z])))"
FEWEST_PHONE_DIGITS = 9


class _WithoutAccents(dict[int, str]):
    """A table for `translate` that keeps every character in its place."""

    def __missing__(self, code: int) -> str:
        first = unicodedata.normalize("NFD", chr(code))[0]
        self[code] = first if first.isascii() else chr(code)
        return self[code]


def other_spellings(dataset: Dataset, texts: Sequence[str]) -> Work[tuple[list[str], list[str]]]:
    """A number spaced another way, words run together or set in emphasis, and accents that were not typed.

    An accent alone can make another word, as in "schon" and "schön". Where the sources hold both, and it is
    no name, the other word stays. Such words come second.
    """
    plain, exact = _WithoutAccents(), Erasure(texts=tuple(texts))
    patterns = {text: _loosely(text.translate(plain)) for text in texts}
    found: dict[str, set[str]] = {text: set() for text in texts}
    for entry in list_sources(dataset) if texts else ():
        for done, (_, _, message) in enumerate(read_lines(dataset, dataset.sources / entry.filename)):
            if done % 5000 == 0:
                yield Progress("Looking for other spellings", done, entry.lines or None)
            if message is None:
                continue
            labels = labels_of(message).values() if message.is_document else (message.speaker,)
            written = "\0".join([message.content, *labels])
            folded = written if written.isascii() else written.translate(plain)
            for text, pattern in patterns.items():
                found[text].update(written[match.start() : match.end()] for match in pattern.finditer(folded))
    spellings, words = set[str](), set[str]()
    for text, seen in found.items():
        others = {spelling for spelling in seen if not exact.found_in(spelling)}
        if text.isalpha() and others != seen and any(map(str.islower, others)):
            words |= {word.lower() for word in others}
        else:
            spellings |= others
    return sorted(spellings), sorted(words)


def _loosely(text: str) -> re.Pattern[str]:
    if LONG_NUMBER.fullmatch(text):
        return re.compile(rf"(?<![^\W_])(?<!\+){_number(text)}(?![^\W_])")
    return re.compile(rf"(?<![^\W_]){WORD_GAP.join(map(re.escape, text.split()))}(?![^\W_])", re.IGNORECASE)


def _number(text: str) -> str:
    """A phone number is the same with its country code and without."""
    import phonenumbers

    digits = re.sub(r"\D", "", text)
    if len(digits) < FEWEST_PHONE_DIGITS:
        return rf"\+?{DIGIT_GAP.join(digits)}"
    try:
        number = phonenumbers.parse(text)
        country, digits = str(number.country_code), str(number.national_number)
    except phonenumbers.NumberParseException:
        country, digits = r"\d{1,3}", digits.removeprefix("0")
    return rf"(?:(?:\+|00){country}{DIGIT_GAP}|\+)?(?:0{DIGIT_GAP})?{DIGIT_GAP.join(digits)}"
