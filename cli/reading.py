"""The reader options and the preview, which `parse` and `ingest` share."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from likeness.cli.output import note, say, say_table
from likeness.core.base.text import counted, shorten

if TYPE_CHECKING:
    from likeness.core.base.message import Message
    from likeness.core.readers.preview import Preview

ROWS_SHOWN = 20

PersonaNames = Annotated[
    list[str] | None, typer.Option("--persona-name", help="The speaker whom the dataset is about. May be repeated.")
]
PersonaRole = Annotated[
    Literal["user", "assistant"] | None,
    typer.Option("--persona-role", help="In a file that has roles, the one that is the persona."),
]
Adapter = Annotated[
    str | None,
    typer.Option(
        "--adapter", help="A format, as whatsapp, or universal, chat_export or social. Found by content if unset."
    ),
]
Since = Annotated[str | None, typer.Option("--since", help="Leave out what is older than this date, as 2024-03-14.")]
Entity = Annotated[str | None, typer.Option("--entity", help="Of a GBrain export, read only this person or subject.")]
DateOrder = Annotated[
    Literal["dmy", "mdy", "ymd"] | None,
    typer.Option("--date-order", help="How to read dates such as 04/06/24, where the file does not show it."),
]
AsDocument = Annotated[
    bool, typer.Option("--as-document", help="Take a text as the persona's, even if it looks like a conversation.")
]
SpeakerColumn = Annotated[
    str | None,
    typer.Option(
        "--speaker-column", help="The column or JSON field that says who wrote a row; none if the persona wrote all."
    ),
]
Partial = Annotated[
    bool, typer.Option("--partial", help="Take what can be read of a folder or zip, even if its data cannot.")
]
LeaveOut = Annotated[
    list[str] | None, typer.Option("--leave-out", help="The id or title of a chat to leave out. May be repeated.")
]
ShowSkipped = Annotated[bool, typer.Option("--show-skipped", help="List the file and line of whatever is skipped.")]


def print_preview(preview: "Preview", persona: frozenset[str] = frozenset(), *, show_skipped: bool = False) -> None:
    span = f", {preview.first[:10]} to {preview.last[:10]}" if preview.first and preview.last else ""
    say(f"{preview.adapter}: {counted(preview.messages, 'message')}{span}")
    if preview.contacts:
        say(preview.describe_contacts())
    _print_rows("Speakers", [(s.name, f"{s.messages:,}", "persona" * (s.name in persona)) for s in preview.speakers])
    _print_rows("Chats", [(shorten(c.title, 40), f"{c.messages:,}", c.id) for c in preview.conversations])
    if persona:
        names = shorten(", ".join(speaker.name for speaker in preview.speakers if speaker.name in persona), 200)
        _print_samples(f"Taken as the persona: {names}", preview.persona_samples)
    elif preview.speakers:
        say("\nNobody is taken as the persona yet. Name a speaker with --persona-name.")
    _print_samples("Samples of the others" if persona else "Samples", [m for m in preview.samples if m.role == "user"])
    if preview.skipped:
        say()
    print_skipped(preview, show_skipped=show_skipped, write=say, with_examples=not show_skipped)


def print_skipped(
    preview: "Preview", *, show_skipped: bool = False, write: Callable[[str], None] = note, with_examples: bool = False
) -> None:
    """What was skipped and why, and then the warnings, which always go to stderr."""
    for reason, count in preview.skipped.items():
        write(preview.describe_skipped(reason) if with_examples else f"Skipped {count:,}: {reason}")
        for place in preview.skipped_places.get(reason, []) if show_skipped else []:
            write(f"  {place}")
    for warning in preview.warnings:
        note(f"Warning: {warning}")


def _print_samples(heading: str, samples: "list[Message]") -> None:
    _print_rows(heading, [((m.timestamp or "")[:16], m.speaker, shorten(m.content, 70)) for m in samples])


def _print_rows(heading: str, rows: list[tuple[str, str, str]]) -> None:
    if rows:
        say(f"\n{heading}")
        say_table(("", *row) for row in rows[:ROWS_SHOWN])
    if len(rows) > ROWS_SHOWN:
        say(f"  and {len(rows) - ROWS_SHOWN:,} more; --json lists them all")
