import gc
import os

import pytest
from hypothesis import HealthCheck, settings

from likeness.cli.agent_view import MARKS

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

RARE_COLLECTIONS = (200_000, 10, 1_000)
PREFIXES = ("LIKENESS_", "OLLAMA_", "XDG_", "CODEX_")
SLOWEST = ("usecases/test_every_file_damaged.py", "surface/test_surface.py", "site/test_browser")

os.environ.setdefault("OMP_NUM_THREADS", "1")  # Idle threads of numpy and torch spin, and other workers need the cores.


def pytest_collection_modifyitems(items):
    """The slowest files go first, so that no worker is left alone with one at the end."""
    items.sort(key=lambda item: not any(name in item.nodeid for name in SLOWEST))


@pytest.fixture(autouse=True)
def _rare_collections():
    """At Python's own pace, the collector takes a quarter of the time of the app's tests."""
    gc.set_threshold(*RARE_COLLECTIONS)


@pytest.fixture(scope="session", autouse=True)
def _apart_from_the_user(tmp_path_factory):
    """Covers fixtures of a wider scope than `home`. Only the model cache is shared with the user."""
    with pytest.MonkeyPatch.context() as patch:
        cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
        patch.setenv("HF_HOME", os.environ.get("HF_HOME") or os.path.join(cache, "huggingface"))
        for name in list(os.environ):
            if name.startswith(PREFIXES) or name.endswith(("_API_KEY", "WIKI_PATH")) or name in ("NO_COLOR", *MARKS):
                patch.delenv(name)
        patch.setenv("LIKENESS_MODEL_SERVERS", "none")  # Set-up would look at the usual ports.
        move_home(patch, tmp_path_factory.mktemp("home"))
        yield


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """A fresh home folder, dataset library and config file for each test."""
    return move_home(monkeypatch, tmp_path_factory.mktemp("home"))


def move_home(patch, folder):
    patch.setenv("HOME", str(folder))
    patch.setenv("USERPROFILE", str(folder))
    patch.setenv("OPENPERSONA_KNOWLEDGE", str(folder / "knowledge"))
    patch.setenv("LIKENESS_CONFIG", str(folder / "config.toml"))
    return folder
