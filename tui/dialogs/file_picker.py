"""Choose a file or a folder, by browsing or by typing its path."""

import os
import shlex
from collections.abc import Iterable
from pathlib import Path
from typing import ClassVar
from urllib.parse import urlparse
from urllib.request import url2pathname

from textual import events
from textual.actions import SkipAction
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.suggester import Suggester
from textual.widgets import Input, OptionList, Static
from textual.widgets.option_list import Option

from likeness.core.base.text import printable
from likeness.tui.dialogs.dialog import Dialog, ListFromInput
from likeness.tui.dialogs.narrowing import matches, starts
from likeness.tui.literal import literal_line

MOST_ENTRIES_SHOWN = 500
OTHER_PANES = ("1", "3", "4", "5")


def paths_in(text: str) -> list[Path]:
    """A terminal hands over dropped files quoted, with escaped spaces, or as URLs, and several at a time."""
    paths = []
    for line in filter(None, map(str.strip, text.splitlines())):
        try:
            pieces = [piece.strip("\"'") for piece in shlex.split(line, posix=os.name != "nt")]
        except ValueError:
            pieces = []
        split = [_path(piece) for piece in pieces]
        paths += (
            split if split and not os.path.exists(_path(line)) and all(map(os.path.exists, split)) else [_path(line)]
        )
    return paths


def _path(text: str) -> Path:
    return Path(os.path.expanduser(url2pathname(urlparse(text).path) if text.startswith("file://") else text))


def from_home(path: Path) -> str:
    return str(Path("~", path.relative_to(Path.home())) if path.is_relative_to(Path.home()) else path)


def entries_of(folder: Path, typed: str = "") -> list[Path]:
    """Those that start with what is typed come first, and then folders. Hidden ones show once a dot is typed first."""
    try:
        names = os.listdir(folder)
    except (OSError, ValueError):
        return []
    wanted = (folder / n for n in names if matches(typed, n) and (typed.startswith(".") or not n.startswith(".")))
    return sorted(
        wanted, key=lambda path: (not starts(typed, path.name), not os.path.isdir(path), path.name.casefold())
    )


class PathSuggester(Suggester):
    def __init__(self) -> None:
        super().__init__(use_cache=False, case_sensitive=True)

    async def get_suggestion(self, value: str) -> str | None:
        folder, begun = os.path.split(value)
        for path in entries_of(_path(folder or "."), begun):
            if path.name.startswith(begun) and path.name == printable(path.name):
                return value + path.name[len(begun) :] + (os.sep if os.path.isdir(path) else "")
        return None


class PathInput(Input):
    """Tab or the right arrow completes the path."""

    PART = "the box for a path"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "complete", "Complete the path", show=False, id="path.complete"),
    ]

    def __init__(self, value: str = "", placeholder: str = "", id: str | None = None) -> None:
        super().__init__(value, placeholder, suggester=PathSuggester(), id=id, compact=True)

    def check_consume_key(self, key: str, character: str | None) -> bool:
        return not self._leaves(key) and super().check_consume_key(key, character)

    def _leaves(self, key: str) -> bool:
        """Someone stepping through the panes by number must not get stuck in an empty box."""
        return not self.value and key in OTHER_PANES

    def on_paste(self, event: events.Paste) -> None:
        """An input would keep only the first line. Several are left to whatever holds this box."""
        if len(event.text.strip().splitlines()) > 1:
            event.prevent_default()

    def on_key(self, event: events.Key) -> None:
        if self._leaves(event.key):
            event.prevent_default()

    async def action_complete(self) -> None:
        completed = await self.suggester.get_suggestion(self.value) if self.value and self.suggester else None
        if not completed or completed == self.value:
            raise SkipAction
        self.value, self.cursor_position = completed, len(completed)


class FilePicker(Dialog[Path]):
    HELP = """Enter opens a folder or chooses a file. The first row chooses the folder that you are in, as for an
    Obsidian vault. Type any part of a name to narrow the list; a dot at the start shows hidden entries."""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "go_up", "Parent folder", priority=True, id="picker.up"),
    ]

    def __init__(self, heading: str, folder: Path) -> None:
        super().__init__(heading, classes="roomy")
        self._folder = folder.absolute()
        self._shown: list[Path] = []

    def compose_body(self) -> ComposeResult:
        yield Static(id="folder")
        yield ListFromInput(placeholder="Type any part of a name", compact=True)
        yield OptionList(compact=True, classes="fill")

    def on_mount(self) -> None:
        self._list("")

    def on_input_changed(self, event: Input.Changed) -> None:
        self._list(event.value)

    def on_input_submitted(self) -> None:
        self.query_one(OptionList).action_select()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        path = self._shown[event.option_index]
        if path != self._folder and os.path.isdir(path):
            self._go(path)
        else:
            self.dismiss(path)

    def action_go_up(self) -> None:
        self._go(self._folder.parent)

    def _go(self, folder: Path) -> None:
        self._folder = folder
        self.query_one(Input).value = ""
        self._list("")

    def _list(self, typed: str) -> None:
        entries = entries_of(self._folder, typed)[:MOST_ENTRIES_SHOWN]
        self._shown = entries if typed else [self._folder, *entries]
        self.query_one("#folder", Static).update(literal_line(from_home(self._folder), "bold"))
        options = self.query_one(OptionList)
        options.set_options(self._options())
        options.highlighted = 0 if self._shown else None

    def _options(self) -> Iterable[Option]:
        for path in self._shown:
            if path == self._folder:
                yield Option(literal_line("Choose this whole folder", "italic"))
            else:
                yield Option(
                    literal_line(path.name + os.sep, "bold") if os.path.isdir(path) else literal_line(path.name)
                )
