"""Messages in their conversation, as the privacy gate lets them through."""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from likeness.core.base.dataset import Dataset
from likeness.core.base.text import Span
from likeness.core.language.sentences import paragraph_spans
from likeness.core.privacy.cleared import ClearedMessage
from likeness.core.privacy.erasure import Erasure
from likeness.core.usecases.source_contents import messages_around
from likeness.core.usecases.topic_marks import Marks, load_marks
from likeness.tui.actions.additions import Additions
from likeness.tui.actions.review_topics import REVIEW, go_to_review, mark_line, withhold
from likeness.tui.dialogs.dialog import Dialog, Field, Form
from likeness.tui.literal import literal, literal_line, marked

REACH = 40


@dataclass(frozen=True)
class _Row:
    """A chat message, or one paragraph of a document."""

    message: ClearedMessage
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.message.content[self.start : self.end]

    def mark(self, marks: Marks | None) -> str:
        return marks.on(self.message.id, (self.start, self.end)) if marks else ""


class Conversation(Dialog[None]):
    """Opens on one message, with `quote` marked in it."""

    HELP = """The conversation around a message, with private details masked. ● marks the person whom the
    dataset is about. More is loaded as you reach either end.

    A message that is marked as withheld is seen by you alone: exports, sites and agents do not get it. Withhold
    does that to a message which no check caught, and Mask hides words of it from you too."""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "add_fact", "Add fact", tooltip="Make a fact that cites this message", id="conversation.add"),
        Binding(
            "A",
            "add_relation",
            "Add person",
            tooltip="Add a person, pet or place that this message tells of",
            show=False,
            id="conversation.add-relation",
        ),
        Binding("u", "undo", "Undo", tooltip="Take back what you have just added", id="conversation.undo"),
        Binding(
            "w",
            "withhold",
            "Withhold",
            tooltip="Keep this message out of exports, sites and agents",
            id="conversation.withhold",
        ),
        REVIEW,
        Binding("p", "flag", "Mask", tooltip="Hide words of this message everywhere", id="conversation.flag"),
        Binding("f", "forget('message')", "Forget", tooltip="Delete this message for good", id="conversation.forget"),
        Binding(
            "F",
            "forget('conversation')",
            "Forget all",
            tooltip="Delete the whole conversation for good",
            id="conversation.forget-all",
        ),
    ]

    def __init__(self, dataset: Dataset, message_id: str, quote: str = "") -> None:
        super().__init__("Conversation", classes="wide")
        self._dataset, self._cited, self._quote = dataset, message_id, quote
        self._rows: list[_Row] = []
        self._marks: Marks | None = None

    def compose_body(self) -> ComposeResult:
        yield OptionList(compact=True, classes="fill conversation")

    def on_mount(self) -> None:
        self._additions = Additions(self, self._dataset, "conversation.undo", "u")
        self._centre_on(self._cited)
        self._load_marks()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "undo" or (self.is_mounted and self._additions.can_undo)

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        at_an_end = (
            event.option_index in {0, len(self._rows) - 1} and event.option_index == event.option_list.highlighted
        )
        if (
            at_an_end
            and (message := self._rows[event.option_index].message).id != self._centre
            and not message.is_document
        ):
            self._centre_on(message.id)

    def action_add_fact(self) -> None:
        if row := self._current():
            self._additions.fact(row.message, row.text, self._quote if row.message.id == self._cited else "")

    def action_add_relation(self) -> None:
        if row := self._current():
            self._additions.relation(row.message, row.text)

    def action_undo(self) -> None:
        self._additions.undo()

    def action_withhold(self) -> None:
        if row := self._current():
            paragraph = (row.start, row.end) if row.message.is_document else None
            withhold(self.shell, self._dataset, row.message.id, paragraph, self._load_marks)

    def action_review(self) -> None:
        row = self._current()
        go_to_review(self.shell, row.message.id if row else None)

    def action_flag(self) -> None:
        from likeness.tui.actions.decide import flag_by_hand

        if row := self._current():
            whole = row.text if row.message.is_document else None

            def flag(answers: list[str] | None) -> None:
                if answers is not None:
                    again = partial(self._centre_on, row.message.id)
                    flag_by_hand(self.shell, self._dataset, row.message.id, answers[0] or whole, again)

            field = Field("The private words", placeholder="Leave empty to flag all of it", required=False)
            self.app.push_screen(Form("Flag as private", field), flag)

    def action_forget(self, kind: str) -> None:
        from likeness.core.usecases.forget_plan import Target
        from likeness.tui.actions.forget import forget

        if row := self._current():
            message = row.message
            target = (
                Target("message", message.id) if kind == "message" else Target("conversation", message.conversation_id)
            )
            self.dismiss(None)
            forget(self.shell, self._dataset, target)

    def _current(self) -> _Row | None:
        index = self.query_one(OptionList).highlighted
        return None if index is None else self._rows[index]

    def _centre_on(self, message_id: str) -> None:
        self._centre = message_id
        self.shell.load(self, partial(messages_around, self._dataset, message_id, REACH), self._show)

    def _load_marks(self) -> None:
        """Apart from the messages, which need not wait for thousands of flags to be read."""

        def redraw(marks: Marks) -> None:
            earlier, self._marks = self._marks, marks
            changed = [index for index, row in enumerate(self._rows) if row.mark(marks) != row.mark(earlier)]
            for index in changed:
                self.query_one(OptionList).replace_option_prompt_at_index(index, self._drawn(self._rows[index]))
            if changed and earlier is None:
                self.call_after_refresh(self._scroll_to_middle)

        if self.is_attached:
            self.shell.load(self, partial(load_marks, self._dataset), redraw, group="marks")

    def _drawn(self, row: _Row) -> Text:
        mark = mark_line(self.shell, row.mark(self._marks))
        return _drawn(row, self._quoted if row.message.id == self._centre else [], mark)

    def _show(self, messages: list[ClearedMessage]) -> None:
        centre = next(message for message in messages if message.id == self._centre)
        self._rows = [
            _Row(message, *span)
            for message in messages
            for span in (paragraph_spans(message.content) if message.is_document else [(0, len(message.content))])
        ]
        quoted = self._quoted = quote_spans(centre.content, self._quote) if centre.id == self._cited else []
        place = quoted[0][0] if quoted else 0
        name = centre.title or centre.source_file
        self.query_one("#dialog").border_title = literal_line(
            name if name.startswith(centre.source) else f"{name} · {centre.source}"
        )
        options = self.query_one(OptionList)
        options.set_options(Option(self._drawn(row)) for row in self._rows)
        options.highlighted = next(n for n, row in enumerate(self._rows) if row.message is centre and row.end > place)
        self.call_after_refresh(self._scroll_to_middle)

    def _scroll_to_middle(self) -> None:
        options = self.query_one(OptionList)
        options.scroll_to_highlight(top=True)
        if options.scroll_y < options.max_scroll_y:
            options.scroll_relative(y=-(options.size.height // 4), animate=False, immediate=True)


def quote_spans(text: str, quote: str) -> list[Span]:
    """A quote may leave words out with an ellipsis."""
    pieces = Erasure(texts=tuple(piece.strip() for piece in quote.split("…")), inside_words=True)
    return sorted({piece: (start, end) for piece, start, end in reversed(list(pieces.matches(text)))}.values())


def byline(speaker: str, when: str, *, is_persona: bool) -> Text:
    return Text.assemble(literal(f"{'●' if is_persona else '○'} {speaker}", "bold"), literal(f"  {when}", "dim"))


def _drawn(row: _Row, quoted: list[Span], mark: Text) -> Text:
    message = row.message
    spans = [
        (max(0, start - row.start), end - row.start) for start, end in quoted if start < row.end and end > row.start
    ]
    body = marked(message.content[row.start : row.end], spans)
    if message.is_document and row.start:
        return Text.assemble(mark, body, "\n")
    return Text.assemble(byline(message.speaker, message.when, is_persona=message.is_persona), "\n", mark, body, "\n")
