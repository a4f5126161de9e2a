"""What a model would change, to accept, reword or reject claim by claim before anything is written."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.widgets import Button, Static

from likeness.core.wiki import markup
from likeness.core.wiki.claims import Citation
from likeness.core.wiki.planning import Change, Decision
from likeness.tui.dialogs.dialog import Confirm, Dialog, Field, Form
from likeness.tui.literal import literal, literal_line
from likeness.tui.widgets.long_list import LongList
from likeness.tui.wiki.wording import standing

DECISION_MARKS = {"undecided": "·", "accept": "✓", "reject": "✗"}
PAGE_COLUMN = 14


class Changes(Dialog[bool]):
    """Sets each change's `decision` or `edited`, and dismisses with True if they are to be written."""

    HELP = """Each row is a claim to add (+) or to remove (-). Nothing is written until you choose Write.

    An accepted claim (✓) is never changed by a later update, a rejected one (✗) never comes back, and a reworded one
    (✎) becomes your own line. What you leave undecided is written and marked unreviewed. Rejecting a removal keeps
    the old line for good."""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "decide('accept')", "Accept", id="changes.accept"),
        Binding("r", "decide('reject')", "Reject", id="changes.reject"),
        Binding("e", "reword", "Reword", id="changes.reword"),
        Binding("u", "decide('undecided')", "Leave undecided", show=False, id="changes.undecide"),
        Binding("A", "accept_rest", "Accept rest", tooltip="Accept all that is undecided", id="changes.accept-rest"),
        Binding("enter", "source", "Source", tooltip="Open what the claim cites", id="changes.source"),
        Binding("w,ctrl+s", "write", "Write", tooltip="Write the pages", id="changes.write"),
    ]

    def __init__(
        self, heading: str, changes: Sequence[Change], open_source: Callable[[Citation], object], text: str = ""
    ) -> None:
        super().__init__(heading, classes="wide")
        order = {page: n for n, page in enumerate(dict.fromkeys(change.page for change in changes))}
        self._changes = sorted(changes, key=lambda change: order[change.page])
        self._open_source, self._text = open_source, text

    def compose_body(self) -> ComposeResult:
        if self._text:
            with VerticalScroll(id="preface", can_focus=False):
                yield Static(literal(self._text))
        yield LongList(self._row)
        with VerticalScroll(id="detail"):
            yield Static(id="claim")
        with Horizontal(classes="buttons"):
            yield Button("Write", "primary", id="write", compact=True)
            yield Static(id="tally", classes="hint")

    def on_mount(self) -> None:
        self.query_one(LongList).show(len(self._changes))

    def on_long_list_moved(self) -> None:
        if change := self._chosen():
            detail = self.query_one("#detail")
            detail.border_title = literal_line(_destination(change))
            detail.query_one(Static).update(_described(change))
            detail.scroll_home(animate=False)
        marks = [_mark(change) for change in self._changes]
        names = {"✓": "accepted", "✎": "reworded", "✗": "rejected", "·": "undecided"}
        tally = (f"{marks.count(mark):,} {name}" for mark, name in names.items() if mark in marks)
        self.query_one("#tally", Static).update(", ".join(tally))

    def on_button_pressed(self) -> None:
        self.action_write()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return bool(self._changes) or action not in {"decide", "reword", "accept_rest", "source"}

    def action_decide(self, decision: Decision) -> None:
        if change := self._chosen():
            change.decision, change.edited = decision, None
            self.query_one(LongList).action_move(1)

    def action_accept_rest(self) -> None:
        for change in self._changes:
            change.decision = "accept" if change.decision == "undecided" else change.decision
        self.query_one(LongList).action_move(0)

    def action_reword(self) -> None:
        if (change := self._chosen()) is None or change.action != "add":
            return

        def answered(answers: list[str] | None) -> None:
            if answers:
                change.decision = "accept"
                change.edited = None if answers[0] == markup.wording_of(change.line) else answers[0]
                self.query_one(LongList).action_move(1)

        self.app.push_screen(rewording(change.edited or change.line), answered)

    def action_source(self) -> None:
        if (change := self._chosen()) and change.claim.citations:
            self._open_source(change.claim.citations[0])

    def action_write(self) -> None:
        self.dismiss(True)

    def action_close(self) -> None:
        def answered(yes: bool | None) -> None:
            if yes:
                self.dismiss(None)

        if any(change.decision != "undecided" for change in self._changes):
            text = "Nothing is written, and your decisions are let go."
            self.app.push_screen(Confirm("Leave without writing?", text, "Leave"), answered)
        else:
            self.dismiss(None)

    def _chosen(self) -> Change | None:
        return self._changes[self.query_one(LongList).cursor] if self._changes else None

    def _row(self, index: int, width: int) -> Text:
        change, is_added = self._changes[index], self._changes[index].action == "add"
        is_first = not index or self._changes[index - 1].page != change.page
        page = literal_line(change.page.rpartition("/")[2] if is_first else "", "bold")
        page.truncate(PAGE_COLUMN, overflow="ellipsis", pad=True)
        colour = self.app.theme_variables["text-success" if is_added else "text-error"]
        words = literal_line(_words(change), "dim strike" if change.decision == "reject" else "")
        return Text.assemble(f"{_mark(change)} ", page, (" + " if is_added else " - ", f"bold {colour}"), words)


def rewording(line: str) -> Form:
    text = "It becomes your own line, and keeps its citations."
    return Form("Reword", Field("The claim", markup.wording_of(line)), text=text)


def _mark(change: Change) -> str:
    return "✎" if change.edited else DECISION_MARKS[change.decision]


def _words(change: Change) -> str:
    return markup.plain(change.edited) if change.edited else change.claim.text


def _destination(change: Change) -> str:
    place = " › ".join(filter(None, [change.page, change.claim.section]))
    return f"{'Add to' if change.action == 'add' else 'Remove from'} {place}"


def _described(change: Change) -> Text:
    claim, words = change.claim, _words(change)
    lines = [literal(words, "bold")]
    for cited in claim.citations:
        origin = ", ".join(filter(None, [cited.source, cited.timestamp[:10], cited.speaker]))
        quote = "" if cited.quote in words else f"“{cited.quote}” "
        lines.append(literal(quote) + literal(origin or "a message that is gone", "dim"))
    return Text("\n").join([*lines, literal(standing(claim.level, claim.author, unreviewed=None), "dim")])
