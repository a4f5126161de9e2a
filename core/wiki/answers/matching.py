"""How a question and its evidence are written for the matcher. Whom the question is about is X, and all others Y."""

import re
from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from likeness.core.language.sentences import sentence_spans
from likeness.core.privacy.cleared import Cleared, ClearedMessage, compose, excerpt, join
from likeness.core.wiki.answers.evidence import Evidence
from likeness.core.wiki.answers.question import Question, names_of, outside

TURNS_BEFORE, TURNS_AFTER = 2, 1
LONGEST_TURN, LONGEST_PART = 70, 400
"""Characters."""
MOST_PARTS = 3


class Turn(NamedTuple):
    is_subjects: bool
    text: Cleared


def in_context(before: Sequence[Turn], own: Turn, after: Sequence[Turn]) -> Cleared:
    """The adapter was fitted on exactly this."""
    earlier = [_line(turn, -LONGEST_TURN, len(turn.text)) for turn in before[-TURNS_BEFORE:]]
    later = [_line(turn, 0, LONGEST_TURN) for turn in after[:TURNS_AFTER]]
    return join(" ", [*earlier, compose("» {line} «", line=_line(own, 0, LONGEST_PART)), *later])


def nameless(text: Cleared, question: Question) -> Cleared:
    names = sorted(names_of(question.subject), key=len, reverse=True) if question.subject else []
    found = re.finditer(rf"(?i)\b(?:{'|'.join(map(re.escape, names))})(?=s?\b)", text) if names else ()
    return join("X", outside(text, (name.span() for name in found)))


def readings(item: Evidence, question: Question, voices: Set[str]) -> Iterator[Cleared]:
    """The ways in which it may answer: each part of its quote, and a claim's own words."""

    def turns(messages: Sequence[ClearedMessage]) -> list[Turn]:
        return [Turn(message.speaker in voices, message.content) for message in messages]

    for part in _parts(item.quote)[:MOST_PARTS]:
        yield in_context(turns(item.before), Turn(item.speaker in voices or not item.speaker, part), turns(item.after))
    if item.kind == "claim" or not item.quote.strip():
        yield nameless(item.text, question)


def _line(turn: Turn, start: int, end: int) -> Cleared:
    return compose("X: {text}" if turn.is_subjects else "Y: {text}", text=excerpt(turn.text, start, end))


def _parts(text: Cleared) -> list[Cleared]:
    """Runs of whole sentences."""
    spans: list[tuple[int, int]] = []
    for start, end in sentence_spans(text):
        if spans and end - spans[-1][0] <= LONGEST_PART:
            start = spans.pop()[0]
        spans.append((start, end))
    return [excerpt(text, *span) for span in spans]
