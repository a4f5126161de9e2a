"""Spellings and short forms of names. Finding a name in a sentence is the selector's work."""

from functools import cache, lru_cache

from likeness.core.language.en.calendar import MONTHS, WEEKDAYS
from likeness.core.language.lists import word_list, word_rows
from likeness.core.language.words import STOP_WORDS

GIVEN_NAMES = word_list("given-names")
REGIONS = frozenset(word.replace("_", " ") for word in word_list("regions"))
TITLES = word_list("titles")
NOT_NAMES = STOP_WORDS | {*MONTHS, *WEEKDAYS} | word_list("not-names")
LONGEST_CLIPPING = 5
"""Letters. A longer start of a name is a name of its own: Robert is not Robertson."""


def name_key(name: str) -> str:
    """Equal for spellings of one name."""
    return " ".join(name.casefold().replace("’", "'").replace(".", " ").split())


@lru_cache(4096)
def nicknames(name: str) -> frozenset[str]:
    """What someone of this name may be called: "mel" and "melly" for Melanie Klein, "bob" for Robert."""
    given = name_key(name).partition(" ")[0][:20]
    clipped = {given[:length] for length in (*range(2, LONGEST_CLIPPING + 1), len(given))}
    stems = {stem for stem in clipped if len(stem) > 2} | {stem + stem[-1] for stem in clipped}
    fond = {stem + ending for stem in stems for ending in ("y", "ie", "i")}
    return frozenset({*clipped, *fond, *_usual_nicknames().get(given, ())} - NOT_NAMES - {name_key(name)})


@cache
def _usual_nicknames() -> dict[str, list[str]]:
    return {given: others for given, *others in word_rows("nicknames")}
