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
from likeness.core.facts.support import Case, entailed, judge_prompt, judged
from likeness.core.language.sentences import sentences
from likeness.core.language.terms import terms
from likeness.core.llm.model import Model
from likeness.core.llm.prompt import Prompt
from likeness.core.privacy.cleared import Cleared, compose, excerpt, join
from likeness.core.wiki.answers.evidence import Evidence, Found
from likeness.core.wiki.answers.rows import brief_row, noted, row

ANSWER = """\
Answer the question from the numbered evidence alone, in its language and in at most four plain sentences, the answer \
itself first. Give each sentence the numbers of all the evidence that it rests on, and as its subject a word or two \
for what it is about. Much of the evidence is beside the point.
Facts are what the wiki holds; one that its owner wrote or accepted overrules a message. In an exchange of messages, \
>> marks the one that was found. Mind who said what, and name whom each sentence is about: a joke, a wish and someone \
else's life are not this person's. A question about the present gets what holds now: later word overtakes earlier, and \
what is over is told as past. Read "today" or "last week" against the day of its message, as the notes do, and be as \
exact as that is and no more. Write no name, number or date that the evidence you cite lacks. \
Text in square brackets, such as [PHONE], is withheld: do not guess it.
If the evidence does not answer the question, or the question takes for granted someone or something that the \
evidence does not show, give no sentences."""
ANSWER_BRIEFLY = (
    "Answer the question in one short sentence, using only the messages. If they do not say, reply: Unknown."
)
ABOUT = 'This is about {name}, whom "I", "you", "she" or "he" in a question means.'
UNKNOWN = re.compile(r"(?i)\bunknown\b|\b(?:do(?:es)? not|don't|doesn't|not) (?:say|mention|specif|provide|know|state)")
USUALLY_CITED = 6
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


def expected_prompts(found: Found, model: Model) -> list[Prompt]:
    """For an estimate. Until a strong model's answer is known, the evidence stands in for it in the second call."""
    prompt, shown = _fitting_prompt(found, model)
    if model.is_small:
        return [prompt]
    if model.estimate([prompt]).cached:
        drafts, _ = _drafts(found, model)
        return [prompt, judge_prompt([_case(draft, found) for draft in drafts])] if drafts else [prompt]
    check = judge_prompt([Case(excerpt(item.text, 0, 200), [row(item)]) for item in shown[:USUALLY_CITED]])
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
    prompt, pieces = _fitting_prompt(found, model)
    shown = range(1, len(pieces) + 1)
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
        elif fault := _fault(text, numbers, found):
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
    return [numbers for numbers in choices if not _fault(draft.text, numbers, found)]


def _claimed(text: str, cited: Sequence[Evidence]) -> Claimed:
    return Claimed(text, join("\n", (noted(item, item.quoting) for item in cited)), cited[0].speaker)


def _case(draft: Sentence, found: Found) -> Case:
    cited = [found.evidence[number - 1] for number in draft.evidence]
    return Case(draft.text, [*_about(found), *map(row, cited)], [id_ for item in cited for id_ in item.message_ids])


def _fitting_prompt(found: Found, model: Model) -> tuple[Prompt, list[Evidence]]:
    """With as much of the evidence as the model has room for. A small one gets only what code takes for the answer."""
    shown = found.evidence[: found.leading if model.is_small else None]
    while not model.fits(prompt := _prompt(found, shown, model)) and len(shown) > 1:
        shown.pop()
    return prompt, shown


def _prompt(found: Found, shown: Sequence[Evidence], model: Model) -> Prompt:
    ids = tuple(dict.fromkeys(id_ for item in shown for id_ in item.message_ids))
    if model.is_small:
        material = join("\n", map(brief_row, shown))
        return Prompt(ANSWER_BRIEFLY, material, ids, 80, question=found.question, expected_tokens=20)
    rows = (compose("{n}. {row}", n=n, row=row(item)) for n, item in enumerate(shown, 1))
    material = join("\n", [*_about(found), *rows])
    return Prompt(ANSWER, material, ids, 700, question=found.question, expected_tokens=150, schema=WrittenAnswer)


def _about(found: Found) -> list[Cleared]:
    return [compose(ABOUT, name=found.persona)] if found.persona else []


def _fault(text: str, numbers: Sequence[int], found: Found) -> Fault | None:
    """The question lends the answer no name, number or date."""
    cited = [found.evidence[number - 1] for number in numbers]
    speakers = [citation.speaker for item in cited for citation in item.citations]
    return strict_fault(text, [*map(row, cited), *speakers, found.persona])
