import logging
import secrets
import socket
import traceback
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from likeness.core.base.progress import finish
from likeness.core.base.settings import Settings
from likeness.core.llm.exchange import MOST_UNUSABLE_IN_A_ROW
from likeness.core.llm.model import ModelUnavailable, UnusableReply, open_model
from support.model_server import OLLAMA, PRICED, Fail, Raw, Say
from support.prompts import PRIVATE, Fact, files_holding, prompt


@pytest.fixture
def model(server, name, dataset):
    return open_model(server.settings(name), dataset)


@pytest.fixture(params=["say", "stream"])
def call(request, model):
    return lambda asked=None: "".join(getattr(model, request.param)(asked or prompt()))


def test_a_refused_connection_is_retried_and_then_named(name, pauses):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))  # Ours, and not listening.
        address = f"127.0.0.1:{reserved.getsockname()[1]}"
        model = open_model(Settings(model=name, api_base=f"http://{address}", timeout_seconds=3), None)
        with pytest.raises(ModelUnavailable, match=f"Cannot reach the model's server at {address}"):
            model.say(prompt())
    assert len(pauses) == 2


def test_a_bad_key_is_not_retried(server, call):
    server.script(Fail(401, "who are you"))
    with pytest.raises(ModelUnavailable, match=r"missing or was refused. Set \w+_API_KEY"):
        call()
    assert len(server.requests) == 1


@pytest.mark.parametrize("hosted", ["anthropic/claude-x", "azure/deployment"])
def test_a_missing_key_names_its_variable(server, hosted, pauses):
    model = open_model(server.settings(hosted), None)
    model.allow()
    with pytest.raises(ModelUnavailable, match=f"Set {hosted.split('/')[0].upper()}_API_KEY"):
        model.say(prompt())
    assert (server.requests, pauses) == ([], [])


def test_a_rate_limit_waits_as_long_as_it_is_told(server, call, pauses):
    server.script(Fail(429, retry_after=7), "fine")
    assert call() == "fine"
    assert pauses == [7]


def test_retry_after_may_be_a_date(server, model, pauses):
    server.script(Fail(503, retry_after=format_datetime(datetime.now(UTC) + timedelta(seconds=100))), "fine")
    assert model.say(prompt()) == "fine"
    assert 30 < pauses[0] <= 100


@pytest.mark.parametrize(("retry_after", "attempts"), [(None, 6), ("soon", 6), (3600, 1)])
def test_a_lasting_rate_limit_stops_the_work(server, model, retry_after, attempts):
    server.respond = lambda request: Fail(429, retry_after=retry_after)
    with pytest.raises(ModelUnavailable, match="limiting the rate"):
        model.say(prompt())
    assert len(server.requests) == attempts


def test_a_timeout_is_retried_once(server, name, pauses):
    server.respond = lambda request: Say("late", delay=60)
    with pytest.raises(ModelUnavailable, match="did not answer in time"):
        open_model(server.settings(name, timeout_seconds=0.2), None).say(prompt())
    assert len(pauses) == 1


def test_a_passing_server_error_is_retried(server, call):
    server.script(Fail(500), Fail(503), "fine")
    assert call() == "fine"


@pytest.mark.parametrize(
    ("reply", "sentence", "attempts"),
    [
        (Fail(500), "failed to answer", 5),
        (Fail(529), "overloaded", 8),
        (Raw("<html>It works!</html>"), "failed to answer", 3),
        (Fail(404, "model not found"), "has no model scripted", 1),
        (Fail(400, "unknown field"), "rejected the request", 1),
        (Fail(429, "You exceeded your current quota"), "no credit left", 1),
    ],
)
def test_other_failures_get_a_sentence(server, model, reply, sentence, attempts):
    server.respond = lambda request: reply
    with pytest.raises(ModelUnavailable, match=sentence):
        model.ask(prompt(), Fact)
    assert len(server.requests) == attempts


def test_one_prompt_that_trips_a_working_server_is_skipped_but_two_in_a_row_stop_the_work(server, model):
    server.respond = lambda request: "fine" if request.material.islower() else Fail(500)
    outcomes = finish(model.say_all([prompt(text) for text in "aBcDEf"], "Asking"))
    assert list(map(type, outcomes)) == [str, UnusableReply, str, UnusableReply, ModelUnavailable, ModelUnavailable]


def test_an_overlong_prompt_is_not_sent(server, call, model):
    with pytest.raises(UnusableReply, match="too long"):
        call(prompt("word " * 5000))
    assert not server.requests
    assert model.usage.unusable == 0


def test_a_prompt_that_the_server_finds_overlong_fails_alone(server, call, model):
    server.respond = lambda request: "fine" if request.material == PRIVATE else Fail(400, "The prompt is too long")
    with pytest.raises(UnusableReply, match="too long"):
        call(prompt("longer"))
    assert call() == "fine"
    assert (model.usage.calls, model.usage.unusable) == (1, 0)


def test_a_prompt_that_ollama_cut_in_silence_is_noticed(server):
    server.script(Say("half an answer", prompt_tokens=4096))
    with pytest.raises(UnusableReply, match="too long"):
        open_model(server.settings(OLLAMA), None).say(prompt())


def test_a_cut_off_reply_is_refused_and_not_cached(server, call):
    server.script(Say("I was about to", finish="length"), "whole")
    with pytest.raises(UnusableReply, match="cut off"):
        call()
    assert call() == "whole"


def test_a_stream_that_just_ends_is_cut_off(server, model):
    server.script(Say("I was about", finish=None))
    with pytest.raises(UnusableReply, match="cut off"):
        list(model.stream(prompt()))


@pytest.mark.parametrize("reply", ["Certainly!", '{"text": ', "{}", None])
def test_a_malformed_reply_is_paid_for_and_counted(server, model, reply):
    server.script(reply, {"text": "fine"})
    with pytest.raises(UnusableReply):
        model.ask(prompt(), Fact)
    assert model.ask(prompt(), Fact).text == "fine"
    assert (model.usage.calls, model.usage.unusable) == (2, 1)


def test_a_paid_model_that_only_talks_nonsense_is_given_up(server):
    model = open_model(server.settings(PRICED), None)
    model.allow()
    for _ in range(MOST_UNUSABLE_IN_A_ROW):
        with pytest.raises(UnusableReply):
            model.ask(prompt(), Fact)
    with pytest.raises(ModelUnavailable, match="could not be used"):
        model.ask(prompt(), Fact)


def test_finished_work_outlasts_a_failure(server, name, model, dataset):
    server.script("first", Fail(401), "second")
    model.say(prompt("one"))
    with pytest.raises(ModelUnavailable):
        model.say(prompt("two"))

    again = open_model(server.settings(name), dataset)
    assert [again.say(prompt(text)) for text in ("one", "two")] == ["first", "second"]
    assert (again.usage.calls, again.usage.cached) == (1, 1)


@pytest.mark.parametrize("status", [200, 400, 401, 500])
def test_no_key_or_text_reaches_an_error_a_log_or_the_disk(server, model, status, home, monkeypatch, caplog, capfd):
    key = secrets.token_hex(20)
    monkeypatch.setenv("OPENAI_API_KEY", key)
    monkeypatch.setenv("OLLAMA_API_KEY", key)
    caplog.set_level(logging.DEBUG)
    server.respond = lambda request: {"text": [PRIVATE]} if status == 200 else Fail(status, f"{key} {PRIVATE}")
    with pytest.raises((ModelUnavailable, UnusableReply)) as caught:
        model.ask(prompt(), Fact)

    assert server.requests[0].headers["authorization"] == f"Bearer {key}"
    shown = "".join([*traceback.format_exception(caught.value), caplog.text, *capfd.readouterr()])
    for secret in (key, PRIVATE):
        assert secret not in shown
        assert not files_holding(home, secret)
