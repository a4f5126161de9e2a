"""Read a wiki: what it holds, one page, what links to it, and what it cites."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from likeness.core.base.errors import LikenessError
from likeness.core.facts.fact import USER
from likeness.core.privacy.cleared import Cleared, ClearedMessage
from likeness.core.usecases.wikis import Subject, Wiki, opened_wiki, outgoing_wiki, page_meant
from likeness.core.wiki.claims import ClaimReader, cited_message
from likeness.core.wiki.drafts import Draft, drafts, find_draft
from likeness.core.wiki.folder import files_under
from likeness.core.wiki.layout import Layout
from likeness.core.wiki.links import Target
from likeness.core.wiki.page import Link, Page
from likeness.core.wiki.withheld_lines import withheld_lines

__all__ = [
    "ClaimMark",
    "Contents",
    "Draft",
    "MaskedPage",
    "Stamp",
    "Surroundings",
    "Target",
    "WrittenPage",
    "masked_page",
    "read_contents",
    "read_surroundings",
    "stamp_of",
    "written_page",
]

Stamp = frozenset[tuple[str, int, int]]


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
class MaskedPage:
    """`text` has passed the gate. The names of the page and its neighbours have not.

    `withheld` are the numbers of the lines that only the owner sees.
    """

    page: str
    text: Cleared
    links: list[str]
    backlinks: list[str]
    withheld: list[int]


@dataclass(frozen=True)
class ClaimMark:
    id: str
    author: str
    unreviewed: bool
    withheld: bool = False


@dataclass(frozen=True)
class WrittenPage:
    """As its file has it, for the owner's screen. `claims` are by their first and last line.

    `resolve` follows a link, given its target and its page. One that `is_missing` is only a draft now.
    `embedded` are the notes that a vault's note shows inside itself, by name.
    """

    page: Page
    path: Path
    layout: Layout
    claims: dict[tuple[int, int], ClaimMark]
    resolve: Callable[[str, str], Target]
    draft: Draft | None
    is_missing: bool
    embedded: dict[str, Page]


@dataclass(frozen=True)
class Surroundings:
    """`cited` has each footnote's message, or None if it is gone."""

    backlinks: list[Link] = field(default_factory=list)
    cited: dict[str, ClearedMessage | None] = field(default_factory=dict)


def read_contents(subject: Subject) -> Contents:
    with opened_wiki(subject) as wiki:
        stamp, pages, resolver = stamp_of(wiki.root, wiki.layout), wiki.all_pages(), wiki.resolver()
        drafted = [draft.page for draft in drafts(wiki)]
        link_names = [resolver.shortest(name) for name in wiki.pages(candidates=True)]
        return Contents(wiki.layout, wiki.root, stamp, list(dict.fromkeys([*pages, *drafted])), drafted, link_names)


def masked_page(subject: Subject | Wiki, page: str) -> MaskedPage:
    with outgoing_wiki(subject) as wiki:
        name = page_meant(wiki, page)
        links = sorted({target.page for _, target in wiki.links(name) if target.page})
        backlinks, lines = sorted({link.page for link in wiki.backlinks(name)}), withheld_lines(wiki)
        return MaskedPage(name, wiki.cleared(name), links, backlinks, sorted(lines.on(name)) if lines else [])


def written_page(subject: Subject, name: str) -> WrittenPage:
    with opened_wiki(subject) as wiki:
        draft = find_draft(wiki, name)
        is_missing = draft is not None and not wiki.exists(name)
        page = Page(name, draft.text) if draft and is_missing else wiki.read(page_meant(wiki, name))
        reader = ClaimReader(wiki, wiki.authorship())
        lines = None if is_missing else withheld_lines(wiki)
        claims = {
            (line.first, line.last): ClaimMark(
                reader.identity(page.name, line),
                entry.author if entry else USER,
                reader.waits(page.name, entry),
                lines is not None and line.first in lines.on(page.name),
            )
            for line, entry in ([] if wiki.layout.is_vault or wiki.layout.is_system(page.name) else reader.lines(page))
        }
        resolve = cache(wiki.resolver().resolve)
        embeds = (resolve(link.target, page.name).page for link in page.links if link.embed and wiki.layout.is_vault)
        embedded = {other: wiki.read(other) for other in embeds if other}
        draft = find_draft(wiki, page.name)
        return WrittenPage(page, wiki.path(page.name), wiki.layout, claims, resolve, draft, is_missing, embedded)


def read_surroundings(subject: Subject, page: str, labels: Iterable[str]) -> Surroundings:
    """`labels` are those of the page's footnotes."""
    with opened_wiki(subject) as wiki:
        backlinks: list[Link] = []
        with suppress(LikenessError):  # Another page's trouble is reported with the findings.
            backlinks = list({link.page: link for link in reversed(wiki.backlinks(page))}.values())[::-1]
        return Surroundings(backlinks, {label: cited_message(wiki, label) for label in labels})


def stamp_of(root: Path, layout: Layout) -> Stamp:
    found = set()
    for name in (*files_under(root, skip="" if layout.is_vault else "raw"), ".likeness/ledger.json"):
        with suppress(OSError):  # It went while the folder was being listed.
            status = (root / name).stat()
            found.add((name, status.st_mtime_ns, status.st_size))
    return frozenset(found)
