"""Nothing is paid for twice or without consent, however a run ends."""

import shutil
from contextlib import closing

import pytest

from likeness.core.base.progress import finish
from likeness.core.facts.check import Fault
from likeness.core.llm.model import open_model
from likeness.core.wiki.build.builder import estimate, propose
from support.command import likeness
from support.crashes import Killed, dying_at
from support.datasets import add_source, chat, make_dataset
from support.journeys import dataset_with, ingest, whatsapp
from support.model_server import CLOUD, Fail
from support.portrait import AUTUMN, INTRODUCTION, LAKES, SPRING, add_autumn, claims_of, reader, relations_of, texts
from support.strong_model import build_with, fact, steps

NARROW = {"context_tokens": 5_000}


def in_several_stretches(slug):
    filler = [
        f"{'Ada' if n % 2 else 'Ben'}: see you at {n} " + "and then we can have a look at it " * 7 for n in range(12)
    ]
    dataset = make_dataset([*chat(*SPRING), *chat(*filler, start="2024-05-01T08:00:00")], slug=slug)
    add_autumn(dataset)
    return dataset


def expected_calls(dataset, server, **options):
    settings = server.settings(model_size="large", **options)
    return finish(estimate(dataset, settings, open_model(settings, dataset))).calls


def outcome(dataset, server):
    return sorted(texts(dataset)), sorted(relations_of(dataset)), steps(server)


@pytest.fixture
def unbroken(server):
    """What comes of a build that nothing stops."""
    build_with(dataset := in_several_stretches("unbroken"), server, **NARROW)
    found = outcome(dataset, server)
    assert found[2].count("read") > 1
    assert "Ada is a lake swimmer." in found[0]
    server.requests.clear()
    return found


def test_one_call_at_a_time_ends_as_one_build_does_and_no_estimate_is_too_low(server, unbroken):
    dataset, total = in_several_stretches("ada"), len(unbroken[2])
    for made in range(total):
        assert expected_calls(dataset, server, **NARROW) >= total - made
        report = build_with(dataset, server, max_calls=1, yes=True, **NARROW)
        assert (report.usage.calls, report.failure, bool(report.unread)) == (1, None, made < total - 1)
    assert outcome(dataset, server) == unbroken
    assert expected_calls(dataset, server, **NARROW) == 0


def test_a_build_that_is_stopped_at_any_step_goes_on(server, unbroken):
    dataset, settings = in_several_stretches("ada"), server.settings(model_size="large", **NARROW)
    for _ in unbroken[2]:
        made = len(server.requests)
        with closing(propose(dataset, settings, open_model(settings, dataset))) as work:
            next((step for step in work if len(server.requests) > made), None)
    build_with(dataset, server, **NARROW)
    assert outcome(dataset, server) == unbroken


def test_a_kill_between_any_two_writes_loses_nothing_that_was_paid_for(server, unbroken):
    for writes in range(30):
        dataset = in_several_stretches(f"d{writes}")
        try:
            with dying_at(writes, of=lambda path: path.parent.name == "kept" or path.name == "model.json"):
                build_with(dataset, server, **NARROW)
            break
        except Killed:
            build_with(dataset, server, **NARROW)
        assert outcome(dataset, server) == unbroken
        server.requests.clear()
    assert 4 < writes < 29


def test_a_rereading_that_is_stopped_goes_on(server):
    build_with(dataset := in_several_stretches("ada"), server, **NARROW)
    total = steps(server).count("read")
    with (dataset.wiki / "_schema.md").open("a", encoding="utf-8") as schema:
        schema.write("- Use other words.\n")
    server.respond.facts[0] |= {"text": "Ada is a bookbinder."}
    assert expected_calls(dataset, server, **NARROW) > 0
    for limit in (2, 4, None):
        build_with(dataset, server, max_calls=limit, reread=True, yes=True, **NARROW)
    assert steps(server).count("read") == 2 * total
    assert "Ada is a bookbinder." in texts(dataset)


def test_a_second_build_an_undone_one_and_a_new_index_are_free_even_without_the_cache(ada, server):
    build_with(ada, server)
    before = texts(ada)
    shutil.rmtree(ada.cache)
    assert build_with(ada, server).revision is None
    likeness("wiki", "undo")
    assert texts(ada) == []
    shutil.rmtree(ada.palace)
    likeness("kg", "rebuild")
    build_with(ada, server)
    assert (texts(ada), len(server.requests)) == (before, 4)


def test_of_a_longer_export_only_the_new_lines_are_read(server, tmp_path):
    dataset = dataset_with(tmp_path, SPRING)
    build_with(dataset, server)
    ingest(whatsapp(tmp_path / "chat.txt", [*SPRING, *AUTUMN]))
    build_with(dataset, server)
    assert steps(server).count("read") == 2
    assert "live in Hexham" in server.requests[4].material
    assert "I work as a bookbinder" not in server.requests[4].material
    assert [len(claim.citations) for claim in claims_of(dataset, "interests") if "lake" in claim.text] == [2]


def test_the_command_estimates_asks_masks_and_keeps_work_when_the_model_fails(ada, server, monkeypatch):
    add_source(ada, chat("Ada: write to me at ada.q@example.org", start="2024-04-01T08:00:00"), "more")
    server.use(monkeypatch, CLOUD, model_size="large")
    assert "--yes" in likeness("wiki", "build", code=1).err
    assert "--yes" in likeness("kg", "extend", code=1).err
    assert likeness("wiki", "build", "--estimate", "--json").json["estimate"]["calls"] >= 4
    assert not server.requests
    server.respond = lambda request: reader()(request) if len(server.requests) < 3 else Fail(401)
    assert likeness("wiki", "build", "--yes", "--json", code=1).json["stopped"]
    assert LAKES in texts(ada, author=CLOUD)
    server.respond = reader()
    assert "--yes" in likeness("wiki", "build", code=1).err
    assert "Added" in likeness("wiki", "build", "--yes").out
    assert texts(ada, "overview", CLOUD)[0] == INTRODUCTION
    assert "up to date" in likeness("wiki", "build").out
    assert "[EMAIL]" in server.sent
    assert "ada.q" not in server.sent


def test_extending_the_graph_is_the_builds_own_reading(ada, server, monkeypatch):
    assert "No model is set" in likeness("kg", "extend", code=1).err
    server.use(monkeypatch, model_size="large")
    server.respond.facts += [
        fact("keep bees", "Ada keeps bees."),
        fact("collect pencils", "Ada bought a factory's pencils.", "event", since="2023"),
    ]
    likeness("kg")
    known = {relation.id for relation in relations_of(ada).values()}
    assert likeness("kg", "extend", "--max-calls", "1", "--json").json["stopped"]
    report = likeness("kg", "extend", "--json").json
    new = {relation.id for relation in relations_of(ada).values()} - known
    assert report.pop("reading")["left"] == 0
    assert report == {
        "messages": len(SPRING),
        "new_relations": len(new),
        "new_events": 1,
        "unusable": 0,
        "awaiting": 0,
        "rejected": {Fault.OTHER_SPEAKER.value: 1},
        "stopped": "",
        "next_step": "",
    }
    assert "has read all 8 messages already" in likeness("kg", "extend").out
    assert texts(ada) == []
    likeness("wiki", "build")
    assert steps(server) == ["read", "check", "write", "check"]
