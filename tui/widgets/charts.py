"""Charts drawn with block characters, which need no colour."""

import math
from collections.abc import Mapping, Sequence

from rich.cells import cell_len
from rich.text import Text
from textual.widget import Widget

from likeness.tui.literal import literal_line

RISING = " ▁▂▃▄▅▆▇█"
WIDEST_COLUMN = 8


class BarChart(Widget):
    """A row for each label."""

    _values: Mapping[str, float] = {}

    def show(self, values: Mapping[str, float]) -> None:
        self._values = values
        self.refresh(layout=True)

    def render(self) -> Text:
        figures = {
            name: f"{value:,.0f}" if value == int(value) else f"{value:,.1f}" for name, value in self._values.items()
        }
        names = min(max(map(cell_len, figures), default=0), max(1, 2 * self.size.width // 3))
        digits = max(map(len, figures.values()), default=0)
        room, most = max(1, self.size.width - names - digits - 2), max(self._values.values(), default=0) or 1
        rows = []
        for name, value in self._values.items():
            label = literal_line(name)
            label.truncate(names, overflow="ellipsis", pad=True)
            bar = ("━" * math.ceil(room * value / most), self.app.theme_variables["text-primary"])
            rows.append(Text.assemble(label, f" {figures[name]:>{digits}} ", bar))
        return Text("\n", no_wrap=True).join(rows)


class MonthChart(Widget):
    """Counts over time, by `YYYY-MM`. Months share a column when they do not all fit."""

    _months: Mapping[str, int] = {}
    _is_loaded = False

    def show(self, months: Mapping[str, int] | None) -> None:
        """None while they are being counted."""
        self._months = {month: count for month, count in (months or {}).items() if month}
        self._is_loaded = months is not None
        busiest = max(self._months, key=self._months.__getitem__, default="")
        self.border_subtitle = f"most in {busiest}: {self._months[busiest]:,}" if busiest else ""
        self.refresh()

    def render(self) -> Text:
        if not self._months:
            return Text("No dated messages yet." if self._is_loaded else "", style="dim")
        counts = {int(month[:4]) * 12 + int(month[5:7]): count for month, count in self._months.items()}
        series = [counts.get(month, 0) for month in range(min(counts), max(counts) + 1)]
        width = max(1, self.size.width)
        share = math.ceil(len(series) / width)
        columns = [sum(series[start : start + share]) for start in range(0, len(series), share)]
        thickness = min(WIDEST_COLUMN, width // len(columns))
        first, last = min(self._months), max(self._months)
        axis = first if first == last else first + last.rjust(max(9, thickness * len(columns) - len(first)))
        bars = Text("\n".join(_rows(columns, max(1, self.size.height - 1), thickness)))
        bars.stylize(self.app.theme_variables["text-primary"])
        return Text.assemble(bars, "\n", (axis, "dim"), no_wrap=True, overflow="crop")


def _rows(columns: Sequence[int], height: int, thickness: int) -> list[str]:
    eighths = [math.ceil(8 * height * count / max(columns)) for count in columns]
    gap = " " if thickness > 2 else ""
    return [
        "".join(RISING[max(0, min(8, top - 8 * row))] * (thickness - len(gap)) + gap for top in eighths)
        for row in reversed(range(height))
    ]
