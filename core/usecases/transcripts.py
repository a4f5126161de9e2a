"""Find the transcripts of coding agents, and tell which are new to a dataset or a research wiki. Nothing is stored."""

import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from datetime import datetime
from fnmatch import fnmatch
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import BadInput
from likeness.core.base.files import read_json
from likeness.core.base.message import OWNER, Message
from likeness.core.base.progress import Progress, Work
from likeness.core.base.text import counted
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared
from likeness.core.privacy.gate import Gate
from likeness.core.readers.errors import NoMessages, UnreadableExport
from likeness.core.readers.export import Export
from likeness.core.readers.intake import checked_since
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.reading import Reading, read_export
from likeness.core.readers.registry import agent_folders, installed
from likeness.core.usecases.transcripts_text import MaskedChat
from likeness.core.wiki.research_wiki import open_wiki

Status = Literal["new", "grown", "live", "unchanged"]
LIVE_MINUTES = 60


@dataclass(frozen=True)
class SyncOptions:
    """`leave_out` holds parts of paths, or patterns. `again` sets aside what earlier syncs noted."""

    agents: Sequence[str] = ()
    leave_out: Sequence[str] = ()
    since: str | None = None
    live_minutes: int = LIVE_MINUTES
    again: bool = False


class FileNote(BaseModel):
    stamp: str
    transcripts: int


class Synced(BaseModel):
    """What earlier syncs dealt with, all under keyed hashes: files by path, and the turns of each conversation."""

    files: dict[str, FileNote] = {}
    turns: dict[str, list[str]] = {}


@dataclass(frozen=True)
class Transcript:
    """One conversation. `id` is the same wherever it is filed."""

    id: str
    agent: str
    title: Cleared
    status: Status
    last_active: str
    turns: int
    new_turns: int

    @property
    def is_ready(self) -> bool:
        return self.status in ("new", "grown")


@dataclass
class Batch:
    """The changed files of one folder. `stamps` and `held` are by the key of a file, and `marks` by transcript."""

    agent: str
    stamps: dict[str, str]
    reading: Reading | None = None
    transcripts: list[Transcript] = field(default_factory=list)
    held: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    marks: dict[str, list[str]] = field(default_factory=dict)


@dataclass
class Survey:
    """Close it to drop the temporary copies. `home` is where the subject keeps its decisions and its notes."""

    subject: Dataset | Path
    home: Dataset
    options: SyncOptions
    batches: list[Batch] = field(default_factory=list)
    folders: int = 0
    in_unchanged_files: int = 0
    warnings: list[str] = field(default_factory=list)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for batch in self.batches:
            if batch.reading:
                batch.reading.close()

    def __str__(self) -> str:
        counts = ", ".join(f"{count:,} {status}" for status, count in self.counts.items() if count)
        if not counts:
            return f"Found no transcripts in {counted(self.folders, 'usual folder')} of coding agents."
        return f"Found {counted(sum(self.counts.values()), 'transcript')}: {counts}."

    @property
    def transcripts(self) -> list[Transcript]:
        """All but the unchanged, the oldest first."""
        found = (t for batch in self.batches for t in batch.transcripts if t.status != "unchanged")
        return sorted(found, key=lambda transcript: transcript.last_active)

    @property
    def ready(self) -> list[Transcript]:
        return [transcript for transcript in self.transcripts if transcript.is_ready]

    @property
    def counts(self) -> dict[str, int]:
        found = Counter[str](transcript.status for batch in self.batches for transcript in batch.transcripts)
        found["unchanged"] += self.in_unchanged_files
        return {status: found[status] for status in ("new", "grown", "live", "unchanged")}

    @property
    def notes_path(self) -> Path:
        return self.home.review / "synced.json"


def check_options(options: SyncOptions) -> None:
    checked_since(options.since)
    if not all(options.leave_out):
        raise BadInput("An empty --leave-out would leave out everything.", hint="Give a part of a path.")
    known = sorted(reader.name for reader in installed()[0] if reader.usual_folders)
    if unknown := [name for name in options.agents if name not in known]:
        raise BadInput(f"Likeness knows no agent {unknown[0]}.", hint=f"Use one of: {', '.join(known)}.")


def survey(subject: Dataset | Path, options: SyncOptions) -> Work[Survey]:
    check_options(options)
    folders = agent_folders(Path.home())
    wanted = {agent: paths for agent, paths in folders.items() if agent in options.agents or not options.agents}
    if isinstance(subject, Path):
        wiki = open_wiki(subject)
        return (yield from _Surveyor(Survey(subject, wiki.raw.dataset, options), wiki.gate).look_in(wanted))
    with Catalog(subject) as catalog:
        return (yield from _Surveyor(Survey(subject, subject, options), catalog.gate).look_in(wanted))


def conversations(reading: Reading) -> dict[str, list[Message]]:
    chats = defaultdict(list)
    for message in reading.messages(frozenset([OWNER])):
        chats[message.conversation_id].append(message)
    return chats


class _Surveyor:
    def __init__(self, found: Survey, gate: Gate) -> None:
        self.found, self.gate, self.options = found, gate, found.options
        self.hashed = found.home.keyed_hash
        self.synced = Synced() if found.options.again else read_json(found.notes_path, Synced)
        self.live_from = time.time() - 60 * found.options.live_minutes

    def look_in(self, folders: dict[str, list[Path]]) -> Work[Survey]:
        try:
            for agent, folder in ((agent, path) for agent, paths in folders.items() for path in paths):
                yield Progress("Looking for transcripts")
                self.found.folders += 1
                try:
                    yield from self._read(agent, folder)
                except UnreadableExport as problem:
                    self._warn(agent, problem.message)
        except BaseException:
            self.found.close()
            raise
        return self.found

    def _read(self, agent: str, folder: Path) -> Work[None]:
        batch, keys, touched = Batch(agent, {}), {}, {}
        with closing(Export(folder)) as export:
            paths = {name: file.path for name, file in export.files.items() if file.path}
        for name, path in paths.items():
            if any(fnmatch(path.as_posix(), f"*{part}*") for part in self.options.leave_out):
                continue
            stats = [part.stat() for part in (path, path.with_name(f"{path.name}-wal")) if part.exists()]
            key = self.hashed("file", str(path))
            stamp = self.hashed(self.options.since or "", *(f"{s.st_size} {s.st_mtime_ns}" for s in stats))
            if (note := self.synced.files.get(key)) and note.stamp == stamp:
                self.found.in_unchanged_files += note.transcripts
            elif stats:
                keys[name], batch.stamps[key], touched[key] = key, stamp, max(s.st_mtime for s in stats)
        if not keys:
            return
        try:
            options = ReadOptions(agent, self.options.since, only_files=frozenset(keys))
            batch.reading = yield from read_export(folder, options)
        except NoMessages:
            self.found.batches.append(batch)
            return
        self.found.batches.append(batch)
        chats = conversations(batch.reading)
        places = {chat: {keys.get(m.source_file, "") for m in turns} for chat, turns in chats.items()}
        for chat, files in places.items():
            for key in files:
                batch.held[key].add(chat)
        for warning in batch.reading.preview.warnings:
            self._warn(agent, warning)
        if batch.reading.preview.warnings:  # A file that could not be read is to be tried again.
            batch.stamps = {key: stamp for key, stamp in batch.stamps.items() if key in batch.held}
        for done, (chat, turns) in enumerate(chats.items()):
            yield Progress("Comparing", done, len(chats), "transcripts")
            active = max(touched.get(key, time.time()) for key in places[chat])
            shares_a_file = any(len(batch.held[key]) > 1 for key in places[chat])
            self._describe(batch, turns, min(active, _last_said(turns) or active) if shares_a_file else active)

    def _describe(self, batch: Batch, turns: list[Message], active: float) -> None:
        chat, marks = turns[0].conversation_id, self._marks(turns)
        filed = set(self.synced.turns.get(self.hashed("chat", chat), ()))
        new = len(set(marks) - filed)
        status: Status = "unchanged" if not new else "live" if active > self.live_from else "grown" if filed else "new"
        title = self.gate.clear(MaskedChat(self.found.home, turns, self.gate).title if new else "")
        when = datetime.fromtimestamp(active).astimezone().isoformat(timespec="seconds")
        batch.transcripts.append(Transcript(chat, batch.agent, title, status, when, len(turns), new))
        batch.marks[chat] = marks

    def _marks(self, turns: list[Message]) -> list[str]:
        """None rests on a turn's words: a research wiki's hashes have no secret key, and could be guessed."""
        seen, marks = Counter[str](), []
        for turn in turns:
            seen[about := f"{turn.speaker} {turn.timestamp} {len(turn.content)}"] += 1
            marks.append(self.hashed("turn", about, str(seen[about]))[:12])
        return marks

    def _warn(self, agent: str, warning: str) -> None:
        self.found.warnings.append(self.gate.clear(f"{agent}: {warning}"))


def _last_said(turns: list[Message]) -> float | None:
    """A database holds many conversations, so its own time says little about one of them."""
    return max((datetime.fromisoformat(t.timestamp).timestamp() for t in turns if t.timestamp), default=None)
