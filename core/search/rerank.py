"""A second look at the best results by a cross-encoder, which reads the query and the passage together."""

from collections.abc import Sequence
from dataclasses import replace
from threading import Lock
from typing import Any, TypeVar

from likeness.core.base.progress import Work
from likeness.core.base.settings import Settings
from likeness.core.embedding.models import torch_model
from likeness.core.privacy.cleared import Cleared
from likeness.core.search.results import DocumentHit, Hit

RERANKED = 30
LOGIT_WEIGHT = 0.25
"""The logit is added to the score: in place of it, it loses what the conversation around a message says."""
AnyHit = TypeVar("AnyHit", Hit, DocumentHit)


class Reranker:
    def __init__(self, model: Any) -> None:
        self._model, self._turn = model, Lock()

    def logits(self, query: Cleared, texts: Sequence[Cleared]) -> list[float]:
        """How well each text answers the query. Unlike a search's scores, these do not depend on the other texts."""
        pairs = [(query, text) for text in texts]
        with self._turn:
            logits = self._model.predict(pairs, batch_size=8, activation_fn=lambda x: x, show_progress_bar=False)
        return [float(logit) for logit in logits]

    def rerank(self, query: Cleared, hits: Sequence[AnyHit], texts: Sequence[Cleared]) -> list[AnyHit]:
        """`texts` stand for the first hits. The rest keep their order, below them."""
        if not texts:
            return list(hits)
        gains = [LOGIT_WEIGHT * logit for logit in self.logits(query, texts)]
        gains += [min(gains)] * (len(hits) - len(gains))
        rescored = [replace(hit, score=round(hit.score + gain, 4)) for hit, gain in zip(hits, gains, strict=True)]
        return sorted(rescored, key=lambda hit: -hit.score)


_rerankers: dict[tuple[str, str], Reranker] = {}


def open_reranker(settings: Settings) -> Work[Reranker]:
    """Raises `ModelUnavailable`."""
    key = (settings.rerank_model, settings.embedding_device)
    if key not in _rerankers:
        _rerankers[key] = Reranker((yield from torch_model("CrossEncoder", *key)))
    return _rerankers[key]
