"""A service's CSV file, whose columns are known, also after a spreadsheet has saved it again."""

import csv
import io
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from likeness.core.readers import limits
from likeness.core.readers.errors import UnreadableExport
from likeness.core.readers.export import ExportFile, too_long
from likeness.core.readers.protocol import DAMAGED, Skip

TITLE_ROWS = 30
HEADER_CHARACTERS = 8192
END = "\0end"


@dataclass(frozen=True)
class Header:
    """`position` counts the rows above it. `names` are in lower case, without spaces."""

    delimiter: str
    position: int
    names: list[str]
    is_padded: bool


def header_with(file: ExportFile, *columns: str) -> Header | None:
    """The first row that has all these columns, which are given in lower case."""
    opening = file.head[:HEADER_CHARACTERS]
    if not all(column in opening.lower().replace(" ", "") for column in columns):
        return None
    for delimiter in ",;\t|":
        rows = csv.reader(io.StringIO(opening), delimiter=delimiter, skipinitialspace=True)
        for position, row in enumerate(islice(rows, TITLE_ROWS)):
            if set(columns) <= set(names := _names(row)):
                return Header(delimiter, position, names, f"{delimiter} {row[-1].lower()}" in opening.lower())
    return None


def rows_under(file: ExportFile, header: Header) -> Iterator[tuple[int, dict[str, str]] | Skip]:
    """Each row with its line, and with a value for every column."""
    names = header.names
    for line, row in islice(cells(file, header.delimiter, is_padded=header.is_padded), header.position + 1, None):
        if not any(map(str.strip, row)):
            continue
        if any(map(str.strip, row[len(names) :])) or len(row) <= len(names) / 2:
            yield Skip(DAMAGED, line)
        elif _names(row[:1]) == names[:1] and _names(row) == names:
            yield Skip("repeated header", line)
        else:
            yield line, dict(zip(names, chain(map(str.strip, row), [""] * len(names)), strict=False))


def column(file: ExportFile, header: Header, name: str) -> Iterator[str]:
    return (row[1].get(name, "") for row in rows_under(file, header) if not isinstance(row, Skip))


def cells(file: ExportFile, delimiter: str, *, is_padded: bool) -> Iterator[tuple[int, list[str]]]:
    """A quote that never closes would swallow the rest of the file, and with it the mark put at the end."""
    csv.field_size_limit(limits.MESSAGE_CHARACTERS)
    lines = chain((line if line.endswith("\n") else line + "\n" for line in file.lines()), [END])
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=is_padded)
    line = 1
    try:
        for row in rows:
            if row == [END]:
                return
            if row and row[-1].endswith(END):
                problem = f"{file.name} is cut off or damaged: a quote that opens at line {line} never closes."
                raise UnreadableExport(problem, hint="Mend that line, or save the file again.")
            yield line, row
            line = rows.line_num + 1
    except csv.Error:
        raise too_long(file, line, limits.MESSAGE_CHARACTERS) from None


def _names(row: Collection[str]) -> list[str]:
    return [cell.strip().lower().replace(" ", "") for cell in row]
