"""Updating a wiki in the app: from messages, and for a research wiki from sources."""

import pytest

from likeness.core.research.scaffold import new_wiki
from likeness.tui.actions.ask import AnswerDialog, ask
from likeness.tui.wiki.changes import Changes
from likeness.tui.wiki.passage import Passage
from support.app import notices, press, screen_text, settled
from support.command import likeness
from support.datasets import chat, make_dataset
from support.model_server import CLOUD, OPENAI, ModelServer
from support.portrait import SPRING, pages_with, reader
from support.strong_model import steps
from support.wiki_pane import ARTICLE, MESSAGES, answer, in_pane, pane, paste, point_at
from support.wikis import snapshot, wiki_of


@pytest.fixture
def server():
    with ModelServer(reader()) as running:
        yield running


def claims_of(dataset):
    with wiki_of(dataset) as wiki:
        return wiki.claims(candidates=True)


def test_without_a_model_one_key_builds_and_shows_the_wiki():
    ada = make_dataset(MESSAGES)

    async def script(pilot):
        await press(pilot, "1", "b")
        assert pane(pilot).display
        assert notices(pilot.app)[-1].startswith("Added")
        assert pane(pilot).reader.has_focus

    in_pane(script, ada)
    assert any("Harbour Maps" in claim.text for claim in claims_of(ada))


def test_a_models_facts_are_decided_one_by_one_and_their_copies_follow(server, monkeypatch):
    ada = make_dataset(chat(*SPRING))
    server.use(monkeypatch, model_size="large")
    sister, boss, home = "Ada's sister Ines teaches the cello.", "Ada's boss is Gwen.", "Ada lives in Leeds."

    async def decide(pilot, text, key):
        texts = [change.claim.text for change in pilot.app.screen._changes]
        assert texts.count(text) == 1
        await press(pilot, "home", *["down"] * texts.index(text), key)

    async def script(pilot):
        await press(pilot, "b")
        assert isinstance(pilot.app.screen, Changes)
        await press(pilot, "escape")
        assert not claims_of(ada)
        await press(pilot, "b")
        await decide(pilot, boss, "a")
        await decide(pilot, home, "r")
        await decide(pilot, sister, "e")
        await answer(pilot, "In my own words.")
        await press(pilot, "w")

    in_pane(script, ada)
    assert steps(server) == ["read", "check", "write", "check"]
    for _ in range(2):
        assert {(c.page, c.author, c.status) for c in claims_of(ada) if c.text == boss and c.page != "overview"} == {
            (page, OPENAI, "accepted") for page in ("identity", "people/gwen")
        }
        assert pages_with(ada, "Leeds") == pages_with(ada, "cello") == set()
        assert {(c.page, c.author) for c in claims_of(ada) if c.text.startswith("In my own words.")} == {
            (page, "user") for page in ("relationships", "people/ines")
        }
        likeness("wiki", "build", "--model", "none")


def test_another_machine_gets_nothing_unasked_and_no_more_than_the_limit(server, monkeypatch):
    ada = make_dataset(chat(*SPRING))
    server.use(monkeypatch, CLOUD, model_size="large")

    async def script(pilot):
        await press(pilot, "b", "n")
        await press(pilot, "b", "y")
        await answer(pilot, "", "many")
        assert "A limit is a number" in notices(pilot.app)[-1]
        assert not server.requests
        await answer(pilot, "", "2")
        await press(pilot, "w")
        assert "still to make" in notices(pilot.app)[-1]

    in_pane(script, ada)
    assert len(server.requests) == 2


def test_a_source_is_seen_before_it_is_written_and_its_citations_open(tmp_path):
    base = new_wiki(tmp_path / "vault" / "lights", "Lighthouses").base
    (source := tmp_path / "the rock.md").write_text(ARTICLE)
    before = snapshot(base)

    async def script(pilot):
        await press(pilot, "plus")
        await answer(pilot, f"'{source}'")
        assert "main points" in screen_text(pilot.app)
        await press(pilot, "enter")
        assert isinstance(pilot.app.screen, Passage)
        assert snapshot(base) == before
        await press(pilot, "escape", "w")
        assert pane(pilot).page.startswith("summaries/")
        await point_at(pilot, "[1]")
        await press(pilot, "enter")
        assert isinstance(pilot.app.screen, Passage)
        assert pilot.app.screen._quote in ARTICLE
        await press(pilot, "escape", "plus", "tab")
        await paste(pilot, ARTICLE)
        await press(pilot, "ctrl+s")
        assert "has this source already" in notices(pilot.app)[-1]

    in_pane(script, base)


def test_compiling_shows_its_plan_first(tmp_path):
    base = new_wiki(tmp_path / "vault" / "lights", "Lighthouses").base
    (base / "concepts" / "lenses.md").write_text("# Lenses\n\nThey bend light.\n")

    async def script(pilot):
        await press(pilot, "C")
        assert "Renew the index" in screen_text(pilot.app)
        await press(pilot, "n")
        assert "lenses" not in (base / "index.md").read_text()
        await press(pilot, "C", "y", "F", "y")

    in_pane(script, base)
    assert "lenses" in (base / "index.md").read_text()
    assert (base / "concepts" / "lenses.md").read_text().startswith("---")


def test_a_question_shows_what_would_be_sent_and_one_without_evidence_needs_no_consent(server, monkeypatch):
    ada = make_dataset(MESSAGES)
    server.use(monkeypatch, CLOUD, model_size="large")

    async def script(pilot):
        ask(pilot.app, "Who won the 1998 World Cup?")
        await settled(pilot)
        assert isinstance(pilot.app.screen, AnswerDialog)
        await press(pilot, "escape")
        ask(pilot.app, "Who works at Harbour Maps?")
        await settled(pilot)
        assert "The first call would send" in screen_text(pilot.app)
        await press(pilot, "escape")

    in_pane(script, ada)
    assert not server.requests
