"""Which files of a folder or zip were read and which were not, and whether that makes an import at all."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from likeness.core.readers.errors import UnreadableExport
from likeness.core.readers.export import ExportFile

DATA = re.compile(
    r"\.(n?d?jsonl?|js|html?|xml|[ct]sv|xlsx?|db|sqlite3?|dat|bin|pb|plist|log|bak|backup|crypt\d*|gz|tgz|zst|tar|7z)$"
)
GUIDE = re.compile(
    r"(read|lies|lisez|lees|le[eé]|leggi|leia)[ _-]?(me|mich|moi|mij|mi)(\b|_).*|licen[cs]e|copying|notice|labels"
    r"|terms([ _-]?(of|and).*)?|privacy[ _-]?(policy|notice)|start[ _-]?here"
    r"|(about|how[ _-]?to).*(export|data|archive).*|(export|archive)[ _-]?(info|summary)"
    r"|manifest|checksums?|说明|說明|はじめに",
    re.IGNORECASE,
)
SETTINGS = re.compile(r"package.*|.*config.*|settings|manifest|workspace|thumbs|desktop", re.IGNORECASE)
FEW = 3
"""Fewer documents than this are no collection of notes."""


def is_guide(file: ExportFile) -> bool:
    """Named like the texts that services put beside their data."""
    return file.suffix in {".txt", ".md", ".pdf", ".rst", ""} and bool(GUIDE.fullmatch(file.stem))


@dataclass
class Tally:
    """`unknown` files are of no known format. `failed` ones have a reader, which got nothing out of them."""

    documents: list[ExportFile] = field(default_factory=list)
    with_messages: list[ExportFile] = field(default_factory=list)
    unknown: list[ExportFile] = field(default_factory=list)
    failed: dict[ExportFile, UnreadableExport] = field(default_factory=dict)
    failed_exports: list[ExportFile] = field(default_factory=list)
    """Those of `failed` that a service wrote."""
    address_books: dict[ExportFile, None] = field(default_factory=dict)

    @property
    def unknown_data(self) -> list[ExportFile]:
        return [file for file in self.unknown if DATA.fullmatch(file.suffix) and not SETTINGS.fullmatch(file.stem)]

    def accounts_for(self, file: ExportFile) -> bool:
        """It is known why this file gave no message."""
        return file in self.failed or file in self.address_books

    def unknown_worth_a_warning(self) -> list[ExportFile]:
        """Largest first. An account's export always holds some files that are of no use here."""
        unknown = sorted(self.unknown_data, key=lambda file: -file.size)
        return unknown if sum(file.size for file in unknown) > sum(file.size for file in self.with_messages) else []

    def came_with_data(self, guides: list[ExportFile]) -> set[ExportFile]:
        """A README is the owner's only where their own documents outnumber the other files around it."""
        documents = Counter(folder for file in self.documents for folder in _folders(file))
        others = (*self.with_messages, *self.unknown, *self.failed, *self.address_books)
        data = Counter(folder for file in others for folder in _folders(file))
        return {guide for guide in guides if data[guide.folder] >= max(1, documents[guide.folder])}

    def missed_data(self) -> list[ExportFile]:
        """The files that the user evidently came for, largest first, if only what lay beside them was read."""
        read = self.with_messages or self.documents
        if self.address_books and not read:  # Takeout always adds a page that lists its files.
            lost = {*self.failed, *(file for file in self.unknown_data if file.basename != "archive_browser.html")}
            return sorted(lost, key=lambda file: (-file.size, file.name))
        if not read or read[0].export.note_folders:
            return []
        data = [file for file in self.failed if file.suffix not in {".txt", ".md", ".pdf", ".docx", ".log", ""}]
        missed = self.failed_exports if self.with_messages else {*self.failed_exports, *data, *self.unknown_data}
        outweighs = sum(file.size for file in missed) > sum(file.size for file in {*read, *self.documents})
        outnumbers = len(missed) >= len(read)
        is_archive = all(file.path is None for file in read)
        if self.with_messages:
            is_missed = is_archive and outweighs
        elif len(read) < FEW and (is_archive or self.failed_exports):
            is_missed = outweighs or outnumbers
        else:
            notes = sum(file.suffix == ".md" for file in read)  # People write these, and services seldom do.
            is_missed = outweighs and len(missed) >= len(read) + notes
        return sorted(missed, key=lambda file: (-file.size, file.name)) if is_missed else []


def _folders(file: ExportFile) -> Iterator[str]:
    parts = file.name.split("/")
    return ("/".join(parts[:end]) for end in range(len(parts)))
