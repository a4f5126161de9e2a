"""Single files packed with zstd, as Codex keeps its older rollouts."""

import sys
from collections.abc import Callable, Iterator
from typing import IO, cast

from likeness.core.readers.errors import UnreadableExport

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

__all__ = ["SUFFIX", "is_packed", "piece_sizes", "unpacking", "zstd"]

MAGIC = b"\x28\xb5\x2f\xfd"
SUFFIX = ".zst"
PIECE = 2**20


def is_packed(open_file: Callable[[], IO[bytes]]) -> bool:
    with open_file() as stream:
        return stream.read(len(MAGIC)) == MAGIC


def unpacking(stream: IO[bytes]) -> IO[bytes]:
    """Closing it closes `stream`."""

    class Unpacking(zstd.ZstdFile):
        def close(self) -> None:
            with stream:
                super().close()

    return cast(IO[bytes], Unpacking(stream))


def piece_sizes(name: str, stream: IO[bytes]) -> Iterator[int]:
    """Unpack it all and keep nothing. That is far quicker than reading it, so a fault shows at once."""
    hint = "Copy it again, or take it out."
    with unpacking(stream) as unpacked:
        try:
            while piece := unpacked.read(PIECE):
                yield len(piece)
        except EOFError:
            raise UnreadableExport(f"{name} is cut off: its packed data has no end.", hint=hint) from None
        except zstd.ZstdError as error:
            raise UnreadableExport(
                f"{name} cannot be unpacked ({str(error).rpartition(': ')[2]}).", hint=hint
            ) from None
