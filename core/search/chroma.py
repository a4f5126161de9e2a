"""Chroma, in the dataset's folder or on a server: a copy of the index's vectors that finds the nearest fast.

It is given vectors and numbers, never text. Whenever its state is in doubt it is thrown away and filled again.
Chroma and numpy are imported only when a collection is opened.
"""

import os
import secrets
import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

from filelock import FileLock, Timeout
from pydantic import BaseModel, Field

from likeness.core.base.background import in_background
from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import Busy, Damaged, LikenessError, Problem, ReadOnly
from likeness.core.base.files import make_private_folder, read_json, write_json
from likeness.core.search.discarding import discard, is_wiped
from likeness.core.search.index import Index, index_path

VECTORS_PER_ADD = 2000
WRITER_PATIENCE_SECONDS = 120.0
READER_PATIENCE_SECONDS = 0.2
SERVER_PATIENCE_SECONDS = {"read": 5.0, "write": 60.0}
GRAPH: Any = {"hnsw": {"space": "ip", "ef_construction": 64, "ef_search": 128}}
HNSW_HEADER = struct.Struct("<20xQQ")  # How many slots are in use, and the size of one.
Result = TypeVar("Result")


class StoreUnavailable(LikenessError):
    """Chroma failed, or its server does not answer."""


class ChromaState(BaseModel):
    """What Chroma holds: the vectors of `generation` up to number `filled`, less those retired up to `retired`.

    `born` is how many had been retired when it was made. `stamp` changes with every write, and is empty during one.
    Each local store has a `folder` of its own, since the one before it may still be open.
    """

    folder: str = Field("chroma", pattern=r"^chroma(-[0-9a-f]+)?$")
    url: str | None = None
    collection: str = ""
    generation: str = ""
    filled: int = 0
    born: int = 0
    retired: int = 0
    stamp: str = ""
    owes_deletion: bool = False


@dataclass
class _Handle:
    client: Any
    collection: Any
    stamp: str


_handles: dict[Path, _Handle] = {}
"""A client does not see what another process writes, so it is kept only while the stored stamp is its own."""


class ChromaStore:
    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset
        self._palace = dataset.palace
        self._state_path = dataset.palace / "chroma.json"

    def state(self) -> ChromaState:
        try:
            return read_json(self._state_path, ChromaState)
        except Damaged:
            return ChromaState()

    def backlog(self, index: Index, url: str | None) -> int:
        """How many vectors are still to be copied or taken out."""
        state = self.state()
        if not self._serves(state, index, url):
            return index.number("SELECT count(*) FROM vectors") + state.owes_deletion
        behind = index.number("SELECT count(*) FROM vectors WHERE number > ?", state.filled)
        return behind + _retired(index) - state.retired

    def fill(self, url: str | None) -> int:
        """Copy one batch of vectors from the index, and say how many that was."""
        from likeness.core.search.vectors import unpack

        with self._locked(WRITER_PATIENCE_SECONDS):
            if not index_path(self._dataset).exists():
                return 0
            with Index(self._dataset) as index, index.snapshot():
                state = self.state()
                if not self._serves(state, index, url):
                    state = self._start_afresh(index, url)
                query = "SELECT number, value FROM vectors WHERE number > ? ORDER BY number LIMIT ?"
                rows = index.database.execute(query, (state.filled, VECTORS_PER_ADD)).fetchall()
                query = "SELECT turn, number FROM retired WHERE turn > ? ORDER BY turn LIMIT ?"
                gone = index.database.execute(query, (state.retired, VECTORS_PER_ADD)).fetchall()
            if not rows and not (gone and state.filled):
                return 0

            def write(collection: Any) -> None:
                if gone:
                    collection.delete(ids=[str(number) for _, number in gone])
                if rows:
                    collection.add(ids=[str(row[0]) for row in rows], embeddings=unpack([row[1] for row in rows]))

            self._write(state, write)
            state.filled, state.retired = (
                rows[-1][0] if rows else state.filled,
                gone[-1][0] if gone else state.retired,
            )
            state.stamp = _handles[self._palace].stamp = secrets.token_hex(8)
            write_json(self._state_path, state)
            return len(rows) + len(gone)

    def nearest(self, index: Index, url: str | None, vector: Any, count: int) -> tuple[list[int], int]:
        """The numbers of the nearest vectors, and the number up to which Chroma has looked. Never waits for long."""
        with suppress(Busy), self._locked(READER_PATIENCE_SECONDS):
            state = self.state()
            self._let_go_if_stale(state)
            if state.filled and self._serves(state, index, url):
                found = self._use(state, "read", lambda c: c.query([vector], n_results=count, include=[]))
                return [int(number) for number in found["ids"][0]], state.filled
        return [], 0

    def scrub(self, index: Index) -> None:
        with self._locked(WRITER_PATIENCE_SECONDS):
            state = self.state()
            if state.owes_deletion or (state.generation, state.born) != (index.state().generation, _retired(index)):
                self._drop(state)

    def tidy(self, index: Index) -> None:
        """Discard what is left of earlier stores, and one that is ahead of an index which was rolled back."""
        with suppress(Busy), self._locked(READER_PATIENCE_SECONDS):
            state = self.state()
            numbered = index.number("SELECT max(seq) FROM sqlite_sequence WHERE name = 'vectors'")
            if not state.url and (state.filled > numbered or state.retired > _retired(index)):
                self._drop(state)
            self._let_go_if_stale(self.state())
            self._discard_leftovers()

    def unwiped(self) -> list[Path]:
        """The folders of earlier stores that may still hold vectors."""
        return [folder for folder in self._leftovers() if not is_wiped(folder)]

    def drop(self) -> None:
        if self._dataset.palace.exists():
            with self._locked(WRITER_PATIENCE_SECONDS):
                self._drop(self.state())

    def abandon(self) -> None:
        self._state_path.unlink(missing_ok=True)

    def problems(self, index: Index) -> list[Problem]:
        with suppress(Busy), self._locked(READER_PATIENCE_SECONDS):
            state = self.state()
            if unwiped := self.unwiped():
                what = f"{unwiped[0]} is no longer used, and may hold vectors of removed text."
                return [Problem(what, "Close any other Likeness, and run `likeness stats`.")]
            if state.owes_deletion:
                what = f"The Chroma server at {shown(state.url)} still holds vectors of removed text."
                return [Problem(what, "Start the server and run `likeness embed`.")]
            try:
                if state.filled and state.stamp:
                    self._use(state, "read", lambda collection: collection.count())
            except StoreUnavailable as error:
                return [Problem(error.message, error.hint, harmless=True)]
            if behind := self.backlog(index, state.url):
                what = f"The quick index for search by meaning is {behind:,} behind, which slows a large search."
                return [Problem(what, "Run `likeness embed`.", harmless=True)]
        return []

    def _serves(self, state: ChromaState, index: Index, url: str | None) -> bool:
        # A write that was cut short can corrupt a local store. A server looks after its own.
        intact = bool(url) or (bool(state.stamp) and (self._palace / state.folder).exists())
        return intact and (state.url, state.collection, state.generation) == (
            url,
            self._name(),
            index.state().generation,
        )

    def _name(self) -> str:
        """A copy of a dataset must not share a collection with the original."""
        return f"likeness-{self._dataset.keyed_hash('chroma', str(self._dataset.path.resolve()))}"

    def _start_afresh(self, index: Index, url: str | None) -> ChromaState:
        old = self.state()
        try:
            self._drop(old)
        except StoreUnavailable:
            if old.url == url:
                raise
            self.abandon()
        retired = _retired(index)
        return ChromaState(
            folder=f"chroma-{secrets.token_hex(4)}",
            url=url,
            collection=self._name(),
            generation=index.state().generation,
            born=retired,
            retired=retired,
        )

    def _write(self, state: ChromaState, write: Callable[[Any], None]) -> None:
        if not (state.url or state.filled):
            write_json(self._state_path, state)  # Or its new folder would pass for a leftover.
        self._use(state, "write", lambda _: None)
        state.stamp = _handles[self._palace].stamp = ""
        write_json(self._state_path, state)
        try:
            self._use(state, "write", write)
        finally:
            for path in (self._palace / state.folder).rglob("*"):
                with suppress(FileNotFoundError):
                    path.chmod(0o700 if path.is_dir() else 0o600)

    def _drop(self, state: ChromaState) -> None:
        """The state goes first. From then on no Likeness uses the folder, whether or not it can be deleted."""
        self._release()
        if state.url:
            write_json(self._state_path, ChromaState(url=state.url, collection=state.collection, owes_deletion=True))
        else:
            self.abandon()
        self._discard_leftovers()
        if state.url:
            self._guarded(state, "write", lambda: _delete_collection(state))
            self.abandon()

    def _leftovers(self) -> list[Path]:
        state = self.state()
        in_use = state.folder if state.generation and not state.url else ""
        return [path for path in self._palace.glob("chroma*") if path.is_dir() and path.name != in_use]

    def _discard_leftovers(self) -> None:
        for folder in self._leftovers():
            discard(folder)

    def _let_go_if_stale(self, state: ChromaState) -> None:
        """This may be the Likeness that kept another from deleting a folder."""
        if self._palace in _handles and _handles[self._palace].stamp != state.stamp:
            self._release()
            self._discard_leftovers()

    def _use(self, state: ChromaState, purpose: str, call: Callable[[Any], Result]) -> Result:
        self._let_go_if_stale(state)
        if fresh := self._palace not in _handles:
            import chromadb  # noqa: F401  Before the server's time starts to run.

            _handles[self._palace] = self._guarded(state, purpose, lambda: self._open(state))
        collection = _handles[self._palace].collection
        try:
            return self._guarded(state, purpose, lambda: call(collection))
        finally:
            if fresh or purpose == "write":
                _blank_unused_slots(self._palace / state.folder)

    def _open(self, state: ChromaState) -> _Handle:
        client = _client(state.url, self._palace / state.folder)
        try:
            if state.filled:
                collection = client.get_collection(state.collection, embedding_function=None)
            else:
                collection = client.get_or_create_collection(
                    state.collection, configuration=GRAPH, embedding_function=None
                )
        except BaseException:
            client.close()
            raise
        return _Handle(client, collection, state.stamp)

    def _guarded(self, state: ChromaState, purpose: str, call: Callable[[], Result]) -> Result:
        try:
            # Chroma's client has no timeout of its own.
            return in_background(call).result(SERVER_PATIENCE_SECONDS[purpose]) if state.url else call()
        except (KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # A panic in Chroma's Rust is no Exception.
            self._release()
            if state.url and type(error).__name__ != "NotFoundError":
                problem = f"The Chroma server at {shown(state.url)} does not answer."
                raise StoreUnavailable(problem, hint="Start it, or remove the setting chroma_url.") from error
            with suppress(OSError):
                write_json(self._state_path, ChromaState(url=state.url, collection=state.collection))
            raise StoreUnavailable(
                "Chroma's store cannot be used.", hint="Run `likeness embed` to refill it."
            ) from error

    def _release(self) -> None:
        if handle := _handles.pop(self._palace, None):
            with suppress(Exception):
                handle.client.close()

    @contextmanager
    def _locked(self, patience: float) -> Iterator[None]:
        """Chroma cannot open a read-only folder, and search then reads the index's own vectors."""
        if self._dataset.is_read_only:
            raise ReadOnly(f"The dataset {self._dataset.slug} is read-only.", hint="Allow writing to it, or copy it.")
        lock = FileLock(self._dataset.palace.with_name("chroma.lock"), mode=0o600)
        try:
            held = lock.acquire(timeout=patience, poll_interval=0.01)
        except Timeout:
            raise Busy("Something else is writing the vectors.", hint="Try again when it has finished.") from None
        with held:
            yield


def shown(url: str | None) -> str:
    """Without any password in it."""
    return (url or "").rpartition("@")[2]


def _blank_unused_slots(folder: Path) -> None:
    """Chroma writes its empty slots from memory that it never cleared, which can hold any text read before."""
    for header in folder.glob("*/header.bin"):
        with suppress(FileNotFoundError, struct.error):
            used, slot_bytes = HNSW_HEADER.unpack_from(header.read_bytes())
            for name, start in (("data_level0.bin", used * slot_bytes), ("length.bin", used * 4)):
                with header.with_name(name).open("r+b") as file:
                    file.seek(start)
                    if (rest := file.read()).strip(b"\0"):
                        file.seek(start)
                        file.write(bytes(len(rest)))


def _retired(index: Index) -> int:
    return index.number("SELECT max(turn) FROM retired")


def _client(url: str | None, folder: Path | None = None) -> Any:
    os.environ["ANONYMIZED_TELEMETRY"] = "False"
    import chromadb
    from chromadb.config import Settings

    # Neither a stray .env file nor a CHROMA_ variable may send the vectors elsewhere.
    options: dict[str, Any] = {"_env_file": None, "chroma_server_host": None, "chroma_server_http_port": None}
    settings = Settings(anonymized_telemetry=False, chroma_api_impl="chromadb.api.rust.RustBindingsAPI", **options)
    if folder and not url:
        return chromadb.PersistentClient(make_private_folder(folder), settings)
    parts = urlsplit(url if url and "://" in url else f"http://{url}")
    secure = parts.scheme == "https"
    return chromadb.HttpClient(parts.geturl(), parts.port or (443 if secure else 80), secure, settings=settings)


def _delete_collection(state: ChromaState) -> None:
    from chromadb.errors import NotFoundError

    with _client(state.url) as client, suppress(NotFoundError):
        client.delete_collection(state.collection)
