"""One dataset on disk: its folders, its manifest, its key and its write lock."""

import hmac
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from likeness.core.base.errors import BadInput, Busy, Damaged, ReadOnly
from likeness.core.base.files import read_json, write_json, write_text

FORMAT_VERSION = 3
"""1 is the layout of persona-knowledge; 2 adds `review/`, `graph/`, `exports/` and message ids; 3 keeps
all facts in `graph/facts/`.
"""

LOCK_PATIENCE_SECONDS = 10.0
_KEYED: dict[Path, hmac.HMAC] = {}
"""Shared by all handles, so that none keeps the key of a dataset that has been made anew."""


class Stats(BaseModel, extra="allow"):
    sources: int = 0
    total_messages: int = 0
    assistant_turns: int = 0
    kg_entities: int = 0
    kg_relationships: int = 0
    wiki_pages: int = 0


class ExportRecord(BaseModel, extra="allow"):
    """A row of the export history.

    `withdrawn` says why its files are gone. An `exposed` export holds text that has been masked since.
    """

    version: str
    exported_at: str = ""
    export_hash: str = ""
    source_snapshot: dict[str, str] = {}
    conversation_count: int = 0
    export_params: dict[str, Any] = {}
    withdrawn: str | None = None
    exposed: bool = False


class FormatStamp(BaseModel):
    schema_version: int = 1


class Manifest(FormatStamp, extra="allow"):
    """`dataset.json`. `revision` counts Likeness's changes to it."""

    slug: str
    name: str
    created_at: str = ""
    framework: str = "persona-knowledge"
    version: str = "0.1.0"
    subject_type: str = "personal"
    stats: Stats = Stats()
    export_history: list[ExportRecord] = []
    migrations: list[str] = []
    revision: int = 0


@dataclass(frozen=True)
class Dataset:
    """A cheap handle that any thread may hold."""

    path: Path

    @property
    def slug(self) -> str:
        return self.path.name

    @property
    def manifest_path(self) -> Path:
        return self.path / "dataset.json"

    @property
    def spare(self) -> Path:
        """Copies of the small files that nothing could make again. Some hold text, so it lies where text may."""
        return self.sources / ".spare"

    @property
    def spare_manifest_path(self) -> Path:
        return self.spare / "dataset.json"

    @property
    def key_path(self) -> Path:
        return self.review / "key"

    @property
    def is_read_only(self) -> bool:
        return self.path.exists() and not os.access(self.path, os.W_OK)

    @property
    def sources(self) -> Path:
        return self.path / "sources"

    @property
    def review(self) -> Path:
        return self.path / "review"

    @property
    def graph(self) -> Path:
        return self.path / "graph"

    @property
    def wiki(self) -> Path:
        return self.path / "wiki"

    @property
    def exports(self) -> Path:
        return self.path / "exports"

    @property
    def cache(self) -> Path:
        """Model replies, kept so that nothing is paid for twice."""
        return self.path / "cache"

    @property
    def palace(self) -> Path:
        """Derived data, all of which `reindex` rebuilds."""
        return self.path / ".mempalace" / "palace"

    def manifest(self) -> Manifest:
        try:
            if (found := read_json(self.manifest_path, FormatStamp).schema_version) <= FORMAT_VERSION:
                return read_json(self.manifest_path, Manifest)
        except Damaged as damage:
            what = damage.message if self.manifest_path.exists() else f"{self.manifest_path} is missing."
            raise Damaged(what, hint=f"Run `likeness doctor --slug {self.slug}`.") from None
        raise BadInput(
            f"The dataset {self.slug} has format {found}, and this Likeness reads up to {FORMAT_VERSION}.",
            hint="Upgrade Likeness to open it.",
        )

    @contextmanager
    def editing_manifest(self) -> Iterator[Manifest]:
        with self.writing():
            manifest = self.manifest()
            yield manifest
            manifest.schema_version = FORMAT_VERSION
            manifest.revision += 1
            write_json(self.manifest_path, manifest)
            write_json(self.spare_manifest_path, manifest)

    @contextmanager
    def writing(self, patience: float = LOCK_PATIENCE_SECONDS) -> Iterator[None]:
        """Be the one writer. A thread that already is may enter again."""
        from filelock import FileLock, Timeout

        if self.is_read_only:
            raise ReadOnly(f"The dataset {self.slug} is read-only.", hint=f"Allow writing to {self.path}, or copy it.")
        lock = FileLock(self.path / ".lock", mode=0o600, is_singleton=True)
        try:
            held = lock.acquire(timeout=patience)
        except Timeout:
            raise Busy(
                f"Something else is changing the dataset {self.slug}.", hint="Try again when it has finished."
            ) from None
        with held:
            self.reread_key()
            yield

    def keyed_hash(self, *parts: str) -> str:
        """Recognise a text later without storing it. Unlike a plain hash, this cannot be guessed from a list."""
        if (keyed := _KEYED.get(self.path)) is None:
            keyed = _KEYED[self.path] = hmac.new(self._key, digestmod="sha256")
        hashed = keyed.copy()  # `hmac.digest` drops and retakes the interpreter's lock, which starves the app.
        hashed.update("\0".join(parts).encode(errors="surrogatepass"))
        return hashed.hexdigest()[:32]

    def reread_key(self) -> None:
        """Every use of a dataset starts with this: another process may have replaced the folder."""
        _KEYED.pop(self.path, None)

    @property
    def _key(self) -> bytes:
        if not self.key_path.exists() and self.manifest().schema_version == 1 and not self.spare.exists():
            with self.writing():
                if not self.key_path.exists():
                    write_text(self.key_path, secrets.token_hex(32) + "\n")
        try:
            key = bytes.fromhex(self.key_path.read_text(encoding="ascii"))
        except (FileNotFoundError, ValueError):
            key = b""
        if len(key) != 32:
            raise Damaged("review/key is missing or damaged.", hint="Run `likeness doctor`.")
        return key
