"""Judge whether a message answers a question: a multilingual cross-encoder, with an adapter tuned on chats."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from likeness.core.base.progress import Work
from likeness.core.embedding.bert import Bert, read_weights
from likeness.core.embedding.models import MATCHING_MODEL, ModelUnavailable, model_file
from likeness.core.embedding.runs import blas, encodable, on_each_core, padded, read_tokenizer, runs_by_length
from likeness.core.privacy.cleared import Cleared

ADAPTER = Path(__file__).with_name("matcher.npz")
"""`training/fit_matcher.py` writes it: two thin matrices for each linear layer that it changes, and a new head."""
LONGEST_PAIR = 160
"""Tokens."""
DEPTH, HEADS = 12, 12


class Matcher:
    """Any thread may use it."""

    def __init__(self, tokenizer: Path, base: Path) -> None:
        self._tokenizer = read_tokenizer(tokenizer, MATCHING_MODEL)
        self._tokenizer.enable_truncation(LONGEST_PAIR)
        try:
            weights = {name.removeprefix("roberta."): values for name, values in read_weights(base).items()}
        except Exception as error:  # A damaged file raises one of several.
            raise ModelUnavailable(MATCHING_MODEL) from error
        with np.load(ADAPTER) as stored:
            weights |= {name.removeprefix("roberta."): stored[name].astype(np.float32) for name in stored}
        for layer in [name.removesuffix(".up") for name in weights if name.endswith(".up")]:
            weights[f"{layer}.weight"] += weights.pop(f"{layer}.up") @ weights.pop(f"{layer}.down")
        self._model = Bert(weights, HEADS, first_position=2, epsilon=1e-5)

    def log_odds(self, question: Cleared, texts: Sequence[Cleared]) -> list[float]:
        """For each text, that it answers. They do not depend on the other texts."""
        asked, *told = encodable([question, *texts])
        tokens = [encoding.ids for encoding in self._tokenizer.encode_batch_fast([(asked, text) for text in told])]
        odds, weights = np.zeros(len(tokens)), self._model.weights

        def run(rows: list[int]) -> None:
            first = self._model.layers(*padded([tokens[row] for row in rows]), DEPTH)[-1][:, 0]
            inner = np.tanh(first @ weights["classifier.dense.weight"].T + weights["classifier.dense.bias"])
            odds[rows] = inner @ weights["classifier.out_proj.weight"][0] + weights["classifier.out_proj.bias"]

        with blas().limit(limits=1):
            on_each_core(run, list(runs_by_length(tokens)))
        return [float(value) for value in odds]


_opened: list[Matcher] = []


def open_matcher() -> Work[Matcher]:
    """Raises `ModelUnavailable`."""
    if not _opened:
        tokenizer = yield from model_file(MATCHING_MODEL, "tokenizer.json")
        _opened.append(Matcher(tokenizer, (yield from model_file(MATCHING_MODEL, "model.safetensors"))))
    return _opened[0]
