"""Ask a graph: a persona's people and places, or the links between a research wiki's pages."""

from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

import networkx as nx

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import BadInput
from likeness.core.base.files import write_text
from likeness.core.base.progress import Work, finish
from likeness.core.graph.elements import Entity, Relation
from likeness.core.graph.formats import as_graphml, as_mermaid
from likeness.core.graph.knowledge_graph import KnowledgeGraph, load_graph
from likeness.core.privacy.outgoing import OutgoingCatalog
from likeness.core.usecases.leaving import prepare_to_leave
from likeness.core.usecases.wikis import Subject, Wiki, bring_up_to_date, catalog_of, opened_wiki

__all__ = ["KnowledgeGraph", "find_path", "page_links", "read_graph", "save_graph", "shared_graph", "shortest_chain"]

WRITERS = {".graphml": as_graphml, ".mmd": as_mermaid}


def read_graph(subject: Dataset | Wiki) -> KnowledgeGraph:
    """Of the messages that have been read, with the user's corrections and without what they have rejected."""
    finish(bring_up_to_date(subject))
    with opened_wiki(subject) as wiki:
        catalog = catalog_of(wiki)
        assert catalog
        return load_graph(catalog)


def shared_graph(dataset: Dataset) -> Work[KnowledgeGraph]:
    """For another program: without what rests only on withheld messages."""
    yield from prepare_to_leave(dataset)
    with OutgoingCatalog(dataset) as catalog:
        return load_graph(catalog)


def find_path(
    graph: KnowledgeGraph, start: str, end: str, as_of: str | None = None
) -> tuple[list[Entity], list[Relation]]:
    """The entities on a shortest way, with both ends, and a relation for each step. Empty if there is no way."""
    way = graph.path(start, end, as_of)
    return way, [graph.between(one, other, as_of)[0] for one, other in pairwise(way)]


def page_links(subject: Subject | Wiki) -> dict[str, set[str]]:
    """Each content page, with the others that it links to."""
    with opened_wiki(subject) as wiki:
        return wiki.link_graph()


def shortest_chain(links: Iterable[tuple[str, str]], start: str, end: str) -> list[str]:
    """Along the links in either direction, with both ends. Empty if there is none."""
    try:
        return list(nx.shortest_path(nx.Graph(list(links)), start, end))
    except (nx.NetworkXNoPath, nx.NodeNotFound):
        return []


def save_graph(dataset: Dataset, path: Path, as_of: str | None = None) -> Work[Path]:
    """To a new file, in the format that its ending names."""
    if path.suffix.lower() not in WRITERS:
        raise BadInput("That name has no known format.", hint="End it in .graphml or .mmd.")
    if path.exists():
        raise BadInput(f"{path.name} is there already.", hint="Give a new name.")
    graph = yield from shared_graph(dataset)
    write_text(path, WRITERS[path.suffix.lower()](graph.entities(), graph.relations(as_of=as_of)) + "\n")
    return path.absolute()
