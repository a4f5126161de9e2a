"""A page as the pane shows it, typeset in a worker."""

from dataclasses import dataclass
from pathlib import Path

from likeness.core.usecases.wiki_reading import ClaimMark, Draft, written_page
from likeness.core.usecases.wikis import Subject
from likeness.core.wiki.page import Page
from likeness.tui.wiki.typeset import Block, Typesetter
from likeness.tui.wiki.wording import WITHHELD


@dataclass(frozen=True)
class PageView:
    """`claims` are by their first line. A page that `is_missing` is only a draft now."""

    page: Page
    path: Path
    blocks: list[Block]
    claims: dict[int, ClaimMark]
    draft: Draft | None
    is_missing: bool

    @property
    def citation_labels(self) -> set[str]:
        return {spot.name for block in self.blocks for spot in block.spots if spot.kind == "citation"}


def view_of(subject: Subject, name: str) -> PageView:
    found = written_page(subject, name)
    blocks = Typesetter(found.page, lambda link: found.resolve(link.target), found.layout.content_heading).blocks()
    extents = {(block.first, block.last) for block in blocks if block.source}
    claims = {first: mark for (first, last), mark in found.claims.items() if (first, last) in extents}
    for block in blocks:
        if block.source and (mark := claims.get(block.first)) and mark.withheld:
            block.add(" ")
            block.add(WITHHELD, "withheld")
    return PageView(found.page, found.path, blocks, claims, found.draft, found.is_missing)
