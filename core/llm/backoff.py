"""When a server is limiting or overloaded, every call waits. One then tries alone, and the others follow by degrees.

litellm's own retries pause each call by itself, cannot be interrupted, and miss a wait that is given in the body.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from likeness.core.base.notices import announce

GLANCE_SECONDS = 0.1
CAUTIOUS_STEP = 0.1


class Abandoned(Exception):
    """The work was stopped before this call was sent."""


class Backoff:
    """`reason` says why calls are held back, while they are."""

    def __init__(self, most_at_once: int) -> None:
        self.reason = ""
        self._most = most_at_once
        self._at_once = self._safe = float(most_at_once)
        self._running = self._pausing = 0
        self._round = self._rounds_failed = 0
        self._announced: set[str] = set()
        self._changed = threading.Condition()

    @contextmanager
    def turn(self, stop: threading.Event) -> Iterator[int]:
        """Wait until a call may be sent. Gives its round: calls that were sent together fail as one."""
        with self._changed:
            wait_until(self._changed, lambda: not self._pausing and self._running < int(self._at_once), stop)
            self._running += 1
            round_ = self._round
        try:
            yield round_
        finally:
            with self._changed:
                self._running -= 1
                self._changed.notify_all()

    def passed(self, round_: int) -> None:
        with self._changed:
            if round_ == self._round:
                self._rounds_failed, self.reason = 0, ""
                self._at_once = min(self._most, self._at_once + (1 if self._at_once < self._safe else CAUTIOUS_STEP))

    def hold(self, round_: int, pauses: Sequence[float], reason: str, stop: threading.Event) -> bool:
        """Hold every call back for the next of `pauses`. False if they are used up."""
        with self._changed:
            if round_ == self._round:
                if not self._rounds_failed:
                    self._safe = self._at_once / 2
                self._round, self._rounds_failed, self._at_once = round_ + 1, self._rounds_failed + 1, 1
            if not pauses or self._rounds_failed > len(pauses):
                self._rounds_failed, self.reason = 0, ""
                return False
            seconds, is_news = pauses[max(self._rounds_failed - 1, 0)], reason not in self._announced
            self._announced.add(reason)
            self._pausing += 1
            self.reason = reason
        try:
            if is_news:
                announce_wait(reason)
            pause(seconds, stop)
        finally:
            with self._changed:
                self._pausing -= 1
        return True


def announce_wait(reason: str) -> None:
    announce(f"{reason} Waiting, then trying again.")


def pause(seconds: float, stop: threading.Event) -> None:
    if stop.wait(seconds):
        raise Abandoned


def wait_until(changed: threading.Condition, is_ready: Callable[[], bool], stop: threading.Event) -> None:
    """With `changed` held."""
    while not stop.is_set():
        if is_ready():
            return
        changed.wait(GLANCE_SECONDS)
    raise Abandoned
