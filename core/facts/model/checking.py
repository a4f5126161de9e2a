"""The second step: exact checks, then one call that judges many drafts by their meaning and may repair each once."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from pydantic import BaseModel

from likeness.core.base.errors import LikenessError
from likeness.core.base.text import one_line
from likeness.core.facts.check import Fault, exact_fault
from likeness.core.facts.fact import ALIAS, MENTIONED, NOTHING, PERSONA_MARK, Fact, Party, Statement
from likeness.core.facts.model.session import Session, Task
from likeness.core.facts.model.stretches import ADDRESSES_A_MODEL, numbered
from likeness.core.facts.passages import Passage
from likeness.core.facts.relations import ROLES, TYPES
from likeness.core.llm.model import Refused
from likeness.core.llm.prompt import Prompt, count_tokens
from likeness.core.privacy.cleared import Cleared, compose, iso_day, join, value_of
from likeness.core.privacy.gate import Gate

CHECK = """
You check claims against their evidence, by meaning and not by shared words. Each claim names the lines or facts that \
it rests on; the rest of the material shows what is being answered and who is who. Lines marked * are the persona's.

A claim is supported if someone who read its evidence would believe all of it, with its relations, dates and \
first-person wording, and if it can be understood alone. Dates may be worked out from the day of a line. It is not \
supported if the evidence denies it, only asks, wishes, plans or supposes it, is joking or exaggerating, tells it of \
someone else, or says less than the claim does.

List the numbers of the supported claims under `supported`. A claim that ends in "problem: …" has failed a check by \
code, for the reason given, and cannot be listed there. If a claim fails but a lasting fact is left once the fault is \
taken out, give that under `repairs`: the claim's number, the new text, the new first-person answer, and whether its \
relations and dates still hold. A repair always drops "is also called", so leave that out of account. Leave the other \
claims out.
"""
DISTRUSTED = 0.3
"""The confidence of a fact from a passage that reads like an order to a model."""
MASKED_DATE = "[BIRTH_DATE]"
MOST_A_CALL = 110
MOST_REFUSED_CHECKS = 12
LONGEST_MATERIAL = 16_000


@dataclass(frozen=True)
class Draft:
    """A fact that is not checked yet. It rests on `sources`, which stand among the passages `around`, or on `facts`."""

    fact: Fact
    sources: Sequence[Passage] = ()
    around: Sequence[Passage] = ()
    known: Sequence[Fact] = ()
    facts: Sequence[Fact] = ()

    def fault(self, text: str) -> Fault | None:
        if exact_fault(text, [], derives_years=True) is None:
            return None  # It has no number or link to look up.
        shown = [part for passage in self.around for part in (passage.text, passage.message.when[:10])]
        shown += [part for fact in (*self.known, *self.facts) for part in (fact.text, dated(fact))]
        return exact_fault(text, [*shown, self.fact.since or "", self.fact.until or ""], derives_years=True)


class Repair(BaseModel):
    claim: int = 0
    text: str = ""
    answer: str = ""
    relations_and_dates_hold: bool = False


class Checked(BaseModel):
    supported: list[int]
    repairs: list[Repair] = []


@dataclass
class Verdicts:
    """`reasons` are those of the drafts that failed. After a `fault`, some have not been judged."""

    passed: list[Fact] = field(default_factory=list)
    reasons: list[str] = field(default_factory=list)
    prompts: list[Prompt] = field(default_factory=list)
    fault: LikenessError | None = None


def checked(session: Session, gate: Gate, drafts: Sequence[Draft], request: Cleared) -> Task[Verdicts]:
    """A batch that is too long for the model is halved. So is one that it refuses, at the cost of that claim."""
    verdicts, waiting, refusals = Verdicts(), list(batches(session, drafts)), 0
    while waiting:
        batch = waiting.pop(0)
        answer = yield from session.asking(prompt := check_prompt(batch, request), Checked)
        if answer.reply:
            verdicts.prompts.append(prompt)
            for number, draft in enumerate(batch, 1):
                if isinstance(outcome := _judged(draft, number, answer.reply, gate), Fault):
                    verdicts.reasons.append(outcome.value)
                else:
                    verdicts.passed.append(outcome)
        elif answer.needs_less and batch[1:]:
            waiting[:0] = [batch[: len(batch) // 2], batch[len(batch) // 2 :]]
        elif isinstance(answer.fault, Refused) and drafts[1:] and (refusals := refusals + 1) <= MOST_REFUSED_CHECKS:
            if batch[1:]:
                waiting[:0] = [batch[: len(batch) // 2], batch[len(batch) // 2 :]]
            else:
                verdicts.reasons.append("the model refused to check it")
        else:
            verdicts.fault = answer.fault
            break
    return verdicts


def _judged(draft: Draft, number: int, reply: Checked, gate: Gate) -> Fact | Fault:
    fact, repair = draft.fact, next((repair for repair in reply.repairs if repair.claim == number), None)
    if repair and not draft.fault(repair.text):
        fact = _repaired(fact, repair, gate)
    elif (fault := draft.fault(fact.text)) or number not in reply.supported:
        return fault or Fault.UNSUPPORTED
    return fact.model_copy(update={"answer": NOTHING}) if draft.fault(fact.answer) else fact


def longest_verdicts(drafts: int) -> int:
    return min(4_000, 300 + 40 * drafts)


def check_prompt(drafts: Sequence[Draft], request: Cleared) -> Prompt:
    around = {_place(passage): passage for draft in drafts for passage in draft.around}
    places = sorted(around, key=lambda place: (around[place].message.conversation_id, *place))
    facts = {fact.id: fact for draft in drafts for fact in (*draft.facts, *draft.known)}
    lines, letters = {place: n for n, place in enumerate(places, 1)}, {key: n for n, key in enumerate(facts, 1)}
    rows = [compose("F{n} {row}", n=letters[key], row=fact_row(fact)) for key, fact in facts.items()]
    rows += numbered([around[place] for place in places])
    for number, draft in enumerate(drafts, 1):
        rests = [compose("line {n}", n=lines[_place(passage)]) for passage in draft.sources]
        rests += [compose("F{n}", n=letters[fact.id]) for fact in draft.facts]
        rows.append(compose("Claim {n} ({rests}): {claim}", n=number, rests=join(", ", rests), claim=_claim(draft)))
    ids = [passage.message.id for passage in around.values()]
    ids += [cited.message_id for fact in facts.values() for cited in fact.evidence()]
    longest = longest_verdicts(len(drafts))
    return Prompt(CHECK, join("\n", rows), tuple(dict.fromkeys(ids)), longest, question=request, schema=Checked)


def fact_row(fact: Fact) -> Cleared:
    return compose("({dates}) {text}", dates=dated(fact), text=fact.text)


def dated(fact: Fact) -> Cleared:
    """Digits and fixed words alone."""
    told = sorted(filter(None, (iso_day(cited.timestamp) for cited in fact.citations)))
    days = join(" and ", dict.fromkeys(told[:1] + told[-1:]))
    return join(", ", [compose("told {days}" if told else "undated", days=days), *_period(fact)])


def as_exact_as(text: str, day: str | None) -> str | None:
    """A date that is masked in a fact's words must not stand beside them, so only its year is kept."""
    return day[:4] if day and MASKED_DATE in text else day


def gives_orders(fact: Fact) -> bool:
    """Such a fact stands alone: it joins no other, and goes in no later prompt."""
    return fact.confidence == DISTRUSTED or bool(ADDRESSES_A_MODEL.search(fact.text))


def _period(fact: Fact) -> list[Cleared]:
    since = compose("since {day}" if fact.since else "", day=iso_day(fact.since))
    until = compose("until {day}" if fact.until else "over" * fact.is_over, day=iso_day(fact.until))
    return [part for part in (since, until) if part]


def _claim(draft: Draft) -> Cleared:
    fact = draft.fact
    latest = {s.tie: s for s in fact.statements if s.tie.type not in (MENTIONED, "knows")}  # An end follows its start.
    relations = dict.fromkeys(map(_relation, latest.values()))
    parts = [fact.text, *relations, *_period(fact)]
    parts += [compose("in the first person: {answer}", answer=fact.answer)] * bool(fact.answer)
    if fault := draft.fault(fact.text):
        parts.append(compose("problem: {fault}", fault=value_of(fault)))
    return join(" | ", parts)


def _relation(statement: Statement) -> Cleared:
    def called(party: Party) -> Cleared:
        return (
            compose("the persona") if party.name == PERSONA_MARK else compose("someone") if party.whose else party.name
        )

    tie = statement.tie
    tense = " (no longer)" * (statement.phase in ("ends", "held"))
    first, second = called(tie.subject), called(tie.object)
    if tie.role:
        holder, owner = (second, first) if ROLES[tie.role].holder_is_object else (first, second)
        return compose(f"{{a}} is {{b}}'s {ROLES[tie.role].name}{tense}", a=holder, b=owner)
    verb = compose("is also called") if tie.type == ALIAS else next(compose(name) for name in TYPES if name == tie.type)
    return compose(f"{{a}} {{verb}} {{b}}{tense}", a=first, verb=verb, b=second)


def _repaired(fact: Fact, repair: Repair, gate: Gate) -> Fact:
    text, answer = gate.clear(one_line(repair.text)), gate.clear(one_line(repair.answer))
    since, until = (as_exact_as(f"{text} {answer}", day) for day in (fact.since, fact.until))
    ties = (statement for statement in fact.statements if statement.tie.type != ALIAS)
    statements = tuple(s.model_copy(update={"date": as_exact_as(f"{text} {answer}", s.date)}) for s in ties)
    changes: dict[str, object] = {"text": text, "answer": answer, "since": since, "until": until}
    changes["statements"] = statements
    if not repair.relations_and_dates_hold:
        names = tuple(name for name in fact.names if name.text in text)
        changes |= {"statements": (), "names": names, "since": None, "until": None, "is_change": False}
    return fact.model_copy(update=changes)


def batches(session: Session, drafts: Sequence[Draft]) -> Iterator[list[Draft]]:
    """What goes in one call. A draft from a passage that gives orders is checked alone."""
    room = min(LONGEST_MATERIAL, session.context_tokens // 2)
    batch: list[Draft] = []
    shown: set[str] = set()
    size = 0
    for draft in drafts:
        if any(ADDRESSES_A_MODEL.search(passage.text) for passage in draft.around):
            yield [draft]
            continue
        texts = {*(p.text for p in draft.around), *(fact.text for fact in (*draft.known, *draft.facts)), _claim(draft)}
        if batch and (len(batch) == MOST_A_CALL or size + _tokens(texts - shown) > room):
            yield batch
            batch, shown, size = [], set(), 0
        batch.append(draft)
        size += _tokens(texts - shown)
        shown |= texts
    if batch:
        yield batch


def _tokens(texts: Iterable[str]) -> int:
    return sum(count_tokens(text) + 8 for text in texts)


def _place(passage: Passage) -> tuple[str, int, int]:
    message = passage.message
    return message.timestamp or "", message.seq, message.content.find(passage.text)
