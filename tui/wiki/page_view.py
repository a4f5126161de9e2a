"""A page as the pane shows it, typeset in a worker."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from likeness.core.usecases.wiki_reading import ClaimMark, Draft, Target, WrittenPage, written_page
from likeness.core.usecases.wikis import Subject
from likeness.core.wiki.page import Link, Page
from likeness.tui.wiki.typeset import Block, Typesetter
from likeness.tui.wiki.wording import WITHHELD

MOST_EMBEDS = 50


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
    blocks = _blocks(found, found.page)
    if found.embedded:
        blocks = list(_with_embeds(found, blocks))
    extents = {(block.first, block.last) for block in blocks if block.source}
    claims = {first: mark for (first, last), mark in found.claims.items() if (first, last) in extents}
    for block in blocks:
        if block.source and (mark := claims.get(block.first)) and mark.withheld:
            block.add(" ")
            block.add(WITHHELD, "withheld")
    return PageView(found.page, found.path, blocks, claims, found.draft, found.is_missing)


def _blocks(found: WrittenPage, page: Page) -> list[Block]:
    def follow(link: Link) -> Target:
        return found.resolve(link.target, link.page)

    return Typesetter(page, follow, found.layout.content_heading, keeps_breaks=found.layout.is_vault).blocks()


def _with_embeds(found: WrittenPage, blocks: list[Block]) -> Iterator[Block]:
    """An embedded note stands under its link, as part of that line. The embeds inside it stay links."""
    embeds = defaultdict(list)
    for link in [link for link in found.page.links if link.embed][:MOST_EMBEDS]:
        embeds[link.line].append(link)
    for block in blocks:
        yield block
        for link in embeds[block.first] if block.source else ():
            if note := found.embedded.get(found.resolve(link.target, link.page).page or ""):
                lines = note.lines_of(link.anchor)
                for inner in (inner for inner in _blocks(found, note) if inner.text and inner.first in lines):
                    role = "strong" if inner.role in ("title", "heading", "subheading") else inner.role
                    yield replace(inner, first=block.first, last=block.last, role=role, lead=f"▎ {inner.lead}")
