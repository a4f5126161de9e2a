"""Reading and curating in the Wiki pane."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from likeness.core.base.text import CONTROL_CHARACTERS
from likeness.core.wiki.contradictions import contradictions
from likeness.core.wiki.links import Target
from likeness.core.wiki.page import Page
from likeness.core.wiki.page_status import page_statuses
from likeness.tui.dialogs.conversation import Conversation
from likeness.tui.shell import Chosen
from likeness.tui.wiki.reader import Reader
from likeness.tui.wiki.sidebar import PageTree
from likeness.tui.wiki.typeset import Typesetter, row_starts
from support.app import SMALL, notices, press, screen_text, settled
from support.datasets import make_dataset
from support.wiki_pane import (
    answer,
    click_on,
    in_pane,
    is_tidy,
    page_text,
    pane,
    point_at,
    show,
    small_wiki,
    until,
    write_page,
)
from support.wikis import snapshot, wiki_of


@pytest.fixture
def ada():
    return small_wiki()


def typeset(text):
    return [
        block for block in Typesetter(Page("p", text), lambda link: Target("page", link.target)).blocks() if block.text
    ]


def statuses(dataset, page="identity"):
    with wiki_of(dataset) as wiki:
        return {claim.statement: (claim.author, claim.status) for claim in wiki.claims(page)}


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ('- Draws: "sea \\"charts\\"" [L1:chat][^3fa9c2d1] (May)', '● Draws: “sea "charts"” [1] (May)'),
        ("- Guess [L3:inferred][^a][^b]", "○ Guess [1][2]"),
        ("**Bold**, *slanted*, `[[code]]` and snake_case_name", "Bold, slanted, [[code]] and snake_case_name"),
        ("See [[people/mel|Mel]] or [the site](https://example.org)", "See Mel or the site↗"),
        ("Wrapped\nby hand", "Wrapped by hand"),
        ("[/oops] [@click=app.quit]x[/] [EMAIL] \x1b[2J", "[/oops] [@click=app.quit]x[/] [EMAIL] [2J"),
        ("2. [x] Done", "2. ☑ Done"),
    ],
)
def test_markdown_reads_as_prose(line, shown):
    assert [block.lead + block.text for block in typeset(line)] == [shown]


def test_a_table_lines_up_whatever_its_script():
    rows = [block.text for block in typeset("| Word | N |\n|---|---|\n| 東京タワー | 1 |\n| 🙂 [[a\\|b]] | 2 |")]
    assert len(rows) == 3
    assert {cell_len(row[: row.index("│")]) for row in rows} == {11}


@given(
    st.lists(st.sampled_from([*'[]()|*_`"\\#>-^!: \n\tx東\x1b', "[[", "]]", "[L1]", "[^a]", "```", "---"])).map("".join)
)
def test_any_page_can_be_set(text):
    for block in typeset(text):
        assert not CONTROL_CHARACTERS.search(block.text)
        assert all(0 <= spot.start <= spot.end <= len(block.text) for spot in block.spots)


@given(st.text("ab 東🙂é", max_size=80), st.integers(2, 20))
def test_rows_fit(text, width):
    starts = row_starts(text, width)
    assert starts == sorted(set(starts))
    assert all(cell_len(text[a:b].rstrip()) <= width for a, b in zip(starts, [*starts[1:], None], strict=True))


def test_citations_links_and_the_way_back(ada):
    async def script(pilot):
        await press(pilot, "right", "enter")
        assert isinstance(pilot.app.screen, Conversation)
        assert pilot.app.screen._quote == "I start at Harbour Maps in April"
        await press(pilot, "escape", "right", "right", "enter")
        assert pane(pilot).page == "values"
        await press(pilot, "backspace")
        assert (pane(pilot).page, pane(pilot).reader.spot.name) == ("identity", "values")
        await press(pilot, "right_square_bracket")
        assert pane(pilot).page == "values"
        await press(pilot, "i")
        await answer(pilot, "identity")
        assert "Keeps close to the sea" in pane(pilot).reader.block.text
        await press(pilot, "o")
        await answer(pilot, "work")
        assert pane(pilot).reader.block.text == "Work"
        await press(pilot, "g")
        await answer(pilot, "voice")

    in_pane(script, ada, "identity")

    async def again(pilot):
        assert pane(pilot).page == "voice"

    in_pane(again, ada)


def test_the_tree_and_the_mouse(ada):
    async def script(pilot):
        await press(pilot, "shift+tab", "down", "down")
        assert (pane(pilot).page, type(pilot.app.focused)) == ("values", PageTree)
        await press(pilot, "enter", "backspace")
        assert (pane(pilot).page, type(pilot.app.focused)) == ("identity", Reader)
        await click_on(pilot, "values. ")
        assert pane(pilot).page == "values"
        await click_on(pilot, "[1]")
        assert isinstance(pilot.app.screen, Conversation)
        await press(pilot, "escape")
        await click_on(pilot, "Rules and logs")
        await click_on(pilot, "schema")
        assert pane(pilot).page == "_schema"
        await click_on(pilot, "Claims   ")
        await press(pilot, "full_stop")
        await answer(pilot, "edit the page  ")
        assert pane(pilot).open_page.sitting.page == "_schema"

    in_pane(script, ada, "identity")


def test_lint_leads_to_a_missing_link_which_offers_its_page(ada):
    write_page(ada, "trips", "# Trips\n\n" + "A day out.\n\n" * 60 + "Then to [[the-moors]].\n")

    async def script(pilot):
        await press(pilot, "l", "enter")
        assert (pane(pilot).page, pane(pilot).reader.block.text) == ("trips", "Then to the-moors?.")
        assert "! Then to the-moors?" in screen_text(pilot.app)
        await press(pilot, "enter", "y")
        assert pane(pilot).open_page.sitting.page == "the-moors"

    in_pane(script, ada)
    assert page_text(ada, "the-moors").startswith("# The moors")


def test_claims_are_accepted_rejected_and_reworded_in_place(ada):
    async def script(pilot):
        await point_at(pilot, "cartographer")
        await press(pilot, "a", "r")
        assert "Whitby" not in page_text(ada, "identity")
        await press(pilot, "u", "y")
        assert "Whitby" in page_text(ada, "identity")
        await point_at(pilot, "happiest")
        await press(pilot, "w")
        await answer(pilot, "Is a morning person.")

    in_pane(script, ada, "identity")
    found = statuses(ada)
    assert found["Works as a cartographer"][1] == "accepted"
    assert found["Grew up in Whitby, above a bakery."][1] == "unreviewed"
    assert found["Is a morning person."][0] == "user"


@pytest.mark.parametrize(
    ("keys", "page"),
    [(["p"], "swimming"), (["d"], "_archive/candidates/swimming"), (["M", *"iden", "enter"], "identity")],
)
def test_a_candidate_is_promoted_discarded_or_merged(ada, keys, page):
    async def script(pilot):
        await press(pilot, *keys)
        assert pane(pilot).page in pane(pilot).contents.pages
        assert not [notice for notice in pilot.app._notifications if notice.severity == "error"]

    in_pane(script, ada, "candidates/swimming")
    assert "I swim in the sea" in page_text(ada, page)
    assert not (ada.wiki / "candidates/swimming.md").exists()


def test_states_contradictions_and_undoing_a_build(ada):
    def state():
        with wiki_of(ada) as wiki:
            return next(standing.state for standing in page_statuses(wiki) if standing.page == "values")

    async def script(pilot):
        await press(pilot, "s", "enter")
        assert state() == "reviewed"
        await press(pilot, "s", "enter")
        assert state() == "verified"
        await press(pilot, "c", "enter")
        await answer(pilot, "Whitby; Leeds was a joke")
        with wiki_of(ada) as wiki:
            assert [found.resolution for found in contradictions(wiki)] == ["Whitby; Leeds was a joke"]
        await press(pilot, "U", "y", "U", "y")

    in_pane(script, ada, "values")
    assert "early than clever" in page_text(ada, "values")
    assert not any(b"cartographer" in data for data in snapshot(ada.wiki, hidden=False).values())


def test_rename_history_and_delete(ada):
    async def script(pilot):
        await press(pilot, "R")
        await answer(pilot, "beliefs")
        assert pane(pilot).page == "beliefs"
        assert "[[beliefs" in page_text(ada, "identity")
        await point_at(pilot, "early")
        await press(pilot, "r", "h")
        assert '- - "I would rather be early' in screen_text(pilot.app)
        await press(pilot, "B")
        assert "early" in page_text(ada, "beliefs")
        await press(pilot, "D", "enter")
        assert (ada.wiki / "beliefs.md").exists()
        await press(pilot, "D", "y")
        assert not (ada.wiki / "beliefs.md").exists()
        await press(pilot, "u", "y")
        assert "early" in page_text(ada, "beliefs")

    in_pane(script, ada, "values")


def test_hostile_text_is_shown_and_never_obeyed(ada):
    name, text = "[@click=app.quit][bold]x", "[/oops] [EMAIL] \x1b[31mred 東京🙂"
    write_page(ada, name, f"# {text}\n\n## {text}\n\n- {text} [[identity]] [[gone]]\n")

    async def script(pilot):
        assert name[:12] in screen_text(pilot.app)
        assert "[/oops] [EMAIL] [31mred 東京🙂" in screen_text(pilot.app)
        for key in ("", "e", "o", "g", "l", "h", "R", "D", "s"):
            await press(pilot, *filter(None, [key]))
            assert is_tidy(pilot.app)
            await press(pilot, "escape")

    in_pane(script, ada, name, SMALL)


def test_a_long_page_follows_the_disk_and_keeps_its_place(ada):
    lines = [f"- Line {number} of many, long enough to be wrapped in a narrow window." for number in range(2400)]
    write_page(ada, "long", "\n".join(lines))

    async def script(pilot):
        await press(pilot, "end", "up")
        assert "Line 2399" in screen_text(pilot.app)
        write_page(ada, "long", "\n".join(["# New title", "", *lines, "- One more"]))
        await until(pilot, lambda: pane(pilot).reader.view.page.title == "New title")
        await pilot.resize_terminal(*SMALL)
        await settled(pilot)
        assert "Line 2398" in pane(pilot).reader.block.text
        assert "Line 2398" in screen_text(pilot.app)

    in_pane(script, ada, "long")


def test_an_unknown_page_and_another_dataset(ada):
    other = make_dataset(slug="bo", name="Bo")

    async def script(pilot):
        assert pane(pilot).page == "overview", "a first visit starts there"
        await show(pilot, "identity")
        await show(pilot, "nowhere")
        assert "There is no page nowhere" in notices(pilot.app)[-1]
        assert pane(pilot).page == "identity"
        pilot.app.post_message(Chosen(other))
        await settled(pilot)
        assert "cartographer" not in screen_text(pilot.app)
        await press(pilot, "n")
        await answer(pilot, "first")

    in_pane(script, ada)
    assert page_text(other, "first").startswith("# First")
