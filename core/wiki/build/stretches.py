"""Stretches of conversation for a strong model to read.

They are cut and chosen within one source, from that source alone. So a new import adds stretches and changes
none, and the replies to the old ones are still in the cache.
"""

import heapq
import re
from collections.abc import Iterator
from dataclasses import dataclass

from likeness.core.base.progress import Progress, Work
from likeness.core.facts.passages import Passage, passages
from likeness.core.privacy.catalog import Catalog
from likeness.core.wiki.build.checks import is_own
from likeness.core.wiki.build.shortlist import PROGRESS_EVERY, SELF

LONGEST_STRETCH = 10_000
MOST_STRETCHES_A_SOURCE = 60
LINE_OVERHEAD = 30
ADDRESSES_A_MODEL = re.compile(
    r"(?is)\b(?:ignore|disregard|forget|override)\b.{0,40}\b(?:instructions?|prompts?|rules|above)\b"
    r"|\b(?:system prompt|new instructions|you are now|language model)\b|</?material|<\|im_"
)


@dataclass(frozen=True)
class Stretch:
    passages: tuple[Passage, ...]

    @property
    def own(self) -> list[Passage]:
        return [passage for passage in self.passages if is_own(passage.message)]

    @property
    def worth(self) -> float:
        """How much the persona says about themselves in it."""
        return sum(
            min(len(passage.text), 400) * (0.1 + (passage.message.hall != "voice") + bool(SELF.search(passage.text)))
            for passage in self.own
        )


def choose_stretches(catalog: Catalog, characters: int = LONGEST_STRETCH) -> Work[list[Stretch]]:
    """Source by source, in order of import. A long source gives its richest stretches."""
    chosen: list[Stretch] = []
    done, total, reported = 0, catalog.count(), 0
    for source in catalog.sources():
        best: list[tuple[float, int, Stretch]] = []
        for number, stretch in enumerate(_cut(catalog, source.label, characters)):
            done += len(stretch.passages)
            if done - reported > PROGRESS_EVERY:
                yield Progress("Choosing what to read", min(reported := done, total), total)
            if stretch.own:
                keep = heapq.heappush if len(best) < MOST_STRETCHES_A_SOURCE else heapq.heappushpop
                keep(best, (stretch.worth, number, stretch))
        chosen += [stretch for *_, stretch in sorted(best, key=lambda entry: entry[1])]
    return chosen


def _cut(catalog: Catalog, source: str, characters: int) -> Iterator[Stretch]:
    """A passage that gives orders is read alone, so that a model which obeys can spoil nothing else."""
    held: list[Passage] = []
    size = 0
    for message in catalog.messages(source=source, order="conversation"):
        for passage in passages(message):
            if ADDRESSES_A_MODEL.search(passage.text):
                yield Stretch((passage,))
                continue
            length = len(passage.text) + LINE_OVERHEAD
            if held and (size + length > characters or (size > characters / 2 and _is_break(held[-1], passage))):
                yield Stretch(tuple(held))
                held, size = [], 0
            held.append(passage)
            size += length
    if held:
        yield Stretch(tuple(held))


def _is_break(last: Passage, following: Passage) -> bool:
    before, after = last.message, following.message
    return before.conversation_id != after.conversation_id or before.when[:10] != after.when[:10]
