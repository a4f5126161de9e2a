"""Hand each file of an export to its reader, and keep count of what was read, skipped and refused."""

import sqlite3
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from likeness.core.base.errors import BadInput, LikenessError
from likeness.core.base.message import DOCUMENT_TYPES
from likeness.core.base.progress import Progress, Work
from likeness.core.base.text import counted
from likeness.core.readers import limits
from likeness.core.readers.attachments import came_with_a_chat
from likeness.core.readers.entry_spool import Spool, storable, stored_text
from likeness.core.readers.errors import (
    NoMessages,
    PastLimit,
    SkippedData,
    UnclearSpeakers,
    UnreadableExport,
    UnreadConversation,
)
from likeness.core.readers.export import EXPORT_AGAIN, MEDIA, Export, ExportFile, cannot_read, place, too_long
from likeness.core.readers.ignoring import is_ignored
from likeness.core.readers.options import NO_COLUMN, ReadOptions
from likeness.core.readers.preview import CONVERSATION, PLACES_PER_REASON, UNCLEAR_TABLE, Preview, SpeakerCount
from likeness.core.readers.protocol import (
    CAME_ALONG,
    DAMAGED,
    NO_TEXT,
    REPEAT,
    UNKNOWN,
    Card,
    Caution,
    Companion,
    Entry,
    Reader,
    Skip,
)
from likeness.core.readers.registry import FAMILIES, installed, readers_for
from likeness.core.readers.tally import Tally, is_guide
from likeness.core.readers.times import timestamp

STAGE = "Reading"
SAMPLES = 5
REPORT_EVERY = 250
TOO_EARLY = "before --since"
HTML = "HTML file"
LIST_OF_FORMATS = "`likeness parse --help` lists the formats."
NO_FORMAT = "file of no known format"
REFUSALS = {UnreadConversation: CONVERSATION, UnclearSpeakers: UNCLEAR_TABLE}
TABLE_READERS = {".csv": "csv", ".tsv": "csv", ".json": "json", ".jsonl": "jsonl", ".ndjson": "jsonl"}
DOCUMENT_READERS = ("markdown", "plaintext")


class Intake:
    def __init__(self, options: ReadOptions) -> None:
        self.options = options
        self.readers = readers_for(options.adapter)
        self.tally = Tally()
        self.since = checked_since(options.since)
        self.spool = Spool()
        self.used: Counter[str] = Counter()
        self.skipped: Counter[str] = Counter()
        self.places: dict[str, list[str]] = {}
        self.warnings = list(installed()[1])
        self.problems: list[UnreadableExport] = []
        self.companions: set[str] = set()
        self.cards: dict[Card, None] = {}
        self.garbled: list[str] = []
        self.undated: Counter[str] = Counter()

    def take(self, export: Export) -> Work[None]:
        """Services' files go first, since they say which of the other files merely came along."""
        self.problems += export.problems
        if export.is_lone_file and [reader.name for reader in self.readers] == ["plaintext"]:
            self.options = replace(self.options, as_document=True)
        loose, only = [], self.options.only_files
        for number, file in enumerate((f for f in export.files.values() if only is None or f.name in only), 1):
            if came_with_a_chat(file):
                self._skip(Skip(CAME_ALONG), file)
            elif reader := self._recognise(file, generic=False):
                yield from self._read(file, reader)
            else:
                loose.append(file)
            if number % 200 == 0:
                yield Progress(STAGE, self.spool.added)
        guides = [file for file in loose if is_guide(file) and not export.is_lone_file]
        yield from self._take_loose([file for file in loose if export.is_lone_file or not is_guide(file)])
        if not self._is_narrowed:
            self.companions |= {guide.name for guide in self.tally.came_with_data(guides)}
        yield from self._take_loose(guides)
        self.tally.unknown = [file for file in self.tally.unknown if not self._is_companion(file)]

    def _take_loose(self, files: list[ExportFile]) -> Work[None]:
        for file in files:
            if self._is_companion(file):
                self._skip(Skip(CAME_ALONG), file)
            elif is_ignored(file):
                self._skip(Skip("hidden or ignored file"), file)
            elif reader := self._recognise(file, generic=True) or self._insisted_on(file) or self._by_column(file):
                yield from self._read(file, reader)
            else:
                self._skip(Skip(reason := _why_unread(file)), file)
                if reason in {HTML, NO_FORMAT}:
                    self.tally.unknown.append(file)

    @property
    def _is_narrowed(self) -> bool:
        """The user has said which files are wanted, so the others are not missed."""
        adapter = (self.options.adapter or "").lower()
        return adapter not in {"", *FAMILIES} or self.options.only_files is not None

    def _recognise(self, file: ExportFile, *, generic: bool) -> Reader | None:
        """Every service's reader is asked, so that `--adapter` never turns a chat into somebody's note."""
        if not file.size or MEDIA.search(file.suffix) or (generic and file.suffix in {".html", ".htm"}):
            return None
        insisted = self._insisted_on(file)
        if not generic and self._is_taken_whole(file):
            return None
        for reader in installed()[0]:
            if reader.generic == generic and (reader in self.readers or not (generic or insisted)):
                with self._guarding(file, reader):
                    if reader.recognises(file):
                        return reader
                    continue
                break
        return None

    def _is_taken_whole(self, file: ExportFile) -> bool:
        """`--as-document` for one file also overrules a reader that takes it for a chat."""
        asked = self.options.as_document and file.export.is_lone_file
        return asked and any(reader.recognises(file) for reader in self.readers if reader.name in DOCUMENT_READERS)

    def _insisted_on(self, file: ExportFile) -> Reader | None:
        named = self.options.adapter and self.options.adapter.lower() not in FAMILIES
        return self.readers[0] if named and file.export.is_lone_file else None

    def _by_column(self, file: ExportFile) -> Reader | None:
        """In a folder, a table that has the column which the user has named."""
        column = (self.options.speaker_column or NO_COLUMN).lower()
        if column == NO_COLUMN or column.rpartition(".")[2] not in file.head[:4096].lower():
            return None
        return next((reader for reader in self.readers if reader.name == TABLE_READERS.get(file.suffix)), None)

    def _is_companion(self, file: ExportFile) -> bool:
        parts = file.name.split("/")
        names = {".", *("/".join(parts[:end]) for end in range(1, len(parts) + 1))}
        return not file.export.is_lone_file and not names.isdisjoint(self.companions)

    def _read(self, file: ExportFile, reader: Reader) -> Work[None]:
        wanted = reader in self.readers
        if not wanted:
            self._skip(Skip(f"{reader.name} file, left out by --adapter"), file)
        used, lost = self.used[reader.name], self.skipped[UNKNOWN] + self.skipped[DAMAGED]
        kind = reader.name
        with self._guarding(file, reader):
            if wanted and (encoding := file.guessed_encoding):
                self._note(Caution(f"{file.name} is read as {encoding}. If it looks wrong, save it as UTF-8."), file)
            for number, item in enumerate(reader.read(file, self.options)):
                if isinstance(item, Entry):
                    if wanted:
                        self._add(item, file, reader)
                        kind = item.source_type or reader.name
                elif isinstance(item, Companion):
                    self.companions.add(item.name)
                elif wanted:
                    self._note(item, file)
                if number % REPORT_EVERY == 0:
                    yield Progress(STAGE, self.spool.added)
        if self.used[reader.name] > used:
            is_document = kind in DOCUMENT_TYPES and self.used[reader.name] == used + 1
            (self.tally.documents if is_document else self.tally.with_messages).append(file)
        elif self.skipped[UNKNOWN] + self.skipped[DAMAGED] > lost and not self.tally.accounts_for(file):
            problem = f"No record in {file.name} has the shape that the {reader.name} reader expects."
            self._count_failure(file, reader, UnreadableExport(problem, hint=EXPORT_AGAIN))

    def _count_failure(self, file: ExportFile, reader: Reader, problem: UnreadableExport) -> None:
        if reader in self.readers:
            self.tally.failed[file] = problem
            self.tally.failed_exports += [file] * (not reader.generic and not isinstance(problem, UnreadConversation))

    def _note(self, item: Skip | Caution | Card, file: ExportFile) -> None:
        if isinstance(item, Skip):
            self._skip(item, file)
        elif isinstance(item, Card):
            self.cards[item] = self.tally.address_books[file] = None
        elif item.text not in self.warnings:
            self.warnings.append(item.text)

    def _add(self, entry: Entry, file: ExportFile, reader: Reader) -> None:
        if len(entry.text) > limits.MESSAGE_CHARACTERS:
            raise too_long(file, entry.line, limits.MESSAGE_CHARACTERS)
        text = stored_text(entry.text)
        if not text:
            self._skip(Skip(NO_TEXT, entry.line), file)
            return
        self.used[reader.name] += 1
        if self.since and entry.time and entry.time < self.since[: max(10, len(entry.time))]:
            self._skip(Skip(TOO_EARLY, entry.line), file)
            return
        if "\ufffd" in text and not self.garbled:
            self.garbled.append(place(file, entry.line))
        if entry.time is None:
            self.undated[entry.source_type or reader.name] += 1
        self.spool.add(entry, text, file.name, reader.name)

    def _skip(self, skip: Skip, file: ExportFile) -> None:
        if skip.earlier:
            self.spool.withdraw(skip.earlier)
        if skip.count:
            self.skipped[skip.reason] += skip.count
            places = self.places.setdefault(skip.reason, [])
            if len(places) < PLACES_PER_REASON and (where := storable(place(file, skip.line))) not in places[-1:]:
                places.append(where)

    @contextmanager
    def _guarding(self, file: ExportFile, reader: Reader) -> Iterator[None]:
        """A damaged file is left out whole, and the others are still read."""
        before, used, undated = self.spool.added, self.used[reader.name], dict(self.undated)
        try:
            yield
        except Exception as error:
            problem = _as_problem(error, file, reader)
            if problem is None:
                raise
            self.spool.take_back(before)
            self.used[reader.name], self.undated = used, Counter(undated)
            if all(known.message != problem.message for known in self.problems):
                self.problems.append(problem)
                self._skip(Skip(REFUSALS.get(type(problem), "unreadable file")), file)
                self._count_failure(file, reader, problem)

    def preview(self, path: Path) -> Preview:
        if not (+self.used or self.cards):
            raise self.problems[0] if self.problems else self._nothing_found(path)
        if not (self.options.partial or self.options.adapter or self._is_narrowed) and (
            missed := self.tally.missed_data()
        ):
            raise self._data_skipped(path, missed)
        if repeats := self.spool.seal():
            self.skipped[REPEAT] += repeats
        speakers = self.spool.speakers
        first, last = self.spool.span()
        return Preview(
            adapter="+".join(name for name, _ in (+self.used).most_common()) or "vcard",
            contacts=len(self.cards),
            messages=sum(speaker.messages for speaker in speakers),
            first=first,
            last=last,
            speakers=[SpeakerCount(speaker.name, speaker.messages, speaker.is_owner) for speaker in speakers],
            conversations=self.spool.conversations(),
            samples=self.spool.samples(frozenset(speaker.name for speaker in speakers if speaker.is_owner), SAMPLES),
            skipped=dict(self.skipped.most_common()),
            skipped_places=self.places,
            warnings=[storable(warning) for warning in self._all_warnings()],
        )

    def _all_warnings(self) -> Iterator[str]:
        hints = {""}
        for problem in self.problems:
            hint = problem.hint if type(problem) in REFUSALS and problem.hint not in hints else ""
            hints.add(hint)
            yield f"{problem.message} It was left out. {hint}".rstrip()
        if (unknown := self.tally.unknown_worth_a_warning()) and not self._is_narrowed:
            yield f"Left out {counted(len(unknown), 'file')} of no known format, such as {unknown[0].name}."
        if self.skipped[DAMAGED]:
            yield f"Left out {counted(self.skipped[DAMAGED], 'damaged line')}, from {self.places[DAMAGED][0]} on."
        if self.garbled:
            yield f"Some characters are damaged and show as \ufffd, first in {self.garbled[0]}."
        undated = sum(count for kind, count in self.undated.items() if kind not in DOCUMENT_TYPES)
        if self.since and self.undated:
            yield f"--since cannot judge {counted(self.undated.total(), 'message')} without a date, so they stay in."
        elif 0 < undated < self.spool.added:
            yield f"No time can be read for {counted(undated, 'message')}; undated ones come last."
        yield from self.warnings

    def _data_skipped(self, path: Path, missed: list[ExportFile]) -> SkippedData:
        read = [*self.tally.with_messages, *self.tally.documents, *self.tally.address_books]
        problem = self.tally.failed.get(missed[0])
        cause = problem.message if problem else f"{missed[0].name} is of no known format."
        more = f" and {counted(len(read) - 1, 'other file')}" if len(read) > 1 else ""
        return SkippedData(
            f"The data in {path.name or path} cannot be read, only {read[0].name}{more}: {cause}",
            hint=f"{problem.hint if problem else LIST_OF_FORMATS} To import what can be read, pass --partial.",
        )

    def _nothing_found(self, path: Path) -> UnreadableExport:
        if self.skipped[DAMAGED]:
            return UnreadableExport(f"No message can be read: {self.places[DAMAGED][0]} is damaged.", hint=EXPORT_AGAIN)
        skipped = "; ".join(f"{reason}: {count:,}" for reason, count in self.skipped.most_common(3))
        reader = f" that the {self.options.adapter} reader knows" if self.options.adapter else ""
        usual = "Export it again, as JSON." if self.skipped[HTML] else LIST_OF_FORMATS
        hint = self.warnings[-1] if self.warnings else usual
        problem = f"{path.name or path} holds no messages{reader}" + (f" ({skipped})." if skipped else ".")
        if unknown := self.tally.unknown_data:
            largest = max(unknown, key=lambda file: file.size)
            problem += "" if largest.export.is_lone_file else f" No reader knows {largest.name}."
        return NoMessages(problem, hint=hint)


def _why_unread(file: ExportFile) -> str:
    if MEDIA.search(file.suffix):
        return "media file"
    return HTML if file.suffix in {".html", ".htm"} else NO_FORMAT if file.size else "empty file"


def _as_problem(error: Exception, file: ExportFile, reader: Reader) -> UnreadableExport | None:
    """None for a failure that concerns the whole import."""
    if isinstance(error, LikenessError):
        return error if isinstance(error, UnreadableExport) and not isinstance(error, PastLimit) else None
    if isinstance(error, sqlite3.Error | MemoryError):
        return None
    if isinstance(error, OSError) and error.strerror:
        return cannot_read(file, error)
    if isinstance(error, zipfile.BadZipFile | zlib.error | EOFError):
        return UnreadableExport(f"{file.name} is damaged inside its zip.", hint=EXPORT_AGAIN)
    if isinstance(error, NotImplementedError):
        return UnreadableExport(f"{file.name} is packed in a way that cannot be read.", hint="Unpack the zip first.")
    problem = f"{file.name} does not have the shape that the {reader.name} reader expects ({type(error).__name__})."
    return UnreadableExport(problem, hint=EXPORT_AGAIN)


def checked_since(text: str | None) -> str | None:
    if text is None:
        return None
    since = timestamp({4: f"{text}-01-01", 7: f"{text}-01"}.get(len(text), text))
    if since is None:
        raise BadInput(f"{text} is not a date that --since can use.", hint="Write it as 2024-03-14.")
    return since.removesuffix("+00:00")
