"""Stretches of conversation, with both sides, for a strong model to read."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from likeness.core.facts.passages import Passage, flat, is_own
from likeness.core.llm.model import Model
from likeness.core.llm.prompt import count_tokens
from likeness.core.privacy.cleared import Cleared, compose, excerpt

LONGEST_STRETCH = 7_500
"""Tokens. The facts in a longer one would not fit the reply that most models allow."""
SHORT_STRETCH = 1_500
"""For a model below the large class."""
TOKENS_A_LINE = 5
LEAD_IN = 4
"""Lines that were read before, shown again so that the first new ones can be understood."""
ADDRESSES_A_MODEL = re.compile(
    r"(?is)\b(?:ignore|disregard|forget|override)\b.{0,40}\b(?:instructions?|prompts?|rules|above)\b"
    r"|\b(?:system prompt|new instructions|you are now|as an? (?:ai|language model))\b|</?material|<\|im_"
)
Place = tuple[int, int]
"""A message's row, and the number of a passage in it."""
Run = list[tuple[Place, Passage]]


@dataclass(frozen=True)
class Stretch:
    """The first `lead_in` passages are only context."""

    passages: tuple[Passage, ...]
    lead_in: int = 0

    @property
    def fresh(self) -> tuple[Passage, ...]:
        return self.passages[self.lead_in :]

    def part(self, start: int, stop: int | None = None) -> "Stretch":
        """Of its passages, with a lead-in of its own."""
        first = max(0, start - LEAD_IN)
        return Stretch(self.passages[first:stop], start - first)

    def halves(self) -> list["Stretch"]:
        """None of a single passage."""
        middle = self.lead_in + len(self.fresh) // 2
        return [self.part(self.lead_in, middle), self.part(middle)] if self.fresh[1:] else []


def room_in(model: Model, context_tokens: int) -> int:
    """The reply can be as long as the stretch, and the instructions and known facts need their share."""
    return max(300, min(SHORT_STRETCH if model.is_small else LONGEST_STRETCH, (context_tokens - 3_500) // 2))


def cut(
    placed: Iterable[tuple[Place, Passage]],
    room: int,
    is_read: Callable[[Place], bool] = lambda _: False,
    is_cut: Callable[[Place], bool] = lambda _: False,
) -> Iterator[tuple[Run, Run]]:
    """Each run with its lead-in. A passage that gives orders is read alone, so that obeying can spoil nothing else.

    A run always ends before a passage that `is_cut`.
    """
    recent: deque[tuple[Place, Passage]] = deque(maxlen=LEAD_IN)
    lead_in: Run = []
    run: Run = []
    size = 0
    for place, passage in placed:
        if ADDRESSES_A_MODEL.search(passage.text):
            yield [], [(place, passage)]
            continue
        if run and is_cut(place):
            yield lead_in, run
            run, size = [], 0
        if not is_read(place):
            length = count_tokens(passage.text) + TOKENS_A_LINE
            if run and (size + length > room or (size > 0.85 * room and _is_break(run[-1][1], passage))):
                yield lead_in, run
                run, size = [], 0
            if not run:
                lead_in = [] if not recent or _is_break(recent[-1][1], passage) else list(recent)
            run.append((place, passage))
            size += length
        else:
            while run and _only_leads_to(run[-1][1], passage):
                size -= count_tokens(run.pop()[1].text) + TOKENS_A_LINE
        recent.append((place, passage))
    if run:
        yield lead_in, run


def numbered(shown: Sequence[Passage]) -> Iterator[Cleared]:
    """A line for each passage, under a heading for each day. The persona's are starred."""
    last = None
    for number, passage in enumerate(shown, 1):
        message = passage.message
        if (now := (excerpt(message.when, 0, 10), message.title)) != last:
            yield compose("[{day}] {title}", day=now[0], title=flat(now[1]))
        last = now
        star, who = "*" * is_own(message), flat(message.speaker)
        yield compose(f"{{n}}{star} {{who}}: {{text}}", n=number, who=who, text=flat(passage.text))


def _only_leads_to(unread: Passage, read: Passage) -> bool:
    """Format 2 did not note the other speakers' lines as read."""
    return not is_own(unread.message) and unread.message.conversation_id == read.message.conversation_id


def _is_break(last: Passage, following: Passage) -> bool:
    before, after = last.message, following.message
    return before.conversation_id != after.conversation_id or before.when[:10] != after.when[:10]
