"""Text that has passed the privacy gate. Indexes, models and exports accept no other."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NewType

from likeness.core.base.halls import Hall
from likeness.core.base.message import PERSONA, Role

Cleared = NewType("Cleared", str)
"""Only `privacy` makes one from a plain string. Other code slices and joins them with the functions here."""


def excerpt(text: Cleared, start: int, end: int) -> Cleared:
    return Cleared(text[start:end])


def recased(text: Cleared, change: Callable[[str], str]) -> Cleared:
    """`change` may alter nothing but the case of letters."""
    return Cleared(change(text))


def join(separator: str, parts: Iterable[Cleared]) -> Cleared:
    return Cleared(separator.join(parts))


def compose(template: str, **parts: Cleared | int) -> Cleared:
    """Fill a template that is written in the code."""
    return Cleared(template.format(**parts))


@dataclass(frozen=True, slots=True)
class ClearedMessage:
    """A message with every privacy decision applied.

    `id` is lasting. `seq` is its row in the catalog: small, in order of import, and new after a rebuild.
    `source` is the label of its import, as used in evidence tags.
    """

    seq: int
    id: str
    role: Role
    speaker: Cleared
    content: Cleared
    timestamp: Cleared | None
    conversation_id: Cleared
    source: Cleared
    source_file: Cleared
    source_type: Cleared
    metadata: dict[str, Any]
    hall: Hall
    is_document: bool

    @property
    def is_persona(self) -> bool:
        return self.role == PERSONA

    @property
    def title(self) -> Cleared:
        """Of the chat or the document; empty if it has none."""
        return Cleared(str(self.metadata.get("title") or ""))

    @property
    def when(self) -> Cleared:
        """The time as people read it: `2024-03-14 08:05`, a date, or `undated`."""
        return Cleared(self.timestamp[:16].replace("T", " ") if self.timestamp else "undated")

    def as_record(self) -> dict[str, Any]:
        """The message in the shape of a line of `sources/`."""
        return {
            "id": self.id,
            "role": self.role,
            "speaker": self.speaker,
            "content": self.content,
            "timestamp": self.timestamp,
            "conversation_id": self.conversation_id,
            "source_file": self.source_file,
            "source_type": self.source_type,
            "metadata": self.metadata,
        }
