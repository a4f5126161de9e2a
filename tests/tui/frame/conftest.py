import shutil

import pytest

from likeness.core.base.library import library_path, open_dataset
from support.command import likeness
from support.journeys import LIFE, whatsapp
from support.model_setup import pretend_machine

PRIVATE = (
    "Ben: Where shall I send the proofs?",
    "Ada: Write to ada.quill@example.org, or ring me on +44 20 7946 0958.",
    "Ben: Was that ada.quill@example.org? Mine is ben@example.net.",
)


@pytest.fixture(autouse=True)
def _no_model_servers(monkeypatch):
    pretend_machine(monkeypatch)


@pytest.fixture(scope="session")
def ada_original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ada")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPENPERSONA_KNOWLEDGE", str(folder))
        likeness("init", "--slug", "ada", "--name", "Ada")
        likeness("ingest", "--source", whatsapp(folder / "ben.txt", LIFE))
        likeness("ingest", "--source", whatsapp(folder / "proofs.txt", PRIVATE, start="2024-09-20T10:00:00"))
    return folder / "ada"


@pytest.fixture
def ada(ada_original):
    """A copy of a dataset with two sources, all embedded, and three flagged values in four places."""
    shutil.copytree(ada_original, library_path() / "ada")
    return open_dataset("ada")


@pytest.fixture
def export(home, monkeypatch):
    """An export in the folder that the app is started from, so that no temporary path is on screen."""
    monkeypatch.chdir(home)
    whatsapp(home / "chat.txt", [*LIFE, *PRIVATE], start="2025-01-20T09:00:00")
    return "chat.txt"


@pytest.fixture
def no_embedding(monkeypatch):
    """For tests that import and never search. The journey embeds for real."""
    monkeypatch.setattr("likeness.tui.upkeep.Upkeep.embed", lambda self: None)
