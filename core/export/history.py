"""The versions that were exported: list, read, verify, compare and copy them."""

import difflib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from likeness.core.base.dataset import Dataset, ExportRecord
from likeness.core.base.errors import BadInput, Busy, Damaged, NotFound
from likeness.core.base.files import file_digest
from likeness.core.export.copies import copy_folder
from likeness.core.export.curation import Curation
from likeness.core.export.exposure import holding_withheld
from likeness.core.export.formats import TUNING
from likeness.core.export.manifest import (
    MANIFEST,
    PROFILE,
    PROVENANCE,
    files_in,
    find_manifest,
    read_manifest,
    stored_versions,
)
from likeness.core.export.pairs import PAIR, Pair
from likeness.core.export.tuning import MADE_BY_TRAINING
from likeness.core.export.upkeep import faults_in
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.losses import has_losses
from likeness.core.privacy.outgoing import OutgoingCatalog
from likeness.core.privacy.stamps import is_current

State = Literal["current", "stale", "exposed", "withdrawn", "files not kept"]
SEE_LIST = "See `likeness export --list`."
HOLDS_WITHHELD = "it holds a message that has since been flagged for a sensitive topic"
SHOWN_CHARACTERS = 200_000


@dataclass(frozen=True)
class ExportRow:
    """`stale` is merely behind the dataset; `exposed` holds text that has been masked or withheld since."""

    version: str
    exported_at: str
    turns: int
    export_hash: str
    sources: int
    format: str
    state: State
    reason: str
    path: Path | None

    @property
    def when(self) -> str:
        return self.exported_at[:16].replace("T", " ")


@dataclass(frozen=True)
class Verification:
    version: str
    files: int
    faults: list[str]


@dataclass(frozen=True)
class PairChange:
    before: Pair
    after: Pair


@dataclass(frozen=True)
class ExportDiff:
    """`profile` is a unified diff, line by line."""

    before: str
    after: str
    pairs_added: list[Pair]
    pairs_removed: list[Pair]
    pairs_changed: list[PairChange]
    sources_added: list[str]
    sources_removed: list[str]
    sources_changed: list[str]
    options_changed: list[str]
    profile: list[str]


def list_exports(catalog: Catalog) -> list[ExportRow]:
    """Oldest first."""
    history, stored = catalog.dataset.manifest().export_history, stored_versions(catalog.dataset)
    present = dataset_state(catalog) if stored else ""
    sensitive = holding_withheld(catalog.dataset, catalog.topics.withheld.values()) if stored else []
    return [
        ExportRow(
            row.version,
            row.exported_at,
            row.conversation_count,
            row.export_hash,
            len(row.source_snapshot),
            str(row.export_params.get("format", "training")),
            "exposed" if row.version in sensitive else _state(row, row.version in stored, present),
            row.withdrawn or (HOLDS_WITHHELD if row.version in sensitive and not row.exposed else ""),
            None if row.withdrawn else stored.get(row.version),
        )
        for row in history
    ]


def dataset_state(catalog: Catalog) -> str:
    """A hash that changes when the next export would, and that reads no message."""
    dataset, curation = catalog.dataset, Curation(catalog.dataset)
    pages = sorted(dataset.wiki.glob("[!_]*.md"))
    parts: list[object] = [
        dataset.manifest().name,
        [(path.name, path.stat().st_size) for path in sorted(dataset.sources.glob("*.jsonl"))],
        sorted(catalog.flag_counts().items()),
        sorted(catalog.count_by("role").items()),
        [(page.name, file_digest(page)) for page in pages],
        sorted(curation.struck),
        {pair_id: edit.model_dump() for pair_id, edit in curation.edits.items()},
    ]
    if withheld := catalog.topics.withheld:
        parts.append([(id_, own.spans) for id_, own in sorted(withheld.items())])
    return dataset.keyed_hash("exported", json.dumps(parts, sort_keys=True))[:16]


def export_folder(dataset: Dataset, version: str | None = None) -> Path:
    """The folder of a stored version, by default of the latest."""
    rows, stored = {row.version: row for row in dataset.manifest().export_history}, stored_versions(dataset)
    if version is None:
        version = next((tag for tag in reversed(rows) if tag in stored and not rows[tag].withdrawn), None)
        if version is None:
            raise NotFound("There is no stored export.", hint="Make one with `likeness export`.")
    if version not in rows:
        raise NotFound(f"There is no export {version}.", hint=SEE_LIST)
    if reason := rows[version].withdrawn:
        raise NotFound(f"The export {version} was withdrawn ({reason}).", hint="Make a new one.")
    if version not in stored:
        raise NotFound(f"The files of the export {version} were not kept.", hint="Make a new one.")
    return stored[version]


def list_files(dataset: Dataset, version: str) -> dict[str, int]:
    """Each file's size in bytes, by its name within the export."""
    folder = export_folder(dataset, version)
    return {name: (folder / name).stat().st_size for name in files_in(folder)}


def read_file(dataset: Dataset, version: str, name: str, limit: int = SHOWN_CHARACTERS) -> str:
    """The first `limit` characters of a file that `list_files` names."""
    folder = export_folder(dataset, version)
    if name not in files_in(folder):
        raise NotFound(f"The export {version} has no file {name}.", hint="Choose one of its files.")
    with (folder / name).open(encoding="utf-8", errors="replace") as file:
        return file.read(limit)


def read_pairs(dataset: Dataset, version: str | None = None) -> Iterator[Pair]:
    """Stream a version's pairs, whatever its format."""
    return _pairs_in(export_folder(dataset, version))


def find_pair(dataset: Dataset, pair_id: str) -> Pair:
    """As the latest stored version that holds it has it."""
    stored = stored_versions(dataset)
    for row in reversed(dataset.manifest().export_history):
        pairs = _pairs_in(stored[row.version]) if row.version in stored else ()
        if found := next((pair for pair in pairs if pair.id == pair_id), None):
            return found
    raise NotFound(f"No stored export has a pair {pair_id}.", hint="See `likeness export pairs`.")


def verify_export(dataset: Dataset, version: str | None = None) -> Verification:
    """Check every file against the manifest, and the manifest against the history."""
    folder = export_folder(dataset, version)
    row = _row(dataset, folder.name)
    faults = faults_in(folder)
    if not faults and read_manifest(folder).export_hash != row.export_hash:
        faults.append("its hash is not the one in the history")
    elif not faults and (row.model_extra or {}).get("manifest_hash") not in (None, manifest_hash(folder)):
        faults.append(f"{MANIFEST} has changed")
    return Verification(folder.name, len(files_in(folder)), faults)


def verify_copy(folder: Path) -> Verification:
    """Check a copy against its own manifest. It needs no dataset."""
    if not folder.is_dir():
        raise NotFound(f"There is no folder {folder}.", hint="Give the folder of an export.")
    faults = faults_in(folder) if (folder / MANIFEST).exists() else [f"{MANIFEST} is missing"]
    if (manifest := find_manifest(folder)) and manifest.params.get("format") == TUNING:
        faults = [fault for fault in faults if not fault.startswith(MADE_BY_TRAINING)]
    return Verification(folder.resolve().name, 1 + len(manifest.files) if manifest and not faults else 0, faults)


def manifest_hash(folder: Path) -> str:
    return "sha256:" + file_digest(folder / MANIFEST)[:16]


def diff_exports(dataset: Dataset, before: str, after: str) -> ExportDiff:
    """Only the pairs that differ are held in memory."""
    old, new = export_folder(dataset, before), export_folder(dataset, after)
    marks = [{pair.id: hash((pair.question, pair.answer)) for pair in _pairs_in(folder)} for folder in (old, new)]
    gone = {pair.id: pair for pair in _pairs_in(old) if marks[1].get(pair.id) != marks[0][pair.id]}
    come = {pair.id: pair for pair in _pairs_in(new) if marks[0].get(pair.id) != marks[1][pair.id]}
    first, second = _row(dataset, before), _row(dataset, after)
    had, has = first.source_snapshot, second.source_snapshot
    params = first.export_params.keys() | second.export_params.keys()
    profiles = [_lines(folder / PROFILE) for folder in (old, new)]
    return ExportDiff(
        before,
        after,
        pairs_added=[pair for key, pair in come.items() if key not in gone],
        pairs_removed=[pair for key, pair in gone.items() if key not in come],
        pairs_changed=[PairChange(gone[key], pair) for key, pair in come.items() if key in gone],
        sources_added=sorted(has.keys() - had.keys()),
        sources_removed=sorted(had.keys() - has.keys()),
        sources_changed=sorted(name for name in has.keys() & had.keys() if has[name] != had[name]),
        options_changed=sorted(key for key in params if first.export_params.get(key) != second.export_params.get(key)),
        profile=list(difflib.unified_diff(profiles[0], profiles[1], before, after, n=0, lineterm="")),
    )


def copy_export(catalog: OutgoingCatalog, version: str | None, output: Path) -> Path:
    """Put a version in `output`, in place of any export that is there. Returns the folder's full path."""
    dataset = catalog.dataset
    with dataset.writing():
        # A writer that was killed while this waited for the lock has not marked its exposed exports yet.
        if has_losses(catalog.database) or not is_current(dataset, catalog.database):
            raise Busy("A privacy decision is not yet in effect everywhere.", hint="Run this again.")
        folder = export_folder(dataset, version)
        if _row(dataset, folder.name).exposed:
            raise BadInput(
                f"The export {folder.name} holds text that has been masked since.",
                hint=f"Run `likeness export withdraw {folder.name}`, and export again.",
            )
        if folder.name in holding_withheld(dataset, catalog.screen.hidden.values()):
            raise BadInput(
                f"The export {folder.name} cannot be copied: {HOLDS_WITHHELD}.",
                hint="Export again, or review the flags with `likeness pii topics`.",
            )
        if faults := verify_export(dataset, folder.name).faults:
            raise Damaged(f"The export {folder.name} is damaged: {faults[0]}.", hint="Make a new one.")
        return copy_folder(catalog, folder.name, folder, output)


def _row(dataset: Dataset, version: str) -> ExportRecord:
    return next(row for row in reversed(dataset.manifest().export_history) if row.version == version)


def _state(row: ExportRecord, is_stored: bool, present: str) -> State:
    if row.withdrawn:
        return "withdrawn"
    if not is_stored:
        return "files not kept"
    if row.exposed:
        return "exposed"
    return "current" if (row.model_extra or {}).get("dataset_state") == present else "stale"


def _lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8", errors="replace").splitlines() if path.exists() else []


def _pairs_in(folder: Path) -> Iterator[Pair]:
    try:
        with (folder / PROVENANCE).open("rb") as file:
            yield from map(PAIR.validate_json, file)
    except (FileNotFoundError, ValidationError):
        raise Damaged(
            f"The pairs of the export {folder.name} cannot be read.", hint="Run `likeness export verify`."
        ) from None
