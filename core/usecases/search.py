"""Search a dataset's messages, and its wiki's pages."""

from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

from likeness.core.base.dataset import Dataset
from likeness.core.base.progress import Work
from likeness.core.base.settings import Settings
from likeness.core.facts.fact import Fact
from likeness.core.graph.aliases import UsualNames
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.outgoing import OutgoingCatalog
from likeness.core.search.query import check_length
from likeness.core.search.results import DocumentHit, Filters, Hit
from likeness.core.usecases.graph_additions import find_added
from likeness.core.usecases.leaving import prepare_to_leave
from likeness.core.usecases.opening import prepare

if TYPE_CHECKING:
    from likeness.core.search.documents import DocumentSearcher
    from likeness.core.search.searcher import Searcher

NO_FILTERS = Filters()
MOST_PAGES = 3


@dataclass(frozen=True)
class Results:
    hits: list[Hit]
    notice: str


@dataclass
class Search:
    """Keeps the indexes and models open from one query to the next. For one thread at a time; close it afterwards."""

    _open: ExitStack
    _catalog: Catalog
    _messages: "Searcher"
    _pages: "DocumentSearcher | None"
    _rerank: bool
    _warning: str

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._open.close()

    @property
    def notice(self) -> str:
        """What the user should know about the results. Empty if all is well."""
        return self._warning or self._messages.notice

    def messages(self, query: str, *, limit: int = 10, filters: Filters = NO_FILTERS, context: int = 2) -> list[Hit]:
        hits = self._messages.search(query, limit=limit, filters=filters, rerank=self._rerank, context=context)
        named = UsualNames(self._catalog).on
        return [
            replace(hit, message=named(hit.message), before=(*map(named, hit.before),), after=(*map(named, hit.after),))
            for hit in hits
        ]

    def added_facts(self, query: str) -> list[Fact]:
        """What the user added with no message, and so is found by no other way."""
        return [fact for fact in find_added(self._catalog, query) if not fact.citations]

    def pages(self, query: str, *, limit: int = MOST_PAGES) -> list[DocumentHit]:
        """None, unless it was opened with `wiki`."""
        if self._pages is None:
            return []
        return self._pages.search(self._catalog.gate.clear(query), limit=min(limit, MOST_PAGES), rerank=self._rerank)


def check_query(query: str) -> None:
    """Refuse at once what a search would refuse after loading its models."""
    check_length(query)


def open_search(
    dataset: Dataset,
    settings: Settings,
    *,
    rerank: bool = False,
    wiki: bool = False,
    embed: bool = True,
    shared: bool = False,
) -> Work[Search]:
    """With `embed`, a small backlog of messages gets its vectors first. A `shared` one finds nothing withheld."""
    from likeness.core.search.embedding import embed_small_backlog
    from likeness.core.wiki.search_keys import keyed_searcher

    yield from prepare(dataset)
    warning = (yield from embed_small_backlog(dataset, settings)).warning if embed else ""
    if shared:
        yield from prepare_to_leave(dataset, settings)
    with ExitStack() as stack:
        catalog = stack.enter_context(OutgoingCatalog(dataset) if shared else Catalog(dataset))
        messages = stack.enter_context(keyed_searcher(catalog, settings))
        yield from messages.warm(rerank=rerank)
        pages = stack.enter_context(_page_searcher(catalog, settings)) if wiki else None
        if pages:
            yield from pages.warm()
        return Search(stack.pop_all(), catalog, messages, pages, rerank, warning)


def search(
    dataset: Dataset,
    settings: Settings,
    query: str,
    *,
    limit: int = 10,
    filters: Filters = NO_FILTERS,
    context: int = 2,
) -> Work[Results]:
    """One query. `context` is how many messages a hit brings from either side."""
    check_query(query)
    with (yield from open_search(dataset, settings)) as opened:
        return Results(opened.messages(query, limit=limit, filters=filters, context=context), opened.notice)


def _page_searcher(catalog: Catalog, settings: Settings) -> "DocumentSearcher":
    from likeness.core.search.documents import DocumentSearcher
    from likeness.core.wiki.searching import page_texts
    from likeness.core.wiki.wiki import persona_wiki

    return DocumentSearcher(page_texts(persona_wiki(catalog)), settings)
