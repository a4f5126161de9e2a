"""Which of a wiki's files are published, at which addresses, and where a link leads on the site."""

import posixpath
import re
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from unicodedata import normalize
from urllib.parse import quote

from likeness.core.base.library import slugify
from likeness.core.base.text import printable
from likeness.core.privacy.cleared import Cleared
from likeness.core.privacy.gate import Gate
from likeness.core.site.contents import CONTENTS, Place
from likeness.core.wiki.folder import inside
from likeness.core.wiki.links import Target
from likeness.core.wiki.page import Page
from likeness.core.wiki.wiki import Wiki

PICTURES = frozenset({".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif"})
"""Not SVG, which can hold scripts and text that the gate has not seen."""
WORD_JOINT = re.compile(r"(?<!\d)[-_]|[-_](?!\d)")


@dataclass(frozen=True)
class Picture:
    """`address` is empty if pictures are left out."""

    address: str


class Places:
    def __init__(self, wiki: Wiki, gate: Gate, *, images: bool) -> None:
        self._gate, self.resolver = gate, wiki.resolver()
        self.pages: dict[str, Place] = {}
        self.sources: dict[str, Place] = {}
        self.pictures: dict[str, Path] = {}
        self.pictures_left_out: set[str] = set()
        self._wiki, self._with_images = wiki, images
        self._taken: set[str] = set()
        self._picture_addresses: dict[str, str] = {}

    def add_page(self, page: Page) -> None:
        self.pages[page.name] = self._place("pages", page.name, page)

    def add_source(self, path: str, page: Page) -> None:
        self.sources[path] = self._place("sources", page.name.partition("/")[2], page)

    def clear(self, text: str) -> Cleared:
        """Through the gate, and without control characters. Taking one out may join the halves of something private."""
        cleared = self._gate.clear(text)
        return cleared if (shown := printable(cleared)) == cleared else self._gate.clear(shown)

    def title_of(self, page: Page) -> Cleared:
        return self.clear_name(page.title) if page.title == page.stem else self.clear(page.title)

    def clear_name(self, name: str) -> Cleared:
        """A file name has hyphens for spaces, which would hide `12-mill-lane` or `ann-lee` from the gate."""
        cleared = self.clear(name)
        spaced = WORD_JOINT.sub(" ", cleared)
        return masked if (masked := self.clear(spaced)) != spaced else cleared

    def find(self, target: Target) -> Place | Picture | None:
        """None for what is not published: a candidate, a log, a PDF, a page of another wiki."""
        if target.kind == "page":
            if target.path == self._wiki.layout.index_page:
                return CONTENTS
            return self.pages.get(target.path)
        if target.kind != "file":
            return None
        if PurePosixPath(target.path).suffix.lower() in PICTURES:
            return self._picture(target.path)
        return self.sources.get(normalize("NFC", target.path))

    def _picture(self, path: str) -> Picture:
        if not self._with_images:
            self.pictures_left_out.add(path)
            return Picture("")
        if path not in self._picture_addresses:
            file = PurePosixPath(path)
            address = self._picture_addresses[path] = self._free("images", [file.stem]) + file.suffix.lower()
            self.pictures[address] = inside(self._wiki.base, path)
        return Picture(self._picture_addresses[path])

    def _place(self, top: str, name: str, page: Page) -> Place:
        title, parts = self.title_of(page), name.split("/")
        if title != page.title:  # The file is likely to be named after it, in a spelling that the gate cannot know.
            parts[-1] = title
        return Place(self._free(top, parts), title)

    def _free(self, top: str, parts: list[str]) -> str:
        slugs = (slugify(self.clear(slugify(self.clear_name(part)))) or "page" for part in parts)
        wanted = stem = "/".join([top, *slugs])
        number = 1
        while stem.casefold() in self._taken:
            number += 1
            stem = f"{wanted}-{number}"
        self._taken.add(stem.casefold())
        return stem


def relative(address: str, origin: str) -> str:
    """How a link on the page at `origin` spells the address."""
    return quote(posixpath.relpath(f"/{address}", posixpath.dirname(f"/{origin}")), safe="/#")


def heading_anchor(title: str) -> str:
    """The prefix keeps a heading called "mermaid" from standing in for the library, as an element's id would."""
    return f"h-{slugify(title)}"
