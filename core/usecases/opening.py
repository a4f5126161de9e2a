"""What comes before any use of a dataset."""

import sqlite3
from contextlib import suppress

from likeness.core.base.database import delete_database, is_damage
from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import Busy, ReadOnly
from likeness.core.base.progress import Work
from likeness.core.privacy.palace import catalog_path
from likeness.core.sources.integrity import find_faults, require_intact
from likeness.core.sources.store import has_ungrouped
from likeness.core.usecases.update_stores import is_up_to_date, update_stores


def prepare(dataset: Dataset) -> Work[None]:
    """Before any use of a dataset. If someone else is writing, it is theirs to finish, and reading goes on."""
    dataset.manifest()  # Refuses a newer format before anything touches it.
    require_intact(dataset)
    if dataset.is_read_only:
        return _require_readable(dataset)
    try:
        if not is_up_to_date(dataset):
            with suppress(Busy), dataset.writing(patience=0):
                yield from update_stores(dataset)
        if has_ungrouped(dataset):
            from likeness.core.usecases.earlier_imports import group_earlier_imports

            with suppress(Busy), dataset.writing(patience=0):
                yield from group_earlier_imports(dataset)
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
        with dataset.writing():
            delete_database(catalog_path(dataset))
            yield from update_stores(dataset)


def prepare_to_import(dataset: Dataset) -> Work[None]:
    """An import is how a source that has lost messages gets them back, so that fault does not stop one."""
    dataset.manifest()
    faults = find_faults(dataset)
    if not faults or not all(fault.can_be_refilled for fault in faults):
        yield from prepare(dataset)


def _require_readable(dataset: Dataset) -> None:
    """Stores that are behind may show what has been masked or forgotten since."""
    if not (catalog_path(dataset).exists() and is_up_to_date(dataset)):
        raise ReadOnly(
            f"The dataset {dataset.slug} is read-only, and its indexes need an update.",
            hint=f"Allow writing to {dataset.path}, or copy it.",
        )
