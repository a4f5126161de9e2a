"""What the commands that ask or correct the graph share."""

from typing import TYPE_CHECKING

import typer

from likeness.cli.opening import opened
from likeness.cli.output import note, run, say, say_json
from likeness.core.base.dataset import Dataset

if TYPE_CHECKING:
    from likeness.core.usecases.graph_corrections import Correction


def opened_within(context: typer.Context, slug: str | None) -> Dataset:
    """`--slug` may stand before the subcommand too."""
    return opened(slug or (context.parent and context.parent.params.get("slug")) or None)


def with_all_read(dataset: Dataset) -> Dataset:
    """With every message read, which the app does in the background."""
    from likeness.core.base.settings import load_settings
    from likeness.core.usecases.reading import read_pending

    if warning := run(read_pending(dataset, load_settings())).warning:
        note(warning)
    return dataset


def wants_json(context: typer.Context, as_json: bool) -> bool:
    return as_json or bool(context.parent and context.parent.params.get("as_json"))


def report_correction(context: typer.Context, as_json: bool, correction: "Correction", prefix: str = "") -> None:
    if wants_json(context, as_json):
        say_json(correction.as_record())
    else:
        say(f"{prefix}{correction}.")
