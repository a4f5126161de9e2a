"""The texts by which a fact is found, and their vectors."""

from collections.abc import Sequence

from likeness.core.base.batches import batched
from likeness.core.base.progress import Progress, Work
from likeness.core.embedding.encoder import Encoder
from likeness.core.facts.fact import Fact
from likeness.core.facts.kinds import KINDS
from likeness.core.privacy.cleared import Cleared, compose, join
from likeness.core.search.key_cache import KeyCache
from likeness.core.search.query import Names, without_names
from likeness.core.search.traits import digest
from likeness.core.search.vectors import pack

TEXTS_PER_STEP = 200


def own_texts(fact: Fact) -> list[Cleared]:
    """Its wording, and the questions that a model wrote for it."""
    said = fact.text or join(" ", (cited.quote for cited in (*fact.context, *fact.citations[:1])))
    return [text for text in dict.fromkeys((said, *fact.questions)) if text]


def kind_questions(kind: str) -> list[Cleared]:
    """Those that any fact of the kind answers."""
    return [compose(question) for question in (KINDS[kind].questions if kind in KINDS else ()) if "{" not in question]


def packed_vectors(cache: KeyCache, encoder: Encoder, names: Names, texts: Sequence[Cleared]) -> Work[list[bytes]]:
    """Of each text without the speakers' names, which are taken out of a query too."""
    values = cache.vectors(encoder.name, map(digest, texts))
    new = [text for text in dict.fromkeys(texts) if digest(text) not in values]
    for step, batch in enumerate(batched(new, TEXTS_PER_STEP)):
        yield Progress("Preparing search by facts", step * TEXTS_PER_STEP, len(new), "texts")
        vectors = encoder.encode([without_names(text, names) for text in batch])
        made = dict(zip(map(digest, batch), pack(vectors), strict=True))
        cache.keep_vectors(encoder.name, made)
        values |= made
    return [values[digest(text)] for text in texts]
