"""Arrange facts and relations as a portrait: an overview, the pages of each kind, and a page for each subject."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from likeness.core.facts.fact import PERSONA_MARK, USER, Fact
from likeness.core.facts.kinds import KINDS, OVERVIEW, TOPIC_HEADINGS
from likeness.core.facts.relations import TYPES
from likeness.core.facts.verdicts import Traces
from likeness.core.facts.withholding import withheld_facts
from likeness.core.graph.corrected import Corrected
from likeness.core.graph.knowledge_graph import graph_of
from likeness.core.language.dates import days_between, spoken_date
from likeness.core.language.sentences import is_question
from likeness.core.privacy.catalog import Catalog
from likeness.core.wiki.authorship import MERGED, Entry
from likeness.core.wiki.build.choosing import chosen_facts
from likeness.core.wiki.build.claim_wording import Lines, relation_dates
from likeness.core.wiki.build.relating import CIRCLES, Relating, is_by_model
from likeness.core.wiki.build.subjects import Subject, entity_meant, names_of, subjects_of
from likeness.core.wiki.persona_pages import TIMELINE
from likeness.core.wiki.proposals import Proposal
from likeness.core.wiki.verdicts import review_of
from likeness.core.wiki.wiki import Wiki

OUTLINE = {"self": 1, "work": 1, "home": 1, "origin": 1, "education": 1, "interest": 3}
"""How many facts of each kind the overview quotes when no model has written it."""
LEAST_IN_THE_OUTLINE = 0.5
OFTEN = 3
"""A trade that is named so many times is theirs, however doubtful each sentence is."""
CLOSEST = 8
MOST_ON_A_SUBJECT = 20
EVENTS = "Events"
"""Their heading on any page but the timeline."""
HEADINGS = list(dict.fromkeys([*(kind.heading for kind in KINDS.values()), *TOPIC_HEADINGS.values(), *CIRCLES, EVENTS]))


class Portrait:
    def __init__(self, wiki: Wiki, known: Corrected) -> None:
        self._wiki, self._graph, self._facts = wiki, graph_of(known), known.current.facts
        reworded = [(entry, claim) for entry, claim in review_of(wiki).reworded if entry.traces]
        reworded = [(entry, claim) for entry, claim in reworded if MERGED not in entry.extras]
        self._chosen = self._apart_from(chosen_facts(known.current), [entry for entry, _ in reworded])
        outdated = {trace.id for entry, _ in reworded for trace in entry.traces}
        self._written = [
            f for f in self._facts if f.kind not in KINDS and f.rests_on and outdated.isdisjoint(f.rests_on)
        ]
        catalog, facts = wiki.evidence, [*self._facts, *known.current.parts.values()]
        self._withheld = withheld_facts(catalog, catalog.withholding, facts) if isinstance(catalog, Catalog) else set()
        self.subjects = subjects_of(wiki, self._graph, self._chosen, self._written)
        wordings = {entry.key: claim for entry, claim in reworded}
        self._lines = Lines(wiki, known.current, self._graph, self.subjects, wordings)
        self._relating = Relating(wiki, self._graph, self._chosen, self._lines)

    def lines(self) -> list[Proposal]:
        accepted = [entry for entry in self._wiki.authorship().lines.values() if entry.status == "accepted"]
        facts, related = self._apart_from(self._chosen, accepted), list(self._relating.page_lines())
        pages = (line for subject in self.subjects for line in _distinct(self._about(subject)))
        listed = sorted(_distinct([*related, *self._by_kind(facts)]), key=lambda line: HEADINGS.index(line.section))
        return [*self._overview(), *listed, *self._timeline(facts), *pages]

    def all_about(self, slugs: Collection[str], page: str) -> list[Proposal]:
        """Of whoever is meant by one of these slugs.

        It has more than a build would choose: all their relations, and what a model read in their own messages.
        """
        if not (entity := entity_meant(self._graph, slugs)):
            return []
        subject = Subject(entity.type, names_of(entity), page)
        relations = (relation for relation in self._graph.relations(entity) if relation.type != "talks_with")
        lines = [line for relation in relations for line in self._relating.line(relation, page, "")]
        public = sorted((fact for fact in self._facts if fact.kind in KINDS and not fact.is_private), key=_now_first)
        told = [fact for fact in public if fact.subject == PERSONA_MARK and subject.is_named_in(fact)]
        theirs = [fact for fact in public if fact.text and self._graph.named(fact.subject) == entity]
        lines += [self._lines.of_fact(fact, page, "") for fact in told[:MOST_ON_A_SUBJECT]]
        # With its traces, an export would take such a fact's "I" for the persona's.
        lines += [replace(self._lines.of_fact(fact, page, ""), traces=()) for fact in theirs[:MOST_ON_A_SUBJECT]]
        return list(_distinct(lines))

    def _apart_from(self, facts: Sequence[Fact], entries: Sequence[Entry]) -> list[Fact]:
        """Without the quotes that these lines tell in other words, or told before the message was read again."""
        keys = {entry.key for entry in entries}
        traces = Traces(trace for entry in entries if entry.traces and entry.traces[0].spots for trace in entry.traces)
        return [f for f in facts if f.text or f.trace not in traces or self._wiki.hashed("key", f"fact {f.id}") in keys]

    def _overview(self) -> Iterator[Proposal]:
        """Whatever is withheld has a stand-in beside it, so that the overview still says enough when it leaves."""
        for relation in (own for own in self._relating.own if own.added and not own.is_over):
            if TYPES[relation.type].replaced_by != "nothing":
                yield from self._relating.line(relation, OVERVIEW, KINDS[TYPES[relation.type].kind].heading)
        if written := [fact for fact in self._written if fact.kind == OVERVIEW]:
            yield from (self._lines.of_fact(fact, OVERVIEW, "") for fact in sorted(written, key=_now_first))
            if 2 * sum(fact.id in self._withheld for fact in written) <= len(written):
                return
        sure = [fact for fact in self._chosen if fact.confidence >= LEAST_IN_THE_OUTLINE and not _is_retort(fact)]
        recurring = (
            f for f in self._facts if f.kind == "work" and f.subject == PERSONA_MARK and self._uses(f) >= OFTEN
        )
        current = {fact.id: fact for fact in (*sure, *recurring) if not (fact.is_over or fact.is_private)}.values()
        for kind, most in OUTLINE.items():
            own = [fact for fact in current if fact.kind == kind]
            free = [fact for fact in own if fact.id not in self._withheld]
            for fact in {f.id: f for some in (own, free) for f in self._defining(some)[:most]}.values():
                line = self._lines.of_fact(fact, OVERVIEW, KINDS[kind].heading, self._lead(fact))
                yield replace(line, note="; ".join(filter(None, [line.note, self._before(fact)])))
        close = [r for kind in ("people", "pet") for r in self._relating.circle(KINDS[kind].heading) if not r.is_over]
        close = [r for r in close if self._graph.entity(r.other(self._graph.persona.name)).is_named]
        surest = sorted(close, key=lambda relation: -relation.confidence)[:CLOSEST]
        for relation in (relation for relation in close if relation in surest):
            yield from self._relating.line(relation, OVERVIEW, "Close to them")

    def _by_kind(self, facts: Sequence[Fact]) -> Iterator[Proposal]:
        for fact in sorted(facts, key=_now_first):
            if (page := self._lines.home_of(fact)) != TIMELINE:
                yield self._lines.of_fact(fact, page, _heading(fact), self._lead(fact))

    def _timeline(self, facts: Sequence[Fact]) -> Iterator[Proposal]:
        """An undated document keeps the order in which it tells things."""
        order = {fact.id: place for place, fact in enumerate(self._facts)}
        chosen = (fact for fact in facts if fact.author != USER or self._lines.home_of(fact) == TIMELINE)
        events = (fact for fact in chosen if (_is_dated(fact) or fact.author == USER) and not fact.is_private)
        for fact in sorted(events, key=lambda fact: (fact.date or "9", order[fact.id])):
            when = spoken_date(fact.date)
            when = f"Week of {when}" if fact.precision == "week" else when
            when = f"told on {when}" if when and fact.text and not fact.since else when
            line = self._lines.of_fact(fact, TIMELINE, fact.date[:4] or "Undated", when)
            yield replace(line, note="" if line.text == when or fact.date[:4] in fact.text else when)

    def _about(self, subject: Subject) -> Iterator[Proposal]:
        if subject.lead:
            yield self._lines.of_fact(subject.lead, subject.page, "")
        for relation in subject.close_relations:
            if not (is_by_model(relation) and subject.facts):
                yield from self._relating.line(relation, subject.page, "")
        for fact in sorted(subject.facts[:MOST_ON_A_SUBJECT], key=_now_first):
            yield self._lines.of_fact(fact, subject.page, "")

    def _lead(self, fact: Fact) -> str:
        """What a quote is about, in a word or two that can link to its page."""
        most = 0 if fact.text else {"work": 1, "interest": 2}.get(fact.kind, 0)
        uses = sorted((self._spellings[fact.kind, family] for family in _families(fact)), key=len, reverse=True)
        lead = ", ".join(min(spellings, key=len) for spellings in uses[:most])
        if not lead and (relation := self._relating.told_by(fact)):
            lead = relation.sentence.removeprefix(self._graph.persona.name).strip()
        return lead[:1].upper() + lead[1:]

    def _before(self, fact: Fact) -> str:
        """As in "before: Leeds, until May 2021"."""
        now = self._relating.told_by(fact)
        earlier = (relation for relation in self._relating.own if now and relation.type == now.type and relation.end)
        last = max((r for r in earlier if r.is_over and r != now), key=lambda r: r.end or "", default=None)
        return ", ".join(filter(None, [f"before: {last.object}", relation_dates(last)])) if last else ""

    def _defining(self, facts: Sequence[Fact]) -> list[Fact]:
        """The best first. A trade, place or pursuit that is named again and again says more than one good sentence.

        Of a job or a home, the later word is likelier to hold, since a change may have gone unnoticed.
        """
        latest = max((fact.told for fact in facts if KINDS[fact.kind].changes), default="")

        def worth(fact: Fact) -> float:
            years = min(1, (days_between(fact.told, latest) or 0) / 365)
            merit = fact.importance + 0.3 * math.log1p(self._uses(fact)) + 0.2 * fact.is_change
            return merit - 0.2 * years - len(fact.said) / 2000

        ranked = sorted(facts, key=worth, reverse=True)[:20]
        return [
            fact
            for place, fact in enumerate(ranked)
            if all(_families(fact).keys().isdisjoint(_families(better)) for better in ranked[:place])
        ]

    def _uses(self, fact: Fact) -> int:
        return max((len(self._spellings[fact.kind, family]) for family in _families(fact)), default=0)

    @cached_property
    def _spellings(self) -> dict[tuple[str, str], list[str]]:
        """Each time that a family of words is named, by the kind of the fact."""
        found: dict[tuple[str, str], list[str]] = defaultdict(list)
        for fact in (fact for fact in self._facts if fact.subject == PERSONA_MARK):
            for family, name in _families(fact).items():
                found[fact.kind, family].append(name)
        return found


def _is_retort(fact: Fact) -> bool:
    """A few words in reply to something that was no question are too often banter."""
    return not fact.text and any(not is_question(cited.quote) for cited in fact.context)


def _is_dated(fact: Fact) -> bool:
    return fact.kind == "event" or fact.is_change or bool(fact.text and fact.since and fact.kind != "plan")


def _families(fact: Fact) -> dict[str, str]:
    """The names that a fact of its kind is about. "Baker" and "bakery" are one family, and a phrase is its own."""
    wanted = {"work": "job", "interest": "interest", "education": "organisation"}.get(fact.kind, "place")
    names = (name.text for name in fact.names if name.type == wanted)
    return {name.lower() if " " in name else name.lower()[:5]: name for name in names}


def _distinct(lines: Iterable[Proposal]) -> Iterator[Proposal]:
    """A quote that a relation's line shows is not shown again on its page."""
    shown: set[tuple[str, str, str]] = set()
    for line in lines:
        place = line.page, line.citations[0].id if line.citations else "", line.shown_quote
        if "relation" in line.extras or not line.shown_quote or place not in shown:
            shown.add(place)
            yield line


def _heading(fact: Fact) -> str:
    return TOPIC_HEADINGS[fact.topic] if fact.topic else KINDS[fact.kind].heading or EVENTS


def _now_first(fact: Fact) -> tuple[bool, float, str]:
    """What holds now comes before what used to."""
    return fact.is_over, -fact.importance, fact.id
