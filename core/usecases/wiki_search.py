"""Search a wiki: its pages or its claims, and the sources that they rest on."""

from dataclasses import dataclass, field
from pathlib import Path

from likeness.core.base.errors import BadInput
from likeness.core.base.progress import Work
from likeness.core.base.settings import Settings
from likeness.core.language.words import words
from likeness.core.search.embedding import embed_small_backlog
from likeness.core.search.query import check_length
from likeness.core.search.results import DocumentHit, Filters, Hit
from likeness.core.usecases.wikis import Subject, Wiki, catalog_of, outgoing_wiki
from likeness.core.wiki.claims import Claim
from likeness.core.wiki.note_search import NoteHit, search_notes
from likeness.core.wiki.searching import THOROUGH, WikiSearch, headed

__all__ = ["NoteHit", "WikiResults", "search_claims", "search_pages", "search_vault"]


@dataclass(frozen=True)
class WikiResults:
    """The best first. A page's hit has its name as `key`, and a claim comes with its score."""

    passages: list[Hit]
    notice: str
    pages: list[DocumentHit] = field(default_factory=list)
    claims: list[tuple[Claim, float]] = field(default_factory=list)


def search_pages(
    subject: Subject, query: str, settings: Settings, *, limit: int = 5, rerank: bool = False
) -> Work[WikiResults]:
    """For a person: whole pages, and a research wiki's raw files. A dataset's messages have a search of their own."""
    _check(query)
    with outgoing_wiki(subject) as wiki:
        if wiki.layout.is_vault:
            notes, notice = yield from search_vault(wiki, query, settings, limit=limit, rerank=rerank)
            return WikiResults([], notice, pages=[note.hit for note in notes])
        search = WikiSearch(wiki, wiki.gate.clear(query), settings, rerank)
        pages = yield from search.pages(limit)
        passages = [] if catalog_of(wiki) else (yield from search.passages(limit))
    return WikiResults(passages, search.notice, pages=pages)


def search_vault(
    vault: Path | Wiki, query: str, settings: Settings, *, limit: int, rerank: bool = False
) -> Work[tuple[list[NoteHit], str]]:
    """The best notes of a plain vault, each with the line to go to, and what limited the search."""
    _check(query)
    with outgoing_wiki(vault) as wiki:
        return (yield from search_notes(wiki, wiki.gate.clear(query), settings, limit=limit, rerank=rerank))


def search_claims(
    subject: Subject | Wiki,
    query: str,
    settings: Settings,
    *,
    limit: int,
    filters: Filters,
    candidates: bool = False,
    archived: bool = False,
) -> Work[WikiResults]:
    """For an agent: single claims, and passages of any source. `filters` narrow only the passages."""
    check_length(query)
    with outgoing_wiki(subject) as wiki:
        catalog, search = catalog_of(wiki), WikiSearch(wiki, wiki.gate.clear(query), settings)
        warning = (yield from embed_small_backlog(catalog.dataset, settings)).warning if catalog else ""
        passages = yield from search.passages(limit, THOROUGH, filters)
        names = wiki.pages(candidates=candidates, archived=archived)
        titles = {name: wiki.gate.clear(wiki.read(name).title) for name in names}
        found = yield from search.among(wiki.claims(names), lambda c: headed(titles[c.page], c.text), limit, THOROUGH)
    return WikiResults(passages, warning or search.notice, claims=[(claim, hit.score) for claim, hit in found])


def _check(query: str) -> None:
    check_length(query)
    if not words(query):
        raise BadInput("The query is empty.", hint="Give the words to look for.")
