"""Rules about a wiki's shape: its folders, and its pages' frontmatter, size and age."""

import re
from collections.abc import Iterator
from datetime import date
from difflib import SequenceMatcher
from itertools import combinations

from likeness.core.language.words import content_words
from likeness.core.wiki import fields
from likeness.core.wiki.claims import AWAITING
from likeness.core.wiki.layout import is_candidate
from likeness.core.wiki.lint.registry import Hit, Inspection, rule
from likeness.core.wiki.page import SCHEME, Page
from likeness.core.wiki.page_status import STALE_AFTER_DAYS, last_updated
from likeness.core.wiki.schema import allowed_tags

SHORTEST_PAGE = 100
MOST_WORDS = 1200
CANDIDATE_DAYS = 30
ALIKE_TITLES = 0.95
ALIKE_TEXTS = 0.8


@rule("error", "research")
def missing_path(seen: Inspection) -> Iterator[Hit]:
    """A file or folder that the layout requires is missing."""
    for path in seen.layout.required:
        if not (seen.wiki.base / path).exists():
            yield Hit(f"{path} is missing.")


@rule("error", "research")
def missing_frontmatter(seen: Inspection) -> Iterator[Hit]:
    """A page lacks a field that the layout requires."""
    for page in seen.pages:
        missing = [name for name in seen.layout.required_fields if page.frontmatter.get(name) in (None, "")]
        if missing and fields.parse(page.lines) is not None:
            yield Hit(f"Its frontmatter lacks {', '.join(missing)}.", page.name, 1)


@rule("error")
def invalid_frontmatter(seen: Inspection) -> Iterator[Hit]:
    """A page's frontmatter is not valid YAML."""
    for page in seen.with_candidates:
        if fields.parse(page.lines) is None:
            yield Hit("Its frontmatter is not valid YAML.", page.name, 1)


@rule("warning", "schema")
def invalid_field(seen: Inspection) -> Iterator[Hit]:
    """A date is not YYYY-MM-DD, or a type is not one of the layout's."""
    for page in seen.pages:
        for name in ("created", "updated"):
            if (value := page.frontmatter.get(name)) and str(value) != str(fields.as_date(value)):
                yield Hit(f"{name} is not a date such as 2024-03-14.", page.name, fields.field_line(page.lines, name))
        if (kind := page.frontmatter.get("type")) and str(kind) not in seen.layout.type_folders:
            kinds = ", ".join(seen.layout.type_folders)
            yield Hit(f"Its type is none of {kinds}.", page.name, fields.field_line(page.lines, "type"))


@rule("warning", "research")
def unknown_tag(seen: Inspection) -> Iterator[Hit]:
    """A tag is not in the schema."""
    schema = seen.system_page(seen.layout.schema_page)
    if not schema or (allowed := allowed_tags(schema)) is None:
        return
    for page in seen.pages:
        for tag in fields.as_list(page.frontmatter.get("tags")):
            if tag.lstrip("#").casefold() not in allowed:
                yield Hit(f"The tag {tag} is not in the schema.", page.name, fields.field_line(page.lines, "tags"))


@rule("warning", "research")
def missing_source_file(seen: Inspection) -> Iterator[Hit]:
    """A path under `sources` in the frontmatter does not exist."""
    for page in seen.pages:
        for item in fields.as_list(page.frontmatter.get("sources")):
            is_path = "/" in item or re.search(r"\.\w{2,4}$", item)
            if is_path and not SCHEME.match(item) and seen.source_target(item).kind == "missing":
                yield Hit(f"Its source {item} does not exist.", page.name, fields.field_line(page.lines, "sources"))


@rule("warning")
def empty_page(seen: Inspection) -> Iterator[Hit]:
    """A page has under 100 characters, or still awaits its data."""
    for page in seen.pages:
        waiting = next((number for number, line in page.numbered("text") if AWAITING.search(line)), 0)
        if waiting or len(page.body.strip()) < SHORTEST_PAGE:
            yield Hit("It has no content yet." if waiting else "It has next to no content.", page.name, waiting)


@rule("warning")
def oversized_page(seen: Inspection) -> Iterator[Hit]:
    """A page has more than 1,200 words."""
    for page in seen.pages:
        if page.word_count > MOST_WORDS:
            yield Hit(f"It has {page.word_count:,} words; split it at about {MOST_WORDS:,}.", page.name)


@rule("warning", "research")
def stale_page(seen: Inspection) -> Iterator[Hit]:
    """A page has not been updated for 90 days."""
    for page in seen.pages:
        if (age := (date.today() - last_updated(seen.wiki, page)).days) > STALE_AFTER_DAYS:
            yield Hit(f"It was last updated {age:,} days ago.", page.name, fields.field_line(page.lines, "updated"))


@rule("warning")
def stale_candidate(seen: Inspection) -> Iterator[Hit]:
    """A candidate has waited for 30 days."""
    for page in (page for page in seen.with_candidates if is_candidate(page.name)):
        record = seen.authorship.pages.get(page.name)
        since = fields.as_date(record and record.created) or last_updated(seen.wiki, page)
        if (age := (date.today() - since).days) > CANDIDATE_DAYS:
            yield Hit(f"It has waited {age:,} days; promote, merge or discard it.", page.name)


@rule("warning")
def duplicate_page(seen: Inspection) -> Iterator[Hit]:
    """Two pages have nearly the same title and nearly the same words."""
    for first, second in near_duplicates(seen.pages):
        yield Hit(f"It nearly repeats {first.name}.", second.name)


def near_duplicates(pages: list[Page]) -> Iterator[tuple[Page, Page]]:
    titles = {page.name: re.sub(r"^(?:the|an?) |[\W_]+", " ", page.title.casefold()).strip() for page in pages}
    groups: dict[tuple[str, ...], list[Page]] = {}
    for page in pages:  # Titles with different numbers name different things.
        groups.setdefault((titles[page.name][:2], *re.findall(r"\d+", titles[page.name])), []).append(page)
    for first, second in (pair for group in groups.values() for pair in combinations(group, 2)):
        alike = SequenceMatcher(None, titles[first.name], titles[second.name])
        if alike.quick_ratio() >= ALIKE_TITLES and alike.ratio() >= ALIKE_TITLES:
            ours, theirs = (set(content_words(page.body[:4096])) for page in (first, second))
            if len(ours & theirs) >= ALIKE_TEXTS * min(len(ours), len(theirs)):
                yield first, second
