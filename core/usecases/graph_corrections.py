"""Correct a persona's graph. A correction reaches the wiki at once, survives a rebuild, and can be undone."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from likeness.core.base.dataset import Dataset
from likeness.core.graph import correcting
from likeness.core.graph.edits import Correction
from likeness.core.privacy.catalog import Catalog
from likeness.core.usecases.update_stores import update_stats

__all__ = [
    "Correction",
    "correcting_graph",
    "delete_from_graph",
    "end_relation",
    "keep_apart",
    "list_corrections",
    "merge_entities",
    "pages_wait",
    "rename_entity",
    "retype_entity",
    "split_entity",
    "undo_correction",
]


def merge_entities(dataset: Dataset, name: str, into: str) -> Correction:
    with correcting_graph(dataset) as catalog:
        return correcting.merge(catalog, name, into)


def keep_apart(dataset: Dataset, name: str, other: str) -> Correction:
    """Dismiss the suggestion to merge them."""
    with correcting_graph(dataset) as catalog:
        return correcting.keep_apart(catalog, name, other)


def split_entity(dataset: Dataset, name: str, new_name: str, relation_ids: Sequence[str] = ()) -> Correction:
    with correcting_graph(dataset) as catalog:
        return correcting.split(catalog, name, new_name, relation_ids)


def rename_entity(dataset: Dataset, name: str, new_name: str) -> Correction:
    with correcting_graph(dataset) as catalog:
        return correcting.rename(catalog, name, new_name)


def retype_entity(dataset: Dataset, name: str, entity_type: str) -> Correction:
    with correcting_graph(dataset) as catalog:
        return correcting.retype(catalog, name, entity_type)


def end_relation(dataset: Dataset, relation_id: str, date: str) -> Correction:
    with correcting_graph(dataset) as catalog:
        return correcting.end(catalog, relation_id, date)


def delete_from_graph(dataset: Dataset, target: str) -> Correction:
    """A relation or an event by its id, or an entity by its name."""
    with correcting_graph(dataset) as catalog:
        return correcting.delete(catalog, target)


def undo_correction(dataset: Dataset, number: int | None = None) -> Correction:
    """The wiki's own undo then passes over the coming and the going of its lines."""
    from likeness.core.wiki.build.added_lines import take_off
    from likeness.core.wiki.versions import mark_undone
    from likeness.core.wiki.wiki import persona_wiki

    with dataset.writing(), Catalog(dataset) as catalog:
        undone = correcting.undo(catalog, number)
        if undone.added:
            take_off(catalog, undone.added.id, undone.batch)
        _follow(catalog, undone)
        mark_undone(persona_wiki(catalog), undone.batch)
    return undone


def list_corrections(dataset: Dataset) -> list[Correction]:
    """The oldest first."""
    with Catalog(dataset) as catalog:
        return correcting.history(catalog)


def pages_wait(dataset: Dataset) -> bool:
    """The wiki has been built, and is so far behind that corrections reach it only with the next build."""
    from likeness.core.wiki.build.freshness import Basis, is_behind, last_basis

    with Catalog(dataset) as catalog:
        return last_basis(catalog) != Basis() and is_behind(catalog, apart_from_corrections=True)


@contextmanager
def correcting_graph(dataset: Dataset) -> Iterator[Catalog]:
    """The correction that is recorded within it then reaches the pages and the counts."""
    with dataset.writing(), Catalog(dataset) as catalog:
        yield catalog
        _follow(catalog, correcting.history(catalog)[-1])


def _follow(catalog: Catalog, correction: Correction) -> None:
    from likeness.core.wiki.build.builder import follow_corrections

    follow_corrections(catalog, correction.batch)
    update_stats(catalog)
