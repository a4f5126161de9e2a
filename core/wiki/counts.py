"""The counts in `dataset.json`, which are there for persona-knowledge's scripts and for `list`."""

from collections.abc import Sequence
from pathlib import Path

from likeness.core.base.dataset import Stats
from likeness.core.base.errors import Problem
from likeness.core.base.message import PERSONA
from likeness.core.base.progress import Work
from likeness.core.graph import upkeep as graph
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.derived_store import ANY_COMMAND, DerivedStore
from likeness.core.privacy.erasure import Erasure
from likeness.core.wiki.upkeep import page_count


class CountsStore(DerivedStore):
    name = "counts"

    def update(self, catalog: Catalog, changed: Sequence[Path]) -> Work[None]:
        update_stats(catalog)
        yield from ()

    def forget(self, catalog: Catalog, erasure: Erasure, *, keep_user_lines: bool) -> Work[None]:
        """It holds only numbers."""
        yield from ()

    def check(self, catalog: Catalog) -> list[Problem]:
        if _counted(catalog).total_messages == catalog.dataset.manifest().stats.total_messages:
            return []
        return [Problem("The counts in dataset.json are out of date.", ANY_COMMAND, harmless=True)]


def update_stats(catalog: Catalog) -> None:
    if (stats := _counted(catalog)) != catalog.dataset.manifest().stats:
        with catalog.dataset.editing_manifest() as manifest:
            manifest.stats = stats


def _counted(catalog: Catalog) -> Stats:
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
    return dataset.manifest().stats.model_copy(update=counted)
