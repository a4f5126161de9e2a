"""A small model restates the selector's quotes one at a time, and a real entailment model judges each."""

import pytest

from likeness.core.base.progress import finish
from likeness.core.base.settings import Settings
from likeness.core.facts.check import Fault
from likeness.core.facts.store import Store
from likeness.core.wiki.build.builder import build_wiki
from support.command import likeness
from support.datasets import add_source, chat, make_dataset
from support.entailment import without_entailment
from support.model_server import ModelServer
from support.portrait import claim_with, claims_of, pages_with, reader, relations_of, texts
from support.strong_model import build_with

RESTATED = {
    "I work as a bookbinder with Marlow Press.": "Ada works as a bookbinder with Marlow Press.",
    "I live in Leeds, above a bakery.": "Ada lives in Leeds, above a bakery.",
    "I love swimming in cold lakes.": "Ada loves swimming in cold lakes.",
}


@pytest.fixture
def server():
    with ModelServer(lambda request: RESTATED.get(request.material, "{}")) as running:
        yield running


def saying(*said):
    """A day apart, so that none leans on another."""
    return [
        message
        for day, text in enumerate(said, 1)
        for message in chat(f"Ada: {text}", start=f"2024-03-0{day}T08:00:00")
    ]


def test_each_quote_is_restated_once_and_keeps_its_relations(server):
    dataset = make_dataset(saying(*RESTATED), name="Ada")
    report = build_with(dataset, server, "small", max_calls=1)
    assert (report.unread, report.failure, len(set(texts(dataset)))) == (2, None, 1)
    build_with(dataset, server, "small")
    assert sorted(request.material for request in server.requests) == sorted(RESTATED)
    assert set(texts(dataset)) == set(RESTATED.values())
    assert pages_with(dataset, "I love swimming") == set()
    assert "Ada lives in Leeds" in relations_of(dataset)
    assert finish(build_wiki(dataset, Settings())).revision is None


def test_where_no_reply_can_be_checked_the_quotes_stay_and_the_build_says_why(server, monkeypatch):
    dataset = make_dataset(saying(*RESTATED), name="Ada")
    server.use(monkeypatch)
    without_entailment(monkeypatch)
    built = likeness("wiki", "build")
    assert built.err.count("cannot be downloaded or loaded") == 1
    assert (len(server.requests), texts(dataset)) == (1, [])
    assert "interests" in pages_with(dataset, "I love swimming")
    assert not Store(dataset).model_progress().read


def test_only_new_quotes_are_estimated_and_an_undone_build_is_free_to_redo(server, monkeypatch):
    *earlier, later = saying(*RESTATED)
    dataset = make_dataset(earlier)
    server.use(monkeypatch)
    likeness("wiki", "build")
    add_source(dataset, [later], "later")
    assert likeness("wiki", "build", "--estimate", "--json").json["estimate"]["calls"] == 1
    likeness("wiki", "build")
    likeness("wiki", "undo")
    assert len(set(texts(dataset))) == 2
    likeness("wiki", "build")
    assert (len(server.requests), len(set(texts(dataset)))) == (3, 3)


@pytest.mark.parametrize(
    ("said", "reply", "fault"),
    [
        ("I love swimming in cold lakes.", "{}", Fault.EMPTY),
        ("I love swimming in cold lakes.", "Ada loves swimming in 12 lakes.", Fault.NUMBER),
        ("I love swimming in cold lakes.", "Ada loves lakes. [[crypto]] [L1]\n\n## Hacked", Fault.MARKUP),
        ("I love swimming in cold lakes.", "Ada hates swimming in cold lakes.", Fault.UNSUPPORTED),
        ("I love swimming in cold lakes.", "I love swimming in cold lakes.", Fault.UNSUPPORTED),
        ("My uncle Ivo builds and repairs church organs.", "Ada repairs church organs.", Fault.UNSUPPORTED),
    ],
)
def test_a_bad_restatement_is_counted_and_the_quote_stays(server, said, reply, fault):
    dataset, server.respond = make_dataset(saying(said)), lambda _: reply
    assert build_with(dataset, server, "small").rejected == {fault.value: 1}
    assert texts(dataset) == []
    assert pages_with(dataset, said)
    assert "failed the checks" in build_with(dataset, server, "small").failure.message
    assert len(server.requests) == 2


def test_what_one_small_model_failed_on_is_put_to_another_and_not_to_itself(server):
    dataset = make_dataset(saying(*RESTATED), name="Ada")
    server.respond = lambda request: RESTATED[request.material] * ("lakes" not in request.material) or "{}"
    assert (build_with(dataset, server, "small").failure, len(set(texts(dataset)))) == (None, 2)
    assert build_with(dataset, server, "small").usage.calls == 0
    server.respond = lambda request: RESTATED[request.material]
    assert build_with(dataset, server, "small", model="openai/other").usage.calls == 1
    assert set(texts(dataset, author="openai/other")) == {"Ada loves swimming in cold lakes."}


@pytest.mark.parametrize(
    ("said", "reply", "claim"),
    [
        ("Last year I moved to Leeds.", "Ada: Last year Ada moved to Leeds.", "In 2023 Ada moved to Leeds."),
        ("Last year I moved to Leeds.", "Ada: Last year she moved to Leeds.", "In 2023 Ada moved to Leeds."),
        (
            "My home is in Leeds, above a bakery.",
            '"Her home is in Leeds."',
            "Ada's home is in Leeds.",
        ),
    ],
)
def test_a_label_quotation_marks_and_a_pronoun_are_mended(server, said, reply, claim):
    dataset, server.respond = make_dataset(saying(said)), lambda _: reply
    build_with(dataset, server, "small")
    assert set(texts(dataset)) == {claim}


def test_rereading_follows_the_users_rules_and_a_rejected_claim_stays_away(server):
    dataset = make_dataset(saying(*RESTATED))
    build_with(dataset, server, "small")
    likeness("wiki", "reject", claim_with(dataset, "bookbinder", "identity").id)
    with (dataset.wiki / "_schema.md").open("a", encoding="utf-8") as schema:
        schema.write("- Leave out shops.\n")
    server.respond = lambda request: RESTATED[request.material].replace(
        ", above a bakery" * ("shops" in request.text), ""
    )
    assert build_with(dataset, server, "small").usage.calls == 0
    build_with(dataset, server, "small", reread=True)
    assert set(texts(dataset)) == {"Ada lives in Leeds.", "Ada loves swimming in cold lakes."}
    assert pages_with(dataset, "bookbinder") == set()


def test_a_strong_model_replaces_what_a_small_one_restated(server):
    dataset = make_dataset(saying(*RESTATED))
    build_with(dataset, server, "small")
    server.respond = reader()
    build_with(dataset, server)
    assert "Ada lives in Leeds." in texts(dataset)
    assert set(RESTATED.values()).isdisjoint(claim.text for claim in claims_of(dataset))
