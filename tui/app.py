"""The app: five panes under one bar, and the keys that work everywhere."""

import asyncio
import gc
import os
import signal
import sys
import traceback
from collections.abc import Iterable
from functools import partial
from importlib import import_module, resources
from pathlib import Path
from typing import ClassVar

from textual import on
from textual.app import ComposeResult, SystemCommand
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.screen import Screen
from textual.widgets import ContentSwitcher, Static, Tab, Tabs

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import LikenessError, explain
from likeness.core.base.notices import listening
from likeness.core.base.settings import load_settings
from likeness.core.usecases.datasets import list_library
from likeness.tui.literal import literal_line
from likeness.tui.memory import load_memory
from likeness.tui.palette import COMMANDS, Finder
from likeness.tui.shell import Chosen, Navigate, Pane, Shell
from likeness.tui.themes import DARK, LIGHT
from likeness.tui.upkeep import Upkeep
from likeness.tui.widgets.key_bar import KeyBar
from likeness.tui.widgets.status_line import StatusLine

PANES = {"datasets": "Datasets", "ingest": "Ingest", "wiki": "Wiki", "graph": "Graph", "exports": "Exports"}
STYLES = Path(str(resources.files("likeness.styles")))
FIRST_STYLES = [STYLES / "app.tcss", STYLES / "datasets.tcss"]
OTHER_STYLES = sorted(set(STYLES.glob("*.tcss")) - set(FIRST_STYLES))
THREAD_TURN_SECONDS = 0.0005
SHORT_COLLECTIONS = 3_000, 5, 500
"""Keys wait for the garbage collector too, so it takes little at a time, and seldom everything."""


class LikenessApp(Shell):
    TITLE = "Likeness"
    CSS_PATH: ClassVar[list[Path]] = FIRST_STYLES  # type: ignore[assignment]
    COMMANDS = Shell.COMMANDS | {Finder}
    AUTO_FOCUS = "*"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (100, "-medium"), (160, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (32, "-tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        *(
            Binding(str(n), f"show('{pane}')", f"{title} pane", show=False, id=f"pane.{pane}")
            for n, (pane, title) in enumerate(PANES.items(), 1)
        ),
        Binding("/", "open('search')", "Search", tooltip="Search the messages, or ask", id="app.search"),
        Binding("P", "open('people')", "List the people", show=False, id="app.people"),
        Binding("b", "open('build')", "Update the wiki", show=False, id="app.build"),
        Binding("x", "export", "Make the next export", show=False, id="app.export"),
        Binding("f4", "review_topics", "Review sensitive topics", show=False, id="app.topics"),
        Binding("comma", "open('settings')", "Model settings", show=False, id="app.settings"),
        Binding("f8", "cancel_job", "Stop the running job", show=False, priority=True, id="app.cancel"),
        Binding("question_mark,f1", "help", "Help", id="app.help"),
        Binding(
            "ctrl+p",
            "command_palette",
            "Commands",
            tooltip="Find a command, a page or a person by name",
            show=False,
            priority=True,
            id="app.palette",
        ),
        Binding("q", "quit", "Quit", show=False, id="app.quit"),
        Binding("ctrl+q", "quit", "Quit", show=False, priority=True, id="app.quit-anywhere"),
    ]

    def __init__(self, dataset: Dataset | None = None) -> None:
        super().__init__(load_settings(), load_memory())
        self.dataset = dataset or self._last_dataset()
        if not dataset and self.memory.research and Path(self.memory.research).is_dir():
            self.dataset, self.research = None, Path(self.memory.research)
        self.animation_level = "none"  # Each frame of a slide is a whole repaint, which the next key waits for.
        self._upkeep = Upkeep(self)
        self._is_open = self._is_quitting = False
        self._target: str | None = None
        self._pane = self.memory.pane if self.memory.pane in PANES and (self.dataset or self.research) else "datasets"
        for theme in (DARK, LIGHT):
            self.register_theme(theme)
        wanted = (self.memory.theme, self.settings.theme, DARK.name)
        self.theme = next(name for name in wanted if name and name in self.available_themes)

    def compose(self) -> ComposeResult:
        with Horizontal(id="bar"):
            yield Static("◐ Likeness", id="brand")
            titles = (Tab(f"{n} {title}", id=f"tab-{name}") for n, (name, title) in enumerate(PANES.items(), 1))
            tabs = Tabs(*titles, active=f"tab-{self._pane}", id="pane-tabs")
            tabs.can_focus = False
            yield tabs
            yield Static(id="subject")
        yield ContentSwitcher(id="panes")
        yield StatusLine()
        yield KeyBar()

    async def on_mount(self) -> None:
        self.set_keymap(self.settings.keys)
        self.jobs_changed.subscribe(self, lambda _: self.call_later(self._quit_when_saved))
        self._main = self.screen
        await self.action_show(self._pane)
        self.call_after_refresh(self._open, self.dataset or self.research)

    def on_ready(self) -> None:
        if not self.is_headless:
            gc.freeze()
            gc.set_threshold(*SHORT_COLLECTIONS)

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        for command in COMMANDS:
            if command.applies(self):
                yield SystemCommand(command.title, command.help, partial(self.run_action, command.action))
        yield SystemCommand("app: theme", "Choose a light or dark theme", self.search_themes)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "review_topics":
            return self.dataset is not None
        if action == "help":
            return not self.screen.has_class("help")
        return action != "command_palette" or len(self.screen_stack) == 1  # Its commands would act behind a dialog.

    @on(Tabs.TabActivated, "#pane-tabs")
    async def _show_clicked_tab(self, event: Tabs.TabActivated) -> None:
        if (name := event.tabs.active.removeprefix("tab-")) != self._pane:
            await self.action_show(name)

    async def on_navigate(self, event: Navigate) -> None:
        await self.action_show(event.pane, event.target)

    def on_chosen(self, event: Chosen) -> None:
        if self.may_leave():
            self._open(event.subject)

    def on_data_changed(self) -> None:
        if not self._is_open:
            return
        self._show_subject()
        for pane in self._main.query(Pane):
            pane.stale = pane.id != self._pane
            if pane.stale:
                pane.wait()
            else:
                pane.reload()
        self.data_changed.publish(None)
        self._upkeep.embed()

    async def action_show(self, name: str, target: str | None = None) -> None:
        self._pane = name
        if name != "datasets":
            self._read_other_styles()
        switcher = self._main.query_one("#panes", ContentSwitcher)
        if not self._main.query(f"#panes > #{name}"):
            # A pane's module is imported when it is first shown, to keep the first frame quick.
            made: Pane = getattr(import_module(f"likeness.tui.{name}.pane"), f"{PANES[name]}Pane")()
            await switcher.add_content(made, id=name)
        switcher.current = name
        self._main.query_one("#pane-tabs", Tabs).active = f"tab-{name}"
        pane = switcher.get_child_by_id(name, Pane)
        if not self._is_open:
            self._target = target  # The pane is filled and entered once the dataset has been prepared.
            return
        if pane.stale:
            pane.stale = False
            pane.reload()
        pane.enter(target)

    async def action_export(self) -> None:
        await self.action_show("exports", "new")

    async def action_review_topics(self) -> None:
        await self.action_show("ingest", "topics")

    def action_open(self, name: str) -> None:
        """Each module in `actions` opens one dialog or starts one job."""
        try:
            import_module(f"likeness.tui.actions.{name}").begin(self)
        except (LikenessError, OSError) as error:
            self.show_error(error)

    def action_cancel_job(self) -> None:
        if running := [job for job in self.jobs if job.progress.stage != "Waiting"] or self.jobs:
            running[-1].cancel()

    async def action_quit(self) -> None:
        """Changes that are still being written, such as the last few privacy decisions, are waited for."""
        if not self.may_leave():
            return
        if self._is_quitting or not any(job.writes for job in self.jobs):
            self.exit()
        else:
            self._is_quitting = True
            self.tell("Leaving once this is saved. Quit again to leave now.")

    def action_help(self) -> None:
        from likeness.tui.dialogs.help import Help

        self.push_screen(Help(self.screen))

    def on_unmount(self) -> None:
        self.memory.dataset = str(self.dataset.path) if self.dataset else ""
        self.memory.research, self.memory.pane = str(self.research or ""), self._pane
        self.memory.theme = "" if self.theme == (self.settings.theme or DARK.name) else self.theme
        self.memory.save()

    def _read_other_styles(self) -> None:
        """The first frame does not wait for them."""
        self.stylesheet.read_all([path for path in OTHER_STYLES if not self.stylesheet.has_source(str(path))])

    def _open(self, subject: Dataset | Path | None) -> None:
        self._read_other_styles()
        self.dataset = subject if isinstance(subject, Dataset) else None
        self.research = subject if isinstance(subject, Path) else None
        self.is_vault = self.research is not None and _is_vault(self.research)
        self._is_open = False
        for pane in self._main.query(Pane):
            pane.wait()
        self._show_subject()
        self._upkeep.prepare(self._opened)

    def _opened(self) -> None:
        self._is_open = True
        self.on_data_changed()
        if self.screen is self._main:
            self._main.query_one(f"#panes > #{self._pane}", Pane).enter(self._target)
        self._target = None

    def _show_subject(self) -> None:
        try:
            name = self.dataset.manifest().name if self.dataset else self.research.name if self.research else ""
        except LikenessError:
            name = ""
        self._main.query_one("#subject", Static).update(literal_line(name))

    def _quit_when_saved(self) -> None:
        if self._is_quitting and not any(job.writes for job in self.jobs):
            self._is_quitting = False
            if len(self.screen_stack) == 1 and self.may_leave():  # Or the job has ended in a question.
                self.exit()

    def _last_dataset(self) -> Dataset | None:
        known = [listed.dataset for listed in list_library(with_demo=True)]
        return next((found for found in known if str(found.path) == self.memory.dataset), known[0] if known else None)

    def _fatal_error(self) -> None:
        """Textual's own report prints local variables, which may hold someone's messages."""
        error = self._exception or RuntimeError()
        error = getattr(error, "error", error)  # A worker wraps what went wrong.
        frames = traceback.format_tb(error.__traceback__) if os.environ.get("LIKENESS_DEBUG") else []
        self._exit_renderables.append(literal_line(explain(error)) if not frames else "".join(frames))
        self._close_messages_no_wait()


def run_app(dataset: Dataset | None = None) -> int:
    if os.name == "posix":
        from multiprocessing import resource_tracker

        resource_tracker.ensure_running()  # It cannot start later, once Textual has replaced stderr.
    sys.setswitchinterval(THREAD_TURN_SECONDS)  # Keys wait for a busy worker's turn to end.
    app = LikenessApp(dataset)

    told: list[str] = []

    def tell(sentence: str) -> None:
        """A job may outlive the screen, to keep replies that are paid for."""
        if app.is_running:
            told.append(sentence)
            app.tell(sentence)
        else:
            print(f"{sentence} Press Ctrl-C to leave at once.", file=sys.__stderr__)

    with listening(tell):
        try:
            with asyncio.Runner() as runner:  # Closing it waits for the jobs, while libraries can still start threads.
                app.run(loop=runner.get_loop())
                if told and app.jobs:  # The notice went with the screen.
                    tell("Waiting for the model's calls to end.")
        except KeyboardInterrupt:
            os._exit(128 + signal.SIGINT)  # Python would wait for the job's thread once more.
    return app.return_code or 0


def _is_vault(folder: Path) -> bool:
    from likeness.core.usecases.wikis import is_plain_vault

    return is_plain_vault(folder)
