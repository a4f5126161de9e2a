"""One fact may stand on several pages. What the user does to one of its lines reaches the others in the same change."""

from collections import defaultdict
from collections.abc import Sequence

from likeness.core.facts.fact import USER
from likeness.core.facts.kinds import OVERVIEW
from likeness.core.wiki import arranging, markup
from likeness.core.wiki.authorship import WRITTEN, Authorship, Entry
from likeness.core.wiki.claims import ClaimReader, claim_lines
from likeness.core.wiki.history import Edit
from likeness.core.wiki.layout import is_archived, is_candidate
from likeness.core.wiki.links import Resolver
from likeness.core.wiki.page import Page
from likeness.core.wiki.planning import Change


def of(authorship: Authorship, entries: Sequence[Entry]) -> list[Entry]:
    """The other unreviewed lines that tell the same."""
    keys, places = {entry.key for entry in entries if entry.rests_on}, {entry.place for entry in entries}
    others = (
        entry for entry in authorship.lines.values() if entry.status == "unreviewed" and entry.place not in places
    )
    return [entry for entry in others if entry.key in keys and entry.rests_on]


def echoes(authorship: Authorship, entries: Sequence[Entry]) -> list[Entry]:
    """The unreviewed lines of relations that say no more than one of these, as "Ada lives in Hull" and its quote."""
    leads: dict[str, tuple[str, ...]] = defaultdict(tuple)
    for entry in entries:
        if entry.quote and entry.statement and "relation" not in entry.extras:
            leads[entry.quote] += (entry.statement.casefold(),)
    relations = (e for e in authorship.lines.values() if e.status == "unreviewed" and "relation" in e.extras)
    return [entry for entry in relations if entry.statement.casefold().endswith(leads[entry.quote])]


def accept(edit: Edit, accepted: Sequence[Entry]) -> None:
    """The overview says who someone is now, so its lines stay free to change."""
    for copy in (
        copy for copy in (*of(edit.authorship, accepted), *echoes(edit.authorship, accepted)) if copy.page != OVERVIEW
    ):
        edit.authorship.put(copy.model_copy(update={"status": "accepted"}))


def withdraw(edit: Edit, rejected: Sequence[Entry]) -> None:
    """Take out the lines that rest on these. They are not rejected themselves, so they return if these do."""
    ids = {trace.id for entry in rejected for trace in entry.traces}
    keys = {entry.key for entry in rejected if entry.key}
    going = {
        place: entry
        for place, entry in edit.authorship.lines.items()
        if entry.status != "rejected"
        and (entry.key in keys or (entry.status == "unreviewed" and ids & {*entry.rests_on}))
    }
    for name in dict.fromkeys(entry.page for entry in going.values() if edit.exists(entry.page)):
        page = edit.read(name)
        here = [(line, e) for line, e in ClaimReader(edit.wiki, edit.authorship).lines(page) if e and e.place in going]
        page = arranging.without_lines(page, {line.first for line, _ in here})
        edit.write(name, arranging.tidied(edit.wiki, arranging.without_empty(page, {e.section for _, e in here})).text)
        for _, entry in here:
            edit.authorship.lines.pop(entry.place, None)
    if ids:
        remove_empty_pages(edit)


def reword(edit: Edit, entry: Entry, wording: str) -> None:
    """The copies take the user's words. Sentences that were written from the old words go."""
    wiki, text = edit.wiki, edit.wiki.gate.clear(markup.plain(wording))
    for copy in (copy for copy in of(edit.authorship, [entry]) if edit.exists(copy.page)):
        page = edit.read(copy.page)
        for line, found in ClaimReader(wiki, edit.authorship).lines(page):
            if found == copy:
                new = f"- {markup.escape(text)} [L2]" + "".join(f"[^{x}]" for x in markup.footnote_labels(line.source))
                edit.write(
                    copy.page, page.with_lines([*page.lines[: line.first - 1], new, *page.lines[line.last :]]).text
                )
                words = {"statement": text, "quote": "", "level": "L2", "marks": (wiki.words_mark(text, ""),)}
                edit.authorship.lines.pop(copy.place, None)
                edit.authorship.put(
                    copy.model_copy(update=words | {"fingerprint": wiki.fingerprint(new), "author": USER})
                )
    ids = {trace.id for trace in entry.traces}
    written = [
        e for e in edit.authorship.lines.values() if e.key != entry.key and WRITTEN in e.extras and ids & {*e.rests_on}
    ]
    withdraw(edit, [e for e in written if e.status == "unreviewed"])


def follow(edit: Edit, changes: Sequence[Change]) -> None:
    """Carry over what the user decided while looking at a plan."""
    added = [change for change in changes if change.action == "add" and change.entry.rests_on]
    for change in added:
        if change.decision != "reject" and change.edited not in (None, change.line):
            reword(edit, change.entry, change.edited or "")
    accept(
        edit, [change.entry for change in added if change.decision == "accept" and change.edited in (None, change.line)]
    )
    withdraw(edit, [change.entry for change in added if change.decision == "reject"])


def remove_empty_pages(edit: Edit) -> list[str]:
    """Pages that a build opened and on which nothing is left, with the "See also" lines that lead to them."""
    opened = [
        name
        for name, record in edit.authorship.pages.items()
        if record.created and edit.exists(name) and not (is_archived(name) or is_candidate(name) or record.verified)
    ]
    if not (empty := {name for name in opened if _is_bare(edit.read(name))}):
        return []
    resolver, offers = Resolver(edit.wiki, edit.all_pages()), []
    for page in [edit.read(name) for name in edit.all_pages() if name not in empty]:
        heading = page.heading("See also")
        for link in page.links:
            target, is_alone = resolver.follow(link).page, markup.WIKILINK.fullmatch(page.lines[link.line - 1][2:])
            if target in empty and is_alone and heading and heading.line < link.line <= page.section_end(heading):
                offers.append((page.name, link.line, target))
            else:
                empty.discard(target or "")
    for name in dict.fromkeys(name for name, _, _ in offers):
        lines = {line for page, line, target in offers if page == name and target in empty}
        edit.write(name, arranging.without_lines(edit.read(name), lines).text)
        if record := edit.authorship.pages.get(name):
            edit.authorship.pages[name] = record.model_copy(
                update={"linked": tuple(x for x in record.linked if x not in empty)}
            )
    for name in empty:
        edit.remove(name)
        del edit.authorship.pages[name]
    return sorted(empty)


def _is_bare(page: Page) -> bool:
    return (
        not claim_lines(page)
        and not page.numbered("verbatim", "frontmatter")
        and not any(link.embed for link in page.links)
    )
