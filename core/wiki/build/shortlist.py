"""One quick pass over every message, which keeps a bounded number of the persona's passages for a closer look."""

import heapq
import re
from collections.abc import Callable
from dataclasses import dataclass

from likeness.core.base.progress import Progress, Work
from likeness.core.facts.passages import SCATTER, passages
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared, ClearedMessage
from likeness.core.wiki.build.checks import is_own

MOST_PASSAGES = 12_000
MOST_OPEN_CONVERSATIONS = 5_000
PROGRESS_EVERY = 5_000
SELF = re.compile(r"\b(?:I|[Mm]y|[Ww]e|i)\b")


@dataclass(slots=True)
class Turn:
    """A passage of the persona's with the talk around it: what another speaker said just `before` and `after`."""

    message: ClearedMessage
    text: Cleared
    number: int = 0
    before: ClearedMessage | None = None
    after: ClearedMessage | None = None

    @property
    def order(self) -> tuple[str, int, int]:
        return self.message.timestamp or "", self.message.seq, self.number

    @property
    def answers_question(self) -> bool:
        return self.before is not None and is_question(self.before.content)


@dataclass(frozen=True)
class Shortlist:
    """`turns` are in time order. The counts are of all that the persona wrote."""

    turns: list[Turn]
    chat_messages: int
    document_allowance: float


def is_question(text: str) -> bool:
    return "?" in text or "？" in text


def shortlist(catalog: Catalog, watch: Callable[[ClearedMessage], None] | None = None) -> Work[Shortlist]:
    """`watch` is shown each of the persona's messages on the way."""
    heap: list[tuple[float, int, int, Turn]] = []
    latest: dict[str, ClearedMessage | Turn] = {}
    total, chat_messages, allowance = catalog.count(), 0, 0.0
    for done, message in enumerate(catalog.messages()):
        if done % PROGRESS_EVERY == 0:
            yield Progress("Reading", done, total)
        if len(latest) > MOST_OPEN_CONVERSATIONS:
            latest.clear()
        previous = latest.get(message.conversation_id)
        if not message.is_persona:
            if isinstance(previous, Turn):
                previous.after = message
            latest[message.conversation_id] = message
        elif is_own(message):
            if watch:
                watch(message)
            chat_messages += not message.is_document
            allowance += _allowance(message)
            before = None if isinstance(previous, Turn) else previous
            for number, passage in enumerate(passages(message)):
                latest[message.conversation_id] = turn = Turn(message, passage.text, number, before)
                keep = heapq.heappush if len(heap) < MOST_PASSAGES else heapq.heappushpop
                keep(heap, (_promise(turn), message.seq, number, turn))
    return Shortlist(sorted((turn for *_, turn in heap), key=lambda turn: turn.order), chat_messages, allowance)


def _allowance(message: ClearedMessage) -> float:
    """How many quotes a document earns: about six for a short note and twelve for a chapter."""
    return float(len(message.content) ** 0.2 * 1.6) if message.is_document else 0.0


def _promise(turn: Turn) -> float:
    """A rough guess. The lot in it spreads equals over the years, where a tie would favour the latest."""
    text = turn.text
    lot = (turn.message.seq * 7919 + turn.number) * SCATTER % 2**32 / 2**32
    return (
        2 * (turn.message.hall != "voice")
        + 1.5 * bool(SELF.search(text))
        + min(len(text), 160) / 80
        + 0.5 * turn.answers_question
        + 0.5 * turn.message.is_document
        + lot
    )
