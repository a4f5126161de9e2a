"""A plain Obsidian vault, as a wiki that is only read. Whatever Likeness keeps about it lies in the library."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path

from likeness.core.base.decoding import decode
from likeness.core.base.errors import BadInput
from likeness.core.base.library import library_path
from likeness.core.base.obsidian import SETTINGS_FOLDER, Templates
from likeness.core.privacy.catalog import Source
from likeness.core.privacy.cleared import Cleared, ClearedMessage
from likeness.core.privacy.gate import Gate
from likeness.core.privacy.standalone import Standalone, standalone_gate
from likeness.core.wiki.folder import LARGEST_PAGE
from likeness.core.wiki.layout import VAULT
from likeness.core.wiki.page import Page
from likeness.core.wiki.vault_links import VaultResolver
from likeness.core.wiki.wiki import Wiki

NOTES_SAMPLED = 100


class NoSources:
    """A vault's notes cite nothing."""

    def __init__(self, base: Path) -> None:
        self._base, self.dataset = base, home_for(base)

    @cached_property
    def gate(self) -> Gate:
        return standalone_gate(self.dataset)

    @property
    def persona_name(self) -> Cleared:
        return self.gate.clear(self._base.name)

    def starting_with(self, prefix: str) -> list[ClearedMessage]:
        return []

    def by_id(self, ids: Iterable[str]) -> dict[str, ClearedMessage]:
        return {}

    def messages(self) -> Iterator[ClearedMessage]:
        return iter(())

    def sources(self) -> list[Source]:
        return []


class Vault(Wiki):
    """Open one for each task."""

    def __init__(self, base: Path) -> None:
        self._sources = NoSources(base)
        self._gates: dict[str, Gate] = {}
        super().__init__(base, replace(VAULT, templates=Templates(partial(_setting, base))), self._sources)

    @property
    def state(self) -> Path:
        return self._sources.dataset.path

    def gate_for(self, name: str) -> Gate:
        """A password that one line gives away is masked on the others too."""
        if name not in self._gates:
            self._gates[name] = standalone_gate(self._sources.dataset, self.read(name).text)
        return self._gates[name]

    def read(self, name: str) -> Page:
        """One note that cannot be read, as when a sync has not fetched it yet, does not shut the whole vault."""
        return Page(name, "") if self.trouble_with(name) else super().read(name)

    def trouble_with(self, name: str) -> str:
        path = self.path(name)
        if not path.is_file():
            return ""
        if path.stat().st_size > LARGEST_PAGE:
            return "It is larger than 20 MB"
        return "" if os.access(path, os.R_OK) else "You have no permission to read it"

    def resolver(self) -> VaultResolver:
        return VaultResolver(self)

    def find(self, name: str) -> str:
        """Also by an alias, as in Obsidian's quick switcher."""
        resolver = self.resolver()
        return resolver.resolve(name).page or resolver.by_alias(name) or self.read(name).name


def home_for(base: Path) -> Standalone:
    mark = hashlib.sha256(os.fsencode(os.path.realpath(base))).hexdigest()[:16]
    return Standalone(library_path() / ".vaults" / mark)


def is_vault(base: Path) -> bool:
    """Git and sync tools often leave the settings behind, and then only the links tell."""
    if (base / SETTINGS_FOLDER).is_dir():
        return True
    for note in islice(chain(base.glob("*.md"), base.glob("[!.]*/*.md")), NOTES_SAMPLED):
        with suppress(OSError), note.open("rb") as file:
            if b"[[" in file.read(2**16):
                return True
    return False


def stays_here(what: str) -> BadInput:
    return BadInput(
        f"Likeness does not look for sensitive topics in a vault, so it does not {what}.",
        hint="Import the vault into a dataset with `likeness ingest`, and use that.",
    )


def _setting(base: Path, name: str) -> str | None:
    return decode((base / name).read_bytes()) if os.path.isfile(base / name) else None
