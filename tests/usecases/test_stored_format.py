"""`format-2.json` holds each file of a dataset as format 2 stored it. Later releases must open it as it is."""

import json

import pytest

from likeness.core.base.library import open_dataset
from support.command import likeness
from support.journeys import LIFE, ingest, visible, whatsapp
from support.stored import unpack


@pytest.fixture(autouse=True)
def stored():
    unpack("format-2.json")


def values():
    return {
        claim["text"]: claim["status"]
        for claim in likeness("wiki", "claims", "--page", "values", "--json").json["claims"]
    }


def test_messages_and_privacy_decisions_hold(tmp_path):
    likeness("reindex")
    likeness("doctor")
    shown = visible(open_dataset())
    assert len(shown) == len(LIFE) + 1
    assert shown[-1] == "Write to [EMAIL] or to proofs@example.org"
    assert "Marlow" not in shown[1]
    lines = [*LIFE, "Ada: Write to ada@example.org or to proofs@example.org"]
    again = whatsapp(tmp_path / "ben.txt", [*lines, "Ada: My neighbour Quentin plays the tuba at night."])
    assert ingest(again).json["messages"] == 0


def test_corrections_verdicts_and_history_hold():
    likeness("kg", "rebuild")
    assert likeness("kg", "--entity", "Ines", "--json").json["entity"] == "Ines Quill"
    likeness("wiki", "build")
    [(text, status)] = values().items()
    assert ("promise" in text, status) == (True, "accepted")
    likeness("wiki", "restore", "values", "--revision", "2")
    assert any("walks" in text for text in values())


def test_an_export_and_its_struck_pair_hold():
    likeness("export", "verify", "v1")
    assert likeness("export", "--json").json["version"] == "v2"
    before, after = (likeness("export", "pairs", version, "--json").json_lines for version in ("v1", "v2"))
    assert [sum("teaches the cello" in pair["answer"] for pair in pairs) for pairs in (before, after)] == [1, 0]
    likeness("export", "withdraw", "v1", "--yes")
    likeness("wiki", "build")
    likeness("export")
    assert "cello" not in likeness("export", "pairs").out
    likeness("export", "restore", "9ca991e86f970a13")
    likeness("export")
    assert "cello" in likeness("export", "pairs").out


def test_a_pair_that_was_edited_stays_edited():
    edit = {"answer": "I live in Leeds, worse luck.", "message_ids": ["fd3aed241be4d26992f39b34b095af1b"]}
    (open_dataset().exports / ".pair-edits.json").write_text(json.dumps({"pairs": {"801ad61786a80f73": edit}}))
    likeness("wiki", "build")
    likeness("export")
    pairs = likeness("export", "pairs", "--json").json_lines
    edited = [(pair["id"], pair["question"], pair["answer"]) for pair in pairs if pair["answer_by"] == "user"]
    assert edited == [("801ad61786a80f73", "Where do you live?", edit["answer"])]
