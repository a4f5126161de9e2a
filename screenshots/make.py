"""Regenerate the pictures in this folder from the running app, on a fresh demo: `python screenshots/make.py`."""

import os
import re
import sys
import tempfile
from pathlib import Path

from likeness.core.base.progress import finish
from likeness.core.base.settings import load_settings
from likeness.core.usecases.demo import DATA, build_demo

HERE = Path(__file__).absolute().parent
sys.path.insert(0, str(HERE.parent / "tests"))

from support.app import drive, enter_text, press  # noqa: E402

SIZE = (120, 34)


async def tour(pilot):
    def save(name):
        # Opening a picture should fetch no web font.
        picture = re.sub(r"\s*@font-face \{.*?\}", "", pilot.app.export_screenshot(simplify=True), flags=re.DOTALL)
        picture = re.sub(r"terminal-\d+", "terminal", picture)
        (HERE / f"{name}.svg").write_text(picture, encoding="utf-8", newline="\n")

    async def shoot(name, *keys):
        await press(pilot, *keys)
        pilot.app.clear_notifications()
        await pilot.pause(0.3)
        save(name)

    await shoot("datasets")
    await press(pilot, "2")
    await enter_text(pilot, DATA / "family.txt")
    await shoot("ingest")
    await shoot("review", "f3")
    await shoot("topics", "f4")
    await shoot("wiki", "3", "down", "down", "down")
    await shoot("queue", "Q")
    await shoot("people", "escape", "P")
    await shoot("graph", "escape", "4")
    await press(pilot, "slash")
    await enter_text(pilot, "why did she leave Sheffield")
    await shoot("search")
    await shoot("before-export", "escape", "x")
    await press(pilot, "y")
    await shoot("exports", *["escape"] * (len(pilot.app.screen_stack) - 1))


def main():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for name in [name for name in os.environ if name.startswith("LIKENESS_") or name == "NO_COLOR"]:
            del os.environ[name]
        os.environ.update(OPENPERSONA_KNOWLEDGE=folder, LIKENESS_CONFIG=f"{folder}/config.toml")
        os.environ["LLM_WIKI_PATH"] = f"{folder}/none"  # Keeps the user's own research wiki out of the list.
        drive(tour, finish(build_demo(load_settings())), SIZE)


if __name__ == "__main__":
    main()
