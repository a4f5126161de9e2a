"""Facts, relations and habits of writing as lines for the wiki's engine.

Every line has `home` among its `extras`: the page that its fact belongs to, wherever the line stands.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from likeness.core.facts.current import CurrentFacts
from likeness.core.facts.fact import NOTHING, PERSONA_MARK, RULE, USER, Cited, Fact
from likeness.core.facts.kinds import KINDS
from likeness.core.facts.relations import TYPES
from likeness.core.facts.voice import Voice
from likeness.core.graph.elements import Citation as RelationCitation
from likeness.core.graph.knowledge_graph import KnowledgeGraph, Relation
from likeness.core.language.dates import spoken_date
from likeness.core.wiki.authorship import ADDED, COPY, WRITTEN
from likeness.core.wiki.build.subjects import Subject
from likeness.core.wiki.claims import Citation, Claim, cite
from likeness.core.wiki.folder import WikiFolder
from likeness.core.wiki.layout import is_archived
from likeness.core.wiki.persona_pages import IDENTITY, PAGES, RELATIONSHIPS, VOICE, page_of, page_with_heading
from likeness.core.wiki.planning import current_name
from likeness.core.wiki.proposals import Proposal

VOICE_SECTIONS = {
    "length": "Length and rhythm",
    "punctuation": "On the page",
    "emoji": "On the page",
    "capitalisation": "On the page",
    "formality": "Tone",
    "humour": "Tone",
    "vocabulary": "Words and phrases",
    "phrases": "Words and phrases",
}
PASSING_KINDS = ("health", "money", "plan", "event")
SAMPLES = ("A usual sentence", "A longer one")
LONGEST_RELATION_QUOTE = 320
GATHERED = "gathered"
"""In the extras of a line that was put on a page once, and that builds leave there."""


@dataclass(frozen=True)
class Lines:
    """`reworded` holds the user's wording of a fact or a relation, by the hashed key of its line."""

    wiki: WikiFolder
    current: CurrentFacts
    graph: KnowledgeGraph
    subjects: Sequence[Subject]
    reworded: Mapping[str, Claim]

    def home_of(self, fact: Fact) -> str:
        """What the user added goes on the page of their choice, and does not vanish with a page that they delete."""
        if fact.author != USER or fact.is_private:
            return page_of(fact)
        return next(page for page in (fact.page, page_of(fact), IDENTITY) if page and self._takes_lines(page))

    def of_fact(self, fact: Fact, page: str, section: str, lead: str = "") -> Proposal:
        """A quote follows what it answers, or else the `lead`."""
        home, context = self.home_of(fact) if fact.kind in KINDS else page, () if fact.text else fact.context
        line = Proposal(
            page=page,
            section=section,
            text=fact.text or (self._answered(context[0]) if context else lead),
            level=fact.level,
            author=fact.author,
            citations=[_citation(cited) for cited in (*fact.citations, *context)],
            note=_dates(fact) if fact.kind in KINDS else "",
            key=f"fact {fact.id}",
            extras={"home": home}
            | ({COPY: "yes"} if page != home else {})
            | ({} if fact.kind in KINDS else {WRITTEN: "yes"})
            | ({ADDED: "yes"} if fact.author == USER else {}),
            traces=self.current.traces(fact),
            rests_on=(fact.id, *fact.made_from, *fact.rests_on),
        )
        return self._finished(line, links_text=not context)

    def of_relation(
        self, relation: Relation, source: RelationCitation, page: str, section: str, fact: Fact | None, *, quotes: bool
    ) -> Proposal:
        """With no model, the quote shows what the relation is guessed from. `fact` is that quote, if it is one."""
        is_quoted = quotes and len(source.quote) <= LONGEST_RELATION_QUOTE
        told = [(f.id, s) for f in self.current.facts for s in f.statements if s.message_id == source.message_id]
        # The message that gave the name or the role is cited too, so that forgetting it takes the line.
        beside = (Citation(s.beside.message_id, s.beside.quote) for _, s in told if s.beside)
        heading = TYPES[relation.type].listed_under
        home = page_with_heading(heading) if heading else RELATIONSHIPS
        line = Proposal(
            page=page,
            section=section,
            text=relation.sentence if is_quoted else f"{relation.sentence}.",
            level="L1" if is_quoted else "L2",
            author=relation.author if relation.author != USER else RULE,
            citations=[Citation(source.message_id, source.quote), *beside],
            note=relation_dates(relation),
            key=relation.key,
            extras={"home": home, "relation": "" if relation.is_over else relation.type}
            | ({COPY: "yes"} if page != home else {}),
            traces=(*relation.traces, *([fact.trace] if fact and is_quoted else [])),
            rests_on=(*(trace.id for trace in relation.traces), *dict(told)),
        )
        return self._finished(line)

    def of_added(self, relation: Relation, heading: str, page: str, section: str) -> Proposal:
        """A relation on the user's word. It cites only what they cited, and is at home under `heading`."""
        fact = next(fact for fact in self.current.facts if fact.id == relation.added)
        home = page_with_heading(heading)
        line = Proposal(
            page=page,
            section=section,
            text=f"{relation.sentence}.",
            level="L2",
            author=USER,
            citations=list(map(_citation, fact.citations)),
            note=relation_dates(relation),
            key=relation.key,
            extras={"home": home, "relation": "" if relation.is_over else relation.type, ADDED: "yes"}
            | ({COPY: "yes"} if page != home else {}),
            traces=(*relation.traces, fact.trace),
            rests_on=(fact.id, *(trace.id for trace in relation.traces)),
        )
        return self._finished(line)

    def _answered(self, before: Cited) -> str:
        said, who = before.quote.replace('"', "'"), self.graph.named(before.speaker)
        if before.speaker == PERSONA_MARK:
            return f"After ‘{said}’"
        return f"To {(who.name if who else before.speaker).split()[0]}’s ‘{said}’"

    def _takes_lines(self, page: str) -> bool:
        authorship = self.wiki.authorship()
        now = current_name(self.wiki, authorship, page)
        is_yet_to_come = now in PAGES and now not in authorship.pages
        return (self.wiki.exists(now) and not is_archived(now)) or is_yet_to_come or now in self.wiki.layout.core_pages

    def _finished(self, line: Proposal, *, links_text: bool = True) -> Proposal:
        if claim := self.reworded.get(self.wiki.hashed("key", line.key)):
            line, links_text = replace(line, text=claim.text, level="L2", author=USER, note=""), True
        others = (subject for subject in self.subjects if links_text and subject.page != line.page)
        found = ((subject.find_in(line.text), subject.page) for subject in others)
        return replace(line, links={name[0]: page for name, page in found if name})


def relation_dates(relation: Relation) -> str:
    """Only those that were stated, or that end it. The footnote has the day of the telling."""
    first, last = relation.periods[0], relation.periods[-1]
    start = spoken_date((first.start or "")[:7]) if first.start_is_stated else ""
    end = spoken_date((last.end or "")[:7]) if last.end_is_stated else ""
    return start if TYPES[relation.type].span == "moment" else _period(start, end)


def voice_lines(voice: Voice) -> Iterator[Proposal]:
    """Where little sets the persona apart, the page says so and shows how they write."""
    traits = [trait for trait in voice.traits if trait.is_distinctive]
    for trait in traits:
        yield Proposal(
            page=VOICE,
            section=VOICE_SECTIONS[trait.aspect],
            text=trait.text,
            citations=[cite(trait.example.message, trait.example.quote)],
            key=f"voice {trait.key}",
            extras={"home": VOICE, "first_person": trait.first_person},
        )
    for lead, sample in zip(SAMPLES, voice.samples if len(traits) < len(SAMPLES) else (), strict=False):
        section = "Little sets them apart so far"
        citations, extras = [cite(sample.message, sample.quote)], {"home": VOICE}
        yield Proposal(page=VOICE, section=section, text=lead, citations=citations, key=lead, extras=extras)


def is_built(claim: Claim) -> bool:
    """A build wrote it, and not the user or `ask`."""
    return "home" in claim.extras and GATHERED not in claim.extras


def _citation(cited: Cited) -> Citation:
    return Citation(cited.message_id, cited.quote, cited.timestamp or NOTHING)


def _period(start: str, end: str) -> str:
    return (
        f"{start} to {end}" if start and end and start != end else f"until {end}" if end else start and f"since {start}"
    )


def _dates(fact: Fact) -> str:
    """A sentence that gives its own years needs none."""
    since, until = spoken_date((fact.since or "")[:7]), spoken_date((fact.until or "")[:7])
    if fact.text and any(date[:4] in fact.text for date in (fact.until or fact.since or "",) if date):
        return ""
    if fact.is_over:
        return _period(since, until) if until else "in the past"
    if since and fact.text and fact.kind not in ("event", "plan"):
        return f"since {since}"
    # A quote is of its day. A sentence is written to last, unless it tells of a state that may pass.
    return since or spoken_date(fact.told[:7] * (not fact.text or fact.kind in PASSING_KINDS))
