"""Who said each passage, when, and next to what, as arrays. A passage's position is its place in them."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from likeness.core.privacy.screen import Screen
from likeness.core.search.index import Index
from likeness.core.search.traits import UNDATED, Trait
from likeness.core.search.vectors import Numbers

STRETCH_GAP_SECONDS = 6 * 3600
TURN_GAP_SECONDS = 30 * 60
LONGEST_TURN = 8
COLUMNS = ("id", "seq", "end - start", "conversation", "speaker", "is_persona", "time", "hall", "traits", "start")
Values = NDArray[Any]
Signal = tuple[str, Values]
Mask = NDArray[np.bool_]


class Layout:
    """A turn is a burst of messages by one speaker. A stretch is a conversation up to a long silence.

    A passage that the screen has `hidden` is no result, and leads to none.
    """

    def __init__(self, index: Index, screen: Screen | None = None) -> None:
        lists = ", ".join(f"group_concat({column})" for column in COLUMNS)
        columns = [numbers(text) for text in index.database.execute(f"SELECT {lists} FROM passages").fetchone()]
        order = np.argsort(columns[0], kind="stable")
        self.id, self.seq, self.length, self.conversation, self.speaker = (column[order] for column in columns[:5])
        self.is_persona, self.time, self.hall, self.traits, self.start = (column[order] for column in columns[5:])
        self.size = len(self.id)
        self.position = np.zeros(int(self.id.max(initial=0)) + 1, np.int64)
        self.position[self.id] = np.arange(self.size)

        gap = np.abs(np.diff(self.time, prepend=0))
        document = self.has(Trait.DOCUMENT, np.arange(self.size))
        new_stretch = _changes(self.conversation) | (gap > STRETCH_GAP_SECONDS) | (document & _changes(self.seq))
        new_turn = new_stretch | _changes(self.speaker) | (gap > TURN_GAP_SECONDS) | document
        new_turn |= (np.arange(self.size) - np.flatnonzero(new_turn)[np.cumsum(new_turn) - 1]) % LONGEST_TURN == 0
        self.turn = np.cumsum(new_turn) - 1
        self.turn_start = np.append(np.flatnonzero(new_turn), self.size)
        self.turns = len(self.turn_start) - 1
        self.turn_stretch = (np.cumsum(new_stretch) - 1)[self.turn_start[:-1]]
        self.turn_length = np.bincount(self.turn, self.length, self.turns)
        self.mean_length = max(1.0, self.length.sum() / max(1, self.size))
        dated = self.time[self.time != UNDATED]
        self.period = (int(dated.min()), int(dated.max())) if len(dated) else (0, 0)
        flagged = screen.hidden.values() if screen else ()
        self.hidden = np.isin(self.seq, [own.seq for own in flagged if not own.spans])
        for seq, (start, end) in ((own.seq, span) for own in flagged for span in own.spans):
            self.hidden |= (self.seq == seq) & (self.start < end) & (start < self.start + self.length)

    def has(self, trait: Trait, positions: Numbers) -> Mask:
        return np.asarray(self.traits[positions] & trait.value > 0)

    def holding(self, seqs: Numbers, offsets: Numbers) -> Numbers:
        """The position of the passage at each offset of a message, or -1 if the message is not here."""
        if not self.size:
            return np.full(len(seqs), -1)
        order, places = self._by_place
        found = order[np.maximum(np.searchsorted(places, seqs << 32 | offsets, "right") - 1, 0)]
        return np.where(self.seq[found] == seqs, found, -1)

    @cached_property
    def _by_place(self) -> tuple[Numbers, Numbers]:
        order = np.argsort(places := self.seq << 32 | self.start)
        return order, places[order]

    def shifted(self, turns: Numbers, step: int) -> tuple[Numbers, Mask]:
        """The turns `step` further on, and whether each is in the same stretch."""
        moved = np.clip(turns + step, 0, self.turns - 1)
        return moved, (moved == turns + step) & (self.turn_stretch[moved] == self.turn_stretch[turns])

    def widened(self, turns: Numbers, reach: int) -> Numbers:
        return np.unique(np.concatenate([self.shifted(turns, step)[0] for step in range(-reach, reach + 1)]))

    def members(self, turns: Numbers) -> Numbers:
        """The positions in these turns that are not hidden, in order."""
        starts, sizes = self.turn_start[turns], self.turn_start[turns + 1] - self.turn_start[turns]
        positions = np.repeat(starts - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())
        return np.asarray(positions[~self.hidden[positions]])


def any_between(ordered: Numbers, low: Numbers, high: Numbers) -> Mask:
    return np.asarray(np.searchsorted(ordered, high, "right") > np.searchsorted(ordered, low))


def numbers(text: str | None) -> Numbers:
    """From `group_concat`, which is many times faster than fetching rows."""
    return np.fromstring(text, np.int64, sep=",") if text else np.zeros(0, np.int64)


def _changes(values: Values) -> Mask:
    return np.asarray(np.diff(values, prepend=-1) != 0)
