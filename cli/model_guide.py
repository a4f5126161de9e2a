"""Guided set-up in a terminal: choose among the models that were found, try one, and save it."""

import shlex

import typer

from likeness.cli.output import note, require_consent, run, say, say_json, say_table
from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import LikenessError, explain
from likeness.core.base.library import list_datasets, open_dataset
from likeness.core.base.settings import Settings, config_path, load_settings
from likeness.core.usecases.model_offers import Offer, Offers, find_offers
from likeness.core.usecases.model_setup import keep_choice, open_for_trial, settings_with

QUESTION = "Which one? A number, any provider/model, r to look again or q to leave"


def guide(slug: str | None) -> None:
    settings, dataset, found = load_settings(), dataset_for(slug), None
    while True:
        found = found or run(find_offers(settings))
        show_offers(found, numbered=True)
        say()
        answer = _answer(found.offers)
        if answer.lower() == "q":
            note("Nothing was changed.")
            return
        if answer.lower() == "r":
            found = None
        elif _try_and_save(settings, _offer(found.offers, answer), dataset):
            return
        say()


def show_offers(found: Offers, *, numbered: bool) -> None:
    say(f"{found.summary}\n")
    rows = [(offer.model, f"{offer.about} ({offer.mark})" if offer.mark else offer.about) for offer in found.offers]
    say_table((f"{number:>3}" if numbered else "", *row) for number, row in enumerate(rows, 1))
    say(f"\n{found.advice}")
    for command in found.commands:
        say(f"  {command}")
    if not numbered and (best := next((offer for offer in found.offers if offer.is_suggested), None)):
        server = ["--api-base", best.api_base] if best.api_base else []
        say(f"\nTo try the suggested one: {shlex.join(['likeness', 'model', 'try', '--model', best.model, *server])}")


def dataset_for(slug: str | None) -> Dataset | None:
    """Set-up needs none, so only a slug that names none is an error."""
    try:
        return open_dataset(slug)
    except LikenessError:
        if slug is not None:
            raise
    return None


def run_trial(settings: Settings, dataset: Dataset | None, *, yes: bool = False, as_json: bool = False) -> bool:
    """Whether the model read well."""
    from likeness.core.usecases.model_trial import forecast, read_sample, sample_lines, trial_question

    model = open_for_trial(settings)
    if question := trial_question(model):
        require_consent(question, yes=yes)
        model.allow()
    trial = run(read_sample(model))
    if not as_json:
        if trial.rows:
            say("\n".join([f"{model.name} read this invented chat:", *(f"  | {line}" for line in sample_lines()), ""]))
        say_table(trial.rows)
        say(trial.verdict)
    expected = run(forecast(dataset, settings, trial)) if dataset else None
    if as_json:
        say_json(trial.as_record() | {"forecast": expected})
    elif expected:
        say(str(expected))
    elif trial.is_good and not dataset and list_datasets():
        note("For the time and cost of reading a dataset, name it with --slug.")
    return trial.is_good


def _answer(offers: list[Offer]) -> str:
    usual = next((str(number) for number, offer in enumerate(offers, 1) if offer.is_suggested), "q")
    while True:
        answer = str(typer.prompt(QUESTION, usual, err=True)).strip()
        if answer and not (answer.isdecimal() and not 1 <= int(answer) <= len(offers)):
            return answer
        note(f"The numbers go from 1 to {len(offers)}.")


def _offer(offers: list[Offer], answer: str) -> Offer:
    if answer.isdecimal():
        return offers[int(answer) - 1]
    if listed := next((offer for offer in offers if answer in (offer.model, offer.model.partition("/")[2])), None):
        return listed
    server = typer.prompt("Its server, or nothing for the provider's own", "", show_default=False, err=True)
    return Offer(answer, "", server.strip() or None)


def _try_and_save(settings: Settings, offer: Offer, dataset: Dataset | None) -> bool:
    chosen = settings_with(settings, offer.model, offer.api_base)
    try:
        if offer.can_be_tried:
            is_good = run_trial(chosen, dataset)
            if not typer.confirm("Use this model?", default=is_good, err=True):
                return False
        overrides = keep_choice(chosen)
    except LikenessError as error:
        note(explain(error))
        return False
    say(f"Saved the model {offer.model} in {config_path()}.")
    if overrides:
        note(f"The environment overrides this: unset {' and '.join(overrides)}.")
    elif chosen.has_model:
        note("Next, run `likeness wiki build`." + " It writes the prompts for your agent." * (not offer.can_be_tried))
    return True
