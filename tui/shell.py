"""What every pane and dialog can ask of the app: the open dataset, background work, and errors shown as messages."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, cast

from textual import events
from textual.app import App
from textual.dom import DOMNode
from textual.message import Message
from textual.notifications import SeverityLevel
from textual.signal import Signal
from textual.widget import Widget
from textual.worker import get_current_worker

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import NotFound, explain
from likeness.core.base.progress import Result, Work
from likeness.core.base.settings import Settings
from likeness.core.base.text import printable
from likeness.tui.jobs import Cancelled, Job, at_once
from likeness.tui.memory import Memory

SECONDS_FOR_A_KEY = 0.1
NEVER_HELD = {"dialog.close", "app.cancel", "app.quit-anywhere"}


class DataChanged(Message):
    """Something on disk changed, so every pane must look again."""


class Navigate(Message):
    """Show a pane, and in it a page, an entity or a view."""

    def __init__(self, pane: str, target: str | None = None) -> None:
        super().__init__()
        self.pane, self.target = pane, target


class Chosen(Message):
    """Work on this dataset, or on this research wiki, from now on."""

    def __init__(self, subject: Dataset | Path | None) -> None:
        super().__init__()
        self.subject = subject


class Shell(App[None]):
    """At most one of `dataset` and `research`, the folder of a research wiki or of a plain vault, is set."""

    SECONDS_SHOWN: ClassVar[dict[str, float]] = {"information": 5, "warning": 12, "error": 12}

    def __init__(self, settings: Settings, memory: Memory) -> None:
        super().__init__()
        self.settings, self.memory = settings, memory
        self.dataset: Dataset | None = None
        self.research: Path | None = None
        self.is_vault = False
        self.jobs: list[Job[Any]] = []
        self.jobs_changed: Signal[None] = Signal(self, "jobs-changed")
        self.data_changed: Signal[None] = Signal(self, "data-changed")
        self._key_answered_by = 0.0
        self._held_keys: list[events.Key] | None = None

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key):
            self._key_answered_by = time.monotonic() + SECONDS_FOR_A_KEY
            if self._held_keys is not None and not event.is_forwarded and not self._is_way_out(event):
                if self._held_keys or event.key != "enter":  # A second Enter is only impatience.
                    self._held_keys.append(event)
                return
        await super().on_event(event)

    def hold_keys(self) -> None:
        """While a dialog saves, what is typed is meant for the screen behind it."""
        self._held_keys = self._held_keys or []

    def drop_keys(self) -> None:
        self._held_keys = None

    async def release_keys(self) -> None:
        held, self._held_keys = self._held_keys or [], None
        for key in held:
            await self.on_event(key)

    def _is_way_out(self, event: events.Key) -> bool:
        bound = self.active_bindings.get(event.key)
        return bool(bound and bound.binding.id in NEVER_HELD)

    def require_dataset(self) -> Dataset:
        if self.dataset is None:
            raise NotFound("That needs an open dataset.", hint="Choose or create one in the Datasets pane.")
        return self.dataset

    def may_leave(self) -> bool:
        """Whether every pane lets go of the open dataset. One that does not says why."""
        return all(pane.may_leave() for pane in self.screen_stack[0].query(Pane))

    def load(
        self, owner: DOMNode, read: Callable[[], Result], done: Callable[[Result], object], group: str = "load"
    ) -> None:
        """Read in the background. Of several loads in one group of one owner, only the last reports."""

        def run() -> None:
            worker = get_current_worker()

            def deliver(handler: Callable[[Any], object], outcome: object) -> object:
                return None if worker.is_cancelled or not owner.is_attached else handler(outcome)

            try:
                result = read()
            except Exception as error:
                owner.call_later(deliver, self.show_error, error)
            else:
                owner.call_later(deliver, done, result)

        owner.run_worker(run, group=group, thread=True, exclusive=True, exit_on_error=False, description=group)

    def start(
        self,
        title: str,
        work: Callable[[], Work[Result]],
        done: Callable[[Result], object] = lambda _: None,
        failed: Callable[[Exception], object] | None = None,
        *,
        writes: bool = True,
    ) -> Job[Result]:
        """Run long work, shown in the status line, where it can be cancelled. Jobs that write go in order."""

        def end(handler: Callable[[Any], object]) -> Callable[[Any], object]:
            def finish(outcome: object) -> object:
                self.jobs.remove(job)
                self.jobs_changed.publish(None)
                return handler(outcome)

            return finish

        advanced = partial(self.jobs_changed.publish, None)
        job = Job(title, work, end(done), end(failed or self.show_error), advanced, self._give_way, writes)
        earlier = [other for other in self.jobs if writes and other.writes]
        self.jobs.append(job)
        self.jobs_changed.publish(None)
        run = partial(job.run, self, earlier)
        self.run_worker(run, group="jobs", thread=True, exit_on_error=False, description="job")
        return job

    def change(self, title: str, step: Callable[[], Result], done: Callable[[Result], object] = lambda _: None) -> None:
        """Make a quick change in its turn, and have every pane look again."""

        def changed(result: Result) -> object:
            self.post_message(DataChanged())
            return done(result)

        self.start(title, lambda: at_once(step, title), changed)

    def tell(self, text: str, severity: SeverityLevel = "information") -> None:
        self.notify(printable(text), severity=severity, markup=False, timeout=self.SECONDS_SHOWN[severity])

    def show_error(self, error: Exception) -> None:
        if isinstance(error, Cancelled):
            self.tell("Cancelled. What was finished is kept.")
        else:
            self.tell(explain(error), "error")

    def _give_way(self) -> None:
        """On a job's thread, which would otherwise take half of the interpreter while a key is answered."""
        if (seconds := self._key_answered_by - time.monotonic()) > 0:
            time.sleep(seconds)


def shell_of(node: DOMNode) -> Shell:
    return cast(Shell, node.app)


class Pane(Widget):
    """One of the five tabs. It is mounted when first shown, and reloads only while it is the one on screen."""

    HELP: ClassVar[str] = ""
    stale = True

    @property
    def shell(self) -> Shell:
        return shell_of(self)

    def reload(self) -> None:
        """Show what is on disk now for `shell.dataset` or `shell.research`, either of which may have changed."""
        raise NotImplementedError

    def wait(self) -> None:
        """A reload is due, so take back whatever says that there is nothing."""
        from likeness.tui.widgets.empty import Empty

        for empty in self.query(Empty):
            empty.wait()

    def enter(self, target: str | None = None) -> None:
        """Take the focus, and go to `target` if there is one. A reload may still be under way."""
        raise NotImplementedError

    def may_leave(self) -> bool:
        """False keeps the user on the dataset and in the app, as unsaved text does. The pane says why."""
        return True
