"""Long work in a process of its own, at low priority. In a thread, Chroma would keep the interpreter for seconds."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import IO, cast

from likeness.core.base.errors import LikenessError, explain
from likeness.core.base.progress import Progress, Result, Work, finish

NICENESS = 10
SECONDS_TO_STOP = 0.5
"""Then it is killed, which such work must survive anyway."""

CHILD = (sys.executable, "-P", "-c", f"from {__name__} import serve; serve()")


def run_in_worker(work: Callable[[], Work[Result]]) -> Work[Result]:
    """`work` and its result must pickle. Any failure comes back as a plain `LikenessError`."""
    child = subprocess.Popen(
        CHILD,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
    )
    requests, reports = cast(IO[bytes], child.stdin), cast(IO[bytes], child.stdout)
    try:
        with requests:
            pickle.dump(work, requests)
        while isinstance(report := pickle.load(reports), Progress):
            yield report
    except (EOFError, BrokenPipeError, pickle.UnpicklingError):
        raise LikenessError("Background work ended early.", hint="What it finished is kept. Run it again.") from None
    finally:
        reports.close()  # The child's next report fails, which cancels its work. So does the death of this process.
        try:
            child.wait(SECONDS_TO_STOP)
        except subprocess.TimeoutExpired:
            child.kill()
            child.wait()
    if isinstance(report, LikenessError):
        raise report
    return cast(Result, report)


def serve() -> None:
    """In the child."""
    if sys.platform != "win32":
        os.nice(NICENESS)
    reports = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not land among the reports.

    def send(report: object) -> None:
        pickle.dump(report, reports)
        reports.flush()

    with suppress(OSError):
        try:
            send(finish(pickle.load(sys.stdin.buffer)(), send))
        except Exception as error:
            send(LikenessError(explain(error)))
