"""`likeness demo`."""

from dataclasses import asdict
from typing import Annotated

import typer

from likeness.cli.launch import launch
from likeness.cli.options import AsJson
from likeness.cli.output import note, run, say, say_json, say_table

app = typer.Typer()


@app.command()
def demo(
    no_tui: Annotated[bool, typer.Option("--no-tui", help="Print a summary instead of opening the app.")] = False,
    reset: Annotated[bool, typer.Option("--reset", help="Throw away what you did to the demo.")] = False,
    as_json: AsJson = False,
) -> None:
    """Open the app on a fictional person. The demo is kept apart from your own datasets."""
    from likeness.core.base.settings import load_settings
    from likeness.core.usecases.demo import build_demo
    from likeness.core.usecases.embed import embed_messages
    from likeness.core.usecases.overview import overview

    settings = load_settings()
    dataset = run(build_demo(settings, reset=reset))
    if not (no_tui or as_json):
        launch(dataset)
        return
    if warning := run(embed_messages(dataset, settings)).warning:
        note(warning)
    summary = overview(dataset)
    if as_json:
        say_json(asdict(summary))
    else:
        say(f"{summary.name} is fictional. Her dataset is in {summary.path}.")
        say_table(summary.rows())
        note('Try: likeness search --slug demo "moving house"')
