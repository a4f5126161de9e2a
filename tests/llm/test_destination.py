import pytest

from likeness.core.base.errors import BadInput, NeedsConsent
from likeness.core.base.settings import Settings
from likeness.core.llm.model import ModelUnavailable, open_model
from likeness.core.llm.profile import billions
from likeness.core.llm.route import find_route, is_loopback, ollama_base
from support.model_server import CLOUD, OLLAMA, OPENAI, PRICED, Fail, ModelServer, Raw
from support.prompts import Fact, prompt


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("http://localhost:1", True),
        ("http://127.8.0.1", True),
        ("http://[::1]:1/v1", True),
        ("http://localhost.example.org", False),
        ("http://127.0.0.1.example.org", False),
        ("https://example.org/localhost", False),
        ("http://192.0.2.7", False),
    ],
)
def test_only_loopback_is_loopback(url, expected):
    assert is_loopback(url) is expected


@pytest.mark.parametrize("cloud_name", [CLOUD, "ollama/big:120b-cloud", "openai/big:120b-cloud", "ollama_chat/copy"])
def test_a_cloud_model_behind_a_local_ollama_needs_consent(server, cloud_name):
    server.models.append({"name": "copy", "remote_host": "https://ollama.com:443"})
    model = open_model(server.settings(cloud_name), None)
    assert (model.is_local, model.host) == (False, "ollama.com")
    for call in (model.say, lambda asked: model.ask(asked, Fact), lambda asked: list(model.stream(asked))):
        with pytest.raises(NeedsConsent, match="--yes"):
            call(prompt())
    assert not server.requests

    model.allow()
    assert model.say(prompt()) == "{}"


@pytest.mark.parametrize("model_name", ["ollama_chat/copy", "openai/copy"])
def test_a_renamed_cloud_model_is_known_from_the_list_when_show_fails(server, model_name):
    server.models.append({"name": "copy:latest", "remote_host": "https://cloud.example.org"})
    server.pages["/api/show"] = Fail(500)
    assert open_model(server.settings(model_name), None).host == "cloud.example.org"
    assert open_model(server.settings(OLLAMA), None).is_local


@pytest.mark.parametrize(
    ("model_name", "pages"),
    [
        (OLLAMA, {"/api/show": Fail(500), "/api/tags": Fail(500)}),
        (OLLAMA, {"/api/show": Raw("<html>"), "/api/tags": Fail(404)}),
        (OLLAMA, {"/api/show": {}, "/api/tags": {}}),
        (OPENAI, {"/api/tags": Fail(500)}),
        (PRICED, {}),
        ("anthropic/claude-next", {}),
        ("openai/google/gemini-9-pro", {}),
        ("litellm_proxy/mine", {}),
        ("openai/mine", {"/health/liveliness": Raw('"I\'m alive!"')}),
    ],
)
def test_a_model_that_is_not_known_to_be_local_needs_consent(server, model_name, pages):
    server.pages |= pages
    model = open_model(server.settings(model_name), None)
    with pytest.raises(NeedsConsent, match="or a service behind it"):
        model.say(prompt())
    assert not server.requests


def test_a_server_that_is_starting_gets_no_text_until_it_has_said_where_the_model_runs(server, monkeypatch):
    server.models.append({"name": "copy", "remote_host": "https://ollama.com"})
    server.pages |= {"/api/show": Fail(503), "/api/tags": Fail(503)}
    monkeypatch.setattr("likeness.core.llm.backoff.pause", lambda *_: server.pages.clear())
    model = open_model(server.settings("ollama_chat/copy"), None)
    model.allow()
    with pytest.raises(ModelUnavailable, match=r"turns out to run at ollama\.com"):
        model.say(prompt())
    assert not server.requests


def test_a_model_that_ollama_lacks_is_named_and_gets_no_text(server):
    with pytest.raises(ModelUnavailable, match="ollama pull absent"):
        open_model(server.settings("ollama_chat/absent"), None).say(prompt())
    assert not server.requests


@pytest.mark.parametrize(
    "pages",
    [
        {"/props": {"default_generation_settings": {"n_ctx": 6000}}},
        {"/api/v0/models": {"data": [{"id": "gpt-4", "max_context_length": 131_072, "loaded_context_length": 6000}]}},
        {"/v1/models": {"data": [{"id": "gpt-4", "owned_by": "vllm", "max_model_len": 6000}]}},
    ],
    ids=["llama.cpp", "LM Studio", "vLLM"],
)
def test_a_server_with_its_own_weights_is_local_under_any_name_and_gives_its_context(server, pages):
    server.pages |= pages
    model = open_model(server.settings("openai/gpt-4", context_tokens=50_000), None)
    assert (model.is_local, model.context_tokens, model.price.of(1, 1)) == (True, 6000, 0)


def test_calls_at_once_and_the_longest_reply_follow_the_model(server):
    def described(settings):
        model = open_model(settings, None)
        return model.parallel_calls, model.output_tokens

    assert described(server.settings(OLLAMA)) == described(server.settings(OPENAI)) == (1, 2048)
    assert described(server.settings(OPENAI, parallel_calls=3)) == (3, 2048)
    assert described(Settings(model=OPENAI, api_base="http://box.local:8080/v1")) == (1, 8192)
    assert described(Settings(model=PRICED)) == (8, 16_384)
    assert described(Settings(model="openrouter/anthropic/claude-opus-4.7")) == (8, 128_000)


@pytest.mark.parametrize(
    ("model", "variable", "host"),
    [
        (PRICED, None, "api.openai.com"),
        ("gpt-4o", "OPENAI_BASE_URL", "models.example.org"),
        (OLLAMA, "OLLAMA_API_BASE", "models.example.org"),
        (OLLAMA, "OLLAMA_HOST", "models.example.org"),
        ("hosted_vllm/x", "HOSTED_VLLM_API_BASE", "models.example.org"),
        ("anthropic/x", "ANTHROPIC_API_BASE", "models.example.org"),
    ],
)
def test_the_providers_variables_decide_the_host(model, variable, host, monkeypatch):
    if variable:
        monkeypatch.setenv(variable, "https://models.example.org")
    route = find_route(Settings(model=model))
    assert (route.host, route.is_loopback) == (host, False)


@pytest.mark.parametrize(("model", "variable"), [(OPENAI, "OPENAI_API_BASE"), (OLLAMA, "OLLAMA_API_BASE")])
def test_the_setting_beats_the_providers_variable(server, model, variable, monkeypatch):
    with ModelServer() as other:
        monkeypatch.setenv(variable, other.api_base(model))
        open_model(server.settings(model), None).say(prompt())
        assert (len(server.requests), other.requests, other.lookups) == (1, [], [])

        open_model(Settings(model=model), None).say(prompt())
        assert len(other.requests) == 1


def test_a_local_call_follows_no_proxy_and_no_redirect(server, name, monkeypatch):
    with ModelServer() as elsewhere:
        for variable in ("http_proxy", "HTTP_PROXY", "all_proxy"):
            monkeypatch.setenv(variable, elsewhere.url)
        for variable in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(variable, raising=False)
        model = open_model(server.settings(name), None)
        model.say(prompt())
        server.respond = lambda request: Raw("", 307, {"Location": elsewhere.url + request.path})
        with pytest.raises(ModelUnavailable):
            model.say(prompt())
        assert (elsewhere.requests, elsewhere.lookups) == ([], [])


def test_a_provider_that_may_sign_in_elsewhere_is_never_local(server):
    assert not find_route(server.settings("vertex_ai/gemini-2.5-flash")).is_loopback


def test_a_bare_name_with_a_server_speaks_the_openai_protocol(server):
    assert open_model(server.settings("my-own-tune"), None).say(prompt()) == "{}"
    assert server.requests[0].body["model"] == "my-own-tune"


@pytest.mark.parametrize(
    ("value", "base"),
    [
        ("", "http://127.0.0.1:11434"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        (":8000", "http://127.0.0.1:8000"),
        ("box.example.org", "http://box.example.org:11434"),
        ("https://box.example.org/v1/", "https://box.example.org"),
    ],
)
def test_ollama_host_is_read_as_ollama_reads_it(value, base, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", value)
    assert ollama_base() == base


@pytest.mark.parametrize(
    "settings",
    [
        {"model": "no-such-thing"},
        {"model": "openai/"},
        {"model": "ollama/"},
        {"model": "hosted_vllm/x"},
        {"model": "github_copilot/gpt-4o"},
        {"model": OPENAI, "api_base": "example.org:80"},
        {"model": OPENAI, "api_base": "http://example.org:port"},
        {"model": OPENAI, "api_base": "http://me:hunter2@example.org"},
        {"model": OPENAI, "api_base": "http://example.org?key=hunter2"},
        {"model": OPENAI, "model_options": {"api_key": "hunter2"}},
        {"model": OPENAI, "model_options": {"base_url": "http://example.org"}},
    ],
)
def test_settings_that_cannot_work_are_refused(settings):
    with pytest.raises(BadInput) as caught:
        find_route(Settings(**settings))
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize(
    ("text", "size"),
    [("llama3.1:8b", 8), ("mixtral-8x7b", 56), ("360M", 0.36), ("qwen3:30b-a3b", 30), ("gpt-4o-mini", None)],
)
def test_sizes_in_names(text, size):
    assert billions(text) == pytest.approx(size)


def test_size_and_context_come_from_ollama_unless_they_are_set(server):
    server.models.append(
        {"name": "big", "details": {"parameter_size": "70.6B"}, "model_info": {"llama.context_length": 8192}}
    )

    def described(name, **others):
        model = open_model(server.settings(name, **others), None)
        return model.is_small, model.context_tokens

    assert described(OLLAMA) == (True, 4096)
    assert described("ollama_chat/big") == (False, 8192)
    assert described("ollama_chat/big", model_size="small", context_tokens=99_999) == (True, 8192)
    assert described(OPENAI) == (True, 4096)
    server.models.append({"name": "middling", "details": {"parameter_size": "7.6B"}})
    assert described("ollama_chat/middling") == (True, 8192)
    server.pages["/v1/models"] = {"data": [{"id": "alias", "owned_by": "llamacpp", "meta": {"n_params": 30 * 10**9}}]}
    assert described("openai/alias") == (False, 16_384)
    assert described(PRICED) == (False, 128_000)
    sizes = [open_model(server.settings(OLLAMA, model_size=size), None).billions for size in ("small", "large")]
    assert sizes == [1.7, None]
