"""Take a question apart: whom it is about, what an answer must tell of, and whether it means now or the past."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cache
from typing import Literal

from likeness.core.base.text import Span
from likeness.core.facts.fact import NOTHING
from likeness.core.facts.relations import ROLES
from likeness.core.graph.elements import Entity, Relation
from likeness.core.graph.knowledge_graph import KnowledgeGraph
from likeness.core.language import question_words as small
from likeness.core.language.dates import When, find_dates
from likeness.core.language.names import TITLES, name_key, nicknames
from likeness.core.language.question_words import folded, is_german, root
from likeness.core.language.terms import MASK, UNSPACED, terms, word_set
from likeness.core.language.words import STOP_WORDS, WORD, words
from likeness.core.privacy.cleared import Cleared, excerpt, join, lowered
from likeness.core.search.spelling import slips
from likeness.core.wiki.answers.senses import SENSES, THINGS, Sense

Tense = Literal["now", "past", "any"]
SLIGHT_WEIGHT = 0.25
MOST_NEEDS = 12
LONGEST_NAME = 4
"""Words."""
SHORTEST_HEAD = 4
BEINGS = ("person", "pet")
OF_A_LIFE, OF_A_TIE = word_set("do from old macht woher"), word_set("related relationship verwandt kennt")
FAVOURITE = "lieblings"
IS_FROM = re.compile(
    r"(?i)^where (?:is|are|am|was|were|does|do)\b.*\bfrom\W*$|^woher (?:komm|ist|bist)|^wo komm.*\bher\W*$"
)
DOES = re.compile(
    r"(?i)^what (?:does|do|did) [\w'’ ]{1,30} do(?: now\W*$|\W*$| before\b)"
    r"|^was hat [\w ]{1,30} (?:vorher|früher) gemacht"
)
DISLIKES = re.compile(r"(?i)^(?:what|which|was|welche)\w*\b.*(?:(?:\bnot|n['’]t)\b.*\blike\b|\bmag\b.*\bnicht\b)")
"""Ways to ask after a home town, a job or a dislike with no word for it."""


@dataclass(frozen=True)
class Need:
    """One thing that an answer must tell of: a word of the question, with what else it may be called.

    `people` are the entities that it names, or that have the role which it names.
    """

    word: Cleared
    weight: float = 1.0
    sense: Sense | None = None
    people: tuple[Entity, ...] = ()
    is_name: bool = False

    @property
    def is_role(self) -> bool:
        return bool(self.sense and self.sense.roles)

    @property
    def is_a_side(self) -> bool:
        """Of a life, such as the home or the job."""
        return bool(self.sense and self.sense.kinds)

    @property
    def is_owner(self) -> bool:
        return bool(self.is_name and self.people and self.word.endswith(("'s", "’s")))

    @property
    def is_someone(self) -> bool:
        return self.is_role or any(entity.type in BEINGS for entity in self.people)


@dataclass(frozen=True)
class Question:
    """`subject` is whose life it asks about, and `topic` is its text without their name.

    `asks` is a key of `question_words.ASKS`, or empty. `dates` are those that it names with their year.
    """

    text: Cleared
    topic: Cleared
    subject: Entity | None
    needs: tuple[Need, ...]
    asks: str
    tense: Tense
    dates: tuple[When, ...]
    is_german: bool

    @property
    def senses(self) -> list[Sense]:
        return [need.sense for need in self.needs if need.sense]

    @property
    def is_about_another(self) -> bool:
        return any(need.is_someone for need in self.needs)

    @property
    def asks_a_name(self) -> bool:
        return self.asks == "who" and small.FOR_A_NAME.search(self.text) is not None

    @property
    def asks_who(self) -> bool:
        """Whether it only asks who someone is, or whether there is such a one."""
        telling = [need for need in self.needs if need.weight == 1]
        is_someone = all(need.is_someone or (self.asks == "who" and len(telling) == 1) for need in telling)
        return self.asks in ("who", "", "number") and bool(telling) and is_someone


def read_question(text: Cleared, graph: KnowledgeGraph | None, *, among_german: bool = False) -> Question:
    """Unless it names someone else who wrote, it is about the persona: "I", "you", "she" and "he" all mean them."""
    german = is_german(text, if_unclear=among_german)
    found = list(WORD.finditer(MASK.sub(lambda mask: " " * len(mask[0]), text)))
    said = [match[0].lower().replace("’", "'") for match in found]
    dated = find_dates(text, date.today(), loose=True)
    named = dict(_names_in(said, [match[0][0].isupper() for match in found], graph, german)) if graph else {}
    subject = _subject(said, named, graph, german) if graph else None
    taken = {n for place in named for n in place}
    taken |= {n for n, match in enumerate(found) if any(d.start <= match.start() < d.end for d in dated)}

    if (before := small.BEFORE.search(text)) and before.start() > 0 and small.IN_THE_PAST.search(text):
        taken |= {n for n, match in enumerate(found) if match.start() >= before.start()}
        named = {place: e for place, e in named.items() if e == subject or found[place[0]].start() < before.start()}

    def span(place: range) -> Span:
        return found[place[0]].start(), found[place[-1]].end()

    others = ((place, entity) for place, entity in named.items() if entity != subject)
    needs = [Need(excerpt(text, *span(place)), people=(entity,), is_name=True) for place, entity in others]
    for place, sense in _senses_in(said, taken, german):
        if sense.roles and small.ANY_ONE & set(said[max(0, place[0] - 2) : place[0]]) and small.HAVING.isdisjoint(said):
            continue  # "A stray cat" is not asked after as theirs.
        holders = tuple(_holders(graph, subject, needs, sense)) if graph and subject and sense.roles else ()
        needs.append(Need(excerpt(text, *span(place)), sense=sense, people=holders))
        taken |= set(place)
    for pattern, word in ((IS_FROM, "hometown"), (DOES, "job"), (DISLIKES, "dislike")):
        if pattern.search(text) and not any(need.sense and need.sense.kinds for need in needs):
            needs.append(Need(NOTHING, sense=_by_word(False)[(root(word, False),)]))
    # In "Does she drink alcohol?", the verb adds nothing.
    implied = {root(word, german) for need in needs if need.sense for word in need.sense.tells.split()}
    is_known = any(need.sense and not need.is_role for need in needs)
    has_noun = any(n and n not in taken and match[0][0].isupper() for n, match in enumerate(found))
    verbs = {place[-1] + 1 for place, entity in named.items() if not said[place[-1]].endswith("'s")}
    verbs |= {n + 1 for n, word in enumerate(said) if word in ("i", "you", "she", "he", "they")}
    for n, word in enumerate(said):
        if n not in taken and _is_telling(word, german) and root(word, german) not in implied:
            is_name = n > 0 and found[n][0][0].isupper() and (not german or said[n - 1] in small.BEFORE_A_NAME)
            plain = _plain(excerpt(text, *found[n].span()), is_name=is_name)
            is_aside = (
                (is_known or (german and has_noun))
                and not is_name
                and _is_mere_wording(n, said, found[n][0], verbs, german)
            )
            needs += [replace(need, weight=SLIGHT_WEIGHT) if is_aside else need for need in plain]
    # A name draws a vector to any message that holds it, so it stays only where it is all that is asked after.
    is_more = any(not need.is_name for need in needs)
    beings = (place for place, entity in named.items() if entity == subject or (is_more and entity.type in BEINGS))
    asks = next((name for name, form in small.ASKS.items() if re.search(rf"(?i)\b(?:{form})\b", text)), "")
    dates = tuple(own.when for own in dated if own.lacks == "nothing")
    return Question(
        text,
        join("", outside(text, map(span, beings))),
        subject,
        tuple({(need.sense or need.word.lower()): need for need in needs}.values())[:MOST_NEEDS],
        asks,
        "any" if dates else _tense(text, asks),
        dates,
        german,
    )


def outside(text: Cleared, spans: Iterable[Span]) -> Iterator[Cleared]:
    """The pieces before, between and after the spans."""
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    return (excerpt(text, start, end) for start, end in zip(edges[::2], edges[1::2], strict=True))


def names_of(entity: Entity) -> list[str]:
    """As they are written in a message: in lower case, and a person by their first name too."""
    names = [name_key(name) for name in (entity.name, *entity.aliases)] if entity.is_named else []
    first = [name.split()[0] for name in names if " " in name and entity.type == "person"]
    return list(
        dict.fromkeys([*names, *(name for name in first if len(name) > 2 and name not in TITLES | {"frau", "herr"})])
    )


def holder_and_owner(relation: Relation) -> tuple[Cleared, Cleared]:
    """Of a relation with a role: the sister, and whose sister she is."""
    is_object = ROLES[relation.role].holder_is_object
    return (relation.object, relation.subject) if is_object else (relation.subject, relation.object)


def _names_in(
    said: Sequence[str], capitals: Sequence[bool], graph: KnowledgeGraph, german: bool
) -> Iterator[tuple[range, Entity]]:
    entities = graph.entities()
    known = {name: entity for entity in reversed(entities) for name in names_of(entity)}
    writers = {name for name, entity in known.items() if entity.is_speaker or entity.is_persona}
    start = 0
    while start < len(said):
        for size in range(min(LONGEST_NAME, len(said) - start), 0, -1):
            name = " ".join(said[start : start + size]).removesuffix("'s")
            entity = known.get(name) or known.get(name.removesuffix("s"))
            is_word = size == 1 and (not _is_telling(name, german) or (root(name, german),) in _by_word(german))
            if size == 1 and not entity and capitals[start] and not is_word and len(name) > 2:
                fond = [e for e in entities if e.type in BEINGS and e.is_named and name in nicknames(e.name)]
                fond = fond or list({known[slip] for slip in slips(name, every=True) if slip in writers})
                entity = fond[0] if len(fond) == 1 else None
            if entity and (not is_word or (capitals[start] and start > 0 and name not in ROLES and not german)):
                yield range(start, start + size), entity
                start += size - 1
                break
        start += 1


def _subject(said: Sequence[str], named: Mapping[range, Entity], graph: KnowledgeGraph, german: bool) -> Entity:
    """The first who wrote and is named. But "Who is Ben?" asks what he is to the persona."""
    writers = {place: entity for place, entity in named.items() if entity.is_persona or entity.is_speaker}
    rest = [word for n, word in enumerate(said) if not any(n in place for place in writers)]
    is_more = any(_is_telling(word, german) or word in OF_A_LIFE for word in rest if word not in OF_A_TIE)
    return next(iter(writers.values()), graph.persona) if is_more else graph.persona


def _senses_in(said: Sequence[str], taken: set[int], german: bool) -> Iterator[tuple[range, Sense]]:
    """The longest phrase first, so that "for a living" is no question about a home."""
    known, roots, used = _by_word(german), [root(word.removeprefix(FAVOURITE), german) for word in said], set(taken)
    for size in (3, 2, 1):
        for place in (range(start, start + size) for start in range(len(said) - size + 1)):
            word, sense = said[place[0]], known.get(tuple(roots[n] for n in place))
            if size == 1 and not (_is_telling(word, german) or (german and word == "kind")):
                continue
            if size == 1 and german and not sense:  # A "Fußballverein" is a "Verein".
                tails = (root(word[n:], german) for n in range(SHORTEST_HEAD, len(word) - SHORTEST_HEAD))
                sense = next((known[(tail,)] for tail in tails if len(tail) > 3 and known.get((tail,)) in THINGS), None)
            if sense and used.isdisjoint(place) and (german or word != "chef"):
                used.update(place)
                yield place, sense


@cache
def _by_word(german: bool) -> dict[tuple[str, ...], Sense]:
    phrases = ((phrase.split("_"), sense) for sense in reversed(SENSES) for phrase in sense.asks.split())
    return {tuple(root(word, german) for word in phrase): sense for phrase, sense in phrases}


def _holders(graph: KnowledgeGraph, subject: Entity, named: Sequence[Need], sense: Sense) -> Iterator[Entity]:
    """Of the subject or, in "Who is Ben's sister?", of whoever is named as the owner."""
    owners = [need.people[0] for need in named if need.is_owner] or [subject]
    for relation in graph.relations(owners[0]):
        if relation.role in sense.roles and (pair := holder_and_owner(relation))[1] == owners[0].name:
            yield graph.entity(pair[0], exactly=True)


def _is_mere_wording(place: int, said: Sequence[str], typed: str, verbs: set[int], german: bool) -> bool:
    """A verb, or the sort of thing asked for, as in "Which firm employs her?". A message would put it another way.

    German marks its nouns by a capital. In English the verb follows its subject.
    """
    if german:
        return typed.islower() or place == 0
    return place in verbs or (place == 1 and said[0] in ("what", "which"))


def _is_telling(word: str, german: bool) -> bool:
    return not (word in small.FRAMING or word in (small.GERMAN if german else STOP_WORDS) or len(folded(word)) < 2)


def _plain(word: Cleared, *, is_name: bool) -> Iterator[Need]:
    """A script without spaces is matched by pairs of characters."""
    if UNSPACED.search(word) and terms(word):
        yield from (Need(excerpt(word, n, n + 2), SLIGHT_WEIGHT) for n in range(len(word) - 1))
        return
    word = excerpt(lowered(word), len(FAVOURITE) * word.lower().startswith(FAVOURITE), len(word))
    if words(word):
        yield Need(word, SLIGHT_WEIGHT if word in small.SLIGHT else 1.0, is_name=is_name)


def _tense(text: str, asks: str) -> Tense:
    is_past = small.IN_THE_PAST.search(text)
    if small.LOOKS_BACK.search(text) or (is_past and small.BEFORE.search(text)):
        return "past"
    if small.MOVED_TO.search(text):
        return "now"
    return "any" if is_past or asks in ("when", "why") else "now"
