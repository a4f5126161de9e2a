"""Every key that can be remapped, read from the app's own bindings."""

import inspect
import pkgutil
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module

from textual.binding import Binding

import likeness.tui

SECTIONS = {
    "Everywhere": ("pane", "app"),
    "Datasets": ("datasets", "sources"),
    "Ingest": ("ingest", "import", "path", "ticks"),
    "Privacy review": ("review",),
    "Sensitive topics": ("topics",),
    "Wiki": ("wiki", "claims", "queue", "editor", "history", "changes", "source"),
    "Graph": ("graph",),
    "People": ("people",),
    "Adding": ("fact", "relation"),
    "Exports": ("exports", "before-export", "exported", "pairs", "pair"),
}
ELSEWHERE = "Dialogs"


@dataclass(frozen=True)
class KeyRow:
    place: str
    keys: list[str]
    action: str
    id: str


def own_classes() -> list[type]:
    """Every class of the app."""
    modules = [import_module(found.name) for found in pkgutil.walk_packages(likeness.tui.__path__, "likeness.tui.")]
    classes = [kind for module in modules for _, kind in inspect.getmembers(module, inspect.isclass)]
    return [kind for kind in dict.fromkeys(classes) if kind.__module__.startswith("likeness.tui.")]


def bindings() -> dict[str, Binding]:
    """By id."""
    own = (vars(kind).get("BINDINGS", ()) for kind in own_classes())
    return {key.id: key for keys in own for key in keys if isinstance(key, Binding) and key.id}


def key_rows(keymap: Mapping[str, str]) -> list[KeyRow]:
    """With the keys as the user has mapped them."""
    places = {prefix: place for place, prefixes in SECTIONS.items() for prefix in prefixes}
    order = {prefix: number for number, prefix in enumerate(places)}
    rows = []
    for name, binding in bindings().items():
        keys = [key.strip() for key in keymap.get(name, binding.key).split(",")]
        rows.append(KeyRow(places.get(_prefix(name), ELSEWHERE), keys, binding.tooltip or binding.description, name))
    return sorted(rows, key=lambda row: (order.get(_prefix(row.id), len(order)), _prefix(row.id)))


def _prefix(name: str) -> str:
    return name.partition(".")[0]
