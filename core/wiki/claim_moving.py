"""Move claims to another page or heading. They stay there through every build."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from likeness.core.base.errors import BadInput
from likeness.core.facts.kinds import PRIVATE_PAGE
from likeness.core.wiki import arranging, markup, repeated_lines, system_pages
from likeness.core.wiki.authorship import COPY, Entry
from likeness.core.wiki.candidates import with_block
from likeness.core.wiki.claim_review import Found, Outcome, find_claims, stood_for, take_off
from likeness.core.wiki.claims import APPARATUS, ClaimReader
from likeness.core.wiki.folder import WikiFolder
from likeness.core.wiki.history import Edit, editing
from likeness.core.wiki.index_page import update_index
from likeness.core.wiki.layout import is_archived
from likeness.core.wiki.links import Resolver, relinked
from likeness.core.wiki.moving import check_free
from likeness.core.wiki.page import Page
from likeness.core.wiki.persona_pages import PAGES
from likeness.core.wiki.templates import page_for


@dataclass(frozen=True)
class Destination:
    """With no `heading`, the top of the page. Either is made if it is not there."""

    page: str
    heading: str = ""

    def __str__(self) -> str:
        return f"{self.page} › {self.heading}" if self.heading else self.page


def destinations(wiki: WikiFolder) -> list[Destination]:
    """Every page and heading that takes claims, and the pages of a portrait that are not there yet."""
    found = []
    for page in map(wiki.read, wiki.pages(candidates=True)):
        titles = (h.title for h in page.outline if h.depth > 1 and h.title != wiki.layout.content_heading)
        found += [Destination(page.name, title) for title in ("", *titles) if title.casefold() not in APPARATUS]
    unused = PAGES.keys() - wiki.authorship().pages.keys() if wiki.layout.is_persona else ()
    return list(dict.fromkeys([*found, *(Destination(name) for name in PAGES if name in unused)]))


def move_claims(wiki: WikiFolder, claim_ids: Iterable[str], to: Destination) -> Outcome:
    """They keep their authors and citations, and count as accepted. A fact that is there already stands only once."""
    with editing(wiki, "move") as edit:
        found = find_claims(edit, claim_ids)
        heading = _opened(edit, to)
        found = [item for item in found if (item.page, item.line.section.casefold()) != (to.page, heading.casefold())]
        if not found:
            raise BadInput(f"That stands under {to} already.", hint="Choose another page or heading.")
        twins = _twins_on(edit, to.page, found)
        entries = [item.entry for item in (*found, *twins) if item.entry]
        notes = own_footnotes(edit, found)
        replaced, is_private = stood_for(edit, found), wiki.layout.is_persona and to.page == PRIVATE_PAGE
        for entry in replaced:
            edit.authorship.lines.pop(entry.place, None)
            edit.authorship.put(
                entry.model_copy(update={"page": to.page, "extras": {} if is_private else entry.extras})
            )
        take_off(edit, [*found, *twins], keeping=(to.page, heading.casefold()))
        for entry in entries:
            edit.authorship.lines.pop(entry.place, None)
        lines = _rehoused(edit, [*found, *twins], Destination(to.page, heading))
        page = with_block(edit, edit.read(to.page), heading, list(lines))
        edit.write(to.page, arranging.tidied(wiki, with_notes(page, notes)).text)
        if is_private:
            repeated_lines.withdraw(edit, [*entries, *replaced])
        for entry in filter(None, lines.values()):
            edit.authorship.put(entry)
        repeated_lines.accept(edit, entries)
        if wiki.layout.is_persona:
            repeated_lines.remove_empty_pages(edit)
        update_index(edit)
        system_pages.count_evidence(edit)
    return Outcome(len(found), edit.revision)


def own_footnotes(edit: Edit, found: Sequence[Found]) -> list[str]:
    """The user's own notes on these lines. Those that cite a message are written anew wherever they are needed."""
    labels = {(item.page, label) for item in found for label in markup.footnote_labels(item.line.source)}
    return [
        line
        for name in dict.fromkeys(item.page for item in found)
        for _, line in edit.read(name).numbered("footnote")
        if (note := markup.FOOTNOTE_DEFINITION.match(line))
        and (name, note[1]) in labels
        and not markup.MESSAGE_LABEL.fullmatch(note[1])
    ]


def with_notes(page: Page, notes: Sequence[str]) -> Page:
    new = [note for note in notes if note not in page.lines]
    return arranging.insert_after(page, len(page.lines) - 1, new) if new else page


def _opened(edit: Edit, to: Destination) -> str:
    """Make the page if need be. Returns the heading as the page spells it."""
    layout, heading = edit.wiki.layout, markup.flatten(to.heading)
    if layout.is_system(to.page) or is_archived(to.page) or heading.casefold() in APPARATUS:
        raise BadInput(f"Claims cannot stand under {to}.", hint="Choose a page and a heading that hold content.")
    if not edit.exists(to.page):
        check_free(edit, to.page)
        known = PAGES.get(to.page) if layout.is_persona else None
        edit.write(to.page, page_for(layout, to.page, known.title if known else ""))
        edit.authorship.pages.pop(to.page, None)
    there = edit.read(to.page).heading(heading)
    return "" if heading.casefold() == layout.content_heading.casefold() else there.title if there else heading


def _identity(wiki: WikiFolder, item: Found) -> str:
    return item.entry.key if item.entry and item.entry.key else wiki.fingerprint(item.line.source)


def _twins_on(edit: Edit, name: str, found: Sequence[Found]) -> list[Found]:
    """The lines of the page that tell the same as one of these."""
    moving = {item.line.first for item in found if item.page == name}
    same = {_identity(edit.wiki, item) for item in found}
    there = (Found(name, *pair) for pair in ClaimReader(edit.wiki, edit.authorship).lines(edit.read(name)))
    return [item for item in there if item.line.first not in moving and _identity(edit.wiki, item) in same]


def _rehoused(edit: Edit, found: Sequence[Found], to: Destination) -> dict[str, Entry | None]:
    """Each line as it will stand, with its entry. Of a fact's several lines, its own is preferred to a copy."""
    wiki, resolver = edit.wiki, Resolver(edit.wiki, edit.all_pages())
    by_fact: dict[str, list[Found]] = {}
    for item in found:
        by_fact.setdefault(_identity(wiki, item), []).append(item)
    lines: dict[str, Entry | None] = {}
    for same in by_fact.values():
        name, line, entry = min(same, key=lambda item: item.entry is not None and COPY in item.entry.extras)
        source = relinked(line.source, name, to.page, {}, resolver, resolver).strip()
        source = source if re.match(r"[-*+]\s", source) else f"- {markup.BULLET.sub('', source, count=1)}"
        left = (page for item in same if item.entry for page in (*item.entry.moved_from, item.entry.page))
        place = {"page": to.page, "section": to.heading, "moved_from": tuple(dict.fromkeys(left))}
        moved = place | {"fingerprint": wiki.fingerprint(source), "status": "accepted"}
        lines[source] = entry.model_copy(update=moved) if entry else None
    return lines
