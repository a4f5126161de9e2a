"""Datasets as an earlier release stored them. A JSON file beside the flow tests holds one. Never remake it."""

import json
from pathlib import Path

from likeness.core.base.library import library_path


def unpack(fixture, slug="ada"):
    files = json.loads((Path(__file__).parents[1] / "usecases" / fixture).read_text(encoding="utf-8"))
    for name, text in (files | {"review/key": bytes(range(32)).hex()}).items():
        path = library_path() / slug / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
    return library_path() / slug
