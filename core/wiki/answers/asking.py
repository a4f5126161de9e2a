"""Answer a question from a wiki and its sources, with citations, or say that there is no evidence."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from likeness.core.base.errors import BadInput
from likeness.core.base.progress import Progress, Work
from likeness.core.base.settings import Settings
from likeness.core.base.text import one_line
from likeness.core.embedding.models import ModelUnavailable
from likeness.core.facts.check import Fault
from likeness.core.facts.fact import RULE
from likeness.core.language.words import words
from likeness.core.llm.model import BudgetSpent, Model, UnusableReply
from likeness.core.privacy.cleared import Cleared
from likeness.core.search.query import check_length
from likeness.core.wiki.answers.evidence import Evidence, Found, find_evidence
from likeness.core.wiki.answers.wording import Sentence, word_answer
from likeness.core.wiki.wiki import Wiki

PASSAGES = 6
NO_EVIDENCE = "There is no evidence on that in the wiki or its sources."
NOT_ANSWERED = "There is no clear evidence on that. These passages come closest."
NOT_BORNE_OUT = "The evidence did not bear out the model's answer. These are the best passages."
BEST_PASSAGES = "These are the best passages."
UNCHECKED = "The model's answer is left out, since it cannot be checked."
FOREIGN = "The model's answer is left out, since only a strong model can check one that is not in English."


@dataclass(frozen=True)
class Answer:
    """`sentences` are a model's, checked against the `evidence` that they cite. Without them, `verdict` says why."""

    question: Cleared
    evidence: list[Evidence]
    sentences: list[Sentence] = field(default_factory=list)
    verdict: str = ""
    author: str = RULE
    rejected: Counter[str] = field(default_factory=Counter)
    notice: str = ""

    @property
    def text(self) -> str:
        """As in "She moved in May. [1][3]"."""
        marked = (s.text + " " + "".join(f"[{number}]" for number in s.evidence) for s in self.sentences)
        return " ".join(marked) or self.verdict

    @property
    def cited(self) -> dict[int, Evidence]:
        """What to list under the text, by number: what the sentences cite, or else everything."""
        numbers = {number for sentence in self.sentences for number in sentence.evidence}
        return {n: item for n, item in enumerate(self.evidence, 1) if n in numbers or not numbers}

    def as_record(self) -> dict[str, Any]:
        return {
            "question": self.question,
            "answer": self.text,
            "has_evidence": bool(self.evidence) and self.verdict != NOT_ANSWERED,
            "author": self.author,
            "sentences": [{"text": s.text, "evidence": list(s.evidence)} for s in self.sentences],
            "evidence": [{"number": n} | item.as_record() for n, item in enumerate(self.evidence, 1)],
            "rejected": dict(self.rejected),
            "notice": self.notice,
        }


def check_question(question: str) -> None:
    check_length(question)
    if not words(question):
        raise BadInput("The question is empty.", hint='Ask something such as "Where did I grow up?".')


def gather(wiki: Wiki, question: str, settings: Settings, *, limit: int = PASSAGES, rerank: bool = True) -> Work[Found]:
    check_question(question)
    asked = wiki.gate.clear(one_line(question.encode(errors="replace").decode()))
    return (yield from find_evidence(wiki, asked, settings, limit=limit, rerank=rerank))


def is_worth_asking(found: Found, model: Model) -> bool:
    """A small model makes up an answer from weak evidence, where a strong one can tell."""
    return bool(found.evidence) and not (found.is_weak and model.is_small)


def answer(found: Found, model: Model | None) -> Work[Answer]:
    """With no evidence the model is not asked. If its reply is of no use, the passages are the answer."""
    question, evidence, notice = found.question, found.evidence, found.notice
    unworded = NO_EVIDENCE if not evidence else NOT_ANSWERED if found.is_weak else BEST_PASSAGES
    if model is None or not is_worth_asking(found, model):
        return Answer(question, evidence[: 3 if found.is_weak else None], verdict=unworded, notice=notice)
    yield Progress("Asking the model")
    try:
        sentences, rejected = yield from word_answer(found, model)
    except (UnusableReply, BudgetSpent) as fault:
        return Answer(question, evidence, verdict=unworded, notice=f"{notice} {fault.message}".strip())
    except ModelUnavailable as error:
        return Answer(question, evidence, verdict=unworded, notice=f"{notice} {UNCHECKED} {error.message}".strip())
    if sentences:
        return Answer(question, evidence, sentences, author=model.name, rejected=rejected, notice=notice)
    if set(rejected) == {Fault.NOT_ENGLISH}:
        return Answer(question, evidence, verdict=unworded, rejected=rejected, notice=f"{notice} {FOREIGN}".strip())
    verdict = NOT_BORNE_OUT if rejected else NOT_ANSWERED
    return Answer(question, evidence, verdict=verdict, rejected=rejected, notice=notice)
