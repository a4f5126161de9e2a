"""Say which lines disclose a sensitive topic, with no language model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from likeness.core.privacy.topics import TOPICS, About, TopicFlag
from likeness.core.topics import network
from likeness.core.topics.network import NOBODY, OTHER, SENSITIVE, TOPIC, WRITERS_SLOTS, Array, Batch, Turn, Weights
from likeness.core.topics.stretches import Line

WEIGHTS = Path(__file__).parent / "weights"
LEAST_SENSITIVE = 0.25
SHARES = {"context": 0.4, "alone": 0.2, "linear": 0.4}
"""Of the log odds. The networks catch hints and single clauses; the linear model is less misled by a writer's style."""
BURST_LIFT = 2.0
"""Added to the log odds of a line whose writer surely discloses something just before or after it."""
NEIGHBOURS_SAY = 0.5
"""On a line's topic, so that a "yes" takes that of the question."""


class Verdicts(NamedTuple):
    """For each line: the chance that it discloses something, the topic's number, and whether it is its writer's."""

    chances: Array
    topics: Array
    is_own: Array


@dataclass(frozen=True)
class Judge:
    """A linear model, and several networks that were fitted alike."""

    linear: Weights
    members: Sequence[Weights]

    def read(self, batch: Batch) -> Array:
        """A short row for each line, which is all that is needed of it: the linear scores, then each member's gist."""
        scores = network.linear(self.linear, "linear", network.summaries(batch))
        return np.concatenate([scores, *(network.gists(member, batch) for member in self.members)], axis=1)

    def verdicts(self, rows: Array, turns: Sequence[Turn]) -> Verdicts:
        context = network.context_of(turns)
        linear, gists = np.split(rows, [TOPIC.start + len(TOPICS)], axis=1)
        members = list(zip(self.members, np.split(gists, len(self.members), axis=1), strict=True))
        alone = SHARES["alone"] * np.mean([network.linear(own, "alone", gist) for own, gist in members], axis=0)
        alone += SHARES["linear"] * linear
        scores = alone + SHARES["context"] * np.mean([network.scores(*member, context) for member in members], axis=0)
        alone /= 1 - SHARES["context"]
        around = _chance(alone[:, SENSITIVE])[context] * (context != NOBODY)
        chances = _chance(scores[:, SENSITIVE] + BURST_LIFT * around[:, WRITERS_SLOTS].max(axis=1))
        topics = chances[:, None] * _shares(scores[:, TOPIC])
        topics += NEIGHBOURS_SAY * np.einsum("ls,lst->lt", around, _shares(alone[:, TOPIC])[context])
        return Verdicts(chances, topics.argmax(axis=1), scores[:, OTHER] < 0)

    def flags(self, rows: Array, lines: Sequence[Line]) -> Iterator[TopicFlag]:
        """One for a chat message or a paragraph: that of its most telling line."""
        (chances, topics, is_own), seen = self.verdicts(rows, [line.turn for line in lines]), set()
        for row in sorted(np.flatnonzero(chances >= LEAST_SENSITIVE), key=lambda row: -chances[row]):
            line = lines[row]
            if line.is_judged and (place := (line.message.id, line.paragraph)) not in seen:
                seen.add(place)
                about: About = "persona" if is_own[row] and line.message.is_persona else "other"
                confidence = round(float(chances[row]), 2)
                yield TopicFlag(line.message.id, list(TOPICS)[topics[row]], about, confidence, span=line.paragraph)


def load_judge(reader: str) -> Judge:
    return _judge_from(WEIGHTS / f"{reader}.npz")


@cache
def _judge_from(path: Path) -> Judge:
    with np.load(path) as stored:
        stacked = {name: stored[name].astype("f4") for name in stored}
    linear = {name: stacked.pop(name) for name in ("linear", "linear_bias")}
    return Judge(linear, [{name: own[n] for name, own in stacked.items()} for n in range(len(stacked["token"]))])


def _chance(log_odds: Array) -> Array:
    return 1 / (1 + np.exp(-log_odds.clip(-30, 30)))


def _shares(scores: Array) -> Array:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)
