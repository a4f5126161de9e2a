"""A message as it was written. Past the gate, only the use cases that import, review, forget and repair see one."""

from dataclasses import dataclass, field
from typing import Any, Literal

Role = Literal["assistant", "user"]
PERSONA: Role = "assistant"
OTHER: Role = "user"

OWNER = "Me"
"""The speaker of notes, posts and prompts, whose formats name nobody."""

DOCUMENT_TYPES = frozenset(
    {"markdown", "obsidian", "gbrain-export", "gbrain", "plaintext", "pdf", "word", "dayone", "keep"}
)
"""Source types whose messages are whole documents. Another reader opts in with `metadata["document"]`."""


@dataclass(slots=True, kw_only=True)
class Message:
    """One chat message, post or document.

    `timestamp` is ISO 8601: UTC with `+00:00` if the zone is known, else as written, or a bare date.
    These `metadata` keys mean the same for every format: `title` (of the chat or document),
    `forwarded` (someone else's words, whoever sent them) and `document`.
    """

    id: str = ""
    role: Role
    speaker: str = ""
    content: str
    timestamp: str | None = None
    conversation_id: str = ""
    source_file: str = ""
    source_type: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)

    @property
    def is_document(self) -> bool:
        return self.source_type in DOCUMENT_TYPES or self.metadata.get("document") is True
