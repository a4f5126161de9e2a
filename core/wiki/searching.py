"""Search a wiki's pages, claims and sources by keyword and meaning. Only a dataset's messages have a stored index."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from likeness.core.base.errors import BadInput
from likeness.core.base.progress import Progress, Work
from likeness.core.base.settings import Settings
from likeness.core.language.terms import terms
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared, compose
from likeness.core.search.documents import DocumentSearcher
from likeness.core.search.results import DocumentHit, Filters, Hit
from likeness.core.wiki import markup
from likeness.core.wiki.claims import claim_lines
from likeness.core.wiki.outgoing import outgoing
from likeness.core.wiki.search_keys import keyed_searcher
from likeness.core.wiki.source_passages import passages_of
from likeness.core.wiki.wiki import Wiki

Item = TypeVar("Item")

QUICK, THOROUGH = 150, 2_000
"""How many texts to rank: those that share most words with the query. Each has to be embedded."""

NO_FILTERS = Filters()


@dataclass
class WikiSearch:
    """One query. Each method gives the best first, and `notice` then says what limited the search, if anything did."""

    wiki: Wiki
    query: Cleared
    settings: Settings
    rerank: bool = False
    notice: str = field(default="", init=False)

    def pages(self, limit: int, depth: int = QUICK) -> Work[list[DocumentHit]]:
        """A hit's `key` is its page's name."""
        found = yield from self.among(page_texts(self.wiki), lambda page: page[1], limit, depth)
        return [replace(hit, key=name) for (name, _), hit in found]

    def passages(self, limit: int, depth: int = QUICK, filters: Filters = NO_FILTERS) -> Work[list[Hit]]:
        """Of a dataset's messages, each with the one on either side, or of a research wiki's raw files."""
        evidence = self.wiki.evidence
        if isinstance(evidence, Catalog):
            with keyed_searcher(evidence, self.settings) as searcher:
                yield from searcher.warm(rerank=self.rerank)
                yield Progress("Searching")
                hits = searcher.search(self.query, limit=limit, filters=filters, rerank=self.rerank, context=1)
                self.notice = self.notice or searcher.notice
                return hits
        if filters.speaker or filters.since or filters.until:
            raise BadInput("A research wiki has no speakers or times to filter by.", hint="Filter by source instead.")
        paragraphs = list(passages_of(self.wiki, filters.source) if filters.source else evidence.messages())
        found = yield from self.among(paragraphs, lambda paragraph: paragraph.content, limit, depth)
        return [Hit(paragraph, hit.text, hit.start, hit.end, hit.score, hit.matches) for paragraph, hit in found]

    def among(
        self, items: Sequence[Item], text_of: Callable[[Item], Cleared], limit: int, depth: int
    ) -> Work[list[tuple[Item, DocumentHit]]]:
        """Of whatever has a text and no index, such as claims."""
        documents = [(str(position), text_of(item)) for position, item in enumerate(items)]
        if not documents:
            return []
        if len(documents) > depth:
            wanted = terms(self.query)
            documents = sorted(documents, key=lambda pair: -len(wanted & terms(pair[1])))[:depth]
        with DocumentSearcher(documents, self.settings) as searcher:
            yield from searcher.warm()
            hits = searcher.search(self.query, limit=limit, rerank=self.rerank)
            self.notice = self.notice or searcher.notice
        return [(items[int(hit.key)], hit) for hit in hits]


def headed(heading: Cleared, text: Cleared) -> Cleared:
    """Under "Work", a line answers "What is her job?" though it has none of those words."""
    return compose("{heading}: {text}", heading=heading, text=text) if heading else text


def page_texts(wiki: Wiki) -> list[tuple[str, Cleared]]:
    """Each content page as a reader sees it: its title and what it says, without markup or lists of links."""
    wiki, found = outgoing(wiki), []
    for page in map(wiki.read, wiki.pages()):
        if lines := [markup.plain(line.source) for line in claim_lines(page)]:
            found.append((str(wiki.gate.clear(page.name)), wiki.gate.clear("\n\n".join([page.title, *lines]))))
    return found
