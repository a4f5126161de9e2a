"""JSON with customary field names: a list of messages, or of conversations, or an object that holds one."""

from collections.abc import Iterator

from likeness.core.readers.export import ExportFile
from likeness.core.readers.formats import gbrain
from likeness.core.readers.jsonfiles import record_at, values
from likeness.core.readers.message_rows import LISTS, Row, has_speakers, names_message_fields, read_rows, turns_of
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.protocol import Item, Reader


def recognises(file: ExportFile) -> bool:
    opening = file.head.lstrip()
    if file.suffix == ".json" and file.export.is_lone_file:
        return bool(opening)
    return opening.removeprefix("[").lstrip().startswith("{") and names_message_fields(file)


def read(file: ExportFile, options: ReadOptions) -> Iterator[Item]:
    if options.entity and not has_speakers(file):
        return gbrain.read(file, options)  # A bare list of memories shows nothing else of its origin.
    return read_rows(file, options, lambda: _rows(file))


def _rows(file: ExportFile) -> Iterator[Row]:
    is_list = file.head.lstrip().startswith("[")
    for path in ["item"] if is_list else [*(f"{key}.item" for key in (*LISTS, "data") if f'"{key}"' in file.head), ""]:
        position = 0
        for position, record in enumerate(values(file, path), 1):
            yield from ((None, turn) for turn in turns_of(record_at(record), position))
        if position:
            return


reader = Reader(name="json", recognises=recognises, read=read, family="universal", generic=True, rank=40)
