"""Rank texts that are in no dataset, such as wiki pages, as messages are ranked. No text is written to disk."""

from collections.abc import Iterable
from itertools import islice
from typing import Self

from likeness.core.base.progress import Progress, Work, finish
from likeness.core.base.settings import Settings
from likeness.core.embedding.encoder import Encoder, open_encoder
from likeness.core.embedding.models import ModelUnavailable
from likeness.core.language.tokens import Stemmer, fold
from likeness.core.privacy.cleared import Cleared, excerpt
from likeness.core.search.finder import Finder, aids_for
from likeness.core.search.index import Index, Passage
from likeness.core.search.kept_vectors import KeptVectors
from likeness.core.search.passages import passage_spans
from likeness.core.search.query import Names, check_length, parse
from likeness.core.search.rerank import RERANKED, open_reranker
from likeness.core.search.results import DocumentHit
from likeness.core.search.traits import UNDATED, digest, traits_of
from likeness.core.search.vectors import ExactSearch, pack

PASSAGES_PER_STEP = 64
REMEMBERED_VECTORS = 50_000

_remembered: dict[tuple[str, int], bytes] = {}
"""By model and digest, so that pages that are ranked again in this process are not embedded again."""


class DocumentSearcher:
    """For several queries over the same documents, in one thread. `notice` says why it is by keyword only."""

    def __init__(self, documents: Iterable[tuple[str, Cleared]], settings: Settings) -> None:
        self.notice = ""
        self._documents, self._settings = list(documents), settings
        self._index, self._stemmer, exact = Index(), Stemmer(), ExactSearch()
        self._texts: dict[int, Cleared] = {}
        self._encoder: Encoder | None = None
        rows = []
        for seq, (_, content) in enumerate(self._documents):
            for start, end in passage_spans(content):
                text = excerpt(content, start, end)
                self._texts[digest(text)], folded = text, fold(text)
                traits = traits_of(folded, is_document=True)
                rows.append(Passage(seq, start, end, digest(text), seq, 0, False, UNDATED, 0, traits, folded))
        with self._index.changing():
            self._index.add(rows)
        self._finder = Finder(self._index, self._stemmer, lambda vector, n: exact.nearest(self._index, 0, vector, n))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._index.close()
        self._stemmer.close()

    def warm(
        self, kept: KeptVectors | None = None, *, most_new: int | None = None, is_everything: bool = False
    ) -> Work[None]:
        """Embed the documents, the first first, with progress. Otherwise the first search does it.

        If these documents are everything that `kept` is for, it loses the vectors of any other text.
        """
        if self._encoder or self.notice or not self._texts:
            return
        try:
            encoder = yield from open_encoder(self._settings)
        except ModelUnavailable as error:
            self.notice = f"{error.message} Searching by keyword only."
            return
        values = {key: value for key in self._texts if (value := _remembered.get((encoder.name, key)))}
        if kept:
            values = kept.load(encoder.name, self._texts, drop_others=is_everything)
        new = [key for key in self._texts if key not in values][:most_new]
        for done in range(0, len(new), PASSAGES_PER_STEP):
            yield Progress("Preparing search by meaning", done, len(new), "passages")
            keys = new[done : done + PASSAGES_PER_STEP]
            made = dict(zip(keys, pack(encoder.encode([self._texts[key] for key in keys])), strict=True))
            values |= made
            if kept:
                kept.add(encoder.name, made)
        if len(values) < len(self._texts):
            share = 100 * len(values) // len(self._texts)
            self.notice = f"Search by meaning covers {share}% of the text so far, and more with each search."
        if len(_remembered) > REMEMBERED_VECTORS:
            _remembered.clear()
        _remembered.update({(encoder.name, key): value for key, value in values.items()})
        with self._index.changing():
            self._index.database.executemany("INSERT INTO vectors (digest, value) VALUES (?, ?)", values.items())
            self._index.database.execute(
                "UPDATE passages SET vector = (SELECT number FROM vectors WHERE digest = passages.digest)"
            )
        self._encoder = encoder

    def search(
        self, query: Cleared, *, limit: int = 10, rerank: bool = False, per_document: int = 1
    ) -> list[DocumentHit]:
        check_length(query)
        parsed = parse(query, Names({}))
        if not parsed.terms:
            return []
        finish(self.warm())
        wanted = max(limit, RERANKED * rerank)
        found, matches = self._finder.find(parsed, aids_for(parsed, self._encoder), None, wanted * 10)
        taken = [0] * len(self._documents)
        hits: list[DocumentHit] = []
        for passage in found:
            taken[passage.seq] += 1
            if taken[passage.seq] <= per_document and len(hits) < wanted:
                key, content = self._documents[passage.seq]
                text = excerpt(content, passage.start, passage.end)
                marks = tuple(self._finder.marks(text, matches))
                hits.append(DocumentHit(key, text, passage.start, passage.end, passage.score, marks))
        return self._reranked(query, hits)[:limit] if rerank else hits

    def _reranked(self, query: Cleared, hits: list[DocumentHit]) -> list[DocumentHit]:
        try:
            reranker = finish(open_reranker(self._settings))
        except ModelUnavailable as error:
            self.notice = self.notice or f"{error.message} The results are not reranked."
            return hits
        return reranker.rerank(query, hits, [hit.text for hit in islice(hits, RERANKED)])
