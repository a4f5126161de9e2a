"""Pairs in a list, with the chosen one in full beside it. A pair can be left out or edited for later exports."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.message import Message
from textual.widgets import Static, TextArea

from likeness.core.base.dataset import Dataset
from likeness.core.base.text import printable
from likeness.core.export.pairs import PERSON, RULE, USER, Pair
from likeness.core.usecases import export_pairs
from likeness.core.usecases.export_pairs import LONGEST_EDIT, VersionContents
from likeness.tui.dialogs.conversation import Conversation
from likeness.tui.dialogs.dialog import Dialog, Pick
from likeness.tui.literal import literal, literal_line
from likeness.tui.shell import shell_of
from likeness.tui.widgets.long_list import LongList

KINDS = {"fact": "From a fact", "limit": "Something to decline", "reply": "A real reply", "writing": "A post or note"}
AUTHORS = {PERSON: "as it was written", RULE: "by Likeness", USER: "by you"}


class PairList(Horizontal):
    PART = "the list of examples"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "strike", "Leave out", tooltip="Leave the example out from now on", id="pairs.strike"),
        Binding("e", "edit", "Edit", tooltip="Edit the example", id="pairs.edit"),
        Binding("u", "restore", "Undo", tooltip="Take the example back, as it was", id="pairs.restore"),
        Binding("g", "find", "Go to", tooltip="Go to an example by its words", show=False, id="pairs.find"),
        Binding("enter,m", "source", "Message", tooltip="Open the example's message", show=False, id="pairs.source"),
    ]

    class Curated(Message):
        """A pair was left out, edited or taken back, and that is saved."""

    def __init__(self, dataset: Dataset | None = None) -> None:
        super().__init__()
        self._dataset = dataset
        self._loaded = VersionContents()
        self._absent = ""
        self._was_curated = (False, False)

    def compose(self) -> ComposeResult:
        yield LongList(self._draw_row, id="entries")
        with VerticalScroll(id="entry", classes="box"):
            yield Static()

    def fill(self, loaded: VersionContents, title: str, absent: str = "") -> None:
        """The cursor stays on its pair. `absent` is shown if there is none."""
        entries, chosen = self.query_one(LongList), self._pair()
        self._loaded, self._absent, entries.border_title = loaded, absent, title
        places = (place for place, pair in enumerate(loaded.pairs) if chosen and pair.id == chosen.id)
        entries.show(len(loaded.pairs), next(places, 0))
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        is_struck, is_edited = self._curated()
        applies = {"strike": not is_struck, "restore": is_struck or is_edited}
        return self._pair() is not None and applies.get(action, True)

    def on_long_list_moved(self) -> None:
        if (curated := self._curated()) != self._was_curated:  # The footer is slow to redraw.
            self._was_curated = curated
            self.refresh_bindings()
        self._show_chosen()

    def action_find(self) -> None:
        rows = [f"{pair.question} → {pair.answer}" for pair in self._loaded.pairs]

        def picked(index: int | None) -> None:
            if index is not None:
                self.query_one(LongList).move_to(index)

        self.app.push_screen(Pick("Go to an example", rows), picked)

    def action_strike(self) -> None:
        if self._dataset and (pair := self._pair()):
            self._loaded.struck.update(own.id for own in self._loaded.same_fact(pair))
            self._save("Leaving out", partial(export_pairs.strike_pair, self._dataset, pair))
            self.query_one(LongList).action_move(1)

    def action_restore(self) -> None:
        if self._dataset and (pair := self._pair()):
            ids = [own.id for own in self._loaded.same_fact(pair)]
            self._loaded.struck.difference_update(ids)
            self._save("Taking back", partial(export_pairs.restore_pair, self._dataset, *ids))
            self.query_one(LongList).action_move(0)

    def action_edit(self) -> None:
        if not ((dataset := self._dataset) and (pair := self._pair())):
            return
        before = (pair.question, pair.answer)

        def saved(edited: Pair) -> None:
            if not self.is_attached:
                return
            self._loaded.pairs[:] = [edited if own.id == edited.id else own for own in self._loaded.pairs]
            self._loaded.edited.add(edited.id)
            self.query_one(LongList).action_move(0)
            self.post_message(self.Curated())

        def typed(texts: tuple[str, str] | None) -> None:
            if texts and texts != before:
                question, answer = (None if new == old else new for new, old in zip(texts, before, strict=True))
                edit = partial(export_pairs.edit_pair, dataset, pair, question, answer)
                shell_of(self).change("Saving", edit, saved)

        self.app.push_screen(PairEditor(pair), typed)

    def action_source(self) -> None:
        if self._dataset and (pair := self._pair()) and pair.message_ids:
            self.app.push_screen(Conversation(self._dataset, pair.message_ids[-1], pair.answer))
        else:
            shell_of(self).tell("This example rests on no message.")

    def _save(self, title: str, step: Callable[[], object]) -> None:
        shell_of(self).change(title, step, lambda _: self.post_message(self.Curated()))

    def _curated(self) -> tuple[bool, bool]:
        """Whether the chosen pair is struck, and whether it is edited."""
        pair = self._pair()
        return (pair.id in self._loaded.struck, pair.id in self._loaded.edited) if pair else (False, False)

    def _show_chosen(self) -> None:
        if not (pair := self._pair()):
            self._describe("", literal(self._absent))
            return
        halves = (("Question", pair.question_by), ("Answer", pair.answer_by))
        about = "\n".join(f"{half} {AUTHORS.get(author, f'by {author}')}" for half, author in halves)
        parts = [literal(pair.question, "bold"), literal(pair.answer), literal(about, "dim")]
        if pair.id in self._loaded.struck:
            parts.insert(0, Text("✗ Left out from now on" + ", with its fact" * bool(pair.claim_ids), "bold"))
        self._describe(KINDS[pair.kind] + " · kept for testing" * (pair.split == "eval"), Text("\n\n").join(parts))

    def _describe(self, title: str, text: Text) -> None:
        frame = self.query_one("#entry")
        frame.border_title = literal_line(title)
        frame.query_one(Static).update(text)
        frame.scroll_home(animate=False)

    def _pair(self) -> Pair | None:
        cursor, pairs = self.query_one(LongList).cursor, self._loaded.pairs
        return pairs[cursor] if cursor < len(pairs) else None

    def _draw_row(self, index: int, width: int) -> Text:
        pair = self._loaded.pairs[index]
        if pair.id in self._loaded.struck:
            return Text("✗ ") + literal_line(pair.question, "strike")
        question = literal_line("✎ " * (pair.id in self._loaded.edited) + pair.question)
        is_chosen = index == self.query_one(LongList).cursor
        return Text.assemble(question, "  ", literal_line(pair.answer[:width], "italic" if is_chosen else "dim italic"))


class PairEditor(Dialog[tuple[str, str]]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+s", "save", "Save", id="pair.save")]

    def __init__(self, pair: Pair) -> None:
        super().__init__("Edit the example")
        self._texts = pair.question, pair.answer

    def compose_body(self) -> ComposeResult:
        for title, text in zip(("Question", "Answer"), self._texts, strict=True):
            area = TextArea(printable(text), id=title.lower())
            area.border_title = title
            yield area

    def action_save(self) -> None:
        question, answer = (area.text.strip() for area in self.query(TextArea))
        if all(0 < len(text) <= LONGEST_EDIT for text in (question, answer)):
            self.dismiss((question, answer))
        else:
            limits = f"A question or answer needs 1 to {LONGEST_EDIT:,} characters."
            self.shell.tell(f"{limits} To leave the example out, close this and choose Leave out.", "warning")
