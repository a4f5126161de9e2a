"""The commands by name. Each module in `commands/` adds its own, through a Typer named `app`."""

from importlib import import_module
from typing import Annotated

import typer

from likeness.cli.launch import launch
from likeness.cli.output import say

COMMANDS = {
    "demo": ("demo",),
    "datasets": ("init", "list", "stats", "rename", "delete"),
    "ingest": ("ingest",),
    "parse": ("parse",),
    "pii": ("pii",),
    "forget": ("forget", "source"),
    "search": ("search", "embed"),
    "ask": ("ask", "wake-up"),
    "wiki": ("wiki",),
    "lint": ("lint",),
    "graph": ("kg",),
    "people": ("people",),
    "fact": ("fact",),
    "export": ("export",),
    "persona": ("generate", "analyze", "chat", "evaluate"),
    "site": ("site",),
    "mcp": ("mcp",),
    "agent": ("agent",),
    "sync": ("sync",),
    "schedule": ("schedule",),
    "model": ("model",),
    "keys": ("keys",),
    "doctor": ("doctor", "reindex"),
}
"""The commands of each module, in the order of the help. A command starts sooner when it loads only its own."""


def build_app(command: str) -> typer.Typer:
    app = typer.Typer(
        help="Turn your chats and writings into a private, cited knowledge base. With no command, open the app.",
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback(invoke_without_command=True)(open_app)
    needed = [module for module, names in COMMANDS.items() if command in names] or COMMANDS
    for module in needed:
        app.add_typer(import_module(f"likeness.cli.commands.{module}").app)
    return app


def open_app(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    if version:
        from importlib import metadata

        say(f"likeness {metadata.version('likeness')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        launch()
