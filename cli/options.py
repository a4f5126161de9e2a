"""Options that mean the same on every command."""

from typing import Annotated

import typer

Slug = Annotated[str | None, typer.Option("--slug", help="The dataset. Optional when there is only one.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Agree without being asked.")]
HoldBack = Annotated[
    bool, typer.Option("--hold-back", help="Send a hosted model no sensitive message that you have not kept.")
]
ForAgent = Annotated[
    bool | None,
    typer.Option(
        "--for-agent/--for-me",
        help="Leave out what is withheld for a sensitive topic. The default when a coding agent runs it.",
        show_default=False,
    ),
]
ModelName = Annotated[str | None, typer.Option("--model", help="A model, as provider/model, or none.")]
ApiBase = Annotated[str | None, typer.Option("--api-base", help="The model's server.")]
MaxCost = Annotated[float | None, typer.Option("--max-cost", min=0, help="Stop before spending more US dollars.")]
MaxCalls = Annotated[int | None, typer.Option("--max-calls", min=0, help="Stop after this many model calls.")]
ParallelCalls = Annotated[
    int | None,
    typer.Option(
        "--parallel-calls", min=1, max=64, help="Model calls at once: 8 if hosted and 1 if local, unless set."
    ),
]
