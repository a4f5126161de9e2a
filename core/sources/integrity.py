"""Notice a file of truth that is missing, damaged or out of date, before anything is made from it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from likeness.core.base import inventory
from likeness.core.base.database import connect
from likeness.core.base.dataset import Dataset, Manifest
from likeness.core.base.errors import Busy, Damaged
from likeness.core.base.files import read_json_or_none, write_json
from likeness.core.base.inventory import ABSENT, SEE_DOCTOR, SOURCE, Inventory, digest_of, name_of, spare_of
from likeness.core.sources.corrections import load_corrections
from likeness.core.sources.records import decode, read_messages
from likeness.core.sources.store import INDEX_NAME, SourceEntry, list_sources, read_index, recount

MERGED_FILES = ("decisions", "corrections", "struck-pairs")
"""A copy of one of these, or of all `review/`, may hold choices that were made on another machine."""
UNKNOWN = "unknown"
STATES = {
    "missing": "is missing",
    "changed": "is not as Likeness left it: it was cut, edited or replaced by another version",
    "older": "is older than the rest of the dataset",
    "stray": "was not put there by an import: it may be a sync tool's conflicted copy, or come from a backup",
    "copy": "looks like a sync tool's conflicted copy, and may hold other decisions",
}


@dataclass(frozen=True)
class Fault:
    """`name` is the path within the dataset. A missing source that the index does not name has only its folder."""

    name: str
    state: Literal["missing", "changed", "older", "stray", "copy"]

    @property
    def is_source(self) -> bool:
        return self.name.startswith("sources/") and not self.name.endswith(INDEX_NAME)

    @property
    def can_be_refilled(self) -> bool:
        return self.is_source and self.state != "stray"

    def describe(self, *, discreetly: bool = False) -> str:
        """A file's name can hold what was forgotten, and an error can reach an agent."""
        folder, _, file = self.name.rpartition("/")
        is_unnamed = not file or (discreetly and (self.is_source or self.state == "copy"))
        return f"{f'A file in {folder}/' if is_unnamed else self.name} {STATES[self.state]}."


def require_intact(dataset: Dataset) -> None:
    if faults := find_faults(dataset):
        raise Damaged(faults[0].describe(discreetly=True), hint=SEE_DOCTOR)


def find_faults(dataset: Dataset) -> list[Fault]:
    """On the way it makes or tidies the inventory, if no one else is writing."""
    dataset.reread_key()
    while True:
        both = inventory.copies(dataset)
        listed = inventory.later_of(both)
        faults = _compare(dataset, listed)
        if not faults and listed and both[0] == both[1] and _is_tidy(dataset, listed):
            return []
        with suppress(Busy), dataset.writing(patience=0):
            return _tidy(dataset)
        if not faults or both == inventory.copies(dataset):  # Otherwise a writer was seen halfway.
            return faults


def _compare(dataset: Dataset, listed: Inventory | None) -> list[Fault]:
    faults = list(_manifest_faults(dataset))
    if listed is None:
        is_keyless = not faults and not dataset.key_path.exists() and dataset.manifest().schema_version > 1
        return [*faults, *[Fault("review/key", "missing")] * is_keyless]
    for name, allowed in listed.files.items():
        if not name.startswith(SOURCE) and (digest := digest_of(dataset, dataset.path / name)) not in allowed:
            faults.append(Fault(name, "changed" if digest else "missing"))
    for stem in MERGED_FILES:
        own = dataset.review / f"{stem}.json"
        twins = sorted([*dataset.review.glob(f"{stem}?*.json"), *dataset.path.glob(f"review?*/{stem}*.json")])
        others = (path for path in twins if path.is_file() and digest_of(dataset, path) != digest_of(dataset, own))
        faults += (Fault(path.relative_to(dataset.path).as_posix(), "copy") for path in others)
    is_keyless = any(fault.name == "review/key" for fault in faults)  # Sources are listed by keyed hashes.
    return faults if is_keyless else [*faults, *_source_faults(dataset, listed)]


def _manifest_faults(dataset: Dataset) -> Iterator[Fault]:
    """Scripts and people may edit `dataset.json`, so only its revision is compared."""
    spare = read_json_or_none(dataset.spare_manifest_path, Manifest)  # First, since a writer saves it last.
    if (own := read_json_or_none(dataset.manifest_path, Manifest)) is None:
        yield Fault("dataset.json", "changed" if dataset.manifest_path.exists() else "missing")
    elif spare and spare.revision > own.revision:
        yield Fault("dataset.json", "older")


def _source_faults(dataset: Dataset, listed: Inventory) -> Iterator[Fault]:
    present = {name_of(dataset, path): path for path in sorted(dataset.sources.glob("[!.]*.jsonl"))}
    for name, path in present.items():
        if digest_of(dataset, path) not in (allowed := listed.files.get(name, [ABSENT])):
            yield Fault(f"sources/{path.name}", "changed" if any(allowed) else "stray")
    gone = [
        n for n, allowed in listed.files.items() if n.startswith(SOURCE) and not (n in present or ABSENT in allowed)
    ]
    entries = read_index(dataset).files if gone else []
    files = {name_of(dataset, dataset.sources / entry.filename): entry.filename for entry in entries}
    yield from (Fault(f"sources/{files.get(name, '')}", "missing") for name in gone)


def _is_tidy(dataset: Dataset, listed: Inventory) -> bool:
    spare = read_json_or_none(dataset.spare_manifest_path, Manifest)
    return bool(spare and spare.revision == dataset.manifest().revision) and all(
        len(allowed) == 1 and (name.startswith(SOURCE) or allowed == [digest_of(dataset, spare_of(dataset, name))])
        for name, allowed in listed.files.items()
    )


def _tidy(dataset: Dataset) -> list[Fault]:
    if inventory.load_inventory(dataset) is None and not _compare(dataset, None):
        inventory.start_inventory(dataset, _as_found(dataset))
    faults = _compare(dataset, listed := inventory.load_inventory(dataset))
    if listed and (not faults or _were_imported_elsewhere(dataset, listed, faults)):
        small = (dataset.path / name for name in listed.files if not name.startswith(SOURCE))
        paths = [*small, dataset.sources / INDEX_NAME, *dataset.sources.glob("[!.]*.jsonl")]
        found = {name_of(dataset, path): [digest_of(dataset, path)] for path in paths}
        listed.files = {name: [ABSENT] for name in listed.files} | found
        inventory.save_inventory(dataset, listed)
        write_json(dataset.spare_manifest_path, dataset.manifest())
        return []
    return faults


def _as_found(dataset: Dataset) -> dict[Path, str]:
    """What an earlier release left. Its index of sources shows whether one has been cut, lost or copied since."""
    dataset.keyed_hash()  # Format 1 gets its key here.
    found = {
        path: digest for name in inventory.SMALL_FILES if (digest := digest_of(dataset, path := dataset.path / name))
    }
    indexed = {entry.filename: entry for entry in read_index(dataset).files}
    is_ours = dataset.manifest().schema_version > 1
    for entry in list_sources(dataset):
        path = dataset.sources / entry.filename
        if not is_ours or _is_as_indexed(dataset, entry):
            found[path] = digest_of(dataset, path)
        elif entry.filename in indexed:
            found[path] = UNKNOWN
    if is_ours and (decisions := dataset.review / "decisions.json") not in found and _shows_decisions(dataset):
        found[decisions] = UNKNOWN
    return found


def _shows_decisions(dataset: Dataset) -> bool:
    """Format 2 kept no inventory, but its catalog has each flag as it was last decided."""
    if not (path := dataset.palace / "catalog-1.sqlite3").exists():
        return False
    with suppress(sqlite3.DatabaseError), closing(connect(path)) as database:
        return bool(database.execute("SELECT 1 FROM flags WHERE state != 'pending' OR kind = 'custom'").fetchone())
    return False


def _is_as_indexed(dataset: Dataset, entry: SourceEntry) -> bool:
    return bool(entry.content_hash) and recount(dataset, entry).content_hash == entry.content_hash


def _were_imported_elsewhere(dataset: Dataset, listed: Inventory, faults: list[Fault]) -> bool:
    """persona-knowledge's scripts may go on adding to a dataset. They write no ids, and they list what they add."""
    others = [fault for fault in faults if fault.name != f"sources/{INDEX_NAME}"]
    if not others or any(fault.state != "stray" for fault in others):
        return False
    indexed, forgotten = {entry.filename for entry in read_index(dataset).files}, load_corrections(dataset).forgotten
    for path in (dataset.path / fault.name for fault in others):
        with path.open("rb") as file:
            has_ids = any(message and message.id for message in map(decode, file))
        if has_ids or path.name not in indexed or name_of(dataset, path) in listed.files:
            return False
        if any(forgotten.spare(dataset, message) is not message for _, message in read_messages(dataset, path)):
            return False
    return True
