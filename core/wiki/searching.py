"""Search a wiki's pages, and a research wiki's raw files, by keyword and meaning. No index is stored."""

from dataclasses import dataclass

from likeness.core.base.errors import BadInput
from likeness.core.base.progress import Work
from likeness.core.base.settings import Settings
from likeness.core.language.words import words
from likeness.core.privacy.cleared import Cleared, ClearedMessage
from likeness.core.search.documents import DocumentSearcher
from likeness.core.search.query import check_length
from likeness.core.search.results import DocumentHit
from likeness.core.wiki import markup
from likeness.core.wiki.answers.evidence import closest
from likeness.core.wiki.claims import claim_lines
from likeness.core.wiki.opening import ResearchWiki
from likeness.core.wiki.wiki import Wiki

MOST_RANKED = 150
"""Of pages, and of paragraphs: those that share most words with the query. Each has to be embedded."""


@dataclass(frozen=True)
class Results:
    """The best first. A page's hit has its name as `key`. `notice` says what limited the search."""

    pages: list[DocumentHit]
    passages: list[tuple[ClearedMessage, DocumentHit]]
    notice: str


def page_texts(wiki: Wiki) -> list[tuple[str, Cleared]]:
    """Each content page as a reader sees it: its title and what it says, without markup or lists of links."""
    found = []
    for page in map(wiki.read, wiki.pages()):
        if lines := [markup.plain(line.source) for line in claim_lines(page)]:
            found.append((str(wiki.gate.clear(page.name)), wiki.gate.clear("\n\n".join([page.title, *lines]))))
    return found


def search_wiki(wiki: Wiki, query: str, settings: Settings, *, limit: int = 5, rerank: bool = False) -> Work[Results]:
    check_length(query)
    if not words(query):
        raise BadInput("The query is empty.", hint="Give the words to look for.")
    asked = wiki.gate.clear(query)
    paragraphs = {found.id: found for found in wiki.raw.messages()} if isinstance(wiki, ResearchWiki) else {}
    hits, notice = [], ""
    for documents in (page_texts(wiki), [(found.id, found.content) for found in paragraphs.values()]):
        with DocumentSearcher(closest(asked, documents, MOST_RANKED), settings) as searcher:
            yield from searcher.warm()
            hits.append(searcher.search(asked, limit=limit, rerank=rerank) if documents else [])
            notice = notice or searcher.notice
    return Results(hits[0], [(paragraphs[hit.key], hit) for hit in hits[1]], notice)
