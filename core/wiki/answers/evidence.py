"""Find what bears on a question: passages of messages or raw files, and the wiki's claims."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from likeness.core.base.progress import Work
from likeness.core.base.settings import Settings
from likeness.core.embedding.encoder import open_encoder
from likeness.core.embedding.models import ModelUnavailable
from likeness.core.facts.fact import RULE
from likeness.core.facts.kinds import MENTION
from likeness.core.facts.relations import TYPES
from likeness.core.graph.corrected import corrected
from likeness.core.graph.knowledge_graph import Relation
from likeness.core.language.terms import terms
from likeness.core.language.words import words
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared, compose, excerpt, join
from likeness.core.privacy.gate import Gate
from likeness.core.search.results import Hit
from likeness.core.wiki.authorship import COPY
from likeness.core.wiki.claims import NOTHING, Citation, Claim, cite
from likeness.core.wiki.outgoing import outgoing
from likeness.core.wiki.searching import THOROUGH, WikiSearch, headed
from likeness.core.wiki.wiki import Wiki

MOST_CLAIMS = 3
CLAIMS_RANKED = 200
LONGEST_CLAIM = 1_200
LEAST_CLOSENESS = 0.24
CLEARLY_CLOSE = 0.39
WORD_WEIGHT = 0.15
"""Closeness is the cosine of two embeddings, plus this for holding all of the question's words."""

LOOKS_BACK = re.compile(r"(?i)\b(?:did|used to|before|previous\w*|former\w*|when|why|how)\b")


@dataclass(frozen=True)
class Evidence:
    """A passage with its one citation, or a claim of a `page` with all of its own. `before` is what it replies to.

    A relation that only the graph has is a claim with no page. One that `is_quote` adds at most a few
    words to its message. What `is_over` tells of something that has since ended.
    """

    kind: Literal["message", "claim"]
    text: Cleared
    citations: tuple[Citation, ...]
    page: Cleared = NOTHING
    before: Cleared = NOTHING
    heading: Cleared = NOTHING
    is_quote: bool = False
    is_over: bool = False
    before_id: str = ""

    @property
    def speaker(self) -> Cleared:
        """Whom "I" means in it, or in the words that it quotes."""
        return self.citations[0].speaker if self.citations else NOTHING

    @property
    def said(self) -> Cleared:
        """With its speaker, as a model reads it."""
        speaker = self.speaker if self.kind == "message" else NOTHING
        return compose("{who}: {text}", who=speaker, text=self.text) if speaker else self.text

    @property
    def timestamp(self) -> Cleared:
        return self.citations[0].timestamp if self.kind == "message" else NOTHING

    def as_record(self) -> dict[str, Any]:
        cited = [
            {"id": c.id, "timestamp": c.timestamp, "speaker": c.speaker, "source": c.source} for c in self.citations
        ]
        record = {"kind": self.kind, "text": self.text, "page": self.page or None, "citations": cited}
        return record | {"is_over": self.is_over}


@dataclass(frozen=True)
class Found:
    """The best first. It `is_weak` if nothing clearly bears on the question. `notice` says what limited the search."""

    question: Cleared
    gate: Gate
    evidence: list[Evidence] = field(default_factory=list)
    notice: str = ""
    is_weak: bool = False


def find_evidence(wiki: Wiki, question: Cleared, settings: Settings, *, limit: int, rerank: bool) -> Work[Found]:
    wiki = outgoing(wiki)
    search, claims = WikiSearch(wiki, question, settings, rerank), wiki.claims()
    passages = [_passage(hit) for hit in (yield from search.passages(limit, THOROUGH))]
    # A copy is found on its home page, and an earlier answer is no evidence.
    stated = {c.id: _stated(wiki, c) for c in claims if COPY not in c.extras and "question" not in c.extras}
    best = yield from search.among(list(stated.values()), _headed, MOST_CLAIMS, CLAIMS_RANKED)
    candidates = [*(item for item, _ in best), *passages]
    catalog = wiki.evidence if isinstance(wiki.evidence, Catalog) else None
    names = " ".join([catalog.persona_name, *(s.name for s in catalog.speakers()[:200])]) if catalog else ""
    closeness = (yield from _closeness(question, candidates, names, settings)) if candidates else []
    found = _judged(Found(question, wiki.gate, notice=search.notice), candidates, closeness)
    found = replace(found, evidence=_without_repeats(found.evidence))
    return _in_time(found, catalog, wiki, claims) if catalog else found


def _passage(hit: Hit) -> Evidence:
    before, before_id = NOTHING, ""
    if hit.before and (earlier := hit.before[-1]).speaker != hit.message.speaker:
        before_id = earlier.id
        before = compose(
            "{who}: {text}", who=earlier.speaker, text=excerpt(earlier.content, -160, len(earlier.content))
        )
    return Evidence("message", hit.text, (cite(hit.message, hit.text),), before=before, before_id=before_id)


def _stated(wiki: Wiki, claim: Claim) -> Evidence:
    cited, text = tuple(c for c in claim.citations if c.found), excerpt(claim.text, 0, LONGEST_CLAIM)
    is_quote = claim.author == RULE and bool(claim.quote and cited) and not claim.extras.get("relation")
    return Evidence("claim", text, cited, wiki.gate.clear(claim.page), heading=claim.section, is_quote=is_quote)


def _headed(item: Evidence) -> Cleared:
    return headed(item.heading, item.text)


def _without_repeats(evidence: Sequence[Evidence]) -> list[Evidence]:
    """A quote gives its place to its message, which has the date and what it replies to, or to a fuller claim."""
    fuller = {item.citations[0].id: item for item in reversed(evidence) if item.citations and not item.is_quote}
    fuller |= {item.citations[0].id: item for item in reversed(evidence) if item.kind == "message"}
    return list(dict.fromkeys(fuller.get(item.citations[0].id, item) if item.is_quote else item for item in evidence))


def _in_time(found: Found, catalog: Catalog, wiki: Wiki, claims: Sequence[Claim]) -> Found:
    """Unless the question looks back, what holds now leads and what is over comes last.

    "I live in Hull" matches "Where do I live?" best, but may be old.
    """
    known = corrected(catalog)
    told = [(fact.is_over, fact.citations) for fact in known.current.facts if fact.kind != MENTION]
    periods = [relation for relation in known.relations if TYPES[relation.type].span == "period"]
    cited = [(is_over, c.message_id) for is_over, citations in told for c in citations]
    cited += [(relation.is_over, c.message_id) for relation in periods for c in relation.citations]
    # A message that itself tells of the ending is still true, and one that tells of two things may be half true.
    statements = (statement for fact in known.current.facts for statement in fact.statements)
    cited += [(False, statement.message_id) for statement in statements if statement.phase in ("ends", "held")]
    ended = {id_ for is_over, id_ in cited if is_over} - {id_ for is_over, id_ in cited if not is_over}
    evidence = [
        replace(item, is_over=bool(item.citations) and all(c.id in ended for c in item.citations))
        for item in found.evidence
    ]
    if LOOKS_BACK.search(found.question):
        return replace(found, evidence=evidence)
    wanted, own = terms(found.question) - terms(catalog.persona_name), catalog.persona_name
    holding = [r for r in known.relations if not r.is_over and wanted and wanted <= terms(r.sentence)]
    holding = [r for r in holding if own in (r.subject, r.object) or wanted & terms(f"{r.subject} {r.object}")]
    holding.sort(key=lambda relation: (bool(relation.role), -relation.confidence))
    leading = [_related(relation, catalog, wiki, claims) for relation in holding[:MOST_CLAIMS]]
    others = sorted((item for item in evidence if item not in leading), key=lambda item: item.is_over)
    return replace(found, evidence=[*leading, *others], is_weak=found.is_weak and not leading)


def _related(relation: Relation, catalog: Catalog, wiki: Wiki, claims: Sequence[Claim]) -> Evidence:
    """Its line in the wiki, if it has one."""
    traces = {trace.id for trace in relation.traces}
    lines = (c for c in claims if c.extras.get("relation") == relation.type and traces & {t.id for t in c.traces})
    if line := min(lines, key=lambda claim: COPY in claim.extras, default=None):
        return _stated(wiki, line)
    source = relation.citations[0]
    messages = catalog.by_id([source.message_id]).values()
    text = compose('{sentence}: "{quote}"', sentence=relation.sentence, quote=source.quote)
    return Evidence("claim", text if messages else relation.sentence, tuple(cite(m, source.quote) for m in messages))


def _closeness(question: Cleared, candidates: Sequence[Evidence], names: str, settings: Settings) -> Work[list[float]]:
    """A search's scores are relative to its other results; this says whether any result is good.

    The speakers' names are left out, since every passage would seem to match them.
    """
    named = frozenset(words(names))
    asked = _without(question, named) if terms(question) - terms(names) else question
    wanted = terms(asked)
    shares = [len(wanted & terms(f"{item.before} {_headed(item)}")) / max(len(wanted), 1) for item in candidates]
    try:
        encoder = yield from open_encoder(settings)
    except ModelUnavailable:
        return [share and LEAST_CLOSENESS + (CLEARLY_CLOSE - LEAST_CLOSENESS) * 2 * share for share in shares]
    first, *others = encoder.encode([asked, *(_without(_headed(item), named) for item in candidates)])
    return [float(first @ vector) + WORD_WEIGHT * share for vector, share in zip(others, shares, strict=True)]


def _without(text: Cleared, names: frozenset[str]) -> Cleared:
    pieces = (excerpt(text, *piece.span()) for piece in re.finditer(r"\S+", text))
    return join(" ", (p for p in pieces if not any(word.removesuffix("'s") in names for word in words(p))))


def _judged(found: Found, candidates: list[Evidence], closeness: list[float]) -> Found:
    """Passages keep the search's order. A claim goes before them only if it is closer than all of them."""
    scored = [(item, close) for item, close in zip(candidates, closeness, strict=True) if close >= LEAST_CLOSENESS]
    best_passage = max((close for item, close in scored if item.kind == "message"), default=0.0)
    leading = [item for item, close in scored if item.kind == "claim" and close > best_passage]
    passages = [item for item, _ in scored if item.kind == "message"]
    following = [item for item, close in scored if item.kind == "claim" and CLEARLY_CLOSE <= close <= best_passage]
    is_weak = max(closeness, default=0.0) < CLEARLY_CLOSE
    return replace(found, evidence=[*leading, *passages, *following], is_weak=is_weak)
