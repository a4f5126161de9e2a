"""Which two people may be one, and why. The user decides, so a likely pair is worth showing."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from unicodedata import normalize

from likeness.core.base.message import PERSONA
from likeness.core.facts.relations import ROLES, TYPES
from likeness.core.graph.assembly import current_corrections
from likeness.core.graph.people import Person, is_their_own
from likeness.core.language.names import GIVEN_NAMES, TITLES, name_key, nicknames
from likeness.core.language.terms import MASK
from likeness.core.language.tokens import fold
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared
from likeness.core.privacy.speaker_labels import Given

LETTERS = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")
SAME_MESSAGES = (
    "SELECT json_group_array(DISTINCT speaker) FROM messages WHERE role != ? AND time != '' AND length(content) >= 15 "
    "GROUP BY substr(time, 1, 16), content HAVING count(DISTINCT speaker) = 2 AND count(DISTINCT source) > 1"
)
FEWEST_SAME_MESSAGES = 2
OPENINGS = (
    "SELECT seq FROM (SELECT seq, row_number() OVER (PARTITION BY speaker, conversation ORDER BY time, seq) AS place "
    "FROM messages WHERE speaker IN (SELECT value FROM json_each(?))) WHERE place <= ?"
)
OPENING_MESSAGES = 12
INTRODUCTION = re.compile(
    r"(?i)\b(?:it'?s|it is|this is|i'?m|i am|hier ist|ich bin(?:'s)?|c'est|soy),? (?:me,? )?(\w+)\b(?!')"
    r"|(\w+) (?:here|hier)\b"
)
CONTACT_WORDS = {"phone": "number", "email": "email address", "address": "address"}

Pair = tuple[Person, Person, str]


@dataclass(frozen=True)
class Suggestion:
    """`name` would become another name of `into`."""

    name: str
    into: str
    reason: str


def suggest_merges(catalog: Catalog, people: Sequence[Person], given: Sequence[Given]) -> list[Suggestion]:
    """The surest first. None that the user has dismissed, and never two who are in one conversation."""
    others = [person for person in people if not person.is_persona and person.is_named]
    by_speaker = {speaker: person for person in others for speaker in person.speakers}
    by_word: dict[str, list[Person]] = defaultdict(list)
    for person in others:
        for word in {words[0] for words in map(_words, person.names) if words}:
            by_word[word].append(person)
    clues = (
        *_by_messages(catalog, by_speaker),
        *_by_contact(others, given, by_word),
        *_by_introduction(catalog, others, by_word),
        *(pair for pair in _by_name(others) if not _are_related(*pair[:2], in_passing=True)),
    )
    found: dict[frozenset[Person], Suggestion] = {}
    dismissed = _dismissed(catalog, others)
    for one, other, reason in clues:
        pair = frozenset((one, other))
        if len(pair) == 2 and pair not in dismissed and not _are_two(one, other):
            name, into = in_merging_order(one, other)
            found.setdefault(pair, Suggestion(name.name, into.name, reason))
    return list(found.values())


def in_merging_order(one: Person, other: Person) -> tuple[Person, Person]:
    """The second keeps its name: the fuller of two, and a name before a number or a role."""

    def fullness(person: Person) -> tuple[bool, bool, int, int, bool, int]:
        words = [word for word in _words(person.name) if len(word) > 1 and person.name in person.names]
        has_accent = not "".join(LETTERS.findall(person.name)).isascii()
        return person.is_persona, person.is_named, len(words), len("".join(words)), has_accent, person.messages

    first, second = sorted((one, other), key=fullness)
    is_possessive = name_key(second.name) == f"{name_key(first.name)}s" and not (second.speakers or second.is_persona)
    return (second, first) if is_possessive else (first, second)


def _dismissed(catalog: Catalog, people: Iterable[Person]) -> set[frozenset[Person | None]]:
    """A split says as much."""
    named = {name_key(name): person for person in people for name in (person.name, *person.aliases)}
    decided = (own for own in current_corrections(catalog) if own.action in ("keep apart", "split"))
    return {frozenset(named.get(name_key(name or "")) for name in (own.entity, own.name)) for own in decided}


def _are_two(one: Person, other: Person) -> bool:
    """They are in one conversation, are related to each other, or are different kin of someone."""

    def kin(person: Person) -> dict[str, tuple[str, bool]]:
        own = (relation for relation in person.relations if TYPES[relation.type].is_kin)
        return {r.other(person.name): (r.type, TYPES[r.type].symmetric or r.subject == person.name) for r in own}

    mine, theirs = kin(one), kin(other)
    is_other_kin = any(theirs.get(name, bond) != bond for name, bond in mine.items())
    return is_other_kin or not one.chats.isdisjoint(other.chats) or _are_related(one, other, in_passing=False)


def _are_related(one: Person, other: Person, *, in_passing: bool) -> bool:
    between = (relation for relation in one.relations if relation.other(one.name) == other.name)
    return any(in_passing or not TYPES[relation.type].is_passing for relation in between)


def _by_messages(catalog: Catalog, by_speaker: dict[Cleared, Person]) -> Iterator[Pair]:
    """A chat that was exported before and after a contact was saved or renamed."""
    if len({file for person in by_speaker.values() for file, _ in person.chats}) < 2:
        return
    shared = Counter(tuple(sorted(json.loads(row))) for (row,) in catalog.database.execute(SAME_MESSAGES, (PERSONA,)))
    for (one, other), count in shared.most_common():
        if count >= FEWEST_SAME_MESSAGES and one in by_speaker and other in by_speaker:
            yield by_speaker[one], by_speaker[other], f"Two sources have the same {count:,} messages under both names."


def _by_contact(people: Sequence[Person], given: Sequence[Given], by_word: dict[str, list[Person]]) -> Iterator[Pair]:
    """People share a home, so a street address says nothing."""
    holders: dict[str, list[Person]] = defaultdict(list)
    for person in people:
        for contact in (contact for contact in person.contacts.values() if contact.kind != "address"):
            holders[contact.value].append(person)
    for value, own in holders.items():
        for one, other in combinations(own, 2):
            yield one, other, f"Both go by the same {CONTACT_WORDS[one.contacts[value].kind]}."
    for told in (told for told in given if told.contact.value in holders and not is_their_own(told)):
        owners = re.findall(r"(\w+?)['’]?s\b", fold(told.lead[-60:]))
        for person in by_word.get(next((word for word in reversed(owners) if word in by_word), ""), ()):
            reason = f"{told.message.speaker} gave that {CONTACT_WORDS[told.contact.kind]} as {person.name}'s."
            yield from ((holder, person, reason) for holder in holders[told.contact.value])


def _by_introduction(catalog: Catalog, people: Sequence[Person], by_word: dict[str, list[Person]]) -> Iterator[Pair]:
    """Someone who writes from a number that was never saved tends to say who they are."""
    unnamed = {speaker: person for person in people if not person.names for speaker in person.speakers}
    rows = catalog.database.execute(OPENINGS, (json.dumps(list(unnamed)), OPENING_MESSAGES)) if unnamed else ()
    for message in catalog.by_seq([seq for (seq,) in rows]).values():
        person = unnamed[message.speaker]
        for found in INTRODUCTION.finditer(message.content.replace("’", "'")):
            for other in by_word.get(fold(found[1] or found[2]), ()):
                yield person, other, f"{person.name} wrote “{found[0]}” in {message.source}."


def _by_name(people: Sequence[Person]) -> Iterator[Pair]:
    names = [(person, name, words) for person in people for name in person.names if (words := _words(name))]
    by_first: dict[str, list[tuple[Person, str, list[str]]]] = defaultdict(list)
    for entry in names:
        by_first[entry[2][0]].append(entry)
    for person, name, words in names:
        as_written = (word for word in LETTERS.findall(name_key(name)) if fold(word) == words[0])
        short_forms = {fold(short) for word in (words[0], *as_written) for short in nicknames(word)}
        for first in (words[0], f"{words[0]}s", *sorted(short_forms)):
            for other, short, parts in by_first.get(first, ()):
                if other is not person and (reason := _likeness(short, parts, name, words)):
                    yield other, person, reason


def _likeness(short: str, parts: list[str], full: str, words: list[str]) -> str:
    """`short` starts with the first name of `full`, or with a short form of it. Two surnames make two people."""
    rest = parts[1:]
    is_initial = len(rest) == 1 and len(rest[0]) == 1 and len(words) > 1 and words[-1].startswith(rest[0])
    if rest and not is_initial and not (words[1:] and set(rest) <= set(words[1:])):
        return ""
    if parts[0] == f"{words[0]}s":
        return (
            "" if rest or parts[0] in GIVEN_NAMES else f"{short} may be “{words[0].title()}'s” without its apostrophe."
        )
    if parts[0] != words[0]:
        return f"{short} can be short for {full}."
    if parts == words:
        return "Their names differ only in an accent, a title or a sign."
    return f"{short} is part of the name {full}."


def _words(name: str) -> list[str]:
    """Without accents, and without a title, a role or an emoji: the Bob of "Uncle Bob 🎣"."""
    if name.endswith(")") and name_key(name.rpartition("(")[2][:-1]) in ROLES:
        return []  # The reading has told two of one name apart.
    words = LETTERS.findall(name_key(normalize("NFC", MASK.sub("", name))))
    return [fold(word) for word in words if word not in TITLES and word not in ROLES]
