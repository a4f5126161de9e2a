"""Stopped at any step, killed, out of disk or run twice: the next run completes the dataset."""

import errno
import os
import shutil
import subprocess
import sys
import threading

import pytest

from likeness.core.base.errors import Busy
from likeness.core.base.library import open_dataset
from likeness.core.base.progress import finish
from likeness.core.facts.current import stored_facts
from likeness.core.privacy.palace import catalog_path
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.reading import read_export
from likeness.core.usecases import ingest as flow
from likeness.core.usecases.forget import carry_out, prepare_to_forget
from likeness.core.usecases.forget_plan import Target
from support.command import likeness
from support.crashes import Killed, dying_at
from support.journeys import LIFE, dataset_with, files_holding, ingest, read_facts, visible, whatsapp

DIE_AT_A_RENAME = """
import os, sys
from likeness.cli.main import main
left, replace = int(sys.argv.pop(1)), os.replace
def dying(*arguments, **options):
    global left
    if (left := left - 1) < 0:
        os._exit(137)
    replace(*arguments, **options)
os.replace = dying
main()
"""


def killed_at(renames, *arguments):
    """Run a command in a process that dies, with no clean-up, just before it would replace a file."""
    return subprocess.run(
        [sys.executable, "-c", DIE_AT_A_RENAME, str(renames), *map(str, arguments)], capture_output=True
    )


def assert_whole(slug, count=None):
    count = count or len(LIFE)
    likeness("kg", "--slug", slug)  # It reads the messages that still wait.
    stats = likeness("stats", "--slug", slug, "--json").json
    assert stats["total_messages"] == len(visible(open_dataset(slug))) == count
    assert stats["kg_relationships"] >= 3
    assert likeness("doctor", "--slug", slug, "--json").json["consistent"]


def test_an_import_cancelled_at_any_step_is_completed_by_the_next(tmp_path):
    export = whatsapp(tmp_path / "chat.txt", LIFE)
    for steps in range(1, 100):
        likeness("init", "--slug", slug := f"d{steps}", "--name", "Ada")
        with finish(read_export(export, ReadOptions())) as reading:
            work = flow.ingest(open_dataset(slug), reading, frozenset({"Ada"}))
            taken = len(list(zip(range(steps), work, strict=False)))
            work.close()
        ingest(export, slug=slug)
        assert_whole(slug)
        if taken < steps:
            break
    assert steps > 4


@pytest.mark.parametrize("renames", [0, 1, 2, 3, 4, 5])
def test_a_killed_import_is_completed_by_the_next(tmp_path, renames):
    likeness("init", "--slug", "ada", "--name", "Ada")
    likeness("stats")
    export = whatsapp(tmp_path / "chat.txt", LIFE)
    assert killed_at(renames, "ingest", "--source", export, "--no-embed").returncode == 137
    ingest(export)
    assert_whole("ada")


@pytest.mark.parametrize("renames", [1, 4, 9])
def test_a_killed_forget_is_finished_by_the_next_command(tmp_path, renames):
    dataset = dataset_with(tmp_path)
    likeness("export")
    likeness("stats")  # It takes note of the export, so that the first rename below is the forgetting's own.
    assert killed_at(renames, "forget", "--text", "Folio", "--yes").returncode == 137
    likeness("stats")
    assert files_holding(dataset.path, "Folio") == []
    assert_whole("ada", len(LIFE) - 1)


def killed_at_each_change_to_the_graph(dataset, work):
    """Yields after each kill, with the dataset as the kill left it."""
    saved = shutil.copytree(dataset.path, dataset.path.parents[1] / "saved")
    for changes in range(40):
        try:
            with dying_at(changes, of=lambda path: dataset.graph in path.parents):
                work()
        except Killed:
            yield
        else:
            assert changes > 2
            return
        shutil.rmtree(dataset.path)
        shutil.copytree(saved, dataset.path)
    pytest.fail("The work never ended.")


def test_a_killed_reading_ends_with_the_same_facts(tmp_path):
    dataset = dataset_with(tmp_path, read=False)
    outcomes = []
    for _ in killed_at_each_change_to_the_graph(dataset, lambda: read_facts(dataset)):
        assert_whole("ada")
        outcomes.append(stored_facts(dataset))
    assert outcomes == [stored_facts(dataset)] * len(outcomes)


def test_a_forget_killed_among_the_facts_leaves_none_of_it(tmp_path):
    dataset = dataset_with(tmp_path)
    likeness("wiki", "build")
    assert files_holding(dataset.graph / "facts", "Folio")

    def forget():
        finish(carry_out(dataset, finish(prepare_to_forget(dataset, Target("text", "Folio")))))

    for _ in killed_at_each_change_to_the_graph(dataset, forget):
        likeness("stats")
        assert files_holding(dataset.path, "Folio") == []
        assert_whole("ada", len(LIFE) - 1)


def test_a_full_disk_gets_a_sentence_and_loses_nothing(tmp_path, monkeypatch):
    dataset_with(tmp_path, LIFE[:5])
    export = whatsapp(tmp_path / "longer.txt", LIFE)

    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        assert "No space left" in ingest(export, code=1).err
    assert_whole("ada", 5)
    ingest(export)
    assert_whole("ada")


def test_two_imports_at_once_store_each_message_once(tmp_path):
    likeness("init", "--slug", "ada", "--name", "Ada")
    command = [sys.executable, "-c", "from likeness.cli.main import main; main()", "ingest", "--no-embed", "--source"]
    export = str(whatsapp(tmp_path / "chat.txt", LIFE))
    children = [subprocess.Popen([*command, export], stdout=subprocess.DEVNULL) for _ in range(2)]
    assert 0 in [child.wait() for child in children]
    assert_whole("ada")


def test_a_writer_keeps_out_writers_but_not_readers(tmp_path):
    dataset = dataset_with(tmp_path)
    holding, done = threading.Event(), threading.Event()

    def write():
        with dataset.writing():
            holding.set()
            done.wait(60)

    writer = threading.Thread(target=write)
    writer.start()
    holding.wait(60)
    try:
        assert likeness("stats", "--json").json["total_messages"] == len(LIFE)
        with pytest.raises(Busy), dataset.writing(patience=0):
            pass
    finally:
        done.set()
        writer.join()


@pytest.mark.parametrize("harm", ["deleted", "garbage", "cut short"])
def test_doctor_finds_a_bad_index_and_reindex_mends_it(tmp_path, harm):
    dataset = dataset_with(tmp_path, [*LIFE, "Ada: write to ada@example.org"])
    likeness("pii", "decide", "keep", "ada@example.org")
    catalog = catalog_path(dataset)
    if harm == "deleted":
        shutil.rmtree(dataset.palace)
    else:
        catalog.write_bytes(b"garbage" * 999 if harm == "garbage" else catalog.read_bytes()[:9000])
    assert "likeness reindex" in likeness("doctor", code=1).out
    likeness("reindex", "--no-embed")
    assert_whole("ada", len(LIFE) + 1)
    assert visible(dataset)[-1] == "write to ada@example.org"


def test_any_command_rebuilds_a_catalog_that_cannot_be_read(tmp_path):
    catalog_path(dataset_with(tmp_path)).write_bytes(b"garbage" * 999)
    assert_whole("ada")


def test_doctor_says_where_a_source_is_damaged(tmp_path):
    source = next(dataset_with(tmp_path).sources.glob("*.jsonl"))
    lines = source.read_bytes().splitlines(keepends=True)
    source.write_bytes(b"".join([*lines[:2], lines[2][:30] + b"\n", *lines[3:]]))
    assert "from line 3" in likeness("doctor", code=1).out
    assert "likeness doctor" in likeness("stats", code=1).err
    assert ingest(tmp_path / "chat.txt").json["messages"] == 1
    assert_whole("ada")


def test_doctor_misses_no_missing_source(tmp_path):
    next(dataset_with(tmp_path).sources.glob("*.jsonl")).unlink()
    assert "is missing" in likeness("doctor", code=1).out
