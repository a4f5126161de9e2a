"""Everything that raises a flag: the detectors, values seen before, the user's patterns and the user's marks."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from likeness.core.base.dataset import Dataset
from likeness.core.base.message import Message
from likeness.core.privacy.decisions import CONTENT, Decisions, Flag, Mark, value_key
from likeness.core.privacy.detection.phones import find_numbers_for_names
from likeness.core.privacy.detection.scan import scan
from likeness.core.privacy.findings import Finding
from likeness.core.privacy.known_values import KnownValue, KnownValues
from likeness.core.privacy.own_patterns import OwnPattern

SEEN_BEFORE = "flagged elsewhere"
OWN_PATTERN = "your own word or pattern"
MARKED = "marked in review"
ADDED_REASONS = (SEEN_BEFORE, OWN_PATTERN, MARKED)
PLACEHOLDER = re.compile(
    r"\[(?:CREDIT_CARD|SSN|ID_NUMBER|IBAN|EMAIL|PHONE|ADDRESS|BIRTH_DATE|IP_ADDRESS|PASSWORD|SECRET|PRIVATE|REMOVED)"
    r"(?:_\d+)?\]"
)


class Flagger:
    def __init__(self, dataset: Dataset, decisions: Decisions, known: KnownValues) -> None:
        self.dataset = dataset
        self.decisions = decisions
        self.known = known
        self._expressions = [OwnPattern(own.text) for own in decisions.patterns if own.regex]
        self._words = KnownValues()
        for own in decisions.patterns:
            if not own.regex:
                self._words.add(KnownValue(own.text, "custom", value_key(dataset, "custom", own.text)))

    def detect(self, text: str, previous: str = "", field: str = CONTENT) -> list[Flag]:
        """The detectors' flags alone. They depend on nothing that the user decides, so they can be stored."""
        return self._flags(text, scan(text, previous), field)

    def _flags(self, text: str, findings: Iterable[Finding], field: str) -> list[Flag]:
        return [
            Flag(
                field,
                found.start,
                found.end,
                found.kind,
                value_key(self.dataset, found.kind, text[found.start : found.end]),
                found.confidence,
                found.reason,
                found.recurs and field == CONTENT,
            )
            for found in findings
        ]

    def in_text(self, text: str, previous: str = "", field: str = CONTENT) -> list[Flag]:
        return _distinct(self.detect(text, previous, field), self._matches(text, field))

    def in_names(self, text: str, field: str) -> list[Flag]:
        """In a speaker, or in the title of a chat, which may list its members."""
        return _distinct(self.in_text(text, field=field), self._flags(text, find_numbers_for_names(text), field))

    def in_content(self, message: Message, detected: list[Flag]) -> list[Flag]:
        return _distinct(detected, chain(self.marked(message), self._matches(message.content, CONTENT)))

    def marked(self, message: Message) -> Iterator[Flag]:
        for mark in self.decisions.marks.get(message.id, ()):
            if (start := self._locate(mark, message.content)) is not None:
                yield Flag(CONTENT, start, start + mark.length, mark.kind, mark.value, 1.0, MARKED, mark.recurs)

    def learn(self, text: str, flags: list[Flag]) -> None:
        for flag in flags:
            if flag.recurs:
                self.known.add(KnownValue(text[flag.start : flag.end], flag.kind, flag.value))

    def _matches(self, text: str, field: str) -> Iterator[Flag]:
        for value, start, end in self.known.find(text):
            yield Flag(field, start, end, value.kind, value.key, 0.9, SEEN_BEFORE, False)
        spans = [(start, end) for _, start, end in self._words.find(text)]
        spans += [span for own in self._expressions for span in own.spans(text)]
        masks = [mask.span() for mask in PLACEHOLDER.finditer(text)] if spans else []
        for start, end in spans:
            if not any(left <= start and end <= right for left, right in masks):
                key = value_key(self.dataset, "custom", text[start:end])
                yield Flag(field, start, end, "custom", key, 1.0, OWN_PATTERN, False)

    def _locate(self, mark: Mark, text: str) -> int | None:
        """Forgetting an earlier paragraph moves a mark towards the start."""
        for start in range(min(mark.start, len(text) - mark.length), -1, -1):
            if value_key(self.dataset, mark.kind, text[start : start + mark.length]) == mark.value:
                return start
        return None


def _distinct(first: list[Flag], more: Iterable[Flag]) -> list[Flag]:
    """Flags may overlap, but one value in one place is one flag."""
    if not (extra := list(more)):
        return first
    places = {(flag.start, flag.value): flag for flag in reversed(first + extra)}
    return sorted(places.values(), key=lambda flag: (flag.start, -flag.end))
