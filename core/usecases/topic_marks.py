"""The words that mark a withheld message wherever its owner still sees it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from likeness.core.base.dataset import Dataset
from likeness.core.base.text import Span
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.topic_standing import Flagged
from likeness.core.privacy.topics import OWNER, TOPICS

if TYPE_CHECKING:
    from likeness.core.search.results import Hit
    from likeness.core.wiki.answers.evidence import Evidence


@dataclass(frozen=True)
class Marks:
    """`paragraphs` has the withheld ones of each document that is not withheld whole."""

    withheld: dict[str, Flagged] = field(default_factory=dict)
    paragraphs: dict[str, list[str]] = field(default_factory=dict)

    def on(self, message_id: str, place: Span | None = None) -> str:
        """Empty for a message that may leave, and for a `place` in a document that may."""
        if (own := self.withheld.get(message_id)) is None:
            return ""
        if place and own.spans and not any(start < place[1] and place[0] < end for start, end in own.spans):
            return ""
        if own.flags[0].raised_by == OWNER:
            return "Withheld by you"
        topics = ", ".join(TOPICS[topic].lower() for topic in own.topics)
        return f"Withheld until you decide: {topics}" if own.state == "pending" else f"Withheld: {topics}"

    def on_quote(self, message_id: str, quote: str) -> str:
        pieces = [piece for piece in (" ".join(part.split()) for part in quote.split("…")) if piece]
        hidden = self.paragraphs.get(message_id)
        is_elsewhere = hidden and pieces and not any(p in text or text in p for p in pieces for text in hidden)
        return "" if is_elsewhere else self.on(message_id)

    def on_hit(self, hit: "Hit") -> str:
        return self.on(hit.message.id, (hit.start, hit.end))

    def record_of(self, hit: "Hit") -> dict[str, object]:
        return hit.as_record() | {"withheld": bool(self.on_hit(hit))}

    def on_evidence(self, item: "Evidence") -> str:
        quotes = ((cited.id, item.text if item.kind == "message" else cited.quote) for cited in item.citations)
        return self.on(first) if (first := self.first_of(quotes)) else ""

    def first_of(self, quotes: Iterable[tuple[str, str]]) -> str | None:
        """The id of the first that is withheld, of these ids with their quotes."""
        return next((message_id for message_id, quote in quotes if self.on_quote(message_id, quote)), None)


def load_marks(subject: object) -> Marks:
    """Only a dataset has any."""
    if not isinstance(subject, Dataset):
        return Marks()
    with Catalog(subject) as catalog:
        withheld = catalog.topics.withheld
        documents = catalog.by_id([id_ for id_, own in withheld.items() if own.spans]).values()
        paragraphs = {
            document.id: [" ".join(document.content[start:end].split()) for start, end in withheld[document.id].spans]
            for document in documents
        }
    return Marks(withheld, paragraphs)
