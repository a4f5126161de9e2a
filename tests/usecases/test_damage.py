"""Backups and sync tools lose, cut and roll back files. No privacy decision may be undone by that."""

import json
import shutil
from pathlib import Path

import pytest

from likeness.core import api
from likeness.core.base import inventory
from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import Damaged, explain
from likeness.core.base.library import library_path, open_dataset
from likeness.core.sources.integrity import find_faults
from support.command import likeness
from support.crashes import Killed, dying_at
from support.damage import COPY, HIDDEN, harm, make_history
from support.journeys import files_holding, ingest, visible
from support.stored import unpack


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    return make_history(tmp_path_factory.mktemp("history"))


TRUTH = ["dataset.json", "review/key", "review/decisions.json", "review/corrections.json", "sources/.source-index.json"]


@pytest.mark.parametrize(
    ("name", "how"),
    [
        *((name, "deleted") for name in TRUTH),
        *((name, "cut") for name in ("dataset.json", "review/key", "source")),
        *((name, "rolled back") for name in ("dataset.json", "review/decisions.json", "source")),
        *((name, "copied") for name in ("review/corrections.json", "source")),
    ],
)
def test_nothing_leaves_until_the_user_has_chosen_and_the_advice_works(history, tmp_path, name, how):
    dataset, name = history.restored(), history.source() if name == "source" else name
    whole = visible(dataset)
    harm(history, dataset, name, how)
    assert "likeness doctor" in likeness("export", code=1).err
    assert "likeness doctor" in likeness("site", "--output", tmp_path / "site", code=1).err
    advice = likeness("doctor", code=1).out
    assert Path(name).stem in advice
    assert "likeness doctor --repair" in advice
    assert "--yes" in likeness("doctor", "--repair", code=1).err
    assert "consistent" in likeness("doctor", "--repair", "--yes").out
    ingest(history.chat, read=False)
    assert visible(dataset) == whole
    assert not files_holding(dataset.path, "Folio")


@pytest.mark.parametrize("how", ["cut", "deleted"])
def test_importing_again_refills_a_source_and_loses_nothing_made_from_it(history, how):
    dataset = history.restored()
    claims, data = api.load().claims(), (dataset.path / history.source()).read_bytes()
    harm(history, dataset, history.source(), how)
    assert "import its export again" in likeness("doctor", code=1).out
    assert ingest(history.chat, read=False).json["messages"] > 0
    likeness("doctor")
    assert (api.load().claims(), (dataset.path / history.source()).read_bytes()) == (claims, data)


def test_a_whole_folder_from_a_backup_is_noticed(history):
    for folder in ("review", "sources"):
        dataset = history.restored()
        whole = visible(dataset)
        shutil.rmtree(dataset.path / folder)
        shutil.copytree(history.before / folder, dataset.path / folder)
        likeness("export", code=1)
        likeness("reindex", "--no-embed", code=1)
        likeness("doctor", "--repair", "--yes")
        assert visible(dataset) == whole


def test_sources_and_decisions_that_are_rolled_back_together_are_noticed(history):
    dataset = history.restored()
    for folder in ("review", "sources"):
        shutil.rmtree(dataset.path / folder)
        shutil.copytree(history.before / folder, dataset.path / folder)
    likeness("export", code=1)
    likeness("reindex", "--no-embed", code=1)
    assert "may show again" in likeness("doctor", code=1).out
    assert "consistent" in likeness("doctor", "--repair", "--yes").out


def test_a_stray_copy_of_an_export_is_named_until_it_is_deleted(history):
    stray = shutil.copytree(history.before / "exports" / "v1", history.restored().exports / "v1 2")
    likeness("stats")
    assert "exports/v1 2" in likeness("doctor", code=1).out
    shutil.rmtree(stray)
    likeness("doctor")


def test_decisions_that_were_lost_before_an_upgrade_are_noticed(history):
    dataset = history.restored()
    shutil.rmtree(dataset.spare)
    for path in (dataset.path / inventory.NAME, dataset.review / "decisions.json"):
        path.unlink()
    assert "review/decisions.json is missing" in likeness("export", code=1).err


@pytest.mark.parametrize("place", [f"review/{{}}{COPY}.json", "review 2/{}.json"])
def test_what_another_machine_hid_is_hidden_here_too(history, place):
    dataset = Dataset(shutil.copytree(history.before, library_path() / "ada"))
    for stem in ("decisions", "corrections"):
        (copy := dataset.path / place.format(stem)).parent.mkdir(exist_ok=True)
        shutil.copy(history.after / "review" / f"{stem}.json", copy)
    likeness("doctor", "--repair", "--yes")
    assert [how for how, text in HIDDEN.items() if text in " ".join(visible(dataset))] == ["removed", "withheld"]
    assert not files_holding(dataset.sources, "Folio")


def test_without_any_key_the_advice_is_a_new_dataset_and_that_works(history):
    dataset = history.restored()
    dataset.key_path.unlink()
    inventory.spare_of(dataset, "review/key").unlink()
    assert "import the files in sources/" in likeness("doctor", "--repair", "--yes", code=1).out
    likeness("init", "--slug", "anew", "--name", "Ada")
    assert ingest(dataset.path / history.source(), slug="anew", read=False).json["persona_turns"] == 9


def test_reindex_accepts_a_source_that_was_edited_by_hand(history):
    dataset = history.restored()
    source = dataset.path / history.source()
    source.write_bytes(source.read_bytes().replace(b"the canal", b"the river"))
    likeness("reindex", "--no-embed")
    assert any("the river" in text for text in visible(dataset))


def test_persona_knowledge_may_go_on_adding_to_a_dataset(history):
    dataset = history.restored()
    (dataset.sources / "more-20250105.jsonl").write_text('{"role": "assistant", "content": "I keep bees."}\n')
    index = json.loads((path := dataset.sources / ".source-index.json").read_text())
    path.write_text(json.dumps({"files": [*index["files"], {"filename": "more-20250105.jsonl"}]}))
    likeness("stats")
    assert "I keep bees." in visible(dataset)


@pytest.mark.parametrize("fault", ["key", "cut", "copy"])
def test_damage_from_before_an_upgrade_is_noticed(fault):
    path = unpack("format-2.json")
    source = min((path / "sources").glob("*.jsonl"))
    if fault == "key":
        (path / "review" / "key").unlink()
    elif fault == "cut":
        source.write_bytes(source.read_bytes()[:-40])
    else:
        shutil.copy(source, source.with_stem(source.stem + COPY))
    assert "likeness doctor" in likeness("export", code=1).err


def test_a_kill_while_a_file_is_saved_is_no_fault(history):
    for changes in range(20):
        dataset = history.restored()
        try:
            with dying_at(changes):
                inventory.save_listed(dataset, dataset.review / "decisions.json", {"kinds": {"email": "drop"}})
        except Killed:
            assert not find_faults(dataset)
        else:
            assert changes > 3
            return
    pytest.fail("It never finished.")


def test_a_damaged_file_is_not_saved_over(history):
    dataset = history.restored()
    (path := dataset.review / "decisions.json").unlink()
    with pytest.raises(Damaged):
        inventory.save_listed(dataset, path, {})


def test_a_fresh_copy_is_consistent(history):
    history.restored()
    assert "interrupted" not in likeness("doctor").out


def test_a_handle_notices_a_dataset_made_anew():
    likeness("init", "--slug", "ada", "--name", "Ada")
    before = (handle := open_dataset()).keyed_hash("word")
    likeness("delete", "--slug", "ada", "--yes")
    likeness("init", "--slug", "ada", "--name", "Ada")
    assert before != handle.keyed_hash("word") == open_dataset().keyed_hash("word")


def test_a_file_that_grows_too_large_is_named(tmp_path):
    from likeness.core.base.files import write_text

    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(OSError, match="too large") as failure:
            write_text(tmp_path / "big.json", "x" * 2000)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "big.json" in explain(failure.value)
