"""Nothing says that there is nothing while the answer is on its way."""

import re

from likeness.core.base.library import create_dataset
from likeness.tui.shell import Chosen, DataChanged, Shell
from support.app import doing, drive, screen_text, settled

NOTHING = re.compile(r"\b(No (?!dataset is open)\w+.*|Nothing (?!to import).*|There is nothing.*|wiki has no .*)")
PLACES = ("'datasets'", "'ingest', 'review'", "'ingest', 'topics'", "'wiki'", "'graph'", "'exports'")


def never_answer(monkeypatch):
    monkeypatch.setattr(Shell, "load", lambda *_, **__: None)


async def said_in_each_place(pilot):
    said = {}
    for place in PLACES:
        await doing(f"show({place})")(pilot)
        said[place] = NOTHING.findall(screen_text(pilot.app))
    return {place: lines for place, lines in said.items() if lines}


def test_at_the_start(ada, monkeypatch):
    never_answer(monkeypatch)
    assert drive(said_in_each_place, ada) == {}


def test_after_a_change_and_after_an_empty_dataset(ada, no_embedding, monkeypatch):
    async def script(pilot):
        assert len(await said_in_each_place(pilot)) >= len(PLACES) - 1
        await doing("show('datasets')")(pilot)
        assert "No sources yet" in screen_text(pilot.app)
        never_answer(monkeypatch)
        pilot.app.post_message(DataChanged())  # As after its first import.
        await settled(pilot)
        assert NOTHING.findall(screen_text(pilot.app)) == []
        pilot.app.post_message(Chosen(ada))
        await settled(pilot)
        assert await said_in_each_place(pilot) == {}

    drive(script, create_dataset("nobody", "Nobody"))
