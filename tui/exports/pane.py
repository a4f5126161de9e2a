"""The Exports pane: one key makes the next version, and the history shows the rest."""

from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import DataTable, Static

from likeness.core.base.dataset import Dataset
from likeness.core.base.text import counted
from likeness.core.export.formats import TUNING
from likeness.core.export.options import ExportOptions
from likeness.core.usecases import export_versions as versions
from likeness.core.usecases.export_people import with_remembered
from likeness.core.usecases.export_versions import ExportRow
from likeness.core.usecases.flag_review import count_pending
from likeness.core.usecases.source_contents import list_sources
from likeness.tui.dialogs.dialog import Confirm, Notice, Pick
from likeness.tui.exports.contents import Contents
from likeness.tui.exports.copying import copy_out
from likeness.tui.exports.difference import Difference
from likeness.tui.exports.making import make_next
from likeness.tui.exports.options import OptionsDialog, summary_of
from likeness.tui.literal import literal, literal_line
from likeness.tui.shell import Pane
from likeness.tui.widgets.empty import Empty, hint, key_for

COLUMNS = ("Version", "State", "Made (UTC)", "Format", "Examples", "Sources", "Checksum")
STATES = {
    "current": ("✓ current", "text-success"),
    "stale": ("~ out of date", "text-warning"),
    "exposed": ("! holds hidden text", "text-error"),
    "withdrawn": ("✗ deleted", "text-secondary"),
    "files not kept": ("· files not kept", "text-secondary"),
}
USUAL = ExportOptions(format=TUNING)


class ExportsPane(Pane):
    HELP = """An export is a set of examples to train a model on. Each is kept as a version, and never edited. One that
    is out of date is merely behind the dataset. If one holds text that you have hidden since, delete its files."""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("x", "make", "Export", tooltip="See what the next export holds, and make it", id="exports.make"),
        Binding("o", "options", "Options", tooltip="Choose the format and what goes in", id="exports.options"),
        Binding("y", "copy", "Copy", tooltip="Copy the export to a folder", id="exports.copy"),
        Binding("c", "compare", "Compare", tooltip="Compare the export with another", id="exports.compare"),
        Binding("v", "verify", "Check", tooltip="Check that no file of the export has changed", id="exports.verify"),
        Binding("w", "withdraw", "Delete", tooltip="Delete the export's files", id="exports.withdraw"),
        Binding("f", "files", "Files", tooltip="Switch between examples and files", show=False, id="exports.files"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._dataset: Dataset | None = None
        self._options = USUAL
        self._versions: list[ExportRow] = []
        self._pending = 0
        self._labels: list[str] = []
        self._remembered = ExportOptions()

    def compose(self) -> ComposeResult:
        yield Static(id="next-export")
        yield DataTable(id="history", cursor_type="row", cursor_foreground_priority="css")
        yield Contents()
        yield Empty()

    def on_mount(self) -> None:
        self.query_one(DataTable).border_title = "History"

    def wait(self) -> None:
        if self._dataset not in (None, self.shell.dataset):
            self._dataset = None
            self._show(([], 0, [], ExportOptions()))
        super().wait()

    def reload(self) -> None:
        if self.shell.dataset != self._dataset:
            self._dataset, self._options, self._versions = self.shell.dataset, USUAL, []
        self.shell.load(self, partial(_read, self._dataset), self._show)

    def enter(self, target: str | None = None) -> None:
        self.query_one(DataTable).focus()
        if target == "new":
            self.action_make()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in {"verify", "compare", "copy", "files", "withdraw"}:
            return (row := self._chosen()) is not None and row.path is not None
        return action != "options" or self._dataset is not None

    def on_data_table_row_highlighted(self) -> None:
        self.query_one(Contents).show(self._dataset, self._chosen())
        self.refresh_bindings()

    def on_data_table_row_selected(self) -> None:
        self.query_one("#entries").focus()

    def action_make(self) -> None:
        def started() -> None:
            self._options = self._options.model_copy(update={"version": None})

        if self._dataset:
            make_next(self.shell, self._dataset, self._options, started)

    def action_options(self) -> None:
        def chosen(options: ExportOptions | None) -> None:
            if options:
                self._options = options
                self._draw_banner()

        self.app.push_screen(OptionsDialog(self._options, self._labels), chosen)

    def action_files(self) -> None:
        self.query_one(Contents).switch()

    def action_verify(self) -> None:
        def verified(result: versions.Verification) -> None:
            if result.faults:
                self.app.push_screen(Notice(f"{result.version} is damaged", "\n".join(result.faults)))
            else:
                self.shell.tell(
                    f"{result.version} is whole: all {counted(result.files, 'file')} are as they were written."
                )

        if self._dataset and (row := self._chosen()):
            check = partial(versions.verify_version, self._dataset, row.version)
            self.shell.start("Checking", check, verified, writes=False)

    def action_compare(self) -> None:
        row, dataset = self._chosen(), self._dataset
        others = [other for other in self._versions if other.path and other is not row]
        if not (row and dataset and others):
            self.shell.tell("There is no other stored version to compare with.")
            return

        def picked(index: int | None) -> None:
            if index is not None:
                older, newer = sorted((row, others[index]), key=self._versions.index, reverse=True)
                compare = partial(versions.compare_versions, dataset, older.version, newer.version)
                self.shell.start("Comparing", compare, compared, writes=False)

        def compared(diff: versions.ExportDiff) -> None:
            self.app.push_screen(Difference(diff))

        if len(others) == 1:
            picked(0)
        else:
            self.app.push_screen(
                Pick(f"Compare {row.version} with", [f"{o.version}  {o.when}" for o in others]), picked
            )

    def action_copy(self) -> None:
        if self._dataset and (row := self._chosen()):
            copy_out(self.shell, self._dataset, row.version, row.format)

    def action_withdraw(self) -> None:
        if not ((row := self._chosen()) and (dataset := self._dataset)):
            return

        def ask(plan: versions.Withdrawal) -> None:
            remove = partial(versions.apply_withdrawal, dataset, plan)
            text = "\n".join(["Its row in the history stays.", *plan.warnings()])
            dialog = Confirm(f"Delete the files of {row.version}?", text, "Delete")
            self.app.push_screen(dialog, lambda yes: self.shell.change("Deleting", remove) if yes else None)

        self.shell.load(self, partial(versions.plan_withdrawal, dataset, row.version), ask, group="withdraw")

    def _chosen(self) -> ExportRow | None:
        index = self.query_one(DataTable).cursor_row
        return self._versions[index] if 0 <= index < len(self._versions) else None

    def _show(self, found: tuple[list[ExportRow], int, list[str], ExportOptions]) -> None:
        table = self.query_one(DataTable)
        cursor = table.cursor_row if len(found[0]) == len(self._versions) else 0
        self._versions, self._pending, self._labels, self._remembered = found
        rows = [self._cells(row) for row in self._versions]
        table.clear(columns=True)
        # Left to find the widths itself, the table may keep the old ones on screen.
        for n, title in enumerate(COLUMNS):
            table.add_column(title, width=max([len(title), *(cells[n].cell_len for cells in rows)]))
        table.add_rows(rows)
        table.move_cursor(row=cursor)
        self.set_class(not self._versions, "-empty")
        if self._dataset:
            first = hint("Press", key_for(self, "exports.make", "x"), "to make the first training set,")
            self.query_one(Empty).say(
                "No exports yet.", first, hint("or", key_for(self, "exports.options", "o"), "to choose its format.")
            )
        else:
            self.query_one(Empty).say_no_dataset()
        self.query_one(Empty).display = not self._versions
        self._draw_banner()
        if self.display and self.screen.focused not in list(self.query("*" if self._versions else "#history")):
            self.screen.set_focus(table)
        self.on_data_table_row_highlighted()

    def _cells(self, row: ExportRow) -> list[Text]:
        words, colour = STATES[row.state]
        state = literal(words, self.app.theme_variables[colour])
        counts = (Text(f"{count:,}", justify="right") for count in (row.turns // 2, row.sources))
        digest = literal_line(row.export_hash.removeprefix("sha256:")[:8])
        return [literal_line(row.version), state, literal_line(row.when), literal_line(row.format), *counts, digest]

    def _draw_banner(self) -> None:
        masked = f" · {counted(self._pending, 'pending flag')} will be masked" if self._pending else ""
        people = self._remembered.model_dump(include={"pseudonyms", "prompts_only", "without"})
        text = Text.assemble(("Next: ", "bold"), literal(summary_of(self._options.model_copy(update=people)) + masked))
        self.query_one("#next-export", Static).update(text if self._dataset else "")


def _read(dataset: Dataset | None) -> tuple[list[ExportRow], int, list[str], ExportOptions]:
    """The newest first, the number of pending flags, the labels of the sources, and the choices on other people."""
    if dataset is None:
        return [], 0, [], ExportOptions()
    labels: list[str] = list(dict.fromkeys(source.label for source in list_sources(dataset)))
    return (
        versions.list_versions(dataset)[::-1],
        count_pending(dataset),
        labels,
        with_remembered(dataset, ExportOptions()),
    )
