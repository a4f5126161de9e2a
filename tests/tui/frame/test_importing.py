import threading

import pytest
from textual.events import Paste

from likeness.core.base.library import create_dataset
from likeness.core.base.progress import Progress
from likeness.tui.dialogs.file_picker import entries_of, paths_in
from likeness.tui.ingest import importer
from support.app import SMALL, drive, enter_text, notices, press, screen_text, settled, type_in
from support.journeys import LIFE, visible, whatsapp

pytestmark = pytest.mark.usefixtures("no_embedding")


@pytest.fixture
def empty():
    return create_dataset("ada", "Ada")


def test_nothing_is_stored_until_a_persona_is_ticked(empty, export):
    async def script(pilot):
        await press(pilot, "2", "ctrl+o")
        await enter_text(pilot, "cha")
        assert "whatsapp · 15 messages" in screen_text(pilot.app)
        await press(pilot, "space", "enter")
        assert "First tick" in notices(pilot.app)[-1]
        assert visible(empty) == []
        await press(pilot, "space", "enter", "left", "enter")
        await enter_text(pilot, export)
        await press(pilot, "enter")
        assert "Nothing in it was new" in screen_text(pilot.app)

    drive(script, empty)
    assert len(visible(empty)) == 15


def test_a_mistyped_path_stays_in_the_box_and_a_bad_file_says_why(empty, export, home):
    (home / "photo.bin").write_bytes(bytes(range(256)))

    async def script(pilot):
        await press(pilot, "2")
        await enter_text(pilot, "photo.bi")
        assert "There is no photo.bi" in notices(pilot.app)[-1]
        await enter_text(pilot, "n")
        assert "That could not be imported" in screen_text(pilot.app)
        await press(pilot, "delete")
        assert "Nothing to import yet" in screen_text(pilot.app)
        await press(pilot, "escape", "question_mark")
        assert "Type, paste or drop" in screen_text(pilot.app)
        assert "Keys here" in screen_text(pilot.app)

    drive(script, empty)


def test_pasted_lines_queue_up_and_unclear_dates_are_asked_about(empty, export, home):
    whatsapp(home / "short.txt", ["Ada: Which month is it?", "Ben: No idea."], start="2024-06-04T08:00:00")

    async def script(pilot):
        await press(pilot, "2")
        pilot.app.post_message(Paste(f"{export}\nshort.txt\n"))
        await settled(pilot)
        await press(pilot, "enter")
        assert "Which comes first" in screen_text(pilot.app)
        await press(pilot, "down", "enter")
        assert "2024-04-06" in screen_text(pilot.app)
        await press(pilot, "enter")

    drive(script, empty)
    assert len(visible(empty)) == 17


def test_options_read_the_export_again(empty, export):
    async def script(pilot):
        await press(pilot, "2")
        await enter_text(pilot, export)
        await press(pilot, "o")
        await enter_text(pilot, "", "plaintext", "", "", "")
        assert "plaintext · 1 message" in screen_text(pilot.app)

    drive(script, empty)


def test_a_running_import_holds_the_app_open_and_can_be_stopped_and_resumed(empty, export, monkeypatch):
    go_on, real = threading.Event(), importer.apply_import

    def held_up(*arguments, **options):
        while not go_on.wait(0.01):
            yield Progress("Storing", 5, 15)
        return (yield from real(*arguments, **options))

    monkeypatch.setattr(importer, "apply_import", held_up)

    async def script(pilot):
        await press(pilot, "2")
        await enter_text(pilot, export)
        await pilot.press("enter", "ctrl+q")
        assert "An import is running" in notices(pilot.app)[-1]
        assert "f8 stops it" in screen_text(pilot.app)
        await press(pilot, "f8")
        assert "Cancelled. Nothing is lost." in screen_text(pilot.app)
        go_on.set()
        await press(pilot, "enter")

    drive(script, empty)
    assert len(visible(empty)) == 15


def test_dropped_paths_are_read_as_terminals_write_them(tmp_path):
    spaced, plain = tmp_path / "my chat.txt", tmp_path / "b.txt"
    spaced.touch()
    plain.touch()
    for text in (str(spaced), f'"{spaced}" ', spaced.as_uri()):
        assert paths_in(text) == [spaced]
    assert paths_in(f'"{spaced}" {plain}') == [spaced, plain]


def test_a_path_longer_than_its_box_still_shows(empty):
    async def script(pilot):
        await press(pilot, "2")
        await type_in(pilot, "folder/" * 30 + "its-end.txt")
        await press(pilot, "left", "end")
        assert "its-end.txt" in screen_text(pilot.app)

    drive(script, empty)


def test_the_picker_matches_any_part_of_a_name(tmp_path):
    (folder := tmp_path / "downloads").mkdir()
    for name in ("WhatsApp Chat with Zoë.txt", "zoe.json", ".zoe", "ben.txt"):
        (folder / name).touch()
    assert [path.name for path in entries_of(folder, "zoe")] == ["zoe.json", "WhatsApp Chat with Zoë.txt"]
    assert [path.name for path in entries_of(folder, "ZOË chat")] == ["WhatsApp Chat with Zoë.txt"]
    assert [path.name for path in entries_of(folder, ".z")] == [".zoe"]


def test_a_longer_export_shows_as_its_chat_updated(ada, home):
    async def script(pilot):
        await press(pilot, "2")
        await enter_text(pilot, whatsapp(home / "new name.txt", [*LIFE, "Ben: Good name for a dog."]))
        assert "Updates ben, which you already have: 1 new." in screen_text(pilot.app)
        await press(pilot, "enter")
        assert "Updated ben." in screen_text(pilot.app)
        await press(pilot, "1")
        assert all(text in screen_text(pilot.app) for text in ("16 in 2 sources", "ben (updated)"))

    drive(script, ada, SMALL)


def test_a_source_that_was_cut_short_is_refilled_from_its_export(ada):
    [path] = ada.sources.glob("ben*.jsonl")
    whole = path.read_bytes()
    path.write_bytes(whole[: len(whole) // 2])

    async def script(pilot):
        await press(pilot, "enter")
        await enter_text(pilot, "proofs")
        assert "does not hold all the lost messages" in notices(pilot.app)[-1]
        await press(pilot, "i")
        await enter_text(pilot, "ben")
        assert "15 in 2 sources" in screen_text(pilot.app)

    drive(script, ada, SMALL)
    assert path.read_bytes() == whole


def test_the_app_asks_about_a_table_and_a_conversation_and_shows_the_ticked_speakers_lines(empty, home):
    (home / "rows.csv").write_text("kuka,text\nAino,first words\nVeikko,other words\n")
    (home / "talk.txt").write_text("Ilse > are you up? ~ 10:02\nOran > just ~ 10:03\nIlse > good ~ 10:03\n")

    async def script(pilot):
        await press(pilot, "2")
        pilot.app.post_message(Paste(f"{home / 'rows.csv'}\n{home / 'talk.txt'}\n"))
        await settled(pilot)
        assert "Column kuka" in screen_text(pilot.app)
        await press(pilot, "enter", "space")
        shown = screen_text(pilot.app)
        assert "Taken as the persona: Aino" in shown
        assert "first words" in shown
        assert "other words" not in shown
        await press(pilot, "enter")
        assert "Is this one person's writing?" in screen_text(pilot.app)
        await press(pilot, "down", "enter")
        assert "plaintext · 1 message" in screen_text(pilot.app)

    drive(script, empty)
