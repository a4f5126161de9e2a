"""Bring everything that is derived from the sources up to date. Whatever a kill interrupts, the next call finishes."""

import secrets
from dataclasses import dataclass, field
from pathlib import Path

from likeness.core.base.database import shred_free_space
from likeness.core.base.dataset import Dataset
from likeness.core.base.files import PARTIAL_SUFFIX
from likeness.core.base.progress import Work
from likeness.core.export import upkeep as exports
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.erasure import Erasure
from likeness.core.privacy.losses import clear_losses, has_losses, pending_erasure
from likeness.core.privacy.palace import write_state
from likeness.core.privacy.past_erasures import allow_again, erasures_applied, load_erasures, remember
from likeness.core.privacy.stamps import is_current
from likeness.core.privacy.sync import sync_catalog
from likeness.core.privacy.topic_choices import is_settled, settle
from likeness.core.sources.integrity import require_intact
from likeness.core.usecases.forget_journal import journal_path
from likeness.core.usecases.last_update import LastUpdate, load_last_update, save_last_update
from likeness.core.usecases.migration import migrate, pending_migrations
from likeness.core.usecases.stores import STORES, erased_in, is_interrupted
from likeness.core.wiki.counts import update_stats

__all__ = ["Updated", "is_up_to_date", "update_stats", "update_stores"]

MOST_ROUNDS = 3


@dataclass
class Updated:
    """`exposed` names the exports that hold text which is no longer visible, including any that were just withdrawn."""

    exposed: list[str] = field(default_factory=list)


def is_up_to_date(dataset: Dataset) -> bool:
    """A read-only dataset cannot take note of a build or an edit, so there it is enough that nothing erased is back."""
    if pending_migrations(dataset):
        return False
    with Catalog(dataset) as catalog:
        if is_interrupted(catalog) or not is_settled(catalog) or not all(store.is_current(catalog) for store in STORES):
            return False
        last = load_last_update(dataset)
        if dataset.is_read_only:
            return not any(erased_in(catalog, last.changed(dataset, store.files(dataset))) for store in STORES)
        return last.has_the_same_files(_as_it_stands(catalog, last))


def update_stores(dataset: Dataset) -> Work[Updated]:
    with dataset.writing():
        require_intact(dataset)
        _remove_partial_files(dataset.sources, dataset.review)
        if not journal_path(dataset).exists():
            yield from _update(dataset, None, keep_user_lines=True)
            return Updated(exports.exposed(dataset))
        from likeness.core.usecases.forget_sources import take_from_sources, unfinished_plan

        plan = unfinished_plan(dataset)
        if not plan.is_decision:
            yield from take_from_sources(dataset, plan)
        yield from _update(dataset, None if plan.is_decision else plan.erasure, keep_user_lines=plan.keep_user_lines)
        exposed = [version for version in exports.exposed(dataset) if version not in plan.spared_exports]
        exports.withdraw(dataset, exposed, plan.reason)
        exports.scrub(dataset, plan.erasure)  # A version's tag can be blotted only once its folder has gone.
        if plan.removed_book:
            allow_again(dataset, "\0".join(plan.passages))  # It may be imported again.
        _remove_partial_files(dataset.path)
        journal_path(dataset).unlink()
        with Catalog(dataset) as catalog:
            yield from _catch_up(catalog)
        return Updated(exposed)


def _update(dataset: Dataset, forgotten: Erasure | None, *, keep_user_lines: bool) -> Work[None]:
    yield from migrate(dataset)
    with Catalog(dataset) as catalog:
        yield from _update_catalog(catalog)
        if forgotten is not None or has_losses(catalog.database):
            erasure = pending_erasure(catalog.database) | (forgotten or Erasure())
            remember(catalog, erasure)
            write_state(catalog.database, "erasures", str(load_erasures(dataset).count))
            for store in STORES:
                yield from store.forget(catalog, erasure, keep_user_lines=keep_user_lines)
            clear_losses(catalog.database)
        yield from _catch_up(catalog)


def _update_catalog(catalog: Catalog) -> Work[None]:
    dataset, database = catalog.dataset, catalog.database
    last, latest = load_last_update(dataset).bookmark, catalog.bookmark()
    if last.epoch == latest.epoch and (last.seq > latest.seq or last.revision > latest.revision):
        write_state(database, "epoch", secrets.token_hex(8))  # It is an older copy, and will use its numbers again.
    if not is_current(dataset, database):
        yield from sync_catalog(dataset, database)
    settle(catalog)
    if not is_current(dataset, database):
        yield from sync_catalog(dataset, database)
    if erasures_applied(catalog) != (count := load_erasures(dataset).count):
        shred_free_space(database)
        write_state(database, "erasures", str(count))


def _catch_up(catalog: Catalog) -> Work[None]:
    """Files are surveyed before each round, so one that is written meanwhile, by a store or by anyone, gets another."""
    dataset, last = catalog.dataset, load_last_update(catalog.dataset)
    for number in range(MOST_ROUNDS):
        now = _as_it_stands(catalog, last)
        if number and now.has_the_same_files(last):
            break
        for store in STORES:
            changed = last.changed(dataset, store.files(dataset))
            yield from store.update(catalog, changed)
            if returned := erased_in(catalog, changed, tidy=True):
                yield from store.forget_again(catalog, returned)
        last = now
    save_last_update(dataset, last)


def _as_it_stands(catalog: Catalog, last: LastUpdate) -> LastUpdate:
    paths = (path for store in STORES for path in store.files(catalog.dataset))
    return LastUpdate(bookmark=catalog.bookmark(), files=dict(last.survey(catalog.dataset, paths).values()))


def _remove_partial_files(*folders: Path) -> None:
    """A kill can leave one behind, with messages in it."""
    for folder in folders:
        for path in folder.rglob(f".*{PARTIAL_SUFFIX}"):
            if ".mempalace" not in path.parts[len(folder.parts) :]:  # Embedding writes there without the lock.
                path.unlink(missing_ok=True)
