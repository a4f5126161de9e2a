"""The Ingest pane: importing, and the reviews of private details and of sensitive topics."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import ContentSwitcher

from likeness.tui.ingest.importer import Importer
from likeness.tui.ingest.review import Review
from likeness.tui.ingest.topics import Topics
from likeness.tui.shell import Pane
from likeness.tui.widgets.empty import Empty, key_for


class IngestPane(Pane):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f2", "view('import')", "Import", tooltip="Go to importing", id="ingest.import"),
        Binding("f3", "view('review')", "Private", tooltip="Review private details", id="ingest.review"),
        Binding("f4", "view('topics')", "Sensitive", tooltip="Review sensitive topics", id="app.topics"),
    ]

    _view = "import"

    def compose(self) -> ComposeResult:
        with ContentSwitcher(initial="import"):
            yield Importer(id="import")
            yield Review(id="review")
            yield Topics(id="topics")
            yield Empty(id="nothing")

    def reload(self) -> None:
        if dataset := self.shell.dataset:
            self._view = self.shell.memory.recall(dataset, "ingest", ("import", "review", "topics")) or "import"
        self.query_one(Importer).use(self.shell.dataset)
        self.query_one(Review).use(self.shell.dataset, load=self._view == "review")
        self.query_one(Topics).use(self.shell.dataset, load=self._view == "topics")
        self.query_one(ContentSwitcher).current = self._view if self.shell.dataset else "nothing"
        if not self.shell.dataset:
            self.query_one("#nothing", Empty).say_no_dataset()

    def wait(self) -> None:
        """Not the importer's, which speaks of the queue."""
        for empty in self.query("Review Empty, Topics Empty, #nothing").results(Empty):
            empty.wait()

    def enter(self, target: str | None = None) -> None:
        if self.shell.dataset:
            self.action_view(target or self._view)
        else:
            self.screen.set_focus(None)

    def may_leave(self) -> bool:
        if busy := self.query_one(Importer).is_busy:
            key = key_for(self, "app.cancel", "f8")
            self.shell.tell(f"An import is running. Wait for it, or stop it with {key}.", "warning")
        return not busy

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "view" or (self.shell.dataset is not None and parameters != (self._view,))

    def action_view(self, target: str) -> None:
        """`topics:ID` goes to that message."""
        view, _, message_id = target.partition(":")
        self._view = self.query_one(ContentSwitcher).current = view
        self.shell.memory.remember(self.shell.require_dataset(), "ingest", view)
        if view == "topics":
            self.query_one(Topics).enter(message_id)
        else:
            self.query_one(Review).enter() if view == "review" else self.query_one(Importer).enter()
        self.refresh_bindings()
