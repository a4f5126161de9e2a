"""Find what is inconsistent in a dataset, and rebuild what is derived."""

import os
from collections.abc import Iterator
from contextlib import nullcontext, suppress

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import Damaged, Problem
from likeness.core.base.files import PARTIAL_SUFFIX
from likeness.core.base.progress import Progress, Work
from likeness.core.base.text import counted
from likeness.core.privacy.decisions import load_decisions
from likeness.core.sources.corrections import load_corrections
from likeness.core.sources.integrity import require_intact
from likeness.core.sources.records import read_lines
from likeness.core.sources.store import (
    SourceEntry,
    list_sources,
    recount,
    save_index,
)
from likeness.core.usecases.forget_journal import journal_path
from likeness.core.usecases.misreadings import find_misreadings
from likeness.core.usecases.opening import prepare
from likeness.core.usecases.repairing import plan_repair, repair
from likeness.core.usecases.stores import REINDEX, check_stores, rebuild_stores

REPAIR = "To repair, run `likeness doctor --repair`."


def examine(dataset: Dataset) -> Work[list[Problem]]:
    """It mends nothing, except that it opens a dataset for the first time and finishes an interrupted forget."""
    with suppress(Damaged):
        dataset.manifest()  # Refuses a newer format before anything touches it.
    is_new = not dataset.review.exists()
    with nullcontext() if dataset.is_read_only else dataset.writing():
        try:
            if (plan := (yield from plan_repair(dataset))).steps:
                offer = f" {REPAIR}" * plan.is_possible
                return [Problem(fault.describe(), step + offer) for fault, step in plan.steps]
            load_decisions(dataset), load_corrections(dataset)
            if is_new or journal_path(dataset).exists():
                yield from prepare(dataset)
            problems, ids = list(_loose_ends(dataset)), set[int]()
            for entry in list_sources(dataset):
                problems += yield from _examine_source(dataset, entry, ids)
            yield Progress("Checking the indexes")
            problems += check_stores(dataset, len(ids))
            if ids and all(problem.remedy != REINDEX for problem in problems):  # It takes a sound index to look.
                with suppress(Damaged):  # What is damaged has been named, and comes first.
                    problems += yield from find_misreadings(dataset)
            return problems
        except Damaged as damage:
            return [Problem(damage.message, damage.hint)]


def reindex(dataset: Dataset) -> Work[None]:
    """Throw the catalog and the search index away, and make them again from the sources, as someone has edited them."""
    with dataset.writing():
        if (plan := (yield from plan_repair(dataset))).steps and plan.accepts_edits:
            yield from repair(dataset, plan)
        require_intact(dataset)
        save_index(dataset, [recount(dataset, entry) for entry in list_sources(dataset)])
        yield from rebuild_stores(dataset)


def _loose_ends(dataset: Dataset) -> Iterator[Problem]:
    for name in sorted(path.name for path in dataset.sources.glob("*")):
        if name.endswith(PARTIAL_SUFFIX):
            yield Problem("An import was interrupted before it stored anything.", "Run it again.")
        elif not name.startswith(".") and not name.endswith(".jsonl"):
            yield Problem(
                f"sources/{name} is no import, and is not used.", "Give it to `likeness ingest`.", harmless=True
            )
    if os.name == "posix" and dataset.path.stat().st_mode & 0o077:
        yield Problem(
            "Other users of this computer may read the dataset.", f"Run `chmod 700 {dataset.path}`.", harmless=True
        )


def _examine_source(dataset: Dataset, entry: SourceEntry, ids: set[int]) -> Work[list[Problem]]:
    """The file is as Likeness left it, so a broken line is one that the user knows of."""
    broken = []
    for number, (_, line, message) in enumerate(read_lines(dataset, dataset.sources / entry.filename), 1):
        if number % 5000 == 1:
            yield Progress("Checking the sources", number, entry.lines or None)
        if message:
            ids.add(hash(message.id))
        elif line.strip():
            broken.append(number)
    if not broken:
        return []
    what = f"sources/{entry.filename} has {counted(len(broken), 'line')} with no message, from line {broken[0]} on."
    return [Problem(what, "Correct or delete them, and run `likeness reindex`.", harmless=True)]
