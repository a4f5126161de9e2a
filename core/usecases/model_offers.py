"""The first step of set-up: the models within reach, the best first, and how to get one if none is."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from likeness.core.base.progress import Progress, Work
from likeness.core.base.settings import NO_MODEL, Settings
from likeness.core.facts.model.ability import is_too_few
from likeness.core.llm import discovery, machine
from likeness.core.llm.delegation import AGENT
from likeness.core.llm.hosted import HostedModel, hosted_models
from likeness.core.llm.ollama import CLOUD_HOST, full_name
from likeness.core.llm.route import OLLAMA, is_loopback


@dataclass(frozen=True, slots=True)
class Offer:
    """`model` and `api_base` are ready for the settings. `about` says in a few words where it runs and what it takes.

    Of a key, only the variable's name is here. Prices are US dollars for a million tokens.
    """

    model: str
    about: str
    api_base: str | None = None
    billions: float | None = None
    size_bytes: int | None = None
    is_cloud: bool = False
    is_too_small: bool = False
    is_too_large: bool = False
    key_variable: str | None = None
    input_price: float | None = None
    output_price: float | None = None
    is_current: bool = False
    is_suggested: bool = False

    @property
    def can_be_tried(self) -> bool:
        return self.model.lower() not in (AGENT, NO_MODEL)

    @property
    def mark(self) -> str:
        return "in use" if self.is_current else "suggested" if self.is_suggested else ""


@dataclass(frozen=True, slots=True)
class FoundServer:
    kind: str
    host: str
    models: int
    is_loading: bool

    def __str__(self) -> str:
        state = " (still loading its model)" if self.is_loading else "" if self.models else " (no model yet)"
        return f"{self.kind} at {self.host}{state}"


@dataclass(frozen=True, slots=True)
class Offers:
    """`download` is the model for this machine's memory. If no model that helps runs here, `commands` get it."""

    offers: list[Offer]
    servers: list[FoundServer]
    memory_bytes: int | None
    download: machine.Download | None
    commands: list[str]

    @property
    def summary(self) -> str:
        servers = list(map(str, self.servers))
        keys = [offer.key_variable for offer in self.offers if offer.key_variable]
        if servers or keys:
            return f"Found {', '.join([*servers, *keys])}."
        return "Found no running Ollama, LM Studio or llama.cpp, and no key such as ANTHROPIC_API_KEY."

    @property
    def advice(self) -> str:
        """It leads in to the `commands`, if there are any."""
        memory = f"This machine's {self.memory_bytes / 2**30:.0f} GB of memory" if self.memory_bytes else ""
        if self.download is None:
            return f"{memory} holds no model that reads well. A hosted model or your agent can."
        is_there = any(offer.model.partition("/")[2] == self.download.name for offer in self.offers if offer.size_bytes)
        state = "which you have" if is_there else f"a download of {self.download.gigabytes:g} GB for Ollama"
        model = f"{self.download.name}, {state}"
        suits = f"{memory} suits {model}." if memory else f"A model for 8 GB of memory is {model}."
        return (
            f"{suits} To get it{', in two terminals' * (machine.SERVE in self.commands)}:" if self.commands else suits
        )


def find_offers(settings: Settings) -> Work[Offers]:
    """It calls no model, and asks no hosted service anything."""
    yield Progress("Looking for model servers")
    servers, memory = discovery.find_servers(discovery.addresses(settings)), machine.memory_bytes()
    yield Progress("Looking for keys")
    served = [offer for server in servers for offer in _served(server, memory)]
    served.sort(key=lambda offer: (_is_tight(offer, memory), -(offer.billions or 0), offer.model))
    good = [offer for offer in served if not (offer.is_too_small or offer.is_too_large)]
    own = [offer for offer in good if not offer.is_cloud]
    ranked = [*own, *map(_hosted, hosted_models()), *(offer for offer in good if offer.is_cloud)]
    offers = [
        *(replace(offer, is_suggested=offer is ranked[0]) for offer in ranked),
        Offer(AGENT, "your coding agent; needs no key"),
        *(offer for offer in served if offer not in good),
        Offer(NO_MODEL, "quotes and statistics only"),
    ]
    download = machine.download_for(memory)
    has_ollama = any(server.kind == discovery.OLLAMA_SERVER for server in servers)
    is_served = own or any(server.is_loading for server in servers)
    commands = machine.commands_for(download, has_running_ollama=has_ollama) if download and not is_served else []
    found = [FoundServer(server.kind, server.host, len(server.models), server.is_loading) for server in servers]
    return Offers(_with_current(offers, settings), found, memory, download, commands)


def _served(server: discovery.Server, memory: int | None) -> Iterator[Offer]:
    is_here = is_loopback(server.api_base)
    for model in server.models:
        is_too_small = is_too_few(model.billions)
        is_too_large = bool(is_here and memory and (model.size_bytes or 0) > memory)
        parts = [
            f"{server.kind} cloud, sent to {CLOUD_HOST}" if model.is_cloud else server.kind,
            "" if is_here or model.is_cloud else f"on {server.host}",
            f"{model.billions:.3g}B" if model.billions and model.billions < 999 else "",
            f"{model.size_bytes / 1e9:.1f} GB" if model.size_bytes and not is_too_small else "",
            "too small to help" * is_too_small,
            "larger than the memory" * is_too_large,
        ]
        offer = Offer(model.name, ", ".join(filter(None, parts)), server.api_base, model.billions, model.size_bytes)
        yield replace(offer, is_cloud=model.is_cloud, is_too_small=is_too_small, is_too_large=is_too_large)


def _is_tight(offer: Offer, memory: int | None) -> bool:
    return bool(memory and offer.size_bytes and not machine.fits(offer.size_bytes, memory))


def _hosted(model: HostedModel) -> Offer:
    about = f"hosted; a million tokens cost ${model.input_price:g} in, ${model.output_price:g} out"
    prices = model.input_price, model.output_price
    return Offer(model.name, about, key_variable=model.key_variable, input_price=prices[0], output_price=prices[1])


def _with_current(offers: list[Offer], settings: Settings) -> list[Offer]:
    """The model in use keeps the spelling of the settings, and is listed even if it was not found."""
    name = settings.model.strip() or NO_MODEL
    same = next((offer for offer in offers if _is_same(offer, name, settings.api_base)), None)
    if same is None:
        return [Offer(name, "from your settings", settings.api_base, is_current=True), *offers]
    current = replace(same, model=name, is_current=True)
    return [current if offer is same else offer for offer in offers]


def _is_same(offer: Offer, name: str, api_base: str | None) -> bool:
    if not offer.can_be_tried:
        return offer.model == name.lower()
    if offer.api_base is None:
        return offer.model == name and not api_base
    is_ollama = name.startswith(("ollama/", f"{OLLAMA}/"))
    if is_ollama != offer.model.startswith(OLLAMA):
        return False
    is_there = discovery.root_of(api_base) == discovery.root_of(offer.api_base) if api_base else is_ollama
    return is_there and full_name(name.partition("/")[2]) == full_name(offer.model.partition("/")[2])
