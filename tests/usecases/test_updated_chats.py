"""A longer export of a known chat is that source, updated."""

import json

import pytest

from likeness.core.base.library import open_dataset
from likeness.core.sources.store import list_sources, save_index
from likeness.core.usecases.known_chats import Recognition
from likeness.core.usecases.occurrences import number_messages
from support.command import likeness
from support.journeys import LIFE, dataset_with, files_holding, ingest, visible, whatsapp

NEWS = ["Ben: Any news of the kiln?", "Ada: The kiln is fired, write to ada@example.org"]
OTHER = [f"{line.partition(':')[0]}: something else, number {n}" for n, line in enumerate(LIFE)]


def add(path, lines, minute=0):
    return ingest(whatsapp(path, lines, f"2024-03-14T08:{minute:02}:00"), read=False).json


def sources():
    return {source["label"]: source["messages"] for source in likeness("source", "list", "--json").json["sources"]}


@pytest.fixture
def ada(tmp_path):
    return dataset_with(tmp_path, name="ben.txt", read=False)


@pytest.fixture
def as_an_earlier_release(monkeypatch):
    """Imports that know of no other chat, and leave no group in the index."""

    def recognise_nothing(catalog, reading, leave_out):
        return Recognition((yield from number_messages(catalog.dataset, catalog.database, reading, leave_out)))

    def add_apart(path, lines, minute):
        with monkeypatch.context() as patch:
            patch.setattr("likeness.core.usecases.ingest.recognise", recognise_nothing)
            add(path, lines, minute)
        dataset = open_dataset()
        with dataset.writing():
            save_index(dataset, [entry.model_copy(update={"group": ""}) for entry in list_sources(dataset)])

    return add_apart


@pytest.mark.parametrize("cut", [0, 7], ids=["longer", "later window"])
def test_it_is_previewed_listed_and_removed_as_one_source(ada, tmp_path, cut):
    before = {path: path.read_bytes() for path in ada.sources.glob("*.jsonl")}
    export = whatsapp(tmp_path / "renamed.txt", [*LIFE[cut:], *NEWS], f"2024-03-14T08:{cut:02}:00")
    assert "Updates ben, which you already have: 2 new." in likeness("ingest", "--source", export, "--dry-run").out
    assert "Updated ben." in likeness("ingest", "--source", export, "--no-embed").out
    assert sources() == {"ben": len(LIFE) + 2}
    assert "updated 20" in likeness("source", "list").out
    assert all(path.read_bytes() == stored for path, stored in before.items())
    [chat] = likeness("source", "show", "ben", "--json").json["conversations"]
    assert chat["messages"] == len(LIFE) + 2
    assert len(likeness("pii", "list", "--source", "ben", "--json").json["flags"]) == 1
    likeness("source", "remove", "ben", "--yes")
    assert (sources(), files_holding(ada.path, "kiln")) == ({}, [])


def test_what_is_done_to_a_source_reaches_its_update(ada, tmp_path):
    report = add(tmp_path / "renamed.txt", [*LIFE, *NEWS])
    assert (report["source"], report["updated"], report["flags"]) == ("ben", ["ben"], {"email": 1})
    likeness("source", "persona", "ben", "--persona-name", "Ben")
    assert likeness("stats", "--json").json["assistant_turns"] == 5
    likeness("reindex", "--no-embed")
    likeness("forget", "--text", "ben", "--yes")
    assert list(sources()) == ["source"]


@pytest.mark.parametrize(
    ("lines", "minute"),
    [(OTHER, 0), ([*LIFE[:2], *OTHER[2:]], 0), ([LIFE[-1], *OTHER], len(LIFE) - 1), (OTHER, 30)],
    ids=["same start", "same opening", "one greeting to both", "later"],
)
def test_another_chat_of_the_same_people_and_file_name_stays_apart(ada, tmp_path, lines, minute):
    report = add(tmp_path / "elsewhere" / "ben.txt", lines, minute)
    assert (report["source"], report["updated"], list(sources())) == ("ben-2", [], ["ben", "ben-2"])


def test_a_folder_updates_each_of_its_chats_and_the_rest_is_new(ada, tmp_path):
    cy = [line.replace("Ben:", "Cy:") for line in OTHER]
    add(tmp_path / "cy.txt", cy, 20)
    whatsapp(tmp_path / "all" / "1.txt", [*LIFE, *NEWS])
    whatsapp(tmp_path / "all" / "2.txt", [*cy, "Cy: bye"], "2024-03-14T08:20:00")
    whatsapp(tmp_path / "all" / "3.txt", ["Di: hello", "Ada: hello there"], "2024-05-14T08:00:00")
    report = ingest(tmp_path / "all", read=False).json
    assert (report["source"], report["updated"]) == ("all", ["ben", "cy"])
    assert sources() == {"ben": len(LIFE) + 2, "cy": len(cy) + 1, "all": 2}


def test_an_export_that_spans_two_windows_makes_them_one(ada, tmp_path):
    add(tmp_path / "late.txt", OTHER, len(LIFE) + 2)
    add(tmp_path / "whole.txt", [*LIFE, *NEWS, *OTHER])
    assert sources() == {"ben": 2 * len(LIFE) + 2}


def test_a_chat_with_a_services_own_id_goes_on_after_a_gap(ada, tmp_path):
    for name, chat, day in (("first", 7, 1), ("second", 7, 9), ("other", 8, 9)):
        message = {"id": day, "type": "message", "date": f"2024-06-0{day}T10:00:00", "from": "Ada", "text": name}
        export = {"name": "Ben", "type": "private_group", "id": chat, "messages": [{**message, "from_id": "user1"}]}
        (tmp_path / f"{name}.json").write_text(json.dumps(export))
        ingest(tmp_path / f"{name}.json", read=False)
    assert sources() == {"ben": len(LIFE), "first": 2, "other": 1}


@pytest.mark.parametrize("cut", [0, 7], ids=["longer", "later window"])
def test_a_dataset_that_already_holds_both_shows_one(ada, tmp_path, as_an_earlier_release, cut):
    as_an_earlier_release(tmp_path / "later.txt", [*LIFE[cut:], *NEWS], cut)
    as_an_earlier_release(tmp_path / "other.txt", OTHER, 0)
    assert sources() == {"ben": len(LIFE) + 2, "other": len(OTHER)}
    assert "also cited as later" in likeness("source", "list").out
    likeness("source", "remove", "later", "--yes")
    assert (list(sources()), len(visible(ada))) == (["other"], len(OTHER))


def test_an_update_that_was_cut_is_refilled_into_its_chat(ada, tmp_path):
    first = set(ada.sources.glob("*.jsonl"))
    add(tmp_path / "later.txt", [*LIFE[7:], *NEWS], 7)
    [path] = set(ada.sources.glob("*.jsonl")) - first
    whole = path.read_bytes()
    path.write_bytes(whole[:-40])
    ingest(tmp_path / "later.txt", read=False)
    assert path.read_bytes() == whole
