"""Search a vault's notes by keyword and meaning: their names, aliases, tags, headings and text."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from likeness.core.base.progress import Progress, Work
from likeness.core.base.settings import Settings
from likeness.core.language.terms import terms
from likeness.core.privacy.cleared import Cleared
from likeness.core.privacy.standalone import Standalone, standalone_gate
from likeness.core.search.documents import DocumentSearcher
from likeness.core.search.kept_vectors import KeptVectors
from likeness.core.search.results import DocumentHit
from likeness.core.wiki import fields, markup
from likeness.core.wiki.page import FENCE, Page
from likeness.core.wiki.wiki import Wiki

MOST_RANKED = 2_000
"""Of a larger vault, the notes that share most words with the query."""
MOST_EMBEDDED = 600
"""Passages in one search, so that the first one does not wait for the whole vault."""


@dataclass(frozen=True)
class NoteHit:
    """`page` and `line` are where to go, and have not passed the gate. All of `hit` has."""

    page: str
    line: int
    hit: DocumentHit


def search_notes(
    vault: Wiki, query: Cleared, settings: Settings, *, limit: int, rerank: bool = False
) -> Work[tuple[list[NoteHit], str]]:
    """The best first, and what limited the search, if anything did."""
    wanted, notes = terms(query), [vault.read(name) for name in vault.pages()]
    notes.sort(key=lambda note: -len(wanted & terms(f"{note.name}\n{note.text}")))
    documents = []
    for done, note in enumerate(ranked := notes[:MOST_RANKED]):
        if done % 50 == 0:
            yield Progress("Reading the notes", done, len(ranked), "notes")
        documents.append((str(done), _cleared(vault.state, note.name, note.text)))
    with DocumentSearcher(documents, settings) as searcher:
        kept = KeptVectors(vault.state / "vectors.sqlite")
        yield from searcher.warm(kept, most_new=MOST_EMBEDDED, is_everything=len(ranked) == len(notes))
        hits = searcher.search(query, limit=limit, rerank=rerank)
    found = ((notes[int(hit.key)], hit) for hit in hits)
    return [
        NoteHit(n.name, _line(n, hit), replace(hit, key=vault.gate.clear(n.name))) for n, hit in found
    ], searcher.notice


@lru_cache(maxsize=MOST_RANKED)
def _cleared(home: Path, name: str, text: str) -> Cleared:
    """What a reader of the note sees, after a line of the names that it goes by."""
    note = Page(name, text)
    tags = [f"#{tag.lstrip('#')}" for tag in fields.as_list(note.frontmatter.get("tags"))]
    names = dict.fromkeys([note.stem, str(note.frontmatter.get("title") or note.stem), *note.aliases, *tags])
    shown = re.sub(r"\n{3,}", "\n\n", "\n".join([", ".join(names), "", *_shown_lines(note)]))
    return standalone_gate(Standalone(home), text).clear(shown)


def _shown_lines(note: Page) -> list[str]:
    """One for each line of the note. Code is searched, and comments are not."""
    shown, is_code = [], False
    for line, kind in zip(note.lines, note.kinds, strict=True):
        if kind == "verbatim":
            is_fence = bool(FENCE.match(line))
            is_code ^= is_fence
            shown.append(line if is_code and not is_fence else "")
        else:
            is_code = False
            shown.append("" if kind == "frontmatter" else markup.plain(line.lstrip("#") if kind == "heading" else line))
    return shown


def _line(note: Page, hit: DocumentHit) -> int:
    """The one that shares most words with those that matched, or else with the whole passage."""
    wanted = terms(" ".join(hit.text[start:end] for start, end in hit.matches) or hit.text)
    shared = [len(wanted & terms(line)) for line in _shown_lines(note)]
    return shared.index(max(shared)) + 1
