"""The imports of a dataset, and what each holds, as the privacy gate lets it through."""

from dataclasses import dataclass

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import NotFound
from likeness.core.base.message import PERSONA
from likeness.core.privacy.catalog import Catalog, Source, Speaker
from likeness.core.privacy.cleared import ClearedMessage
from likeness.core.privacy.originals import find_source

__all__ = [
    "ConversationSummary",
    "Source",
    "SourceContents",
    "Speaker",
    "list_sources",
    "messages_around",
    "source_contents",
]


@dataclass(frozen=True)
class ConversationSummary:
    id: str
    title: str
    messages: int
    first_message: str
    first: str


@dataclass(frozen=True)
class SourceContents:
    """The longest conversation comes first."""

    speakers: list[Speaker]
    conversations: list[ConversationSummary]


def list_sources(dataset: Dataset) -> list[Source]:
    with Catalog(dataset) as catalog:
        return catalog.whole_sources()


def source_contents(dataset: Dataset, label: str) -> SourceContents:
    with Catalog(dataset) as catalog:
        numbers = ",".join(map(str, find_source(dataset, catalog.database, label)))
        return SourceContents(_speakers(catalog, numbers), _conversations(catalog, numbers))


def messages_around(dataset: Dataset, message_id: str, reach: int) -> list[ClearedMessage]:
    """A message with up to `reach` on either side of it. A document stands alone."""
    from likeness.core.graph.aliases import UsualNames

    with Catalog(dataset) as catalog:
        if (message := catalog.get(message_id)) is None:
            raise NotFound(
                "That message has been dropped or forgotten.", hint="Update the wiki to remove what rests on it."
            )
        around = [message] if message.is_document else catalog.around(message, reach, reach)
        return list(map(UsualNames(catalog).on, around))


def _speakers(catalog: Catalog, numbers: str) -> list[Speaker]:
    rows = catalog.database.execute(
        f"SELECT speaker, sum(messages), max(role = ?) FROM tallies WHERE hall != '' AND source IN ({numbers}) "
        "GROUP BY 1 ORDER BY 2 DESC, 1",
        (PERSONA,),
    )
    return [Speaker(name, messages, bool(is_persona)) for name, messages, is_persona in rows]


def _conversations(catalog: Catalog, numbers: str) -> list[ConversationSummary]:
    query = f"SELECT min(seq), count(*) FROM messages WHERE source IN ({numbers}) AND content IS NOT NULL"
    sizes: dict[int, int] = dict(catalog.database.execute(f"{query} GROUP BY conversation"))
    found = [
        ConversationSummary(first.conversation_id, first.title or first.source_file, sizes[seq], first.id, first.when)
        for seq, first in catalog.by_seq(sizes).items()
    ]
    return sorted(found, key=lambda summary: (-summary.messages, summary.first, summary.id))
