"""The names that address books give to speakers. They act like merges, before the user's own, and change no message."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

from likeness.core.base.message import OWNER
from likeness.core.facts.fact import PERSONA_MARK
from likeness.core.graph.draft import Draft, Node
from likeness.core.graph.edits import Correction
from likeness.core.language.names import NOT_NAMES, name_key, nicknames
from likeness.core.privacy.address_books import Contacts
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared, compose
from likeness.core.privacy.contact_matching import Match, matches

NUMBERED = re.compile(r" \(\d+\)$")


@dataclass(frozen=True)
class Naming:
    """The one name of these speakers, and the others that their card gives."""

    name: Cleared
    speakers: tuple[Cleared, ...]
    aliases: tuple[Cleared, ...]

    @property
    def renamed(self) -> list[Cleared]:
        return [speaker for speaker in self.speakers if name_key(speaker) != name_key(self.name)]


def namings(catalog: Catalog, contacts: Contacts, corrections: Sequence[Correction]) -> list[Naming]:
    """Only those that change something. Nobody gets a name of the persona's, and a number that the user has put a
    name to keeps it.
    """
    if not (found := matches(catalog, contacts)):
        return []
    own = personas_names(catalog, corrections)
    settled = {name for pair in _joined(corrections) for name in pair}
    speakers = {name_key(speaker.name) for speaker in catalog.speakers()}
    claims = Counter(name_key(name) for match in found for name in {match.name, *match.nicknames})
    not_nicknames = own | speakers | NOT_NAMES | {short for name in own for short in (*name.split(), *nicknames(name))}
    # A numbered name is the persona's only if the user has merged that very contact with them.
    taken = speakers | {name for name in own if not NUMBERED.search(name)}
    result = []
    for match in found:
        kept = [
            s for s in match.speakers if name_key(s) not in own and not (s in match.bare and name_key(s) in settled)
        ]
        if not kept:
            continue
        name, *rest = _names(match, kept, taken)
        taken.update(map(name_key, (name, *rest)))
        short = [
            nick for nick in match.nicknames if claims[name_key(nick)] == 1 and name_key(nick) not in not_nicknames
        ]
        if (naming := Naming(name, tuple(kept), (*rest, *short))).renamed or naming.aliases:
            result.append(naming)
    return result


def name_speakers(draft: Draft, found: Sequence[Naming]) -> None:
    """Each speaker gets a node of their own first, so that a split can take them off again."""
    for naming in found:
        node = draft.add(Node(naming.name, "person", is_speaker=True))
        for speaker in naming.renamed:
            draft.merge(draft.add(Node(speaker, "person", is_speaker=True)), node)
        draft.call(node, naming.aliases)


def personas_names(catalog: Catalog, corrections: Sequence[Correction]) -> set[str]:
    """By key: those that they write under, and all that the user has merged with them."""
    speakers = (speaker.name for speaker in catalog.speakers() if speaker.is_persona)
    names = {name_key(name) for name in (PERSONA_MARK, OWNER, catalog.persona_name, *speakers)}
    pairs = _joined(corrections)
    while more := {name for pair in pairs if pair & names for name in pair} - names:
        names |= more
    return names


def _joined(corrections: Sequence[Correction]) -> list[set[str]]:
    joining = (own for own in corrections if own.action in ("merge", "rename"))
    return [{name_key(name) for name in (own.entity, own.name) if name} for own in joining]


def _names(match: Match, speakers: list[Cleared], taken: set[str]) -> list[Cleared]:
    """The fullest first: "Judith Marsh" from her mail before the card's "Mum". A namesake is "Dan Roy (2)"."""
    written = [speaker for speaker in speakers if speaker not in match.bare]
    if name_key(match.name) not in taken or name_key(match.name) in map(name_key, written):
        on_card = [match.name]
    elif written:
        on_card = []
    else:
        numbered = (compose(f"{{name}} ({number:d})", name=match.name) for number in count(2))
        on_card = [next(name for name in numbered if name_key(name) not in taken)]
    best = max([*written, *on_card], key=lambda name: sum(len(word) > 1 for word in name_key(name).split()))
    return [best, *(name for name in on_card if name_key(name) != name_key(best))]
