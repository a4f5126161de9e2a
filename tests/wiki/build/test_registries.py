"""A relation and a page, each one entry in one file as the guide shows, are seen everywhere."""

import hashlib
import json
import re

import pytest

from likeness.core.base.library import open_dataset
from likeness.core.facts.model.drafting import READ
from likeness.core.facts.relations import RelationType
from likeness.core.wiki.persona_pages import PersonaPage
from support.command import likeness
from support.datasets import chat, make_dataset
from support.graphs import says, told_dataset
from support.portrait import claim_with, claims_of, pages_with
from support.strong_model import StrongModel, fact, named
from support.with_entries import GUIDE, extended_command

CHAT = re.search(r"(?s)<<'END'\n(.*?)END", GUIDE.read_text("utf-8"))[1]
MORE = "2024-03-03T09:05,Ada,my dog Pickle is a rescue greyhound\n2024-03-04T09:06,Ada,my godmother Ruth raised me\n"


@pytest.fixture(scope="module")
def extended():
    with extended_command() as run:
        yield run


def imported(run, folder):
    (folder / "chat.csv").write_text(CHAT + MORE, encoding="utf-8")
    run("init", "--slug", "ada", "--name", "Ada")
    run("ingest", "--source", folder / "chat.csv", "--persona-name", "Ada", "--no-embed")
    run("wiki", "build")
    return open_dataset("ada")


def pairs_of(run):
    run("export", "--wiki-only")
    lines = run("export", "pairs", "--json").splitlines()
    return {pair["question"]: pair["answer"] for pair in map(json.loads, lines)}


@pytest.mark.parametrize("is_new", [True, False])
def test_with_no_model_the_entries_reach_every_view(extended, tmp_path, is_new):
    ada = imported(extended if is_new else likeness, tmp_path)
    if not is_new:
        assert "identity" in pages_with(ada, "get up at six")
        extended("kg", "rebuild")
        extended("wiki", "build")

    assert pages_with(ada, "get up at six") == {"daily-life"}
    assert pages_with(ada, "cooking curries") - {"overview", "interests/cooking-curries"} == {"daily-life"}
    assert claim_with(ada, "Ada volunteers at Oxfam", "interests").section == "Pursuits"
    assert claim_with(ada, "Ruth is Ada's godmother", "relationships").section == "Family and friends"
    assert claim_with(ada, "Pickle is Ada's dog", "pets").section == "Pets"
    assert "relationships" not in pages_with(ada, "Pickle")
    assert "[[daily-life]]" in (ada.wiki / "overview.md").read_text("utf-8")
    assert "daily-life" not in extended("lint")

    pairs = pairs_of(extended)
    assert pairs["Where do you volunteer?"] == "I volunteer at Oxfam."
    assert any("get up at six" in answer for answer in pairs.values())
    extended("site", "--offline", "--output", tmp_path / "site")
    assert "get up at six" in next((tmp_path / "site").rglob("daily-life.html")).read_text("utf-8")

    assert '|"volunteers at"|' in extended("kg", "--format", "mermaid")
    assert ">volunteers_at<" in extended("kg", "--format", "graphml")
    [relation] = json.loads(extended("kg", "--entity", "Oxfam", "--json"))["relationships"]
    extended("kg", "end", relation["id"], "2025-01")
    assert claim_with(ada, "Ada volunteered at Oxfam", "interests")
    assert pairs_of(extended)["Where did you use to volunteer?"] == "I volunteered at Oxfam."
    extended("kg", "delete", relation["id"])
    assert not pages_with(ada, "volunteered at Oxfam")


def test_a_new_entry_leaves_the_wiki_behind_and_the_users_decisions_standing(extended, tmp_path):
    ada = imported(likeness, tmp_path)
    likeness("wiki", "accept", claim_with(ada, "get up at six", "identity").id)
    likeness("wiki", "reject", claim_with(ada, "cooking curries", "interests").id)

    assert likeness("stats", "--json").json["next_step"]["command"] == "likeness export"
    assert json.loads(extended("stats", "--json"))["next_step"]["command"] == "likeness wiki build"
    extended("wiki", "build")
    assert pages_with(ada, "get up at six") == {"identity"}
    assert not pages_with(ada, "cooking curries")
    assert not claims_of(ada, "daily-life")
    assert "daily-life" in extended("lint")
    assert "Ada volunteers at Oxfam" in extended("kg")


def test_a_phrase_gives_its_tense_however_it_is_contracted(extended):
    said = ("I volunteered at Crisis for years", "i’m a volunteer at the Red Cross now", "Do I volunteer at Mind?")
    told_dataset(*(says(f"Ada: {text}", kind="interest") for text in said), shelf="selected")
    relations = json.loads(extended("kg", "--json"))["relationships"]
    assert {relation["text"] for relation in relations if relation["type"] == "volunteers_at"} == {
        "Ada volunteered at Crisis",
        "Ada volunteers at Red Cross",
    }


def test_a_model_is_offered_the_new_relations_and_its_facts_fill_the_page(extended, server, monkeypatch):
    ada = make_dataset(chat("Ada: saturdays are for Shelter", "Ada: tango with Rui again", "Ada: porridge daily"))
    server.use(monkeypatch, model_size="large")
    server.respond = StrongModel(
        [
            fact("Shelter", "Ada helps Shelter.", "interest", named("Shelter", "organisation", "volunteers_at")),
            fact("tango", "Ada tangos with Rui.", "people", named("Rui", relation="dances_with")),
            fact("porridge", "Ada eats porridge daily.", "habit"),
        ]
    )
    extended("wiki", "build", "--yes")

    prompt = json.dumps(server.requests[0].body)
    assert "boss, dog, godmother, dances_with)" in prompt
    assert "attended, volunteers_at;" in prompt
    assert pages_with(ada, "eats porridge") == {"daily-life"}
    pairs = pairs_of(extended)
    assert pairs["Where do you volunteer?"] == "I volunteer at Shelter."
    assert pairs["Who do you dance with?"] == "I dance with Rui."


def test_the_prompt_that_the_entries_give_is_the_one_that_replies_were_cached_for():
    assert hashlib.sha256(READ.encode()).hexdigest()[:16] == "b9c957d26e8cdf0c"


@pytest.mark.parametrize(
    ("entry", "problem"),
    [
        (lambda: PersonaPage("Food", "", kinds=("food",)), "The kinds are self, work"),
        (lambda: PersonaPage("Food", "", words="cook"), "must be tuples"),
        (lambda: PersonaPage("Food", "", profile_section="Food"), "must be one of Identity"),
        (lambda: RelationType("owns", "owned", "period", object_type="car"), "must be one of person, pet"),
        (lambda: RelationType("owns", "owned", "period", phrases="I own"), "must be a tuple"),
    ],
)
def test_a_slip_in_an_entry_is_named(entry, problem):
    with pytest.raises((TypeError, ValueError), match=problem):
        entry()
