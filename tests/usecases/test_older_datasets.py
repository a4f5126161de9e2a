"""Datasets that persona-knowledge wrote, and ones from the future."""

import json

import pytest

from likeness.core.base.dataset import FORMAT_VERSION
from likeness.core.base.library import library_path, open_dataset
from support.command import likeness
from support.journeys import files_holding, ingest, truth, visible, whatsapp

LINES = ["Ben: Where do you work?", "Ada: I work as a bookbinder at Marlow Press.", "Ada: Mail me at ada@example.org"]
OWN_LINE = "Ada comes across as patient [L4:inspired]."


def record(speaker, text, timestamp):
    role, metadata = "assistant" if speaker == "Ada" else "user", {"sender": speaker}
    names = {"source_file": "chat.txt", "source_type": "whatsapp", "metadata": metadata}
    return json.dumps({"role": role, "content": text, "timestamp": timestamp, **names}) + "\n"


@pytest.fixture
def older():
    folder = library_path() / "ada"
    history = [{"version": "v1", "export_hash": "sha256:0123456789abcdef", "conversation_count": 2}]
    manifest = {"schema_version": 1, "slug": "ada", "name": "Ada", "stats": {"total_messages": 99}, "mine": "kept"}
    sibling = {"_entry": "relationship", "from": "Tom", "to": "ada", "type": "sibling_of", "confidence": "extracted"}
    files = {
        "dataset.json": json.dumps(manifest | {"export_history": history}),
        "sources/.source-index.json": json.dumps({"files": [{"filename": "chat-20240401.jsonl", "pii_flags": None}]}),
        "sources/chat-20240401.jsonl": "".join(
            record(*line.split(": "), f"2024-03-14T08:0{n}:00") for n, line in enumerate(LINES)
        ),
        "sources/unlisted-20240402.jsonl": record("Ada", "My brother Tom is visiting.", "Tuesday, call 07700 900123"),
        ".mempalace/kg-pending.json": json.dumps(
            [{"_entry": "entity", "name": "Tom", "entity_type": "person"}, sibling]
        ),
        ".mempalace/palace/chroma.sqlite3": "someone else's store",
        "wiki/identity.md": f"# Identity\n\n> Core facts.\n\n## Content\n\n{OWN_LINE}\n\n## Sources\n\n## See also\n",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def test_it_opens_whole_and_its_files_are_left_alone(older):
    sources = {path: path.read_bytes() for path in older.glob("sources/*.jsonl")}
    stats = likeness("stats", "--json").json
    assert (stats["total_messages"], stats["pending_flags"]) == (4, 2)
    assert "sibling_of" in likeness("kg", "--entity", "Tom", "--json").out
    likeness("wiki", "build")
    assert likeness("export", "--json").json["version"] == "v2"
    assert OWN_LINE in (older / "wiki" / "identity.md").read_text()
    assert files_holding(older / "exports", "ada@example.org") == files_holding(older / "exports", "900123") == []
    assert {path: path.read_bytes() for path in sources} == sources
    assert json.loads((older / "dataset.json").read_text())["mine"] == "kept"
    assert (older / ".mempalace/palace-before-likeness-1/chroma.sqlite3").read_text() == "someone else's store"
    likeness("doctor")


def test_importing_its_export_again_adds_nothing(older, tmp_path):
    assert ingest(whatsapp(tmp_path / "chat.txt", LINES)).json["duplicates"] == len(LINES)


def test_forgetting_keeps_the_ids_of_the_other_messages(older, tmp_path):
    likeness("forget", "--text", "Marlow Press", "--yes")
    assert ingest(whatsapp(tmp_path / "chat.txt", LINES)).json["messages"] == 0
    assert len(visible(open_dataset())) == 3


@pytest.mark.parametrize("command", [["stats"], ["reindex"], ["export"], ["doctor"], ["wiki", "build"]])
def test_a_newer_format_is_refused_untouched(older, command):
    (older / "dataset.json").write_text(json.dumps({"schema_version": FORMAT_VERSION + 1, "shape": "unknown"}))
    before = sorted(older.rglob("*")), truth(older)
    assert "Upgrade Likeness" in likeness(*command, code=1).err
    assert (sorted(older.rglob("*")), truth(older)) == before
