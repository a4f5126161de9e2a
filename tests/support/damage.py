"""A dataset with privacy decisions in its past, and what backups and sync tools do to its files."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from likeness.core.base.dataset import Dataset
from likeness.core.base.library import library_path
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.topic_records import record_reading
from likeness.core.privacy.topics import TopicFlag
from support.command import likeness
from support.journeys import LIFE, dataset_with, files_holding, ingest, message_id, whatsapp

LINES = (
    *LIFE,
    "Ada: I collect marbles, and the swap list goes to zed@quokka.example every Sunday.",
    "Ada: I love my cousin Wystan, who keeps pigeons.",
)
HIDDEN = {"masked": "Marlow", "forgotten": "Folio", "dropped": "swap list", "removed": "theremin", "withheld": "Wystan"}
COPY = " (conflicted copy 2025-01-05)"


@dataclass
class History:
    """A dataset `before` and `after` things were masked, dropped, forgotten, removed and flagged by a model."""

    before: Path
    after: Path
    chat: Path

    def restored(self):
        shutil.rmtree(library_path() / "ada", ignore_errors=True)
        return Dataset(shutil.copytree(self.after, library_path() / "ada"))

    def source(self):
        return next((self.after / "sources").glob("*.jsonl")).relative_to(self.after).as_posix()


def make_history(folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPENPERSONA_KNOWLEDGE", str(folder / "knowledge"))
        path = dataset_with(folder, LINES).path
        music = ["Cy: What do you play?", "Ada: I have played the theremin since I was nine, and I love it."]
        ingest(whatsapp(folder / "music.txt", music, start="2024-05-19T08:00:00"))
        likeness("pii", "decide", "keep", "zed@quokka.example")
        likeness("wiki", "build")
        published = publish(folder / "out")
        assert all(files_holding(published[0], text) for text in HIDDEN.values())
        assert all(files_holding(published[1], text) for text in ("Marlow", "Folio", "theremin"))
        shutil.copytree(path, folder / "before")
        likeness("pii", "rule", "--word", "Marlow", "--yes")
        likeness("pii", "decide", "drop", "zed@quokka.example", "--yes")
        likeness("forget", "--text", "Folio", "--yes")
        likeness("source", "remove", "music", "--yes")
        with Catalog(Dataset(path)) as catalog:
            flag = TopicFlag(message_id(catalog.dataset, "Wystan"), "secret", "other", 0.7, "some-model")
            record_reading(catalog, (), [flag])
        likeness("wiki", "build")
        likeness("export")
        # Each revision is a dozen more files of the same kinds. The latest stays, and the build in `before`.
        for root in (path, folder / "before"):
            for revision in sorted((root / "wiki" / ".likeness" / "history").iterdir())[:-1]:
                shutil.rmtree(revision)
        likeness("stats")
    return History(folder / "before", path, folder / "chat.txt")


def publish(folder):
    likeness("export", "--output", folder / "export")
    likeness("site", "--output", folder / "site", "--offline")
    return folder / "export", folder / "site"


def leaks(folder):
    return {how: found for how, text in HIDDEN.items() if (found := files_holding(folder, text))}


def harm(history, dataset, name, how, rng=None):
    path = dataset.path / name
    if how == "deleted":
        path.unlink()
    elif how == "cut":
        data = path.read_bytes()
        path.write_bytes(data[: rng.randrange(len(data)) if rng else len(data) * 2 // 3])
    else:
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(history.before / name, path if how == "rolled back" else path.with_stem(path.stem + COPY))
