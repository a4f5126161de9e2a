"""The derived stores."""

import sqlite3
from collections.abc import Callable

from likeness.core.base.database import delete_database, is_damage
from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import LikenessError, Problem
from likeness.core.base.progress import Work
from likeness.core.export import upkeep as exports
from likeness.core.facts import upkeep as facts
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.palace import catalog_path
from likeness.core.search import upkeep as search
from likeness.core.usecases.update_stores import is_up_to_date, update_stores
from likeness.core.wiki import upkeep as wiki

REINDEX = "Run `likeness reindex`."
CHECKS: tuple[Callable[[Catalog], list[Problem]], ...] = (search.check, facts.check, wiki.check, exports.check)


def rebuild_stores(dataset: Dataset) -> Work[None]:
    search.reset(dataset)
    delete_database(catalog_path(dataset))
    yield from update_stores(dataset)


def check_stores(dataset: Dataset, stored: int) -> list[Problem]:
    if not catalog_path(dataset).exists():
        return [Problem("The index is missing.", REINDEX)] if stored else []
    try:
        with Catalog(dataset) as catalog:
            if catalog.database.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                return [Problem("The index is damaged.", REINDEX)]
            rows = catalog.database.execute("SELECT count(*) FROM messages").fetchone()[0]
            problems = list(dict.fromkeys(problem for check in CHECKS for problem in _guarded(check, catalog)))
            if rows != stored or sum(source.messages for source in catalog.sources()) != stored:
                return [
                    Problem(f"The index has {rows:,} messages, and the sources have {stored:,}.", REINDEX),
                    *problems,
                ]
        if all(problem.harmless for problem in problems) and stored and not is_up_to_date(dataset):
            problems.append(
                Problem("An update was interrupted.", "Any other command finishes it: try `likeness stats`.")
            )
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
        return [Problem("The index is damaged.", REINDEX)]
    return problems


def _guarded(check: Callable[[Catalog], list[Problem]], catalog: Catalog) -> list[Problem]:
    try:
        return check(catalog)
    except LikenessError as error:
        return [Problem(error.message, error.hint)]
