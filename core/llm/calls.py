"""Many calls at once, for work that goes on yielding progress.

    with model.calls() as calls:
        for call in calls.ahead(calls.ask(prompt, Facts) for prompt in prompts):
            facts = yield from call.wait(Progress("Reading"))

Calls start in the order in which they were submitted. Leaving the block starts no more, and waits for those in flight.
"""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, wait
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

from likeness.core.base.errors import LikenessError, NeedsConsent
from likeness.core.base.notices import announce
from likeness.core.base.progress import Progress, Result, Work
from likeness.core.base.text import counted
from likeness.core.llm.backoff import GLANCE_SECONDS, Abandoned
from likeness.core.llm.errors import ModelUnavailable
from likeness.core.llm.prompt import Prompt
from likeness.core.llm.replies import Answer, Shape, read_items, read_object, read_words

if TYPE_CHECKING:
    from likeness.core.llm.exchange import Exchange, Order

Item = TypeVar("Item")

ROUNDS_AHEAD = 4
"""So that one slow reply does not leave the other threads idle."""


class Call(Generic[Result]):
    def __init__(self, future: "Future[Answer[Result]]", hindrance: Callable[[], str]) -> None:
        self._future = future
        self._hindrance = hindrance

    def wait(self, progress: Progress) -> Work[Result]:
        """Yields `progress` until the reply is there. Raises what the call raised."""
        while True:
            reason = self._hindrance()
            yield replace(progress, stage=f"{reason} Waiting") if reason else progress
            if wait([self._future], GLANCE_SECONDS).done:
                return self.result()

    def result(self) -> Result:
        while not wait([self._future], GLANCE_SECONDS).done:  # On Windows, Ctrl-C does not end an endless wait.
            pass
        return self._future.result().value

    @property
    def is_cut(self) -> bool:
        """Of a call that has given its result: the reply ended early, and that was its finished part."""
        return self._future.result().is_cut


class Calls:
    """Submit from one thread. Its own threads are daemons, so that a second Ctrl-C need not wait for them."""

    def __init__(self, exchange: "Exchange") -> None:
        self._exchange = exchange
        self._queue: deque[tuple[Order[Any], Future[Any]]] = deque()
        self._unanswered: dict[tuple[str, str, object], Future[Any]] = {}
        self._threads = 0
        self._changed = threading.Condition()
        self._door = threading.Lock()
        self._stop = threading.Event()
        self._failure: LikenessError | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        if not self._has_ended(3 * GLANCE_SECONDS):
            is_command = threading.current_thread() is threading.main_thread()
            hurry = " Press Ctrl-C again to leave at once." * is_command
            announce(f"Stopping: waiting to keep the replies to {counted(self._threads, 'call')} already sent.{hurry}")
            while not self._has_ended(GLANCE_SECONDS):
                pass

    def ask(self, prompt: Prompt, schema: type[Shape], *, partial: bool = False) -> Call[Shape]:
        """With `partial`, a reply that was cut gives the finished items of its lists."""
        read = read_items if partial else read_object
        return self._submit(replace(prompt, schema=schema), lambda text, is_cut: read(text, schema, is_cut), partial)

    def say(self, prompt: Prompt, *, partial: bool = False) -> Call[str]:
        """With `partial`, a reply that was cut is given as far as it goes."""
        plain = replace(prompt, schema=None)
        return self._submit(plain, lambda text, is_cut: read_words(text, is_cut, partial=partial), partial)

    def ahead(self, items: Iterable[Item], count: int | None = None) -> Iterator[Item]:
        """The same items, but drawn `count` early. If drawing one submits a call, that many are under way."""
        count = ROUNDS_AHEAD * (self._exchange.parallel_calls - 1) if count is None else count
        drawn: deque[Item] = deque()
        for item in items:
            drawn.append(item)
            if len(drawn) > count:
                yield drawn.popleft()
        yield from drawn

    def _submit(self, prompt: Prompt, read: Callable[[str, bool], Answer[Result]], partial: bool) -> Call[Result]:
        order = self._exchange.order(prompt, read)
        future: Future[Answer[Result]] = Future()
        self._unanswered = {name: other for name, other in self._unanswered.items() if not other.done()}
        name = (order.key, order.shape, partial)
        try:
            if name in self._unanswered:
                future = self._unanswered[name]
                self._exchange.ledger.count(cached=1)
            elif answer := self._exchange.answer_at_hand(order):
                future.set_result(answer)
            else:
                self._unanswered[name] = future
                self._enqueue(order, future)
        except LikenessError as error:
            future.set_exception(error)
        return Call(future, lambda: self._exchange.connection.hindrance)

    def _enqueue(self, order: "Order[Result]", future: "Future[Answer[Result]]") -> None:
        most = self._exchange.parallel_calls
        with self._changed:
            self._queue.append((order, future))
            if self._threads < most:
                threading.Thread(target=self._work, name="model call", daemon=True).start()
                self._threads += 1

    def _work(self) -> None:
        while True:
            with self._door:  # The budget is offered to calls in their order.
                with self._changed:
                    if not self._queue:
                        self._threads -= 1
                        self._changed.notify_all()
                        return
                    order, future = self._queue.popleft()
                try:
                    ticket = self._exchange.admit(order.prompt, self._stop)
                except Exception as error:
                    self._fail(future, error)
                    continue
            try:
                future.set_result(self._exchange.fetch(order, ticket, self._stop))
            except Exception as error:
                self._fail(future, error)

    def _fail(self, future: "Future[Any]", error: Exception) -> None:
        """What ends one call for good ends the others that have not been sent."""
        if isinstance(error, ModelUnavailable | NeedsConsent):
            self._failure = self._failure or error
            self._stop.set()
        future.set_exception(self._failure or error if isinstance(error, Abandoned) else error)

    def _has_ended(self, patience: float) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: self._threads <= 0, patience)
