"""Make the next version of the training set, or a persona kit."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from likeness.core.base.dataset import Dataset
from likeness.core.base.progress import Work
from likeness.core.export.exporter import WIKI_BUILT, ExportReport, check_export, estimate_export, make_export
from likeness.core.export.knowledge import build_missing_wiki
from likeness.core.export.options import ExportOptions
from likeness.core.usecases.leaving import prepare_to_leave
from likeness.core.usecases.opening import prepare

if TYPE_CHECKING:
    from likeness.core.llm.model import Estimate, Model

__all__ = ["ExportPlan", "ExportReport", "apply_export", "plan_export"]


@dataclass(frozen=True)
class ExportPlan:
    estimate: "Estimate"
    notes: list[str]


def plan_export(dataset: Dataset, options: ExportOptions, model: "Model") -> Work[ExportPlan]:
    """What the model would be sent. That depends on the wiki, so one that was never built is built first."""
    yield from prepare(dataset)
    check_export(dataset, options)
    yield from prepare_to_leave(dataset)
    notes = [WIKI_BUILT] if (yield from build_missing_wiki(dataset)) else []
    return ExportPlan(estimate_export(dataset, options, model), notes)


def apply_export(dataset: Dataset, options: ExportOptions, model: "Model | None") -> Work[ExportReport]:
    """With no model, there is nothing to plan."""
    yield from prepare(dataset)
    check_export(dataset, options)
    yield from prepare_to_leave(dataset)  # It may be long, and needs no lock.
    with dataset.writing():
        yield from prepare_to_leave(dataset)
        return (yield from make_export(dataset, options, model))
