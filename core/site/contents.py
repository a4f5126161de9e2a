"""What a site holds. All text here has passed the gate, and each address is a path from the site's top folder."""

from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import NewType

from likeness.core.privacy.cleared import Cleared, compose
from likeness.core.wiki.page_status import PageStatus

NOTHING = compose("")
Html = NewType("Html", str)
"""Drawn from cleared text by the site's Markdown renderer. Templates escape everything else."""
NO_HTML = Html("")


@dataclass(frozen=True)
class SiteOptions:
    """`sources` are a research wiki's raw texts. `images` is off unless asked for, as the gate cannot read them."""

    title: str = ""
    base_url: str = ""
    sources: bool = True
    images: bool = False
    offline: bool = False
    language: str = ""


@dataclass(frozen=True)
class Place:
    """`stem` is the address without its ending, which `.html`, `.txt` and `.json` share."""

    stem: str
    title: Cleared

    @property
    def address(self) -> str:
        return f"{self.stem}.html"


HOME = Place("index", compose("Home"))
CONTENTS = Place("contents", compose("Index"))


@dataclass
class Note:
    """A numbered citation or footnote. `address` opens the cited paragraph of a raw text. `marks` lead to it."""

    number: int
    text: Cleared = NOTHING
    html: Html = NO_HTML
    address: str = ""
    quotes: list[Cleared] = field(default_factory=list)
    marks: int = 0


@dataclass(frozen=True)
class Section:
    depth: int
    anchor: str
    title: Cleared


@dataclass
class Body:
    """`links` has each address that it leads to, with the words around the first link. `needs` names libraries.

    `prose` is what search looks through.
    """

    html: Html = NO_HTML
    text: Cleared = NOTHING
    prose: Cleared = NOTHING
    summary: Cleared = NOTHING
    sections: list[Section] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    links: dict[str, Cleared] = field(default_factory=dict)
    needs: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class SiteClaim:
    """`citations` are the numbers of the page's notes."""

    id: str
    text: Cleared
    level: str | None
    author: Cleared
    status: str
    citations: list[int]


@dataclass(frozen=True)
class SitePage:
    place: Place
    group: Cleared
    tags: list[Cleared]
    updated: date
    status: PageStatus | None
    body: Body
    claims: list[SiteClaim]
    sources: list[Place]


@dataclass(frozen=True)
class SiteSource:
    place: Place
    paragraphs: dict[int, Cleared]


@dataclass(frozen=True)
class Card:
    """Someone or something in a persona's life. `tie` is what they are to the persona, as "Sister" or "Lived in"."""

    name: Cleared
    place: Place | None
    tie: Cleared
    is_past: bool = False


@dataclass
class Site:
    """`images` has the file to copy for each address. `withheld` counts pages, and lines of the other pages.

    `outdated` counts the lines that are left off the overview.
    The home page shows the `lead`, the `glance`, the `overview` drawn again as `welcome`, and the `circle`, by type.
    """

    title: Cleared
    description: Cleared
    is_persona: bool
    language: str = "en"
    pages: list[SitePage] = field(default_factory=list)
    sources: list[SiteSource] = field(default_factory=list)
    images: dict[str, Path] = field(default_factory=dict)
    images_left_out: int = 0
    withheld: tuple[int, int] = (0, 0)
    outdated: int = 0
    lead: Cleared = NOTHING
    glance: list[Card] = field(default_factory=list)
    overview: SitePage | None = None
    welcome: Body = field(default_factory=Body)
    circle: dict[str, list[Card]] = field(default_factory=dict)

    def groups(self) -> dict[Cleared, list[SitePage]]:
        """Pages at the top of the wiki come first. Those of a folder go by title."""
        groups: dict[Cleared, list[SitePage]] = {}
        top = [page for page in self.pages if page.place.stem.count("/") < 2]
        top.sort(key=lambda page: page is not self.overview)
        others = (page for page in self.pages if page.place.stem.count("/") > 1)
        for page in [*top, *sorted(others, key=lambda page: (page.group, page.place.title.casefold()))]:
            groups.setdefault(page.group, []).append(page)
        return groups

    def backlinks(self) -> dict[str, list[tuple[Place, Cleared]]]:
        """For each address, the pages that lead to it, with the words around the link."""
        found: dict[str, list[tuple[Place, Cleared]]] = {}
        for page in self.pages:
            for address, words in page.body.links.items():
                found.setdefault(address, []).append((page.place, words))
        return found
