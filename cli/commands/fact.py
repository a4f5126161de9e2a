"""`likeness fact`: add what the reading missed."""

from typing import Annotated

import typer

from likeness.cli.opening import opened
from likeness.cli.options import AsJson, Slug
from likeness.cli.output import note, run, say, say_json, say_table
from likeness.core.base.errors import NotFound
from likeness.core.base.text import shorten

app = typer.Typer()
fact = typer.Typer(help="Add facts of your own, list them, and take them back.", no_args_is_help=True)
app.add_typer(fact, name="fact")

TEXT_WIDTH = 110


@fact.command()
def add(
    text: Annotated[str, typer.Argument(help="The fact. Left out, it is the words of the message.")] = "",
    message: Annotated[str, typer.Option("--message", metavar="ID", help="The message to cite.")] = "",
    quote: Annotated[str, typer.Option("--quote", help="The words of a long message that it rests on.")] = "",
    kind: Annotated[str, typer.Option("--kind", help="Such as work, home, people, interest or event.")] = "",
    page: Annotated[str, typer.Option("--page", help="The wiki page, if not that of its kind.")] = "",
    slug: Slug = None,
    as_json: AsJson = False,
) -> None:
    """Add a fact about the persona, with or without a citation. `likeness kg add` adds a relation."""
    if not (text or message) or (quote and not message):
        raise typer.BadParameter("Give the fact, or --message, or both. --quote needs --message.")
    from likeness.core.base.settings import load_settings
    from likeness.core.usecases.graph_additions import NewFact, add_fact, filed, propose_fact

    dataset, proposed = opened(slug), NewFact("", "self")
    if message and not (text and kind):
        proposed = run(propose_fact(dataset, load_settings(), message, quote, text)).fact
    new = NewFact(text or proposed.text, kind, page, message, quote)
    new = run(filed(dataset, load_settings(), new, proposed.kind))
    made = add_fact(dataset, new)
    if new.kind not in (kind, proposed.kind):
        note(f"It is filed under {new.kind}, which stays out of the profile and the wake-up. --kind chooses otherwise.")
    if as_json:
        say_json(made.as_record())
    else:
        say(f"{made}. `likeness fact remove {made.number}` takes it back.")


@fact.command("list")
def list_facts(slug: Slug = None, as_json: AsJson = False) -> None:
    """List the facts and relations that you have added."""
    from likeness.core.usecases.graph_additions import list_added

    added = list_added(opened(slug))
    if as_json:
        say_json({"facts": [own.as_record() for own in added]})
    elif added:
        say_table((own.number, own.kind, shorten(own.fact.said, TEXT_WIDTH), own.source) for own in added)
    else:
        note("You have added nothing yet. `likeness fact add` and `likeness kg add` do that.")


@fact.command()
def remove(
    number: Annotated[int, typer.Argument(help="Its number in `fact list`.")],
    slug: Slug = None,
    as_json: AsJson = False,
) -> None:
    """Take back a fact or a relation that you added."""
    from likeness.core.usecases.graph_corrections import list_corrections, undo_correction

    dataset = opened(slug)
    if not any(own.added and own.number == number for own in list_corrections(dataset)):
        raise NotFound(f"You have added no fact with the number {number}.", hint="`likeness fact list` shows them.")
    undone = undo_correction(dataset, number)
    if as_json:
        say_json(undone.as_record())
    else:
        say(f"Undone: {undone}.")
