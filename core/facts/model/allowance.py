"""Share out a limit on calls or cost, so that what is read also gets checked and written up."""

import math
from bisect import bisect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from likeness.core.base.text import counted
from likeness.core.llm.model import BudgetSpent, Model
from likeness.core.llm.prompt import Prompt
from likeness.core.llm.spending import RESUME

MARGIN = 1.25
"""On a likely cost."""
COMPARING_SHARE = 0.2
"""The most of a limit that is kept from the reading to compare facts."""


@dataclass(frozen=True)
class Need:
    """`headroom` is what the limit on cost must have to spare for a call to start: its reply could be the longest."""

    calls: float = 0
    cost: float = 0
    headroom: float = 0

    def __add__(self, other: "Need") -> "Need":
        return Need(self.calls + other.calls, self.cost + other.cost, max(self.headroom, other.headroom))


@dataclass(frozen=True)
class Allowance:
    """An agent's limit is on the prompts of one round, and so is not shared out.

    For an estimate, what is `foreseen` counts as spent.
    """

    model: Model
    foreseen: Need = field(default_factory=Need)

    @property
    def is_limited(self) -> bool:
        budget = self.model.budget
        return not self.model.is_delegated and (budget.max_calls is not None or budget.max_cost is not None)

    @property
    def spent(self) -> Need:
        return Need(self.model.usage.calls, self.model.usage.cost or 0.0) + self.foreseen

    def need(self, prompts: Sequence[Prompt]) -> Need:
        """As if none were cached."""
        if self.model.budget.max_cost is None or not prompts:
            return Need(len(prompts))
        estimate = self.model.estimate(prompts)
        largest = self.model.estimate([max(prompts, key=lambda prompt: prompt.max_tokens)])
        return Need(len(prompts), estimate.cost or 0.0, (largest.most_cost or 0.0) - (largest.cost or 0.0))

    def times(self, each: Need, beside: Need) -> float:
        """How often the limits have room for `each`, after what is spent and what is needed `beside` it."""
        budget, taken = self.model.budget, self.spent + beside
        shares = [math.inf]
        if budget.max_calls is not None and each.calls:
            shares.append((budget.max_calls - taken.calls) / each.calls)
        if budget.max_cost is not None and each.cost:
            spare = budget.max_cost - self.spent.cost - MARGIN * beside.cost - max(each.headroom, beside.headroom)
            shares.append(spare / each.cost)
        return min(shares)

    def has_room(self, need: Need) -> bool:
        budget, taken = self.model.budget, self.spent + need
        cost = self.spent.cost + MARGIN * need.cost + taken.headroom
        return all(most is None or n <= most for n, most in ((taken.calls, budget.max_calls), (cost, budget.max_cost)))

    def can_read_on(self, prompt: Prompt, unchecked: int) -> bool:
        """Whether there is room for one more piece of a stretch, and for a check of it and of each that is read."""
        if not self.is_limited:
            return True
        one, calls = self.need([prompt]), unchecked + 2
        return self.has_room(Need(calls, calls * one.cost, one.headroom))

    def is_modest(self, need: Need) -> bool:
        budget = self.model.budget
        limits = ((need.calls, budget.max_calls), (need.cost, budget.max_cost))
        return all(most is None or wanted <= COMPARING_SHARE * most for wanted, most in limits)

    def reached(self) -> BudgetSpent:
        budget = self.model.budget
        limits = [counted(budget.max_calls, "model call")] if budget.max_calls is not None else []
        limits += [f"${budget.max_cost:g}"] if budget.max_cost is not None else []
        limit = f"the limit of {' or '.join(limits)}"
        if self.model.calls_left == 0:
            return BudgetSpent(f"Stopped at {limit}.", hint=RESUME)
        return BudgetSpent(f"Stopped short of {limit}: the rest is too little for the next step.", hint=RESUME)


def most_that_fit(most: int, fits: Callable[[int], bool]) -> int:
    """The largest number up to `most` that fits; -1 if not even 0 does."""
    return most if fits(most) else bisect(range(most), False, key=lambda number: not fits(number)) - 1
