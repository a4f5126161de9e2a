"""Answer a question from a wiki and its sources: find the evidence, let a model word it, and file the answer."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from likeness.core.base.dataset import Dataset
from likeness.core.base.progress import Progress, Work
from likeness.core.base.settings import Settings
from likeness.core.llm.model import Estimate, Model
from likeness.core.search.embedding import embed_small_backlog
from likeness.core.usecases.leaving import prepare_for
from likeness.core.usecases.reading import SMALL_BACKLOG, read_pending
from likeness.core.usecases.wikis import (
    Subject,
    Wiki,
    bring_up_to_date,
    catalog_of,
    opened_wiki,
    prepare_to_share,
    shared_wiki,
)
from likeness.core.wiki.answers import asking, filing
from likeness.core.wiki.answers.asking import PASSAGES, Answer
from likeness.core.wiki.answers.evidence import Evidence, Found
from likeness.core.wiki.answers.filing import Form
from likeness.core.wiki.answers.gathering import Gatherer
from likeness.core.wiki.answers.phrases import origin, remarks
from likeness.core.wiki.answers.wording import expected_prompts
from likeness.core.wiki.outgoing import shown_to

__all__ = [
    "Answer",
    "AnswerPlan",
    "Evidence",
    "Form",
    "answer",
    "answer_all",
    "estimate_answer",
    "file_answer",
    "origin",
    "plan_answer",
    "remarks",
]


@dataclass(frozen=True)
class AnswerPlan:
    """The evidence on each question, found on this machine. `home` is where a model's replies are kept."""

    subject: Subject | Wiki
    home: Dataset
    found: list[Found]
    settings: Settings
    limit: int
    rerank: bool
    shared: bool

    @property
    def message_ids(self) -> set[str]:
        """Of the messages that the evidence draws on."""
        return {id_ for found in self.found for item in found.evidence for id_ in item.message_ids}

    def calls(self, model: Model) -> bool:
        """Whether answering would ask this model anything."""
        return any(asking.is_worth_asking(found, model) for found in self.found)


def plan_answer(
    subject: Subject | Wiki,
    question: str | Sequence[str],
    settings: Settings,
    *,
    limit: int = PASSAGES,
    rerank: bool = True,
    embed: bool = True,
    file_as: Form | None = None,
    shared: bool = False,
) -> Work[AnswerPlan]:
    """Of one question, or of several. A `file_as` that cannot be is refused now.

    With `embed`, a small backlog of messages is embedded and read first. A `shared` plan knows nothing withheld.
    """
    questions = [question] if isinstance(question, str) else question
    for text in questions:
        asking.check_question(text)
    yield from bring_up_to_date(subject)
    with opened_wiki(subject) as wiki:
        home = wiki.evidence.dataset
        if file_as:
            wiki.check_changeable()
            filing.check_form(wiki, file_as)
        if embed and catalog_of(wiki):
            yield from embed_small_backlog(home, settings)
            yield from read_pending(home, settings, most=0 if home.is_read_only else SMALL_BACKLOG)
    if shared:
        yield from prepare_to_share(subject)
    plan = AnswerPlan(subject, home, [], settings, limit, rerank, shared)
    with _opened(plan) as wiki:
        return replace(plan, found=(yield from _gathered(plan, wiki, questions)))


def estimate_answer(plan: AnswerPlan, model: Model) -> Work[Estimate]:
    """What `answer_all` would send. It sends nothing."""
    yield Progress("Estimating")
    yield from _judge_for(plan, model)
    with _opened(plan) as whole, shown_to(model, whole) as wiki:
        worth = [found for found in (yield from _evidence(plan, whole, wiki)) if asking.is_worth_asking(found, model)]
        return model.estimate([prompt for found in worth for prompt in expected_prompts(found, model)])


def answer(plan: AnswerPlan, model: Model | None) -> Work[Answer]:
    """To a plan's one question."""
    (only,) = yield from answer_all(plan, model)
    return only


def answer_all(plan: AnswerPlan, model: Model | None) -> Work[list[Answer]]:
    """With no model, the best evidence is the answer. It writes no page. An agent gets all its prompts at once."""
    yield from _judge_for(plan, model)
    answers = []
    with _opened(plan) as whole, shown_to(model, whole) as wiki:
        for found in (yield from _evidence(plan, whole, wiki)):
            answers.append((yield from asking.answer(found, model, plan.limit)))
    return answers


def file_answer(subject: Subject, answered: Answer, form: Form = Form.page) -> str:
    """Returns the page's name, or nothing if the answer has no line to file."""
    with opened_wiki(subject) as wiki:
        return filing.file_answer(wiki, answered, form)


def _judge_for(plan: AnswerPlan, model: Model | None) -> Work[None]:
    if model and isinstance(plan.subject, Dataset):
        yield from prepare_for(plan.subject, model)


@contextmanager
def _opened(plan: AnswerPlan) -> Iterator[Wiki]:
    subject = plan.subject
    with shared_wiki(subject) if plan.shared and isinstance(subject, Dataset) else opened_wiki(subject) as wiki:
        yield wiki


def _gathered(plan: AnswerPlan, wiki: Wiki, questions: Sequence[str]) -> Work[list[Found]]:
    found = []
    with Gatherer(wiki, plan.settings, rerank=plan.rerank) as gatherer:
        for question in questions:
            found.append((yield from asking.gather(gatherer, question, plan.limit)))
    return found


def _evidence(plan: AnswerPlan, whole: Wiki, shown: Wiki) -> Work[list[Found]]:
    """The plan's, unless the model may see less. The gate for its words lasts only as long as its wiki is open."""
    catalog = catalog_of(shown)
    if catalog and catalog is not catalog_of(whole) and catalog.screen:
        return (yield from _gathered(plan, shown, [found.question for found in plan.found]))
    return [replace(found, gate=shown.gate) for found in plan.found]
