"""A model that is too small is not asked to read, and what such a model wrote earlier still stands."""

import pytest

from likeness.core.base.progress import finish
from likeness.core.base.settings import Settings
from likeness.core.facts.model.ability import is_too_small
from likeness.core.facts.store import Store
from likeness.core.llm.model import open_model
from likeness.core.wiki.build.builder import build_wiki
from support.command import likeness
from support.datasets import chat, make_dataset
from support.model_server import OLLAMA, ModelServer
from support.portrait import pages_with, reader, relations_of, texts
from support.strong_model import build_with

SAID, RESTATED = "I live in Leeds, above a bakery.", "Ada lives in Leeds, above a bakery."
NOTE = f"{OLLAMA} is too small to help with reading"


@pytest.fixture
def server():
    with ModelServer() as running:
        yield running


@pytest.fixture
def dataset():
    return make_dataset(chat(f"Ada: {SAID}"), name="Ada")


@pytest.mark.parametrize(
    ("parameters", "size", "too_small"),
    [
        ("360M", "auto", True),
        ("4.3B", "auto", True),
        ("4.3B", "small", True),
        ("4.3B", "large", False),
        ("6.7B", "auto", False),
        ("8.2B", "small", False),
        ("", "auto", False),
    ],
)
def test_which_models_are_too_small(server, parameters, size, too_small):
    server.models[0]["details"]["parameter_size"] = parameters
    assert is_too_small(open_model(server.settings(OLLAMA, model_size=size), None)) is too_small


def test_the_selector_reads_in_its_place_and_the_command_says_so(server, dataset, monkeypatch):
    server.use(monkeypatch, OLLAMA)
    for command in (("wiki", "build", "--estimate"), ("wiki", "build"), ("kg", "extend")):
        assert likeness(*command).out.count(NOTE) == 1
    assert NOTE in likeness("wiki", "build", "--json").json["reading"]["too_small"]
    assert "identity" in pages_with(dataset, SAID)
    assert not server.requests


def test_a_quote_that_was_restated_earlier_keeps_its_relations_until_a_strong_model_reads(server, dataset):
    finish(build_wiki(dataset, Settings()))
    [quote] = [fact for fact in Store(dataset).selected if fact.spots]
    Store(dataset).kept.add(
        [quote.model_copy(update={"text": RESTATED, "level": "L2", "author": OLLAMA, "statements": ()})]
    )
    build_with(dataset, server, "auto", model=OLLAMA)
    assert set(texts(dataset, author=OLLAMA)) == {RESTATED}
    assert "Ada lives in Leeds" in relations_of(dataset)
    server.respond = reader()
    build_with(dataset, server)
    assert "Ada lives in Leeds." in texts(dataset)
    assert not texts(dataset, author=OLLAMA)
