"""Put lines into a page and take them out, leaving every other line as it is."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from likeness.core.base.text import counted
from likeness.core.wiki import markup
from likeness.core.wiki.claims import APPARATUS, AWAITING, cited_message, claim_lines, footnote_line
from likeness.core.wiki.folder import WikiFolder
from likeness.core.wiki.page import Heading, Page

SOURCE_COUNT = re.compile(r"- .+: cited [\d,]+ times?")


def insert_after(page: Page, line: int, new: Sequence[str]) -> Page:
    """Blank lines are added where Markdown needs them, and a list stays one list."""
    above, below = page.lines[:line], page.lines[line:]
    if above and above[-1].strip() and not (_is_item(new[0]) and _is_item(above[-1])):
        new = ["", *new]
    if not below or (below[0].strip() and not (_is_item(new[-1]) and _is_item(below[0]))):
        new = [*new, ""]
    return page.with_lines([*above, *new, *below])


def without_lines(page: Page, numbers: Collection[int]) -> Page:
    """The blank line that two removed neighbours would leave doubled goes too."""
    kept: list[str] = []
    gap = False
    for number, line in enumerate(page.lines, 1):
        if number in numbers:
            gap = True
        elif not (gap and not line.strip() and kept and not kept[-1].strip()):
            kept.append(line)
            gap = False
    return page.with_lines(kept)


def item_end(page: Page, line: int) -> int:
    """The last line of a list item, with whatever is indented under it."""
    while line < len(page.lines) and page.lines[line].startswith((" ", "\t")) and page.lines[line].strip():
        line += 1
    return line


def content_end(page: Page, content_heading: str) -> int:
    if content_heading and (content := page.heading(content_heading)):
        return page.section_end(content)
    apparatus = (heading for heading in page.outline if heading.depth == 2 and heading.title.casefold() in APPARATUS)
    return page.last_filled(next((heading.line - 1 for heading in apparatus), len(page.lines)))


def section_end(page: Page, section: str, content_heading: str) -> int | None:
    """Where a new line of this section goes; None if the page has no such heading yet."""
    if heading := page.heading(section or content_heading):
        return page.section_end(heading, subsections=False)
    if section:
        return None
    first = next((heading.line - 1 for heading in page.outline if heading.depth > 1), len(page.lines))
    return page.last_filled(first)


def with_room(page: Page, line: int, content_heading: str) -> tuple[Page, int]:
    """The page with an empty line to write on, and its number: at the end of the section that `line` is in."""
    above = [h for h in page.outline if h.depth > 1 and h.line <= line and h.title.casefold() not in APPARATUS]
    end = page.section_end(above[-1], subsections=False) if above else section_end(page, "", content_heading) or 0
    roomy = insert_after(page, end, ["x"]).lines
    number = roomy.index("x", end) + 1
    return page.with_lines([*roomy[: number - 1], "", *roomy[number:]]), number


def with_section(page: Page, section: str, lines: Sequence[str], later: Sequence[str], content_heading: str) -> Page:
    """Open a section before the first of the `later` ones that the page has, or else after its content."""
    nested = bool(content_heading and page.heading(content_heading))
    successor = next(filter(None, map(page.heading, later)), None)
    line = page.last_filled(successor.line - 1) if successor else content_end(page, content_heading)
    return insert_after(page, line, [f"{'###' if nested else '##'} {markup.escape(section)}", "", *lines])


def without_empty(page: Page, sections: Collection[str]) -> Page:
    empty = [h.line for h in page.outline if h.depth > 1 and h.title in sections and page.section_end(h) == h.line]
    return without_lines(page, empty)


def with_list_items(page: Page, title: str, items: Sequence[str]) -> Page:
    """Add to a closing section such as `## See also`, which is opened if need be."""
    if not items:
        return page
    if heading := page.heading(title):
        return insert_after(page, page.section_end(heading), items)
    return insert_after(page, page.last_filled(len(page.lines)), [f"## {title}", "", *items])


def tidied(wiki: WikiFolder, page: Page) -> Page:
    """Bring the placeholder, the list of sources and the footnotes in step with the claims."""
    page = _with_placeholder(wiki, page)
    labels = [label for _, line in page.numbered("text", "heading") for label in markup.footnote_labels(line)]
    if wiki.layout.is_persona and not wiki.layout.is_system(page.name):
        page = _with_source_counts(wiki, page, labels)
    return with_footnotes(wiki, page)


def with_footnotes(wiki: WikiFolder, page: Page) -> Page:
    """One footnote for each message that is cited. The user's own footnotes have other labels, and stay."""
    used = dict.fromkeys(
        label for _, line in page.numbered("text", "heading") for label in markup.footnote_labels(line)
    )
    defined = {n: m[1] for n, line in page.numbered("footnote") if (m := markup.FOOTNOTE_DEFINITION.match(line))}
    unused = {n for n, label in defined.items() if markup.MESSAGE_LABEL.fullmatch(label) and label not in used}
    known = set(defined.values())
    missing = [label for label in used if label not in known]
    new = [footnote_line(label, message, wiki) for label in missing if (message := cited_message(wiki, label))]
    page = without_lines(page, unused)
    if not new:
        return page
    end = max(number for number, line in enumerate(page.lines, 1) if line.strip())
    gap = [] if page.kinds[end - 1] == "footnote" else [""]
    return page.with_lines([*page.lines[:end], *gap, *new, *(page.lines[end:] or [""])])


def _with_placeholder(wiki: WikiFolder, page: Page) -> Page:
    waiting = [number for number, line in page.numbered("text") if AWAITING.fullmatch(line)]
    if claim_lines(page):
        return without_lines(page, waiting)
    core, content = wiki.layout.core_pages.get(page.name), page.heading(wiki.layout.content_heading)
    return insert_after(page, content.line, [core.placeholder]) if core and content and not waiting else page


def _with_source_counts(wiki: WikiFolder, page: Page, labels: list[str]) -> Page:
    counts = Counter(message.source for label in labels if (message := cited_message(wiki, label)))
    names = {source.label: source.file_name for source in wiki.evidence.sources()} if counts else {}
    wanted = [f"- {markup.escape(names.get(s, s))}: cited {counted(n, 'time')}" for s, n in sorted(counts.items())]
    heading = page.heading("Sources")
    present = {n: line for n, line in _under(page, heading) if SOURCE_COUNT.fullmatch(line)}
    if list(present.values()) == wanted:
        return page
    return with_list_items(without_lines(page, present), "Sources", wanted)


def _under(page: Page, heading: Heading | None) -> list[tuple[int, str]]:
    end = page.section_end(heading) if heading else 0
    return [(n, line) for n, line in page.numbered("text") if heading and heading.line < n <= end]


def _is_item(line: str) -> bool:
    return re.match(r"\s*[-*+]\s|\s+\S", line) is not None
