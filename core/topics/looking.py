"""Read each line for the judge, and look closer where a part of a passage may tell more than the whole."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from likeness.core.base.text import Span
from likeness.core.embedding.encoder import LONGEST_POOLED, Encoder, Tokens, Vectors
from likeness.core.language.sentences import sentence_spans
from likeness.core.privacy.cleared import Cleared, excerpt
from likeness.core.topics.judge import Judge
from likeness.core.topics.network import Array, batch_of

LONG_LINE = 140
"""Bytes, so that fewer characters make a long line in a denser script."""
WORTH_A_LOOK = -3.0
SENTENCE_DOUBT = 1.0
"""Both in log odds. A sentence must beat its line by the second, since the best of several is high by chance."""

Part = tuple[Cleared, Span]


class Look(NamedTuple):
    """The judge's row for each part. `vectors` are what `encode` would make of the passages, but for their length."""

    rows: Array
    vectors: dict[Cleared, Vectors]


def look(parts: Sequence[Part], encoder: Encoder, judge: Judge) -> Look:
    """A passage colours its tokens. So a paragraph or sentence that hints at something is encoded again, alone."""

    def alone(chosen: Iterable[Part]) -> Array:
        texts = (excerpt(text, *span) for text, span in chosen)
        return _as_they_stand([(text, (0, len(text))) for text in texts], encoder, judge).rows

    sentences = [(n, (text, own)) for n, (text, span) in enumerate(parts) for own in _sentences(text, span)]
    first = _as_they_stand([*parts, *(part for _, part in sentences)], encoder, judge)
    rows, hints = first.rows[: len(parts)], judge.hints(first.rows[len(parts) :])
    hinting = np.flatnonzero(judge.hints(rows) >= WORTH_A_LOOK).tolist()
    if paragraphs := [n for n in hinting if excerpt(parts[n][0], *parts[n][1]) != parts[n][0].strip()]:
        rows[paragraphs] = alone(parts[n] for n in paragraphs)
    if best := dict(sentences[n] for n in np.argsort(hints) if hints[n] >= WORTH_A_LOOK):
        places, closer = np.array(list(best)), alone(best.values())
        is_better = judge.hints(closer) - SENTENCE_DOUBT > judge.hints(rows[places])
        rows[places[is_better]] = closer[is_better]
    return Look(rows, first.vectors)


def _as_they_stand(parts: Sequence[Part], encoder: Encoder, judge: Judge) -> Look:
    """Each passage is encoded once, and judged on the spot: keeping its states would cost more than judging them."""
    places: dict[Cleared, list[int]] = defaultdict(list)
    for n, (text, _) in enumerate(parts):
        places[text].append(n)
    texts, rows, vectors = list(places), dict[int, Array](), dict[Cleared, Vectors]()

    def take(read: dict[int, Tokens]) -> None:
        states = {}
        for row, own in read.items():
            text = texts[row]
            if len(own.spans) <= LONGEST_POOLED[encoder.name]:
                vectors[text] = own.states[:, -encoder.dimensions :].sum(axis=0)
            for n in places[text]:
                states[n] = (own if parts[n][1] == (0, len(text)) else own.within(*parts[n][1])).states
        rows.update(zip(states, judge.read(batch_of(list(states.values()))), strict=True))

    encoder.scan(texts, take, with_last=True)
    return Look(np.array([rows[n] for n in range(len(parts))]), vectors)


def _sentences(text: str, span: Span) -> list[Span]:
    """Of a long line that has several."""
    line = text[slice(*span)]
    found = list(sentence_spans(line)) if len(line.encode(errors="replace")) > LONG_LINE else []
    return [(span[0] + start, span[0] + end) for start, end in found] if len(found) > 1 else []
