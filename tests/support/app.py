"""Drive the app by keys, and turn its screen into text or a picture."""

import asyncio
import threading
from contextlib import asynccontextmanager, contextmanager

from likeness.tui.app import LikenessApp
from likeness.tui.jobs import at_once
from support.keys import assert_keys_can_be_found

SMALL, LARGE = (80, 24), (120, 40)


LikenessApp.SECONDS_SHOWN = dict.fromkeys(LikenessApp.SECONDS_SHOWN, 3600)
"""On a slow machine, a notice would be gone before the app has come to rest."""


def is_busy(app):
    return bool(app.jobs) or any(not worker.is_finished and worker.group != "watch" for worker in app.workers)


@contextmanager
def held_up(app):
    """Every change that is asked for meanwhile waits its turn."""
    gate = threading.Event()
    app.start("Holding", lambda: at_once(gate.wait))
    try:
        yield
    finally:
        gate.set()


async def settled(pilot):
    """Wait until no worker runs and no message waits."""
    quiet = 0
    for _ in range(3000):
        if is_busy(pilot.app):
            quiet = 0
            await asyncio.sleep(0.03)
            continue
        await pilot.pause()
        quiet = 0 if is_busy(pilot.app) else quiet + 1
        if quiet == 2:
            return
    raise AssertionError("The app never came to rest.")


async def press(pilot, *keys):
    """Each key is pressed once the app has come to rest."""
    for key in keys:
        await pilot.press(key)
        await settled(pilot)


async def type_in(pilot, text):
    """Into the focused input, as if pasted."""
    pilot.app.focused.insert_text_at_cursor(str(text))
    await settled(pilot)


def screen_text(app):
    return "\n".join(strip.text.rstrip() for strip in app.screen._compositor.render_strips())


def notices(app):
    return [notice.message for notice in app._notifications]


@asynccontextmanager
async def running(dataset=None, size=LARGE):
    async with LikenessApp(dataset).run_test(size=size) as pilot:
        await settled(pilot)
        yield pilot


def drive(script, dataset=None, size=LARGE):
    """Run `async def script(pilot)` against a fresh app."""

    async def session():
        async with running(dataset, size) as pilot:
            return await script(pilot)

    return asyncio.run(session())


async def pose(pilot, *steps):
    """Take these steps, each a key or an `async def step(pilot)`, and hold the screen still for a picture."""
    for step in steps:
        await (press(pilot, step) if isinstance(step, str) else step(pilot))
    pilot.app.clear_notifications()
    for widget in pilot.app.screen.query("Input, TextArea"):
        widget.cursor_blink = False
    await settled(pilot)
    assert_keys_can_be_found(pilot.app)


def looks_right(snap_compare, dataset, size):
    """Compare the app's first screen with its snapshot."""
    return snap_compare(LikenessApp(dataset), terminal_size=size, run_before=lambda pilot: pose(pilot, settled))


def typing(text):
    """A step for `pose`."""
    return lambda pilot: type_in(pilot, text)


def doing(action):
    """A step for `pose`: what a command of the palette does."""

    async def step(pilot):
        await pilot.app.run_action(action)
        await settled(pilot)

    return step


async def enter_text(pilot, *texts):
    """Each text is typed, and followed by Enter."""
    for text in texts:
        await type_in(pilot, text)
        await press(pilot, "enter")
