"""Where a model's calls go. The address is settled here and handed to litellm, which would otherwise pick its own."""

import ipaddress
import os
import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from likeness.core.base.errors import BadInput
from likeness.core.base.settings import Settings
from likeness.core.llm.library import load_litellm

OLLAMA = "ollama_chat"
OLLAMA_PORT = 11434
OPENAI_PROTOCOL = frozenset(
    {"openai", "custom_openai", "openai_like", "hosted_vllm", "lm_studio", "llamafile", "litellm_proxy"}
)
DIRECT = OPENAI_PROTOCOL | {OLLAMA, "anthropic"}
"""Providers that talk to the given address and no other. The rest may sign in elsewhere, so none counts as local."""

STORES_TOKENS = frozenset({"github_copilot", "chatgpt"})
BASE_VARIABLES = {
    "openai": ("OPENAI_BASE_URL", "OPENAI_API_BASE"),
    "anthropic": ("ANTHROPIC_API_BASE", "ANTHROPIC_BASE_URL"),
}
USUAL_BASES = {"openai": "https://api.openai.com/v1", "anthropic": "https://api.anthropic.com"}
ROUTING_OPTIONS = frozenset(
    {"model", "messages", "api_base", "base_url", "custom_llm_provider", "client", "stream", "response_format"}
)
SECRET_OPTION = re.compile(r"(?i)(?:^|_)(?:key|secret|token|password|credentials)(?:_id)?$")
NAME_HINT = "Name it with its provider, as in ollama_chat/llama3.2 or openai/gpt-4o-mini."


@dataclass(frozen=True, slots=True)
class Route:
    """`api_base` is None where the provider has one address, or works it out from a region."""

    provider: str
    model: str
    api_base: str | None

    @property
    def is_ollama(self) -> bool:
        return self.provider == OLLAMA

    @property
    def is_openrouter(self) -> bool:
        return self.provider == "openrouter" or self.host == "openrouter.ai"

    @property
    def is_loopback(self) -> bool:
        return self.provider in DIRECT and self.api_base is not None and is_loopback(self.api_base)

    @property
    def is_on_own_network(self) -> bool:
        """By the look of its address. That needs consent like any other, but is likely one machine, not a service."""
        host = urlsplit(self.api_base or "").hostname or ""
        try:
            return not (ipaddress.ip_address(host).is_global or is_loopback(self.api_base or ""))
        except ValueError:
            return host != "localhost" and re.fullmatch(r"[^.]+|.+\.(?:local|lan|internal|ts\.net)", host) is not None

    @property
    def host(self) -> str:
        return urlsplit(self.api_base).netloc if self.api_base else f"the {self.provider} service"

    @property
    def key_variable(self) -> str:
        return "OLLAMA_API_KEY" if self.is_ollama else f"{self.provider.upper()}_API_KEY"


def find_route(settings: Settings) -> Route:
    check_options(settings)
    name = settings.model.strip()
    prefix, _, rest = name.partition("/")
    if prefix in {"ollama", OLLAMA} and rest:  # `ollama/` hides that a reply was cut off.
        return Route(OLLAMA, rest, ollama_base(settings.api_base))
    if prefix in STORES_TOKENS:
        raise BadInput(f"The provider {prefix} keeps a sign-in token on disk.", hint="Choose one that takes a key.")
    given = checked_base(settings.api_base) if settings.api_base else None
    try:
        model, provider, _, found = load_litellm().get_llm_provider(name, api_base=given)
    except Exception:  # litellm raises several unrelated types for a name that it cannot place.
        if not given or prefix in {"ollama", OLLAMA}:
            raise BadInput(f"{name} is not a model name that litellm knows.", hint=NAME_HINT) from None
        model, provider, found = name, "openai", None
    if not model:
        raise BadInput(f"{name} names a provider but no model.", hint=NAME_HINT)
    variables = BASE_VARIABLES.get(provider, (f"{provider.upper()}_API_BASE",))
    base = given or found or next(filter(None, map(os.environ.get, variables)), None) or USUAL_BASES.get(provider)
    if not base and provider in OPENAI_PROTOCOL:
        raise BadInput(f"{name} needs the address of its server.", hint="Give it with --api-base.")
    return Route(provider, model, checked_base(base) if base else None)


def ollama_base(api_base: str | None = None) -> str:
    """The given address, else litellm's variable, else Ollama's own, else the usual port."""
    base = api_base or os.environ.get("OLLAMA_API_BASE")
    if not base:
        base = os.environ.get("OLLAMA_HOST", "").strip() or "127.0.0.1"
        if "://" not in base:
            host = base if re.search(r":\d+$", base) else f"{base}:{OLLAMA_PORT}"
            base = "http://" + re.sub(r"^(?:0\.0\.0\.0|\[::\]|)(?=:\d+$)", "127.0.0.1", host)
    return re.sub(r"/(?:v1|api|api/chat)$", "", checked_base(base))


def checked_base(url: str) -> str:
    """Errors leave the address out, since a mistyped one may hold a key."""
    url = url.strip().rstrip("/")
    try:
        parts = urlsplit(url)
        usable = parts.scheme in {"http", "https"} and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or re.search(r"[\s\\\x00-\x1f]", url):
        raise BadInput("The model's server is not a web address.", hint="Write it as http://HOST:PORT or https://HOST.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise BadInput(
            "The address of the model's server may hold no user name, password or query.",
            hint="Put a key in the provider's environment variable, such as OPENAI_API_KEY.",
        )
    return url


def is_loopback(url: str) -> bool:
    """No name is looked up: only `localhost` and the loopback addresses themselves count."""
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def check_options(settings: Settings) -> None:
    for name in settings.model_options:
        if name in ROUTING_OPTIONS or name.endswith(("_endpoint", "fallbacks")):
            raise BadInput(f"model_options may not set {name}.", hint="Remove it; choose a server with api_base.")
        if SECRET_OPTION.search(name) and not name.endswith("_per_token"):
            raise BadInput(f"model_options may not hold {name}.", hint="Remove it; keys come from the environment.")
