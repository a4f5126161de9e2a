"""Paragraphs and sentences."""

import re
from collections.abc import Iterator

from likeness.core.base.text import Span

PARAGRAPH_BREAK = re.compile(r"\n(?:[^\S\n]*\n)+")
SENTENCE_END = re.compile(r"(?<![.!?…])[.!?…]++[\"'”’)]*+(?=\s)|[。！？]++|\n")
LIST_MARK = re.compile(r"\s*(?:[-*+•]|\d+[.)])\s+(?:\[.\]\s+)?")
QUESTION = re.compile(r"[?？؟][^\w?？؟]*$|^¿")
ABBREVIATION = re.compile(
    r"(?:\b(?:Mr|Mrs|Ms|Messrs|Dr|Prof|St|Mt|Capt|Col|Gen|Gov|Rev|Jr|Sr|vs|viz|approx|e\.g|i\.e)|\b[A-HJ-Z])\.$"
)


def paragraph_spans(text: str) -> Iterator[Span]:
    start = 0
    for gap in PARAGRAPH_BREAK.finditer(text):
        yield from _trimmed(text, start, gap.start())
        start = gap.end()
    yield from _trimmed(text, start, len(text))


def sentence_spans(text: str) -> Iterator[Span]:
    """A line break ends a sentence too, as it does in a chat, unless the next line carries on in lower case."""
    start = 0
    for end in SENTENCE_END.finditer(text):
        stop = end.end()
        wrapped = end[0] == "\n" and text[stop : stop + 1].islower() and end.start() - start > 40
        if not wrapped and not ABBREVIATION.search(text, max(0, stop - 8), stop):
            yield from _trimmed(text, start, stop)
            start = stop
    yield from _trimmed(text, start, len(text))


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def _trimmed(text: str, start: int, end: int) -> Iterator[Span]:
    piece = text[start:end]
    if kept := piece.strip():
        start += len(piece) - len(piece.lstrip())
        yield start, start + len(kept)


def without_spans(text: str, spans: list[Span]) -> str:
    """Cut out paragraphs, given in order, with the blank lines that follow each."""
    pieces, position = [], 0
    for start, end in spans:
        pieces.append(text[position:start].lstrip("\n"))
        position = end
    return "".join([*pieces, text[position:].lstrip("\n")]).strip()


def is_question(sentence: str) -> bool:
    return QUESTION.search(sentence) is not None


def unquoted_spans(paragraph: str) -> Iterator[Span]:
    """The sentences that start outside quotation marks. In the others, "I" is someone else."""
    curly = straight = False
    last_mark = max(paragraph.rfind('"'), paragraph.rfind("“"))
    for start, end in sentence_spans(paragraph):
        piece = paragraph[start:end]
        if not (curly or straight or piece.startswith("“")):
            yield start, end
        curly = piece.rfind("“") > piece.rfind("”") or (curly and "”" not in piece)
        straight ^= piece.count('"') % 2 == 1 and (straight or last_mark >= end)
