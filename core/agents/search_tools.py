"""The tools that find things: `search` and `ask`."""

from typing import Annotated

from pydantic import Field

from likeness.core.agents.source_tools import passage_record, passages_of
from likeness.core.agents.view import Archived, Candidates, Filter, Record, View
from likeness.core.base.errors import BadInput
from likeness.core.base.progress import finish
from likeness.core.llm.errors import ModelUnavailable
from likeness.core.privacy.cleared import Cleared, compose
from likeness.core.search.documents import DocumentSearcher
from likeness.core.search.embedding import embed_small_backlog
from likeness.core.search.query import check_length
from likeness.core.search.results import DocumentHit, Filters
from likeness.core.search.searcher import Searcher
from likeness.core.wiki.answers import asking
from likeness.core.wiki.answers.evidence import Evidence, Found, closest

MOST_RANKED = 2_000
NO_CONSENT = "The model at {host} was not asked, since the server was started without --yes."

Query = Annotated[str, Field(min_length=1)]
Day = Annotated[Filter, Field(description="2024, 2024-03 or 2024-03-14; it is included. For a persona only.")]


def search(
    view: View,
    query: Annotated[Query, Field(description='Words or a question. Put an exact phrase in "quotes".')],
    limit: Annotated[int, Field(ge=1, le=50, description="At most so many claims, and so many passages.")] = 8,
    source: Annotated[Filter, Field(description="Only passages of this source, from list_sources.")] = "",
    speaker: Annotated[Filter, Field(description="Only what this person wrote. For a persona only.")] = "",
    since: Day = "",
    until: Day = "",
    include_candidates: Candidates = False,
    include_archived: Archived = False,
) -> Record:
    """Find the wiki's claims and its sources' passages by words and meaning. Filters narrow only the passages."""
    check_length(query)
    wiki, asked = view.wiki, view.clear(query)
    filters = Filters(speaker=speaker or None, source=source or None, since=since or None, until=until or None)
    passages, notice = _passages(view, asked, filters, limit)
    claims = wiki.claims(wiki.pages(candidates=include_candidates, archived=include_archived))
    titled = [compose("{title}: {text}", title=view.page_statuses[c.page].title, text=c.text) for c in claims]
    hits, trouble = _ranked(view, asked, titled, limit)
    return {
        "claims": [view.claim_record(claims[int(hit.key)]) | {"score": hit.score} for hit in hits],
        "passages": passages,
        "notice": view.clear(notice or trouble),
    }


def ask(
    view: View,
    question: Query,
    limit: Annotated[int, Field(ge=1, le=50, description="How many passages to consider.")] = 8,
    rerank: Annotated[bool, Field(description="Have a cross-encoder order them. The first use is slow.")] = False,
) -> Record:
    """Get the evidence that answers a question, or learn that there is none.

    If the user has set up a model, `answer` is its wording, checked against the evidence. Otherwise word it yourself.
    """
    if view.catalog:
        finish(embed_small_backlog(view.catalog.dataset, view.settings))
    found = finish(asking.gather(view.wiki, question, view.settings, limit=limit, rerank=rerank))
    answer, trouble = _answered(view, found)
    record = answer.as_record()
    for shown, item in zip(record["evidence"], answer.evidence, strict=True):
        shown |= _lineage(view, item)
    return record | {"notice": view.clear(f"{answer.notice} {trouble}".strip())}


def _passages(view: View, query: Cleared, filters: Filters, limit: int) -> tuple[list[Record], str]:
    if catalog := view.catalog:
        warning = finish(embed_small_backlog(catalog.dataset, view.settings)).warning
        with Searcher(catalog, view.settings) as searcher:
            found = searcher.search(query, limit=limit, filters=filters, context=0)
            records = [passage_record(view, hit.message, hit.text) | {"score": hit.score} for hit in found]
            return records, warning or searcher.notice
    if filters.speaker or filters.since or filters.until:
        raise BadInput("A research wiki has no speakers or times to filter by.", hint="Filter by source instead.")
    paragraphs = list(passages_of(view, filters.source) if filters.source else view.wiki.evidence.messages())
    hits, notice = _ranked(view, query, [paragraph.content for paragraph in paragraphs], limit)
    return [passage_record(view, paragraphs[int(hit.key)], hit.text) | {"score": hit.score} for hit in hits], notice


def _ranked(view: View, query: Cleared, texts: list[Cleared], limit: int) -> tuple[list[DocumentHit], str]:
    """A hit's key is the position of its text."""
    documents = closest(query, [(str(n), text) for n, text in enumerate(texts)], MOST_RANKED)
    with DocumentSearcher(documents, view.settings) as searcher:
        return searcher.search(query, limit=limit) if documents else [], searcher.notice


def _answered(view: View, found: Found) -> tuple[asking.Answer, str]:
    """A model that may not or cannot be called costs the agent only the wording."""
    model, trouble = view.model, ""
    try:
        if model and found.evidence and model.needs_consent:
            trouble = NO_CONSENT.format(host=model.host)
        elif model:
            return finish(asking.answer(found, model)), ""
    except ModelUnavailable as error:
        trouble = str(error)
    return finish(asking.answer(found, None)), trouble


def _lineage(view: View, item: Evidence) -> Record:
    """A passage is its speaker's, and is what the rest is judged by: it has no state or confidence."""
    pages = [page for page in view.wiki.pages() if item.page and view.clear(page) == item.page]
    if claim := next((claim for claim in view.wiki.claims(pages) if item.text in claim.text), None):
        record = view.claim_record(claim)
        return {name: record[name] for name in ("page", "author", "status", "state", "confidence")}
    speaker = item.citations[0].speaker if item.kind == "message" else ""
    return {"author": speaker or None, "status": None, "state": None, "confidence": None}
