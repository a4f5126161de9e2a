"""Questions to an Ollama server about its models. They carry nobody's text."""

import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from pydantic import BaseModel

from likeness.core.llm.errors import ModelUnavailable
from likeness.core.llm.lookups import look_up
from likeness.core.llm.route import OLLAMA, ollama_base

CLOUD_HOST = "ollama.com"


class _Build(BaseModel):
    parameter_size: str = ""
    family: str = ""


class _Entry(BaseModel, protected_namespaces=()):
    name: str = ""
    size: int = 0
    remote_host: str = ""
    remote_model: str = ""
    details: _Build = _Build()
    capabilities: list[str] | None = None
    model_info: dict[str, Any] | None = None


class _Tags(BaseModel):
    models: list[_Entry] | None


@dataclass(frozen=True, slots=True)
class Details:
    """With `always_thinks`, the model takes a level of thinking, and answers nothing if it is told not to think."""

    size: str = ""
    context_tokens: int | None = None
    cloud_host: str | None = None
    thinks: bool = False
    always_thinks: bool = False


@dataclass(frozen=True, slots=True)
class OllamaModel:
    """`name` is ready for the `model` setting. A cloud model is listed by a local Ollama but runs elsewhere."""

    name: str
    parameters: str
    size_bytes: int
    is_cloud: bool


def named_cloud(model: str) -> bool:
    return re.search(r":(?:.*-)?cloud$", model.lower()) is not None


def list_models(api_base: str | None = None) -> list[OllamaModel]:
    import httpx

    base = ollama_base(api_base)
    try:
        entries = _Tags.model_validate_json(look_up(f"{base}/api/tags").content).models or []
    except (httpx.HTTPError, ValueError):
        raise ModelUnavailable(
            f"No Ollama answers at {urlsplit(base).netloc}.",
            hint="Start it with `ollama serve`, or give its address with --api-base.",
        ) from None
    return [
        OllamaModel(
            name=f"{OLLAMA}/{entry.name}",
            parameters=entry.details.parameter_size,
            size_bytes=entry.size,
            is_cloud=bool(entry.remote_host or entry.remote_model) or named_cloud(entry.name),
        )
        for entry in sorted(entries, key=lambda entry: entry.name)
    ]


def show(base: str, model: str) -> Details | None:
    """None if the server does not describe the model. A copy of a cloud model can have any name, so it is asked."""
    import httpx

    try:
        entry = _Entry.model_validate_json(look_up(f"{base}/api/show", {"model": model}).content)
    except (httpx.HTTPError, ValueError):
        return None
    return _details(entry, model) if entry.model_fields_set else None


def tags(base: str) -> dict[str, Details] | None:
    """The server's models, by `full_name`. None if it has no such list; raises if it fails to give it."""
    import httpx

    try:
        entries = _Tags.model_validate_json(look_up(f"{base}/api/tags").content).models or []
    except httpx.HTTPStatusError as error:
        if error.response.is_server_error and error.response.status_code != httpx.codes.NOT_IMPLEMENTED:
            raise
        return None
    except ValueError:
        return None
    return {full_name(entry.name): _details(entry, entry.name) for entry in entries}


def full_name(model: str) -> str:
    name = model.lower().removeprefix("registry.ollama.ai/").removeprefix("library/")
    return name if ":" in name.rpartition("/")[2] else f"{name}:latest"


def _details(entry: _Entry, model: str) -> Details:
    lengths = [value for key, value in (entry.model_info or {}).items() if re.fullmatch(r"[^.]+\.context_length", key)]
    is_cloud = entry.remote_host or entry.remote_model
    always_thinks = re.search("gpt-?oss", f"{model} {entry.details.family} {entry.remote_model}".lower()) is not None
    return Details(
        size=entry.details.parameter_size,
        context_tokens=next((length for length in lengths if isinstance(length, int)), None),
        cloud_host=(urlsplit(entry.remote_host).hostname or CLOUD_HOST) if is_cloud else None,
        thinks=always_thinks or "thinking" in (entry.capabilities or ()),
        always_thinks=always_thinks,
    )
