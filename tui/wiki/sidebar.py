"""The lists beside the page: every page in its folder, and what is in and around this one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message

from likeness.core.usecases.wiki_pages import PageStatus
from likeness.core.usecases.wiki_reading import Contents
from likeness.tui.literal import literal_line
from likeness.tui.widgets.long_list import LongList
from likeness.tui.wiki.wording import STATES

CANDIDATES, SYSTEM, ARCHIVE = "Suggested pages", "Rules and logs", "Archive"
TEMPLATES = "Templates"
FOLDED = frozenset({(3, SYSTEM), (3, TEMPLATES), (4, ARCHIVE)})
MOST_UNFOLDED = 40
Folder = tuple[int, str]
"""Its rank in the tree, and its title."""


@dataclass
class Visit(Message):
    """Open a page at a line. A `glance` leaves the focus where it is."""

    page: str
    line: int = 0
    glance: bool = False


class PageTree(LongList):
    HELP = """Every page of the wiki. The one under the cursor is shown; Enter goes into it, or folds a folder.

    The number counts the claims that you have not reviewed. ✓ means that none is left, ★ that you vouch for the page,
    ! that it may be out of date, × that it is archived, and ✎ that it has unsaved text. A suggested page waits for you
    to keep, merge or discard it."""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,right", "open", "Open", tooltip="Read the page, or fold the folder", id="wiki.open"),
    ]

    def __init__(self) -> None:
        super().__init__(self._drawn)
        self.page_statuses: Mapping[str, PageStatus] = {}
        self._drafted: Sequence[str] = ()
        self._folders: dict[Folder, list[str]] = {}
        self._folded = set(FOLDED)
        self._rows: list[tuple[Folder, str]] = []

    def fill(self, contents: Contents) -> None:
        self._folders, self._drafted = {}, contents.drafted
        for name in contents.pages:
            self._folders.setdefault(_folder_of(name, contents), []).append(name)
        if contents.layout.is_vault and not self._rows and len(contents.pages) > MOST_UNFOLDED:
            self._folded |= {folder for folder in self._folders if folder[1]}
        self._arrange(self._rows[self.cursor] if self._rows else None)

    def clear(self) -> None:
        self._folders, self.page_statuses, self.border_subtitle = {}, {}, ""
        self._folded = set(FOLDED)
        self._arrange(None)

    def point_at(self, page: str) -> None:
        for folder, names in self._folders.items():
            if page in names:
                self._folded.discard(folder)
                self._arrange((folder, page))

    def action_move(self, rows: int) -> None:
        super().action_move(rows)
        if self._rows and (page := self._rows[self.cursor][1]):
            self.post_message(Visit(page, glance=True))

    def neighbour(self, page: str, direction: int) -> str:
        """The next page that shows, or the one before, round and round."""
        names = [name for _, name in self._rows if name]
        return names[(names.index(page) + direction) % len(names)] if page in names else page

    def action_open(self) -> None:
        if self._rows:
            folder, page = row = self._rows[self.cursor]
            if page:
                self.post_message(Visit(page))
            else:
                self._folded ^= {folder}
                self._arrange(row)

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) and offset.y + self.scroll_offset.y < self.length:
            self.call_later(self.action_open)  # Once the list has moved its cursor there.

    def _arrange(self, wanted: tuple[Folder, str] | None) -> None:
        self._rows = []
        for folder, names in sorted(self._folders.items(), key=lambda item: (item[0][0], item[0][1].casefold())):
            self._rows += [(folder, "")] if folder[1] else []
            self._rows += [] if folder in self._folded else [(folder, name) for name in names]
        self.show(len(self._rows), self._rows.index(wanted) if wanted in self._rows else self.cursor)

    def _drawn(self, index: int, width: int) -> Text:
        folder, page = self._rows[index]
        if not page:
            row = literal_line(f"{'▸' if folder in self._folded else '▾'} {folder[1]}", "bold")
            note = str(len(self._folders[folder])) if folder in self._folded else ""
        else:
            status = self.page_statuses.get(page)
            mark = STATES[status.state][0] if status else " "
            name = page.removeprefix("_") if folder[1] == SYSTEM else page.rpartition("/")[2]
            row = Text(f"{' ' * bool(folder[1])}{mark} ") + literal_line(name)
            note = "✎" if page in self._drafted else str(status.unreviewed or "") if status else ""
        row.truncate(max(1, width - len(note) - 2), overflow="ellipsis", pad=True)
        return row + Text(f" {note}", "dim")


@dataclass(frozen=True)
class Pointer:
    label: str
    page: str
    line: int
    depth: int = 0


class Signposts(LongList):
    HELP = """This page's outline, the pages that link to it, and its problems. Enter goes there."""
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "open", "Go there", id="wiki.go-there")]

    def __init__(self) -> None:
        super().__init__(self._drawn)
        self._rows: list[Pointer | str] = []

    def fill(self, sections: Mapping[str, Sequence[Pointer]]) -> None:
        rows: list[Pointer | str] = []
        for title, pointers in sections.items():
            rows += [*([""] if rows else []), title, *pointers] if pointers else []
        if rows != self._rows:
            self._rows = rows
            self.show(len(rows), 0)
            self.move_to(1)

    def action_move(self, rows: int) -> None:
        stops = [n for n, row in enumerate(self._rows) if isinstance(row, Pointer)]
        onward = [n for n in stops if (n - self.cursor) * rows > 0]
        self.move_to(min(onward, key=lambda n: abs(n - self.cursor - rows), default=self.cursor))

    def action_open(self) -> None:
        if self._rows and isinstance(row := self._rows[self.cursor], Pointer):
            self.post_message(Visit(row.page, row.line))

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) and offset.y + self.scroll_offset.y < self.length:
            self.call_later(self.action_open)

    def _drawn(self, index: int, width: int) -> Text:
        row = self._rows[index]
        return Text(row, "bold") if isinstance(row, str) else Text(" " * (row.depth + 1)) + literal_line(row.label)


def _folder_of(name: str, contents: Contents) -> Folder:
    if contents.layout.is_archived(name):
        return 4, ARCHIVE
    if contents.layout.is_system(name):
        return 3, TEMPLATES if contents.layout.is_vault else SYSTEM
    return (2, CANDIDATES) if contents.layout.is_candidate(name) else (1, name.rpartition("/")[0])
