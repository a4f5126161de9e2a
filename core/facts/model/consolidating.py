"""The last two steps: facts from different stretches are merged and dated against each other, and a portrait is
written from them. What both steps write is checked against the facts that it is made from.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, zip_longest

from pydantic import BaseModel, Field

from likeness.core.base.batches import batched
from likeness.core.base.errors import LikenessError
from likeness.core.base.text import one_line
from likeness.core.facts.check import pairs_pointed_at, pointed_at
from likeness.core.facts.fact import Cited, Fact, Name
from likeness.core.facts.kinds import KINDS, LEAD, OVERVIEW
from likeness.core.facts.model.checking import Draft, fact_row
from likeness.core.facts.model.drafting import MOST_LINES_A_FACT, Wording
from likeness.core.facts.model.session import Session, Task
from likeness.core.language.names import name_key
from likeness.core.llm.prompt import Prompt
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared, compose, join

CONSOLIDATE = """
These numbered facts about one person were noted at different times. Under `facts`, write a new one in two cases only:
- Several say the same thing, or are pieces of one thing. Write it once, with their numbers in `from`. Do not join \
different things into a list.
- A later fact shows that one no longer holds: a new job, home or partner, or a changed taste. Write it in the past \
tense, with its number in `from`, the later one's in `ended_by`, `over` true, and `until` if the facts tell when.
Give each its text (one short sentence in the third person and the facts' language, adding nothing), importance (3 \
for what a friend would tell first, 2 for what belongs in a portrait, 1 for a detail), since and until (2024, 2024-03 \
or 2024-03-14, if known), one or two questions that a friend might ask, and the person's first-person answer. Leave \
`kind` out: it stays as it was.
Under `contradictions`, pair the numbers of facts that cannot both be true. A change over time is not one.
Most facts stay as they are: leave those out.
"""
WRITE = """
These numbered facts are about one person. Write in their language, plainly, with no praise, no Markdown and nothing \
that the facts do not say. Each sentence can be understood alone, and lists in `facts` the numbers that it rests on.
- overview: four to seven sentences on who this is now, as a friend would introduce them: age, work, home and origin; \
then the people and pets who are close, by name; then what they do and care about. What holds now comes first, \
and what it replaced may follow briefly, as in "lives in A (B until May 2021)". Give each sentence's `answer` too: \
the same in the first person.
- pages: for each named person, pet, place or interest that two or more facts tell of, one sentence on what it is in \
this person's life, with its `name` as the facts spell it.
"""
FEWEST_A_CALL, FACTS_A_CALL = 4, 150
TOKENS_A_FACT = 90
MOST_SENTENCES, MOST_PAGES, MOST_CONFLICTS = 8, 40, 10


class Merged(Wording):
    parts: list[int] = Field([], alias="from")
    ended_by: list[int] | int = 0


class Consolidated(BaseModel):
    facts: list[Merged]
    contradictions: list[list[int]] = []


class Sentence(BaseModel):
    text: str = ""
    facts: list[int] = []
    answer: str = ""
    name: str = ""


class Portrait(BaseModel):
    overview: list[Sentence]
    pages: list[Sentence] = []


@dataclass
class Edits:
    """What a call made of the `facts`, unless a `fault` came instead. `conflicts` pairs the ids of facts."""

    facts: Sequence[Fact]
    drafts: list[Draft] = field(default_factory=list)
    conflicts: list[tuple[str, str]] = field(default_factory=list)
    prompt: Prompt | None = None
    fault: LikenessError | None = None


@dataclass(frozen=True)
class Editor:
    """`request` names the persona and gives the owner's rules."""

    catalog: Catalog
    session: Session
    request: Cleared

    def groups(self, facts: Sequence[Fact], compared: set[str]) -> Iterator[list[Fact]]:
        """Those of a kind stay together. A group needs a call if a fact in it is new and has not met all the others."""
        order = {kind: place for place, kind in enumerate(KINDS)}
        for group in batched(sorted(facts, key=lambda fact: (order[fact.kind], fact.told, fact.id)), self.room):
            is_new = any(source not in compared for fact in group for source in fact.sources)
            if is_new and len({fact.reading for fact in group}) > 1:
                yield group

    def consolidate(self, group: Sequence[Fact]) -> Task[Edits]:
        """A group that is too long for the model is halved. A cut reply keeps the facts that it finished."""
        answer = yield from self.session.asking(self.prompt(CONSOLIDATE, group), Consolidated, partial=True)
        if answer.needs_less and len(group) > FEWEST_A_CALL:
            first = yield from self.consolidate(group[: len(group) // 2])
            second = first if first.fault else (yield from self.consolidate(group[len(group) // 2 :]))
            if not second.fault:
                return Edits(group, first.drafts + second.drafts, first.conflicts + second.conflicts)
            return Edits(group, fault=second.fault)
        if (reply := answer.reply) is None:
            return Edits(group, fault=answer.fault)
        drafts: list[Draft] = []
        used: set[str] = set()
        for merged in reply.facts:
            parts = pointed_at(group, merged.parts)
            later = pointed_at(group, merged.ended_by if isinstance(merged.ended_by, list) else [merged.ended_by])
            if (parts[1:] or (parts and later)) and used.isdisjoint(part.id for part in parts):
                used |= {part.id for part in parts}
                drafts.append(Draft(self._merged(merged, parts, later), facts=[*parts, *later]))
        pairs = pairs_pointed_at(group, reply.contradictions[:MOST_CONFLICTS])
        return Edits(group, drafts, [(one.sources[0], other.sources[0]) for one, other in pairs])

    def write(self, facts: Sequence[Fact]) -> Task[Edits]:
        """The overview, and a first sentence for each subject's page. Private facts stay out of both."""
        public = sorted((fact for fact in facts if not fact.is_private), key=lambda fact: (-fact.importance, fact.id))
        best = public[: self.room]
        while True:
            if not (chosen := sorted(best, key=lambda fact: (fact.kind, fact.told, fact.id))):
                return Edits(facts)
            answer = yield from self.session.asking(prompt := self.prompt(WRITE, chosen), Portrait, partial=True)
            if not answer.needs_less or len(best) <= FEWEST_A_CALL:
                break
            best = best[: len(best) // 2]
        if (reply := answer.reply) is None:
            return Edits(facts, fault=answer.fault)
        written = [(OVERVIEW, s) for s in reply.overview[:MOST_SENTENCES]] + [
            (LEAD, s) for s in reply.pages[:MOST_PAGES]
        ]
        drafts = [
            Draft(self._sentence(kind, sentence, basis, place), facts=basis)
            for place, (kind, sentence) in enumerate(written)
            if (basis := pointed_at(chosen, sentence.facts))
        ]
        return Edits(facts, drafts, prompt=prompt)

    def prompt(self, instructions: str, facts: Sequence[Fact]) -> Prompt:
        rows = (compose("{n} {row}", n=number, row=fact_row(fact)) for number, fact in enumerate(facts, 1))
        ids = tuple(dict.fromkeys(cited.message_id for fact in facts for cited in fact.evidence()))
        return Prompt(instructions, join("\n", rows), ids, longest_edits(len(facts)), question=self.request)

    @property
    def room(self) -> int:
        """Facts to a call."""
        return max(FEWEST_A_CALL, min(FACTS_A_CALL, (self.session.context_tokens - 2_500) // TOKENS_A_FACT))

    def _merged(self, merged: Merged, parts: Sequence[Fact], later: Sequence[Fact]) -> Fact:
        made_from = tuple(source for part in parts for source in part.sources)
        ending = [*(source for fact in later for source in fact.sources), *(s for p in parts for s in p.rests_on)]
        return Fact(
            id=self.catalog.dataset.keyed_hash("merged", merged.text, *made_from)[:12],
            kind=parts[0].kind,
            level="L2",
            citations=_citations(parts),
            context=_citations(later),
            names=_names(parts),
            is_change=any(part.is_change for part in parts),
            made_from=made_from,
            rests_on=tuple(ending),
            topic=max(part.topic for part in parts) or ("health" if any(p.is_private for p in parts[1:]) else ""),
            author=self.session.model.name,
            reading=parts[0].reading,
        ).model_copy(update=merged.fields(self.catalog.gate))

    def _sentence(self, kind: str, sentence: Sentence, basis: Sequence[Fact], place: int) -> Fact:
        clear, names = self.catalog.gate.clear, _names(basis)
        return Fact(
            id=self.catalog.dataset.keyed_hash(kind, sentence.text)[:12],
            kind=kind,
            text=clear(one_line(sentence.text)),
            level="L2",
            citations=_citations(basis),
            names=names if kind == OVERVIEW else tuple(n for n in names if name_key(n.text) == name_key(sentence.name)),
            rests_on=tuple(source for fact in basis for source in fact.sources),
            importance=1 - place / 100,
            answer=clear(one_line(sentence.answer)),
            author=self.session.model.name,
        )


def longest_edits(facts: int) -> int:
    return 800 + 35 * facts


def _names(facts: Sequence[Fact]) -> tuple[Name, ...]:
    return tuple(dict.fromkeys(name for fact in facts for name in fact.names))


def _citations(facts: Sequence[Fact]) -> tuple[Cited, ...]:
    """The first of each fact, and then more while there is room."""
    turns = chain.from_iterable(zip_longest(*(fact.citations for fact in facts)))
    distinct = {(cited.message_id, cited.quote): cited for cited in turns if cited}
    return tuple(distinct.values())[: max(MOST_LINES_A_FACT, min(len(facts), 2 * MOST_LINES_A_FACT))]
