"""Looking back: a page's earlier versions, what a revision changed, and undoing it."""

from dataclasses import dataclass
from difflib import SequenceMatcher, unified_diff

from likeness.core.base.decoding import decode
from likeness.core.base.errors import NotFound
from likeness.core.wiki import arranging, system_pages
from likeness.core.wiki.encoding import with_text
from likeness.core.wiki.folder import WikiFolder
from likeness.core.wiki.history import Edit, Revision, Side, Stored, editing, stored_revisions

UNDOABLE = ("build", "add", "compile", "repair")


@dataclass(frozen=True)
class Undone:
    revisions: list[int]
    pages: list[str]


def history(wiki: WikiFolder, page: str | None = None) -> list[Revision]:
    """Newest first. A page's history reaches back through its earlier names."""
    revisions = [stored.revision() for stored in reversed(stored_revisions(wiki))]
    if page is None:
        return revisions
    names = _names_of(wiki, page)
    return [revision for revision in revisions if not names.isdisjoint(revision.pages)]


def latest(wiki: WikiFolder, page: str | None = None) -> int:
    for revision in history(wiki, page):
        if revision.pages:
            return revision.number
    raise NotFound(f"{page or 'The wiki'} has no history yet.", hint="Changes made through Likeness are recorded.")


def text_at(wiki: WikiFolder, page: str, number: int, side: Side = "after") -> str | None:
    """The page as that revision left it, or found it; None if it was not there."""
    stored = stored_revision(wiki, number)
    files, names = stored.revision().files, _names_of(wiki, page)
    positions = [n for n, path in enumerate(files) if path.removesuffix(".md") in names]
    if not positions:
        raise NotFound(f"Revision {number} did not change {page}.", hint=f"See `likeness wiki history {page}`.")
    return next((decode(data) for n in positions if (data := stored.copy(n, side)) is not None), None)


def diff(wiki: WikiFolder, number: int, page: str | None = None) -> str:
    """What the revision changed, as a unified diff."""
    names = [page] if page else stored_revision(wiki, number).revision().pages
    lines: list[str] = []
    for name in names:
        before, after = (text_at(wiki, name, number, side) or "" for side in ("before", "after"))
        lines += unified_diff(before.split("\n"), after.split("\n"), f"a/{name}.md", f"b/{name}.md", lineterm="")
    return "\n".join(lines)


def restore(wiki: WikiFolder, page: str, number: int, side: Side = "after") -> None:
    """Put that version back, as a new revision. For one that deleted the page, that is the page as it was deleted."""
    text = text_at(wiki, page, number, side) or text_at(wiki, page, number, "before" if side == "after" else "after")
    with editing(wiki, "restore") as edit:
        edit.write(page, text or "")
        system_pages.count_evidence(edit)


def undo(wiki: WikiFolder, number: int | None = None) -> Undone:
    """Take back a whole build: the last one, or that of the given revision, which may be any change.

    What the user has written since stays. Lines that are taken back are not rejected: the next build may write them.
    """
    with editing(wiki, "undo") as edit:
        stored = [found for found in reversed(stored_revisions(wiki)) if not found.revision().undone]
        revisions = [found.revision() for found in stored]
        chosen = next((r for r in revisions if (r.number == number if number else r.action in UNDOABLE)), None)
        if not chosen:
            problem = f"Revision {number} is not there to undo." if number else "There is no build to undo."
            raise NotFound(problem, hint="See `likeness wiki history`.")
        batch = [(found, r) for found, r in zip(stored, revisions, strict=True) if r.batch == chosen.batch]
        for found, revision in batch:
            _take_back(edit, found, revision)
        system_pages.count_evidence(edit)
        pages = [path[:-3] for path in edit.changed() if path.endswith(".md")]
    mark_undone(wiki, chosen.batch)
    return Undone([revision.number for _, revision in batch], pages)


def mark_undone(wiki: WikiFolder, batch: str) -> None:
    for stored in stored_revisions(wiki):
        if (revision := stored.revision()).batch == batch:
            stored.keep(revision.model_copy(update={"undone": True}))


def _take_back(edit: Edit, stored: Stored, revision: Revision) -> None:
    written, replaced = stored.authorship("after"), stored.authorship("before")
    decided = {
        p: e for p, e in edit.authorship.lines.items() if p in written.lines and e.status != written.lines[p].status
    }
    accepted = {entry.fingerprint for entry in decided.values() if entry.status == "accepted"}
    for position, path in enumerate(revision.files):
        before, after, current = stored.copy(position, "before"), stored.copy(position, "after"), edit.data(path)
        is_page = path.endswith(".md") and not path.startswith(".")
        holds_accepted = any(entry.page == path[:-3] and entry.status == "accepted" for entry in decided.values())
        if (current == after and not holds_accepted) or not is_page:
            edit.put(path, before)
        elif current is not None and after is not None:
            old = decode(before).split("\n") if before is not None else _frame(edit, path[:-3], decode(after), stored)
            new = decode(after).split("\n")
            stays = {line for line in new if accepted and edit.wiki.fingerprint(line) in accepted}
            edit.put(path, with_text(current, "\n".join(_reversed(old, new, decode(current).split("\n"), stays))))
            edit.write(path[:-3], arranging.tidied(edit.wiki, edit.read(path[:-3])).text)
    edit.authorship.exchange(written, replaced)
    edit.authorship.lines |= decided


def _frame(edit: Edit, page: str, text: str, stored: Stored) -> list[str]:
    """A page that the build opened, and that the user has written on since, loses only the build's claims."""
    written = {entry.fingerprint for entry in stored.authorship("after").lines.values() if entry.page == page}
    return [line for line in text.split("\n") if edit.wiki.fingerprint(line) not in written]


def _reversed(old: list[str], new: list[str], current: list[str], stays: set[str]) -> list[str]:
    """`current` without what `new` added to `old`, and with what it removed."""
    now_at = {
        a + n: b + n
        for a, b, size in SequenceMatcher(None, new, current, False).get_matching_blocks()
        for n in range(size)
    }
    gone: set[int] = set()
    back: dict[int, list[str]] = {}
    for tag, old_start, old_end, start, end in SequenceMatcher(None, old, new, False).get_opcodes():
        if tag == "equal":
            continue
        places = [now_at[n] for n in range(start, end) if n in now_at]
        untouched = len(places) == end - start and (not places or places[-1] - places[0] < len(places))
        whole = untouched and stays.isdisjoint(new[start:end])
        gone |= {
            n for n in places if whole or (current[n].strip() and current[n][0] != "#" and current[n] not in stays)
        }
        anchor = next((now_at[n] + 1 for n in range(start - 1, -1, -1) if n in now_at), 0)
        back.setdefault(anchor, []).extend(old[old_start:old_end])
    lines = [[*back.get(n, []), *([] if n in gone else [line])] for n, line in enumerate(current)]
    return [line for group in [*lines, back.get(len(current), [])] for line in group]


def stored_revision(wiki: WikiFolder, number: int) -> Stored:
    for stored in stored_revisions(wiki):
        if int(stored.folder.name) == number:
            return stored
    raise NotFound(f"There is no revision {number}.", hint="See `likeness wiki history`.")


def _names_of(wiki: WikiFolder, page: str) -> set[str]:
    moves = {name: record.moved_to for name, record in wiki.authorship().pages.items() if record.renamed}
    names = {page}
    while earlier := {name for name, target in moves.items() if target in names} - names:
        names |= earlier
    return names
