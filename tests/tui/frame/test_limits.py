"""The limits that the app asks for before a hosted model reads."""

from likeness.core.llm.model import Estimate
from likeness.tui.jobs import at_once
from likeness.tui.wiki.limits import with_limited_model
from support.app import drive, enter_text, notices, press, settled
from support.datasets import make_dataset
from support.model_server import CLOUD, ModelServer

EXPECTED = Estimate("hosted", "elsewhere", False, 9, 0, 900, 90, 0.9, "", first_cost=0.1, least_calls=2, least_cost=0.2)


def test_a_limit_that_is_too_low_is_said_to_be_before_anything_starts(monkeypatch):
    dataset, started = make_dataset(), []

    async def ask(pilot, *limits):
        with_limited_model(pilot.app, dataset, started.append, lambda _: at_once(lambda: EXPECTED))
        await settled(pilot)
        await press(pilot, "y")
        await enter_text(pilot, *limits)
        return "".join(str(text.content) for text in pilot.app.screen.query(".lead"))

    async def script(pilot):
        assert "too low to finish anything in this run. The least that should do is $0.20." in await ask(
            pilot, 0.01, ""
        )
        await press(pilot, "enter", "enter", "escape")
        assert "The least that should do is 2 calls. Keep the limit" in await ask(pilot, "", 1)
        assert not started
        await press(pilot, "enter", "enter")
        assert [model.budget.max_calls for model in started] == [1]
        await ask(pilot, "", 4)
        assert "allows 4 of the 9 calls" in notices(pilot.app)[-1]

    with ModelServer() as server:
        server.use(monkeypatch, CLOUD)
        drive(script)
