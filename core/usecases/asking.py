"""Answer a question from a wiki and its sources: find the evidence, let a model word it, and file the answer."""

from dataclasses import dataclass, replace

from likeness.core.base.dataset import Dataset
from likeness.core.base.progress import Progress, Work
from likeness.core.base.settings import Settings
from likeness.core.llm.model import Estimate, Model
from likeness.core.search.embedding import embed_small_backlog
from likeness.core.usecases.wikis import Subject, Wiki, bring_up_to_date, catalog_of, opened_wiki, outgoing_wiki
from likeness.core.wiki.answers import asking, filing
from likeness.core.wiki.answers.asking import PASSAGES, Answer
from likeness.core.wiki.answers.evidence import Evidence, Found
from likeness.core.wiki.answers.filing import Form
from likeness.core.wiki.answers.wording import expected_prompts

__all__ = ["Answer", "AnswerPlan", "Evidence", "Form", "answer", "estimate_answer", "file_answer", "plan_answer"]


@dataclass(frozen=True)
class AnswerPlan:
    """The evidence, found on this machine. `home` is where a model's replies are kept."""

    subject: Subject | Wiki
    home: Dataset
    found: Found

    def calls(self, model: Model) -> bool:
        """Whether answering would ask this model anything."""
        return asking.is_worth_asking(self.found, model)


def plan_answer(
    subject: Subject | Wiki,
    question: str,
    settings: Settings,
    *,
    limit: int = PASSAGES,
    rerank: bool = True,
    embed: bool = True,
    file_as: Form | None = None,
) -> Work[AnswerPlan]:
    """With `embed`, a small backlog of messages gets its vectors first. A `file_as` that cannot be is refused now."""
    asking.check_question(question)
    yield from bring_up_to_date(subject)
    with opened_wiki(subject) as wiki:
        if file_as:
            filing.check_form(wiki, file_as)
        if embed and (catalog := catalog_of(wiki)):
            yield from embed_small_backlog(catalog.dataset, settings)
        found = yield from asking.gather(wiki, question, settings, limit=limit, rerank=rerank)
        return AnswerPlan(subject, wiki.evidence.dataset, found)


def estimate_answer(plan: AnswerPlan, model: Model) -> Work[Estimate]:
    """What `answer` would send. It sends nothing."""
    yield Progress("Estimating")
    with outgoing_wiki(plan.subject) as wiki:
        return model.estimate(expected_prompts(_reopened(plan, wiki), model) if plan.calls(model) else ())


def answer(plan: AnswerPlan, model: Model | None) -> Work[Answer]:
    """With no model, the best passages are the answer. It writes no page."""
    with outgoing_wiki(plan.subject) as wiki:
        return (yield from asking.answer(_reopened(plan, wiki), model))


def file_answer(subject: Subject, answered: Answer, form: Form = Form.page) -> str:
    """Returns the page's name, or nothing if the answer has no line to file."""
    with opened_wiki(subject) as wiki:
        return filing.file_answer(wiki, answered, form)


def _reopened(plan: AnswerPlan, wiki: Wiki) -> Found:
    """The gate for the model's words lasts only as long as its wiki is open."""
    return replace(plan.found, gate=wiki.gate)
