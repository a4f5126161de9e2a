"""What one source holds."""

from dataclasses import dataclass

from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.originals import find_source


@dataclass(frozen=True)
class ConversationSummary:
    id: str
    title: str
    messages: int
    first_message: str
    first: str


def conversations_in(catalog: Catalog, label: str) -> list[ConversationSummary]:
    """The longest first."""
    number, _ = find_source(catalog.dataset, catalog.database, label)
    query = "SELECT min(seq), count(*) FROM messages WHERE source = ? AND content IS NOT NULL GROUP BY conversation"
    sizes: dict[int, int] = dict(catalog.database.execute(query, (number,)))
    found = [
        ConversationSummary(first.conversation_id, first.title or first.source_file, sizes[seq], first.id, first.when)
        for seq, first in catalog.by_seq(sizes).items()
    ]
    return sorted(found, key=lambda summary: (-summary.messages, summary.first, summary.id))
