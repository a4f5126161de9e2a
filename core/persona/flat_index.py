"""Write a FAISS `IndexFlatIP` row by row. FAISS itself can write only an index that it holds whole in memory."""

import struct
from typing import BinaryIO

from likeness.core.embedding.encoder import Vectors

HEADER = struct.Struct("<4siqqq?iQ")
"""The type, the dimension, the rows, two unused fields, whether it is trained, the metric and the count of floats."""
UNUSED = 1 << 20
INNER_PRODUCT = 0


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
        self._file.write(HEADER.pack(b"IxFI", self._dimension, self.rows, UNUSED, UNUSED, True, INNER_PRODUCT, floats))
