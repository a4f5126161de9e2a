"""What a user can say about how to read an export."""

from dataclasses import dataclass
from typing import Literal

DateOrder = Literal["dmy", "mdy", "ymd"]

NO_COLUMN = "none"


@dataclass(frozen=True)
class ReadOptions:
    adapter: str | None = None
    since: str | None = None
    entity: str | None = None
    date_order: DateOrder | None = None
    persona_role: Literal["user", "assistant"] | None = None
    only_files: frozenset[str] | None = None
    """Of a folder, by their names in it. A reader can still look things up in the others."""
    as_document: bool = False
    """Take a text as the owner's, even if it looks like a conversation."""
    partial: bool = False
    """Take what can be read of a folder or zip, even if its data cannot."""
    speaker_column: str | None = None
    """The column or field that says who wrote a row, or `NO_COLUMN` if the owner wrote them all."""
