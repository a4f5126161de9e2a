"""Find the chats in an export that an earlier release stored as one document, or as a table that it misread."""

import posixpath
import shlex
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from likeness.core.base.batches import batched
from likeness.core.base.message import OWNER, Message
from likeness.core.base.progress import Progress, Work
from likeness.core.base.spelling import composed
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.decisions import load_decisions
from likeness.core.privacy.originals import originals, source_entries
from likeness.core.privacy.rows import RowWriter
from likeness.core.readers.reading import Reading
from likeness.core.readers.same_chat import Mark, mark_of
from likeness.core.sources.corrections import load_corrections
from likeness.core.sources.identity import message_id
from likeness.core.usecases.misreadings import STAGE, TABLES, is_a_chat
from likeness.core.usecases.occurrences import Numbering

BATCH = 1000
TEXTS = (".txt", ".text", ".md", ".markdown", ".log")
DATA = (".csv", ".tsv", ".json", ".jsonl", ".ndjson")
OPENING = 8
PROBE_CHARACTERS = 30
FEW_FILES = 20
"""Up to so many are looked for under other names too."""
MARGIN_CHARACTERS = 1000


@dataclass
class MisreadFiles:
    """`ids` are the stored messages that the export replaces, and `sources` says where each of its chats lay.

    Files that are `held_back` are not imported, since what the user hid in them would show again.
    """

    ids: set[str] = field(default_factory=set)
    sources: dict[str, int] = field(default_factory=dict)
    held_back: set[str] = field(default_factory=set)
    warnings: list[str] = field(default_factory=list)


@dataclass
class _File:
    """Of the export. `new` has the speaker of each message that is not stored, and `known` the ids of the others."""

    name: str
    chats: set[str] = field(default_factory=set)
    speakers: set[str] = field(default_factory=set)
    opening: list[Message] = field(default_factory=list)
    new: dict[Mark, str] = field(default_factory=dict)
    known: set[str] = field(default_factory=set)
    times: set[str] = field(default_factory=set)


def find_misread_files(
    catalog: Catalog, reading: Reading, leave_out: frozenset[str], numbering: Numbering
) -> Work[MisreadFiles]:
    search = _Search(catalog)
    endings = TEXTS * bool(search.documents) + DATA * bool(search.tables)
    files: dict[str, _File] = {}
    for batch in batched(numbering.with_ids(reading.messages(frozenset(), leave_out)) if endings else (), BATCH):
        yield Progress(STAGE)
        batch = [m for m in batch if not m.is_document and m.source_file.lower().endswith(endings)]
        stored = RowWriter(catalog.database).existing(message.id for message in batch)
        for message in batch:
            _note(files.setdefault(message.source_file, _File(message.source_file)), message, message.id in stored)
    for file in files.values():
        yield Progress(STAGE)
        if file.name.lower().endswith(TEXTS):
            search.among_documents(file, any_name=len(files) <= FEW_FILES)
        elif file.new:
            search.among_tables(file, any_name=len(files) <= FEW_FILES)
    return search.found


def _note(file: _File, message: Message, is_stored: bool) -> None:
    file.chats.add(message.conversation_id)
    file.speakers.add(message.speaker)
    if file.name.lower().endswith(TEXTS):
        file.opening += [message] * (len(file.opening) < OPENING)
    elif is_stored:
        file.known.add(message.id)
    else:
        file.new[mark_of(message.timestamp, message.content)] = message.speaker
        file.times.update(filter(None, [message.timestamp]))


def _name(path: str) -> str:
    return composed(posixpath.basename(path))


def _probe(message: Message) -> str:
    return message.content.partition("\n")[0][:PROBE_CHARACTERS].strip()


class _Search:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog, self.dataset, self.found = catalog, catalog.dataset, MisreadFiles()
        entries, corrections = source_entries(self.dataset, catalog.database), load_corrections(self.dataset)
        self.unchecked = ",".join(str(number) for number, entry in entries.items() if not entry.speakers_checked)
        self.documents: defaultdict[str, dict[int, int]] = defaultdict(dict)
        self.tables: defaultdict[tuple[int, str], list[int]] = defaultdict(list)
        rows = catalog.database.execute(
            f"SELECT seq, id, source, source_file, is_document FROM messages WHERE source IN ({self.unchecked}) "
            "AND (is_document OR source_type IN (?, ?, ?))",
            TABLES,
        )
        for seq, id_, source, name, is_document in rows:
            if id_ in corrections.superseded or id_ in corrections.vouched:
                continue
            if is_document:
                self.documents[_name(name)][seq] = source
            else:
                self.tables[source, name].append(seq)
        self.sources = {seq: source for named in self.documents.values() for seq, source in named.items()}

    def among_documents(self, file: _File, *, any_name: bool) -> None:
        seqs = set(self.documents.get(_name(self.catalog.gate.clear(file.name)), ()))
        if any_name and len(file.opening) > 1:
            query = "SELECT seq FROM messages WHERE is_document AND source_type = 'plaintext' AND instr(content, ?)"
            for message in file.opening[:2]:
                seqs |= {seq for (seq,) in self.catalog.database.execute(query, (_probe(message),))}
        for seq, document in originals(self.dataset, self.catalog.database, sorted(seqs & self.sources.keys())):
            start = _start_in(document.content, file.opening)
            if start is None or not is_a_chat(document):
                continue
            is_shortened = document.id != message_id(self.dataset, document, 0)
            if is_shortened or self._hides_any([document.id]):
                self._hold_back(file, f"forget --message {document.id[:12]}")
                continue
            self._replace(file, self.sources[seq], [document.id])
            if start > MARGIN_CHARACTERS:
                self.found.warnings.append(
                    f"{self.catalog.gate.clear(file.name)} replaces a chat that an earlier release misread, and "
                    "which began earlier. Import the older export too, to have all of it."
                )

    def among_tables(self, file: _File, *, any_name: bool) -> None:
        for (source, name), seqs in self.tables.items():
            is_namesake = _name(name) == _name(self.catalog.gate.clear(file.name))
            if not (is_namesake or any_name):
                continue
            rows = [row for _, row in originals(self.dataset, self.catalog.database, seqs)]
            if not (ids := _misread_rows(rows, file, is_namesake=is_namesake)):
                continue
            if self._hides_any(ids):
                (label,) = self.catalog.database.execute("SELECT label FROM sources WHERE number = ?", (source,))
                self._hold_back(file, f"source remove {shlex.quote(label[0])}")
            else:
                self._replace(file, source, ids)

    def _hides_any(self, ids: Collection[str]) -> bool:
        """By a decision that goes with an id. What is masked or withheld without one will be so again."""
        decisions = load_decisions(self.dataset)
        topics = decisions.topics
        decided = {key.partition(":")[0] for key, state in decisions.flags.items() if state != "keep"}
        decided |= {id_ for id_, state in topics.messages.items() if state != "keep"}
        return not decided.union(decisions.marks, topics.flags, topics.dropped).isdisjoint(ids)

    def _replace(self, file: _File, source: int, ids: Collection[str]) -> None:
        self.found.ids.update(ids)
        self.found.sources |= dict.fromkeys(file.chats, source)

    def _hold_back(self, file: _File, command: str) -> None:
        self.found.held_back.add(file.name)
        self.found.warnings.append(
            f"{self.catalog.gate.clear(file.name)} was left out. An earlier release misread it, and what you have "
            f"hidden or forgotten there would show again. Run `likeness {command} --slug {self.dataset.slug}`, "
            "import it again, and then hide or forget those parts anew."
        )


def _start_in(text: str, opening: list[Message]) -> int | None:
    """Where these messages begin, if the text has their speakers, and them in order as far as it goes."""
    places: list[int] = []
    for message in opening:
        at = text.find(_probe(message), places[-1] if places else 0)
        if at < 0:
            has_ended = len(places) > 1 and len(text) - places[-1] < MARGIN_CHARACTERS // 5
            return places[0] if has_ended else None
        if message.speaker != OWNER and message.speaker not in text:
            return None
        places.append(at)
    return places[0]


def _misread_rows(rows: list[Message], file: _File, *, is_namesake: bool) -> list[str]:
    """If the table is this file: its rows that come again with another speaker, time or text."""
    undated = {text for _, text in file.new} if any(not row.timestamp for row in rows) else set()

    def has_moved(row: Message) -> bool:
        mark = mark_of(row.timestamp, row.content)
        return file.new[mark] != row.speaker if mark in file.new else not row.timestamp and mark[1] in undated

    first, last = min(file.times, default=""), max(file.times, default="")
    others = [row for row in rows if row.id not in file.known]
    moved = {row.id for row in others if has_moved(row)}
    within = {row.id for row in others if first <= (row.timestamp or first) <= last}
    agreeing = len(moved) + len(rows) - len(others)
    if agreeing < min(2, len(rows)) or agreeing < (len(within - moved) if is_namesake else len(others) - len(moved)):
        return []
    if {row.speaker for row in rows} == {OWNER} and len(file.speakers) > 1:  # None of it was read rightly.
        return sorted(moved | within) if moved else []
    lines = {row.id for row in others if row.timestamp in file.times and _has_a_quote(row)}
    return sorted(moved | lines)


def _has_a_quote(row: Message) -> bool:
    return row.content.startswith((">", "&gt;")) or "\n>" in row.content or "\n&gt;" in row.content
