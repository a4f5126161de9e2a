"""Take a page through the gate in one piece, keeping its line numbers, its citations and its links."""

import re
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from markdown_it import MarkdownIt

from likeness.core.privacy.cleared import Cleared
from likeness.core.site.places import Places
from likeness.core.wiki import markup
from likeness.core.wiki.arranging import SOURCE_COUNT
from likeness.core.wiki.claims import AWAITING
from likeness.core.wiki.links import Target, with_target
from likeness.core.wiki.page import Page

COMMENT_MARK = re.compile(r"<!--|%%")
CODE_OR_ESCAPE = re.compile(r"\\.|(`+)(?!`).+?(?<!`)\1(?!`)")
TAGGED_QUOTE = re.compile(r'(?:"([^"]+)"|“([^“”]+)”)[\s.,]*(?=\[L[1-4][]:])')
PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
BLOCKS = MarkdownIt("commonmark", {"html": False}).disable("inline")


@dataclass
class Prepared:
    """`page` has passed the gate. Its footnotes are numbered, and `labels` has what each number stands for.

    A message has a number for each line that cites it.
    A link whose target is private leads to one of the `stand_ins` instead.
    """

    page: Page
    labels: dict[int, str] = field(default_factory=dict)
    definitions: dict[str, str] = field(default_factory=dict)
    stand_ins: dict[str, tuple[Target, Cleared]] = field(default_factory=dict)

    def source_of(self, first: int, last: int) -> str:
        return " ".join(self.page.lines[first - 1 : last])

    def notes_in(self, source: str) -> dict[int, str]:
        """The numbers of its footnotes, each with its label."""
        numbers = (int(mark) for mark in markup.footnote_labels(source) if mark.isdecimal() and len(mark) < 9)
        return {number: self.labels[number] for number in numbers if number in self.labels}


def prepare(page: Page, places: Places) -> Prepared:
    """Frontmatter, comments and the definitions of footnotes become blank lines."""
    prepared = Prepared(page)
    body = ["" if kind == "frontmatter" else line for line, kind in zip(page.lines, page.kinds, strict=True)]
    page = Page(page.name, _without_comments(body))
    page = _with_numbered_footnotes(_with_stand_ins(page, places, prepared), prepared)
    page = page.with_lines(_cleared_lines(page, places))
    lines = _for_a_reader(page, places)
    for number, line in page.numbered("footnote"):
        if (found := markup.FOOTNOTE_DEFINITION.match(line)) and (labels := prepared.notes_in(found[0])):
            end = number
            while end < len(lines) and page.kinds[end] == "text" and lines[end].startswith((" ", "\t")):
                end += 1
            words = " ".join(part.strip() for part in [line[found.end() :], *lines[number:end]])
            prepared.definitions |= dict.fromkeys(labels.values(), words)
            lines[number - 1 : end] = [""] * (end - number + 1)
    prepared.page = page.with_lines(lines)
    return prepared


def _for_a_reader(page: Page, places: Places) -> list[str]:
    """Without the names of stored files, a build's placeholder, or an item that only names a page kept back."""
    lines = list(page.lines)
    for number, line in page.numbered("text"):
        link = markup.WIKILINK.fullmatch(line[2:]) if line.startswith("- ") else None
        target = places.resolver.resolve(link[2], page.name) if link else None
        is_kept_back = target and target.page and not places.find(target)
        is_noise = is_kept_back or SOURCE_COUNT.fullmatch(line) or AWAITING.fullmatch(line)
        lines[number - 1] = "" if is_noise else _with_literal_quotes(line)
    for heading in page.outline:
        if heading.title == "Sources" and not "".join(lines[heading.line : page.section_end(heading)]).strip():
            lines[heading.line - 1] = ""
    return lines


def _with_literal_quotes(line: str) -> str:
    """Nothing in a quote is markup, but for a link that the user has put there."""
    for quote in reversed(list(TAGGED_QUOTE.finditer(markup.active(line)))) if "[L" in line else ():
        start, end = quote.span(quote.lastindex or 0)
        if not any(mark.search(quote[0]) for mark in (markup.WIKILINK, markup.MARKDOWN_LINK, markup.FOOTNOTE)):
            line = line[:start] + PUNCTUATION.sub(r"\\\g<0>", markup.unescape(line[start:end])) + line[end:]
    return line


def _without_comments(lines: list[str]) -> str:
    """Obsidian hides them, so their author does not expect a reader. One that is never closed is text."""
    text = "\n".join(lines)
    if not COMMENT_MARK.search(text):
        return text
    fences = (token.map for token in BLOCKS.parse(text) if token.type == "fence" and token.map)
    fenced = {number for start, end in fences for number in range(start, end)}
    live = "\n".join(
        " " * len(line) if number in fenced else CODE_OR_ESCAPE.sub(lambda code: " " * len(code[0]), line)
        for number, line in enumerate(lines)
    )
    last_closer, pieces, position = live.rfind("-->"), [], 0
    for mark in COMMENT_MARK.finditer(live):
        if mark.start() < position or (mark[0] == "<!--" and mark.end() > last_closer):
            continue
        closer = "%%" if mark[0] == "%%" else "-->"
        if (end := live.find(closer, mark.end())) >= 0:
            pieces += [text[position : mark.start()], "\n" * text.count("\n", mark.start(), end)]
            position = end + len(closer)
    return "".join([*pieces, text[position:]])


def _with_stand_ins(page: Page, places: Places, prepared: Prepared) -> Page:
    lines = list(page.lines)
    for link in reversed(page.links):
        if link.target and (name := places.clear_name(link.target)) != link.target:
            stand_in = f"masked-link-{len(prepared.stand_ins)}"
            prepared.stand_ins[stand_in] = places.resolver.follow(link), name
            lines[link.line - 1] = with_target(lines[link.line - 1], link, stand_in)
    return page.with_lines(lines)


def _with_numbered_footnotes(page: Page, prepared: Prepared) -> Page:
    """A message's label can look like a phone number or a key, and the gate would take it for one."""
    lines, numbers = list(page.lines), dict[tuple[str, int], int]()
    defined = {found[1] for line in lines if (found := markup.FOOTNOTE_DEFINITION.match(line))}
    for number, line in [*page.numbered("text", "heading"), *page.numbered("footnote")]:
        marks = list(markup.FOOTNOTE.finditer(markup.active(line))) if "[^" in line else []
        marks = [m for m in marks if m[1] in defined or m[1].isdecimal() or markup.MESSAGE_LABEL.fullmatch(m[1])]
        keys = [(mark[1], number if markup.MESSAGE_LABEL.fullmatch(mark[1]) else 0) for mark in marks]
        numbered = [(mark, numbers.setdefault(key, len(numbers) + 1)) for mark, key in zip(marks, keys, strict=True)]
        for mark, note in reversed(numbered):
            line = f"{line[: mark.start()]}[^{note}]{line[mark.end() :]}"
        lines[number - 1] = line
    prepared.labels = {note: label for (label, _), note in numbers.items()}
    return page.with_lines(lines)


def _cleared_lines(page: Page, places: Places) -> list[str]:
    """Where one mask takes the place of several lines, as of an address or a key, blank lines make up the count."""
    cleared = places.clear(page.text).split("\n")
    if len(cleared) == len(page.lines):
        return cleared
    lines: list[str] = []
    for _, _, old_end, start, end in SequenceMatcher(None, page.lines, cleared).get_opcodes():
        lines += cleared[start:end]
        lines += [""] * (old_end - len(lines))
    return lines
