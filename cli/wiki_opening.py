"""Which wiki a command means: a persona's, or a research wiki."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from likeness.cli.opening import opened
from likeness.cli.output import say, say_json

if TYPE_CHECKING:
    from likeness.core.usecases.wikis import Subject

PageName = Annotated[str, typer.Argument(metavar="PAGE")]
WikiPath = Annotated[
    Path | None,
    typer.Option("--wiki", help="A wiki's or a vault's folder. Default: $LLM_WIKI_PATH, then $WIKI_PATH."),
]


def chosen_subject(slug: str | None, path: Path | None) -> "Subject":
    """A dataset, or the folder of a research wiki. Either is known to be there."""
    from likeness.core.usecases.wikis import chosen_research_wiki

    if slug is not None and path is not None:
        raise typer.BadParameter("Give --slug or --wiki, not both.")
    return (chosen_research_wiki(path) if slug is None else None) or opened(slug)


def report(record: object, sentence: str, as_json: bool) -> None:
    if as_json:
        say_json(record)
    else:
        say(sentence)
