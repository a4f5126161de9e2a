"""The knowledge graph, ready to be asked: entities, dated and cited relations, and events."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches

import networkx as nx

from likeness.core.base.errors import NotFound
from likeness.core.facts.relations import TYPES, EntityType
from likeness.core.graph.assembly import entities_of, events_of
from likeness.core.graph.corrected import Corrected, corrected
from likeness.core.graph.elements import Citation, Entity, Event, Period, Relation
from likeness.core.language.dates import checked_date
from likeness.core.language.names import name_key
from likeness.core.language.terms import overlap, terms
from likeness.core.privacy.catalog import Catalog

__all__ = ["Citation", "Entity", "Event", "GraphStats", "KnowledgeGraph", "Period", "Relation", "load_graph"]

LEAST_ON_THE_TIMELINE = 0.45
MOST_ON_THE_TIMELINE = 400
SAME_EVENT = 0.65


@dataclass(frozen=True)
class GraphStats:
    entities: int
    relationships: int
    relationship_types: dict[str, int]
    confidence_distribution: dict[str, int]
    entity_types: dict[str, int]


def load_graph(catalog: Catalog) -> "KnowledgeGraph":
    """With the user's corrections and verdicts applied. The result needs the catalog no longer."""
    return graph_of(corrected(catalog))


def graph_of(known: Corrected) -> "KnowledgeGraph":
    return KnowledgeGraph(entities_of(known.draft), known.relations, events_of(known.draft, known.current.facts))


class KnowledgeGraph:
    """Methods take an entity or any name that `find` knows. `as_of` is a year, a month or a day in ISO form.

    `network` is the networkx graph: nodes are names with an `entity`, and edges are keyed by id with a `relation`.
    """

    def __init__(self, entities: list[Entity], relations: list[Relation], events: Sequence[Event] = ()) -> None:
        self.persona = next(entity for entity in entities if entity.is_persona)
        self.network: nx.MultiDiGraph[str] = nx.MultiDiGraph()
        self.network.add_nodes_from((entity.name, {"entity": entity}) for entity in entities)
        for relation in relations:
            self.network.add_edge(relation.subject, relation.object, relation.id, relation=relation)
        self._entities = sorted(entities, key=lambda e: (not e.is_persona, -self.network.degree(e.name), e.name))
        self._relations = sorted(relations, key=_prominence)
        self._names = {name_key(name): e for e in reversed(self._entities) for name in e.aliases}
        self._names |= {name_key(entity.name): entity for entity in entities}
        self._events = events

    @property
    def is_empty(self) -> bool:
        return len(self._entities) == 1

    def entities(self, entity_type: EntityType | None = None) -> list[Entity]:
        """The persona first, and then the best connected."""
        return [entity for entity in self._entities if entity_type in (None, entity.type)]

    def named(self, name: str) -> Entity | None:
        """By a whole name or alias, in any case."""
        return self._names.get(name_key(name))

    def find(self, name: str) -> Entity | None:
        """By name or alias in any case: exactly, or else the best of `matching`."""
        return self._names.get(name_key(name)) or next(iter(self.matching(name)), None)

    def matching(self, text: str) -> list[Entity]:
        """Those with a name that holds the text; first those where it starts a word."""
        if not (key := name_key(text)):
            return []
        held = [(entity, " " + " ".join(map(name_key, [entity.name, *entity.aliases]))) for entity in self._entities]
        found = [(f" {key}" not in names, entity) for entity, names in held if key in names]
        return [entity for _, entity in sorted(found, key=lambda pair: pair[0])]

    def entity(self, name: Entity | str, *, exactly: bool = False) -> Entity:
        """Like `find`, but one that is missing is an error."""
        if isinstance(name, Entity):
            name = name.name
        if found := self._names.get(name_key(name)) if exactly else self.find(name):
            return found
        near = self.matching(name) or [self._names[key] for key in get_close_matches(name_key(name), self._names)]
        names = ", ".join(dict.fromkeys(entity.name for entity in near[:3]))
        hint = f"Did you mean {names}?" if names else "`likeness kg --list` shows the names."
        raise NotFound(f"The graph has no entity called {name}.", hint=hint)

    def relation(self, relation_id: str) -> Relation:
        if found := next((relation for relation in self._relations if relation.id == relation_id), None):
            return found
        raise NotFound(f"The graph has no relation {relation_id}.", hint="`likeness kg --entity NAME` shows the ids.")

    def relations(self, entity: Entity | str | None = None, as_of: str | None = None) -> list[Relation]:
        """In either direction: family first, and mere talk last."""
        found = self._relations
        if entity is not None:
            name = self.entity(entity).name
            edges = [*self.network.out_edges(name, data="relation"), *self.network.in_edges(name, data="relation")]
            found = sorted((relation for *_, relation in edges), key=_prominence)
        when = checked_date(as_of) if as_of is not None else None
        return [relation for relation in found if when is None or relation.holds_on(when)]

    def neighbours(self, entity: Entity | str, as_of: str | None = None) -> list[Entity]:
        name = self.entity(entity).name
        others = dict.fromkeys(relation.other(name) for relation in self.relations(name, as_of))
        return [self.network.nodes[other]["entity"] for other in others]

    def between(self, first: Entity | str, second: Entity | str, as_of: str | None = None) -> list[Relation]:
        name, other = self.entity(first).name, self.entity(second).name
        return [relation for relation in self.relations(name, as_of) if relation.other(name) == other]

    def path(self, start: Entity | str, end: Entity | str, as_of: str | None = None) -> list[Entity]:
        """A shortest way in either direction, with both ends; empty if there is none."""
        source, target = self.entity(start).name, self.entity(end).name
        plain: nx.Graph[str] = nx.Graph((r.subject, r.object) for r in self.relations(as_of=as_of))
        plain.add_nodes_from([source, target])
        try:
            return [self.network.nodes[name]["entity"] for name in nx.shortest_path(plain, source, target)]
        except nx.NetworkXNoPath:
            return []

    def stats(self, as_of: str | None = None) -> GraphStats:
        relations = self.relations(as_of=as_of)
        present = {name for relation in relations for name in (relation.subject, relation.object)}
        entities = [] if self.is_empty else [e for e in self._entities if as_of is None or e.name in present]
        return GraphStats(
            entities=len(entities),
            relationships=len(relations),
            relationship_types=dict(Counter(relation.type for relation in relations).most_common()),
            confidence_distribution=dict(Counter(confidence_band(r.confidence) for r in relations).most_common()),
            entity_types=dict(Counter(entity.type for entity in entities).most_common()),
        )

    def events(self, entity: Entity | str | None = None, as_of: str | None = None) -> list[Event]:
        """In time order: everyone's, or one entity's."""
        name = self.entity(entity).name if entity is not None else None
        when = checked_date(as_of) if as_of is not None else None
        return [e for e in self._events if name in (None, e.who) and (not when or Period(e.date).covers(when))]

    def timeline(self) -> list[Event]:
        """The weightiest events that the persona tells of, in time order, and each once."""
        own = [event for event in self._events if event.citation.by_persona and event.weight >= LEAST_ON_THE_TIMELINE]
        chosen: set[str] = set()
        told: dict[str, list[frozenset[str]]] = defaultdict(list)
        for event in sorted(own, key=lambda event: -event.weight)[:MOST_ON_THE_TIMELINE]:
            words, that_month = terms(event.quote), told[event.date[:7]]
            if not any(overlap(words, other) >= SAME_EVENT for other in that_month):
                that_month.append(words)
                chosen.add(event.id)
        return [event for event in own if event.id in chosen]


def confidence_band(confidence: float) -> str:
    return "high" if confidence >= 0.8 else "medium" if confidence >= 0.6 else "low"


def _prominence(relation: Relation) -> tuple[int, str, str, str]:
    rank = len(TYPES) if relation.type == "talks_with" else list(TYPES).index(relation.type)
    return rank, relation.start or "", relation.subject, relation.object
