"""A persona's people, places and interests, for the home page. It tells nothing that no published claim does."""

from collections.abc import Collection, Mapping, Sequence

from likeness.core.facts.relations import ROLES, TYPES
from likeness.core.graph.knowledge_graph import KnowledgeGraph, Relation
from likeness.core.language.names import name_key
from likeness.core.privacy.cleared import Cleared
from likeness.core.site.contents import NOTHING, Card, SitePage
from likeness.core.site.places import Places
from likeness.core.wiki.build.subjects import LEAST_CONFIDENCE
from likeness.core.wiki.claims import Claim
from likeness.core.wiki.layout import SUBJECT_FOLDERS
from likeness.core.wiki.persona_pages import VOICE

AT_A_GLANCE = ("lives_in", "works_at", "comes_from")


class Circle:
    """`pages` are by name, and `claims` are all that they publish. `ended` has the ids of relations that are over.

    One that is over, though nothing that may leave says so, is not told at all.
    """

    def __init__(
        self,
        graph: KnowledgeGraph,
        ended: Collection[str],
        pages: Mapping[str, SitePage],
        claims: Sequence[Claim],
        places: Places,
    ) -> None:
        self._persona, self._pages, self._clear = graph.persona.name, pages, places.clear
        relations = graph.relations(graph.persona)
        self._order = {relation.id: place for place, relation in enumerate(relations)}
        self._relations: dict[str, list[Relation]] = {}
        telling = (claim for claim in claims if claim.page != VOICE)  # Its quotes are there for their manner.
        told = [(name_key(claim.text), {cited.id for cited in claim.citations}) for claim in telling]
        for relation in relations:
            if relation.confidence < LEAST_CONFIDENCE or (relation.id in ended and not relation.is_over):
                continue
            other = graph.entity(relation.other(self._persona))
            names, messages = {*map(name_key, [other.name, *other.aliases])}, {c.message_id for c in relation.citations}
            citing = (text for text, cited in told if messages & cited or (relation.added and not cited))
            if any(name.partition(" ")[0] in text for text in citing for name in names):
                for name in names:
                    self._relations.setdefault(name, []).append(relation)

    def glance(self) -> list[Card]:
        """Where they live and work now, and where they are from. Of several, the latest."""
        holding = [relation for own in self._relations.values() for relation in own if not relation.is_over]
        homes = {name_key(page.place.title): page.place for page in self._pages.values()}
        cards = []
        for kind in AT_A_GLANCE:
            own = (relation for relation in holding if relation.type == kind and relation.subject == self._persona)
            if latest := max(own, key=lambda relation: (relation.start or "", relation.confidence), default=None):
                name = self._clear(latest.object)
                cards.append(Card(name, homes.get(name_key(name)), self._tie(latest)))
        return cards

    def cards(self, subject_type: str) -> list[Card]:
        """Family first, then those of whom most is known, and last what is over."""
        ranked = []
        for name, page in self._pages.items():
            if name.startswith(f"{SUBJECT_FOLDERS[subject_type]}/"):
                own = self._relations.get(name_key(page.place.title), [])
                best = min(own, key=lambda r: (TYPES[r.type].is_passing, r.is_over, self._order[r.id]), default=None)
                is_close = best is not None and not TYPES[best.type].is_passing
                card = Card(
                    page.place.title, page.place, self._tie(best) if best else NOTHING, bool(best and best.is_over)
                )
                rank = card.is_past, self._order[best.id] if best and is_close else len(self._order), -len(page.claims)
                ranked.append((rank, card))
        return [card for _, card in sorted(ranked, key=lambda pair: pair[0])]

    def _tie(self, relation: Relation) -> Cleared:
        """What the other is to the persona, as "Sister", "Former boss" or "Lived in"."""
        kind, is_subject = TYPES[relation.type], relation.subject == self._persona
        if relation.role and ROLES[relation.role].holder_is_object == is_subject:
            words = f"{'former ' * relation.is_over}{relation.role}"
        elif not relation.role and kind.object_type != "person":
            words = kind.past if relation.is_over else kind.present
        elif kind.is_passing:
            words = ""
        else:
            return self._clear(relation.sentence)
        return self._clear(words[:1].upper() + words[1:])
