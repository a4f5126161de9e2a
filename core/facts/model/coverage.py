"""How much was read, by what, and how much is left."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from likeness.core.base.text import counted, shorten
from likeness.core.facts.passages import Passage

SELECTOR = "selector"
MOST_NAMED = 10
AFTER_REFUSAL = "This model is likely to refuse those messages again. Another, such as a local one, may read them."
REREAD = "To ask again, as with another model, run `likeness wiki build --reread`."


@dataclass(frozen=True)
class Skipped:
    """A stretch that was asked about and is not read. `first` and `last` are days; empty if it is undated."""

    chat: str
    first: str
    last: str
    messages: int
    reason: str

    @classmethod
    def of(cls, passages: Sequence[Passage], reason: str) -> "Skipped":
        messages = {passage.message.id: passage.message for passage in passages}.values()
        chats = list(dict.fromkeys(shorten(message.title or message.source, 40) for message in messages))
        days = sorted(message.timestamp[:10] for message in messages if message.timestamp) or [""]
        more = f" and {len(chats) - 3} more" if chats[3:] else ""
        return cls(", ".join(chats[:3]) + more, days[0], days[-1], len(messages), reason)

    def __str__(self) -> str:
        days = " to ".join(filter(None, dict.fromkeys([self.first, self.last])))
        return f"Skipped {', '.join(filter(None, [self.chat, days]))}: {self.reason}"


@dataclass
class Coverage:
    """`by` is a model's name, or the selector. `total` is the sum of `read`, `left`, `held_back` and `unneeded`.

    `read` counts earlier runs too, and `read_now` this one alone. What is `unneeded` has no prose, or no word of the
    persona's near it. The `skipped` stretches, and what is `awaiting` an agent, are among what is `left`.
    `too_small` says why the model that is set did not read. Topic flags are counted by the message.
    `is_rest_refused` if all that is left is what the model refuses.
    """

    by: str
    unit: str = "message"
    total: int = 0
    read: int = 0
    read_now: int = 0
    left: int = 0
    awaiting: int = 0
    held_back: int = 0
    unneeded: int = 0
    skipped: list[Skipped] = field(default_factory=list)
    too_small: str = ""
    flags_raised: int = 0
    flags_lifted: int = 0
    is_rest_refused: bool = False

    def lines(self) -> list[str]:
        if not self.total:
            return []
        if self.by == SELECTOR:
            part = f"{self.read:,} of " * bool(self.left)
            return [f"Read {part}{counted(self.total, self.unit)} with no model.", *filter(None, [self.too_small])]
        earlier, unnamed = self.read - self.read_now, len(self.skipped) - MOST_NAMED
        others = {
            "read before": earlier,
            "with nothing of the persona's to read": self.unneeded,
            "held back for a sensitive topic": self.held_back,
        }
        parts = [f"{number:,} {what}" for what, number in others.items() if number]
        left = self.left - self.awaiting
        parts += [f"{self.awaiting:,} being read and checked"] * bool(self.awaiting)
        parts += [f"{left:,} left"] if left else ["none left"] * (not self.left)
        summary = f"{self.by} read {self.read_now:,} of {counted(self.total, self.unit)}: {', '.join(parts)}."
        if earlier == self.total:
            summary = f"A model has read {'all ' * (self.total > 1)}{counted(self.total, self.unit)} already."
        elif self.awaiting and not self.read_now:
            summary = f"Of {counted(self.total, self.unit)} for {self.by}: {', '.join(parts)}."
        flags = f"It raised {counted(self.flags_raised, 'sensitive-topic flag')} and lifted {self.flags_lifted:,}."
        return [
            summary,
            *[flags] * bool(self.flags_raised or self.flags_lifted or (self.read_now and self.unit == "message")),
            *[REREAD] * bool(earlier and not (self.read_now or self.left)),
            *map(str, self.skipped[:MOST_NAMED]),
            *[f"Skipped {counted(unnamed, 'more stretch', 'more stretches')}; --json names them."] * (unnamed > 0),
        ]
