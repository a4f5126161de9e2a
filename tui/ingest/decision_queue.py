"""Decisions made faster than they can be applied wait here, in order, and can be undone."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from likeness.core.base.dataset import Dataset
from likeness.core.usecases.flag_decisions import Choice, all_of
from likeness.core.usecases.flag_review import Decisions
from likeness.core.usecases.quick_decisions import settling, undone
from likeness.tui.actions.decide import decide
from likeness.tui.shell import DataChanged, Shell

MOST_UNDOS = 200
Place = TypeVar("Place")


@dataclass
class _Step(Generic[Place]):
    choice: Choice
    place: Place
    before: Decisions | None = None
    after: Decisions | None = None

    def run(self, decisions: Decisions) -> Decisions:
        self.before, self.after = decisions, self.choice(decisions)
        return self.after

    def revert(self, decisions: Decisions) -> Decisions:
        if self.before is None or self.after is None:
            return decisions
        return undone(decisions, self.before, self.after)


class DecisionQueue(Generic[Place]):
    def __init__(self, shell: Shell, dataset: Dataset) -> None:
        self._shell, self._dataset = shell, dataset
        self._waiting: list[Choice] = []
        self._batch: list[Choice] = []
        self._history: list[_Step[Place]] = []
        self.is_busy = False

    def apply(self, choice: Choice, place: Place) -> None:
        step = _Step(choice, place)
        self._history = [*self._history[-MOST_UNDOS:], step]
        self._queue(step.run)

    def undo(self) -> Place | None:
        """Where the undone decision was made."""
        if not self._history:
            return None
        step = self._history.pop()
        self._queue(step.revert)
        return step.place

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
        decide(self._shell, self._dataset, all_of([*batch, settling(self._dataset)]), self._next)
