"""The vectors of the texts by which facts are found."""

from collections.abc import Sequence

from likeness.core.base.progress import Progress, Work
from likeness.core.embedding.encoder import Encoder, Vectors
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared
from likeness.core.search.vectors import pack, unpack

TEXTS_PER_STEP = 200


def key_vectors(catalog: Catalog, encoder: Encoder, texts: Sequence[Cleared]) -> Work[Vectors]:
    values: list[bytes] = []
    for done in range(0, len(texts), TEXTS_PER_STEP):
        yield Progress("Embedding the facts", done, len(texts))
        values += pack(encoder.encode(texts[done : done + TEXTS_PER_STEP]))
    return unpack(values)
