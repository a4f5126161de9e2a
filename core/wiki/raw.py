"""What a research wiki's citations open: the paragraphs of its raw files, through the gate."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

from likeness.core.base.decoding import decode
from likeness.core.base.library import slugify
from likeness.core.base.text import Span
from likeness.core.language.sentences import paragraph_spans
from likeness.core.privacy.catalog import Source
from likeness.core.privacy.cleared import Cleared, ClearedMessage
from likeness.core.privacy.standalone import Standalone, cleared_paragraphs, paragraph_id, standalone_gate
from likeness.core.wiki import fields
from likeness.core.wiki.folder import LARGEST_PAGE, files_under, inside
from likeness.core.wiki.layout import STATE_FOLDER, Layout
from likeness.core.wiki.page import Page

TEXT_SUFFIXES = (".md", ".txt", ".markdown")


@dataclass(frozen=True)
class RawText:
    """`path` is from the wiki's base. The text is as it was stored: it has not passed the gate."""

    path: str
    page: Page

    @cached_property
    def spans(self) -> dict[int, Span]:
        return dict(enumerate(paragraph_spans(self.page.body), 1))

    @property
    def label(self) -> str:
        return slugify(PurePosixPath(self.path).stem) or "source"

    @property
    def day(self) -> str:
        stated = (fields.as_date(self.page.frontmatter.get(name)) for name in ("published", "date"))
        return str(next(filter(None, stated), ""))


class RawFiles:
    """Files are listed when first asked about, and each is masked when one of its paragraphs is first needed."""

    def __init__(self, base: Path, layout: Layout) -> None:
        self._base, self._layout = base, layout
        self.dataset = Standalone(inside(base / layout.pages_folder, STATE_FOLDER))
        self.gate = standalone_gate(self.dataset)
        self._cleared: dict[str, dict[int, ClearedMessage]] = {}

    @property
    def persona_name(self) -> Cleared:
        return self.gate.clear(self._base.name)

    @cached_property
    def texts(self) -> dict[str, RawText]:
        folder = self._layout.raw_folder
        paths = [f"{folder}/{name}" for name in files_under(inside(self._base, folder))]
        readable = (p for p in paths if p.endswith(TEXT_SUFFIXES) and (self._base / p).stat().st_size <= LARGEST_PAGE)
        found = (_raw_text(path, decode((self._base / path).read_bytes())) for path in readable)
        return {raw.path: raw for raw in found}

    def include(self, path: str, text: str) -> list[ClearedMessage]:
        """Count in a file that is about to be stored, or just has been. Returns its paragraphs."""
        raw = _raw_text(path, text)
        self.texts[raw.path] = raw
        self._cleared.pop(raw.path, None)
        self.__dict__.pop("_places", None)
        return self.paragraphs(raw.path)

    def paragraphs(self, path: str) -> list[ClearedMessage]:
        return list(self._paragraphs(path).values())

    def messages(self) -> Iterator[ClearedMessage]:
        return (paragraph for path in self.texts for paragraph in self.paragraphs(path))

    def starting_with(self, prefix: str) -> list[ClearedMessage]:
        places = self._places.get(prefix[:8], {}).items()
        return [self._paragraphs(path)[number] for found, (path, number) in places if found.startswith(prefix)]

    def by_id(self, ids: Iterable[str]) -> dict[str, ClearedMessage]:
        return {found.id: found for wanted in ids for found in self.starting_with(wanted) if found.id == wanted}

    def sources(self) -> list[Source]:
        clear = self.gate.clear
        return [
            Source(clear(raw.label), clear(path), "raw", "", size, size, size, raw.day[:7], raw.day[:7])
            for path, raw in self.texts.items()
            if (size := len(raw.spans))
        ]

    @cached_property
    def _places(self) -> dict[str, dict[str, tuple[str, int]]]:
        places: dict[str, dict[str, tuple[str, int]]] = defaultdict(dict)
        for path, raw in self.texts.items():
            for number in raw.spans:
                found = paragraph_id(self.dataset, path, number)
                places[found[:8]][found] = (path, number)
        return places

    def _paragraphs(self, path: str) -> dict[int, ClearedMessage]:
        if path not in self._cleared:
            raw = self.texts[path]
            self._cleared[path] = cleared_paragraphs(
                self.dataset, raw.page.body, raw.spans, path=path, title=raw.page.title, label=raw.label, day=raw.day
            )
        return self._cleared[path]


def _raw_text(path: str, text: str) -> RawText:
    path = unicodedata.normalize("NFC", path)
    return RawText(path, Page(path.rpartition(".")[0], text))
