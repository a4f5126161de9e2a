"""`likeness forget` and `likeness source`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from likeness.cli.opening import opened
from likeness.cli.options import AsJson, Slug, Yes
from likeness.cli.output import Exit, agrees, has_terminal, note, require_consent, run, say, say_json, say_table
from likeness.core.base.dataset import Dataset

if TYPE_CHECKING:
    from likeness.core.usecases.forget_plan import Target, TargetKind
    from likeness.core.usecases.source_contents import Source

app = typer.Typer()
source = typer.Typer(help="List, inspect, correct and remove what you have imported.", no_args_is_help=True)
app.add_typer(source, name="source")

Label = Annotated[str, typer.Argument(help="A source's label, from `source list`.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Only show what would go.")]
RemoveMyLines = Annotated[
    bool,
    typer.Option(
        "--remove-my-lines", help="Remove your own wiki lines and pairs that hold it, instead of blotting it out."
    ),
]


@app.command()
def forget(
    text: Annotated[str | None, typer.Option("--text", help="Every message or paragraph that holds this.")] = None,
    message: Annotated[str | None, typer.Option("--message", help="One message, by its id or the start of it.")] = None,
    person: Annotated[str | None, typer.Option("--person", help="What they wrote, and every mention of them.")] = None,
    conversation: Annotated[str | None, typer.Option("--conversation", help="A chat, by its title or id.")] = None,
    inside_words: Annotated[
        bool, typer.Option("--inside-words", help="Also where it is part of a longer word.")
    ] = False,
    remove_my_lines: RemoveMyLines = False,
    dry_run: DryRun = False,
    slug: Slug = None,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Remove something from the dataset for good. A later import does not bring it back."""
    from likeness.core.usecases.forget_plan import Target

    asked: dict[TargetKind, str | None] = {
        "text": text,
        "message": message,
        "person": person,
        "conversation": conversation,
    }
    targets = [Target(kind, name, inside_words) for kind, name in asked.items() if name is not None]
    if len(targets) != 1:
        raise typer.BadParameter("Give one of --text, --message, --person and --conversation.")
    _forget(opened(slug), targets[0], remove_my_lines, dry_run, yes, as_json)


@source.command("list")
def list_imports(slug: Slug = None, as_json: AsJson = False) -> None:
    """List the sources. A longer export of a chat updates its source."""
    from likeness.core.usecases.contacts import list_address_books
    from likeness.core.usecases.source_contents import list_sources

    sources, books = list_sources(dataset := opened(slug)), list_address_books(dataset)
    if as_json:
        say_json({"sources": sources, "address_books": books})
    elif sources or books:
        rows: list[tuple[object, ...]] = [
            (s.label, s.adapter, s.messages, s.persona_messages, s.first_month, s.last_month, _updated(s))
            for s in sources
        ]
        rows += [(book.label, "vcard", 0, 0, "", "", str(book)) for book in books]
        say_table([("Label", "Format", "Messages", "Their own", "From", "To", ""), *rows])
    else:
        note("No sources yet. Add one with `likeness ingest --source PATH`.")


@source.command()
def show(label: Label, slug: Slug = None, as_json: AsJson = False) -> None:
    """Show a source's speakers and conversations."""
    from likeness.core.usecases.contacts import list_address_books
    from likeness.core.usecases.source_contents import source_contents

    dataset = opened(slug)
    if book := next((book for book in list_address_books(dataset) if book.label == label), None):
        say_json(book) if as_json else say(f"An address book of {book}. `likeness people` shows them.")
        return
    contents = source_contents(dataset, label)
    speakers, conversations = contents.speakers, contents.conversations
    if as_json:
        say_json(contents)
        return
    say_table([("Speaker", "Messages", ""), *((s.name, s.messages, "persona" * s.is_persona) for s in speakers)])
    say()
    say_table([("Conversation", "Messages", "Id"), *((c.title, c.messages, c.id) for c in conversations)])


@source.command()
def persona(
    label: Label,
    names: Annotated[list[str], typer.Option("--persona-name", help="A speaker who is the persona. May be repeated.")],
    slug: Slug = None,
) -> None:
    """Correct who the persona is in a source."""
    from likeness.core.usecases.persona_choice import set_persona

    run(set_persona(opened(slug), label, names))
    say(f"In {label}, the persona is now {', '.join(names)}.")
    note("Next: likeness wiki build")


@source.command()
def remove(
    label: Label,
    remove_my_lines: RemoveMyLines = False,
    dry_run: DryRun = False,
    slug: Slug = None,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Remove a source, its updates and all that was made from it. It can be imported again."""
    from likeness.core.usecases.forget_plan import Target

    _forget(opened(slug), Target("source", label), remove_my_lines, dry_run, yes, as_json)


def _updated(source: "Source") -> str:
    also = f", also cited as {', '.join(source.later_labels)}" * bool(source.later_labels)
    return f"updated {source.imported_at[:10]}{also}" * bool(source.updates)


def _forget(dataset: Dataset, target: "Target", remove_my_lines: bool, dry_run: bool, yes: bool, as_json: bool) -> None:
    from likeness.core.usecases.forget import carry_out, prepare_to_forget

    forgetting = run(prepare_to_forget(dataset, target))
    plan, lines = forgetting.plan, list(forgetting.describe())
    if dry_run or forgetting.is_empty:
        counts = {"messages": len(plan.whole), "documents_shortened": len(plan.shortened)}
        say_json(counts | {"dry_run": True, "would_go": forgetting.consequences}) if as_json else say("\n".join(lines))
        return
    note("\n".join(lines))
    require_consent("Remove this for good?", yes=yes)
    if forgetting.consequences.own_work and has_terminal() and not (yes or remove_my_lines):
        remove_my_lines = agrees("Remove your own lines too? If not, only the words are blotted out.", yes=False)
    report = run(carry_out(dataset, forgetting, keep_user_lines=not remove_my_lines))
    say_json(asdict(report)) if as_json else say("\n".join(report.describe()))
    if report.left_in:
        raise typer.Exit(Exit.FAILURE)
