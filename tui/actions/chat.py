"""Talk to the persona. Replies stream in, and each source opens in its conversation."""

from functools import partial
from typing import Any, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Input, OptionList, Static
from textual.widgets.option_list import Option

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import explain
from likeness.core.llm.model import Model
from likeness.core.usecases.persona_chat import LONGEST_MESSAGE, ChatSession, Memory, Reply, open_chat
from likeness.core.usecases.topic_consent import Reach
from likeness.tui.actions.consent import with_model
from likeness.tui.dialogs.conversation import Conversation, byline
from likeness.tui.dialogs.dialog import Dialog
from likeness.tui.jobs import Cancelled, Job
from likeness.tui.literal import literal, literal_line
from likeness.tui.shell import Shell

WITHOUT_A_MODEL = "No model is set, so it answers with their own closest words."


def begin(shell: Shell) -> None:
    dataset = shell.require_dataset()

    def load(model: Model | None) -> None:
        work = partial(open_chat, dataset, shell.settings, model)
        shell.start("Chat", work, lambda chat: shell.push_screen(ChatScreen(dataset, chat)), writes=False)

    with_model(shell, None, load, reach=Reach(dataset, ids=()))  # With no dataset, the model keeps no reply on disk.


class ChatScreen(Dialog[None]):
    HELP = """Type a message and press Enter. Tab goes to the sources, where Enter opens one in its conversation.
    Escape stops a reply that is under way, and otherwise closes the chat. Nothing of it is saved."""
    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "app.focus_next", "Sources", id="chat.sources"),
        Binding("ctrl+n", "afresh", "New chat", id="chat.new"),
        Binding("pageup", "turn_page(-1)", "Earlier", show=False, id="chat.earlier"),
        Binding("pagedown", "turn_page(1)", "Later", show=False, id="chat.later"),
    ]

    def __init__(self, dataset: Dataset, chat: ChatSession) -> None:
        super().__init__(f"An echo of {chat.name}", classes="wide")
        self._dataset, self._chat = dataset, chat
        self._cited: list[Memory] = []
        self._job: Job[Any] | None = None
        self._stopped: Job[Any] | None = None
        self._is_gone = False

    def compose_body(self) -> ComposeResult:
        model = self._chat.model
        how = f"{model.name} words the replies." if model else WITHOUT_A_MODEL
        with VerticalScroll(id="transcript", can_focus=False):
            lead = f"This is not {self._chat.name}, but is made from what they wrote. {how}"
            yield Static(literal(f"{lead} {self._chat.notice}"), classes="hint lead")
        sources = OptionList(id="sources")
        sources.border_title, sources.display = "Sources", False
        yield sources
        yield Input(placeholder="Ask something", max_length=LONGEST_MESSAGE, compact=True)

    def on_unmount(self) -> None:
        self._is_gone = True
        self._job.cancel() if self._job else self._chat.close()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if self._job or not (message := event.value.strip()):
            return
        event.input.clear()
        bubble, pieces = Static(self._spoken("…"), classes="turn"), list[str]()
        asked = Text.assemble(byline("You", "", is_persona=False), "\n", literal(message))
        self._transcript.mount(Static(asked, classes="turn"), bubble)
        self._transcript.anchor()

        def grow(piece: str) -> None:
            pieces.append(piece)
            bubble.update(self._spoken("".join(pieces)))

        def failed(error: Exception) -> None:
            remark = "Stopped." if isinstance(error, Cancelled) else explain(error)
            self._end(bubble, Reply("".join(pieces), "unknown", notice=remark))

        shell = self.shell
        work = partial(self._chat.say, message, partial(shell.call_later, grow))
        self._job = shell.start("Chat", work, partial(self._end, bubble), failed, writes=False)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        memory = self._cited[event.option_index]
        if memory.id:
            self.app.push_screen(Conversation(self._dataset, memory.id, memory.text.replace("\n", "…")))
        else:
            self.shell.tell("You added this without a message.")

    def action_close(self) -> None:
        """A second press leaves without waiting for a slow model."""
        if self._job and self._job is not self._stopped:
            self._stopped = self._job
            self._job.cancel()
        else:
            self.dismiss(None)

    def action_afresh(self) -> None:
        if not self._job:
            self._chat.start_afresh()
            self._cited.clear()
            self.query(".turn").remove()
            self.query_one(OptionList).clear_options().display = False
            self.query_one(Input).focus()

    def action_turn_page(self, direction: int) -> None:
        self._transcript.scroll_page_down() if direction > 0 else self._transcript.scroll_page_up()

    @property
    def _transcript(self) -> VerticalScroll:
        return self.query_one("#transcript", VerticalScroll)

    def _spoken(self, text: str) -> Text:
        return Text.assemble(byline(self._chat.name, "echo", is_persona=True), "\n", literal(text))

    def _end(self, bubble: Static, reply: Reply) -> None:
        self._job = None
        if self._is_gone:
            self._chat.close()
            return
        first, sources = len(self._cited), self.query_one(OptionList)
        self._cited += reply.citations
        numbers = [f"[{number + 1}]" for number in range(first, len(self._cited))]
        remark = f"\n{reply.notice}" if reply.notice else ""
        marks = literal(f" {''.join(numbers)}", "bold")
        bubble.update(Text.assemble(self._spoken(reply.text), marks, literal(remark, "dim italic")))
        for number, memory in zip(numbers, reply.citations, strict=True):
            sources.add_option(Option(literal_line(f"{number} {memory.place}: {memory.text}")))
        if numbers:
            sources.display, sources.highlighted = True, first
            self.call_after_refresh(sources.scroll_to_highlight, top=True)
