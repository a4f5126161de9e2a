"""List, start, rename and remove datasets. The app's first frame waits for this module, so its imports come late."""

from contextlib import suppress
from dataclasses import dataclass

from likeness.core.base import library
from likeness.core.base.dataset import Dataset, Manifest
from likeness.core.base.errors import Damaged, LikenessError


@dataclass(frozen=True)
class Listed:
    """If it cannot be opened, there is no `manifest`, and `problem` says why."""

    dataset: Dataset
    manifest: Manifest | None
    problem: str = ""

    @property
    def is_demo(self) -> bool:
        return self.dataset.path == library.demo_dataset().path


def list_library(*, with_demo: bool = False) -> list[Listed]:
    """By slug, and then the demo if it has been built."""
    demo = library.demo_dataset()
    return [
        _listed(dataset) for dataset in library.list_datasets() + [demo] * (with_demo and demo.manifest_path.exists())
    ]


def start_dataset(slug: str, name: str) -> Dataset:
    """With the wiki's pages in place, as persona-knowledge's scripts expect."""
    from likeness.core.privacy.catalog import Catalog
    from likeness.core.wiki.wiki import persona_wiki

    dataset = library.create_dataset(slug, name)
    with Catalog(dataset) as catalog:
        persona_wiki(catalog).scaffold()
    return dataset


def rename_person(dataset: Dataset, name: str) -> str:
    """Returns the name as it was stored. The slug stays."""
    library.rename_dataset(dataset, name)
    return dataset.manifest().name


def remove_dataset(dataset: Dataset) -> None:
    """Its vectors may be on a server, so they go first."""
    from likeness.core.search.upkeep import reset

    with dataset.writing(), suppress(Damaged):
        reset(dataset)
    library.delete_dataset(dataset)


def _listed(dataset: Dataset) -> Listed:
    try:
        return Listed(dataset, dataset.manifest())
    except LikenessError as error:
        return Listed(dataset, None, error.message)
