"""Every key can be found from where it works. `pose` checks the same of each screen that has a snapshot."""

import re

from textual.binding import Binding
from textual.screen import Screen

from likeness.tui.app import PANES
from likeness.tui.dialogs.dialog import Dialog
from likeness.tui.found_keys import found_keys
from likeness.tui.key_table import own_classes
from support.app import SMALL, doing, drive, press, screen_text, type_in
from support.keys import assert_keys_can_be_found

MOVING = {"up", "down", "left", "right", "pageup", "pagedown", "home", "end", "j", "k", "space", "enter", "tab"}
SEES_RAW_KEYS = {"PathInput": "lets a pane's number through"}


def test_every_key_is_declared_so_that_the_help_can_list_it():
    classes = own_classes()
    keys = [(kind.__name__, key) for kind in classes for key in vars(kind).get("BINDINGS", ())]
    assert len(keys) > 100
    assert [(name, key) for name, key in keys if not isinstance(key, Binding)] == []
    assert [(name, key.key) for name, key in keys if not key.id and not set(key.key.split(",")) <= MOVING] == []
    assert [key.id for _, key in keys if key.id and not key.description] == []
    raw = {kind.__name__ for kind in classes if any(re.fullmatch(r"_?on_key|_?key_\w+", name) for name in vars(kind))}
    assert raw <= SEES_RAW_KEYS.keys()
    assert [kind for kind in classes if issubclass(kind, Screen) and not issubclass(kind, Dialog)] == []


def test_from_every_part_of_every_pane_and_dialog_at_80_columns(ada, no_embedding):
    places = [f"show('{pane}')" for pane in PANES] + ["show('ingest', 'review')", "show('ingest', 'topics')"]
    places += [f"open('{name}')" for name in ("search", "ask", "chat", "forget", "site", "settings")]

    async def script(pilot):
        app = pilot.app
        for place in places:
            await doing(place)(pilot)
            for part in app.screen.focus_chain or [None]:
                app.screen.set_focus(part)
                await pilot.pause()
                assert_keys_can_be_found(app)
            assert not [group.keys for group in found_keys(app.screen) if "another part" in group.title], place
            while app.screen_stack[1:]:
                await app.pop_screen()

    drive(script, ada, SMALL)


def test_help_finds_a_key_of_another_part_by_what_it_does_and_opens_in_a_dialog(ada):
    async def script(pilot):
        await press(pilot, "question_mark")
        await type_in(pilot, "source remove")
        assert re.search(r"In the list of sources \(Tab goes there\).*\n.*d del +Remove the", screen_text(pilot.app))
        await press(pilot, "escape", "d", "question_mark")
        assert re.search(r"y +Yes", screen_text(pilot.app))

    drive(script, ada, SMALL)
