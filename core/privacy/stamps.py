"""Cheap fingerprints that tell whether the catalog is behind the sources or the decisions."""

import json
import sqlite3

from likeness.core.base.dataset import Dataset
from likeness.core.base.inventory import digest_of
from likeness.core.privacy.decisions import Decisions
from likeness.core.privacy.detection.scan import DETECTOR_VERSION
from likeness.core.privacy.palace import read_state
from likeness.core.sources.corrections import Corrections, source_key
from likeness.core.sources.store import SourceEntry


def is_current(dataset: Dataset, database: sqlite3.Connection) -> bool:
    return read_state(database, "review") == review_stamp(dataset)


def review_stamp(dataset: Dataset) -> str:
    """Covers the contents of every file that the catalog is made from, so it holds for a copy of the folder too."""
    files = [dataset.review / "decisions.json", dataset.review / "corrections.json"]
    files += sorted(dataset.sources.glob("[!.]*.jsonl"))
    return dataset.keyed_hash(str(DETECTOR_VERSION), *(f"{path.name} {digest_of(dataset, path)}" for path in files))


def source_stamp(dataset: Dataset, entry: SourceEntry, decisions: Decisions, corrections: Corrections) -> str:
    """Covers whatever calls for reading the whole file again."""
    roles = corrections.roles.get(source_key(dataset, entry.filename), {})
    rules = json.dumps([DETECTOR_VERSION, roles, [own.model_dump() for own in decisions.patterns]], sort_keys=True)
    return dataset.keyed_hash(digest_of(dataset, dataset.sources / entry.filename), rules)


def corrected_messages(decisions: Decisions, corrections: Corrections) -> dict[str, str]:
    """A fingerprint for each message that the user has marked, dropped or replaced with a newer version."""
    stamps = {id_: ",".join(f"{mark.value}@{mark.start}" for mark in marks) for id_, marks in decisions.marks.items()}
    stamps |= {id_: f"{stamps.get(id_, '')}dropped{','.join(keys)}" for id_, keys in decisions.topics.dropped.items()}
    return stamps | {id_: stamps.get(id_, "") + "superseded" for id_ in corrections.superseded}
