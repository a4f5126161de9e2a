"""CSV and its kin, as spreadsheets really save them."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

from likeness.core.readers import limits
from likeness.core.readers.errors import UnreadableExport
from likeness.core.readers.export import ExportFile, too_long
from likeness.core.readers.message_rows import CLOCK, DAY, MOMENT, SPEAKER, TEXT, Row, field_name, read_rows
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.protocol import DAMAGED, Item, Reader, Skip

SUFFIXES = frozenset({".csv", ".tsv", ".tab"})
TITLE_ROWS = 30
END = "\0end"


@dataclass(frozen=True)
class _Header:
    delimiter: str
    position: int
    names: list[str]
    is_padded: bool

    @property
    def is_chat(self) -> bool:
        return not {"role", *SPEAKER}.isdisjoint(self.names) and not (set(TEXT) - {"value"}).isdisjoint(self.names)


def recognises(file: ExportFile) -> bool:
    if file.suffix in SUFFIXES and file.export.is_lone_file:
        return True
    header = _header(file) if file.suffix in {*SUFFIXES, ".txt", ""} else None
    return header is not None and header.is_chat


def read(file: ExportFile, options: ReadOptions) -> Iterator[Item]:
    header = _header(file)
    if header is None:
        hint = "Add a header row with a column named text, and others named speaker and time."
        raise UnreadableExport(f"{file.name} has no column for the text of a message.", hint=hint)
    return read_rows(file, options, lambda: _rows(file, header))


def _header(file: ExportFile) -> _Header | None:
    """The delimiter and the header are those that show the most known column names."""
    csv.field_size_limit(limits.MESSAGE_CHARACTERS)
    known = {"role", *SPEAKER, *TEXT, *MOMENT, *DAY, *CLOCK}
    candidates = [
        _Header(delimiter, position, names, any(cell.startswith(" ") for cell in row))
        for delimiter in ",;\t|"
        for position, row in enumerate(islice(csv.reader(io.StringIO(file.head), delimiter=delimiter), TITLE_ROWS))
        if not set(TEXT).isdisjoint(names := [field_name(cell) for cell in row])
    ]
    return max(candidates, key=lambda header: (len(known.intersection(header.names)), -header.position), default=None)


def _rows(file: ExportFile, header: _Header) -> Iterator[Row | Skip]:
    names = header.names
    text_column = next(names.index(name) for name in TEXT if name in names)
    for line, cells in islice(_cells(file, header), header.position + 1, None):
        if not any(map(str.strip, cells)):
            continue
        if len(cells) > len(names) and text_column == len(names) - 1:  # Nobody quoted a text with the delimiter in it.
            cells[text_column:] = [header.delimiter.join(cells[text_column:]).rstrip(header.delimiter)]
        if len(cells) <= text_column or any(map(str.strip, cells[len(names) :])):
            yield Skip(DAMAGED, line)
        elif field_name(cells[text_column]) == names[text_column] and list(map(field_name, cells)) == names:
            yield Skip("repeated header", line)
        else:
            yield line, {name: cell.strip() for name, cell in reversed(list(zip(names, cells, strict=False)))}


def _cells(file: ExportFile, header: _Header) -> Iterator[tuple[int, list[str]]]:
    """A quote that never closes would swallow the rest of the file, and with it the mark put at the end."""
    lines = chain((line if line.endswith("\n") else line + "\n" for line in file.lines()), [END])
    rows = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=header.is_padded)
    line = 1
    try:
        for cells in rows:
            if cells == [END]:
                return
            if cells and cells[-1].endswith(END):
                problem = f"{file.name} is cut off or damaged: a quote that opens at line {line} never closes."
                raise UnreadableExport(problem, hint="Mend that line, or save the file again.")
            yield line, cells
            line = rows.line_num + 1
    except csv.Error:
        raise too_long(file, line, limits.MESSAGE_CHARACTERS) from None


reader = Reader(name="csv", recognises=recognises, read=read, family="universal", generic=True, rank=50)
