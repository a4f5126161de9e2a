"""One stretch from its first call to its checked facts, however the replies fall short."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from likeness.core.base.errors import LikenessError
from likeness.core.base.text import one_line
from likeness.core.facts.fact import Fact
from likeness.core.facts.model.allowance import Allowance
from likeness.core.facts.model.checking import Draft, checked
from likeness.core.facts.model.drafting import Reading, WrittenFact
from likeness.core.facts.model.session import FOUND_NOTHING, Answer, Task, is_final
from likeness.core.facts.passages import Passage
from likeness.core.llm.model import CutOff, Refused, TooLong

MOST_HALVINGS = 3
"""For replies that are cut. A model that runs on for ever would otherwise be paid for every line."""
MOST_NOTED = 20
SMALLEST_REFUSED = 4
"""Passages. So few are skipped together."""
MOST_REFUSALS, MOST_REFUSALS_ALONE = 20, 9
"""In one stretch, after which no more of it is halved. The second holds while none of it has been answered."""


@dataclass
class Findings:
    """The passages that are `read` and `unread` make up the stretch, and `fault` says why any are unread.

    Each of `facts` stands with what the model wrote for it. `answers` are the replies, each after what it read,
    and with whether it was cut. The `refused` runs of passages are among the unread.
    """

    read: Sequence[Passage] = ()
    unread: Sequence[Passage] = ()
    fault: LikenessError | None = None
    refused: list[Sequence[Passage]] = field(default_factory=list)
    facts: list[tuple[Fact, WrittenFact]] = field(default_factory=list)
    answers: list[tuple[Reading, Any, bool]] = field(default_factory=list)


def findings_of(reading: Reading, *, expects_facts: bool = False) -> Task[Findings]:
    """While a call is still to make, nothing counts as read: the next run has the replies so far from the cache.

    Where it `expects_facts`, replies with nothing in them are of no use.
    """
    session, fresh = reading.session, reading.stretch.fresh
    found = yield from _asked(reading)
    if found.fault and not is_final(found.fault):
        return Findings(unread=fresh, fault=found.fault)
    written = list(_drafted(found))
    is_blank = not written and not any(getattr(reply, "disclosures", None) for _, reply, _ in found.answers)
    if is_blank and expects_facts and found.read and (not found.fault or isinstance(found.fault, Refused)):
        nothing = session.all_rejected(*(piece.prompt for piece, *_ in found.answers), cause=FOUND_NOTHING)
        session.give_up(nothing)
        return Findings(unread=fresh, fault=nothing)
    drafts: dict[str, tuple[Draft, WrittenFact]] = {}
    for draft, fact in written:
        if draft:
            drafts.setdefault(draft.fact.id, (draft, fact))
    verdicts = yield from checked(session, reading.gate, [draft for draft, _ in drafts.values()], reading.request)
    if not verdicts.fault:
        session.rejected.update(verdicts.reasons)
        found.facts = [(fact, drafts[fact.id][1]) for fact in verdicts.passed]
    if verdicts.fault or (written and not found.facts):
        fault = verdicts.fault or session.all_rejected(
            *(piece.prompt for piece, *_ in found.answers), *verdicts.prompts
        )
        found = Findings(unread=fresh, fault=fault, answers=found.answers if is_final(fault) else [])
    session.give_up(found.fault)
    session.usable += bool(found.read or found.facts)
    session.blank += bool(found.read) and is_blank
    return found


def _asked(reading: Reading) -> Task[Findings]:
    """A stretch that overflows or is refused is halved. After a cut reply, the rest is asked for."""
    found, waiting = Findings(read=reading.stretch.fresh), [(reading, 0)]
    session, refusals, last_refused = reading.session, 0, None
    may_halve = bool(session.usable or not session.refused_whole)
    while waiting:
        if found.answers and not found.refused:
            so_far = _without(found, [passage for part, _ in waiting for passage in part.stretch.fresh], None)
            allowance = Allowance(session.model)
            if so_far.read and not allowance.can_read_on(waiting[0][0].prompt, len(found.answers)):
                session.stopped = session.stopped or allowance.reached()
                return so_far  # The rest of the limit goes to checking it.
        piece, halvings = waiting.pop(0)
        answer = yield from session.asking(piece.prompt, piece.schema, partial=True)
        if answer.reply is not None:
            found.answers.append((piece, answer.reply, answer.is_cut))
            if not answer.is_cut or (piece.written(answer.reply) and not piece.stretch.fresh[1:]):
                continue
        if isinstance(answer.fault, Refused):
            refusals, last_refused = refusals + 1, answer.fault
            is_allowed = may_halve and refusals < (MOST_REFUSALS if found.answers else MOST_REFUSALS_ALONE)
            if is_allowed and (halves := _apart(piece)):
                waiting[:0] = [(half, halvings) for half in halves]
            else:
                _add_refused(found, piece.stretch.fresh)
            continue
        smaller = _smaller(piece, answer)
        halvings += len(smaller) > 1 and not isinstance(answer.fault, TooLong)
        if smaller and halvings <= MOST_HALVINGS:
            waiting[:0] = [(part, halvings) for part in smaller]
            continue
        unread = [passage for part in (piece, *(part for part, _ in waiting)) for passage in part.stretch.fresh]
        fault = answer.fault or CutOff("The model's replies were cut off.")
        return _without(found, unread, fault)
    session.refused_whole += bool(last_refused and not found.answers)
    return _without(found, (), last_refused) if found.refused else found


def _apart(piece: Reading) -> list[Reading]:
    """With no lead-in, which might hold the words that were refused."""
    halves = piece.stretch.halves() if len(piece.stretch.fresh) > SMALLEST_REFUSED else []
    return [replace(piece, stretch=replace(half, passages=half.fresh, lead_in=0), noted=()) for half in halves]


def _add_refused(found: Findings, passages: Sequence[Passage]) -> None:
    """Neighbours make one run."""
    start = next(row for row, passage in enumerate(found.read) if passage is passages[0])
    if found.refused and found.refused[-1][-1] is found.read[start - 1]:
        passages = [*found.refused.pop(), *passages]
    found.refused.append(passages)


def _without(found: Findings, rest: Sequence[Passage], fault: LikenessError | None) -> Findings:
    unread = [*(passage for run in found.refused for passage in run), *rest]
    gone = set(map(id, unread))
    return replace(found, read=[p for p in found.read if id(p) not in gone], unread=unread, fault=fault)


def _smaller(piece: Reading, answer: Answer[Any]) -> list[Reading]:
    """What is left to ask. A reply that kept to the order of the lines is taken up at its last fact."""
    stretch = piece.stretch
    if isinstance(answer.fault, TooLong):
        less = replace(piece, known=piece.known[: len(piece.known) // 2], noted=())
        alone = replace(piece, stretch=replace(stretch, passages=stretch.fresh, lead_in=0), known=(), noted=())
        return [replace(less, stretch=half) for half in stretch.halves()] or [alone] * (alone != piece)
    if answer.reply is None:
        return [replace(piece, stretch=half) for half in stretch.halves() if answer.needs_less]
    written = [fact for fact, is_personas in piece.written(answer.reply) if is_personas and fact.lines]
    rows = [min(fact.lines) - 1 for fact in written]
    is_taken_up = rows and rows == sorted(rows) and stretch.lead_in < rows[-1] < len(stretch.passages)
    parts = [stretch.part(rows[-1])] if is_taken_up and piece.is_cut_in_its_facts(answer.reply) else stretch.halves()
    noted = [*piece.noted, *(piece.gate.clear(one_line(fact.text)) for fact in written)]
    return [replace(piece, stretch=part, noted=noted[-MOST_NOTED:] if len(parts) == 1 else noted) for part in parts]


def _drafted(found: Findings) -> Iterator[tuple[Draft | None, WrittenFact]]:
    """A fact that a later piece repeats counts once."""
    earlier: set[str] = set()
    for piece, reply, _ in found.answers:
        new = [row for row in piece.written(reply) if row[0].text not in earlier]
        yield from zip(piece.drafted(new), (fact for fact, _ in new), strict=True)
        earlier |= {fact.text for fact, _ in new}
