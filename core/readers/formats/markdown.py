"""Markdown notes: a file, a folder, an Obsidian vault or a GBrain export. Each note is one message."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from likeness.core.base.message import OWNER
from likeness.core.readers.export import ExportFile
from likeness.core.readers.jsonfiles import text_at
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.protocol import Caution, Entry, Item, Reader, Skip
from likeness.core.readers.times import WrittenTimes
from likeness.core.readers.vaults import objections
from likeness.core.readers.whole_documents import document

SUFFIXES = frozenset({".md", ".markdown", ".mdown", ".mdx"})
KIT_FOLDERS = ("conversations/", "writings/")
DATE_KEYS = ("date", "created", "created_at", "date created", "date_created", "creation date", "published", "timestamp")
FRONTMATTER = re.compile(r"\A\n*---[ \t]*\n(.*?)^---[ \t]*$\n?", re.DOTALL | re.MULTILINE)
FIELD = re.compile(r"^([\w][\w -]{0,40}):(?:[ \t]+(.*))?$", re.MULTILINE)
LIST_FIELD = re.compile(r"^(\w{1,40}):[ \t]*((?:\n[ \t]*- .*)+)", re.MULTILINE)
MARKUP = re.compile(
    r"""(?P<code>^[ \t>]*(?P<fence>`{3,}+|~{3,}+)[^`\n]*\n.*?(?:^[ \t>]*(?P=fence)|\Z)
        |(?<!`)(?P<ticks>`++)(?:[^\n]|\n(?!\n)){1,2000}?(?<!`)(?P=ticks)(?!`))
    |%%.*?%%|^%%.*|^<!--.*?(?:-->|\Z)|<!--(?:(?!<!--).)*?-->
    |!\[\[[^\[\]\n]*\]\]|!\[[^\[\]\n]*\]\([^()\n]*\)
    |\[\[(?P<link>[^\[\]\n]+)\]\]""",
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)


def recognises(file: ExportFile) -> bool:
    return file.suffix in SUFFIXES and bool(file.head)


def read(file: ExportFile, options: ReadOptions) -> Iterator[Item]:
    fields, body = _split(file.text())
    if "excalidraw-plugin" in fields or _explains_a_persona_kit(file):
        yield Skip("drawing or folder guide")
        return
    tags = _tags(fields.get("tags"))
    is_alone = file.export.is_lone_file
    for objection in () if is_alone and options.as_document else objections(file, fields, tags):
        if isinstance(objection, Skip):
            yield replace(objection, earlier=Entry(OWNER, MARKUP.sub(_shown, body), None, file.document_id))
            yield from [Caution("If the persona wrote it, pass --as-document.")] * is_alone
            return
        yield objection
    times = file.export.once("note times", lambda: WrittenTimes(file.name, options.date_order, lambda: _dates(file)))
    time = next(filter(None, (times.read(fields.get(key)) for key in DATE_KEYS)), None)
    entry = document(file, MARKUP.sub(_shown, body), options, time=time, title=text_at(fields, "title"))
    kinds = (kind for folder, kind in file.export.note_folders.items() if file.name.startswith(folder))
    entry.source_type = next(kinds, "markdown")
    if tags:
        entry.metadata = {"tags": tags}
    yield entry


def is_left_out(file: ExportFile) -> bool:
    """A template or a clipped page stays out even if it is an interview."""
    fields = _split(file.head)[0]
    return any(isinstance(objection, Skip) for objection in objections(file, fields, _tags(fields.get("tags"))))


def without_code(text: str) -> str:
    return MARKUP.sub("", text)


def _explains_a_persona_kit(file: ExportFile) -> bool:
    return file.name == "README.md" and any(name.startswith(KIT_FOLDERS) for name in file.export.files)


def _split(text: str) -> tuple[dict[str, Any], str]:
    """Frontmatter is often not valid YAML, and then its simple lines still count."""
    import yaml

    found = FRONTMATTER.match(text)
    if not found or (found[1].strip() and not FIELD.search(found[1])):
        return {}, text
    try:
        fields = yaml.load(found[1][:20_000], yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        fields = {key: value.strip("\"' ") for key, value in FIELD.findall(found[1])}
        fields |= {key: re.findall(r"- +[\"']?([^\n\"']+)", items) for key, items in LIST_FIELD.findall(found[1])}
    return {str(key).lower(): value for key, value in fields.items()}, text[found.end() :]


def _dates(file: ExportFile) -> Iterator[object]:
    """One person writes dates one way, so any note may settle the order for all."""
    for note in file.export.files.values():
        if note is file or note.suffix in SUFFIXES:
            fields = _split(note.head)[0]
            yield from (fields.get(key) for key in DATE_KEYS)


def _shown(found: re.Match[str]) -> str:
    """What a reader of the note sees."""
    if link := found["link"]:
        target, _, shown = link.replace("\\|", "|").partition("|")
        page, _, heading = target.partition("#")
        return shown or page.rpartition("/")[2] or heading
    return found["code"] or ""


def _tags(tags: object) -> list[str]:
    listed = re.findall(r"[^\s,\[\]]+", tags) if isinstance(tags, str) else tags if isinstance(tags, list) else []
    return [tag.lstrip("#")[:100] for tag in listed[:50] if isinstance(tag, str)]


reader = Reader(name="markdown", recognises=recognises, read=read, family="universal", generic=True, rank=10)
