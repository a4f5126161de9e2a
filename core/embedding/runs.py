"""Turn texts into small runs of tokens, and share the runs among the cores."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from likeness.core.embedding.models import ModelUnavailable
from likeness.core.privacy.cleared import Cleared

LONGEST_INPUT = 256
TOKENS_PER_RUN = 384
"""Small runs stay in a core's cache, and need next to no padding."""


def read_tokenizer(path: Path, model: str) -> Any:
    from tokenizers import Tokenizer

    try:
        tokenizer = Tokenizer.from_file(str(path))
    except Exception as error:  # It raises the bare class.
        raise ModelUnavailable(model) from error
    tokenizer.no_padding()
    tokenizer.enable_truncation(LONGEST_INPUT)
    return tokenizer


def encodable(texts: Sequence[Cleared]) -> list[str]:
    """Tokenizers refuse a lone surrogate."""
    return [text.encode(errors="replace").decode() for text in texts]


def runs_by_length(tokens: list[list[int]]) -> Iterator[list[int]]:
    rows = sorted(range(len(tokens)), key=lambda row: -len(tokens[row]))
    start = 0
    while start < len(rows):
        size = max(1, TOKENS_PER_RUN // len(tokens[rows[start]]))
        yield rows[start : start + size]
        start += size


def padded(tokens: list[list[int]]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The ids, and the mask that says which are no padding."""
    ids = np.zeros((len(tokens), max(map(len, tokens))), np.int64)
    mask = np.zeros_like(ids)
    for row, text in enumerate(tokens):
        ids[row, : len(text)], mask[row, : len(text)] = text, 1
    return ids, mask


def on_each_core(run: Callable[[list[int]], None], runs: list[list[int]]) -> None:
    if len(runs) == 1:
        run(runs[0])
    else:
        with ThreadPoolExecutor(_cores()) as pool:
            list(pool.map(run, runs))


@cache
def blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
