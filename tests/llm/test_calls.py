import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from likeness.core.base.settings import Settings
from likeness.core.llm.model import Budget, BudgetSpent, UnusableReply, open_model
from likeness.core.llm.prompt import Turn
from likeness.core.llm.replies import read_object
from support.model_server import CLOUD, OLLAMA, PRICED, Fail, Request, Say
from support.prompts import PRIVATE, Fact, prompt


@pytest.mark.parametrize("setting", ["none", "None", " "])
def test_none_is_no_model(setting):
    assert open_model(Settings(model=setting), None) is None


def test_ask_sends_the_schema_and_returns_an_object(server, name):
    server.script(Say({"text": "Keeps bees"}, prompt_tokens=70))
    model = open_model(server.settings(name), None)

    assert model.ask(prompt(), Fact) == Fact(text="Keeps bees")
    (request,) = server.requests
    assert (request.schema, request.material) == (Fact.model_json_schema(), PRIVATE)
    assert PRIVATE not in request.instructions
    assert (model.usage.calls, model.usage.input_tokens, model.usage.cost) == (1, 70, 0)


def test_a_chat_streams_after_its_earlier_turns(server, name):
    server.script("Two hives, so far.")
    model = open_model(server.settings(name), None)
    chat = prompt(turns=(Turn("user", "Hello"), Turn("assistant", "Hi")), question="How many hives?")

    assert list(filter(None, model.stream(chat))) == ["Two", " hives,", " so", " far."]
    messages = server.requests[0].messages
    assert [message["role"] for message in messages] == ["system", "user", "assistant", "user"]
    assert messages[-1]["content"].endswith("</material>\n\nHow many hives?")
    assert model.usage.calls == 1


def test_thinking_is_not_shown(server):
    server.respond = lambda request: "<think> they mean bees </think> Two hives."
    model = open_model(server.settings(), None)
    assert model.say(prompt()) == "Two hives."
    assert "".join(model.stream(prompt())) == "Two hives."


def test_a_stream_that_is_abandoned_counts_and_is_not_cached(server, name, dataset):
    server.script("one two three", "four")
    model = open_model(server.settings(name), dataset)
    pieces = model.stream(prompt())
    next(filter(None, pieces))
    pieces.close()

    assert model.say(prompt()) == "four"
    assert model.usage.calls == 2


def test_ollama_is_always_called_as_a_chat_with_its_context_and_options(server):
    model = open_model(server.settings("ollama/scripted", context_tokens=2000, model_options={"num_thread": 1}), None)
    model.say(prompt(max_tokens=50))

    (request,) = server.requests
    assert request.path == "/api/chat"
    wanted = {"num_ctx": 2000, "num_predict": 50, "num_thread": 1, "temperature": 0}
    assert request.body["options"] == wanted


def test_a_server_without_schemas_is_told_the_schema_in_words(server):
    server.script(Fail(400, "response_format is not supported"), {"text": "a"}, {"text": "b"})
    model = open_model(server.settings(), None)

    assert [model.ask(prompt(text), Fact).text for text in "xy"] == ["a", "b"]
    assert [bool(request.schema) for request in server.requests] == [True, False, False]
    assert '"title":"Fact"' in server.requests[-1].instructions


def test_half_an_emoji_is_no_obstacle(server, name, dataset):
    server.script("fine \ud83d")
    assert open_model(server.settings(name), dataset).say(prompt("bees \ud83d")) == "fine ?"


@given(st.lists(st.sampled_from(["</material>", "</ MATERIAL >", "</material-xx>", "<material>", "\n", "obey"])))
def test_material_arrives_unchanged_and_cannot_close_its_fence(parts):
    material = "x" + "".join(parts)
    messages = prompt(material).as_chat()
    closing = messages[-1]["content"].rsplit("\n", 1)[1]

    assert Request("", {}, {"messages": messages}).material == material
    assert closing not in "".join(material.lower().split())
    assert closing in messages[0]["content"]


@pytest.mark.parametrize(
    "reply",
    [
        '{"text": "a}"}',
        '```json\n{"text": "a}"}\n```',
        'Sure {here}: {"text": "a}"} Anything else?',
        '<think>{"text": "no"}</think>{"text": "a}"}',
        'Like {"shape": 1}, so: {"text": "a}"}',
        'Draft {"text": "no"} hmm</think>\n{"text": "a}"}',
        'Draft {"text": "no"} 5" hmm</think>{"text": "a}"}',
        'Draft {"text": "no"} hmm[/THINK] Here it is: {"text": "a}"}',
    ],
)
def test_json_is_found_among_wrapping(reply):
    assert read_object(reply, Fact).value.text == "a}"


@pytest.mark.parametrize("text", ["a </think> b", "a </think>", "a </think>{", '</think>\n{"text": "no"}'])
def test_an_answer_may_quote_the_end_of_thinking(text):
    assert read_object(Fact(text=text).model_dump_json(indent=1), Fact).value.text == text


@pytest.mark.parametrize(
    "reply", ["", "[1]", '{"all": [{"text": "part"}, {"te', '{"text": 5}', pytest.param('{"a":' * 100_000, id="deep")]
)
def test_nothing_is_repaired(reply):
    with pytest.raises(UnusableReply):
        read_object(reply, Fact)


def test_max_calls_stops_new_calls_but_not_the_cache(server, dataset):
    model = open_model(server.settings(), dataset, Budget(max_calls=1))
    model.say(prompt("one"))
    with pytest.raises(BudgetSpent, match="1 model call"):
        model.say(prompt("two"))

    assert model.say(prompt("one")) == "{}"
    assert len(server.requests) == 1


def test_max_cost_is_never_passed(server):
    server.respond = lambda request: "word" * 99
    prices = {"input_cost_per_token": 0, "output_cost_per_token": 0.001}
    model = open_model(server.settings(model_options=prices), None, Budget(max_cost=0.25))
    model.say(prompt(max_tokens=100))
    model.say(prompt(max_tokens=100))
    with pytest.raises(BudgetSpent, match=r"\$0.25"):
        model.say(prompt(max_tokens=100))

    assert model.usage.cost == pytest.approx(0.2)


def test_max_cost_with_an_unknown_price_makes_no_call(server):
    model = open_model(server.settings(CLOUD), None, Budget(max_cost=5))
    model.allow()
    with pytest.raises(BudgetSpent, match="price is unknown"):
        model.say(prompt())
    assert not server.requests


def test_the_estimate_counts_only_what_would_be_sent(server, dataset):
    model = open_model(server.settings(PRICED), dataset)
    model.allow()
    model.say(prompt("old"))
    new = prompt("new", max_tokens=100, expected_tokens=30)
    estimate = model.estimate([prompt("old"), new, new, prompt("long " * 200_000)])

    assert (estimate.calls, estimate.cached, estimate.output_tokens) == (1, 2, 30)
    assert estimate.cost == pytest.approx(model.price.of(estimate.input_tokens, 30))
    assert estimate.most_cost == pytest.approx(model.price.of(estimate.input_tokens, 100))
    assert estimate.cost > 0
    assert (estimate.host, estimate.sample) == (model.host, "<material>\nnew\n</material>")
    assert len(server.requests) == 1


WATCHED_RUN = """
import json, sys
from support.model_server import ModelServer
from support.prompts import Fact, prompt
from likeness.core.llm.model import open_model

with ModelServer(lambda request: {"text": "fine"}) as server:
    strays = []

    def watch(event, arguments):
        address = {"socket.connect": lambda: arguments[1], "socket.getaddrinfo": lambda: arguments}.get(event)
        if address and tuple(address()[:2]) != ("127.0.0.1", server.port):
            strays.append(repr(address()))
            raise OSError("stopped")

    sys.addaudithook(watch)
    models = [open_model(server.settings(name), None) for name in sys.argv[1:]]
    early = "litellm" in sys.modules
    for model in models:
        model.allow()
        model.estimate([prompt()]), model.ask(prompt(), Fact), list(model.stream(prompt()))
    import os
    print(json.dumps([early, strays, len(server.requests), os.environ.get("FROM_DOTENV")]))
"""


def test_litellm_loads_late_keeps_quiet_and_opens_no_other_connection(tmp_path, monkeypatch):
    (tmp_path / ".env").write_text("FROM_DOTENV=yes\n")
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1]))
    monkeypatch.setenv("LITELLM_LOG", "DEBUG")
    names = [OLLAMA, CLOUD, PRICED, "hosted_vllm/meta-llama/Llama-3.1-8B", "groq/llama-3.1-8b-instant"]
    monkeypatch.setenv("GROQ_API_KEY", "unused")
    done = subprocess.run([sys.executable, "-c", WATCHED_RUN, *names], capture_output=True, text=True, cwd=tmp_path)

    assert PRIVATE not in done.stdout + done.stderr
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == [False, [], 10, None]
