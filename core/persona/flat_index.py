"""A FAISS `IndexFlatIP` file, written row by row and searched from disk.

FAISS itself holds the whole index in memory, 1.5 GB for a million rows, and has no build for older Macs.
"""

import struct
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from likeness.core.base.errors import Damaged, LikenessError
from likeness.core.embedding.encoder import Vectors

HEADER = struct.Struct("<4siqqq?iQ")
"""The type, the dimension, the rows, two unused fields, whether it is trained, the metric and the count of floats."""
FLAT = b"IxFI"
UNUSED = 1 << 20
INNER_PRODUCT = 0
ROWS_A_READ = 20_000
AGAIN = "Make the kit again with `likeness generate`."


class FlatIndexWriter:
    """The file is a whole index after every call."""

    def __init__(self, file: BinaryIO, dimension: int) -> None:
        self.rows = 0
        self._file, self._dimension = file, dimension
        self._write_header()

    def add(self, vectors: Vectors) -> None:
        self._file.seek(0, 2)
        self._file.write(vectors.astype("<f4").tobytes())
        self.rows += len(vectors)
        self._write_header()

    def _write_header(self) -> None:
        floats = self.rows * self._dimension
        self._file.seek(0)
        self._file.write(HEADER.pack(FLAT, self._dimension, self.rows, UNUSED, UNUSED, True, INNER_PRODUCT, floats))


class FlatIndex:
    """It has FAISS's names, so that either can stand for the other."""

    def __init__(self, path: Path, dimension: int, rows: int) -> None:
        self._path, self.d, self.ntotal = path, dimension, rows

    def search(self, queries: Vectors, count: int) -> tuple[Vectors, Any]:
        """For each query the best scores, and their rows."""
        scores = np.zeros((len(queries), self.ntotal), np.float32)
        with self._path.open("rb") as file:
            file.seek(HEADER.size)
            for start in range(0, self.ntotal, ROWS_A_READ):
                vectors = np.fromfile(file, "<f4", min(ROWS_A_READ, self.ntotal - start) * self.d).reshape(-1, self.d)
                scores[:, start : start + len(vectors)] = queries @ vectors.T
        rows = np.argsort(-scores, axis=1, kind="stable")[:, :count]
        return np.take_along_axis(scores, rows, axis=1), rows


def read_index(path: Path) -> Any:
    """An index of another type, which a user may have put in a kit, is left to FAISS."""
    with path.open("rb") as file:
        header = file.read(HEADER.size)
    if len(header) == HEADER.size and header.startswith(FLAT):
        _, dimension, rows, *_ = HEADER.unpack(header)
        if dimension > 0 and path.stat().st_size == HEADER.size + 4 * dimension * rows:
            return FlatIndex(path, dimension, rows)
    elif header.startswith(b"I") and (index := _read_with_faiss(path)) is not None:
        return index
    raise Damaged(f"{path} is not a FAISS index.", hint=AGAIN)


def _read_with_faiss(path: Path) -> Any:
    try:
        import faiss
    except ImportError:
        message = f"{path} is a type of index that needs faiss-cpu, which is not installed."
        raise LikenessError(message, hint=AGAIN) from None

    with path.open("rb") as file:  # FAISS cannot open every path on Windows.
        try:
            return faiss.read_index(faiss.PyCallbackIOReader(file.read))  # type: ignore[attr-defined]
        except (RuntimeError, MemoryError):
            return None
