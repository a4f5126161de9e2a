"""Whether words bear out a claim, judged by a small entailment model where no strong language model can be asked."""

from collections.abc import Sequence
from dataclasses import dataclass

from likeness.core.base.progress import Work
from likeness.core.base.settings import Settings
from likeness.core.embedding.models import torch_model
from likeness.core.privacy.cleared import Cleared

MODEL = "cross-encoder/nli-deberta-v3-xsmall"


@dataclass(frozen=True)
class Claimed:
    """`speaker` is whom "I" means in the evidence; empty for a source that is nobody's own story."""

    claim: str
    evidence: Cleared
    speaker: str = ""


def supported(claims: Sequence[Claimed], settings: Settings) -> Work[list[bool]]:
    """Raises the encoder's `ModelUnavailable`."""
    if not claims:
        return []
    model = yield from torch_model("CrossEncoder", MODEL, settings.embedding_device)
    scores = model.predict([(f"{c.speaker} says: {c.evidence}", c.claim) for c in claims], apply_softmax=True)
    return [bool(score[1] > 0.5) for score in scores]
