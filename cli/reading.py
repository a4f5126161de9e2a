"""The reader options and the preview, which `parse` and `ingest` share."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from likeness.cli.output import note, say, say_table
from likeness.core.base.text import counted, shorten

if TYPE_CHECKING:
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
LeaveOut = Annotated[
    list[str] | None, typer.Option("--leave-out", help="The id or title of a chat to leave out. May be repeated.")
]
ShowSkipped = Annotated[bool, typer.Option("--show-skipped", help="List the file and line of whatever is skipped.")]


def print_preview(preview: "Preview", persona: frozenset[str] = frozenset(), *, show_skipped: bool = False) -> None:
    span = f", {preview.first[:10]} to {preview.last[:10]}" if preview.first and preview.last else ""
    say(f"{preview.adapter}: {counted(preview.messages, 'message')}{span}")
    _print_rows("Speakers", [(s.name, f"{s.messages:,}", "persona" * (s.name in persona)) for s in preview.speakers])
    _print_rows("Chats", [(shorten(c.title, 40), f"{c.messages:,}", c.id) for c in preview.conversations])
    _print_rows("Samples", [((m.timestamp or "")[:16], m.speaker, shorten(m.content, 70)) for m in preview.samples])
    if preview.skipped:
        say()
    print_skipped(preview, show_skipped=show_skipped, write=say)


def print_skipped(preview: "Preview", *, show_skipped: bool = False, write: Callable[[str], None] = note) -> None:
    """What was skipped and why, and then the warnings, which always go to stderr."""
    for reason, count in preview.skipped.items():
        write(f"Skipped {count:,}: {reason}")
        for place in preview.skipped_places.get(reason, []) if show_skipped else []:
            write(f"  {place}")
    for warning in preview.warnings:
        note(f"Warning: {warning}")


def _print_rows(heading: str, rows: list[tuple[str, str, str]]) -> None:
    if rows:
        say(f"\n{heading}")
        say_table(("", *row) for row in rows[:ROWS_SHOWN])
    if len(rows) > ROWS_SHOWN:
        say(f"  and {len(rows) - ROWS_SHOWN:,} more; --json lists them all")
