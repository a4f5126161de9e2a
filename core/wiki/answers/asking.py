"""Answer a question from a wiki and its sources, with citations, or say that there is no evidence."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any

from likeness.core.base.errors import BadInput
from likeness.core.base.progress import Progress, Work
from likeness.core.base.text import one_line
from likeness.core.embedding.models import ModelUnavailable
from likeness.core.facts.check import Fault
from likeness.core.facts.fact import RULE
from likeness.core.language.words import words
from likeness.core.llm.model import AwaitingAnswer, BudgetSpent, Model, UnusableReply
from likeness.core.privacy.cleared import Cleared
from likeness.core.search.query import check_length
from likeness.core.wiki.answers.evidence import Evidence, Found
from likeness.core.wiki.answers.gathering import Gatherer
from likeness.core.wiki.answers.phrases import NO_EVIDENCE, NOT_ANSWERED, NOT_BORNE_OUT, in_a_line, phrase
from likeness.core.wiki.answers.wording import Sentence, word_answer

PASSAGES = 6
FOR_A_STRONG_MODEL = 5
"""Times as many pieces: it can tell which of them answer, and its answer is only as good as the best."""
UNCHECKED = "The model's answer is left out, since it cannot be checked."
FOREIGN = "The model's answer is left out, since only a strong model can check one that is not in English."


@dataclass(frozen=True)
class Answer:
    """`sentences` are a model's, checked against the `evidence` that they cite.

    Without them, `verdict` gives the best evidence in a line, or says that there is none. The first `leading` pieces
    then stand under it.
    """

    question: Cleared
    evidence: list[Evidence]
    sentences: list[Sentence] = field(default_factory=list)
    verdict: str = ""
    author: str = RULE
    rejected: Counter[str] = field(default_factory=Counter)
    notice: str = ""
    leading: int = 0
    has_evidence: bool = False
    is_german: bool = False
    is_awaited: bool = False
    """The user's agent has yet to word it, or to check it."""

    @property
    def text(self) -> str:
        """As in "She moved in May. [1][3]"."""
        marked = (s.text + " " + "".join(f"[{number}]" for number in s.evidence) for s in self.sentences)
        return " ".join(marked) or self.verdict

    @property
    def cited(self) -> dict[int, Evidence]:
        """What to list under the text, by number: what the sentences cite, or else the leading pieces."""
        numbers = {number for sentence in self.sentences for number in sentence.evidence}
        return {n: item for n, item in enumerate(self.evidence, 1) if n in (numbers or range(self.leading + 1))}

    def as_record(self) -> dict[str, Any]:
        return {
            "question": self.question,
            "answer": self.text,
            "has_evidence": self.has_evidence,
            "author": self.author,
            "sentences": [{"text": s.text, "evidence": list(s.evidence)} for s in self.sentences],
            "evidence": [{"number": n} | item.as_record() for n, item in enumerate(self.evidence, 1)],
            "cited": list(self.cited),
            "rejected": dict(self.rejected),
            "awaiting": self.is_awaited,
            "notice": self.notice,
        }


def check_question(question: str) -> None:
    check_length(question)
    if not words(question):
        raise BadInput("The question is empty.", hint='Ask something such as "Where did I grow up?".')


def gather(gatherer: Gatherer, question: str, limit: int = PASSAGES) -> Work[Found]:
    check_question(question)
    asked = gatherer.wiki.gate.clear(one_line(question.encode(errors="replace").decode()))
    return (yield from gatherer.gather(asked, FOR_A_STRONG_MODEL * limit))


def is_worth_asking(found: Found, model: Model) -> bool:
    """A small model makes up an answer from weak evidence, where a strong one can tell."""
    return bool(found.evidence) and not (found.is_weak and model.is_small)


def answer(found: Found, model: Model | None, limit: int = PASSAGES) -> Work[Answer]:
    """With no evidence the model is not asked. If its reply is of no use, the best evidence is the answer."""
    plain = _unworded(found, limit)
    if model is None or not is_worth_asking(found, model):
        return plain
    yield Progress("Asking the model")
    try:
        sentences, rejected = yield from word_answer(found, model)
    except (UnusableReply, BudgetSpent) as fault:
        notice = f"{found.notice} {fault.message}".strip()
        return replace(plain, notice=notice, is_awaited=isinstance(fault, AwaitingAnswer))
    except ModelUnavailable as error:
        return replace(plain, notice=f"{found.notice} {UNCHECKED} {error.message}".strip())
    if sentences:
        evidence, sentences = _trimmed(found.evidence, sentences, limit)
        worded = replace(plain, evidence=evidence, sentences=sentences, verdict="", author=model.name)
        return replace(worded, rejected=rejected, has_evidence=True)
    if set(rejected) == {Fault.NOT_ENGLISH}:
        return replace(plain, rejected=rejected, notice=f"{found.notice} {FOREIGN}".strip())
    if rejected and not found.is_weak:
        return replace(plain, verdict=phrase(NOT_BORNE_OUT, found.is_german), rejected=rejected)
    return replace(_unworded(replace(found, is_weak=True), limit), rejected=rejected)


def _trimmed(evidence: list[Evidence], sentences: list[Sentence], limit: int) -> tuple[list[Evidence], list[Sentence]]:
    """The first `limit` pieces and whatever else is cited, numbered anew."""
    cited = {number for sentence in sentences for number in sentence.evidence}
    kept = [number for number in range(1, len(evidence) + 1) if number <= limit or number in cited]
    renumbered = [replace(own, evidence=tuple(kept.index(number) + 1 for number in own.evidence)) for own in sentences]
    return [evidence[number - 1] for number in kept], renumbered


def _unworded(found: Found, limit: int) -> Answer:
    leading, german = min(found.leading, limit), found.is_german
    if found.is_weak:
        evidence, verdict = found.evidence[:leading], phrase(NOT_ANSWERED if leading else NO_EVIDENCE, german)
    else:
        evidence, verdict = found.evidence[:limit], f"{in_a_line(found.evidence[0], german)} [1]"
    plain = Answer(found.question, evidence, verdict=verdict, notice=found.notice, leading=leading)
    return replace(plain, has_evidence=not found.is_weak, is_german=german)
