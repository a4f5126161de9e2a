"""`likeness parse`: read an export and store nothing."""

from pathlib import Path
from typing import Annotated

import typer

from likeness.cli import reading as flags
from likeness.cli.options import AsJson
from likeness.cli.output import note, run, say_json

app = typer.Typer()


@app.command()
def parse(
    path: Annotated[Path, typer.Argument(help="A file, a folder or a zip.")],
    persona_name: flags.PersonaNames = None,
    persona_role: flags.PersonaRole = None,
    adapter: flags.Adapter = None,
    since: flags.Since = None,
    entity: flags.Entity = None,
    date_order: flags.DateOrder = None,
    as_document: flags.AsDocument = False,
    speaker_column: flags.SpeakerColumn = None,
    partial: flags.Partial = False,
    leave_out: flags.LeaveOut = None,
    show_skipped: flags.ShowSkipped = False,
    preview: Annotated[bool, typer.Option("--preview", help="Print a summary in place of the messages.")] = False,
    as_json: AsJson = False,
) -> None:
    """Print an export's messages as JSON lines, in time order. Nothing is stored, and nothing is masked.

    Reads WhatsApp, Telegram, Signal, iMessage, Messenger, Instagram, Discord, Slack, LINE, KakaoTalk, QQ, WeChat,
    ChatLab, Google Chat, Android's SMS backups, X, Reddit, mbox, vCard, ChatGPT, Claude.ai, Claude Code, Codex,
    Gemini CLI, Copilot, Cursor, OpenCode, chats and transcripts in plain text, WebVTT, SRT, Markdown, Obsidian,
    Day One, Keep, GBrain, persona-tk, text, Word, PDF, CSV, JSON and JSON Lines.
    """
    from likeness.core.readers.options import ReadOptions
    from likeness.core.usecases.importing import plan_import

    options = ReadOptions(
        adapter,
        since,
        entity,
        date_order,
        persona_role,
        as_document=as_document,
        partial=partial,
        speaker_column=speaker_column,
    )
    left_out = () if preview else leave_out or ()
    with run(plan_import(None, path, options, persona_name or (), left_out, previewing=preview)) as plan:
        if preview and as_json:
            say_json(vars(plan.preview) | {"persona": plan.persona})
        elif preview:
            flags.print_preview(plan.preview, plan.persona, show_skipped=show_skipped)
        else:
            for message in plan.messages():
                say_json({name: getattr(message, name) for name in message.__slots__})
            if plan.preview.contacts:
                note(plan.preview.describe_contacts())
            flags.print_skipped(plan.preview, show_skipped=show_skipped)
