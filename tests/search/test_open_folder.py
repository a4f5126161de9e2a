"""Windows refuses to delete the files that Chroma has open. Here that is made to fail."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import pytest

from likeness.core.search.index import Index
from likeness.core.search.vectors import unpack
from support.command import likeness
from support.journeys import LIFE, dataset_with

SEARCH_ON_REQUEST = """
import sys
from likeness.core.base.library import open_dataset
from likeness.core.base.settings import Settings
from likeness.core.privacy.catalog import Catalog
from likeness.core.search.searcher import Searcher
with Catalog(open_dataset()) as catalog, Searcher(catalog, Settings()) as searcher:
    for query in sys.stdin:
        print([hit.text for hit in searcher.search(query, limit=3)], flush=True)
"""


@contextmanager
def undeletable(folder, *, unwritable=False):
    held = {path.name for path in folder.rglob("*") if path.is_file()}
    unlink, open_ = os.unlink, Path.open

    def refusing_unlink(path, **options):
        if Path(path).name in held:
            raise PermissionError(13, "The file is being used by another process")
        unlink(path, **options)

    def refusing_open(path, mode="r", *others, **options):
        if unwritable and folder in path.parents and "+" in mode:
            raise PermissionError(13, "The file is being used by another process")
        return open_(path, mode, *others, **options)

    with mock.patch.object(os, "unlink", refusing_unlink), mock.patch.object(Path, "open", refusing_open):
        yield


@pytest.fixture
def dataset(tmp_path):
    made = dataset_with(tmp_path, read=False)
    likeness("embed")
    return made


def folders(dataset):
    return list(dataset.palace.glob("chroma*/"))


def vector_of(dataset, word):
    query = (
        "SELECT value FROM words JOIN passages ON id = words.rowid JOIN vectors ON number = vector WHERE words MATCH ?"
    )
    with Index(dataset) as index:
        return unpack(index.database.execute(query, (word,)).fetchone()).tobytes()


def is_held(dataset, data):
    return any(data in path.read_bytes() for path in dataset.palace.rglob("*") if path.is_file())


def test_forgetting_wipes_a_folder_that_another_likeness_has_open(dataset):
    [folder], vector = folders(dataset), vector_of(dataset, "greyhound")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", SEARCH_ON_REQUEST], **pipes) as other:

        def found(query):
            print(query, file=other.stdin, flush=True)
            return other.stdout.readline()

        assert "Folio" in found("dog")
        assert is_held(dataset, vector)
        with undeletable(folder):
            assert likeness("forget", "--text", "Folio", "--yes", "--json").json["left_in"] == []
            assert folder.exists()
            assert not is_held(dataset, vector)
            assert likeness("embed", "--json").json["embedded_messages"] == len(LIFE) - 1
            assert len(folders(dataset)) == 2
            likeness("doctor")
        assert "Folio" not in found("dog")
        assert "cello" in found("music")
    assert other.returncode == 0
    assert (len(folders(dataset)), folder.exists()) == (1, False), "the other one deletes it once it has let go"


def test_a_folder_that_cannot_even_be_wiped_is_reported_until_it_can(dataset):
    [folder], vector = folders(dataset), vector_of(dataset, "greyhound")
    with undeletable(folder, unwritable=True):
        report = likeness("forget", "--text", "Folio", "--yes", "--json", code=1).json
        assert (report["messages"], report["left_in"]) == (1, [f".mempalace/palace/{folder.name}"])
        assert "Close any other Likeness" in likeness("doctor", code=1).out
        assert "Folio" not in likeness("search", "dog").out
    likeness("stats")
    assert not is_held(dataset, vector)
    likeness("doctor")
