"""Words as they were written, in lower case."""

import re
from collections.abc import Iterable

from likeness.core.language.lists import word_list

WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
STOP_WORDS = word_list("stop-words")
FOREIGN_WORDS = word_list("common-words", "other")
"""Common in another language of the Latin script, and rare in English."""
ENGLISH_WORDS = (STOP_WORDS | word_list("small-talk") | word_list("chat-words")) - word_list("shared-words")
OTHER_SCRIPT = re.compile(r"[^\W\d_a-z\u00aa-\u024f\u1e00-\u1eff]")
LONG_LINE = 8
MOST_FOREIGN = 0.2
"""Low, since a multilingual encoder reads English far better than an English one reads anything else."""


def words(text: str) -> list[str]:
    """Lower-case words, with straight apostrophes."""
    return WORD.findall(text.lower().replace("’", "'"))


def content_words(text: str) -> list[str]:
    return [word for word in words(text) if word not in STOP_WORDS]


def is_english(texts: Iterable[str]) -> bool:
    """Unless a good part of the texts that show their language are in another."""
    leanings = [leaning for text in texts if (leaning := _leaning(text[:400]))]
    foreign = sum(leaning < 0 for leaning in leanings)
    # Among a handful of lines, one or two that lean the other way are chance.
    return foreign <= MOST_FOREIGN * len(leanings) or foreign <= min(2, len(leanings) - foreign)


def _leaning(text: str) -> int:
    """Above zero for English and below for another language. A long line with no English word is in another."""
    found = words(" ".join(piece for piece in text.split() if "://" not in piece))
    english = sum(word in ENGLISH_WORDS for word in found)
    foreign = sum(word in FOREIGN_WORDS or len(OTHER_SCRIPT.findall(word)) > 1 for word in found)
    # "My", "is" and "in" are each a word elsewhere too, but seldom in one line together.
    has_english = english or len(STOP_WORDS.intersection(found)) > 1
    return english - foreign - (not has_english and sum(map(str.isalpha, found)) >= LONG_LINE)
