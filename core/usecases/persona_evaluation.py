"""Score a persona on held-out replies, beside the same model with no persona and any tuned ones."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from likeness.core.base.dataset import Dataset
from likeness.core.base.progress import Work
from likeness.core.base.settings import Settings
from likeness.core.persona.evaluation import (
    DEFAULT_LIMIT,
    Evaluation,
    Exam,
    Item,
    Probed,
    arm_name,
    evaluate,
    read_test_set,
    set_exam,
)
from likeness.core.persona.tuned import Tuned, unseen_replies
from likeness.core.usecases.persona_chat import open_persona

if TYPE_CHECKING:
    from likeness.core.llm.model import Estimate, Model

__all__ = ["Evaluation", "EvaluationPlan", "Item", "Probed", "apply_evaluation", "arm_name", "plan_evaluation"]


@dataclass(frozen=True)
class EvaluationPlan:
    """It holds the persona open, so close it afterwards."""

    exam: Exam

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.exam.chat.persona.close()

    @property
    def notice(self) -> str:
        return self.exam.chat.persona.notice

    def estimate(self, model: "Model") -> "Estimate":
        return model.estimate(self.exam.prompts(model))


def plan_evaluation(
    subject: Dataset | Path,
    settings: Settings,
    model: "Model | None",
    test_set: Path | None = None,
    limit: int = DEFAULT_LIMIT,
    tuned: Sequence[Tuned] = (),
) -> Work[EvaluationPlan]:
    """Choose the questions and look up memories for each. It calls no model. `tuned` goes with a dataset."""
    given = read_test_set(test_set) if test_set else None
    if tuned and not given and isinstance(subject, Dataset):
        given = unseen_replies(subject, [own.version for own in tuned])
    with ExitStack() as on_failure:
        persona = on_failure.enter_context((yield from open_persona(subject, settings)))
        exam = yield from set_exam(persona, model, given, limit)
        on_failure.pop_all()
    return EvaluationPlan(replace(exam, tuned=tuned))


def apply_evaluation(plan: EvaluationPlan) -> Work[Evaluation]:
    return evaluate(plan.exam)
