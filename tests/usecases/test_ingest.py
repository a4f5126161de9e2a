import json
import os
import stat

import pytest

from likeness.core.base.library import library_path, open_dataset
from support.command import likeness
from support.journeys import LIFE, dataset_with, files_holding, ingest, truth, visible, whatsapp


def stored(dataset):
    return [
        json.loads(line) for path in sorted(dataset.sources.glob("*.jsonl")) for line in path.read_bytes().splitlines()
    ]


def test_the_report_counts_what_was_read(tmp_path):
    likeness("init", "--slug", "ada", "--name", "Ada")
    lines = [*LIFE, "Ben: \u200eimage omitted", "Ada: write to ada@example.org"]
    report = likeness("ingest", "--source", whatsapp(tmp_path / "Ben.txt", lines), "--json").json
    assert (report["source"], report["adapter"], report["persona"]) == ("ben", "whatsapp", ["Ada"])
    assert (report["messages"], report["persona_turns"], report["duplicates"]) == (13, 9, 0)
    assert sum(report["skipped"].values()) == 1
    assert report["flags"] == {"email": 1}
    assert report["new_entities"] >= 4
    assert report["new_relations"] >= 3
    entry = json.loads((open_dataset().sources / ".source-index.json").read_text())["files"][0]
    assert (entry["lines"], entry["assistant_turns"], entry["pii_flags"]) == (13, 9, ["email"])


def test_a_longer_export_adds_only_what_is_new(tmp_path):
    dataset = dataset_with(tmp_path)
    report = ingest(whatsapp(tmp_path / "later.txt", [*LIFE, "Ben: Good name for a dog."])).json
    assert (report["messages"], report["duplicates"]) == (1, len(LIFE))
    assert ingest(tmp_path / "later.txt").json["source"] is None
    assert len(stored(dataset)) == len(LIFE) + 1
    assert len(list(dataset.sources.glob("*.jsonl"))) == 2


def test_the_same_words_in_one_minute_stay_two_messages(tmp_path):
    likeness("init", "--slug", "ada", "--name", "Ada")
    export = tmp_path / "chat.txt"
    export.write_text("14/03/2024, 08:15 - Ada: ok\n14/03/2024, 08:15 - Ben: sure?\n14/03/2024, 08:15 - Ada: ok\n")
    assert ingest(export).json["messages"] == 3
    assert ingest(export).json["duplicates"] == 3


def test_ids_depend_on_the_datasets_key(tmp_path):
    first, second = (stored(dataset_with(tmp_path, slug=slug)) for slug in ("one", "two"))
    assert not {message["id"] for message in first} & {message["id"] for message in second}


def test_importing_again_with_another_name_corrects_the_persona(tmp_path):
    dataset = dataset_with(tmp_path)
    likeness("wiki", "build")
    before = stored(dataset)
    assert ingest(tmp_path / "chat.txt", "--persona-name", "Ben").json["corrected"] == len(LIFE)
    assert likeness("stats", "--json").json["assistant_turns"] == 4
    assert stored(dataset) == before
    quotes = [c["quote"] for claim in likeness("wiki", "claims", "--json").json["claims"] for c in claim["citations"]]
    assert not any("bookbinder" in quote for quote in quotes)


def test_the_persona_of_a_source_can_be_set_and_is_remembered(tmp_path):
    dataset_with(tmp_path, name="old.txt")
    assert "Ada" in likeness("source", "persona", "old", "--persona-name", "Zed", code=1).err
    likeness("source", "persona", "old", "--persona-name", "ben")
    speakers = likeness("source", "show", "old", "--json").json["speakers"]
    assert {speaker["name"]: speaker["is_persona"] for speaker in speakers} == {"Ada": False, "Ben": True}
    assert ingest(whatsapp(tmp_path / "new.txt", ["Ben: hi", "Cy: hello"], "2025-01-20T10:00")).json["persona"] == [
        "Ben"
    ]


def test_an_edited_note_supersedes_its_earlier_version(tmp_path):
    dataset = dataset_with(tmp_path, ["Ada: hello"])
    note = tmp_path / "vault" / "home.md"
    note.parent.mkdir()
    first, second = "I live in a lighthouse on Skomer, and I love the puffins.", "I have lived in a barge since May."
    for text in (first, second, first):
        note.write_text(text)
        ingest(note.parent)
        likeness("wiki", "build")
        assert sorted(visible(dataset)) == [text, "hello"]
    assert len(stored(dataset)) == 3
    assert not any("barge" in hit["content"] for hit in likeness("search", "barge", "--json").json["results"])
    assert "barge" not in likeness("wiki", "claims").out
    likeness("export")
    assert not files_holding(dataset.exports, "barge")


def test_notes_of_one_name_in_two_vaults_are_two_notes(tmp_path):
    dataset = dataset_with(tmp_path, ["Ada: hello"])
    for place, text in (("work", "Glue recipes for the bindery."), ("home", "Things to plant in spring.")):
        (tmp_path / place / "notes").mkdir(parents=True)
        (tmp_path / place / "notes" / "index.md").write_text(text)
        assert ingest(tmp_path / place / "notes").json["superseded"] == 0
    assert len(visible(dataset)) == 3


def test_a_dry_run_shows_the_speakers_and_stores_nothing(tmp_path):
    likeness("init", "--slug", "ada", "--name", "Someone Else")
    likeness("stats")
    before = truth(library_path())
    shown = likeness("ingest", "--source", whatsapp(tmp_path / "chat.txt", LIFE), "--dry-run").out
    assert all(part in shown for part in ("whatsapp", "2024-03-14", "Ada", "Ben", "Nothing was stored"))
    assert truth(library_path()) == before


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--slug", "ada", "--source", "missing.txt"], "missing.txt"),
        (["--slug", "nobody", "--source", "chat.txt"], "no dataset nobody"),
        (["--slug", "../x", "--source", "chat.txt"], "cannot be a slug"),
        (["--slug", "ada", "--source", "broken.zip"], "broken.zip"),
        (["--slug", "ada", "--source", "chat.txt", "--persona-name", "Zed"], "Ada"),
        (["--slug", "ada", "--source", "chat.txt", "--adapter", "pigeon"], "pigeon"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(tmp_path, monkeypatch, arguments, words):
    dataset_with(tmp_path)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "broken.zip").write_bytes(b"PK\x03\x04" + bytes(range(200)))
    before = truth(library_path().parent)
    outcome = likeness("ingest", *arguments, code=1)
    assert words in outcome.err
    assert (outcome.out, outcome.err.count("\n")) == ("", 1)
    assert truth(library_path().parent) == before


def test_everything_is_embedded_built_and_private_afterwards(tmp_path):
    likeness("init", "--slug", "ada", "--name", "Ada")
    report = likeness("ingest", "--source", whatsapp(tmp_path / "chat.txt", LIFE), "--build", "--json").json
    assert report["wiki"]["added"] >= 5
    likeness("export")
    stats = likeness("stats", "--json").json
    assert stats["embedded_messages"] == stats["total_messages"] == len(LIFE)
    assert all(stats["halls"].values())
    assert stats["next_step"]["name"] == "explore"
    if os.name == "posix":
        assert [p for p in library_path().rglob("*") if stat.S_IMODE(p.stat().st_mode) & 0o077] == []


def test_the_next_step_follows_the_journey(tmp_path):
    def step():
        return likeness("stats", "--json").json["next_step"]["name"]

    likeness("init", "--slug", "ada", "--name", "Ada")
    steps = [step()]
    ingest(whatsapp(tmp_path / "chat.txt", [*LIFE, "Ada: write to ada@example.org"]))
    for command in (["pii", "decide", "redact", "--kind", "email"], ["wiki", "build"], ["export"]):
        steps.append(step())
        likeness(*command)
    ingest(whatsapp(tmp_path / "more.txt", ["Ben: ok", "Ada: ok"], "2025-01-20T10:00"))
    steps.append(step())
    likeness("wiki", "build")
    assert [*steps, step()] == ["ingest", "review", "build", "export", "build", "export"]
