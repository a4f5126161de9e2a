"""Search the messages from any pane, or ask a question."""

import re
import threading
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.timer import Timer
from textual.widgets import Input, OptionList, Static
from textual.widgets.option_list import Option

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import LikenessError
from likeness.core.base.message import PERSONA
from likeness.core.base.progress import finish
from likeness.core.base.settings import Settings
from likeness.core.base.text import counted, printable, shorten
from likeness.core.facts.fact import Fact
from likeness.core.search.results import DocumentHit, Filters, Hit
from likeness.core.usecases.topic_marks import Marks, load_marks
from likeness.tui.actions.additions import Additions
from likeness.tui.actions.review_topics import REVIEW, go_to_review, mark_line, withhold
from likeness.tui.dialogs.conversation import Conversation, byline
from likeness.tui.dialogs.dialog import Dialog, ListFromInput
from likeness.tui.literal import literal, literal_line, marked
from likeness.tui.shell import Shell

if TYPE_CHECKING:
    from likeness.core.usecases.search import Search

PAUSE_BEFORE_SEARCHING = 0.25
RESULTS = 30
ADDED_SHOWN = 3
LONGEST_WORD = 20
CHARACTERS_SHOWN = 320
FILTER = re.compile(r'\b(from|in|hall|since|until):(?:"([^"]*)"|(\S+))')
FIELDS = {"from": "speaker", "in": "source"}
ADVICE = 'Narrow it with from:name, in:source, since:2024-03, until:2024 or "a phrase".'


def begin(shell: Shell) -> None:
    if shell.research and shell.is_vault:
        from likeness.tui.wiki.note_search import NoteSearch

        shell.push_screen(NoteSearch(shell.research))
    elif shell.research:
        from likeness.tui.actions.ask import begin as ask

        ask(shell)
    else:
        shell.require_dataset()
        shell.push_screen(SearchDialog())


class _WarmSearch:
    """Keeps the index open between searches. Workers take turns at it."""

    def __init__(self, dataset: Dataset, settings: Settings) -> None:
        self._dataset, self._settings, self._turn = dataset, settings, threading.Lock()
        self._search: Search | None = None

    def search(self, query: str, filters: Filters) -> tuple[list[Hit], str]:
        from likeness.core.usecases.search import open_search

        with self._turn:
            if self._search is None:  # The app embeds in the background, so a search does not wait for that.
                self._search = finish(open_search(self._dataset, self._settings, embed=False))
            try:
                return self._search.messages(query, limit=RESULTS, filters=filters, context=1), self._search.notice
            except LikenessError as error:  # A filter that is half typed is no cause for an alert.
                return [], str(error)

    def close(self) -> None:
        with self._turn:
            if self._search:
                self._search.close()
            self._search = None


class SearchDialog(Dialog[Hit]):
    """With `picking`, it dismisses with the chosen message: one of the persona's, unless it may be `anyones`."""

    HELP = f"""Results come by keyword and by meaning as you type. Enter opens one in its conversation. {ADVICE}

    Asking answers from the wiki and the messages, with citations."""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+n", "add_fact", "Add fact", tooltip="Make a fact that cites this result", id="search.add"),
        Binding("ctrl+z", "undo", "Undo", tooltip="Take back the fact that you have just added", id="search.undo"),
        Binding("ctrl+g", "ask", "Ask instead", tooltip="Answer it as a question", priority=True, id="search.ask"),
        Binding(
            "ctrl+t",
            "withhold",
            "Withhold",
            tooltip="Keep this message out of exports, sites and agents",
            id="search.withhold",
        ),
        REVIEW,
    ]

    def __init__(self, *, picking: bool = False, anyones: bool = False, query: str = "") -> None:
        super().__init__("Choose a message to quote" if picking else "Search", classes="wide")
        self._picking, self._anyones, self._query = picking, anyones, query
        self._hits: list[Hit] = []
        self._marks = Marks()
        self._pause: Timer | None = None

    def compose_body(self) -> ComposeResult:
        yield ListFromInput(printable(self._query), "What do you remember?", select_on_focus=False, compact=True)
        yield Static(id="added")
        yield OptionList(compact=True, classes="fill conversation")
        yield Static(literal(ADVICE), classes="hint")

    def on_mount(self) -> None:
        self._dataset = self.shell.require_dataset()
        self._additions = Additions(self, self._dataset, "search.undo", "ctrl+z")
        self._warm = _WarmSearch(self._dataset, self.shell.settings)
        self.shell.data_changed.subscribe(self, lambda _: self._look_again())
        self._load_marks()

    def on_screen_suspend(self) -> None:
        self.on_unmount()  # What is done from a result may rebuild the index.

    def on_unmount(self) -> None:
        self.app.run_worker(self._warm.close, thread=True, group="closing", exit_on_error=False)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "undo":
            return self.is_mounted and self._additions.can_undo
        return not (action in {"ask", "review", "add_fact"} and self._picking)

    def on_input_changed(self) -> None:
        if self._pause:
            self._pause.stop()
        self._pause = self.set_timer(PAUSE_BEFORE_SEARCHING, self._search)

    def on_input_submitted(self) -> None:
        if self._pause:
            self._search()
        else:
            self.query_one(OptionList).action_select()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        hit = self._hits[event.option_index]
        if self._picking:
            self.dismiss(hit)
        else:
            passage = hit.text if hit.text != hit.message.content else ""
            self.app.push_screen(Conversation(self._dataset, hit.message.id, passage))

    def action_add_fact(self) -> None:
        if hit := self._current():
            self._additions.fact(hit.message, hit.text, FILTER.sub("", self.query_one(Input).value))

    def action_undo(self) -> None:
        self._additions.undo()

    def action_ask(self) -> None:
        from likeness.tui.actions.ask import ask

        if question := self.query_one(Input).value.strip():
            self.dismiss(None)
            ask(self.shell, question)

    def action_withhold(self) -> None:
        if hit := self._current():
            passage = (hit.start, hit.end) if hit.message.is_document else None
            withhold(self.shell, self._dataset, hit.message.id, passage)

    def action_review(self) -> None:
        hit = self._current()
        go_to_review(self.shell, hit.message.id if hit else None)

    def _current(self) -> Hit | None:
        index = self.query_one(OptionList).highlighted
        return None if index is None else self._hits[index]

    def _look_again(self) -> None:
        """A result may be flagged or forgotten."""
        self._load_marks()
        self._search()

    def _load_marks(self) -> None:
        def loaded(marks: Marks) -> None:
            self._marks = marks
            for index, hit in enumerate(self._hits):
                self.query_one(OptionList).replace_option_prompt_at_index(index, self._drawn(hit))

        self.shell.load(self, partial(load_marks, self._dataset), loaded, group="marks")

    def _drawn(self, hit: Hit) -> Text:
        mark = mark_line(self.shell, self._marks.on_hit(hit))
        return _drawn(hit, mark, follows_withheld=any(self._marks.on(other.id) for other in hit.before[-1:]))

    def _search(self) -> None:
        if self._pause:
            self._pause.stop()
        self._pause, typed = None, self.query_one(Input).value
        chosen: dict[str, Any] = {
            FIELDS.get(name, name): quoted or bare for name, quoted, bare in FILTER.findall(typed)
        }
        filters = Filters(role=PERSONA if self._picking and not self._anyones else None, **chosen)
        query = FILTER.sub("", typed).strip()
        if not self._picking:
            self.shell.load(self, partial(_added, self._dataset, query), self._show_added, group="added")
        if query:
            self.query_one(".hint", Static).update("Searching…")
            self.shell.load(self, partial(self._warm.search, query, filters), self._show)
        else:
            self.workers.cancel_group(self, "load")
            self._show(([], ADVICE))

    def _show_added(self, facts: list[Fact]) -> None:
        """They stand above the messages, since some cite none."""
        lines = (Text.assemble(("Added by you: ", "dim"), literal_line(fact.said)) for fact in facts[:ADDED_SHOWN])
        self.query_one("#added", Static).update(Text("\n").join(lines))
        self.query_one("#added").display = bool(facts)

    def _show(self, found: tuple[list[Hit], str]) -> None:
        shown, (self._hits, notice) = [(hit.message.id, hit.start) for hit in self._hits], found
        is_same = shown == [(hit.message.id, hit.start) for hit in self._hits]
        options = self.query_one(OptionList)
        place = options.highlighted if is_same else 0
        options.set_options(Option(self._drawn(hit)) for hit in self._hits)
        options.highlighted = place if self._hits else None
        outcome = f"{counted(len(self._hits), 'result')}. Enter opens one." if self._hits else "Nothing was found."
        self.query_one(".hint", Static).update(literal(notice or outcome))


def _added(dataset: Dataset, query: str) -> list[Fact]:
    from likeness.core.usecases.graph_additions import search_added

    return search_added(dataset, query)


def _drawn(hit: Hit, mark: Text, *, follows_withheld: bool) -> Text:
    message = hit.message
    head = byline(message.speaker, f"{message.when} · {message.title or message.source}", is_persona=message.is_persona)
    aside = " (withheld)" * follows_withheld
    before = [
        literal(f"after {other.speaker}{aside}: {shorten(other.content, 90)}\n", "dim") for other in hit.before[-1:]
    ]
    return Text.assemble(head, "\n", mark, *before, excerpt_of(hit), "\n")


def excerpt_of(hit: Hit | DocumentHit) -> Text:
    start = max(0, hit.matches[0][0] - CHARACTERS_SHOWN // 4) if hit.matches and len(hit.text) > CHARACTERS_SHOWN else 0
    start = hit.text.rfind(" ", max(0, start - LONGEST_WORD), start) + 1 or start
    shown = hit.text[start : start + CHARACTERS_SHOWN].replace("\n", " ")
    if start + len(shown) < len(hit.text) and " " in shown[-LONGEST_WORD:]:
        shown = shown.rpartition(" ")[0]
    body = marked(shown, [(a - start, b - start) for a, b in hit.matches if a >= start], "bold underline")
    more = "…" * (start + len(shown) < len(hit.text))
    return Text.assemble("…" * bool(start), body, more)
