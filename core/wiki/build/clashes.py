"""Statements that cannot both be true, found by rule. A change over time is history, and is left alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from likeness.core.facts.passages import passages
from likeness.core.language.sentences import sentence_spans
from likeness.core.language.terms import terms
from likeness.core.privacy.cleared import Cleared, ClearedMessage, compose, excerpt

MOST_SUBJECTS = 20_000
MOST_CLASHES = 30
TASTES_CHANGE_AFTER_DAYS = 180

HINT = re.compile(
    r"love|like|enjoy|adore|hate|stand|loathe|detest|born|only child|never|been to|went to|my (?:sis|bro)"
)
THING = r"(?P<thing>[^\W\d_][\w'’-]*(?: [\w'’-]+){0,3}?)(?= *(?:[.,;!…(]|$)| (?:and|but|so|because|since|now|too)\b)"
ADVERBS = r"(?:(?:have|had|really|absolutely|just|do|still|always|honestly|actually) )*"
FOR = re.compile(rf"(?i)\bI(?:['’]ve)? {ADVERBS}(?:love|like|enjoy|adore|(?<=always )(?:loved|liked|enjoyed)) {THING}")
AGAINST = re.compile(
    rf"(?i)\bI(?:['’]ve)? {ADVERBS}(?:hate|dislike|loathe|detest|can(?:['’]t|not) stand|(?<=always )hated"
    rf"|(?:don['’]t|do not) (?:like|enjoy)|never (?:liked|enjoyed)) {THING}"
)
PLACE = r"(?P<thing>[A-Z][\w-]+(?: [A-Z][\w-]+)*)"
NEVER_BEEN = re.compile(rf"\bI(?:['’]ve| have) never (?:been to|visited) {PLACE}")
BEEN = re.compile(rf"\bI(?:(?:['’]ve| have) been to| went to| visited| lived in) {PLACE}")
BORN = {
    "Birthplace": re.compile(rf"\bI was born in (?!(?:Jan|Febr)uary|March|April|May|June|July|August|\w+ber){PLACE}"),
    "Year of birth": re.compile(r"\bI was born\b[\w ]{0,30}? in (?P<thing>\d{4})\b"),
}
ONLY_CHILD = re.compile(r"(?i)\bI(?:['’]m| am) an only child\b")
SIBLING = re.compile(r"(?i)\bmy (?:(?:big|little|older|younger) )?(?:sister|brother)\b(?!.in.law)")
POINTER = re.compile(r"(?i)(?:it|that|this|these|those|them|him|her|you|your|how|when|what|the (?:way|idea))\b")
NOT_MEANT = re.compile(r"(?i)\b(?:if|said|says|say|pretend\w*|joking|kidding|as though|wish)\b|[\"“?]")
CHANGE = re.compile(
    r"(?i)\b(?:now|used to|any ?more|no longer|turns out|these days|nowadays|lately|changed my mind|grown to|started)\b"
)
FOR_EVER = re.compile(r"(?i)\b(?:always|never|all my life)\b")


@dataclass(frozen=True, slots=True)
class Side:
    message: ClearedMessage
    quote: Cleared


@dataclass(frozen=True, slots=True)
class Clash:
    topic: Cleared
    first: Side
    second: Side


def is_change(earlier: Side, later: Side) -> bool:
    """The later one says that things have changed, or comes long after and does not speak for the past."""
    if FOR_EVER.search(later.quote):
        return False
    days = _days_between(earlier.message, later.message)
    return bool(CHANGE.search(later.quote)) or (days is not None and days > TASTES_CHANGE_AFTER_DAYS)


def in_time_order(first: Side, second: Side) -> tuple[Side, Side]:
    return (first, second) if _moment(first) <= _moment(second) else (second, first)


class ClashFinder:
    """Show it each of the persona's messages. It keeps one statement for each side of a subject."""

    def __init__(self) -> None:
        self._sides: dict[tuple[str, frozenset[str]], dict[object, tuple[Cleared, Side]]] = {}

    def watch(self, message: ClearedMessage) -> None:
        if not HINT.search(message.content.lower()):
            return
        for passage in passages(message):
            for span in sentence_spans(passage.text):
                sentence = excerpt(passage.text, *span)
                if len(sentence) < 300 and HINT.search(sentence.lower()) and not NOT_MEANT.search(sentence):
                    self._read(Side(message, sentence))

    def clashes(self) -> list[Clash]:
        return [clash for _, clash in zip(range(MOST_CLASHES), self._clashes(), strict=False)]

    def _read(self, side: Side) -> None:
        for kind, stance, pattern in (
            ("taste", True, FOR),
            ("taste", False, AGAINST),
            ("visit", True, BEEN),
            ("visit", False, NEVER_BEEN),
        ):
            if (found := pattern.search(side.quote)) and not POINTER.match(found["thing"]):
                thing = excerpt(side.quote, *found.span("thing"))
                if subject := terms(thing):
                    self._note(kind, subject, stance, thing, side)
        for topic, pattern in BORN.items():
            if found := pattern.search(side.quote):
                self._note(topic, frozenset(), found["thing"], compose(topic), side)
        for stance, pattern in ((True, SIBLING), (False, ONLY_CHILD)):
            if pattern.search(side.quote):
                self._note("siblings", frozenset(), stance, compose("Brothers and sisters"), side)

    def _note(self, kind: str, subject: frozenset[str], stance: object, topic: Cleared, side: Side) -> None:
        if (kind, subject) not in self._sides and len(self._sides) >= MOST_SUBJECTS:
            return
        sides = self._sides.setdefault((kind, subject), {})
        held = sides.get(stance)
        if len(sides) < 4 and (not held or (FOR_EVER.search(side.quote) and not FOR_EVER.search(held[1].quote))):
            sides[stance] = topic, side

    def _clashes(self) -> Iterator[Clash]:
        for (kind, _), sides in self._sides.items():
            if len(sides) < 2:
                continue
            (topic, one), (_, other), *_ = sides.values()
            earlier, later = in_time_order(one, other)
            if one.quote == other.quote or (kind == "taste" and is_change(earlier, later)):
                continue
            if kind == "visit" and earlier is sides[False][1]:
                continue
            if kind == "Birthplace" and _names_both(sides):
                continue
            yield Clash(topic, earlier, later)


def _names_both(sides: dict[object, tuple[Cleared, Side]]) -> bool:
    """As "Lyon, France" does, beside "France"."""
    return any(all(str(place) in side.quote for place in sides) for _, side in sides.values())


def _moment(side: Side) -> tuple[str, int]:
    return side.message.timestamp or "", side.message.seq


def _days_between(earlier: ClearedMessage, later: ClearedMessage) -> int | None:
    try:
        first, last = (date.fromisoformat((message.timestamp or "")[:10]) for message in (earlier, later))
    except ValueError:
        return None
    return (last - first).days
