"""`format-2-with-a-model.json` is what the last release of format 2 stored, after a scripted strong model had read a
chat and the user had worked on the wiki and the graph. Its page limit was lowered, so that `identity` overflowed.
"""

import re
import shutil

import pytest

from likeness.core.base.dataset import FORMAT_VERSION
from likeness.core.base.library import open_dataset
from likeness.core.base.progress import finish
from likeness.core.usecases.opening import prepare
from support.command import likeness
from support.crashes import Killed, dying_at
from support.datasets import add_source, chat
from support.journeys import files_holding
from support.model_server import OPENAI, ModelServer
from support.portrait import claim_with, claims_of, pages_with, relations_of
from support.stored import unpack
from support.strong_model import StrongModel, build_with, fact, named, steps, written
from support.wikis import snapshot

FIXTURE = "format-2-with-a-model.json"
USERS = (
    "Ada never leaves a book unfinished.",
    "Ada speaks Welsh at home and some Portuguese.",
    "Ada has been a vegetarian since school.",
)
ACCEPTED = {
    '"I believe that keeping a promise matters more than being liked."': "rule",
    "Ada grew up in Hexham.": OPENAI,
}
PAID_FOR = (
    "Ada works as a bookbinder at Marlow Press.",
    "Ada lives in Leeds, above a bakery.",
    "Ada studied chemistry at Durham University.",
    "Ada collects pencils from closed factories.",
    "Ada swims in cold lakes every morning.",
    "Ada plays the accordion in a folk band.",
    "Ada loves long walks in the rain.",
    "Ada ran her first marathon in the week of 4 March 2024.",
    *(
        f"Ada {deed} for pottery."
        for deed in ("glazes mugs", "digs her own clay", "fires a kiln", "sells bowls", "teaches children")
    ),
)
REJECTED = ("petrol", "moths", "narrowboat", "Petra")
"""A quote, a model's claim, one that was deleted in an editor, and a relation's line."""
DELETED = ("Quentin", "driving test")


@pytest.fixture
def ada():
    unpack(FIXTURE)
    return open_dataset()


@pytest.fixture
def server():
    with ModelServer(StrongModel(overview=[written("Ada binds books.", "bookbinder")])) as running:
        yield running


def assert_the_users_work_holds(dataset):
    claims = claims_of(dataset)
    assert set(USERS) <= {claim.text.removesuffix(" (March 2024)") for claim in claims if claim.author == "user"}
    assert ACCEPTED.items() <= {claim.text: claim.author for claim in claims if claim.status == "accepted"}.items()
    assert [
        words for words in (*REJECTED, "Welsh and Portuguese", "is a vegetarian") if pages_with(dataset, words)
    ] == []
    relations = relations_of(dataset)
    assert {"Ines Quill is Ada's sister", "Wilfred is Ada's friend"} <= relations.keys()
    assert relations["Ada lived in Leeds"].end == "2024-06"
    graph = likeness("kg").out + likeness("kg", "--events").out
    assert [words for words in (*DELETED, "Petra", "Bunty") if words in graph] == []
    assert len(likeness("kg", "corrections").out.splitlines()) == 5
    assert (dataset.wiki / "candidates" / "pottery.md").exists()
    assert likeness("doctor", "--json").json["consistent"]
    assert {issue["rule"] for issue in likeness("lint", "--json").json["issues"]} <= {"empty_page"}


def assert_all_survives(dataset):
    assert_the_users_work_holds(dataset)
    assert set(PAID_FOR) <= {claim.text for claim in claims_of(dataset, author=OPENAI)}
    assert relations_of(dataset)["Ada works at Ferrow"].author == OPENAI
    assert {"Tom is Ada's brother", "Ada studied at Durham University"} <= relations_of(dataset).keys()
    events = {event["citation"]["quote"]: event for event in likeness("kg", "--events", "--json").json["events"]}
    medal, marathon = events["The mayor handed me a medal on Monday"], events["I ran my first marathon last week."]
    assert (medal["id"], medal["date"], medal["author"]) == ("c74f41ab6fd5", "2024-03-11", OPENAI)
    assert (marathon["date"], marathon["precision"]) == ("2024-03-04", "week")


def test_opening_it_changes_no_page_and_loses_nothing(ada):
    pages = snapshot(ada.wiki, hidden=False)
    likeness("kg")
    assert snapshot(ada.wiki, hidden=False) == pages
    assert ada.manifest().schema_version == FORMAT_VERSION
    assert sorted(path.name for path in ada.graph.iterdir()) == ["corrections.json", "facts", "summary.json"]
    assert_all_survives(ada)


def test_a_build_with_no_model_keeps_it_all_and_follows_the_corrections(ada):
    likeness("wiki", "build")
    assert_all_survives(ada)
    assert [words for words in DELETED if pages_with(ada, words)] == []
    assert "overview" in pages_with(ada, "grew up in Hexham")
    assert "overview" not in pages_with(ada, "lives in Leeds")
    assert "up to date" in likeness("wiki", "build").out
    likeness("kg", "rebuild")
    assert_all_survives(ada)


def test_a_model_reads_only_what_is_new(ada, server):
    likeness("stats")
    build_with(ada, server, yes=True)
    assert steps(server) == ["write", "check"]
    assert [claim.text for claim in claims_of(ada, "overview")] == ["Ada binds books."]
    assert [words for words in REJECTED if words in server.sent] == []
    add_source(ada, chat("Ada: I have taken up the oboe", start="2024-08-01T08:00:00"), "later")
    server.respond.facts = [fact("oboe", "Ada plays the oboe.", "interest")]
    build_with(ada, server, yes=True)
    assert re.findall(r"\* Ada: (.*)", server.requests[2].material) == ["I have taken up the oboe"]
    assert "what do you do" not in server.requests[2].material
    assert pages_with(ada, "oboe") == {"interests"}
    assert_all_survives(ada)


def test_nothing_that_was_turned_down_comes_back_when_a_model_rereads(ada, server):
    server.respond.facts = [
        fact("petrol", "Ada cannot stand petrol fumes.", "taste"),
        fact("moths", "Ada fears moths.", "taste"),
        fact("narrowboat", "Ada has a narrowboat.", "home"),
        fact("Petra", "Petra is a cousin of Ada's.", "people", named("Petra", relation="cousin")),
        fact("Quentin", "Ada lives next to Quentin.", "people", named("Quentin", relation="neighbour")),
        fact("driving test", "Ada passed her driving test.", "event"),
        fact("Welsh", "Ada knows Welsh and Portuguese."),
        fact("Hexham", "Ada was raised in Hexham.", "origin"),
        fact("sister Ines", "Ada's sister is Ines.", "people", named("Ines", relation="sister")),
        fact("accordion", "Ada is an accordionist.", "interest"),
    ]
    likeness("stats")
    build_with(ada, server, reread=True, yes=True)
    assert_the_users_work_holds(ada)
    assert [words for words in (*DELETED, "plays the accordion") if pages_with(ada, words)] == []
    assert "interests" in pages_with(ada, "accordionist")
    assert "identity" not in pages_with(ada, "was raised")
    assert "relationships" in pages_with(ada, "Ada's sister is Ines Quill.")


def test_an_overflow_page_goes_once_none_of_the_users_lines_is_on_it(ada):
    likeness("wiki", "build")
    assert {claim.author for claim in claims_of(ada, "identity-2")} == {"user"}
    shutil.rmtree(ada.path)
    unpack(FIXTURE)
    likeness("stats")
    likeness("wiki", "reject", *(claim.id for claim in claims_of(ada, "identity-2", "user")))
    likeness("wiki", "build")
    assert not (ada.wiki / "identity-2.md").exists()
    assert "identity-2" not in (ada.wiki / "identity.md").read_text(encoding="utf-8")
    assert set(PAID_FOR) <= {claim.text for claim in claims_of(ada)}
    assert pages_with(ada, "Welsh") == pages_with(ada, "vegetarian") == set()
    likeness("lint")


def test_what_was_carried_over_can_be_rejected_and_forgotten(ada):
    likeness("stats")
    likeness("wiki", "reject", claim_with(ada, "accordion", "identity").id)
    likeness("forget", "--text", "Ferrow", "--yes")
    likeness("forget", "--text", "moths", "--yes")
    likeness("wiki", "build")
    assert pages_with(ada, "accordion") == set()
    assert files_holding(ada.path, "Ferrow") == files_holding(ada.path, "moths") == []


def test_a_kill_at_any_step_ends_as_an_unbroken_migration_does(ada):
    def outcome():
        finish(prepare(ada))
        files = snapshot(ada.graph / "facts" / "kept") | snapshot(ada.wiki)
        names = ("facts/model.json", "facts/verdicts.json", "corrections.json")
        return (
            files,
            [(ada.graph / name).read_bytes() for name in names],
            sorted(path.name for path in ada.graph.glob("[!.]*")),
        )

    unbroken = outcome()
    for changes in range(60):
        shutil.rmtree(ada.path)
        unpack(FIXTURE)
        try:
            with dying_at(changes, of=lambda path: ".mempalace" not in path.parts):
                finish(prepare(ada))
            break
        except Killed:
            files, *others = outcome()
        assert ({name: data for name, data in files.items() if name in unbroken[0]}, *others) == unbroken
    assert 10 < changes < 59
