"""Read each line for the judge, and look closer where a part of a passage may tell more than the whole."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from likeness.core.base.batches import batched
from likeness.core.base.text import Span
from likeness.core.embedding.encoder import Encoder, Tokens
from likeness.core.language.sentences import sentence_spans
from likeness.core.privacy.cleared import Cleared, excerpt
from likeness.core.topics.judge import Judge
from likeness.core.topics.network import Array, batch_of

LINES_AT_ONCE = 32
"""So few stay in a core's cache."""
LONG_LINE = 140
"""Bytes, so that fewer characters make a long line in a denser script."""
WORTH_A_LOOK = -3.0
SENTENCE_DOUBT = 1.0
"""Both in log odds. A sentence must beat its line by the second, since the best of several is high by chance."""


def look(
    parts: Sequence[tuple[Cleared, Span]], read: Mapping[Cleared, Tokens], encoder: Encoder, judge: Judge
) -> Array:
    """The judge's row for each part of a passage. `read` is what the encoder made of the passages.

    A passage colours all its tokens. So a paragraph or a sentence that hints at something is encoded again, alone.
    """

    def as_it_stands(chosen: Iterable[tuple[Cleared, Span]]) -> Array:
        return _rows(
            judge, (read[text] if span == (0, len(text)) else read[text].within(*span) for text, span in chosen)
        )

    def alone(chosen: Iterable[tuple[Cleared, Span]]) -> Array:
        return _rows(judge, encoder.read([excerpt(text, *span) for text, span in chosen], with_last=True))

    rows = as_it_stands(parts)
    hinting = np.flatnonzero(judge.hints(rows) >= WORTH_A_LOOK).tolist()
    if paragraphs := [n for n in hinting if excerpt(parts[n][0], *parts[n][1]) != parts[n][0].strip()]:
        rows[paragraphs] = alone(parts[n] for n in paragraphs)
    sentences = [(n, (text, own)) for n, (text, span) in enumerate(parts) for own in _sentences(text, span)]
    hints = judge.hints(as_it_stands(part for _, part in sentences)) if sentences else []
    if best := dict(sentences[n] for n in np.argsort(hints) if hints[n] >= WORTH_A_LOOK):
        places, closer = np.array(list(best)), alone(best.values())
        is_better = judge.hints(closer) - SENTENCE_DOUBT > judge.hints(rows[places])
        rows[places[is_better]] = closer[is_better]
    return rows


def _rows(judge: Judge, read: Iterable[Tokens]) -> Array:
    return np.concatenate([judge.read(batch_of([own.states for own in few])) for few in batched(read, LINES_AT_ONCE)])


def _sentences(text: str, span: Span) -> list[Span]:
    """Of a long line that has several."""
    line = text[slice(*span)]
    found = list(sentence_spans(line)) if len(line.encode(errors="replace")) > LONG_LINE else []
    return [(span[0] + start, span[0] + end) for start, end in found] if len(found) > 1 else []
