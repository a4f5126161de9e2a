"""Find the model servers that are running, and what they can chat with. No question carries a key or anyone's text."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from likeness.core.base.errors import BadInput
from likeness.core.base.settings import Settings
from likeness.core.llm.lookups import certificates, stated_count
from likeness.core.llm.ollama import named_cloud
from likeness.core.llm.profile import billions
from likeness.core.llm.route import OLLAMA, OLLAMA_PORT, Route, checked_base, ollama_base

OLLAMA_SERVER, LM_STUDIO, LLAMA_CPP, OTHER_SERVER = "Ollama", "LM Studio", "llama.cpp", "OpenAI-compatible server"
USUAL_PORTS = (OLLAMA_PORT, 1234, 8080)
SERVERS_VARIABLE = "LIKENESS_MODEL_SERVERS"
"""Addresses to look at in place of the usual ports, with commas between them, or `none`."""
PATIENCE_SECONDS = 2
NOT_FOR_CHAT = re.compile(r"(?i)embed|rerank|minilm|bert\b|(?<![a-z])(?:bge|gte|e5)-")
"""For a server that does not say what a model is for."""

Entry = dict[str, Any]


@dataclass(frozen=True, slots=True)
class ServedModel:
    """`name` is ready for the `model` setting. A cloud model is listed by a local Ollama but runs elsewhere."""

    name: str
    billions: float | None
    size_bytes: int | None = None
    is_cloud: bool = False


@dataclass(frozen=True, slots=True)
class Server:
    kind: str
    api_base: str
    models: list[ServedModel]
    is_loading: bool = False

    @property
    def host(self) -> str:
        return urlsplit(self.api_base).netloc


def addresses(settings: Settings) -> list[str]:
    """Each server once. A hosted service is not asked, though the settings name it."""
    given = os.environ.get(SERVERS_VARIABLE, "").replace(",", " ").split()
    usual = [f"http://127.0.0.1:{port}" for port in USUAL_PORTS]
    try:
        bases = [checked_base(base) for base in given or usual if base.lower() != "none"]
    except BadInput as error:
        raise BadInput(f"{SERVERS_VARIABLE} holds something that is not an address.", hint=error.hint) from None
    with suppress(BadInput):  # Set-up is also how a mistyped address is replaced.
        if os.environ.get("OLLAMA_HOST") or os.environ.get("OLLAMA_API_BASE"):
            bases.insert(0, ollama_base())
    with suppress(BadInput):
        route = Route("openai", settings.model, base := checked_base(settings.api_base or ""))
        if route.is_loopback or route.is_on_own_network:
            bases.insert(0, base)
    roots: dict[str, str] = {}
    for root in map(root_of, bases):
        roots.setdefault(root.replace("//localhost", "//127.0.0.1"), root)
    return list(roots.values())


def root_of(api_base: str) -> str:
    return re.sub(r"(?:/api)?(?:/v\d)?/*$", "", api_base, count=1)


def find_servers(roots: list[str]) -> list[Server]:
    """All are asked at once. Whatever else listens on such a port is passed over."""
    with ThreadPoolExecutor(max(1, len(roots))) as pool:
        return [server for server in pool.map(_server_at, roots) if server]


def _server_at(root: str) -> Server | None:
    import httpx

    with httpx.Client(base_url=root, timeout=PATIENCE_SECONDS, trust_env=False, verify=certificates()) as client:

        def ask(path: str, body: Entry | None = None) -> Entry:
            try:
                page = client.request("POST" if body else "GET", path, json=body).json()
            except (httpx.DecodingError, ValueError):
                return {}
            return page if isinstance(page, dict) else {}

        def shown(name: str) -> Entry:
            with suppress(httpx.TransportError):
                return ask("/api/show", {"model": name})
            return {}

        try:
            plain = ask("/v1/models")
            if _inner(plain, "error", "type") == "unavailable_error":
                return Server(LLAMA_CPP, f"{root}/v1", [], is_loading=True)
            served = _entries(plain, "data", "id")
            if any(entry.get("owned_by") == "llamacpp" for entry in served):  # It imitates Ollama's list too.
                return Server(LLAMA_CPP, f"{root}/v1", _plain_models(served))
            if "models" in (tags := ask("/api/tags")):
                entries = _entries(tags, "models", "name")
                described = (entry if "capabilities" in entry else shown(entry["name"]) | entry for entry in entries)
                return Server(OLLAMA_SERVER, root, [_ollama_model(entry) for entry in described if _chats(entry)])
            if "data" in (studio := ask("/api/v0/models")):
                names = (entry["id"] for entry in _entries(studio, "data", "id") if entry.get("type") in ("llm", "vlm"))
                return Server(LM_STUDIO, f"{root}/v1", [ServedModel(f"lm_studio/{n}", billions(n)) for n in names])
        except httpx.TransportError:
            return None
    return Server(OTHER_SERVER, f"{root}/v1", _plain_models(served)) if plain.get("object") == "list" else None


def _entries(page: Entry, field: str, name: str) -> list[Entry]:
    rows = page[field] if isinstance(page.get(field), list) else []
    return [row for row in rows if isinstance(row, dict) and isinstance(row.get(name), str) and row[name]]


def _chats(entry: Entry) -> bool:
    if isinstance(able := entry.get("capabilities"), list) and able:
        return "completion" in able and "embedding" not in able
    return not NOT_FOR_CHAT.search(f"{entry['name']} {_inner(entry, 'details', 'family')}")


def _ollama_model(entry: Entry) -> ServedModel:
    name = entry["name"]
    is_cloud = bool(entry.get("remote_host") or entry.get("remote_model")) or named_cloud(name)
    size = billions(str(_inner(entry, "details", "parameter_size"))) or billions(name)
    return ServedModel(f"{OLLAMA}/{name}", size, None if is_cloud else stated_count(entry.get("size")), is_cloud)


def _plain_models(entries: list[Entry]) -> list[ServedModel]:
    """Not named `openai/`, which would hand OPENAI_API_KEY to whatever was found."""
    return [
        ServedModel(
            f"openai_like/{entry['id']}",
            (stated_count(_inner(entry, "meta", "n_params")) or 0) / 1e9 or billions(entry["id"]),
            stated_count(_inner(entry, "meta", "size")),
        )
        for entry in entries
        if not NOT_FOR_CHAT.search(entry["id"])
    ]


def _inner(entry: Entry, table: str, field: str) -> object:
    return entry[table].get(field) if isinstance(entry.get(table), dict) else None
