"""Where a new source disagrees with what the wiki holds. A model points at the pair, and both sides are kept."""

from collections.abc import Iterator, Sequence

from likeness.core.language.terms import overlap, terms
from likeness.core.privacy.cleared import Cleared, compose, excerpt
from likeness.core.research.storing import Staged
from likeness.core.research.subject_pages import SubjectPages
from likeness.core.wiki.changes import Plan, Proposal
from likeness.core.wiki.claims import Claim
from likeness.core.wiki.contradictions import Conflict
from likeness.core.wiki.research_wiki import ResearchWiki

LONGEST_LIST = 3_000


def known_claims(wiki: ResearchWiki, staged: Staged, known: SubjectPages, text: str) -> list[Claim]:
    """The cited claims about the subjects that the text names, closest first.

    The source's own are left out, so that reading it again makes the same prompt, which is not paid for twice.
    """
    own, said = {paragraph.id for paragraph in staged.paragraphs}, terms(text)
    claims = wiki.claims([home.page for home in known.homes if home.subject.pattern.search(text)])
    cited = {c.text: c for c in claims if c.citations and all(x.found and x.id not in own for x in c.citations)}
    chosen, room = [], LONGEST_LIST
    for claim in sorted(cited.values(), key=lambda claim: (-overlap(said, terms(claim.text)), claim.text)):
        if (room := room - len(claim.text) - 20) > 0:
            chosen.append(claim)
    return chosen


def listed(claims: Sequence[Claim]) -> Iterator[Cleared]:
    for number, claim in enumerate(claims, 1):
        yield compose("Known {n} ({day}): {text}", n=number, day=_day(claim) or compose("undated"), text=claim.text)


def conflicts(wiki: ResearchWiki, disputed: list[tuple[Claim, Proposal]], plan: Plan) -> Iterator[Conflict]:
    """A new claim that the user turned down or reworded in the plan disputes nothing."""
    dropped = {c.entry.marks[0] for c in plan.changes if c.decision == "reject" or c.edited not in (None, c.line)}
    for old, new in disputed:
        if wiki.words_mark(new.text, "") not in dropped:
            held = Proposal(
                page=old.page,
                text=old.statement,
                quote=old.quote,
                level=old.level or "L2",
                author=old.author,
                citations=old.citations,
                note=_day(old),
            )
            yield Conflict(wiki.read(old.page).title, held, new)


def _day(claim: Claim) -> Cleared:
    return excerpt(claim.citations[0].timestamp, 0, 10)
