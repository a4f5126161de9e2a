"""A persona that lives in a kit's folder. Its files may have been edited, so they pass the privacy gate again."""

import codecs
import sqlite3
from array import array
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from likeness.core.base.errors import BadInput, Damaged, NotFound
from likeness.core.base.files import read_json
from likeness.core.base.progress import Progress, Work
from likeness.core.base.settings import Settings
from likeness.core.embedding.encoder import Encoder, open_encoder
from likeness.core.export.manifest import METADATA
from likeness.core.language.terms import EMPTY_WORDS
from likeness.core.language.words import words
from likeness.core.persona import layout
from likeness.core.persona.character import parse
from likeness.core.persona.chunks import LONGEST_CUE, Chunk
from likeness.core.persona.flat_index import AGAIN, read_index
from likeness.core.persona.memory import Memory, Persona
from likeness.core.persona.records import read_record, read_records, read_small_text
from likeness.core.persona.samples import Sample
from likeness.core.persona.withheld import Withheld
from likeness.core.privacy.cleared import Cleared
from likeness.core.privacy.standalone import Standalone, standalone_gate

SEARCHED, CHUNKS_READ = 60, 8
MOST_KEYWORDS = 40


class About(BaseModel):
    name: str = "this person"


class RagMetadata(BaseModel):
    embedding_model: str


class PromptSource(BaseModel):
    text: str
    message_ids: list[str]


def open_kit(folder: Path, settings: Settings) -> Work["KitPersona"]:
    folder = folder.expanduser()
    if not folder.exists():
        raise NotFound(f"There is no folder {folder}.", hint="Give a kit's folder, or --slug for a dataset.")
    for name in (layout.SYSTEM_PROMPT, layout.CHUNKS, layout.INDEX, layout.RAG_METADATA):
        if not (folder / name).is_file():
            raise BadInput(f"{folder} is not a kit: it has no {name}.", hint="Make one with `likeness generate`.")
    model = read_json(folder / layout.RAG_METADATA, RagMetadata).embedding_model
    encoder = yield from open_encoder(settings.model_copy(update={"embedding_model": model}))
    kit = KitPersona(folder, encoder)
    try:
        yield from kit.load(encoder)
    except BaseException:
        kit.close()
        raise
    return kit


class KitPersona(Persona):
    """It searches the FAISS index by meaning and the chunks by keyword, and writes nothing."""

    def __init__(self, folder: Path, encoder: Encoder) -> None:
        self.folder, self.encoder = folder, encoder
        self.gate = standalone_gate(Standalone(folder / ".likeness"))
        name = self.gate.clear(read_json(folder / METADATA, About).name)
        sources = {line.text: line.message_ids for line in self._optional(layout.PROMPT_SOURCES, PromptSource)}
        self.character = parse(self.gate, name, read_small_text(folder / layout.SYSTEM_PROMPT), sources)
        self.samples = self._optional(layout.SAMPLES, Sample)
        self._offsets = array("q")
        self._file = (folder / layout.CHUNKS).open("rb")
        self._keywords = sqlite3.connect(":memory:", check_same_thread=False)
        self._keywords.execute("CREATE VIRTUAL TABLE chunks USING fts5(text, content='', tokenize='porter unicode61')")

    def close(self) -> None:
        self._file.close()
        self._keywords.close()

    def load(self, encoder: Encoder) -> Work[None]:
        if self._file.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise Damaged(f"{self.folder / layout.CHUNKS} has been saved as UTF-16.", hint="Save it as UTF-8.")
        self._index, offset = read_index(self.folder / layout.INDEX), 0
        for number, line in enumerate(self._file, 1):
            if line.strip():
                if len(self._offsets) % 2_000 == 0:
                    yield Progress("Reading the kit", len(self._offsets), self._index.ntotal, "passages")
                text = read_record(line, Chunk, self.folder / layout.CHUNKS, number).text
                self._keywords.execute("INSERT INTO chunks (rowid, text) VALUES (?, ?)", (len(self._offsets), text))
                self._offsets.append(offset)
            offset += len(line)
        if (self._index.ntotal, self._index.d) != (len(self._offsets), encoder.dimensions):
            raise Damaged(f"The index of {self.folder} does not match its chunks or its model.", hint=AGAIN)

    def candidates(self, question: Cleared, withheld: Withheld) -> list[Memory]:
        """The chunks that either search puts first, cut into the persona's turns and ranked by closeness."""
        votes: Counter[int] = Counter()
        for rows in (self._by_meaning(question), self._by_keyword(question)):
            for rank, row in enumerate(rows):
                votes[row] += 10_000 // (rank + 5)
        chunks = (self._chunk(row) for row, _ in votes.most_common())
        allowed = (chunk for chunk in chunks if not withheld(chunk.text, chunk.message_ids))
        turns = [m for _, chunk in zip(range(CHUNKS_READ), allowed, strict=False) for m in self._memories(chunk)]
        turns = [memory for memory in turns if not withheld(memory.text)]
        scores = dict(zip(turns, self.closeness(question, turns), strict=True))
        return sorted(turns, key=lambda memory: -scores[memory])

    def latest_replies(self) -> Work[list[Sample]]:
        """A kit without a test set is tested on its samples, which the test then withholds."""
        yield Progress("Reading the test set")
        return self._optional(layout.TEST_SET, Sample) or self.samples

    def _optional(self, name: str, shape: type[Any]) -> list[Any]:
        return list(read_records(self.folder / name, shape)) if (self.folder / name).is_file() else []

    def _by_meaning(self, question: Cleared) -> list[int]:
        assert self.encoder
        _, rows = self._index.search(self.encoder.encode([question]), SEARCHED)
        return [row for row in rows[0].tolist() if 0 <= row < len(self._offsets)]

    def _by_keyword(self, question: Cleared) -> list[int]:
        name = words(self.character.name)
        wanted = [f'"{word}"' for word in words(question) if word not in EMPTY_WORDS and word not in name]
        query = "SELECT rowid FROM chunks WHERE chunks MATCH ? ORDER BY rank LIMIT ?"
        found = self._keywords.execute(query, (" OR ".join(wanted[:MOST_KEYWORDS]), SEARCHED)) if wanted else ()
        return [row for (row,) in found]

    def _chunk(self, row: int) -> Chunk:
        self._file.seek(self._offsets[row])
        return read_record(self._file.readline(), Chunk, self.folder / layout.CHUNKS, row + 1)

    def _memories(self, chunk: Chunk) -> Iterator[Memory]:
        clear, last = self.gate.clear, 0
        context = clear(chunk.text)
        for start, end in [(0, len(chunk.text))] if chunk.own is None else chunk.own:
            others = chunk.text[last:start].strip("\n").split("\n")[:-1]
            cue, last = others[-1].split(": ", 1)[-1] if others else "", end
            if text := chunk.text[start:end].strip():
                yield Memory(
                    id=str(chunk.id),
                    text=clear(text),
                    cue=clear(cue[-LONGEST_CUE:]),
                    source=clear(chunk.title or chunk.source or ""),
                    date=clear(chunk.date or ""),
                    message_ids=tuple(chunk.message_ids),
                    context=context,
                )
