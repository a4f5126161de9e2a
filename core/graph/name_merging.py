"""Which names are one entity, and which one name is two. When in doubt they stay apart: merging is one key."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from likeness.core.base.message import OWNER
from likeness.core.facts.fact import ALIAS, MENTIONED, PERSONA_MARK, Party, Tie
from likeness.core.facts.relations import KINSHIP, ROLES
from likeness.core.graph.contact_names import name_speakers, namings, personas_names
from likeness.core.graph.draft import Draft, Link, Node
from likeness.core.graph.edits import Correction
from likeness.core.language.names import GIVEN_NAMES, TITLES, name_key, nicknames
from likeness.core.privacy.address_books import load_contacts
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared, compose

TYPE_RANK = ("pet", "person", "organisation", "event", "place")
"""If readings disagree, the earlier type wins: "my friend Paris" is surer than "I visited Paris"."""


def draft_from(catalog: Catalog, ties: Iterable[Tie], corrections: Sequence[Correction]) -> Draft:
    """The result does not depend on the order of the ties. The corrections are what no card may undo."""
    ties = sorted(set(ties), key=lambda tie: (_rank(tie), tie.names, tie.type, tie.role))
    speakers = [speaker for speaker in catalog.speakers() if speaker.name and speaker.name != OWNER]
    others = {name_key(speaker.name): speaker.name for speaker in speakers if not speaker.is_persona}
    draft = Draft(catalog.persona_name, others)
    draft.call(draft.persona, [s.name for s in speakers if s.is_persona and name_key(s.name) not in others])
    name_speakers(draft, named := namings(catalog, load_contacts(catalog.dataset), corrections))
    builder = _Builder(catalog, draft, others)
    if named:
        builder.know_contacts([naming.name for naming in named], personas_names(catalog, corrections))
    for tie in ties:
        builder.take(tie)
    _merge_short_names(draft)
    _merge_unnamed(draft)
    return draft


def _rank(tie: Tie) -> int:
    """Aliases first, and then the closest kin, who keep the plain name if two people share one."""
    order = (ALIAS, "parent_of", "sibling_of", "spouse_of", "relative_of")
    return order.index(tie.type) if tie.type in order else len(order)


class _Builder:
    def __init__(self, catalog: Catalog, draft: Draft, speakers: dict[str, Cleared]) -> None:
        self.catalog, self.draft, self.speakers = catalog, draft, speakers
        self.kin: dict[tuple[Node, Node], str] = {}
        self.by_given_name: dict[str, list[Cleared]] = defaultdict(list)
        for key, name in [*speakers.items(), (name_key(draft.persona.name), PERSONA_MARK)]:
            self.by_given_name[key.partition(" ")[0]].append(name)

    def know_contacts(self, names: list[Cleared], personas: set[str]) -> None:
        """ "Ben" is the Ben Roy of a card too, if no other Ben writes."""
        for name in names:
            if (given := name_key(name).partition(" ")[0]) not in personas:
                node, known = self.draft.named(name), self.by_given_name[given]
                known[:] = [*(other for other in known if self.draft.named(other) is not node), name]

    def take(self, tie: Tie) -> None:
        if tie.type == MENTIONED:
            self.node(tie.object)
        elif tie.type == ALIAS:
            self._take_alias(tie)
        elif tie.role:
            self._take_role(tie)
        else:
            link = Link(tie, self.node(tie.subject), self.node(tie.object))
            if _may_be(link.object, tie.object):
                self.draft.links.append(link)

    def node(self, party: Party) -> Node:
        name = self.draft.label(party)
        key = name_key(name)
        if not (node := self.draft.named(name)):
            namesakes = self.by_given_name.get(key, []) if party.type == "person" and key not in self.speakers else []
            if len(namesakes) == 1 and name_key(namesakes[0]) != key:
                node = self.node(Party(name=namesakes[0]))
                self.draft.call(node, [self._spelled(name)])
            else:
                spelled = self.speakers.get(key) or (name if party.whose else self._spelled(name))
                node = self.draft.add(Node(spelled, party.type, [], False, key in self.speakers, not party.whose))
        if not node.is_speaker and TYPE_RANK.index(party.type) < TYPE_RANK.index(node.type):
            node.type = party.type
        return node

    def _spelled(self, name: Cleared) -> Cleared:
        return (
            self.catalog.gate.clear(name.upper() if name in ("uk", "usa", "nyc") else name.title())
            if name.islower()
            else name
        )

    def _take_alias(self, tie: Tie) -> None:
        node, key = self.node(tie.subject), name_key(tie.object.name)
        if key not in self.speakers and not self.draft.named(key):
            self.draft.call(node, [self._spelled(tie.object.name)])

    def _take_role(self, tie: Tie) -> None:
        role = ROLES[tie.role]
        held, owned = (tie.object, tie.subject) if role.holder_is_object else (tie.subject, tie.object)
        owner, holder = self.node(owned), self.node(held)
        bond = role.type + (role.name if role.type == "relative_of" else str(role.holder_is_object))
        is_other_kin = role.type in KINSHIP and self.kin.setdefault((holder, owner), bond) != bond
        if holder is owner or is_other_kin or (held.type == "pet" and holder.is_speaker):
            name = compose(f"{{name}} ({role.name})", name=self._spelled(self.draft.label(held)))
            holder = self.draft.named(name) or self.draft.add(Node(name, held.type))
        self.draft.links.append(Link(tie, *((owner, holder) if role.holder_is_object else (holder, owner))))


def _may_be(node: Node, party: Party) -> bool:
    """Nobody lives in a person."""
    return (node.type in ("person", "pet")) == (party.type in ("person", "pet"))


def _holders(draft: Draft, *, by_role: bool) -> dict[tuple[Node, str], list[Node]]:
    """For each entity and type of relation or role, those at the other end."""
    found: dict[tuple[Node, str], dict[Node, None]] = defaultdict(dict)
    for link in draft.live_links():
        if link.tie.role:
            is_object = ROLES[link.tie.role].holder_is_object
            holder, owner = (link.object, link.subject) if is_object else (link.subject, link.object)
            kind = "friend_of" if link.tie.role == "acquaintance" else link.tie.type
            found[owner, link.tie.role if by_role else kind][holder] = None
        elif not by_role and link.tie.type != "talks_with":
            found[link.subject, link.tie.type][link.object] = None
    return {key: list(nodes) for key, nodes in found.items()}


def _merge_short_names(draft: Draft) -> None:
    """ "Ralph" is "James Ralph" if both are the same thing to the same person, and nobody else fits."""
    for nodes in _holders(draft, by_role=False).values():
        people = [(node, name_key(node.name)) for node in nodes if node.type == "person" and node.is_named]
        by_letter: dict[str, list[tuple[Node, str]]] = defaultdict(list)
        for node, key in people:
            for start in {word[:2] for word in key.split()}:
                by_letter[start].append((node, key))
        by_key = {key: node for node, key in people}
        for node, key in people:
            if _is_possessive(key) and key[:-1] in by_key and not node.is_speaker:
                draft.merge(node, by_key[key[:-1]])
                continue
            short = " ".join(word for word in key.partition(" (")[0].split() if word not in TITLES)
            fuller = [other for other, full in by_letter[short[:2]] if other is not node and _is_short_for(short, full)]
            if len(fuller) == 1 and not node.is_speaker and not fuller[0].is_persona and "(" not in fuller[0].name:
                draft.merge(node, fuller[0])


def _is_possessive(key: str) -> bool:
    """As in "winifreds letting me". After a vowel the s may well belong to another name: Luca and Lucas."""
    return len(key) > 3 and key[-1] == "s" and key[-2] not in "aeious" and key not in GIVEN_NAMES


def _is_short_for(short: str, full: str) -> bool:
    words = full.split()
    if words[0] in ("mrs", "miss", "lady") or " " in short:
        return False
    is_clipped = short in nicknames(full) and full.startswith(short) and len(words[0]) > len(short) + 2
    return is_clipped or (len(words) > 1 and short in (words[0], words[-1]))


def _merge_unnamed(draft: Draft) -> None:
    """ "My mum", and a contact saved as Mum, are Judith if she is the only mother that is named."""
    for (_, role), nodes in _holders(draft, by_role=True).items():
        nodes = list(dict.fromkeys(node.root for node in nodes))
        by_role = [node for node in nodes if name_key(node.name) in ROLES]
        named = [node for node in nodes if node.is_named and node not in by_role] or by_role[:1]
        if len(named) == 1 and ROLES[role].type in KINSHIP | {"partner_of", "pet_of"}:
            for node in nodes:
                draft.merge(node, named[0])
