import json
import os
import subprocess
import sys

import pytest

from likeness.core.base.errors import BadInput, NotFound
from likeness.core.export import chat_formats, history, upkeep
from likeness.core.export.exporter import check_export, make_export
from likeness.core.export.folder import WouldLeak
from likeness.core.export.formats import FORMATS, Format
from likeness.core.export.material import Written
from likeness.core.export.options import ExportOptions
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.erasure import Erasure
from support.command import likeness
from support.datasets import add_source, chat, make_dataset
from support.exports import CARD, everything_in, export, lived_in, records


@pytest.fixture
def dataset():
    return lived_in()


def states(dataset):
    with Catalog(dataset) as catalog:
        return {row.version: row.state for row in history.list_exports(catalog)}


def problems(dataset):
    with Catalog(dataset) as catalog:
        return upkeep.check(catalog)


def pair_about(dataset, word, version=None):
    return next(pair for pair in history.read_pairs(dataset, version) if word in pair.answer)


def test_versions_count_up_and_fall_behind(dataset):
    first, tagged, third = export(dataset), export(dataset, version="trial"), export(dataset)
    assert "never been built" in first.notes[0]
    assert (first.export_hash, first.content_hash) == (third.export_hash, third.content_hash)
    assert states(dataset) == {"v1": "current", tagged.version: "current", "v3": "current"}
    add_source(dataset, chat("Ben: news?", "Ada: none", conversation="new"), "new")
    assert set(states(dataset).values()) == {"stale"}


def test_another_process_gives_the_same_hash(dataset):
    mine = export(dataset, format="openai", pseudonyms=True)
    command = [sys.executable, "-c", "from likeness.cli.main import main; main()", "export", "--json"]
    done = subprocess.run(
        [*command, "--format", "openai", "--pseudonyms"], capture_output=True, env=os.environ | {"PYTHONHASHSEED": "7"}
    )
    assert json.loads(done.stdout)["content_hash"] == mine.content_hash


def test_a_tag_is_neither_reused_nor_a_path(dataset):
    export(dataset)
    for tag in ["v1", "V1", "../out", "a/b", ".hidden", "", "nul", "end."]:
        with pytest.raises(BadInput):
            export(dataset, version=tag)
    assert list(states(dataset)) == ["v1"]


def test_an_empty_dataset_is_refused():
    dataset = make_dataset()
    assert "nothing to export" in likeness("export", code=1).err
    assert dataset.manifest().export_history == []


def test_no_path_of_the_machine_and_no_guessable_hash_is_exported(dataset, home):
    report = export(dataset, output=home / "out")
    text = everything_in(report.output)
    assert str(home) not in text
    assert not any(digest[7:] in text for digest in dataset.manifest().export_history[0].source_snapshot.values())


def test_a_cancelled_export_leaves_nothing(dataset):
    work = make_export(dataset, ExportOptions())
    while next(work).stage != "Writing pairs":
        pass
    work.close()
    assert (list(dataset.exports.iterdir()), states(dataset)) == ([], {})


def test_a_killed_export_is_no_version_and_is_tidied_away(dataset):
    script = (
        "import os; from likeness.core.base.library import open_dataset\n"
        "from likeness.core.export.exporter import *\n"
        "for step in make_export(open_dataset(), ExportOptions()):\n"
        "    if step.stage == 'Writing provenance': os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9
    assert (states(dataset), [problem.harmless for problem in problems(dataset)]) == ({}, [True])
    assert export(dataset).version == "v1"
    assert [path.name for path in dataset.exports.iterdir()] == ["v1"]


def test_a_whole_export_without_its_row_is_listed_again(dataset):
    report = export(dataset)
    with dataset.editing_manifest() as manifest:
        manifest.export_history.clear()
    assert export(dataset).version == "v2"
    assert dataset.manifest().export_history[0].export_hash == report.export_hash


def test_output_replaces_an_earlier_export_completely(dataset, home):
    out = home / "deep" / "training"
    export(dataset, output=out)
    report = export(dataset, output=out, format="alpaca")
    assert everything_in(out) == everything_in(report.path)
    assert [path.name for path in out.parent.iterdir()] == ["training"]
    assert (upkeep.copies_of(dataset, ["v1"]), upkeep.copies_of(dataset, ["v2"])) == ([], [str(out.resolve())])


def test_output_replaces_an_export_of_persona_knowledge(dataset, home):
    (home / "old" / "raw").mkdir(parents=True)
    (home / "old" / "raw" / "stale.jsonl").write_text("{}\n")
    (home / "old" / "metadata.json").write_text('{"slug": "ada", "export_version": "v9", "raw_files": []}')
    assert not (export(dataset, output=home / "old").output / "raw" / "stale.jsonl").exists()


def test_output_refuses_anything_else_before_any_work(dataset, home):
    export(dataset, output=home / "copy")
    (home / "copy" / "raw" / "mine.txt").write_text("keep me")
    (home / "papers").mkdir()
    (home / "papers" / "metadata.json").write_text("{}")
    (home / "file").write_text("keep me")
    for place in (home / "copy", home / "papers", home / "file", home / "file" / "in", dataset.path / "out", home):
        with pytest.raises(BadInput):
            check_export(dataset, ExportOptions(output=place))
    assert (home / "copy" / "raw" / "mine.txt").read_text() == "keep me"


def test_verify_names_each_file_that_is_not_as_written(dataset, home):
    path = export(dataset, output=home / "copy").path
    assert likeness("export", "verify", "--json").json["ok"]
    (path / "profile.md").write_text("changed")
    (path / "probes.json").unlink()
    (path / "raw" / "extra.txt").write_text("added")
    faults = likeness("export", "--slug", "ada", "verify", "v1", "--json", code=1).json["faults"]
    assert faults == ["probes.json is missing", "profile.md has changed", "raw/extra.txt was added"]
    assert not problems(dataset)[0].harmless
    assert "intact" in likeness("export", "verify", "--folder", home / "copy").out
    assert "damaged" in likeness("export", "copy", "--output", home / "other", code=1).err


def test_strikes_and_edits_hold_for_later_versions_and_show_in_the_diff(dataset):
    export(dataset)
    struck, edited = pair_about(dataset, "Persuasion"), pair_about(dataset, "cello")
    likeness("export", "strike", struck.id)
    assert "[CREDIT_CARD]" in likeness("export", "edit", edited.id, "--answer", f"In Yorkshire. Pay with {CARD}").out
    assert "Yorkshire" not in everything_in(dataset.review)
    assert CARD not in everything_in(dataset.exports)
    assert states(dataset) == {"v1": "stale"}
    add_source(dataset, chat("Ben: news?", "Ada: none", conversation="new"), "new")
    export(dataset)
    found = likeness("export", "diff", "v1", "v2", "--json").json
    of_its_fact = [pair.id for pair in history.read_pairs(dataset, "v1") if pair.claim_ids == struck.claim_ids]
    assert sorted(pair["id"] for pair in found["pairs_removed"]) == sorted(of_its_fact)
    assert [change["after"]["answer_by"] for change in found["pairs_changed"]] == ["user"]
    assert [name[:3] for name in found["sources_added"]] == ["new"]
    assert "2 removed, 1 changed" in likeness("export", "diff", "v1", "v2").out
    likeness("export", "restore", struck.id)
    export(dataset)
    assert pair_about(dataset, "Persuasion") == struck


def test_holding_finds_texts_and_whatever_was_made_from_a_message(dataset):
    export(dataset, wiki_only=True, pseudonyms=True)
    export(dataset, sources=("notes",))
    sister = Erasure(frozenset(pair_about(dataset, "cello", "v1").message_ids))
    assert upkeep.holding(dataset, sister) == ["v1"]
    assert upkeep.holding(dataset, Erasure(texts=("SLEEP twice", "TEACHES the cello"))) == ["v1", "v2"]
    assert upkeep.holding(dataset, Erasure(texts=("never said",))) == []
    assert all(records(dataset.exports / "v1" / "manifest.json")["evidence"].values())


def test_withdrawing_and_scrubbing_leave_no_byte(dataset, home):
    export(dataset, output=home / "for-cleo")
    likeness("export", "edit", pair_about(dataset, "cello").id, "--question", "Did Cleo ask this?")
    erasure = Erasure(texts=("Cleo",))
    upkeep.withdraw(dataset, upkeep.holding(dataset, erasure), "it held forgotten text")
    upkeep.scrub(dataset, erasure)
    assert "cleo" not in (everything_in(dataset.exports) + dataset.manifest_path.read_text()).lower()
    assert "withdrawn: it held forgotten text" in likeness("export", "--list").out
    assert problems(dataset) == []
    with pytest.raises(NotFound, match="withdrawn"):
        history.list_files(dataset, "v1")
    assert export(dataset).version == "v2"


def test_an_exposed_version_is_not_copied_out_and_withdrawing_needs_consent(dataset, home):
    export(dataset)
    with dataset.editing_manifest() as manifest:
        manifest.export_history[0].exposed = True
    assert "masked since" in likeness("export", "copy", "v1", "--output", home / "out", code=1).err
    assert "--yes" in likeness("export", "withdraw", "v1", code=1).err
    assert "no export v7" in likeness("export", "withdraw", "v7", "--yes", code=1).err
    likeness("export", "withdraw", "v1", "--yes")
    assert (states(dataset), (dataset.exports / "v1").exists()) == ({"v1": "withdrawn"}, False)


def test_older_history_rows_are_listed_without_files(dataset):
    with dataset.editing_manifest() as manifest:
        manifest.export_history.append(history.ExportRecord(version="../odd", conversation_count=24))
    assert export(dataset).version == "v2"
    assert states(dataset) == {"../odd": "files not kept", "v2": "current"}
    with pytest.raises(NotFound):
        history.read_file(dataset, "v2", "../../dataset.json")


def test_one_entry_adds_a_format_and_its_text_is_scanned_too(dataset, monkeypatch):
    def writer(text):
        def write(material, folder):
            yield from material.each(material.train(), lambda thread: None, "Writing")
            folder.text("kit/prompt.txt", material.profile.system_prompt + text)
            return Written(("kit/prompt.txt",), 0)

        monkeypatch.setattr(chat_formats, "PROMPT", write, raising=False)

    monkeypatch.setitem(FORMATS, "prompt", Format("A system prompt alone.", "export.chat_formats:PROMPT"))
    writer(f" My card is {CARD}")
    with pytest.raises(WouldLeak) as refusal:
        export(dataset, format="prompt")
    assert CARD not in str(refusal.value)
    assert list(dataset.exports.iterdir()) == []
    writer("")
    export(dataset, format="prompt")
    assert history.read_file(dataset, "v1", "kit/prompt.txt").startswith("You are Ada Quill.")
    assert history.verify_export(dataset).faults == []
