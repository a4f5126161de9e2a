"""Choose and open a wiki: a persona's, or a research wiki."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import LikenessError
from likeness.core.base.library import list_datasets
from likeness.core.base.progress import Work, finish
from likeness.core.base.settings import Settings
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.outgoing import OutgoingCatalog
from likeness.core.privacy.standalone import Standalone
from likeness.core.usecases.leaving import prepare_to_leave
from likeness.core.usecases.opening import prepare
from likeness.core.usecases.update_stores import is_up_to_date
from likeness.core.wiki.layout import STATE_FOLDER
from likeness.core.wiki.outgoing import Shareable, SharedWiki, outgoing
from likeness.core.wiki.research_wiki import chosen_path, open_folder, open_wiki, path_or_usual
from likeness.core.wiki.vault import stays_here
from likeness.core.wiki.wiki import Wiki, persona_wiki

__all__ = [
    "Shareable",
    "Subject",
    "Wiki",
    "bring_up_to_date",
    "catalog_of",
    "check_shareable",
    "chosen_research_wiki",
    "current_wiki",
    "hasher_of",
    "home_of",
    "is_plain_vault",
    "opened_wiki",
    "outgoing_wiki",
    "page_meant",
    "prepare_to_share",
    "shared_wiki",
]

Subject = Dataset | Path
"""A persona's dataset, or the folder of a research wiki or of a plain vault."""


def chosen_research_wiki(flag: Path | None) -> Path | None:
    """None if a dataset is meant. A flag comes before a variable, and a dataset before the usual place."""
    path = chosen_path(flag) or (path_or_usual() if not list_datasets() and path_or_usual().is_dir() else None)
    return open_folder(path).base if path else None


@contextmanager
def opened_wiki(subject: Subject | Wiki) -> Iterator[Wiki]:
    """For one thread and one step. A wiki that is open already is used as it is."""
    if isinstance(subject, Wiki):
        yield subject
    elif isinstance(subject, Path):
        yield open_folder(subject)
    else:
        with Catalog(subject) as catalog:
            yield persona_wiki(catalog)


@contextmanager
def outgoing_wiki(subject: Subject | Wiki) -> Iterator[Wiki]:
    """Only for the owner's reading: without copies of pages, and without the lines that rest on something erased."""
    with opened_wiki(subject) as wiki:
        yield outgoing(wiki)


@contextmanager
def shared_wiki(subject: Subject | Shareable) -> Iterator[Shareable]:
    """As anyone but the owner sees it. Run `prepare_to_share` first."""
    if isinstance(subject, Dataset):
        with OutgoingCatalog(subject) as catalog:
            yield SharedWiki(catalog)
    else:
        check_shareable(subject)
        yield open_wiki(subject) if isinstance(subject, Path) else subject


def check_shareable(subject: Subject | Shareable | None) -> None:
    if isinstance(subject, Path) and is_plain_vault(subject):
        raise stays_here("publish one or serve it to an agent")


def prepare_to_share(subject: Subject | Wiki) -> Work[None]:
    if isinstance(subject, Dataset):
        yield from prepare_to_leave(subject)


@contextmanager
def current_wiki(subject: Subject, settings: Settings) -> Iterator[Shareable]:
    """The shared wiki, for a server that runs while others write. It waits for a decision that is under way."""
    if isinstance(subject, Dataset):
        finish(prepare_to_leave(subject, settings))
        if not is_up_to_date(subject):
            with subject.writing():  # The writer may be half-way through masking something, so wait for it.
                finish(prepare_to_leave(subject, settings))
    with shared_wiki(subject) as wiki:
        yield wiki


def bring_up_to_date(subject: Subject | Wiki) -> Work[None]:
    """Before anything is drawn from the facts: they follow what was rejected since, here or in another editor."""
    if isinstance(subject, Dataset):
        yield from prepare(subject)


def home_of(subject: Subject) -> Dataset:
    """Where a model's replies about the wiki are kept."""
    return open_folder(subject).evidence.dataset if isinstance(subject, Path) else subject


def is_plain_vault(subject: Subject | None) -> bool:
    """False too for a folder that cannot be opened: whatever reads it says why."""
    with suppress(LikenessError, OSError):
        return isinstance(subject, Path) and open_folder(subject).layout.is_vault
    return False


def hasher_of(subject: Subject) -> Dataset:
    """Whose keyed hash stands for a page's name outside the wiki. Nothing is read."""
    return Standalone(subject / STATE_FOLDER) if isinstance(subject, Path) else subject


def catalog_of(wiki: Wiki) -> Catalog | None:
    return wiki.evidence if isinstance(wiki.evidence, Catalog) else None


def page_meant(wiki: Wiki, name: str) -> str:
    """By its full name, or as a link would name it."""
    return name if name in wiki.all_pages() else wiki.find(name)
