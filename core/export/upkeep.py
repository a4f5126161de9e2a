"""Keep stored exports in step with what the user forgets or masks, and mend what an interruption left."""

import secrets
import shutil
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import Damaged, NotFound, Problem
from likeness.core.base.files import PARTIAL_SUFFIX, file_digest
from likeness.core.base.library import slugify
from likeness.core.base.progress import Progress, Work
from likeness.core.base.text import counted
from likeness.core.export.copies import remembered_copies, remembered_sites, scrub_copies
from likeness.core.export.curation import Curation, edits_touched_by, scrub_edits
from likeness.core.export.exposure import holding_withheld
from likeness.core.export.manifest import (
    DRAFT_PREFIX,
    MANIFEST,
    ExportManifest,
    files_in,
    find_manifest,
    stored_versions,
)
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.derived_store import DerivedStore, Loss
from likeness.core.privacy.erasure import Erasure
from likeness.core.privacy.topic_records import count_unjudged


class ExportStore(DerivedStore):
    """A version is never changed. One that holds erased text is marked as exposed, until the user has it withdrawn."""

    name = "exports"

    def files(self, dataset: Dataset) -> Iterable[Path]:
        return [dataset.manifest_path, *dataset.exports.glob(".*.json"), *dataset.exports.glob(f"[!.]*/{MANIFEST}")]

    def update(self, catalog: Catalog, changed: Sequence[Path]) -> Work[None]:
        recover(catalog.dataset)
        yield from ()

    def affected(self, catalog: Catalog, erasure: Erasure) -> Iterator[Loss]:
        yield from (Loss("exports", version) for version in holding(catalog.dataset, erasure))
        yield from (Loss("user_pairs", edit.shown) for edit in edits_touched_by(catalog.dataset, erasure).values())
        yield from (Loss("sites", path) for path in remembered_sites(catalog.dataset))

    def forget(self, catalog: Catalog, erasure: Erasure, *, keep_user_lines: bool) -> Work[None]:
        """A version whose folder is away cannot be searched, so it counts as exposed should the folder return."""
        yield Progress("Searching the exports")
        dataset = catalog.dataset
        found, stored = holding(dataset, erasure), stored_versions(dataset)
        rows = (row for row in dataset.manifest().export_history if not (row.withdrawn or row.exposed))
        away = [row.version for row in rows if row.version not in stored and "format" in row.export_params]
        mark_exposed(dataset, [*found, *away])
        scrub(dataset, erasure, keep_user_lines=keep_user_lines)

    def forget_again(self, catalog: Catalog, erasure: Erasure) -> Work[None]:
        """Which versions hold it was settled the first time."""
        yield Progress("Scrubbing the history of exports")
        scrub(catalog.dataset, erasure)

    def check(self, catalog: Catalog) -> list[Problem]:
        return check(catalog)


def exposed(dataset: Dataset) -> list[str]:
    """The stored versions that hold text which has been masked or forgotten since. Oldest first."""
    stored = stored_versions(dataset)
    return [row.version for row in dataset.manifest().export_history if row.exposed and row.version in stored]


def mark_exposed(dataset: Dataset, versions: Collection[str]) -> None:
    if versions:
        with dataset.editing_manifest() as manifest:
            for row in manifest.export_history:
                row.exposed |= row.version in versions and not row.withdrawn


def holding(dataset: Dataset, erasure: Erasure) -> list[str]:
    """The stored versions that hold an erased text, or anything made from an erased message."""
    if not erasure:
        return []
    erasure = _with_file_spellings(erasure)
    if _unlisted(dataset):
        recover(dataset)  # So that the caller finds a history row for each version that is named.
    order = {row.version: place for place, row in enumerate(dataset.manifest().export_history)}
    found = [version for version, folder in stored_versions(dataset).items() if _holds(folder, erasure)]
    return sorted(found, key=lambda version: order.get(version, len(order)))


def copies_of(dataset: Dataset, versions: Iterable[str]) -> list[str]:
    """The folders that these versions were copied to. Likeness does not reach into them."""
    wanted = set(versions)
    return list(dict.fromkeys(copy.path for copy in remembered_copies(dataset) if copy.version in wanted))


def withdraw(dataset: Dataset, versions: Iterable[str], reason: str) -> None:
    """Delete these versions' files. Their history rows stay, with the reason, which must hold nothing private."""
    if not (wanted := set(versions)):
        return
    with dataset.writing():
        recover(dataset)
        stored = stored_versions(dataset)
        with dataset.editing_manifest() as manifest:
            if unknown := wanted - {row.version for row in manifest.export_history} - stored.keys():
                raise NotFound(f"There is no export {min(unknown)}.", hint="See `likeness export --list`.")
            for row in manifest.export_history:
                if row.version in wanted and not row.withdrawn:
                    row.withdrawn, row.exposed = reason or "withdrawn", False
        for version in wanted & stored.keys():
            _discard(stored[version])


def scrub(dataset: Dataset, erasure: Erasure, *, keep_user_lines: bool = True) -> None:
    """Everything about exports but the stored versions themselves, which `withdraw` removes."""
    if not erasure:
        return
    erasure = _with_file_spellings(erasure)
    with dataset.writing():
        recover(dataset)
        scrub_edits(dataset, erasure, keep_user_lines=keep_user_lines)
        scrub_copies(dataset, erasure)
        if not any(erasure.found_in(row.model_dump_json()) for row in dataset.manifest().export_history):
            return
        stored = stored_versions(dataset)
        with dataset.editing_manifest() as manifest:
            for row in manifest.export_history:
                row.source_snapshot = _blotted_names(row.source_snapshot, erasure)
                row.withdrawn = row.withdrawn and erasure.blot(row.withdrawn)
                if row.version not in stored:
                    row.version = erasure.blot(row.version)


def recover(dataset: Dataset) -> None:
    """Remove drafts, finish withdrawals, and list a whole export whose history row was never written."""
    with dataset.writing():
        for draft in dataset.exports.glob(f"{DRAFT_PREFIX}*"):
            shutil.rmtree(draft)
        for partial in dataset.exports.glob(f".*{PARTIAL_SUFFIX}"):
            partial.unlink()
        withdrawn, stored = (
            [row for row in dataset.manifest().export_history if row.withdrawn],
            stored_versions(dataset),
        )
        made = {(row.exported_at, row.export_hash) for row in withdrawn}  # Its tag may have been blotted.
        returned = [found.version for found in _unlisted(dataset) if (found.exported_at, found.export_hash) in made]
        for version in stored.keys() & {*returned, *(row.version for row in withdrawn)}:
            _discard(stored[version])
        if unlisted := _unlisted(dataset):
            with dataset.editing_manifest() as manifest:
                manifest.export_history += [found.as_history_row() for found in unlisted]


def check(catalog: Catalog) -> list[Problem]:
    dataset, problems = catalog.dataset, []
    stored = stored_versions(dataset)
    for row in dataset.manifest().export_history:
        remedy = f"Run `likeness export withdraw {row.version}`, and export again."
        if row.version in stored and (row.exposed or row.withdrawn):
            problems.append(Problem(f"The export {row.version} holds text that has been masked or removed.", remedy))
        elif row.version in stored and (faults := faults_in(stored[row.version])):
            problems.append(Problem(f"The export {row.version} is damaged: {faults[0]}.", remedy))
        elif row.version not in stored and not row.withdrawn and "format" in row.export_params:
            problems.append(Problem(f"The files of the export {row.version} are gone.", remedy, harmless=True))
    for version in holding_withheld(dataset, catalog.topics.withheld.values() if stored else ()):
        what = f"The export {version} holds a message that has since been flagged for a sensitive topic."
        remedy = f"Review the flags with `likeness pii topics`, or run `likeness export withdraw {version}`."
        problems.append(Problem(what, remedy, harmless=True))
    if stored and (waiting := count_unjudged(catalog)):
        what = f"{counted(waiting, 'message')} had no check for sensitive topics, so an export may hold one."
        problems.append(Problem(what, "Run `likeness export --list`, which checks.", harmless=True))
    known = {row.version for row in dataset.manifest().export_history} | {own.version for own in _unlisted(dataset)}
    for path in sorted(dataset.exports.glob(f"[!.]*/{MANIFEST}")):
        if path.parent.name not in known:
            what = f"exports/{path.parent.name} is a copy that Likeness did not make, so forgetting does not reach it."
            problems.append(Problem(what, "Delete that folder."))
    if _unlisted(dataset) or any(dataset.exports.glob(f"{DRAFT_PREFIX}*")):
        problems.append(Problem("An export was interrupted.", "The next export tidies up.", harmless=True))
    try:
        Curation(dataset)
        remembered_copies(dataset)
    except Damaged as damage:
        problems.append(Problem(damage.message, damage.hint))
    return problems


def faults_in(folder: Path) -> list[str]:
    """How an export's folder differs from its manifest."""
    if (manifest := find_manifest(folder)) is None:
        return [f"{MANIFEST} is missing or unreadable"]
    present, listed = set(files_in(folder)) - {MANIFEST}, manifest.files
    changed = [name for name in sorted(present & listed.keys()) if file_digest(folder / name) != listed[name].sha256]
    return [
        *(f"{name} is missing" for name in sorted(listed.keys() - present)),
        *(f"{name} has changed" for name in changed),
        *(f"{name} was added" for name in sorted(present - listed.keys())),
    ]


def _with_file_spellings(erasure: Erasure) -> Erasure:
    """A file's name has hyphens where the text had spaces or punctuation."""
    slugs = [slug for text in erasure.texts if "-" in (slug := slugify(text))]
    return replace(erasure, texts=tuple(dict.fromkeys([*erasure.texts, *slugs])))


def _holds(folder: Path, erasure: Erasure) -> bool:
    names = files_in(folder)
    return any(map(erasure.found_in, names)) or any(erasure.held_by(folder / name) for name in names)


def _unlisted(dataset: Dataset) -> list[ExportManifest]:
    listed = {row.version for row in dataset.manifest().export_history}
    found = {name: find_manifest(folder) for name, folder in stored_versions(dataset).items() if name not in listed}
    return [manifest for name, manifest in found.items() if manifest and manifest.version == name]


def _discard(folder: Path) -> None:
    """Renamed first, so that an interruption leaves a draft and not half a version."""
    shutil.rmtree(folder.rename(folder.with_name(f"{DRAFT_PREFIX}{secrets.token_hex(6)}")))


def _blotted_names(snapshot: dict[str, str], erasure: Erasure) -> dict[str, str]:
    blotted: dict[str, str] = {}
    for name, digest in snapshot.items():
        name = erasure.blot(name)
        blotted[f"{len(blotted) + 1}-{name}" if name in blotted else name] = digest
    return blotted
