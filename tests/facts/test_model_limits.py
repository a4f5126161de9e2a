"""A limit that is too low is said to be so before any call, and what a limit lets be read gets checked."""

import re

import pytest

from likeness.cli.wiki_build import ModelChoice, run_build
from likeness.core.base.settings import save_settings
from support.datasets import chat, make_dataset
from support.model_server import OPENAI, Fail, ModelServer
from support.portrait import SPRING, reader
from support.strong_model import build_with, steps


@pytest.fixture
def server():
    with ModelServer(reader()) as running:
        yield running


@pytest.mark.parametrize(("limit", "low", "calls"), [("max_calls", 1, 1), ("max_cost", 0.01, 0)])
def test_too_low_a_limit_is_told_with_one_that_does(server, capsys, limit, low, calls):
    prices = {"input_cost_per_token": 3e-6, "output_cost_per_token": 15e-6}
    save_settings(model=OPENAI, api_base=server.settings().api_base, model_size="large", model_options=prices)
    report = run_build(make_dataset(chat(*SPRING)), ModelChoice(**{limit: low}), yes=True)
    said = capsys.readouterr().err
    assert (len(server.requests), report.failure) == (calls, None)
    assert re.findall(r"(\d+) calls? to ", said) == ["1"] * calls
    enough = type(low)(re.search(r"least that should do is --max-\w+ ([\d.]*\d)", said)[1])
    assert run_build(make_dataset(chat(*SPRING), slug="again"), ModelChoice(**{limit: enough}), yes=True).reading.read
    assert "too low" not in capsys.readouterr().err


def test_a_stretch_that_was_halved_is_read_only_as_far_as_it_can_be_checked(server):
    model, dataset = reader(), make_dataset(chat(*SPRING))
    overflow = Fail(400, "The prompt is too long")
    server.respond = lambda request: overflow if request.material == server.requests[0].material else model(request)
    report = build_with(dataset, server, max_calls=2)
    assert (steps(server)[-2:], report.usage.calls, report.failure) == (["read", "check"], 2, None)
    assert report.reading.read > 0 < report.reading.left
    assert build_with(dataset, server, yes=True).reading.left == 0
