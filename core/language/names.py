"""Spellings and short forms of names. Finding a name in a sentence is the selector's work."""

from functools import cache, lru_cache
from importlib.resources import files

from likeness.core.language.dates import MONTHS, WEEKDAYS
from likeness.core.language.words import STOP_WORDS


def _listed(name: str) -> str:
    return (files("likeness.core.language.en") / f"{name}.txt").read_text(encoding="utf-8")


GIVEN_NAMES = frozenset(_listed("given-names").split())
REGIONS = frozenset(word.replace("_", " ") for word in _listed("regions").split())
TITLES = frozenset(_listed("titles").split())
NOT_NAMES = STOP_WORDS | {*MONTHS, *WEEKDAYS, *_listed("not-names").split()}


def name_key(name: str) -> str:
    """Equal for spellings of one name."""
    return " ".join(name.casefold().replace("’", "'").replace(".", " ").split())


@lru_cache(4096)
def nicknames(name: str) -> frozenset[str]:
    """What someone of this name may be called: "mel" and "melly" for Melanie Klein, "bob" for Robert."""
    given = name_key(name).partition(" ")[0][:20]
    clipped = {given[:length] for length in range(2, len(given) + 1)}
    stems = {stem for stem in clipped if len(stem) > 2} | {stem + stem[-1] for stem in clipped}
    fond = {stem + ending for stem in stems for ending in ("y", "ie", "i")}
    return frozenset({*clipped, *fond, *_usual_nicknames().get(given, ())} - NOT_NAMES - {name_key(name)})


@cache
def _usual_nicknames() -> dict[str, list[str]]:
    return {given: others for given, *others in map(str.split, _listed("nicknames").splitlines())}
