"""Guided set-up in the app."""

import asyncio
import threading

import pytest

from likeness.core.base.settings import config_path, load_settings
from support.app import SMALL, drive, notices, press, screen_text, settled, type_in
from support.model_server import ModelServer
from support.model_setup import GOOD_FACTS, pretend_machine, pulled
from support.strong_model import StrongModel


@pytest.fixture
def server(monkeypatch):
    with ModelServer(StrongModel(GOOD_FACTS)) as running:
        running.models = [pulled("large:27b", "27B", 9), pulled("[/far]:cloud")]
        pretend_machine(monkeypatch, running)
        yield running


def test_a_build_with_no_model_points_to_three_keys_that_find_try_and_save_one(ada, server):
    async def script(pilot):
        await press(pilot, "b")
        assert "Press the comma key" in notices(pilot.app)[-1]
        pilot.app.clear_notifications()
        await press(pilot, "comma", "enter")
        shown = screen_text(pilot.app)
        assert all(words in shown for words in ("Wren works as a baker.", "5 of the 5", "dataset ada would take"))
        await press(pilot, "enter")
        assert len(pilot.app.screen_stack) == 1
        assert pilot.app.settings == load_settings()
        assert "Press b" in notices(pilot.app)[-1]

    drive(script, ada, SMALL)
    assert (load_settings().model, load_settings().api_base) == ("ollama_chat/large:27b", server.url)
    assert "Ada" not in server.sent


def test_a_trial_can_be_declined_or_left_while_the_model_loads_and_a_name_typed(server):
    asked, loaded = threading.Event(), threading.Event()
    server.respond = lambda _: (asked.set(), loaded.wait(60), "{}")[-1]

    async def script(pilot):
        await press(pilot, "comma", "down", "enter")
        assert "ollama.com" in screen_text(pilot.app)
        await press(pilot, "n", "escape", "up")
        assert not server.requests

        await pilot.press("enter")
        assert await asyncio.to_thread(asked.wait, 60)
        await pilot.press("escape")
        assert "Trying" not in screen_text(pilot.app)
        loaded.set()
        await settled(pilot)
        assert len(server.requests) == 1
        assert not config_path().exists()

        await press(pilot, "n", "tab")
        await type_in(pilot, server.url)
        await press(pilot, "ctrl+l", "down", "enter", "ctrl+s")

    drive(script)
    assert (load_settings().model, load_settings().api_base) == ("ollama_chat/large:27b", server.url)
