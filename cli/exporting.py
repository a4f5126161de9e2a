"""Make an export or a kit, asking first if a model on another machine would read for it."""

from typing import TYPE_CHECKING, Annotated

import typer

from likeness.cli.model_use import confirm_estimate
from likeness.cli.output import note, run
from likeness.core.base.dataset import Dataset

if TYPE_CHECKING:
    from likeness.core.export.options import ExportOptions
    from likeness.core.llm.model import Model
    from likeness.core.usecases.export_people import Outlook
    from likeness.core.usecases.exporting import ExportReport


Pseudonyms = Annotated[bool, typer.Option("--pseudonyms", help="Replace other people's names.")]
PromptsOnly = Annotated[
    bool, typer.Option("--prompts-only", help="Keep other people's words only as the prompts of examples.")
]
Without = Annotated[
    list[str] | None,
    typer.Option("--without", metavar="NAME", help="Leave out what they wrote or are named in. May be repeated."),
]


def say_whose(report: "ExportReport", options: "ExportOptions") -> "Outlook":
    """Say whose messages the export holds."""
    from likeness.core.usecases.export_people import Outlook

    outlook = Outlook.of(report)
    note(" ".join(filter(None, [outlook.about_others(options), outlook.about_left_out(options)])))
    if outlook.others and not (options.pseudonyms or options.prompts_only or options.without):
        note("To change that, use --pseudonyms, --prompts-only or --without NAME.")
    return outlook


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
