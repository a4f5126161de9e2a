"""Cut long text into pieces that an embedding model reads to the end."""

import re
from collections.abc import Iterator

from likeness.core.base.text import Span
from likeness.core.language.sentences import paragraph_spans, sentence_spans
from likeness.core.privacy.cleared import Cleared, excerpt

PASSAGE_SIZE = 700
"""In letters of English. The default model stops after 256 tokens, which is about 1,000."""
DENSE = re.compile(r"[^\x00-\u024f\u1e00-\u206f]")
DENSE_COST = 3
"""Outside the Latin alphabet, a character is often a token of its own."""


def passage_spans(text: str, size: int = PASSAGE_SIZE) -> list[Span]:
    """In order and without overlap. Cuts fall between paragraphs, else sentences, else words."""
    if _cost(text) <= size:
        return [(0, len(text))] if text.strip() else []
    spans: list[Span] = []
    for start, end in _pieces(text, size):
        if spans and end - spans[-1][0] <= size and _cost(text[spans[-1][0] : end]) <= size:
            start = spans.pop()[0]
        spans.append((start, end))
    return spans


def passages(text: Cleared, size: int = PASSAGE_SIZE) -> list[Cleared]:
    return [excerpt(text, start, end) for start, end in passage_spans(text, size)]


def _cost(text: str) -> int:
    return len(text) if text.isascii() else len(text) + (DENSE_COST - 1) * len(DENSE.findall(text))


def _pieces(text: str, size: int) -> Iterator[Span]:
    for start, end in paragraph_spans(text):
        if _cost(text[start:end]) <= size:
            yield start, end
            continue
        for first, last in sentence_spans(text[start:end]):
            yield from _runs_of_words(text, start + first, start + last, size)


def _runs_of_words(text: str, start: int, end: int, size: int) -> Iterator[Span]:
    while start < end:
        stop = min(end, start + size)
        if _cost(text[start:stop]) > size:
            stop = min(end, start + max(1, size // DENSE_COST))
        if stop < end and (space := text.rfind(" ", start, stop + 1)) > start:
            stop = space
        if text[start:stop].strip():
            yield start, stop
        start = stop + (text[stop : stop + 1] == " ")
