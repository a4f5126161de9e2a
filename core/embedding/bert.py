"""A BERT encoder in numpy. It gives torch's numbers, also on machines that torch has no build for."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]

ERF_TERMS = (1.061405429, -1.453152027, 1.421413741, -0.284496736, 0.254829592)
"""Abramowitz and Stegun, 7.1.26, which is as exact as a float32. numpy has no erf."""


def read_weights(path: Path) -> dict[str, Array]:
    from safetensors.numpy import load_file

    return load_file(path)


@dataclass(frozen=True)
class Bert:
    """RoBERTa differs only in its `first_position` and its `epsilon`."""

    weights: dict[str, Array]
    heads: int
    first_position: int = 0
    epsilon: float = 1e-12

    def layers(self, ids: NDArray[np.int64], mask: NDArray[np.int64], depth: int) -> list[Array]:
        """The embeddings, then what each of the first `depth` layers makes of them. Each is texts × tokens × width."""
        word, position, kind = (
            self.weights[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")
        )
        layers = [self._normalised("embeddings", word[ids] + position[self.first_position :][: ids.shape[1]] + kind[0])]
        padding = np.where(mask, 0, -np.inf).astype(np.float32)[:, None, None, :]
        for name in (f"encoder.layer.{n}" for n in range(depth)):
            attended = self._attended(f"{name}.attention.self", layers[-1], padding)
            states = self._added(f"{name}.attention.output", attended, layers[-1])
            inner = _gelu(self._linear(f"{name}.intermediate.dense", states))
            layers.append(self._added(f"{name}.output", inner, states))
        return layers

    def _attended(self, name: str, states: Array, padding: Array) -> Array:
        query, key, value = (
            self._linear(f"{name}.{part}", states).reshape(*states.shape[:2], self.heads, -1).swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(2, 3) * query.shape[3] ** -0.5 + padding
        shares = np.exp(scores - scores.max(axis=3, keepdims=True))
        mixed: Array = shares / shares.sum(axis=3, keepdims=True) @ value
        return mixed.swapaxes(1, 2).reshape(states.shape)

    def _added(self, name: str, change: Array, states: Array) -> Array:
        return self._normalised(name, self._linear(f"{name}.dense", change) + states)

    def _linear(self, name: str, states: Array) -> Array:
        rows = states.reshape(-1, states.shape[2]) @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]
        return rows.reshape(*states.shape[:2], -1)

    def _normalised(self, name: str, states: Array) -> Array:
        centred = states - states.mean(axis=2, keepdims=True)
        scaled: Array = centred / np.sqrt(centred.var(axis=2, keepdims=True) + self.epsilon)
        return scaled * self.weights[f"{name}.LayerNorm.weight"] + self.weights[f"{name}.LayerNorm.bias"]


def _gelu(values: Array) -> Array:
    size = np.abs(values)
    step, series = 1 / (1 + 0.3275911 * 0.5**0.5 * size), np.zeros_like(values)
    for term in ERF_TERMS:
        series += term
        series *= step
    return np.asarray(np.maximum(values, 0) - 0.5 * size * series * np.exp(-0.5 * size * size), np.float32)
