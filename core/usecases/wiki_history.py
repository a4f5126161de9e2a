"""Look back at a wiki's changes, put an earlier page back, or undo a change."""

from collections.abc import Iterable
from dataclasses import dataclass

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import NotFound
from likeness.core.base.text import counted
from likeness.core.graph.edits import BATCH, Correction, load_corrections
from likeness.core.privacy.cleared import Cleared
from likeness.core.usecases.graph_corrections import undo_correction
from likeness.core.usecases.wikis import Subject, Wiki, opened_wiki
from likeness.core.wiki import versions
from likeness.core.wiki.contradictions import PAGE as CONTRADICTIONS
from likeness.core.wiki.history import Revision, Side, stored_revisions
from likeness.core.wiki.revision_claims import claims_changed
from likeness.core.wiki.versions import Undone

__all__ = [
    "Described",
    "Revision",
    "Side",
    "Undone",
    "count_claims",
    "describe_revision",
    "list_revisions",
    "plan_undo",
    "restore_page",
    "revision_diff",
    "undo_revision",
]

BY_HAND = (
    *("accept", "reject", "edit", "create", "rename", "delete", "promote"),
    *("merge", "archive", "recover", "verify", "resolve", "restore", "move", "merge-claims"),
)
"""The changes that can be taken back one at a time. Those made by forgetting are not among them."""
CLAIM_VERBS = {"accept": "Accepted", "reject": "Rejected", "move": "Moved", "merge-claims": "Merged"}
PAGE_VERBS = {
    "build": "Updated",
    "add": "Added a source to",
    "compile": "Tidied",
    "repair": "Repaired",
    "edit": "Edited",
    "create": "Created",
    "rename": "Renamed",
    "delete": "Deleted",
    "promote": "Kept",
    "merge": "Joined",
    "archive": "Archived",
    "recover": "Brought back",
    "verify": "Vouched for",
    "restore": "Restored",
    "resolve": "Resolved one of the",
}


@dataclass(frozen=True)
class Described:
    """`what` is a sentence without its full stop. `claims` are those that it was about, each after its page."""

    revision: Revision
    what: str
    claims: list[tuple[str, Cleared]]


def list_revisions(subject: Subject, page: str | None = None) -> list[Revision]:
    """Newest first: the wiki's, or one page's."""
    with opened_wiki(subject) as wiki:
        return versions.history(wiki, page and _named(wiki, page))


def revision_diff(
    subject: Subject, number: int | None = None, page: str | None = None, *, masked: bool = True
) -> tuple[int, str]:
    """A revision's number, by default the latest, and its unified diff. Unmasked, it is for the owner's screen only."""
    with opened_wiki(subject) as wiki:
        name = page and _named(wiki, page)
        number = number or versions.latest(wiki, name)
        text = versions.diff(wiki, number, name)
        return number, wiki.gate.clear(text) if masked else text


def restore_page(subject: Subject, page: str, number: int | None = None, side: Side = "after") -> str:
    """As that revision left or found it, or with none, as the latest found it. Returns the page's full name."""
    with opened_wiki(subject) as wiki:
        name = _named(wiki, page)
        versions.restore(wiki, name, number or versions.latest(wiki, name), side if number else "before")
    return name


def plan_undo(subject: Subject, *, by_hand: bool = False) -> Revision:
    """The last build, add, compile or repair. With `by_hand`, the last change that the user made counts too."""
    actions = (*versions.UNDOABLE, *BY_HAND) if by_hand else versions.UNDOABLE
    for revision in list_revisions(subject):
        if revision.action in actions and not revision.undone and (by_hand or not revision.batch.startswith(BATCH)):
            return revision
    raise NotFound(f"There is no {'change' if by_hand else 'build'} to undo.", hint="See `likeness wiki history`.")


def describe_revision(subject: Subject, revision: Revision) -> Described:
    """What it did, in words, so that the user knows what undoing it takes back."""
    with opened_wiki(subject) as wiki:
        batch = [found for found in stored_revisions(wiki) if found.revision().batch == revision.batch]
        claims = [claim for stored in batch for claim in claims_changed(wiki, stored)]
        touched = dict.fromkeys(name for stored in batch for name in stored.revision().pages)
        pages = [name for name in touched if not wiki.layout.is_system(name) or name == CONTRADICTIONS] or list(touched)
        before = versions.stored_revision(wiki, revision.number).authorship("before").pages
        after = versions.stored_revision(wiki, revision.number).authorship("after").pages
        if isinstance(subject, Dataset) and (correction := _behind(subject, revision)):
            return Described(revision, wiki.gate.clear(correction.worded(subject.manifest().name)).rstrip("."), [])
    moves = {name: now.moved_to for name, now in after.items() if now.moved_to and now != before.get(name)}
    if revision.action in CLAIM_VERBS and claims:
        what = f"{CLAIM_VERBS[revision.action]} {counted(len(claims), 'claim')} on {_some(name for name, _ in claims)}"
    elif moves and revision.action in ("rename", "merge"):
        what = ", ".join(f"{PAGE_VERBS[revision.action]} {old} to {new}" for old, new in moves.items())
    else:
        what = f"{PAGE_VERBS.get(revision.action, 'Changed')} {_some(moves or pages or after) or 'the wiki'}"
    return Described(revision, what, claims)


def count_claims(subject: Subject, number: int) -> int:
    """How many `describe_revision` names: a fact that stands on several pages counts once."""
    with opened_wiki(subject) as wiki:
        return len(claims_changed(wiki, versions.stored_revision(wiki, number)))


def undo_revision(subject: Subject, number: int | None = None) -> Undone:
    """That revision, or else the last build. What the user has written since stays.

    One that carried out an addition or a correction takes that back too, or the next build would repeat it.
    """
    number = number or plan_undo(subject).number
    with opened_wiki(subject) as wiki:
        revisions = versions.history(wiki)
        chosen = next((revision for revision in revisions if revision.number == number), None)
        if not (chosen and isinstance(subject, Dataset) and (correction := _behind(subject, chosen))):
            return versions.undo(wiki, number)
    undo_correction(subject, correction.number)
    batch = [revision for revision in revisions if revision.batch == chosen.batch]
    return Undone([r.number for r in batch], list(dict.fromkeys(page for r in batch for page in r.pages)))


def _behind(dataset: Dataset, revision: Revision) -> Correction | None:
    return next((own for own in load_corrections(dataset) if own.batch == revision.batch), None)


def _some(pages: Iterable[str]) -> str:
    names = list(dict.fromkeys(name.removeprefix("_") for name in pages))
    return ", ".join(names) if len(names) < 5 else counted(len(names), "page")


def _named(wiki: Wiki, page: str) -> str:
    """A deleted page has a history too."""
    return page if page in wiki.all_pages() else wiki.resolve(page).page or page
