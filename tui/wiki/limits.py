"""Before a model writes for a wiki: consent if it is on another machine, and then where it must stop."""

import math
from collections.abc import Callable

from likeness.core.base.dataset import Dataset
from likeness.core.base.progress import Work
from likeness.core.base.text import counted
from likeness.core.llm.model import Budget, Estimate, Model
from likeness.core.usecases.topic_consent import Reach
from likeness.tui.actions.consent import with_model
from likeness.tui.dialogs.dialog import Field, Form
from likeness.tui.shell import Shell


def with_limited_model(
    shell: Shell,
    home: Dataset,
    then: Callable[[Model | None], object],
    estimate: Callable[[Model], Work[Estimate]],
    reach: Reach | None = None,
) -> None:
    """A model on this machine costs nothing and can be stopped at any time, so it starts without a question."""
    estimates: list[Estimate] = []

    def noted(model: Model) -> Work[Estimate]:
        estimates.append((yield from estimate(model)))
        return estimates[0]

    def limit(model: Model | None, cost: str = "", calls: str = "", warning: str = "") -> None:
        if model is None or not estimates or not estimates[0].calls:
            then(model)
            return

        def answered(answers: list[str] | None) -> None:
            if answers and (budget := _budget(*answers)):
                allowed = estimates[0].within(budget).calls
                is_meant = bool(warning and allowed) and answers == [cost, calls]
                if (low := _too_low(estimates[0], budget)) and not is_meant:
                    limit(model, answers[0], answers[1], low + " Keep the limit to start anyway." * bool(allowed))
                    return
                if not low and allowed < estimates[0].calls:
                    shell.tell(f"The limit allows {allowed:,} of the {estimates[0].calls:,} calls that it would take.")
                model.budget = budget
                then(model)
            elif answers:
                shell.tell("A limit is a number above 0, such as 0.50 or 200.", "warning")
                limit(model, answers[0], answers[1])

        fields = (
            Field("Stop at this cost, in dollars", cost, "No limit", required=False),
            Field("Stop after this many calls", calls, "No limit", required=False),
        )
        text = f"Expected: {estimates[0]}. At a limit, what is done is kept and is not paid for again."
        shell.push_screen(Form("Limits", *fields, text=warning or text), answered)

    with_model(shell, home, limit, noted, reach)


def _too_low(estimate: Estimate, budget: Budget) -> str:
    """The command line's warning, with advice that names no flag."""
    if (shortfall := estimate.shortfall(budget)) is None:
        return ""
    if estimate.cost is None and budget.max_cost is not None:
        return f"{shortfall.message} Limit the calls instead."
    least = [f"${math.ceil(estimate.least_cost * 100) / 100:.2f}"] * (budget.max_cost is not None)
    least += [counted(estimate.least_calls, "call")] * (budget.max_calls is not None)
    return f"{shortfall.message} The least that should do is {' and '.join(least)}."


def _budget(cost: str, calls: str) -> Budget | None:
    try:
        dollars, number = float(cost.lstrip("$")) if cost else None, int(calls) if calls else None
    except ValueError:
        return None
    is_sound = all(limit is None or limit > 0 for limit in (dollars, number))
    return Budget(max_cost=dollars, max_calls=number) if is_sound else None
