"""Before a model writes for a wiki: consent if it is on another machine, and then where it must stop."""

from collections.abc import Callable

from likeness.core.base.dataset import Dataset
from likeness.core.base.progress import Work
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

    def limit(model: Model | None, cost: str = "", calls: str = "") -> None:
        if model is None or not estimates or not estimates[0].calls:
            then(model)
            return

        def answered(answers: list[str] | None) -> None:
            if answers and (budget := _budget(*answers)):
                model.budget = budget
                then(model)
            elif answers:
                shell.tell("A limit is a number above 0, such as 0.50 or 200.", "warning")
                limit(model, *answers)

        fields = (
            Field("Stop at this cost, in dollars", cost, "No limit", required=False),
            Field("Stop after this many calls", calls, "No limit", required=False),
        )
        text = f"Expected: {estimates[0]}. At a limit, what is done is kept and is not paid for again."
        shell.push_screen(Form("Limits", *fields, text=text), answered)

    with_model(shell, home, limit, noted, reach)


def _budget(cost: str, calls: str) -> Budget | None:
    try:
        dollars, number = float(cost.lstrip("$")) if cost else None, int(calls) if calls else None
    except ValueError:
        return None
    is_sound = all(limit is None or limit > 0 for limit in (dollars, number))
    return Budget(max_cost=dollars, max_calls=number) if is_sound else None
