"""What one view of the catalog hides: whole messages, and paragraphs of documents."""

import json
import re
import sqlite3
from collections.abc import Iterator
from functools import cached_property

from likeness.core.base.text import Span, one_line
from likeness.core.privacy.topic_standing import Flagged

WITHHELD = "[WITHHELD]"
GAPS = re.compile(r"…|\[[A-Z][A-Z_0-9]*\]")


class Screen:
    """`hidden` is by message id. One that `hides_pending` also hides what only a model's fact calls sensitive."""

    def __init__(self, database: sqlite3.Connection, hidden: dict[str, Flagged], *, hides_pending: bool) -> None:
        self.hidden, self.hides_pending = hidden, hides_pending
        self._database = database

    def __bool__(self) -> bool:
        return bool(self.hidden) or self.hides_pending

    def hides(self, message_id: str, quote: str = "") -> bool:
        """Whatever cites a partly hidden document must show, by its quote, that it is from another part."""
        if (own := self.hidden.get(message_id)) is None:
            return False
        pieces = list(filter(None, map(one_line, GAPS.split(quote))))
        return not (own.spans and pieces and all(piece in self._left_of[message_id] for piece in pieces))

    def shown(self, message_id: str, text: str) -> str:
        """The text of a message that is not hidden whole."""
        for start, end in reversed(self._spans(message_id)):
            text = text[:start] + WITHHELD + text[end:]
        return text

    def moved(self, message_id: str, start: int, end: int) -> Span | None:
        """Where a piece of a message is in what is shown of it. None if it touches a hidden paragraph."""
        spans = self._spans(message_id)
        if any(first < end and start < last for first, last in spans):
            return None
        shift = sum(len(WITHHELD) - (last - first) for first, last in spans if last <= start)
        return start + shift, end + shift

    def texts(self) -> Iterator[str]:
        """All that it hides, for recognising it elsewhere."""
        for message_id, text in self._contents(list(self.hidden)):
            yield from (text[start:end] for start, end in self._spans(message_id) or [(0, len(text))])

    def _spans(self, message_id: str) -> tuple[Span, ...]:
        return own.spans if (own := self.hidden.get(message_id)) else ()

    @cached_property
    def _left_of(self) -> dict[str, str]:
        partly = self._contents([message_id for message_id, own in self.hidden.items() if own.spans])
        return {message_id: one_line(self.shown(message_id, text)) for message_id, text in partly}

    def _contents(self, ids: list[str]) -> sqlite3.Cursor:
        query = "SELECT id, coalesce(content, '') FROM messages WHERE id IN (SELECT value FROM json_each(?))"
        return self._database.execute(query, (json.dumps(ids),))
