"""The second step of set-up: what a model finds in an invented chat, and what the open dataset would take."""

import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.widgets import Button, Static

from likeness.core.base.errors import explain
from likeness.core.base.progress import Progress, Result, Work
from likeness.core.base.settings import Settings
from likeness.core.llm.model import Model
from likeness.core.usecases.model_setup import open_for_trial
from likeness.tui.dialogs.dialog import Confirm, Notice
from likeness.tui.jobs import Cancelled, Job
from likeness.tui.literal import literal
from likeness.tui.models.saving import SetupStep

if TYPE_CHECKING:
    from likeness.core.usecases.model_trial import Forecast, TrialReading

STYLES = {"found": "green", "wrong": "bold red", "missed": "yellow", "also": "dim"}


class ModelTrial(SetupStep):
    HELP = """The model reads a short invented chat, just as it would read yours. The chat holds five facts, a joke
    and a fact about someone else. The time for your dataset comes from the speed of this trial.

    None of your text is sent. You can save the model without waiting for the result."""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+s", "save", "Use this model", id="trial.save"),
        Binding("v", "sample", "View the chat", id="trial.sample"),
        Binding("left", "app.focus_previous", show=False),
        Binding("right", "app.focus_next", show=False),
        Binding("up", "read(-1)", show=False),
        Binding("down", "read(1)", show=False),
    ]

    def __init__(self, chosen: Settings) -> None:
        super().__init__(f"Trying {chosen.model}")
        self._chosen = chosen
        self._job: Job[Any] | None = None
        self._began = time.monotonic()
        self._sample: list[str] = []

    def compose_body(self) -> ComposeResult:
        yield Static("It reads an invented chat. None of your text is sent.", classes="lead hint")
        with VerticalScroll(id="facts", can_focus=False):
            yield Static()
        yield Static(id="verdict")
        yield Static(id="status")
        with Horizontal(classes="buttons"):
            yield Button("Use this model", "primary", id="save", compact=True)
            yield Button("Back", id="close", compact=True)

    def on_mount(self) -> None:
        self.query_one("#close").focus()
        self.set_interval(0.5, self._show_progress)
        self._start(self._open, self._ask)

    def on_unmount(self) -> None:
        if self._job:
            self._job.cancel()

    async def on_button_pressed(self, event: Button.Pressed) -> None:
        await self.run_action(event.button.id or "")

    def action_save(self) -> None:
        self.save(self._chosen)

    def action_sample(self) -> None:
        if self._sample:
            self.app.push_screen(Notice("The invented chat", "\n".join(self._sample)))

    def action_read(self, lines: int) -> None:
        self.query_one(VerticalScroll).scroll_relative(y=lines, animate=False)

    def _open(self) -> Work[tuple[Model, str]]:
        """The reading's modules take a while to import, so that happens here, off the interface's thread."""
        yield Progress("Loading the model library")
        from likeness.core.usecases.model_trial import sample_lines, trial_question

        self._sample = sample_lines()
        model = open_for_trial(self._chosen)
        return model, trial_question(model)

    def _ask(self, opened: tuple[Model, str]) -> None:
        from likeness.core.usecases.model_trial import read_sample

        model, question = opened
        read = partial(self._start, partial(read_sample, model), self._show_reading)

        def answered(yes: bool | None) -> None:
            if yes:
                model.allow()
                read()
            else:
                self._say("It was not tried, and nothing was sent.")

        if question:
            self.app.push_screen(Confirm("Try it on another machine?", question, "Send", dangerous=False), answered)
        else:
            read()

    def _show_reading(self, trial: "TrialReading") -> None:
        from likeness.core.usecases.model_trial import forecast

        facts = Table.grid(padding=(0, 2, 0, 0))
        for word, text in trial.rows:
            facts.add_row(Text(word, STYLES[word]), literal(text))
        self.query_one("#facts Static", Static).update(facts)
        self.query_one("#facts").set_class(bool(trial.rows), "filled")
        self.query_one("#verdict", Static).update(literal(trial.verdict))
        self.query_one("#verdict").add_class("filled")
        if trial.is_good:
            self.query_one("#save").focus()
        if dataset := self.shell.dataset:
            self._start(partial(forecast, dataset, self._chosen, trial), self._show_forecast)

    def _show_forecast(self, expected: "Forecast | None") -> None:
        self._say(str(expected or ""))

    def _start(self, work: Callable[[], Work[Result]], done: Callable[[Result], None]) -> None:
        def ended(handler: Callable[[Any], None], outcome: object) -> None:
            self._job = None
            if self.is_attached:
                self._say("")
                handler(outcome)

        self._began = time.monotonic()
        self._job = self.shell.start("Trial", work, partial(ended, done), partial(ended, self._failed), writes=False)
        self._show_progress()

    def _show_progress(self) -> None:
        if self._job:
            self._say(f"{self._job.progress.stage}… {time.monotonic() - self._began:.0f} s")

    def _failed(self, error: Exception) -> None:
        self._say("Stopped." if isinstance(error, Cancelled) else explain(error))

    def _say(self, text: str) -> None:
        status = self.query_one("#status", Static)
        status.update(literal(text))
        status.display = bool(text)
