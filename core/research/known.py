"""The research wikis that this user has, for the app's list. Only their paths are kept."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from likeness.core.base.errors import LikenessError
from likeness.core.base.files import read_json, write_json
from likeness.core.base.library import library_path
from likeness.core.wiki.layout import VAULT
from likeness.core.wiki.research_wiki import open_folder, path_or_usual


class Remembered(BaseModel):
    paths: list[Path] = []


@dataclass(frozen=True)
class KnownWiki:
    name: str
    path: Path
    layout: str
    pages: int

    @property
    def kind(self) -> str:
        return "vault" if self.layout == VAULT.name else "wiki"


def known_wikis() -> list[KnownWiki]:
    """Those that were made, added to or remembered here, the one that the variables name, and their neighbours."""
    paths = [*_remembered(), path_or_usual()]
    vaults = {path.parent for path in paths if (path.parent / ".obsidian").is_dir()}
    found: dict[Path, KnownWiki] = {}
    for path in [*paths, *(inner for vault in vaults for inner in vault.iterdir() if inner.name[0] != ".")]:
        try:
            wiki = open_folder(path)
        except (LikenessError, OSError):
            continue
        found.setdefault(wiki.base, KnownWiki(wiki.base.name, wiki.base, wiki.layout.name, len(wiki.pages())))
    return sorted(found.values(), key=lambda known: (known.name.casefold(), known.path))


def remember_wiki(path: Path) -> Path:
    """Refuses a folder that is not a wiki. Nothing is written inside it."""
    base, paths = open_folder(path).base, _remembered()
    if base not in paths:
        write_json(_list_path(), Remembered(paths=[*paths, base]))
    return base


def unlist_wiki(path: Path) -> None:
    """The wiki's files stay."""
    if path in (paths := _remembered()):
        write_json(_list_path(), Remembered(paths=[other for other in paths if other != path]))


def _remembered() -> list[Path]:
    return read_json(_list_path(), Remembered).paths


def _list_path() -> Path:
    return library_path() / "research-wikis.json"
