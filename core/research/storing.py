"""Where a source goes under the raw folder. A raw file is written once, and never changed."""

import re
from dataclasses import dataclass, field
from datetime import date

from likeness.core.base.decoding import decode
from likeness.core.base.errors import BadInput
from likeness.core.base.library import slugify
from likeness.core.base.text import shorten
from likeness.core.privacy.cleared import Cleared, ClearedMessage
from likeness.core.research.material import Material
from likeness.core.wiki import fields, markup
from likeness.core.wiki.folder import files_under, inside
from likeness.core.wiki.history import bytes_of, put_bytes
from likeness.core.wiki.page import Page
from likeness.core.wiki.raw import TEXT_SUFFIXES
from likeness.core.wiki.research_wiki import ResearchWiki

LONGEST_TITLE = 120


@dataclass(frozen=True)
class Staged:
    """A source that is ready to be stored. `path` is the file that pages cite; `files` is empty if it is there."""

    title: Cleared
    path: str
    files: dict[str, bytes] = field(default_factory=dict, repr=False)
    paragraphs: list[ClearedMessage] = field(default_factory=list, repr=False)
    unread: str = ""

    @property
    def stem(self) -> str:
        return self.path.rpartition("/")[2].rpartition(".")[0]


def stage(wiki: ResearchWiki, material: Material) -> Staged:
    """Nothing is written. A source whose text is there already, under any name, is not stored twice."""
    title = wiki.gate.clear(shorten(markup.flatten(wiki.gate.clear(material.title)), LONGEST_TITLE) or "Untitled")
    if path := _stored_copy(wiki, material):
        return Staged(title, path, {}, wiki.raw.paragraphs(path) if path in wiki.raw.texts else [], material.unread)
    stem, files = f"{wiki.layout.raw_kinds[material.kind]}/{_free_stem(wiki, title)}", {}
    path = stem + material.suffix
    if material.original is not None:
        files[path] = material.original
    if material.original is None or (material.text and material.suffix not in TEXT_SUFFIXES):
        files[path := f"{stem}.md"] = _with_frontmatter(material).encode(errors="replace")
    paragraphs = wiki.raw.include(path, decode(files[path])) if path.endswith(TEXT_SUFFIXES) else []
    return Staged(title, path, files, paragraphs, material.unread)


def store(wiki: ResearchWiki, staged: Staged) -> None:
    """Call it while holding the wiki's lock."""
    if any(bytes_of(inside(wiki.base, path)) not in (None, data) for path, data in staged.files.items()):
        raise BadInput(f"{staged.path} was taken in the meantime.", hint="Add the source again.")
    for path, data in staged.files.items():
        put_bytes(inside(wiki.base, path), data)
        if path.endswith(TEXT_SUFFIXES):
            wiki.raw.include(path, decode(data))


def file_stem(title: str) -> str:
    return slugify(re.sub("['’]", "", title))


def _with_frontmatter(material: Material) -> str:
    details: dict[str, fields.Value] = {"title": markup.flatten(material.title), "added": date.today()}
    details |= {name: markup.flatten(value) for name, value in material.details.items() if value}
    text = f"{material.text.strip()}\n" if material.text else ""
    if not (stated := Page("", text).frontmatter):
        return fields.with_fields("", **details) + text
    return fields.with_fields(text, **{name: v for name, v in details.items() if name == "title" or name not in stated})


def _stored_copy(wiki: ResearchWiki, material: Material) -> str:
    if material.text:
        bodies = (material.text.strip(), Page("", material.text).body.strip())
        return next((path for path, raw in wiki.raw.texts.items() if raw.page.body.strip() in bodies), "")
    if material.original is None:
        pointers = {str(raw.page.frontmatter.get("external_path")): path for path, raw in wiki.raw.texts.items()}
        return pointers.get(material.details.get("external_path", ""), "")
    sized = (path for path in _raw_files(wiki) if (wiki.base / path).stat().st_size == len(material.original))
    return next((path for path in sized if (wiki.base / path).read_bytes() == material.original), "")


def _free_stem(wiki: ResearchWiki, title: str) -> str:
    stem = file_stem(title) or "source"
    if wiki.gate.clear(stem) != stem:  # Its digits have come to look like a phone number.
        stem = slugify(re.sub(r"\d", "", stem)) or "source"
    taken = {path.rpartition("/")[2].rpartition(".")[0].casefold() for path in _raw_files(wiki)}
    return next(found for n in range(1, len(taken) + 2) if (found := stem + f"-{n}" * (n > 1)) not in taken)


def _raw_files(wiki: ResearchWiki) -> list[str]:
    folder = wiki.layout.raw_folder
    return [f"{folder}/{name}" for name in files_under(inside(wiki.base, folder))]
