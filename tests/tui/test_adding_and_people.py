"""Adding facts and relations by key, and the list of people."""

from functools import partial

import pytest

from likeness.core.usecases.graph_additions import list_added
from likeness.core.usecases.people import list_people
from likeness.core.usecases.wiki_claims import list_claims
from likeness.tui.actions import search
from likeness.tui.actions.add_fact import FactDialog
from likeness.tui.shell import Chosen
from support.album import Album
from support.app import SMALL, enter_text, held_up, notices, press, screen_text, settled, type_in, typing
from support.datasets import add_source, chat, make_dataset
from support.graphs import add_told, says, tie
from support.journeys import message_id
from support.stores import build
from support.topics import judge
from support.wiki_pane import HOSTILE_SHOWN, in_pane, is_tidy, pane, steady_dataset


@pytest.fixture
def ada():
    dataset = steady_dataset(chat("Imogen Quill: did you find the ladder", "Ada: yes. I collect railway posters now"))
    add_source(dataset, chat("+44 7700 900123: hi it's Tom", "Ada: hello", conversation="texts"), "texts")
    ties = tie("Immy", "sister"), tie("Tom", "friend")
    return add_told(dataset, says("Ada: my sister Immy and my friend Tom", *ties, day="2024-05-01"))


def added(dataset):
    return [(own.fact.said, [cited.quote for cited in own.fact.citations]) for own in list_added(dataset)]


def names(dataset):
    return {person.name for person in list_people(dataset).everyone} - {"Ada Quill"}


def test_people_are_merged_kept_apart_and_added_to(ada, snapshot):
    async def script(pilot):
        await album.take(pilot, "people", "P")
        await pilot.press("n", "m")  # The second key does not wait for the first.
        await press(pilot, "down")
        assert names(ada) == {"Imogen Quill", "Tom", "[PHONE_1]"}
        assert notices(pilot.app)[-1] == "Merged Immy into Imogen Quill. Press u to undo."
        await press(pilot, "f")
        await enter_text(pilot, "tom")
        await press(pilot, "m")
        await enter_text(pilot, "phone")
        assert names(ada) == {"Imogen Quill", "Tom"}
        await album.take(pilot, "relation", "a", typing("Biscuit"), "enter", typing("kitt"))
        await press(pilot, "enter")
        assert added(ada) == [("Biscuit is Tom's cat", [])]
        await press(pilot, "u", "u", "u")
        assert (added(ada), names(ada)) == ([], {"Imogen Quill", "Immy", "Tom", "[PHONE_1]"})
        assert "Immy may be Imogen Quill" in screen_text(pilot.app)

    with Album(snapshot) as album:
        in_pane(script, ada, size=SMALL, pane="graph")


def test_facts_and_relations_are_made_from_a_result_a_message_and_the_graph(ada, snapshot, monkeypatch):
    monkeypatch.setattr(search, "PAUSE_BEFORE_SEARCHING", 600)  # So that it is always Enter that searches.
    quote = "yes. I collect railway posters now"

    async def script(pilot):
        await album.take(pilot, "fact", "/", typing("railway posters"), "enter", "ctrl+n")
        await press(pilot, "enter")
        assert added(ada) == [(quote, [quote])]
        assert f"Added by you: {quote}" in screen_text(pilot.app)
        await press(pilot, "ctrl+n", "enter")
        assert isinstance(pilot.app.screen, FactDialog)
        assert "added that already" in screen_text(pilot.app)
        await press(pilot, "escape", "ctrl+z", "enter", "up", "a", "x", "ctrl+t")
        await enter_text(pilot, "habits")
        await press(pilot, "ctrl+g")
        await enter_text(pilot, "values")
        await press(pilot, "enter")
        assert added(ada) == [("x", ["did you find the ladder"])]
        assert [(claim.page, claim.section) for claim in list_claims(ada)] == [("values", "Habits")]

        await press(pilot, "u", "escape", "escape", "a")
        await enter_text(pilot, HOSTILE_SHOWN)
        await type_in(pilot, "lived in")
        assert is_tidy(pilot.app)
        await press(pilot, "ctrl+o", "ctrl+u")
        await enter_text(pilot, "ladder")
        await press(pilot, "enter", "enter")
        [(sentence, cited)] = added(ada)
        assert (sentence[:26], cited) == ("Ada Quill lived in [/oops]", ["did you find the ladder"])

    with Album(snapshot) as album:
        in_pane(script, ada, size=SMALL, pane="graph")


def test_changes_keep_their_order_and_a_fact_says_that_it_is_withheld(ada):
    async def script(pilot):
        made = []
        with held_up(pilot.app):
            for number in range(12):
                pilot.app.change("Saving", partial(made.append, number))
        await settled(pilot)
        assert made == list(range(12))
        await pilot.app.push_screen(FactDialog(ada, message_id(ada, "railway")))
        await settled(pilot)
        assert all(words in screen_text(pilot.app) for words in ("Page: private", "Its message is withheld"))

    in_pane(script, judge(ada, health="railway"), size=SMALL, pane="graph")


def test_a_known_name_opens_its_page_and_nothing_of_it_shows_in_the_next_dataset(ada):
    async def script(pilot):
        await press(pilot, "3", "n")
        await enter_text(pilot, "Tom")
        assert pane(pilot).open_page.sitting.page == "people/tom"
        await press(pilot, "escape")
        pilot.app._upkeep.prepare = lambda _: None  # It is still being opened.
        pilot.app.post_message(Chosen(make_dataset(slug="bo", name="Bo")))
        for key in "34":
            await press(pilot, key)
            assert "Loading…" in screen_text(pilot.app)
            assert "tom" not in screen_text(pilot.app).lower()

    build(ada)
    in_pane(script, ada, size=SMALL, pane="graph")


def test_a_fact_on_health_is_private_when_no_kind_is_chosen(ada):
    async def script(pilot):
        await pilot.app.push_screen(FactDialog(ada))
        pilot.app.screen.query_one("TextArea").text = "Ada takes sertraline for her depression."
        await press(pilot, "enter")
        assert [own.kind for own in list_added(ada)] == ["health"]
        assert any("filed under health" in notice for notice in notices(pilot.app))

    in_pane(script, ada, size=SMALL, pane="graph")


def test_keys_typed_while_an_addition_is_saved_reach_the_screen_behind(ada):
    async def script(pilot):
        await press(pilot, "a", "x", "enter", *"friend")
        with held_up(pilot.app):
            await pilot.press("enter", "enter", "P")
        await settled(pilot)
        assert len(added(ada)) == 1
        assert "Immy may be Imogen Quill" in screen_text(pilot.app)

    in_pane(script, ada, size=SMALL, pane="graph")
