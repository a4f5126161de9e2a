"""What calls may cost, would cost and have cost."""

import threading
from dataclasses import dataclass, replace

from likeness.core.base.text import counted
from likeness.core.llm.backoff import wait_until
from likeness.core.llm.errors import BudgetSpent

RESUME = "Finished work is kept: run it again to go on."


@dataclass(frozen=True, slots=True)
class Price:
    """US dollars a token."""

    input: float = 0.0
    output: float = 0.0

    def of(self, input_tokens: int, output_tokens: int) -> float:
        return input_tokens * self.input + output_tokens * self.output


@dataclass(slots=True)
class Usage:
    """`calls` were made, and `cached` were not needed. `cost` is in US dollars, or None if the price is unknown."""

    calls: int = 0
    cached: int = 0
    unusable: int = 0
    awaiting: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    tokens: int = 0
    cost: float | None = 0.0

    def charge(self, input_tokens: int, output_tokens: int, price: Price | None) -> None:
        self.input_tokens += input_tokens
        self.output_tokens += output_tokens
        self.tokens += input_tokens + output_tokens
        # From the totals, since a sum of floats depends on its order.
        self.cost = price.of(self.input_tokens, self.output_tokens) if price else None

    def __str__(self) -> str:
        parts = [counted(self.calls, "model call"), counted(self.tokens, "token"), dollars(self.cost)]
        parts += [f"{self.cached:,} answered from the cache"] if self.cached else []
        parts += [f"{self.unusable:,} unusable"] if self.unusable else []
        return ", ".join(parts)


@dataclass(frozen=True, slots=True)
class Budget:
    """Limits for one run. None is no limit, and replies from the cache are free."""

    max_cost: float | None = None
    max_calls: int | None = None

    def check(self, usage: Usage, worst_cost: float | None) -> None:
        """Refuse a call that could pass a limit."""
        if self.max_calls is not None and usage.calls >= self.max_calls:
            raise BudgetSpent(f"Stopped at the limit of {counted(self.max_calls, 'model call')}.", hint=RESUME)
        if self.max_cost is None:
            return
        if worst_cost is None or usage.cost is None:
            raise unknown_price()
        if worst_cost > self.max_cost:
            raise BudgetSpent(
                f"Stopped before the cost could pass ${self.max_cost:g}.",
                hint=f"One call may cost up to {dollars(worst_cost)}: raise the limit to go on.",
            )
        if usage.cost + worst_cost > self.max_cost:
            raise BudgetSpent(f"Stopped before the cost could pass ${self.max_cost:g}.", hint=RESUME)


class Ledger:
    """What a model has used, and what is set aside for its calls in flight. Any thread may use it."""

    def __init__(self) -> None:
        self.usage = Usage()
        self._held: list[float] = []
        self._changed = threading.Condition()

    @property
    def calls(self) -> int:
        """Made, or on their way."""
        with self._changed:
            return self.usage.calls + len(self._held)

    def reserve(self, budget: Budget, worst_cost: float | None, stop: threading.Event) -> None:
        """Near a limit this waits for the calls in flight, and so decides as if they had been made one by one."""

        def has_room() -> bool:
            cost = None if self.usage.cost is None else self.usage.cost + sum(self._held)
            try:
                budget.check(replace(self.usage, calls=self.calls, cost=cost), worst_cost)
            except BudgetSpent:
                if self._held:
                    return False
                raise
            return True

        with self._changed:
            wait_until(self._changed, has_room, stop)
            self._held.append(worst_cost or 0.0)

    def settle(self, worst_cost: float | None, tokens: tuple[int, int] | None, price: Price | None) -> None:
        """End a reservation. `tokens` were read and written; with None, the call brought no reply."""
        with self._changed:
            self._held.remove(worst_cost or 0.0)
            if tokens:
                self.usage.calls += 1
                self.usage.charge(*tokens, price)
            self._changed.notify_all()

    def count(self, *, calls: int = 0, cached: int = 0, unusable: int = 0, awaiting: int = 0) -> None:
        with self._changed:
            self.usage.calls += calls
            self.usage.cached += cached
            self.usage.unusable += unusable
            self.usage.awaiting += awaiting


def unknown_price() -> BudgetSpent:
    return BudgetSpent(
        "This model's price is unknown, so a limit on cost cannot be kept.",
        hint="Use --max-calls, or set input_cost_per_token and output_cost_per_token in model_options.",
    )


def dollars(cost: float | None) -> str:
    if cost is None:
        return "cost unknown"
    if cost == 0:
        return "no cost"
    return f"${cost:,.2f}" if cost >= 0.1 else f"${max(cost, 0.0001):.4f}"
