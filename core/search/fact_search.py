"""Find the facts that answer a question, among those that the caller may show."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log

import numpy as np

from likeness.core.base.progress import Work
from likeness.core.base.settings import Settings
from likeness.core.embedding.encoder import open_encoder
from likeness.core.embedding.models import ModelUnavailable
from likeness.core.facts.fact import Fact
from likeness.core.language.terms import terms
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared
from likeness.core.search.key_cache import KeyCache
from likeness.core.search.key_texts import kind_questions, own_texts, packed_vectors
from likeness.core.search.query import FRAMING, Names, aliases_of, check_length, parse
from likeness.core.search.vectors import unpack

WORD_WEIGHT = 0.2
KIND_DISCOUNT = 0.7
"""A question that fits any fact of a kind says less than the fact's own words."""
MOST_COMPARED = 2_000
"""Of more facts than these, those that share most words with the question, and then the weightiest."""


@dataclass(frozen=True)
class FactHit:
    """`closeness` is a cosine, and `share` the part of the question's words that the fact holds, rare ones counting
    for more. Neither is relative to the other results, so they tell whether any is good.
    """

    fact: Fact
    score: float
    closeness: float
    share: float


def find_facts(
    catalog: Catalog, settings: Settings, question: Cleared, facts: Sequence[Fact], limit: int = 10
) -> Work[list[FactHit]]:
    """The best first. Without the embedding model it goes by words alone."""
    check_length(question)
    cache, names = KeyCache(catalog), Names(aliases_of(catalog))
    topic = parse(question, names).topic
    facts = [fact for fact in facts if fact.text or fact.citations]
    texts = [own_texts(fact) for fact in facts]
    shares = _shares(terms(topic) - terms(" ".join(FRAMING)), [terms(" ".join(own)) for own in texts])
    chosen = sorted(range(len(facts)), key=lambda n: (-shares[n], -facts[n].importance))[:MOST_COMPARED]
    weighted = [
        dict.fromkeys(kind_questions(facts[n].kind), KIND_DISCOUNT) | dict.fromkeys(texts[n], 1.0) for n in chosen
    ]
    closeness = yield from _closeness(cache, settings, names, topic, weighted)
    hits = [
        FactHit(facts[n], round(close + WORD_WEIGHT * shares[n], 4), round(close, 4), round(shares[n], 4))
        for n, close in zip(chosen, closeness, strict=True)
    ]
    return sorted((hit for hit in hits if hit.score > 0), key=lambda hit: -hit.score)[:limit]


def _shares(wanted: frozenset[str], held: list[frozenset[str]]) -> list[float]:
    rarity = {term: log(1 + (len(held) + 1) / max(1, sum(term in own for own in held))) for term in wanted}
    total = sum(rarity.values()) or 1.0
    return [sum(rarity[term] for term in wanted & own) / total for own in held]


def _closeness(
    cache: KeyCache, settings: Settings, names: Names, topic: Cleared, weighted: list[dict[Cleared, float]]
) -> Work[list[float]]:
    if not (texts := list(dict.fromkeys(text for own in weighted for text in own))):
        return [0.0] * len(weighted)
    try:
        encoder = yield from open_encoder(settings)
    except ModelUnavailable:
        return [0.0] * len(weighted)
    vectors = unpack((yield from packed_vectors(cache, encoder, names, texts)))
    cosines = dict(zip(texts, np.einsum("ij,j->i", vectors, encoder.encode([topic])[0]).tolist(), strict=True))
    return [max((cosines[text] * weight for text, weight in own.items()), default=0.0) for own in weighted]
