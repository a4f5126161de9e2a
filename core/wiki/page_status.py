"""How far a page can be trusted: its state and its confidence, both worked out from what is on it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from statistics import fmean

from likeness.core.facts.fact import RULE, USER
from likeness.core.privacy.cleared import Cleared
from likeness.core.wiki import fields
from likeness.core.wiki.authorship import PageRecord, PageState
from likeness.core.wiki.claims import Claim, ClaimReader
from likeness.core.wiki.history import editing
from likeness.core.wiki.layout import is_archived, is_candidate
from likeness.core.wiki.page import Page
from likeness.core.wiki.wiki import Wiki

STALE_AFTER_DAYS = 90
QUALITY = {"L1": 1.0, "L2": 0.8, "L3": 0.5, "L4": 0.3, None: 0.5}
BY_RULE, BY_A_MODEL = 0.75, 0.9
BY_SUPPORT = ((4, 1.0), (3, 0.8), (2, 0.6), (1, 0.4), (0, 0.0))
BY_AGE = ((366, 0.3), (91, 0.5), (31, 0.8), (0, 1.0))
BY_INBOUND = ((6, 1.0), (3, 0.8), (1, 0.6), (0, 0.3))


@dataclass(frozen=True)
class PageStatus:
    """`author` is whoever opened the page: "user", "rule" or a model."""

    page: str
    title: Cleared
    state: PageState
    confidence: float
    candidate: bool
    author: str
    updated: date
    words: int
    claims: int
    unreviewed: int


def page_statuses(
    wiki: Wiki, *, candidates: bool = True, archived: bool = False, read: Mapping[str, list[Claim]] | None = None
) -> list[PageStatus]:
    """`read` has the claims of any pages that the caller has read already."""
    if wiki.layout.is_vault:
        return [_of_a_note(wiki, wiki.read(name)) for name in wiki.pages()]
    authorship = wiki.authorship()
    reader = ClaimReader(wiki, authorship)
    inbound = Counter(target for targets in wiki.link_graph().values() for target in targets)
    found = []
    for page in map(wiki.read, wiki.pages(candidates=candidates, archived=archived)):
        claims = read[page.name] if read and page.name in read else reader.claims(page)
        record = authorship.pages.get(page.name, PageRecord())
        updated = last_updated(wiki, page)
        age = max(0, (date.today() - updated).days)
        found.append(
            PageStatus(
                page=page.name,
                title=wiki.gate.clear(page.title),
                state=_state(wiki, page, claims, record, age),
                confidence=_confidence(page, claims, age, inbound[page.name]),
                candidate=is_candidate(page.name),
                author=record.author if record.created or not claims else _main_author(claims),
                updated=updated,
                words=page.word_count,
                claims=len(claims),
                unreviewed=sum(claim.waits for claim in claims),
            )
        )
    return found


def verify(wiki: Wiki, name: str) -> None:
    """The user vouches for the page as it now reads, and so accepts its claims."""
    with editing(wiki, "verify") as edit:
        page = edit.read(name)
        for _, entry in ClaimReader(wiki, edit.authorship).lines(page):
            if entry:
                edit.authorship.put(entry.model_copy(update={"status": "accepted"}))
        record = edit.authorship.pages.get(name, PageRecord())
        edit.authorship.pages[name] = record.model_copy(update={"verified": wiki.hashed("page", page.body)})


def last_updated(wiki: Wiki, page: Page) -> date:
    stated = fields.as_date(page.frontmatter.get("updated") or page.frontmatter.get("last_updated"))
    return stated or date.fromtimestamp(wiki.path(page.name).stat().st_mtime)


def _of_a_note(wiki: Wiki, page: Page) -> PageStatus:
    """It is its writer's own word: nothing in it waits for review, cites a source or goes stale."""
    updated = last_updated(wiki, page)
    return PageStatus(
        page.name, wiki.gate.clear(page.title), "reviewed", 1, False, USER, updated, page.word_count, 0, 0
    )


def _state(wiki: Wiki, page: Page, claims: list[Claim], record: PageRecord, age: int) -> PageState:
    if is_archived(page.name):
        return "archived"
    if any(not citation.found for claim in claims for citation in claim.citations):
        return "stale"
    if record.verified == wiki.hashed("page", page.body):
        return "verified"
    stated = page.frontmatter.get("lifecycle")  # Another tool's word on the page can only lower its state.
    if age > STALE_AFTER_DAYS or stated in ("stale", "archived"):
        return "stale"
    waits = is_candidate(page.name) or stated == "draft"
    is_draft = not claims or waits or any(claim.waits for claim in claims)
    return "draft" if is_draft else "reviewed"


def _confidence(page: Page, claims: list[Claim], age: int, inbound: int) -> float:
    if not claims:
        return 0.0
    cited = {citation.id for claim in claims for citation in claim.citations if citation.found}
    support = len(cited) or len(fields.as_list(page.frontmatter.get("sources")))
    quality = fmean(QUALITY[claim.level] * all(citation.found for citation in claim.citations) for claim in claims)
    weighed = 0.3 * _step(support, BY_SUPPORT) + 0.3 * quality
    weighed += 0.2 * _step(age, BY_AGE) + 0.2 * _step(inbound, BY_INBOUND)
    return round(weighed * fmean(map(_certainty, claims)), 2)


def _certainty(claim: Claim) -> float:
    """A true quote can still be a wrong guess at what matters, until the user has looked at it."""
    return 1 if claim.status == "accepted" else BY_RULE if claim.author == RULE else BY_A_MODEL


def _step(value: int, steps: tuple[tuple[int, float], ...]) -> float:
    return next(score for least, score in steps if value >= least)


def _main_author(claims: list[Claim]) -> str:
    return Counter(claim.author for claim in claims).most_common(1)[0][0] if claims else USER
