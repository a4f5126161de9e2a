"""What calls that are yet to be made would take: tokens, money and time."""

import math
from dataclasses import dataclass, replace

from likeness.core.base.text import counted
from likeness.core.llm.errors import BudgetSpent
from likeness.core.llm.spending import Budget, dollars, unknown_price


@dataclass(frozen=True, slots=True)
class Pace:
    """Tokens a second, and the seconds that a call takes besides."""

    reading: float
    writing: float
    delay: float = 1.0

    def seconds(self, input_tokens: int, output_tokens: int, calls: int = 1) -> float:
        return calls * self.delay + input_tokens / self.reading + output_tokens / self.writing

    def slower(self, times: float) -> "Pace":
        return Pace(self.reading / times, self.writing / times, self.delay * times)


HOSTED_PACE, LOCAL_PACE = Pace(5_000, 60), Pace(200, 15, 0.3)
"""Guesses, until a call has been timed."""


@dataclass(frozen=True, slots=True)
class Estimate:
    """What the prompts that are not cached are likely to take. `most_cost` is if every reply ran to its limit.

    `first_cost` is the most that the first call may cost. `least_calls` and `least_cost` are the lowest limits under
    which a piece of the work gets finished.
    """

    model: str
    host: str
    is_local: bool
    calls: int
    cached: int
    input_tokens: int
    output_tokens: int
    cost: float | None
    sample: str
    most_cost: float | None = None
    seconds: float | None = None
    first_cost: float = 0.0
    least_calls: int = 0
    least_cost: float = 0.0

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def within(self, budget: Budget) -> "Estimate":
        """As much of it as the limits let through, taking the calls to be alike."""
        calls, most_cost = self.calls, self.most_cost
        if budget.max_calls is not None:
            calls = min(calls, budget.max_calls)
        if calls and budget.max_cost is not None:
            if self.cost is None or self.first_cost > budget.max_cost:
                calls = 0
            elif self.cost > budget.max_cost or self.least_cost > budget.max_cost:
                calls = min(calls, max(1, min(self.calls - 1, int(self.calls * budget.max_cost / (self.cost or 1)))))
        share = calls / self.calls if self.calls else 1
        ceiling = math.inf if budget.max_cost is None else budget.max_cost
        if calls == 1 < self.calls and most_cost:
            most_cost = self.first_cost
        return replace(
            self,
            calls=calls,
            input_tokens=round(self.input_tokens * share),
            output_tokens=round(self.output_tokens * share),
            cost=self.cost and min(self.cost * share, ceiling),
            most_cost=most_cost and min(most_cost * bool(calls), ceiling),
            seconds=self.seconds and self.seconds * share,
        )

    def shortfall(self, budget: Budget) -> BudgetSpent | None:
        """Why these limits let nothing get finished, and which would."""
        if self.calls and self.cost is None and budget.max_cost is not None:
            return unknown_price()
        low, enough = [], []
        if budget.max_calls is not None and budget.max_calls < self.least_calls:
            low.append(counted(budget.max_calls, "model call"))
            enough.append(f"--max-calls {self.least_calls}")
        if budget.max_cost is not None and budget.max_cost < self.least_cost:
            low.append(f"${budget.max_cost:g}")
            enough.append(f"--max-cost {math.ceil(self.least_cost * 100) / 100:.2f}")
        if not low:
            return None
        return BudgetSpent(
            f"The limit of {' and '.join(low)} is too low to finish anything in this run.",
            hint=f"The least that should do is {' '.join(enough)}.",
        )

    def __str__(self) -> str:
        cost = likely_cost(self.cost, self.most_cost)
        time = f", {duration(self.seconds)}" if self.seconds else ""
        return (
            f"{counted(self.calls, 'call')} to {self.model} at {self.host}: "
            f"about {self.input_tokens:,} tokens in and {self.output_tokens:,} out, {cost}{time}"
        )


def likely_cost(cost: float | None, most: float | None) -> str:
    likely = f"about {dollars(cost)}" if cost else dollars(cost)
    return f"{likely} (at most {dollars(most)})" if most else likely


def duration(seconds: float) -> str:
    if seconds < 60:
        return "under a minute"
    if seconds < 90 * 60:
        return f"roughly {counted(round(seconds / 60), 'minute')}"
    return f"roughly {counted(round(seconds / 3600), 'hour')}"
