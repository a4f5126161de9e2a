"""The user's privacy decisions, in `review/decisions.json`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from likeness.core.base.dataset import Dataset
from likeness.core.base.files import read_json
from likeness.core.base.inventory import save_listed
from likeness.core.privacy.findings import Kind
from likeness.core.privacy.topics import Topic, TopicFlag

State = Literal["pending", "keep", "redact", "drop"]
BY_STRICTNESS: tuple[State, ...] = ("keep", "pending", "redact", "drop")
CONTENT = "content"
SPELLED_EXACTLY: frozenset[Kind] = frozenset({"password", "secret", "email", "ip_address", "custom"})


@dataclass(frozen=True, slots=True)
class Flag:
    """A finding in one field of one message. `value` is a keyed hash of the flagged text."""

    field: str
    start: int
    end: int
    kind: Kind
    value: str
    confidence: float
    reason: str
    recurs: bool


class Pattern(BaseModel, frozen=True):
    """A word or a regular expression that the user wants flagged."""

    text: str
    regex: bool = False


class Mark(BaseModel, frozen=True):
    """A flag that no detector would raise. It names its text by hash and length, so it survives edits around it."""

    kind: Kind = "custom"
    value: str
    start: int
    length: int
    recurs: bool = False


class TopicDecisions(BaseModel):
    """The narrowest wins: one message, then a topic of a person, then the stricter of the topic and the person.

    `flags` are the user's own, and copies of those that hide a message for good.
    `dropped` follows from the rest: each message, with the keys of its paragraphs unless all of it goes.
    """

    messages: dict[str, State] = {}
    rules: dict[str, State] = {}
    flags: dict[str, list[TopicFlag]] = {}
    dropped: dict[str, list[str]] = {}
    unjudged: State = "pending"

    @property
    def lets_unjudged_leave(self) -> bool:
        return self.unjudged == "keep"

    @property
    def hides_ahead(self) -> bool:
        """Whether a flag that is raised later may be redacted or dropped at once."""
        return not {"redact", "drop"}.isdisjoint(self.rules.values())

    def state(self, message_id: str, topic: Topic, person: str) -> State:
        if narrow := self.messages.get(message_id) or self.rules.get(rule_key(topic, person)):
            return narrow
        return strictest(filter(None, (self.rules.get(rule_key(topic, None)), self.rules.get(rule_key(None, person)))))


class Decisions(BaseModel):
    """The narrowest decision wins: one flag, then its value, then its kind."""

    flags: dict[str, State] = {}
    values: dict[str, State] = {}
    kinds: dict[Kind, State] = {}
    patterns: list[Pattern] = []
    marks: dict[str, list[Mark]] = {}
    topics: TopicDecisions = TopicDecisions()

    def state(self, message_id: str, value: str, kind: Kind) -> State:
        return self.flags.get(flag_id(message_id, value)) or self.values.get(value) or self.kinds.get(kind, "pending")


def strictest(states: Iterable[State]) -> State:
    return max(states, key=BY_STRICTNESS.index, default="pending")


def rule_key(topic: Topic | None, person: str | None) -> str:
    return f"{topic or '*'} of {person or '*'}"


def flag_id(message_id: str, value: str) -> str:
    return f"{message_id}:{value}"


def value_key(dataset: Dataset, kind: Kind, text: str) -> str:
    """A number is one value however it is spaced."""
    plain = " ".join(text.casefold().split())
    return dataset.keyed_hash("value", plain if kind in SPELLED_EXACTLY else re.sub(r"[\W_]", "", plain))[:16]


def load_decisions(dataset: Dataset) -> Decisions:
    return read_json(dataset.review / "decisions.json", Decisions)


def save_decisions(dataset: Dataset, decisions: Decisions) -> None:
    save_listed(dataset, dataset.review / "decisions.json", decisions)
