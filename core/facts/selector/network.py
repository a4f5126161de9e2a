"""The selector's small network, which stands on a frozen encoder. Fitting runs this same code on torch's tensors."""

from collections.abc import Callable, Mapping, Sequence
from datetime import timedelta
from typing import Any, NamedTuple

import numpy as np

from likeness.core.embedding.encoder import Tokens
from likeness.core.privacy.cleared import Cleared

Array = Any
SHAPE_FEATURES = 8
CONTEXT_SLOTS = 4
NOBODY = -1
SILENCE = timedelta(hours=3)


class Line(NamedTuple):
    """A message, or a sentence of a document. One that `opens` follows a silence, and has nothing before it."""

    text: Cleared
    speaker: str
    opens: bool


class Batch(NamedTuple):
    """The tokens of many lines, end to end. `owner` is each token's line, and `context` each line's neighbours."""

    tokens: Array
    owner: Array
    context: Array


class Backend(NamedTuple):
    """What numpy and torch spell differently. `total` adds up the rows that have one owner."""

    join: Callable[[Sequence[Array]], Array]
    total: Callable[[Array, Array], Array]
    exp: Callable[[Array], Array]
    roll: Callable[[Array, int], Array]
    drop: Callable[[Array], Array]


NUMPY = Backend(
    lambda parts: np.concatenate(parts, axis=1),
    lambda rows, owner: np.add.reduceat(rows, np.flatnonzero(np.diff(owner, prepend=-1)), axis=0),
    np.exp,
    lambda rows, steps: np.roll(rows, steps, axis=0),
    lambda rows: rows,
)


def forward(weights: Mapping[str, Array], batch: Batch, using: Backend = NUMPY) -> tuple[Array, Array]:
    """The scores of each line, and of each token."""

    def linear(name: str, rows: Array) -> Array:
        return rows @ weights[name] + weights[f"{name}_bias"]

    def layer(name: str, *parts: Array) -> Array:
        return linear(name, using.drop(using.join(parts) if parts[1:] else parts[0])).clip(min=0)

    tokens = layer("token", batch.tokens)
    tokens = tokens + layer("window", using.roll(tokens, 1), tokens, using.roll(tokens, -1))
    attention = using.exp(linear("attention", tokens).clip(min=-15, max=15))
    count = using.total(attention[:, :1] * 0 + 1, batch.owner)
    pooled = [
        using.total(tokens * share, batch.owner) / using.total(share, batch.owner)
        for share in (attention[:, :1], attention[:, 1:])
    ]
    own = layer("line", *pooled, using.total(batch.tokens, batch.owner) / count, count**-0.5, count / 50)
    seen = layer("seen", own)
    around = [seen[batch.context[:, n]] * (batch.context[:, n : n + 1] != NOBODY) for n in range(CONTEXT_SLOTS)]
    lines = own + layer("context", own, *around)
    tags = layer("tagging", tokens, layer("setting", lines)[batch.owner])
    return linear("verdict", using.drop(lines)), linear("tag", using.join([tokens, tags]))


def batch_of(lines: Sequence[Line], read: Sequence[Tokens]) -> Batch:
    shapes = np.array([shape for line, own in zip(lines, read, strict=True) for shape in _shapes(line.text, own)], "f4")
    tokens = np.concatenate([np.concatenate([own.states for own in read]), shapes], axis=1)
    return Batch(tokens, np.repeat(np.arange(len(read)), [len(own.spans) for own in read]), context_of(lines))


def context_of(lines: Sequence[Line]) -> Array:
    """For each line: its neighbours in the burst, what the burst answers, and the reply to it."""
    context = np.full((len(lines), CONTEXT_SLOTS), NOBODY)
    for n in range(1, len(lines)):
        if not lines[n].opens and lines[n].speaker == lines[n - 1].speaker:
            context[n, 0], context[n - 1, 1], context[n, 2] = n - 1, n, context[n - 1, 2]
        elif not lines[n].opens:
            context[n, 2], context[n - 1, 3] = n - 1, n
    return context


def _shapes(text: str, read: Tokens) -> list[tuple[bool, ...]]:
    has_capitals, shapes = text[1:] != text[1:].lower(), list[tuple[bool, ...]]()
    for start, end in read.spans:
        piece = text[start:end].lstrip()
        start, capital = end - len(piece), piece[:1].isupper()
        opens_sentence = text[max(0, start - 3) : start].rstrip()[-1:] in ("", ".", "!", "?")
        continues, goes_on = text[start - 1 : start].isalnum(), text[end : end + 1].isalnum()
        shape = (capital and opens_sentence, capital and not opens_sentence, piece[1:].isupper(), has_capitals)
        shapes.append((*shape, continues, goes_on and bool(piece), piece.isdigit(), piece in ("?", "？")))
    return shapes
