"""Fit the weights of core/search/weights.py, and score each chat with weights that were fitted without it.

    python training/fit_search.py --real FOLDER --generated FOLDER [--read CHAT DATASET]... [--keep FOLDER]

The folders are as benchmarks/recall.py takes them. `--read` names one of their chats, and a dataset of that chat that
a language model has read. The weights are printed last, to be copied.
"""

import argparse
import os
import shutil
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from likeness.core.base.dataset import Dataset
from likeness.core.base.progress import finish
from likeness.core.base.settings import load_settings
from likeness.core.privacy.catalog import Catalog
from likeness.core.search.ranking import FINALISTS
from likeness.core.search.searcher import Searcher
from likeness.core.search.weights import WEIGHTS
from likeness.core.usecases.opening import prepare
from likeness.core.wiki.search_keys import keyed_searcher

sys.path.insert(0, str(Path(__file__).parents[1] / "benchmarks"))
from recall import Chat, Question, read_chat, recall, remembered_words, searching

RIDGE = 0.001
REAL_WEIGHT = 4
"""A question on a real chat counts for so many on a generated one."""
REMEMBERED = 15
"""Queries of a few words for each chat: whoever types a word expects to see it first."""
NEAR_RANK, FAR_RANK = 3, 300
"""The loss falls with the log of the evidence's rank between these. Beyond, it is out of any signal's reach."""
LEAST = {"fact_meaning": 1.0, "fact_words": 0.6}
"""Few questions need a fact, but whoever words one in the wiki expects to find its message by it."""


@dataclass(frozen=True)
class Example:
    """`signals` has a row for each of the `times`, which stand for the candidates."""

    group: str
    chat: str
    weight: float
    question: Question
    times: list[str]
    signals: np.ndarray

    def recall(self, weights: np.ndarray) -> float:
        ranked = dict.fromkeys(self.times[row] for row in np.argsort(-self.signals @ weights))
        return recall(self.question, list(ranked)[:10])


def examples_of(catalog: Catalog, searcher: Searcher, chat: Chat, group: str, weight: float) -> Iterator[Example]:
    times = {message.seq: (message.timestamp or "")[:19] for message in catalog.messages()}
    for question in chat.questions:
        found = searcher.candidates(question.text)
        signals = np.array([found.signals.get(name, []) for name in WEIGHTS], np.float32).T
        yield Example(group, chat.slug, weight, question, [times[seq] for seq in found.seqs.tolist()], signals)


def collect(options: argparse.Namespace, work: Path) -> Iterator[Example]:
    chats: dict[str, Chat] = {}
    for folder, group, weight in ((options.real, "Real", REAL_WEIGHT), (options.generated, "Generated", 1)):
        for gold in sorted(folder.glob("*/gold.json")):
            chats[gold.parent.name] = chat = read_chat(gold.parent)
            typed = replace(chat, questions=remembered_words(chat).questions[:REMEMBERED])
            with searching(chat, embed=True) as (catalog, searcher):
                yield from examples_of(catalog, searcher, chat, group, weight)
                yield from examples_of(catalog, searcher, typed, "A few remembered words", 1)
    for name, path in options.read:
        dataset = Dataset(shutil.copytree(path, work / "read" / Path(path).name, dirs_exist_ok=True))
        finish(prepare(dataset))
        with Catalog(dataset) as catalog:
            with keyed_searcher(catalog, load_settings()) as searcher:
                yield from examples_of(catalog, searcher, chats[name], "Read by a model", REAL_WEIGHT / 2)
            with Searcher(catalog, load_settings()) as searcher:
                yield from examples_of(catalog, searcher, chats[name], "The same, with no facts", 0)


def fitted(examples: list[Example]) -> np.ndarray:
    """A piece of evidence has a soft rank: the odds, by a softmax of the scores, of all that is no evidence."""
    signals = np.zeros((len(examples), FINALISTS, len(WEIGHTS)), np.float32)
    shares, absent = np.zeros(signals.shape[:2]), np.ones(signals.shape[:2], np.bool_)
    for n, example in enumerate(examples):
        size, pieces = len(example.times), example.question.evidence
        signals[n, :size], absent[n, :size] = example.signals, False
        for piece in pieces:
            holds = np.array([time in piece for time in example.times])
            shares[n, :size] += example.weight * holds / max(1, holds.sum()) / len(pieces)
    shares /= sum(example.weight for example in examples)
    rows, columns = np.nonzero(shares)
    flat, share = signals.reshape(-1, len(WEIGHTS)), shares[rows, columns]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp((flat @ weights.astype(np.float32)).reshape(shares.shape), dtype=np.float64)
        others = odds * ~absent * (shares == 0)
        against = others.sum(axis=1) + 1e-9
        rank = against[rows] / odds[rows, columns]
        pull = share * (rank / (rank + NEAR_RANK) - rank / (rank + FAR_RANK))
        slope = others * (np.bincount(rows, pull, len(examples)) / against)[:, None]
        slope[rows, columns] -= pull
        total = share @ (np.log1p(rank / NEAR_RANK) - np.log1p(rank / FAR_RANK))
        return total + RIDGE * weights @ weights, slope.ravel().astype(np.float32) @ flat + 2 * RIDGE * weights

    bounds = [(LEAST.get(name), None) for name in WEIGHTS]
    return minimize(loss, np.zeros(len(WEIGHTS)), bounds=bounds, jac=True, method="L-BFGS-B", tol=1e-6).x


def report(examples: list[Example]) -> None:
    shares: dict[str, list[float]] = defaultdict(list)
    for chat in dict.fromkeys(example.chat for example in examples):
        weights = fitted([example for example in examples if example.chat != chat and example.weight])
        for example in (example for example in examples if example.chat == chat):
            shares[example.group].append(share := example.recall(weights))
            if example.group == "Real":
                shares[f"Real: {chat}"].append(share)
                shares[f"Real: {'several messages' if example.question.evidence[1:] else 'one message'}"].append(share)
    print("| Chats | Questions | Recall@10, chat left out |\n|---|---|---|")
    print(*(f"| {group} | {len(own)} | {np.mean(own):.3f} |" for group, own in sorted(shares.items())), sep="\n")
    weights = fitted([example for example in examples if example.weight])
    print(*(f'"{name}": {weight:.2f},' for name, weight in zip(WEIGHTS, weights, strict=True)), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--real", type=Path, required=True, help="chats between people")
    parser.add_argument("--generated", type=Path, required=True, help="chats that a model wrote")
    parser.add_argument("--read", nargs=2, action="append", default=[], metavar=("CHAT", "DATASET"))
    parser.add_argument("--keep", type=Path, help="build the datasets here, or use those of an earlier run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        work = (options.keep or Path(temporary)).absolute()
        work.mkdir(parents=True, exist_ok=True)
        os.environ.update(OPENPERSONA_KNOWLEDGE=str(work / "knowledge"), LIKENESS_CONFIG=str(work / "config.toml"))
        report(list(collect(options, Path(temporary))))


if __name__ == "__main__":
    main()
