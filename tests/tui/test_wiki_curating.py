"""Selecting and deciding on claims by keys: on a page, in a list and in the queue."""

import pytest

from likeness.core.usecases.wiki_claims import Destination, list_claims
from likeness.core.usecases.wiki_editing import with_room
from likeness.core.usecases.wiki_queue import list_waiting
from likeness.core.wiki.layout import LAYOUT_A, PERSONA
from likeness.core.wiki.page import Page
from likeness.core.wiki.templates import core_page, page_for
from likeness.tui.wiki.move_to import offered
from support.app import press, screen_text, settled
from support.wiki_pane import answer, in_pane, page_text, pane, small_wiki, write_page

NOTES = "# Notes\n\n## Tea\n\n- Green\n- Black\n\n### Rare\n\n- White\n\n"
NOTES += "## Cake\n\n- Plum\n- Seed\n\n## See also\n\n- [[values]]\n"


@pytest.fixture
def ada():
    return small_wiki()


def selected(pilot):
    reader = pane(pilot).reader
    return [b.text for b, own in zip(reader.view.blocks, reader.claim_ids, strict=True) if own in reader.selected]


def statuses(dataset):
    return {claim.statement[:5]: claim.status for claim in list_claims(dataset, "identity")}


def test_ranges_and_sections_are_selected_and_the_cursor_stays_on_claims(ada):
    write_page(ada, "notes", NOTES)

    async def script(pilot):
        reader = pane(pilot).reader
        for keys, expected in (
            (["down", "space"], ["Green", "Black", "White"]),
            (["escape", "v", "up", "up", "v", "up"], ["White", "Plum"]),
            (["escape", "left_curly_bracket", "J", "J", "K"], ["Green", "Black"]),
            (["escape", "S", "A", "A", "right_curly_bracket", "right_curly_bracket", "S"], ["Plum", "Seed"]),
        ):
            await pilot.press(*keys)
            assert selected(pilot) == expected
        await press(pilot, "r")
        assert (reader.block.text, "Cake" in page_text(ada, "notes")) == ("White", False)
        await press(pilot, "u")
        assert all(words in screen_text(pilot.app) for words in ("Rejected 2 claims on notes", "- Plum", "- Seed"))
        await press(pilot, "y")
        assert (reader.block.text, page_text(ada, "notes")) == ("Plum", NOTES)
        await pilot.press("left_curly_bracket", "r", "r")  # The second does not wait for the first.
        await settled(pilot)
        assert reader.block.text == "Seed"
        await press(pilot, "shift+home", "M")
        await answer(pilot, "Tea and cake")
        assert [claim.text for claim in list_claims(ada, "notes")] == [reader.block.text] == ["Tea and cake"]

    in_pane(script, ada, "notes")


def test_a_filter_selects_across_pages_and_a_rejection_offers_its_like(ada):
    async def script(pilot):
        await press(pilot, "f")
        await answer(pilot, "whitby|clever")
        assert "2 claims on 2 pages, 2 selected" in screen_text(pilot.app)
        await press(pilot, "m")
        await answer(pilot, "think > Early days")
        assert [claim.section for claim in list_claims(ada, "thinking")] == ["Early days"] * 2
        await press(pilot, "right_curly_bracket", "r")
        assert "similar claim" in screen_text(pilot.app)
        await press(pilot, "L", "r")
        assert pilot.app.focused is pane(pilot).reader

    in_pane(script, ada, "identity")
    assert statuses(ada) == {"Seems": "unreviewed"}


def test_the_queue_takes_one_key_for_each_and_is_undone_and_resumed(ada):
    order = [item.claim for item in list_waiting(ada)]

    async def script(pilot):
        await press(pilot, "Q")
        assert order[0].text in screen_text(pilot.app)
        assert "I would rather be early than clever" in screen_text(pilot.app), "a message beside the cited one"
        await pilot.press("r", "a", "u", "u", "space", "a", "r", "escape")
        await settled(pilot)
        await press(pilot, "Q")
        assert order[3].text in screen_text(pilot.app)
        await press(pilot, "u", "y")
        assert order[2].text in screen_text(pilot.app)

    in_pane(script, ada, "identity")
    assert [item.claim.id for item in list_waiting(ada)] == [claim.id for claim in (*order[2:], order[0])]
    assert [claim.id for claim in list_claims(ada) if claim.status == "accepted"] == [order[1].id]


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("work", "identity › Work"),
        ("val", "values"),
        ("val lik", "values › Likes"),
        ("cats", "identity › Cats"),
        ("val > Food", "values › Food"),
        ("trips > 2024", "trips › 2024"),
    ],
)
def test_a_few_letters_name_a_place_or_a_new_one(typed, first):
    known = [("identity", ""), ("identity", "Homework"), ("identity", "Work"), ("values", ""), ("values", "Likes")]
    found, new = offered([Destination(*place) for place in known], typed, "identity")
    assert str([*found, *new][0]) == first


@pytest.mark.parametrize(
    ("layout", "text", "line", "above"),
    [
        (PERSONA, page_for(PERSONA, "new"), 0, "## Content"),
        (PERSONA, core_page(PERSONA, "values", "Ada"), 1, "(awaiting data ingestion)"),
        (LAYOUT_A, page_for(LAYOUT_A, "concepts/new"), 2, "# New"),
        (LAYOUT_A, NOTES, 3, "- Black"),
    ],
)
def test_there_is_a_line_to_write_on_where_content_belongs(layout, text, line, above):
    page, number = with_room(Page("new", text), line, layout.content_heading)
    assert page.lines[number - 3 : number + 1] == [above, "", "", ""]


def test_typing_on_a_new_page_or_from_a_heading_makes_a_line_of_its_own(ada):
    async def script(pilot):
        await press(pilot, "e", "escape", "n")
        await answer(pilot, "trips")
        await pilot.press("h", "i")
        await press(pilot, "ctrl+s")

    before = page_text(ada, "identity")
    in_pane(script, ada, "identity")
    assert page_text(ada, "identity") == before
    assert page_text(ada, "trips").startswith("# Trips\n\n## Content\n\nhi\n\n## Sources")
