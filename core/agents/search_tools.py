"""The tools that find things: `search` and `ask`."""

from typing import Annotated

from pydantic import Field

from likeness.core.agents.source_tools import passage_record
from likeness.core.agents.view import Archived, Candidates, Filter, Record, View
from likeness.core.base.progress import finish
from likeness.core.llm.errors import ModelUnavailable
from likeness.core.search.results import Filters
from likeness.core.usecases.asking import Answer, AnswerPlan, Evidence, answer, plan_answer
from likeness.core.usecases.wiki_search import search_claims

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
    filters = Filters(speaker=speaker or None, source=source or None, since=since or None, until=until or None)
    shown = {"candidates": include_candidates, "archived": include_archived}
    found = finish(search_claims(view.wiki, query, view.settings, limit=limit, filters=filters, **shown))
    return {
        "claims": [view.claim_record(claim) | {"score": score} for claim, score in found.claims],
        "passages": [passage_record(view, hit.message, hit.text) | {"score": hit.score} for hit in found.passages],
        "notice": view.clear(found.notice),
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
    plan = finish(plan_answer(view.wiki, question, view.settings, limit=limit, rerank=rerank))
    result, trouble = _answered(view, plan)
    record = result.as_record()
    for shown, item in zip(record["evidence"], result.evidence, strict=True):
        shown |= _lineage(view, item)
    return record | {"notice": view.clear(f"{result.notice} {trouble}".strip())}


def _answered(view: View, plan: AnswerPlan) -> tuple[Answer, str]:
    """A model that may not or cannot be called costs the agent only the wording."""
    model, trouble = view.model, ""
    try:
        if model and plan.calls(model) and model.needs_consent:
            trouble = NO_CONSENT.format(host=model.host)
        elif model:
            return finish(answer(plan, model)), ""
    except ModelUnavailable as error:
        trouble = str(error)
    return finish(answer(plan, None)), trouble


def _lineage(view: View, item: Evidence) -> Record:
    """A passage is its speaker's, and is what the rest is judged by: it has no state or confidence."""
    pages = [page for page in view.wiki.pages() if item.page and view.clear(page) == item.page]
    if claim := next((claim for claim in view.wiki.claims(pages) if item.text in claim.text), None):
        record = view.claim_record(claim)
        return {name: record[name] for name in ("page", "author", "status", "state", "confidence")}
    author = item.citations[0].speaker if item.kind == "message" else item.relation and item.relation.author
    return {"author": author or None, "status": None, "state": None, "confidence": None}
