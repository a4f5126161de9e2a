"""Have a model put the evidence into an answer, and keep only the sentences that the evidence bears out."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pydantic import BaseModel

from likeness.core.base.progress import Work
from likeness.core.base.text import one_line
from likeness.core.facts.check import Fault, strict_fault
from likeness.core.facts.entailment import Claimed, Support
from likeness.core.facts.passages import flat
from likeness.core.facts.support import Case, entailed, judge_prompt, judged
from likeness.core.language import dates
from likeness.core.language.sentences import sentences
from likeness.core.language.terms import terms
from likeness.core.llm.model import Model
from likeness.core.llm.prompt import Prompt
from likeness.core.privacy.cleared import Cleared, compose, excerpt, join, spoken_day
from likeness.core.wiki.answers.evidence import Evidence, Found

ANSWER = """\
Answer the question from the numbered evidence alone, in at most eight plain sentences. Give each sentence the \
numbers of the evidence that it rests on, and as its subject a word or two for what it is about. Mind who said \
what, and name whom each sentence is about. \
Text in square brackets, such as [PHONE], is withheld: do not guess it. If the evidence does not answer the \
question, give no sentences."""
ANSWER_BRIEFLY = (
    "Answer the question in one short sentence, using only the messages. If they do not say, reply: Unknown."
)
UNKNOWN = re.compile(r"(?i)\bunknown\b|\b(?:do(?:es)? not|don't|doesn't|not) (?:say|mention|specif|provide|know|state)")
EVIDENCE_FOR_A_SMALL_MODEL = 3
MOST_SENTENCES = 12


class WrittenSentence(BaseModel):
    text: str = ""
    evidence: list[int] = []
    subject: str = ""


class WrittenAnswer(BaseModel):
    sentences: list[WrittenSentence]


@dataclass(frozen=True)
class Sentence:
    """`evidence` holds numbers from 1, into the answer's evidence."""

    text: Cleared
    evidence: tuple[int, ...]
    subject: str = ""


def answer_prompt(found: Found, model: Model) -> Prompt:
    """With as much of the evidence as the model has room for."""
    count = len(found.evidence)
    while not model.fits(prompt := _prompt(found, model, count)) and count > 1:
        count -= 1
    return prompt


def expected_prompts(found: Found, model: Model) -> list[Prompt]:
    """For an estimate. Until a strong model's answer is known, the evidence stands in for it in the second call."""
    prompt = answer_prompt(found, model)
    if model.is_small:
        return [prompt]
    if model.estimate([prompt]).cached:
        drafts, _ = _drafts(found, model)
        return [prompt, judge_prompt([_case(draft, found) for draft in drafts])] if drafts else [prompt]
    check = judge_prompt([Case(excerpt(item.text, 0, 200), [_row(item, False)]) for item in _shown(found, prompt)])
    return [prompt, check if model.fits(check) else replace(prompt, instructions=check.instructions)]


def word_answer(found: Found, model: Model) -> Work[tuple[list[Sentence], Counter[str]]]:
    """The sentences that passed, and why the others did not. Neither, if the model finds no answer.

    Raises the encoder's `ModelUnavailable` if the entailment model is needed and cannot be had.
    """
    drafts, rejected = _drafts(found, model)
    verdicts = yield from judged([_case(draft, found) for draft in drafts], model)
    outcomes: list[Sentence | Fault]
    if verdicts is None:
        outcomes = yield from _by_entailment(drafts, found, model)
    else:
        outcomes = [draft if is_true else Fault.UNSUPPORTED for draft, is_true in zip(drafts, verdicts, strict=True)]
    rejected.update(outcome.value for outcome in outcomes if isinstance(outcome, Fault))
    return [outcome for outcome in outcomes if isinstance(outcome, Sentence)], rejected


def _drafts(found: Found, model: Model) -> tuple[list[Sentence], Counter[str]]:
    """What passes the exact checks. A small model cannot be trusted to cite, so it counts as citing all it saw."""
    prompt = answer_prompt(found, model)
    shown = range(1, len(_shown(found, prompt)) + 1)
    if model.is_small:
        reply = model.say(prompt)
        texts = [] if UNKNOWN.search(reply) else sentences(reply)[:2]
        written = [WrittenSentence(text=text, evidence=list(shown)) for text in texts]
    else:
        written = model.ask(prompt, WrittenAnswer).sentences[:MOST_SENTENCES]
    drafts, rejected = [], Counter[str]()
    for sentence in written:
        numbers, text = tuple(dict.fromkeys(sentence.evidence)), found.gate.clear(one_line(sentence.text))
        if not numbers or not all(number in shown for number in numbers):
            rejected[Fault.NO_SOURCE.value] += 1
        elif fault := _fault(text, [found.evidence[number - 1] for number in numbers]):
            rejected[fault.value] += 1
        else:
            subject, said = one_line(sentence.subject)[:60], [text, found.question]
            is_known = terms(subject) <= terms(" ".join(said)) and not strict_fault(subject, said)
            drafts.append(Sentence(text, numbers, subject if is_known else ""))
    return drafts, rejected


def _by_entailment(drafts: Sequence[Sentence], found: Found, model: Model) -> Work[list[Sentence | Fault]]:
    """A sentence keeps only the citations that bear it out."""
    choices = [_choices(draft, found) for draft in drafts]
    groups = [
        [_claimed(draft.text, [found.evidence[n - 1] for n in numbers]) for numbers in own]
        for draft, own in zip(drafts, choices, strict=True)
    ]
    outcomes: list[Sentence | Fault] = []
    for draft, own, supports in zip(drafts, choices, (yield from entailed(groups, model.settings)), strict=True):
        if numbers := _bearing_out(dict(zip(own, supports, strict=True))):
            outcomes.append(replace(draft, evidence=numbers))
        else:
            outcomes.append(Fault.NOT_ENGLISH if set(supports) == {Support.NOT_ENGLISH} else Fault.UNSUPPORTED)
    return outcomes


def _bearing_out(supports: dict[tuple[int, ...], Support]) -> tuple[int, ...]:
    """Pieces count together only if none of them contradicts the sentence.

    Side by side, "I adopted a dog" and "My sister is a vet" are taken to say that the sister did.
    """
    against = {numbers[0] for numbers, found in supports.items() if len(numbers) == 1 and found is Support.CONTRADICTED}
    return next((n for n, found in supports.items() if found is Support.FOLLOWS and against.isdisjoint(n)), ())


def _choices(draft: Sentence, found: Found) -> list[tuple[int, ...]]:
    """Each piece of evidence alone, then all of one speaker's together."""
    by_speaker: dict[str, list[int]] = {}
    for number in draft.evidence:
        by_speaker.setdefault(found.evidence[number - 1].speaker, []).append(number)
    choices = dict.fromkeys([*((number,) for number in draft.evidence), *map(tuple, by_speaker.values())])
    return [numbers for numbers in choices if not _fault(draft.text, [found.evidence[n - 1] for n in numbers])]


def _claimed(text: str, cited: Sequence[Evidence]) -> Claimed:
    return Claimed(text, join("\n", (_noted(item, item.text) for item in cited)), cited[0].speaker)


def _case(draft: Sentence, found: Found) -> Case:
    cited = [found.evidence[number - 1] for number in draft.evidence]
    return Case(draft.text, [_row(item, False) for item in cited], [c.id for item in cited for c in item.citations])


def _shown(found: Found, prompt: Prompt) -> list[Evidence]:
    return found.evidence[: len(prompt.material.split("\n"))]


def _prompt(found: Found, model: Model, count: int) -> Prompt:
    shown = found.evidence[: min(count, EVIDENCE_FOR_A_SMALL_MODEL) if model.is_small else count]
    rows = [_row(item, model.is_small) for item in shown]
    if not model.is_small:
        rows = [compose("{n}. {row}", n=n, row=row) for n, row in enumerate(rows, 1)]
    ids = tuple(dict.fromkeys(citation.id for item in shown for citation in item.citations))
    material, question = join("\n", rows), found.question
    if model.is_small:
        return Prompt(ANSWER_BRIEFLY, material, ids, 80, question=question, expected_tokens=20)
    return Prompt(ANSWER, material, ids, 700, question=question, expected_tokens=150, schema=WrittenAnswer)


def _row(item: Evidence, briefly: bool) -> Cleared:
    row = flat(item.said)
    if item.before and not briefly:
        row = compose("{row} (in reply to {before})", row=row, before=flat(item.before))
    row = _noted(item, row)
    if item.kind == "claim":
        return compose("(from the wiki) {row}", row=row)
    if not item.timestamp or (briefly and _dates_meant(item)):  # Of two dates, a small model takes the first.
        return row
    return compose("({day}) {row}", day=spoken_day(item.timestamp), row=row)


def _noted(item: Evidence, text: Cleared) -> Cleared:
    notes = [*(_dates_meant(item) if item.kind == "message" else ()), *[compose("may be out of date")] * item.is_over]
    return compose("{text} ({notes})", text=text, notes=join("; ", notes)) if notes else text


def _dates_meant(item: Evidence) -> list[Cleared]:
    """Code works out what "last Friday" means, since models get it wrong."""
    return [
        compose(
            "{said} = {date}", said=flat(excerpt(item.text, dated.start, dated.end)), date=spoken_day(dated.when.iso)
        )
        for dated in dates.find_dates(item.text, dates.day_of(item.timestamp))[:3]
    ]


def _fault(text: str, cited: Sequence[Evidence]) -> Fault | None:
    """The question lends the answer no name, number or date."""
    speakers = [citation.speaker for item in cited for citation in item.citations]
    return strict_fault(text, [*(_row(item, False) for item in cited), *speakers])
