"""CSV and its kin, as spreadsheets really save them."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from likeness.core.readers import csvfiles, limits
from likeness.core.readers.errors import UnclearSpeakers
from likeness.core.readers.export import ExportFile
from likeness.core.readers.message_rows import CLOCK, DAY, MOMENT, SPEAKER, TEXT, Row, field_name, read_rows
from likeness.core.readers.options import NO_COLUMN, ReadOptions
from likeness.core.readers.protocol import DAMAGED, Item, Reader, Skip

SUFFIXES = frozenset({".csv", ".tsv", ".tab"})
DELIMITERS = ",;\t|"


@dataclass(frozen=True)
class _Header:
    """`position` is -1 for a table without one, whose columns are then named by their numbers."""

    delimiter: str
    position: int
    written: list[str]

    @property
    def names(self) -> list[str]:
        return [field_name(cell) for cell in self.written]

    @property
    def is_chat(self) -> bool:
        return not {"role", *SPEAKER}.isdisjoint(self.names) and not (set(TEXT) - {"value"}).isdisjoint(self.names)


def recognises(file: ExportFile) -> bool:
    if file.suffix in SUFFIXES and file.export.is_lone_file:
        return True
    header = _header(file) if file.suffix in {*SUFFIXES, ".txt", ""} else None
    return header is not None and header.is_chat


def read(file: ExportFile, options: ReadOptions) -> Iterator[Item]:
    column = options.speaker_column or ""
    header = None if column.isdigit() else _header(file)
    if header is None and column and column.lower() != NO_COLUMN:
        header = _header_with(file, column)
    if header is None:
        raise UnclearSpeakers(
            f"{file.name} has no column for the text of a message under a name that is known.",
            hint="Give --speaker-column the name of the speakers' column, or its number if there is no header row. "
            "Or name the columns speaker, text and time.",
        )
    return read_rows(file, options, lambda: _rows(file, header))


def _header(file: ExportFile) -> _Header | None:
    """The delimiter and the header are those that show the most known column names."""
    known = {"role", *SPEAKER, *TEXT, *MOMENT, *DAY, *CLOCK}
    candidates = [row for row in _first_rows(file) if not set(TEXT).isdisjoint(row.names)]
    return max(
        candidates,
        key=lambda header: (len(known.intersection(header.names)), -header.position, len(header.names)),
        default=None,
    )


def _header_with(file: ExportFile, column: str) -> _Header | None:
    """By the name or the number that the user has given to the speakers' column."""
    rows = _first_rows(file)
    if not column.isdigit():
        named = (row for row in rows if field_name(column) in row.names)
        return max(named, key=lambda row: (len(row.names), -row.position), default=None)
    shapes = Counter((row.delimiter, len(row.written)) for row in rows if len(row.written) > 1)
    if not shapes:
        return None
    delimiter, width = max(shapes, key=lambda shape: (shapes[shape], -shape[1]))
    return _Header(delimiter, -1, [str(number) for number in range(1, width + 1)])


def _first_rows(file: ExportFile) -> list[_Header]:
    csv.field_size_limit(limits.MESSAGE_CHARACTERS)
    return [
        _Header(delimiter, position, row)
        for delimiter in DELIMITERS
        for position, row in enumerate(
            islice(csv.reader(io.StringIO(file.head), delimiter=delimiter), csvfiles.TITLE_ROWS)
        )
    ]


def _rows(file: ExportFile, header: _Header) -> Iterator[Row | Skip]:
    names = header.names
    text_column = next((names.index(name) for name in TEXT if name in names), len(names) - 1)
    # A column may have no name, or the name of another, and still be the one that says who wrote a row.
    keys = [
        cell.strip() if name and name not in names[:number] else f"column {number + 1}"
        for number, (name, cell) in enumerate(zip(names, header.written, strict=True))
    ]
    rows = csvfiles.cells(file, header.delimiter, is_padded=any(cell.startswith(" ") for cell in header.written))
    for line, cells in islice(rows, header.position + 1, None):
        if not any(map(str.strip, cells)):
            continue
        if len(cells) > len(names) and text_column == len(names) - 1:  # Nobody quoted a text with the delimiter in it.
            cells[text_column:] = [header.delimiter.join(cells[text_column:]).rstrip(header.delimiter)]
        if len(cells) <= text_column or any(map(str.strip, cells[len(names) :])):
            yield Skip(DAMAGED, line)
        elif field_name(cells[text_column]) == names[text_column] and list(map(field_name, cells)) == names:
            yield Skip("repeated header", line)
        else:
            yield line, {key: cell.strip() for key, cell in zip(keys, cells, strict=False)}


reader = Reader(name="csv", recognises=recognises, read=read, family="universal", generic=True, rank=50)
