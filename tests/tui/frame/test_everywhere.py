"""What works from any pane: search, ask, the palette, help, settings, keys, and where the app reopens."""

import asyncio
import subprocess
import sys

from likeness.core.base.library import create_dataset
from likeness.core.base.settings import save_settings
from likeness.tui.actions.consent import with_model
from likeness.tui.palette import COMMANDS
from support.app import doing, drive, enter_text, notices, press, screen_text, settled, type_in
from support.journeys import files_holding, visible
from support.model_server import ModelServer
from support.wiki_pane import click_on


async def command(pilot, words, shown):
    await press(pilot, "ctrl+p")
    await type_in(pilot, words)
    async with asyncio.timeout(30):
        while shown not in screen_text(pilot.app):
            await asyncio.sleep(0.05)
    await settled(pilot)
    await press(pilot, "enter")


def test_search_opens_a_conversation_and_what_is_forgotten_there_leaves_the_results(ada):
    async def script(pilot):
        await press(pilot, "slash")
        await enter_text(pilot, "a pet dog")
        assert "Folio" in "".join(screen_text(pilot.app).splitlines()[:8])
        await press(pilot, "enter", "f", "y", "enter")
        assert "a pet dog" in screen_text(pilot.app)
        assert "Folio" not in screen_text(pilot.app)

    drive(script, ada)
    assert files_holding(ada.path, "greyhound") == []


def test_a_message_is_flagged_by_hand(ada):
    async def script(pilot):
        await press(pilot, "tab", "enter", "down", "p")
        await enter_text(pilot, "Marlow Press")
        await press(pilot, *["y"] * len(pilot.app.screen.query("#yes")))
        assert "bookbinder at [" in screen_text(pilot.app)

    drive(script, ada)
    assert not any("Marlow" in text for text in visible(ada))


def test_an_answer_cites_messages_and_can_be_filed(ada):
    async def script(pilot):
        await press(pilot, "slash")
        await type_in(pilot, "Where does my sister live?")
        await press(pilot, "ctrl+g")
        assert "[1]" in screen_text(pilot.app)
        await press(pilot, "enter")
        assert "teaches the cello" in screen_text(pilot.app)
        await press(pilot, "escape", "f")
        assert len(pilot.app.screen_stack) == 1

    drive(script, ada)
    assert files_holding(ada.wiki, "Porto")


def test_forget_a_word_then_check_and_rebuild(ada):
    async def script(pilot):
        await press(pilot, "f", "enter")
        await enter_text(pilot, "cello")
        await press(pilot, "n")
        assert files_holding(ada.path, "cello")
        await press(pilot, "f", "enter")
        await enter_text(pilot, "cello")
        await press(pilot, "y", "enter", "c")
        assert "The dataset is consistent" in screen_text(pilot.app)
        await press(pilot, "y")
        assert "rebuilt" in notices(pilot.app)[-1]

    drive(script, ada)
    assert files_holding(ada.path, "cello") == []


def test_the_palette_runs_commands_and_finds_people(ada):
    async def script(pilot):
        await command(pilot, "wake-up", "wiki: wake-up")
        assert "Wake-up summary" in screen_text(pilot.app)
        await press(pilot, "escape")
        await command(pilot, "Ines", ": Ines")
        assert "Porto" in screen_text(pilot.app)
        assert pilot.app.screen.query_one("#panes").current == "graph"

    drive(script, ada)


def test_every_command_has_its_action():
    for name in (entry.action.split("'")[1] for entry in COMMANDS if entry.action.startswith("open(")):
        assert callable(__import__(f"likeness.tui.actions.{name}", fromlist=["begin"]).begin)


def test_with_no_dataset_every_pane_and_key_says_what_to_do():
    async def script(pilot):
        for pane in "2345":
            await press(pilot, pane)
            assert "No dataset is open" in screen_text(pilot.app)
        await press(pilot, "slash")
        assert "Datasets pane" in notices(pilot.app)[-1]
        await pilot.click("#tab-datasets")
        await press(pilot, "n")
        assert "New dataset" in screen_text(pilot.app)

    drive(script)


def test_a_model_on_another_machine_is_used_only_after_a_yes(monkeypatch):
    monkeypatch.setattr("likeness.core.llm.route.is_loopback", lambda _: False)
    given = []

    async def script(pilot):
        for key, expected in (("enter", 0), ("y", 1)):
            with_model(pilot.app, None, given.append)
            await settled(pilot)
            assert "Send this to another machine?" in screen_text(pilot.app)
            await press(pilot, key)
            assert len(given) == expected

    with ModelServer() as server:
        server.use(monkeypatch)
        drive(script)
        assert server.requests == []


def test_remapped_keys_work_and_are_the_ones_shown():
    save_settings(keys={"datasets.new": "a", "pane.ingest": "f6"})

    async def script(pilot):
        assert "Press  a  to create one" in screen_text(pilot.app)
        assert screen_text(pilot.app).splitlines()[-1].startswith("a New")
        await press(pilot, "n", "2", "question_mark")
        await type_in(pilot, "ingest")
        assert "f6      Ingest pane" in screen_text(pilot.app)
        await press(pilot, "escape", "a")
        assert "New dataset" in screen_text(pilot.app)

    drive(script)


def test_it_reopens_where_it_was_left(ada):
    create_dataset("aaron", "Aaron")

    async def leave(pilot):
        assert pilot.app.dataset.slug == "aaron"
        await press(pilot, "down", "enter", "2", "f3")
        pilot.app.theme = "likeness-light"
        await pilot.press("q")

    async def come_back(pilot):
        assert (pilot.app.dataset, pilot.app.theme) == (ada, "likeness-light")
        assert "3 of 3 private details pending" in screen_text(pilot.app)

    drive(leave)
    drive(come_back)


def test_unsaved_text_keeps_the_app_open(ada):
    async def script(pilot):
        await doing("show('wiki', 'identity')")(pilot)
        await press(pilot, "e", "z", "ctrl+q")
        assert "unsaved text" in notices(pilot.app)[-1]
        assert not pilot.app._exit
        await press(pilot, "ctrl+s")
        await pilot.press("ctrl+q")
        assert pilot.app._exit

    drive(script, ada)


def test_the_frame_imports_no_model_library():
    code = "import sys, likeness.tui.app, likeness.tui.datasets.pane; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "textual" in loaded
    assert not {"chromadb", "litellm", "networkx", "numpy", "onnxruntime", "torch"} & set(loaded)


def test_a_key_in_the_footer_can_be_clicked(ada):
    async def script(pilot):
        await click_on(pilot, "Rename")
        assert "The person's name" in screen_text(pilot.app)

    drive(script, ada)
