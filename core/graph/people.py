"""Everyone in a dataset, across its sources: those who write, and those who are only spoken of."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from likeness.core.base.message import OWNER, PERSONA
from likeness.core.facts.passages import ASSISTANT_FORMATS
from likeness.core.facts.relations import ROLES, TYPES
from likeness.core.graph.elements import Relation
from likeness.core.graph.knowledge_graph import KnowledgeGraph
from likeness.core.language.names import name_key
from likeness.core.privacy.address_books import load_contacts
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared, compose
from likeness.core.privacy.contact_matching import matches, writers
from likeness.core.privacy.handles import Handle
from likeness.core.privacy.speaker_labels import Contact, Given, speaker_contacts

WRITERS = (
    "SELECT speaker, role, source, conversation, label, source_type, count(*), min(nullif(time, '')), max(time) "
    "FROM messages JOIN sources ON source = number WHERE content IS NOT NULL GROUP BY 1, 2, 3, 4"
)
THEIR_OWN = re.compile(
    r"(?i)\b(?:my|our|meine?|unsere?|mon|ma|mi)\b(?: \w+){0,2} (?:number|no|num|mobile|cell|phone|e-?mail|address|"
    r"\w*nummer|\w*adresse|numéro|número|dirección|correo)\b[^.!?\n]{0,25}$"
    r"|\b(?:call|ring|text|reach|e-?mail|mail|message) me (?:on|at)\W*$"
)
"""The words before a number or an address that make it the writer's."""
MASKS = {"phone": compose("[PHONE]"), "email": compose("[EMAIL]")}
NEUTRAL_ROLES = {
    ("parent_of", False): "parent",
    ("parent_of", True): "child",
    ("sibling_of", False): "sibling",
    ("relative_of", False): "relative",
    ("spouse_of", False): "spouse",
    ("partner_of", False): "partner",
    ("friend_of", False): "friend",
    ("colleague_of", False): "colleague",
    ("neighbour_of", False): "neighbour",
    ("lives_with", False): "housemate",
    ("reports_to", False): "employee",
    ("reports_to", True): "boss",
    ("mentor_of", False): "teacher",
    ("mentor_of", True): "pupil",
}
"""By the type of a relation, and whether the person is its object."""


@dataclass(eq=False)
class Person:
    """`speakers` are those of their names that they write under, and `chats` each import with a conversation in it.

    `contacts` are by the hash of their value. They come from speakers, mail, cards and what people wrote.
    """

    name: Cleared
    aliases: list[Cleared] = field(default_factory=list)
    is_persona: bool = False
    is_named: bool = True
    speakers: set[Cleared] = field(default_factory=set)
    written: Counter[Cleared] = field(default_factory=Counter)
    chats: set[tuple[int, str]] = field(default_factory=set)
    days: set[str] = field(default_factory=set)
    contacts: dict[str, Contact] = field(default_factory=dict)
    relations: list[Relation] = field(default_factory=list)
    standing: str = ""
    """How they are related, in a few words: "sister", or "Dayo's brother"."""

    @property
    def messages(self) -> int:
        return self.written.total()

    @property
    def names(self) -> list[Cleared]:
        """Without those that are only a number or an address."""
        shown = {contact.shown for contact in self.contacts.values()}
        return [name for name in (self.name, *self.aliases) if name not in shown]

    @property
    def other_names(self) -> list[Cleared]:
        return [name for name in self.names if name != self.name]

    def as_record(self) -> dict[str, object]:
        return {
            "name": self.name,
            "other_names": self.other_names,
            "is_persona": self.is_persona,
            "speakers": sorted(self.speakers),
            "contacts": [{"kind": own.kind, "value": own.shown} for own in self.contacts.values()],
            "messages": self.messages,
            "sources": dict(self.written),
            "first_message": min(self.days, default=None),
            "last_message": max(self.days, default=None),
            "related": self.standing,
            "relations": [{"id": own.id, "text": own.sentence} for own in self.relations],
        }


def people_of(catalog: Catalog, graph: KnowledgeGraph, given: Sequence[Given]) -> list[Person]:
    """The persona first, then by how much they wrote, and then the best connected."""
    people = []
    for entity in graph.entities("person"):
        relations = [relation for relation in graph.relations(entity) if relation.type != "talks_with"]
        person = Person(entity.name, list(entity.aliases), entity.is_persona, entity.is_named, relations=relations)
        person.standing = "" if entity.is_persona else _standing(person, graph.persona.name)
        people.append(person)
    by_speaker = _with_writers(catalog, people)
    for speaker, contact in speaker_contacts(catalog).items():
        if speaker in by_speaker:
            by_speaker[speaker].contacts[contact.value] = contact
    for own in given:
        if own.message.speaker in by_speaker and is_their_own(own):
            by_speaker[own.message.speaker].contacts.setdefault(own.contact.value, own.contact)
    _add_handles(catalog, by_speaker, {own.contact.value: own.contact.shown for own in given})
    return sorted(people, key=lambda person: (not person.is_persona, -person.messages))


def is_their_own(given: Given) -> bool:
    return bool(THEIR_OWN.search(given.lead[-80:])) and not given.message.metadata.get("forwarded")


def _add_handles(catalog: Catalog, by_speaker: dict[Cleared, Person], in_messages: Mapping[str, Cleared]) -> None:
    """Of mail senders and cards there are only hashes. One is shown if a message gives it and the user keeps it."""
    contacts = load_contacts(catalog.dataset)
    known = writers(catalog, contacts)
    listed = [(speaker, handle) for speaker in (*known.bare, *known.wrote_from) for handle in known.handles(speaker)]
    listed += [(match.speakers[0], handle) for match in matches(catalog, contacts) for handle in match.handles]
    seen: dict[Person, list[Handle]] = defaultdict(list)
    for speaker, handle in listed:
        if not (person := by_speaker.get(speaker)):
            continue
        if known.bare.get(speaker) is handle:
            if all(contact.shown != speaker for contact in person.contacts.values()):
                person.contacts[handle.key] = Contact(handle.kind, speaker, handle.key)
        elif person.contacts.keys().isdisjoint(handle.keys) and not any(map(handle.is_same, seen[person])):
            shown = next(filter(None, map(in_messages.get, handle.keys)), MASKS[handle.kind])
            person.contacts[handle.key] = Contact(handle.kind, shown, handle.key)
        seen[person].append(handle)


def _with_writers(catalog: Catalog, people: list[Person]) -> dict[Cleared, Person]:
    """Count what each wrote, and add the speakers whom the graph does not know. An AI is nobody."""
    named = {name_key(name): person for person in people for name in (person.name, *person.aliases)}
    persona, by_speaker = people[0], {}
    for speaker, role, file, chat, source, source_type, count, first, last in catalog.database.execute(WRITERS):
        if role == PERSONA:
            person = persona
        elif not speaker or speaker == OWNER or source_type.startswith(ASSISTANT_FORMATS):
            continue
        elif name_key(speaker) in named:
            person = named[name_key(speaker)]
        else:
            people.append(person := named.setdefault(name_key(speaker), Person(speaker)))
        by_speaker[speaker] = person
        person.speakers.add(speaker)
        person.written[source] += count
        person.chats.add((file, chat))
        person.days.update(time[:10] for time in (first, last) if time)
    return by_speaker


def _standing(person: Person, persona: str) -> str:
    """What they are to the persona, or else to someone whom the persona knows."""
    words: dict[bool, list[str]] = defaultdict(list)
    for relation in sorted(person.relations, key=lambda own: (not own.added, own.is_over, -own.confidence)):
        other = relation.other(person.name)
        for word in _word_for(relation, person.name):
            words[other == persona].append(word if other == persona else f"{other}'s {word}")
    return ", ".join(list(dict.fromkeys(words[True] or words[False]))[:2])


def _word_for(relation: Relation, name: str) -> Iterator[str]:
    """The role that this end has. Someone whose brother is known is that brother's sibling."""
    kind, is_object = TYPES[relation.type], name == relation.object
    if relation.role and ROLES[relation.role].holder_is_object == is_object:
        word = relation.role
    elif kind.subject_type == kind.object_type == "person":
        word = NEUTRAL_ROLES.get((relation.type, is_object and not kind.symmetric), "")
    else:
        word = ""
    if word:
        yield f"former {word}" if relation.is_over else word
