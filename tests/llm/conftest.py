import os

import pytest

from likeness.core.base.library import create_dataset
from support.model_server import OLLAMA, OPENAI, ModelServer


@pytest.fixture(autouse=True)
def _no_addresses_from_outside(monkeypatch):
    for name in list(os.environ):
        if name.endswith(("_API_BASE", "_BASE_URL", "_AUTH_TOKEN", "_AD_TOKEN")) or name == "OLLAMA_HOST":
            monkeypatch.delenv(name)


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """The waits between retries, recorded instead of slept."""
    waited = []
    monkeypatch.setattr("likeness.core.llm.backoff.pause", lambda seconds, stop: waited.append(seconds))
    return waited


@pytest.fixture
def server():
    with ModelServer() as running:
        yield running


@pytest.fixture
def dataset():
    return create_dataset("nell", "Nell")


@pytest.fixture(params=[OPENAI, OLLAMA])
def name(request):
    """A model name for each protocol."""
    return request.param
