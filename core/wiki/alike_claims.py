"""The claims that are like some others: on the same subject, or drawn from the same message."""

import re
from collections.abc import Sequence
from contextlib import suppress

from likeness.core.base.progress import Progress, Work
from likeness.core.base.settings import Settings
from likeness.core.embedding.encoder import open_encoder
from likeness.core.embedding.models import ModelUnavailable
from likeness.core.language.terms import overlap, terms
from likeness.core.privacy.cleared import Cleared
from likeness.core.wiki.authorship import COPY
from likeness.core.wiki.claims import Claim
from likeness.core.wiki.folder import WikiFolder

CLOSE_IN_MEANING, CLOSE_IN_WORDS = 0.45, 0.5
MOST_COMPARED = 400
"""Each has to be embedded. In a larger wiki, those that share most words are."""
PER_STEP = 32


def alike_claims(
    wiki: WikiFolder, these: Sequence[Claim], among: Sequence[Claim], settings: Settings
) -> Work[list[Claim]]:
    """The most alike first, each fact once, and none that the user has accepted or written.

    With no embedding model, shared words and messages alone count.
    """
    own = {claim.id for claim in these} | {trace.id for claim in these for trace in claim.traces[:1]}
    once: dict[str, Claim] = {}
    for claim in sorted(among, key=lambda claim: COPY in claim.extras):
        once.setdefault(claim.traces[0].id if claim.traces else claim.id, claim)
    others = [claim for key, claim in once.items() if claim.waits and own.isdisjoint((key, claim.id))]
    if not these or not others:
        return []
    gists = {claim.id: _gist(wiki, claim) for claim in (*these, *others)}
    wanted = [terms(gists[claim.id]) for claim in these]
    messages = {claim.citations[0].id for claim in these if claim.citations}
    scores: dict[str, float] = {}
    for claim in others:
        said, is_same_message = terms(gists[claim.id]), any(cited.id in messages for cited in claim.citations[:1])
        scores[claim.id] = max(is_same_message, *(overlap(said, other) / CLOSE_IN_WORDS for other in wanted))
    others = sorted(others, key=lambda claim: -scores[claim.id])[:MOST_COMPARED]
    with suppress(ModelUnavailable):
        encoder = yield from open_encoder(settings)
        rejected = encoder.encode([gists[claim.id] for claim in these])
        for done in range(0, len(others), PER_STEP):
            yield Progress("Comparing", done, len(others), "claims")
            some = others[done : done + PER_STEP]
            closeness = (encoder.encode([gists[claim.id] for claim in some]) @ rejected.T).max(axis=1)
            for claim, close in zip(some, closeness, strict=True):
                scores[claim.id] = max(scores[claim.id], float(close) / CLOSE_IN_MEANING)
    return sorted((claim for claim in others if scores[claim.id] >= 1), key=lambda claim: -scores[claim.id])


def _gist(wiki: WikiFolder, claim: Claim) -> Cleared:
    """What it says, without the persona's name, which would make any two claims alike."""
    is_sentence = len(claim.statement.split()) > 2 and not claim.statement.endswith("’")
    text = claim.statement if is_sentence or not claim.quote else claim.quote
    names = "|".join(map(re.escape, wiki.evidence.persona_name.split()))
    return wiki.gate.clear(re.sub(rf"\b(?:{names})\b(?:['’]s)? ?", "", text) if names else text)
