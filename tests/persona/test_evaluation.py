import json
import re

import pytest

from likeness.core.persona import scores
from likeness.core.persona.withheld import Withheld
from support.command import likeness
from support.exports import lived_in, records

ITEMS = [
    {"question": "Where do you work?", "answer": "I work at Harbour Maps as a cartographer, mostly on coastal charts"},
    {"question": "Any pets?", "answer": "I adopted a greyhound last week and she sleeps in the bath"},
]


@pytest.fixture
def test_set(home):
    path = home / "test.jsonl"
    path.write_text("\n".join(map(json.dumps, ITEMS)), encoding="utf-8")
    return path


def knows_only_as_the_persona(request):
    if "Ada" not in request.instructions:
        return "Greetings! As an assistant, one has no personal circumstances to report; may one help otherwise?"
    return next(item["answer"] for item in ITEMS if item["question"] in request.text)


def test_the_persona_is_scored_beside_the_bare_model(kit, server, test_set):
    server.respond = knows_only_as_the_persona
    found = likeness("evaluate", kit, "--test-set", test_set, "--json").json["scores"]
    assert found["persona"] == pytest.approx({"meaning": 1, "style": 1, "grounding": 1}, abs=0.01)
    assert all(score < 0.5 for score in found["no_persona"].values())
    assert len(server.requests) == 2 * len(ITEMS)


@pytest.mark.parametrize("size", ["small", "large"])
@pytest.mark.parametrize("place", ["kit", "dataset"])
def test_no_answer_reaches_the_model(kit, server, test_set, monkeypatch, size, place):
    server.use(monkeypatch, model_size=size)
    target = [kit] if place == "kit" else ["--slug", lived_in().slug]
    if place == "dataset":
        likeness("wiki", "build", "--model", "none")
    likeness("chat", *target, "-m", "Where do you work?")
    assert "Harbour Maps" in server.sent
    server.requests.clear()
    likeness("evaluate", *target, "--test-set", test_set)
    assert "Any pets?" in server.sent
    assert "Harbour Maps" not in server.sent
    assert "sleeps in the bath" not in server.sent


def test_without_a_test_set_the_latest_conversations_are_held_out(kit):
    from_kit = likeness("evaluate", kit, "--json").json
    assert {item["answer"] for item in from_kit["items"]} <= {
        line["answer"] for line in records(kit / "test-set.jsonl")
    }
    lived_in()
    result = likeness("evaluate", "--slug", "ada", "--json").json
    assert set(result["scores"]) == {"own_words", "unrelated"}
    assert {item["answer"].split()[0] for item in result["items"]} == {"day21", "day22", "day23"}
    recalled = " ".join(item["replies"]["own_words"]["reply"] for item in result["items"])
    assert "day" in recalled
    assert not re.search("day2[123]", recalled)


def test_a_spent_budget_scores_what_both_sides_answered(kit, server, test_set):
    server.respond = knows_only_as_the_persona
    result = likeness("evaluate", kit, "--test-set", test_set, "--max-calls", 3, "--json").json
    assert len(result["items"]) == 1
    assert "limit of 3 model calls" in " ".join(result["notes"])


@pytest.mark.parametrize(
    ("content", "complaint"), [("", "is empty"), ('{"question": "Why?"}', "question and answer"), ("a,b", "Line 1")]
)
def test_a_bad_test_set_is_refused(kit, test_set, content, complaint):
    test_set.write_text(content)
    assert complaint in likeness("evaluate", kit, "--test-set", test_set, code=1).err


def test_a_text_that_shares_a_run_with_an_answer_is_withheld():
    withheld = Withheld(["I adopted a greyhound last week and she sleeps in the bath", "At Harbour Maps"], ["m1"])
    assert withheld("Funny: AND SHE SLEEPS, in the bath!")
    assert withheld("I work at Harbour Maps.")
    assert withheld("Anything", ["m1"])
    assert not withheld("A greyhound sleeps a lot", ["m2"])


def test_repeating_the_question_earns_no_grounding():
    assert scores.grounding("The cello.", "Who plays the cello?", ["Mia plays the cello"]) == 0
    assert scores.grounding("Mia, in Paris.", "Who plays the cello?", ["Mia plays the cello"]) == 0.5


def test_style_knows_small_words_beyond_english_and_gives_nothing_for_having_none():
    real = ["ich weiß das nicht", "aber ich komme nicht"]
    assert scores.style(["ich mag das nicht", "aber ich will nicht"], real) > 0.9
    assert scores.style(["kalter regen fällt heute", "grüne wiesen blühen bald"], real) < 0.8
    assert scores.style(["Я не знаю, что тебе на это ответить! " * 9], ["ну да", "не знаю"]) < 0.2
