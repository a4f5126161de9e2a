"""Search the notes of a vault."""

from functools import partial
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input, OptionList, Static
from textual.widgets.option_list import Option

from likeness.core.base.text import counted
from likeness.core.usecases.wiki_search import NoteHit, search_vault
from likeness.tui.actions.search import RESULTS, excerpt_of
from likeness.tui.dialogs.dialog import Dialog, ListFromInput
from likeness.tui.literal import literal, literal_line
from likeness.tui.shell import Navigate

ADVICE = 'Enter searches, by keyword and by meaning. Put an exact phrase in "quotes".'


class NoteSearch(Dialog[None]):
    HELP = f"""{ADVICE} Enter on a result opens the note at that line. Asking answers a question from the notes."""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+g", "ask", "Ask instead", tooltip="Answer it as a question", priority=True, id="notes.ask"),
    ]

    def __init__(self, vault: Path) -> None:
        super().__init__("Search the vault", classes="wide")
        self._vault, self._searched = vault, ""
        self._hits: list[NoteHit] = []

    def compose_body(self) -> ComposeResult:
        yield ListFromInput("", "What are you looking for?", select_on_focus=False, compact=True)
        yield OptionList(compact=True, classes="fill conversation")
        yield Static(literal(ADVICE), classes="hint")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if (query := event.value.strip()) == self._searched:
            self.query_one(OptionList).action_select()
        elif query:
            self._say("Searching…")
            work = partial(search_vault, self._vault, query, self.shell.settings, limit=RESULTS)
            self.shell.start("Searching", work, partial(self._show, query), self._fail, writes=False)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        found = self._hits[event.option_index]
        self.dismiss(None)
        self.app.post_message(Navigate("wiki", f"{found.page}\n{found.line}"))

    def action_ask(self) -> None:
        from likeness.tui.actions.ask import ask

        if question := self.query_one(Input).value.strip():
            self.dismiss(None)
            ask(self.shell, question)

    def _show(self, query: str, found: tuple[list[NoteHit], str]) -> None:
        if not self.is_attached or query != self.query_one(Input).value.strip():
            return self._say(ADVICE)
        self._searched, (self._hits, notice) = query, found
        options = self.query_one(OptionList)
        options.set_options(Option(_drawn(hit)) for hit in self._hits)
        options.highlighted = 0 if self._hits else None
        outcome = f"{counted(len(self._hits), 'note')}. Enter opens one." if self._hits else "Nothing was found."
        return self._say(f"{outcome} {notice}")

    def _fail(self, error: Exception) -> None:
        self._say(ADVICE)
        self.shell.show_error(error)

    def _say(self, text: str) -> None:
        if self.is_attached:
            self.query_one(".hint", Static).update(literal(text))


def _drawn(found: NoteHit) -> Text:
    return Text.assemble(literal_line(found.page, "bold"), "\n", excerpt_of(found.hit), "\n")
