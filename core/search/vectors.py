"""Vectors as the index stores them, a byte for each dimension, and the exact search for those that Chroma lacks."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from likeness.core.embedding.encoder import Vectors, normalised
from likeness.core.search.index import AMONG, Index, among

ROWS_PER_BLOCK = 4096
Numbers = NDArray[np.int64]


def pack(vectors: Vectors) -> list[bytes]:
    scale = 127 / np.maximum(np.abs(vectors).max(axis=1, keepdims=True, initial=0), 1e-9)
    return [row.tobytes() for row in np.rint(vectors * scale).astype(np.int8)]


def unpack(values: Sequence[bytes]) -> Vectors:
    return normalised(_matrix(values))


def vectors_of(index: Index, passages: Numbers) -> tuple[Numbers, Vectors]:
    """Those of the passages that have a vector, and their vectors."""
    query = f"SELECT id, value FROM passages JOIN vectors ON number = vector WHERE id {AMONG}"
    rows = index.database.execute(query, among(passages.tolist())).fetchall()
    return np.array([row[0] for row in rows], np.int64), unpack([row[1] for row in rows])


class ExactSearch:
    """Compares with every vector above a number. What it has read stays in memory for the next query."""

    def __init__(self) -> None:
        self._key = ("", 0)
        self._blocks: list[tuple[Numbers, NDArray[np.int8], Vectors]] = []

    def nearest(self, index: Index, above: int, vector: Vectors, count: int) -> list[int]:
        if self._key != (key := (index.state().generation, above)):
            self._key, self._blocks = key, []
        read = int(self._blocks[-1][0][-1]) if self._blocks else above
        cursor = index.database.execute("SELECT number, value FROM vectors WHERE number > ? ORDER BY number", (read,))
        while rows := cursor.fetchmany(ROWS_PER_BLOCK):
            matrix = _matrix([row[1] for row in rows])
            lengths = np.maximum(np.linalg.norm(matrix.astype(np.float32), axis=1), 1)
            self._blocks.append((np.array([row[0] for row in rows]), matrix, lengths))
        if not self._blocks:
            return []
        scores = [np.einsum("ij,j->i", matrix, vector) / lengths for _, matrix, lengths in self._blocks]
        numbers = np.concatenate([block[0] for block in self._blocks])
        return [int(number) for number in numbers[best(np.concatenate(scores), count)]]


def best(scores: NDArray[np.floating], count: int) -> Numbers:
    """The places of the highest scores, in no order."""
    return np.arange(len(scores)) if len(scores) <= count else np.argpartition(-scores, count)[:count]


def _matrix(values: Sequence[bytes]) -> NDArray[np.int8]:
    return np.frombuffer(b"".join(values), np.int8).reshape(len(values), len(values[0]) if values else 0)
