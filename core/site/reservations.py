"""What the owner's view of a dataset knows against publishing something. It only ever takes away from a site."""

from collections import defaultdict

from likeness.core.base.dataset import Dataset
from likeness.core.facts.fact import PERSONA_MARK, Fact
from likeness.core.facts.kinds import KINDS
from likeness.core.graph.corrected import corrected
from likeness.core.language.sentences import paragraph_spans
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import ClearedMessage
from likeness.core.wiki.claims import Claim, quote_span


class Reservations:
    """The message that tells of a move may be withheld, and the home before it is a former one all the same."""

    def __init__(self, dataset: Dataset) -> None:
        with Catalog(dataset) as catalog:
            known = corrected(catalog)
        self.ended_relations = {relation.id for relation in known.relations if relation.is_over}
        self._private: dict[str, list[str]] = defaultdict(list)
        self._ended: dict[str, list[tuple[str, str]]] = defaultdict(list)
        current = known.current
        for fact in (*current.facts, *current.parts.values(), *current.rejected):
            for cited in fact.citations if fact.is_private else ():
                self._private[cited.message_id].append(cited.quote)
        for fact in filter(_is_former, current.facts):
            for cited in fact.citations:
                self._ended[cited.message_id].append((cited.quote, fact.until or ""))

    def is_private(self, message: ClearedMessage, quote: str) -> bool:
        """Whether the chat message, or the paragraph of the document, tells something of the private page."""
        if not (disclosures := self._private.get(message.id)):
            return False
        paragraphs = (message.content[start:end] for start, end in paragraph_spans(message.content))
        around = next((paragraph for paragraph in paragraphs if quote_span(quote, paragraph)), None)
        return not (message.is_document and around) or any(quote_span(own, around) for own in disclosures)

    def is_outdated(self, claim: Claim) -> bool:
        """It tells of a home or a job that ended after all that it cites, and does not say so."""
        latest = max((cited.timestamp for cited in claim.citations), default="")
        return any(
            latest[: len(until)] < until and not (until[:4] in claim.statement and "until" in claim.statement)
            for cited in claim.citations
            for quote, until in self._ended.get(cited.id, ())
            if quote in cited.quote or cited.quote in quote
        )


def _is_former(fact: Fact) -> bool:
    return fact.is_over and fact.subject == PERSONA_MARK and fact.kind in KINDS and KINDS[fact.kind].changes
