"""The overview, as the home page shows it."""

from collections.abc import Collection, Iterable, Sequence

from likeness.core.wiki import markup
from likeness.core.wiki.claims import Claim
from likeness.core.wiki.page import Page


def without_claims(page: Page, claims: Iterable[Claim]) -> Page:
    """Their lines are blank, as is a heading that has nothing else under it."""
    gone = {number for claim in claims for number in range(claim.line, claim.last_line + 1)}
    for heading in page.outline:
        under = {n for n in range(heading.line + 1, page.section_end(heading) + 1) if page.lines[n - 1].strip()}
        if under and under <= gone:
            gone.add(heading.line)
    return _without(page, gone)


def without_title(page: Page) -> Page:
    return _without(page, [heading.line for heading in page.outline[:1] if heading.depth == 1])


def as_portrait(page: Page, claims: Sequence[Claim], published: Collection[str]) -> Page:
    """Without what the rest of the home page shows better. Each heading leads to the page that has more."""
    page = without_claims(page, (claim for claim in claims if _is_on_a_card(page, claim, published)))
    gone = [n for n, line in page.numbered("text")[:1] if line.startswith("> Who ") and line.endswith(" now.")]
    if others := page.heading("See also"):
        gone += range(others.line, page.section_end(others) + 1)
    lines = list(page.lines)
    for heading in page.outline:
        homes = {claim.extras.get("home") for claim in claims if claim.section == heading.title} - {None, page.name}
        if len(homes) == 1 and (home := homes.pop()) in published:
            lines[heading.line - 1] = (
                f"{'#' * heading.depth} {markup.link_to(f'{home}#{heading.title}', heading.title)}"
            )
    return _without(page.with_lines(lines), gone)


def _is_on_a_card(page: Page, claim: Claim, published: Collection[str]) -> bool:
    """A build's line that says how someone with a page is related."""
    linked = (link.target for link in page.links if link.line == claim.line)
    return "relation" in claim.extras and any(to.startswith(("people/", "pets/")) and to in published for to in linked)


def _without(page: Page, numbers: Collection[int]) -> Page:
    return page.with_lines(["" if number in numbers else line for number, line in enumerate(page.lines, 1)])
