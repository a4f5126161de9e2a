"""Graphs from a few messages: as the selector reads them, or from facts that a test hands over."""

from dataclasses import dataclass

from likeness.core.base.progress import finish
from likeness.core.base.settings import Settings
from likeness.core.facts import upkeep as facts
from likeness.core.facts.fact import ALIAS, PERSONA_MARK, Fact, Party, Statement, Tie, cited, role_tie, voice_of
from likeness.core.facts.kinds import MENTION
from likeness.core.facts.passages import spots_of
from likeness.core.facts.relations import ROLES, TYPES
from likeness.core.facts.selector.reading import select
from likeness.core.facts.store import Store
from likeness.core.graph import upkeep as graph
from likeness.core.graph.knowledge_graph import load_graph
from likeness.core.privacy.catalog import Catalog
from support.datasets import add_source, chat, make_dataset

ME = PERSONA_MARK


def updated_graph(dataset):
    """After the selector has read whatever it had not."""
    with Catalog(dataset) as catalog:
        finish(select(catalog, Settings()))
    return stored_graph(dataset)


def stored_graph(dataset):
    """No message is read."""
    with Catalog(dataset) as catalog, dataset.writing():
        facts.update(catalog)
        graph.update(catalog)
        return load_graph(catalog)


def graph_from(messages, name="Ada"):
    return updated_graph(make_dataset(messages, name=name))


def told(graph, **filters):
    """The relations as sentences, without who merely talks with whom."""
    return {relation.sentence for relation in graph.relations(**filters) if relation.type != "talks_with"}


def tie(subject, kind, other=ME, **details):
    """`tie("Tom", "brother")`, `tie(ME, "lives_in", "Leeds", phase="begins")`. A role with no subject has no name."""
    if kind in ROLES:
        holder = Party(name=subject) if subject else Party(name=ROLES[kind].name, whose=other)
        made = role_tie(holder, kind, Party(name=other))
    else:
        there = Party(name=other, type="person" if kind == ALIAS else TYPES[kind].object_type)
        made = Tie(subject=Party(name=subject), type=kind, object=there)
    return {"tie": made, "confidence": 0.9, **details}


@dataclass
class Says:
    line: str
    ties: tuple
    day: str
    fields: dict


def says(line, *ties, day="2024-03-14", **fields):
    """A line of chat, the ties that it tells, and any other `fields` of its fact."""
    return Says(line, ties, day, fields)


def add_told(dataset, *rows, label="more", shelf="kept"):
    """Add the lines and their facts, and count them as read. Facts on the shelf `selected` go through its agreeing."""
    starts = (f"{row.day}T{8 + n // 60:02}:{n % 60:02}:00" for n, row in enumerate(rows))
    add_source(dataset, [chat(row.line, start=start)[0] for row, start in zip(rows, starts, strict=True)], label)
    store = Store(dataset)
    with Catalog(dataset) as catalog, dataset.writing():
        facts.update(catalog)
        messages = {f"{message.content} {message.timestamp[:10]}": message for message in catalog.messages()}
        getattr(store, shelf).add(
            _fact(dataset, messages[f"{row.line.split(': ', 1)[1]} {row.day}"], row)
            for row in rows
            if row.ties or row.fields
        )
        read = {"version": facts.SELECTOR_VERSION, "selected": catalog.bookmark().seq}
        store.save_progress(store.progress().model_copy(update=read))
        graph.update(catalog)
    return dataset


def told_dataset(*rows, name="Ada", slug="ada", shelf="kept"):
    return add_told(make_dataset(name=name, slug=slug), *rows, label="chat", shelf=shelf)


def told_graph(*rows, **options):
    return stored_graph(told_dataset(*rows, **options))


def _fact(dataset, message, row):
    source = cited(message, message.content)
    return Fact(
        **{"kind": MENTION, "importance": 0.8} | row.fields,
        id=dataset.keyed_hash("told", message.id)[:12],
        subject=voice_of(message),
        citations=(source,),
        spots=tuple(spots_of(dataset, message, message.content)),
        statements=tuple(Statement(**source.model_dump(), **details) for details in row.ties),
    )
