"""Have a model put the evidence into an answer, and keep only the sentences that the evidence bears out."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from likeness.core.base.text import one_line
from likeness.core.facts.passages import flat
from likeness.core.language import dates
from likeness.core.language.dates import spoken_date
from likeness.core.language.sentences import sentences
from likeness.core.language.terms import terms
from likeness.core.llm.model import Model
from likeness.core.llm.prompt import Prompt
from likeness.core.privacy.cleared import Cleared, compose, excerpt, join
from likeness.core.wiki.answers.evidence import Evidence, Found
from likeness.core.wiki.build.checks import Fault, check_paraphrase, unsupported

ANSWER = """\
Answer the question from the numbered evidence alone, in at most eight plain sentences. Give each sentence the \
numbers of the evidence that it rests on, and as its subject a word or two for what it is about. Mind who said \
what. Text in square brackets, such as [PHONE], is withheld: do not guess it. If the evidence does not answer the \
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

    text: str
    evidence: tuple[int, ...]
    subject: str = ""


def answer_prompt(found: Found, model: Model) -> Prompt:
    """With as much of the evidence as the model has room for."""
    count = len(found.evidence)
    while not model.fits(prompt := _prompt(found, model, count)) and count > 1:
        count -= 1
    return prompt


def word_answer(found: Found, model: Model) -> tuple[list[Sentence], Counter[str]]:
    """The sentences that passed, and why the others did not. Neither, if the model finds no answer."""
    prompt = answer_prompt(found, model)
    shown = found.evidence[: len(prompt.material.split("\n"))]
    if model.is_small:
        reply = model.say(prompt)
        written = [] if UNKNOWN.search(reply) else [_attributed(text, shown) for text in sentences(reply)[:2]]
    else:
        written = model.ask(prompt, WrittenAnswer).sentences[:MOST_SENTENCES]
    kept, rejected = [], Counter[str]()
    for sentence in written:
        numbers, text = tuple(dict.fromkeys(sentence.evidence)), one_line(sentence.text)
        if not numbers or not all(1 <= number <= len(shown) for number in numbers):
            rejected[Fault.NO_SOURCE.value] += 1
        elif fault := _fault(text, [shown[number - 1] for number in numbers], found.question):
            rejected[fault.value] += 1
        else:
            subject = one_line(sentence.subject)[:60]
            is_known = terms(subject) <= terms(f"{text} {found.question}") and not unsupported(
                subject, [text, found.question]
            )
            kept.append(Sentence(text, numbers, subject if is_known else ""))
    return kept, rejected


def _prompt(found: Found, model: Model, count: int) -> Prompt:
    shown = found.evidence[: min(count, EVIDENCE_FOR_A_SMALL_MODEL) if model.is_small else count]
    rows = [_row(item, model.is_small) for item in shown]
    if not model.is_small:
        rows = [compose("{n}. {row}", n=n, row=row) for n, row in enumerate(rows, 1)]
    ids = tuple(dict.fromkeys(citation.id for item in shown for citation in item.citations))
    instructions, longest = (ANSWER_BRIEFLY, 80) if model.is_small else (ANSWER, 700)
    return Prompt(instructions, join("\n", rows), ids, longest, question=found.question)


def _row(item: Evidence, briefly: bool) -> Cleared:
    row = flat(item.said)
    if item.before and not briefly:
        row = compose("{row} (in reply to {before})", row=row, before=flat(item.before))
    if item.kind == "claim":
        return compose("(from the wiki) {row}", row=row)
    meant = join("; ", _dates_meant(item))
    row = compose("{row} ({meant})", row=row, meant=meant) if meant else row
    if not item.timestamp or (meant and briefly):  # Of two dates, a small model takes the first.
        return row
    return compose("({day}) {row}", day=_spoken(item.timestamp), row=row)


def _dates_meant(item: Evidence) -> list[Cleared]:
    """Code works out what "last Friday" means, since models get it wrong."""
    return [
        compose("{said} = {date}", said=flat(excerpt(item.text, dated.start, dated.end)), date=_spoken(dated.when.iso))
        for dated in dates.find_dates(item.text, dates.day_of(item.timestamp))[:3]
    ]


def _spoken(iso: str) -> Cleared:
    """Digits and a month's name are all that is left of it."""
    return compose(spoken_date(iso))


def _attributed(text: str, shown: Sequence[Evidence]) -> WrittenSentence:
    """A small model cannot be trusted to cite, so code looks for the evidence that holds most of the sentence."""
    said = terms(text)
    best = max(range(len(shown)), key=lambda n: (len(said & terms(_row(shown[n], True))), -n))
    return WrittenSentence(text=text, evidence=[best + 1])


def _fault(text: str, cited: Sequence[Evidence], question: str) -> Fault | None:
    """The question lends the answer its wording, but no name, number or date."""
    rows = [_row(item, False) for item in cited]
    speakers = [citation.speaker for item in cited for citation in item.citations]
    return unsupported(text, rows, known=speakers) or check_paraphrase(text, [*rows, *speakers, question])
