"""JSON of any size, and forgiving access to records whose shape drifts from one export to the next."""

import json
import re
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import suppress
from decimal import Decimal
from itertools import chain
from typing import IO, Any

import ijson

from likeness.core.readers import limits
from likeness.core.readers.errors import PastLimit, UnreadableExport
from likeness.core.readers.export import EXPORT_AGAIN, ExportFile, too_long
from likeness.core.readers.protocol import DAMAGED, UNKNOWN, Skip

Record = dict[str, Any]

CHUNK = 262_144
OPENS_AS_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')
SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
ESCAPES = re.compile(r"(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w", re.IGNORECASE)


def at(value: object, *path: str | int) -> Any:
    """The value down a path of keys and positions, or None if the shape is another."""
    for step in path:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int) and -len(value) <= step < len(value):
            value = value[step]
        else:
            return None
    return value


def text_at(value: object, *path: str | int) -> str:
    found = at(value, *path)
    return str(found) if isinstance(found, str | int | float | Decimal) and not isinstance(found, bool) else ""


def code_at(value: object, *path: str | int) -> str:
    """A number that stands for a kind, as plain digits: a spreadsheet may have made 1.0 of 1. Other text stays."""
    text = text_at(value, *path)
    with suppress(ValueError):
        return str(int(number)) if (number := float(text.replace(",", "."))).is_integer() else text
    return text


def list_at(value: object, *path: str | int) -> list[Any]:
    found = at(value, *path)
    return found if isinstance(found, list) else []


def record_at(value: object, *path: str | int) -> Record:
    found = at(value, *path)
    return found if isinstance(found, dict) else {}


def has_keys(file: ExportFile, *keys: str) -> bool:
    """Whether the file opens as JSON and soon uses all these keys, at any depth."""
    head = file.head
    opens = bool(OPENS_AS_JSON.match(head)) or file.suffix in {".jsonl", ".ndjson"}
    return opens and all(f'"{key}"' in head and re.search(rf'"{key}"\s*:', head) for key in keys)


def is_json_lines(file: ExportFile) -> bool:
    """A whole object on the first line, or on a later one if the first is damaged."""
    lines = [line.rstrip() for line in file.head.split("\n", 20)[:20] if line.strip()]
    if not lines or lines[0].lstrip().startswith("[") or lines[0] == "{":
        return False
    if file.suffix in {".jsonl", ".ndjson"}:
        return True
    whole = sum(line.startswith("{") and isinstance(loose(line), dict) for line in lines)
    return whole > len(lines) / 2 or (whole > 0 and lines[0].startswith("{"))


def first_keys(file: ExportFile) -> set[str]:
    """The keys of the first object in a list."""
    opening = file.head.lstrip()
    with suppress(ValueError, RecursionError):
        return set(record_at(json.JSONDecoder().raw_decode(opening[1:].lstrip())[0])) if opening[:1] == "[" else set()
    return set()


def loose(text: str | bytes) -> Any:
    """None for anything but JSON. For text that only may be JSON, and so is no reason to refuse its file."""
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None


def loads(text: str | bytes, file: ExportFile, line: int | None = None) -> Any:
    """A line or a stored value of the file; None if it is damaged."""
    try:
        value = json.loads(text, strict=False)
    except ValueError:
        return None
    except RecursionError:
        raise _too_deep(file, line) from None
    level = [value] if isinstance(text, bytes) or text.count("[") + text.count("{") > limits.JSON_DEPTH else []
    for _ in range(limits.JSON_DEPTH + 1):
        if not (holders := [v.values() if type(v) is dict else v for v in level if type(v) in (dict, list)]):
            return value
        level = list(chain.from_iterable(holders))
    raise _too_deep(file, line)


def json_lines(file: ExportFile, *, comment: str | None = None) -> Iterator[tuple[int, Record] | Skip]:
    for number, line in enumerate(file.lines(), 1):
        if (text := line.strip().lstrip("\ufeff")) and text[0] != comment:
            record = loads(text, file, number)
            yield (number, record) if isinstance(record, dict) else Skip(DAMAGED if record is None else UNKNOWN, number)


def load(file: ExportFile | None, *, script: bool = False) -> Any:
    """A small file, whole."""
    return next(values(file, "", script=script), None) if file else None


def values(file: ExportFile, path: str, *, script: bool = False) -> Iterator[Any]:
    return (value for _, value in walk(file, {path}, script=script))


def top_records(file: ExportFile) -> Iterator[Any]:
    """The items of a list, or the one object that stands in its place."""
    return values(file, "item" if file.head.lstrip().startswith("[") else "")


def walk(file: ExportFile, paths: Collection[str], *, script: bool = False) -> Iterator[tuple[str, Any]]:
    """Stream the values at these ijson paths, in file order. A `script` starts with `name =`."""
    with file.open_text() as stream:
        feed = _Feed(file, stream, script=script)
        try:
            yield from _gather(file, ijson.basic_parse(feed, buf_size=CHUNK, multiple_values=True), paths)
        except (ijson.JSONError, UnicodeError, ArithmeticError):
            raise _damage(file, feed, script=script) from None


def _gather(file: ExportFile, events: Iterator[tuple[str, Any]], paths: Collection[str]) -> Iterator[Any]:
    """The path is kept here: ijson would spell out a whole chunk's paths first, which for deep JSON takes gigabytes."""
    parents: list[str] = []
    path = ""
    for event, value in events:
        if event == "map_key":
            path = f"{parents[-1]}.{value}" if len(parents) > 1 else value
        elif event == "start_map" or event == "start_array":
            if len(parents) >= limits.JSON_DEPTH:
                raise _too_deep(file)
            if path in paths:
                yield path, _build(file, events, {} if event == "start_map" else [], limits.JSON_DEPTH - len(parents))
            else:
                parents.append(path)
                path = f"{path}.item" if len(parents) > 1 else "item"
        elif event == "end_map" or event == "end_array":
            path = parents.pop()
        elif path in paths:
            yield path, value


def _build(file: ExportFile, events: Iterator[tuple[str, Any]], root: Any, levels: int) -> Any:
    """Like ijson's ObjectBuilder, but with a limit on depth and no call per event."""
    parents: list[Any] = []
    current, key = root, ""
    for event, value in events:
        if event == "map_key":
            key = value
        elif event == "end_map" or event == "end_array":
            if not parents:
                break
            current = parents.pop()
        else:
            opens = event == "start_map" or event == "start_array"
            if opens:
                value = {} if event == "start_map" else []
            if type(current) is dict:
                current[key] = value
            else:
                current.append(value)
            if opens:
                parents.append(current)
                current = value
                if len(parents) >= levels:
                    raise _too_deep(file)
    return root


class _Feed:
    """Hands ijson sound UTF-8, whatever the file's encoding, and knows how far it has come."""

    def __init__(self, file: ExportFile, stream: IO[str], *, script: bool, slow_from: int | None = None) -> None:
        self._file, self._stream, self._slow_from = file, stream, slow_from
        self._script, self._since_quote = script, 0
        self.start = self.end = 0
        self.line, self.column, self.finished = 1, 0, False
        if script:
            self._advance(stream.read(file.head.find("=") + 1))

    def read(self, size: int) -> bytes:
        if not size:
            return b""
        slow = self._slow_from is not None and self.end >= self._slow_from
        text = self._stream.read(1 if slow else CHUNK)
        while "\\" in text[-12:] and len(text) < 2 * CHUNK and (more := self._stream.read(12)):
            text += more  # An escape must not be split.
        self._advance(text)
        self.finished = not text
        self._since_quote = 0 if '"' in text else self._since_quote + len(text)
        if self._since_quote > limits.RECORD_CHARACTERS:
            raise too_long(self._file, self.line, limits.RECORD_CHARACTERS)
        if self._script and len(text) < CHUNK and not slow:
            text = text.rstrip().removesuffix(";")
        if SURROGATE_ESCAPE.search(text):
            text = ESCAPES.sub(lambda found: found[1] or "\ufffd", text)
        return text.encode(errors="replace")

    def _advance(self, text: str) -> None:
        self.start, self.end = self.end, self.end + len(text)
        self.line += text.count("\n")
        self.column = len(text) - text.rfind("\n") - 1 if "\n" in text else self.column + len(text)


def _damage(file: ExportFile, failed: _Feed, *, script: bool) -> UnreadableExport:
    """The parser names no place, so its last chunk is fed again, one character at a time."""
    feed = failed
    if not failed.finished:
        with file.open_text() as stream:
            feed = _Feed(file, stream, script=script, slow_from=failed.start)
            with suppress(ijson.JSONError, UnicodeError, ArithmeticError):
                deque(ijson.basic_parse(feed, multiple_values=True), maxlen=0)
    fault = "is cut off" if failed.finished else "is damaged"
    return UnreadableExport(f"{file.name} {fault} at line {feed.line}, column {feed.column}.", hint=EXPORT_AGAIN)


def _too_deep(file: ExportFile, line: int | None = None) -> PastLimit:
    place = f"Line {line:,} of {file.name}" if line else file.name
    problem = f"{place} nests JSON over {limits.JSON_DEPTH} levels deep, which no real export does."
    return PastLimit(problem, hint=f"Take the {'line' if line else 'file'} out, then try again.")
