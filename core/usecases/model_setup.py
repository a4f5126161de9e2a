"""Choose a language model, describe it, try it out, and open it for other use cases."""

import os
import time
from dataclasses import dataclass, replace

from pydantic import BaseModel

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import BadInput
from likeness.core.base.settings import NO_MODEL, Settings, load_settings, save_settings
from likeness.core.llm.delegation import AGENT
from likeness.core.llm.errors import UnusableReply
from likeness.core.llm.model import Budget, Model, open_model
from likeness.core.llm.ollama import OllamaModel, list_models
from likeness.core.llm.prompt import Prompt
from likeness.core.llm.route import find_route
from likeness.core.privacy.cleared import compose

TRIAL = Prompt(
    'Read the sentence. Reply in JSON, with the colour that it names as "colour".',
    compose("The kettle is green."),
    max_tokens=40,
)
"""All that a connection test sends."""


class _TrialAnswer(BaseModel):
    colour: str


@dataclass(frozen=True, slots=True)
class Description:
    """With no model, only `model` is set. Prices are US dollars for a million tokens."""

    model: str
    host: str | None = None
    is_local: bool | None = None
    size: str | None = None
    context_tokens: int | None = None
    input_price: float | None = None
    output_price: float | None = None
    parallel_calls: int | None = None


@dataclass(frozen=True, slots=True)
class Trial:
    """The server answered. `problem` says what was wrong with the answer, if anything."""

    model: str
    host: str
    seconds: float
    problem: str | None


def use_model(
    settings: Settings,
    dataset: Dataset | None,
    *,
    max_cost: float | None = None,
    max_calls: int | None = None,
    agreed: bool = False,
) -> Model | None:
    """None if no model is set. Replies are kept in `dataset`. `agreed` allows calls that leave this machine."""
    model = open_model(settings, dataset, Budget(max_cost=max_cost, max_calls=max_calls))
    if model and agreed:
        model.allow()
    return model


def describe_model(settings: Settings) -> Description:
    """Sends nothing off this machine."""
    model = open_model(settings, None)
    if model is None:
        return Description(NO_MODEL)
    price, size = model.price, "small" if model.is_small else "large"
    found = Description(model.name, model.host, model.is_local, size, model.context_tokens)
    if price:
        found = replace(found, input_price=round(price.input * 1e6, 6), output_price=round(price.output * 1e6, 6))
    return replace(found, parallel_calls=model.parallel_calls)


def choose_model(
    name: str, api_base: str | None = None, *, size: str | None = None, context_tokens: int | None = None
) -> list[str]:
    """Save the choice whole: what is left out is reset, so that no key goes to the last model's server.

    Returns the environment variables that still override it.
    """
    choice = {"model": name.strip(), "api_base": api_base or None, "model_size": size, "context_tokens": context_tokens}
    settings = load_settings(**choice).model_copy(update={"api_base": choice["api_base"]})
    if settings.has_model and settings.model.lower() != AGENT:
        find_route(settings)  # Refuses a name or an address that could never work.
    elif api_base:
        raise BadInput(f"The model `{settings.model or NO_MODEL}` has no server.", hint="Leave the address out.")
    save_settings(**choice)
    return [variable for field in choice if os.environ.get(variable := f"LIKENESS_{field.upper()}")]


def settings_with(settings: Settings, name: str, api_base: str | None) -> Settings:
    """For trying a model before it is saved. The size and context that were set for another model do not carry over."""
    reset = {} if name == settings.model else {"model_size": "auto", "context_tokens": None}
    return settings.model_copy(update={"model": name, "api_base": api_base} | reset)


def keep_choice(tried: Settings) -> list[str]:
    """Save the model as `settings_with` gave it. Returns the environment variables that still override it."""
    size = None if tried.model_size == "auto" else tried.model_size
    return choose_model(tried.model, tried.api_base, size=size, context_tokens=tried.context_tokens)


def list_ollama_models(settings: Settings, api_base: str | None = None) -> list[OllamaModel]:
    """At `api_base`, else at the server in the settings unless it is another provider's, else at the usual one."""
    is_ollama = not settings.has_model or settings.model.startswith("ollama")
    return list_models(api_base or (settings.api_base if is_ollama else None))


def open_for_trial(settings: Settings) -> Model:
    """Without a cache, so that the server is really called."""
    model = open_model(settings, None)
    if model is None or model.is_delegated:
        raise BadInput("No model with a server is set.", hint="Run `likeness model`, or `likeness model set NAME`.")
    return model


def try_model(model: Model) -> Trial:
    """Make one small call. Like any other, it raises `NeedsConsent` or `ModelUnavailable`."""
    host, started = model.host, time.monotonic()
    try:
        answer = model.ask(TRIAL, _TrialAnswer)
        problem = None if "green" in answer.colour.lower() else "It got a very easy question wrong."
    except UnusableReply as error:
        problem = error.message
    return Trial(model.name, host, round(time.monotonic() - started, 2), problem)
