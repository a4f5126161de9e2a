"""Measure the signals that `weights.py` describes, for the passages around the best keyword and vector matches."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from likeness.core.embedding.encoder import Vectors, normalised
from likeness.core.embedding.words import WordVectors
from likeness.core.search.dates import DAY_SECONDS
from likeness.core.search.index import Index
from likeness.core.search.keys import KeyMatch
from likeness.core.search.keywords import Match
from likeness.core.search.layout import Layout, Mask, Signal, Values, any_between
from likeness.core.search.query import Query
from likeness.core.search.traits import Trait, label_number
from likeness.core.search.vectors import Numbers, best, vectors_of
from likeness.core.search.weights import WEIGHTS
from likeness.core.search.wording import wording

SEEDS, FACT_SEEDS = 60, 20
SATURATION, LENGTH_EFFECT = 0.9, 0.4
"""BM25's k1 and b."""
NEARBY_TURNS = 4
DAYS_TO_TELL = 7
"""People speak of a thing in the days after it happened."""
ROUGH = {"words": 0.7, "meaning": 1.0, "around_meaning": 1.0, "nearby_share": 1.2, "speaker": 1.2, "date": 1.5}
"""A first score, which chooses the finalists and the leaders among them."""
FINALISTS, LEADERS = 150, 10
FOLLOWING_PASSAGES = 8
TELLING_RARITY = 15
"""Three or four rare words. A query that has so much names one thing, and one that has less asks for a kind."""
UNRELATED_FACT, CLOSE_FACT = 0.3, 0.8
"""Cosines."""


@dataclass(frozen=True)
class Evidence:
    """What a query found. `nearest` are positions, and `allowed` is None if every passage may be a result."""

    query: Query
    matches: list[Match]
    mentions: list[Match]
    vector: Vectors | None
    nearest: Numbers
    allowed: Mask | None
    facts: KeyMatch | None = None
    word_vectors: WordVectors | None = None


@dataclass(frozen=True)
class Candidates:
    positions: Numbers
    seqs: Numbers
    signals: dict[str, Values]

    def ranked(self) -> list[tuple[int, float]]:
        """Positions and scores, the best first, and of equals the latest."""
        scores = sum((WEIGHTS[name] * values for name, values in self.signals.items()), np.zeros(len(self.positions)))
        order = np.lexsort((-self.positions, -scores))
        return list(zip(self.positions[order].tolist(), scores[order].tolist(), strict=True))


def measure(index: Index, layout: Layout, evidence: Evidence, wanted: int) -> Candidates:
    words, facts = _Words(layout, evidence.matches), _by_facts(layout, evidence)
    by_words = _keyword_seeds(layout, evidence, words, max(SEEDS, wanted))
    turns = np.unique(layout.turn[np.concatenate([by_words, evidence.nearest, _fact_seeds(evidence, facts)])])
    positions = layout.members(layout.widened(turns, 1))
    if evidence.vector is None:
        positions = positions[(words.passage[positions] > 0) | (facts["fact_words"][positions] > 0)]
    if evidence.allowed is not None:
        positions = positions[evidence.allowed[positions]]
    if not len(positions):
        return Candidates(positions, positions, {})
    around = layout.members(layout.widened(turns, 2))
    meaning = _Meaning(index, layout, evidence.vector, around, words)
    signals = dict(
        (
            *_matching(layout, positions, "words", words.passage, words.turn),
            *_matching(layout, positions, "meaning", meaning.passage, meaning.turn),
            *_coverage(layout, positions, evidence.matches),
            *_subject(layout, positions, evidence),
            *_manner(layout, positions, evidence.query),
            *((name, values[positions]) for name, values in facts.items()),
        )
    )
    rough = np.sum([weight * signals[name] for name, weight in ROUGH.items()], axis=0)
    finalists = np.sort(best(rough + signals["fact_meaning"] + signals["fact_words"], max(FINALISTS, wanted)))
    positions, rough = positions[finalists], rough[finalists]
    signals = {name: values[finalists].astype(np.float64) for name, values in signals.items()}
    around = np.intersect1d(around, positions[:, None] + np.arange(-FOLLOWING_PASSAGES, FOLLOWING_PASSAGES + 1))
    signals |= wording(index, layout, positions, around, evidence.matches, evidence.word_vectors)
    signals |= _company(layout, positions, rough, meaning)
    signals |= _combined(signals, evidence)
    return Candidates(positions, layout.seq[positions], {name: signals[name] for name in WEIGHTS})


class _Words:
    """BM25 of each passage and of each turn as a whole, as a share of the best."""

    def __init__(self, layout: Layout, matches: list[Match]) -> None:
        self.passage, self.turn = np.zeros(layout.size, np.float32), np.zeros(layout.turns, np.float32)
        turn_length = layout.mean_length * layout.size / layout.turns
        for match in matches:
            positions = match.positions
            _add_bm25(self.passage, positions, match.rarity, layout.length, layout.mean_length)
            _add_bm25(self.turn, layout.turn[positions], match.rarity, layout.turn_length, turn_length)
        self.passage /= max(self.passage.max(), 1e-9)
        self.turn /= max(self.turn.max(), 1e-9)


class _Meaning:
    """Likeness of vectors, from 0 for a middling passage to 1 for the best. A turn's vector is the sum of its parts."""

    def __init__(self, index: Index, layout: Layout, vector: Vectors | None, positions: Numbers, words: _Words) -> None:
        # Where there is no vector yet, the words are the best guess at the meaning.
        self.passage, self.turn = words.passage.copy(), words.turn.copy()
        self._positions, self._centred = np.zeros(0, np.int64), np.zeros((0, 0), np.float32)
        self.cosine = np.zeros(layout.size, np.float32)
        if vector is None:
            return
        ids, vectors = vectors_of(index, layout.id[positions])
        if not len(ids):
            return
        positions = layout.position[ids]
        turns, starts = np.unique(layout.turn[positions], return_index=True)
        summed = normalised(
            np.add.reduceat(vectors * np.sqrt(layout.length[positions], dtype=np.float32)[:, None], starts)
        )
        self.cosine[positions] = np.einsum("ij,j->i", vectors, vector)
        self.passage[positions] = _spread(self.cosine[positions])
        self.turn[turns] = _spread(np.einsum("ij,j->i", summed, vector))
        self._positions, self._centred = positions, normalised(vectors - vectors.mean(axis=0))

    def particular(self, positions: Numbers) -> Vectors:
        """Their vectors without what all the candidates have in common. Zeros for one that has none."""
        if not len(self._positions):
            return np.zeros((len(positions), 1), np.float32)
        rows = np.searchsorted(self._positions, positions).clip(max=len(self._positions) - 1)
        return np.asarray(self._centred[rows] * (self._positions[rows] == positions)[:, None])


def _spread(cosines: Values) -> Values:
    middling = np.median(cosines) if len(cosines) > 20 else 0.0
    return np.maximum((cosines - middling) / max(cosines.max() - middling, 0.1), -0.5)


def _add_bm25(scores: Values, occurrences: Numbers, rarity: float, lengths: Values, mean_length: float) -> None:
    starts = np.flatnonzero(np.diff(occurrences, prepend=-1))
    holders, counts = occurrences[starts], np.diff(starts, append=len(occurrences))
    damping = SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * lengths[holders] / mean_length)
    scores[holders] += rarity * counts / (counts + damping)


def _keyword_seeds(layout: Layout, evidence: Evidence, words: _Words, count: int) -> Numbers:
    """The best by a rough score, and what was said at the time asked about."""
    allowed = True if evidence.allowed is None else evidence.allowed
    positions = np.flatnonzero((words.passage > 0) & allowed)
    rough = words.passage[positions] + words.turn[layout.turn[positions]]
    rough += 0.5 * (_said_by(layout, positions, evidence.query.speakers) | _holds_any(evidence.mentions, positions))
    rough += _timing(layout.time[positions], evidence.query)[0]
    seeds = positions[best(rough, count)]
    if not evidence.query.periods:
        return seeds
    then = np.flatnonzero(_timing(layout.time, evidence.query, fading=False)[0] * allowed)
    return np.concatenate([seeds, then[best(layout.length[then].astype(np.float32), SEEDS)]])


def _by_facts(layout: Layout, evidence: Evidence) -> dict[str, Values]:
    found = evidence.facts or KeyMatch(nothing := np.zeros(layout.size, np.float32), nothing)
    closeness = (found.meaning - UNRELATED_FACT) / (CLOSE_FACT - UNRELATED_FACT)
    return {"fact_meaning": closeness.clip(0, 1), "fact_words": found.words}


def _fact_seeds(evidence: Evidence, facts: dict[str, Values]) -> Numbers:
    scores = (facts["fact_meaning"] + facts["fact_words"]) * (True if evidence.allowed is None else evidence.allowed)
    positions = np.flatnonzero(scores)
    return positions[best(scores[positions], FACT_SEEDS)]


def _company(layout: Layout, positions: Numbers, rough: Values, meaning: _Meaning) -> Iterator[Signal]:
    """What a passage has to do with the other good ones, and with those before it."""
    standing, vectors = np.exp(rough - rough.max()), meaning.particular(positions)
    leaders = best(rough, LEADERS)
    yield "cosine", meaning.cosine[positions]
    yield "like_the_best", np.einsum("ij,j->i", vectors, normalised((standing[leaders] @ vectors[leaders])[None])[0])

    stretches, steps = layout.turn_stretch[layout.turn[positions]], positions - positions[:, None]
    later = (steps > 0) & (stretches == stretches[:, None])
    yield "leads_up", np.log1p((later * np.exp(-np.abs(steps) / FOLLOWING_PASSAGES)) @ standing)

    earlier = np.zeros_like(vectors)
    for step in range(1, 5):
        joined = (positions >= step) & (layout.turn_stretch[layout.turn[np.maximum(positions - step, 0)]] == stretches)
        earlier += meaning.particular(positions - step) * (joined * np.exp(-step / 2))[:, None]
    yield "repeats", np.einsum("ij,ij->i", vectors, normalised(earlier))


def _combined(signals: dict[str, Values], evidence: Evidence) -> list[Signal]:
    """Signals that count for more with one kind of query or of passage."""
    query, is_short = evidence.query, 1 - signals["length"]
    precision = min(1.0, sum(match.rarity for match in evidence.matches if len(match.places)) / TELLING_RARITY)
    fact_cosine = UNRELATED_FACT + signals["fact_meaning"] * (CLOSE_FACT - UNRELATED_FACT)
    return [
        ("fact_gain", 2 * np.maximum(fact_cosine - signals["cosine"], 0) * (signals["fact_meaning"] > 0)),
        ("speaks_of_self", signals["speaker"] * signals["about_self"]),
        ("only_asks", signals["asks"] * (1 - signals["about_self"])),
        ("short_reply", signals["previous_meaning"] * is_short),
        *((f"precise_{name}", signals[name] * precision) for name in ("words", "nearby_share")),
        ("vague_about_self", signals["about_self"] * (1 - precision)),
        *((f"when_{name}", signals[name] * query.asks_when) for name in ("words", "nearby_share")),
        ("every_word", signals["every_word"] * (not query.is_question)),
        ("typed_words", signals["words"] * (not query.is_question)),
    ]


def _matching(layout: Layout, positions: Numbers, kind: str, passage: Values, turn: Values) -> Iterator[Signal]:
    turns = layout.turn[positions]
    beside = {step: turn[moved] * joined for step in (-2, -1, 0, 1) for moved, joined in [layout.shifted(turns, step)]}
    follows, starts = layout.shifted(turns, -1)[1], layout.turn_start[turns]
    yield kind, passage[positions]
    yield f"previous_{kind}", passage[positions - 1] * (follows | (positions > starts))
    yield f"question_{kind}", passage[starts - 1] * (follows & layout.has(Trait.ASKS, starts - 1))
    yield f"earlier_{kind}", beside[-2]
    yield f"around_{kind}", np.max(list(beside.values()), axis=0)


def _coverage(layout: Layout, positions: Numbers, matches: list[Match]) -> Iterator[Signal]:
    turns = layout.turn[positions]
    nearby, first = np.zeros(len(positions)), np.zeros(len(positions))
    every = np.full(len(positions), bool(matches))
    total = sum(match.rarity for match in matches if len(match.places)) or 1.0
    for match in matches:
        holding, share = layout.turn[match.positions], match.rarity / total
        every &= match.is_at(positions)
        nearby += share * any_between(holding, turns - NEARBY_TURNS, turns + NEARBY_TURNS)
        is_new = ~any_between(holding, turns - 2 * NEARBY_TURNS, turns - 1)
        first += share * (is_new & any_between(holding, turns, turns))
    yield from (("every_word", every), ("nearby_share", nearby), ("first_mention", first))


def _holds_any(matches: list[Match], positions: Numbers) -> Mask:
    holds = np.zeros(len(positions), np.bool_)
    for match in matches:
        holds |= match.is_at(positions)
    return holds


def _said_by(layout: Layout, positions: Numbers, speakers: list[str]) -> Mask:
    return np.isin(layout.speaker[positions], [label_number(name) for name in speakers])


def _subject(layout: Layout, positions: Numbers, evidence: Evidence) -> Iterator[Signal]:
    query = evidence.query
    # A name said to its owner is a greeting. Said where they take no part, it is what the message is about.
    about = _holds_any(evidence.mentions, positions)
    for step in range(-NEARBY_TURNS, NEARBY_TURNS + 1) if about.any() else ():
        moved, joined = layout.shifted(layout.turn[positions], step)
        about &= ~(joined & _said_by(layout, layout.turn_start[moved], query.speakers))
    own = query.about_persona & (layout.is_persona[positions] > 0)
    yield "speaker", about | own | _said_by(layout, positions, query.speakers)
    yield "first_named", about | _said_by(layout, positions, query.first_named)
    yield from zip(("date", "soon_after_date"), _timing(layout.time[positions], query), strict=True)


def _timing(times: Numbers, query: Query, *, fading: bool = True) -> tuple[Values, Values]:
    within, after = np.zeros(len(times), np.float32), np.zeros(len(times), np.float32)
    for period in query.periods:
        first, beyond = period.seconds
        within[(first <= times) & (times < beyond)] = 1
        if fading:
            days = (times - beyond) / DAY_SECONDS
            after = np.maximum(after, (days >= 0) * np.exp(-np.abs(days) / DAYS_TO_TELL, dtype=np.float32))
    return within, after * (1 - within)


def _manner(layout: Layout, positions: Numbers, query: Query) -> Iterator[Signal]:
    turns = layout.turn[positions]
    yield "length", np.log1p(np.minimum(layout.length[positions], 300) / 30) / np.log(11)
    yield "share_of_turn", layout.length[positions] / np.maximum(layout.turn_length[turns], 1)
    yield "asks", layout.has(Trait.ASKS, positions)
    yield "about_self", layout.has(Trait.ABOUT_SELF, positions)
    yield "tells_time", layout.has(Trait.TELLS_TIME, positions)
    yield "tells_when", layout.has(Trait.TELLS_TIME, positions) & query.asks_when
    yield "opens", ~layout.shifted(turns, -2)[1] & ~layout.has(Trait.DOCUMENT, positions)
