"""The first step of set-up. It is only ever pointed at the tests' own servers."""

import socket
from types import SimpleNamespace

import pytest

from likeness.core.base.settings import Settings
from likeness.core.facts.model.ability import LEAST_BILLIONS
from likeness.core.llm import discovery, hosted, machine
from likeness.core.llm.machine import INSTALL_ON_WINDOWS, memory_bytes
from likeness.core.usecases.model_setup import describe_model
from support.command import likeness
from support.model_server import Fail, ModelServer, Raw
from support.model_setup import pretend_machine, pulled


@pytest.fixture(autouse=True)
def _no_servers(monkeypatch):
    pretend_machine(monkeypatch)


def found():
    return likeness("model", "find", "--json").json


def names(findings):
    return [offer["model"] for offer in findings["offers"]]


def test_ollamas_models_are_ranked_and_marked(server, monkeypatch):
    server.models = [
        pulled("tiny:3b", "3.2B"),
        pulled("middling:7b", "6.7B", 5, capabilities=["completion"]),
        pulled("roomy:14b", "14.8B", 9),
        pulled("tight:27b", "27B", 15),
        pulled("huge:70b", "70.6B", 43),
        pulled("renamed:latest", "120B", 0, remote_host="https://ollama.com"),
        pulled("vectors:8b", "8B", capabilities=["embedding"]),
        pulled("nomic-embed-text:latest", "137M"),
    ]
    pretend_machine(monkeypatch, server)
    findings = found()
    order = ["roomy:14b", "middling:7b", "tight:27b", "renamed:latest", "agent", "tiny:3b", "huge:70b", "none"]
    assert [name.removeprefix("ollama_chat/") for name in names(findings)] == order
    for flag, place in {"suggested": 0, "cloud": 3, "too_small": 5, "too_large": 6, "current": 7}.items():
        assert [n for n, offer in enumerate(findings["offers"]) if offer[f"is_{flag}"]] == [place]
    assert not findings["commands"]
    assert not server.requests
    assert "too small to help" in likeness("model", "find").out


def test_an_embedding_model_is_known_by_what_ollama_shows_of_it(server, monkeypatch):
    server.models = [pulled("plain:8b", "8B")]
    server.pages["/api/show"] = {"capabilities": ["embedding"]}
    pretend_machine(monkeypatch, server)
    findings = found()
    assert names(findings) == ["agent", "none"]
    assert findings["commands"] == ["ollama pull qwen3.5:9b"]


def test_lm_studio_and_llama_cpp_are_found_past_a_proxy_and_get_no_other_services_key(server, monkeypatch):
    with ModelServer() as llama, ModelServer() as proxy:
        rows = [{"id": "qwen/qwen3-14b", "type": "llm"}, {"id": "vectors-8b", "type": "embeddings"}]
        server.pages = {"/api/tags": {"error": "Unexpected endpoint"}, "/api/v0/models": {"data": rows}}
        row = {"id": "mine.gguf", "owned_by": "llamacpp", "meta": {"n_params": 8 * 10**9, "size": 5 * 10**9}}
        llama.pages = {"/v1/models": {"object": "list", "data": [row]}}
        pretend_machine(monkeypatch, server, llama)
        for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, proxy.url)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        findings = found()
        assert [each["kind"] for each in findings["servers"]] == ["LM Studio", "llama.cpp"]
        assert names(findings) == ["lm_studio/qwen/qwen3-14b", "openai_like/mine.gguf", "agent", "none"]

        monkeypatch.setenv("OPENAI_API_KEY", "for-another-service")
        for offer, asked in zip(findings["offers"], (server, llama), strict=False):
            asked.script({"colour": "green"})
            likeness("model", "test", "--model", offer["model"], "--api-base", offer["api_base"])
            assert "for-another-service" not in str(asked.requests[0].headers)
    assert not proxy.lookups


def test_a_server_that_is_still_loading_is_not_called_absent(server, monkeypatch):
    server.pages["/v1/models"] = Raw('{"error":{"message":"Loading model","type":"unavailable_error"}}', 503)
    pretend_machine(monkeypatch, server)
    shown = likeness("model", "find").out
    assert f"llama.cpp at 127.0.0.1:{server.port} (still loading its model)" in shown
    assert "ollama pull" not in shown


@pytest.mark.parametrize("page", [Raw("<html>a blog</html>"), Fail(401), [1], {"data": [1, {"id": 2}], "object": 3}])
def test_another_program_on_the_port_offers_nothing(server, monkeypatch, page):
    server.pages = dict.fromkeys(("/v1/models", "/api/tags", "/api/v0/models"), page)
    pretend_machine(monkeypatch, server)
    assert names(found()) == ["agent", "none"]


def test_a_silent_port_is_given_up_on(monkeypatch):
    monkeypatch.setattr(discovery, "PATIENCE_SECONDS", 0.01)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        assert not discovery.find_servers([f"http://127.0.0.1:{silent.getsockname()[1]}"])


def test_the_addresses_are_the_usual_ones_and_the_users_own_each_once(monkeypatch):
    """Nothing is asked here."""
    monkeypatch.delenv(discovery.SERVERS_VARIABLE)
    usual = ["http://127.0.0.1:11434", "http://127.0.0.1:1234", "http://127.0.0.1:8080"]
    assert discovery.addresses(Settings(api_base="https://models.example.org/v1")) == usual
    assert discovery.addresses(Settings(api_base="nonsense")) == usual
    monkeypatch.setenv("OLLAMA_HOST", "0.0.0.0:7001")
    own = discovery.addresses(Settings(api_base="http://localhost:8080/v1/"))
    assert own == ["http://localhost:8080", "http://127.0.0.1:7001", *usual[:2]]
    monkeypatch.setenv(discovery.SERVERS_VARIABLE, "nonsense")
    assert discovery.SERVERS_VARIABLE in likeness("model", "find", code=1).err


def test_the_model_in_use_is_marked_whether_or_not_it_is_found(server, monkeypatch):
    server.models = [pulled("mine:latest", "8B")]
    server.use(monkeypatch, "ollama/mine")
    assert [(offer["model"], offer["is_current"]) for offer in found()["offers"]][:2] == [
        ("ollama/mine", True),
        ("agent", False),
    ]
    server.use(monkeypatch, "ollama/gone")
    assert names(found())[:2] == ["ollama/gone", "ollama_chat/mine:latest"]


def test_each_key_brings_a_current_model_and_is_never_shown(monkeypatch):
    secret = "k" * 12 + "7" * 12
    for provider in (*hosted.FAMILIES, "deepinfra", "stripe"):
        monkeypatch.setenv(f"{provider.upper()}_API_KEY", secret)
    monkeypatch.setenv("MOONSHOT_API_KEY", " ")
    offers = [offer for offer in found()["offers"] if offer["key_variable"]]
    assert [offer["model"].partition("/")[0] for offer in offers] == [*hosted.FAMILIES, "deepinfra"]
    for offer in offers:
        described = describe_model(Settings(model=offer["model"]))
        assert (described.is_local, described.output_price) == (False, offer["output_price"])
    assert secret not in likeness("model", "find").out + likeness("model", "find", "--json").out


def test_the_newest_of_a_family_is_offered_unless_it_is_retiring(monkeypatch):
    row = {"litellm_provider": "anthropic", "mode": "chat", "max_input_tokens": 200_000}
    row |= {"input_cost_per_token": 1e-6, "output_cost_per_token": 5e-6}
    table = {f"claude-{name}": row for name in ("sonnet-9-5", "sonnet-10", "sonnet-9-20300101", "opus-12")}
    table["claude-sonnet-11"] = row | {"deprecation_date": "2040-01-01"}
    monkeypatch.setattr(hosted, "load_litellm", lambda: SimpleNamespace(model_cost=table))
    monkeypatch.setenv("ANTHROPIC_API_KEY", "set")
    assert [model.name for model in hosted.hosted_models()] == ["anthropic/claude-sonnet-10"]


@pytest.mark.parametrize(
    ("gigabytes", "model"), [(8, "qwen3:8b"), (16, "qwen3.5:9b"), (32, "gpt-oss:20b"), (64, "qwen3.5:35b-a3b")]
)
def test_with_nothing_found_two_commands_get_a_model_for_the_memory(monkeypatch, gigabytes, model):
    pretend_machine(monkeypatch, gigabytes=gigabytes)
    assert likeness("model", "find").out.endswith(f"  {machine.INSTALL}\n  ollama pull {model}\n")
    assert found()["download"]["billions"] >= LEAST_BILLIONS


def test_the_commands_suit_the_system_and_what_is_installed(monkeypatch):
    model = machine.DOWNLOADS[0]
    monkeypatch.setattr(machine, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(machine, "INSTALL_ON_WINDOWS", INSTALL_ON_WINDOWS)
    assert "install.ps1" in machine.commands_for(model, has_running_ollama=False)[0]
    monkeypatch.setattr(machine, "which", lambda name: name)
    assert machine.commands_for(model, has_running_ollama=False) == ["ollama serve", "ollama pull qwen3:8b"]


def test_too_little_memory_is_said_to_be_so(monkeypatch):
    assert 2**30 < memory_bytes() < 2**45
    pretend_machine(monkeypatch, gigabytes=4)
    assert "4 GB of memory holds no model that reads well" in likeness("model", "find").out
    assert not found()["commands"]


def test_with_no_terminal_the_bare_command_asks_nothing(server, monkeypatch):
    pretend_machine(monkeypatch, server)
    assert "Usage: likeness model" in likeness("model", code=2).err
    assert not server.lookups
