"""Servers that behave as the real ones document, through real litellm."""

import json

import pytest
from pydantic import BaseModel

from likeness.core.base.settings import Settings
from likeness.core.llm.library import measure_tokens
from likeness.core.llm.model import CutOff, ModelUnavailable, Refused, TooLong, UnusableReply, open_model
from likeness.core.llm.replies import read_items
from support.model_server import OLLAMA, OPENAI, PRICED, Fail, Raw, Say
from support.prompts import Fact, prompt

GEMINI, CLAUDE, OPENROUTER = "gemini/gemini-2.5-flash", "anthropic/claude-next", "openrouter/maker/unlisted"
QUOTA = "You exceeded your current quota, please check your plan and billing details."


class Noted(BaseModel):
    text: str
    topic: str = ""


class Notes(BaseModel):
    notes: list[Noted]
    names: list[str] = []


@pytest.fixture
def connect(server, monkeypatch):
    for provider in ("GEMINI", "ANTHROPIC", "OPENROUTER"):
        monkeypatch.setenv(f"{provider}_API_KEY", "unused")

    def opened(name=OPENAI, dataset=None, **settings):
        model = open_model(Settings(model=name, api_base=server.api_base(name), **settings), dataset)
        model.allow()
        return model

    return opened


def raw(body, status=200):
    return Raw(json.dumps(body), status)


def events(*chunks):
    return Raw("".join(f"data: {json.dumps(c)}\n\n" for c in chunks), headers={"Content-Type": "text/event-stream"})


def gemini(text, finish=None):
    candidate = {"content": {"role": "model", "parts": [{"text": text}]}, "index": 0}
    usage = {"promptTokenCount": 9, "candidatesTokenCount": 2, "totalTokenCount": 11}
    return {"candidates": [candidate | ({"finishReason": finish} if finish else {})], "usageMetadata": usage}


def gemini_quota(quota):
    details = [{"violations": [{"quotaId": quota}]}, {"retryDelay": "41s"}]
    return raw({"error": {"code": 429, "status": "RESOURCE_EXHAUSTED", "message": QUOTA, "details": details}}, 429)


def claude(text, stop="end_turn"):
    content, usage = [{"type": "text", "text": text}], {"input_tokens": 9, "output_tokens": 2}
    return raw({"id": "1", "type": "message", "model": "m", "content": content, "stop_reason": stop, "usage": usage})


def limit_of(request):
    return request.body.get("max_tokens") or request.body["options"]["num_predict"]


def test_a_gemini_stream_is_whole_only_if_it_says_stop(server, connect):
    server.script(*(events(gemini("Two "), gemini("hives.", end)) for end in ("STOP", "MAX_TOKENS", None, "SAFETY")))
    model = connect(GEMINI)
    assert "".join(model.stream(prompt())) == "Two hives."
    for error in (CutOff, CutOff, Refused):
        with pytest.raises(error):
            list(model.stream(prompt()))


@pytest.mark.parametrize(
    ("name", "refusal", "then", "waits"),
    [
        (GEMINI, gemini_quota("RequestsPerMinutePerModel"), raw(gemini("fine", "STOP")), [41, 41, 41]),
        (OPENAI, Fail(429, "Rate limit reached. Please try again in 1m2.5s."), "fine", [62.5] * 3),
        (OPENAI, Fail(429, retry_after=0), "fine", [2, 5, 15]),
        (CLAUDE, raw({"type": "error", "error": {"type": "overloaded_error"}}, 529), claude("fine"), [1, 2, 4]),
        (OPENAI, Fail(503, "Loading model"), "fine", [1, 2, 4]),
        (OPENROUTER, raw({"error": {"code": 502, "message": "Provider returned error"}}), "fine", [1, 2, 4]),
        (OLLAMA, Fail(503, "server busy, please try again"), "fine", [1, 2, 4]),
    ],
)
def test_what_passes_is_waited_out(server, connect, pauses, name, refusal, then, waits):
    server.script(refusal, refusal, refusal, then)
    assert (connect(name).say(prompt()), pauses) == ("fine", waits)


def test_a_stream_that_fails_before_its_first_word_is_tried_again(server, connect):
    opening = {"id": "1", "created": 1, "model": "m", "choices": [{"index": 0, "delta": {"role": "assistant"}}]}
    server.script(events(opening, {"error": {"code": 503, "message": "Overloaded"}}), "fine")
    assert "".join(connect(OPENROUTER).stream(prompt())) == "fine"


@pytest.mark.parametrize(
    ("name", "refusal", "sentence"),
    [
        (GEMINI, gemini_quota("RequestsPerDayPerModel"), "Today's quota"),
        (OPENAI, raw({"error": {"code": "insufficient_quota", "message": QUOTA}}, 429), "no credit"),
        (CLAUDE, Fail(400, "Your credit balance is too low"), "no credit"),
        (OPENROUTER, Fail(403, "Key limit exceeded"), "OPENROUTER_API_KEY"),
        (OPENAI, Fail(403, "Forbidden"), "OPENAI_API_KEY"),
    ],
)
def test_what_will_not_pass_stops_at_once(server, connect, name, refusal, sentence):
    server.script(refusal)
    with pytest.raises(ModelUnavailable, match=sentence):
        connect(name).say(prompt())
    assert len(server.requests) == 1


MODERATED = {"code": 403, "message": "Input was flagged", "metadata": {"flagged_input": "my api key is too long"}}
DECLINED = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": None, "refusal": "No."}}


@pytest.mark.parametrize(
    ("name", "refusal"),
    [
        (OPENROUTER, raw({"error": MODERATED}, 403)),
        (OPENROUTER, Fail(403, "Request blocked")),
        (OPENAI, raw({"error": MODERATED}, 403)),
        (OPENAI, raw({"error": {"code": "content_filter", "message": "The response was filtered"}}, 400)),
        (OPENAI, Say(None, finish="content_filter")),
        (OPENAI, raw({"id": "1", "created": 1, "model": "m", "choices": [DECLINED]})),
        (GEMINI, raw({"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}, "usageMetadata": {}})),
        (CLAUDE, claude("", stop="refusal")),
    ],
)
def test_a_refusal_is_of_one_input(server, connect, monkeypatch, name, refusal):
    monkeypatch.setattr("likeness.core.llm.exchange.MOST_UNUSABLE_IN_A_ROW", 1)
    server.respond = lambda request: refusal
    model = connect(name)
    for _ in range(2):
        with pytest.raises(Refused):
            model.say(prompt())
    assert len(server.requests) == 2


@pytest.mark.parametrize(
    ("status", "error"),
    [
        (400, "Trying to keep the first 5200 tokens. However, the model is loaded with context length of only 4096"),
        (400, "The number of tokens to keep is greater than the context length (n_keep: 5200>= n_ctx: 4096)."),
        (400, {"message": "the request exceeds the available context size", "n_prompt_tokens": 5200, "n_ctx": 4096}),
        (400, {"message": "This model's maximum context length is 4,096 tokens. However, you requested 5200"}),
        (400, {"message": "prompt is too long: 5200 tokens > 4096 maximum"}),
        (400, {"message": "The input token count (5200) exceeds the maximum number of tokens allowed (4096)."}),
        (429, {"message": "Request too large on tokens per min (TPM): Limit 4096, Requested 5200."}),
    ],
)
def test_an_overflow_teaches_the_size_of_the_context(server, connect, status, error):
    server.script(raw({"error": error}, status))
    model = connect(model_size="large")
    with pytest.raises(TooLong):
        model.say(prompt("word " * 4000))
    assert (model.context_tokens, len(server.requests)) == (4096, 1)


def test_an_overflow_that_names_no_size_rules_that_prompt_out(server, connect):
    server.respond = lambda request: raw({"error": "Context size has been exceeded."}, 400)
    model, long = connect(model_size="large"), prompt("word " * 4000)
    with pytest.raises(TooLong):
        model.say(long)
    assert (model.fits(long), model.fits(prompt("word " * 2000))) == (False, True)


def test_a_prompt_that_ollama_trims_under_the_openai_protocol_is_noticed(server, connect):
    server.script(Say("half an answer", prompt_tokens=4096))
    model = connect(model_size="large")
    with pytest.raises(TooLong):
        model.say(prompt("word " * 4000))
    assert model.context_tokens == 4096


@pytest.mark.parametrize(
    "complaint",
    ["max_tokens is too large: 4600. This model supports at most 2048", "The maximum context length is 2048 tokens"],
)
def test_room_for_thinking_gives_way_to_the_servers_limits(server, connect, complaint):
    server.respond = lambda request: Fail(400, complaint) if limit_of(request) > 2048 else "fine"
    model = connect(model_size="large")
    assert [model.say(prompt(text)) for text in "ab"] == ["fine", "fine"]
    assert len(server.requests) == 3


@pytest.mark.parametrize("streams", [False, True])
@pytest.mark.parametrize(
    ("name", "size", "thought", "shown"),
    [
        (OPENAI, "small", 600, True),
        (OPENAI, "small", 600, False),
        (OPENAI, "large", 9000, False),
        (OLLAMA, "small", 600, True),
    ],
)
def test_a_model_that_thinks_is_given_the_room_from_then_on(server, connect, name, size, thought, shown, streams):
    def respond(request):
        if limit_of(request) <= thought:
            return Say("<think> hmm" if shown else "", finish="length", completion_tokens=limit_of(request))
        return Say("<think> hmm </think> " * shown + "Two hives.", completion_tokens=thought + 3)

    server.respond = respond
    model = connect(name, model_size=size)
    for text in "ab":
        assert "".join((model.stream if streams else model.say)(prompt(text, max_tokens=40))) == "Two hives."
    assert (model.usage.calls <= 3, model.usage.unusable) == (True, 0)
    assert len(server.requests) == model.usage.calls + (streams and name == OLLAMA)  # That stream is dropped at once.


def test_thinking_without_end_is_given_up(server, connect):
    server.respond = lambda request: Say("", finish="length", completion_tokens=limit_of(request))
    with pytest.raises(CutOff):
        connect().say(prompt(max_tokens=40))
    assert [limit_of(request) - 40 for request in server.requests] == [0, 4000, 16_000, 32_000]


def test_a_small_model_that_rambles_gets_no_more_room(server, connect):
    server.script(Say("and so on " * 10, finish="length"), "and so on " * 100)
    model = connect()
    with pytest.raises(CutOff):
        model.say(prompt(max_tokens=30))
    shown = []
    with pytest.raises(CutOff):
        shown.extend(model.stream(prompt(max_tokens=30)))
    assert (limit_of(server.requests[0]), len(server.requests)) == (30, 2)
    assert 100 < len("".join(shown)) < 300


@pytest.mark.parametrize(("family", "calls"), [("gptoss", 1), ("another", 2)])
def test_an_ollama_model_that_cannot_stop_thinking_thinks_little(server, connect, family, calls):
    server.models.append({"name": "mine", "details": {"family": family}, "capabilities": ["thinking"]})
    server.respond = lambda request: {"text": "fine"} if request.body["think"] == "low" else ""
    assert connect("ollama_chat/mine").ask(prompt(), Fact).text == "fine"
    assert len(server.requests) == calls
    assert server.requests[-1].body["options"]["num_ctx"] > limit_of(server.requests[-1]) > 4000


@pytest.mark.parametrize(
    ("name", "calls"),
    [("openai/claude-opus-4-7", 2), ("openrouter/anthropic/claude-opus-4.7", 2), ("openai/unheard-of", 3)],
)
def test_a_model_that_takes_no_temperature_gets_none(server, connect, name, calls):
    refusal = Fail(400, "`temperature` is deprecated for this model.")
    server.respond = lambda request: refusal if "temperature" in request.body else "fine"
    model = connect(name)
    assert [model.say(prompt(text)) for text in "ab"] == ["fine", "fine"]
    assert len(server.requests) == calls


def test_a_cut_reply_gives_its_finished_items_also_from_the_cache(server, connect, name, dataset):
    server.script(Say('{"notes": [{"text": "a"}, {"text": "b", "top', finish="length"))
    for _ in range(2):
        with connect(name, dataset).calls() as calls:
            call = calls.ask(prompt(), Notes, partial=True)
            assert (call.result(), call.is_cut) == (Notes(notes=[Noted(text="a")]), True)
    assert len(server.requests) == 1


def test_wherever_a_reply_is_cut_it_gives_only_whole_items():
    whole = Notes(notes=[Noted(text='a "]}, \\', topic="health"), Noted(text="é", topic="money")], names=["Al", "Bo"])
    text, counts = "```json\n" + whole.model_dump_json(indent=1), []
    for end in range(len(text)):
        try:
            answer = read_items(text[:end], Notes, is_cut=True)
        except CutOff:
            counts.append(0)
            continue
        notes, names = answer.value.notes, answer.value.names
        assert (answer.is_cut, notes, names) == (True, whole.notes[: len(notes)], whole.names[: len(names)])
        assert ("names" in answer.value.model_fields_set) == ('"names": [' in text[:end])
        counts.append(len(notes) + len(names))
    assert (counts, set(counts)) == (sorted(counts), {0, 1, 2, 3, 4})


def test_json_that_is_whole_but_broken_is_not_taken_for_cut():
    with pytest.raises(UnusableReply, match="broken"):
        read_items('{"notes": [{"text": "a"}, {"text": b}]}', Notes)


@pytest.mark.parametrize(
    "line", ["I moved to Leeds. ", "Ich bin Krankenpflegerin. ", "我搬到了杭州。", "Я медсестра. "]
)
def test_the_estimate_counts_what_is_sent_in_any_language_with_the_schema(server, connect, line):
    server.respond = lambda request: Say({"notes": []}, prompt_tokens=measure_tokens(request.text))
    model, asked = connect(PRICED), prompt(line * 30, schema=Notes)
    estimate = model.estimate([asked])
    model.ask(asked, Notes)
    assert estimate.input_tokens == pytest.approx(model.usage.input_tokens, rel=0.06)


def test_the_likely_time_follows_the_calls_at_once(server, connect):
    prompts = [prompt(str(number), expected_tokens=500) for number in range(16)]
    alone, together = (connect(PRICED, parallel_calls=count).estimate(prompts) for count in (1, 8))
    assert alone.seconds == pytest.approx(8 * together.seconds)
    assert (str(alone).endswith("roughly 2 minutes"), str(together).endswith("under a minute")) == (True, True)
