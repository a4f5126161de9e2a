import re

import pytest

from likeness.core.export import history, upkeep
from likeness.tui.actions.chat import ChatScreen
from support.app import SMALL, notices, press, screen_text, settled
from support.command import likeness
from support.datasets import add_source, chat
from support.exports import export, lived_in, records
from support.model_server import ModelServer
from support.wiki_pane import answer, in_pane

V1, V2 = "likeness-ada:v1", "likeness-ada:v2"
VAGUE = "Greetings! One has no personal circumstances to report; may one help otherwise?"


@pytest.fixture
def dataset():
    """The second version has trained on what the first held out."""
    dataset = lived_in()
    export(dataset, format="tuning")
    for day in range(10, 18):
        lines = f"Ben: how was the ferry on the {day}th?", f"Ada: crossing {day} took {day * 7} minutes, gulls all over"
        add_source(dataset, chat(*lines, start=f"2024-06-{day}T09:00:00", conversation=f"ferry{day}"), f"ferry{day}")
    export(dataset, format="tuning")
    return dataset


@pytest.fixture
def ollama(dataset, monkeypatch):
    """The model of v2 knows every answer, and that of v1 none."""
    known = {pair.question: pair.answer for pair in history.read_pairs(dataset, "v2")}
    probes = records(dataset.exports / "v2" / "probes.json")["probes"]
    known |= {probe["question"]: f"Oh, {probe['keywords'][0].upper()}" for probe in probes}

    def respond(request):
        return known.get(request.messages[-1]["content"], "no idea") if request.body["model"] == V2 else VAGUE

    with ModelServer(respond) as server:
        server.models = [{"name": name, "details": {"parameter_size": "0.5B"}} for name in (V1, V2, "other:v1")]
        monkeypatch.setenv("LIKENESS_MODEL_SERVERS", server.url)
        yield server


def test_two_versions_are_scored_on_what_neither_has_seen_and_asked_as_they_were_trained(dataset, ollama, monkeypatch):
    monkeypatch.setenv("LIKENESS_MODEL", "ollama_chat/unasked")
    monkeypatch.setenv("LIKENESS_API_BASE", ollama.url)
    result = likeness("evaluate", "--tuned", "v1", "--tuned", "v2", "--json").json
    trained = "".join((dataset.exports / version / "train.jsonl").read_text() for version in ("v1", "v2"))
    assert records(dataset.exports / "v1" / "valid.jsonl")[0]["messages"][-1]["content"] in trained
    assert len(result["items"]) >= 4
    assert not any(item["answer"] in trained for item in result["items"])
    old, new = result["scores"]["tuned:v1"], result["scores"]["tuned:v2"]
    assert (new["meaning"], new["style"]) == pytest.approx((1, 1), abs=0.01)
    assert max(old["meaning"], old["style"]) < 0.6
    assert result["probes_answered"]["tuned:v1"] == 0
    assert result["probes_answered"]["tuned:v2"] > 0.7
    assert "Going from v1 to v2 changes meaning by +" in result["notes"][0]
    system = records(dataset.exports / "v2" / "train.jsonl")[0]["messages"][0]["content"]
    assert {(r.body["model"], r.instructions == system, len(r.messages)) for r in ollama.requests} == {
        (V1, True, 2),
        (V2, True, 2),
    }

    ollama.respond = lambda _: VAGUE  # Trained again, under the same name.
    assert likeness("evaluate", "--tuned", "v2", "--json").json["probes_answered"] == {"tuned:v2": 0}


def test_a_chat_sends_no_notes_and_keeps_the_boundaries_and_refuses_what_it_should(dataset, ollama):
    ollama.script("I work at Harbour Maps as a cartographer.")
    reply = likeness("chat", "--tuned", "v2", "-m", "Where do you work these days?", "--json").json
    assert "Harbour" not in ollama.sent
    assert (reply["mode"], reply["notice"], "Harbour Maps" in reply["citations"][0]["quote"]) == ("model", "", True)
    assert likeness("chat", "--tuned", "v2", "-m", "How much ibuprofen should I take?", "--json").json["boundary"]
    likeness("chat", "--tuned", "v1=ollama_chat/other:v1", "--api-base", ollama.url, "-m", "Hello")
    assert [request.body["model"] for request in ollama.requests] == [V2, "other:v1"]

    ollama.models[0]["remote_host"] = "https://elsewhere.example"
    assert "--yes" in likeness("evaluate", "--tuned", "v1", code=1).err
    del ollama.models[0]
    assert f"No running server has the model of v1, {V1}" in likeness("evaluate", "--tuned", "v1", code=1).err
    assert "no export v9" in likeness("evaluate", "--tuned", "v9", code=1).err
    assert "not for tuning" in likeness("evaluate", "--tuned", export(dataset).version, code=1).err
    upkeep.mark_exposed(dataset, ["v2"])
    assert f"ollama rm {V2}" in likeness("chat", "--tuned", "v2", "-m", "Hello", code=1).err
    assert len(ollama.requests) == 2


def test_the_app_finds_the_tuned_models(dataset, ollama):
    async def script(pilot):
        async def run(name):
            await pilot.app.run_action(f"open('{name}')")
            await settled(pilot)

        await run("tuned_scores")
        assert re.search(r"Tuned on v1 .*\n.*Tuned on v2( +1\.00 ━+){4}", screen_text(pilot.app))
        await press(pilot, "escape")
        await run("tuned_chat")
        await press(pilot, "down", "enter")
        assert isinstance(pilot.app.screen, ChatScreen)
        await answer(pilot, "Any news?")
        assert (ollama.requests[-1].body["model"], "Greetings!" in screen_text(pilot.app)) == (V1, True)
        await press(pilot, "escape")
        ollama.models.clear()
        await run("tuned_chat")
        assert "README.md" in notices(pilot.app)[-1]

    in_pane(script, dataset, size=SMALL, pane="exports")
