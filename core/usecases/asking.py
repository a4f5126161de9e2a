"""Answer a question from a wiki and its sources: find the evidence, let a model word it, and file the answer."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from likeness.core.base.dataset import Dataset
from likeness.core.base.progress import Progress, Work
from likeness.core.base.settings import Settings
from likeness.core.llm.model import Estimate, Model
from likeness.core.search.embedding import embed_small_backlog
from likeness.core.usecases.leaving import prepare_for
from likeness.core.usecases.wikis import Subject, Wiki, bring_up_to_date, catalog_of, opened_wiki
from likeness.core.wiki.answers import asking, filing
from likeness.core.wiki.answers.asking import PASSAGES, Answer
from likeness.core.wiki.answers.evidence import Evidence, Found
from likeness.core.wiki.answers.filing import Form
from likeness.core.wiki.answers.wording import expected_prompts
from likeness.core.wiki.outgoing import shown_to

__all__ = ["Answer", "AnswerPlan", "Evidence", "Form", "answer", "estimate_answer", "file_answer", "plan_answer"]


@dataclass(frozen=True)
class AnswerPlan:
    """The evidence, found on this machine. `home` is where a model's replies are kept."""

    subject: Subject | Wiki
    home: Dataset
    found: Found
    look_again: Callable[[Wiki], Work[Found]]

    @property
    def message_ids(self) -> set[str]:
        """Of the messages that the evidence draws on."""
        evidence = self.found.evidence
        return {*(cited.id for item in evidence for cited in item.citations), *(item.before_id for item in evidence)}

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
        look = partial(asking.gather, question=question, settings=settings, limit=limit, rerank=rerank)
        return AnswerPlan(subject, wiki.evidence.dataset, (yield from look(wiki)), look)


def estimate_answer(plan: AnswerPlan, model: Model) -> Work[Estimate]:
    """What `answer` would send. It sends nothing."""
    yield Progress("Estimating")
    yield from _judge_for(plan, model)
    with opened_wiki(plan.subject) as whole, shown_to(model, whole) as wiki:
        found = yield from _evidence(plan, whole, wiki)
        return model.estimate(expected_prompts(found, model) if asking.is_worth_asking(found, model) else ())


def answer(plan: AnswerPlan, model: Model | None) -> Work[Answer]:
    """With no model, the best passages are the answer. It writes no page."""
    yield from _judge_for(plan, model)
    with opened_wiki(plan.subject) as whole, shown_to(model, whole) as wiki:
        return (yield from asking.answer((yield from _evidence(plan, whole, wiki)), model))


def file_answer(subject: Subject, answered: Answer, form: Form = Form.page) -> str:
    """Returns the page's name, or nothing if the answer has no line to file."""
    with opened_wiki(subject) as wiki:
        return filing.file_answer(wiki, answered, form)


def _judge_for(plan: AnswerPlan, model: Model | None) -> Work[None]:
    if model and isinstance(plan.subject, Dataset):
        yield from prepare_for(plan.subject, model)


def _evidence(plan: AnswerPlan, whole: Wiki, shown: Wiki) -> Work[Found]:
    """The plan's, unless the model may see less. The gate for its words lasts only as long as its wiki is open."""
    catalog = catalog_of(shown)
    if catalog and catalog is not catalog_of(whole) and catalog.screen:
        return (yield from plan.look_again(shown))
    return replace(plan.found, gate=shown.gate)
