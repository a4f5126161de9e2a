"""Vectors of single words, from the table with which the default model starts. Looking one up runs no network."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

import numpy as np

from likeness.core.base.progress import Work
from likeness.core.embedding.encoder import OnnxEncoder, Vectors
from likeness.core.embedding.models import ONNX_REPOSITORY, ModelUnavailable, model_file

TABLE = b"embeddings.word_embeddings.weight_quantizedJ"
"""The tensor's name in the pinned file, and the protobuf tag of its data. Four bytes of length follow."""
COMMON_WORDS = slice(2_000, 12_000)
CACHED_WORDS = 20_000


class WordVectors:
    """Any thread may use it."""

    def __init__(self, tokenizer: Path, weights: Path) -> None:
        from tokenizers import Tokenizer

        try:
            self._tokenizer, model = Tokenizer.from_file(str(tokenizer)), weights.read_bytes()
            size, start = self._tokenizer.get_vocab_size() * OnnxEncoder.dimensions, model.index(TABLE) + len(TABLE) + 4
            self._table = np.frombuffer(model, np.uint8, size, start).reshape(-1, OnnxEncoder.dimensions).copy()
        except Exception as error:  # Tokenizers raises the bare class.
            raise ModelUnavailable(ONNX_REPOSITORY) from error
        self._middle = self._table[COMMON_WORDS].mean(axis=0, dtype=np.float32)
        self._vector = lru_cache(CACHED_WORDS)(self._look_up)

    def of(self, words: Iterable[str]) -> Vectors:
        """A row of length 1 for each lower-case word, and zeros for one that cannot be English."""
        return np.frombuffer(b"".join(map(self._vector, words)), np.float32).reshape(-1, OnnxEncoder.dimensions)

    def _look_up(self, word: str) -> bytes:
        if not (len(word) > 2 and word.isascii() and word.isalpha()):
            return bytes(np.zeros(OnnxEncoder.dimensions, np.float32))
        pieces = [piece.id for piece in self._tokenizer.model.tokenize(word)]
        vector = (self._table[pieces] - self._middle).sum(axis=0)
        return bytes((vector / max(np.linalg.norm(vector), 1e-9)).astype(np.float32))


_opened: list[WordVectors] = []


def open_word_vectors() -> Work[WordVectors]:
    """Raises `ModelUnavailable`."""
    if not _opened:
        tokenizer = yield from model_file(ONNX_REPOSITORY, "tokenizer.json")
        _opened.append(WordVectors(tokenizer, (yield from model_file(ONNX_REPOSITORY, "onnx/model_quantized.onnx"))))
    return _opened[0]
