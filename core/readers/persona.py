"""Which speakers are the persona."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from likeness.core.base.message import OTHER, OWNER, PERSONA
from likeness.core.readers.errors import UnknownPersona

AI_SUFFIX = " (AI)"
NAMELESS = frozenset({OWNER, PERSONA, OTHER})
LISTED = 20
HINT = "Give --persona-name the whole name of one."


@dataclass
class Speaker:
    """`marks` holds what the formats said of this speaker being the owner: yes, no, or None for nothing."""

    name: str
    messages: int = 0
    aliases: set[str] = field(default_factory=set)
    marks: set[bool | None] = field(default_factory=set)

    @property
    def is_owner(self) -> bool:
        return True in self.marks

    @property
    def is_other(self) -> bool:
        return self.marks == {False}

    @property
    def is_unmarked(self) -> bool:
        return None in self.marks


def choose(
    speakers: Sequence[Speaker],
    names: Sequence[str],
    remembered: Callable[[str], bool],
    fallback_name: str,
    *,
    are_notes: bool = False,
) -> frozenset[str]:
    """Among notes, a name that fits nobody is their owner's, though one of them be an interview of other people."""
    owners = [speaker for speaker in speakers if speaker.is_owner]
    if names:
        named = [speaker for name in names for speaker in _named(speakers, name, are_notes=are_notes)]
        chosen = named + _implied(named, owners)
    else:
        unmarked = [speaker for speaker in speakers if speaker.is_unmarked]
        chosen = owners + [speaker for speaker in unmarked if remembered(speaker.name)]
        if not any(speaker.is_unmarked for speaker in chosen) and len(found := _matches(unmarked, fallback_name)) == 1:
            chosen += found
    if not chosen and speakers:
        raise UnknownPersona(f"The export does not say which speaker is the persona: {_list(speakers)}.", hint=HINT)
    return frozenset(speaker.name for speaker in chosen)


def _implied(named: list[Speaker], owners: list[Speaker]) -> list[Speaker]:
    """Notes beside a chat are the named person's too, unless that person is known not to be the owner."""
    if any(speaker.is_other for speaker in named):
        return []
    if not any(speaker.is_owner for speaker in named):
        return owners
    aliases = {alias for speaker in named for alias in speaker.aliases}
    return [owner for owner in owners if owner.name in NAMELESS or owner.aliases & aliases]


def _same_person(found: list[Speaker], name: str, speakers: Sequence[Speaker]) -> list[Speaker]:
    """One name in two letter cases is one person, and so is one mail address or long number under two names."""
    is_an_address = "@" in name[1:] or bool(re.fullmatch(r"\d{5,}", _folded(name)))
    if len({speaker.name.casefold() for speaker in found}) > 1 and not is_an_address:
        return []
    addresses = {alias for speaker in found for alias in speaker.aliases if "@" in alias[1:]}
    return found + [speaker for speaker in speakers if speaker.name in addresses]


def _named(speakers: Sequence[Speaker], name: str, *, are_notes: bool) -> list[Speaker]:
    found = _matches(speakers, name)
    nameless_owners = [speaker for speaker in speakers if speaker.is_owner and speaker.name in NAMELESS]
    if owners := [speaker for speaker in found if speaker.is_owner]:
        # The owner may also speak, under a longer name, in a chat that marks nobody.
        elsewhere = [] if any(o.is_unmarked for o in owners) else _matches([s for s in speakers if s.is_unmarked], name)
        return owners + (elsewhere if len(elsewhere) == 1 else [])
    if nameless_owners and found and all(s.is_other for s in found) and not _whole_matches(found, name):
        found += nameless_owners  # "Dan" may as well be the owner as their friend Dan Smith.
    if person := _same_person(found, name, speakers):
        return person
    if found:
        raise UnknownPersona(f"{name} could be any of these speakers: {_list(found)}.", hint=HINT)
    if nameless_owners and (are_notes or not any(speaker.is_unmarked for speaker in speakers)):
        return nameless_owners
    if not speakers:
        return []
    raise UnknownPersona(f"No speaker is called {name}; the speakers are {_list(speakers)}.", hint=HINT)


def _matches(speakers: Sequence[Speaker], name: str) -> list[Speaker]:
    if not name.strip():
        return []
    spelled_alike = [speaker for speaker in speakers if speaker.name.casefold() == name.casefold() and "@" not in name]
    if whole := spelled_alike or _whole_matches(speakers, name):
        return whole
    wanted = _words(name)
    people = [speaker for speaker in speakers if not speaker.name.endswith(AI_SUFFIX)]
    return [
        speaker
        for speaker in people
        if wanted and any(wanted <= _words(known) for known in (speaker.name, *speaker.aliases) if "@" not in known[1:])
    ]


def _whole_matches(speakers: Sequence[Speaker], name: str) -> list[Speaker]:
    return [speaker for speaker in speakers if _folded(name) in map(_folded, (speaker.name, *speaker.aliases))]


def _folded(name: str) -> str:
    letters = "".join(c for c in unicodedata.normalize("NFKD", name) if unicodedata.category(c) != "Cf")
    letters = re.sub(r"[\u0300-\u036f]", "", letters.casefold()).replace("’", "'")
    if re.fullmatch(r"[\d\s()+‐-]+", letters):
        return re.sub(r"\D", "", letters)
    return " ".join(letters.lstrip("~@ ").split())


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\W_]+(?:['-][^\W_]+)*", _folded(name)))


def _list(speakers: Sequence[Speaker]) -> str:
    more = f" and {len(speakers) - LISTED:,} more" if len(speakers) > LISTED else ""
    return ", ".join(speaker.name for speaker in speakers[:LISTED]) + more
