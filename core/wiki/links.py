"""Where a link leads, found as Obsidian finds it."""

import os
import posixpath
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Literal
from urllib.parse import quote

from likeness.core.wiki.folder import WikiFolder, files_under
from likeness.core.wiki.layout import is_archived, is_candidate
from likeness.core.wiki.page import Link, links_in


@dataclass(frozen=True, slots=True)
class Target:
    """`path` is a page's name, or a file's path from the wiki's base. `elsewhere` is a wiki beside this one.

    A link that is `ambiguous`, or right but for its `case`, still has the best guess as its path.
    """

    kind: Literal["page", "file", "elsewhere", "missing"]
    path: str = ""
    fault: Literal["", "ambiguous", "case"] = ""

    @property
    def page(self) -> str | None:
        return self.path if self.kind == "page" else None


class Resolver:
    """Knows the wiki's files as they were when it was made; `pages` stands in for those on disk."""

    def __init__(self, wiki: WikiFolder, pages: list[str] | None = None) -> None:
        self._wiki = wiki
        self._prefix = f"{wiki.layout.pages_folder}/".lstrip("/")
        on_disk = wiki.all_pages()
        self._pages = {f"{self._prefix}{name}.md": name for name in (on_disk if pages is None else pages)}
        built = "" if wiki.layout.is_vault else "site"
        files = set(files_under(wiki.base, skip=built)) - {f"{self._prefix}{name}.md" for name in on_disk}
        self._by_name = _by_name(files | self._pages.keys())

    def resolve(self, target: str, source: str = "") -> Target:
        """`source` is the page on which the link stands."""
        if not target:
            return Target("page", source)
        folder = posixpath.dirname(self._prefix + source)
        for exact in (True, False):
            if found := self._matches(target, folder, exact):
                fault: Literal["", "ambiguous", "case"] = "ambiguous" if len(found) > 1 else "" if exact else "case"
                page = self._pages.get(found[0])
                return Target("page", page, fault) if page else Target("file", found[0], fault)
        return Target("elsewhere", target) if self._is_elsewhere(target, folder) else Target("missing")

    def follow(self, link: Link) -> Target:
        return self.resolve(link.target, link.page)

    def shortest(self, page: str, source: str = "") -> str:
        """How to write a link to the page: by its last name alone where that is clear."""
        stem = page.rpartition("/")[2]
        return stem if stem != "index" and self.resolve(stem, source) == Target("page", page) else page

    def spelling(self, link: Link, target: Target, source: str) -> str:
        """The target, written in the manner of this link."""
        if link.markdown:
            path = f"{self._prefix}{target.path}.md" if target.page else target.path
            return quote(posixpath.relpath(f"/{path}", posixpath.dirname(f"/{self._prefix}{source}")))
        return target.path if "/" in link.target or not target.page else self.shortest(target.path, source)

    def _matches(self, target: str, folder: str, exact: bool) -> list[str]:
        spell = _composed if exact else folded
        for wanted in (f"{target}.md", target, f"{target.rstrip('/')}/index.md"):
            named = self._by_name.get(folded(posixpath.basename(wanted)), [])
            starts = [self._prefix, "", folder] if not wanted.startswith(".") else [folder]
            for start in starts if "/" in wanted or target.endswith(".md") else starts[:1]:
                place = spell(posixpath.normpath(posixpath.join(start, wanted.lstrip("/"))))
                if found := [path for path in named if spell(path) == place]:
                    return found
            in_vault = wanted.removeprefix(f"{self._wiki.base.name}/")
            endings = (spell(f"/{wanted}"), spell(f"/{in_vault}"))
            if found := [path for path in named if spell(f"/{path}").endswith(endings)]:
                best = min(map(self._rank, found))
                return [path for path in found if self._rank(path) == best]
        return []

    def _rank(self, path: str) -> int:
        page = self._pages.get(path)
        return 2 if page is None else 3 if is_archived(page) else int(is_candidate(page))

    def _is_elsewhere(self, target: str, folder: str) -> bool:
        if target.startswith("."):
            target = posixpath.normpath(posixpath.join(self._wiki.base.name, folder, target))
        return any(
            f"/{path}".endswith(f"/{wanted}") and not path.startswith(f"{self._wiki.base.name}/")
            for wanted in (f"{target}.md", target)
            for path in self._in_vault.get(folded(posixpath.basename(wanted)), [])
        )

    @cached_property
    def _in_vault(self) -> dict[str, list[str]]:
        vault = self._wiki.base.parent
        shared = not self._wiki.layout.is_persona and os.path.isdir(vault / ".obsidian")
        return _by_name(set(files_under(vault))) if shared else {}


def relinked(line: str, page: str, new_page: str, moves: dict[str, str], before: Resolver, after: Resolver) -> str:
    """The line of a page, with each link leading to what it led to before the pages moved."""
    for link in reversed(links_in(page, 0, line)):
        old = before.follow(link)
        if old.kind not in ("page", "file") or not link.target:
            continue
        wanted = Target(old.kind, moves.get(old.path, old.path) if old.page else old.path)
        now = after.resolve(link.target, new_page)
        has_moved = wanted.path != old.path or new_page != page
        still_right = (now.kind, now.path) == (wanted.kind, wanted.path) and now.fault in ("", old.fault)
        became_folder = wanted.path != old.path and wanted.path.endswith("/index")
        if not still_right or became_folder or (link.markdown and has_moved):
            line = with_target(line, link, after.spelling(link, wanted, new_page))
    return line


def with_target(line: str, link: Link, target: str) -> str:
    """A link that would now read "index", or that led to a heading of its own page, gets a label to read as before."""
    rest = line[link.end :]
    if (target.endswith("/index") or not link.target) and not (link.markdown or link.label or link.target == target):
        bar = "\\|" if line.lstrip().startswith("|") else "|"
        rest = rest.replace("]]", f"{bar}{link.target.rpartition('/')[2] or link.anchor}]]", 1)
    return line[: link.start] + target + rest


def _by_name(paths: set[str]) -> dict[str, list[str]]:
    named = defaultdict(list)
    for path in sorted(paths):
        named[folded(posixpath.basename(path))].append(path)
    return named


def _composed(name: str) -> str:
    """macOS stores the accents in file names apart from their letters."""
    return unicodedata.normalize("NFC", name)


def folded(name: str) -> str:
    return _composed(name).casefold()
