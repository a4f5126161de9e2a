"""How like the person's real replies a set of replies is. Each score runs from 0 to 1, and no model judges."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean, median

from likeness.core.embedding.encoder import Encoder
from likeness.core.language.en.habits import HABITS
from likeness.core.language.sentences import sentences
from likeness.core.language.terms import length_in_words, terms
from likeness.core.language.words import FOREIGN_WORDS, STOP_WORDS, words
from likeness.core.privacy.cleared import Cleared


def meaning(encoder: Encoder, reply: Cleared, real: Cleared) -> float:
    """The cosine of the two embeddings."""
    first, second = encoder.encode([reply, real])
    return min(1.0, max(0.0, float(first @ second))) if reply else 0.0


def grounding(reply: str, question: str, evidence: Sequence[str]) -> float:
    """The share of what the reply adds to the question that is in the evidence. One that adds nothing scores 0."""
    added = terms(reply) - terms(question)
    return len(added & terms("\n".join(evidence))) / len(added) if added else 0.0


def style(replies: Sequence[str], real: Sequence[str]) -> float:
    """The mean agreement in reply length, sentence length, habits and function words. One reply shows too little."""
    replies = [reply for reply in replies if reply.strip()]
    if not replies:
        return 0.0
    cut = [[sentence for text in texts for sentence in sentences(text)] for texts in (replies, real)]
    parts = [
        _ratio(_typical_length(replies), _typical_length(real)),
        _ratio(*map(_typical_length, cut)),
        _overlap(_habits(replies), _habits(real)),
    ]
    if usual := _function_words(real):  # None are known in other scripts, and having none would count as agreeing.
        parts.append(_overlap(_function_words(replies), usual))
    return fmean(parts)


def standard_error(values: Sequence[float]) -> float | None:
    if len(values) < 2:
        return None
    mean = fmean(values)
    return math.sqrt(sum((value - mean) ** 2 for value in values) / (len(values) - 1) / len(values))


def _typical_length(texts: Sequence[str]) -> float:
    return median(map(length_in_words, texts))


def _ratio(first: float, second: float) -> float:
    return min(first, second) / max(first, second, 1)


def _overlap(first: Mapping[str, float], second: Mapping[str, float]) -> float:
    both = [(first.get(key, 0), second.get(key, 0)) for key in sorted(first.keys() | second.keys())]
    most = sum(map(max, both))
    return sum(map(min, both)) / most if most else 1.0


def _habits(texts: Sequence[str]) -> dict[str, float]:
    return {key: fmean(bool(habit.pattern.search(text)) for text in texts) for key, habit in HABITS.items()}


def _function_words(texts: Sequence[str]) -> dict[str, float]:
    counts = Counter(word for text in texts for word in words(text) if word in STOP_WORDS or word in FOREIGN_WORDS)
    return {word: uses / counts.total() for word, uses in counts.items()}
