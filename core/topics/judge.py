"""Say which lines disclose a sensitive topic, with no language model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from likeness.core.privacy.topics import TOPICS, About, TopicFlag
from likeness.core.topics import network
from likeness.core.topics.network import (
    NOBODY,
    OTHER,
    OTHERS_SLOTS,
    SENSITIVE,
    TOPIC,
    WRITERS_SLOTS,
    Array,
    Batch,
    Turn,
    Weights,
)
from likeness.core.topics.stretches import Line

WEIGHTS = Path(__file__).parent / "weights"
COLUMNS = TOPIC.start + len(TOPICS)
LEAST_SENSITIVE = 0.23
CONTEXT_SHARE = 0.4
"""Of a line's log odds. The rest is what it says alone."""
LINEAR_SHARE = 2 / 3
"""Of that rest. The networks catch hints, and the linear model is less misled by a writer's style."""
ANSWER_SHARE = 0.35
"""An answer has at least this much of its question's chance, however little it says itself."""
BURST_LIFT = 2.0
"""Added to the log odds of a line whose writer surely discloses something just before or after it."""
SURE = 0.8
"""From this chance, a line takes along the next ones of its burst, and the question or the answer beside it."""
SECOND_TOPIC = 0.2
"""The share that another topic of a sure line needs. Keeping one topic must not release the other."""
NEIGHBOURS_SAY = 0.5
"""On a line's topic, so that a "yes" takes that of the question."""


class Verdicts(NamedTuple):
    """For each line: the chance that it discloses something, each topic's share, and whether it is about its writer.

    `others` are the rows of the nearest lines by someone else.
    """

    chances: Array
    topics: Array
    is_own: Array
    others: Array


@dataclass(frozen=True)
class Judge:
    """A linear model, and several networks that were fitted alike."""

    linear: Weights
    members: Sequence[Weights]

    def read(self, batch: Batch) -> Array:
        """A short row for each line, which is all that is needed of it: the linear scores, then each member's gist."""
        scores = network.linear(self.linear, "linear", np.concatenate([batch.vectors, batch.means], axis=1))
        return np.concatenate([scores, *(network.gists(member, batch) for member in self.members)], axis=1)

    def hints(self, rows: Array) -> Array:
        """The log odds that each line discloses something by itself."""
        return self._alone(rows)[:, SENSITIVE]

    def verdicts(self, rows: Array, turns: Sequence[Turn]) -> Verdicts:
        context, alone = network.context_of(turns), self._alone(rows)
        in_context = np.mean([network.scores(*member, context) for member in self._with_gists(rows)], axis=0)
        scores = CONTEXT_SHARE * in_context + (1 - CONTEXT_SHARE) * alone
        around = _chance(alone[:, SENSITIVE])[context] * (context != NOBODY)
        chances = _chance(scores[:, SENSITIVE] + BURST_LIFT * around[:, WRITERS_SLOTS].max(axis=1))
        answers = [n for n in range(1, len(turns)) if turns[n - 1].asks and context[n, OTHERS_SLOTS[0]] == n - 1]
        chances[answers] = np.maximum(chances[answers], ANSWER_SHARE * around[answers, OTHERS_SLOTS[0]])
        beside = _beside(turns, chances >= SURE)
        chances[beside] = np.maximum(chances[beside], LEAST_SENSITIVE)
        topics = chances[:, None] * _shares(scores[:, TOPIC])
        topics += NEIGHBOURS_SAY * np.einsum("ls,lst->lt", around, _shares(alone[:, TOPIC])[context])
        topics /= topics.sum(axis=1, keepdims=True)
        return Verdicts(chances, topics, scores[:, OTHER] < 0, context[:, OTHERS_SLOTS])

    def flags(self, rows: Array, lines: Sequence[Line]) -> Iterator[TopicFlag]:
        """One for each topic of a chat message or a paragraph, from the line that tells it most surely."""
        (chances, shares, is_own, others), seen = self.verdicts(rows, [line.turn for line in lines]), set()
        topics, is_told = shares.argmax(axis=1), is_own & (chances >= LEAST_SENSITIVE)
        for row in sorted(np.flatnonzero(chances >= LEAST_SENSITIVE).tolist(), key=lambda row: -chances[row]):
            line = lines[row]
            # A question or a reply is about whoever tells that of themselves beside it.
            near = [n for n in others[row] if n != NOBODY and is_told[n] and topics[n] == topics[row]]
            subjects = [row] if is_own[row] else near
            about: About = "persona" if any(lines[n].message.is_persona for n in subjects) else "other"
            further = np.flatnonzero(shares[row] >= SECOND_TOPIC).tolist() if chances[row] >= SURE else []
            for topic in (int(topics[row]), *further):
                if line.is_judged and (place := (line.message.id, line.paragraph, topic)) not in seen:
                    seen.add(place)
                    confidence = round(float(chances[row] * shares[row, topic] / shares[row].max()), 2)
                    yield TopicFlag(line.message.id, list(TOPICS)[topic], about, confidence, span=line.paragraph)

    def _alone(self, rows: Array) -> Array:
        networks = np.mean([network.linear(own, "alone", gists) for own, gists in self._with_gists(rows)], axis=0)
        return LINEAR_SHARE * rows[:, :COLUMNS] + (1 - LINEAR_SHARE) * networks

    def _with_gists(self, rows: Array) -> Iterator[tuple[Weights, Array]]:
        return zip(self.members, np.split(rows[:, COLUMNS:], len(self.members), axis=1), strict=True)


def load_judge(reader: str) -> Judge:
    return _judge_from(WEIGHTS / f"{reader}.npz")


@cache
def _judge_from(path: Path) -> Judge:
    with np.load(path) as stored:
        stacked = {name: stored[name].astype("f4") for name in stored}
    linear = {name: stacked.pop(name) for name in ("linear", "linear_bias")}
    return Judge(linear, [{name: own[n] for name, own in stacked.items()} for n in range(len(stacked["token"]))])


def _beside(turns: Sequence[Turn], is_sure: Array) -> list[int]:
    """The lines that adjoin a sure one in a burst, or as its question or its answer."""
    joined = (
        row
        for row, (before, turn) in enumerate(pairwise(turns), 1)
        if not turn.opens and (before.speaker == turn.speaker or before.asks)
    )
    return [near for row in joined if is_sure[row - 1] or is_sure[row] for near in (row - 1, row)]


def _chance(log_odds: Array) -> Array:
    return 1 / (1 + np.exp(-log_odds.clip(-30, 30)))


def _shares(scores: Array) -> Array:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)
