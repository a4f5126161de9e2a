"""The user's corrections as they are stored, and what each does to a draft of the graph.

They name entities and relations, not lines of a file, so they hold after a rebuild and for ties found later.
"""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import BaseModel

from likeness.core.base.dataset import Dataset
from likeness.core.base.files import read_json
from likeness.core.base.inventory import save_listed
from likeness.core.facts.fact import NOTHING, PERSONA_MARK, USER, Party, Tie, holder_of
from likeness.core.facts.kinds import MENTION
from likeness.core.facts.relations import TYPES, EntityType
from likeness.core.graph.draft import Draft, Link, Node, relation_key
from likeness.core.graph.elements import Period, Relation
from likeness.core.language.names import name_key
from likeness.core.privacy.cleared import Cleared, compose

Action = Literal["merge", "split", "rename", "retype", "end", "delete", "add", "keep apart"]
Named = TypeVar("Named", bound=BaseModel)
BATCH = "correction "


class Triple(BaseModel, frozen=True):
    subject: Cleared
    type: str
    object: Cleared


class Addition(BaseModel, frozen=True):
    """A fact of the user's own: their `text`, or else a relation's `tie`, or else the `quote` from the message."""

    id: str
    kind: str = MENTION
    page: str = ""
    text: Cleared = NOTHING
    message_id: str = ""
    quote: Cleared = NOTHING
    tie: Tie | None = None
    since: str | None = None
    until: str | None = None
    is_over: bool = False

    def sentence(self, persona: Cleared, tie: Tie) -> Cleared:
        first, second = (persona if end.name == PERSONA_MARK else end.name for end in (tie.subject, tie.object))
        periods = (Period(is_over=self.is_over),)
        return Relation("", first, tie.type, second, None, None, 1, USER, (), tie.role, periods).sentence

    def __str__(self) -> str:
        return self.sentence(PERSONA_MARK, self.tie) if self.tie else self.text or self.quote


class Correction(BaseModel, frozen=True):
    """`name` is the other entity, or the new name. `event` is the id of a fact that is deleted."""

    number: int = 0
    made_at: str = ""
    action: Action
    entity: Cleared | None = None
    name: Cleared | None = None
    entity_type: EntityType | None = None
    relations: tuple[Triple, ...] = ()
    date: str | None = None
    event: str | None = None
    added: Addition | None = None

    @property
    def text(self) -> str:
        """All the names and words in it."""
        ends = [name for triple in self.relations for name in (triple.subject, triple.object)]
        own = [str(self.added), self.added.quote, self.added.page] if self.added else []
        return "\n".join([self.entity or "", self.name or "", *ends, *own]).replace(PERSONA_MARK, "")

    @property
    def batch(self) -> str:
        """Of the wiki's revisions that carry it out. A number is used again after an undo."""
        return f"{BATCH}{self.number} {self.made_at}"

    def with_names(self, now: Mapping[str, Cleared]) -> "Correction":
        """`now` gives the new name for each that has changed."""

        def renamed(named: Named, *fields: str) -> Named:
            return named.model_copy(update={key: now[old] for key in fields if (old := getattr(named, key)) in now})

        added = self.added
        if added and (tie := added.tie):
            ends = {"subject": renamed(tie.subject, "name"), "object": renamed(tie.object, "name")}
            added = added.model_copy(update={"tie": tie.model_copy(update=ends)})
        relations = tuple(renamed(triple, "subject", "object") for triple in self.relations)
        return renamed(self, "entity", "name").model_copy(update={"relations": relations, "added": added})

    def as_record(self) -> dict[str, object]:
        return {**self.model_dump(include={"number", "made_at", "action"}), "text": str(self)}

    def __str__(self) -> str:
        return self.worded("the persona")

    def worded(self, persona: str) -> str:
        relations = "; ".join(
            f"{t.subject} {TYPES[t.type].present if t.type in TYPES else t.type} {t.object}" for t in self.relations
        )
        said = {
            "merge": f"Merged {self.entity} into {self.name}",
            "split": f"Split {self.name} from {self.entity}",
            "rename": f"Renamed {self.entity} to {self.name}",
            "retype": f"Set the type of {self.entity} to {self.entity_type}",
            "end": f"Ended {relations} on {self.date}",
            "delete": f"Deleted {self.entity or relations or f'the event {self.event}'}",
            "add": f"Added: {self.added}".rstrip("."),
            "keep apart": f"Kept {self.entity} and {self.name} apart",
        }
        return said[self.action].replace(PERSONA_MARK, persona)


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


def deleted_facts(corrections: Iterable[Correction]) -> set[str]:
    return {correction.event for correction in corrections if correction.event}


def is_grounded(draft: Draft, correction: Correction) -> bool:
    """Whether all the entities that it takes for granted are there."""
    names = [correction.entity, correction.name if correction.action in ("merge", "keep apart") else None]
    names += [name for triple in correction.relations for name in (triple.subject, triple.object)]
    return all(draft.node_for(name) for name in names if name)


def apply(draft: Draft, correction: Correction) -> bool:
    """False if what it names is not in the graph, or no longer."""
    links = _links(draft, correction.relations)
    if correction.added and correction.added.tie:
        _add(draft, correction.added.tie, correction.added.id)
    if correction.action in ("add", "keep apart"):
        return True
    if correction.event and not correction.relations:
        draft.deleted_events.add(correction.event)
        return True
    if correction.entity is None:
        for link in links:
            link.is_deleted |= correction.action == "delete"
            link.ended = correction.date
        return bool(links or correction.event)
    if not (node := draft.node_for(correction.entity)):
        return False
    name = correction.name or compose("")
    other = draft.node_for(name) if correction.action == "merge" else draft.named(name)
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


def _add(draft: Draft, tie: Tie, addition: str) -> None:
    """The user's word goes before the reading's, and before what they deleted earlier."""

    def node(party: Party) -> Node:
        found = draft.node_for(party.name)
        if not found or found.is_deleted:
            return draft.add(Node(party.name, party.type, is_speaker=bool(found and found.is_speaker)))
        if party.type == "pet" and not found.is_speaker:
            found.type = party.type
        return found

    draft.links.append(link := Link(tie, node(tie.subject), node(tie.object), added=addition))
    holder, owner = (link.subject, link.object) if holder_of(tie) is tie.subject else (link.object, link.subject)
    alike = [other for other in draft.live_links() if tie.role and other.tie.role == tie.role]
    others = {end for other in alike if owner in (other.subject, other.object) for end in (other.subject, other.object)}
    others -= {holder, owner}
    if len(others) == 1 and not (unnamed := others.pop()).is_named:  # "Ada's cat" has a name now.
        draft.merge(unnamed, holder)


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
