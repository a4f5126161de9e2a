"""What the pane shows, read from disk in workers."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TypeVar

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import LikenessError, NotFound
from likeness.core.facts.fact import USER
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import ClearedMessage
from likeness.core.wiki.claims import ClaimReader, cited_message
from likeness.core.wiki.drafts import Draft, drafts, find_draft
from likeness.core.wiki.folder import files_under
from likeness.core.wiki.layout import Layout
from likeness.core.wiki.opening import ResearchWiki, open_wiki
from likeness.core.wiki.page import Link, Page
from likeness.core.wiki.wiki import Wiki, persona_wiki
from likeness.tui.wiki.typeset import Block, Typesetter

Result = TypeVar("Result")
Subject = Dataset | Path
"""A persona's dataset, or the folder of a research wiki."""
Stamp = frozenset[tuple[str, int, int]]


def in_wiki(subject: Subject, step: Callable[[Wiki], Result]) -> Result:
    """A wiki is for one thread, so each piece of work opens its own."""
    if isinstance(subject, Path):
        return step(open_wiki(subject))
    with Catalog(subject) as catalog:
        return step(persona_wiki(catalog))


@dataclass(frozen=True)
class Contents:
    """`drafted` are the pages with unsaved text, and `stamp` changes when any file does."""

    layout: Layout
    root: Path
    stamp: Stamp
    pages: list[str]
    drafted: list[str]
    link_names: list[str]


@dataclass(frozen=True)
class ClaimMark:
    id: str
    author: str
    unreviewed: bool


@dataclass(frozen=True)
class PageView:
    """`claims` are by their first line. A page that `is_missing` is only a draft now."""

    page: Page
    path: Path
    blocks: list[Block]
    claims: dict[int, ClaimMark]
    draft: Draft | None
    is_missing: bool


@dataclass(frozen=True)
class Surroundings:
    """`cited` has each footnote's message, or None if it is gone."""

    backlinks: list[Link] = field(default_factory=list)
    cited: dict[str, ClearedMessage | None] = field(default_factory=dict)


def read_contents(wiki: Wiki) -> Contents:
    stamp, pages, resolver = stamp_of(wiki.root), wiki.all_pages(), wiki.resolver()
    drafted = [draft.page for draft in drafts(wiki)]
    link_names = [resolver.shortest(name) for name in wiki.pages(candidates=True)]
    return Contents(wiki.layout, wiki.root, stamp, list(dict.fromkeys([*pages, *drafted])), drafted, link_names)


def read_page(name: str, wiki: Wiki) -> PageView:
    draft = find_draft(wiki, name)
    is_missing = draft is not None and not wiki.exists(name)
    page = Page(name, draft.text) if draft and is_missing else wiki.read(name if wiki.exists(name) else wiki.find(name))
    resolver, reader = wiki.resolver(), ClaimReader(wiki, wiki.authorship())
    resolve = cache(lambda target: resolver.resolve(target, page.name))
    blocks = Typesetter(page, lambda link: resolve(link.target), wiki.layout.content_heading).blocks()
    extents = {(block.first, block.last) for block in blocks if block.source}
    claims = {
        line.first: ClaimMark(
            reader.identity(page.name, line),
            entry.author if entry else USER,
            entry is not None and entry.page == page.name and entry.status == "unreviewed",
        )
        for line, entry in ([] if wiki.layout.is_system(page.name) else reader.lines(page))
        if (line.first, line.last) in extents
    }
    return PageView(page, wiki.path(page.name), blocks, claims, find_draft(wiki, page.name), is_missing)


def read_surroundings(view: PageView, wiki: Wiki) -> Surroundings:
    labels = {spot.name for block in view.blocks for spot in block.spots if spot.kind == "citation"}
    backlinks: list[Link] = []
    with suppress(LikenessError):  # Another page's trouble is reported with the findings.
        backlinks = list({link.page: link for link in reversed(wiki.backlinks(view.page.name))}.values())[::-1]
    return Surroundings(backlinks, {label: cited_message(wiki, label) for label in labels})


def read_cited(page: Page, line: int, label: str, wiki: Wiki) -> tuple[ClearedMessage, str, list[ClearedMessage]]:
    """The message, the words that this line takes from it, and for a raw file all of its paragraphs."""
    if (message := cited_message(wiki, label)) is None:
        raise NotFound("What this cites has been dropped or forgotten.", hint="Reject the claim, or update the wiki.")
    reader = ClaimReader(wiki, wiki.authorship())
    citing = [pair for pair in reader.lines(page) if f"[^{label}]" in pair[0].source]
    nearest = sorted(citing, key=lambda pair: abs(pair[0].first - line))[:1]
    quotes = (c.quote for pair in nearest for c in reader.claim(page.name, *pair).citations if c.id == message.id)
    return message, next(quotes, ""), read_raw_file(message.source_file, wiki) if isinstance(wiki, ResearchWiki) else []


def read_raw_file(path: str, wiki: Wiki) -> list[ClearedMessage]:
    if isinstance(wiki, ResearchWiki):
        for stored in wiki.raw.texts:
            if path in (stored, wiki.gate.clear(stored)) and (paragraphs := wiki.raw.paragraphs(stored)):
                return paragraphs
    raise NotFound("That file cannot be shown here.", hint=f"Open {wiki.base / path} in another program.")


def stamp_of(root: Path) -> Stamp:
    found = set()
    for name in (*files_under(root, skip="raw"), ".likeness/ledger.json"):
        with suppress(OSError):  # It went while the folder was being listed.
            status = (root / name).stat()
            found.add((name, status.st_mtime_ns, status.st_size))
    return frozenset(found)
