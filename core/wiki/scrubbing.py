"""Take erased text out of all under a wiki that is not a page's text: names, authorship, history and drafts."""

import json
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from likeness.core.base.decoding import decode
from likeness.core.base.files import PARTIAL_SUFFIX, read_json
from likeness.core.base.library import slugify
from likeness.core.facts.fact import USER
from likeness.core.privacy.erasure import REMOVED, Erasure
from likeness.core.wiki import markup
from likeness.core.wiki.authorship import Authorship
from likeness.core.wiki.drafts import drafts, drop_draft, keep_draft
from likeness.core.wiki.encoding import with_text
from likeness.core.wiki.folder import WikiFolder
from likeness.core.wiki.history import Edit, Side, Stored, put_bytes, save_authorship, stored_revisions
from likeness.core.wiki.layout import SUBJECT_FOLDERS
from likeness.core.wiki.mending import Mender
from likeness.core.wiki.moving import free_name, move_page
from likeness.core.wiki.page import Page

SIDES: tuple[Side, ...] = ("before", "after")
TEXT_SUFFIXES = frozenset({".md", ".json", ".jsonl", ".txt", ".canvas", ".csv", ".bak", ".swp", ""})


def with_slugs(erasure: Erasure) -> Erasure:
    """A name lives on as `mia-okafor` in page names, links and evidence labels."""
    slugs = (slug for text in erasure.texts if len(text) < 60 and len(slug := slugify(text)) > 2)
    return replace(erasure, texts=tuple(dict.fromkeys([*erasure.texts, *slugs])))


def safe_name(erasure: Erasure, name: str) -> str:
    return erasure.blot(name).replace(REMOVED, "removed")


def scrub_names(edit: Edit, erasure: Erasure) -> None:
    for name in edit.all_pages():
        if erasure.found_in(name) and name not in edit.wiki.layout.core_pages and not edit.wiki.layout.is_system(name):
            move_page(edit, name, free_name(edit, safe_name(erasure, name)))


def lost_subjects(wiki: WikiFolder) -> list[str]:
    """The titles of the subjects' pages that a build once opened, and that no page speaks of any more."""
    titles = set[str]()
    for stored in stored_revisions(wiki):
        for position, path in enumerate(stored.revision().files):
            name = path.removesuffix(".md")
            if name.partition("/")[0] in SUBJECT_FOLDERS.values() and not wiki.exists(name):
                records = (stored.authorship(side).pages.get(name) for side in SIDES)
                if any(record and record.created and record.author != USER for record in records):
                    versions = filter(None, (stored.copy(position, side) for side in SIDES))
                    titles |= {Page(name, decode(data)).title for data in versions}
    pages = [*wiki.pages(candidates=True, archived=True), *filter(wiki.exists, [wiki.layout.schema_page])]
    left = "\n".join(wiki.read(name).text for name in pages) if titles else ""
    return [
        title for title in titles if REMOVED not in title and not with_slugs(Erasure(texts=(title,))).found_in(left)
    ]


def scrub_stored(wiki: WikiFolder, mender: Mender) -> None:
    erasure = mender.erasure
    _scrub_authorship(wiki.authorship_path, mender)
    for stored in stored_revisions(wiki):
        _scrub_revision(stored, mender)
    for draft in drafts(wiki):
        text, base = _past_text(draft.text, mender, keep=True), _past_text(draft.base, mender, keep=True)
        if (page := safe_name(erasure, draft.page), text, base) != (draft.page, draft.text, draft.base):
            drop_draft(wiki, draft.page)
            keep_draft(wiki, page, text, base)
    managed = {wiki.authorship_path, wiki.state / "history", wiki.state / "drafts"}
    for place, folders, files in os.walk(wiki.root, topdown=False):
        for path in (Path(place, name) for name in (*files, *folders)):
            if path.name.endswith(PARTIAL_SUFFIX):
                path.unlink()
            elif managed.isdisjoint([path, *path.parents]) and ".git" not in path.parts:
                _scrub_other(path, erasure)


def _scrub_authorship(path: Path, mender: Mender) -> None:
    if not path.exists():
        return
    authorship, clean, erasure = read_json(path, Authorship), Authorship(), mender.erasure
    clean.revision = authorship.revision
    for entry in authorship.lines.values():
        entry = entry.tombstone() if mender.is_tainted(entry) else entry
        left = tuple(safe_name(erasure, name) for name in entry.moved_from)
        clean.put(entry.model_copy(update={"page": safe_name(erasure, entry.page), "moved_from": left}))
    for name, record in authorship.pages.items():
        if not any(map(erasure.found_in, (name, record.moved_to))):
            linked = tuple(safe_name(erasure, other) for other in record.linked)
            clean.pages[name] = record.model_copy(update={"home": safe_name(erasure, record.home), "linked": linked})
    if clean != authorship:
        save_authorship(path, clean)


def _scrub_revision(stored: Stored, mender: Mender) -> None:
    revision = stored.revision()
    for side in SIDES:
        _scrub_authorship(stored.authorship_path(side), mender)
        for position, name in enumerate(revision.files):
            if data := stored.copy(position, side):
                text = decode(data)
                clean = _past_text(text, mender) if name.endswith(".md") else _other_text(text, mender.erasure)
                if clean != text:
                    put_bytes(stored.copy_path(position, side), with_text(data, clean))
    if (files := [safe_name(mender.erasure, name) for name in revision.files]) != revision.files:
        stored.keep(revision.model_copy(update={"files": files}))


def _past_text(text: str, mender: Mender, *, keep: bool = False) -> str:
    """An earlier version loses the claims that rested on what was erased. With `keep`, they are cleaned instead."""
    lines = []
    for line in text.split("\n"):
        spent = "[^" in line and mender.has_lost_its_source(line)
        is_claim = bool(markup.footnote_labels(line)) and not markup.FOOTNOTE_DEFINITION.match(line)
        if not (spent or (is_claim and mender.holds(line))):
            lines.append(line)
        elif keep and is_claim:
            lines.append(mender.cleaned(line))
    return mender.blot("\n".join(lines))


def _scrub_other(path: Path, erasure: Erasure) -> None:
    """An editor's or a builder's own files, and attachments' names."""
    if path.is_file() and not path.is_symlink() and path.suffix.lower() in TEXT_SUFFIXES:
        data = path.read_bytes()
        if erasure.found_in(text := decode(data)):
            put_bytes(path, with_text(data, _other_text(text, erasure)))
    if erasure.found_in(path.stem) and not path.name.startswith(("_", ".")) and path.suffix != ".md":
        if path.is_dir() and not any(path.iterdir()):
            path.rmdir()
        else:
            names = (path.with_stem(safe_name(erasure, path.stem) + "-x" * n) for n in range(1000))
            path.rename(next(name for name in names if not name.exists()))


def _other_text(text: str, erasure: Erasure) -> str:
    """JSON stays JSON."""

    def walk(value: Any) -> Any:
        if isinstance(value, dict):
            return {name: walk(item) for name, item in value.items() if not erasure.found_in(name)}
        if isinstance(value, list):
            return list(map(walk, value))
        return erasure.blot(value) if isinstance(value, str) else value

    if not erasure.found_in(text):
        return text
    try:
        return json.dumps(walk(json.loads(text)), ensure_ascii=False)
    except ValueError:
        return erasure.blot(text)
