"""The pages in which a wiki keeps its own books: the log, and the count of evidence."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from likeness.core.wiki import markup
from likeness.core.wiki.arranging import insert_after
from likeness.core.wiki.claims import claim_lines
from likeness.core.wiki.history import Edit
from likeness.core.wiki.layout import is_archived, is_candidate
from likeness.core.wiki.page import Page
from likeness.core.wiki.templates import SYSTEM_PAGES, core_page

EVIDENCE_ROW = re.compile(r"\|[^|]+(?:\|\s*\d+\s*){4}\|\s*")


def add_missing_pages(edit: Edit) -> None:
    """The pages that a persona's wiki always has. One that the user renamed is not missing."""
    layout = edit.wiki.layout
    for name in layout.core_pages:
        record = edit.authorship.pages.get(name)
        if not edit.exists(name) and not (record and record.moved_to):
            edit.write(name, core_page(layout, name, edit.wiki.evidence.persona_name))
    for name, text in SYSTEM_PAGES.items():
        if layout.is_persona and not edit.exists(name):
            edit.write(name, text)


def log(edit: Edit, action: str, subject: str, pages: Sequence[str] = (), details: Sequence[str] = ()) -> None:
    """`subject` and `details` are plain text. A changelog's row names the pages, and has no room for details."""
    when, style, clear = datetime.now(), edit.wiki.layout.log, edit.wiki.gate.clear
    subject = markup.escape(clear(subject))
    if style == "changelog":
        row = f"| {when:%Y-%m-%d} | {markup.escape(', '.join(pages))} | {action} | {subject} |"
        _append_row(edit, "_changelog", row)
        return
    name, stamp = (f"log/{when:%Y%m%d}", f"{when:%H:%M}") if style == "daily" else ("log", f"{when:%Y-%m-%d}")
    heading = f"# {when:%Y-%m-%d}\n" if style == "daily" else "# Log\n"
    page = edit.read(name) if edit.exists(name) else Page(name, heading)
    bullets = [f"- {markup.escape(clear(detail))}" for detail in details or pages]
    entry = [f"## [{stamp}] {action} | {subject}", *([""] if bullets else []), *bullets]
    edit.write(name, insert_after(page, page.last_filled(len(page.lines)), entry).text)


def evidence_counts(page: Page) -> dict[str, int]:
    counts = Counter(level for line in claim_lines(page) for level in markup.tags_of(line.source))
    return {level: counts[level] for level in markup.LEVELS}


def count_evidence(edit: Edit) -> None:
    """Rewrite the rows of `_evidence`, and nothing around them."""
    layout = edit.wiki.layout
    if not layout.is_persona or not edit.exists("_evidence"):
        return
    names = [n for n in edit.all_pages() if not (layout.is_system(n) or is_archived(n) or is_candidate(n))]
    order = {name: n for n, name in enumerate(layout.core_pages)}
    names.sort(key=lambda name: (order.get(name, len(order)), name))
    counts = {name: evidence_counts(edit.read(name)).values() for name in names}
    rows = [f"| {name} | {' | '.join(map(str, found))} |" for name, found in counts.items() if any(found)]
    kept = [line for line in edit.read("_evidence").lines if not EVIDENCE_ROW.fullmatch(line)]
    edit.write("_evidence", _with_rows(Page("_evidence", "\n".join(kept)), rows))


def _append_row(edit: Edit, name: str, row: str) -> None:
    edit.write(name, _with_rows(edit.read(name) if edit.exists(name) else Page(name, SYSTEM_PAGES[name]), [row]))


def _with_rows(page: Page, rows: list[str]) -> str:
    table = [number for number, line in page.numbered("text") if line.startswith("|")]
    if not table:
        head = SYSTEM_PAGES[page.name].strip().split("\n")[-2:]
        return insert_after(page, page.last_filled(len(page.lines)), [*head, *rows]).text
    return "\n".join([*page.lines[: table[-1]], *rows, *page.lines[table[-1] :]])
