"""The job that is running: its stage, how far it is, and how long it will take. Else, what waits for review."""

from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import ProgressBar, Static

from likeness.core.base.dataset import Dataset
from likeness.tui.literal import literal_line
from likeness.tui.shell import shell_of
from likeness.tui.widgets.empty import key_for


class StatusLine(Horizontal):
    _waiting = ""

    def compose(self) -> ComposeResult:
        yield ProgressBar(show_eta=False, show_percentage=False)
        yield Static(id="job")
        yield Static(literal_line(f"{key_for(self, 'app.cancel', 'f8')} stops it"), id="stop")

    def on_mount(self) -> None:
        shell_of(self).jobs_changed.subscribe(self, lambda _: self._draw())
        shell_of(self).data_changed.subscribe(self, lambda _: self._count())
        self._draw()

    def _count(self) -> None:
        def counted(waiting: str) -> None:
            self._waiting = waiting
            self._draw()

        shell_of(self).load(self, partial(_waiting, shell_of(self).dataset), counted)

    def _draw(self) -> None:
        jobs = [job for job in shell_of(self).jobs if job.is_shown]
        self.display = bool(jobs or self._waiting)
        self.query_one(ProgressBar).display = self.query_one("#stop").display = bool(jobs)
        if not jobs:
            self.query_one(ProgressBar).update(total=1, progress=0)  # Without a total it would keep animating.
            words = f"{self._waiting} Review: {key_for(self, 'app.topics', 'f4')}"
            self.query_one("#job", Static).update(literal_line(words), layout=False)
            return
        job = next((job for job in reversed(jobs) if job.progress.stage != "Waiting"), jobs[-1])
        step = job.progress
        parts = [job.title, step.stage if step.stage != job.title else "", step.count, job.pace]
        self.query_one(ProgressBar).update(total=step.total, progress=step.done)
        self.query_one("#job", Static).update(literal_line(" · ".join(filter(None, parts))), layout=False)


def _waiting(dataset: Dataset | None) -> str:
    from likeness.core.usecases.topic_coverage import waiting
    from likeness.core.usecases.topic_review import count_topics

    return waiting(count_topics(dataset)) if dataset else ""
