"""What a server on loopback says of a model: whether it runs it itself, and with how much context."""

import os
import re
from dataclasses import dataclass, field
from typing import Any

from likeness.core.llm import ollama
from likeness.core.llm.failures import Failure, diagnose, missing_model
from likeness.core.llm.library import listed_by_maker
from likeness.core.llm.lookups import look_up, stated_count
from likeness.core.llm.route import Route

CLOSED_MODELS = re.compile(r"(?:^|/)(?:claude|gemini|grok|chatgpt|gpt-[3-9]|o[1-9])\b[^/]*$|^openrouter/")
CLOSED_MAKERS = frozenset({"openai", "anthropic", "deepseek"})
"""Of litellm's rows without a prefix, these name a service. No file of weights goes by such a name."""
STARTING = 503


@dataclass(frozen=True, slots=True)
class Findings:
    """`elsewhere` names where the text may end up, if not on this machine.

    With an `obstacle`, the server could not tell yet. It gets no text, and is asked again before a call.
    """

    elsewhere: str | None = None
    details: ollama.Details = field(default_factory=ollama.Details)
    loaded_context: int | None = None
    billions: float | None = None
    is_ollama: bool = False
    obstacle: Failure | None = None


def ask_server(route: Route) -> Findings:
    """Another host hears nothing, not even the model's name, before the user agrees."""
    is_cloud = ollama.named_cloud(route.model)
    if not (route.is_loopback and route.api_base):
        return Findings(ollama.CLOUD_HOST if is_cloud and route.is_ollama else route.host)
    findings = _ask_about(route, re.sub(r"(?:/api)?/v\d$", "", route.api_base))
    return Findings(ollama.CLOUD_HOST, findings.details) if is_cloud and not findings.details.cloud_host else findings


def _ask_about(route: Route, root: str) -> Findings:
    import httpx

    unknown = Findings(f"{route.host} or a service behind it")
    if route.is_ollama and (shown := ollama.show(root, route.model)):
        return Findings(shown.cloud_host, shown, is_ollama=True)
    try:
        models = ollama.tags(root)
    except httpx.HTTPError as error:
        is_starting = isinstance(error, httpx.HTTPStatusError) and error.response.status_code == STARTING
        may_be_local = (is_starting or isinstance(error, httpx.ConnectError)) and not _is_a_service(route)
        return Findings(obstacle=diagnose(error, route)) if may_be_local else unknown
    details = (models or {}).get(ollama.full_name(route.model))
    if details and details.cloud_host:
        return Findings(details.cloud_host, details, is_ollama=True)
    if route.is_ollama:
        if details:
            return Findings(None, details, is_ollama=True)
        return unknown if models is None else Findings(obstacle=missing_model(route))
    if loaded := _loaded(route, root):
        return loaded
    if details:
        return Findings(is_ollama=True)
    return unknown if _is_a_service(route) or _is_a_gateway(route, root) else Findings()


def _loaded(route: Route, root: str) -> Findings | None:
    """How llama.cpp, LM Studio or vLLM has loaded the model. None if the server is none of these."""
    entry = _entry(route, f"{route.api_base}/models")
    settings = _page(route, f"{root}/props").get("default_generation_settings")
    if isinstance(settings, dict) or entry.get("owned_by") == "llamacpp":
        context = stated_count(settings.get("n_ctx")) if isinstance(settings, dict) else None
        weights = stated_count(meta.get("n_params")) if isinstance(meta := entry.get("meta"), dict) else None
        return Findings(loaded_context=context, billions=round(weights / 1e9, 1) if weights else None)
    if (studio := _entry(route, f"{root}/api/v0/models")).keys() & {"max_context_length", "loaded_context_length"}:
        return Findings(loaded_context=stated_count(studio.get("loaded_context_length")))
    return Findings(loaded_context=stated_count(entry["max_model_len"])) if "max_model_len" in entry else None


def _is_a_service(route: Route) -> bool:
    """By its name. On loopback, that means a proxy."""
    if route.is_ollama:
        return False
    if route.provider == "litellm_proxy" or CLOSED_MODELS.search(route.model.lower()):
        return True
    return listed_by_maker(route.model).get("litellm_provider") in CLOSED_MAKERS


def _is_a_gateway(route: Route, root: str) -> bool:
    """LiteLLM's, whose models can have any name."""
    return _json(route, f"{root}/health/liveliness") == "I'm alive!"


def _entry(route: Route, url: str) -> dict[str, Any]:
    entries = _page(route, url).get("data")
    if not isinstance(entries, list):
        return {}
    return next((entry for entry in entries if isinstance(entry, dict) and entry.get("id") == route.model), {})


def _page(route: Route, url: str) -> dict[str, Any]:
    return page if isinstance(page := _json(route, url), dict) else {}


def _json(route: Route, url: str) -> object:
    import httpx

    try:
        return look_up(url, key=os.environ.get(route.key_variable)).json()
    except (httpx.HTTPError, ValueError):
        return None
