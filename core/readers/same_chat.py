"""Whether two runs of messages that have some in common are one chat, or two chats that were told the same thing."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from likeness.core.readers.persona import AI_SUFFIX

OPENING_IDS = ("chat-", "signal-")
"""Conversation ids that can rest on a chat's first message alone, and so can be another chat's too."""
FEW = 3
"""Two people can send so many greetings to two groups, or two friends answer a greeting alike."""
MOST_GREETINGS = 10
MOST, SOME = 2 / 3, 1 / 3

Mark = tuple[str, int]


def mark_of(time: str | None, text: str) -> Mark:
    """A message without its speaker, whom two exports can name differently. It holds within one process only."""
    return (time or "")[:16], hash(text)


def is_own_id(conversation: str, file: str) -> bool:
    return conversation != file and not conversation.startswith(OPENING_IDS)


class Run:
    """A chat, as one export or one source has it. `kind` is its format."""

    def __init__(self, id_: str, kind: str, title: str, said: Iterable[tuple[Mark, str]]) -> None:
        self.id, self.kind, self.title = id_, kind, title
        self.said: dict[Mark, str] = {}
        self.speakers: set[str] = set()
        for mark, speaker in said:
            self.said.setdefault(mark, speaker)
            self.speakers.add(speaker)
        self.times = sorted(time for time, _ in self.said)

    def count_beside(self, other: "Run") -> int:
        """How many of its messages lie in the time that both cover."""
        return bisect_right(self.times, other.times[-1]) - bisect_left(self.times, other.times[0])


def agreement(one: Run, other: Run) -> int:
    """How many messages they share if they are one chat, and else 0."""
    if not (shared := one.said.keys() & other.said.keys()):
        return 0
    fewest = min(one.count_beside(other), other.count_beside(one))
    speakers = {one.said[mark] for mark in shared}
    has_strangers = one.speakers - other.speakers and other.speakers - one.speakers
    if _has_an_answer(one, other, shared):
        is_one = True
    elif len(speakers) > 1 and len(shared) > FEW:
        is_one = len(shared) >= (MOST if has_strangers else SOME) * fewest  # A friend may have been renamed.
    elif has_strangers:
        is_one = False
    elif len(shared) > MOST_GREETINGS:
        is_one = len(shared) >= SOME * fewest
    elif one.id == other.id:
        is_one = one.speakers == other.speakers or len(shared) >= MOST * fewest
    else:
        is_named_apart = one.kind == other.kind and one.title and other.title and one.title != other.title
        is_one = len(shared) >= MOST * fewest and not is_named_apart
    return len(shared) * is_one


def are_copies(one: Run, other: Run) -> bool:
    """Beyond doubt one chat. Within one import, where nothing was ever merged on less, only these are merged."""
    shared = {mark for mark in one.said.keys() & other.said.keys() if one.said[mark] == other.said[mark] and mark[0]}
    if len({one.said[mark] for mark in shared}) < 2:
        return False
    most = max(one.count_beside(other), other.count_beside(one))
    return _has_an_answer(one, other, shared) or len(shared) >= max(FEW, MOST * most)


def _has_an_answer(one: Run, other: Run, shared: set[Mark]) -> bool:
    """A chat with an AI that is forked or resumed repeats its past under a new id, and then goes its own way."""
    return any(mark[0] and one.said[mark].endswith(AI_SUFFIX) and one.said[mark] == other.said[mark] for mark in shared)
