"""The user's word on claims that are on the pages already."""

from collections.abc import Iterable

from likeness.core.base.errors import BadInput, NotFound
from likeness.core.wiki import arranging, markup, repeated_lines, system_pages
from likeness.core.wiki.authorship import Entry
from likeness.core.wiki.claims import ClaimLine, ClaimReader
from likeness.core.wiki.folder import WikiFolder
from likeness.core.wiki.history import Edit, editing

Found = tuple[str, ClaimLine, Entry | None]


def accept_claims(wiki: WikiFolder, claim_ids: Iterable[str]) -> int:
    """From now on no build changes them. Returns how many had been unreviewed."""
    with editing(wiki, "accept") as edit:
        entries = [entry for _, _, entry in _find(edit, claim_ids) if entry and entry.status == "unreviewed"]
        repeated_lines.accept(edit, entries)
        for entry in entries:
            edit.authorship.put(entry.model_copy(update={"status": "accepted"}))
    return len(entries)


def reject_claims(wiki: WikiFolder, claim_ids: Iterable[str]) -> int:
    """Take them off their pages. No build brings them back; the history keeps them."""
    with editing(wiki, "reject") as edit:
        found = _find(edit, claim_ids)
        for name in dict.fromkeys(name for name, _, _ in found):
            here = [(line, entry) for page, line, entry in found if page == name]
            numbers = {number for line, _ in here for number in range(line.first, line.last + 1)}
            page = arranging.without_lines(edit.read(name), numbers)
            page = arranging.without_empty(page, {entry.section for _, entry in here if entry})
            edit.write(name, arranging.tidied(wiki, page).text)
        for _, _, entry in found:
            if entry:
                edit.authorship.put(entry.tombstone())
        repeated_lines.withdraw(edit, [entry for _, _, entry in found if entry])
        system_pages.count_evidence(edit)
    return len(found)


def edit_claim(wiki: WikiFolder, claim_id: str, wording: str) -> None:
    """The line becomes the user's. It keeps its footnotes, and its tag unless the quote is gone."""
    if not wording.strip():
        raise BadInput("The new wording is empty.", hint="To take a claim out, reject it.")
    with editing(wiki, "edit") as edit:
        [(name, line, entry)] = _find(edit, [claim_id])
        page, new = edit.read(name), markup.reworded(line.source, wording)
        if entry and wiki.fingerprint(new) == entry.fingerprint:
            edit.authorship.put(entry.model_copy(update={"status": "accepted"}))
            return
        if entry:
            edit.authorship.put(entry.tombstone(reworded=True))
        page = page.with_lines([*page.lines[: line.first - 1], new, *page.lines[line.last :]])
        edit.write(name, arranging.tidied(wiki, page).text)
        if entry:
            repeated_lines.reword(edit, entry, wording)
        system_pages.count_evidence(edit)


def _find(edit: Edit, claim_ids: Iterable[str]) -> list[Found]:
    wiki, wanted = edit.wiki, set(claim_ids)
    reader = ClaimReader(wiki, edit.authorship)
    lines = ((name, *pair) for name in wiki.pages(candidates=True) for pair in reader.lines(edit.read(name)))
    found = {key: item for item in lines if (key := reader.identity(item[0], item[1])) in wanted}
    if missing := sorted(wanted - found.keys()):
        raise NotFound(f"There is no claim {missing[0]}.", hint="List them with `likeness wiki claims`.")
    return list(found.values())
