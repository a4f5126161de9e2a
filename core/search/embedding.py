"""Give every passage a vector: the persona's first, and the newest first. It can stop, or be killed, at any point."""

import secrets
from collections.abc import Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from filelock import BaseFileLock, FileLock, Timeout

from likeness.core.base.dataset import Dataset
from likeness.core.base.progress import Progress, Work
from likeness.core.base.settings import Settings
from likeness.core.embedding.encoder import Encoder, Vectors, model_name, open_encoder
from likeness.core.embedding.models import ModelUnavailable
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared, excerpt
from likeness.core.search.chroma import VECTORS_PER_ADD, ChromaStore, StoreUnavailable
from likeness.core.search.index import AMONG, Index, among, index_path
from likeness.core.search.traits import digest
from likeness.core.search.upkeep import read_state
from likeness.core.search.vectors import pack

PASSAGES_PER_STEP = 1000
CHARACTERS_PER_STEP = 80_000
WORTH_A_GPU = 5000
SMALL_BACKLOG = 200_000
"""Characters that a search embeds on the spot: a few seconds' work."""


@dataclass(frozen=True)
class EmbedReport:
    """`embedded` counts the messages that this run completed."""

    embedded: int = 0
    warning: str = ""


class Waiting(NamedTuple):
    id: int
    seq: int
    digest: int
    text: Cleared


def embed_pending(
    dataset: Dataset, settings: Settings, *, wait: bool = True, first: Work[None] | None = None
) -> Work[EmbedReport]:
    """Needs no write lock. If another run is under way, this one waits for it, or without `wait` leaves it be.

    `first` is work that hands over vectors to `keep_vectors` as it goes, and so leaves less to embed.
    """
    if read_state(dataset) is None:
        return EmbedReport()
    if dataset.is_read_only:
        return EmbedReport(warning=f"The dataset {dataset.slug} is read-only, so nothing was embedded.")
    lock = FileLock(dataset.palace.with_name("embedding.lock"), mode=0o600, thread_local=False)
    while not _acquired(lock, patience=0.25 if wait else 0):
        if not wait:
            return EmbedReport()
        yield Progress("Waiting for other embedding to finish")
    try:
        return (yield from _Run(dataset, settings).work(first))
    finally:
        lock.release()


def embed_small_backlog(dataset: Dataset, settings: Settings) -> Work[EmbedReport]:
    """Before a search: catch up if that takes seconds. `Searcher.notice` tells of a larger backlog."""
    if dataset.is_read_only or (state := read_state(dataset)) is None:
        return EmbedReport()
    with Index(dataset) as index:
        pending = "WHERE vector IS NULL" if state.model == model_name(settings) else ""
        query = f"SELECT sum(end - start + 40) FROM (SELECT start, end FROM passages {pending} LIMIT 5001)"
        characters, uncopied = index.number(query), ChromaStore(dataset).backlog(index, settings.chroma_url)
    if characters > SMALL_BACKLOG or uncopied > 2 * VECTORS_PER_ADD or not (characters or uncopied):
        return EmbedReport()
    return (yield from embed_pending(dataset, settings, wait=False))


def keep_vectors(dataset: Dataset, model: str, seqs: Iterable[int], vectors: Mapping[Cleared, Vectors]) -> None:
    """Give these messages the vectors that the search model has made of their passages for another purpose."""
    if not vectors or (state := read_state(dataset)) is None or state.model not in ("", model):
        return
    values = dict(zip(map(digest, vectors), pack(np.array(list(vectors.values()))), strict=True))
    query = f"SELECT id, seq, digest, '' FROM passages WHERE seq {AMONG} AND +vector IS NULL"
    with Index(dataset) as index:
        _adopt_model(index, model)
        with index.changing() as state:
            batch = [Waiting(*row) for row in index.database.execute(query, among(seqs)) if row[2] in values]
            if state.model == model:
                state.waiting -= _save(index, batch, values)


class _Run:
    """Opens the index and the catalog anew for each step, since either may be rebuilt or deleted meanwhile."""

    def __init__(self, dataset: Dataset, settings: Settings) -> None:
        self.dataset, self.settings, self.store = dataset, settings, ChromaStore(dataset)
        self.embedded = 0
        self._copier = ThreadPoolExecutor(1)
        self._copying: Future[int] | None = None

    def work(self, first: Work[None] | None) -> Work[EmbedReport]:
        warnings = []
        try:
            with self._copier:
                if first:
                    yield from self._follow(first)
                yield from self._embed()
        except ModelUnavailable as error:
            warnings.append(f"{error.message} Search goes by keyword until `likeness embed` succeeds. {error.hint}")
        try:
            yield from self._fill_chroma()
        except StoreUnavailable as error:
            warnings.append(f"{error.message} The vectors are kept in the dataset, and search uses them. {error.hint}")
        return EmbedReport(self.embedded, " ".join(warnings))

    def _waiting(self) -> int:
        state = read_state(self.dataset)
        return (state.waiting if state.model == model_name(self.settings) else state.messages) if state else 0

    def _follow(self, first: Work[None]) -> Work[None]:
        before = self._waiting()
        with closing(first):
            for progress in first:
                if 0 < self._waiting() < before:
                    self._copy_meanwhile()
                yield progress
        self.embedded += max(0, before - self._waiting())

    def _copy_meanwhile(self) -> None:
        """After a failure the copying waits until the end, where it is tried again and reported."""
        if self._copying is None or (self._copying.done() and not self._copying.exception()):
            self._copying = self._copier.submit(self.store.fill, self.settings.chroma_url)

    def _embed(self) -> Work[None]:
        if not (total := self._waiting()):
            return
        encoder = yield from open_encoder(self.settings, bulk=total >= WORTH_A_GPU)
        yield Progress("Preparing search by meaning", self.embedded, self.embedded + total)
        while (left := self._step(encoder)) is not None:
            if left:
                self._copy_meanwhile()
            yield Progress("Preparing search by meaning", self.embedded, self.embedded + left)

    def _step(self, encoder: Encoder) -> int | None:
        """How many messages are left after it, or None if there was nothing that it could do."""
        if not index_path(self.dataset).exists():
            return None
        with Index(self.dataset) as index, Catalog(self.dataset) as catalog:
            _adopt_model(index, encoder.name)
            batch = _next_batch(index, catalog)
            query = f"SELECT digest FROM vectors WHERE digest {AMONG}"
            known = {row[0] for row in index.database.execute(query, among(row.digest for row in batch))}
        if not batch:
            return None
        texts = {row.digest: row.text for row in batch if row.digest not in known}
        values = dict(zip(texts, pack(encoder.encode(list(texts.values()))), strict=True))
        if not index_path(self.dataset).exists():
            return None
        with Index(self.dataset) as index, index.changing() as state:
            if state.model == encoder.name:
                done = _save(index, batch, values)
                state.waiting -= done
                self.embedded += done
            return state.waiting

    def _fill_chroma(self) -> Work[None]:
        if not index_path(self.dataset).exists():
            return
        with Index(self.dataset) as index:
            total = self.store.backlog(index, self.settings.chroma_url)
        done, retried = 0, False
        while total:
            yield Progress("Making search faster", min(done, total), total, "passages")
            try:
                copied = self.store.fill(self.settings.chroma_url)
            except StoreUnavailable:
                if retried or self.store.state().generation:
                    raise
                retried = True  # It was damaged and has been given up: the next try starts a new one.
                continue
            if not copied:
                return
            done += copied


def _acquired(lock: BaseFileLock, patience: float) -> bool:
    try:
        lock.acquire(timeout=patience)
    except Timeout:
        return False
    return True


def _adopt_model(index: Index, model: str) -> None:
    """Vectors of two models cannot be compared."""
    if index.state().model == model:
        return
    with index.changing() as state:
        index.database.execute("UPDATE passages SET vector = NULL WHERE vector IS NOT NULL")
        index.database.execute("DELETE FROM vectors")
        state.model, state.generation, state.waiting = model, secrets.token_hex(8), state.messages


def _next_batch(index: Index, catalog: Catalog) -> list[Waiting]:
    """Passes over a passage whose text in the catalog is no longer the one that was indexed."""
    cursor = index.database.execute(
        "SELECT id, seq, digest, start, end FROM passages WHERE vector IS NULL ORDER BY is_persona DESC, time DESC"
    )
    batch: list[Waiting] = []
    characters = 0
    while len(batch) < PASSAGES_PER_STEP and characters < CHARACTERS_PER_STEP and (rows := cursor.fetchmany(50)):
        messages = catalog.by_seq({row[1] for row in rows})
        for id_, seq, expected, start, end in rows:
            if seq in messages and digest(text := excerpt(messages[seq].content, start, end)) == expected:
                batch.append(Waiting(id_, seq, expected, text))
                characters += len(text)
    cursor.close()
    return batch


def _save(index: Index, batch: list[Waiting], values: dict[int, bytes]) -> int:
    """A text that was masked or forgotten while it was being embedded has left the index, and gets no vector."""
    query = f"SELECT id, seq, digest FROM passages WHERE id {AMONG}"
    present = set(index.database.execute(query, among(row.id for row in batch)))
    batch = [row for row in batch if row[:3] in present]
    seqs = {row.seq for row in batch}
    before = index.waiting_among(seqs)
    index.database.executemany(
        "INSERT OR IGNORE INTO vectors (digest, value) VALUES (?, ?)",
        {row.digest: values[row.digest] for row in batch if row.digest in values}.items(),
    )
    index.database.executemany(
        "UPDATE passages SET vector = (SELECT number FROM vectors WHERE digest = ?) WHERE id = ?",
        [(row.digest, row.id) for row in batch],
    )
    return before - index.waiting_among(seqs)
