"""Put back, from its export, the messages that a source file has lost."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import BadInput
from likeness.core.base.progress import Work
from likeness.core.readers.errors import AmbiguousDates, UnclearSpeakers, UnknownPersona, UnreadConversation
from likeness.core.readers.options import NO_COLUMN, ReadOptions
from likeness.core.sources.integrity import find_faults
from likeness.core.sources.store import read_index
from likeness.core.usecases.importing import plan_import
from likeness.core.usecases.repairing_sources import refill

DATE_ORDERS: tuple[Literal["dmy", "mdy", "ymd"], ...] = ("dmy", "mdy", "ymd")


def last_seen_export(dataset: Dataset) -> Path | None:
    """Where a damaged source was imported from. The file may have moved since."""
    damaged = {fault.name for fault in find_faults(dataset)}
    paths = (e.source for e in read_index(dataset).files if e.source and f"sources/{e.filename}" in damaged)
    return next(map(Path, paths), None)


def refill_from(dataset: Dataset, export: Path) -> Work[int]:
    """Returns how many messages are back. Nothing else in the export is stored."""
    try:
        restored = yield from _refill_in_any_order(dataset, export, ReadOptions(partial=True))
    except (UnreadConversation, UnclearSpeakers, UnknownPersona):
        restored = 0
    if not restored:  # It may have been imported whole, by an earlier release or on the user's word.
        whole = ReadOptions(as_document=True, partial=True, speaker_column=NO_COLUMN)
        restored = yield from _refill_in_any_order(dataset, export, whole)
    if not restored:
        raise BadInput(
            f"{export.name} does not hold all the lost messages, so nothing was changed.",
            hint="Choose the export that they came from, or a longer one of the same chat.",
        )
    return restored


def _refill_in_any_order(dataset: Dataset, export: Path, options: ReadOptions) -> Work[int]:
    try:
        return (yield from _refill(dataset, export, options))
    except AmbiguousDates:
        restored = 0
        for order in DATE_ORDERS:  # Only the order that was chosen then gives the lost ids.
            with suppress(BadInput):
                restored = restored or (yield from _refill(dataset, export, replace(options, date_order=order)))
        return restored


def _refill(dataset: Dataset, export: Path, options: ReadOptions) -> Work[int]:
    with (yield from plan_import(dataset, export, options)) as plan, dataset.writing():
        return (yield from refill(dataset, plan.reading, plan.persona, plan.leave_out))
