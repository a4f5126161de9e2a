"""The files under `graph/facts/`. Facts lie in numbered parts, so that adding a few rewrites only the last part."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ValidationError

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import Damaged
from likeness.core.base.files import first_problem, read_json, replacing, write_json, write_text
from likeness.core.facts.fact import Fact
from likeness.core.privacy.catalog import Bookmark
from likeness.core.privacy.erasure import Erasure

PART_BYTES = 1 << 20


class ReadProgress(BaseModel):
    """`bookmark` is how far the facts follow the catalog's changes. The selector has read up to the row `selected`,
    with the weights of `version`, and owes the messages in `again` another look.
    """

    bookmark: Bookmark = Bookmark()
    version: int = 0
    selected: int = 0
    again: list[str] = []
    legacy_stamp: str = ""


class Backlog(BaseModel):
    """A reading that is not finished. With this its prompts come out the same again, so that the cache answers them.

    A stretch goes by the hash of its first passage. `cuts` has all of them, `wave` those that are read side by side
    with the facts of the `known` readings, and `failed` gives the reason for each that is to be tried last.
    """

    reader: str = ""
    cuts: set[str] = set()
    waves: int = 0
    wave: set[str] = set()
    known: set[str] = set()
    failed: dict[str, str] = {}
    awaits_agent: bool = False


class ModelProgress(BaseModel):
    """Keyed hashes of the passages that a model has read, and the ids of the facts that it has compared.

    The selector's relations stand for the passages in `for_claims`: format 2 asked for none, or the model found no fact
    there. Its quotes stand too for those in `barren`, read by a model that had found no fact anywhere.
    `conflicts` pairs the ids of facts.
    """

    read: set[str] = set()
    for_claims: set[str] = set()
    barren: set[str] = set()
    backlog: Backlog = Backlog()
    compared: set[str] = set()
    conflicts: list[tuple[str, str]] = []
    written_from: str = ""


class PartSizes(BaseModel):
    """A part is noted after it has grown and before it shrinks, so only a loss leaves it smaller."""

    least: dict[str, int] = {}


@dataclass(frozen=True)
class FactFiles:
    folder: Path

    def parts(self) -> list[Path]:
        return sorted(self.folder.glob("[0-9]" * 6 + ".jsonl"))

    def __iter__(self) -> Iterator[Fact]:
        return self.facts()

    def facts(self, hint: Erasure | None = None) -> Iterator[Fact]:
        """With a `hint`, only from the parts that hold one of its ids or texts."""
        for part in self.parts():
            if hint is None or hint.held_by(part):
                yield from self._read(part)

    def add(self, facts: Iterable[Fact]) -> None:
        """Adding a fact twice, as after a kill, does no harm: loading counts it once."""
        if not (added := b"".join(map(_encoded, facts))):
            return
        parts = self.parts()
        if parts and parts[-1].stat().st_size < PART_BYTES:
            part, added = parts[-1], parts[-1].read_bytes().rstrip() + b"\n" + added
        else:
            part = self.folder / f"{int(parts[-1].stem) + 1 if parts else 1:06}.jsonl"
        with replacing(part) as file:
            file.write(added)
        self._note(part, len(added))

    def remove(self, unwanted: Callable[[Fact], bool], hint: Erasure | None = None) -> None:
        for part in self.parts():
            if hint is not None and not hint.held_by(part):
                continue
            facts = self._read(part)
            kept = [fact for fact in facts if not unwanted(fact)]
            if not kept:
                self._note(part, 0)
                part.unlink()
            elif len(kept) < len(facts):
                self._note(part, sum(len(_encoded(fact)) for fact in kept))
                with replacing(part) as file:
                    file.writelines(map(_encoded, kept))

    def clear(self) -> None:
        self.accept_losses()
        for part in self.parts():
            part.unlink()

    def has_losses(self) -> bool:
        """A part was deleted, cut or rolled back."""
        sizes = {part.stem: part.stat().st_size for part in self.parts()}
        return any(sizes.get(name, 0) < least for name, least in self._sizes().least.items())

    def accept_losses(self) -> None:
        self.folder.with_suffix(".json").unlink(missing_ok=True)

    def _sizes(self) -> PartSizes:
        with suppress(Damaged):
            return read_json(self.folder.with_suffix(".json"), PartSizes)
        return PartSizes()

    def _note(self, part: Path, size: int) -> None:
        write_json(self.folder.with_suffix(".json"), PartSizes(least=self._sizes().least | {part.stem: size}))

    def _read(self, part: Path) -> list[Fact]:
        try:
            rows = part.read_bytes().removeprefix(b"\xef\xbb\xbf").splitlines()
            return [Fact.model_validate_json(row) for row in rows if row.strip()]
        except FileNotFoundError:
            return []  # A writer has just emptied it.
        except ValidationError as error:
            raise Damaged(
                f"{part} cannot be read: {first_problem(error)}.",
                hint="Mend it, or delete it and run `likeness kg rebuild`.",
            ) from None


class Store:
    """What was `selected` can be found again. What is `kept`, from a model or an older format, cannot."""

    def __init__(self, dataset: Dataset) -> None:
        self.folder = dataset.graph / "facts"
        self.selected = FactFiles(self.folder / "selected")
        self.kept = FactFiles(self.folder / "kept")

    def progress(self) -> ReadProgress:
        """A damaged one counts as missing, so the selector reads everything again."""
        try:
            return read_json(self.folder / "progress.json", ReadProgress)
        except Damaged:
            return ReadProgress()

    def save_progress(self, progress: ReadProgress) -> None:
        write_json(self.folder / "progress.json", progress)

    def model_progress(self) -> ModelProgress:
        return read_json(self.folder / "model.json", ModelProgress)

    def save_model_progress(self, progress: ModelProgress) -> None:
        """Sorted, so that the same reading gives the same file."""
        write_text(self.folder / "model.json", json.dumps(progress.model_dump(), default=sorted))

    def stamp(self) -> str:
        """Changes when the facts, or the user's verdicts on them, do."""
        paths = [*self.selected.parts(), *self.kept.parts(), self.folder / "model.json", self.folder / "verdicts.json"]
        return files_stamp(paths)


def files_stamp(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        with suppress(FileNotFoundError):
            status = path.stat()
            digest.update(f"{status.st_size} {status.st_mtime_ns} {status.st_ino};".encode())
    return digest.hexdigest()[:16]


def _encoded(fact: Fact) -> bytes:
    return fact.model_dump_json(exclude_defaults=True).encode() + b"\n"
