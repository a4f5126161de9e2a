"""The second step of set-up, and the whole of it in a terminal."""

import io
import tempfile

import pytest

from likeness.cli.model_guide import guide
from likeness.core.base.progress import finish
from likeness.core.base.settings import config_path, load_settings, save_settings
from likeness.core.llm.estimate import Pace
from likeness.core.usecases.model_trial import TrialReading, forecast
from support.command import likeness
from support.datasets import chat, make_dataset
from support.model_server import PRICED, Fail
from support.model_setup import GOOD_FACTS, pretend_machine, pulled
from support.strong_model import StrongModel, fact

LARGE = "ollama_chat/large:27b"


@pytest.fixture(autouse=True)
def _one_server(server, monkeypatch):
    server.models, server.respond = [pulled("large:27b", "27B", 9), pulled("tiny:1b", "1B")], StrongModel(GOOD_FACTS)
    pretend_machine(monkeypatch, server)


def own_dataset():
    return make_dataset(chat("Ben: any news?", "Ada: I keep bees on the roof in Zanzibar"))


def tried(server, model=LARGE, *flags, code=0):
    return likeness("model", "try", "--model", model, "--api-base", server.api_base(model), *flags, code=code)


def test_a_hosted_model_is_tried_after_a_yes_and_hears_nothing_of_the_dataset(server, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    own_dataset()
    assert "--yes" in tried(server, PRICED, code=1).err
    assert not server.requests

    trial = tried(server, PRICED, "--yes", "--json").json
    assert {fact["text"] for fact in trial["facts"] if fact["is_expected"]} == {row["text"] for row in GOOD_FACTS}
    assert (trial["is_good"], trial["missed"]) == (True, [])
    assert 0 < trial["cost"] < 0.01
    expected = likeness("wiki", "build", "--estimate", "--json", "--model", PRICED, "--api-base", server.api_base())
    assert trial["forecast"]["cost"] == expected.json["estimate"]["cost"] > 0
    assert "Nettlewick" in server.sent
    assert not any(word in server.sent for word in ("Zanzibar", "Ada"))
    assert not list(tmp_path.glob("likeness-trial-*"))
    assert not config_path().exists()


def test_a_joke_taken_for_a_fact_and_what_was_missed_are_named(server):
    joke = fact("astronaut", "Wren plans to be an astronaut.", "plan")
    server.respond = StrongModel([*GOOD_FACTS[:4], joke, fact("practise most nights", "Wren practises most nights.")])
    lines = tried(server, code=1).out.splitlines()
    assert "wrong   Wren plans to be an astronaut. (that was a joke)" in lines
    assert "also    Wren practises most nights." in lines
    assert "missed  Wren plays the cello." in lines
    assert lines[-1].startswith("It found 4 of the 5 expected facts and made 1 mistake")


def test_nonsense_a_refused_key_and_a_tiny_model_are_told_apart(server):
    server.respond = lambda _: "words"
    assert "Nothing usable came back" in tried(server, code=1).out
    assert "too small to help" in tried(server, "ollama_chat/tiny:1b", code=1).out
    assert {request.body["model"] for request in server.requests} == {"large:27b"}
    server.respond = lambda _: Fail(401)
    assert "missing or was refused" in tried(server, code=1).err


def test_the_time_follows_the_trials_speed_and_the_calls_at_once(server):
    dataset = own_dataset()

    def at(pace, **settings):
        trial = TrialReading(LARGE, "", pace=pace)
        return finish(forecast(dataset, server.settings(LARGE, **settings), trial))

    one = at(Pace(100, 10, delay=0))
    assert one.seconds == pytest.approx(one.input_tokens / 100 + one.output_tokens / 10, abs=0.1)
    two = at(Pace(50, 5, delay=0), parallel_calls=2)
    assert two.seconds == pytest.approx(one.seconds, abs=0.1)
    assert "2 at once" in str(two)


def test_the_guide_tries_until_one_is_kept(server, monkeypatch, capsys):
    save_settings(model="agent", context_tokens=999)
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(["9", "nonsense", "", "tiny:1b", "", "r", "", "", ""])))
    guide(None)
    out, err = capsys.readouterr()
    assert all(words in err for words in ("from 1 to 4", "not a model name", "likeness wiki build"))
    assert out.index("too small to help with reading") < out.index("That is a good reading")
    saved = load_settings()
    assert (saved.model, saved.api_base, saved.context_tokens) == (LARGE, server.url, None)


def test_a_build_with_no_model_points_to_set_up_when_it_adds_something():
    own_dataset()
    assert "`likeness model`" in likeness("wiki", "build").err
    assert "`likeness model`" not in likeness("wiki", "build").err
