"""Review a wiki's claims, and resolve its contradictions."""

from collections.abc import Iterable

from likeness.core.usecases.wikis import Subject, opened_wiki, page_meant
from likeness.core.wiki import claim_review, contradictions
from likeness.core.wiki.claims import Claim
from likeness.core.wiki.contradictions import Contradiction
from likeness.core.wiki.wiki import Wiki
from likeness.core.wiki.withheld_lines import marked

__all__ = [
    "CONTRADICTIONS_PAGE",
    "Contradiction",
    "accept_claims",
    "claims_on_each_side",
    "list_claims",
    "list_contradictions",
    "reject_claims",
    "resolve_contradiction",
    "reword_claim",
]

CONTRADICTIONS_PAGE = contradictions.PAGE


def list_claims(
    subject: Subject, page: str | None = None, *, candidates: bool = True, unreviewed: bool = False
) -> list[Claim]:
    """Those of one page, or of all. `unreviewed` leaves only those that wait for the user."""
    with opened_wiki(subject) as wiki:
        found = marked(wiki, _claims(wiki, page, candidates=candidates))
    return [claim for claim in found if claim.status == "unreviewed" or not unreviewed]


def accept_claims(subject: Subject, claim_ids: Iterable[str] | None, *, page: str | None = None) -> int:
    """With no ids, all of the page's, or else of the wiki's. Returns how many had been unreviewed."""
    with opened_wiki(subject) as wiki:
        if claim_ids is None:
            claim_ids = [claim.id for claim in _claims(wiki, page)]
        return claim_review.accept_claims(wiki, claim_ids)


def reject_claims(subject: Subject, claim_ids: Iterable[str]) -> int:
    """No build brings them back."""
    with opened_wiki(subject) as wiki:
        return claim_review.reject_claims(wiki, claim_ids)


def reword_claim(subject: Subject, claim_id: str, wording: str) -> None:
    """The line becomes the user's, and keeps its citations."""
    with opened_wiki(subject) as wiki:
        claim_review.edit_claim(wiki, claim_id, wording)


def list_contradictions(subject: Subject) -> list[Contradiction]:
    with opened_wiki(subject) as wiki:
        return contradictions.contradictions(wiki)


def claims_on_each_side(subject: Subject, found: list[Contradiction]) -> list[list[list[Claim]]]:
    """For each side of each contradiction, the claims that rest on its words: those to reject if it is wrong."""
    claims = list_claims(subject) if found else []
    return [[contradictions.restated(side, claims) for side in conflict.sides] for conflict in found]


def resolve_contradiction(subject: Subject, which: int | str, why: str = "") -> Contradiction:
    """By its number or its topic. Both sides stay on record."""
    with opened_wiki(subject) as wiki:
        return contradictions.resolve_contradiction(wiki, which, why)


def _claims(wiki: Wiki, page: str | None, *, candidates: bool = True) -> list[Claim]:
    return wiki.claims([page_meant(wiki, page)] if page else None, candidates=candidates)
