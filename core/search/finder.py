"""From a parsed query to scored passages, over any index: a dataset's, or one made in memory."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from likeness.core.base.progress import finish
from likeness.core.base.text import Span
from likeness.core.embedding.encoder import Encoder, Vectors
from likeness.core.embedding.models import DEFAULT_MODEL, ModelUnavailable
from likeness.core.embedding.words import WordVectors, open_word_vectors
from likeness.core.language.tokens import Stemmer, token_spans, tokens
from likeness.core.privacy.screen import Screen
from likeness.core.search.index import AMONG, Index, among
from likeness.core.search.keys import Keys
from likeness.core.search.keywords import Keywords, Match
from likeness.core.search.layout import Layout, Mask
from likeness.core.search.query import Query, Term
from likeness.core.search.ranking import SEEDS, Candidates, Evidence, measure
from likeness.core.search.vectors import Numbers, best, vectors_of

FEW_ENOUGH_TO_COMPARE = 2000
MOST_NEIGHBOURS = 5000
REPEATS_PER_TEXT = 3
Nearest = Callable[[Vectors, int], list[int]]
"""The numbers of at least so many vectors nearest to the one given."""


@dataclass(frozen=True)
class Found:
    seq: int
    start: int
    end: int
    score: float


@dataclass(frozen=True)
class Aids:
    """What a search uses if it is there: the query's vector, vectors of words, and the facts."""

    vector: Vectors | None = None
    word_vectors: WordVectors | None = None
    keys: Keys | None = None


def aids_for(query: Query, encoder: Encoder | None, keys: Keys | None = None) -> Aids:
    if encoder is None:
        return Aids(keys=keys)
    word_vectors = None
    if encoder.name == DEFAULT_MODEL:
        with suppress(ModelUnavailable):
            word_vectors = finish(open_word_vectors())
    return Aids(encoder.encode([query.asked])[0], word_vectors, keys)


class Finder:
    """Good until the index's passages change."""

    def __init__(self, index: Index, stemmer: Stemmer, nearest: Nearest, screen: Screen | None = None) -> None:
        self.layout = Layout(index, screen)
        self._index, self._stemmer, self._nearest = index, stemmer, nearest
        self._keywords = Keywords(index, self.layout, stemmer)

    def find(self, query: Query, aids: Aids, allowed: Mask | None, wanted: int) -> tuple[Iterator[Found], list[Match]]:
        """The best first, and the matches that `marks` takes."""
        matches = self._keywords.matches(query.terms)
        ranked = self.candidates(query, aids, allowed, wanted, matches).ranked()
        found = (self._found(position, score) for position, score in ranked)
        return found, [*matches, *map(self._keywords.phrase, [*query.phrases, *query.names])]

    def candidates(
        self, query: Query, aids: Aids, allowed: Mask | None, wanted: int, matches: list[Match] | None = None
    ) -> Candidates:
        if not self.layout.size:
            return Candidates(np.zeros(0, np.int64), np.zeros(0, np.int64), {})
        for phrase in query.phrases:
            holds = self._holding(phrase)
            allowed = holds if allowed is None else allowed & holds
        nearest = self._nearest_passages(aids.vector, allowed, max(SEEDS, wanted))
        mentions = [self._keywords.phrase(name) for name in query.names]
        matches = self._keywords.matches(query.terms) if matches is None else matches
        facts = aids.keys.match(self.layout, query, aids.vector) if aids.keys else None
        evidence = Evidence(query, matches, mentions, aids.vector, nearest, allowed, facts, aids.word_vectors)
        return measure(self._index, self.layout, evidence, wanted)

    def marks(self, text: str, matches: list[Match]) -> list[Span]:
        """Where the matched words are in a text, in order and without overlap."""
        located = list(token_spans(text))
        stems = self._stemmer.stems(word for word, _ in located)
        spellings = {spelling for match in matches for spelling in match.spellings}
        sizes = sorted({len(spelling) for spelling in spellings}, reverse=True)
        spans: list[Span] = []
        for n in range(len(stems)):
            fitting = (size for size in sizes if n + size <= len(stems) and tuple(stems[n : n + size]) in spellings)
            if size := next(fitting, 0):
                start, end = located[n][1][0], located[n + size - 1][1][1]
                if spans and start <= spans[-1][1]:
                    start, end = spans[-1][0], max(end, spans.pop()[1])
                spans.append((start, end))
        return spans

    def _holding(self, phrase: Term) -> Mask:
        """The index knows stems, so what it finds is checked word for word."""
        ids = self.layout.id[np.unique(self._keywords.phrase(phrase).positions)]
        rows = self._index.database.execute(f"SELECT id, c0 FROM words_content WHERE id {AMONG}", among(ids.tolist()))
        wanted = f" {' '.join(phrase)} "
        holds = np.zeros(self.layout.size, np.bool_)
        holds[self.layout.position[[id_ for id_, text in rows if wanted in f" {' '.join(tokens(text))} "]]] = True
        return holds

    def _nearest_passages(self, vector: Vectors | None, allowed: Mask | None, count: int) -> Numbers:
        layout = self.layout
        if vector is None:
            return np.zeros(0, np.int64)
        if allowed is not None and allowed.sum() <= FEW_ENOUGH_TO_COMPARE:
            return self._closest(layout.id[allowed], vector, count)
        widening = 1.0 if allowed is None else 1 / float(allowed.mean())
        numbers = self._nearest(vector, max(count, min(MOST_NEIGHBOURS, int(count * widening))))
        query = "SELECT id FROM passages WHERE vector = ? ORDER BY id DESC LIMIT ?"
        repeats = int(REPEATS_PER_TEXT * widening)
        rows = [row[0] for number in numbers for row in self._index.database.execute(query, (number, repeats))]
        ids = np.array(rows, np.int64)
        return self._closest(ids if allowed is None else ids[allowed[layout.position[ids]]], vector, count)

    def _closest(self, ids: Numbers, vector: Vectors, count: int) -> Numbers:
        if len(ids) > count:
            ids, vectors = vectors_of(self._index, ids)
            ids = ids[best(np.einsum("ij,j->i", vectors, vector), count)] if len(ids) else ids
        return self.layout.position[ids]

    def _found(self, position: int, score: float) -> Found:
        query = "SELECT seq, start, end FROM passages WHERE id = ?"
        seq, start, end = self._index.database.execute(query, (int(self.layout.id[position]),)).fetchone()
        return Found(seq, start, end, round(score, 4))
