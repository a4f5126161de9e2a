"""What an export holds, shown before anything is stored."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from likeness.core.base.errors import BadInput
from likeness.core.base.message import Message
from likeness.core.base.text import counted

PLACES_PER_REASON = 1000
PLACES_SHOWN = 2
CONVERSATION = "text that looks like a conversation"
UNCLEAR_TABLE = "table whose speakers cannot be told apart"


@dataclass(frozen=True)
class SpeakerCount:
    name: str
    messages: int
    is_owner: bool


@dataclass(frozen=True, slots=True)
class ConversationCount:
    id: str
    title: str
    messages: int


@dataclass
class Preview:
    """`adapter` joins the readers of a mixed folder with `+`, and the busiest speakers and chats come first.

    `skipped_places` holds, by reason, the first `PLACES_PER_REASON` places, as in "chat.txt, line 12".
    `persona_samples` are the openings of a few messages that will count as the persona's.
    """

    adapter: str
    messages: int
    first: str | None
    last: str | None
    speakers: list[SpeakerCount]
    conversations: list[ConversationCount]
    samples: list[Message]
    skipped: dict[str, int] = field(default_factory=dict)
    skipped_places: dict[str, list[str]] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    persona_samples: list[Message] = field(default_factory=list)
    contacts: int = 0

    def describe_contacts(self) -> str:
        """Empty if there is no address book."""
        what = "It holds no messages, and gives names to the numbers and addresses in any source."
        return f"An address book of {counted(self.contacts, 'contact')}. {what}" * bool(self.contacts)

    def describe_skipped(self, reason: str) -> str:
        places = self.skipped_places.get(reason, [])
        shown = "; ".join([*places[:PLACES_SHOWN], *["…"] * (len(places) > PLACES_SHOWN)])
        return f"Skipped {self.skipped[reason]:,}: {reason}" + (f" ({shown})" if shown else "")

    def conversation_ids(self, wanted: Iterable[str]) -> frozenset[str]:
        """The chats that these ids or titles name."""
        ids: set[str] = set()
        for name in wanted:
            found = {chat.id for chat in self.conversations if name == chat.id or name.lower() == chat.title.lower()}
            if not found:
                raise BadInput(f"The export has no chat {name}.", hint="The preview lists each chat's title and id.")
            ids |= found
        return frozenset(ids)
