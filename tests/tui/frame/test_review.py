import asyncio

import pytest

from support.app import drive, enter_text, held_up, notices, press, screen_text
from support.journeys import visible

pytestmark = pytest.mark.usefixtures("no_embedding")
ADDRESS = "ada.quill@example.org"


def said(dataset):
    return "\n".join(visible(dataset))


async def go_to(pilot, value):
    await press(pilot, "home")
    for _ in range(4):
        if any("›" in line and value in line for line in screen_text(pilot.app).splitlines()):
            return
        await press(pilot, "down")
    raise AssertionError(f"No row holds {value}.")


def test_keep_drop_and_undo(ada):
    async def script(pilot):
        await press(pilot, "2", "f3", "u")
        assert "nothing to undo" in notices(pilot.app)[-1]
        assert "×2" in screen_text(pilot.app)
        await go_to(pilot, ADDRESS)
        await press(pilot, "k")
        assert said(ada).count(ADDRESS) == 2
        await go_to(pilot, "+44")
        await press(pilot, "d")
        assert "ring me" not in said(ada)
        await press(pilot, "u", "u")
        assert "Write to [EMAIL], or ring me on [PHONE]." in said(ada)
        assert "3 of 3 private details pending" in screen_text(pilot.app)

    drive(script, ada)


def test_one_place_a_whole_kind_and_a_filter(ada):
    async def script(pilot):
        await press(pilot, "2", "f3")
        await go_to(pilot, ADDRESS)
        await press(pilot, "o", "right", "k")
        assert "Write to [EMAIL]" in said(ada)
        assert f"Was that {ADDRESS}? Mine is [EMAIL]" in said(ada)
        await go_to(pilot, "ben@")
        await press(pilot, "K", "y")
        assert "[EMAIL]" not in said(ada)
        await press(pilot, "f")
        await enter_text(pilot, "state: drop")
        assert "No detail fits the filter" in screen_text(pilot.app)
        await press(pilot, "f", "enter", "f")
        await enter_text(pilot, "kind: phone")
        assert "1 of 1 private detail pending" in screen_text(pilot.app)

    drive(script, ada)


def test_own_words_are_flagged_and_released(ada):
    async def script(pilot):
        await press(pilot, "2", "f3", "w", "down", "enter")
        await enter_text(pilot, "(")
        assert notices(pilot.app)
        await press(pilot, "u")
        assert "nothing to undo" in notices(pilot.app)[-1]
        await press(pilot, "w", "enter")
        await enter_text(pilot, "bakery")
        await press(pilot, *["y"] * len(pilot.app.screen.query("#yes")))
        assert "bakery" not in said(ada)
        await press(pilot, "w")
        await enter_text(pilot, "Stop")
        assert "bakery" in said(ada)

    drive(script, ada)


def test_quitting_waits_for_the_last_decisions(ada):
    async def script(pilot):
        await press(pilot, "2", "f3")
        with held_up(pilot.app):
            await pilot.press("k", "k", "k", "q")
            assert not pilot.app._exit
        async with asyncio.timeout(60):
            while not pilot.app._exit:
                await asyncio.sleep(0.02)

    drive(script, ada)
    assert "[" not in said(ada)
