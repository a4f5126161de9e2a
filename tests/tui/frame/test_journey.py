"""From an empty library to export v1, by keys alone."""

from likeness.core.base.library import open_dataset
from support.app import SMALL, drive, notices, press, screen_text, settled
from support.command import likeness


def test_the_whole_journey_by_keys(export):
    async def write(pilot, text):
        await pilot.press(*text)
        await settled(pilot)

    async def script(pilot):
        def sees(text):
            assert text in screen_text(pilot.app), notices(pilot.app)

        sees("No datasets yet")
        await press(pilot, "n")
        await write(pilot, "Quill")
        await press(pilot, "enter", "enter", "c", "h", "tab", "enter")
        sees("[ ] Ada")
        await press(pilot, "space", "enter")
        sees("Review 4 details")
        await press(pilot, "enter")
        sees("3 of 3 private details pending")
        await press(pilot, "r", "r", "r")
        sees("All decided")

        await press(pilot, "b")
        sees("bookbinder")
        await press(pilot, "e")
        await pilot.press(*["pagedown"] * 4, "end", "enter")
        await write(pilot, "I hum.")
        await press(pilot, "ctrl+s", "escape")

        await press(pilot, "4")
        sees("Leeds")
        before = screen_text(pilot.app)
        await press(pilot, "enter")
        assert screen_text(pilot.app) != before

        await press(pilot, "x", "enter")
        sees("Exported v1")
        await press(pilot, "escape")
        sees("v1")

    drive(script, size=SMALL)
    dataset = open_dataset("quill")
    assert "I hum." in (dataset.wiki / "overview.md").read_text(encoding="utf-8")
    files = [path for path in (dataset.path / "exports" / "v1").rglob("*") if path.is_file()]
    exported = "".join(path.read_text(encoding="utf-8") for path in files)
    assert "bookbinder" in exported
    assert "[EMAIL]" in exported
    assert "ada.quill@example.org" not in exported
    likeness("doctor")
