"""`likeness people`: everyone in a dataset, and who may be the same."""

import shlex
from dataclasses import asdict
from typing import Annotated

import typer

from likeness.cli.correcting import opened_within, report_correction, with_all_read
from likeness.cli.opening import opened
from likeness.cli.options import AsJson, Slug
from likeness.cli.output import say, say_json, say_table
from likeness.core.base.text import shorten

app = typer.Typer()
people = typer.Typer()
app.add_typer(people, name="people")

Name = Annotated[str, typer.Argument(help="Any of their names, as `likeness people` shows it.")]
COLUMN = 40


@people.callback(invoke_without_command=True)
def show(context: typer.Context, slug: Slug = None, as_json: AsJson = False) -> None:
    """List everyone who writes or is spoken of, and suggest who may be the same."""
    if context.invoked_subcommand:
        return None
    from likeness.core.usecases.people import list_people

    found = list_people(with_all_read(opened(slug)))
    if as_json:
        suggestions = list(map(asdict, found.suggestions))
        return say_json({"people": [person.as_record() for person in found.everyone], "suggestions": suggestions})
    rows = [("Name", "Messages", "Related", "Other names", "Numbers and addresses")]
    for person in found.everyone:
        related = "the persona" if person.is_persona else person.standing
        others, contacts = ", ".join(person.other_names), ", ".join(own.shown for own in person.contacts.values())
        written = f"{person.messages:,}" if person.messages else "-"
        rows.append((shorten(person.name, COLUMN), written, related, shorten(others, COLUMN), contacts))
    say_table(rows)
    for own in found.suggestions:
        say(f"\n{own.name} may be {own.into}. {own.reason}")
        say(f"  likeness people merge {shlex.join([own.name, own.into])}    (or: apart)")
    return None


@people.command()
def merge(context: typer.Context, name: Name, into: Name, slug: Slug = None, as_json: AsJson = False) -> None:
    """Make two people one, under the second name. `likeness kg undo` takes it back."""
    from likeness.core.usecases.graph_corrections import merge_entities

    report_correction(context, as_json, merge_entities(with_all_read(opened_within(context, slug)), name, into))


@people.command()
def apart(context: typer.Context, name: Name, other: Name, slug: Slug = None, as_json: AsJson = False) -> None:
    """Say that two people are not the same, so that merging them is no longer suggested."""
    from likeness.core.usecases.graph_corrections import keep_apart

    report_correction(context, as_json, keep_apart(with_all_read(opened_within(context, slug)), name, other))
