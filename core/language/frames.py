"""Find the clauses in which someone plainly says something of themselves, and the questions that those answer.

A frame is one way of saying a thing, such as "I grew up in …". What fits none gets no question: a quote under a vague
or wrong one teaches a model to answer beside the point.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from likeness.core.language.sentences import is_question, sentences
from likeness.core.language.terms import LINK, MASK, terms

LONGEST_STATEMENT = 32
"""Words. After that, a chat message has usually gone on to something else."""
CLOSING_MARKS = " ,;:–—-"


@dataclass(frozen=True)
class Frame:
    """`pattern` matches from the start of a clause, in any case. Its named groups fill the slots of the questions.

    `past` asks for the same once it is over. One that is `of` work or a home ends with the next job or move, one that
    `ages` is wrong a year later, and the slot `name` must be filled by the name of a thing of the type that it `names`.
    """

    pattern: str
    questions: tuple[str, ...]
    past: tuple[str, ...] = ()
    of: str = ""
    ages: bool = False
    names: str = ""

    @cached_property
    def compiled(self) -> re.Pattern[str]:
        return re.compile(self.pattern, re.IGNORECASE)


@dataclass(frozen=True)
class Grammar:
    """How the chats of one language are cut into clauses, and which words keep a clause from standing alone.

    A statement may start after an `opening` and end before a `joint`, and it never goes on past a `pause`. Nothing
    counts that comes after something `unreal`. What is `fleeting` was true only that day, what `leans` needs the talk
    around it, a slot must not be `vague`, and an `echo` such as "too" is left out. `to_you` turns a slot's words
    towards the speaker, and `as_past` has the patterns and replacements that tell a statement as past.
    """

    frames: tuple[Frame, ...]
    opening: re.Pattern[str]
    joint: re.Pattern[str]
    pause: re.Pattern[str]
    unreal: re.Pattern[str]
    fleeting: re.Pattern[str]
    leans: re.Pattern[str]
    vague: re.Pattern[str]
    echo: re.Pattern[str]
    asks_of_the_past: re.Pattern[str]
    to_you: Mapping[str, str]
    as_past: tuple[tuple[str, str], ...] = ()
    endings: Mapping[str, re.Pattern[str]] = field(default_factory=dict)
    """By what a frame is `of`: words which say that it has ended."""


@dataclass(frozen=True)
class Stated:
    """`text` is the speaker's own words. `past_text` tells it as over, and is empty if the grammar is not certain."""

    frame: Frame
    text: str
    questions: tuple[str, ...]
    past_text: str
    past_questions: tuple[str, ...]


def statements(text: str, grammar: Grammar, names: Mapping[str, str] | None = None) -> Iterator[Stated]:
    """In the order of the text. `names` has the type of each name that is known to be in it, by its lower case."""
    for sentence in sentences(text.replace("’", "'")):
        before = ""
        for piece in _pieces(sentence, grammar):
            for start in sorted({0, *(opening.end() for opening in grammar.opening.finditer(piece))}):
                is_real = not grammar.unreal.search(f"{before} {piece[:start]}")
                if is_real and (stated := _stated(piece[start:], grammar, names or {})):
                    yield stated
            before += f" {piece}"


def _pieces(sentence: str, grammar: Grammar) -> list[str]:
    """Laughter and emoji stand where a full stop would, and belong to what came before. A question tells nothing."""
    ends = [0, *(pause.end() for pause in grammar.pause.finditer(sentence)), len(sentence)]
    pieces = (sentence[start:end].strip() for start, end in pairwise(ends))
    return [piece for piece in pieces if piece and not is_question(piece)]


def _stated(clause: str, grammar: Grammar, names: Mapping[str, str]) -> Stated | None:
    clause = grammar.echo.sub("", clause)
    for frame in grammar.frames:
        if not (found := frame.compiled.match(clause)):
            continue
        slots = {slot: value for slot, value in found.groupdict().items() if value}
        if frame.names and not _is_named(slots["name"], frame.names, names):
            continue
        if any(grammar.vague.search(value) or not terms(value) for value in slots.values()):
            continue
        cuts = [*(joint.start() for joint in grammar.joint.finditer(clause, found.end())), len(clause)]
        whole = [text for cut in cuts if _stands_alone(text := clause[:cut].rstrip(CLOSING_MARKS), grammar)]
        if not whole:
            return None
        slots = {slot: " ".join(grammar.to_you.get(w.lower(), w) for w in own.split()) for slot, own in slots.items()}
        if frame.names == "interest":  # It may have opened the sentence.
            slots["name"] = slots["name"].lower()
        now, past = (tuple(asked.format_map(slots) for asked in own) for own in (frame.questions, frame.past))
        # Where more of the sentence had to go, the clauses between may have led up to it.
        said = whole[-1] if len(whole) == len(cuts) else whole[0]
        return Stated(frame, said, now, _as_past(whole[0], grammar) if past else "", past)
    return None


def _is_named(value: str, wanted: str, names: Mapping[str, str]) -> bool:
    return any(kind == wanted and name in value.lower() for name, kind in names.items())


def _stands_alone(text: str, grammar: Grammar) -> bool:
    is_cut_off = text.count('"') % 2 or text.count("(") != text.count(")") or text.count("“") != text.count("”")
    is_faulty = any(pattern.search(text) for pattern in (grammar.fleeting, grammar.leans, MASK, LINK))
    return not (is_cut_off or is_faulty or len(text.split()) > LONGEST_STATEMENT)


def _as_past(text: str, grammar: Grammar) -> str:
    for pattern, replacement in grammar.as_past:
        past, count = re.subn(pattern, replacement, text, count=1, flags=re.IGNORECASE)
        if count:
            return past
    return ""
