"""Search a dataset by keyword and by meaning together."""

import sqlite3
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Self

from likeness.core.base.batches import batched
from likeness.core.base.errors import Damaged, LikenessError
from likeness.core.base.progress import Work, finish
from likeness.core.base.settings import Settings
from likeness.core.base.text import counted
from likeness.core.embedding.encoder import Encoder, Vectors, model_name, open_encoder
from likeness.core.embedding.models import ModelUnavailable
from likeness.core.facts.store import files_stamp
from likeness.core.graph.upkeep import GraphStore
from likeness.core.language.tokens import Stemmer
from likeness.core.privacy.catalog import Bookmark, Catalog
from likeness.core.privacy.cleared import Cleared, compose, excerpt, join
from likeness.core.privacy.derived_store import REINDEX
from likeness.core.search.chroma import ChromaStore, StoreUnavailable
from likeness.core.search.filtering import allowed_passages
from likeness.core.search.finder import Aids, Finder, Found, aids_for
from likeness.core.search.index import Index, State, index_path
from likeness.core.search.keys import KeyFacts, Keys, keys_stamp, load_keys
from likeness.core.search.language import multilingual_offer
from likeness.core.search.query import Names, Query, aliases_of, check_length, parse
from likeness.core.search.ranking import Candidates
from likeness.core.search.rerank import RERANKED, Reranker, open_reranker
from likeness.core.search.results import Filters, Hit
from likeness.core.search.upkeep import needs_rebuild
from likeness.core.search.vectors import ExactSearch

__all__ = ["Filters", "Hit", "Searcher"]

NO_FILTERS = Filters()
RETRY_CHROMA_SECONDS = 60
YEAR_SECONDS = 31_556_952


class Searcher:
    """For one thread at a time, like its catalog. Others may embed or import meanwhile, and it keeps up with them.

    `wiki/search_keys.py` opens one with `key_facts`, since only the wiki knows how the user has reworded them.
    """

    def __init__(self, catalog: Catalog, settings: Settings, key_facts: KeyFacts | None = None) -> None:
        self._catalog, self._settings, self._key_facts = catalog, settings, key_facts
        self._keys: Keys | None = None
        self._keys_stamp = ""
        self._store, self._stemmer = ChromaStore(catalog.dataset), Stemmer()
        self._view: _View | None = None
        self._troubles: dict[str, str] = {}
        self._chroma_rests_until = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._view:
            self._view.index.close()
        self._stemmer.close()

    @property
    def notice(self) -> str:
        """What the user should know about the last search and the next. Empty if all is well."""
        with self._reading() as view:
            backlog = "" if "model" in self._troubles else self._backlog(view.state)
        return " ".join(filter(None, [backlog, *self._troubles.values(), self._offer]))

    def warm(self, *, rerank: bool = False) -> Work[None]:
        """Load the models and the keys, with progress. Otherwise a search does it."""
        with self._reading() as view:
            state = view.state
        yield from self._follow_facts((yield from self._encoder(state)))
        if rerank:
            yield from self._reranker()

    def search(
        self,
        query: str,
        *,
        limit: int = 10,
        filters: Filters = NO_FILTERS,
        rerank: bool = False,
        exclude: Collection[str] = (),
        context: int = 2,
    ) -> list[Hit]:
        """`exclude` holds message ids, and `context` is how many messages a hit brings from either side."""
        check_length(query)
        wanted = max(limit, RERANKED * rerank, 0)
        finish(self.warm())
        with self._reading() as view:
            allowed = allowed_passages(self._catalog, view.finder.layout, view.aliases, filters, exclude)
            parsed = self._parse(view, query)
            if not parsed.terms or not wanted:
                return []
            found, matches = view.finder.find(parsed, self._aids(view, parsed), allowed, wanted)
            hits = list(islice(self._hits(found, wanted), wanted))
            if rerank and (reranker := finish(self._reranker())):
                hits = reranker.rerank(parsed.text, hits, [self._as_read(hit) for hit in hits[:RERANKED]])
            marked = [replace(hit, matches=tuple(view.finder.marks(hit.text, matches))) for hit in hits[:limit]]
        return [self._in_context(hit, context) for hit in marked]

    def candidates(self, query: str) -> Candidates:
        """For fitting the weights."""
        finish(self.warm())
        with self._reading() as view:
            parsed = self._parse(view, query)
            return view.finder.candidates(parsed, self._aids(view, parsed), None, 0)

    def _follow_facts(self, encoder: Encoder | None) -> Work[None]:
        if not self._key_facts or (stamp := keys_stamp(self._catalog, encoder)) == self._keys_stamp:
            return
        self._keys = None
        self._troubles.pop("facts", None)
        try:
            self._keys = yield from load_keys(self._catalog, self._key_facts, encoder, stamp)
        except LikenessError as error:
            self._troubles["facts"] = f"{error.message} Searching without the facts. {error.hint}"
        self._keys_stamp = stamp

    def _parse(self, view: "_View", query: str) -> Query:
        first, last = (1970 + moment // YEAR_SECONDS for moment in view.finder.layout.period)
        text = self._catalog.gate.clear(query.encode(errors="replace").decode())
        return parse(text, view.names, range(first - 1, last + 2))

    def _aids(self, view: "_View", query: Query) -> Aids:
        return aids_for(query, finish(self._encoder(view.state)), self._keys)

    def _encoder(self, state: State) -> Work[Encoder | None]:
        """The model that made the index's vectors, whichever the settings name by now."""
        self._troubles.pop("model", None)
        if not state.model:
            return None
        try:
            return (yield from open_encoder(self._settings.model_copy(update={"embedding_model": state.model})))
        except ModelUnavailable as error:
            self._troubles["model"] = f"{error.message} Searching by keyword only."
            return None

    def _reranker(self) -> Work[Reranker | None]:
        self._troubles.pop("reranker", None)
        try:
            return (yield from open_reranker(self._settings))
        except ModelUnavailable as error:
            self._troubles["reranker"] = f"{error.message} The results are not reranked."
            return None

    def _nearest(self, vector: Vectors, count: int) -> list[int]:
        """Chroma's answer, and an exact search of whatever it lacks."""
        assert self._view
        found: list[int] = []
        covered = 0
        if time.monotonic() >= self._chroma_rests_until:
            try:
                found, covered = self._store.nearest(self._view.index, self._settings.chroma_url, vector, count)
                self._troubles.pop("chroma", None)
            except StoreUnavailable as error:
                self._troubles["chroma"] = f"{error.message} Search reads the dataset's own vectors. {error.hint}"
                self._chroma_rests_until = time.monotonic() + RETRY_CHROMA_SECONDS
        return found + self._view.exact.nearest(self._view.index, covered, vector, count)

    def _hits(self, found: Iterator[Found], step: int) -> Iterator[Hit]:
        """The text comes from the catalog, so a result is never less masked than the dataset is now.

        Only a document may give several results.
        """
        taken: set[int] = set()
        for batch in batched(found, step):
            messages = self._catalog.by_seq({passage.seq for passage in batch})
            for passage in batch:
                message = messages.get(passage.seq)
                if not message or (passage.seq in taken and not message.is_document):
                    continue
                if span := self._catalog.screen.moved(message.id, passage.start, passage.end):
                    taken.add(passage.seq)
                    text = excerpt(message.content, *span)
                    yield Hit(message, text, span[0], span[0] + len(text), passage.score)

    def _in_context(self, hit: Hit, reach: int) -> Hit:
        if hit.message.is_document or reach <= 0:
            return hit
        around = self._catalog.around(hit.message, reach, reach)
        place = around.index(hit.message)
        return replace(hit, before=tuple(around[:place]), after=tuple(around[place + 1 :]))

    def _as_read(self, hit: Hit) -> Cleared:
        """A reply means little without what it replies to."""
        if hit.message.is_document:
            return hit.text
        earlier = self._in_context(hit, 1).before
        lines = [
            compose("{who}: {text}", who=m.speaker, text=excerpt(m.content, -200, len(m.content))) for m in earlier
        ]
        return join("\n", [*lines, compose("{who}: {text}", who=hit.message.speaker, text=hit.text)])

    def _backlog(self, state: State) -> str:
        remedy = "`likeness embed` does the rest."
        if state.bookmark != self._catalog.bookmark():
            return "The index is behind the dataset, so the latest changes are not found yet."
        if state.model and state.model != model_name(self._settings):
            return f"Searching with {state.model} until `likeness embed` switches to {model_name(self._settings)}."
        if state.waiting and state.waiting == state.messages:
            return "No message has been embedded yet, so this search is by keyword only. Run `likeness embed`."
        if state.waiting:
            done = f"{state.messages - state.waiting:,} of {counted(state.messages, 'message')}"
            return f"{done} are embedded; the others are found by keyword only. {remedy}"
        return ""

    @cached_property
    def _offer(self) -> str:
        return multilingual_offer(self._catalog, self._settings)

    @contextmanager
    def _reading(self) -> Iterator["_View"]:
        try:
            if self._view and self._view.is_replaced():
                self._view.index.close()
                self._view = None
            view = self._view = self._view or _View(self._catalog)
            with view.index.snapshot():
                view.state = view.index.state()
                if view.bookmark != view.state.bookmark:
                    view.load(Finder(view.index, self._stemmer, self._nearest, self._catalog.screen))
                view.follow_names()
                yield view
        except sqlite3.DatabaseError as error:
            if not needs_rebuild(error):
                raise
            raise Damaged("The search index is damaged.", hint=REINDEX) from None


class _View:
    """One index file, and what has been read from it as of `bookmark`."""

    finder: Finder
    aliases: dict[str, set[str]]
    names: Names

    def __init__(self, catalog: Catalog) -> None:
        self.index, self.exact, self.state = Index(catalog.dataset), ExactSearch(), State()
        self.bookmark: Bookmark | None = None
        self._names_stamp: str | None = None
        self._catalog, self._path = catalog, index_path(catalog.dataset)
        self._inode = self._path.stat().st_ino

    def is_replaced(self) -> bool:
        return not self._path.exists() or self._path.stat().st_ino != self._inode

    def load(self, finder: Finder) -> None:
        self.finder, self.bookmark, self._names_stamp = finder, self.state.bookmark, None

    def follow_names(self) -> None:
        """The user may merge or rename speakers while it is open."""
        if (stamp := files_stamp(GraphStore().files(self._catalog.dataset))) != self._names_stamp:
            self.aliases = aliases_of(self._catalog)
            self.names, self._names_stamp = Names(self.aliases), stamp
