"""The graph for other programs: JSON records, GraphML and Mermaid."""

import re
from collections.abc import Sequence
from dataclasses import asdict

import networkx as nx

from likeness.core.base.text import one_line, printable
from likeness.core.graph.elements import Citation, Entity, Event, Relation
from likeness.core.graph.knowledge_graph import KnowledgeGraph

NOT_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")
SHAPES = {"person": "([{}])", "pet": "({})", "place": "[/{}/]", "organisation": "[{}]", "event": "{{{{{}}}}}"}


def entity_record(entity: Entity) -> dict[str, object]:
    return {"name": entity.name, "type": entity.type, "aliases": entity.aliases, "is_persona": entity.is_persona}


def relation_record(relation: Relation) -> dict[str, object]:
    """`from`, `to`, `type` and `timestamp` are the names that persona-knowledge gives them."""
    return {
        "id": relation.id,
        "from": relation.subject,
        "to": relation.object,
        "type": relation.type,
        "role": relation.role or None,
        "text": relation.sentence,
        "start": relation.start,
        "end": relation.end,
        "periods": [asdict(period) for period in relation.periods],
        "confidence": relation.confidence,
        "author": relation.author,
        "timestamp": relation.citations[0].timestamp if relation.citations else None,
        "citations": [_citation_record(citation) for citation in relation.citations],
    }


def event_record(event: Event) -> dict[str, object]:
    return {
        "id": event.id,
        "who": event.who,
        "date": event.date,
        "precision": event.precision,
        "planned": event.planned,
        "weight": event.weight,
        "author": event.author,
        "citation": _citation_record(event.citation),
    }


def entities_in(graph: KnowledgeGraph, relations: Sequence[Relation]) -> list[Entity]:
    names = {name for relation in relations for name in (relation.subject, relation.object)}
    return [entity for entity in graph.entities() if entity.name in names]


def as_graphml(entities: Sequence[Entity], relations: Sequence[Relation]) -> str:
    network: nx.MultiDiGraph[str] = nx.MultiDiGraph()
    ids = {entity.name: f"n{number}" for number, entity in enumerate(entities)}
    for entity in entities:
        aliases = _plain("; ".join(entity.aliases))
        network.add_node(ids[entity.name], label=_plain(entity.name), type=entity.type, aliases=aliases)
    for relation in relations:
        network.add_edge(
            ids[relation.subject],
            ids[relation.object],
            relation.id,
            label=relation.label,
            type=relation.type,
            start=_plain(relation.start or ""),
            end=_plain(relation.end or ""),
            confidence=relation.confidence,
            citations=_plain(" ".join(citation.message_id for citation in relation.citations)),
        )
    return "\n".join(['<?xml version="1.0" encoding="utf-8"?>', *nx.generate_graphml(network)])


def as_mermaid(entities: Sequence[Entity], relations: Sequence[Relation]) -> str:
    """A relation that is over has a dotted arrow."""
    ids = {entity.name: f"n{number}" for number, entity in enumerate(entities)}
    nodes = [f"  {ids[e.name]}{SHAPES[e.type].format(_mermaid_text(e.name))}" for e in entities]
    edges = [
        f"  {ids[r.subject]} {'-.->' if r.is_over else '-->'}|{_mermaid_text(r.label)}| {ids[r.object]}"
        for r in relations
    ]
    return "\n".join(["flowchart LR", *nodes, *edges])


def _citation_record(citation: Citation) -> dict[str, object]:
    return {
        "id": citation.message_id,
        "timestamp": citation.timestamp,
        "speaker": citation.speaker,
        "quote": citation.quote,
    }


def _plain(text: str) -> str:
    return NOT_XML.sub("", one_line(printable(text)))


def _mermaid_text(text: str) -> str:
    """In quotes, with every sign that Mermaid or HTML could obey written as its number."""
    return '"' + re.sub(r"[^\w .,-]", lambda found: f"#{ord(found[0])};", _plain(text)) + '"'
