"""The imports of a dataset: browse one, correct its persona, or remove it."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.widgets import DataTable

from likeness.core.base.dataset import Dataset
from likeness.core.base.text import counted
from likeness.tui.dialogs.dialog import Pick
from likeness.tui.literal import literal_line
from likeness.tui.shell import DataChanged, shell_of

if TYPE_CHECKING:
    from likeness.core.usecases.contacts import BookSummary
    from likeness.core.usecases.source_contents import Source, SourceContents

COLUMNS = {"Messages": 9, "Their own": 9, "From": 7, "To": 7, "Format": 11}
ROOM_FOR_ALL = 76
LONGEST_NAME = 48
UPDATED = " (updated)"


class SourceTable(DataTable[Text]):
    PART = "the list of sources"
    HELP = """A source is a chat or a set of writings that you imported; a longer export of the same chat updates it.
    "Their own" counts the messages of the person whom this dataset is about. Removing a source takes its updates, and
    everything that was made from it."""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "browse", "Browse", tooltip="Read the source as a conversation", id="sources.browse"),
        Binding("p", "persona", "Who is who", tooltip="Correct which speaker is this person", id="sources.persona"),
        Binding(
            "d,delete",
            "remove",
            "Remove",
            tooltip="Remove the source and all that was made from it",
            id="sources.remove",
        ),
    ]

    _sources: "Sequence[Source] | None" = None
    _books: "Sequence[BookSummary]" = ()

    def on_mount(self) -> None:
        self.border_title, self.cursor_type = "Sources", "row"

    def on_resize(self) -> None:
        self.show(self._sources, self._books)

    def show(self, sources: "Sequence[Source] | None", books: "Sequence[BookSummary]" = ()) -> None:
        """None while they load. The name takes the room that is left, and the format goes where there is little."""
        row, self._sources, room = self.cursor_row, sources, self.size.width - 1
        columns = {name: width for name, width in COLUMNS.items() if name != "Format" or room >= ROOM_FOR_ALL}
        self.clear(columns=True)
        name_width = max(4, min(LONGEST_NAME, room - 2 - sum(width + 2 for width in columns.values())))
        self.add_column("Name", width=name_width)
        for name, width in columns.items():
            self.add_column(Text(name, justify="right" if name == "Messages" else "left"), width=width)
        for source in sources or ():
            counts = (Text(f"{count:,}", justify="right") for count in (source.messages, source.persona_messages))
            rest = map(literal_line, (source.first_month, source.last_month, source.adapter))
            label, mark = literal_line(source.label), Text(UPDATED * bool(source.updates), "italic")
            label.truncate(max(1, name_width - mark.cell_len), overflow="ellipsis")
            self.add_row(label + mark, *[*counts, *rest][: len(columns)])
        self._books = books
        for book in books:
            cells = [Text(f"{book.contacts:,}", justify="right"), Text("contacts"), Text(), Text(), Text("vcard")]
            self.add_row(Text(book.label), *cells[: len(columns)])
        self.show_header = self.can_focus = bool(sources or books)
        self.border_title = "Sources" if sources or books or sources is None else "No sources yet"
        self.move_cursor(row=row)

    def on_data_table_row_selected(self) -> None:
        self.action_browse()

    def action_browse(self) -> None:
        if chosen := self._with_messages():
            shell_of(self).load(self, partial(_contents, *chosen), partial(self._browse, chosen[0]))

    def action_persona(self) -> None:
        if chosen := self._with_messages():
            shell_of(self).load(self, partial(_contents, *chosen), partial(self._choose_persona, *chosen))

    def action_remove(self) -> None:
        from likeness.core.usecases.forget_plan import Target
        from likeness.tui.actions.forget import forget

        if chosen := self._chosen():
            forget(shell_of(self), chosen[0], Target("source", chosen[1]))

    def _chosen(self) -> tuple[Dataset, str] | None:
        dataset = shell_of(self).dataset
        labels = [*(source.label for source in self._sources or ()), *(book.label for book in self._books)]
        return (dataset, labels[self.cursor_row]) if dataset and labels else None

    def _with_messages(self) -> tuple[Dataset, str] | None:
        if self._books and (place := self.cursor_row - len(self._sources or ())) >= 0:
            shell_of(self).tell(f"An address book of {self._books[place]}. People shows them.")
            return None
        return self._chosen()

    def _browse(self, dataset: Dataset, contents: "SourceContents") -> None:
        from likeness.tui.dialogs.conversation import Conversation

        conversations = contents.conversations

        def picked(index: int | None) -> None:
            if index is not None:
                self.app.push_screen(Conversation(dataset, conversations[index].first_message))

        if len(conversations) == 1:
            picked(0)
        else:
            names = [
                f"{chat.title} · {counted(chat.messages, 'message')} · {chat.first[:10]}" for chat in conversations
            ]
            self.app.push_screen(Pick("Which conversation?", names), picked)

    def _choose_persona(self, dataset: Dataset, label: str, contents: "SourceContents") -> None:
        from likeness.core.usecases.persona_choice import set_persona
        from likeness.tui.dialogs.ticks import TickDialog

        shell = shell_of(self)

        def ticked(names: list[str] | None) -> None:
            if names:
                work = partial(set_persona, dataset, label, names)
                shell.start("Correcting who is who", work, lambda _: shell.post_message(DataChanged()))
            elif names is not None:
                shell.tell("Nobody was ticked, so nothing was changed.", "warning")

        rows = [(speaker.name, speaker.name, speaker.messages, speaker.is_persona) for speaker in contents.speakers]
        self.app.push_screen(TickDialog("Whose dataset is this?", rows), ticked)


def _contents(dataset: Dataset, label: str) -> "SourceContents":
    from likeness.core.usecases.source_contents import source_contents

    return source_contents(dataset, label)
