"""How a request is worded for one server. What the server refuses is left out from then on."""

import os
import re
from functools import cached_property
from typing import Any

from likeness.core.base.settings import Settings
from likeness.core.llm.failures import Complaint
from likeness.core.llm.library import load_litellm
from likeness.core.llm.lookups import certificates
from likeness.core.llm.profile import PRICE_OPTIONS, Profile
from likeness.core.llm.prompt import Chat, Prompt
from likeness.core.llm.route import OPENAI_PROTOCOL, USUAL_BASES, Route

NO_KEY = "none"
"""A server of the user's own may want no key, but the OpenAI client will not start without one."""
TOKENS_A_TIMEOUT = 3_000
"""A server is silent until its reply is whole, so a longer reply is given longer."""
DISPENSABLE = {
    "response_format": re.compile(r"response_format|json_schema|structured output|invalid schema|output_format"),
    "temperature": re.compile(r"temperature"),
    "think": re.compile(r"\bthink"),
    "stream_options": re.compile(r"stream_options"),
    "max_tokens": re.compile(r"use \W*max_completion_tokens"),
}
"""Parts of a request that a call can do without, and how a server says that it will not have them."""

Request = dict[str, Any]


class Dialect:
    """`must_think` is for an Ollama model that answers nothing when it is told not to think."""

    def __init__(self, settings: Settings, route: Route) -> None:
        self.must_think = False
        self._settings = settings
        self._route = route
        self._refused: set[str] = set()

    def request(self, prompt: Prompt, profile: Profile, longest: int, *, streams: bool) -> Request:
        request: Request = {"max_tokens": longest, "drop_params": True}
        if profile.takes_temperature:
            request["temperature"] = prompt.temperature
        if self._route.is_ollama:
            request["think"] = "low" if self.must_think or profile.server.details.always_thinks else False
        if schema := prompt.json_schema:
            request["response_format"] = {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}}
        if streams:
            request |= {"stream": True, "stream_options": {"include_usage": True}}
        request |= {name: value for name, value in self._settings.model_options.items() if name not in PRICE_OPTIONS}
        if "max_tokens" in self._refused:
            request["max_completion_tokens"] = request["max_tokens"]
        if self._route.is_ollama:
            request["num_ctx"] = profile.window
        timeout = self._settings.timeout_seconds * max(1, prompt.max_tokens / TOKENS_A_TIMEOUT)
        request |= {"messages": self.chat(prompt, profile), "timeout": timeout, "max_retries": 0, "num_retries": 0}
        return {name: value for name, value in request.items() if name not in self._refused} | self._addressing

    def chat(self, prompt: Prompt, profile: Profile) -> Chat:
        # A local Ollama enforces the schema as it writes, and small models copy one that is spelled out.
        is_enforced = self._route.is_ollama and profile.is_local and "response_format" not in self._refused
        return prompt.as_chat(None if is_enforced else prompt.json_schema)

    def learn(self, request: Request, complaint: Complaint) -> bool:
        """Whether the complaint was about a part of the request that the next one will not have."""
        if complaint.status not in {400, 422}:
            return False
        parts = {name for name, wording in DISPENSABLE.items() if name in request and wording.search(complaint.said)}
        self._refused |= parts
        return bool(parts)

    @cached_property
    def _addressing(self) -> Request:
        route, litellm = self._route, load_litellm()
        name = f"{route.provider}/{route.model}"
        if route.is_ollama:
            # litellm asks OLLAMA_API_BASE, whatever api_base is, about any model that is not in its table.
            row = {"litellm_provider": route.provider, "mode": "chat"} | dict.fromkeys(PRICE_OPTIONS, 0.0)
            litellm.model_cost.setdefault(name, row)
        key = os.environ.get(route.key_variable) or NO_KEY
        if not route.is_loopback:
            own_server = route.provider == "openai" and route.api_base != USUAL_BASES["openai"]
            return {"model": name, "api_base": route.api_base} | ({"api_key": key} if own_server else {})
        import httpx
        import openai
        from litellm.llms.custom_httpx.http_handler import HTTPHandler

        # Neither a proxy from the environment nor a redirect may carry a local call off this machine.
        timeout = self._settings.timeout_seconds
        direct = httpx.Client(trust_env=False, follow_redirects=False, timeout=timeout, verify=certificates())
        if route.provider not in OPENAI_PROTOCOL:
            return {"model": name, "api_base": route.api_base, "client": HTTPHandler(client=direct)}
        client = openai.OpenAI(api_key=key, base_url=route.api_base, max_retries=0, http_client=direct)
        return {"model": f"openai/{route.model}", "api_base": route.api_base, "api_key": key, "client": client}
