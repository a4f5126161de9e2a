"""The Graph pane, on facts that no selector had a hand in."""

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from likeness.core.facts.fact import PERSONA_MARK, Party, Statement, Tie, cited, fact_of, role_tie
from likeness.core.facts.relations import ROLES, TYPES
from likeness.core.facts.store import Store
from likeness.core.graph.knowledge_graph import load_graph
from likeness.core.graph.upkeep import recount
from likeness.core.privacy.catalog import Catalog
from likeness.core.research.scaffold import new_wiki
from likeness.tui.dialogs.conversation import Conversation
from likeness.tui.graph.drawing import LOOKS, Side, draw
from likeness.tui.graph.picture import Picture
from likeness.tui.graph.web import Edge
from support.album import Album, at_both_sizes
from support.app import LARGE, SMALL, notices, press, screen_text
from support.datasets import chat, make_dataset
from support.graphs import told
from support.wiki_pane import HOSTILE, HOSTILE_SHOWN, answer, click_on, in_pane, is_tidy, pane, steady_dataset
from support.wikis import write_files

ME = PERSONA_MARK
LIFE = [
    ("Mia", "sister", ME, "My sister Mia teaches the cello to small children"),
    ("Mia", "sister", ME, "Mia is the only sister I would have chosen"),
    ("Arthur", "father", ME, "My dad Arthur mends clocks"),
    ("Biscuit", "cat", ME, "Biscuit, my cat, sleeps in the bath"),
    ("Tomas", "friend", ME, "My friend Tomas keeps bees"),
    ("Tommy", "friend", ME, "My friend Tommy brought honey"),
    ("Mia", "lives_in", "York", "Mia lives in York"),
    (ME, "lives_in", "Leeds", "I moved to Leeds in 2019", "2019"),
    (ME, "lives_in", "Whitby", "I moved to Whitby in June 2023", "2023-06"),
    (ME, "works_at", "Harbour Maps", "I started at Harbour Maps in January", "2024-01-08"),
]
COLOURS = {colour: "red" for _, colour in LOOKS.values()}


def with_facts(rows):
    """Each is a subject, a role or a type of relation, an object, the words that say so, and perhaps when it began."""
    dataset = steady_dataset(chat(*(f"Ada: {words}" for words in dict.fromkeys(row[3] for row in rows))))
    with Catalog(dataset) as catalog, dataset.writing():
        messages = {message.content: message for message in catalog.messages()}
        facts = []
        for subject, kind, other, words, *began in rows:
            if kind in ROLES:
                tie = role_tie(Party(name=subject), kind, Party(name=other))
            else:
                tie = Tie(
                    subject=Party(name=subject), type=kind, object=Party(name=other, type=TYPES[kind].object_type)
                )
            start = {"phase": "begins", "date": began[0]} if began else {}
            fact = fact_of(dataset, Statement(**dict(cited(messages[words], words)), **start, tie=tie, confidence=0.9))
            event = {"kind": "event", "since": began[0], "importance": 0.9} if began else {}
            facts.append(fact.model_copy(update=event))
        Store(dataset).kept.add(facts)
        recount(catalog)
    return dataset


def crowd():
    names = [f"{a}{b}{c}".title() for a in "bdfgklmnpr" for b in ("a", "e", "i", "o", "u") for c in "bdgklmnrst"]
    return with_facts([(f"{name}ford", "friend", ME, "I know half the town") for name in names])


@pytest.fixture
def ada():
    return with_facts(LIFE)


def in_graph(script, subject, size=LARGE):
    return in_pane(script, subject, size=size, pane="graph")


def chosen(pilot):
    return pilot.app.screen_stack[0].query_one(Picture).edge.other


def centre(pilot):
    return pilot.app.screen_stack[0].query_one(Picture)._centre[0]


def relations(dataset):
    with Catalog(dataset) as catalog:
        return told(load_graph(catalog))


edges = st.lists(
    st.builds(Edge, st.text("ab 東🙂-", min_size=1), st.sampled_from(list(LOOKS)), st.just("knows"), st.booleans()),
    max_size=30,
)


@given(st.text("ab 東🙂-", min_size=1, max_size=60), edges, edges, st.integers(70, 200), st.integers(8, 50), st.data())
def test_any_picture_fits_and_shows_the_chosen_edge(name, incoming, outgoing, width, height, data):
    cursor = data.draw(st.integers(0, max(0, len(outgoing) - 1)))
    sides = Side(incoming, 0, False, False), Side(outgoing, cursor, True, True)
    picture = draw(name, "person", *sides, (width, height), COLOURS)
    rows = picture.plain.split("\n")
    assert len(rows) == height
    [drawn_width] = {cell_len(row) for row in rows}
    assert drawn_width <= width
    places = {span.style.meta["edge"] for span in picture.spans if not isinstance(span.style, str)}
    assert not outgoing or (True, cursor) in places


def test_walking_finding_and_coming_back(ada):
    async def script(pilot):
        await press(pilot, "down")
        assert "Mia is Ada Quill's sister" in screen_text(pilot.app)
        await press(pilot, "e", "enter")
        assert isinstance(pilot.app.screen, Conversation)
        await press(pilot, "escape", "enter")
        assert (centre(pilot), chosen(pilot)) == ("Mia", "Ada Quill")
        await press(pilot, "down", "enter", "p")
        await answer(pilot, "harbour")
        assert "From York to Harbour Maps: 3 steps" in screen_text(pilot.app)
        await press(pilot, "escape", "backspace")
        assert (centre(pilot), chosen(pilot)) == ("Mia", "York")
        await press(pilot, "h")
        await click_on(pilot, "Whitby")
        assert (centre(pilot), chosen(pilot)) == ("Ada Quill", "Whitby")
        await click_on(pilot, "Whitby")
        assert centre(pilot) == "Whitby"
        await press(pilot, "f")
        await answer(pilot, "bisc")

    in_graph(script, ada)

    async def again(pilot):
        assert centre(pilot) == "Biscuit"

    in_graph(again, ada)


def test_types_times_and_the_timeline(ada):
    def places(pilot):
        return {
            name for name in ("▲ Leeds", "▲ Whitby", "■ Harbour Maps", "● Arthur") if name in screen_text(pilot.app)
        }

    async def script(pilot):
        assert len(places(pilot)) == 4
        assert "╌ lived in ╌" in screen_text(pilot.app)
        await press(pilot, "y")
        await answer(pilot, "place")
        assert places(pilot) == {"▲ Leeds", "▲ Whitby"}
        await press(pilot, "[")
        assert places(pilot) == {"▲ Whitby"}
        await press(pilot, *"[" * 4)
        assert places(pilot) == {"▲ Leeds"}
        assert "as of 2019" in screen_text(pilot.app)
        assert "╌" not in screen_text(pilot.app)
        await press(pilot, "]", "0")
        assert "all times" in screen_text(pilot.app)
        await press(pilot, "t", "end", "enter")
        assert pilot.app.screen._quote == "I started at Harbour Maps in January"
        await press(pilot, "escape", "c", "y")
        assert "2 events" in screen_text(pilot.app)
        await press(pilot, "u")
        assert "3 events" in screen_text(pilot.app)

    in_graph(script, ada)


def test_corrections_are_made_in_place_and_undone(ada):
    async def correct(pilot, *answers):
        await press(pilot, "c")
        await answer(pilot, *answers)

    async def script(pilot):
        await correct(pilot, "merge Arthur", "zzz")
        await press(pilot, "escape", "f")
        await answer(pilot, "Tommy")
        await correct(pilot, "merge Tommy", "Tomas")
        assert centre(pilot) == "Tomas"
        await correct(pilot, "rename Tomas", "Tomas Berg")
        assert centre(pilot) == "Tomas Berg"
        await correct(pilot, "end", "soon")
        assert [notice.severity for notice in pilot.app._notifications][-1] == "error"
        await correct(pilot, "end", "2024-06")
        assert {said for said in relations(ada) if "Tom" in said} == {"Tomas Berg was Ada Quill's friend"}
        await correct(pilot, "delete Tomas Berg from")
        assert centre(pilot) == "Ada Quill"
        assert "Tom" not in screen_text(pilot.app)
        await press(pilot, "u", "u", "u", "u")
        assert relations(ada) == before

    before = relations(ada)
    in_graph(script, ada)


def test_deleting_the_last_edge_can_be_undone():
    async def script(pilot):
        await press(pilot, "c")
        await answer(pilot, "delete Mia from")
        assert "nothing in the graph" in screen_text(pilot.app)
        await press(pilot, *"fepthc[y", "backspace", "u")
        assert chosen(pilot) == "Mia"

    in_graph(script, with_facts(LIFE[:1]))


def test_saving_never_replaces_a_file(ada, tmp_path):
    async def script(pilot):
        for name, outcome in (("a.png", "no known format"), ("a.graphml", "Saved"), ("a.graphml", "there already")):
            await press(pilot, "s")
            await answer(pilot, str(tmp_path / name))
            assert outcome in notices(pilot.app)[-1]

    in_graph(script, ada)
    assert nx.read_graphml(tmp_path / "a.graphml").number_of_edges() == 9


def test_hostile_and_wide_names_are_shown_and_line_up():
    names = ["[/oops]", "[@click=app.quit]x", "\x1b[2JEve", "山田太郎", "Zoë 🙂"]
    dataset = with_facts(
        [*((name, "friend", ME, HOSTILE) for name in names), (ME, "lives_in", "東京", HOSTILE, "2020")]
    )

    async def script(pilot):
        rows = [row for row in screen_text(pilot.app).split("\n") if "friend of" in row]
        assert len(rows) == 5
        assert len({cell_len(row[: row.index("friend of")]) for row in rows}) == 1
        assert all(any(name.replace("\x1b", "").lower() in row.lower() for row in rows) for name in names)
        assert all(word in screen_text(pilot.app) for word in HOSTILE_SHOWN.split())
        for keys in ("enter", "c", "escape p", "enter", "escape f", "escape e", "escape h t", "c"):
            await press(pilot, *keys.split())
            assert is_tidy(pilot.app), keys

    in_graph(script, dataset, SMALL)


def test_a_research_wiki_shows_its_links(tmp_path):
    base = new_wiki(tmp_path / "vault" / "lights", "Lighthouses").base
    write_files(base, {"concepts/lenses.md": "# Lenses\n\n[[lamps]]\n", "concepts/lamps.md": "# Lamps\n"})

    async def script(pilot):
        await press(pilot, "f")
        await answer(pilot, "lenses")
        assert chosen(pilot) == "concepts/lamps"
        await press(pilot, "t", "c", "[", "e")
        assert (pane(pilot).display, pane(pilot).page) == (True, "concepts/lamps")

    in_graph(script, base)


@at_both_sizes
def test_five_hundred_neighbours(snapshot, size):
    async def script(pilot):
        assert "500 relations" in screen_text(pilot.app)
        for key in ("end", "pageup", "home", "pagedown"):
            await press(pilot, key)
            assert f"● {chosen(pilot)} " in screen_text(pilot.app)
        await album.take(pilot, "picture", "pagedown")
        await press(pilot, "f")
        await answer(pilot, "rutford")
        assert centre(pilot) == "Rutford"

    with Album(snapshot) as album:
        in_graph(script, crowd(), size)


@at_both_sizes
def test_looks(ada, snapshot, size):
    async def script(pilot):
        await album.take(pilot, "picture", "down")
        await album.glance(pilot, "citations", "e")
        await album.glance(pilot, "find", "f")
        await album.glance(pilot, "filter", "y")
        await album.glance(pilot, "save", "s")
        await album.take(pilot, "correct", "c")
        await album.glance(pilot, "end", "enter")
        await press(pilot, "p")
        await answer(pilot, "york")
        await album.glance(pilot, "path")
        await album.take(pilot, "earlier", "right", "[", "[", "[", "[")
        await album.take(pilot, "timeline", "t")
        await album.take(pilot, "delete-event", "c")

    with Album(snapshot) as album:
        in_graph(script, ada, size)
        in_graph(lambda pilot: album.take(pilot, "empty"), make_dataset(slug="bo", name="Bo"), size)
