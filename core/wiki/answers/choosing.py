"""Score the candidates, and choose those that answer."""

from collections.abc import Sequence
from dataclasses import dataclass

from likeness.core.wiki.answers.evidence import Evidence
from likeness.core.wiki.answers.signals import Signals
from likeness.core.wiki.answers.weights import LEAST_SCORE, MATCH_WEIGHTS, WEIGHTS

MOST_ANSWERING = 3
MARGIN, MARGIN_AFTER_A_FACT = 3.0, 1.0
"""How far below the best score a second or third piece of an answer may be."""
LEAST_COVER, LEAST_COSINE, LEAST_MATCH = 0.3, 0.3, -3.0
"""Under all three, a candidate is no evidence even for a model."""
LOWEST_MATCH = -4.0
"""The matcher is too sure that nobody tells of someone else's life."""


@dataclass(frozen=True)
class Scored:
    """`is_whole` says that its words hold all that is asked for. `match` is the matcher's log odds, if it was asked."""

    evidence: Evidence
    signals: Signals
    is_whole: bool
    is_pertinent: bool
    match: float | None = None

    @property
    def first_score(self) -> float:
        return sum(WEIGHTS[name] * value for name, value in self.signals.items())

    @property
    def match_signals(self) -> Signals:
        if self.match is None:
            return {}
        return {"match": max(self.match, LOWEST_MATCH), "whole": float(self.is_whole), "constant": 1}

    @property
    def score(self) -> float:
        return self.first_score + sum(MATCH_WEIGHTS[name] * value for name, value in self.match_signals.items())

    @property
    def may_answer(self) -> bool:
        """An answer in other words needs the matcher's yes."""
        return self.is_whole or (self.is_pertinent and self.match is not None and self.match >= 0)

    @property
    def is_close(self) -> bool:
        return self.is_pertinent and self.score >= LEAST_SCORE - MARGIN

    @property
    def is_near(self) -> bool:
        is_alike = self.signals["cover"] >= LEAST_COVER or self.signals["cosine"] >= LEAST_COSINE
        return is_alike or (self.match is not None and self.match >= LEAST_MATCH)


def answering(ranked: Sequence[Scored]) -> list[Evidence]:
    """The best few that are of the same time and each show something else. Of those, facts come before messages."""
    fit = [own for own in ranked if own.may_answer]
    # Asked what came before, the present is no answer however well it matches, nor the other way round.
    good = [own for own in fit if own.score >= LEAST_SCORE]
    fit = (
        [own for own in good if own.signals["former"] > 0]
        or [own for own in good if not own.signals["outdated"]]
        or fit
    )
    if not fit or fit[0].score < LEAST_SCORE:
        return []
    best, chosen = fit[0], list[Evidence]()
    close = [own for own in fit if own.score >= best.score - MARGIN and _is_as_timely(own, best)]
    for own in sorted(
        close, key=lambda own: not (own.evidence.is_sure_fact and own.signals["least"] >= best.signals["least"])
    ):
        is_shown = any(own.evidence.message_id in item.message_ids for item in chosen)
        is_needless = chosen and chosen[0].is_sure_fact and not own.evidence.is_sure_fact
        if not (is_shown or (is_needless and own.score < best.score - MARGIN_AFTER_A_FACT)):
            chosen.append(own.evidence)
    return chosen[:MOST_ANSWERING]


def _is_as_timely(own: Scored, best: Scored) -> bool:
    return own.signals["outdated"] <= best.signals["outdated"] and own.signals["former"] >= best.signals["former"]


def distinct(evidence: Sequence[Evidence]) -> list[Evidence]:
    """A message gives way to an earlier claim that quotes all of it."""
    kept: dict[tuple[str, str], Evidence] = {}
    quoted: set[tuple[str, str]] = set()
    for item in evidence:
        if item.kind == "claim" or (item.message_id, item.text) not in quoted:
            kept.setdefault((item.message_id, item.text), item)
            quoted.add((item.message_id, item.quote))
    return list(kept.values())
