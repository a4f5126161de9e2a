"""A page as blocks of plain text with roles and places to follow. It knows no widget, so it runs in a worker."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby
from typing import Literal

from rich.cells import cell_len

from likeness.core.base.text import printable
from likeness.core.facts.fact import Level
from likeness.core.usecases.wiki_reading import Target
from likeness.core.wiki import markup
from likeness.core.wiki.claims import AWAITING
from likeness.core.wiki.page import HEADING, Link, Page, links_in
from likeness.tui.wiki.wording import LEVELS

ITEM = re.compile(r"(\s*)((?:>\s?)*)(\s*)(?:([-*+]|\d{1,9}[.)])\s+(\[[ xX]\]\s+)?)?")
RULE = re.compile(r" {0,3}([-*_])(?:\s*\1){2,}\s*")
TABLE_RULE = re.compile(r"[\s|:]*-[\s|:-]*")
NOTE = re.compile(r"\d\] (\([^()]*\))$")
SIZE = re.compile(r"\d+(?:x\d+)?")
MARKS = re.compile(r"[\[\\*_`~=<%$]")
EMPHASIS_ROLES = {"**": "strong", "__": "strong", "***": "strong", "~~": "struck", "==": "strong"}
WIDEST_COLUMN = 36


@dataclass(frozen=True, slots=True)
class Spot:
    """What Enter follows. `name` is a link's target, a footnote's label or an address."""

    start: int
    end: int
    kind: Literal["link", "citation", "web"]
    name: str
    anchor: str = ""
    target: Target = Target("missing")  # noqa: RUF009 (it is frozen)


@dataclass(slots=True)
class Block:
    """A heading, a list item, a paragraph or a row, from line `first` to `last`. `lead` hangs in front of it."""

    first: int
    last: int
    role: str = ""
    lead: str = ""
    text: str = ""
    source: str = ""
    level: Level | None = None
    spans: list[tuple[int, int, str]] = field(default_factory=list)
    spots: list[Spot] = field(default_factory=list)

    def add(self, text: str, role: str = "") -> tuple[int, int]:
        start = len(self.text)
        self.text += printable(text).replace("\t", "    ").replace("\u2028", " ").replace("\u2029", " ")
        if role:
            self.spans.append((start, len(self.text), role))
        return start, len(self.text)


class Typesetter:
    def __init__(
        self, page: Page, follow: Callable[[Link], Target], hidden_heading: str = "", *, keeps_breaks: bool = False
    ) -> None:
        self._keeps_breaks = keeps_breaks
        self._page, self._follow, self._hidden_heading = page, follow, hidden_heading
        self._numbers: dict[str, int] = {}

    def blocks(self) -> list[Block]:
        """A block without text is a gap. There are never two in a row."""
        blocks = [Block(0, 0)]
        for block in self._all():
            follows_text = bool(blocks[-1].text)
            if block.role in ("title", "heading", "subheading") and follows_text:
                blocks.append(Block(block.first, block.first))
            if block.text or (follows_text and blocks[-1].role != "subheading"):
                blocks.append(block)
        return blocks

    def _all(self) -> Iterator[Block]:
        numbered = enumerate(zip(self._page.lines, self._page.kinds, strict=True), 1)
        kinded = ((n, line, "table" if kind == "text" and line[0] == "|" else kind) for n, (line, kind) in numbered)
        for kind, group in groupby(kinded, key=lambda item: item[2]):
            lines = [(n, line) for n, line, _ in group]
            if kind == "table":
                yield from self._table(lines)
            elif kind == "text" and self._keeps_breaks:
                yield from (self._prose(n, n, line) for n, line in lines)
            elif kind == "text":
                yield from (self._prose(*joined) for joined in _paragraphs(lines))
            else:
                yield from (self._single(n, line, kind) for n, line in lines)

    def _single(self, number: int, line: str, kind: str) -> Block:
        block = Block(number, number)
        if kind == "verbatim":
            block.role, block.lead = "code", "│ "
            block.add(line or " ")
        elif kind == "frontmatter" and line.rstrip() not in ("---", "..."):
            block.role = "aside"
            self._inline(block, line)
        elif kind == "heading" and (found := HEADING.match(line)):
            block.role = {1: "title", 2: "heading"}.get(len(found[1]), "subheading")
            if found[2].strip() != self._hidden_heading:
                self._inline(block, re.sub(r" #+$", "", found[2].rstrip()))
        elif kind == "footnote" and (found := markup.FOOTNOTE_DEFINITION.match(line)):
            block.role = "aside"
            self._citation(block, found[1])
            self._inline(block, line[found.end() :])
        return block

    def _prose(self, first: int, last: int, source: str) -> Block:
        block = Block(first, last, source=source, level=next(iter(markup.tags_of(source)), None))
        if RULE.fullmatch(source):
            return Block(first, last, "aside", text="⁂")
        if AWAITING.fullmatch(source):
            return Block(first, last, "aside", text="Nothing here yet.")
        item = ITEM.match(source)
        assert item is not None
        indent, bullet = " " * min(12, len((item[1] + item[3]).expandtabs(2))), item[4] or ""
        mark = LEVELS[block.level][0] if block.level else bullet if bullet[:1].isdigit() else "-" * bool(bullet)
        box = "☐ " if item[5] and " " in item[5][:3] else "☑ " if item[5] else ""
        block.lead = "▎ " * bool(item[2]) + (f"{indent}{mark} " if mark else "") + box
        block.role = "scope" if item[2] else ""
        self._inline(block, source[item.end() :].rstrip())
        if block.level and (note := NOTE.search(block.text)):
            block.spans.append((*note.span(1), "aside"))
        return block

    def _table(self, lines: list[tuple[int, str]]) -> Iterator[Block]:
        rows = [(n, _cells(line)) for n, line in lines if not TABLE_RULE.fullmatch(line)]
        widths: dict[int, int] = {}
        for number, cells in rows:
            for column, cell in enumerate(cells):
                self._inline(trial := Block(number, number), cell)
                widths[column] = max(widths.get(column, 0), min(WIDEST_COLUMN, cell_len(trial.text)))
        for number, cells in rows:
            block, edge = Block(number, number, "strong" if number == lines[0][0] else ""), 0
            for column, cell in enumerate(cells):
                if column:
                    block.add(" " * (edge - cell_len(block.text)) + " │ ", "aside")
                self._inline(block, cell)
                edge += widths[column] + 3 * bool(column)
            yield block

    def _inline(self, block: Block, line: str) -> None:
        if not MARKS.search(line):
            block.add(line)
            return
        live, position, opened = markup.active(line), 0, {}
        links = links_in(self._page.name, block.first, line) if "[[" in line or "](" in line else []
        for start, end, kind, found in _marks(live):
            if start < position:
                continue
            _add_text(block, line[position:start].rstrip() if kind == "tag" else line[position:start])
            position = end
            if kind == "footnote":
                block.add("" if block.text.endswith((" ", "]")) or not block.text else " ")
                self._citation(block, found[1])
            elif kind == "link":
                self._link(block, line, found, next((link for link in links if start <= link.start < end), None))
            elif kind in ("“", "”"):
                block.add(kind, "L1")
            elif kind == "open":
                opened[found] = len(block.text)
            elif kind == "close" and found in opened:
                block.spans.append((opened[found], len(block.text), EMPHASIS_ROLES.get(found[1], "emphasis")))
        _add_text(block, line[position:])

    def _citation(self, block: Block, label: str) -> None:
        number = self._numbers.setdefault(label, len(self._numbers) + 1)
        block.spots.append(Spot(*block.add(f"[{number}]", "citation"), "citation", label))

    def _link(self, block: Block, line: str, found: re.Match[str], link: Link | None) -> None:
        if link:
            target = self._follow(link)
            label = _label(link)
            missing = target.kind == "missing"
            span = block.add(label + "?" * missing, "missing" if missing else "link")
            block.spots.append(Spot(*span, "link", link.target, link.anchor, target))
        else:
            label, address = (line[slice(*found.span(n))] for n in (2, 3))
            span = block.add(f"{markup.unescape(label) or address}↗", "link")
            block.spots.append(Spot(*span, "web", address.strip("<>")))


def _label(link: Link) -> str:
    """As Obsidian shows it. After an embedded picture, a number is its width."""
    given = "" if link.embed and SIZE.fullmatch(link.label) else markup.unescape(link.label)
    return given or " › ".join(filter(None, [link.target.rpartition("/")[2], *link.anchor.split("#")]))


@lru_cache(maxsize=20_000)
def row_starts(text: str, width: int) -> list[int]:
    """Where each row begins when the text is wrapped. Rich's own wrapping takes seconds on a long page.

    A page is wrapped again after every decision, with few of its lines changed.
    """
    starts, width = [0], max(width, 2)
    while True:
        start = starts[-1]
        end = min(len(text), start + width)
        while (excess := cell_len(text[start:end]) - width) > 0 and end > start + 1:
            end = max(start + 1, end - (excess + 1) // 2)
        if end >= len(text):
            return starts
        gap = text.rfind(" ", start + 1, end + 1)
        starts.append(gap + 1 if gap > 0 and (end - gap < width // 2 or text[gap:end].isascii()) else end)


def _paragraphs(lines: list[tuple[int, str]]) -> list[tuple[int, int, str]]:
    """Lines that were wrapped by hand are joined, but what follows an evidence tag starts afresh."""
    joined: list[tuple[int, int, str]] = []
    previous = ""
    for number, line in lines:
        starts_item = re.match(r"\s*(?:>|[-*+]\s|\d+[.)]\s)", line) or RULE.fullmatch(line)
        if joined and not starts_item and not markup.TAG.search(previous) and not previous.endswith("  "):
            joined[-1] = (joined[-1][0], number, f"{joined[-1][2]} {line.strip()}")
        else:
            joined.append((number, number, line))
        previous = line
    return joined


def _cells(line: str) -> list[str]:
    whole = markup.WIKILINK.sub(lambda found: "x" * len(found[0]), markup.active(line.replace("\\|", "xx")))
    bars = [n for n, character in enumerate(whole.rstrip()) if character == "|"]
    ends = [*bars[1:], *([] if whole.rstrip().endswith("|") else [len(line)])]
    return [line[start + 1 : end].strip() for start, end in zip(bars, ends, strict=False)]


def _marks(live: str) -> list[tuple[int, int, str, re.Match[str]]]:
    patterns = (
        ("link", markup.WIKILINK),
        ("link", markup.MARKDOWN_LINK),
        ("footnote", markup.FOOTNOTE),
        ("tag", markup.TAG),
    )
    marks = [(*found.span(), kind, found) for kind, pattern in patterns for found in pattern.finditer(live)]
    for found in markup.QUOTED.finditer(live):
        start, end = found.span(found.lastindex or 0)
        marks += [(start - 1, start, "“", found), (end, end + 1, "”", found)]
    for found in markup.EMPHASIS.finditer(live):
        marks += [(*found.span(1), "open", found), (found.end(2), found.end(), "close", found)]
    return sorted(marks, key=lambda mark: mark[0])


def _add_text(block: Block, text: str) -> None:
    position = 0
    for found in markup.INERT.finditer(text):
        block.add(text[position : found.start()])
        piece, position = found[0], found.end()
        if piece[0] == "\\":
            block.add(piece[1])
        else:
            block.add(piece.strip("`"), "aside" if piece.startswith(("<!--", "%%")) else "code")
    block.add(text[position:])
