"""Mend the files of truth. Where two versions of a choice meet, the one that hides more is kept."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from pydantic import BaseModel, ValidationError

from likeness.core.base.dataset import Dataset, Manifest
from likeness.core.base.errors import BadInput, Damaged
from likeness.core.base.files import as_json_bytes, read_json, read_json_or_none, write_json
from likeness.core.base.inventory import ABSENT, changing, digest_of, load_inventory, replacing_listed, spare_of
from likeness.core.base.progress import Progress, Work
from likeness.core.export.curation import Struck
from likeness.core.privacy.decisions import Decisions
from likeness.core.sources.corrections import Corrections
from likeness.core.sources.integrity import MERGED_FILES, Fault, find_faults
from likeness.core.usecases.repairing_sources import SourceRepair, plan_source_repairs, repair_sources
from likeness.core.usecases.update_stores import update_stores

MERGED: dict[str, type[BaseModel]] = dict(zip(MERGED_FILES, (Decisions, Corrections, Struck), strict=True))
STRICTNESS = {"keep": 0, "pending": 1, "redact": 2, "drop": 3}
FROM_THE_OTHER = {"corrections": {"forgotten"}}
"""Roles and versions of notes hide nothing, so they stay as Likeness last saved them."""
NO_KEY = (
    "Restore it from a backup. Without one, create a new dataset and import the files in sources/: "
    "what was forgotten stays out, but every privacy decision must be made again."
)


@dataclass(frozen=True)
class Repair:
    """A plan. `steps` has each fault with what would be done about it."""

    steps: list[tuple[Fault, str]]
    is_possible: bool = True
    accepts_edits: bool = False
    """Whether it does no more than take the sources as someone has edited them."""
    can_refill: bool = False
    """Whether a source has lost messages that its export would bring back."""

    def describe(self) -> Iterator[str]:
        yield from (f"{fault.describe()} {step}" for fault, step in self.steps)
        if self.is_possible:
            yield "If stored exports hold text that is then hidden, you are asked next whether to withdraw them."


def plan_repair(dataset: Dataset) -> Work[Repair]:
    """Changes nothing. Sources are judged by the key and by what was forgotten, so those are looked at first."""
    with suppress(Damaged):
        dataset.manifest()  # Refuses a newer format before anything touches it.
    faults = find_faults(dataset)
    if lost := [f for f in faults if f.name in ("review/key", "dataset.json") and not _has_spare(dataset, f.name)]:
        return Repair([(f, NO_KEY if f.name == "review/key" else "Restore it from a backup.") for f in lost], False)
    steps = [(fault, _step(dataset, fault)) for fault in faults if not fault.is_source]
    sources: list[SourceRepair] = []
    if any(fault.is_source for fault in faults):
        forgotten = Corrections.model_validate(_merged(dataset, "corrections", faults)).forgotten
        sources = yield from plan_source_repairs(dataset, [fault for fault in faults if fault.is_source], forgotten)
    are_edits = all(source.is_an_edit for source in sources) and all(f.name.startswith("sources/") for f in faults)
    can_refill = any(s.has_lost_messages for s in sources) and all(fault.can_be_refilled for fault in faults)
    steps += ((source.fault, source.describe()) for source in sources)
    return Repair(steps, accepts_edits=are_edits, can_refill=can_refill)


def repair(dataset: Dataset, plan: Repair) -> Work[list[str]]:
    """Returns the stored exports that hold text which is now gone."""
    if not plan.is_possible:
        raise Damaged(plan.steps[0][0].describe(), hint=plan.steps[0][1])
    with dataset.writing():
        if (faults := find_faults(dataset)) != [fault for fault, _ in plan.steps]:
            raise BadInput("The dataset changed after the preview, so nothing was repaired.", hint="Start again.")
        yield Progress("Repairing")
        for fault in (fault for fault in faults if not fault.is_source and fault.state != "copy"):
            if fault.name != "review/corrections.json":
                _restore(dataset, fault, faults)
        # Until the sources have lost what another machine forgot, a fault must stand, or a kill would hide that.
        forgotten = Corrections.model_validate(_merged(dataset, "corrections", faults)).forgotten
        is_wider = any(_stem(fault) == "corrections" for fault in faults)
        planned = [fault for fault, _ in plan.steps if fault.is_source]
        yield from repair_sources(dataset, planned, forgotten, everywhere=is_wider)
        for fault in (fault for fault in faults if fault.state == "copy" or fault.name == "review/corrections.json"):
            _restore(dataset, fault, faults)
        if (left := find_faults(dataset)) == faults:
            raise Damaged(f"The repair changed nothing. {left[0].describe()}", hint="Restore it from a backup.")
        return [] if left else (yield from update_stores(dataset)).exposed


def _stem(fault: Fault) -> str:
    return next((stem for stem in MERGED if PurePosixPath(fault.name).match(f"review*/{stem}*")), "")


def _has_spare(dataset: Dataset, name: str) -> bool:
    if name == "dataset.json":
        return read_json_or_none(dataset.spare_manifest_path, Manifest) is not None
    listed = load_inventory(dataset)
    return bool(listed and digest_of(dataset, spare_of(dataset, name)) in listed.files.get(name, []))


def _step(dataset: Dataset, fault: Fault) -> str:
    if fault.state == "copy":
        return "A repair adds whatever it hides to the present choices, and deletes it."
    if not _has_spare(dataset, fault.name):
        return (
            "Likeness's spare copy is lost too, so restore it from a backup if you can. A repair goes on with what "
            "can be read: text that you hid or forgot, and that only this file recorded, may show again."
        )
    both = ", and keeps whatever either version hides" if _stem(fault) and fault.state == "changed" else ""
    return f"A repair puts back Likeness's spare copy{both}."


def _restore(dataset: Dataset, fault: Fault, faults: list[Fault]) -> None:
    path, spare = dataset.path / fault.name, spare_of(dataset, fault.name)
    if fault.name == "dataset.json":
        write_json(path, read_json(dataset.spare_manifest_path, Manifest))
    elif stem := _stem(fault):
        _write(dataset, dataset.review / f"{stem}.json", as_json_bytes(_merged(dataset, stem, faults)))
        if fault.state == "copy":
            path.unlink()
    elif _has_spare(dataset, fault.name) and spare.exists():
        _write(dataset, path, spare.read_bytes())
    elif _json_at(path) and not _has_spare(dataset, fault.name):
        _write(dataset, path, path.read_bytes())
    else:
        with changing(dataset, {path: ABSENT}):
            path.unlink(missing_ok=True)
            spare.unlink(missing_ok=True)


def _write(dataset: Dataset, path: Path, data: bytes) -> None:
    with replacing_listed(dataset, path) as file:
        file.write(data)


def _merged(dataset: Dataset, stem: str, faults: list[Fault]) -> dict[str, Any]:
    """What Likeness last saved, with all that the other versions hide."""
    name, model = f"review/{stem}.json", MERGED[stem]
    is_sound = all(fault.name != name for fault in faults)
    paths = [dataset.path / name if is_sound else spare_of(dataset, name)]
    paths += (dataset.path / fault.name for fault in faults if _stem(fault) == stem)
    versions = [version for path in paths if (version := _valid(model, path))]
    merged: dict[str, Any] = versions[0].model_dump(mode="json") if versions else {}
    for other in versions[1:]:
        merged = _stricter(merged, other.model_dump(mode="json", include=FROM_THE_OTHER.get(stem)))
    return merged


def _stricter(ours: Any, theirs: Any) -> Any:
    if isinstance(ours, dict) and isinstance(theirs, dict):
        added = {key: value for key, value in theirs.items() if key not in ours and value != "keep"}
        return {key: _stricter(value, theirs[key]) if key in theirs else value for key, value in ours.items()} | added
    if isinstance(ours, list) and isinstance(theirs, list):
        return list({json.dumps(item, sort_keys=True): item for item in [*ours, *theirs]}.values())
    return max(ours, theirs, key=lambda state: STRICTNESS.get(state, 0))


def _valid(model: type[BaseModel], path: Path) -> BaseModel | None:
    try:
        return model.model_validate(_json_at(path))
    except ValidationError:
        return None


def _json_at(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return None
