"""The start and the end of a dataset."""

from contextlib import suppress

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import Damaged
from likeness.core.base.library import create_dataset, delete_dataset
from likeness.core.privacy.catalog import Catalog
from likeness.core.search.upkeep import reset
from likeness.core.wiki.wiki import persona_wiki


def start_dataset(slug: str, name: str) -> Dataset:
    """With the wiki's pages in place, as persona-knowledge's scripts expect."""
    dataset = create_dataset(slug, name)
    with Catalog(dataset) as catalog:
        persona_wiki(catalog).scaffold()
    return dataset


def remove_dataset(dataset: Dataset) -> None:
    """Its vectors may be on a server, so they go first."""
    with dataset.writing(), suppress(Damaged):
        reset(dataset)
    delete_dataset(dataset)
