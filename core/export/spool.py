"""Threads of pairs kept on disk, so that a large export can be read in any order, and more than once."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

from pydantic import TypeAdapter

from likeness.core.export.pairs import Thread

THREAD = TypeAdapter(Thread)
KIND_ORDER = {"limit": 0, "fact": 1, "writing": 2, "reply": 2}


@dataclass(frozen=True, slots=True, order=True)
class ThreadPlace:
    """Sorts what the persona declines first, then facts, then dialogue; each by time, the undated first."""

    rank: int
    time: str
    offset: int
    pairs: int


class Spool:
    def __init__(self, file: IO[bytes]) -> None:
        self.places: list[ThreadPlace] = []
        self._file = file
        self._end = 0

    def add(self, thread: Thread) -> None:
        if thread:
            self.places.append(ThreadPlace(KIND_ORDER[thread[0].kind], thread[0].time, self._end, len(thread)))
            self._end += self._file.write(THREAD.dump_json(thread) + b"\n")

    def finish(self) -> None:
        self.places.sort()

    def read(self, place: ThreadPlace) -> Thread:
        self._file.seek(place.offset)
        return THREAD.validate_json(self._file.readline())

    def __iter__(self) -> Iterator[Thread]:
        return map(self.read, self.places)

    def __len__(self) -> int:
        return sum(place.pairs for place in self.places)
