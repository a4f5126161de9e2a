"""The facts that a persona's wiki tells, each once, as the user has left them. Exports and the wake-up start here."""

from collections.abc import Iterator
from dataclasses import dataclass

from likeness.core.facts.fact import NOTHING, USER, Fact, cited
from likeness.core.facts.kinds import KINDS, OVERVIEW
from likeness.core.facts.relations import TYPES
from likeness.core.graph.corrected import corrected
from likeness.core.graph.knowledge_graph import KnowledgeGraph, Relation, graph_of
from likeness.core.privacy.catalog import Catalog
from likeness.core.wiki.authorship import COPY, Entry
from likeness.core.wiki.claims import Claim
from likeness.core.wiki.outgoing import outgoing
from likeness.core.wiki.persona_pages import PAGE_KINDS, PAGES
from likeness.core.wiki.verdicts import review_of
from likeness.core.wiki.wiki import persona_wiki


@dataclass(frozen=True)
class Told:
    """`claim` is the fact's own line. A line that tells a `relation`, or that the user wrote, gets a fact made for it.

    Such a fact has no citation if its line has none. One that the user reworded has their text and no `answer`.
    """

    fact: Fact
    claim: Claim
    relation: Relation | None = None
    in_overview: bool = False


def told_facts(catalog: Catalog) -> tuple[list[Told], KnowledgeGraph]:
    """In page order, without the measured voice."""
    wiki, known = outgoing(persona_wiki(catalog)), corrected(catalog)
    facts = {fact.id: fact for fact in known.current.facts}
    relations = {trace.id: relation for relation in known.relations for trace in relation.traces}
    struck = {fact.id for fact in known.current.rejected}
    reworded: dict[str, list[Entry]] = {}
    for entry, claim in review_of(wiki).reworded:
        reworded.setdefault(claim.id, []).append(entry)
    for entries in reworded.values():  # A merged line is private if any of its facts is.
        entries.sort(key=lambda e: not any(facts[t.id].is_private for t in e.traces if t.id in facts))
    merged = {
        e.traces[0].id: own[0].traces[0].id for own in reworded.values() for e in own if e.traces and own[0].traces
    }
    claims = [claim for claim in wiki.claims() if claim.extras.get("home") != "voice" or claim.traces]

    def told(claim: Claim) -> Iterator[tuple[str, Fact, Relation | None]]:
        traces = reworded[claim.id][0].traces if claim.id in reworded else claim.traces
        key = merged.get(traces[0].id, traces[0].id) if traces else claim.id
        relation = next((relations[trace.id] for trace in traces if trace.id in relations), None)
        if fact := facts.get(key):
            words = {"text": claim.text, "answer": "", "author": USER, "level": claim.level or "L2", "context": ()}
            yield key, fact.model_copy(update=words) if claim.author == USER else fact, None
        elif relation or claim.status == "accepted" or not (traces and _is_struck(claim, struck)):
            yield relation.id if relation else key, _made_for(catalog, claim, relation), relation

    found: dict[str, Told] = {}
    for claim in sorted(claims, key=lambda claim: (claim.author != USER, not claim.is_moved, COPY in claim.extras)):
        for key, fact, relation in told(claim):
            first = found.setdefault(key, Told(_as_placed(fact, claim), claim, relation))
            found[key] = Told(first.fact, first.claim, first.relation, first.in_overview or claim.page == OVERVIEW)
    order = {claim.id: place for place, claim in enumerate(claims)}
    return sorted(found.values(), key=lambda own: order[own.claim.id]), graph_of(known)


def _as_placed(fact: Fact, claim: Claim) -> Fact:
    """A line that the user moved or wrote is of the kind that its page and heading hold. A private one stays so."""
    page = PAGES.get(claim.page)
    is_placed = claim.is_moved or (claim.author == USER and COPY not in claim.extras)
    if not (is_placed and page and page.kinds) or fact.is_private:
        return fact
    headed = (kind for kind in page.kinds if KINDS[kind].heading.casefold() == claim.section.casefold())
    return fact.model_copy(update={"kind": next(headed, fact.kind if fact.kind in page.kinds else page.kinds[0])})


def _is_struck(claim: Claim, struck: set[str]) -> bool:
    """Its fact or its relation was corrected away, and no build has taken the line off yet."""
    return claim.traces[0].id in struck or "relation" in claim.extras


def _made_for(catalog: Catalog, claim: Claim, relation: Relation | None) -> Fact:
    messages = catalog.by_id(citation.id for citation in claim.citations)
    citations = tuple(cited(messages[c.id], c.quote) for c in claim.citations if c.id in messages)
    is_quote = bool(citations) and bool(claim.quote) and claim.quote == citations[0].quote and claim.author != USER
    page = claim.extras.get("home", claim.page)
    return Fact(
        id=claim.id,
        kind=(TYPES[relation.type].kind if relation else "") or PAGE_KINDS.get(page, "self"),
        text=relation.sentence if relation and claim.author != USER else NOTHING if is_quote else claim.text,
        level=claim.level or "L2",
        citations=citations,
        is_over=bool(relation and relation.is_over),
        importance=relation.confidence if relation else 0.9 if claim.status == "accepted" else 0.6,
        author=claim.author,
    )
