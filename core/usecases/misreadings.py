"""Find what an earlier release stored as the persona's own writing, though today's readers would not."""

import posixpath
import shlex
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import LikenessError, Problem
from likeness.core.base.message import OWNER, PERSONA, Message
from likeness.core.base.progress import Progress, Work
from likeness.core.base.text import counted
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.originals import find_source, originals, source_entries
from likeness.core.readers.errors import UnclearSpeakers
from likeness.core.readers.export import Export, ExportFile
from likeness.core.readers.options import NO_COLUMN, ReadOptions
from likeness.core.readers.preview import Preview
from likeness.core.readers.reading import read_export
from likeness.core.readers.registry import installed
from likeness.core.readers.row_speakers import reads_like_talk
from likeness.core.readers.tally import is_guide
from likeness.core.readers.times import timestamp
from likeness.core.readers.turn_taking import find_conversation
from likeness.core.sources.corrections import correcting, load_corrections
from likeness.core.sources.store import SourceEntry
from likeness.core.usecases.borrowed_words import SOURCE_TYPES, Borrowed, borrowed

STAGE = "Looking for what was misread"
TABLES = ("csv", "json", "jsonl")
ROWS_JUDGED = 200
MOST_NAMED = 3


@dataclass(frozen=True)
class _Finding:
    """`name` is the file's, as the gate lets it through. `id` is that of a document, which can be forgotten alone."""

    name: str
    id: str = ""
    is_sure: bool = True


def could_be_misread(message: Message, export: Preview) -> bool:
    """Whether `doctor` might name it. If it is imported again as it is, the user has vouched for it."""
    if borrowed(message) or (message.is_document and export.messages == 1):  # Alone, a note has no folder to tell by.
        return True
    if not message.is_document:
        return message.source_type in TABLES and [speaker.name for speaker in export.speakers] == [OWNER]
    return is_guide(_as_file(message)) or is_a_chat(message)


def vouch_for(dataset: Dataset, ids: Collection[str]) -> None:
    if ids:
        with correcting(dataset) as corrections:
            corrections.vouched.update(ids)


def find_misreadings(dataset: Dataset) -> Work[list[Problem]]:
    problems: list[Problem] = []
    with Catalog(dataset) as catalog:
        for number, entry in source_entries(dataset, catalog.database).items():
            if not entry.speakers_checked:
                problems += yield from _Import(catalog, number, entry).examine()
    return problems


def _as_file(message: Message) -> ExportFile:
    with closing(Export(Path(posixpath.basename(message.source_file) or "note"), message.content.encode())) as export:
        return next(iter(export.files.values()))


def is_a_chat(document: Message) -> bool:
    file = _as_file(document)
    for reader in (reader for reader in installed()[0] if reader.family == "chat_export" and not reader.generic):
        with suppress(Exception):  # A stranger's plug-in must not stop the check.
            if reader.recognises(file):
                return True
    return bool(find_conversation(document.content))


class _Import:
    def __init__(self, catalog: Catalog, number: int, entry: SourceEntry) -> None:
        self.catalog, self.dataset, self.number, self.entry = catalog, catalog.dataset, number, entry
        self.vouched = load_corrections(self.dataset).vouched
        self.label = catalog.database.execute("SELECT label FROM sources WHERE number = ?", (number,)).fetchone()[0]
        self.path = Path(entry.source)
        self.is_there = self.path.exists() and entry.origin == self.dataset.keyed_hash(
            "origin", str(self.path.resolve())
        )

    def examine(self) -> Work[list[Problem]]:
        chats, guides = yield from self._documents()
        tables = yield from self._tables()
        others = yield from self._borrowed({chat.id for chat in chats})
        return [*self._problems(chats, guides, tables), *(self._lent(kind, found) for kind, found in others.items())]

    def _borrowed(self, named: set[str]) -> Work[dict[Borrowed, list[_Finding]]]:
        query = (
            "SELECT seq, source_file FROM messages WHERE source = ? AND role = ? AND content NOT NULL "
            f"AND source_type IN ({','.join('?' * len(SOURCE_TYPES))})"
        )
        names = dict(self.catalog.database.execute(query, (self.number, PERSONA, *SOURCE_TYPES)))
        found = defaultdict(list)
        for done, (seq, message) in enumerate(originals(self.dataset, self.catalog.database, names)):
            if done % ROWS_JUDGED == 0:
                yield Progress(STAGE, done, len(names))
            if message.id not in self.vouched and message.id not in named and (kind := borrowed(message)):
                found[kind].append(_Finding(names[seq] if message.is_document else message.id[:12], message.id))
        return found

    def _lent(self, kind: Borrowed, found: list[_Finding]) -> Problem:
        """Nothing need be removed first. A template is only suspected, and has nobody's views in it."""
        where = "" if self._shown_path() else ", with the path of its export"
        return Problem(
            f"The source {self.label} holds, as the persona's own words, {len(found):,} {kind.value[len(found) > 1]}: "
            f"{_names(found)}.",
            f"To mend that, import it again: `{self._ingest()} --build`{where}. If the export is gone, "
            f"`likeness forget --message {found[0].id[:12]} --slug {self.dataset.slug}` removes "
            + ("it." if len(found) == 1 else "the first."),
            harmless=kind is Borrowed.TEMPLATE,
        )

    def _documents(self) -> Work[tuple[list[_Finding], list[_Finding]]]:
        query = (
            "SELECT seq, source_file FROM messages WHERE is_document AND source = ? AND role = ? AND content NOT NULL"
        )
        names = dict(self.catalog.database.execute(query, (self.number, PERSONA)))
        chats, guides, writings = [], [], []
        for done, (seq, message) in enumerate(originals(self.dataset, self.catalog.database, names)):
            yield Progress(STAGE, done, len(names), "documents")
            finding = _Finding(names[seq], message.id)
            if message.id in self.vouched:
                continue
            if is_a_chat(message):
                chats.append(finding)
            elif is_guide(_as_file(message)) and "/" in message.conversation_id:  # Not one that was imported alone.
                guides.append(finding)
            else:
                writings.append(finding.name)
        # Among the persona's own notes, a README is theirs too.
        folders = {folder for name in writings for folder in Path(name).parents}
        return chats, [guide for guide in guides if Path(guide.name).parent not in folders]

    def _tables(self) -> Work[list[_Finding]]:
        query = (
            "SELECT source_file, seq, id, speaker, role FROM messages WHERE source = ? AND source_type IN (?, ?, ?) "
            "AND content NOT NULL"
        )
        seqs, settled = defaultdict[str, list[int]](list), set[str]()
        for name, seq, id_, speaker, role in self.catalog.database.execute(query, (self.number, *TABLES)):
            if speaker != OWNER or role != PERSONA or id_ in self.vouched:
                settled.add(name)
            elif len(seqs[name]) < ROWS_JUDGED:
                seqs[name].append(seq)
        found = []
        for name in (name for name in seqs if name not in settled and len(seqs[name]) > 1):
            rows = [message for _, message in originals(self.dataset, self.catalog.database, seqs[name])]
            has_speakers = yield from self._has_speakers(rows[0].source_file)
            if has_speakers:
                found.append(_Finding(name))
            elif has_speakers is None and reads_like_talk(
                [r.content for r in rows], [timestamp(r.timestamp) for r in rows]
            ):
                found.append(_Finding(name, is_sure=False))
        return found

    def _has_speakers(self, name: str) -> Work[bool | None]:
        """Other columns were never stored, so only the table itself can tell. None if it cannot be read."""
        if not self.is_there:
            return None
        try:
            with (yield from read_export(self.path, ReadOptions(only_files=frozenset([name])))) as reading:
                return len(reading.preview.speakers) > 1
        except UnclearSpeakers:
            return True
        except (LikenessError, OSError):
            return None

    def _problems(self, chats: list[_Finding], guides: list[_Finding], tables: list[_Finding]) -> Iterator[Problem]:
        if chats:
            yield Problem(
                f"The source {self.label} holds {counted(len(chats), 'chat')} read as the persona's own writing, "
                f"with everyone's words in it: {_names(chats)}.",
                f"{self._way_back(chats)} Add --persona-name if the chat has another name for them. "
                "If they wrote all of a file, import that alone with --as-document instead.",
            )
        if guides:
            yield Problem(
                f"The source {self.label} holds {_names(guides)}, which came with an export, as the persona's "
                "writing. The export's data may be missing.",
                f"{self._way_back(guides)} If the persona wrote it, import that file alone instead.",
                harmless=True,
            )
        if tables:
            is_sure = any(table.is_sure for table in tables)
            yield Problem(
                f"The source {self.label} gives the persona every row of {_names(tables)}, "
                + ("where a column tells several speakers apart." if is_sure else "which reads like a conversation."),
                f"{self._way_back(tables)} If the persona wrote every row, import that table again with "
                f"--speaker-column {NO_COLUMN} instead.",
                harmless=not is_sure,
            )

    def _way_back(self, findings: list[_Finding]) -> str:
        """A few documents go alone, so that the rest of their source keeps its claims and decisions."""
        slug = f"--slug {self.dataset.slug}"
        imports = find_source(self.dataset, self.catalog.database, self.label).values()
        is_whole = sum(entry.lines for entry in imports) == len(findings)
        if is_whole or len(findings) > MOST_NAMED or not findings[0].id:
            steps = [f"likeness source remove {shlex.quote(self.label)} {slug}"]
        else:
            steps = [f"likeness forget --message {finding.id[:12]} {slug}" for finding in findings]
        first = " and ".join(f"`{step}`" for step in steps)
        where = (
            ""
            if self._shown_path()
            else f", with the path of {self.catalog.gate.clear(self.entry.source) or 'its export'}"
        )
        return f"To import it again, run {first}, and then `{self._ingest()} --build`{where}."

    def _ingest(self) -> str:
        return f"likeness ingest --slug {self.dataset.slug} --source {self._shown_path() or 'PATH'}"

    def _shown_path(self) -> str:
        """Empty if the export has moved, or if its path holds something private."""
        path = str(self.path.absolute())
        return shlex.quote(path) if self.is_there and self.catalog.gate.clear(path) == path else ""


def _names(findings: list[_Finding]) -> str:
    more = f" and {len(findings) - MOST_NAMED:,} more" if len(findings) > MOST_NAMED else ""
    return ", ".join(finding.name for finding in findings[:MOST_NAMED]) + more
