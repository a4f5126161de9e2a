import networkx as nx
import pytest

from support.command import likeness
from support.datasets import chat, make_dataset
from support.graphs import ME, says, tie, told_dataset

AWKWARD = 'Ben "]--><b>&\x1b[31m'


@pytest.fixture(autouse=True)
def dataset():
    move = tie("Tom", "lives_in", "Bristol", phase="begins", date="2024-03-04")
    return told_dataset(
        says(f"{AWKWARD}: news?"),
        says("Ada: My brother Tom moved to Bristol last week.", tie("Tom", "brother"), move),
        says("Ada: I passed my exam yesterday!", tie(ME, "talks_with", AWKWARD), kind="event", since="2024-03-13"),
    )


def test_the_json_has_the_keys_of_persona_knowledge():
    entity = likeness("kg", "--entity", "tom", "--json").json
    first = entity["relationships"][0]
    assert (entity["entity"], first["from"], first["type"], first["to"]) == ("Tom", "Tom", "sibling_of", "Ada")
    assert first["citations"][0]["quote"] == "My brother Tom moved to Bristol last week."
    path = likeness("kg", "--path", "bristol", "ada", "--json").json
    assert (path["from"], path["to"], path["path"], path["hops"]) == ("Bristol", "Ada", ["Bristol", "Tom", "Ada"], 2)
    stats = likeness("kg", "--stats", "--json").json
    assert (stats["entities"], stats["relationships"], stats["relationship_types"]["lives_in"]) == (4, 3, 1)
    assert sum(stats["confidence_distribution"].values()) == 3


def test_as_of_leaves_out_what_had_not_begun():
    assert "Bristol (from 2024-03-04)" in likeness("kg", "--entity", "Tom", "--as-of", "2024-03").out
    assert "lives in" not in likeness("kg", "--entity", "Tom", "--as-of", "2023").out


def test_events_and_entities_are_listed():
    assert "2024-03-13" in [event["date"] for event in likeness("kg", "--events", "--json").json["events"]]
    assert "Bristol" in likeness("kg", "--list").out


def test_names_stay_text_in_graphml_and_mermaid():
    network = nx.parse_graphml(likeness("kg", "--format", "graphml").out)
    assert {label for _, label in network.nodes(data="label")} == {"Ada", "Tom", "Bristol", AWKWARD.replace("\x1b", "")}
    assert network.number_of_edges() == 3
    drawing = likeness("kg", "--format", "mermaid").out
    assert "Ben #34;#93;--#62;#60;b#62;" in drawing
    assert '-->|"brother of"|' in drawing


def test_corrections_are_made_listed_and_undone():
    assert likeness("kg", "--slug", "ada", "rename", "Tom", "Thomas").out == "Renamed Tom to Thomas.\n"
    home = likeness("kg", "--entity", "Bristol", "--json").json["relationships"][0]["id"]
    likeness("kg", "end", home, "2025")
    likeness("kg", "rebuild")
    assert "Thomas lived in Bristol (from 2024-03-04, until 2025)" in likeness("kg").out
    assert [made["action"] for made in likeness("kg", "corrections", "--json").json["corrections"]] == ["rename", "end"]
    likeness("kg", "undo")
    assert "Thomas lives in Bristol" in likeness("kg").out


def test_asking_reads_the_messages_that_wait():
    make_dataset(chat("Ada: My sister Mia is a vet"), slug="unread", name="Ada")
    assert "Mia is Ada's sister" in likeness("kg", "--slug", "unread").out


@pytest.mark.parametrize(
    ("arguments", "code", "said"),
    [
        (("--entity", "Zed"), 1, "no entity called Zed"),
        (("--as-of", "soon"), 1, "not a date"),
        (("--path", "Bristol", "Ada", "--as-of", "2001"), 1, "Nothing connects"),
        (("--stats", "--entity", "Tom"), 2, "Choose one"),
        (("--slug", "blank"), 1, "The graph is empty"),
    ],
)
def test_a_mistake_gets_one_clear_sentence(arguments, code, said):
    if "blank" in arguments:
        make_dataset(slug="blank")
    assert said in likeness("kg", *arguments, code=code).err
