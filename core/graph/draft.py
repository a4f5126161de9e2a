"""The graph while its names are being merged and the user's corrections applied."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from likeness.core.facts.fact import PERSONA_MARK, Party, Tie
from likeness.core.facts.relations import TYPES, EntityType
from likeness.core.language.names import name_key
from likeness.core.privacy.cleared import Cleared, compose


@dataclass(eq=False)
class Node:
    name: Cleared
    type: EntityType
    aliases: list[Cleared] = field(default_factory=list)
    is_persona: bool = False
    is_speaker: bool = False
    is_named: bool = True
    merged_into: "Node | None" = None
    is_deleted: bool = False

    @property
    def root(self) -> "Node":
        node = self
        while node.merged_into:
            node = node.merged_into
        return node


@dataclass(eq=False)
class Link:
    """A distinct tie, between the nodes that its names stand for.

    `ended` is a date that the user gave, and `added` the id of their fact if the tie is theirs.
    """

    tie: Tie
    first: Node
    second: Node
    is_deleted: bool = False
    ended: str | None = None
    added: str = ""

    @property
    def subject(self) -> Node:
        return self.first.root

    @property
    def object(self) -> Node:
        return self.second.root

    @property
    def is_live(self) -> bool:
        gone = self.is_deleted or self.subject.is_deleted or self.object.is_deleted
        return not gone and self.subject is not self.object

    @property
    def key(self) -> tuple[str, str, str]:
        """Equal for links that are one relation."""
        return relation_key(self.subject, self.tie.type, self.object)


def relation_key(subject: Node, relation: str, other: Node) -> tuple[str, str, str]:
    first, second = (PERSONA_MARK if node.is_persona else name_key(node.name) for node in (subject, other))
    if TYPES[relation].symmetric and second < first:
        first, second = second, first
    return first, relation, second


class Draft:
    """`speakers` are the others who wrote, by the key of their name. One may have no node yet."""

    def __init__(self, persona_name: Cleared, speakers: Mapping[str, Cleared]) -> None:
        self.speakers = speakers
        self.persona = Node(persona_name, "person", is_persona=True, is_speaker=True)
        self.nodes = [self.persona]
        self.links: list[Link] = []
        self.deleted_events: set[str] = set()
        self._named = {PERSONA_MARK: self.persona, name_key(persona_name): self.persona}

    def named(self, name: str) -> Node | None:
        node = self._named.get(name_key(name))
        return node.root if node else None

    def node_for(self, name: str) -> Node | None:
        """Like `named`, but a speaker who has no node gets one."""
        if not self.named(name) and (speaker := self.speakers.get(name_key(name))):
            self.add(Node(speaker, "person", is_speaker=True))
        return self.named(name)

    def label(self, party: Party) -> Cleared:
        """The name under which a party is looked up."""
        if not party.whose:
            return party.name
        owner = self.persona.name if party.whose == PERSONA_MARK else party.whose
        return compose("{owner}'s {role}", owner=owner, role=party.name)

    def add(self, node: Node) -> Node:
        self.nodes.append(node)
        self._named[name_key(node.name)] = node
        return node

    def call(self, node: Node, names: Iterable[Cleared]) -> None:
        """Give a node other names."""
        for name in names:
            self._named[name_key(name)] = node
            if name_key(name) not in map(name_key, [node.name, *node.aliases]):
                node.aliases.append(name)

    def merge(self, node: Node, into: Node) -> None:
        node, into = node.root, into.root
        if node.is_persona:
            node, into = into, node
        if node is not into:
            node.merged_into = into
            into.is_speaker |= node.is_speaker
            self.call(into, [node.name, *node.aliases] if node.is_named else node.aliases)

    def rename(self, node: Node, name: Cleared) -> None:
        earlier, node.name = node.name, name
        node.aliases = [alias for alias in node.aliases if name_key(alias) != name_key(name)]
        self.call(node, [name, earlier] if node.is_named else [name])
        node.is_named = True

    def live_links(self) -> list[Link]:
        return [link for link in self.links if link.is_live]

    def live_nodes(self) -> list[Node]:
        return [node for node in self.nodes if not node.merged_into and not node.is_deleted]
