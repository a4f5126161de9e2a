"""JSON Lines with customary field names, which includes persona-tk's conversations."""

from collections.abc import Iterator

from likeness.core.readers.export import ExportFile
from likeness.core.readers.jsonfiles import is_json_lines, json_lines
from likeness.core.readers.message_rows import Row, names_message_fields, read_rows, turns_of
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.protocol import Item, Reader, Skip


def recognises(file: ExportFile) -> bool:
    return is_json_lines(file) and (file.export.is_lone_file or names_message_fields(file))


def read(file: ExportFile, options: ReadOptions) -> Iterator[Item]:
    return read_rows(file, options, lambda: _rows(file))


def _rows(file: ExportFile) -> Iterator[Row | Skip]:
    for row in json_lines(file):
        if isinstance(row, Skip):
            yield row
        else:
            yield from ((row[0], turn) for turn in turns_of(row[1], row[0]))


reader = Reader(name="jsonl", recognises=recognises, read=read, family="universal", generic=True, rank=30)
