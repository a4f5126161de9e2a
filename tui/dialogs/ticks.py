"""A list in which Space ticks and Enter goes on."""

from collections.abc import Sequence
from typing import ClassVar

from rich.segment import Segment
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.strip import Strip
from textual.widgets import SelectionList
from textual.widgets.selection_list import Selection

from likeness.core.base.text import shorten
from likeness.tui.dialogs.dialog import Dialog
from likeness.tui.literal import literal_line

Tick = tuple[str, str, int, bool]
"""A label, the value that it stands for, a count, and whether it starts ticked."""


class Ticks(SelectionList[str]):
    PART = "a list with ticks"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "select", "Tick", tooltip="Tick or untick the row", id="ticks.tick"),
        Binding("enter", "confirm", "Go on", id="ticks.confirm"),
    ]

    class Confirmed(Message):
        pass

    def fill(self, rows: Sequence[Tick]) -> None:
        labels = {
            value: literal_line(shorten(label, 60)) + Text(f"  {count:,}", "dim") for label, value, count, _ in rows
        }
        self.clear_options()
        self.add_options(Selection(labels[value], value, ticked) for _, value, _, ticked in rows)
        self.highlighted = 0 if rows else None

    def render_line(self, y: int) -> Strip:
        """Textual tells ticked from unticked by colour alone."""
        line, index = super().render_line(y), self.scroll_offset.y + y
        if index >= self.option_count:
            return line
        box = "[x] " if self.get_option_at_index(index).value in self.selected else "[ ] "
        rest = line.crop(len(box))
        return Strip([Segment(box, next((segment.style for segment in rest), None)), *rest])

    def action_confirm(self) -> None:
        self.post_message(self.Confirmed())


class TickDialog(Dialog[list[str]]):
    def __init__(self, heading: str, rows: Sequence[Tick]) -> None:
        super().__init__(heading)
        self._rows = rows

    def compose_body(self) -> ComposeResult:
        yield Ticks(compact=True)

    def on_mount(self) -> None:
        self.query_one(Ticks).fill(self._rows)

    def on_ticks_confirmed(self) -> None:
        self.dismiss(self.query_one(Ticks).selected)
