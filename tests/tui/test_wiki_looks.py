"""Snapshots of the Wiki pane and its dialogs, on pages that no builder had a hand in."""

from likeness.core.research.scaffold import new_wiki
from likeness.core.wiki.changes import Proposal, plan
from likeness.tui.wiki.changes import Changes
from support.album import Album, at_both_sizes
from support.app import press, screen_text
from support.datasets import make_dataset
from support.wiki_pane import ARTICLE, MODEL, in_pane, point_at, show, small_wiki, write_page
from support.wikis import quoting, wiki_of, write_files

LENSES = """# Lenses

A lens gathers the light of [[lamps]] into one beam, as on [[raw/articles/rock|Gannet Rock]].

## Orders

| Order | Height | Used for |
|---|---|---|
| First | 2.6 m | Landfall |
| Sixth | 0.4 m | 港の灯 |

- [x] Read about **Fresnel**
- [ ] Write up [[prisms]]
"""


def proposed(dataset):
    with wiki_of(dataset) as wiki:
        cited = quoting(wiki, "drawing sea charts for a living").citations
        texts = {"identity": "Draws sea charts.", "values": "Likes work that is of use.", "thinking": "Thinks in maps."}
        new = [
            Proposal(page=page, text=text, level="L2", citations=cited, author=MODEL) for page, text in texts.items()
        ]
        return plan(wiki, new, retire=lambda claim: "breakfast" in claim.text).changes


@at_both_sizes
def test_a_persona(snapshot, size, monkeypatch):
    monkeypatch.setattr("likeness.core.wiki.history.now", lambda: "2025-03-01T09:30:00")  # Local, wherever that is.
    ada = small_wiki()
    write_page(ada, "notes", "# Notes\n\nOn [[identity]], and on [[the-moors]].\n")
    changes = proposed(ada)

    async def script(pilot):
        await point_at(pilot, "cartographer")
        await album.take(pilot, "reader")
        for name, key in {"history": "h", "lint": "l", "menu": "full_stop", "state": "s", "undo": "U"}.items():
            await album.glance(pilot, name, key)
        for name, key in {"reword": "w", "outline": "o", "rename": "R", "delete": "D", "new": "n"}.items():
            await album.glance(pilot, name, key)
        await album.glance(pilot, "queue", "Q")
        await album.glance(pilot, "find", "f", "enter")
        await album.take(pilot, "selected", "J")
        await album.glance(pilot, "move", "m")
        await press(pilot, "escape", "up", "up")
        await album.take(pilot, "editor", "e")
        await album.take(pilot, "completion", "end", "space", "[", "[", "v")
        assert "│values" in screen_text(pilot.app)
        await album.take(pilot, "unsaved", "escape", "escape")
        await press(pilot, *"discard", "enter")
        await show(pilot, "candidates/swimming")
        await album.take(pilot, "candidate")
        await show(pilot, "_contradictions")
        await album.take(pilot, "contradictions")
        await album.glance(pilot, "resolve", "c", "enter")
        await show(pilot, "notes")
        await album.glance(pilot, "history-empty", "h")
        await pilot.app.push_screen(Changes("The model proposes 4 changes", changes, print, "The checks dropped 2."))
        await album.take(pilot, "changes", "a", "r")

    with Album(snapshot) as album:
        in_pane(script, ada, "identity", size)
        in_pane(lambda pilot: album.take(pilot, "empty"), make_dataset(slug="bo", name="Bo"), size=size)


@at_both_sizes
def test_a_research_wiki(snapshot, size, tmp_path):
    base = new_wiki(tmp_path / "vault" / "lights", "Lighthouses").base
    next(base.glob("log/*.md")).rename(base / "log" / "20250301.md")
    lamps = "# Lamps\n\nThey stand inside [[lenses]].\n"
    write_files(base, {"concepts/lenses.md": LENSES, "concepts/lamps.md": lamps, "raw/articles/rock.md": ARTICLE})

    async def script(pilot):
        await album.take(pilot, "reader", "right")
        await album.glance(pilot, "passage", "right", "enter")
        await album.glance(pilot, "add", "plus")
        await album.glance(pilot, "compile", "C")
        await album.take(pilot, "graph", "4")

    with Album(snapshot) as album:
        in_pane(script, base, "concepts/lenses", size)
