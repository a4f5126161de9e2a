"""What changed from one export to another."""

from collections.abc import Iterator, Mapping

from rich.console import Group, RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Static

from likeness.core.base.text import one_line
from likeness.core.export.pairs import Pair
from likeness.core.usecases.export_versions import ExportDiff
from likeness.tui.dialogs.dialog import Dialog
from likeness.tui.widgets.signed_lines import signed_lines

MOST_PAIRS = 100


class Difference(Dialog[None]):
    def __init__(self, diff: ExportDiff) -> None:
        super().__init__(f"From {diff.before} to {diff.after}", classes="wide")
        self._diff = diff

    def compose_body(self) -> ComposeResult:
        with VerticalScroll(classes="text"):
            yield Static(_drawn(self._diff, self.app.theme_variables))


def _drawn(diff: ExportDiff, colours: Mapping[str, str]) -> RenderableType:
    counts = (
        f"{len(diff.pairs_added):,} added, {len(diff.pairs_removed):,} removed, {len(diff.pairs_changed):,} changed"
    )
    sections = {
        "Sources": [
            *(f"+{name}" for name in diff.sources_added),
            *(f"-{name}" for name in diff.sources_removed),
            *(f"~{name}" for name in diff.sources_changed),
        ],
        "Options": [f"~{name}" for name in diff.options_changed],
        f"Examples: {counts}": list(_pair_lines(diff)),
        "Profile": [line for line in diff.profile[2:] if line[1:].strip() and line[0] != "@"],
    }
    blocks = [
        Group(Text(heading, "bold"), signed_lines(lines, colours), "") for heading, lines in sections.items() if lines
    ]
    return Group(*blocks) if blocks else Text("They hold the same examples, sources and profile.")


def _pair_lines(diff: ExportDiff) -> Iterator[str]:
    def line(sign: str, pair: Pair) -> str:
        return sign + one_line(f"{pair.question} → {pair.answer}")

    for change in diff.pairs_changed[:MOST_PAIRS]:
        yield from (line("-", change.before), line("+", change.after))
    yield from (line("+", pair) for pair in diff.pairs_added[:MOST_PAIRS])
    yield from (line("-", pair) for pair in diff.pairs_removed[:MOST_PAIRS])
    if max(len(diff.pairs_changed), len(diff.pairs_added), len(diff.pairs_removed)) > MOST_PAIRS:
        yield f" `likeness export diff {diff.before} {diff.after}` shows the rest."
