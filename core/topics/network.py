"""The topic judge's small network, which stands on a frozen encoder. Fitting runs this same code on torch's tensors."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from likeness.core.embedding.encoder import normalised

Array = Any
Weights = Mapping[str, Array]
REACH = 4
"""How many lines away a line's context can be."""
SLOTS, WRITERS_SLOTS, OTHERS_SLOTS = 6, [0, 1, 3, 4], [2, 5]
NOBODY = -1
SENSITIVE, OTHER, TOPIC = 0, 1, slice(2, None)
"""The columns of the scores: it discloses something; that is about someone other than its writer; each topic."""


class Turn(NamedTuple):
    """Who wrote a line, and whether it ends in a question. One that `opens` follows a silence."""

    speaker: str
    opens: bool
    asks: bool = False


class Batch(NamedTuple):
    """The inner states of many lines' tokens, end to end.

    For each line: how many are its own, its vector, and the direction of their mean.
    """

    tokens: Array
    lengths: Array
    vectors: Array
    means: Array


class Backend(NamedTuple):
    """What numpy and torch spell differently. `total` and `most` reduce runs of rows, given their lengths."""

    join: Callable[[Sequence[Array]], Array]
    total: Callable[[Array, Array], Array]
    most: Callable[[Array, Array], Array]
    exp: Callable[[Array], Array]
    drop: Callable[[Array], Array]


NUMPY = Backend(
    lambda parts: np.concatenate(parts, axis=1),
    lambda rows, lengths: np.add.reduceat(rows, lengths.cumsum() - lengths),
    lambda rows, lengths: np.maximum.reduceat(rows, lengths.cumsum() - lengths),
    np.exp,
    lambda rows: rows,
)


def gists(weights: Weights, batch: Batch, using: Backend = NUMPY) -> Array:
    """What each line says by itself. It pools by attention and by maximum, so one clause in a long line stands out."""
    tokens = linear(weights, "token", batch.tokens).clip(min=0)
    share = using.exp(linear(weights, "attention", tokens).clip(min=-15, max=15))
    attended = using.total(tokens * share, batch.lengths) / using.total(share, batch.lengths)
    whole = linear(weights, "vector", using.drop(batch.vectors * 8)).clip(min=0)
    parts = using.join([whole, attended, using.most(tokens, batch.lengths)])
    return linear(weights, "gist", using.drop(parts)).clip(min=0)


def scores(weights: Weights, own: Array, context: Array, using: Backend = NUMPY) -> Array:
    """From the gists of the lines, and for each line the rows of its neighbours."""
    seen = linear(weights, "seen", own).clip(min=0)
    around = [seen[context[:, n]] * (context[:, n : n + 1] != NOBODY) for n in range(SLOTS)]
    lines = own + linear(weights, "context", using.drop(using.join([own, *around]))).clip(min=0)
    return linear(weights, "verdict", using.drop(lines))


def linear(weights: Weights, name: str, rows: Array) -> Array:
    return rows @ weights[name] + weights[f"{name}_bias"]


def batch_of(read: Sequence[Array]) -> Batch:
    """From each line's states, of which the last third is the encoder's last layer."""
    totals = np.array([own.sum(axis=0, dtype="f4") for own in read])
    inner = totals.shape[1] * 2 // 3
    tokens = np.concatenate([own[:, :inner] for own in read], dtype="f4")
    lengths = np.array([len(own) for own in read])
    return Batch(tokens, lengths, normalised(totals[:, inner:]), normalised(totals[:, :inner]))


def context_of(turns: Sequence[Turn]) -> Array:
    """For each line, backwards and then forwards: its writer's two nearest lines, and someone else's nearest."""
    rows = [[*_neighbours(turns, row, -1), *_neighbours(turns, row, 1)] for row in range(len(turns))]
    return np.array(rows, int).reshape(len(turns), SLOTS)


def _neighbours(turns: Sequence[Turn], row: int, step: int) -> tuple[int, int, int]:
    own, others = list[int](), list[int]()
    for near in range(row + step, row + step * (REACH + 1), step):
        if not 0 <= near < len(turns) or turns[near + (step < 0)].opens:
            break
        (own if turns[near].speaker == turns[row].speaker else others).append(near)
    own += (NOBODY, NOBODY)
    return own[0], own[1], others[0] if others else NOBODY
