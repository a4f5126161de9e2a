"""What an export has to train on, some of it to look at, and whether that is enough."""

from collections import Counter
from dataclasses import dataclass
from itertools import chain, zip_longest
from typing import Literal, Self

from likeness.core.base.text import counted
from likeness.core.export.options import ExportOptions
from likeness.core.export.pairs import Pair, PairKind

FEWEST, ENOUGH = 50, 120
"""Trainers advise against fewer than the first. The second is about what half of a chat of 500 messages gives."""
LEAST_OWN_SHARE = 0.4
"""Facts alone teach what someone is, and not how they write."""
MOST_OF_A_KIND = 500
Verdict = Literal["enough", "thin", "too few"]


@dataclass(frozen=True)
class Mix:
    """The first four count the examples to train on; `replies` includes those that stand only as messages in `raw/`.

    `struck` and `edited` are the user's doing.
    """

    replies: int = 0
    facts: int = 0
    writings: int = 0
    limits: int = 0
    held_out: int = 0
    struck: int = 0
    edited: int = 0
    verdict: Verdict = "too few"

    @classmethod
    def of(cls, kinds: Counter[PairKind], held_out: int, in_raw: int, struck: int, edited: int) -> Self:
        replies, total = kinds["reply"] + in_raw, kinds.total() + in_raw
        has_voice = replies + kinds["writing"] >= LEAST_OWN_SHARE * ENOUGH
        verdict: Verdict = "too few" if total < FEWEST else "enough" if total >= ENOUGH and has_voice else "thin"
        return cls(replies, kinds["fact"], kinds["writing"], kinds["limit"], held_out, struck, edited, verdict)

    @property
    def total(self) -> int:
        return self.replies + self.facts + self.writings + self.limits

    def about_parts(self) -> str:
        parts = [
            (self.replies, counted(self.replies, "real reply", "real replies")),
            (self.facts, f"{self.facts:,} from facts"),
            (self.writings, f"{self.writings:,} from posts and notes"),
            (self.limits, f"{self.limits:,} on what to decline"),
        ]
        listed = ", ".join(text for count, text in parts if count)
        held = f" {self.held_out:,} more {'is' if self.held_out == 1 else 'are'} kept back for testing."
        return f"{counted(self.total, 'example')} to train on{': ' * bool(listed)}{listed}.{held * bool(self.held_out)}"

    def about_changes(self) -> str:
        done = [f"left out {self.struck:,}"] * bool(self.struck) + [f"edited {self.edited:,}"] * bool(self.edited)
        return f"You have {' and '.join(done)}." if done else ""

    def about_verdict(self, options: ExportOptions, withheld: int) -> str:
        """With the step that would add most, unless it is enough."""
        if self.verdict == "enough":
            return "That is enough to train on."
        if self.verdict == "too few":
            said = f"That is too few to train on: aim for {ENOUGH} or more."
        elif self.total < ENOUGH:
            said = f"That is enough to try, but thin: aim for {ENOUGH} or more."
        else:
            said = "That will teach the facts, but too few examples show how the person writes."
        if options.wiki_only:
            return f"{said} Export the messages too, and not the wiki alone."
        if options.is_narrowed or options.without:
            return f"{said} Choose more sources, dates or people."
        if withheld >= ENOUGH - self.total > 0:
            return f"{said} Keep those of the withheld messages that are harmless, or import more chats."
        return f"{said} Import more chats."


class Examples:
    """A sample of the pairs that stays the same when one is struck or edited. Those that were are all in it."""

    def __init__(self) -> None:
        self.curated: list[Pair] = []
        self._kinds: dict[PairKind, list[Pair]] = {"reply": [], "fact": [], "writing": [], "limit": []}

    def add(self, pair: Pair, *, is_curated: bool) -> None:
        self.curated += [pair] * is_curated
        self._kinds[pair.kind].append(pair)
        if len(self._kinds[pair.kind]) > 2 * MOST_OF_A_KIND:
            self._kinds[pair.kind] = self._sample(pair.kind)

    def in_turn(self) -> list[Pair]:
        """The kinds take turns, so that the first few show the mix. What to decline is much the same for everyone."""
        turns = zip_longest(self._sample("reply"), self._sample("fact"), self._sample("writing"))
        shown = [*filter(None, chain.from_iterable(turns)), *self._kinds["limit"]]
        ids = {pair.id for pair in shown}
        return shown + [pair for pair in self.curated if pair.id not in ids]

    def _sample(self, kind: PairKind) -> list[Pair]:
        """An id is a hash, so the lowest are a fair sample."""
        return sorted(self._kinds[kind], key=lambda pair: pair.id)[:MOST_OF_A_KIND]
