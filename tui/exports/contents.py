"""The pairs and the files of one export. A pair can be struck or edited for later versions."""

from functools import partial
from typing import ClassVar

from rich.filesize import decimal
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.widgets import Static, TextArea

from likeness.core.base.dataset import Dataset
from likeness.core.base.text import counted, printable
from likeness.core.export.pairs import PERSON, RULE, USER, Pair
from likeness.core.usecases import export_pairs
from likeness.core.usecases.export_pairs import LONGEST_EDIT, VersionContents
from likeness.core.usecases.export_versions import ExportRow
from likeness.tui.dialogs.conversation import Conversation
from likeness.tui.dialogs.dialog import Dialog, Pick
from likeness.tui.literal import literal, literal_line
from likeness.tui.shell import shell_of
from likeness.tui.widgets.empty import key_for
from likeness.tui.widgets.long_list import LongList

MOST_PAIRS = 20_000
CHARACTERS_OF_A_FILE = 12_000
KINDS = {"fact": "From the wiki", "limit": "Something to decline", "reply": "A real reply", "writing": "A writing"}
AUTHORS = {PERSON: "as found in the sources", RULE: "by a rule", USER: "by you"}


class Contents(Horizontal):
    PART = "the contents of an export"
    HELP = """The pairs of the chosen version. Striking or editing one holds for every later version; a stored export
    itself never changes. Enter opens the message that a pair rests on."""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "strike", "Strike", tooltip="Leave the pair out from now on", id="pairs.strike"),
        Binding("e", "edit", "Edit", tooltip="Edit the pair", id="pairs.edit"),
        Binding("u", "restore", "Restore", tooltip="Undo the strike or edit", id="pairs.restore"),
        Binding("g", "find", "Go to a pair by its words", show=False, id="pairs.find"),
        Binding("enter", "source", "Open its message", show=False, id="pairs.source"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._place: tuple[Dataset, str] | None = None
        self._loaded = VersionContents()
        self._absent = ""
        self._files = False
        self._was_curated = (False, False)

    def compose(self) -> ComposeResult:
        yield LongList(self._draw_row, id="entries")
        with VerticalScroll(id="entry", classes="box"):
            yield Static()

    def show(self, dataset: Dataset | None, row: ExportRow | None) -> None:
        def arrived(loaded: VersionContents) -> None:
            place = (dataset, row.version) if dataset and row else None
            cursor, self._place = self.query_one(LongList).cursor if place == self._place else 0, place
            self._absent = _why_absent(row)
            self._fill(cursor, loaded)

        shell_of(self).load(self, partial(_read, dataset, row), arrived)

    def switch(self) -> None:
        self._files = not self._files
        self._fill(0, self._loaded)
        self.query_one(LongList).focus()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        is_struck, is_edited = self._curated()
        applies = {"strike": not is_struck, "restore": is_struck or is_edited}
        return self._pair() is not None and applies.get(action, True)

    def on_long_list_moved(self) -> None:
        if (curated := self._curated()) != self._was_curated:  # The footer is slow to redraw.
            self._was_curated = curated
            self.refresh_bindings()
        if self._files and self._place and self._loaded.files:
            name = self._loaded.files[self.query_one(LongList).cursor][0]
            read = partial(export_pairs.start_of_file, *self._place, name, CHARACTERS_OF_A_FILE + 1)
            shell_of(self).load(self, read, partial(self._show_file, name), group="file")
        elif pair := self._pair():
            fate = "\n✗ Struck: later versions leave it out." * curated[0]
            about = "\n".join(
                f"{half} {AUTHORS.get(author, f'by {author}')}"
                for half, author in (("Question", pair.question_by), ("Answer", pair.answer_by))
            )
            parts = (literal(pair.question, "bold"), literal(pair.answer), literal(about, "dim") + Text(fate, "bold"))
            self._describe(KINDS[pair.kind] + " · held out" * (pair.split == "eval"), Text("\n\n").join(parts))
        else:
            self._describe("", literal(self._absent))

    def action_find(self) -> None:
        pairs = self._loaded.pairs

        def picked(index: int | None) -> None:
            if index is not None:
                self.query_one(LongList).move_to(index)

        self.app.push_screen(Pick("Go to a pair", [f"{pair.question} → {pair.answer}" for pair in pairs]), picked)

    def action_strike(self) -> None:
        if self._place and (pair := self._pair()):
            shell_of(self).change("Striking", partial(export_pairs.strike_pair, self._place[0], pair))
            self.query_one(LongList).action_move(1)

    def action_restore(self) -> None:
        if self._place and (pair := self._pair()):
            shell_of(self).change("Restoring", partial(export_pairs.restore_pair, self._place[0], pair.id))

    def action_edit(self) -> None:
        if not (self._place and (pair := self._pair())):
            return
        dataset, before = self._place[0], (pair.question, pair.answer)

        def edited(texts: tuple[str, str] | None) -> None:
            if texts and texts != before:
                question, answer = (None if new == old else new for new, old in zip(texts, before, strict=True))
                shell_of(self).change("Saving", partial(export_pairs.edit_pair, dataset, pair, question, answer))

        self.app.push_screen(PairEditor(pair), edited)

    def action_source(self) -> None:
        if self._place and (pair := self._pair()) and pair.message_ids:
            self.app.push_screen(Conversation(self._place[0], pair.message_ids[-1], pair.answer))
        else:
            shell_of(self).tell("This pair rests on no message.")

    def _curated(self) -> tuple[bool, bool]:
        """Whether the chosen pair is struck, and whether it is edited."""
        pair = self._pair()
        return (pair.id in self._loaded.struck, pair.id in self._loaded.edited) if pair else (False, False)

    def _show_file(self, name: str, text: str) -> None:
        if self._files:
            rest = Text("\n\nThe file goes on." * (len(text) > CHARACTERS_OF_A_FILE), "italic")
            self._describe(name, literal(text[:CHARACTERS_OF_A_FILE]) + rest)

    def _describe(self, title: str, text: Text) -> None:
        frame = self.query_one("#entry")
        frame.border_title = literal_line(title)
        frame.query_one(Static).update(text)
        frame.scroll_home(animate=False)

    def _pair(self) -> Pair | None:
        return None if self._files or not self._loaded.pairs else self._loaded.pairs[self.query_one(LongList).cursor]

    def _fill(self, cursor: int, loaded: VersionContents) -> None:
        self._loaded, entries = loaded, self.query_one(LongList)
        length = len(loaded.files if self._files else loaded.pairs)
        cut = "The first " if length == MOST_PAIRS else ""
        noun, other = ("file", "pairs") if self._files else ("pair", "files")
        entries.border_title = cut + counted(length, noun)
        switch = Text.assemble((f" {key_for(self, 'exports.files', 'f')} ", "reverse"), f" {other}")
        entries.border_subtitle = switch if loaded.files else ""
        entries.show(length, cursor)
        self.refresh_bindings()

    def _draw_row(self, index: int, width: int) -> Text:
        if self._files:
            name, size = self._loaded.files[index]
            row, note = literal_line(name), f" {decimal(size)} "
            row.truncate(max(1, width - len(note)), overflow="ellipsis", pad=True)
            return row + Text(note)
        pair = self._loaded.pairs[index]
        if pair.id in self._loaded.struck:
            return Text("✗ ") + literal_line(pair.question, "strike")
        question = literal_line("✎ " * (pair.id in self._loaded.edited) + pair.question)
        is_chosen = index == self.query_one(LongList).cursor
        return Text.assemble(question, "  ", literal_line(pair.answer[:width], "italic" if is_chosen else "dim italic"))


class PairEditor(Dialog[tuple[str, str]]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+s", "save", "Save", id="pair.save")]

    def __init__(self, pair: Pair) -> None:
        super().__init__("Edit the pair")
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
            self.shell.tell(f"{limits} To leave the pair out, strike it.", "warning")


def _read(dataset: Dataset | None, row: ExportRow | None) -> VersionContents:
    if dataset and row and row.path:
        return export_pairs.version_contents(dataset, row.version, MOST_PAIRS)
    return VersionContents()


def _why_absent(row: ExportRow | None) -> str:
    if row is None or row.path:
        return ""
    return f"Withdrawn: {row.reason}." if row.reason else "Its files were not kept."
