"""Make an export or a kit, asking first if a model on another machine would read for it."""

from typing import TYPE_CHECKING

from likeness.cli.model_use import confirm_estimate
from likeness.cli.output import note, run
from likeness.core.base.dataset import Dataset

if TYPE_CHECKING:
    from likeness.core.export.options import ExportOptions
    from likeness.core.llm.model import Model
    from likeness.core.usecases.exporting import ExportReport


def export_with_consent(
    dataset: Dataset, options: "ExportOptions", model: "Model | None", *, yes: bool
) -> "ExportReport":
    from likeness.core.usecases.exporting import apply_export, plan_export

    if model:
        plan = run(plan_export(dataset, options, model))
        for line in plan.notes:
            note(line)
        confirm_estimate(model, plan.estimate, yes=yes)
    return run(apply_export(dataset, options, model))
