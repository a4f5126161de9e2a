import re

import pytest

from likeness.core.export.exporter import estimate_export
from likeness.core.export.history import read_pairs
from likeness.core.export.options import ExportOptions
from likeness.core.llm.model import Budget, ModelUnavailable, open_model
from support.command import likeness
from support.datasets import add_source, chat, make_dataset, note
from support.exports import CARD, LIFE, export
from support.model_server import CLOUD, OPENAI, Fail, ModelServer
from support.strong_model import StrongModel, build_with, fact
from support.topics import judge

GOOD = [
    ("What's your line of work?", "I'm a cartographer at Harbour Maps."),
    ("What do you draw all day?", "Mostly coastal charts, for Harbour Maps."),
]
INEXACT = [
    ("How long have you worked?", "I have been a cartographer at Harbour Maps for 12 years."),
    ("What is your trade?", "I am a cartographer [L1:chat]."),
]
UNTRUE = [
    ("Who employs you?", "I work at Ordnance Survey as a cartographer."),
    ("Where is your desk?", "I don't work at Harbour Maps as a cartographer."),
]
FOG = "Fog came up the estuary before dawn, thick enough to hide both banks and every buoy."


@pytest.fixture
def server():
    with ModelServer() as running:
        yield running


@pytest.fixture
def dataset():
    made = make_dataset(chat(*LIFE))
    export(made)
    return made


def proposing(pairs, about="cartographer"):
    """It declines every item but one, and its check passes all but the untrue."""

    def respond(request):
        rows = {int(number): row for number, row in re.findall(r"(?m)^(\d+) (.*)", request.material)}
        if request.schema["title"] == "SoundPairs":
            return {"sound": [n for n, row in rows.items() if not any(answer in row for _, answer in UNTRUE)]}
        items = [number for number, row in rows.items() if about in row]
        return {"pairs": [{"item": item, "question": q, "answer": a} for item in items for q, a in pairs]}

    return respond


def by_model(dataset):
    return [(pair.question, pair.answer) for pair in read_pairs(dataset) if pair.question_by == OPENAI]


def test_a_strong_model_writes_several_pairs_that_are_paid_for_once(server, dataset):
    server.respond = proposing(GOOD)
    settings = server.settings(model_size="large")
    estimate = estimate_export(dataset, ExportOptions(), open_model(settings, dataset))
    first = export(dataset, open_model(settings, dataset))
    assert sorted(by_model(dataset)) == sorted(GOOD)
    assert f"| {OPENAI} | 2 | 2 |" in (first.path / "DATA_CARD.md").read_text(encoding="utf-8")
    assert export(dataset, open_model(settings, dataset)).export_hash == first.export_hash
    assert len(server.requests) == estimate.calls
    assert CARD not in server.sent
    assert estimate_export(dataset, ExportOptions(), open_model(settings, dataset)).calls == 0
    assert [request.schema["title"] for request in server.requests].count("SoundPairs") == 1
    assert first.left_out["declined by the model"] >= 2
    assert "Persuasion" not in (first.path / "conversations.jsonl").read_text(encoding="utf-8")


@pytest.mark.parametrize("pairs", [INEXACT, UNTRUE])
def test_a_pair_that_its_messages_do_not_support_gives_way_to_the_rules(server, dataset, pairs):
    server.respond = proposing(pairs)
    report = export(dataset, open_model(server.settings(model_size="large"), dataset))
    assert by_model(dataset) == []
    assert report.left_out["model's pair failed a check"] == 2
    assert "mostly on coastal charts" in (report.path / "conversations.jsonl").read_text(encoding="utf-8")


def test_a_small_model_only_writes_the_question(server, dataset):
    server.respond = lambda request: 'Sure! Question: "Why did you adopt a dog?" I hope that helps.'
    export(dataset, open_model(server.settings(), dataset))
    ((question, answer),) = by_model(dataset)
    assert question == "Why did you adopt a dog?"
    assert answer.endswith("and she sleeps in the bath.")


@pytest.mark.parametrize("size", ["small", "large"])
def test_a_model_asks_for_a_passage_and_leaves_its_words_alone(server, dataset, size):
    add_source(dataset, [note(FOG, title="2024-05-19")], "diary")
    question, settings = "What was the fog like where you were?", server.settings(model_size=size)
    server.respond = proposing([(question, "Thick.")], "Fog") if size == "large" else lambda request: question
    estimate = estimate_export(judge(dataset), ExportOptions(format="alpaca"), open_model(settings, dataset))
    export(dataset, open_model(settings, dataset), format="alpaca", eval_share=0)
    assert by_model(dataset) == [(question, FOG)]
    assert len(server.requests) == estimate.calls


def test_a_spent_budget_leaves_the_rest_to_the_rules(server, dataset):
    report = export(dataset, open_model(server.settings(), dataset, Budget(max_calls=1)))
    assert len(server.requests) == 1
    assert "limit of 1 model call" in " ".join(report.notes)
    assert "cartographer" in (report.path / "conversations.jsonl").read_text(encoding="utf-8")


def test_a_model_that_cannot_be_used_makes_no_version(server, dataset):
    server.respond = lambda request: Fail(401)
    with pytest.raises(ModelUnavailable):
        export(dataset, open_model(server.settings(), dataset))
    assert [path.name for path in dataset.exports.iterdir()] == ["v1"]


def test_nothing_leaves_the_machine_without_consent(server, dataset, monkeypatch):
    server.use(monkeypatch, CLOUD)
    assert "--yes" in likeness("export", code=1).err
    assert server.requests == []
    likeness("export", "--yes", "--max-calls", 1)
    assert len(server.requests) == 1


def test_a_models_reply_is_never_left_without_its_question_or_put_before_its_own_date(server):
    said = ["Ada: two cats", "Ada: in truro now", "Ada: i was a baker till may"]
    dataset = make_dataset(chat(*said, start="2024-05-20T09:00:00"))
    server.respond = StrongModel(
        [
            fact("two cats", "Ada shares her house with cats.", "pet", questions=["Any pets?"], answer="two cats"),
            fact("in truro", "Ada lives in Truro.", "home", questions=["Where are you based?"], answer="in truro"),
            fact(
                "a baker",
                "Ada was a baker until May 2024.",
                "work",
                until="2024-05",
                questions=["What did you do before?"],
                answer="baking, till may 2024",
            ),
        ]
    )
    build_with(dataset, server)
    profile = (export(dataset).path / "profile.md").read_text(encoding="utf-8")
    assert "I live in Truro." in profile
    assert "Any pets? Two cats." in profile
    assert ("What did you do before?", "Baking, till may 2024.") in by_model(dataset)
