"""The one list of derived stores. Updating, forgetting and its preview, `doctor` and `reindex` all go through it."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from likeness.core.base.database import delete_database, is_damage
from likeness.core.base.dataset import Dataset
from likeness.core.base.decoding import decode
from likeness.core.base.errors import LikenessError, Problem
from likeness.core.base.progress import Work
from likeness.core.export.upkeep import ExportStore
from likeness.core.facts.upkeep import FactStore
from likeness.core.graph.upkeep import GraphStore
from likeness.core.llm.cache import CacheStore
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.contact_store import ContactStore
from likeness.core.privacy.derived_store import REINDEX, DerivedStore
from likeness.core.privacy.erasure import Erasure
from likeness.core.privacy.losses import has_losses
from likeness.core.privacy.palace import catalog_path
from likeness.core.privacy.past_erasures import erasures_applied, recognise
from likeness.core.privacy.stamps import is_current
from likeness.core.search.upkeep import SearchStore
from likeness.core.usecases.forget_journal import journal_path
from likeness.core.usecases.last_update import forget_last_update, load_last_update
from likeness.core.usecases.migration import pending_migrations
from likeness.core.wiki.counts import CountsStore
from likeness.core.wiki.upkeep import WikiStore

__all__ = ["REINDEX", "STORES", "check_stores", "erased_in", "is_interrupted", "rebuild_stores"]

STORES: tuple[DerivedStore, ...] = (
    ContactStore(),
    FactStore(),
    WikiStore(),
    GraphStore(),
    CacheStore(),
    ExportStore(),
    SearchStore(),
    CountsStore(),
)
"""Each comes after those that it is made from. Search is late because a reader can hold up its scrubbing."""
BYTES_AT_ONCE = 8 << 20


def is_interrupted(catalog: Catalog) -> bool:
    """A change of the sources or the decisions has not reached every store."""
    dataset = catalog.dataset
    return (
        journal_path(dataset).exists()
        or not is_current(dataset, catalog.database)
        or has_losses(catalog.database)
        or load_last_update(dataset).bookmark != catalog.bookmark()
    )


def erased_in(catalog: Catalog, paths: Sequence[Path], *, tidy: bool = False) -> Erasure:
    """What these files, or their names, hold of all that was ever erased."""
    found = Erasure()
    for text in _texts(catalog.dataset, paths) if erasures_applied(catalog) else ():
        found |= recognise(catalog, text, tidy=tidy)
    return found


def rebuild_stores(dataset: Dataset) -> Work[None]:
    from likeness.core.usecases.update_stores import update_stores

    if catalog_path(dataset).exists():
        with suppress(sqlite3.DatabaseError):  # Only the old catalog can tell what a decision has hidden.
            with Catalog(dataset) as catalog:
                is_unfinished = is_interrupted(catalog)
            if is_unfinished:
                yield from update_stores(dataset)
    for store in STORES:
        store.reset(dataset)
    forget_last_update(dataset)
    delete_database(catalog_path(dataset))
    yield from update_stores(dataset)


def check_stores(dataset: Dataset, stored: int) -> list[Problem]:
    if not catalog_path(dataset).exists():
        return [Problem("The index is missing.", REINDEX)] if stored else []
    try:
        with Catalog(dataset) as catalog:
            return _problems(catalog, stored)
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
        return [Problem("The index is damaged.", REINDEX)]


def _problems(catalog: Catalog, stored: int) -> list[Problem]:
    if catalog.database.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
        return [Problem("The index is damaged.", REINDEX)]
    rows, problems = catalog.database.execute("SELECT count(*) FROM messages").fetchone()[0], []
    if rows != stored or sum(source.messages for source in catalog.sources()) != stored:
        problems.append(Problem(f"The index has {rows:,} messages, and the sources have {stored:,}.", REINDEX))
    if stored and pending_migrations(catalog.dataset):
        remedy = "Any other command upgrades it: try `likeness stats`."
        return [*problems, Problem("The dataset is as an earlier release left it.", remedy, harmless=True)]
    problems += dict.fromkeys(problem for store in STORES for problem in _checked(store, catalog))
    if all(problem.harmless for problem in problems) and stored and is_interrupted(catalog):
        problems.append(Problem("An update was interrupted.", "Any other command finishes it: try `likeness stats`."))
    return problems


def _checked(store: DerivedStore, catalog: Catalog) -> list[Problem]:
    dataset = catalog.dataset
    try:
        problems = store.check(catalog)
        if erased_in(catalog, load_last_update(dataset).changed(dataset, store.files(dataset))):
            what = f"Something that was masked or forgotten is back in the {store.name}, as from a backup."
            return [Problem(what, "Run `likeness stats`, which takes it out where it can, and check again."), *problems]
        return problems
    except LikenessError as error:
        return [Problem(error.message, error.hint)]


def _texts(dataset: Dataset, paths: Sequence[Path]) -> Iterator[str]:
    pieces, size = [], 0
    for path in paths:
        with suppress(FileNotFoundError):
            pieces += [path.relative_to(dataset.path).as_posix().partition("/")[2], decode(path.read_bytes())]
            size += len(pieces[-1])
        if size > BYTES_AT_ONCE:
            yield "\0".join(pieces)
            pieces, size = [], 0
    if pieces:
        yield "\0".join(pieces)
