"""Exports and sites outside the dataset: where one may go, putting it there, and remembering where it went."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import BaseModel

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import BadInput, Damaged
from likeness.core.base.files import make_private_folder, read_json, write_json
from likeness.core.base.library import library_path
from likeness.core.export.manifest import MANIFEST, METADATA, PROBES, PROFILE, files_in, find_manifest
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.erasure import Erasure

ANOTHER = "Give --output a new or empty folder."


class Copy(BaseModel):
    version: str
    path: str


class Copies(BaseModel):
    copies: list[Copy] = []
    sites: list[str] = []


class OlderMetadata(BaseModel):
    """Enough of `metadata.json` to know an export of persona-knowledge."""

    slug: str
    export_version: str
    raw_files: list[str] = []


def check_output(dataset: Dataset, output: Path) -> Path:
    """The folder's full path, if a copy may take its place."""
    return check_place(dataset, output, "an export", _first_stranger)


def check_place(dataset: Dataset, output: Path, what: str, first_stranger: Callable[[Path], str | None]) -> Path:
    """The folder's full path, if it can be written and holds nothing but an earlier one of `what`."""
    target = output.expanduser().resolve()
    if any(target.is_relative_to(own.resolve()) for own in (library_path(), dataset.path)):
        raise BadInput(f"{output} is among the datasets, where Likeness keeps its own files.", hint=ANOTHER)
    if Path.cwd().resolve().is_relative_to(target) or os.path.ismount(target):
        raise BadInput(f"{output} is in use as the working folder or a drive.", hint="Name a new folder inside it.")
    nearest = next(place for place in (target, *target.parents) if place.exists())
    if not nearest.is_dir():
        raise BadInput(f"{nearest} is a file, not a folder.", hint=ANOTHER)
    if not os.access(target.parent if nearest == target else nearest, os.W_OK | os.X_OK):
        raise BadInput(f"{output} cannot be written: permission is denied.", hint=ANOTHER)
    if nearest == target and (stranger := first_stranger(target)):
        raise BadInput(f"{output} holds {stranger}, which is not part of {what}.", hint=ANOTHER)
    return target


def copy_folder(catalog: Catalog, version: str, folder: Path, output: Path) -> Path:
    dataset = catalog.dataset
    target = check_output(dataset, output)
    copy = Copy(version=version, path=catalog.gate.clear(str(target)))
    with dataset.writing():
        earlier = [known for known in remembered_copies(dataset) if known != copy]
        _remember(dataset, [*earlier, copy])
        make_private_folder(target.parent)
        with replacing_folder(target) as new:
            shutil.copytree(folder, new)
        _remember(dataset, [*(known for known in earlier if known.path != copy.path), copy])
    return target


@contextmanager
def replacing_folder(target: Path) -> Iterator[Path]:
    """Gives a path beside `target` at which to make a folder, and then moves that in: whole or not at all."""
    new, old = (target.with_name(f".{target.name}.likeness-{age}") for age in ("new", "old"))
    try:
        for leftover in (new, old):
            shutil.rmtree(leftover, ignore_errors=True)
        yield new
        if target.exists():
            target.rename(old)
        new.rename(target)
    finally:
        if old.exists() and not target.exists():
            old.rename(target)
        for leftover in (new, old):
            shutil.rmtree(leftover, ignore_errors=True)


def remember_site(catalog: Catalog, target: Path) -> None:
    with catalog.dataset.writing():
        sites = dict.fromkeys([*remembered_sites(catalog.dataset), catalog.gate.clear(str(target))])
        _update(catalog.dataset, sites=list(sites))


def remembered_sites(dataset: Dataset) -> list[str]:
    """Every folder that the wiki was published to, even one that has gone since: it may have been uploaded."""
    return read_json(_copies_path(dataset), Copies).sites


def remembered_copies(dataset: Dataset) -> list[Copy]:
    return read_json(_copies_path(dataset), Copies).copies


def scrub_copies(dataset: Dataset, erasure: Erasure) -> None:
    copies = remembered_copies(dataset)
    blotted = [Copy(version=erasure.blot(copy.version), path=erasure.blot(copy.path)) for copy in copies]
    if blotted != copies:
        _remember(dataset, blotted)
    if any(map(erasure.found_in, sites := remembered_sites(dataset))):
        _update(dataset, sites=[erasure.blot(site) for site in sites])


def _copies_path(dataset: Dataset) -> Path:
    return dataset.exports / ".copies.json"


def _remember(dataset: Dataset, copies: list[Copy]) -> None:
    _update(dataset, copies=copies)


def _update(dataset: Dataset, **lists: object) -> None:
    write_json(_copies_path(dataset), read_json(_copies_path(dataset), Copies).model_copy(update=lists))


def _first_stranger(folder: Path) -> str | None:
    return first_file_besides(folder, _export_files(folder), "raw")


def first_file_besides(folder: Path, own: set[str], *may_be_empty: str) -> str | None:
    """Looks at the top level first, so that a wrong folder is refused without being walked."""
    tops = {name.split("/")[0] for name in own} | set(may_be_empty if own else ())
    if outside := sorted(path.name for path in folder.iterdir() if path.is_dir() and path.name not in tops):
        return outside[0]
    return next((name for name in files_in(folder) if name not in own), None)


def _export_files(folder: Path) -> set[str]:
    if manifest := find_manifest(folder):
        return {MANIFEST, *manifest.files}
    try:
        older = read_json(folder / METADATA, OlderMetadata)
    except (Damaged, IsADirectoryError):
        return set()
    # persona-knowledge never emptied raw/, so its own earlier files may be there unlisted.
    raw = [*older.raw_files, *(path.name for path in folder.glob("raw/*.jsonl"))]
    return {METADATA, PROFILE, PROBES, "conversations.jsonl", *(f"raw/{name}" for name in raw)}
