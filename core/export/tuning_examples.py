"""Fit each pair, with what was said before it, into an example that no trainer cuts short."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from likeness.core.export.pairs import Thread
from likeness.core.language.sentences import sentence_spans
from likeness.core.privacy.cleared import Cleared, excerpt, join

MOST_TOKENS = 1_024
"""TRL keeps this many from the start, so it would cut off the reply. mlx-lm keeps 2,048."""
TEMPLATE_TOKENS, TURN_TOKENS = 80, 9
"""What a chat template adds, such as today's date and each turn's marks."""
QUESTION_TOKENS = 250
"""What a long question keeps beside a long reply."""
EARLIER_EXCHANGES, EARLIER_TOKENS = 2, 300

PIECE = re.compile(r" ?(?:[a-il-pr-uy]{2}|[a-z][aeiou]|[aeiou][a-z]|[!-/:-~])|.", re.DOTALL)
"""Two small letters that go together, or else one character. A space joins what follows, unless that is a digit."""
CONTROL_TOKEN = re.compile(r"(?<=<)(?=[|｜]\S*[|｜]>|/?(?:s|think|bos|eos|\w+_of_turn)>)|(?<=\[)(?=/?INST\])")
"""Just inside what a tokenizer would take for the end of a turn, or the start of another's."""


@dataclass(frozen=True)
class Example:
    """`turns` alternate from a question to the reply that is learned."""

    turns: list[Cleared]
    is_shortened: bool


def examples(system: Cleared, thread: Thread) -> Iterator[Example]:
    """One for each pair, since mlx-lm can only tell the last reply from what others wrote."""
    room = MOST_TOKENS - TEMPLATE_TOKENS - 3 * TURN_TOKENS - most_tokens(system)
    earlier: list[tuple[Cleared, Cleared, int]] = []
    for pair in thread:
        asked, said = defused(pair.question), defused(pair.answer)
        asking, saying = most_tokens(asked), most_tokens(said)
        question, reply = asked, said
        if asking + saying > room:
            reply = _start_of(said, room - min(asking, QUESTION_TOKENS))
            question = _end_of(asked, room - most_tokens(reply))
        turns, left = [question, reply], min(EARLIER_TOKENS, room - asking - saying)
        for before, answered, length in reversed(earlier[-EARLIER_EXCHANGES:]):
            if (left := left - length) < 0:
                break
            turns[:0] = [before, answered]
        yield Example(turns, asking + saying > room)
        earlier.append((asked, said, asking + saying + 2 * TURN_TOKENS))


def most_tokens(text: str) -> int:
    """For a tokenizer that hardly knows the language: a token for each piece, and for each further byte."""
    return len(PIECE.findall(text)) + len(text.encode(errors="replace")) - len(text)


def defused(text: Cleared) -> Cleared:
    cuts = [found.start() for found in CONTROL_TOKEN.finditer(text)]
    return join(" ", (excerpt(text, start, end) for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True)))


def _start_of(text: Cleared, room: int) -> Cleared:
    """Whole sentences, unless that would lose more than half of what fits."""
    if (fits := _fitting(text, room)) == len(text):
        return text
    ends = [end for _, end in sentence_spans(text) if fits // 2 <= end <= fits]
    return excerpt(text, 0, max(ends, default=fits))


def _end_of(text: Cleared, room: int) -> Cleared:
    if (first := len(text) - _fitting(text, room, from_end=True)) == 0:
        return text
    starts = [start for start, _ in sentence_spans(text) if first <= start <= (first + len(text)) // 2]
    return excerpt(text, min(starts, default=first), len(text))


def _fitting(text: str, room: int, *, from_end: bool = False) -> int:
    """How many characters there is room for."""
    pieces, characters = PIECE.findall(text), 0
    for piece in reversed(pieces) if from_end else pieces:
        if (room := room - most_tokens(piece)) < 0:
            break
        characters += len(piece)
    return characters
