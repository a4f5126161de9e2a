"""One run of a model over a dataset: its calls, and what came of them."""

from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeAlias

from pydantic import BaseModel

from likeness.core.base.errors import LikenessError
from likeness.core.base.progress import Progress, Result, Work
from likeness.core.facts.model.coverage import AFTER_REFUSAL, Coverage
from likeness.core.llm.failures import refused
from likeness.core.llm.model import (
    AwaitingAnswer,
    BudgetSpent,
    Call,
    CutOff,
    Model,
    ModelUnavailable,
    TooLong,
    UnusableReply,
)
from likeness.core.llm.prompt import Prompt
from likeness.core.llm.replies import Shape

UNUSABLE = "the reply could not be used"
ALL_REJECTED = "Everything in the model's reply failed the checks."
FOUND_NOTHING = "The model found nothing where the persona has much to tell."
TASKS_A_CALL = 3
"""Tasks under way for each call at once, so that one slow reply holds up no other."""
TASKS_UNDER_A_LIMIT = 24
"""A fixed number: which calls a limit lets through must not depend on how many run at once."""
FAULTS = (UnusableReply, BudgetSpent, ModelUnavailable)

Task: TypeAlias = Generator[tuple[Prompt, type[BaseModel], bool], Call[Any], Result]
"""Calls that build on each other. It runs in the caller's thread, and so may use the catalog."""


@dataclass(frozen=True)
class Answer(Generic[Shape]):
    """A `reply`, or the `fault` that came in its place. One that `is_cut` has only the items that were finished."""

    reply: Shape | None = None
    fault: LikenessError | None = None
    is_cut: bool = False

    @property
    def needs_less(self) -> bool:
        """A shorter prompt may do."""
        return isinstance(self.fault, TooLong | CutOff)


def is_final(fault: LikenessError | None) -> bool:
    """The model has had its say, and gave nothing to use. After any other fault the call is simply still to make."""
    return isinstance(fault, UnusableReply) and not isinstance(fault, AwaitingAnswer)


def failure_in(stopped: LikenessError | None) -> LikenessError | None:
    """Reaching the user's limit is no failure."""
    return None if isinstance(stopped, BudgetSpent) else stopped


@dataclass
class Session:
    """`rejected` counts by reason, `unread` the calls still to make, and `stopped` says why they were not made.

    `usable` counts the pieces of work that came to something, and `useless` gives the cause for each that did not.
    Of the usable ones, the `blank` had nothing to find. Of `refused_whole` stretches no part was answered.
    """

    model: Model
    unread: int = 0
    rejected: Counter[str] = field(default_factory=Counter)
    stopped: LikenessError | None = None
    usable: int = 0
    blank: int = 0
    refused_whole: int = 0
    useless: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.coverage = Coverage(self.model.name)
        # An overflow may correct the model's figure, but a prompt must not depend on when that happened.
        self.context_tokens = self.model.context_tokens

    @property
    def is_waiting(self) -> bool:
        """Nothing that builds on the calls so far can be asked yet."""
        return bool(self.stopped or self.model.usage.awaiting)

    @property
    def has_been_of_use(self) -> bool:
        """Finding nothing in small talk is no merit in a model that finds nothing elsewhere either."""
        return self.usable > self.blank * (FOUND_NOTHING in self.useless)

    def asking(self, prompt: Prompt, schema: type[Shape], *, partial: bool = False) -> Task[Answer[Shape]]:
        """One call of a task. The caller decides whether a fault is the end, and then tells `give_up`."""
        if failure_in(self.stopped):
            return Answer(fault=self.stopped)
        call = yield prompt, schema, partial
        try:
            return Answer(call.result(), is_cut=call.is_cut)
        except UnusableReply as fault:
            if self.model.is_delegated and not isinstance(fault, AwaitingAnswer | TooLong):
                self.rejected[UNUSABLE] += 1
                return Answer(fault=AwaitingAnswer(fault.message))  # The agent has been asked again.
            return Answer(fault=fault)
        except (BudgetSpent, ModelUnavailable) as reason:
            self.stopped = failure_in(self.stopped) or reason
            return Answer(fault=reason)

    def give_up(self, fault: LikenessError | None) -> None:
        if fault and is_final(fault):
            self.rejected.update([UNUSABLE] * (fault.message not in (ALL_REJECTED, FOUND_NOTHING)))
            self.useless.append(fault.message)

    def all_rejected(self, *prompts: Prompt, cause: str = ALL_REJECTED) -> UnusableReply:
        """These replies were well formed, and so cached. A later run is to ask again."""
        for prompt in prompts:
            self.model.discard(prompt)
        return UnusableReply(cause)

    def run(self, tasks: Iterable[Task[Result]], progress: Progress, take: Callable[[Result], object]) -> Work[None]:
        """Several tasks at once. Their results are taken in the order of the tasks, whatever that of the replies.

        No task starts once the session has stopped.
        """
        model, waiting, taken = self.model, enumerate(tasks), 0
        room = TASKS_A_CALL * (model.parallel_calls - 1) + 1
        if model.budget.max_calls is not None or model.budget.max_cost is not None:
            room = TASKS_UNDER_A_LIMIT
        active: deque[tuple[int, Task[Result], Call[Any]]] = deque()
        results: dict[int, Result] = {}
        with model.calls() as calls:

            def advance(number: int, task: Task[Result], done: Call[Any] | None) -> None:
                try:
                    prompt, schema, partial = task.send(done) if done else next(task)
                    active.append((number, task, calls.ask(prompt, schema, partial=partial)))
                except StopIteration as end:
                    results[number] = end.value

            while True:
                now = replace(progress, done=progress.done + taken + len(results))
                yield now
                if len(active) < room and not self.stopped and (fresh := next(waiting, None)):
                    advance(*fresh, None)
                elif active:
                    with suppress(*FAULTS):
                        yield from active[0][2].wait(now)
                    advance(*active.popleft())
                else:
                    return
                while taken in results:
                    take(results.pop(taken))
                    taken += 1

    def finished(self, task: Task[Result], progress: Progress) -> Work[Result | None]:
        """None if the session has stopped."""
        results: list[Result] = []
        yield from self.run([task], progress, results.append)
        return results[0] if results else None

    def close(self) -> None:
        """A run that asked and got nothing to use has failed, unless all that was left for it is what it refuses."""
        if self.coverage.read and set(self.useless) == {refused().message}:
            return
        if self.useless and not (self.has_been_of_use or failure_in(self.stopped) or self.model.usage.awaiting):
            self.stopped = self.nothing_usable()

    def nothing_usable(self) -> ModelUnavailable:
        [(cause, _)] = Counter(self.useless).most_common(1)
        hints = {refused().message: AFTER_REFUSAL, FOUND_NOTHING: "Choose another model."}
        return ModelUnavailable(
            f"Nothing usable came back from {self.model.name}. {cause}",
            hint=hints.get(cause, "Run it again, try `likeness model test`, or choose another model."),
        )
