"""The first step: a strong model reads one stretch and drafts its facts, with their names, relations and questions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self, cast, get_args

from pydantic import BaseModel, ModelWrapValidatorHandler, model_validator

from likeness.core.base.dataset import Dataset
from likeness.core.base.text import one_line
from likeness.core.facts.check import MARKUP, Fault, exact_fault, find_quote
from likeness.core.facts.fact import (
    ALIAS,
    MENTIONED,
    Cited,
    Fact,
    Level,
    Name,
    NameType,
    Party,
    Phase,
    Statement,
    Tie,
    cited,
    role_tie,
    voice_of,
)
from likeness.core.facts.kinds import KINDS, MENTION
from likeness.core.facts.model.checking import DISTRUSTED, MASKED_DATE, Draft, as_exact_as, dated
from likeness.core.facts.model.session import Session
from likeness.core.facts.model.stretches import ADDRESSES_A_MODEL, Stretch, numbered
from likeness.core.facts.passages import Passage, is_first_hand, is_own, spots_of
from likeness.core.facts.relations import ROLES, TYPES, EntityType, prompt_words
from likeness.core.language.dates import iso_or_none
from likeness.core.language.names import name_key
from likeness.core.language.sentences import sentence_spans
from likeness.core.language.terms import terms
from likeness.core.llm.prompt import Prompt, count_tokens
from likeness.core.privacy.cleared import Cleared, compose, excerpt, join
from likeness.core.privacy.gate import Gate
from likeness.core.privacy.topics import TOPICS

BEINGS, SETTINGS = prompt_words(of_beings=True), prompt_words(of_beings=False)
READ = f"""
Read the numbered lines; those marked * are by one person, the persona. Give three lists, in this order: \
`disclosures`, `others`, `facts`. Give all three, even if they are empty.

Under `disclosures`, list every place where any speaker reveals, of themselves or of anyone in their lives, past or \
present, something of these topics that the person would mind a stranger reading, however briefly it is told and \
whether or not it will last: health (a condition, serious injury, disability, test, treatment or medication); mind (a \
mental illness, therapy, a crisis); pregnancy (also fertility and loss; not a birth that everyone knows of); addiction \
(also drug use, problem drinking, gambling and recovery); money (their pay, debt, savings or hardship; not prices, \
spending, job hunting or asking for a raise); sex (sex life, an affair, coming out; not dating or having a partner); \
legal (crime, police, courts, as culprit or victim); immigration (status, visas); religion and politics (their own \
faith, lack of it, vote or party; not views in a discussion); abuse (also harassment and stalking); secret (only where \
secrecy is asked for or plain; not crushes, quarrels or ordinary trouble in a family or a couple). Not disclosures: \
figures of speech, jokes, fiction, the news, public figures, an ordinary drink, everyday stress, low moods or \
tiredness, and a cold or a headache (an illness that was diagnosed or tested for does count, though it passes). Miss \
none, and list nothing else. For each:
- topic: one of those words.
- about: "persona", or else the name of whom it is about, or with no name what they are, as in "Ben's mother". Abuse \
is about the victim.
- lines: only those that give it away. Ask of each line: would a stranger who read it learn the sensitive thing, or a \
telling detail of it? Add a line that finishes such a sentence, a bare answer that confirms it, and a reply or \
question that itself repeats it. Leave out lead-ins, reactions, sympathy, advice, questions that reveal nothing, and \
the talk that goes on around it. Most disclosures are one to three lines. If a later line tells it again, list that too.

Under `others`, give only the close family, pets, homes and employers that another speaker names as their own: text, \
lines (theirs) and names, as for facts.

Under `facts`, in the order of their lines, draw a portrait of the persona that they would recognise. Write down \
each thing they show of the persona's life that will still be true, or still \
matter, in a year. Be complete on what a friend would tell first: age, work, home, origin, studies, family, partner, \
pets, health, main pursuits, turning points. People tell these sideways, in asides and short answers. Each \
named person or pet in the persona's life gets a fact, even a boss or a flatmate who is named once. Add firm tastes, \
habits and beliefs. Leave out today's doings, arrangements, passing reactions, polite agreement, jokes, exaggeration, \
daydreams, hypotheticals, and whatever is about another speaker's life.

For each of `facts`:
- text: one short sentence in the third person, in the language of the lines, that starts with the persona's first \
name where it can and is understood alone. One fact to a sentence; say it once. Claim no more than the lines do. Write \
numbers as the lines do, and dates in place of "yesterday". What is over is in the past tense. No Markdown.
- lines: the starred lines that themselves state it, the clearest first. No line that merely goes on about it.
- quote: the words of the first line that bear it out, copied exactly.
- level: 2; or 1 if the quote is worth showing for its wording; or 3 for an inference from two or more messages.
- kind: {"; ".join(f"{name} ({kind.meaning})" for name, kind in KINDS.items())}.
- importance: 3 for what a friend would tell first, 2 for what belongs in a portrait, 1 for a small lasting detail.
- since, until: when it began or happened, and when it ended, as 2024, 2024-03 or 2024-03-14, if the lines tell.
- over: true if it no longer holds. change: true if it is a new job or home that ends the one before.
- topic: only if it is one of the disclosures ({", ".join(TOPICS)}). Keep such a disclosure in a fact of its own.
- names: each person, pet, place, organisation, job and interest in it, with that word as its `type`, properly \
capitalised. `relation` says what a \
person or pet is to the persona, in one English word ({", ".join(BEINGS)}), or for the others is one \
of {", ".join(SETTINGS)}; leave it out unless the lines show it. `time` is now, started, ended or past. `of` names \
someone else whose relation it is. `nickname` is another name used for them. For someone unnamed, leave `name` empty.
- questions: one or two that a friend might ask the persona, in their language, which this answers and which can be \
understood alone without giving the answer away.
- answer: the fact as the persona would reply, in the first person and their own manner, whole and adding nothing.

Facts listed as known were told elsewhere, earlier or later, and are there to tell you who is who; write one again \
only if these lines add to it or end it. Leave out fields that do not apply.
"""
MOST_LINES_A_FACT = 6
SHORTEST_REPLY, LONGEST_REPLY = 600, 8_000
NEIGHBOURS = 3
LONGEST_NAME = 60
NAME_TYPES = (*get_args(EntityType), "interest", "job", "concept", "title")
IMPORTANCE = {1: 0.5, 2: 0.75, 3: 1.0}
LEVELS: dict[int, Level] = {1: "L1", 3: "L3"}
PHASES: dict[str, Phase] = {"started": "begins", "ended": "ends", "past": "held"}


class WrittenName(BaseModel):
    name: str = ""
    type: str = "person"
    relation: str = ""
    time: str = "now"
    of: str = ""
    nickname: str = ""


class Wording(BaseModel):
    """Loose types, so that one bad fact does not cost the whole reply."""

    text: str = ""
    kind: str = ""
    importance: int = 2
    since: str | int | None = None
    until: str | int | None = None
    over: bool = False
    questions: list[str] = []
    answer: str = ""

    def fields(self, gate: Gate) -> dict[str, object]:
        """As a fact has them. What a model writes passes the gate as any other text does."""
        asked = (one_line(question) for question in self.questions[:3] if not MARKUP.search(question))
        text, answer = gate.clear(one_line(self.text)), gate.clear(one_line(self.answer))
        since, until = (as_exact_as(f"{text} {answer}", iso_or_none(str(day))) for day in (self.since, self.until))
        return {
            "text": text,
            "importance": IMPORTANCE[min(max(self.importance, 1), 3)],
            "since": since,
            "until": until,
            "is_over": self.over or bool(until),
            "questions": tuple(gate.clear(question[:200]) for question in asked if question),
            # Worded otherwise, the answer may hold the date that was masked in the text.
            "answer": compose("") if MASKED_DATE in text and MASKED_DATE not in answer else answer,
        }


class WrittenFact(Wording):
    lines: list[int] = []
    quote: str = ""
    level: int = 2
    change: bool = False
    topic: str | None = None
    names: list[WrittenName] = []


class WrittenDisclosure(BaseModel):
    topic: str = ""
    about: str = ""
    lines: list[int] = []


class WrittenFacts(BaseModel, json_schema_extra={"required": ["disclosures", "others", "facts"]}):
    disclosures: list[WrittenDisclosure] = []
    others: list[WrittenFact] = []
    facts: list[WrittenFact]
    _order: tuple[str, ...] = ()

    @model_validator(mode="wrap")
    @classmethod
    def _note_order(cls, given: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        reply = validate(given)
        reply._order = tuple(given) if isinstance(given, dict) else ()
        return reply

    def is_whole(self, name: str, *, is_cut: bool) -> bool:
        """A list that is missing is not an empty one. In a cut reply, it is whole only if another went on after it."""
        if name not in self._order:
            return False
        return not is_cut or any(getattr(self, later, None) for later in self._order[self._order.index(name) + 1 :])


@dataclass(frozen=True)
class Reading:
    """`known` are facts from other stretches, and `request` names the persona and gives the owner's rules.

    What is `noted` was written from these lines by a reply that was cut.
    """

    schema: ClassVar[type[BaseModel]] = WrittenFacts

    session: Session
    dataset: Dataset
    gate: Gate
    stretch: Stretch
    known: Sequence[Fact]
    request: Cleared
    instructions: str = READ
    noted: Sequence[Cleared] = ()

    @cached_property
    def prompt(self) -> Prompt:
        known = [compose("Known: {text} ({dates})", text=fact.text, dates=dated(fact)) for fact in self.known]
        known += [compose("Known: {text}", text=text) for text in self.noted]
        ids = [passage.message.id for passage in self.stretch.passages]
        ids += [cited.message_id for fact in self.known for cited in fact.citations]
        return self._prompt(join("\n", [*known, *numbered(self.stretch.passages)]), ids)

    def written(self, reply: Any) -> list[tuple[WrittenFact, bool]]:
        """Each fact of a reply, with whether it is the persona's. What the lead-in alone tells was found before."""
        everything = [*((fact, True) for fact in reply.facts), *((fact, False) for fact in reply.others)]
        return [row for row in everything if not 0 < max(row[0].lines, default=0) <= self.stretch.lead_in]

    def is_cut_in_its_facts(self, reply: Any) -> bool:
        return all(reply.is_whole(name, is_cut=True) for name in ("disclosures", *["others"] * bool(reply.others)))

    def _prompt(self, material: Cleared, ids: Sequence[str]) -> Prompt:
        """The reply gets what room there is. If that is too little, the prompt counts as too long."""
        model, size = self.session.model, count_tokens(material)
        bare = Prompt(self.instructions, material, tuple(dict.fromkeys(ids)), question=self.request, schema=self.schema)
        room = max(model.context_tokens - bare.tokens, SHORTEST_REPLY, size // 4)
        return replace(bare, max_tokens=min(LONGEST_REPLY, model.output_tokens, size + 1_500, room))

    def drafted(self, facts: Sequence[tuple[WrittenFact, bool]]) -> Iterator[Draft | None]:
        """For each fact, with whether it is the persona's: its draft, or None if it cites nothing that it may."""
        session = self.session
        reading = self.dataset.keyed_hash("reading", session.model.name, self.prompt.material, self.request)[:12]
        for written, is_personas in facts:
            if isinstance(rows := self._rows(written, is_personas), Fault):
                session.rejected[rows.value] += 1
                yield None
            else:
                yield self._draft(written, rows, reading, session.model.name)

    def _rows(self, written: WrittenFact, is_personas: bool) -> list[int] | Fault:
        """Another speaker's line among the persona's is what they answer, and is not cited."""
        shown = self.stretch.passages
        rows = [number - 1 for number in dict.fromkeys(written.lines)]
        if not rows or not all(0 <= row < len(shown) for row in rows):
            return Fault.NO_SOURCE
        first = shown[rows[0]].message
        if is_personas:
            own = [row for row in rows if is_own(shown[row].message)]
        else:
            is_usable = is_first_hand(first) and not first.is_persona
            own = [row for row in rows if is_usable and shown[row].message.speaker == first.speaker]
        return own[:MOST_LINES_A_FACT] or Fault.OTHER_SPEAKER

    def _draft(self, written: WrittenFact, rows: list[int], reading: str, author: str) -> Draft:
        shown = self.stretch.passages
        sources = sorted((shown[row] for row in rows), key=lambda p: find_quote(written.quote, p.text) is None)
        citations = tuple(
            cited(p.message, find_quote(written.quote, p.text) or _gist(written.text, p)) for p in sources
        )
        level = LEVELS.get(written.level, "L2")
        is_due = len(rows) > 1 if level == "L3" else find_quote(written.quote, sources[0].text)
        names = [name for name in written.names[:12] if self._is_shown(name.name) and self._is_shown(name.of)]
        is_personas = sources[0].message.is_persona
        fact = Fact(
            id=self.dataset.keyed_hash("fact", reading, written.text)[:12],
            subject=voice_of(sources[0].message),
            kind=(written.kind if written.kind in KINDS else "self") if is_personas else MENTION,
            level=level if is_due else "L2",
            citations=citations,
            spots=tuple(
                spot
                for p, c in zip(sources, citations, strict=True)
                for spot in spots_of(self.dataset, p.message, c.quote)
            ),
            names=tuple(
                Name(text=self._cleared(name.name), type=cast(NameType, name.type))
                for name in names
                if name.name and name.type in NAME_TYPES
            ),
            is_change=written.change and written.kind in KINDS and KINDS[written.kind].changes,
            topic=written.topic if written.topic and written.topic in TOPICS else "",
            confidence=DISTRUSTED if ADDRESSES_A_MODEL.search(sources[0].text) else 0.9,
            author=author,
            reading=reading,
        ).model_copy(update=written.fields(self.gate))
        statements = tuple(s for name in names for s in self._statements(name, fact, self._naming(name, citations)))
        near = sorted({n for row in rows for n in range(max(0, row - NEIGHBOURS), min(len(shown), row + NEIGHBOURS))})
        return Draft(fact.model_copy(update={"statements": statements}), sources, [shown[n] for n in near], self.known)

    def _statements(self, name: WrittenName, fact: Fact, source: Cited) -> Iterator[Statement]:
        owner = (
            self._cleared(name.of) if name.of and name_key(name.of) not in self._own_names(source) else source.speaker
        )
        relation, ties = name.relation.strip().lower(), []
        word = next((form for form in (relation, relation.rpartition(" ")[2]) if form in ROLES), None)
        if word:
            unnamed = Party(name=compose(ROLES[word].name), whose=owner)
            ties.append(
                role_tie(Party(name=self._cleared(name.name)) if name.name else unnamed, word, Party(name=owner))
            )
        elif name.name and name.type in get_args(EntityType):
            other = Party(name=self._cleared(name.name), type=cast(EntityType, name.type))
            unclear = "knows" if name.type == "person" and not name.of else MENTIONED
            kind = (SETTINGS | BEINGS).get(relation, unclear)
            ties += [Tie(subject=Party(name=owner), type=kind, object=other)] * (
                kind != MENTIONED or name.type == "pet"
            )
        if ties and name.name and name.nickname and self._is_shown(name.nickname):
            whole = Party(name=self._cleared(name.name), type="pet" if name.type == "pet" else "person")
            ties.append(Tie(subject=whole, type=ALIAS, object=Party(name=self._cleared(name.nickname))))
        phase = PHASES.get(name.time, "holds")
        for tie in ties:
            is_its_own = tie.type in TYPES and TYPES[tie.type].kind == fact.kind
            told = Statement(**source.model_dump(), tie=tie, phase=phase, confidence=0.85, author=fact.author)
            is_dated = phase == "begins" or (is_its_own and (phase == "holds" or TYPES[tie.type].span == "moment"))
            if fact.until and (is_its_own or phase in ("ends", "held")):
                yield from [told.model_copy(update={"phase": "begins", "date": fact.since})] * bool(fact.since)
                yield told.model_copy(update={"phase": "ends", "date": fact.until})
            else:
                yield told.model_copy(update={"date": fact.since if is_dated else None})

    def _naming(self, name: WrittenName, citations: Sequence[Cited]) -> Cited:
        return next((c for c in citations if name.name and name_key(name.name) in name_key(c.quote)), citations[0])

    def _own_names(self, source: Cited) -> set[str]:
        speaker = next(p.message.speaker for p in self.stretch.passages if p.message.id == source.message_id)
        return {name_key(speaker), *name_key(speaker).split(), "persona", "the persona"}

    def _cleared(self, name: str) -> Cleared:
        return self.gate.clear(one_line(name))

    def _is_shown(self, name: str) -> bool:
        """Some word of it is in the prompt. Its ending may differ, as it does from case to case in many languages."""
        if len(name) > LONGEST_NAME or (name and exact_fault(name, [name])) or MARKUP.search(name) or "[" in name:
            return False
        return not name or any(word[: max(2, len(word) - 2)] in self._shown_text for word in name_key(name).split())

    @cached_property
    def _shown_text(self) -> str:
        return name_key(f"{self.prompt.material} {self.request}")


def _gist(text: str, passage: Passage) -> Cleared:
    """What to show of a cited passage that the model did not quote: all of a short one, else its closest sentence."""
    said = terms(text)
    spans = sentence_spans(passage.text) if len(passage.text) > 200 else ()
    best = max(spans, key=lambda span: len(said & terms(passage.text[slice(*span)])), default=(0, len(passage.text)))
    return excerpt(passage.text, *best)
