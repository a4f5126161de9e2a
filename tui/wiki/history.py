"""Earlier versions, what each changed, and bringing one back."""

from datetime import datetime
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.widgets import Static

from likeness.core.base.text import counted
from likeness.core.usecases.wiki_history import Revision, Side, list_revisions, revision_diff
from likeness.core.usecases.wikis import Subject
from likeness.tui.dialogs.dialog import Dialog
from likeness.tui.literal import literal
from likeness.tui.widgets.long_list import LongList
from likeness.tui.widgets.signed_lines import signed_lines

MOST_LINES_SHOWN = 400


class History(Dialog[tuple[int, Side]]):
    """Dismisses with the version to restore."""

    HELP = """Every change that was made to this page through Likeness, newest first, with the lines that it added (+)
    and removed (-). Restoring is a change like any other, so nothing is lost by it."""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "restore('after')", "Restore", tooltip="As this change left it", id="history.restore"),
        Binding("B", "restore('before')", "Restore as before", tooltip="As this change found it", id="history.before"),
    ]

    def __init__(self, subject: Subject, page: str) -> None:
        super().__init__(f"History of {page}", classes="wide")
        self._subject, self._page = subject, page
        self._revisions: list[Revision] = []

    def compose_body(self) -> ComposeResult:
        with Horizontal():
            yield LongList(self._row)
            with VerticalScroll():
                yield Static(id="diff")

    def on_mount(self) -> None:
        self.shell.load(self, partial(list_revisions, self._subject, self._page), self._list)

    def on_long_list_moved(self) -> None:
        if revision := self._chosen():
            read = partial(revision_diff, self._subject, revision.number, self._page, masked=False)
            self.shell.load(self, read, lambda found: self._show_diff(found[1]), "diff")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "restore" or bool(self._revisions)

    def action_restore(self, side: Side) -> None:
        if revision := self._chosen():
            self.dismiss((revision.number, side))

    def _chosen(self) -> Revision | None:
        return self._revisions[self.query_one(LongList).cursor] if self._revisions else None

    def _list(self, revisions: list[Revision]) -> None:
        self._revisions = revisions
        self.query_one(LongList).show(len(revisions))
        self.set_class(not revisions, "-empty")
        self.query_one("#diff", Static).update("" if revisions else "No change has been made here through Likeness.")
        self.refresh_bindings()

    def _row(self, index: int, width: int) -> Text:
        revision = self._revisions[index]
        return literal(f"{when(revision)} {revision.action}", "strike" if revision.undone else "")

    def _show_diff(self, changes: str) -> None:
        lines = ["  ⋯" if line.startswith("@") else line for line in changes.split("\n")[3:] if line[1:].strip()]
        if (more := len(lines) - MOST_LINES_SHOWN) > 0:
            lines[MOST_LINES_SHOWN:] = [f" and {counted(more, 'more line')}"]
        drawn = signed_lines(lines, self.app.theme_variables)
        self.query_one("#diff", Static).update(drawn if lines else "The text stayed the same.")
        self.query_one(VerticalScroll).scroll_home(animate=False)


def when(revision: Revision) -> str:
    return f"{datetime.fromisoformat(revision.time).astimezone():%Y-%m-%d %H:%M}"
