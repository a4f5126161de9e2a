"""Which card of an address book is which speaker's. No number or address leaves here."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from likeness.core.language.names import name_key
from likeness.core.privacy.address_books import Contacts, StoredCard
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared
from likeness.core.privacy.handles import Handle, handle_of
from likeness.core.privacy.originals import originals

MAY_BE_A_HANDLE = re.compile(r"[\d@]|\[(?:PHONE|EMAIL)")
AMONG = "IN (SELECT value FROM json_each(?))"
MOST_NAMES_OF_AN_ADDRESS = 3
"""With more it is a service's, which writes under the names of its users."""


@dataclass(frozen=True)
class Writers:
    """The speakers that are `bare` numbers or addresses, and what those with a name `wrote_from`."""

    bare: dict[Cleared, Handle]
    wrote_from: dict[Cleared, list[Handle]]

    def handles(self, speaker: Cleared) -> list[Handle]:
        return [self.bare[speaker]] if speaker in self.bare else self.wrote_from.get(speaker, [])


@dataclass(frozen=True)
class Match:
    """Someone on a card who wrote. `bare` are those of their `speakers` that are only a number or an address.

    `handles` are those that are on no other card.
    """

    name: Cleared
    nicknames: tuple[Cleared, ...]
    speakers: tuple[Cleared, ...]
    bare: frozenset[Cleared]
    handles: tuple[Handle, ...]


@dataclass(eq=False)
class _Entry:
    """One person's cards: an address book often has several."""

    name: str
    nicknames: list[str] = field(default_factory=list)
    handles: list[Handle] = field(default_factory=list)

    def takes(self, card: StoredCard) -> bool:
        """Two cards of one name with different numbers are two people."""
        kinds = {handle.kind for handle in self.handles} & {handle.kind for handle in card.handles}
        return not kinds or any(mine.is_same(theirs) for mine in self.handles for theirs in card.handles)

    def goes_by(self, speaker: str) -> bool:
        words = {word for name in (self.name, *self.nicknames) for word in name_key(name).split()[:1]}
        return name_key(speaker).partition(" ")[0] in words


class _Directory:
    def __init__(self, cards: Iterable[StoredCard]) -> None:
        self.by_name: dict[str, list[_Entry]] = defaultdict(list)
        self._by_key: dict[str, list[tuple[_Entry, Handle]]] = defaultdict(list)
        for card in cards:
            namesakes = self.by_name[name_key(card.name)]
            if not (entry := next((own for own in namesakes if own.takes(card)), None)):
                namesakes.append(entry := _Entry(card.name))
            entry.nicknames += card.nicknames
            entry.handles += card.handles
            for handle in card.handles:
                for key in handle.keys:
                    self._by_key[key].append((entry, handle))

    def holders(self, handle: Handle) -> dict[_Entry, Handle]:
        return {entry: own for key in handle.keys for entry, own in self._by_key.get(key, ()) if own.is_same(handle)}


def writers(catalog: Catalog, contacts: Contacts) -> Writers:
    dataset, database = catalog.dataset, catalog.database
    likely = [speaker.name for speaker in catalog.speakers() if MAY_BE_A_HANDLE.search(speaker.name)]
    query = f"SELECT min(seq), speaker FROM messages WHERE speaker {AMONG} GROUP BY speaker"
    shown = dict(database.execute(query, (json.dumps(likely),))) if likely else {}
    written = ((shown[seq], message.speaker) for seq, message in originals(dataset, database, shown))
    bare = {speaker: handle for speaker, text in written if (handle := handle_of(dataset, text))}

    ids = json.dumps([id_ for sender in contacts.senders for id_ in sender.messages])
    speakers = dict(database.execute(f"SELECT id, speaker FROM messages WHERE id {AMONG}", (ids,)))
    names: dict[Handle, dict[Cleared, None]] = defaultdict(dict)
    for sender in contacts.senders:
        for handle in sender.handles:
            names[handle] |= dict.fromkeys(speakers[id_] for id_ in sender.messages if id_ in speakers)
    wrote_from: dict[Cleared, list[Handle]] = defaultdict(list)
    for handle, own in names.items():
        for speaker in own if len(own) <= MOST_NAMES_OF_AN_ADDRESS else ():
            wrote_from[speaker].append(handle)
    return Writers(bare, dict(wrote_from))


def matches(catalog: Catalog, contacts: Contacts) -> list[Match]:
    """In the order of the cards. The persona's speakers are in none."""
    if not contacts.books:
        return []
    directory, known = _Directory(contacts.cards), writers(catalog, contacts)
    others = [speaker.name for speaker in catalog.speakers() if not speaker.is_persona]
    found: dict[_Entry, list[Cleared]] = defaultdict(list)
    for speaker, entry in _owners(directory, known, others):
        found[entry].append(speaker)
    clear = catalog.gate.clear
    return [
        Match(
            clear(entry.name),
            tuple(map(clear, dict.fromkeys(entry.nicknames))),
            tuple(found[entry]),
            frozenset(speaker for speaker in found[entry] if speaker in known.bare),
            tuple(handle for handle in dict.fromkeys(entry.handles) if len(directory.holders(handle)) == 1),
        )
        for namesakes in directory.by_name.values()
        for entry in namesakes
        if entry.name and entry in found
    ]


def _owners(directory: _Directory, known: Writers, speakers: list[Cleared]) -> Iterator[tuple[Cleared, _Entry]]:
    """A name that is on one card settles it. Otherwise all that the speaker wrote from must lead to one card."""
    users: dict[Handle, list[tuple[Cleared, Handle]]] = defaultdict(list)
    leads: dict[Cleared, list[tuple[_Entry, Handle]]] = defaultdict(list)
    for speaker in dict.fromkeys([*known.bare, *known.wrote_from]):
        for handle in known.handles(speaker):
            if len(holders := directory.holders(handle)) == 1:
                entry, on_card = holders.popitem()
                users[on_card].append((speaker, handle))
                leads[speaker].append((entry, on_card))

    def is_sure(speaker: Cleared, entry: _Entry, on_card: Handle) -> bool:
        countries = {handle.key for _, handle in users[on_card] if handle.forms}
        is_shared = sum(user not in known.bare for user, _ in users[on_card]) > 1  # As a family's address is.
        return len(countries) < 2 and (speaker in known.bare or not is_shared or entry.goes_by(speaker))

    for speaker in speakers:
        named = directory.by_name.get(name_key(speaker), [])
        led_to = {entry for entry, on_card in leads[speaker] if is_sure(speaker, entry, on_card)}
        if len(entries := named if len(named) == 1 else list(led_to)) == 1:
            yield speaker, entries[0]
