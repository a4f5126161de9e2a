"""Where a query's words occur. Terms are looked up in FTS5 one by one, so no query text is ever read as its syntax."""

import json
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import log

import numpy as np

from likeness.core.language.terms import forms_of
from likeness.core.language.tokens import Stemmer
from likeness.core.search.index import Index
from likeness.core.search.layout import Layout, Mask, any_between, numbers
from likeness.core.search.query import Term
from likeness.core.search.spelling import slips
from likeness.core.search.vectors import Numbers

OFFSET_BITS = 12
CACHED_STEMS = 512
RARE_SHARE = 0.05
"""A spelling counts as a slip for a word if it occurs once or twice, or this seldom beside the word."""
MOST_CORRECTED = 3


@dataclass(frozen=True)
class Match:
    """`places` holds, in order, each occurrence's position shifted left, plus its offset in the passage."""

    places: Numbers
    spellings: frozenset[Term]
    rarity: float
    word: str

    @cached_property
    def positions(self) -> Numbers:
        return self.places >> OFFSET_BITS

    def is_at(self, positions: Numbers) -> Mask:
        return any_between(self.positions, positions, positions)


class Keywords:
    """Good for as long as the layout is."""

    def __init__(self, index: Index, layout: Layout, stemmer: Stemmer) -> None:
        self._index, self._layout, self._stemmer = index, layout, stemmer
        self._places = lru_cache(CACHED_STEMS)(self._look_up)

    def matches(self, terms: list[Term]) -> list[Match]:
        found: dict[frozenset[Term], Match] = {}
        corrected = 0
        for term in terms:
            if len(term) > 1:
                match = self.phrase(term)
            else:
                unknown = not len(self._places(self._stemmer.stems(term)[0]))
                match = self._word(term[0], correct=unknown and (corrected := corrected + 1) <= MOST_CORRECTED)
            found[match.spellings] = match
        return list(found.values())

    def phrase(self, words: Term) -> Match:
        stems = self._stemmer.stems(words)
        places = self._places(stems[0])
        for offset, stem in enumerate(stems[1:], 1):
            if len(places):
                places = np.intersect1d(places, self._places(stem) - offset, assume_unique=True)
        return self._match(places, {tuple(stems)}, " ".join(words))

    def _word(self, word: str, *, correct: bool) -> Match:
        (stem,) = self._stemmer.stems([word])
        stems = {stem, *self._stemmer.stems(forms_of(word) or forms_of(stem))}
        often = sum(len(self._places(stem)) for stem in stems)
        limit = -1 if correct and not often else max(2, int(often * RARE_SHARE)) + 1
        stems |= self._seen_less_than(limit, set(self._stemmer.stems(slips(word, every=limit < 0))) - stems)
        places = [self._places(stem) for stem in stems]
        return self._match(np.sort(np.concatenate(places), kind="stable"), {(stem,) for stem in stems}, word)

    def _seen_less_than(self, limit: int, stems: set[str]) -> set[str]:
        """The stems that do occur, but under `limit` times if that is positive."""
        counting = "SELECT count(*) FROM (SELECT 1 FROM occurrences WHERE term = value LIMIT ?)"
        query = f"SELECT value, ({counting}) FROM json_each(?)"
        counts = self._index.database.execute(query, (abs(limit), json.dumps(list(stems))))
        return {stem for stem, count in counts if count and count != limit}

    def _look_up(self, stem: str) -> Numbers:
        mask = (1 << OFFSET_BITS) - 1
        query = f"SELECT group_concat((doc << {OFFSET_BITS}) + (offset & {mask})) FROM occurrences WHERE term = ?"
        found = numbers(self._index.database.execute(query, (stem,)).fetchone()[0])
        positions = self._layout.position[found >> OFFSET_BITS]
        return np.asarray((positions << OFFSET_BITS | found & mask)[~self._layout.hidden[positions]])

    def _match(self, places: Numbers, spellings: set[Term], word: str) -> Match:
        holding = np.count_nonzero(np.diff(self._layout.turn[places >> OFFSET_BITS], prepend=-1))
        rarity = log(1 + (self._layout.turns - holding + 0.5) / (holding + 0.5))
        return Match(places, frozenset(spellings), rarity, word)
