"""What the small local models make of a question's candidates. Each text is read once, however often it is met."""

from collections.abc import Iterable, Sequence

import numpy as np

from likeness.core.base.batches import batched
from likeness.core.base.progress import Progress, Work
from likeness.core.base.settings import Settings
from likeness.core.embedding.encoder import Encoder, Vectors, open_encoder
from likeness.core.embedding.models import DEFAULT_MODEL, MULTILINGUAL_MODEL, ModelUnavailable
from likeness.core.facts.selector.judging import Judge, Judgement, open_judge, reading_settings
from likeness.core.facts.selector.lines import LONGEST_LINE
from likeness.core.facts.selector.network import Line
from likeness.core.privacy.cleared import Cleared, excerpt
from likeness.core.wiki.answers.evidence import Evidence

TEXTS_A_STEP = 200
LINES_A_STEP = 20
MOST_REMEMBERED = 20_000
WORD_COSINES = {DEFAULT_MODEL: (0.4, 0.85), MULTILINGUAL_MODEL: (0.72, 0.95)}
"""Of two words with nothing in common, and of two that mean the same."""


class Meanings:
    """Without its models every cosine is 0, and nothing has a judgement."""

    def __init__(self, encoder: Encoder | None = None, judge: Judge | None = None) -> None:
        self.encoder, self._judge = encoder, judge
        self._vectors: dict[str, Vectors] = {}
        self._judged: dict[tuple[str, str], Judgement] = {}

    def embed(self, texts: Iterable[Cleared]) -> Work[None]:
        if len(self._vectors) > MOST_REMEMBERED:
            self._vectors.clear()
        for batch in batched([text for text in dict.fromkeys(texts) if text not in self._vectors], TEXTS_A_STEP):
            if self.encoder:
                yield Progress("Weighing the evidence")
                self._vectors |= zip(batch, self.encoder.encode(batch), strict=True)

    def nearest(self, text: str, others: Iterable[str]) -> float:
        """The best cosine. All have been through `embed`."""
        rows = [self._vectors[other] for other in others] if self.encoder else []
        return float((np.stack(rows) @ self._vectors[text]).max()) if rows else 0.0

    def likeness(self, word: str, others: Iterable[str]) -> float:
        """Of single words, from 0 to 1."""
        unlike, alike = WORD_COSINES[self.encoder.name if self.encoder else DEFAULT_MODEL]
        return min(1, max(0, (self.nearest(word, others) - unlike) / (alike - unlike)))

    def judge(self, evidence: Sequence[Evidence]) -> Work[None]:
        """As the selector reads a message: after the one before it."""
        waiting = {_key(item): item for item in evidence if item.kind == "message" and _key(item) not in self._judged}
        for batch in batched(list(waiting.values()), LINES_A_STEP):
            if self._judge:
                yield Progress("Weighing the evidence")
                lines, places = list[Line](), list[int]()
                for item in batch:
                    lines += [Line(turn.content, turn.speaker, True) for turn in item.before[-1:]]
                    places.append(len(lines))
                    lines.append(Line(excerpt(item.text, 0, LONGEST_LINE), item.speaker, not item.before))
                judgements = self._judge.judge(lines)
                self._judged |= {_key(item): judgements[place] for item, place in zip(batch, places, strict=True)}

    def judgement(self, item: Evidence) -> Judgement | None:
        return self._judged.get(_key(item))


def open_meanings(reader: str, settings: Settings, *, judging: bool) -> Work[Meanings]:
    """The encoder is the one that has read these messages, whichever the search uses: the weights were fitted on it."""
    try:
        if judging:
            judge = yield from open_judge(reader, settings)
            return Meanings(judge.encoder, judge)
        return Meanings((yield from open_encoder(reading_settings(reader, settings))))
    except ModelUnavailable:
        return Meanings()


def _key(item: Evidence) -> tuple[str, str]:
    return item.message_id, item.text
