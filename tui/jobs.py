"""Work off the interface's thread. Workers only report; whatever draws runs back on that thread."""

import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Generic

from textual.dom import DOMNode
from textual.worker import get_current_worker

from likeness.core.base.progress import Progress, Result, Work, finish

SECONDS_BETWEEN_REPORTS = 0.25
SECONDS_BEFORE_A_RATE = 1.0


class Cancelled(Exception):
    """The user stopped the job. What it had finished is kept."""


@dataclass(eq=False)
class Job(Generic[Result]):
    """Long work with a title. `failed` gets `Cancelled` too."""

    title: str
    start: Callable[[], Work[Result]]
    done: Callable[[Result], object]
    failed: Callable[[Exception], object]
    advanced: Callable[[], object]
    give_way: Callable[[], object]
    writes: bool = True
    is_shown: bool = True
    progress: Progress = field(default_factory=lambda: Progress("Waiting"))
    _stage_began: tuple[float, int] = (0.0, 0)
    _last_report: float = 0.0
    _stop: threading.Event = field(default_factory=threading.Event)
    _ended: threading.Event = field(default_factory=threading.Event)

    def cancel(self) -> None:
        self._stop.set()

    def wait(self) -> None:
        """From another worker, until this one has let go of its files."""
        self._ended.wait()

    @property
    def pace(self) -> str:
        """The rate and the time left, once the stage has run long enough to tell."""
        (began, done_then), step = self._stage_began, self.progress
        seconds = time.monotonic() - began
        if not began or seconds < SECONDS_BEFORE_A_RATE or step.done <= done_then:
            return ""
        rate = (step.done - done_then) / seconds
        if not step.total:
            return f"{rate:,.0f}/s"
        minutes, rest = divmod(round(max(0, step.total - step.done) / rate), 60)
        return f"{rate:,.{0 if rate >= 10 else 1}f}/s, {minutes}:{rest:02} left"

    def run(self, owner: DOMNode, earlier: Iterable["Job[Any]"]) -> None:
        """On a worker's thread, once the `earlier` ones have ended. With a lock, an undo could overtake its change."""
        try:
            for job in earlier:
                while not job._ended.wait(SECONDS_BETWEEN_REPORTS):
                    self._report(owner, self.progress)  # On leaving the app, that one may never start.
            self._report(owner, self.progress)
            result = finish(self.start(), lambda step: self._report(owner, step))
        except Exception as error:
            owner.call_later(self.failed, error)
        else:
            owner.call_later(self.done, result)
        finally:
            self._ended.set()

    def _report(self, owner: DOMNode, step: Progress) -> None:
        if self._stop.is_set() or get_current_worker().is_cancelled:
            raise Cancelled
        self.give_way()
        now = time.monotonic()
        if step.stage != self.progress.stage:
            self._stage_began, self._last_report = (now, step.done), 0.0
        self.progress = step
        if now - self._last_report >= SECONDS_BETWEEN_REPORTS:
            self._last_report = now
            owner.call_later(self.advanced)


def at_once(step: Callable[[], Result], stage: str = "Working") -> Work[Result]:
    """A plain function as work."""
    yield Progress(stage)
    return step()
