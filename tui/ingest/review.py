"""The review of private details: one row for each flagged value, and one key for each decision."""

from dataclasses import replace
from functools import partial
from typing import ClassVar, get_args

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Vertical
from textual.widgets import Static

from likeness.core.base.dataset import Dataset
from likeness.core.base.text import counted
from likeness.core.usecases.flag_decisions import on_kind, on_place, on_value, own_rules
from likeness.core.usecases.flag_review import FlagFilter, State, flagged_kinds
from likeness.core.usecases.source_contents import list_sources
from likeness.core.usecases.topic_coverage import DETAILS_NOT_SOUGHT, DETAILS_SOUGHT
from likeness.tui.dialogs.dialog import Confirm, Field, Form, Pick
from likeness.tui.ingest.decision_queue import DecisionQueue
from likeness.tui.ingest.flag_context import FlagContext
from likeness.tui.ingest.flag_rows import FlagRows, load_rows
from likeness.tui.literal import literal
from likeness.tui.shell import shell_of
from likeness.tui.widgets.empty import Empty, hint, key_for
from likeness.tui.widgets.long_list import LongList

VERBS = {"redact": "r", "keep": "k", "drop": "d"}
MEANINGS = {
    "redact": "Redact: mask this detail for good",
    "keep": "Keep: let this detail show, also in exports",
    "drop": "Drop: hide the whole message",
}
LEGEND = "Redact masks it · Keep lets it show · Drop hides its whole message"


class Review(Vertical):
    PART = "the review of private details"
    HELP = """Each row is a detail that looks private, with the number of places it stands in. Until you decide, it is
    masked everywhere but here.

    Redact keeps it masked. Keep lets it into search, the wiki and exports. Drop leaves out the whole message, or the
    paragraph of a document. A decision holds for the value everywhere, later imports included, unless you switch
    to one place at a time."""
    BINDINGS: ClassVar[list[BindingType]] = [
        *(
            Binding(key, f"decide('{verb}')", verb.title(), tooltip=MEANINGS[verb], id=f"review.{verb}")
            for verb, key in VERBS.items()
        ),
        Binding("n", "next", "Next", tooltip="Go to the next that is undecided", id="review.next"),
        Binding("u", "undo", "Undo", tooltip="Undo the last decision", id="review.undo"),
        Binding("f", "filter", "Filter", tooltip="Filter by kind, source or state", id="review.filter"),
        *(
            Binding(
                key.upper(),
                f"decide_kind('{verb}')",
                f"{verb.title()} this whole kind",
                show=False,
                id=f"review.{verb}-kind",
            )
            for verb, key in VERBS.items()
        ),
        Binding("p", "decide('pending')", "Make it undecided again", show=False, id="review.pending"),
        Binding("left", "place(-1)", "Previous place", show=False, priority=True, id="review.previous-place"),
        Binding("right", "place(1)", "Next place", show=False, priority=True, id="review.next-place"),
        Binding("o", "scope", "Decide on one place, or on all", show=False, id="review.scope"),
        Binding("w", "words", "Add or remove your own words and patterns", show=False, id="review.words"),
    ]

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self._dataset: Dataset | None = None
        self._rows: FlagRows | None = None
        self._filter = FlagFilter()
        self._one_place = False
        self._queued: DecisionQueue[int] | None = None

    def compose(self) -> ComposeResult:
        yield Static(id="tally")
        with Container(id="flags-and-context"):
            yield LongList(self._draw_row, id="flags")
            yield FlagContext(id="context", classes="box")
        yield Static(LEGEND, id="legend")
        yield Empty()

    def use(self, dataset: Dataset | None, *, load: bool) -> None:
        if dataset != self._dataset:
            self._dataset, self._rows, self._filter = dataset, None, FlagFilter()
            self._queued = DecisionQueue(shell_of(self), dataset) if dataset else None
            self.query_one(LongList).show(0)
        if not (load and self._rows):
            self.query_one(Empty).wait()
        if load:
            self._load()

    def enter(self) -> None:
        self._load()
        self.query_one(LongList).focus()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action not in {"decide", "decide_kind", "next", "place", "scope"} or not self.has_class("-empty")

    def on_long_list_moved(self) -> None:
        if self._rows and self._rows.groups and self._dataset:
            group = self._rows.groups[self.query_one(LongList).cursor]
            self.query_one(FlagContext).show(self._dataset, group, self._filter)

    def action_decide(self, state: State) -> None:
        if not (self._rows and self._rows.groups and self._queued):
            return
        flags, context = self.query_one(LongList), self.query_one(FlagContext)
        group = self._rows.groups[flags.cursor]
        if self._one_place and (flag := context.flag) and flag.value == group.first.value and group.count > 1:
            self._queued.apply(on_place(flag, state), flags.cursor)
            if context.step(1):
                return
        else:
            self._queued.apply(on_value(group.first.value, state), flags.cursor)
            self._rows.assume(flags.cursor, state)
        self._draw_tally()
        self.action_next()

    def action_decide_kind(self, state: State) -> None:
        if not (self._rows and self._rows.groups and (decisions_queued := self._queued)):
            return
        cursor = self.query_one(LongList).cursor
        kind = self._rows.groups[cursor].first.kind

        def answered(yes: bool | None) -> None:
            if yes:
                decisions_queued.apply(on_kind(kind, state), cursor)

        text = f"This holds for every {kind.replace('_', ' ')} without a decision of its own, and for later imports."
        self.app.push_screen(
            Confirm(f"{state.title()} the whole kind?", text, state.title(), dangerous=False), answered
        )

    def action_next(self) -> None:
        flags = self.query_one(LongList)
        if self._rows:
            flags.move_to(self._rows.next_pending(flags.cursor))

    def action_undo(self) -> None:
        cursor = self._queued.undo() if self._queued else None
        if cursor is None:
            shell_of(self).tell("There is nothing to undo.")
        else:
            self.query_one(LongList).move_to(cursor)

    def action_place(self, step: int) -> None:
        self.query_one(FlagContext).step(step)

    def action_scope(self) -> None:
        self._one_place = not self._one_place
        self._draw_tally()

    def action_filter(self) -> None:
        if not self._dataset:
            return
        kinds, sources = flagged_kinds(self._dataset), list_sources(self._dataset)
        filters = {"Show everything": FlagFilter()}
        filters |= {f"state: {state}": replace(self._filter, state=state) for state in get_args(State)}
        filters |= {f"kind: {kind}": replace(self._filter, kind=kind) for kind in kinds}
        filters |= {f"source: {source.label}": replace(self._filter, source=source.label) for source in sources}

        def picked(index: int | None) -> None:
            if index is not None:
                self._filter, self._rows = list(filters.values())[index], None
                self._load()

        self.app.push_screen(Pick("Show only some details", list(filters)), picked)

    def action_words(self) -> None:
        if not (self._rows and (decisions_queued := self._queued)):
            return
        own = self._rows.patterns

        def typed(regex: bool, answers: list[str] | None) -> None:
            if answers:
                decisions_queued.apply(own_rules(patterns=answers) if regex else own_rules(words=answers), 0)

        def picked(index: int | None) -> None:
            if index is not None and index < 2:
                field = Field("A regular expression" if index else "A word or phrase")
                self.app.push_screen(Form("Flag it everywhere", field), partial(typed, bool(index)))
            elif index is not None:
                decisions_queued.apply(own_rules(remove=[own[index - 2]]), 0)

        actions = ["Add a word or phrase", "Add a regular expression", *(f"Stop flagging: {text}" for text in own)]
        self.app.push_screen(Pick("Your own words and patterns", actions), picked)

    def _load(self) -> None:
        if self._dataset and self._queued and not self._queued.is_busy:
            shell_of(self).load(self, partial(load_rows, self._dataset, self._filter, self._rows), self._show)

    def _show(self, rows: FlagRows) -> None:
        if self._queued and self._queued.is_busy:
            return  # A newer decision is on its way, and will reload.
        flags, first_time = self.query_one(LongList), self._rows is None
        self._rows = rows
        flags.show(len(rows.groups), rows.next_pending(-1) if first_time else flags.cursor)
        self.query_one(Empty).display = False
        self.set_class(not rows.groups, "-empty")
        self.refresh_bindings()
        if not rows.groups and self._filter != FlagFilter():
            self.query_one(Empty).say(
                "No detail fits the filter.", hint("Press", key_for(self, "review.filter", "f"), "to change it.")
            )
        elif not rows.groups:
            own = hint("Press", key_for(self, "review.words", "w"), "to flag words of your own.")
            topics = hint("Press", key_for(self, "app.topics", "f4"), "for sensitive topics, such as health and money.")
            self.query_one(Empty).say("No private detail was flagged.", DETAILS_SOUGHT, DETAILS_NOT_SOUGHT, own, topics)
        self._draw_tally()

    def _draw_tally(self) -> None:
        if not self._rows:
            return
        pending, total = self._rows.pending, len(self._rows.groups)
        state = Text(f"{pending:,} of {counted(total, 'private detail')} pending", "bold")
        if total and not pending:
            state = hint("All decided. Press", key_for(self, "app.topics", "f4"), "for the sensitive topics")
        shown = [str(part) for part in (self._filter.kind, self._filter.source, self._filter.state) if part]
        scope = "one place at a time" if self._one_place else "a decision holds everywhere"
        notes = literal(" · ".join(["", *shown, *([scope] if pending or self._one_place else [])]), "dim")
        self.query_one("#tally", Static).update(Text.assemble(state, notes) if total or shown else "")

    def _draw_row(self, index: int, width: int) -> Text:
        return self._rows.drawn(index, width, self.app.theme_variables) if self._rows else Text()
