"""A small wiki that no builder had a hand in, and ways to look at it and at the panes beside it."""

import asyncio
from unittest import mock

from rich.cells import cell_len

from likeness.core.base.dataset import Dataset
from likeness.core.sources.store import SourceEntry, adding_source
from likeness.core.wiki.changes import PageSpec, Proposal
from likeness.core.wiki.contradictions import Conflict, add_contradictions
from likeness.tui.app import LikenessApp
from likeness.tui.memory import load_memory
from likeness.tui.wiki.pane import WikiPane
from support.app import LARGE, press, screen_text, settled
from support.datasets import chat, make_dataset, sync, with_ids
from support.wikis import build, quoting, wiki_of

MESSAGES = chat(
    "Ben: What is new with you?",
    "Ada: I start at Harbour Maps in April, drawing sea charts for a living.",
    "Ada: I grew up in Whitby, above my mother's bakery.",
    "Ada: I swim in the sea every morning, even in January.",
    "Ada: I would rather be early than clever.",
    "Ada: I grew up in Leeds, of course.",
)
ARTICLE = """# The light on Gannet Rock

Gannet Rock is a reef that lies eleven miles off the coast and is covered by the sea twice a day.

Mara Voss designed the tower in 1807 because six ships were lost on Gannet Rock every winter.

The tower was built from granite blocks that lock into one another, so that no wave can lift them.
"""
MODEL = "ollama_chat/small"
HOSTILE = "[/oops] [@click=app.quit]x[/] [EMAIL] \x1b[31mred 東京🙂"
HOSTILE_SHOWN = HOSTILE.replace("\x1b", "")


def steady_dataset(messages):
    """Its ids, and the name of its source, are the same on every run."""
    with mock.patch("secrets.token_hex", lambda size: "00" * size):
        dataset = make_dataset()
    entry = SourceEntry(filename="chat.jsonl", label="chat", imported_at="2025-03-01T09:00:00Z")
    with dataset.writing(), adding_source(dataset, entry) as writer:
        writer.write(with_ids(dataset, messages))
    sync(dataset)
    return dataset


def fill(dataset):
    with wiki_of(dataset) as wiki:
        job, home = quoting(wiki, "I start at Harbour Maps in April"), quoting(wiki, "I grew up in Whitby")
        swim = quoting(wiki, "I swim in the sea every morning", page="swimming")

        def claim(text, level, *rests_on, **others):
            cited = [citation for proposal in rests_on for citation in proposal.citations]
            return Proposal(page="identity", text=text, level=level, citations=cited, author=MODEL, **others)

        proposals = [
            claim("Works as a cartographer", "L1", job, section="Work", note="March 2024"),
            claim("Grew up in Whitby, above a bakery.", "L2", home, section="Roots"),
            claim(
                "Keeps close to the sea, by her values.", "L3", job, swim, section="Roots", links={"values": "values"}
            ),
            claim("Seems happiest before breakfast.", "L4", swim, section="Roots"),
            quoting(wiki, "I would rather be early than clever", page="values"),
            swim,
        ]
        build(wiki, proposals, pages=[PageSpec(name="swimming", title="Swimming")])
        add_contradictions(wiki, [Conflict("Where Ada grew up", home, quoting(wiki, "I grew up in Leeds"))])
    return dataset


def write_page(dataset, name, text):
    path = dataset.wiki / f"{name}.md"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def page_text(dataset, name):
    return (dataset.wiki / f"{name}.md").read_text(encoding="utf-8")


def pane(pilot):
    return pilot.app.screen_stack[0].query_one(WikiPane)


async def show(pilot, page=None):
    await pilot.app.action_show("wiki", page)
    await settled(pilot)


async def point_at(pilot, words):
    """Move the reader's cursor down to these words."""
    await pilot.press("home")
    for _ in range(60):
        if words in pane(pilot).reader.block.text:
            return await settled(pilot)
        pane(pilot).reader.action_move(1)
    raise AssertionError(f"The page does not say {words!r}.")


async def paste(pilot, text):
    """Into the editor."""
    pilot.app.focused.insert(text)
    await settled(pilot)


async def answer(pilot, *texts):
    """Fill in each field of a form, or narrow a list, and press Enter."""
    for text in texts:
        if text is not None:
            pilot.app.focused.value = text
            await settled(pilot)
        await press(pilot, "enter")


async def until(pilot, condition):
    for _ in range(400):
        if condition():
            return await settled(pilot)
        await asyncio.sleep(0.05)
    raise AssertionError("It never happened.")


async def click_on(pilot, words):
    rows = screen_text(pilot.app).split("\n")
    y = next(n for n, row in enumerate(rows) if words in row)
    await pilot.click(offset=(cell_len(rows[y][: rows[y].index(words)]), y))
    await settled(pilot)


def is_tidy(app):
    """No terminal escape gets through, and every row is as wide as the screen."""
    rows = app.screen._compositor.render_strips()
    return all("\x1b" not in row.text and cell_len(row.text) == app.size.width for row in rows)


def in_pane(script, subject, page=None, size=LARGE, pane="wiki"):
    """Run `async def script(pilot)` in one pane of a fresh app."""

    async def session():
        async with app_on(subject, pane).run_test(size=size) as pilot:
            await settled(pilot)
            if page:
                await show(pilot, page)
            return await script(pilot)

    return asyncio.run(session())


def app_on(subject, pane):
    """An app that was left in this pane of a dataset or research wiki. It does not embed in the background."""
    memory, is_dataset = load_memory(), isinstance(subject, Dataset)
    memory.pane, memory.research = pane, "" if is_dataset else str(subject)
    memory.save()
    app = LikenessApp(subject if is_dataset else None)
    app._upkeep.embed = lambda: None
    app.animation_level = "none"
    return app


def small_wiki():
    return fill(steady_dataset(MESSAGES))
