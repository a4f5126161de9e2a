"""Look back at a wiki's changes, put an earlier page back, or undo a change."""

from likeness.core.base.errors import NotFound
from likeness.core.usecases.wikis import Subject, Wiki, opened_wiki
from likeness.core.wiki import versions
from likeness.core.wiki.history import Revision, Side
from likeness.core.wiki.versions import Undone

__all__ = [
    "Revision",
    "Side",
    "Undone",
    "list_revisions",
    "plan_undo",
    "restore_page",
    "revision_diff",
    "undo_revision",
]

BY_HAND = (
    *("accept", "reject", "edit", "create", "rename", "delete", "promote"),
    *("merge", "archive", "recover", "verify", "resolve", "restore"),
)
"""The changes that can be taken back one at a time. Those made by forgetting are not among them."""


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
        if revision.action in actions and not revision.undone:
            return revision
    raise NotFound(f"There is no {'change' if by_hand else 'build'} to undo.")


def undo_revision(subject: Subject, number: int | None = None) -> Undone:
    """That revision, or else the last build. What the user has written since stays."""
    with opened_wiki(subject) as wiki:
        return versions.undo(wiki, number)


def _named(wiki: Wiki, page: str) -> str:
    """A deleted page has a history too."""
    return page if page in wiki.all_pages() else wiki.resolve(page).page or page
