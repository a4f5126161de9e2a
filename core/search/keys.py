"""Facts as keys: a message is also found by the facts that cite it, and by the questions that those answer."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from math import log
from typing import Self

import numpy as np

from likeness.core.base.progress import Progress, Work
from likeness.core.embedding.encoder import Encoder, Vectors, normalised
from likeness.core.facts.fact import Fact
from likeness.core.facts.questions import questions_of
from likeness.core.facts.store import Store, files_stamp
from likeness.core.facts.verdicts import wiki_stamp
from likeness.core.graph.edits import corrections_path
from likeness.core.language.terms import terms
from likeness.core.privacy.address_books import contacts_stamp
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared
from likeness.core.search.key_cache import KeyCache
from likeness.core.search.key_texts import own_texts, packed_vectors
from likeness.core.search.layout import Layout, Values
from likeness.core.search.query import Names, Query, aliases_of
from likeness.core.search.traits import digest
from likeness.core.search.vectors import Numbers

VERSION = 1
"""Raise it when keys are made otherwise."""
MOST_QUOTES_ASKED = 2_000
"""Of the facts that are only a quote, the weightiest get questions."""
KeyFacts = Callable[[Catalog], Sequence[Fact]]
"""The facts that stand, of those that this view of the catalog may show."""


@dataclass(frozen=True)
class KeyMatch:
    """For each passage, the best of the facts that cite it: a cosine, and a share of the query's words."""

    meaning: Values
    words: Values


@dataclass(frozen=True)
class Keys:
    """Each table has a row for each pair. A fact is known by its place, and `vectors` has a row for each text."""

    cited: Numbers
    """The fact, the message's `seq`, and where the quote starts."""
    worded: Numbers
    """The fact, and the digest of a term."""
    asked: Numbers
    """The fact, and its text."""
    vectors: Values

    @classmethod
    def from_bytes(cls, value: bytes) -> Self:
        with np.load(io.BytesIO(value)) as stored:
            return cls(**stored)

    def __bytes__(self) -> bytes:
        np.savez(file := io.BytesIO(), **{own.name: getattr(self, own.name) for own in fields(self)})
        return file.getvalue()

    def match(self, layout: Layout, query: Query, vector: Vectors | None) -> KeyMatch:
        count = int(self.cited[:, 0].max(initial=-1)) + 1
        meaning, words, total = np.zeros(count, np.float32), np.zeros(count, np.float32), 0.0
        if vector is not None and len(self.vectors):
            np.maximum.at(meaning, self.asked[:, 0], np.einsum("ij,j->i", self._unit, vector)[self.asked[:, 1]])
        for term in terms(" ".join("".join(term) for term in query.terms)):
            holding = self.worded[self.worded[:, 1] == digest(term), 0]
            total += (rarity := log(2 + count / max(1, len(holding))))
            words[holding] += rarity
        positions = layout.holding(self.cited[:, 1], self.cited[:, 2])
        facts, positions = self.cited[positions >= 0, 0], positions[positions >= 0]
        found = KeyMatch(np.zeros(layout.size, np.float32), np.zeros(layout.size, np.float32))
        np.maximum.at(found.meaning, positions, meaning[facts])
        np.maximum.at(found.words, positions, words[facts] / (total or 1))
        return found

    @cached_property
    def _unit(self) -> Vectors:
        return normalised(self.vectors)


def keys_stamp(catalog: Catalog, encoder: Encoder | None) -> str:
    """Changes with whatever the keys of this view are made from."""
    dataset, screen = catalog.dataset, catalog.screen
    files = (
        Store(dataset).stamp(),
        files_stamp([corrections_path(dataset)]) + contacts_stamp(dataset),
        wiki_stamp(dataset),
    )
    hidden = [(id_, own.spans) for id_, own in screen.hidden.items()]
    kept = catalog.topics.decisions.model_dump_json() if screen else ""
    made_by = (VERSION, encoder and encoder.name, catalog.persona_name, catalog.bookmark())
    return dataset.keyed_hash("keys", repr((*made_by, *files, hidden, kept)))


def load_keys(catalog: Catalog, key_facts: KeyFacts, encoder: Encoder | None, stamp: str) -> Work[Keys]:
    """Each view of the catalog has keys of its own, so that no fact that it hides can lead anywhere."""
    cache, view = KeyCache(catalog), f"{bool(catalog.screen)} {catalog.screen.hides_pending}"
    if stored := cache.keys(view, stamp):
        return Keys.from_bytes(stored)
    yield Progress("Preparing search by facts")
    keyed = _with_texts(catalog, key_facts(catalog))
    numbers = {text: n for n, text in enumerate(dict.fromkeys(text for _, own in keyed for text in own))}
    vectors = np.zeros((0, 0), np.int8)
    if encoder and numbers:
        values = yield from packed_vectors(cache, encoder, Names(aliases_of(catalog)), list(numbers))
        vectors = np.frombuffer(b"".join(values), np.int8).reshape(len(values), -1)
    messages = catalog.by_id({cited.message_id for fact, _ in keyed for cited in fact.citations})
    cited = [
        (n, message.seq, max(0, message.content.find(cited.quote)))
        for n, (fact, _) in enumerate(keyed)
        for cited in fact.citations
        if (message := messages.get(cited.message_id))
    ]
    found = {row[0] for row in cited}
    worded = [(n, digest(term)) for n in found for term in terms(" ".join(keyed[n][1]))]
    asked = [(n, numbers[text]) for n in found for text in keyed[n][1]]
    keys = Keys(_table(cited, 3), _table(worded, 2), _table(asked, 2), vectors)
    cache.keep_keys(view, stamp, bytes(keys))
    return keys


def _with_texts(catalog: Catalog, facts: Sequence[Fact]) -> list[tuple[Fact, list[Cleared]]]:
    """A quote is in the index already, so it adds only its questions."""
    facts = sorted((fact for fact in facts if fact.citations), key=lambda fact: -fact.importance)
    quotes = [fact for fact in facts if not fact.text][:MOST_QUOTES_ASKED]
    keyed = [(fact, own_texts(fact)) for fact in facts if fact.text]
    keyed += [(fact, []) for fact in quotes]
    for fact, texts in keyed:
        texts += () if fact.questions else map(catalog.gate.clear, questions_of(fact))
    return [(fact, texts) for fact, texts in keyed if texts]


def _table(rows: Sequence[tuple[int, ...]], width: int) -> Numbers:
    return np.array(rows, np.int64).reshape(-1, width)
