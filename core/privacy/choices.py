"""Each choice makes new decisions from old ones, so an undo is the old ones applied again."""

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import BadInput, NotFound
from likeness.core.base.message import Message
from likeness.core.language.sentences import paragraph_spans
from likeness.core.privacy.decisions import CONTENT, Decisions, Mark, Pattern, State, value_key
from likeness.core.privacy.erasure import Erasure
from likeness.core.privacy.findings import Kind
from likeness.core.privacy.own_patterns import check_pattern
from likeness.core.privacy.review import Occurrence

LONGEST_PATTERN = 500
SHORTEST_RECURRING_MARK = 12


def for_flag(decisions: Decisions, flag: Occurrence, state: State) -> Decisions:
    """A speaker or title is the same on every message, so a decision on one holds for its value."""
    if flag.field != CONTENT:
        return for_value(decisions, flag.value, state)
    return decisions.model_copy(update={"flags": decisions.flags | {flag.id: state}})


def for_value(decisions: Decisions, value: str, state: State) -> Decisions:
    """Everywhere, later imports included."""
    flags = {id_: old for id_, old in decisions.flags.items() if not id_.endswith(f":{value}")}
    values = decisions.values | {value: state}
    if state == "pending" and not decisions.kinds:
        del values[value]
    return decisions.model_copy(update={"flags": flags, "values": values})


def for_kind(decisions: Decisions, kind: Kind, state: State) -> Decisions:
    """For every flag of the kind that has no decision of its own, later imports included."""
    kinds = {name: chosen for name, chosen in (decisions.kinds | {kind: state}).items() if chosen != "pending"}
    return decisions.model_copy(update={"kinds": kinds})


def with_pattern(decisions: Decisions, text: str, *, regex: bool = False) -> Decisions:
    if not text.strip() or len(text) > LONGEST_PATTERN:
        raise BadInput(f"A word or pattern needs 1 to {LONGEST_PATTERN} characters.", hint="Give the text to flag.")
    if regex:
        check_pattern(text)
    patterns = dict.fromkeys([*decisions.patterns, Pattern(text=text if regex else text.strip(), regex=regex)])
    return decisions.model_copy(update={"patterns": list(patterns)})


def without_pattern(decisions: Decisions, text: str) -> Decisions:
    patterns = [own for own in decisions.patterns if own.text.casefold() != text.casefold()]
    if patterns == decisions.patterns:
        raise NotFound("You have no such word or pattern.", hint="`likeness pii rule` lists them.")
    return decisions.model_copy(update={"patterns": patterns})


def with_mark(decisions: Decisions, dataset: Dataset, message: Message, text: str | None = None) -> Decisions:
    """Flag a part of a message by hand, or without `text` all of it."""
    content = message.content
    spans = (
        [(0, len(content))]
        if text is None
        else [m[1:] for m in Erasure(texts=(text,), inside_words=True).matches(content)]
    )
    if not spans:
        raise NotFound("The message does not hold that text.", hint="Give its exact words, or none to flag it whole.")
    # One mark for each paragraph, since a paragraph can be forgotten on its own.
    pieces = [(start + a, b - a) for start, end in spans for a, b in paragraph_spans(content[start:end])]
    marks = [
        Mark(
            value=value_key(dataset, "custom", content[start : start + length]),
            start=start,
            length=length,
            recurs=text is not None and length >= SHORTEST_RECURRING_MARK,
        )
        for start, length in pieces
    ]
    return with_marks(decisions, {message.id: marks})


def with_marks(decisions: Decisions, marks: dict[str, list[Mark]]) -> Decisions:
    merged = {id_: list(dict.fromkeys([*decisions.marks.get(id_, []), *more])) for id_, more in marks.items()}
    return decisions.model_copy(update={"marks": decisions.marks | merged})
