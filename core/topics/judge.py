"""Say which lines disclose a sensitive topic, with no language model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from likeness.core.privacy.topics import TOPICS, TopicFlag
from likeness.core.topics import network
from likeness.core.topics.network import OTHER, SENSITIVE, TOPIC, Array, Batch, Turn, Weights
from likeness.core.topics.stretches import Line

WEIGHTS = Path(__file__).parent / "weights"
LEAST_SENSITIVE = 0.25


@dataclass(frozen=True)
class Judge:
    """Several networks that were fitted alike. Their scores are averaged."""

    members: Sequence[Weights]

    def gists(self, batch: Batch) -> Array:
        """Lines × members × width."""
        return np.stack([network.gists(member, batch) for member in self.members], axis=1)

    def scores(self, gists: Array, turns: Sequence[Turn]) -> Array:
        """Log odds, in the columns that `network` names."""
        context = network.context_of(turns)
        return np.mean([network.scores(own, gists[:, n], context) for n, own in enumerate(self.members)], axis=0)

    def flags(self, gists: Array, lines: Sequence[Line]) -> Iterator[TopicFlag]:
        """One for a chat message or a paragraph: that of its most telling line."""
        scores = self.scores(gists, [line.turn for line in lines])
        chances, seen = 1 / (1 + np.exp(-scores[:, SENSITIVE].clip(-30, 30))), set()
        for row in sorted(np.flatnonzero(chances >= LEAST_SENSITIVE), key=lambda row: -chances[row]):
            line = lines[row]
            if line.is_judged and (place := (line.message.id, line.paragraph)) not in seen:
                seen.add(place)
                yield TopicFlag(
                    line.message.id,
                    list(TOPICS)[scores[row, TOPIC].argmax()],
                    "persona" if line.message.is_persona and scores[row, OTHER] < 0 else "other",
                    round(float(chances[row]), 2),
                    span=line.paragraph,
                )


def load_judge(reader: str) -> Judge:
    return Judge(_members(WEIGHTS / f"{reader}.npz"))


@cache
def _members(path: Path) -> list[Weights]:
    with np.load(path) as stored:
        stacked = {name: stored[name].astype("f4") for name in stored}
    return [{name: values[n] for name, values in stacked.items()} for n in range(len(stacked["token"]))]
