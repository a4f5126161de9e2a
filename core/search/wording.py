"""Read the words of the passages around the matches: which are akin to the query's, as "tea" is to "drinks"."""

from collections.abc import Iterator
from itertools import chain, count

import numpy as np

from likeness.core.embedding.words import WordVectors
from likeness.core.language.tokens import TOKEN
from likeness.core.search.index import AMONG, Index, among
from likeness.core.search.keywords import Match
from likeness.core.search.layout import Layout, Signal, Values
from likeness.core.search.query import IGNORED
from likeness.core.search.vectors import Numbers

UNRELATED, AS_GOOD = 0.15, 0.6
"""Cosines of two words. Between these, one counts for a part of the other."""
REACHES = {"akin_before": range(-3, 1), "akin_nearby": range(-8, 9)}
"""In passages."""


def wording(
    index: Index, layout: Layout, positions: Numbers, around: Numbers, matches: list[Match], words: WordVectors | None
) -> Iterator[Signal]:
    """For the `positions`, which are among those `around`."""
    query = f"SELECT c0 FROM words_content WHERE id {AMONG} ORDER BY id"
    # With a stop word before each, none is empty.
    said = [TOKEN.findall(f"a {row[0]}") for row in index.database.execute(query, among(layout.id[around].tolist()))]
    own = [said[row] for row in np.searchsorted(around, positions).tolist()]
    yield "has_number", np.array([any(map(str.isdigit, found)) for found in own])

    held = _kinship(said, matches, words) if words and matches else np.zeros((len(matches), len(around)), np.float32)
    for row, match in zip(held, matches, strict=True):
        row[match.is_at(around)] = 1
    rarities = np.array([match.rarity for match in matches])
    stretches = layout.turn_stretch[layout.turn[around]]
    for name, reach in REACHES.items():
        wanted = positions[:, None] + np.array(reach)
        rows = np.searchsorted(around, wanted).clip(max=len(around) - 1)
        joined = (around[rows] == wanted) & (stretches[rows] == layout.turn_stretch[layout.turn[positions], None])
        yield name, rarities @ (held[:, rows] * joined).max(axis=2) / max(rarities.sum(), 1e-9)


def _kinship(said: list[list[str]], matches: list[Match], words: WordVectors) -> Values:
    """For each term of the query and each passage, how near its nearest word comes."""
    numbers = dict(zip(dict.fromkeys(chain.from_iterable(said)), count()))
    cosines = np.einsum("ik,jk->ij", words.of(match.word for match in matches), words.of(numbers))
    cosines[:, [numbers[word] for word in IGNORED.intersection(numbers)]] = 0
    shares = ((cosines - UNRELATED) / (AS_GOOD - UNRELATED)).clip(0, 1)
    columns = np.fromiter(map(numbers.__getitem__, chain.from_iterable(said)), np.int64)
    return np.maximum.reduceat(shares[:, columns], np.cumsum([0, *map(len, said[:-1])]), axis=1)
