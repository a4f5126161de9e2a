"""A research wiki's index: every page once, with a line about it."""

import re
from collections import Counter
from datetime import date

from likeness.core.base.text import shorten
from likeness.core.language.sentences import sentences
from likeness.core.wiki import markup
from likeness.core.wiki.arranging import insert_after, item_end, with_list_items, without_lines
from likeness.core.wiki.claims import claim_lines
from likeness.core.wiki.history import Edit
from likeness.core.wiki.layout import is_archived, is_candidate
from likeness.core.wiki.links import Resolver
from likeness.core.wiki.page import Link, Page

EMPTY_INDEX = "# Index\n\n> Last updated: {today} | Total pages: 0\n"
TOTAL = re.compile(r"(Total pages\W{1,6})(\d+)", re.IGNORECASE)
LAST_UPDATED = re.compile(r"(Last updated\W{1,6})\d{4}-\d\d-\d\d", re.IGNORECASE)
SUMMARY_WIDTH = 140
DESCRIBES = re.compile(
    r", (?:an?|the|who|which|then|since|one|our|my)\b|,? (?:was|is|had|has|were|are|means?|refers?)\b"
)
"""What follows a name in a sentence that is about its bearer."""


def entries(index: Page) -> list[Link]:
    """The link with which each list item or table row starts."""
    return [
        link
        for link in index.links
        if re.fullmatch(r"\s*(?:[-*+|]|\d+\.)\s*[*_]*\[(?:\[|[^\]]*\]\(<?)", index.lines[link.line - 1][: link.start])
    ]


def summary_of(page: Page) -> str:
    scope = next((line for _, line in page.numbered("text")[:1] if line.startswith(">")), "")
    lines = [markup.plain(line.source) for line in claim_lines(page)]
    first = max(lines, key=lambda line: how_telling(line, page.title), default="")
    text = str(page.frontmatter.get("summary") or page.frontmatter.get("description") or markup.plain(scope))
    return shorten(text or next(iter(sentences(first)), ""), SUMMARY_WIDTH)


def update_index(edit: Edit, *, prune: bool = False) -> None:
    """Add the pages that are missing, and leave every entry that is there as its author wrote it.

    Entries of archived pages go. With `prune`, so do repeats, and entries that lead nowhere.
    """
    layout = edit.wiki.layout
    if not (name := layout.index_page):
        return
    everything = edit.all_pages()
    names = [n for n in everything if not (layout.is_system(n) or is_archived(n) or is_candidate(n))]
    resolver = Resolver(edit.wiki, everything)
    before = edit.read(name) if edit.exists(name) else Page(name, EMPTY_INDEX.format(today=date.today()))
    index = without_lines(before, _dead_entries(before, resolver, prune))
    listed = {resolver.follow(link).page for link in index.links}
    for missing in sorted(set(names) - listed, key=_sort_key):
        index = _with_entry(index, edit.read(missing), resolver, edit)
    text = TOTAL.sub(rf"\g<1>{len(names)}", index.text, count=1)
    if text != before.text or not edit.exists(name):
        edit.write(name, LAST_UPDATED.sub(rf"\g<1>{date.today()}", text, count=1))


def how_telling(line: str, title: str) -> int:
    """Most if it says early on what the page's subject is. A person's surname stands for them."""
    names = "|".join(map(re.escape, [title, *title.split()[-1:]]))
    found = re.search(rf"(?i)\b(?:{names})\b", line[: SUMMARY_WIDTH // 2])
    if not found:
        return 0
    described = DESCRIBES.match(line, found.end())
    return 1 if not described else 3 if re.match(r",? (?:an?|the|was|is|were|are)\b", described[0]) else 2


def _dead_entries(index: Page, resolver: Resolver, prune: bool) -> set[int]:
    dead, seen = set(), Counter[str]()
    for link in entries(index):
        target = resolver.follow(link)
        seen[target.path] += 1
        if is_archived(target.path) or (prune and (target.kind == "missing" or seen[target.path] > 1)):
            dead.add(link.line)
    return dead


def _with_entry(index: Page, page: Page, resolver: Resolver, edit: Edit) -> Page:
    folder = page.name.partition("/")[0] if "/" in page.name else ""
    is_part = page.name.count("/") > 1 and page.stem != "index" and edit.exists(page.name.rpartition("/")[0] + "/index")
    summary = markup.escape(edit.wiki.gate.clear(summary_of(page)))
    line = f"{'  ' * is_part}- {markup.link_to(resolver.shortest(page.name), page.title)}" + (
        f" — {summary}" * bool(summary)
    )
    placed = [(resolver.follow(link).page or "", link.line) for link in entries(index)]
    bullets = [(name, n) for name, n in placed if index.lines[n - 1].lstrip()[0] in "-*+"]
    siblings = [(name, n) for name, n in bullets if name and (name.partition("/")[0] if "/" in name else "") == folder]
    if not siblings:
        return with_list_items(index, folder.replace("-", " ").capitalize() or "Pages", [line])
    later = next((n for name, n in siblings if _sort_key(name) > _sort_key(page.name)), 0)
    return insert_after(index, later - 1 if later else item_end(index, siblings[-1][1]), [line])


def _sort_key(name: str) -> list[str]:
    return name.casefold().removesuffix("/index").split("/")
