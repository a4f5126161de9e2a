"""One page, read line by line. Nothing here rewrites Markdown, so what is not asked about is never changed."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal
from urllib.parse import unquote

from likeness.core.wiki import fields, markup

Kind = Literal["frontmatter", "verbatim", "heading", "footnote", "blank", "text"]

HEADING = re.compile(r" {0,3}(#{1,6})\s+(\S.*)")
FENCE = re.compile(r"[\s>]*(?:[-*+]\s+)?(`{3,}(?=[^`]*$)|~{3,})")
OPENS_ITEM = re.compile(r" {0,3}(?:(?:[-*+]|\d{1,9}[.)])(?:\s|$)|\[\^[^\]]+\]:)")
"""Under a list item or a footnote, an indented line goes on with it. Elsewhere, after a blank line, it is code."""
UNDERLINE = re.compile(r" {0,3}(?:=+|-+)\s*")
SCHEME = re.compile(r"[a-zA-Z][\w+.-]*:|//")
PAIRED_BLOCKS = (("$$", "$$"), ("%%", "%%"), ("<!--", "-->"))


@dataclass(frozen=True, slots=True)
class Heading:
    """Here and everywhere in the engine, `line` counts from 1."""

    depth: int
    title: str
    line: int


@dataclass(frozen=True, slots=True)
class Link:
    """`start` and `end` are the columns of the target alone, without anchor or label."""

    page: str
    line: int
    start: int
    end: int
    target: str
    anchor: str = ""
    label: str = ""
    embed: bool = False
    markdown: bool = False


@dataclass(frozen=True)
class Page:
    """`text` is the file as it is, with `\\n` line ends: for the user's eyes. For anything else, pass the gate."""

    name: str
    text: str

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def kinds(self) -> list[Kind]:
        """What each line is. Code, diagrams, formulas and comments are `verbatim`."""
        kinds: list[Kind] = ["frontmatter"] * fields.frontmatter_length(self.lines)
        closer, may_open_code, in_item = "", True, False
        for line in self.lines[len(kinds) :]:
            is_indented = line.startswith(("    ", "\t"))
            if closer:
                closer = "" if _closes(line, closer) else closer
                kinds.append("verbatim")
            elif is_indented and may_open_code and not in_item and line.strip():
                kinds.append("verbatim")
            else:
                closer = _closer_for(line)
                kinds.append("verbatim" if closer else _kind_of(line))
                if line.strip() and not is_indented:
                    in_item = bool(OPENS_ITEM.match(line)) or (in_item and (line[0] == " " or not may_open_code))
                may_open_code = kinds[-1] in ("blank", "heading")
        return kinds

    @cached_property
    def frontmatter(self) -> dict[str, Any]:
        """Empty if there is none, or if it does not parse."""
        return fields.parse(self.lines) or {}

    @cached_property
    def body(self) -> str:
        return "\n".join(self.lines[fields.frontmatter_length(self.lines) :])

    @cached_property
    def outline(self) -> list[Heading]:
        found = ((n, HEADING.match(line)) for n, line in self.numbered("heading"))
        return [Heading(len(m[1]), _heading_title(m[2]), n) for n, m in found if m]

    @cached_property
    def title(self) -> str:
        first = next((heading.title for heading in self.outline if heading.depth == 1), "")
        return str(self.frontmatter.get("title") or first or self.stem)

    @property
    def aliases(self) -> list[str]:
        return fields.as_list(self.frontmatter.get("aliases") or self.frontmatter.get("alias"))

    @property
    def stem(self) -> str:
        return self.name.rpartition("/")[2]

    @cached_property
    def links(self) -> list[Link]:
        """To pages and files; links to the web are left out."""
        places = self.numbered("text", "heading", "footnote", "frontmatter")
        return [link for n, line in places if "[" in line for link in links_in(self.name, n, line)]

    @cached_property
    def word_count(self) -> int:
        return sum(len(markup.plain(line).split()) for _, line in self.numbered("text"))

    def numbered(self, *kinds: Kind) -> list[tuple[int, str]]:
        return [
            (n, line) for n, (line, kind) in enumerate(zip(self.lines, self.kinds, strict=True), 1) if kind in kinds
        ]

    def heading(self, title: str) -> Heading | None:
        wanted = title.casefold()
        return next((found for found in self.outline if found.depth > 1 and found.title.casefold() == wanted), None)

    def line_of(self, anchor: str) -> int:
        """Where a link's `Heading`, `Heading#Subheading` or `^block` is, or 0."""
        if anchor.startswith("^"):
            ends = ((n, line.rstrip(" \t|").casefold()) for n, line in self.numbered("text", "heading"))
            return next((n for n, line in ends if line.endswith(anchor.casefold())), 0)
        line = 0
        for wanted in filter(None, map(_anchor_words, anchor.split("#"))):
            if not (line := next((n for n, words in self._anchors if n > line and wanted in words), 0)):
                break
        return line

    def lines_of(self, anchor: str) -> range:
        """What an embed shows: a heading with all under it, a block, or with no anchor the whole body."""
        if not anchor:
            return range(fields.frontmatter_length(self.lines) + 1, len(self.lines) + 1)
        first = last = self.line_of(anchor)
        if not first:
            return range(0)
        if heading := next((heading for heading in self.outline if heading.line == first), None):
            return range(first, self.section_end(heading) + 1)
        if self.lines[last - 1].startswith("^"):  # The mark of a table or a quotation stands below it.
            first = last = self.last_filled(last - 1)
        while first > 1 and self.kinds[first - 2] == "text" and not OPENS_ITEM.match(self.lines[first - 1].lstrip()):
            first -= 1
        return range(first, last + 1)

    @cached_property
    def _anchors(self) -> list[tuple[int, set[str]]]:
        """A link may spell a heading with its markup or without. A line of = or - makes one too."""
        underlined = [n - 1 for n, line in self.numbered("text") if n > 1 and UNDERLINE.fullmatch(line)]
        lines = ((n, self.lines[n - 1]) for n in sorted([*underlined, *(heading.line for heading in self.outline)]))
        return [(n, {_anchor_words(line), _anchor_words(_heading_title(line))}) for n, line in lines]

    def section_end(self, heading: Heading, *, subsections: bool = True) -> int:
        """The last line under the heading that is neither blank nor a footnote."""
        later = (h for h in self.outline if h.line > heading.line and (h.depth <= heading.depth or not subsections))
        return self.last_filled(next((h.line - 1 for h in later), len(self.lines)))

    def last_filled(self, end: int) -> int:
        while end and self.kinds[end - 1] in ("blank", "footnote"):
            end -= 1
        return end

    def with_lines(self, lines: list[str]) -> "Page":
        return Page(self.name, "\n".join(lines))


def links_in(page: str, number: int, line: str) -> list[Link]:
    live, links = markup.active(line), []
    for found in markup.WIKILINK.finditer(live):
        start, end = found.start(2), found.start(2) + len(found[2].rstrip())
        label = line[slice(*found.span(4))] if found[4] else ""
        anchor = (found[3] or "")[1:].strip()
        links.append(Link(page, number, start, end, line[start:end].strip(), anchor, label, bool(found[1])))
    for found in markup.MARKDOWN_LINK.finditer(live):
        start = found.start(3) + found[3].startswith("<")
        target, _, anchor = line[slice(*found.span(3))].strip("<>").partition("#")
        if target and not SCHEME.match(target):
            end = start + len(target)
            links.append(
                Link(page, number, start, end, unquote(target), unquote(anchor), found[2], bool(found[1]), True)
            )
    return sorted(links, key=lambda link: link.start)


def _heading_title(text: str) -> str:
    return markup.plain("x " + re.sub(r" #+$", "", text.rstrip()))[2:]  # The x keeps "1. Start" from being a list.


def _anchor_words(text: str) -> str:
    """Obsidian drops a heading's punctuation from a link to it."""
    composed = unicodedata.normalize("NFC", text).casefold()
    return " ".join(re.findall(r"[^\W_]+", composed)) or composed.strip("# ")


def _kind_of(line: str) -> Kind:
    if not line.strip():
        return "blank"
    if HEADING.match(line):
        return "heading"
    return "footnote" if markup.FOOTNOTE_DEFINITION.match(line) else "text"


def _closer_for(line: str) -> str:
    if fence := FENCE.match(line):
        return fence[1]
    text = line.strip()
    return next((end for start, end in PAIRED_BLOCKS if text.startswith(start) and end not in text[len(start) :]), "")


def _closes(line: str, closer: str) -> bool:
    if closer[0] not in "`~":
        return closer in line
    text = line.strip("> \t")
    return text.startswith(closer) and not text.strip(closer[0])
