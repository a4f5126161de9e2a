from contextlib import ExitStack

import pytest

from likeness.core.base.progress import finish
from likeness.core.base.settings import Settings
from likeness.core.privacy.catalog import Catalog
from likeness.core.search import upkeep
from likeness.core.search.embedding import embed_pending
from likeness.core.search.searcher import Searcher
from likeness.core.sources.store import delete_source, list_sources
from support.datasets import add_source, make_dataset, sync


class Indexed:
    """A dataset with its search index, an open catalog and a searcher that stays open."""

    def __init__(self, stack, messages, settings, slug):
        self.dataset, self.settings = make_dataset(messages, slug), settings
        self.catalog = stack.enter_context(Catalog(self.dataset))
        self.searcher = stack.enter_context(Searcher(self.catalog, settings))
        self.update()

    def update(self):
        sync(self.dataset)
        finish(upkeep.SearchStore().update(self.catalog))

    def add(self, messages, label):
        add_source(self.dataset, messages, label)
        self.update()

    def remove(self, label):
        delete_source(self.dataset, next(entry for entry in list_sources(self.dataset) if entry.label == label))
        self.update()

    def embed(self):
        return finish(embed_pending(self.dataset, self.settings))

    def found(self, query, **options):
        return [hit.text for hit in self.searcher.search(query, **options)]

    def holds(self, data):
        return any(data in path.read_bytes() for path in self.dataset.palace.rglob("*") if _is_ours(path))


def _is_ours(path):
    return path.is_file() and not path.name.startswith("catalog")


@pytest.fixture
def indexed():
    with ExitStack() as stack:

        def build(messages, *, embed=False, slug="ada", **settings):
            made = Indexed(stack, messages, Settings(embedding_device="cpu", **settings), slug)
            if embed:
                assert made.embed().warning == ""
            return made

        yield build
