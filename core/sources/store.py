"""`sources/`: one JSONL file for each import, and an index that describes them."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from itertools import count
from pathlib import Path
from typing import BinaryIO

from pydantic import BaseModel

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import Damaged
from likeness.core.base.files import now, read_json
from likeness.core.base.inventory import ABSENT, changing, digest_of, replacing_listed, save_listed
from likeness.core.base.library import slugify
from likeness.core.base.message import PERSONA, Message
from likeness.core.sources.records import encode, read_lines, read_messages

INDEX_NAME = ".source-index.json"
DATE_SUFFIX = re.compile(r"-\d{8}(?:-\d+)?$")


class SourceEntry(BaseModel, extra="allow"):
    """`source` is the path as typed, and `origin` a keyed hash of where it really was.

    Imports with one `group` are one source: an export and what longer ones added. An earlier release gave none.
    `speakers_checked` says that it was read by readers which refuse a conversation as one person's writing.
    """

    filename: str
    label: str = ""
    group: str = ""
    adapter: str = ""
    source: str = ""
    origin: str = ""
    imported_at: str = ""
    lines: int = 0
    assistant_turns: int = 0
    content_hash: str = ""
    pii_flags: list[str] | None = None
    speakers_checked: bool = False


class SourceIndex(BaseModel, extra="allow"):
    files: list[SourceEntry] = []
    last_updated: str = ""


@dataclass
class Tally:
    """What the index says about the messages of one file."""

    lines: int = 0
    assistant_turns: int = 0
    digest: "hashlib._Hash" = field(default_factory=hashlib.sha256)

    def add(self, message: Message) -> None:
        self.lines += 1
        self.assistant_turns += message.role == PERSONA
        self.digest.update(message.content.encode())

    def describe(self, entry: SourceEntry) -> SourceEntry:
        counts = {"lines": self.lines, "assistant_turns": self.assistant_turns}
        return entry.model_copy(update={**counts, "content_hash": self.digest.hexdigest()[:16]})


def read_index(dataset: Dataset) -> SourceIndex:
    """The files are the truth, so a damaged index only loses notes about them."""
    try:
        return read_json(dataset.sources / INDEX_NAME, SourceIndex)
    except Damaged:
        return SourceIndex()


def list_sources(dataset: Dataset) -> list[SourceEntry]:
    """In order of import, each with a label of its own. The index may lack a file, so list the folder."""
    present = {path.name for path in dataset.sources.glob("[!.]*.jsonl")}
    entries = {entry.filename: entry for entry in read_index(dataset).files if entry.filename in present}
    entries |= {name: SourceEntry(filename=name) for name in sorted(present - entries.keys())}
    taken = {entry.label for entry in entries.values()}
    for entry in entries.values():
        if not entry.label:
            entry.label = first_free(slugify(DATE_SUFFIX.sub("", Path(entry.filename).stem)) or "source", taken)
            taken.add(entry.label)
    return list(entries.values())


def save_index(dataset: Dataset, entries: list[SourceEntry]) -> None:
    index = read_index(dataset).model_copy(update={"files": entries, "last_updated": now()})
    save_listed(dataset, dataset.sources / INDEX_NAME, index)


def update_entry(dataset: Dataset, filename: str, entry: SourceEntry) -> None:
    save_index(dataset, [entry if old.filename == filename else old for old in list_sources(dataset)])


def first_free(name: str, taken: set[str], first_number: int = 2) -> str:
    return name if name not in taken else next(f"{name}-{n}" for n in count(first_number) if f"{name}-{n}" not in taken)


def new_entry(dataset: Dataset, name: str, unsaved: Iterable[SourceEntry] = ()) -> SourceEntry:
    """A free file name and label. `name` must already have passed the privacy gate."""
    entries, stem = [*list_sources(dataset), *unsaved], slugify(name) or "source"
    free = first_free(f"{stem}-{date.today():%Y%m%d}", {Path(entry.filename).stem for entry in entries}, 1)
    return SourceEntry(filename=f"{free}.jsonl", label=first_free(stem, {e.label for e in entries}), imported_at=now())


def has_ungrouped(dataset: Dataset) -> bool:
    entries = list_sources(dataset)
    return len(entries) > 1 and not all(entry.group for entry in entries)


def new_group(dataset: Dataset, entry: SourceEntry) -> str:
    return dataset.keyed_hash("group", entry.filename, entry.imported_at)[:12]


def join_groups(dataset: Dataset, pairs: Iterable[tuple[str, str]]) -> None:
    """The imports of each second group become part of the first."""
    entries = list_sources(dataset)
    member = {entry.group: entry for entry in entries}
    for kept, joined in pairs:
        old, new = member[joined].group, member[kept].group
        for entry in entries:
            entry.group = new if entry.group == old else entry.group
    save_index(dataset, entries)


@dataclass
class SourceWriter:
    file: BinaryIO
    tally: Tally = field(default_factory=Tally)

    def write(self, messages: Iterable[Message]) -> None:
        for message in messages:
            self.file.write(encode(message))
            self.tally.add(message)


@contextmanager
def adding_source(dataset: Dataset, entry: SourceEntry) -> Iterator[SourceWriter]:
    """The file appears whole or not at all."""
    with replacing_listed(dataset, dataset.sources / entry.filename) as file:
        writer = SourceWriter(file)
        yield writer
        # The entry goes first: one without a file is ignored, but a file without one has lost its notes.
        save_index(dataset, [*list_sources(dataset), writer.tally.describe(entry)])


def rewrite_source(
    dataset: Dataset, entry: SourceEntry, edit: Callable[[Message], Message | None], spare: Callable[[bytes], bool]
) -> None:
    """Pass each message through `edit`, and each line that is no message through `spare`. An emptied file goes."""
    path, spared = dataset.sources / entry.filename, 0
    with replacing_listed(dataset, path) as file:
        writer = SourceWriter(file)
        for _, line, message in read_lines(dataset, path):
            if message is None and line.strip() and spare(line):
                spared += file.write(line.rstrip(b"\r\n") + b"\n")
            elif message and (kept := edit(message)):
                writer.write([kept])
    if writer.tally.lines or spared:
        update_entry(dataset, entry.filename, writer.tally.describe(entry))
    else:
        delete_source(dataset, entry)


def delete_source(dataset: Dataset, entry: SourceEntry) -> None:
    remaining = [other for other in list_sources(dataset) if other.filename != entry.filename]
    with changing(dataset, {(path := dataset.sources / entry.filename): ABSENT}):
        path.unlink(missing_ok=True)
    save_index(dataset, remaining)


def rename_source(dataset: Dataset, old: Path, new: Path) -> None:
    with changing(dataset, {old: ABSENT, new: digest_of(dataset, old)}):
        old.rename(new)


def recount(dataset: Dataset, entry: SourceEntry) -> SourceEntry:
    tally = Tally()
    for _, message in read_messages(dataset, dataset.sources / entry.filename):
        tally.add(message)
    return tally.describe(entry)
