"""What comes before any use of a dataset."""

import sqlite3
from contextlib import suppress

from likeness.core.base.database import delete_database, is_damage
from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import Busy
from likeness.core.base.progress import Work
from likeness.core.privacy.palace import catalog_path
from likeness.core.usecases.update_stores import is_up_to_date, update_stores


def prepare(dataset: Dataset) -> Work[None]:
    """Before any use of a dataset. If someone else is writing, it is theirs to finish, and reading goes on."""
    try:
        if is_up_to_date(dataset):
            return
        with suppress(Busy), dataset.writing(patience=0):
            yield from update_stores(dataset)
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
        with dataset.writing():
            delete_database(catalog_path(dataset))
            yield from update_stores(dataset)
