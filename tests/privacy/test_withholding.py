"""A disclosure is planted, read by a model and built into the wiki, and only then flagged."""

import json
from pathlib import Path

import pytest
from conftest import move_home

from likeness.core.base.progress import finish
from likeness.core.base.settings import Settings
from likeness.core.embedding.models import ModelUnavailable
from likeness.core.export.formats import FORMATS
from likeness.core.facts.current import private_messages
from likeness.core.llm.model import open_model
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.topic_records import record_judged
from likeness.core.privacy.topics import TopicFlag
from likeness.core.topics import backlog
from likeness.core.usecases import asking
from likeness.core.usecases import topic_review as review
from likeness.core.usecases.flag_decisions import all_of, plan_decision
from likeness.core.usecases.forget import carry_out, prepare_to_forget
from likeness.core.usecases.forget_plan import Target
from likeness.core.usecases.leaving import topics_to_send
from likeness.core.usecases.opening import prepare
from likeness.core.usecases.search import open_search
from likeness.core.usecases.site_publishing import SiteOptions, publish_site
from likeness.core.usecases.stores import rebuild_stores
from likeness.core.wiki.answers.asking import Answer
from likeness.core.wiki.answers.evidence import Evidence
from likeness.core.wiki.claims import cite
from support.agents import in_process
from support.command import likeness
from support.datasets import add_source, chat, make_dataset, note
from support.exports import days_of_talk, everything_in, export, records, trainer_samples
from support.journeys import message_id, visible
from support.model_server import ModelServer
from support.portrait import SPRING, reader
from support.stores import build, copy_of
from support.strong_model import build_with, fact, named, written
from support.topics import decide, judge

TOLD = (
    "Ben: who is helping you through it",
    "Ada: my friend Thessaly drives me to the Quorndon clinic for my sertraline",
    "Ada: I sketch in the waiting room at Quorndon, Thessaly brings the pencils",
    "Ben: so Thessaly knows about the sertraline",
    "Ada: she does, and nobody else",
)
DIARY = "I was born in Hexham and I grew up on a farm there.\n\nI pawned the zither.\n\nI mend clocks on Sundays."
SECRETS = ("thessaly", "quorndon", "sertraline", "zither", "biopsy")
FLAGGED = "Thessaly|zither|lump"


def model():
    usual = reader()
    facts = [
        fact("friend Thessaly", "Ada's friend Thessaly drives her.", "people", named("Thessaly", relation="friend")),
        fact("I sketch", "Ada sketches at Quorndon.", "interest", importance=3),
        fact("pawned the zither", "Ada pawned the zither.", "event"),
        fact("mend clocks", "Ada mends clocks.", "habit"),
    ]
    return reader(
        facts=[*usual.facts, *facts],
        merges=[written("Ada collects pencils and sketches at Quorndon.", "old pencils", "sketches at")],
        overview=[*usual.overview, written("Ada leans on Ines and Thessaly.", "sister Ines", "friend Thessaly")],
        pages=[written("Thessaly is Ada's friend.", "friend Thessaly", name="Thessaly")],
    )


def flag(dataset):
    with Catalog(dataset) as catalog:
        messages = list(catalog.messages())
        for message in messages:
            places = (message.content.find(word) for word in FLAGGED.split("|"))
            spans = [(start, start + 1) for start in places if start >= 0]
            record_judged(catalog, [message], [TopicFlag(message.id, "mind", "persona", 0.6, span=s) for s in spans])


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch, ModelServer() as server:
        move_home(patch, tmp_path_factory.mktemp("planted"))
        dataset = make_dataset([*chat(*SPRING, *TOLD), *days_of_talk(2), note(DIARY, title="Diary")])
        add_source(dataset, [note("They found a lump, and I am frightened.", title="Biopsy")], "biopsy")
        finish(prepare(judge(dataset)))
        server.respond = model()
        build_with(dataset, server, yes=True)
        with Catalog(dataset) as catalog:
            found = [catalog.get(message_id(dataset, words)) for words in ("my sertraline", "cold lakes")]
        evidence = [Evidence("message", own.content, (cite(own, own.content),)) for own in found]
        asking.file_answer(dataset, Answer("When do I take sertraline?", evidence, leading=2, has_evidence=True))
        page = dataset.wiki / "values.md"
        own_lines = 'She once said "the Quorndon clinic for my" to me.\n\nSee [[people/thessaly|a friend]].\n\n'
        page.write_text(page.read_text("utf-8").replace("## Sources", f"{own_lines}## Sources"), "utf-8")
        finish(prepare(dataset))
        export(dataset)
        flag(dataset)
        return dataset


@pytest.fixture
def dataset(planted, home):
    return copy_of(planted, home / "knowledge")


def all_that_an_agent_hears(dataset):
    with in_process(dataset, writable=True) as agent:
        for tool in ("wake_up", "query_graph", "list_events", "lint"):
            agent.call(tool)
        pages = [page["page"] for page in agent.call("list_pages", include_candidates=True)["pages"]]
        for page in (*pages, "_changelog", "_evidence", "_contradictions"):
            agent.call("read_page", page=page, include_candidates=True)
        for source in agent.call("list_sources")["sources"]:
            agent.call("read_source", source=source["source"])
        agent.call("read_citation", id=message_id(dataset, "nobody else"), context=10)
        agent.call("search", query="who drives her to the clinic, and what was pawned", limit=50)
        agent.call("ask", question="Who is my friend?")
        agent.call("find_path", start="Ada", end="Ines")
        agent.call("propose_claims", page="values", claims=[{"quote": "lakes", "citations": [pages[0]]}])
        assert len(agent.tools()) == 13  # A new tool must be called here.
        return agent.heard


def all_that_leaves(dataset, out):
    found = {name: everything_in(export(dataset, format=name).path) for name in FORMATS}
    found["dialogue"] = everything_in(export(dataset, raw="dialogue").path)
    likeness("site", "--output", out, "--offline")
    found |= {"site": everything_in(out), "agent": all_that_an_agent_hears(dataset)}
    return found | {"wake-up": likeness("wake-up").out, "graph": likeness("kg", "--format", "graphml").out}


def told(text):
    return [secret for secret in SECRETS if secret in text.lower()]


def test_a_disclosure_is_in_no_byte_that_leaves_until_it_is_kept(dataset, tmp_path):
    pending = all_that_leaves(dataset, tmp_path / "site")
    assert {way: told(text) for way, text in pending.items() if told(text)} == {}
    assert [way for way, text in pending.items() if "Ines" not in text] == []
    assert all("clocks" in pending[way] for way in ("training", "persona", "site", "agent"))
    decide(dataset, review.on_topic(dataset, "keep", topic="mind"))
    kept = all_that_leaves(dataset, tmp_path / "site")
    assert [way for way, text in kept.items() if "thessaly" not in told(text)] == []
    assert told(kept["training"]) == told(kept["agent"]) == list(SECRETS)


def test_raw_keeps_the_place_and_the_trainer_learns_neither_it_nor_its_reply(dataset):
    report = export(dataset)
    said = [record["content"] for record in records(next((report.path / "raw").iterdir()))]
    assert said[len(SPRING) :][:5] == ["who is helping you through it", "…", "…", "…", "she does, and nobody else"]
    _, train, held = trainer_samples(report.path)
    assert [pair for pair in (*train, *held) if "…" in pair or "nobody else" in pair[1]] == []
    assert report.withheld == 5
    assert report.notes[0].startswith("Withheld 4 messages and paragraphs of 1 document on sensitive topics. Review")


def test_the_owner_sees_it_marked(dataset):
    claims = likeness("wiki", "claims", "--json").json["claims"]
    marked = {claim["text"] for claim in claims if claim["withheld"]}
    assert {claim["text"] for claim in claims if told(claim["text"])} <= marked
    assert {"Ada leans on Ines and Thessaly.", "Ada pawned the zither."} <= marked
    assert "Ada mends clocks." in {claim["text"] for claim in claims} - marked
    with finish(open_search(dataset, Settings(), embed=False)) as search:
        assert len(search.messages("sertraline")) == 2
    assert message_id(dataset, "I sketch") in private_messages(dataset)


def test_an_earlier_export_is_exposed_until_it_is_kept_and_goes_only_with_consent(dataset, tmp_path):
    def states():
        return [row["state"] for row in likeness("export", "--list", "--json").json["exports"]]

    export(dataset)
    assert states() == ["exposed", "current"]
    explained = likeness("export", "--list").err
    assert "exposed: it holds text" in explained
    assert "stale" not in explained
    assert "since been flagged" in likeness("export", "copy", "v1", "--output", tmp_path / "copy", code=1).err
    assert "v1 holds a message" in likeness("doctor").out
    likeness("pii", "rule", "--word", "unheard", "--yes")
    decide(dataset, review.on_topic(dataset, "keep", topic="mind"))
    assert states() == ["current", "stale"]
    redaction = review.on_topic(dataset, "redact", topic="mind")
    assert finish(plan_decision(dataset, redaction)).exports == ["v1"]
    decide(dataset, redaction)
    assert states()[0] == "withdrawn" != states()[1]


def test_a_hosted_model_is_not_sent_what_is_held_back(dataset):
    with ModelServer() as server:
        server.respond = lambda _: json.dumps({"sentences": []})
        hosted = open_model(server.settings(model_size="large"), dataset)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(type(hosted), "is_local", False)
            hosted.allow()
            plan = finish(asking.plan_answer(dataset, "Who drives me to the clinic?", Settings(), rerank=False))
            assert set(topics_to_send(dataset, hosted, plan.message_ids)) == {"mind"}
            for hosted.holds_back in (True, False):
                server.requests.clear()
                finish(asking.answer(plan, hosted))
                assert bool(told(" ".join(request.material for request in server.requests))) != hosted.holds_back


def test_a_drop_takes_only_the_paragraph_even_after_another_is_forgotten():
    dataset = judge(make_dataset([note(f"{DIARY}\n\nThe loan is overdue.")]), money="zither|loan")
    decide(dataset, review.on_topic(dataset, "drop", topic="money"))
    finish(carry_out(dataset, finish(prepare_to_forget(dataset, Target("text", "zither")))))
    finish(rebuild_stores(dataset))
    assert visible(dataset) == [DIARY.replace("I pawned the zither.\n\n", "")]


def test_what_was_never_judged_is_judged_on_its_way_out_or_does_not_leave(monkeypatch, tmp_path):
    def offline(*_, **__):
        raise ModelUnavailable("The model could not be downloaded.")
        yield

    lines = ("Ben: how was the doctor", "Ada: I was diagnosed with depression and I am on sertraline now")
    dataset = make_dataset([*days_of_talk(1), *chat(*lines)])
    with monkeypatch.context() as patch:
        patch.setattr(backlog, "judge_backlog", offline)
        for command in (["export"], ["site", "--output", tmp_path / "site"], ["wake-up"]):
            assert "pii decide keep --unjudged" in likeness(*command, code=1).err
        with in_process(dataset) as agent:
            assert "could not be checked" in agent.refusal("list_sources")
        likeness("pii", "decide", "keep", "--unjudged")
        assert "8 messages had no check" in " ".join(likeness("export", "--json").json["notes"])
    assert "sertraline" not in everything_in(Path(likeness("export", "--json").json["path"]))
    assert [row["state"] for row in likeness("export", "--list", "--json").json["exports"]] == ["exposed", "current"]


def test_a_build_gives_an_overview_that_is_all_withheld_something_that_may_leave(dataset, tmp_path):
    def published():
        notes = finish(publish_site(dataset, tmp_path / "site", SiteOptions(offline=True))).notes
        return " ".join(notes), (tmp_path / "site" / "pages" / "overview.txt").read_text("utf-8")

    decide(dataset, all_of([review.by_hand(dataset, message_id(dataset, words)) for words in ("Leeds", "Ines")]))
    assert "Every line of the overview is withheld" in published()[0]
    build(dataset)
    notes, overview = published()
    assert ("Every line" in notes, "lakes" in overview, "Leeds" in overview) == (False, True, False)
