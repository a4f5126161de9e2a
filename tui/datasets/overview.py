"""A dataset at a glance: its figures, its messages over time, its sources, and the next step."""

from functools import partial
from typing import TYPE_CHECKING

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import Static

from likeness.core.base.dataset import Dataset
from likeness.tui.datasets.sources import SourceTable
from likeness.tui.literal import literal_line
from likeness.tui.shell import shell_of
from likeness.tui.widgets.charts import BarChart, MonthChart
from likeness.tui.widgets.empty import LOADING, key_for

if TYPE_CHECKING:
    from likeness.core.usecases.overview import Overview

STEPS = {
    "ingest": "show('ingest', 'import')",
    "withdraw": "show('exports')",
    "review": "show('ingest', 'review')",
    "topics": "show('ingest', 'topics')",
    "build": "open('build')",
    "export": "export",
    "explore": "open('search')",
}
TITLES = {"glance": "At a glance", "halls": "Kinds of message", "months": "Messages over time"}
HALL_WORDS = {
    "facts": "background",
    "events": "events",
    "preferences": "likes",
    "discoveries": "thinking",
    "voice": "other talk",
}


class OverviewPanel(Vertical):
    _step = ""
    _filled_for: Dataset | None = None

    def compose(self) -> ComposeResult:
        yield Static(id="next-step")
        with Horizontal(id="figures-and-halls"):
            yield Static(id="glance", classes="box")
            yield BarChart(id="halls", classes="box")
        yield MonthChart(id="months", classes="box")
        yield SourceTable(id="sources")

    def on_mount(self) -> None:
        for name, title in TITLES.items():
            self.query_one(f"#{name}").border_title = title

    def show(self, dataset: Dataset | None) -> None:
        self.display = dataset is not None
        self.wait()
        shell_of(self).load(self, partial(_read, dataset), self._draw)

    def wait(self) -> None:
        """This dataset's figures may stay until newer ones come. Another's, or word that it is empty, may not."""
        if self._filled_for is None or self._filled_for != shell_of(self).dataset:
            self._step, self._filled_for = "", None
            self.query_one("#next-step", Static).update(Text(LOADING, "dim"))
            self.query_one("#glance", Static).update("")
            self.query_one(BarChart).show({})
            self.query_one(MonthChart).show(None)
            self.query_one(SourceTable).show(None)

    async def take_next_step(self) -> None:
        if self._step:
            await self.app.run_action(STEPS[self._step])

    def _draw(self, found: "tuple[Overview, str] | None") -> None:
        if found is None:
            return
        summary, health = found
        self._step, self._filled_for = summary.next_step.name, shell_of(self).dataset if summary.sources else None
        key = (f" {key_for(self, 'datasets.next-step', 'Space')} ", "bold reverse")
        self.query_one("#next-step", Static).update(
            Text.assemble(key, " ", literal_line(summary.next_step.advice, "bold"))
        )
        table = Table.grid(padding=(0, 1))
        table.add_column(style="dim", min_width=9 if self.screen.has_class("-narrow") else 10)
        table.add_column(no_wrap=True, overflow="ellipsis")
        for name, figure in summary.rows():
            if name != "Search":
                table.add_row(
                    name,
                    literal_line(
                        f"{figure}, {health}" if name == "Wiki" and summary.wiki_claims and health else figure
                    ),
                )
        self.query_one("#glance", Static).update(table)
        self.query_one(BarChart).show({HALL_WORDS[hall]: count for hall, count in summary.halls.items()})
        self.query_one(MonthChart).show(summary.months)
        self.query_one(SourceTable).show(summary.imports, summary.address_books)


def _read(dataset: Dataset | None) -> "tuple[Overview, str] | None":
    from likeness.core.usecases.overview import overview, wiki_health

    return (overview(dataset), wiki_health(dataset)) if dataset else None
