"""`likeness wiki build`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from likeness.cli.model_use import confirm_reading, using_model
from likeness.cli.opening import opened
from likeness.cli.options import ApiBase, AsJson, HoldBack, MaxCalls, MaxCost, ModelName, ParallelCalls, Slug, Yes
from likeness.cli.output import note, require_consent, run, say, say_json
from likeness.cli.pii_topics import note_waiting
from likeness.core.base.dataset import Dataset

if TYPE_CHECKING:
    from likeness.core.base.settings import Settings
    from likeness.core.llm.model import Model
    from likeness.core.usecases.wiki_build import BuildReport


@dataclass(frozen=True)
class ModelChoice:
    """What the flags say. Whatever they leave out comes from the settings."""

    name: str | None = None
    api_base: str | None = None
    max_cost: float | None = None
    max_calls: int | None = None
    parallel_calls: int | None = None
    hold_back: bool = False


def build(
    slug: Slug = None,
    model: ModelName = None,
    api_base: ApiBase = None,
    max_cost: MaxCost = None,
    max_calls: MaxCalls = None,
    parallel_calls: ParallelCalls = None,
    only_estimate: Annotated[
        bool, typer.Option("--estimate", help="Show the calls, tokens and cost, and change nothing.")
    ] = False,
    reread: Annotated[
        bool, typer.Option("--reread", help="Have the model read old messages again, as after editing _schema.md.")
    ] = False,
    hold_back: HoldBack = False,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Fill the wiki with cited claims. Your own lines and decisions stay."""
    dataset, choice = opened(slug), ModelChoice(model, api_base, max_cost, max_calls, parallel_calls, hold_back)
    if only_estimate:
        _show_estimate(dataset, choice, reread=reread, as_json=as_json)
        return
    report = run_build(dataset, choice, reread=reread, yes=yes)
    if as_json:
        say_json(report.as_record())
    else:
        say(report.as_text())
        suggest_model(report)
    if report.failure:
        raise report.failure


def suggest_model(report: "BuildReport") -> None:
    if report.added and report.reading.by == "selector":
        note("A language model reads far better. Run `likeness model` to find one and try it.")


def run_build(
    dataset: Dataset, choice: ModelChoice | None = None, *, reread: bool = False, yes: bool = False
) -> "BuildReport":
    """Nothing goes to stdout. Show `as_record()` or `as_text()` of the report, then raise any `failure`."""
    from likeness.core.usecases.topic_consent import Reach
    from likeness.core.usecases.wiki_build import apply_build, estimate_build, plan_build

    choice = choice or ModelChoice()
    with _using(dataset, choice) as (settings, llm):
        if llm:
            estimate = partial(estimate_build, dataset, settings, llm, reread=reread)
            confirm_reading(llm, estimate, Reach(dataset), yes=yes, hold_back=choice.hold_back)
        draft = run(plan_build(dataset, settings, llm, reread=reread))
        if draft.question:
            require_consent(draft.question, yes=yes)
        report = apply_build(dataset, draft)
    if report.stopped and not report.failure:
        note(str(report.stopped))
    if llm and report.reading.read_now:
        note_waiting(dataset)  # The model has flagged what it found.
    return report


def _show_estimate(dataset: Dataset, choice: ModelChoice, *, reread: bool, as_json: bool) -> None:
    from likeness.core.usecases.wiki_build import estimate_build, too_small_note

    with _using(dataset, choice) as (settings, llm):
        if llm:
            llm.holds_back = choice.hold_back
        expected = run(estimate_build(dataset, settings, llm, reread=reread)) if llm else None
    if llm and expected and not llm.is_delegated:
        if shortfall := expected.shortfall(llm.budget):
            note(str(shortfall))
        expected = expected.within(llm.budget)
    if as_json:
        say_json({"estimate": expected})
    elif llm and (too_small := too_small_note(llm)):
        say(f"{too_small} A build makes no call.")
    else:
        say(f"{expected}." if expected else "No model is set, so a build makes no call and costs nothing.")


@contextmanager
def _using(dataset: Dataset, choice: ModelChoice) -> Iterator[tuple["Settings", "Model | None"]]:
    from likeness.core.base.settings import load_settings

    with using_model(
        dataset,
        choice.name,
        choice.api_base,
        max_cost=choice.max_cost,
        max_calls=choice.max_calls,
        parallel_calls=choice.parallel_calls,
    ) as llm:
        yield load_settings(model=choice.name, api_base=choice.api_base), llm
