"""The words that carry a sentence's meaning, reduced so that "painted" and "paintings" count as one."""

import re
from functools import cache, lru_cache
from threading import Lock

from likeness.core.language import tokens
from likeness.core.language.lists import word_list, word_rows
from likeness.core.language.words import STOP_WORDS, words

MASK = re.compile(r"\[[A-Z][A-Z_0-9]*\]")
LINK = re.compile(r"\b(?:https?://|www\.)\S+")
UNSPACED = re.compile(f"[{tokens.UNSPACED}]+")
EMPTY_WORDS = STOP_WORDS | word_list("small-talk")
FORMS = {word: forms for forms in word_rows("forms") for word in forms}
"""Irregular forms, short forms and other spellings of one word, the plain one first."""

_stemmer = cache(tokens.Stemmer)
_stemming = Lock()


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def forms_of(word: str) -> list[str]:
    return FORMS.get(word) or FORMS.get(word.removesuffix("s"), [])


@lru_cache(200_000)
def stem(word: str) -> str:
    """Of a lower-case word: what the keyword index makes of its plain form. It need not be a word."""
    word = word.removesuffix("'s")
    word = (forms_of(word) or [word])[0]
    if not (word.isalpha() and word[-1].isascii()):
        return word
    with _stemming:
        return _stemmer().stems([word])[0]


def terms(text: str) -> frozenset[str]:
    """Without stop words, small talk, masks and links. Unspaced scripts give pairs of characters."""
    if "[" in text or "/" in text:
        text = LINK.sub(" ", MASK.sub(" ", text))
    if not text.isascii():
        text = UNSPACED.sub(_pairs, text)
    return frozenset([stem(word) for word in words(text) if word not in EMPTY_WORDS and len(word) > 1])


def length_in_words(text: str) -> int:
    """Two characters of an unspaced script count as a word."""
    if text.isascii():
        return len(text.split())
    return sum(max(1, sum(map(len, UNSPACED.findall(piece))) // 2) for piece in text.split())


def overlap(first: frozenset[str], second: frozenset[str]) -> float:
    """From 0 to 1: the cosine of two sets of terms."""
    return len(first & second) / float((len(first) * len(second)) ** 0.5) if first and second else 0.0


def _pairs(run: re.Match[str]) -> str:
    return f" {' '.join(run[0][n : n + 2] for n in range(len(run[0]) - 1))} "
