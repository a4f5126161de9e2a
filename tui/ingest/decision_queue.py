"""Decisions made faster than they can be applied wait here, in order, and can be undone."""

from dataclasses import dataclass

from likeness.core.base.dataset import Dataset
from likeness.core.usecases.flag_decisions import Choice, all_of
from likeness.core.usecases.flag_review import Decisions
from likeness.tui.actions.decide import decide
from likeness.tui.shell import DataChanged, Shell

MOST_UNDOS = 200


@dataclass
class _Step:
    choice: Choice
    cursor: int
    before: Decisions | None = None
    after: Decisions | None = None

    def run(self, decisions: Decisions) -> Decisions:
        self.before, self.after = decisions, self.choice(decisions)
        return self.after

    def revert(self, decisions: Decisions) -> Decisions:
        """Only what this step changed goes back: a forget in between may have added marks that must stay."""
        if self.before is None or self.after is None:
            return decisions
        return decisions.model_copy(update={name: old for name, old in self.before if old != getattr(self.after, name)})


class DecisionQueue:
    def __init__(self, shell: Shell, dataset: Dataset) -> None:
        self._shell, self._dataset = shell, dataset
        self._waiting: list[Choice] = []
        self._batch: list[Choice] = []
        self._history: list[_Step] = []
        self.is_busy = False

    def apply(self, choice: Choice, cursor: int) -> None:
        step = _Step(choice, cursor)
        self._history = [*self._history[-MOST_UNDOS:], step]
        self._queue(step.run)

    def undo(self) -> int | None:
        """The row that the undone decision was made on."""
        if not self._history:
            return None
        step = self._history.pop()
        self._queue(step.revert)
        return step.cursor

    def _queue(self, choice: Choice) -> None:
        self._waiting.append(choice)
        if not self.is_busy:
            self._next(True)

    def _next(self, applied: bool) -> None:
        if not applied:  # What was refused or declined is not there to be undone.
            self._history = [step for step in self._history if step.run not in self._batch]
        batch = self._batch = self._waiting
        self._waiting = []
        self.is_busy = bool(batch)
        if not batch:
            self._shell.post_message(DataChanged())
            return
        decide(self._shell, self._dataset, all_of(batch), self._next)
