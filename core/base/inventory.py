"""What each file of truth should hold, so that one which is lost, cut or rolled back is noticed.

The inventory is kept twice, at the top and in the spare folder, and the later copy counts.
The spare folder also has each small file that it lists.
"""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO

from pydantic import BaseModel

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import Damaged
from likeness.core.base.files import (
    as_json_bytes,
    file_digest,
    read_json_or_none,
    replacing,
    write_bytes,
    write_json,
)

NAME = ".inventory.json"
ABSENT = ""
SOURCE = "source "
SMALL_FILES = (
    "review/struck-pairs.json",
    "review/pseudonyms.json",
    "review/masked-speakers.json",
    "exports/.pair-edits.json",
    "review/key",
    "review/decisions.json",
    "review/corrections.json",
    "sources/.source-index.json",
    "graph/corrections.json",
)
"""Those that an earlier release may have left. Any other joins the inventory when it is first saved from here."""
WORTH_REMEMBERING = 1 << 22
"""Bytes. The digest of a larger file is kept from one command to the next."""
SEE_DOCTOR = "Nothing leaves the dataset until that is mended. Run `likeness doctor`."


class Inventory(BaseModel):
    """`files` gives the digests that each may have: one, or two while it is being replaced."""

    revision: int
    files: dict[str, list[str]]

    def allows(self, dataset: Dataset, path: Path) -> bool:
        return digest_of(dataset, path) in self.files.get(name_of(dataset, path), [ABSENT])


class KnownDigests(BaseModel):
    by_stamp: dict[str, str] = {}


def name_of(dataset: Dataset, path: Path) -> str:
    """A source's name may have to be forgotten, and its entry outlasts it."""
    is_source = path.parent == dataset.sources and not path.name.startswith(".")
    return SOURCE + dataset.keyed_hash("file", path.name) if is_source else path.relative_to(dataset.path).as_posix()


def spare_of(dataset: Dataset, name: str) -> Path:
    return dataset.spare / name.replace("/", "-")


def copies(dataset: Dataset) -> list[Inventory | None]:
    return [read_json_or_none(folder / NAME, Inventory) for folder in (dataset.path, dataset.spare)]


def later_of(both: list[Inventory | None]) -> Inventory | None:
    return max(filter(None, both), key=lambda inventory: inventory.revision, default=None)


def load_inventory(dataset: Dataset) -> Inventory | None:
    """None for a research wiki, and for a dataset that only an earlier release has opened."""
    return later_of(copies(dataset))


def save_inventory(dataset: Dataset, inventory: Inventory) -> None:
    """Brings the spare copies in step first."""
    for name, allowed in inventory.files.items():
        path = dataset.path / name
        if not name.startswith(SOURCE) and (digest := digest_of(dataset, path)) and allowed == [digest]:
            spare = spare_of(dataset, name)
            if digest_of(dataset, spare) != digest:
                write_bytes(spare, path.read_bytes())
    inventory.revision += 1
    for folder in (dataset.path, dataset.spare):
        write_json(folder / NAME, inventory)


def start_inventory(dataset: Dataset, digests: Mapping[Path, str]) -> None:
    save_inventory(dataset, Inventory(revision=0, files={name_of(dataset, p): [d] for p, d in digests.items()}))


@contextmanager
def changing(dataset: Dataset, digests: Mapping[Path, str]) -> Iterator[None]:
    """Wraps the step that gives files these digests. After a kill, either state is in order."""
    with dataset.writing():
        if (inventory := load_inventory(dataset)) is None:
            yield
            return
        names = {name_of(dataset, path): digest for path, digest in digests.items()}
        for name, digest in names.items():
            inventory.files[name] = [*inventory.files.get(name, [ABSENT]), digest]
        inventory.revision += 1
        write_json(dataset.path / NAME, inventory)
        yield
        inventory.files |= {name: [digest] for name, digest in names.items()}
        save_inventory(dataset, inventory)


@contextmanager
def replacing_listed(dataset: Dataset, path: Path) -> Iterator[BinaryIO]:
    """`files.replacing`, for a file of truth."""
    with ExitStack() as stack, replacing(path) as file:
        yield file
        file.flush()
        stack.enter_context(changing(dataset, {path: file_digest(Path(file.name))}))


def save_listed(dataset: Dataset, path: Path, value: object) -> None:
    """`files.write_json`, for a file of truth. What was read from a damaged file must not replace its spare."""
    with dataset.writing():
        inventory = load_inventory(dataset)
        if inventory and (name := name_of(dataset, path)) in inventory.files and not inventory.allows(dataset, path):
            raise Damaged(f"{name} is not as Likeness left it.", hint=SEE_DOCTOR)
        with replacing_listed(dataset, path) as file:
            file.write(as_json_bytes(value))


def digest_of(dataset: Dataset, path: Path) -> str:
    try:
        status = path.stat()
        stamp = f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
        return file_digest(path) if status.st_size < WORTH_REMEMBERING else _remembered_digest(dataset, path, stamp)
    except FileNotFoundError:
        return ABSENT


@lru_cache(256)
def _remembered_digest(dataset: Dataset, path: Path, stamp: str) -> str:
    notes = dataset.palace.parent / "digests.json"
    known = read_json_or_none(notes, KnownDigests) or KnownDigests()
    if stamp not in known.by_stamp:
        known.by_stamp = {**dict(list(known.by_stamp.items())[-1000:]), stamp: file_digest(path)}
        with suppress(OSError):  # The dataset may be read-only.
            write_json(notes, known)
    return known.by_stamp[stamp]
