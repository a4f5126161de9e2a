"""Hold out the latest conversations, so that no reply among them can be learnt from the rest."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field
from itertools import takewhile

from likeness.core.base.progress import Progress, Work
from likeness.core.export.pairs import Pair, Thread
from likeness.core.export.spool import KIND_ORDER, Spool
from likeness.core.language.words import words

TELLING_WORDS = 5
SHORT_ANCHOR, LONG_ANCHOR = 3, 6
"""Words by which a reply is looked up. Very many replies share three, so longer ones are told apart by six."""
SMALLEST_WINDOW = 1_000
LONGEST_OVERSHOOT = 2
"""A conversation is held out whole, unless that would hold out more than this many times the share."""


@dataclass(frozen=True)
class Wanted:
    """At least a `share` of the pairs, and `fewest` if they can be spared.

    The newest facts are those that hold now, so no reply that one of `facts` rests on is held out. Only if too few
    others remain does that narrow to those that the user has `vouched` for.
    """

    share: float
    fewest: int = 0
    facts: Sequence[Pair] = ()
    vouched: Sequence[Pair] = ()


@dataclass
class Split:
    """`held` and `left_out` are pairs' ids. Facts that rest on `held_messages` are left out too."""

    held: set[str] = field(default_factory=set)
    left_out: set[str] = field(default_factory=set)
    held_messages: set[str] = field(default_factory=set)

    def trains_on(self, pair: Pair) -> bool:
        if pair.id in self.held or pair.id in self.left_out:
            return False
        return pair.kind != "fact" or self.held_messages.isdisjoint(pair.message_ids)


class ReplyFinder:
    """Finds which of many replies stand inside a text, whatever the case and punctuation.

    A long reply is looked up by the words between its first and its last, which a longer text may run into.
    """

    def __init__(self, pairs: Sequence[Pair]) -> None:
        self.unsearchable: set[str] = set()
        self._short: dict[str, list[Pair]] = defaultdict(list)
        self._starts: set[tuple[str, ...]] = set()
        self._lengths: dict[tuple[str, ...], set[int]] = defaultdict(set)
        self._by_inner: dict[str, list[tuple[str, Pair]]] = defaultdict(list)
        for pair in pairs:
            said = words(pair.answer)
            if len(said) >= TELLING_WORDS:
                inner = said[1:-1]
                self._starts.add(tuple(inner[:SHORT_ANCHOR]))
                self._lengths[tuple(inner[:LONG_ANCHOR])].add(len(inner))
                self._by_inner[" ".join(inner)].append((" ".join(said), pair))
            elif len(pair.answer.split()) >= TELLING_WORDS:
                self.unsearchable.add(pair.id)  # Mostly emoji or marks.
            else:
                self._short[" ".join(said) or pair.answer].append(pair)

    def inside(self, text: str, *, is_reply: bool = False) -> Iterator[Pair]:
        """A short reply counts only where it is the whole of another reply."""
        said = words(text)
        whole = " ".join(said)
        if is_reply and len(said) < TELLING_WORDS:
            yield from self._short.get(whole or text, ())
        for start, anchor in enumerate(zip(said, said[1:], said[2:], strict=False)):
            if anchor in self._starts:
                yield from (pair for reply, pair in self._starting(said, start) if reply in whole)

    def _starting(self, said: list[str], start: int) -> Iterator[tuple[str, Pair]]:
        for size in range(SHORT_ANCHOR, LONG_ANCHOR + 1):
            for length in self._lengths.get(tuple(said[start : start + size]), ()):
                yield from self._by_inner.get(" ".join(said[start : start + length]), ())


def choose_split(spool: Spool, wanted: Wanted, other_texts: Sequence[str]) -> Work[Split]:
    """`other_texts` are trained on as well."""
    total = len(spool)
    needed, split = math.ceil(round(total * wanted.share, 6)), Split()
    if needed and total > 1:
        hoped = max(needed, min(wanted.fewest, total // 4))
        split = yield from _split(spool, hoped, other_texts, wanted.facts, "fact")
        if len(split.held) < needed:
            split = yield from _split(spool, needed, other_texts, wanted.vouched, "limit")
    return split if split.held else Split()


def _split(spool: Spool, wanted: int, other_texts: Sequence[str], facts: Sequence[Pair], end: str) -> Work[Split]:
    """It goes back as far as the kind `end`, and passes over the `facts` and the replies that they rest on."""
    split, spared = Split(), {id_ for pair in facts for id_ in (pair.id, *pair.message_ids)}
    for latest in _newest_first(spool, max(wanted + wanted // 2, SMALLEST_WINDOW), end):
        free = [[pair for pair in thread if _may_be_held(pair, spared)] for thread in latest]
        seen = yield from _seen_elsewhere(spool, [pair for thread in free for pair in thread], other_texts)
        _hold_out(split, free, seen, wanted)
        if len(split.held) >= wanted:
            break
    return split


def _may_be_held(pair: Pair, spared: Set[str]) -> bool:
    """A fact that rests on no message, such as the name, could not be learnt from anything else."""
    return bool(pair.message_ids) and spared.isdisjoint((pair.id, *pair.message_ids))


def _newest_first(spool: Spool, window: int, end: str) -> Iterator[list[Thread]]:
    """About `window` pairs at a time."""
    threads: list[Thread] = []
    pairs = 0
    for place in takewhile(lambda place: place.rank > KIND_ORDER[end], reversed(spool.places)):
        threads.append(spool.read(place))
        pairs += place.pairs
        if pairs >= window:
            yield threads
            threads.clear()  # The caller's name for it would keep two windows in memory.
            pairs = 0
    if threads:
        yield threads


def _seen_elsewhere(spool: Spool, candidates: list[Pair], other_texts: Sequence[str]) -> Work[set[str]]:
    finder = ReplyFinder(candidates)
    seen = finder.unsearchable | {found.id for text in other_texts for found in finder.inside(text)}
    for done, thread in enumerate(spool):
        if done % 200 == 0:
            yield Progress("Holding out the latest", done, len(spool.places), "conversations")
        for pair in thread:
            found = [*finder.inside(pair.question), *finder.inside(pair.answer, is_reply=True)]
            seen.update(reply.id for reply in found if not _goes_with(pair, reply))
    return seen


def _goes_with(pair: Pair, reply: Pair) -> bool:
    """Whether `pair` is sure to leave the training set if `reply` is held out."""
    return pair.id == reply.id or (pair.kind == "fact" and not set(reply.message_ids).isdisjoint(pair.message_ids))


def _hold_out(split: Split, latest: list[Thread], seen: set[str], wanted: int) -> None:
    for thread in latest:
        if len(split.held) >= wanted:
            break
        is_whole = len(split.held) + len(thread) <= LONGEST_OVERSHOOT * wanted
        for pair in reversed(thread):
            if len(split.held) >= wanted and not is_whole:
                break
            if pair.id in seen or not split.trains_on(pair):
                split.left_out.add(pair.id)
            else:
                split.held.add(pair.id)
                split.held_messages.update(pair.message_ids)
