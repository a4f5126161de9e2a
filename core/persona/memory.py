"""What a chat needs of a persona, whether it lives in a kit or in a dataset."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from likeness.core.base.progress import Work
from likeness.core.embedding.encoder import Encoder
from likeness.core.facts.fact import NOTHING
from likeness.core.language.sentences import sentence_spans
from likeness.core.language.terms import terms
from likeness.core.persona.character import Character
from likeness.core.persona.samples import Sample
from likeness.core.persona.withheld import Withheld
from likeness.core.privacy.cleared import Cleared, excerpt
from likeness.core.privacy.gate import Gate

CUE_WEIGHT = 0.8
"""What a memory replied to says less about it than its own words do."""
TERM_WEIGHT = 0.3
LEAST_CLOSENESS = 0.3


@dataclass(frozen=True)
class Memory:
    """Words that the persona wrote, and in `cue` what they were answering. `id` is a message's or a chunk's.

    `fact` is what the wiki makes of them. Where the user added one with no such words, it is the `text` too.
    One that `is_doubtful` is near the question but may not answer it, which only a strong model can tell.
    """

    id: str
    text: Cleared
    cue: Cleared
    source: Cleared
    date: Cleared
    message_ids: tuple[str, ...]
    context: Cleared
    fact: Cleared = NOTHING
    notes: tuple[Cleared, ...] = ()
    is_over: bool = False
    is_doubtful: bool = False

    @property
    def place(self) -> str:
        return " · ".join(filter(None, [self.date, self.source]))

    def as_record(self) -> dict[str, Any]:
        return {"id": self.id, "quote": self.text, "source": self.source, "date": self.date or None} | {
            "fact": self.fact or None,
            "is_over": self.is_over,
        }


class Persona(ABC):
    """For one thread at a time. Without an `encoder`, memories are judged by their words alone."""

    character: Character
    samples: list[Sample]
    gate: Gate
    encoder: Encoder | None
    notice = ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def candidates(self, question: Cleared, withheld: Withheld) -> list[Memory]:
        """The best first, and none that is withheld."""

    def bearing_on(self, question: Cleared, memories: Sequence[Memory]) -> list[Memory]:
        close = self.closeness(question, memories)
        return [memory for memory, score in zip(memories, close, strict=True) if score >= LEAST_CLOSENESS]

    @abstractmethod
    def latest_replies(self) -> Work[list[Sample]]:
        """What a test holds out when it is given no test set."""

    def refresh(self) -> bool:
        """Catch up with what was masked or forgotten meanwhile. True if anything was."""
        return False

    def recall(self, question: Cleared, limit: int, room: int, withheld: Withheld) -> list[Memory]:
        """Only what bears on the question, each cut to about `room` characters."""
        found: dict[str, Memory] = {}
        for memory in self.candidates(question, withheld):
            found.setdefault(memory.text, memory)
        kept = self.bearing_on(question, list(found.values())[: 2 * limit])
        return [self._focused(memory, question, room) for memory in kept[:limit]]

    def closeness(self, question: Cleared, memories: Sequence[Memory]) -> list[float]:
        scores = self._likeness(question, [memory.text for memory in memories] + [memory.cue for memory in memories])
        return [max(own, CUE_WEIGHT * cue) for own, cue in zip(scores, scores[len(memories) :], strict=False)]

    def _likeness(self, question: Cleared, texts: Sequence[Cleared]) -> list[float]:
        asked = terms(question)
        shared = [len(asked & terms(text)) / max(len(asked), 1) for text in texts]
        if not self.encoder:
            return shared
        vectors = self.encoder.encode([question, *texts])
        cosines = (vectors[1:] @ vectors[0]).tolist()
        return [(c + TERM_WEIGHT * s) * bool(text) for c, s, text in zip(cosines, shared, texts, strict=True)]

    def _focused(self, memory: Memory, question: Cleared, room: int) -> Memory:
        """The sentence that fits best, with as many around it as there is room for."""
        if len(memory.text) <= room:
            return memory
        spans = list(sentence_spans(memory.text))
        scores = self._likeness(question, [excerpt(memory.text, *span) for span in spans])
        start, end = spans[scores.index(max(scores))]
        end = max([end, *(stop for _, stop in spans if stop - start <= room)])
        start = min([start, *(first for first, _ in spans if end - first <= room)])
        return replace(memory, text=excerpt(memory.text, start, min(end, start + 2 * room)))
