"""Peak memory and time of reading invented exports, and how fast a file past a limit is refused. Linux and macOS.

python benchmarks/reading_memory.py [NAME ...] [--messages 100000]

Times are the processor's, which other programs disturb least.

Each module in exports/ has `WRITERS`: by name, a function that is given an empty folder and a number, writes an
export of that many messages there, and returns the path to import.
"""

import argparse
import importlib
import multiprocessing
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from past_limits import PAST_LIMITS

from likeness.core.base.errors import LikenessError
from likeness.core.base.progress import finish
from likeness.core.readers.errors import PastLimit
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.reading import read_export

Result = TypeVar("Result")

MOST_MEGABYTES = 200
MOST_RATIO = 12
MOST_SECONDS_TO_REFUSE = 5
WARM_UP_MESSAGES = 1_000
TRIES = 3


class Run(NamedTuple):
    seconds: float
    megabytes: float
    messages: int
    reader: str


def writers() -> dict[str, Callable[[Path, int], Path]]:
    found: dict[str, Callable[[Path, int], Path]] = {}
    for path in sorted((Path(__file__).parent / "exports").glob("*.py")):
        more = getattr(importlib.import_module(f"exports.{path.stem}"), "WRITERS", {})
        if twice := found.keys() & more.keys():
            raise SystemExit(f"Two writers are called {twice.pop()}.")
        found |= more
    return found


def in_fresh_process(function: Callable[..., Result], *arguments: Any) -> Result:
    """Writing goes through here too, because a process inherits the peak memory of the one that starts it."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def write(name: str, folder: Path, sizes: list[int]) -> list[Path]:
    return [writers()[name](Path(tempfile.mkdtemp(dir=folder)), size) for size in sizes]


def write_past_limit(name: str, folder: Path) -> Path:
    return PAST_LIMITS[name](folder)


def read(path: Path) -> Run:
    started = time.process_time()
    with finish(read_export(path, ReadOptions())) as reading:
        messages = sum(1 for _ in reading.messages(frozenset()))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Run(time.process_time() - started, peak, messages, reading.preview.adapter)


def read_warm(warm_up: Path, path: Path) -> Run | str:
    """Loading the reader is not timed: it would make the small export look slow, and so the ratio look good."""
    try:
        read(warm_up)
        return read(path)
    except LikenessError as error:
        return error.message


def seconds_to_refuse(path: Path) -> float | str:
    if sys.platform == "linux":  # A limit that fails must not take the machine with it.
        resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
    started = time.process_time()
    try:
        return f"{read(path).messages:,} messages were read"
    except MemoryError:
        return "ran out of memory"
    except PastLimit:
        return time.process_time() - started
    except LikenessError as error:
        return f"refused for another cause: {error.message}"


def measure_reader(name: str, messages: int, folder: Path) -> tuple[str, list[str]]:
    """The figures, and those that are missed. A missed ratio is tried again, and the best time of each size counts."""
    sizes = [messages // 10, messages]
    warm_up, *paths = in_fresh_process(write, name, folder, [WARM_UP_MESSAGES, *sizes])
    runs: list[Run] = []
    for _ in range(TRIES):
        for path in paths:
            if isinstance(run := in_fresh_process(read_warm, warm_up, path), str):
                return "", [run]
            runs.append(run)
        small, large = min(runs[::2]), min(runs[1::2])
        if (ratio := large.seconds / small.seconds) <= MOST_RATIO:
            break
    peak = max(run.megabytes for run in runs)
    pairs = zip((small, large), sizes, strict=True)
    missed = [f"{run.messages:,} of {size:,} messages read" for run, size in pairs if run.messages != size]
    missed += [f"over {MOST_MEGABYTES} MB"] * (peak >= MOST_MEGABYTES)
    missed += [f"over {MOST_RATIO} times as long"] * (ratio > MOST_RATIO)
    return f"{small.seconds:6.2f} s {large.seconds:6.2f} s {ratio:5.1f} times {peak:4.0f} MB  {large.reader}", missed


def measure_refusal(name: str, folder: Path) -> tuple[str, list[str]]:
    seconds = in_fresh_process(seconds_to_refuse, in_fresh_process(write_past_limit, name, folder))
    if isinstance(seconds, str):
        return "", [seconds]
    return f"refused in {seconds:.2f} s", [f"over {MOST_SECONDS_TO_REFUSE} s"] * (seconds > MOST_SECONDS_TO_REFUSE)


def main() -> int:
    known = [*sorted(writers()), *PAST_LIMITS]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of: {', '.join(known)}; or limits, for all of those")
    parser.add_argument("--messages", type=int, default=100_000, help="in the larger export; the other has a tenth")
    arguments = parser.parse_args()
    names = [name for given in arguments.names or known for name in (PAST_LIMITS if given == "limits" else [given])]
    if unknown := [name for name in names if name not in known]:
        parser.error(f"there is no {unknown[0]}")
    if not PAST_LIMITS.keys() >= set(names):
        print(f"Time for {arguments.messages // 10:,} and {arguments.messages:,} messages, ratio, peak memory, reader")
    failures = 0
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            if name in PAST_LIMITS:
                figures, missed = measure_refusal(name, Path(folder))
            else:
                figures, missed = measure_reader(name, arguments.messages, Path(folder))
        print(f"{name:24}{figures}" + (f"  MISSED: {'; '.join(missed)}" if missed else ""), flush=True)
        failures += bool(missed)
    print(f"{len(names) - failures} of {len(names)} hold.")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
