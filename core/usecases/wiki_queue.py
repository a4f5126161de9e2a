"""Go through the claims that wait for review. The decisions themselves are in `wiki_claims`."""

from dataclasses import dataclass

from likeness.core.privacy.cleared import ClearedMessage
from likeness.core.usecases.wiki_citations import passage_in_context
from likeness.core.usecases.wikis import Subject, opened_wiki
from likeness.core.wiki import review_queue
from likeness.core.wiki.claims import Claim
from likeness.core.wiki.review_queue import Waiting

__all__ = ["Excerpt", "Waiting", "conversation_round", "list_waiting", "put_off"]

MOST_CITATIONS_SHOWN = 6


@dataclass(frozen=True)
class Excerpt:
    """Messages or paragraphs in a row. `quotes` has the cited ones by their ids, each with the words that are cited."""

    messages: list[ClearedMessage]
    quotes: dict[str, str]


def list_waiting(subject: Subject) -> list[Waiting]:
    """First what matters most and is least certain, and last what was put off."""
    with opened_wiki(subject) as wiki:
        return review_queue.review_queue(wiki)


def put_off(subject: Subject, claim_id: str, *, is_later: bool = True) -> None:
    """Send it to the end of the queue, also of later ones. Without `is_later`, take that back."""
    with opened_wiki(subject) as wiki:
        review_queue.put_off(wiki, claim_id, is_later=is_later)


def conversation_round(subject: Subject, claim: Claim, reach: int) -> list[Excerpt]:
    """What it cites, with `reach` messages on either side. Citations that lie close together share an excerpt."""
    quotes = {cited.id: str(cited.quote) for cited in claim.citations}
    runs: list[dict[str, ClearedMessage]] = []
    with opened_wiki(subject) as wiki:
        for cited in claim.citations[:MOST_CITATIONS_SHOWN]:
            if found := passage_in_context(wiki, cited.id, reach):
                run = {message.id: message for message in (*found[0], found[1], *found[2])}
                if earlier := next((other for other in runs if not other.keys().isdisjoint(run)), None):
                    earlier |= run
                else:
                    runs.append(run)
    return [Excerpt(sorted(run.values(), key=lambda m: (m.timestamp or "", m.seq)), quotes) for run in runs]
