"""Claims from any pages as one list: those that match a filter, or those like one that was rejected."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input, Static

from likeness.core.base.errors import LikenessError, explain
from likeness.core.base.text import counted
from likeness.core.usecases.wiki_claims import Destination, list_claims, matching
from likeness.core.wiki.claims import Claim
from likeness.tui.dialogs.dialog import Dialog
from likeness.tui.literal import literal, literal_line
from likeness.tui.widgets.long_list import LongList
from likeness.tui.wiki.deciding import Decider
from likeness.tui.wiki.selecting import SELECTED, Selecting
from likeness.tui.wiki.sidebar import Pointer
from likeness.tui.wiki.wording import UNREVIEWED, WITHHELD, about_claim

WIDEST_PLACE = 30
EXAMPLE = "Words, as in: coffee|tea -iced page:values under:likes is:unreviewed"


class ClaimRows(LongList, Selecting):
    PART = "the list of claims"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "screen.accept", "Accept", tooltip="Accept the selected claims", id="claims.accept"),
        Binding("r", "screen.reject", "Reject", tooltip="Reject the selected claims", id="claims.reject"),
        Binding("m", "screen.move", "Move", tooltip="Move them to another page or heading", id="claims.move"),
        Binding("M", "screen.merge", "Merge", tooltip="Merge the selected claims into one", id="claims.merge"),
        Binding("u", "screen.undo", "Undo", show=False, tooltip="Undo the last change", id="claims.undo"),
        Binding("enter", "screen.visit", "Its page", tooltip="Go to the claim on its page", id="claims.visit"),
        Binding("f,slash", "screen.filter", "Filter", show=False, tooltip="Change the filter", id="claims.filter"),
        Binding("j", "move(1)", "Down", show=False, id="claims.down"),
        Binding("k", "move(-1)", "Up", show=False, id="claims.up"),
    ]

    def __init__(self) -> None:
        super().__init__(self._drawn)
        self.claims: Sequence[Claim] = ()

    @property
    def row(self) -> int:
        return self.cursor

    def go_to_row(self, row: int) -> None:
        self.move_to(row)

    def move_to(self, index: int) -> None:
        super().move_to(index)
        self.follow_cursor()

    def fill(self, claims: Sequence[Claim], cursor: int = 0) -> None:
        self.claims = claims
        self.set_rows([claim.id for claim in claims], [(claim.page, claim.section) for claim in claims])
        self.show(len(claims), cursor)

    def _drawn(self, index: int, width: int) -> Text:
        claim = self.claims[index]
        is_first = index == self.scroll_offset.y or _place(self.claims[index - 1]) != _place(claim)
        place = literal_line(_place(claim) if is_first else "", "dim")
        place.truncate(min(WIDEST_PLACE, width // 4), overflow="ellipsis", pad=True)
        is_selected = claim.id in self.selected
        marks = f"{SELECTED if is_selected else ' '}{UNREVIEWED if claim.waits else ' '} "
        withheld = literal(f"{WITHHELD} " * claim.withheld, "italic")
        return Text.assemble(marks, place, " ", withheld, literal_line(claim.text, "bold" * is_selected))


class Filter(Input):
    PART = "the filter"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "screen.take(True)", "Select these", tooltip="Select all that match", id="claims.take-all"),
        Binding("down", "screen.take(False)", "Choose", tooltip="Go to the list, with none selected", id="claims.list"),
    ]


class ClaimList(Dialog[Pointer]):
    """With `offered` claims it has no filter. It closes once all that it lists is decided, or with a place to go to."""

    HELP = """A claim must match every word of the filter, from the word's start. tea|coffee is either, -iced leaves
    some out, and "a phrase" goes in quotes.

    page:values and under:work choose a page and a heading. After is: comes unreviewed, accepted, withheld, quote,
    retold, inferred or impression. by:me, by:likeness or a model's name says who wrote it, in: names a source, and
    since:2024-03 and until:2024 say when it was last said.

    Whatever you do to the selected claims is one change, which one undo takes back."""

    def __init__(self, decider: Decider, typed: str = "", offered: Sequence[Claim] = ()) -> None:
        super().__init__("Claims like what you rejected" if offered else "Find claims", classes="wide")
        self._decider, self._typed, self._offered = decider, typed, offered
        self._all: Sequence[Claim] | None = offered or None
        self._rows, self._fault = ClaimRows(), ""
        self._takes_all = bool(offered)

    def compose_body(self) -> ComposeResult:
        if not self._offered:
            yield Filter(self._typed, EXAMPLE, compact=True, select_on_focus=False)
        yield self._rows
        yield Static(id="claim")
        yield Static(id="tally")

    def on_mount(self) -> None:
        self._decider.changed.subscribe(self, lambda _: self._describe())
        self._decider.reverted.subscribe(self, lambda _: self._load())
        if self._offered:
            self._list(self._offered)
        else:
            self._decider.say("")
        self._load()

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.value != self._typed:
            self._typed = event.value
            self._rows.select(())
            self._narrow(0)

    def on_long_list_moved(self) -> None:
        self._describe()

    def on_selecting_selected(self) -> None:
        self._describe()
        self.refresh_bindings()

    def action_take(self, everything: bool) -> None:
        self._typed, self._takes_all = self.query_one(Filter).value, everything
        self._narrow(0)
        if self._rows.claims or self._all is None:
            self.set_focus(self._rows)

    def action_filter(self) -> None:
        for box in self.query(Filter):
            box.focus()

    def action_accept(self) -> None:
        if targets := self._rows.targets:
            self._decider.accept(targets)
            self._decided(targets)

    def action_reject(self) -> None:
        if targets := self._rows.targets:
            self._decider.reject(targets)
            gone = set(targets)
            self._rows.fill([claim for claim in self._rows.claims if claim.id not in gone], self._rows.row)
            self._decided(targets)

    def action_move(self) -> None:
        if targets := self._rows.targets:
            chosen = set(targets)
            homes = Counter(claim.extras.get("home", claim.page) for claim in self._rows.claims if claim.id in chosen)
            self._decider.move(targets, homes.most_common(1)[0][0], lambda _: self._decided(targets))

    def action_merge(self) -> None:
        if targets := self._rows.targets:
            self._decider.merge(targets, lambda _: self._decided(targets))

    def action_undo(self) -> None:
        self._decider.undo()

    def action_visit(self) -> None:
        if self._rows.claims:
            claim = self._rows.claims[self._rows.row]
            self.dismiss(Pointer(claim.text, claim.page, claim.line))

    def _decided(self, targets: Sequence[str]) -> None:
        if self._offered or set(self._rows.claim_ids) <= set(targets):
            self.call_later(self.action_close)
        else:
            self._rows.select(())
            self._rows.pass_over(targets)
            self._load()

    def _load(self) -> None:
        self._decider.read(partial(list_claims, self._decider.subject), self._list)

    def _list(self, claims: Sequence[Claim]) -> None:
        if self.is_attached:
            now = {claim.id: claim for claim in claims}
            self._all = [now[claim.id] for claim in self._offered if claim.id in now] if self._offered else claims
            self._narrow(self._rows.row)

    def _narrow(self, cursor: int) -> None:
        if self._all is None:
            return
        try:
            found, self._fault = matching(self._all, self._typed), ""
        except LikenessError as error:
            found, self._fault = [], explain(error)
        self._rows.fill(found, cursor)
        if self._takes_all:
            self._takes_all = False
            self._rows.select(self._rows.claim_ids)

    def _describe(self) -> None:
        rows = self._rows
        claim = rows.claims[rows.row] if rows.claims else None
        about = [literal(f"{_place(claim)} · {about_claim(claim)}", "dim"), literal(claim.text)] if claim else []
        nothing = "Reading the claims…" if self._all is None else self._fault or "No claim matches."
        self.query_one("#claim", Static).update(Text("\n").join(about or [literal(nothing)]), layout=False)
        pages = counted(len({claim.page for claim in rows.claims}), "page")
        tally = f"{counted(len(rows.claims), 'claim')} on {pages}, {len(rows.selected):,} selected.  "
        said = Text() if self._offered or not self._decider.said else literal_line(f"{self._decider.said}.")
        self.query_one("#tally", Static).update(Text(tally, "bold") + said, layout=False)


def _place(claim: Claim) -> str:
    return str(Destination(claim.page, claim.section))
