import pytest

from support.datasets import chat, make_dataset
from support.model_server import ModelServer
from support.portrait import SPRING, reader


@pytest.fixture
def server():
    with ModelServer(reader()) as running:
        yield running


@pytest.fixture
def ada():
    return make_dataset(chat(*SPRING))
