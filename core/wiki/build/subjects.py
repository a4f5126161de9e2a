"""The people, pets, places and interests that matter enough for a page."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from likeness.core.base.library import slugify
from likeness.core.facts.fact import Fact
from likeness.core.facts.kinds import LEAD
from likeness.core.facts.relations import TYPES
from likeness.core.graph.knowledge_graph import Entity, KnowledgeGraph, Relation
from likeness.core.language.names import name_key
from likeness.core.language.terms import MASK, terms
from likeness.core.language.tokens import UNSPACED
from likeness.core.wiki.layout import SUBJECT_FOLDERS, is_archived
from likeness.core.wiki.planning import current_name
from likeness.core.wiki.wiki import Wiki

MOST_SUBJECTS = {"person": 40, "pet": 10, "place": 12, "interest": 12}
FEWEST_FACTS = 2
LEAST_CONFIDENCE = 0.45
"""A relation that is less sure stays in the graph, which shows how sure it is."""
MAIN_PURSUIT = 0.7


@dataclass
class Subject:
    """`names` are all that it is called, its title first."""

    type: str
    names: tuple[str, ...]
    page: str = ""
    relations: list[Relation] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)
    lead: Fact | None = None

    @property
    def title(self) -> str:
        return self.names[0][:1].upper() + self.names[0][1:]

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        names = "|".join(map(re.escape, sorted(self.names, key=len, reverse=True)))
        return re.compile(rf"(?<![^\W{UNSPACED}])(?i:{names})(?![^\W{UNSPACED}])")

    def find_in(self, text: str) -> re.Match[str] | None:
        """The pattern takes milliseconds to compile, and most of several hundred subjects are never named."""
        lowered = text.lower()
        return self._pattern.search(text) if any(name.lower() in lowered for name in self.names) else None

    def is_named_in(self, fact: Fact) -> bool:
        """A name that is also a word counts only where the reading took it for a name, or it has its capital."""
        keys = {name_key(name) for name in self.names}
        if any(name_key(name.text) in keys for name in fact.names):
            return True
        found = self.find_in(fact.said)
        return bool(found and (self.type != "person" or not found[0].islower() or len(found[0]) > 4))

    @property
    def close_relations(self) -> list[Relation]:
        return [relation for relation in self.relations if relation.added or not TYPES[relation.type].is_passing]

    @property
    def matters(self) -> bool:
        is_main = self.type == "interest" and any(
            f.importance >= MAIN_PURSUIT and f.kind == "interest" for f in self.facts
        )
        return bool(self.close_relations) or is_main or len(self.facts) >= FEWEST_FACTS


def subjects_of(wiki: Wiki, graph: KnowledgeGraph, chosen: Sequence[Fact], written: Sequence[Fact]) -> list[Subject]:
    """Without those whose page the user has deleted or put away. A private fact stays on its own page."""
    authorship, found = wiki.authorship(), dict[str, Subject]()
    public, leads = [fact for fact in chosen if not fact.is_private], [f for f in written if f.kind == LEAD]
    candidates = [*_entities(graph), *_interests(public)]
    for subject in candidates:
        subject.facts = [fact for fact in public if subject.is_named_in(fact)]
        keys = {name_key(name) for name in subject.names}
        subject.lead = next((lead for lead in leads if any(name_key(n.text) in keys for n in lead.names)), None)
    for subject in sorted((subject for subject in candidates if subject.matters), key=_prominence):
        name = f"{SUBJECT_FOLDERS[subject.type]}/{slugify(subject.title)}"
        subject.page = now = current_name(wiki, authorship, name)
        is_wanted = not is_archived(now) and (wiki.exists(now) or now not in authorship.pages)
        has_room = sum(other.type == subject.type for other in found.values()) < MOST_SUBJECTS[subject.type]
        if is_wanted and has_room and slugify(subject.title) and not MASK.search(subject.title):
            found.setdefault(name, subject)
    return list(found.values())


def entity_meant(graph: KnowledgeGraph, slugs: Collection[str]) -> Entity | None:
    """Whoever has a name with one of these slugs, or else is the only one with such a first name."""
    others = [entity for entity in graph.entities()[1:] if entity.is_named]
    whole = [entity for entity in others if any(slugify(name) in slugs for name in (entity.name, *entity.aliases))]
    people = (entity for entity in others if entity.type in ("person", "pet"))
    found = whole[:1] or [entity for entity in people if slugify(entity.name.split()[0]) in slugs]
    return found[0] if len(found) == 1 else None


def names_of(entity: Entity) -> tuple[str, ...]:
    given = entity.name.split()[:1] if entity.is_speaker else []
    return tuple(dict.fromkeys([entity.name, *entity.aliases, *given]))


def _entities(graph: KnowledgeGraph) -> Iterator[Subject]:
    persona = graph.persona.name
    sure = [relation for relation in graph.relations(persona) if relation.confidence >= LEAST_CONFIDENCE]
    added = [relation for relation in graph.relations() if relation.added]
    for entity in graph.entities()[1:400]:
        if entity.type in SUBJECT_FOLDERS and entity.is_named:
            own = [r for r in sure if r.other(persona) == entity.name]
            own += [r for r in added if entity.name in (r.subject, r.object) and r not in own]
            yield Subject(entity.type, names_of(entity), relations=own)


def _interests(facts: Sequence[Fact]) -> Iterator[Subject]:
    """ "Painting" and "oil paint" are one interest, under its most used name."""
    used = Counter(name.text.lower() for fact in facts for name in fact.names if name.type == "interest")
    spellings: dict[frozenset[str], list[str]] = {}
    for name in sorted(used, key=lambda name: (-used[name], -len(name), name)):
        if stems := terms(name):
            known = next((other for other in spellings if other <= stems or stems <= other), stems)
            spellings.setdefault(known, []).append(name)
    return (Subject("interest", tuple(names)) for names in spellings.values())


def _prominence(subject: Subject) -> tuple[bool, bool, float, str]:
    is_added = any(relation.added for relation in subject.relations)
    return not is_added, not subject.close_relations, -sum(fact.importance for fact in subject.facts), subject.title
