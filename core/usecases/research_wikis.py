"""Start a research wiki, and keep the list of those that the user has."""

import shutil
from pathlib import Path

from likeness.core.base.library import slugify
from likeness.core.research.known import KnownWiki, known_wikis, remember_wiki, unlist_wiki
from likeness.core.wiki.research_wiki import open_wiki, path_or_usual
from likeness.core.wiki.vault import home_for

__all__ = [
    "KnownWiki",
    "folder_for",
    "known_wikis",
    "remember_wiki",
    "research_wiki",
    "start_wiki",
    "take_off_list",
    "usual_container",
]


def start_wiki(domain: str, path: Path | None = None) -> Path:
    """With no path, where the variables say, or else in the usual place. Files that are there are kept."""
    from likeness.core.research.scaffold import new_wiki

    return new_wiki(path_or_usual(path), domain).base


def research_wiki(path: Path | None) -> Path:
    """The folder of the one that `start_wiki` would mean by this path. It is known to be there."""
    return open_wiki(path_or_usual(path)).base


def usual_container() -> Path:
    return path_or_usual().parent


def folder_for(domain: str, folder: str = "") -> Path:
    """Beside the usual wiki, unless `folder` is a full path."""
    return usual_container() / Path(folder or slugify(domain) or "research").expanduser()


def take_off_list(path: Path) -> bool:
    """Its files stay. False if it is still listed, as the default wiki or as the neighbour of a listed one."""
    unlist_wiki(path)
    shutil.rmtree(home_for(path).path, ignore_errors=True)  # What was kept about a vault.
    return all(wiki.path != path for wiki in known_wikis())
