"""The tools that ask a graph: a persona's people and places, or the links between a research wiki's pages."""

from itertools import pairwise
from typing import Annotated

from pydantic import Field

from likeness.core.agents.view import Filter, Limit, Name, Offset, Record, View, window
from likeness.core.base.errors import BadInput
from likeness.core.base.progress import finish
from likeness.core.graph.elements import Relation
from likeness.core.graph.formats import entities_in, entity_record, event_record, relation_record
from likeness.core.usecases import graph_queries
from likeness.core.usecases.graph_queries import KnowledgeGraph
from likeness.core.usecases.reading import SMALL_BACKLOG, read_pending

MOST_CITATIONS = 3

AsOf = Annotated[Filter, Field(description="Only what held in 2024, 2024-03 or 2024-03-14. For a persona only.")]
About = Annotated[Filter, Field(description="A person, place or organisation; in a research wiki, a page.")]


def query_graph(view: View, entity: About = "", as_of: AsOf = "", offset: Offset = 0, limit: Limit = 30) -> Record:
    """List the relations of one entity, or of all. In a research wiki, entities are pages and relations are links."""
    if view.is_persona:
        graph = _graph(view)
        relations, rest = window(graph.relations(entity or None, as_of or None), offset, limit)
        entities = [entity_record(found) for found in entities_in(graph, relations)]
        return {"entities": entities, "relationships": [_relation(found) for found in relations]} | rest
    page = view.find(entity) if entity else ""
    links, rest = window([link for link in _links(view, as_of) if not page or page in link], offset, limit)
    pages = dict.fromkeys(name for link in links for name in link)
    return {
        "entities": [{"name": view.names[name], "type": "page"} | view.page_record(name) for name in pages],
        "relationships": [_link(view, *link) for link in links],
    } | rest


def find_path(view: View, start: Name, end: Name, as_of: AsOf = "") -> Record:
    """Find a shortest chain of relations between two entities. `path` is empty if nothing connects them."""
    if view.is_persona:
        way, relations = graph_queries.find_path(_graph(view), start, end, as_of or None)
        return {"path": [entity.name for entity in way], "relationships": [_relation(step) for step in relations]}
    links = _links(view, as_of)
    pages = graph_queries.shortest_chain(links, view.find(start), view.find(end))
    steps = [_link(view, *(pair if pair in links else pair[::-1])) for pair in pairwise(pages)]
    return {"path": [view.names[page] for page in pages], "relationships": steps}


def list_events(view: View, entity: About = "", offset: Offset = 0, limit: Limit = 50) -> Record:
    """List dated events in order: all those of one entity, or else the persona's timeline."""
    graph = _graph(view)
    events, rest = window(graph.events(entity) if entity else graph.timeline(), offset, limit)
    return {"events": [event_record(event) for event in events]} | rest


def _graph(view: View) -> KnowledgeGraph:
    finish(read_pending(view.wiki.evidence.dataset, view.settings, most=SMALL_BACKLOG))
    return graph_queries.read_graph(view.wiki)


def _relation(relation: Relation) -> Record:
    record: Record = relation_record(relation)
    return record | {"citations": record["citations"][:MOST_CITATIONS]}


def _links(view: View, as_of: str) -> list[tuple[str, str]]:
    if as_of:
        raise BadInput("The links of a research wiki have no dates.", hint="Leave as_of out.")
    links = graph_queries.page_links(view.wiki)
    return [(page, target) for page, targets in links.items() for target in sorted(targets)]


def _link(view: View, page: str, target: str) -> Record:
    return {"from": view.names[page], "to": view.names[target], "type": "links_to"}
