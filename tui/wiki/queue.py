"""The review queue: one claim at a time, in its conversation, and one key for each."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from likeness.core.base.text import counted, shorten
from likeness.core.privacy.cleared import ClearedMessage
from likeness.core.usecases.wiki_citations import read_raw_file
from likeness.core.usecases.wiki_claims import Destination
from likeness.core.usecases.wiki_queue import Excerpt, Waiting, conversation_round, list_waiting, put_off
from likeness.tui.dialogs.conversation import Conversation, byline, quote_spans
from likeness.tui.dialogs.dialog import Dialog
from likeness.tui.literal import literal, literal_line, marked
from likeness.tui.wiki.claim_list import ClaimList
from likeness.tui.wiki.deciding import Decider, Decision
from likeness.tui.wiki.passage import Passage
from likeness.tui.wiki.sidebar import Pointer
from likeness.tui.wiki.wording import WITHHELD, standing

REACH, READ_AHEAD = 3, 3
LONGEST_NEIGHBOUR, AROUND_A_QUOTE = 240, 400


def _key(keys: str, action: str, label: str, tooltip: str, *, show: bool = True) -> Binding:
    return Binding(keys, action, label, show=show, tooltip=tooltip, id=f"queue.{action}")


@dataclass(frozen=True)
class Step:
    """The queue before a key, and what the key decided. One with no `decision` put the first claim off."""

    before: list[Waiting]
    decision: Decision | None


class Queue(Dialog[Pointer]):
    """Dismisses with a place to go to, if the user asks for one."""

    HELP = """The claims that you have not reviewed, each fact once. First come those that would matter most if they
    were wrong, and are likeliest to be. Below each is the conversation that it comes from, with the cited words marked.

    Every key is saved at once, so you can close this at any time and go on later. What you skip comes last."""
    BINDINGS: ClassVar[list[BindingType]] = [
        _key("a", "accept", "Accept", "Accept the claim: no update changes it"),
        _key("r", "reject", "Reject", "Reject the claim: it leaves the wiki for good"),
        _key("space", "skip", "Skip", "Leave the claim for last"),
        _key("u", "undo", "Undo", "Take back the last key, and show its claim again"),
        _key("w", "reword", "Reword", "Put the claim in your own words"),
        _key("m", "move", "Move", "Accept the claim, and move it to another page or heading"),
        Binding("L", "alike", "Similar", show=False, tooltip="List the claims like the rejected one", id="queue.alike"),
        _key("g", "visit", "Its page", "Close the queue, and go to the claim on its page", show=False),
        Binding(
            "enter",
            "source",
            "Read on",
            show=False,
            tooltip="Open the whole conversation",
            id="queue.source",
            priority=True,
        ),
    ]

    def __init__(self, decider: Decider) -> None:
        super().__init__("Review", classes="wide")
        self._decider = decider
        self._waiting: list[Waiting] | None = None
        self._steps: list[Step] = []
        self._excerpts: dict[str, list[Excerpt]] = {}
        self._messages: list[ClearedMessage] = []
        self._shown, self._most = "", 0

    def compose_body(self) -> ComposeResult:
        yield Static(id="claim")
        yield OptionList(compact=True, classes="fill conversation")
        yield Static(id="tally")

    def on_mount(self) -> None:
        self._decider.is_quiet = True
        self._decider.changed.subscribe(self, lambda _: self._tally())
        self._decider.reverted.subscribe(self, lambda _: self._load())
        self.shell.data_changed.subscribe(self, lambda _: self._load())  # As after masking, from the conversation.
        self._decider.say("")
        self._load()

    def on_unmount(self) -> None:
        self._decider.is_quiet = False
        self._decider.tell_the_panes()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "alike":
            return bool(self._decider.alike)
        return bool(self._waiting) or action not in ("accept", "reject", "skip", "reword", "move", "visit", "source")

    def action_accept(self) -> None:
        if self._waiting:
            self._go_on(self._decider.accept([self._waiting[0].claim.id]))

    def action_reject(self) -> None:
        if self._waiting:
            self._go_on(self._decider.reject([self._waiting[0].claim.id]), self._waiting[0].takes)

    def action_reword(self) -> None:
        if self._waiting:
            item = self._waiting[0]
            self._decider.reword(item.claim.id, item.source, partial(self._go_on, gone=item.takes))

    def action_move(self) -> None:
        if self._waiting:
            self._decider.move([self._waiting[0].claim.id], self._waiting[0].claim.page, self._go_on)

    def action_skip(self) -> None:
        if self._waiting:
            first, *rest = self._waiting
            self._steps.append(Step(self._waiting, None))
            self._decider.in_turn("Saving", partial(put_off, self._decider.subject, first.claim.id))
            self._decider.say("Skipped" if rest else "That is the only one left", Decision())
            self._show([*rest, first])

    def action_undo(self) -> None:
        if not self._steps:
            self._decider.undo()
            return
        step = self._steps.pop()
        if step.decision:
            self._decider.take_back(step.decision, "Undone")
        else:
            first = step.before[0]
            back = partial(put_off, self._decider.subject, first.claim.id, is_later=first.is_put_off)
            self._decider.in_turn("Saving", back)
            self._decider.say("Undone")
        self._show(step.before)

    def action_alike(self) -> None:
        def closed(pointer: Pointer | None) -> None:
            if pointer:
                self.dismiss(pointer)
            elif self._decider.alike is not offered:
                self._load()

        offered = self._decider.alike
        self.app.push_screen(ClaimList(self._decider, offered=offered), closed)

    def action_visit(self) -> None:
        if self._waiting:
            claim = self._waiting[0].claim
            self.dismiss(Pointer(claim.text, claim.page, claim.line))

    def action_source(self) -> None:
        row, subject = self.query_one(OptionList).highlighted, self._decider.subject
        if row is None or not self._waiting:
            return
        message = self._messages[row]
        quote = next((cited.quote for cited in self._waiting[0].claim.citations if cited.id == message.id), "")
        if isinstance(subject, Path):
            read = partial(read_raw_file, subject, message.source_file)
            self.shell.load(self, read, lambda found: self.app.push_screen(Passage(found, message.id, quote)))
        else:
            self.app.push_screen(Conversation(subject, message.id, quote))

    def _go_on(self, decision: Decision, gone: frozenset[str] = frozenset()) -> None:
        if self._waiting:
            self._steps.append(Step(self._waiting, decision))
            self._show([item for item in self._waiting[1:] if item.claim.id not in gone])

    def _load(self) -> None:
        """No key decides until the queue is as the wiki has it."""

        def loaded(waiting: list[Waiting]) -> None:
            if self.is_attached:
                self._steps, self._excerpts, self._shown = [], {}, ""
                self._show(waiting)

        self._waiting, self._steps = None, []
        self._decider.read(partial(list_waiting, self._decider.subject), loaded)

    def _show(self, waiting: list[Waiting]) -> None:
        had_any, self._waiting, self._most = bool(self._waiting), waiting, max(self._most, len(waiting))
        done = f", {self._most - len(waiting):,} done" * (self._most > len(waiting))
        self.query_one("#dialog").border_title = f"Review: {counted(len(waiting), 'claim')} left{done}"
        self.query_one("#claim", Static).update(
            _asked(waiting[0]) if waiting else Text("Nothing is left to review.", "bold")
        )
        self._converse()
        self._tally()
        if had_any != bool(waiting):
            self.refresh_bindings()
        if unread := [item.claim for item in waiting[:READ_AHEAD] if item.claim.id not in self._excerpts]:
            subject = self._decider.subject
            self.shell.load(self, lambda: {c.id: conversation_round(subject, c, REACH) for c in unread}, self._keep)

    def _keep(self, excerpts: dict[str, list[Excerpt]]) -> None:
        self._excerpts |= excerpts
        self._converse()

    def _converse(self) -> None:
        first = self._waiting[0].claim.id if self._waiting else ""
        if first and first == self._shown:
            return
        excerpts, options = self._excerpts.get(first, []), self.query_one(OptionList)
        self._shown = first if excerpts else ""
        self._messages = [message for excerpt in excerpts for message in excerpt.messages]
        options.set_options(Option(row) for n, excerpt in enumerate(excerpts) for row in _rows(excerpt, n > 0))
        options.highlighted = next((n for n, m in enumerate(self._messages) if m.id in excerpts[0].quotes), None)
        self.call_after_refresh(options.scroll_to_highlight)

    def _tally(self) -> None:
        self.query_one("#tally", Static).update(self._decider.status("queue"), layout=False)


def _asked(item: Waiting) -> Text:
    claim = item.claim
    place = f"{Destination(claim.page, claim.section)} · {standing(claim.level, claim.author, unreviewed=None)}"
    notes = [f"Worth a look: {'; '.join(item.reasons)}."] if item.reasons else []
    notes += [f"{WITHHELD} as sensitive: only you see it."] if claim.withheld else []
    notes += [f"Rejecting it takes {counted(len(item.takes), 'claim')} with it."] if item.takes else []
    lines = [literal_line(place, "dim"), literal(claim.text, "bold"), literal(" ".join(notes), "italic")]
    return Text("\n").join(filter(None, lines))


def _rows(excerpt: Excerpt, follows: bool) -> Iterator[Text]:
    for place, message in enumerate(excerpt.messages):
        gap = Text("⋯\n", "dim") if follows and not place else Text()
        head = byline(message.speaker or message.title, message.when, is_persona=message.is_persona)
        if message.id in excerpt.quotes:
            yield Text.assemble(gap, head, ("  cited", "italic"), "\n", _quoted(message, excerpt.quotes[message.id]))
        else:
            yield Text.assemble(gap, head, "\n", literal(shorten(message.content, LONGEST_NEIGHBOUR), "dim"))


def _quoted(message: ClearedMessage, quote: str) -> Text:
    """Of a long text, the part around the quote."""
    text = message.content
    spans = quote_spans(text, quote) if quote else []
    start, end = max(0, spans[0][0] - AROUND_A_QUOTE) if spans else 0, (spans[-1][1] if spans else 0) + AROUND_A_QUOTE
    shown = marked(text[start:end], [(first - start, last - start) for first, last in spans])
    return Text.assemble("…" * bool(start), shown, "…" * (end < len(text)))
