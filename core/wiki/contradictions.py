"""Where the sources disagree. Both sides stay, cited, until the user resolves them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from likeness.core.base.errors import NotFound
from likeness.core.privacy.cleared import Cleared
from likeness.core.wiki import arranging, fields, markup, system_pages
from likeness.core.wiki.claims import Claim, ClaimReader
from likeness.core.wiki.folder import WikiFolder
from likeness.core.wiki.history import Edit, editing
from likeness.core.wiki.page import Page
from likeness.core.wiki.proposals import Proposal, fault_of, worded
from likeness.core.wiki.templates import SYSTEM_PAGES

PAGE = "_contradictions"
STATUS = re.compile(r"\s*[-*+]\s+[*_]*Status[*_]*:[*_]*\s*(\w+)\s*(.*)", re.IGNORECASE)
UNRESOLVED = "- Status: unresolved"


@dataclass(frozen=True)
class Conflict:
    """Two proposals that cannot both be true. Their `page` is the one that the matter concerns."""

    topic: str
    first: Proposal
    second: Proposal


@dataclass(frozen=True)
class Contradiction:
    """`number` counts from 1, down the page."""

    number: int
    topic: Cleared
    sides: tuple[Claim, ...]
    resolved: bool
    resolution: Cleared
    line: int
    status_line: int

    def as_record(self) -> dict[str, object]:
        about = {"number": self.number, "topic": self.topic, "resolved": self.resolved, "resolution": self.resolution}
        return {**about, "sides": [side.as_record() for side in self.sides]}


def contradictions(wiki: WikiFolder) -> list[Contradiction]:
    if not wiki.exists(PAGE):
        return []
    page = wiki.read(PAGE)
    claims, found = ClaimReader(wiki, wiki.authorship()).claims(page), []
    for number, heading in enumerate((heading for heading in page.outline if heading.depth == 2), 1):
        span = range(heading.line + 1, page.section_end(heading) + 1)
        line, status = next(((n, m) for n in span if (m := STATUS.match(page.lines[n - 1]))), (0, None))
        sides = tuple(claim for claim in claims if claim.line in span and claim.line != line)
        resolved = bool(status and status[1].lower() == "resolved")
        why = wiki.gate.clear(markup.plain(status[2]).removeprefix("(").removesuffix(")") if status else "")
        found.append(Contradiction(number, wiki.gate.clear(heading.title), sides, resolved, why, heading.line, line))
    return found


def add_contradictions(wiki: WikiFolder, conflicts: Iterable[Conflict], *, batch: str = "") -> int:
    """Returns how many were new. A pair that was noted before is not noted again, even if the user deleted it."""
    with editing(wiki, "build", batch) as edit:
        added = sum(add_conflict(edit, conflict) for conflict in conflicts)
        if added:
            system_pages.log(edit, "added" if wiki.layout.is_persona else "update", "contradictions", [PAGE])
    return added


def resolve_contradiction(wiki: WikiFolder, which: int | str, why: str) -> Contradiction:
    """`which` is its number or its topic."""
    with editing(wiki, "resolve") as edit:
        listed = sorted(contradictions(wiki), key=lambda found: found.resolved)
        chosen = next((c for c in listed if str(which).casefold() in (str(c.number), c.topic.casefold())), None)
        if not chosen:
            raise NotFound("There is no such contradiction.", hint="List them with `likeness wiki contradictions`.")
        page = edit.read(PAGE)
        status = f"- Status: resolved ({markup.escape(why)})" if why.strip() else "- Status: resolved"
        start = (
            chosen.status_line - 1 if chosen.status_line else max([chosen.line, *(s.last_line for s in chosen.sides)])
        )
        edit.write(PAGE, "\n".join([*page.lines[:start], status, *page.lines[start + bool(chosen.status_line) :]]))
        system_pages.log(edit, "resolved" if wiki.layout.is_persona else "update", "contradictions", [PAGE])
    return contradictions(wiki)[chosen.number - 1]


def restated(side: Claim, claims: Iterable[Claim]) -> list[Claim]:
    """Those of the claims that rest on the same words as this side, and that the user may wish to reject with it."""
    return [
        claim
        for claim in claims
        if any(
            ours.id == theirs.id and (ours.quote in theirs.quote or theirs.quote in ours.quote)
            for ours in side.citations
            for theirs in claim.citations
        )
    ]


def without_one_sided(page: Page, before: Page) -> Page:
    """A contradiction that has lost a side is none. The user's notes under it, if any, keep its heading."""
    gone: set[int] = set()
    had_both = {h.title for h in before.outline if h.depth == 2 and len(_side_lines(before, h.line)) > 1}
    for heading in page.outline:
        if heading.title in had_both and len(sides := _side_lines(page, heading.line)) < 2:
            span = [n for n, _ in page.numbered("text") if heading.line < n <= page.section_end(heading)]
            generated = [n for n in sides if markup.footnote_labels(page.lines[n - 1])]
            spent = {*generated, *(n for n in span if STATUS.match(page.lines[n - 1]))}
            gone |= {heading.line, *spent} if spent == set(span) else set()
    return arranging.without_lines(page, gone)


def _side_lines(page: Page, heading_line: int) -> list[int]:
    end = next((heading.line for heading in page.outline if heading.line > heading_line), len(page.lines) + 1)
    return [n for n, line in page.numbered("text") if heading_line < n < end and re.match(r"\W*Claim \w:", line)]


def add_conflict(edit: Edit, conflict: Conflict) -> bool:
    """For a caller that changes more in the same revision. False if it was noted before, or a side fails a check."""
    wiki, sides = edit.wiki, (conflict.first, conflict.second)
    messages = wiki.evidence.by_id(citation.id for side in sides for citation in side.citations)
    pair = wiki.hashed("conflict", *sorted(messages))
    if any(not side.citations or fault_of(side, messages) for side in sides):
        return False
    if any(entry.key == pair for entry in edit.authorship.lines.values()):
        return False
    topic, lines = markup.flatten(wiki.gate.clear(conflict.topic)) or "Untitled", []
    for letter, side in zip("AB", sides, strict=True):
        line, entry = worded(wiki, side, PAGE, messages)
        lines.append(f"- Claim {letter}: {line[2:]}")
        place = {"fingerprint": wiki.fingerprint(lines[-1]), "section": topic, "key": pair, "marks": (pair,)}
        edit.authorship.put(entry.model_copy(update=place))
    page = edit.read(PAGE) if edit.exists(PAGE) else Page(PAGE, SYSTEM_PAGES[PAGE])
    block = [f"## {markup.escape(topic)}", "", *lines, UNRESOLVED]
    page = arranging.insert_after(page, page.last_filled(len(page.lines)), block)
    edit.write(PAGE, arranging.with_footnotes(wiki, page).text)
    _mark_pages(edit, conflict.first.page, conflict.second.page)
    return True


def _mark_pages(edit: Edit, first: str, second: str) -> None:
    """A research page names, in its frontmatter, the pages that it disagrees with."""
    for name, other in ((first, second), (second, first)):
        if not edit.wiki.layout.is_persona and edit.exists(name) and (page := edit.read(name)).frontmatter:
            listed = [*fields.as_list(page.frontmatter.get("contradictions")), other.rpartition("/")[2]]
            edit.write(name, fields.with_fields(page.text, contradictions=list(dict.fromkeys(listed))))
