"""Find what bears on a question: passages of messages or raw files, and the wiki's claims."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from likeness.core.base.progress import Progress, Work
from likeness.core.base.settings import Settings
from likeness.core.embedding.encoder import open_encoder
from likeness.core.embedding.models import ModelUnavailable
from likeness.core.facts.fact import RULE
from likeness.core.language.terms import terms
from likeness.core.language.words import words
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared, ClearedMessage, compose, excerpt, join
from likeness.core.search.documents import DocumentSearcher
from likeness.core.search.searcher import Searcher
from likeness.core.wiki.claims import NOTHING, Citation, Claim, cite
from likeness.core.wiki.ledger import COPY
from likeness.core.wiki.wiki import Wiki

MOST_CLAIMS = 3
MOST_RANKED = 200
LEAST_CLOSENESS = 0.24
CLEARLY_CLOSE = 0.39
WORD_WEIGHT = 0.15
"""Closeness is the cosine of two embeddings, plus this for holding all of the question's words."""

LOOKS_BACK = re.compile(r"(?i)\b(?:did|used to|before|previous\w*|former\w*|when|why|how)\b")


@dataclass(frozen=True)
class Evidence:
    """A passage with its one citation, or a claim of a `page` with all of its own. `before` is what it replies to."""

    kind: Literal["message", "claim"]
    text: Cleared
    citations: tuple[Citation, ...]
    page: Cleared = NOTHING
    before: Cleared = NOTHING

    @property
    def said(self) -> Cleared:
        """With its speaker, as a model reads it."""
        speaker = self.citations[0].speaker if self.kind == "message" else NOTHING
        return compose("{who}: {text}", who=speaker, text=self.text) if speaker else self.text

    @property
    def timestamp(self) -> Cleared:
        return self.citations[0].timestamp if self.kind == "message" else NOTHING

    def as_record(self) -> dict[str, Any]:
        cited = [
            {"id": c.id, "timestamp": c.timestamp, "speaker": c.speaker, "source": c.source} for c in self.citations
        ]
        return {"kind": self.kind, "text": self.text, "page": self.page or None, "citations": cited}


@dataclass(frozen=True)
class Found:
    """The best first. It `is_weak` if nothing clearly bears on the question. `notice` says what limited the search."""

    question: Cleared
    evidence: list[Evidence] = field(default_factory=list)
    notice: str = ""
    is_weak: bool = False


def search_dataset(
    catalog: Catalog, wiki: Wiki, question: Cleared, settings: Settings, *, limit: int, rerank: bool
) -> Work[Found]:
    with Searcher(catalog, settings) as searcher:
        yield from searcher.warm(rerank=rerank)
        yield Progress("Searching")
        hits, notice = searcher.search(question, limit=limit, rerank=rerank, context=1), searcher.notice
    passages = [_passage(hit.message, hit.text, hit.before[-1] if hit.before else None) for hit in hits]
    names = " ".join([catalog.persona_name, *(speaker.name for speaker in catalog.speakers()[:200])])
    return (yield from _with_claims(wiki, Found(question, passages, notice), names, settings, rerank))


def search_passages(
    passages: Iterable[ClearedMessage], wiki: Wiki, question: Cleared, settings: Settings, *, limit: int, rerank: bool
) -> Work[Found]:
    """For a wiki whose sources have no index, as a research wiki's raw files have none."""
    by_id = {passage.id: passage for passage in passages}
    documents = closest(question, [(passage.id, passage.content) for passage in by_id.values()], 10 * MOST_RANKED)
    with DocumentSearcher(documents, settings) as searcher:
        yield from searcher.warm()
        hits = searcher.search(question, limit=limit, rerank=rerank) if documents else []
    found = Found(question, [_passage(by_id[hit.key], hit.text, None) for hit in hits], searcher.notice)
    return (yield from _with_claims(wiki, found, "", settings, rerank))


def _passage(message: ClearedMessage, text: Cleared, earlier: ClearedMessage | None) -> Evidence:
    before = NOTHING
    if earlier and earlier.speaker != message.speaker:
        before = compose(
            "{who}: {text}", who=earlier.speaker, text=excerpt(earlier.content, -160, len(earlier.content))
        )
    return Evidence("message", text, (cite(message, text),), before=before)


def _with_claims(wiki: Wiki, found: Found, names: str, settings: Settings, rerank: bool) -> Work[Found]:
    claims = {claim.id: claim for claim in wiki.claims() if _adds_to_its_source(claim)}
    documents = closest(found.question, [(claim.id, claim.text) for claim in claims.values()], MOST_RANKED)
    with DocumentSearcher(documents, settings) as searcher:
        yield from searcher.warm()
        hits = searcher.search(found.question, limit=MOST_CLAIMS, rerank=rerank) if documents else []
    current = _still_true(found.question, claims.values(), wiki)
    stated = [_stated(wiki, claims[hit.key], hit.text) for hit in hits if claims[hit.key] not in current]
    candidates = [*stated, *found.evidence]
    closeness = (yield from _closeness(found.question, candidates, names, settings)) if candidates else []
    found = _judged(found, candidates, closeness)
    leading = [_stated(wiki, claim, claim.text) for claim in current]
    return replace(found, evidence=[*leading, *found.evidence], is_weak=found.is_weak and not leading)


def _stated(wiki: Wiki, claim: Claim, text: Cleared) -> Evidence:
    return Evidence("claim", text, tuple(c for c in claim.citations if c.found), wiki.gate.clear(claim.page))


def _still_true(question: str, claims: Iterable[Claim], wiki: Wiki) -> list[Claim]:
    """Relations that hold now and have all the question's words. "I live in Hull" matches better, but may be old."""
    if not isinstance(wiki.evidence, Catalog) or LOOKS_BACK.search(question):
        return []
    wanted = terms(question) - terms(wiki.evidence.persona_name)
    holding = (claim for claim in claims if claim.extras.get("relation"))
    return [claim for claim in holding if wanted and wanted <= terms(claim.statement)][:MOST_CLAIMS]


def _adds_to_its_source(claim: Claim) -> bool:
    """A bare quote is found among the messages, a copy on its home page, and an earlier answer is no evidence."""
    is_bare = claim.author == RULE and (not claim.statement or claim.extras.get("home") == "timeline")
    return not (is_bare or COPY in claim.extras or "question" in claim.extras)


def closest(question: str, documents: list[tuple[str, Cleared]], most: int) -> list[tuple[str, Cleared]]:
    """Bounds what has to be embedded for one question."""
    wanted = terms(question)
    return (
        sorted(documents, key=lambda pair: -len(wanted & terms(pair[1])))[:most] if len(documents) > most else documents
    )


def _closeness(question: Cleared, candidates: Sequence[Evidence], names: str, settings: Settings) -> Work[list[float]]:
    """A search's scores are relative to its other results; this says whether any result is good.

    The speakers' names are left out, since every passage would seem to match them.
    """
    named = frozenset(words(names))
    asked = _without(question, named) if terms(question) - terms(names) else question
    wanted = terms(asked)
    shares = [len(wanted & terms(f"{item.before} {item.text}")) / max(len(wanted), 1) for item in candidates]
    try:
        encoder = yield from open_encoder(settings)
    except ModelUnavailable:
        return [share and LEAST_CLOSENESS + (CLEARLY_CLOSE - LEAST_CLOSENESS) * 2 * share for share in shares]
    first, *others = encoder.encode([asked, *(_without(item.text, named) for item in candidates)])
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
