"""Text that has passed the privacy gate. Indexes, models and exports accept no other."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NewType

from likeness.core.base.halls import Hall
from likeness.core.base.message import PERSONA, Role
from likeness.core.base.text import shorten

Cleared = NewType("Cleared", str)
"""Only `privacy` makes one from a plain string. Other code slices and joins them with the functions here."""
ClearedJson = Cleared | float | None | list["ClearedJson"] | dict[Any, "ClearedJson"]
ISO_DAY = re.compile(r"\d{4}(?:-\d\d){0,2}")


def excerpt(text: Cleared, start: int, end: int) -> Cleared:
    return Cleared(text[start:end])


def lowered(text: Cleared) -> Cleared:
    """Of the same length, so that places in it are places in the text."""
    return Cleared(text.replace("İ", "i").lower())  # The one letter that grows in lower case.


def shortened(text: Cleared, width: int) -> Cleared:
    return Cleared(shorten(text, width))


def iso_day(text: str | None) -> Cleared:
    """The year, month or day that the text starts with, as `2024-03`. No other text gets through."""
    found = ISO_DAY.match(text or "")
    return Cleared(found[0] if found else "")


def spoken_day(text: str | None) -> Cleared:
    """The same, as "March 2024"."""
    from likeness.core.language.dates import spoken_date

    return Cleared(spoken_date(iso_day(text)))


def value_of(member: StrEnum) -> Cleared:
    return Cleared(member.value)


def join(separator: str, parts: Iterable[Cleared]) -> Cleared:
    return Cleared(separator.join(parts))


def compose(template: str, **parts: Cleared | float) -> Cleared:
    """The template, like the separator of `join`, is made of literals and constants. A test checks every call."""
    return Cleared(template.format(**parts))


@dataclass(frozen=True, slots=True)
class ClearedMessage:
    """A message with every privacy decision applied.

    `id` is lasting. `seq` is its row in the catalog: small, in order of import, and new after a rebuild.
    `source` is the label of its import, as used in evidence tags. One that `is_gap` stands for a withheld message.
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
    is_gap: bool = False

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
