"""Review a wiki's claims, and resolve its contradictions."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from likeness.core.base.errors import NotFound
from likeness.core.base.progress import Work
from likeness.core.base.settings import Settings
from likeness.core.usecases.wikis import Subject, opened_wiki, page_meant
from likeness.core.wiki import alike_claims, claim_merging, claim_moving, claim_review, contradictions
from likeness.core.wiki.claim_filter import Choice, has_terms, matching, on_page
from likeness.core.wiki.claim_moving import Destination
from likeness.core.wiki.claim_review import Outcome
from likeness.core.wiki.claims import Claim
from likeness.core.wiki.contradictions import Contradiction
from likeness.core.wiki.wiki import Wiki
from likeness.core.wiki.withheld_lines import marked

__all__ = [
    "CONTRADICTIONS_PAGE",
    "MOST_WITH_AN_OFFER",
    "Choice",
    "Contradiction",
    "Destination",
    "Outcome",
    "accept_claims",
    "choose_claims",
    "claims_like",
    "claims_on_each_side",
    "has_terms",
    "list_claims",
    "list_contradictions",
    "list_destinations",
    "matching",
    "merge_claims",
    "merged_wording",
    "move_claims",
    "on_page",
    "reject_claims",
    "resolve_contradiction",
    "reword_claim",
]

CONTRADICTIONS_PAGE = contradictions.PAGE
MOST_WITH_AN_OFFER = 25
"""After rejecting more than this, nearly every claim would be like one of them."""


def list_claims(
    subject: Subject, page: str | None = None, *, candidates: bool = True, unreviewed: bool = False
) -> list[Claim]:
    """Those of one page, or of all. `unreviewed` leaves only those that wait for the user."""
    with opened_wiki(subject) as wiki:
        found = marked(wiki, _claims(wiki, page, candidates=candidates))
    return [claim for claim in found if claim.status == "unreviewed" or not unreviewed]


def choose_claims(subject: Subject, choice: Choice) -> list[Claim]:
    """In page order. An id, a page or a heading that is not there is an error."""
    found = list_claims(subject, choice.page)
    if choice.ids:
        places = {claim.id: place for place, claim in enumerate(found)}
        ranges = [named.split("..") for named in choice.ids]
        if missing := [end for ends in ranges for end in ends if end not in places]:
            raise NotFound(f"There is no claim {missing[0]}.", hint="List them with `likeness wiki claims`.")
        spans = [sorted(places[end] for end in ends) for ends in ranges]
        found = [found[n] for n in sorted({n for span in spans for n in range(span[0], span[-1] + 1)})]
    if choice.section:
        headings = ", ".join(dict.fromkeys(claim.section for claim in found if claim.section)) or "none"
        if not (found := [claim for claim in found if claim.section.casefold() == choice.section.casefold()]):
            raise NotFound(f"No claim stands under {choice.section}.", hint=f"The headings with claims: {headings}.")
    return matching(found, choice.match)


def accept_claims(subject: Subject, claim_ids: Iterable[str], *, missing_ok: bool = False) -> Outcome:
    """No build changes them afterwards. With `missing_ok`, one that has gone meanwhile is passed over."""
    with opened_wiki(subject) as wiki:
        return claim_review.accept_claims(wiki, claim_ids, missing_ok=missing_ok)


def reject_claims(subject: Subject, claim_ids: Iterable[str], *, missing_ok: bool = False) -> Outcome:
    """No build brings them back."""
    with opened_wiki(subject) as wiki:
        return claim_review.reject_claims(wiki, claim_ids, missing_ok=missing_ok)


def claims_like(subject: Subject, these: Sequence[Claim], settings: Settings) -> Work[list[Claim]]:
    """The unreviewed claims that are like these, which may have been rejected. The most alike come first."""
    with opened_wiki(subject) as wiki:
        alike = yield from alike_claims.alike_claims(wiki, these, wiki.claims(candidates=True), settings)
        return marked(wiki, alike)


def reword_claim(subject: Subject, claim_id: str, wording: str) -> Outcome:
    """The line becomes the user's, and keeps its citations."""
    with opened_wiki(subject) as wiki:
        return claim_review.edit_claim(wiki, claim_id, wording)


def list_destinations(subject: Subject) -> list[Destination]:
    with opened_wiki(subject) as wiki:
        return claim_moving.destinations(wiki)


def move_claims(subject: Subject, claim_ids: Iterable[str], to: Destination) -> Outcome:
    """They count as accepted, and no build writes them where they were."""
    with opened_wiki(subject) as wiki:
        name = to.page.removesuffix(".md")
        page = name if name in wiki.all_pages() else wiki.resolve(name).page or name
        return claim_moving.move_claims(wiki, claim_ids, replace(to, page=page))


def merged_wording(subject: Subject, claim_ids: Iterable[str]) -> tuple[list[str], str]:
    """What each says, and what `merge_claims` writes if it is given no wording. Both are for the owner's screen."""
    with opened_wiki(subject) as wiki:
        return claim_merging.merged_wording(wiki, claim_ids)


def merge_claims(subject: Subject, claim_ids: Iterable[str], wording: str | None = None) -> Outcome:
    """One line of the user's takes their place, with all their citations."""
    with opened_wiki(subject) as wiki:
        return claim_merging.merge_claims(wiki, claim_ids, wording)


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
