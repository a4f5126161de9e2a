"""The folder of an export while it is written. Every text is scanned once more on its way in."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from likeness.core.base.errors import LikenessError
from likeness.core.base.files import file_digest, make_private_folder, replacing
from likeness.core.export.manifest import FileEntry
from likeness.core.export.values import Record
from likeness.core.privacy.cleared import Cleared
from likeness.core.privacy.gate import Gate

BOOKKEEPING = frozenset(
    {"id", "message_ids", "claim_ids", "timestamp", "time", "role", "kind", "split", "embedding", "own"}
)
"""Fields of a record that code fills in, and that hold nobody's words."""

encode = json.JSONEncoder(ensure_ascii=False).encode
# Readers that use `splitlines` would take these for the end of a record.
LINE_BREAKS = {"\u2028": "\\u2028", "\u2029": "\\u2029", "\x85": "\\u0085"}


class WouldLeak(LikenessError):
    """A flagged value that was not kept was about to be exported."""


class ExportFolder:
    """Names are relative, with forward slashes."""

    def __init__(self, path: Path, gate: Gate) -> None:
        self.path = make_private_folder(path)
        self._gate = gate
        self._passed: set[int] = set()

    def text(self, name: str, text: Cleared) -> None:
        self.scan(name, text)
        with self.binary(name) as file:
            file.write(text.encode(errors="replace"))

    def json(self, name: str, value: Record) -> None:
        self.scan(name, value)
        with self.binary(name) as file:
            pieces = json.JSONEncoder(indent=2, ensure_ascii=False).iterencode(value)
            file.writelines(piece.encode(errors="replace") for piece in chain(pieces, "\n"))

    def lines(self, name: str, records: Iterable[Record]) -> None:
        with self.open_lines(name) as lines:
            lines.extend(records)

    @contextmanager
    def open_lines(self, name: str, *, as_array: bool = False) -> Iterator["Lines"]:
        """A record on each line: JSON Lines, or with `as_array` one JSON array."""
        with self.binary(name) as file:
            lines = Lines(self, name, file, as_array=as_array)
            yield lines
            if as_array:
                file.write(b"\n]\n" if lines.count else b"[]\n")

    @contextmanager
    def binary(self, name: str) -> Iterator[BinaryIO]:
        """For files that hold no text, such as an index of vectors: only the name is scanned."""
        self.scan("a file's name", name)
        with replacing(self.path / name) as file:
            yield file

    def subfolder(self, name: str) -> None:
        make_private_folder(self.path / name)

    def entries(self, *names: str) -> dict[str, FileEntry]:
        paths = {name: self.path / name for name in names}
        return {name: FileEntry(sha256=file_digest(path), bytes=path.stat().st_size) for name, path in paths.items()}

    def scan(self, place: str, value: object) -> None:
        if isinstance(value, str):
            if hash(value) not in self._passed:
                self._scan_text(place, value)
        elif isinstance(value, dict):
            for item in chain(value, value.values()):
                self.scan(place, item)
        elif isinstance(value, list | tuple):
            for item in value:
                self.scan(place, item)

    def _scan_text(self, place: str, text: str) -> None:
        if kinds := self._gate.leaks(text):
            raise WouldLeak(
                f"The export was refused: {place} would hold a flagged value ({', '.join(kinds)}) that is not kept.",
                hint="Run `likeness reindex`, then export again.",
            )
        self._passed.add(hash(text))


class Lines:
    def __init__(self, folder: ExportFolder, name: str, file: BinaryIO, *, as_array: bool) -> None:
        self.count = 0
        self._folder, self._name, self._file, self._as_array = folder, name, file, as_array

    def add(self, record: Record) -> None:
        self._folder.scan(self._name, [value for field, value in record.items() if field not in BOOKKEEPING])
        line = encode(record)
        for character, escape in LINE_BREAKS.items():
            line = line.replace(character, escape)
        line = (",\n" if self.count else "[\n") + line if self._as_array else line + "\n"
        self._file.write(line.encode(errors="replace"))
        self.count += 1

    def extend(self, records: Iterable[Record]) -> None:
        for record in records:
            self.add(record)
