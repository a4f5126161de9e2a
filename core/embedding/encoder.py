"""Turn text into vectors. The default model runs as int8 in onnxruntime, and any other in sentence-transformers.

Where that is not installed, the multilingual model runs in numpy.
"""

import os
import platform
import shutil
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from likeness.core.base.progress import Work
from likeness.core.base.settings import Settings
from likeness.core.base.text import Span
from likeness.core.embedding.bert import Bert, read_weights
from likeness.core.embedding.models import (
    DEFAULT_MODEL,
    MULTILINGUAL_MODEL,
    ONNX_REPOSITORY,
    ModelUnavailable,
    TorchMissing,
    full_name,
    model_file,
    torch_model,
)
from likeness.core.embedding.runs import (
    LONGEST_INPUT,
    blas,
    encodable,
    on_each_core,
    padded,
    read_tokenizer,
    runs_by_length,
)
from likeness.core.privacy.cleared import Cleared

Vectors = NDArray[np.float32]

ONNX_LAYERS = [f"/encoder/layer.{n}/output/LayerNorm/Add_1_output_0" for n in (1, 4)]
ONNX_LAST = "last_hidden_state"
LONGEST_POOLED = {DEFAULT_MODEL: LONGEST_INPUT, MULTILINGUAL_MODEL: 128}
"""Tokens. Each of these models makes its vector from the mean of the last layer over no more than these."""


class Tokens(NamedTuple):
    """A text as the model read it: a row of `states` for each token, and where it stands. Markers stand nowhere.

    A row joins an early and a late inner layer. The last layer blurs the words into the sentence's meaning.
    """

    states: Vectors
    spans: list[Span]

    def within(self, start: int, end: int) -> "Tokens":
        """A part of the text, with the markers."""
        rows = [n for n, (first, last) in enumerate(self.spans) if first == last or start < last <= end]
        spans = [(max(0, self.spans[n][0] - start), max(0, self.spans[n][1] - start)) for n in rows]
        return Tokens(self.states[rows], spans)


Taker = Callable[[dict[int, Tokens]], None]
"""Gets texts by their place, while their states are still in the cache. Several threads may call it at once."""


class Encoder(Protocol):
    """Any thread may use it. `name` is the model's name in sentence-transformers."""

    name: str
    dimensions: int

    def encode(self, texts: Sequence[Cleared]) -> Vectors:
        """One row of length 1 for each text."""

    def scan(self, texts: Sequence[Cleared], take: Taker, *, with_last: bool = False) -> None:
        """Hands over the texts unpooled, a few at a time. `with_last` adds the last layer to each row."""

    def read(self, texts: Sequence[Cleared], *, with_last: bool = False) -> list[Tokens]:
        """All that `scan` gives, in order."""
        found: dict[int, Tokens] = {}
        self.scan(texts, found.update, with_last=with_last)
        return [found[row] for row in range(len(texts))]


_encoders: dict[tuple[str, str], Encoder] = {}


def model_name(settings: Settings) -> str:
    return full_name(settings.embedding_model)


def open_encoder(settings: Settings, *, bulk: bool = False) -> Work[Encoder]:
    """Raises `ModelUnavailable`. `bulk` says that there is enough to embed to repay starting a GPU."""
    name, device = model_name(settings), settings.embedding_device
    light = name == DEFAULT_MODEL and (device == "cpu" or (device == "auto" and not (bulk and has_accelerator())))
    key = (name, "onnx" if light else device)
    if key not in _encoders:
        if light:
            tokenizer = yield from model_file(ONNX_REPOSITORY, "tokenizer.json")
            weights = yield from model_file(ONNX_REPOSITORY, "onnx/model_quantized.onnx")
            _encoders[key] = OnnxEncoder(tokenizer, weights)
        else:
            _encoders[key] = yield from _whole_encoder(name, device)
    return _encoders[key]


def _whole_encoder(name: str, device: str) -> Work[Encoder]:
    try:
        return TorchEncoder(name, (yield from torch_model("SentenceTransformer", name, device)))
    except TorchMissing:
        if name != MULTILINGUAL_MODEL:
            raise
    tokenizer = yield from model_file(name, "tokenizer.json")
    return NumpyEncoder(tokenizer, (yield from model_file(name, "model.safetensors")))


def has_accelerator() -> bool:
    """Torch takes seconds to import, so it is asked only where there is a sign of a GPU."""
    apple_silicon = (sys.platform, platform.machine()) == ("darwin", "arm64")
    if not (apple_silicon or shutil.which("nvidia-smi") or shutil.which("rocm-smi")):
        return False
    try:
        import torch
    except (ImportError, OSError):
        return False
    return bool(torch.cuda.is_available() or torch.backends.mps.is_available())


def normalised(vectors: NDArray[Any]) -> Vectors:
    rows = vectors.astype(np.float32)
    rows /= np.maximum(np.sqrt(np.einsum("ij,ij->i", rows, rows)), 1e-9)[:, None]
    return rows


class OnnxEncoder(Encoder):
    name = DEFAULT_MODEL
    dimensions = 384

    def __init__(self, tokenizer: Path, weights: Path) -> None:
        self._tokenizer = read_tokenizer(tokenizer, ONNX_REPOSITORY)
        self._session = _onnx_session(weights.read_bytes() + b"".join(map(_as_output, ONNX_LAYERS)))

    def encode(self, texts: Sequence[Cleared]) -> Vectors:
        tokens = [encoding.ids for encoding in self._tokenizer.encode_batch_fast(encodable(texts))]
        pooled = np.zeros((len(texts), self.dimensions), np.float32)

        def run(rows: list[int]) -> None:
            few = [tokens[row] for row in rows]
            pooled[rows] = _summed(few, self._states(few, [ONNX_LAST]))

        on_each_core(run, list(runs_by_length(tokens)))
        return normalised(pooled)

    def scan(self, texts: Sequence[Cleared], take: Taker, *, with_last: bool = False) -> None:
        encodings = self._tokenizer.encode_batch(encodable(texts))
        tokens, spans = [encoding.ids for encoding in encodings], [encoding.offsets for encoding in encodings]
        layers = ONNX_LAYERS + [ONNX_LAST] * with_last

        def run(rows: list[int]) -> None:
            take(_unpadded(rows, self._states([tokens[row] for row in rows], layers), spans))

        with blas().limit(limits=1):  # Its idle threads would spin on the cores that the runs need.
            on_each_core(run, list(runs_by_length(tokens)))

    def _states(self, tokens: list[list[int]], layers: list[str]) -> Vectors:
        ids, mask = padded(tokens)
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        return np.concatenate(self._session.run(layers, inputs), axis=2)


class TorchEncoder(Encoder):
    def __init__(self, name: str, model: Any) -> None:
        self.name, self._model, self._turn = name, model, Lock()
        self.dimensions = len(model.encode("a", show_progress_bar=False))

    def encode(self, texts: Sequence[Cleared]) -> Vectors:
        if not texts:
            return np.zeros((0, self.dimensions), np.float32)
        with self._turn:
            return normalised(self._model.encode(encodable(texts), batch_size=64, show_progress_bar=False))

    def scan(self, texts: Sequence[Cleared], take: Taker, *, with_last: bool = False) -> None:
        import torch

        if not texts:
            return
        with self._turn, torch.inference_mode():
            options = {"truncation": True, "max_length": LONGEST_INPUT, "return_offsets_mapping": True}
            encoded = self._model.tokenizer(encodable(texts), **options)
            tokens = encoded["input_ids"]
            for rows in runs_by_length(tokens):
                inputs = self._model.tokenizer.pad({"input_ids": [tokens[row] for row in rows]}, return_tensors="pt")
                output = self._model[0].auto_model(**inputs.to(self._model.device), output_hidden_states=True)
                layers = output.hidden_states
                states = torch.cat([layers[n] for n in _layers(len(layers) - 1, with_last)], 2).float().cpu().numpy()
                take(_unpadded(rows, states, encoded["offset_mapping"]))


class NumpyEncoder(Encoder):
    """The multilingual model, with the shape that its pinned revision has."""

    name = MULTILINGUAL_MODEL
    dimensions = 384
    DEPTH, HEADS = 12, 12

    def __init__(self, tokenizer: Path, weights: Path) -> None:
        self._tokenizer = read_tokenizer(tokenizer, self.name)
        try:
            self._model = Bert(read_weights(weights), self.HEADS)
        except Exception as error:  # A damaged file raises one of several.
            raise ModelUnavailable(self.name) from error

    def encode(self, texts: Sequence[Cleared]) -> Vectors:
        whole = (encoding.ids for encoding in self._tokenizer.encode_batch_fast(encodable(texts)))
        tokens = [ids[:-1][: LONGEST_POOLED[self.name] - 1] + ids[-1:] for ids in whole]
        pooled = np.zeros((len(texts), self.dimensions), np.float32)
        for rows in runs_by_length(tokens):
            few = [tokens[row] for row in rows]
            pooled[rows] = _summed(few, self._states(few, [self.DEPTH]))
        return normalised(pooled)

    def scan(self, texts: Sequence[Cleared], take: Taker, *, with_last: bool = False) -> None:
        encodings = self._tokenizer.encode_batch(encodable(texts))
        tokens, spans = [encoding.ids for encoding in encodings], [encoding.offsets for encoding in encodings]
        for rows in runs_by_length(tokens):
            take(_unpadded(rows, self._states([tokens[row] for row in rows], _layers(self.DEPTH, with_last)), spans))

    def _states(self, tokens: list[list[int]], wanted: list[int]) -> Vectors:
        layers = self._model.layers(*padded(tokens), max(wanted))
        return np.concatenate([layers[n] for n in wanted], axis=2)


def _summed(tokens: list[list[int]], states: Vectors) -> list[Vectors]:
    """Each text's states added up, without its padding."""
    return [own[: len(ids)].sum(axis=0) for ids, own in zip(tokens, states, strict=True)]


def _unpadded(rows: list[int], states: Vectors, spans: Sequence[list[Span]]) -> dict[int, Tokens]:
    return {row: Tokens(own[: len(spans[row])], spans[row]) for row, own in zip(rows, states, strict=True)}


def _layers(depth: int, with_last: bool) -> list[int]:
    return [depth // 3, depth * 5 // 6] + [depth] * with_last


def _onnx_session(model: bytes) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # A run on each core beats all cores on one run.
    options.log_severity_level = 4
    try:
        return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # It raises the bare class.
        raise ModelUnavailable(ONNX_REPOSITORY) from error


def _as_output(name: str) -> bytes:
    """`graph { output { name } }` in protobuf, which merges what is appended to a file into the message there."""
    field = name.encode()
    for number in (1, 12, 7):
        field = bytes([number << 3 | 2, len(field)]) + field
    return field
