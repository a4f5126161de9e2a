"""Help for the pane or dialog on screen: what it is for, and every key that it has."""

from inspect import cleandoc
from typing import ClassVar

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.screen import Screen
from textual.widgets import Input, Static

from likeness.tui.dialogs.dialog import Dialog
from likeness.tui.dialogs.narrowing import matches
from likeness.tui.found_keys import found_keys
from likeness.tui.literal import literal


class Help(Dialog[None]):
    """A widget offers help by having a `HELP` text. The nearest one around the focus is shown."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "read(1)", "Scroll", key_display="↑↓", priority=True),
        Binding("up", "read(-1)", "Scroll", show=False, priority=True),
        Binding("pagedown", "read(10)", "Page down", priority=True),
        Binding("pageup", "read(-10)", "Page up", show=False, priority=True),
    ]

    def __init__(self, screen: Screen[object]) -> None:
        super().__init__("Help", classes="roomy help")
        texts = (getattr(node, "HELP", "") for node in (screen.focused or screen).ancestors_with_self)
        paragraphs = cleandoc(next(filter(None, texts), "")).split("\n\n")
        self._text = "\n\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)
        self._groups = found_keys(screen)

    def compose_body(self) -> ComposeResult:
        yield Input(placeholder="Type what you want to do, to find its key", compact=True)
        with VerticalScroll(classes="text", can_focus=False):
            yield Static(self._page(""), id="keys")

    def on_input_changed(self, event: Input.Changed) -> None:
        self.query_one("#keys", Static).update(self._page(event.value))
        self.query_one(VerticalScroll).scroll_home(animate=False)

    def action_read(self, lines: int) -> None:
        self.query_one(VerticalScroll).scroll_relative(y=lines, animate=False)

    def _page(self, typed: str) -> Group:
        blocks: list[RenderableType] = [literal(f"{self._text}\n")] if self._text and not typed else []
        for group in self._groups:
            table = Table.grid(padding=(0, 2))
            table.add_column(min_width=6, max_width=24)
            for meaning, names in group.keys.items():
                if matches(typed, f"{meaning} {' '.join(names)}"):
                    table.add_row(literal(" ".join(names), "bold" if group.is_live else ""), literal(meaning))
            if table.row_count:
                blocks += [literal(group.title, "italic underline"), table, Text()]
        return Group(*blocks or [Text("No key here does that. Try the commands, or another pane.")])
