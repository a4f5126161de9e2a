"""Bring everything that is derived from the sources up to date. Whatever a kill interrupts, the next call finishes."""

from dataclasses import dataclass, field
from pathlib import Path

from likeness.core.base.dataset import Dataset
from likeness.core.base.files import PARTIAL_SUFFIX
from likeness.core.base.message import PERSONA
from likeness.core.base.progress import Progress, Work
from likeness.core.facts import upkeep as facts
from likeness.core.facts import verdicts
from likeness.core.facts.store import Store
from likeness.core.graph import upkeep as graph
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.erasure import Erasure
from likeness.core.privacy.losses import clear_losses, has_losses, pending_erasure
from likeness.core.privacy.palace import read_state, write_state
from likeness.core.privacy.stamps import is_current
from likeness.core.privacy.sync import sync_catalog
from likeness.core.search import upkeep as search
from likeness.core.sources.store import list_sources, read_index, recount, save_index
from likeness.core.usecases.forget_journal import journal_path


@dataclass
class Updated:
    """`exposed` names the stored exports that hold text which has just stopped being visible."""

    exposed: list[str] = field(default_factory=list)


def is_up_to_date(dataset: Dataset) -> bool:
    with Catalog(dataset) as catalog:
        return (
            not journal_path(dataset).exists()
            and is_current(dataset, catalog.database)
            and not has_losses(catalog.database)
            and read_state(catalog.database, "settled") == catalog.bookmark().model_dump_json()
            and search.is_current(catalog)
            and facts.is_current(catalog)
            and graph.is_current(dataset)
            and verdicts.are_current(dataset)
            and not is_format_2(dataset)
        )


def update_stores(dataset: Dataset) -> Work[Updated]:
    with dataset.writing():
        _remove_partial_files(dataset.sources, dataset.review)
        if not journal_path(dataset).exists():
            return (yield from _update(dataset, None, keep_user_lines=True))
        from likeness.core.export import upkeep as exports
        from likeness.core.usecases.forget_sources import take_from_sources, unfinished_plan

        plan = unfinished_plan(dataset)
        yield from take_from_sources(dataset, plan)
        updated = yield from _update(dataset, plan.erasure, keep_user_lines=plan.keep_user_lines)
        reason = "its source was removed" if plan.removed_source else "it held something that was forgotten"
        exports.withdraw(dataset, updated.exposed, reason)
        exports.scrub(dataset, plan.erasure)  # A version's tag can be blotted only once its folder has gone.
        _remove_partial_files(dataset.path)
        journal_path(dataset).unlink()
        return updated


def is_format_2(dataset: Dataset) -> bool:
    """By its files, which the migration removes last. Any change to `dataset.json` raises the version there."""
    has_old_claims = (dataset.wiki / ".likeness" / "ledger.json").exists() and not Store(dataset).folder.exists()
    return has_old_claims or any((dataset.graph / name).exists() for name in ("state.json", "outline.json"))


def update_stats(catalog: Catalog) -> None:
    """`dataset.json` keeps these for persona-knowledge's scripts, and for `list`."""
    from likeness.core.wiki.upkeep import page_count

    dataset, sources = catalog.dataset, catalog.sources()
    entities, relations = graph.counts(dataset)
    counted = {
        "sources": len(sources),
        "total_messages": sum(source.messages for source in sources),
        "assistant_turns": catalog.count(PERSONA),
        "kg_entities": entities,
        "kg_relationships": relations,
        "wiki_pages": page_count(dataset),
    }
    if (stats := dataset.manifest().stats).model_copy(update=counted) != stats:
        with dataset.editing_manifest() as manifest:
            manifest.stats = stats.model_copy(update=counted)


def _update(dataset: Dataset, forgotten: Erasure | None, *, keep_user_lines: bool) -> Work[Updated]:
    _index_stray_sources(dataset)
    with Catalog(dataset) as catalog:
        yield from sync_catalog(dataset, catalog.database)
        yield from search.update(catalog)
        if is_format_2(dataset):
            from likeness.core.usecases.migration import migrate

            migrate(catalog)
        facts.update(catalog)
        updated = Updated()
        if forgotten is not None or has_losses(catalog.database):
            erasure = pending_erasure(catalog.database) | (forgotten or Erasure())
            updated.exposed = yield from _scrub(catalog, erasure, keep_user_lines=keep_user_lines)
        _refresh_wiki(catalog)
        graph.update(catalog)
        update_stats(catalog)
        write_state(catalog.database, "settled", catalog.bookmark().model_dump_json())
    return updated


def _scrub(catalog: Catalog, erasure: Erasure, *, keep_user_lines: bool) -> Work[list[str]]:
    from likeness.core.export import upkeep as exports
    from likeness.core.llm import cache
    from likeness.core.wiki import upkeep as wiki

    dataset = catalog.dataset
    yield Progress("Scrubbing")
    facts.scrub(catalog, erasure)
    graph.scrub(catalog, erasure)
    wiki.scrub(catalog, erasure, keep_user_lines=keep_user_lines)
    cache.scrub(dataset, erasure)
    if exposed := exports.holding(dataset, erasure):
        with dataset.editing_manifest() as manifest:
            for row in manifest.export_history:
                row.exposed |= row.version in exposed
    exports.scrub(dataset, erasure)
    yield from search.scrub(catalog, erasure)
    clear_losses(catalog.database)
    return exposed


def _refresh_wiki(catalog: Catalog) -> None:
    """Only a message that changed or went can unsettle a claim."""
    latest = catalog.bookmark()
    if read_state(catalog.database, "wiki") != (stamp := f"{latest.epoch} {latest.revision}"):
        from likeness.core.wiki.upkeep import refresh

        refresh(catalog)
        write_state(catalog.database, "wiki", stamp)
    if not verdicts.are_current(catalog.dataset):
        from likeness.core.wiki.verdicts import note_verdicts
        from likeness.core.wiki.wiki import persona_wiki

        note_verdicts(persona_wiki(catalog))


def _index_stray_sources(dataset: Dataset) -> None:
    """persona-knowledge leaves a file without an entry when it is interrupted."""
    entries, listed = list_sources(dataset), {entry.filename for entry in read_index(dataset).files}
    if any(entry.filename not in listed for entry in entries):
        save_index(dataset, [entry if entry.filename in listed else recount(dataset, entry) for entry in entries])


def _remove_partial_files(*folders: Path) -> None:
    """A kill can leave one behind, with messages in it."""
    for folder in folders:
        for path in folder.rglob(f".*{PARTIAL_SUFFIX}"):
            if ".mempalace" not in path.parts[len(folder.parts) :]:  # Embedding writes there without the lock.
                path.unlink(missing_ok=True)
