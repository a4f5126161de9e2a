"""Messages that wait to be judged, with those around them, as the lines that the judge reads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from likeness.core.base.text import Span
from likeness.core.facts.selector.lines import is_after_silence
from likeness.core.language.sentences import is_question, paragraph_spans
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared, ClearedMessage, excerpt
from likeness.core.search.passages import passage_spans
from likeness.core.topics.network import REACH, Turn

MARGIN = 2 * REACH
"""A new message bears on those within reach of it, and each of them is judged with its own context."""
MESSAGES_A_QUERY = 50


@dataclass(frozen=True, slots=True)
class Line:
    """A passage as search cuts it, so that one run of the encoder serves both. In a document, a paragraph of one.

    `part` is the line's place in the passage, and `paragraph` is the paragraph's whole extent in the document.
    """

    message: ClearedMessage
    passage: Cleared
    turn: Turn
    is_judged: bool
    part: Span
    paragraph: Span | None = None


def stretches(catalog: Catalog, waiting: Sequence[ClearedMessage]) -> Iterator[list[Line]]:
    """Each is a document, or a run of one conversation."""
    left = {message.seq for message in waiting}
    for message in sorted(waiting, key=lambda message: (message.timestamp or "", message.seq)):
        if message.is_document:
            yield list(_document_lines(message))
        elif message.seq in left:
            run = _run_from(catalog, message, left)
            places = [place for place, member in enumerate(run) if member.seq in left]
            left.difference_update(member.seq for member in run)
            yield list(_chat_lines(run[: places[-1] + MARGIN + 1], range(places[0] - REACH, places[-1] + REACH + 1)))


def _run_from(catalog: Catalog, first: ClearedMessage, waiting: set[int]) -> list[ClearedMessage]:
    run = catalog.around(first, before=MARGIN, after=MARGIN)
    while any(message.seq in waiting for message in run[-MARGIN:]):
        if not (more := catalog.around(run[-1], before=0, after=MESSAGES_A_QUERY)[1:]):
            break
        run += more
    return [message for message in run if not message.is_document]


def _chat_lines(run: Sequence[ClearedMessage], judged: range) -> Iterator[Line]:
    for place, message in enumerate(run):
        opens = not place or is_after_silence(run[place - 1], message)
        for start, end in passage_spans(message.content):
            passage = excerpt(message.content, start, end)
            yield Line(
                message, passage, Turn(message.speaker, opens, is_question(passage)), place in judged, (0, end - start)
            )
            opens = False


def _document_lines(message: ClearedMessage) -> Iterator[Line]:
    """Paragraphs stand alone: each is long enough to be understood, and is withheld by itself."""
    paragraphs = paragraph_spans(message.content)
    paragraph = next(paragraphs, None)
    for start, end in passage_spans(message.content):
        passage = excerpt(message.content, start, end)
        while paragraph and paragraph[0] < end:
            part = (max(paragraph[0], start) - start, min(paragraph[1], end) - start)
            yield Line(message, passage, Turn(message.speaker, True), True, part, paragraph)
            if paragraph[1] > end:
                break
            paragraph = next(paragraphs, None)
