"""What a wiki's schema page allows and asks for."""

import re
from collections.abc import Iterable

from likeness.core.privacy.cleared import Cleared
from likeness.core.wiki.arranging import insert_after, with_list_items
from likeness.core.wiki.folder import WikiFolder
from likeness.core.wiki.page import Heading, Page
from likeness.core.wiki.templates import SCHEMA

EARLIER_SCHEMA_LINES = ("- A subject that keeps coming up earns a page of its own. It starts as a candidate.",)
TAG_WORD = re.compile(r"#?([\w/-]+)")
PREFIX = re.compile(r"\s*(?:[-*+|]|\d+\.)\s*")


def own_rules(wiki: WikiFolder) -> Cleared:
    """The lines that the user added to a persona's schema page, for a model."""
    name, stock = wiki.layout.schema_page, {*SCHEMA.splitlines(), *EARLIER_SCHEMA_LINES}
    lines = wiki.read(name).lines if wiki.exists(name) else []
    return wiki.gate.clear("\n".join(x for x in lines if x.strip() and x not in stock and not x.startswith(("#", ">"))))


def allowed_tags(schema: Page) -> set[str] | None:
    """In lower case. None if the schema has no heading for tags, and so no rule about them."""
    headings = _tag_headings(schema)
    lines = (line for heading in headings for line in schema.lines[heading.line : schema.section_end(heading)])
    return {tag.casefold() for line in lines for tag in _tags_in(line)} if headings else None


def usable_tags(wiki: WikiFolder, tags: Iterable[str]) -> list[str]:
    """Those of the tags that the wiki's schema allows."""
    name = wiki.layout.schema_page
    allowed = allowed_tags(wiki.read(name)) if wiki.exists(name) else None
    return [tag for tag in tags if allowed is None or tag in allowed]


def with_tags(schema: Page, tags: Iterable[str]) -> Page:
    known = allowed_tags(schema) or set()
    items = [f"- `{tag}`" for tag in sorted(set(tags)) if tag.casefold() not in known and not set(tag) & set("`\n")]
    if not items or not (headings := _tag_headings(schema)):
        return with_list_items(schema, "Tags", items)
    heading = headings[0]
    listed = [n for n in range(heading.line, schema.section_end(heading)) if PREFIX.match(schema.lines[n])]
    return insert_after(schema, listed[-1] + 1 if listed else schema.section_end(heading), items)


def _tag_headings(schema: Page) -> list[Heading]:
    return [h for h in schema.outline if h.depth > 1 and re.search(r"(?i)\btags?\b|taxonomy|标签", h.title)]


def _tags_in(line: str) -> list[str]:
    """People write `- a, b`, `- Group: a, b`, `- a: what it means`, or put each tag in backticks."""
    if marked := re.findall(r"`#?([^`]+)`", line):
        return [tag.strip() for group in marked for tag in group.split(",")]
    parts = re.split(r"[:：|]| [-–—] ", PREFIX.sub("", line.replace("**", ""), count=1))
    groups = (
        [TAG_WORD.fullmatch(piece.strip()) for piece in re.split(r"[,，、]", part) if piece.strip()] for part in parts
    )
    return [found[1] for group in groups if all(group) for found in group if found]
