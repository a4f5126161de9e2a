"""Which of the languages that Likeness can write in a text is in."""

from collections.abc import Iterable
from typing import Literal

from likeness.core.language.lists import word_list
from likeness.core.language.words import FOREIGN_WORDS, OTHER_SCRIPT, is_english, words

Language = Literal["en", "de", "other"]
GERMAN_WORDS = word_list("common-words", "de")
"""Common in German, and rare in its neighbours."""
SHARED_WITH_GERMAN = frozenset({"du", "er", "es", "ja", "nee", "den", "das", "des", "morgen", "wie", "zu"})
NOT_GERMAN = FOREIGN_WORDS - GERMAN_WORDS - SHARED_WITH_GERMAN


def language_of(texts: Iterable[str]) -> Language:
    """English, unless they show that they are not."""
    texts = list(texts)
    if is_english(texts):
        return "en"
    said = [word for text in texts for word in words(text[:400])]
    other = sum(word in NOT_GERMAN or bool(OTHER_SCRIPT.search(word)) for word in said)
    return "de" if sum(word in GERMAN_WORDS for word in said) > 2 * other else "other"
