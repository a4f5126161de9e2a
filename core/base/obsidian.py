"""What an Obsidian vault's settings say, for importing it and for opening it as a wiki."""

import json
import unicodedata
from collections.abc import Callable
from contextlib import suppress

SETTINGS_FOLDER = ".obsidian"
TEMPLATE_SETTINGS = {
    f"{SETTINGS_FOLDER}/templates.json": "folder",
    f"{SETTINGS_FOLDER}/plugins/templater-obsidian/data.json": "templates_folder",
    f"{SETTINGS_FOLDER}/daily-notes.json": "template",
}
"""Each file of settings, with its key that names a folder of templates, or one template."""


class Templates:
    """`read` gives the text of a file in the vault, or None. `damaged` lists the settings that make no sense."""

    def __init__(self, read: Callable[[str], str | None]) -> None:
        self.damaged: list[str] = []
        self._places: list[str] = []
        for name, key in TEMPLATE_SETTINGS.items():
            settings = None
            with suppress(ValueError, RecursionError):
                settings = json.loads(read(name) or "{}")
            if not isinstance(settings, dict):
                self.damaged.append(name)
            elif isinstance(place := settings.get(key), str) and (place := _folded(place)):
                self._places.append(place)

    def __contains__(self, path: object) -> bool:
        """Of a note's path from the top of the vault."""
        return any(f"{_folded(str(path))}/".startswith(f"{place}/") for place in self._places)


def _folded(path: str) -> str:
    parts = unicodedata.normalize("NFC", path).casefold().strip().replace("\\", "/").split("/")
    return "/".join(part for part in parts if part not in ("", ".")).removesuffix(".md")
