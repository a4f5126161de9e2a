"""`likeness model`: set up, show, choose, list and test language models."""

from enum import StrEnum
from typing import Annotated

import typer

from likeness.cli.options import ApiBase, AsJson, ModelName, Slug, Yes
from likeness.cli.output import Exit, has_terminal, note, say, say_json, say_table

app = typer.Typer()
group = typer.Typer(
    help="Set up the language model. With no command, find one, try it and save it. Likeness also works with none."
)
app.add_typer(group, name="model")


class Size(StrEnum):
    AUTO = "auto"
    SMALL = "small"
    LARGE = "large"


@group.callback(invoke_without_command=True)
def set_up(context: typer.Context, slug: Slug = None) -> None:
    if context.invoked_subcommand:
        return
    if not has_terminal():
        note(context.get_help())
        raise typer.Exit(Exit.BAD_USAGE)
    from likeness.cli.model_guide import guide

    guide(slug)


@group.command("find")
def find(as_json: AsJson = False) -> None:
    """Look for running model servers and for keys, and suggest a model."""
    from likeness.cli.model_guide import show_offers
    from likeness.cli.output import run
    from likeness.core.base.settings import load_settings
    from likeness.core.usecases.model_offers import find_offers

    found = run(find_offers(load_settings()))
    if as_json:
        say_json(found)
    else:
        show_offers(found, numbered=False)


@group.command("try")
def read_sample(
    model: ModelName = None, api_base: ApiBase = None, slug: Slug = None, yes: Yes = False, as_json: AsJson = False
) -> None:
    """Have a model read an invented chat, and give the time and cost for your dataset. None of your text is sent."""
    from likeness.cli.model_guide import dataset_for, run_trial
    from likeness.core.base.settings import load_settings

    if not run_trial(load_settings(model=model, api_base=api_base), dataset_for(slug), yes=yes, as_json=as_json):
        note("The trial did not go well. Run `likeness model` to choose another model.")
        raise typer.Exit(Exit.FAILURE)


@group.command("show")
def show(model: ModelName = None, api_base: ApiBase = None, as_json: AsJson = False) -> None:
    """Show the model in use, where its calls go and what they cost."""
    from dataclasses import asdict

    from likeness.core.base.settings import config_path, load_settings
    from likeness.core.usecases.model_setup import describe_model

    found = describe_model(load_settings(model=model, api_base=api_base))
    if as_json:
        say_json(asdict(found) | {"config_file": config_path()})
        return
    rows = [("Model", found.model if found.host else "none (quotes and statistics only)")]
    if found.host:
        price = "unknown" if found.input_price is None else "none"
        if found.input_price or found.output_price:
            price = f"${found.input_price:g} in and ${found.output_price:g} out, for a million tokens"
        rows += [
            ("Calls go to", f"{found.host} ({'local' if found.is_local else 'Likeness asks first'})"),
            ("Size", f"{found.size}, with a context of {found.context_tokens:,} tokens"),
            ("Calls at once", str(found.parallel_calls)),
            ("Price", price),
        ]
    say_table([*rows, ("Settings", str(config_path()))])


@group.command("set")
def choose(
    name: Annotated[str, typer.Argument(help="A model as provider/model, agent, or none.")],
    api_base: ApiBase = None,
    size: Annotated[
        Size | None, typer.Option(help="Small gets shorter prompts; large has even a tiny model read.")
    ] = None,
    context_tokens: Annotated[int | None, typer.Option(min=1, help="The room for a prompt and its reply.")] = None,
    as_json: AsJson = False,
) -> None:
    """Save the choice of model. Options that are left out go back to their defaults."""
    from likeness.core.base.settings import config_path
    from likeness.core.usecases.model_setup import choose_model

    overrides = choose_model(name, api_base, size=size.value if size else None, context_tokens=context_tokens)
    if as_json:
        say_json({"model": name.strip(), "config_file": config_path(), "overridden_by": overrides})
        return
    say(f"Saved the model {name.strip()} in {config_path()}.")
    if overrides:
        note(f"The environment overrides this: unset {' and '.join(overrides)}.")


@group.command("list")
def list_ollama(api_base: ApiBase = None, as_json: AsJson = False) -> None:
    """List the models of an Ollama server."""
    from likeness.core.base.settings import load_settings
    from likeness.core.usecases.model_setup import list_ollama_models

    models = list_ollama_models(load_settings(), api_base)
    if as_json:
        say_json({"models": models})
    elif models:
        say_table(
            (each.name, each.parameters, "runs in the cloud" if each.is_cloud else f"{each.size_bytes / 1e9:.1f} GB")
            for each in models
        )
    else:
        note("This Ollama has no models yet. Fetch one with `ollama pull NAME`.")


@group.command("test")
def try_out(model: ModelName = None, api_base: ApiBase = None, yes: Yes = False, as_json: AsJson = False) -> None:
    """Make one small call, with none of your text in it."""
    from likeness.cli.model_use import confirm_sending
    from likeness.core.base.settings import load_settings
    from likeness.core.llm.errors import UnusableReply
    from likeness.core.usecases.model_setup import TRIAL, open_for_trial, try_model

    opened = open_for_trial(load_settings(model=model, api_base=api_base))
    if opened.needs_consent:
        confirm_sending(opened, [TRIAL], yes=yes)
    trial = try_model(opened)
    if as_json:
        say_json(trial)
    if trial.problem:
        raise UnusableReply(f"{trial.host} answered. {trial.problem}", hint="Choose a stronger model.")
    if not as_json:
        say(f"{trial.model} at {trial.host} answered correctly in {trial.seconds:.1f} s.")
