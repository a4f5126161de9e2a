"""What every command that may call a model does: open it from the flags, ask before text leaves, report the bill.

with using_model(dataset, model, api_base, max_cost=max_cost, max_calls=max_calls) as llm:
    confirm_sending(llm, planned_prompts, yes=yes)
    ...
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from textwrap import indent
from typing import TYPE_CHECKING

from likeness.cli.output import has_terminal, note, require_consent, run
from likeness.core.base.dataset import Dataset
from likeness.core.base.progress import Work
from likeness.core.base.text import counted

if TYPE_CHECKING:
    from likeness.core.llm.model import Estimate, Model
    from likeness.core.llm.prompt import Prompt
    from likeness.core.usecases.topic_consent import Reach

SAMPLE_CHARACTERS = 600


@contextmanager
def using_model(
    dataset: Dataset | None,
    model: str | None = None,
    api_base: str | None = None,
    *,
    max_cost: float | None = None,
    max_calls: int | None = None,
    parallel_calls: int | None = None,
) -> Iterator["Model | None"]:
    """Gives None if no model is set. However the work ends, stderr gets its cost and any prompts left to an agent."""
    from likeness.core.base.settings import load_settings
    from likeness.core.usecases.model_setup import use_model

    settings = load_settings(model=model, api_base=api_base, parallel_calls=parallel_calls)
    opened = use_model(settings, dataset, max_cost=max_cost, max_calls=max_calls)
    try:
        yield opened
    finally:
        if opened:
            _report_usage(opened)


def confirm_sending(model: "Model | None", prompts: Iterable["Prompt"] | None = None, *, yes: bool) -> None:
    """Show what the prompts would take and, if they leave this machine, a sample; then ask.

    Where the prompts are not known yet, as before a chat, give none: the question then names the host alone.
    """
    if model is None:
        return
    if prompts is not None:
        confirm_estimate(model, model.estimate(prompts), yes=yes)
    elif model.needs_consent:
        require_consent(f"Send passages of your messages, with private details masked, to {model.host}?", yes=yes)
        model.allow()


def confirm_estimate(model: "Model", estimate: "Estimate", *, yes: bool) -> None:
    """The same, for a caller that has the estimate already. If nothing is to be sent, nothing is asked."""
    from likeness.core.llm.model import BudgetSpent

    if estimate.calls and not model.is_delegated:
        whole, estimate = estimate, estimate.within(model.budget)
        if shortfall := whole.shortfall(model.budget):
            note(str(shortfall))
            if not estimate.calls:
                model.forbid(BudgetSpent("Stopped before the first call.", hint="Change the limit to go on."))
        elif estimate.calls < whole.calls:
            note(f"The limit allows {estimate.calls:,} of the {whole.calls:,} calls that it would take.")
        if estimate.calls:
            note(f"{estimate}.")
    if estimate.calls and model.needs_consent:
        cut = "…" if len(estimate.sample) > SAMPLE_CHARACTERS else ""
        note("Private details are masked. The first call would send:")
        note(indent(estimate.sample[:SAMPLE_CHARACTERS] + cut, "  | ", lambda _: True))
        require_consent(f"Make {counted(estimate.calls, 'call')} to {estimate.host}?", yes=yes)
        model.allow()
    elif yes:
        model.allow()


def confirm_reading(
    model: "Model", estimate: Callable[[], Work["Estimate"]], reach: "Reach", *, yes: bool, hold_back: bool
) -> None:
    """The same, for a run that may send withheld messages. It names their topics, and offers to hold them back."""
    import typer

    from likeness.core.usecases.topic_consent import topic_warning

    model.holds_back = hold_back
    expected = run(estimate())
    if expected.calls:
        warning = topic_warning(reach, model)
        for line in warning.lines:
            note(line)
        if warning.pending and (yes or not has_terminal()):
            note("To keep them from it, add --hold-back.")
        elif warning.pending and typer.confirm("Hold them back?", default=True, err=True):
            model.holds_back = True
            expected = run(estimate())
    confirm_estimate(model, expected, yes=yes)


def note_unjudged(model: "Model | None", subject: object) -> None:
    from likeness.core.usecases.topic_consent import Reach, topic_warning

    if model and (words := topic_warning(Reach(subject, ids=()), model).unjudged):
        note(words)


def _report_usage(model: "Model") -> None:
    usage = model.usage
    if usage.awaiting:
        note(f"{counted(usage.awaiting, 'prompt')} for your agent to answer: {model.prompt_folder}")
        note("Have it follow the README.md there, then run this command again.")
    elif (usage.calls or usage.cached or usage.unusable) and not model.is_delegated:
        note(f"{usage}.")
