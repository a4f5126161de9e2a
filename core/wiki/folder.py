"""A wiki's files, for reading: which pages there are, and where each one is."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Protocol

from likeness.core.base.dataset import Dataset
from likeness.core.base.decoding import decode
from likeness.core.base.errors import BadInput, NotFound
from likeness.core.base.files import read_json
from likeness.core.base.library import WINDOWS_DEVICES
from likeness.core.base.text import one_line
from likeness.core.language.words import words
from likeness.core.privacy.catalog import Source
from likeness.core.privacy.cleared import Cleared, ClearedMessage
from likeness.core.privacy.gate import Gate
from likeness.core.wiki.authorship import Authorship
from likeness.core.wiki.layout import STATE_FOLDER, Layout
from likeness.core.wiki.markup import BULLET
from likeness.core.wiki.page import Page

LARGEST_PAGE = 20_000_000
IN_A_VAULT = "Edit its notes in Obsidian. To build on them, import the vault into a dataset with `likeness ingest`."
UNFIT_FOR_A_NAME = re.compile(r'[\x00-\x1f\x7f<>:"|?*#^\[\]\\\ud800-\udfff]|[. ](?:/|$)|(?:^|/) ')


class Evidence(Protocol):
    """What citations open: a dataset's `Catalog`, or the passages of a research wiki's raw files."""

    @property
    def dataset(self) -> Dataset: ...
    @property
    def gate(self) -> Gate: ...
    @property
    def persona_name(self) -> Cleared: ...
    def starting_with(self, prefix: str) -> list[ClearedMessage]: ...
    def by_id(self, ids: Iterable[str]) -> dict[str, ClearedMessage]: ...
    def messages(self) -> Iterator[ClearedMessage]: ...
    def sources(self) -> list[Source]: ...


class WikiFolder:
    """A page's name is its path under `root`, with `/` and without `.md`. `base` also holds any raw files."""

    def __init__(self, base: Path, layout: Layout, evidence: Evidence) -> None:
        self.base = base
        self.layout = layout
        self.evidence = evidence
        self.root = base / layout.pages_folder

    @property
    def gate(self) -> Gate:
        return self.evidence.gate

    def gate_for(self, name: str) -> Gate:
        """For text from this page."""
        return self.gate

    def check_changeable(self) -> None:
        if self.layout.is_vault:
            raise BadInput(
                f"{self.base} is an Obsidian vault, which Likeness reads and never changes.", hint=IN_A_VAULT
            )

    @property
    def state(self) -> Path:
        """Where the record of authorship, the history and the drafts are. Obsidian does not show it."""
        return inside(self.root, STATE_FOLDER)

    @property
    def authorship_path(self) -> Path:
        return self.state / "ledger.json"

    def authorship(self) -> Authorship:
        return read_json(self.authorship_path, Authorship)

    def fingerprint(self, line: str) -> str:
        """The same whatever the bullet and the spacing, which editors like to change."""
        return self.hashed("line", one_line(BULLET.sub("", line, count=1)))

    def words_mark(self, statement: str, quote: str) -> str:
        """The same for any line that says it in these words."""
        return self.hashed("words", *words(f"{statement} {quote}"))

    def hashed(self, *parts: str) -> str:
        return self.evidence.dataset.keyed_hash("wiki", *parts)[:16]

    def path(self, name: str) -> Path:
        parts = name.split("/")
        unfit = "\0" in name or "\\" in name or any(not part or part[0] == "." for part in parts)
        if unfit or self._is_raw(name) or any(len(part.encode(errors="replace")) > 240 for part in parts):
            raise BadInput("That is not the name of a page in this wiki.", hint="List them with `likeness wiki pages`.")
        return inside(self.root, f"{name}.md")

    def exists(self, name: str) -> bool:
        try:
            return self.path(name).is_file()
        except BadInput:
            return False

    def read(self, name: str) -> Page:
        path = self.path(name)
        if not path.is_file():
            raise NotFound(f"There is no page {name}.", hint="List the pages with `likeness wiki pages`.")
        if path.stat().st_size > LARGEST_PAGE:
            raise BadInput(f"The page {name} is larger than 20 MB.", hint="Split it, or move it out of the wiki.")
        return parsed(name, decode(path.read_bytes()))

    def all_pages(self) -> list[str]:
        """Every page: the layout's own first, then by name."""
        names = [path[:-3] for path in files_under(self.root, skip=self._raw_inside) if path.endswith(".md")]
        order = {name: n for n, name in enumerate(self.layout.core_pages)}
        return sorted(names, key=lambda name: (order.get(name, len(order)), name.casefold(), name))

    def pages(self, *, candidates: bool = False, archived: bool = False, system: bool = False) -> list[str]:
        """The content pages, and those of the other kinds that are asked for."""

        def wanted(name: str) -> bool:
            if self.layout.is_archived(name):
                return archived
            return system if self.layout.is_system(name) else candidates or not self.layout.is_candidate(name)

        return list(filter(wanted, self.all_pages()))

    @property
    def _raw_inside(self) -> str:
        return "" if self.layout.pages_folder else self.layout.raw_folder

    def _is_raw(self, name: str) -> bool:
        return bool(self._raw_inside) and name.casefold().startswith(f"{self._raw_inside}/")


@lru_cache(maxsize=512)
def parsed(name: str, text: str) -> Page:
    """A page that has not changed is not parsed again."""
    return Page(name, text)


def inside(folder: Path, relative: str) -> Path:
    """The path, provided that neither `..` nor a symbolic link takes it out of the folder."""
    path = folder / relative
    if not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder)):
        raise BadInput("That path leads outside the wiki.", hint="Name a page or a file inside it.")
    return path


def files_under(folder: Path, *, skip: str = "") -> Iterator[str]:
    """Relative paths with `/`. What is hidden, or linked to from outside the folder, is left out."""
    real = os.path.realpath(folder)
    for place, folders, files in os.walk(folder):
        prefix = "" if place == str(folder) else Path(place).relative_to(folder).as_posix() + "/"
        folders[:] = sorted(n for n in folders if n[0] != "." and prefix + n != skip and n != "node_modules")
        for name in sorted(files):
            path = Path(place, name)
            stays = not path.is_symlink() or Path(os.path.realpath(path)).is_relative_to(real)
            if name[0] != "." and "\\" not in name and stays and path.is_file():
                yield prefix + name


def check_new_name(name: str) -> None:
    """A new page's name has to work in a link, and as a file on every system."""
    if UNFIT_FOR_A_NAME.search(name) or any(WINDOWS_DEVICES.fullmatch(part) for part in name.split("/")):
        raise BadInput("That cannot be the name of a page.", hint="Use letters, digits and hyphens, such as sea-swims.")
