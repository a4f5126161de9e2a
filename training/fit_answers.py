"""Fit the weights by which `ask` ranks its evidence, and the score below which it gives no answer.

    python training/fit_answers.py [--matched] SLUG=QUESTIONS.json ...

Each SLUG is a built dataset. A question is {"question", "answer"}, with `answer` null if the chat cannot tell. Right
evidence is known by the times in its `evidence`, or else by `answer` as a regular expression. It prints the weights
for core/wiki/answers/weights.py, and how each chat fares when it is left out of the fit. With --matched it fits
only what the matcher adds to the present weights.
"""

import argparse
import json
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import minimize

from likeness.core.base.library import open_dataset
from likeness.core.base.progress import finish
from likeness.core.base.settings import load_settings
from likeness.core.privacy.catalog import Catalog
from likeness.core.wiki.answers.choosing import Scored
from likeness.core.wiki.answers.evidence import Evidence
from likeness.core.wiki.answers.gathering import Gatherer
from likeness.core.wiki.answers.phrases import spoken_day
from likeness.core.wiki.answers.weights import LEAST_SCORE, MATCH_WEIGHTS, WEIGHTS
from likeness.core.wiki.wiki import persona_wiki

PRIOR = {"users": 2, "worded": 1, "unreal": -2, "outdated": -3, "former": 2, "defines": 3, "relation": 2, "standing": 2}
"""What the weights are drawn towards: few questions bear on these, and none on what a user wrote."""
PULL = 0.5
BESIDE = 0.15
"""The credit for a candidate that has the answer only in a turn beside it."""
UNANSWERABLE = 2
"""A wrong answer to such a question counts this many times."""


@dataclass(frozen=True)
class Asked:
    """A row for each candidate that may answer, and a last one for giving no answer."""

    signals: np.ndarray
    credit: np.ndarray


def credit(item: Evidence, question: dict[str, Any], german: bool) -> float:
    if question["answer"] is None:
        return 0
    if times := question.get("evidence"):
        is_own = any(cited.timestamp[:19] in times for cited in item.citations)
        return is_own or BESIDE * any((turn.timestamp or "")[:19] in times for turn in item.turns)
    pattern = re.compile(question["answer"], re.IGNORECASE)
    is_own = pattern.search(f"{item.text} {item.quote} {spoken_day(item.timestamp, german)}") is not None
    return is_own or BESIDE * any(pattern.search(turn.content) is not None for turn in item.turns)


def row_of(own: Scored) -> list[float]:
    if own.match is None:
        return [own.signals[name] for name in WEIGHTS]
    return [own.first_score, own.match_signals["match"], own.match_signals["whole"]]


def ask_all(slug: str, path: Path, matched: bool) -> list[Asked]:
    listed, asked = json.loads(path.read_text(encoding="utf-8-sig")), []
    with Catalog(open_dataset(slug)) as catalog, Gatherer(persona_wiki(catalog), load_settings()) as gatherer:
        for question in listed["questions"] if isinstance(listed, dict) else listed:
            read, scored = finish(gatherer.weigh(catalog.gate.clear(question["question"])))
            scored = finish(gatherer.matched(read, scored)) if matched else scored
            fit = [own for own in scored if own.may_answer]
            rows = [[*row_of(own), 0] for own in fit] + [[0] * len(MATCH_WEIGHTS if matched else WEIGHTS) + [1]]
            credits = [*(credit(own.evidence, question, read.is_german) for own in fit), question["answer"] is None]
            asked.append(Asked(np.array(rows, float), np.array(credits, float)))
    return asked


def fitted(asked: list[Asked], matched: bool) -> np.ndarray:
    """By the likelihood of a right choice, under a softmax."""
    names = MATCH_WEIGHTS if matched else WEIGHTS
    prior = np.array([*(PRIOR.get(name, 0) for name in names), 0], float)
    pull = np.array([PULL] * len(names) + [0])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, slope = (pull * (weights - prior) ** 2).sum() / 2, pull * (weights - prior)
        for own in (own for own in asked if own.credit.any()):
            scores, times = own.signals @ weights, UNANSWERABLE if own.credit[-1] else 1
            odds = np.exp(scores - scores.max()) + 1e-30
            right = odds * own.credit
            total += times * np.log(odds.sum() / right.sum())
            slope += times * own.signals.T @ (odds / odds.sum() - right / right.sum())
        return total, slope

    return minimize(loss, prior, jac=True, method="L-BFGS-B").x


def outcome(asked: Asked, weights: np.ndarray) -> str:
    best = int((asked.signals @ weights).argmax())
    if asked.credit[-1]:
        return "rightly declined" if asked.credit[best] else "wrongly answered"
    return "right first" if asked.credit[best] else "declined" if best == len(asked.credit) - 1 else "not first"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chats", nargs="+", metavar="SLUG=QUESTIONS.json")
    parser.add_argument("--matched", action="store_true")
    options = parser.parse_args()
    pairs = (pair.split("=", 1) for pair in options.chats)
    chats = {slug: ask_all(slug, Path(path), options.matched) for slug, path in pairs}
    for slug, asked in chats.items() if len(chats) > 1 else ():
        weights = fitted([own for other in chats if other != slug for own in chats[other]], options.matched)
        print(slug, dict(sorted(Counter(outcome(own, weights) for own in asked).items())))
    found = fitted([own for chat in chats.values() for own in chat], options.matched)
    if options.matched:
        _, match, whole, least = found / found[0]  # In units of the first score, and against its threshold.
        added = (round(float(weight), 1) for weight in (match, whole, LEAST_SCORE - least))
        print(f"MATCH_WEIGHTS = {dict(zip(MATCH_WEIGHTS, added, strict=True))}")
    else:
        *weights, least = (round(float(weight), 1) for weight in found)
        print(f"WEIGHTS = {dict(zip(WEIGHTS, weights, strict=True))}\nLEAST_SCORE = {least}")


if __name__ == "__main__":
    main()
