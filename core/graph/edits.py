"""The user's corrections as they are stored, and what each does to a draft of the graph.

They name entities and relations, not lines of a file, so they hold after a rebuild and for ties found later.
"""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from likeness.core.base.dataset import Dataset
from likeness.core.base.files import read_json
from likeness.core.base.inventory import save_listed
from likeness.core.facts.fact import PERSONA_MARK
from likeness.core.facts.relations import TYPES, EntityType
from likeness.core.graph.draft import Draft, Link, Node, relation_key
from likeness.core.language.names import name_key
from likeness.core.privacy.cleared import Cleared, compose

Action = Literal["merge", "split", "rename", "retype", "end", "delete"]


class Triple(BaseModel, frozen=True):
    subject: Cleared
    type: str
    object: Cleared


class Correction(BaseModel, frozen=True):
    """`name` is the entity to merge into, or the new name. `event` is an event's id."""

    number: int = 0
    made_at: str = ""
    action: Action
    entity: Cleared | None = None
    name: Cleared | None = None
    entity_type: EntityType | None = None
    relations: tuple[Triple, ...] = ()
    date: str | None = None
    event: str | None = None

    @property
    def text(self) -> str:
        """All the names in it."""
        ends = [name for triple in self.relations for name in (triple.subject, triple.object)]
        return "\n".join([self.entity or "", self.name or "", *ends]).replace(PERSONA_MARK, "")

    def __str__(self) -> str:
        relations = "; ".join(f"{triple.subject} {triple.type} {triple.object}" for triple in self.relations)
        said = {
            "merge": f"Merged {self.entity} into {self.name}",
            "split": f"Split {self.name} from {self.entity}",
            "rename": f"Renamed {self.entity} to {self.name}",
            "retype": f"Set the type of {self.entity} to {self.entity_type}",
            "end": f"Ended {relations} on {self.date}",
            "delete": f"Deleted {self.entity or relations or f'the event {self.event}'}",
        }
        return said[self.action].replace(PERSONA_MARK, "the persona")


class Corrections(BaseModel):
    corrections: list[Correction] = []


def corrections_path(dataset: Dataset) -> Path:
    return dataset.graph / "corrections.json"


def load_corrections(dataset: Dataset) -> list[Correction]:
    return read_json(corrections_path(dataset), Corrections).corrections


def save_corrections(dataset: Dataset, corrections: list[Correction]) -> None:
    save_listed(
        dataset,
        corrections_path(dataset),
        Corrections(corrections=corrections).model_dump(exclude_defaults=True, mode="json"),
    )


def is_grounded(draft: Draft, correction: Correction) -> bool:
    """Whether all the entities that it takes for granted are there."""
    names = [correction.entity, correction.name if correction.action == "merge" else None]
    names += [name for triple in correction.relations for name in (triple.subject, triple.object)]
    return all(draft.named(name) for name in names if name)


def apply(draft: Draft, correction: Correction) -> bool:
    """False if what it names is not in the graph, or no longer."""
    links = _links(draft, correction.relations)
    if correction.event:
        draft.deleted_events.add(correction.event)
        return True
    if correction.entity is None:
        for link in links:
            link.is_deleted |= correction.action == "delete"
            link.ended = correction.date
        return bool(links)
    if not (node := draft.named(correction.entity)):
        return False
    name = correction.name or compose("")
    other = draft.named(name)
    if correction.action == "delete":
        node.is_deleted = not node.is_persona
    elif correction.action == "retype":
        node.type = correction.entity_type or node.type
    elif correction.action == "split":
        _split(draft, node, name, links)
    elif other and other is not node and not other.is_deleted:
        draft.merge(node, other)
    elif correction.action == "rename" or not other:
        draft.rename(node, name)
    return True


def _links(draft: Draft, triples: tuple[Triple, ...]) -> list[Link]:
    keys = set()
    for triple in triples:
        subject, other = draft.named(triple.subject), draft.named(triple.object)
        if subject and other and triple.type in TYPES:
            keys.add(relation_key(subject, triple.type, other))
    types = {triple.type for triple in triples}
    return [link for link in draft.links if link.tie.type in types and link.key in keys]


def _split(draft: Draft, node: Node, name: Cleared, chosen: list[Link]) -> None:
    """The new entity takes the chosen relations, and whatever was said under its name."""
    key = name_key(name)
    node.aliases = [alias for alias in node.aliases if name_key(alias) != key]
    other = draft.named(name)
    if other is None or other is node or other.is_deleted:
        was_speaker = any(n.is_speaker and name_key(n.name) == key for n in draft.nodes)
        other = draft.add(Node(name, node.type, is_speaker=was_speaker))
    for link in draft.links:
        if link.subject is node and (link in chosen or name_key(link.tie.subject.name) == key):
            link.first = other
        elif link.object is node and (link in chosen or name_key(link.tie.object.name) == key):
            link.second = other
