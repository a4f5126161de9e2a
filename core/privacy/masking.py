"""Apply decided flags to a text."""

from collections.abc import Callable, Sequence

from likeness.core.base.text import Span
from likeness.core.language.sentences import paragraph_spans
from likeness.core.privacy.decisions import Flag, State

Decided = tuple[Flag, State]


def placeholder(flag: Flag, number: int | None = None) -> str:
    name = "PRIVATE" if flag.kind == "custom" else flag.kind.upper()
    return f"[{name}_{number}]" if number else f"[{name}]"


def dropped_paragraphs(text: str, flags: Sequence[Decided]) -> list[Span]:
    drops = [flag for flag, state in flags if state == "drop"]
    spans = paragraph_spans(text) if drops else ()
    return [(start, end) for start, end in spans if any(flag.start < end and start < flag.end for flag in drops)]


def mask(
    text: str, flags: Sequence[Decided], cut: Sequence[Span] = (), label: Callable[[Flag], str] = placeholder
) -> str:
    """Replace each flag that is not kept, and remove the spans in `cut`. Where flags overlap, masking wins."""
    edits = [(start, end, "") for start, end in cut]
    edits += [(flag.start, flag.end, label(flag)) for flag, state in flags if state != "keep"]
    if not edits:
        return text
    pieces, position = [], 0
    for start, end, replacement in sorted(edits, key=lambda edit: (edit[0], -edit[1], edit[2])):
        if start >= position:
            pieces += [text[position:start], replacement]
        while not replacement and text[end : end + 1] == "\n":
            end += 1
        position = max(position, end)
    masked = "".join([*pieces, text[position:]])
    return masked.strip() if cut else masked
