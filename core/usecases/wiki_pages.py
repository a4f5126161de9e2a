"""List a wiki's pages, and make, move or put away one. Each change can be undone."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from likeness.core.usecases.wikis import Subject, Wiki, opened_wiki, page_meant
from likeness.core.wiki import candidates, page_status
from likeness.core.wiki.authorship import PageState
from likeness.core.wiki.page_status import PageStatus, page_statuses

__all__ = [
    "PageState",
    "PageStatus",
    "Renamed",
    "archive_page",
    "create_page",
    "delete_page",
    "list_pages",
    "merge_page",
    "page_for_name",
    "page_names",
    "promote_candidates",
    "recover_page",
    "rename_page",
    "verify_page",
]


@dataclass(frozen=True)
class Renamed:
    """`relinked` are the pages whose links were changed to follow it."""

    page: str
    relinked: list[str]


def page_names(subject: Subject) -> list[str]:
    """All of them, the index and the log too."""
    with opened_wiki(subject) as wiki:
        return wiki.all_pages()


def list_pages(subject: Subject | Wiki, *, archived: bool = False) -> list[PageStatus]:
    """The content pages and the candidates, each with its state and confidence."""
    with opened_wiki(subject) as wiki:
        return page_statuses(wiki, archived=archived)


def create_page(subject: Subject, name: str, *, title: str = "") -> tuple[str, Path]:
    """Returns its name and its file. With no folder, a known person, pet or place goes into that of its kind."""
    from likeness.core.wiki.build.known_subject import own_page

    name = name.removesuffix(".md")
    with opened_wiki(subject) as wiki:
        name, known_as = own_page(wiki, name) or (name, "")
        created = wiki.create(name, title=title or known_as).name
        return created, wiki.path(created)


def page_for_name(subject: Subject, name: str) -> str:
    """The page that `create_page` would make. It may be there already."""
    from likeness.core.wiki.build.known_subject import own_page

    with opened_wiki(subject) as wiki:
        return found[0] if (found := own_page(wiki, name)) else name


def rename_page(subject: Subject, page: str, new_name: str, *, title: str = "") -> Renamed:
    """Its title follows its name, unless one is given."""
    new_name = new_name.removesuffix(".md")
    with opened_wiki(subject) as wiki:
        return Renamed(new_name, wiki.rename(page_meant(wiki, page), new_name, title))


def delete_page(subject: Subject, page: str) -> str:
    """Returns its full name, under which the history keeps it."""
    with opened_wiki(subject) as wiki:
        wiki.delete(name := page_meant(wiki, page))
    return name


def promote_candidates(subject: Subject, names: Sequence[str] | None) -> list[str]:
    """With no names, all that wait. Returns their new names."""
    with opened_wiki(subject) as wiki:
        chosen = [candidates.find_candidate(wiki, name) for name in names] if names else candidates.candidates(wiki)
        return candidates.promote_all(wiki, chosen)


def merge_page(subject: Subject, page: str, into: str) -> tuple[str, str]:
    """Its lines and the links to it move, and it goes to the archive. Returns the full names of both."""
    with opened_wiki(subject) as wiki:
        candidates.merge(wiki, name := page_meant(wiki, page), target := page_meant(wiki, into))
    return name, target


def archive_page(subject: Subject, page: str) -> str:
    """Returns its name in the archive."""
    with opened_wiki(subject) as wiki:
        return candidates.archive(wiki, page_meant(wiki, page))


def recover_page(subject: Subject, page: str) -> str:
    """Returns its name outside the archive."""
    with opened_wiki(subject) as wiki:
        return candidates.recover_page(wiki, page_meant(wiki, page))


def verify_page(subject: Subject, page: str) -> str:
    """The user vouches for it as it now reads. Returns its full name."""
    with opened_wiki(subject) as wiki:
        page_status.verify(wiki, name := page_meant(wiki, page))
    return name
