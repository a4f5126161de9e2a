"""The app's table in docs/figures.md. The app runs in a pseudo-terminal of 120x40. Linux and macOS.

    python benchmarks/app_speed.py                 at full size
    python benchmarks/app_speed.py --scale 0.01    a quick trial, with a hundredth of the messages, flags and lines

A key's time runs from when it was due to the end of the first frame that shows its effect, so waiting for a busy
event loop or worker counts.
"""

import argparse
import asyncio
import json
import math
import os
import platform
import pty
import statistics
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partialmethod
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from speed import HEAVY, PERSONA, generated_lines, processor
from textual import events

from likeness.cli.main import main as likeness
from likeness.core.base.dataset import Dataset
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.topic_records import record_judged
from likeness.core.privacy.topics import TOPICS, TopicFlag
from likeness.core.usecases.datasets import start_dataset
from likeness.core.wiki.changes import PageSpec, Proposal, apply, plan
from likeness.core.wiki.claims import cite
from likeness.core.wiki.wiki import persona_wiki
from likeness.tui import app as frame
from likeness.tui.dialogs.dialog import Confirm
from likeness.tui.widgets.long_list import LongList
from likeness.tui.wiki.claim_list import ClaimRows
from likeness.tui.wiki.reader import Place, Reader

STARTS = 15
PRESSES = 60
SELECTED, ROUNDS = 1_000, 4
SECONDS_BETWEEN_KEYS = 0.1
LONGEST_WAIT = 240
MOST_TIMES_BARE, MOST_SECONDS = 1.5, 0.1

FIRST_FRAME = """
import json, os, sys, time
from textual.app import App

result = sys.argv.pop()

def report(app):
    if app.screen.query("#library"):
        with open(result, "w") as file:
            json.dump({"at": time.time(), "modules": list(sys.modules)}, file)
        os._exit(0)

App.post_display_hook = report
"""
LIKENESS = """
from likeness.cli.main import main
main()
"""
BARE = """
from textual.containers import Horizontal, Vertical
from textual.widgets import ContentSwitcher, DataTable, OptionList, ProgressBar, Static, Tabs

class Bare(App):
    def compose(self):
        yield Horizontal(Static("Bare"), Tabs(*"12345"), Static())
        panel = Vertical(Static(), Horizontal(Static(), Static()), Static(), DataTable())
        yield ContentSwitcher(Horizontal(OptionList(id="library"), panel, Static(), id="pane"), initial="pane")
        yield Horizontal(ProgressBar(), Static())
        yield Static("Keys")

Bare().run()
"""


def in_a_terminal(*arguments: str) -> Any:
    """Run Python with these arguments and one more, the file for its result."""
    with tempfile.NamedTemporaryFile("r") as result:
        ours, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, (40, 120))
        command = [sys.executable, *arguments, result.name]
        child = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, start_new_session=True)
        os.close(theirs)
        last = b""
        with suppress(OSError):  # How Linux says that the other side has closed.
            while output := os.read(ours, 1 << 16):
                last = (last + output)[-3000:]
        os.close(ours)
        child.wait()
        return json.loads(result.read() or sys.exit(f"The app gave no result: {last.decode(errors='replace')!r}"))


def first_frames() -> None:
    times: dict[str, list[float]] = {LIKENESS: [], BARE: []}
    heavy: set[str] = set()
    for code in islice(cycle(times), 2 * STARTS):
        started = time.time()
        result = in_a_terminal("-c", FIRST_FRAME + code)
        times[code].append(result["at"] - started)
        heavy |= (HEAVY - {"textual"}) & set(result["modules"])
    ours, bare = map(statistics.median, times.values())
    result = f"{ours / bare:.2f} times ({ours:.2f} s against {bare:.2f} s)"
    row("First frame", f"{MOST_TIMES_BARE} times a bare app", result, ours <= MOST_TIMES_BARE * bare)
    row("Model libraries before it", "none", ", ".join(sorted(heavy)) or "none", not heavy)


class Session:
    """Works the running app by keys, and times them."""

    def __init__(self, app: frame.LikenessApp, work: Path, scale: float) -> None:
        self.app, self.work = app, work
        self.messages, self.flags, self.lines = sizes(scale)
        self.times: dict[str, list[float]] = {}

    async def run(self) -> None:
        app = self.app
        await self.until(lambda: app.focused and not app.jobs)
        await self.press("2")
        await self.until(lambda: app.focused and app.focused.id == "path")
        app.post_message(events.Paste(str(self.work / "chat.txt")))
        await self.until(lambda: getattr(app.focused, "value", ""))
        await self.press_through_an_import()  # Reading, up to the preview.
        await app.action_show("ingest")
        await self.until(lambda: app.focused and app.focused.id == "speakers")
        await self.press_through_an_import()

        await app.action_show("datasets")
        await self.until(lambda: getattr(app.screen.query_one("SourceTable"), "row_count", 0))
        title = f"with {self.messages:,} messages: overview and conversation"
        await self.measure(title, ["tab"] * (PRESSES // 2 | 1))
        await self.press("enter")
        await self.until(lambda: getattr(app.focused, "option_count", 0) > 1)
        await self.measure(title, ["down"] * PRESSES)
        await self.press("escape")

        await app.action_show("wiki", "long")
        await self.until(lambda: app.focused and app.focused.virtual_size.height >= self.lines // 2)
        await self.measure(
            f"on a page of {self.lines:,} lines", ["down", "pagedown", "down", "pageup"] * (PRESSES // 4)
        )

        await self.curate()

        await app.action_show("ingest", "review")
        await self.until(lambda: getattr(app.focused, "length", 0) >= self.flags)
        await self.measure(f"reviewing {self.flags:,} flags", ["r", "down", "pagedown", "r", "up"] * (PRESSES // 5))

        flagged = await asyncio.to_thread(flag_topics, app.require_dataset())
        await app.action_show("ingest", "topics")
        await self.until(lambda: app.screen.query_one("Topics LongList", LongList).length >= flagged // 2)
        keys = ["w", "down", "pagedown", "k", "up"] * (PRESSES // 5)
        await self.measure(f"reviewing {flagged:,} sensitive messages", [*keys, "K", "u"])

    async def curate(self) -> None:
        """The keys that follow a decision are pressed while it is being written."""
        app, title = self.app, f"with {self.messages:,} messages and {SELECTED:,} claims selected"
        await asyncio.to_thread(write_claims, app.require_dataset())
        await app.action_show("wiki", "many")
        reader = app.screen.query_one(Reader)
        for keys in ["a"], ["r"], ["m", "enter"]:
            for _ in range(ROUNDS):
                await self.until(lambda: len(reader.unreviewed) > SELECTED and not self.is_writing())
                reader.go_to(Place())
                await self.measure(f"{title}: moving and selecting", ["right_curly_bracket", "S", "down", "pagedown"])
                await self.measure(f"{title}: moving and selecting", ["J", "J", "K", "pageup", "space"])
                await self.measure(f"{title}: moving and selecting", ["up", "space", "v", "down", "pagedown", "v"])
                assert len(reader.selected) == SELECTED
                await self.measure(f"{title}: accepting, rejecting and moving", keys)
                await self.measure(f"{title}: while that is written", ["down", "up"] * 6)
                await self.undo()
        await self.press("f")
        await self.until(lambda: app.screen.query_one(ClaimRows).length > SELECTED)
        keys = [*"under:first", "enter", *["down", "J", "pagedown", "K"] * 5, "r"]
        await self.measure(f"{title}: in the list of a filter", keys)
        await self.undo()
        await self.until(lambda: len(reader.unreviewed) > SELECTED)
        await self.press("Q")
        await self.until(lambda: getattr(app.focused, "option_count", 0))
        await self.measure(f"with {self.messages:,} messages: the review queue", ["a", "r", "space", "a", "u"] * 6)
        await self.press("escape")
        await self.until(lambda: not self.is_writing())

    async def undo(self) -> None:
        await self.until(lambda: not self.is_writing())
        self.app.post_message(events.Key("u", "u"))
        await self.until(lambda: isinstance(self.app.screen, Confirm) and self.app.focused)
        await self.press("y")

    def is_writing(self) -> bool:
        return any(job.writes for job in self.app.jobs)

    async def until(self, condition: Callable[[], object]) -> None:
        async with asyncio.timeout(LONGEST_WAIT):
            while not condition():
                await asyncio.sleep(0.005)

    async def press_through_an_import(self) -> None:
        await self.press("enter")
        for key in cycle("12"):
            await self.measure("changing panes during an import", [key])
            if not any(job.title == "Import" for job in self.app.jobs):
                return

    async def measure(self, title: str, keys: Iterable[str]) -> None:
        self.times.setdefault(title, []).extend([await self.press(key) for key in keys])

    async def press(self, key: str) -> float:
        due = time.perf_counter() + SECONDS_BETWEEN_KEYS
        await asyncio.sleep(SECONDS_BETWEEN_KEYS)
        before, shown = self.state(), asyncio.get_running_loop().create_future()

        def after_a_frame() -> None:
            if not shown.done() and self.state() != before:
                shown.set_result(time.perf_counter())

        self.app.post_display_hook = after_a_frame  # type: ignore[method-assign]
        self.app.post_message(events.Key(key, key if len(key) == 1 else None))
        return float(await asyncio.wait_for(shown, LONGEST_WAIT)) - due

    def state(self) -> tuple[object, ...]:
        """Whatever a key can move."""
        focused, pane = self.app.focused, self.app.screen_stack[0].query_one("#panes")
        places = (getattr(focused, name, None) for name in ("cursor", "_cursor", "highlighted", "scroll_y", "value"))
        claims = len(getattr(focused, "selected", ())), getattr(focused, "is_ranging", None)
        waiting = id(getattr(self.app.screen, "_waiting", None))
        return self.app.screen, getattr(pane, "current", None), focused, *places, *claims, waiting


def sizes(scale: float) -> tuple[int, int, int]:
    return max(1000, int(100_000 * scale)), max(500, int(50_000 * scale)), max(200, int(5_000 * scale))


def flag_topics(dataset: Dataset) -> int:
    """Every third message, in place of what the judge would find. Returns how many."""
    with Catalog(dataset) as catalog:
        messages = list(catalog.messages())
        chosen = zip(messages[::3], cycle(TOPICS))
        flags = [TopicFlag(own.id, topic, "persona", 0.3 + own.seq % 70 / 100) for own, topic in chosen]
        record_judged(catalog, messages, flags)
    return len(flags)


def write_claims(dataset: Dataset) -> None:
    """A page of quotes from all over the chat: one section to select, and a smaller one after it."""
    with Catalog(dataset) as catalog:
        own = list({m.content: m for m in catalog.messages(role="assistant")}.values())
        wanted = SELECTED + 100
        proposals = [
            Proposal(
                page="many",
                section="First" if n < SELECTED else "Second",
                text=f"Says, as number {n}",
                citations=[cite(m, m.content)],
            )
            for n, m in enumerate(islice(cycle(own[:: max(1, len(own) // wanted)]), wanted))
        ]
        wiki = persona_wiki(catalog)
        apply(wiki, plan(wiki, proposals, pages=[PageSpec(name="many", candidate=False)]))


def write_inputs(work: Path, scale: float) -> None:
    messages, _, lines = sizes(scale)
    with (work / "chat.txt").open("w", encoding="utf-8") as file:
        for n, line in enumerate(islice(generated_lines(), messages)):
            file.write(line if n % 2 else f"{line.rstrip()} Write to reader{n}@example.org\n")
    sentences = (line.split(": ", 1)[1].strip() for line in islice(generated_lines(), lines))
    page = (f"## Part {n}" if n % 25 == 0 else f"- {text} See [[identity]]." for n, text in enumerate(sentences))
    (start_dataset("ada", PERSONA).wiki / "long.md").write_text("\n".join(page), encoding="utf-8")


def press_keys(work: Path, scale: float, result: Path) -> None:
    """In the child. The app starts as it does for a user."""

    async def session(app: frame.LikenessApp) -> None:
        await (keys := Session(app, work, scale)).run()
        result.write_text(json.dumps(keys.times))
        os._exit(0)  # Embedding is still under way.

    run = frame.LikenessApp.run
    frame.LikenessApp.run = partialmethod(run, auto_pilot=lambda pilot: session(pilot.app))  # type: ignore[assignment]
    sys.argv[1:] = []
    likeness()


def row(measure: str, target: str, result: str, met: bool) -> None:
    print(f"| {measure} | {target} | {result} | {'yes' if met else 'no'} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--scale", type=float, default=1.0, help="multiply the numbers of messages, flags and lines")
    parser.add_argument("--child", nargs=2, type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.child:
        press_keys(options.child[0], options.scale, options.child[1])
        return
    print(f"{processor()}, {os.cpu_count()} logical cores, {platform.system()}, Python {platform.python_version()}\n")
    print("| Measure | Target | Result | Met |\n|---|---|---|---|", flush=True)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as work:
        for name in [name for name in os.environ if name.startswith("LIKENESS_")]:
            del os.environ[name]
        os.environ.update(OPENPERSONA_KNOWLEDGE=f"{work}/knowledge", LIKENESS_CONFIG=f"{work}/config.toml")
        os.environ.update(TERM="xterm-256color", LIKENESS_DEBUG="1", TMPDIR=work)
        write_inputs(Path(work), options.scale)
        first_frames()
        for title, times in in_a_terminal(__file__, "--scale", str(options.scale), "--child", work).items():
            slow = sorted(times)[math.ceil(0.95 * len(times)) - 1]
            result = f"{slow * 1000:.0f} ms (median {statistics.median(times) * 1000:.0f}, {len(times)} keys)"
            row(f"Key press, 95th percentile, {title}", f"{MOST_SECONDS * 1000:.0f} ms", result, slow <= MOST_SECONDS)


if __name__ == "__main__":
    main()
