"""Rules about links, and about the index."""

import re
from collections import Counter
from collections.abc import Iterator

from likeness.core.base.text import counted
from likeness.core.wiki import index_page, markup
from likeness.core.wiki.claims import claim_lines
from likeness.core.wiki.lint.registry import Hit, Inspection, rule
from likeness.core.wiki.vault_links import VaultResolver

FEWEST_LINKS = 2
SHORTEST_TITLE = 4
DAILY_NOTE = re.compile(r"(?:^|/)(?:\d{4}[-./_ ]?\d\d[-./_ ]?\d\d|\d\d[-.]\d\d[-.]\d{4}|\d{4}-W\d\d)(?:[ -][^\W\d]+)?$")


@rule("error")
def broken_link(seen: Inspection) -> Iterator[Hit]:
    """A link leads to no page or file."""
    for link, target in seen.links:
        if target.kind == "missing":
            meant = seen.resolver.by_alias(link.target) if isinstance(seen.resolver, VaultResolver) else None
            advice = f" It is an alias: write [[{seen.resolver.shortest(meant)}|{link.target}]]." if meant else ""
            yield Hit(f"[[{link.target}]] leads nowhere.{advice}", link.page, link.line)


@rule("warning")
def ambiguous_link(seen: Inspection) -> Iterator[Hit]:
    """A link fits more than one page."""
    for link, target in seen.links:
        if target.fault == "ambiguous":
            yield Hit(f"[[{link.target}]] fits several pages; give its folder.", link.page, link.line)


@rule("warning")
def link_case(seen: Inspection) -> Iterator[Hit]:
    """A link differs from its page's name only in case."""
    for link, target in seen.links:
        if target.fault == "case":
            yield Hit(f"[[{link.target}]] differs in case from {target.path}.", link.page, link.line)


@rule("warning", "research")
def few_links(seen: Inspection) -> Iterator[Hit]:
    """A page links to fewer than two others."""
    wanted = min(FEWEST_LINKS, len(seen.pages) - 1)
    for name, targets in seen.graph.items():
        if len(targets) < wanted:
            yield Hit(f"It links to {counted(len(targets), 'page')}; a page should link to {wanted}.", name)


@rule("warning")
def orphan(seen: Inspection) -> Iterator[Hit]:
    """No other page links to a page. The index does not count, and a vault's daily notes need no link."""
    linked = set().union(*seen.graph.values())
    for name in seen.graph:
        needs_none = name in seen.layout.core_pages or (seen.layout.is_vault and DAILY_NOTE.search(name))
        if name not in linked and not needs_none and len(seen.pages) > 1:
            yield Hit("No other page links to it.", name)


@rule("warning", "research")
def not_in_index(seen: Inspection) -> Iterator[Hit]:
    """A page is missing from the index."""
    listed = {target.page for link, target in seen.links if link.page == seen.layout.index_page}
    for page in seen.pages if seen.system_page(seen.layout.index_page) else ():
        if page.name not in listed:
            yield Hit("The index does not list it.", page.name)


@rule("warning", "research")
def index_drift(seen: Inspection) -> Iterator[Hit]:
    """The index lists a page twice, or its total is wrong."""
    if not (page := seen.system_page(seen.layout.index_page)):
        return
    times = Counter[str]()
    for link in index_page.entries(page):
        if name := seen.resolver.follow(link).page:
            times[name] += 1
            if times[name] == 2:
                yield Hit(f"It lists {name} more than once.", page.name, link.line)
    for number, line in page.numbered("text"):
        if (total := index_page.TOTAL.search(line)) and int(total[2]) != len(seen.pages):
            yield Hit(f"It counts {total[2]} pages, and there are {len(seen.pages)}.", page.name, number)


@rule("suggestion", "research")
def missing_cross_link(seen: Inspection) -> Iterator[Hit]:
    """A page keeps naming a subject that has a page, and does not link to it."""
    subjects = [p for p in seen.pages if p.frontmatter.get("type") != "summary" and len(p.title) >= SHORTEST_TITLE]
    by_title = {page.title: page.name for page in subjects}
    titles = "|".join(map(re.escape, sorted(by_title, key=len, reverse=True)))
    naming = re.compile(rf"(?<!\w)(?:{titles})(?!\w)")
    for page in seen.pages if by_title else ():
        places: dict[str, list[int]] = {}
        for line in claim_lines(page):
            for title in set(naming.findall(markup.plain(line.source))):
                places.setdefault(by_title[title], []).append(line.first)
        for name, lines in sorted(places.items()):
            if len(lines) > 1 and name != page.name and name not in seen.graph[page.name]:
                yield Hit(f"It names the subject of {name} on {len(lines)} lines without a link.", page.name, lines[0])
