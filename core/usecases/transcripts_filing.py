"""File the transcripts that a survey found. If it is stopped, the next sync goes on from there."""

from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from likeness.core.base.dataset import Dataset
from likeness.core.base.files import read_json
from likeness.core.base.inventory import save_listed
from likeness.core.base.message import OWNER
from likeness.core.base.progress import Progress, Work
from likeness.core.base.text import counted
from likeness.core.readers.reading import Reading
from likeness.core.research import adding
from likeness.core.research.storing import stage
from likeness.core.usecases.ingest import ingest
from likeness.core.usecases.transcripts import Batch, FileNote, Survey, Synced, conversations
from likeness.core.usecases.transcripts_text import MaskedChat
from likeness.core.wiki.research_wiki import open_wiki


@dataclass
class Filed:
    """`sources` are the labels of new imports, or the paths of new raw files. `turns` are those that were stored."""

    transcripts: int = 0
    turns: int = 0
    sources: list[str] = field(default_factory=list)
    exposed_exports: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        if not self.turns:
            return "Nothing was new."
        return f"Filed {counted(self.turns, 'turn')} of {counted(self.transcripts, 'transcript')}."


def file_transcripts(found: Survey, only: Collection[str] | None = None) -> Work[Filed]:
    """Those that are ready, or of them the ones with these ids. A dataset's vectors are a step of their own."""
    filed = Filed()
    for batch in found.batches:
        chosen = [t.id for t in batch.transcripts if t.is_ready and (only is None or t.id in only)]
        if chosen and batch.reading:
            if isinstance(found.subject, Path):
                yield from _into_wiki(found, found.subject, batch, batch.reading, chosen, filed)
            else:
                yield from _into_dataset(found, found.subject, batch, batch.reading, chosen, filed)
            filed.transcripts += len(chosen)
        _note_files(found, batch, {*chosen, *(t.id for t in batch.transcripts if t.status == "unchanged")})
    return filed


def _into_dataset(
    found: Survey, dataset: Dataset, batch: Batch, reading: Reading, chosen: list[str], filed: Filed
) -> Work[None]:
    """The user's prompts are the persona's, and the agent's answers are not."""
    others = frozenset(transcript.id for transcript in batch.transcripts).difference(chosen)
    report = yield from ingest(dataset, reading, frozenset([OWNER]), others, batch.agent)
    _note_turns(found, batch, chosen)
    filed.turns += report.messages
    filed.sources += filter(None, [report.source])
    filed.exposed_exports += [version for version in report.exposed_exports if version not in filed.exposed_exports]


def _into_wiki(
    found: Survey, base: Path, batch: Batch, reading: Reading, chosen: list[str], filed: Filed
) -> Work[None]:
    """Raw files never change, so the turns that a transcript has gained get one of their own."""
    chats = conversations(reading)
    for done, chat in enumerate(chosen):
        yield Progress("Filing", done, len(chosen), "transcripts")
        with found.home.writing():
            earlier = set(read_json(found.notes_path, Synced).turns.get(found.home.keyed_hash("chat", chat), ()))
            if positions := [
                n for n, mark in enumerate(batch.marks[chat]) if found.options.again or mark not in earlier
            ]:
                wiki = open_wiki(base)
                staged = stage(wiki, MaskedChat(found.home, chats[chat], wiki.gate).material(batch.agent, positions))
                added = adding.commit(wiki, (yield from adding.read_source(wiki, staged)))
                _note_turns(found, batch, [chat])
                filed.turns += len(positions) * added.stored
                filed.sources += [added.raw] * added.stored


def _note_turns(found: Survey, batch: Batch, chats: list[str]) -> None:
    with found.home.writing():
        notes = read_json(found.notes_path, Synced)
        for chat in chats:
            key = found.home.keyed_hash("chat", chat)
            notes.turns[key] = list(dict.fromkeys([*notes.turns.get(key, ()), *batch.marks[chat]]))
        save_listed(found.home, found.notes_path, notes)


def _note_files(found: Survey, batch: Batch, dealt_with: set[str]) -> None:
    """A file is not read again until it changes, unless something in it is still to be filed."""
    done = {key: held for key in batch.stamps if (held := batch.held.get(key, set())) <= dealt_with}
    if done:
        with found.home.writing():
            notes = read_json(found.notes_path, Synced)
            notes.files |= {key: FileNote(stamp=batch.stamps[key], transcripts=len(held)) for key, held in done.items()}
            save_listed(found.home, found.notes_path, notes)
