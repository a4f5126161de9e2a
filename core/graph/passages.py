"""Which of the new messages are worth a model's time."""

import heapq
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from likeness.core.facts.relations import ROLES, TYPES
from likeness.core.graph.event_rules import FIRST_PERSON, MILESTONES, TURNING_POINTS
from likeness.core.graph.names import (
    INNER_NAME,
    TOKEN,
    bare_words,
    evident_type,
    known_in_lower_case,
    name_at,
    name_key,
    nicknames,
)
from likeness.core.graph.proposals import SIGNS, Passage
from likeness.core.graph.reading import is_first_hand, own_sentences, sentence_at
from likeness.core.graph.role_rules import ROLE_WORDS
from likeness.core.graph.store import Store
from likeness.core.privacy.catalog import Bookmark, Catalog
from likeness.core.privacy.cleared import Cleared, ClearedMessage

MOST_FOR_SMALL, MOST_FOR_LARGE = 60, 1_200
PASSAGE_CHARACTERS = 900
LIFE_WORDS = TURNING_POINTS | MILESTONES | {"live", "lived", "work", "worked", "studied", "met", "went", "visited"}
OPTIONS = {
    "the place where they live": "lives_in",
    "the place where they were born": "born_in",
    "a place they have been to": "visited",
    "their employer": "works_at",
    "their school": "studied_at",
    "a person they met": "met",
}


def choose_passages(catalog: Catalog, since: Bookmark, *, small: bool) -> list[Passage]:
    """In the order of import. A small model gets single sentences, each with a name that no rule could place."""
    changes = catalog.changes_since(since)
    if not changes:
        return []
    placed: dict[str, set[str]] = defaultdict(set)
    for statement in Store(catalog.dataset).relations:
        placed[statement.message_id] |= {name_key(statement.fact.subject.name), name_key(statement.fact.object.name)}
    speakers = [name_key(speaker.name) for speaker in catalog.speakers()[:50]]
    messages = chain(catalog.by_seq(changes.touched).values(), catalog.messages(after=changes.after))
    found = (
        passage
        for message in filter(is_first_hand, messages)
        for passage in _passages(message, placed.get(message.id, set()), speakers, small=small)
    )
    best = heapq.nlargest(MOST_FOR_SMALL if small else MOST_FOR_LARGE, found, key=lambda passage: passage.score)
    return sorted(best, key=lambda passage: (passage.message.seq, passage.start))


def options_for(text: str, name: str) -> dict[str, str]:
    """The answers that the checks could accept, each with its relation or role."""
    evident = evident_type(name_key(name))
    roles = (
        sorted({ROLES[word].name for word in bare_words(text) & ROLES.keys()}) if evident in (None, "person") else []
    )
    return {f"their {role}": role for role in roles} | {
        option: relation
        for option, relation in OPTIONS.items()
        if evident == TYPES[relation].object_type and re.search(rf"\b(?:{SIGNS[relation]})", text, re.I)
    }


def _passages(message: ClearedMessage, placed: set[str], speakers: list[str], *, small: bool) -> Iterator[Passage]:
    words = bare_words(message.content)
    has_name = INNER_NAME.search(message.content) or known_in_lower_case(message.content, words)
    if FIRST_PERSON.isdisjoint(words) or not (has_name or (words & LIFE_WORDS and not small)):
        return
    sentences = [_scored(message, start, end, placed, speakers) for start, end in own_sentences(message)]
    if small:
        yield from (
            p for p in sentences if p.name and p.score and options_for(message.content[p.start : p.end], p.name)
        )
    elif len(message.content) > PASSAGE_CHARACTERS:
        yield from (passage for passage in sentences if passage.score >= 2)
    elif (score := max((passage.score for passage in sentences), default=0)) >= 1.5:
        yield Passage(message, 0, len(message.content), None, score)


def _scored(message: ClearedMessage, start: int, end: int, placed: set[str], speakers: list[str]) -> Passage:
    sentence = sentence_at(message, start, end)
    if sentence.is_question or FIRST_PERSON.isdisjoint(sentence.words) or end - start > PASSAGE_CHARACTERS:
        return Passage(message, start, end, None, 0)
    name: Cleared | None = None
    position = 0
    while not name and (token := TOKEN.search(sentence.text, position)):
        found = name_at(sentence.text, token.start()) if not sentence.text[: token.start()][-1:].isalnum() else None
        position = found.end if found else token.end()
        if found and (found.start or found.evident_type) and found.key not in placed and sentence.asserts(found.start):
            is_speaker = any(found.key == speaker or found.key in nicknames(speaker) for speaker in speakers)
            name = None if is_speaker else sentence.party(found).name
    cues = len(sentence.words & ROLE_WORDS) + len(sentence.words & LIFE_WORDS)
    return Passage(message, start, end, name, 1.5 * bool(name) + min(cues, 3) + 0.5 * message.is_persona)
