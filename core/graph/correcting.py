"""Correcting the graph. Each function takes the write lock, and its correction can be undone."""

from collections.abc import Iterable
from typing import cast, get_args

from likeness.core.base.errors import BadInput, NotFound
from likeness.core.base.files import now
from likeness.core.base.text import one_line, printable
from likeness.core.facts.fact import PERSONA_MARK
from likeness.core.facts.relations import TYPES, EntityType
from likeness.core.graph.edits import Correction, Triple, load_corrections, save_corrections
from likeness.core.graph.elements import Entity, Relation
from likeness.core.graph.knowledge_graph import KnowledgeGraph, load_graph
from likeness.core.graph.upkeep import recount
from likeness.core.language.dates import checked_date
from likeness.core.language.names import name_key
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared
from likeness.core.privacy.past_erasures import allow_again

LONGEST_NAME = 120


def merge(catalog: Catalog, name: str, into: str) -> Correction:
    """Two entities are one. The first one's name becomes an alias."""
    first, second = _two(catalog, name, into)
    return record(catalog, Correction(action="merge", entity=first, name=second))


def keep_apart(catalog: Catalog, name: str, other: str) -> Correction:
    """Two people are not one, so merging them is not suggested again."""
    first, second = _two(catalog, name, other)
    return record(catalog, Correction(action="keep apart", entity=first, name=second))


def split(catalog: Catalog, name: str, new_name: str, relation_ids: Iterable[str] = ()) -> Correction:
    """One entity is two. The new one takes these relations, and if its name was an alias, all said under that."""
    graph = load_graph(catalog)
    entity, typed = graph.entity(name, exactly=True), typed_name(catalog, new_name)
    relations = [graph.relation(relation_id) for relation_id in relation_ids]
    if name_key(typed) == name_key(entity.name):
        raise BadInput("The second one needs a name of its own.", hint="Add a surname, or a word in brackets.")
    if any(entity.name not in (relation.subject, relation.object) for relation in relations):
        raise BadInput(f"One of those relations is not {entity.name}'s.", hint="`likeness kg --entity` shows the ids.")
    if not relations and name_key(typed) not in map(name_key, entity.aliases):
        raise BadInput(
            f"Nothing would move to {typed}.", hint=f"Give another name of {entity.name}, or relations to move."
        )
    triples = tuple(_triple(graph, relation) for relation in relations)
    return record(catalog, Correction(action="split", entity=lasting_name(entity), name=typed, relations=triples))


def rename(catalog: Catalog, name: str, new_name: str) -> Correction:
    """The old name stays as an alias."""
    graph = load_graph(catalog)
    entity, typed = _known(catalog, graph, name), typed_name(catalog, new_name)
    if (taken := graph.named(typed)) and lasting_name(taken) != entity:
        raise BadInput(
            f"{typed} already names someone or something else.", hint="Merge the two, or choose another name."
        )
    return record(catalog, Correction(action="rename", entity=entity, name=typed))


def retype(catalog: Catalog, name: str, entity_type: str) -> Correction:
    entity = load_graph(catalog).entity(name, exactly=True)
    if entity_type not in get_args(EntityType):
        raise BadInput("That is not a type.", hint=f"Choose from {', '.join(get_args(EntityType))}.")
    kind = cast(EntityType, entity_type)
    return record(catalog, Correction(action="retype", entity=lasting_name(entity), entity_type=kind))


def end(catalog: Catalog, relation_id: str, date: str) -> Correction:
    """The relation held until this year, month or day."""
    graph, date = load_graph(catalog), checked_date(date)
    relation = graph.relation(relation_id)
    if TYPES[relation.type].span == "moment":
        raise BadInput("That happened at one time, so it has no end.", hint="Delete it if it is wrong.")
    if relation.start and relation.periods[0].start_is_stated and date < relation.start[: len(date)]:
        raise BadInput(f"It began on {relation.start}, so it cannot end before.", hint="Give a later date.")
    return record(catalog, Correction(action="end", relations=(_triple(graph, relation),), date=date))


def delete(catalog: Catalog, target: str) -> Correction:
    """Hide a relation or an event, given by its id, or an entity and all its relations. The messages stay."""
    graph = load_graph(catalog)
    if relation := next((relation for relation in graph.relations() if relation.id == target), None):
        triples = (_triple(graph, relation),)
        return record(catalog, Correction(action="delete", relations=triples, event=relation.added or None))
    if any(event.id == target for event in graph.events()):
        return record(catalog, Correction(action="delete", event=target))
    entity = graph.entity(target, exactly=True)
    if entity.is_persona:
        raise BadInput("The persona cannot be deleted from their own graph.", hint="Delete single relations instead.")
    return record(catalog, Correction(action="delete", entity=entity.name))


def history(catalog: Catalog) -> list[Correction]:
    """The oldest first."""
    return load_corrections(catalog.dataset)


def undo(catalog: Catalog, number: int | None = None) -> Correction:
    """Take back the correction with this number, or the latest."""
    with catalog.dataset.writing():
        corrections = history(catalog)
        chosen = next((c for c in reversed(corrections) if number in (None, c.number)), None)
        if chosen is None:
            what = "There is no correction to undo." if number is None else f"There is no correction {number}."
            raise NotFound(what, hint="`likeness kg corrections` lists them.")
        save_corrections(catalog.dataset, [correction for correction in corrections if correction is not chosen])
        recount(catalog)
    return chosen


def record(catalog: Catalog, correction: Correction) -> Correction:
    with catalog.dataset.writing():
        earlier = history(catalog)
        number = max((other.number for other in earlier), default=0) + 1
        correction = correction.model_copy(update={"number": number, "made_at": now()})
        allow_again(catalog.dataset, correction.text if correction.added else correction.name or "")
        save_corrections(catalog.dataset, [*earlier, correction])
        recount(catalog)
    return correction


def typed_name(catalog: Catalog, typed: str) -> Cleared:
    name = one_line(printable(typed.encode(errors="replace").decode()))
    if not name_key(name) or len(name) > LONGEST_NAME or name_key(name) == PERSONA_MARK:
        raise BadInput("That cannot be a name.", hint=f"Give one of 1 to {LONGEST_NAME} characters.")
    return catalog.gate.clear(name)


def lasting_name(entity: Entity) -> Cleared:
    return PERSONA_MARK if entity.is_persona else entity.name


def _two(catalog: Catalog, name: str, other: str) -> tuple[Cleared, Cleared]:
    graph = load_graph(catalog)
    first, second = _known(catalog, graph, name), _known(catalog, graph, other)
    if first == second:
        raise BadInput(f"{name} and {other} are one already.", hint="Give two different names.")
    return first, second


def _known(catalog: Catalog, graph: KnowledgeGraph, name: str) -> Cleared:
    """Someone who wrote counts even if the graph knows nothing of them."""
    speakers = (own.name for own in catalog.speakers() if not own.is_persona and name_key(own.name) == name_key(name))
    speaker = None if graph.named(name) else next(speakers, None)
    return speaker or lasting_name(graph.entity(name, exactly=True))


def _triple(graph: KnowledgeGraph, relation: Relation) -> Triple:
    subject, other = graph.entity(relation.subject), graph.entity(relation.object)
    return Triple(subject=lasting_name(subject), type=relation.type, object=lasting_name(other))
