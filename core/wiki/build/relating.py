"""The persona's relations as lines: who is in which circle, and which message shows it best."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from likeness.core.facts.fact import LEGACY, RULE, USER, Fact, Trace
from likeness.core.facts.kinds import KINDS
from likeness.core.facts.passages import spots_of
from likeness.core.facts.relations import FAMILY, TYPES
from likeness.core.facts.verdicts import Traces, load_verdicts
from likeness.core.graph.knowledge_graph import Citation, KnowledgeGraph, Relation
from likeness.core.privacy.catalog import Catalog
from likeness.core.wiki.build.claim_wording import LONGEST_RELATION_QUOTE, Lines
from likeness.core.wiki.build.subjects import LEAST_CONFIDENCE
from likeness.core.wiki.persona_pages import page_of, page_with_heading
from likeness.core.wiki.proposals import Proposal
from likeness.core.wiki.wiki import Wiki

CIRCLES = list(dict.fromkeys(filter(None, (relation.listed_under for relation in TYPES.values()))))
"""The headings under which relations are listed."""
MOST_IN_A_CIRCLE = 16


class Relating:
    def __init__(self, wiki: Wiki, graph: KnowledgeGraph, chosen: Sequence[Fact], lines: Lines) -> None:
        self._wiki, self._graph, self._chosen, self._lines = wiki, graph, chosen, lines
        self.own = [relation for relation in graph.relations(graph.persona) if relation.confidence >= LEAST_CONFIDENCE]
        self._written = {entry.key for entry in wiki.authorship().lines.values() if entry.status != "rejected"}
        self._rejected = Traces(load_verdicts(wiki.evidence.dataset).rejected)
        self._private = {c.message_id for fact in lines.current.facts if fact.is_private for c in fact.citations}
        # Where a name and a role come from two messages, they may have been put together wrongly.
        self._pieced = {s.message_id for fact in lines.current.facts for s in fact.statements if s.beside}
        self._screen = wiki.evidence.withholding if isinstance(wiki.evidence, Catalog) else None

    def circle(self, heading: str) -> list[Relation]:
        """Those that hold now come first."""
        own = [relation for relation in self.own if TYPES[relation.type].listed_under == heading]
        surest = sorted(own, key=lambda relation: -relation.confidence)[:MOST_IN_A_CIRCLE]
        return sorted((relation for relation in own if relation in surest), key=lambda relation: relation.is_over)

    def page_lines(self) -> Iterator[Proposal]:
        """A model's facts say most of them in sentences of their own. One with a question needs its line to ask it."""
        for heading in CIRCLES:
            page = page_with_heading(heading)
            sentences = (fact for fact in self._chosen if fact.text and page_of(fact) == page)
            told = {cited.message_id for fact in sentences for cited in fact.citations}
            for relation in self.circle(heading):
                is_told = is_by_model(relation) and any(cited.message_id in told for cited in relation.citations)
                if not relation.added and (TYPES[relation.type].question or not is_told):
                    yield from self.line(relation, page, heading)
        for relation in (relation for relation in self._graph.relations() if relation.added):
            yield from self.line(relation, page_with_heading(heading := self._heading(relation)), heading)

    def line(self, relation: Relation, page: str, section: str) -> Iterator[Proposal]:
        """It cites the message that tells most, and none that the user has rejected."""
        if relation.added:
            yield self._lines.of_added(relation, self._heading(relation), page, section)
            return
        is_there = self._wiki.hashed("key", relation.key) in self._written
        usable = [cited for cited in relation.citations if is_there or not self._is_rejected(cited)]
        facts = {cited: self._holding(cited) for cited in usable[:20]}

        name = relation.other(self._graph.persona.name).split()[0].casefold()

        def rank(cited: Citation) -> tuple[bool, bool, bool, bool, bool, float]:
            fact, is_unnamed = facts[cited], name not in cited.quote.casefold()
            is_withheld = bool(self._screen and self._screen.hides(cited.message_id, cited.quote))
            is_private, weight = cited.message_id in self._private, fact.importance if fact else 0
            return not cited.by_persona, is_withheld, cited.message_id in self._pieced, is_private, is_unnamed, -weight

        if facts and relation.confidence >= LEAST_CONFIDENCE:
            fact = facts[best := min(facts, key=rank)]
            is_quoted = best.by_persona and not is_by_model(relation) and best.message_id not in self._private
            if not (is_quoted and len(best.quote) <= LONGEST_RELATION_QUOTE) and not self._is_named(relation):
                return  # "Has a mother" says nothing without the words that show it.
            whole = replace(best, quote=fact.said) if fact and is_quoted else best
            yield self._lines.of_relation(relation, whole, page, section, fact, quotes=is_quoted)

    def told_by(self, fact: Fact) -> Relation | None:
        """The home, employer or school that the fact names."""
        message = fact.citations[0].message_id if fact.citations else ""
        own = (relation for relation in self.own if TYPES[relation.type].kind == fact.kind and not relation.role)

        def tells(cited: Citation) -> bool:  # A document is one message, and tells many things.
            return cited.message_id == message and any(
                own.quote in cited.quote or cited.quote in own.quote for own in fact.citations
            )

        telling = [relation for relation in own if any(map(tells, relation.citations))]
        return min(telling, key=lambda r: (r.is_over != fact.is_over, -r.confidence), default=None)

    def _heading(self, relation: Relation) -> str:
        """What the user added is listed whatever its type. Other people's relations stand with the people."""
        kind = TYPES[relation.type]
        if self._graph.persona.name not in (relation.subject, relation.object):
            return FAMILY
        return kind.listed_under or KINDS[kind.kind or "people"].heading or KINDS["self"].heading

    def _is_named(self, relation: Relation) -> bool:
        return all(self._graph.entity(name).is_named for name in (relation.subject, relation.object))

    def _holding(self, cited: Citation) -> Fact | None:
        quotes = (fact for fact in self._chosen if not fact.text and fact.citations[0].message_id == cited.message_id)
        return next((fact for fact in quotes if cited.quote in fact.said), None)

    def _is_rejected(self, cited: Citation) -> bool:
        evidence = self._wiki.evidence
        message = evidence.by_id([cited.message_id]).get(cited.message_id) if self._rejected else None
        spots = tuple(spots_of(evidence.dataset, message, cited.quote)) if message else ()
        return Trace(id="", spots=spots) in self._rejected


def is_by_model(relation: Relation) -> bool:
    return relation.author not in (RULE, LEGACY, USER)
