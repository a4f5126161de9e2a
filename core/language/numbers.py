"""Numbers, in digits or in English words."""

import re

from likeness.core.language.en.numbers import NUMBER_WORDS
from likeness.core.language.terms import MASK
from likeness.core.language.words import words

DIGITS = re.compile(r"(\d+(?:[.,]\d+)*)( ?(?:k|grand|thousand)\b)?")
THOUSANDS_MARK = re.compile(r"[.,](?=\d{3}(?!\d))")


def numbers_in(text: str) -> set[str]:
    """In digits, however they were written. "Sixty-two" gives 62, and "4k" 4000."""
    found = {
        (THOUSANDS_MARK.sub("", digits).replace(",", ".").lstrip("0") or "0") + "000" * bool(thousands)
        for digits, thousands in DIGITS.findall(MASK.sub("", text))
    }
    values = [NUMBER_WORDS.get(word) for word in words(text)]
    for n, value in enumerate(values):
        following = values[n + 1] if n + 1 < len(values) else None
        if value in range(20, 100, 10) and following in range(1, 10):
            values[n], values[n + 1] = (value or 0) + (following or 0), None
    return found | {str(value) for value in values if value is not None}
