"""The words that carry a sentence's meaning, reduced so that "painted" and "paintings" count as one."""

import re
from functools import lru_cache

from likeness.core.language.words import STOP_WORDS, words

MASK = re.compile(r"\[[A-Z][A-Z_0-9]*\]")
LINK = re.compile(r"\b(?:https?://|www\.)\S+")
UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]+")
"""Thai, Japanese and Chinese, which put no spaces between words."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


FILLER = word_set(
    """
    absolutely actually almost already always amazing another anyone anything anyway around away awesome back
    best better big bit btw come comes coming cool definitely done else enough especially even ever every everyone
    everything excited exciting fantastic feel feeling feels felt fun get gets getting give gives glad go goes going
    gonna good got gotta great guess ha haha hahaha happy hey hi im incredible indeed keep kind kinda know let like
    little lol look looking looks lot lots lovely made make makes making many may maybe mean means might must need
    never nice now oh ok okay one pretty quite really right said say see seems since someone something sometimes soon
    sorry sounds still stuff super sure take thank thanks thing things think though time times totally truly try
    upon wait wanna want way well whole wonderful wow ya yeah yep yes yet yup
    """
)
EMPTY_WORDS = STOP_WORDS | FILLER
IRREGULAR = dict(
    pair.split(":")
    for pair in """
    ate:eat began:begin begun:begin bought:buy broke:break brought:bring built:build came:come caught:catch
    children:child chose:choose chosen:choose drew:draw drove:drive fell:fall flew:fly found:find gave:give given:give
    gone:go grew:grow grown:grow heard:hear held:hold kept:keep learnt:learn left:leave lost:lose met:meet paid:pay
    ran:run rode:ride sang:sing saw:see seen:see sent:send sold:sell spent:spend spoke:speak swam:swim taken:take
    taught:teach thought:think told:tell took:take went:go won:win wore:wear written:write wrote:write
    favourite:favorite mom:mother mum:mother dad:father
    """.split()  # noqa: SIM905
)
ENDING = re.compile(r"(?<=\w{3})(?:ings?|ed|(?<![su])s)$")
FINAL = re.compile(r"(?<=\w{3})e$|(?<=([^aeiou\W\d]))\1$")


@lru_cache(200_000)
def stem(word: str) -> str:
    """Of a lower-case word. It only has to agree with itself, so it need not be a word."""
    word = word.removesuffix("'s")
    word = re.sub(r"(?<=\w\w)ie[sd]$", "y", IRREGULAR.get(word, word))
    return FINAL.sub("", ENDING.sub("", word))


def terms(text: str) -> frozenset[str]:
    """Without stop words, small talk, masks and links. Unspaced scripts give pairs of characters."""
    if "[" in text or "/" in text:
        text = LINK.sub(" ", MASK.sub(" ", text))
    if not text.isascii():
        text = UNSPACED.sub(_pairs, text)
    return frozenset([stem(word) for word in words(text) if word not in EMPTY_WORDS and len(word) > 1])


def length_in_words(text: str) -> int:
    """Two characters of an unspaced script count as a word."""
    spaced = len(text.split())
    return spaced if text.isascii() else spaced + sum(map(len, UNSPACED.findall(text))) // 2


def overlap(first: frozenset[str], second: frozenset[str]) -> float:
    """From 0 to 1: the cosine of two sets of terms."""
    return len(first & second) / float((len(first) * len(second)) ** 0.5) if first and second else 0.0


def _pairs(run: re.Match[str]) -> str:
    return f" {' '.join(run[0][n : n + 2] for n in range(len(run[0]) - 1))} "
