"""Find what is inconsistent in a dataset, and rebuild what is derived."""

import os
from collections.abc import Iterator

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import Damaged, Problem
from likeness.core.base.files import PARTIAL_SUFFIX, read_json
from likeness.core.base.progress import Progress, Work
from likeness.core.base.text import counted
from likeness.core.privacy.decisions import load_decisions
from likeness.core.sources.corrections import load_corrections
from likeness.core.sources.records import read_lines
from likeness.core.sources.store import (
    INDEX_NAME,
    SourceEntry,
    SourceIndex,
    Tally,
    list_sources,
    read_index,
    recount,
    save_index,
)
from likeness.core.usecases.forget_journal import journal_path
from likeness.core.usecases.opening import prepare
from likeness.core.usecases.stores import REINDEX, check_stores, rebuild_stores

RESTORE = "Restore it from a backup, or import its export again: only what is missing is added."


def examine(dataset: Dataset) -> Work[list[Problem]]:
    """It mends nothing, except that it opens a dataset for the first time and finishes an interrupted forget."""
    with dataset.writing():
        try:
            load_decisions(dataset), load_corrections(dataset)
            if not dataset.review.exists() or journal_path(dataset).exists():
                yield from prepare(dataset)
            problems, ids = list(_loose_ends(dataset)), set[int]()
            for entry in list_sources(dataset):
                problems += yield from _examine_source(dataset, entry, ids)
            yield Progress("Checking the indexes")
            return problems + check_stores(dataset, len(ids))
        except Damaged as damage:
            return [Problem(damage.message, damage.hint)]


def reindex(dataset: Dataset) -> Work[None]:
    """Throw the catalog and the search index away, and make them again from the sources."""
    with dataset.writing():
        save_index(dataset, [recount(dataset, entry) for entry in list_sources(dataset)])
        yield from rebuild_stores(dataset)


def _loose_ends(dataset: Dataset) -> Iterator[Problem]:
    try:
        read_json(dataset.sources / INDEX_NAME, SourceIndex)
    except Damaged:
        yield Problem(f"sources/{INDEX_NAME} is damaged.", REINDEX)
    listed = {entry.filename for entry in read_index(dataset).files}
    present = {path.name for path in dataset.sources.glob("*")}
    for name in sorted(listed - present):
        yield Problem(f"sources/{name} is in the index, but the file is gone.", RESTORE)
    for name in sorted(present - listed):
        if name.endswith(PARTIAL_SUFFIX):
            yield Problem("An import was interrupted before it stored anything.", "Run it again.")
        elif name.endswith(".jsonl") and not name.startswith("."):
            yield Problem(f"sources/{name} is not in the index.", REINDEX)
        elif not name.startswith("."):
            yield Problem(
                f"sources/{name} is no import, and is not used.", "Give it to `likeness ingest`.", harmless=True
            )
    if os.name == "posix" and dataset.path.stat().st_mode & 0o077:
        yield Problem(
            "Other users of this computer may read the dataset.", f"Run `chmod 700 {dataset.path}`.", harmless=True
        )


def _examine_source(dataset: Dataset, entry: SourceEntry, ids: set[int]) -> Work[list[Problem]]:
    tally, damaged = Tally(), []
    for number, (_, line, message) in enumerate(read_lines(dataset, dataset.sources / entry.filename), 1):
        if number % 5000 == 1:
            yield Progress("Checking the sources", number, entry.lines or None)
        if message:
            tally.add(message)
            ids.add(hash(message.id))
        elif line.strip():
            damaged.append(number)
    name = f"sources/{entry.filename}"
    if damaged:
        return [Problem(f"{name} has {counted(len(damaged), 'damaged line')}, from line {damaged[0]} on.", RESTORE)]
    if entry.content_hash and tally.describe(entry).content_hash != entry.content_hash:
        what = f"{name} was changed by something else: it had {entry.lines:,} messages, and has {tally.lines:,}."
        return [Problem(what, f"If that was you, run `likeness reindex` to accept it. {RESTORE}")]
    return []
