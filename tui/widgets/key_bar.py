"""The footer, as one line of text. Textual's mounts a widget for each key, which slows every change of focus."""

from typing import ClassVar

from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import ActiveBinding
from textual.widget import Widget

ROOM_FOR_THE_PALETTE = 100
HELP_ACTIONS = ("help", "app.help")


class KeyBar(Widget):
    ALLOW_SELECT = False
    COMPONENT_CLASSES: ClassVar[set[str]] = {"key-bar--key"}

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh(), immediate=True)

    def on_click(self, event: events.Click) -> None:
        if key := event.style.meta.get("key"):
            self.app.simulate_key(key)

    def render(self) -> Text:
        shown: dict[str, ActiveBinding] = {}
        for active in self.screen.active_bindings.values():
            if active.binding.show or active.binding.action == "command_palette":
                shown.setdefault(active.binding.action, active)
        palette = shown.pop("command_palette", None)
        entries = [self._entry(shown[action]) for action in sorted(shown, key=HELP_ACTIONS.__contains__)]
        line = Text("  ", no_wrap=True, overflow="crop").join(entries)
        if line.cell_len > self.size.width:
            while entries[1:] and sum(entry.cell_len + 1 for entry in entries) - 1 > self.size.width:
                del entries[-2]  # The last is Help, which lists the others.
            line = Text(" ", no_wrap=True, overflow="crop").join(entries)
        if palette and self.size.width >= ROOM_FOR_THE_PALETTE:
            last = self._entry(palette)
            if (gap := self.size.width - line.cell_len - last.cell_len) > 1:
                line += Text(" " * gap) + last
        return line

    def _entry(self, active: ActiveBinding) -> Text:
        key = self.app.get_key_display(active.binding), self.get_component_rich_style("key-bar--key")
        entry = Text.assemble(key, " ", active.binding.description)
        entry.stylize(Style(meta={"key": active.binding.key}) if active.enabled else "dim")
        return entry
