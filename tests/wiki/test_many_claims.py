"""Many claims at once, and the review queue, on a portrait that is built again afterwards."""

import shutil

import pytest

from likeness.core.base.errors import BadInput
from likeness.core.base.library import library_path, open_dataset
from likeness.core.base.progress import finish
from likeness.core.base.settings import Settings
from likeness.core.privacy.catalog import Catalog
from likeness.core.usecases.forget import carry_out, prepare_to_forget
from likeness.core.usecases.forget_plan import Target
from likeness.core.usecases.wiki_claims import (
    Choice,
    Destination,
    accept_claims,
    choose_claims,
    list_claims,
    matching,
    merge_claims,
    move_claims,
    reject_claims,
    reword_claim,
)
from likeness.core.usecases.wiki_history import describe_revision, plan_undo, undo_revision
from likeness.core.usecases.wiki_pages import create_page, delete_page, list_pages, rename_page
from likeness.core.usecases.wiki_queue import conversation_round, list_waiting, put_off
from likeness.core.wiki.build.builder import build_wiki
from likeness.core.wiki.page import Page
from likeness.core.wiki.research_wiki import open_wiki
from likeness.core.wiki.told import told_facts
from likeness.tui.wiki.deciding import Decider
from support.app import settled
from support.command import likeness
from support.graphs import ME, says, tie, told_dataset
from support.portrait import pages_with, relations_of
from support.wiki_pane import in_pane, page_text, write_page
from support.wikis import research_wiki, snapshot, write_files

LIFE = (
    says("Joss: hows things"),
    says("Ada: i live in hull, right by the docks", tie(ME, "lives_in", "hull"), kind="home", importance=0.9),
    says("Ada: i bind books at marlow press", tie(ME, "works_at", "marlow press"), kind="work", confidence=0.5),
    says("Ada: my sister ines teaches the cello", tie("ines", "sister"), kind="people"),
    says("Ada: i drink black coffee every morning", kind="taste"),
    says("Ada: espresso is my favourite morning drink", kind="taste", day="2024-09-01"),
    says("Ada: i cannot stand a crowded café", kind="taste", importance=0.6, confidence=0.99),
    says("Ada: my education was mostly libraries", kind="education", importance=0.6),
    says("Ada: i keep my savings in a biscuit tin", kind="money"),
)


def build(dataset):
    return finish(build_wiki(dataset, Settings()))


@pytest.fixture(scope="module")
def portrait():
    build(dataset := told_dataset(*LIFE, slug="many"))
    return dataset


@pytest.fixture
def ada(portrait):
    shutil.copytree(portrait.path, library_path() / "many")
    return open_dataset("many")


def ids(dataset, match):
    found = [claim.id for claim in choose_claims(dataset, Choice(match=f"{match} -page:voice"))]
    assert found
    return found


def told(dataset, words):
    with Catalog(dataset) as catalog:
        return [own.fact for own in told_facts(catalog)[0] if words in own.claim.text]


def assert_settled(dataset):
    pages = snapshot(dataset.wiki, hidden=False)
    assert build(dataset).revision is None
    assert snapshot(dataset.wiki, hidden=False) == pages


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("cat", []),
        ("CAFE", ["café"]),
        ("coffee|espresso -black", ["espresso"]),
        ('"black coffee" is:unrev by:likeness in:chat', ["coffee"]),
        ('"coffee black"', []),
        ("under:likes since:2024-09", ["espresso"]),
        ("page:values until:2024-03 -stand", ["coffee"]),
        ("page:value", []),
        ("coffee is:accepted", []),
    ],
)
def test_a_filter_goes_by_whole_terms(portrait, typed, found):
    texts = [claim.text for claim in matching(list_claims(portrait, "values"), typed)]
    assert len(texts) == len(found)
    assert all(word in text for word, text in zip(found, texts, strict=True))


@pytest.mark.parametrize("typed", ["is:wrong", "since:May"])
def test_a_filter_that_means_nothing_says_so(portrait, typed):
    with pytest.raises(BadInput):
        matching(list_claims(portrait, "values"), typed)


@pytest.mark.parametrize(
    ("act", "what"),
    [
        (accept_claims, "Accepted 3 claims on identity, values"),
        (reject_claims, "Rejected 3 claims on identity, values"),
        (
            lambda ada, chosen: move_claims(ada, chosen, Destination("drinks", "Hot")),
            "Moved 3 claims on identity, values",
        ),
        (merge_claims, "Merged 3 claims on identity, values"),
    ],
)
def test_each_is_one_change_which_names_its_claims_and_outlasts_a_build(ada, act, what):
    before, claims = snapshot(ada.wiki, hidden=False), list_claims(ada)
    outcome = act(ada, ids(ada, "coffee|espresso|marlow page:identity|values"))
    last = describe_revision(ada, plan_undo(ada, by_hand=True))
    assert (last.revision.number, last.what) == (outcome.revision, what)
    assert all(any(word in text for _, text in last.claims) for word in ("coffee", "espresso", "marlow"))
    undo_revision(ada, outcome.revision)
    assert (snapshot(ada.wiki, hidden=False), list_claims(ada)) == (before, claims)

    act(ada, ids(ada, "coffee|espresso|marlow page:identity|values"))
    decided = [claim.id for claim in list_claims(ada) if claim.status == "accepted"], pages_with(ada, "espresso")
    build(ada)
    assert (
        [claim.id for claim in list_claims(ada) if claim.status == "accepted"],
        pages_with(ada, "espresso"),
    ) == decided


def test_a_moved_claim_keeps_its_author_and_is_exported_as_what_its_heading_says(ada):
    move_claims(ada, ids(ada, "coffee"), Destination("identity", "habits"))
    [moved] = choose_claims(ada, Choice(page="identity", section="Habits"))
    assert (moved.author, moved.status, moved.citations[0].found) == ("rule", "accepted", True)
    assert [fact.kind for fact in told(ada, "coffee")] == ["habit"]
    assert_settled(ada)
    reject_claims(ada, [moved.id])
    build(ada)
    assert not pages_with(ada, "coffee")


def test_a_copy_stays_off_the_page_that_it_left_also_when_that_is_renamed(ada):
    move_claims(ada, ids(ada, "page:overview docks"), Destination("identity", "Roots"))
    assert [claim.section for claim in list_claims(ada, "identity") if "docks" in claim.text] == ["Roots"]
    rename_page(ada, "overview", "summary")
    build(ada)
    assert pages_with(ada, "docks") & {"overview", "summary", "identity"} == {"identity"}


def test_what_is_moved_or_merged_to_the_private_page_leaves_the_others(ada):
    move_claims(ada, ids(ada, "page:identity marlow"), Destination("private"))
    merge_claims(ada, ids(ada, "coffee|biscuit"), "Saves up for coffee.")
    build(ada)
    assert pages_with(ada, "marlow") == pages_with(ada, "coffee") == {"private"}
    assert [fact.is_private for words in ("marlow", "coffee") for fact in told(ada, words)] == [True, True]


def test_a_merged_claim_cites_all_is_told_once_and_costs_the_graph_nothing(ada):
    relations = relations_of(ada).keys()
    merge_claims(ada, ids(ada, "page:identity marlow|docks"), "Binds books by the docks.")
    [merged] = choose_claims(ada, Choice(page="identity", match="by:me"))
    assert (merged.level, len(merged.citations)) == ("L2", 2)
    move_claims(ada, [merged.id], Destination("values"))
    build(ada)
    assert relations_of(ada).keys() == relations
    assert len(told(ada, "Binds books")) == 1
    assert not any("i bind books" in claim.text for claim in list_claims(ada, "identity"))
    assert pages_with(ada, "Binds books") == {"values"}, "a copy cites one fact, so it cannot take the words of both"
    assert "overview" in pages_with(ada, "i live in hull")
    reject_claims(ada, ids(ada, "binds"))
    assert "overview" not in pages_with(ada, "i live in hull")


def test_quotes_merge_into_the_longest_which_stays_a_quote(ada):
    merge_claims(ada, ids(ada, "coffee|espresso"))
    [fact] = told(ada, "espresso")
    [merged] = choose_claims(ada, Choice(match="by:me"))
    assert (merged.level, len(merged.citations), fact.author) == ("L1", 2, "user")
    assert merged.quote == "espresso is my favourite morning drink"


def test_the_users_own_lines_move_with_their_notes_and_links(tmp_path):
    base = research_wiki(tmp_path).base
    text = "# Lamps\n\n## Fuel\n\nBurns [oil](oil.md) by\nnight.[^n]\n\n[^n]: Says the keeper.\n"
    write_files(base, {"concepts/lamps.md": text, "concepts/oil.md": "# Oil\n"})
    move_claims(base, ids(base, "burns"), Destination("entities/skerry", "Light"))
    wiki = open_wiki(base)
    assert "- Burns [oil](../concepts/oil.md) by night.[^n]" in wiki.read("entities/skerry").lines
    assert "[^n]: Says the keeper." in wiki.read("entities/skerry").lines
    assert "Fuel" not in wiki.read("concepts/lamps").text


def test_forgetting_reaches_the_page_that_a_claim_came_from(ada):
    move_claims(ada, ids(ada, "coffee"), Destination("zanzibar"))
    move_claims(ada, ids(ada, "coffee"), Destination("values"))
    finish(carry_out(ada, finish(prepare_to_forget(ada, Target("text", "zanzibar"))), keep_user_lines=True))
    assert not [name for name, data in snapshot(ada.wiki).items() if b"zanzibar" in data.lower()]


def test_the_queue_starts_with_what_matters_and_is_unsure_and_goes_on_where_it_was_left(ada):
    first, second, *rest = queue = [item for item in list_waiting(ada) if item.claim.page != "voice"]
    assert "marlow" in first.claim.text
    assert {"the overview tells it", "Likeness was unsure of it"} <= set(first.reasons)
    assert "café" in rest[-1].claim.text
    assert [item.claim.page for item in queue if "docks" in item.claim.text] == ["identity"]
    [excerpt] = conversation_round(ada, first.claim, 1)
    assert [message.content.split()[1] for message in excerpt.messages] == ["live", "bind", "sister"]
    put_off(ada, first.claim.id)
    accept_claims(ada, [second.claim.id])
    later = [item.claim.id for item in list_waiting(ada) if item.claim.page != "voice"]
    assert later == [item.claim.id for item in (*rest, first)]
    accept_claims(ada, [item.claim.id for item in list_waiting(ada)])
    assert [page.page for page in list_pages(ada) if page.unreviewed] == []


def test_the_command_line_takes_ranges_sections_and_filters(ada):
    first, _, last = (claim.id for claim in list_claims(ada, "values"))
    assert likeness("wiki", "accept", f"{last}..{first}", "--json").json["accepted"] == 3
    assert "Accepted 3 claims on values" in likeness("wiki", "undo", "--last").out
    offer = likeness("wiki", "reject", "--match", "page:values coffee").err
    assert ("espresso" in offer, "marlow" in offer) == (True, False)
    assert likeness("wiki", "move", "--section", "likes and dislikes", "--to", "identity", "--json").json["moved"] == 2
    likeness("wiki", "merge-claims", "--page", "identity", "--match", "espresso|cafe", "--text", "Drinks alone.")
    assert "- Drinks alone. [L2]" in page_text(ada, "identity")
    assert likeness("wiki", "queue", "--limit", "1", "--json").json["claims"][0]["reasons"]
    likeness("wiki", "reject", "--match", " - ", code=2)
    assert "The headings with claims" in likeness("wiki", "reject", "--section", "Nowhere", code=1).err
    assert "cannot stand" in likeness("wiki", "move", "--match", "marlow", "--to", "_schema", code=1).err


def test_undoing_names_what_it_is_about_whatever_that_is(ada):
    def last():
        found = describe_revision(ada, plan_undo(ada, by_hand=True))
        return found.what, [text[:24] for _, text in found.claims]

    reword_claim(ada, ids(ada, "espresso")[0], "Likes it strong.")
    assert last() == ("Edited values", ['"espresso is my favourit'])
    reject_claims(ada, ids(ada, "strong"))
    assert last() == ("Rejected 1 claim on values", ["Likes it strong."])
    rename_page(ada, "values", "tastes")
    assert last() == ("Renamed values to tastes", [])
    delete_page(ada, "tastes")
    assert last() == ("Deleted tastes", [])


@pytest.mark.parametrize(
    ("name", "title", "expected"),
    [
        ("sea-swims", "", "Sea swims"),
        ("Cold Water", "", "Cold Water"),
        ("hobbies/dips", "", "Dips at Dawn!"),
        ("dips-at-dawn", "", "Dips at Dawn!"),
        ("swims", "In the *sea*", "In the *sea*"),
    ],
)
def test_a_title_follows_its_page_wherever_it_stands(ada, name, title, expected):
    write_page(ada, "dips", "---\ntitle: Dips at Dawn!\n---\n\n# Dips at Dawn!\n\n## Dips\n")
    write_page(ada, "list", "- [[dips|Dips at Dawn!]] — cold\n\nShe wrote [[dips|Dips at Dawn!]].\n")
    rename_page(ada, "dips", name, title=title)
    page = open_page(ada, name)
    assert (page.frontmatter["title"], [heading.title for heading in page.outline]) == (expected, [expected, "Dips"])
    assert [link.label or link.target for link in open_page(ada, "list").links] == [expected, "Dips at Dawn!"]


def test_a_new_page_for_a_known_person_starts_with_what_is_known(ada):
    create_page(ada, "family/ines")
    assert any("cello" in claim.text and claim.citations for claim in list_claims(ada, "family/ines"))


def open_page(dataset, name):
    return Page(name, page_text(dataset, name))


def test_the_status_line_counts_a_claim_and_its_copies_once_as_undo_does(ada):
    async def script(pilot):
        decider = Decider(pilot.app, ada)
        decider.reject(lines := [claim.id for claim in list_claims(ada)])
        await settled(pilot)
        last = describe_revision(ada, plan_undo(ada, by_hand=True))
        assert len(last.claims) < len(lines)
        assert last.what.startswith(f"{decider.said} on ")

    in_pane(script, ada)
