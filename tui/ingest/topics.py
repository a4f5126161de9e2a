"""The review of sensitive topics: one key for a burst, a topic or a person."""

from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Vertical
from textual.widgets import Static

from likeness.core.base.dataset import Dataset
from likeness.core.base.text import counted
from likeness.core.usecases import topic_coverage as coverage
from likeness.core.usecases.flag_review import State
from likeness.core.usecases.quick_decisions import on_listed
from likeness.tui.dialogs.conversation import Conversation
from likeness.tui.dialogs.dialog import Confirm
from likeness.tui.ingest.decision_queue import DecisionQueue
from likeness.tui.ingest.topic_context import TopicContext
from likeness.tui.ingest.topic_rows import Arrangement, BurstRow, Heading, Row, TopicRows, load_rows
from likeness.tui.literal import literal
from likeness.tui.shell import DataChanged, shell_of
from likeness.tui.widgets.empty import Empty, hint, key_for
from likeness.tui.widgets.long_list import LongList

VERBS: dict[State, tuple[str, str]] = {"keep": ("keep", "k"), "redact": ("withhold", "w"), "drop": ("drop", "d")}
NEED_ROWS = {"decide", "decide_rest", "keep_all", "next", "level", "open", "regroup"}
ROWS_ABOVE = 2
MEANINGS = {
    "withhold": "Withhold: only you see it, and no export, site or agent",
    "keep": "Keep: let it into exports and sites, and to agents",
    "drop": "Drop: hide it from search and the wiki too",
}
LEGEND = "Withhold: only you see it · Keep: it may be exported · Drop: hidden from all"


@dataclass(frozen=True)
class _Before:
    """What undo shows again: the row that the cursor was on, and the messages' states."""

    key: str
    states: dict[str, State]


class Topics(Vertical):
    PART = "the review of sensitive topics"
    HELP = f"""Each row is a run of messages that seems to disclose something about this person or someone else. The
    most certain come first. Until you decide, it is withheld from exports, sites and agents; you still see it.

    Keep lets it leave. Withhold keeps it here for good. Drop takes it out of search and the wiki too. On a heading,
    the same keys decide all that is pending in that topic or from that person, and hold for later imports; withhold
    and drop also take back what you kept there. With Shift they decide only what is pending in the group that you are
    in, and later imports are asked about again.

    {coverage.TOPICS_SOUGHT} {coverage.TOPICS_NOT_SOUGHT}"""
    BINDINGS: ClassVar[list[BindingType]] = [
        *(
            Binding(key, f"decide('{state}')", verb.title(), tooltip=MEANINGS[verb], id=f"topics.{verb}")
            for state, (verb, key) in VERBS.items()
        ),
        *(
            Binding(
                key.upper(),
                f"decide_rest('{state}')",
                f"{verb.title()} rest",
                tooltip=f"{verb.title()} the rest of this group",
                show=state == "keep",
                id=f"topics.{verb}-rest",
            )
            for state, (verb, key) in VERBS.items()
        ),
        Binding("u", "undo", "Undo", tooltip="Undo the last decision", id="topics.undo"),
        Binding("g", "regroup", "Regroup", tooltip="Group by person, or by topic", id="topics.regroup"),
        Binding("c", "check", "Check now", tooltip="Check the messages that wait for it", id="topics.check"),
        Binding("A", "keep_all", "Keep all that is still pending", show=False, id="topics.keep-all"),
        Binding("p", "decide('pending')", "Make it undecided again", show=False, id="topics.pending"),
        Binding("n", "next", "Go to the next that is pending", show=False, id="topics.next"),
        Binding("f", "filter", "Show only what is pending, or all", show=False, id="topics.filter"),
        Binding("left", "level(-1)", "Go to the heading above", show=False, priority=True, id="topics.heading"),
        Binding("right", "level(1)", "Go to the next heading", show=False, priority=True, id="topics.next-heading"),
        Binding("enter", "open", "Open the whole conversation", show=False, id="topics.open"),
    ]

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self._dataset: Dataset | None = None
        self._rows: TopicRows | None = None
        self._arrangement = Arrangement()
        self._queued: DecisionQueue[_Before] | None = None
        self._wanted: str | None = None

    def compose(self) -> ComposeResult:
        yield Static(id="tally")
        with Container(id="flags-and-context"):
            yield LongList(self._draw_row, id="flags")
            yield TopicContext(id="context", classes="box")
        yield Static(LEGEND, id="legend")
        yield Empty()

    def use(self, dataset: Dataset | None, *, load: bool) -> None:
        if dataset != self._dataset:
            self._dataset, self._rows, self._arrangement = dataset, None, Arrangement()
            self._queued = DecisionQueue(shell_of(self), dataset) if dataset else None
            self.query_one(LongList).show(0)
        if not (load and self._rows):
            self.query_one(Empty).wait()
        if load:
            self._load(self._rows)

    def enter(self, message_id: str | None = None) -> None:
        if message_id:
            self._wanted, self._arrangement = message_id, replace(self._arrangement, only_pending=False)
        self._load(self._rows)
        self.query_one(LongList).focus()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "check":
            return bool(self._rows and self._rows.unjudged)
        return action not in NEED_ROWS or self._row is not None

    def on_long_list_moved(self) -> None:
        row, context = self._row, self.query_one(TopicContext)
        if isinstance(row, BurstRow) and self._dataset:
            context.show(self._dataset, row.burst)
        elif isinstance(row, Heading):
            context.explain(" · ".join(dict.fromkeys([row.top.title, row.title])), self._advice(row))

    def action_decide(self, state: State) -> None:
        if not (self._rows and (row := self._row)):
            return
        if isinstance(row, BurstRow):
            self._apply(self._rows.ids_under(row), state)
            return
        self._apply(self._rows.ids_decided_by(row, state), state, row)
        if state == "keep" and (left := row.states["redact"] + row.states["drop"]):
            shell_of(self).tell(coverage.staying(left))

    def action_decide_rest(self, state: State) -> None:
        if self._rows and self._row and (ids := self._rows.ids_under(self._row.group, "pending")):
            self._apply(ids, state)
        else:
            shell_of(self).tell("Nothing is pending in this group.")

    def action_keep_all(self) -> None:
        ids = [id_ for id_, state in self._rows.states.items() if state == "pending"] if self._rows else []
        if not ids:
            shell_of(self).tell("Nothing is pending.")
            return
        text = f"{counted(len(ids), 'message')} may then leave, in exports and sites and to agents."
        question = Confirm("Keep all that is still pending?", text, "Keep")
        self.app.push_screen(question, lambda yes: self._apply(ids, "keep") if yes else None)

    def action_undo(self) -> None:
        if (before := self._queued.undo() if self._queued else None) is None:
            shell_of(self).tell("There is nothing to undo.")
        elif self._rows:
            self._rows.assume(before.states)
            self._go(self._rows.places.get(before.key))
            self._draw_tally()

    def action_next(self) -> None:
        if self._rows:
            self._go(self._rows.next_pending(self.query_one(LongList).cursor))

    def action_level(self, step: int) -> None:
        if not (self._rows and (row := self._row)):
            return
        if step < 0:
            earlier = self._rows.rows[max(0, row.top.start - 1)].top
            self._go((row.above or earlier).start)
        elif (end := row.group.end) < len(self._rows.rows):
            self._go(end)

    def action_open(self) -> None:
        if isinstance(row := self._row, BurstRow) and self._dataset and self._rows:
            if row.burst.lead.state == "drop":
                shell_of(self).tell("A dropped message is shown only here.")
            else:
                self.app.push_screen(Conversation(self._dataset, row.burst.lead.id))
        else:
            self.action_next()

    def action_regroup(self) -> None:
        self._arrangement = replace(self._arrangement, by_person=not self._arrangement.by_person)
        self._load(self._rows)

    def action_filter(self) -> None:
        self._arrangement = replace(self._arrangement, only_pending=not self._arrangement.only_pending)
        self._load(None)

    def action_check(self) -> None:
        from likeness.core.usecases.leaving import judge_if_possible

        shell = shell_of(self)

        def checked(trouble: Exception | None) -> None:
            if trouble:
                shell.show_error(trouble)
            shell.post_message(DataChanged())

        work = partial(judge_if_possible, shell.require_dataset(), shell.settings)
        shell.start("Sensitive topics", work, checked, writes=False)

    @property
    def _row(self) -> Row | None:
        rows, cursor = self._rows.rows if self._rows else [], self.query_one(LongList).cursor
        return rows[cursor] if cursor < len(rows) else None

    def _apply(self, ids: list[str], state: State, heading: Heading | None = None) -> None:
        if not (self._rows and self._queued and (row := self._row)):
            return
        before = _Before(row.key, self._rows.assume(dict.fromkeys(ids, state)))
        scope = (heading.topic, heading.person) if heading else (None, None)
        self._queued.apply(on_listed(self._rows.dataset, ids, state, *scope), before)
        self._go(None if state == "pending" else self._rows.next_pending(self.query_one(LongList).cursor, heading))
        self._draw_tally()

    def _go(self, index: int | None) -> None:
        """What follows is brought into view, so that it can be read with no further key."""
        flags = self.query_one(LongList)
        flags.move_to(flags.cursor if index is None else index)
        if index is not None and (row := self._row):
            end = max(row.group.end, flags.cursor + flags.size.height // 2)
            top = min(flags.cursor - ROWS_ABOVE, end - flags.size.height)
            flags.scroll_to(y=max(top, flags.scroll_offset.y), animate=False, force=True, immediate=True)

    def _load(self, shown: TopicRows | None) -> None:
        if self._dataset and self._queued and not self._queued.is_busy:
            shell_of(self).load(self, partial(load_rows, self._dataset, self._arrangement, shown), self._show)

    def _show(self, rows: TopicRows) -> None:
        if rows.dataset != self._dataset or (self._queued and self._queued.is_busy):
            return  # A newer decision is on its way, and will reload.
        flags, key = self.query_one(LongList), self._wanted or (self._row.key if self._row else "")
        self._rows, self._wanted = rows, None
        place = rows.places.get(key, rows.next_pending(-1)) or 0
        has_moved = place != flags.cursor
        flags.show(len(rows.rows), place)
        if has_moved:
            self.call_after_refresh(lambda: self._go(flags.cursor))
        self.query_one(Empty).display = False
        self.set_class(not rows.rows, "-empty")
        self.refresh_bindings()
        if not rows.rows:
            self._say_none(rows.unjudged)
        self._draw_tally()

    def _say_none(self, unjudged: int) -> None:
        empty, sought = self.query_one(Empty), (coverage.TOPICS_SOUGHT, coverage.TOPICS_NOT_SOUGHT)
        if unjudged:
            now = hint("They are checked in the background, or when you press", self._key("check", "c"), "")
            empty.say(coverage.unchecked(unjudged), now, "Nothing leaves before they are.", Text(sought[0], "dim"))
        elif self._arrangement.only_pending:
            empty.say("Nothing is pending.", hint("Press", self._key("filter", "f"), "to show what you decided."))
        else:
            key = key_for(self, "conversation.withhold", "w")
            own = hint("To withhold a message yourself, press", key, "on it in its conversation.")
            empty.say("No message was flagged for a sensitive topic.", *sought, own)

    def _draw_tally(self) -> None:
        if not (rows := self._rows):
            return
        state = Text(f"{rows.pending:,} of {counted(len(rows.states), 'sensitive message')} pending", "bold")
        notes = ["withheld until you decide"]
        if not rows.pending:
            state = hint("All decided. Press", key_for(self, "app.build", "b"), "to update the wiki")
            notes = ["the check misses some"]
        if rows.unjudged:
            notes = [f"{rows.unjudged:,} not checked yet"]
        notes += ["only pending"] * self._arrangement.only_pending
        line = Text.assemble(state, literal(" · ".join(["", *notes]), "dim"))
        self.query_one("#tally", Static).update(line if rows.rows else "", layout=False)

    def _advice(self, heading: Heading) -> Text:
        pending, total = heading.states["pending"], heading.states.total()
        these = f"the {counted(pending, 'pending message')}" if pending else f"all {counted(total, 'message')}"
        keys = Text("  ").join(hint("", self._key(verb, key), verb) for verb, key in VERBS.values())
        capitals = " ".join(self._key(f"{verb}-rest", key.upper()) for verb, key in VERBS.values())
        rest = Text(f"{capitals} decide only what is pending, and leave later imports open.")
        scope = f"A key here decides {these} under this heading, and such messages in later imports."
        if pending and (kept := heading.states["keep"]):
            scope += f" Withhold and drop also take the {kept:,} that you kept."
        return Text("\n\n").join([Text(scope), keys, *[rest] * bool(pending)])

    def _key(self, name: str, default: str) -> str:
        return key_for(self, f"topics.{name}", default)

    def _draw_row(self, index: int, width: int) -> Text:
        return self._rows.drawn(index, width, self.app.theme_variables) if self._rows else Text()
