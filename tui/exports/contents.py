"""The examples and the files of one stored export."""

from functools import partial

from rich.filesize import decimal
from rich.text import Text

from likeness.core.base.dataset import Dataset
from likeness.core.base.text import counted
from likeness.core.export.pairs import Pair
from likeness.core.usecases import export_pairs
from likeness.core.usecases.export_pairs import VersionContents
from likeness.core.usecases.export_versions import ExportRow
from likeness.tui.exports.pair_list import PairList
from likeness.tui.literal import literal, literal_line
from likeness.tui.shell import shell_of
from likeness.tui.widgets.empty import key_for
from likeness.tui.widgets.long_list import LongList

MOST_PAIRS = 20_000
CHARACTERS_OF_A_FILE = 12_000


class Contents(PairList):
    PART = "the contents of an export"
    HELP = """The examples of the chosen version: each is a question and its answer. Leaving one out or editing it holds
    for every later version; a stored export itself never changes."""

    def __init__(self) -> None:
        super().__init__()
        self._version = ""
        self._files = False

    def show(self, dataset: Dataset | None, row: ExportRow | None) -> None:
        def arrived(loaded: VersionContents) -> None:
            place = (dataset, row.version if row else "")
            cursor = self.query_one(LongList).cursor if place == (self._dataset, self._version) else 0
            (self._dataset, self._version), self._absent = place, _why_absent(row)
            self._fill(cursor, loaded)

        shell_of(self).load(self, partial(_read, dataset, row), arrived)

    def switch(self) -> None:
        self._files = not self._files
        self._fill(0, self._loaded)
        self.query_one(LongList).focus()

    def _show_chosen(self) -> None:
        if self._files and self._dataset and self._loaded.files:
            name = self._loaded.files[self.query_one(LongList).cursor][0]
            read = partial(export_pairs.start_of_file, self._dataset, self._version, name, CHARACTERS_OF_A_FILE + 1)
            shell_of(self).load(self, read, partial(self._show_file, name), group="file")
        else:
            super()._show_chosen()

    def _show_file(self, name: str, text: str) -> None:
        if self._files:
            rest = Text("\n\nThe file goes on." * (len(text) > CHARACTERS_OF_A_FILE), "italic")
            self._describe(name, literal(text[:CHARACTERS_OF_A_FILE]) + rest)

    def _pair(self) -> Pair | None:
        return None if self._files else super()._pair()

    def _fill(self, cursor: int, loaded: VersionContents) -> None:
        self._loaded, entries = loaded, self.query_one(LongList)
        length = len(loaded.files if self._files else loaded.pairs)
        cut = "The first " if length == MOST_PAIRS else ""
        noun, other = ("file", "examples") if self._files else ("example", "files")
        entries.border_title = cut + counted(length, noun)
        switch = Text.assemble((f" {key_for(self, 'exports.files', 'f')} ", "reverse"), f" {other}")
        entries.border_subtitle = switch if loaded.files else ""
        entries.show(length, cursor)
        self.refresh_bindings()

    def _draw_row(self, index: int, width: int) -> Text:
        if not self._files:
            return super()._draw_row(index, width)
        name, size = self._loaded.files[index]
        row, note = literal_line(name), f" {decimal(size)} "
        row.truncate(max(1, width - len(note)), overflow="ellipsis", pad=True)
        return row + Text(note)


def _read(dataset: Dataset | None, row: ExportRow | None) -> VersionContents:
    if dataset and row and row.path:
        return export_pairs.version_contents(dataset, row.version, MOST_PAIRS)
    return VersionContents()


def _why_absent(row: ExportRow | None) -> str:
    if row is None or row.path:
        return ""
    return f"Its files were deleted: {row.reason}." if row.reason else "Its files were not kept."
