"""What is known of a model before it is called: where it runs, how strong it is and what it costs."""

import re
import sys
from dataclasses import dataclass, field, replace

from likeness.core.base.settings import Settings
from likeness.core.llm import ollama
from likeness.core.llm.library import listed, listed_by_maker
from likeness.core.llm.prompt import Prompt
from likeness.core.llm.route import Route
from likeness.core.llm.servers import Findings, ask_server
from likeness.core.llm.spending import Price

SMALL_BELOW_BILLIONS = 20
SIZE = re.compile(r"(?<![a-z\d.])(?:(\d+)x)?(\d+(?:\.\d+)?)([mbt])(?![a-z\d])")
SMALL_CONTEXT, MIDDLING_CONTEXT, LARGE_CONTEXT = 4_096, 8_192, 16_384
MIDDLING_FROM_BILLIONS = 6.5
"""What is sold as 7B may be a little under."""
THINKING_TOKENS = 4_000
USUAL_OUTPUT = 8_192
HOSTED_PARALLEL_CALLS = 8
MISCOUNT = 1.15
"""A server may count so many times the tokens that we do."""
PRICE_OPTIONS = ("input_cost_per_token", "output_cost_per_token")


@dataclass(frozen=True, slots=True)
class Profile:
    """`context_tokens` is what prompts are cut to. `window` is all that the server holds, if that is known.

    `thinking_tokens` is room for reasoning, which is billed as output. With `may_ramble` only a stream gets it, until
    the model is seen to think: nothing else stops a small model on a slow machine that never ends its answer.
    """

    host: str
    is_local: bool
    is_small: bool
    context_tokens: int
    price: Price | None
    parallel_calls: int = 1
    window: int | None = None
    most_output: int | None = None
    thinking_tokens: int = 0
    likely_thinking_tokens: int = 0
    may_ramble: bool = False
    takes_temperature: bool = True
    billions: float | None = None
    server: Findings = field(default_factory=Findings)

    @property
    def output_tokens(self) -> int:
        return min(self.most_output or USUAL_OUTPUT, self.context_tokens // 2)

    def fits(self, prompt: Prompt) -> bool:
        return prompt.tokens + prompt.max_tokens <= self.context_tokens

    def longest_reply(self, prompt: Prompt, *, streams: bool = False) -> int:
        """The answer and the thinking before it, as far as the server has room."""
        thinking = 0 if self.may_ramble and not streams else self.thinking_tokens
        if self.window:
            thinking = min(thinking, max(0, self.window - round(prompt.tokens * MISCOUNT) - prompt.max_tokens))
        return min(prompt.max_tokens + thinking, self.most_output or sys.maxsize)


def find_profile(settings: Settings, route: Route) -> Profile:
    server = ask_server(route)
    profile = (_ollama_profile if route.is_ollama else _listed_profile)(settings, route, server)
    is_own = profile.is_local or route.is_ollama or route.is_on_own_network
    usual = 1 if is_own else HOSTED_PARALLEL_CALLS
    return replace(profile, parallel_calls=settings.parallel_calls or usual, server=server)


def billions(text: str) -> float | None:
    """The number of parameters in a name such as `llama3.1:8b`, `mixtral-8x7b` or `360M`."""
    found = SIZE.findall(text.lower())
    sizes = [int(experts or 1) * float(size) * {"m": 1e-3, "b": 1, "t": 1e3}[unit] for experts, size, unit in found]
    return max(sizes, default=None)


def _ollama_profile(settings: Settings, route: Route, server: Findings) -> Profile:
    details, is_local = server.details, not server.elsewhere
    is_cloud = bool(details.cloud_host) or ollama.named_cloud(route.model)
    size = billions(details.size) or billions(route.model)
    is_small = _is_small(settings, size, otherwise=not is_cloud)
    thinking = THINKING_TOKENS if details.thinks or not is_local else 0  # Some cannot be told not to.
    if_small = MIDDLING_CONTEXT if size and size >= MIDDLING_FROM_BILLIONS else SMALL_CONTEXT
    wanted = settings.context_tokens or (if_small if is_small else LARGE_CONTEXT)
    most = details.context_tokens or sys.maxsize
    return Profile(
        host=server.elsewhere or route.host,
        is_local=is_local,
        is_small=is_small,
        context_tokens=min(wanted, most),
        price=_given_price(settings) or (Price() if is_local else None),
        window=min(settings.context_tokens or wanted + thinking, most),
        thinking_tokens=thinking,
        billions=size,
    )


def _listed_profile(settings: Settings, route: Route, server: Findings) -> Profile:
    is_local = not server.elsewhere
    own = {} if is_local else listed(route.provider, route.model)
    entry = own or ({} if is_local else listed_by_maker(route.model))  # A gateway may have its own prices.
    price = Price(*(own[name] for name in PRICE_OPTIONS)) if own.keys() >= set(PRICE_OPTIONS) else None
    size = None if entry and not re.search(r"\db", route.model.lower()) else billions(route.model)
    size = size or server.billions
    is_small = _is_small(settings, size, otherwise=is_local)
    usual = SMALL_CONTEXT if is_small and is_local else LARGE_CONTEXT
    window = server.loaded_context or settings.context_tokens or entry.get("max_input_tokens")
    return Profile(
        host=server.elsewhere or route.host,
        is_local=is_local,
        is_small=is_small,
        context_tokens=min(settings.context_tokens or window or usual, window or usual),
        price=_given_price(settings) or price or (Price() if is_local else None),
        window=window,
        most_output=entry.get("max_output_tokens"),
        thinking_tokens=THINKING_TOKENS if entry.get("supports_reasoning") or not entry else 0,
        may_ramble=is_small and is_local,
        billions=size,
        takes_temperature=not entry.get("supports_reasoning") and entry.get("supports_sampling_params", True),
    )


def _is_small(settings: Settings, size: float | None, *, otherwise: bool) -> bool:
    if settings.model_size != "auto":
        return settings.model_size == "small"
    return otherwise if size is None else size < SMALL_BELOW_BILLIONS


def _given_price(settings: Settings) -> Price | None:
    given = [settings.model_options.get(name) for name in PRICE_OPTIONS]
    numbers = [float(value) for value in given if isinstance(value, int | float) and value >= 0]
    return Price(*numbers) if len(numbers) == len(given) else None
