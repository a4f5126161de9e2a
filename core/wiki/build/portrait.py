"""Arrange facts and relations as a portrait: an overview, the pages of each kind, and a page for each subject."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from likeness.core.facts.fact import LEGACY, RULE, USER, Fact, Trace
from likeness.core.facts.kinds import KINDS, OVERVIEW, PRIVATE_PAGE, TOPICS
from likeness.core.facts.passages import spots_of
from likeness.core.facts.relations import TYPES
from likeness.core.facts.verdicts import Traces, load_verdicts
from likeness.core.graph.corrected import Corrected
from likeness.core.graph.knowledge import Citation, Relation, graph_of
from likeness.core.language.dates import spoken_date
from likeness.core.language.terms import terms
from likeness.core.wiki.build.choosing import chosen_facts, page_of
from likeness.core.wiki.build.lines import Lines, relation_dates
from likeness.core.wiki.build.subjects import PASSING_TIES, Subject, subjects_of
from likeness.core.wiki.proposals import PageSpec, Proposal
from likeness.core.wiki.verdicts import review_of
from likeness.core.wiki.wiki import Wiki

CIRCLES = {
    "Family": ("spouse_of", "partner_of", "parent_of", "sibling_of", "relative_of"),
    "Pets": ("pet_of",),
    "Friends and neighbours": ("friend_of", "lives_with", "neighbour_of"),
    "At work": ("reports_to", "colleague_of", "mentor_of"),
}
OUTLINE = {"self": 1, "work": 1, "home": 1, "origin": 1, "education": 1, "interest": 3}
"""How many facts of each kind the overview quotes when no model has written it."""
CLOSEST = 8
MOST_IN_A_CIRCLE = 8
MOST_ON_A_SUBJECT = 20
LEAST_IN_THE_OUTLINE = 0.62
OTHER_PAGES = {
    "interests": ("Interests", "What {name} does, makes and follows."),
    PRIVATE_PAGE: ("Private matters", "Health, money and the like. They stay out of the overview and the profile."),
}
SCOPES = {
    "person": "Someone in the life of {name}.",
    "pet": "An animal in the life of {name}.",
    "place": "A place in the life of {name}.",
    "interest": "An interest of {name}.",
}


class Portrait:
    def __init__(self, wiki: Wiki, known: Corrected) -> None:
        self._wiki, self._graph, self._standing = wiki, graph_of(known), known.standing
        self.chosen = chosen_facts(known.standing)
        reworded = {trace.id: claim for entry, claim in review_of(wiki).reworded for trace in entry.traces}
        self._written = [
            fact
            for fact in known.standing.facts
            if fact.kind not in KINDS and fact.rests_on and reworded.keys().isdisjoint(fact.rests_on)
        ]
        self._subjects = subjects_of(wiki, self._graph, self.chosen, self._written)
        self._lines = Lines(known.standing, self._subjects, reworded)
        entries = wiki.ledger().lines.values()
        self._keys = {entry.key for entry in entries if entry.status != "rejected"}
        decided = (e for e in entries if e.status == "accepted" or (e.status == "rejected" and e.citations))
        self._settled = [(entry.key, Traces(entry.traces)) for entry in decided if entry.traces]
        self._rejected = Traces(load_verdicts(wiki.evidence.dataset).rejected)
        self._private = {c.message_id for fact in known.standing.facts if fact.is_private for c in fact.citations}

    def lines(self) -> list[Proposal]:
        related = list(self._relations())
        shown = {(line.citations[0].id, line.shown_quote) for line in related}
        own = (
            line
            for line in self._by_kind()
            if line.page != "relationships"
            or not line.shown_quote
            or (line.citations[0].id, line.shown_quote) not in shown
        )
        pages = (line for subject in self._subjects for line in self._about(subject))
        return [*self._overview(), *related, *own, *self._timeline(), *pages]

    def pages(self) -> list[PageSpec]:
        name, used = self._graph.persona.name, {page_of(fact) for fact in self.chosen}
        by_type = {kind: [s.page for s in self._subjects if s.type == kind] for kind in SCOPES}
        homes = {"person": "relationships", "pet": "relationships", "place": "identity", "interest": "interests"}
        others = [page for page in OTHER_PAGES if page in used]
        specs = [PageSpec(name=OVERVIEW, see_also=[*self._wiki.layout.core_pages, *others])]
        specs += [
            PageSpec(name=page, title=title, scope=scope.format(name=name), candidate=False, see_also=[OVERVIEW])
            for page, (title, scope) in OTHER_PAGES.items()
            if page in used
        ]
        for home in dict.fromkeys(homes.values()):
            listed = [page for kind, pages in by_type.items() if homes[kind] == home for page in pages]
            spec = next((spec for spec in specs if spec.name == home), None)
            if spec:
                specs[specs.index(spec)] = replace(spec, see_also=[*spec.see_also, *listed])
            elif home in self._wiki.layout.core_pages:
                specs.append(PageSpec(name=home, see_also=[OVERVIEW, *listed]))
            else:
                specs[0] = replace(specs[0], see_also=[*specs[0].see_also, *listed])
        for subject in self._subjects:
            also = f" Also called {', '.join(subject.names[1:3])}." * (
                subject.type != "interest" and len(subject.names) > 1
            )
            scope = SCOPES[subject.type].format(name=name) + also
            specs.append(
                PageSpec(name=subject.page, title=subject.title, scope=scope, candidate=False, see_also=[OVERVIEW])
            )
        return specs

    def _overview(self) -> Iterator[Proposal]:
        written = sorted((fact for fact in self._written if fact.kind == OVERVIEW), key=lambda fact: -fact.importance)
        if written:
            yield from (self._lines.of_fact(fact, OVERVIEW, "") for fact in written)
            return
        current = [f for f in self.chosen if not (f.is_over or f.is_private) and f.importance >= LEAST_IN_THE_OUTLINE]
        for kind, most in OUTLINE.items():
            facts = sorted((fact for fact in current if fact.kind == kind), key=self._standing_for)
            for fact in facts[:most]:
                line = self._lines.of_fact(fact, OVERVIEW, KINDS[kind].heading, self._lead(fact))
                yield replace(line, note="; ".join(filter(None, [line.note, self._before(fact)])))
        close = [r for circle in list(CIRCLES.values())[:3] for r in self._circle(circle) if not r.is_over]
        for relation in close[:CLOSEST]:
            yield from self._relation_line(relation, OVERVIEW, "Close to them")

    def _by_kind(self) -> Iterator[Proposal]:
        """What holds now comes before what used to."""
        headings = list(dict.fromkeys([*(kind.heading for kind in KINDS.values()), *TOPICS.values()]))
        facts = (fact for fact in self.chosen if page_of(fact) != "timeline" and not self._is_settled(fact))
        for fact in sorted(facts, key=lambda fact: (headings.index(_heading(fact)), *_now_first(fact))):
            yield self._lines.of_fact(fact, page_of(fact), _heading(fact), self._lead(fact))

    def _timeline(self) -> Iterator[Proposal]:
        order = {fact.id: place for place, fact in enumerate(self._standing.facts)}
        events = (f for f in self.chosen if (f.kind == "event" or f.is_change) and not f.is_private)
        for fact in sorted(events, key=lambda fact: (fact.date or "9", order[fact.id])):
            if not self._is_settled(fact):
                when = spoken_date(fact.date)
                line = self._lines.of_fact(fact, "timeline", fact.date[:4] or "Undated", when)
                yield replace(line, note="" if line.text == when or fact.date[:4] in fact.text else when)

    def _relations(self) -> Iterator[Proposal]:
        """A model's facts say these in their own sentences."""
        for heading, circle in CIRCLES.items():
            for relation in self._circle(circle):
                if relation.author in (RULE, LEGACY, USER) or not self._is_told(relation):
                    yield from self._relation_line(relation, "relationships", heading)

    def _about(self, subject: Subject) -> Iterator[Proposal]:
        lines = [self._lines.of_fact(subject.lead, subject.page, "")] if subject.lead else []
        for relation in (r for r in subject.relations if r.type not in PASSING_TIES):
            if relation.author in (RULE, LEGACY, USER) or not (subject.lead or subject.facts):
                lines += self._relation_line(relation, subject.page, "")
        shown = {(line.citations[0].id, line.shown_quote) for line in lines}
        for fact in sorted(subject.facts[:MOST_ON_A_SUBJECT], key=_now_first):
            if fact.text or (fact.citations[0].message_id, fact.said) not in shown:
                lines.append(self._lines.of_fact(fact, subject.page, ""))
        return iter(lines)

    def _circle(self, types: Iterable[str]) -> list[Relation]:
        persona = self._graph.persona.name
        own = [relation for relation in self._graph.relations(persona) if relation.type in types]
        surest = sorted(own, key=lambda relation: -relation.confidence)[:MOST_IN_A_CIRCLE]
        return sorted((relation for relation in own if relation in surest), key=lambda relation: relation.is_over)

    def _relation_line(self, relation: Relation, page: str, section: str) -> Iterator[Proposal]:
        """It cites the message that tells most, and none that the user has rejected."""
        worth = {fact.citations[0].message_id: fact.importance for fact in reversed(self.chosen)}
        is_there = self._wiki.hashed("key", relation.key) in self._keys
        usable = [cited for cited in relation.citations if is_there or not self._is_rejected(cited)]
        if usable:
            best = min(
                usable, key=lambda c: (not c.by_persona, c.message_id in self._private, -worth.get(c.message_id, 0))
            )
            yield self._lines.of_relation(relation, best, page, section, quotes=best.message_id not in self._private)

    def _is_rejected(self, cited: Citation) -> bool:
        message = self._wiki.evidence.by_id([cited.message_id]).get(cited.message_id) if self._rejected else None
        spots = tuple(spots_of(self._wiki.evidence.dataset, message, cited.quote)) if message else ()
        return Trace(id="", spots=spots) in self._rejected

    def _is_told(self, relation: Relation) -> bool:
        cited = {citation.message_id for citation in relation.citations}
        own = (fact for fact in self.chosen if fact.text and page_of(fact) == "relationships")
        return any(c.message_id in cited for fact in own for c in fact.citations)

    def _is_settled(self, fact: Fact) -> bool:
        """The user has accepted or reworded another telling of this quote."""
        key = self._wiki.hashed("key", f"fact {fact.id}")
        return not fact.text and any(other != key and fact.trace in traces for other, traces in self._settled)

    def _own_relation(self, fact: Fact) -> Relation | None:
        message = fact.citations[0].message_id
        own = (r for r in self._graph.relations(self._graph.persona) if TYPES[r.type].kind == fact.kind)
        telling = [r for r in own if any(cited.message_id == message for cited in r.citations) and not r.role]
        return min(telling, key=lambda relation: relation.is_over != fact.is_over, default=None)

    def _lead(self, fact: Fact) -> str:
        """What a quote is about, in a word or two that can link to its page."""
        if fact.text:
            return ""
        named = [name.text for name in fact.names if name.type == ("job" if fact.kind == "work" else "interest")]
        relation = self._own_relation(fact)
        lead = ", ".join(dict.fromkeys(named[:2] if fact.kind in ("work", "interest") else ()))
        if relation and not lead:
            lead = relation.sentence.removeprefix(self._graph.persona.name).strip()
        return lead[:1].upper() + lead[1:]

    def _before(self, fact: Fact) -> str:
        """As in "before: Leeds, until May 2021"."""
        now = self._own_relation(fact)
        earlier = [r for r in self._graph.relations(self._graph.persona) if now and r.type == now.type and r.is_over]
        last = max(earlier, key=lambda relation: relation.end or "", default=None)
        return ", ".join(filter(None, [f"before: {last.object}", relation_dates(last)])) if last and last != now else ""

    def _standing_for(self, fact: Fact) -> float:
        """Less is better. A trade or pursuit that is named again and again says more than one good sentence."""
        named = Counter(t for f in self._standing.facts if f.kind == fact.kind for n in f.names for t in terms(n.text))
        own = [t for name in fact.names if name.type in ("job", "interest", "place") for t in terms(name.text)]
        often = max((math.log1p(named[term]) for term in own), default=0)
        return -fact.importance - 0.1 * often - 0.1 * fact.is_change - 0.05 * bool(self._lead(fact))


def _heading(fact: Fact) -> str:
    return TOPICS[fact.topic] if fact.topic else KINDS[fact.kind].heading


def _now_first(fact: Fact) -> tuple[bool, float, str]:
    return fact.is_over, -fact.importance, fact.id
