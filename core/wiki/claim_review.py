"""The user's word on claims that are on the pages already. However many it is about, it is one revision."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from likeness.core.base.errors import BadInput, NotFound
from likeness.core.wiki import arranging, markup, repeated_lines, system_pages
from likeness.core.wiki.authorship import Entry
from likeness.core.wiki.claims import Claim, ClaimLine, ClaimReader
from likeness.core.wiki.folder import WikiFolder
from likeness.core.wiki.history import Edit, editing
from likeness.core.wiki.verdicts import review_of


class Found(NamedTuple):
    page: str
    line: ClaimLine
    entry: Entry | None


@dataclass(frozen=True)
class Outcome:
    """How many claims it changed. Undoing `revision` takes all of it back; it is None if nothing changed."""

    claims: int
    revision: int | None
    rejected: Sequence[Claim] = ()


def accept_claims(wiki: WikiFolder, claim_ids: Iterable[str], *, missing_ok: bool = False) -> Outcome:
    """From now on no build changes them. Only those count that had been unreviewed."""
    with editing(wiki, "accept") as edit:
        found = find_claims(edit, claim_ids, missing_ok=missing_ok)
        entries = [entry for _, _, entry in found if entry and entry.status == "unreviewed"]
        repeated_lines.accept(edit, entries)
        for entry in entries:
            edit.authorship.put(entry.model_copy(update={"status": "accepted"}))
    return Outcome(len(entries), edit.revision)


def reject_claims(wiki: WikiFolder, claim_ids: Iterable[str], *, missing_ok: bool = False) -> Outcome:
    """Take them off their pages. No build brings them back; the history keeps them."""
    with editing(wiki, "reject") as edit:
        found = find_claims(edit, claim_ids, missing_ok=missing_ok)
        reader = ClaimReader(wiki, edit.authorship)
        claims = [reader.claim(*item) for item in found]
        replaced = stood_for(edit, found)
        take_off(edit, found)
        entries = [entry for _, _, entry in found if entry]
        for entry in (*entries, *replaced):
            edit.authorship.put(entry.tombstone())
        repeated_lines.withdraw(edit, [*entries, *replaced])
        system_pages.count_evidence(edit)
    return Outcome(len(found), edit.revision, claims)


def edit_claim(wiki: WikiFolder, claim_id: str, wording: str) -> Outcome:
    """The line becomes the user's. It keeps its footnotes, and its tag unless the quote is gone."""
    require_wording(wording)
    with editing(wiki, "edit") as edit:
        name, line, entry = find_claims(edit, [claim_id])[-1]
        page, new = edit.read(name), markup.reworded(line.source, wording)
        if entry and wiki.fingerprint(new) == entry.fingerprint:
            edit.authorship.put(entry.model_copy(update={"status": "accepted"}))
        else:
            page = page.with_lines([*page.lines[: line.first - 1], new, *page.lines[line.last :]])
            edit.write(name, arranging.tidied(wiki, page).text)
            if entry:
                edit.authorship.put(entry.tombstone(reworded=True))
                repeated_lines.reword(edit, entry, wording)
            system_pages.count_evidence(edit)
    return Outcome(1, edit.revision)


def require_wording(wording: str) -> None:
    if not wording.strip():
        raise BadInput("The new wording is empty.", hint="To take a claim out, reject it.")


def find_claims(edit: Edit, claim_ids: Iterable[str], *, missing_ok: bool = False) -> list[Found]:
    """In page order. With `missing_ok`, one that an earlier decision took along is passed over."""
    wiki, wanted = edit.wiki, set(claim_ids)
    reader = ClaimReader(wiki, edit.authorship)
    lines = (Found(name, *pair) for name in wiki.pages(candidates=True) for pair in reader.lines(edit.read(name)))
    found = [(key, item) for item in lines if (key := reader.identity(item.page, item.line)) in wanted]
    if not missing_ok and (missing := sorted(wanted - {key for key, _ in found})):
        raise NotFound(f"There is no claim {missing[0]}.", hint="List them with `likeness wiki claims`.")
    return [item for _, item in found]


def stood_for(edit: Edit, found: Sequence[Found]) -> list[Entry]:
    """The generated lines that the user's own lines among these were reworded from."""
    own = {(item.page, item.line.first) for item in found if not item.entry}
    return [entry for entry, claim in review_of(edit.wiki).reworded if (claim.page, claim.line) in own] if own else []


def take_off(edit: Edit, found: Sequence[Found], *, keeping: tuple[str, str] = ("", "")) -> None:
    """With the headings that are left empty, but for the page and heading in `keeping`."""
    for name in dict.fromkeys(item.page for item in found):
        here = [item.line for item in found if item.page == name]
        numbers = {number for line in here for number in range(line.first, line.last + 1)}
        sections = {line.section for line in here if (name, line.section.casefold()) != keeping}
        page = arranging.without_empty(arranging.without_lines(edit.read(name), numbers), sections)
        edit.write(name, arranging.tidied(edit.wiki, page).text)
