"""A limit that is too low is said to be so before any call, and what a limit lets be read gets checked."""

import re

import pytest

from likeness.cli.wiki_build import ModelChoice, run_build
from support.datasets import chat, make_dataset
from support.model_server import ModelServer
from support.portrait import SPRING, reader


@pytest.fixture
def server():
    with ModelServer(reader()) as running:
        yield running


@pytest.mark.parametrize(("limit", "low", "calls"), [("max_calls", 1, 1), ("max_cost", 0.01, 0)])
def test_too_low_a_limit_is_told_with_one_that_does(server, monkeypatch, capsys, limit, low, calls):
    prices = {"input_cost_per_token": 3e-6, "output_cost_per_token": 15e-6}
    settings = server.settings(model_size="large", model_options=prices)
    monkeypatch.setattr("likeness.core.base.settings.load_settings", lambda **_: settings)
    report = run_build(make_dataset(chat(*SPRING)), ModelChoice(**{limit: low}), yes=True)
    said = capsys.readouterr().err
    assert (len(server.requests), report.failure) == (calls, None)
    assert re.findall(r"(\d+) calls? to ", said) == ["1"] * calls
    enough = type(low)(re.search(r"least that should do is --max-\w+ ([\d.]*\d)", said)[1])
    assert run_build(make_dataset(chat(*SPRING), slug="again"), ModelChoice(**{limit: enough}), yes=True).reading.read
    assert "too low" not in capsys.readouterr().err
