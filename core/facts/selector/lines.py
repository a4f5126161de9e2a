"""Messages as the lines that the selector judges, each with the one before it that it leans on."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime

from likeness.core.facts.passages import Passage, passages
from likeness.core.facts.selector.network import SILENCE, Line
from likeness.core.language.sentences import LIST_MARK, unquoted_spans
from likeness.core.privacy.cleared import ClearedMessage, excerpt

LONGEST_LINE = 700
"""Characters. A longer message is read by the sentence, as a document is."""
LONGEST_CHAT_MESSAGE = 20_000
"""Nobody types more: the rest is pasted."""


@dataclass(frozen=True, slots=True)
class Said:
    """A line that is not `fresh` has been read before, and is there for the lines after it."""

    passage: Passage
    line: Line
    fresh: bool

    @property
    def message(self) -> ClearedMessage:
        return self.passage.message


def lines_of(earlier: Iterable[ClearedMessage], fresh: Iterable[ClearedMessage]) -> Iterator[Said]:
    """Of one conversation, in order."""
    last: ClearedMessage | None = None
    for is_fresh, messages in ((False, earlier), (True, fresh)):
        for message in messages:
            opens, length = last is None or is_after_silence(last, message), 0
            for passage in passages(message):
                if (length := length + len(passage.text)) > LONGEST_CHAT_MESSAGE and not message.is_document:
                    break
                opens |= message.is_document
                is_whole = len(passage.text) <= LONGEST_LINE and not message.is_document
                for start, end in [(0, len(passage.text))] if is_whole else unquoted_spans(passage.text):
                    mark = LIST_MARK.match(passage.text, start, end)
                    text = excerpt(passage.text, mark.end() if mark else start, end)
                    yield Said(passage, Line(text, message.speaker, opens), is_fresh)
                    opens = False
            last = message


def is_after_silence(last: ClearedMessage, message: ClearedMessage) -> bool:
    try:
        before, after = (datetime.fromisoformat((m.timestamp or "")[:19]) for m in (last, message))
    except ValueError:
        return False
    return abs(after - before) > SILENCE
