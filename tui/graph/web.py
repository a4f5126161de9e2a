"""What the Graph pane walks: a persona's entities and relations, or a research wiki's pages and links."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path

from likeness.core.base.dataset import Dataset
from likeness.core.facts.relations import TYPES
from likeness.core.graph.elements import Event, Relation
from likeness.core.usecases.graph_queries import KnowledgeGraph, page_links, read_graph, shortest_chain
from likeness.core.usecases.topic_marks import Marks, load_marks

PAGE = "page"


@dataclass(frozen=True, slots=True)
class Edge:
    """As seen from one of its ends. A link between pages has no `relation`."""

    other: str
    kind: str
    label: str
    outgoing: bool
    relation: Relation | None = None
    is_over: bool = False

    @property
    def key(self) -> tuple[str, bool, str]:
        """What stays the same from one date to another."""
        return self.other, self.outgoing, self.relation.type if self.relation else ""

    def holds_on(self, when: str | None) -> bool:
        return when is None or self.relation is None or self.relation.holds_on(when)

    def as_of(self, when: str | None) -> "Edge":
        """On a date when it held, an edge that has ended since reads as it did then."""
        return replace(self, label=self.relation.label, is_over=False) if when and self.relation else self


@dataclass
class Web:
    """`kinds` has every name with its type, the best connected first."""

    kinds: dict[str, str] = field(default_factory=dict)
    edges: defaultdict[str, list[Edge]] = field(default_factory=lambda: defaultdict(list))
    graph: KnowledgeGraph | None = None
    story: list[Event] = field(default_factory=list)
    marks: Marks = field(default_factory=Marks)

    def join(self, subject: str, label: str, other: str, relation: Relation | None = None) -> None:
        is_over = relation is not None and relation.is_over
        self.edges[subject].append(Edge(other, self.kinds[other], label, True, relation, is_over))
        self.edges[other].append(Edge(subject, self.kinds[subject], label, False, relation, is_over))

    def around(self, name: str, when: str | None, kind: str | None) -> list[Edge]:
        edges = self.edges.get(name, ())
        return [edge.as_of(when) for edge in edges if edge.holds_on(when) and kind in {None, edge.kind}]

    def dates_of(self, name: str) -> list[str]:
        """When one of its relations begins or ends."""
        periods = (period for edge in self.edges.get(name, ()) if edge.relation for period in edge.relation.periods)
        return sorted({date for period in periods for date in (period.start, period.end) if date})

    def aliases_of(self, name: str) -> tuple[str, ...]:
        return self.graph.entity(name, exactly=True).aliases if self.graph else ()

    def now_called(self, name: str) -> str | None:
        """A name outlives a rename or a merge as an alias."""
        if name in self.kinds:
            return name
        found = self.graph.find(name) if self.graph else None
        return found.name if found and name in found.aliases else None

    def path(self, start: str, end: str, when: str | None) -> list[Edge]:
        """The edges of a shortest way; none if there is no way."""
        usable = {
            (name, edge.other): edge
            for name, edges in self.edges.items()
            for edge in edges[::-1]
            if edge.holds_on(when)
        }
        return [usable[step] for step in pairwise(shortest_chain(usable, start, end))]

    def events_of(self, name: str) -> list[Event]:
        """The persona's are the weightiest only, as on the timeline page."""
        if self.graph is None:
            return []
        return self.story if name == self.graph.persona.name else self.graph.events(name)


def load_web(dataset: Dataset | None, research: Path | None) -> Web:
    if research:
        links = page_links(research)
        web = Web(dict.fromkeys(links, PAGE))
        for name, targets in links.items():
            for target in sorted(targets):
                if name not in links.get(target, ()):
                    web.join(name, "links to", target)
                elif name < target:
                    web.join(name, "both ways", target)
        web.kinds = dict.fromkeys(sorted(links, key=lambda name: -len(web.edges[name])), PAGE)
        return web
    if dataset is None:
        return Web()
    graph = read_graph(dataset)
    web = Web({entity.name: entity.type for entity in graph.entities()}, graph=graph, story=graph.timeline())
    web.marks = load_marks(dataset)
    related: set[frozenset[str]] = set()
    for relation in graph.relations():
        ends = frozenset((relation.subject, relation.object))
        if relation.type != "talks_with" or ends not in related:  # That siblings talk goes without saying.
            label = TYPES[relation.type].past if relation.is_over and not relation.role else relation.label
            web.join(relation.subject, label, relation.object, relation)
        related.add(ends)
    return web
