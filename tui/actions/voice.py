"""How the person writes, in figures, charts and quotes."""

from functools import partial
from typing import ClassVar

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, VerticalScroll
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from likeness.core.base.dataset import Dataset
from likeness.core.base.text import counted, one_line
from likeness.core.usecases.persona_analysis import Analysis, analyze_persona
from likeness.tui.dialogs.conversation import Conversation
from likeness.tui.dialogs.dialog import Dialog
from likeness.tui.literal import literal
from likeness.tui.shell import Shell
from likeness.tui.widgets.charts import BarChart


def begin(shell: Shell) -> None:
    dataset = shell.require_dataset()
    work = partial(analyze_persona, dataset)
    shell.start("Voice", work, lambda analysis: shell.push_screen(VoiceScreen(dataset, analysis)), writes=False)


class VoiceScreen(Dialog[None]):
    HELP = """Every figure is counted from what the person wrote; of a large dataset, from an even sample.
    Tab goes to the traits and stated values, where Enter opens the message that shows one."""
    AUTO_FOCUS = "#report"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("tab", "app.focus_next", "Examples", id="voice.examples")]

    def __init__(self, dataset: Dataset, analysis: Analysis) -> None:
        super().__init__(f"The voice of {analysis.name}, from {counted(analysis.words, 'word')}", classes="wide")
        self._dataset, self._analysis = dataset, analysis
        self._quotes = [*analysis.traits, *analysis.values]

    def compose_body(self) -> ComposeResult:
        summary = Table.grid(padding=(0, 2))
        for label, text in self._analysis.summary():
            summary.add_row(literal(label, "bold"), literal(text))
        with VerticalScroll(id="report"):
            yield Static(summary, classes="lead")
            with Container(id="charts"):
                charts = {title: values for title, values in self._analysis.charts().items() if values}
                for title, values in charts.items():
                    chart = BarChart()
                    chart.styles.height = max(map(len, charts.values())) + 2
                    chart.border_title = title
                    chart.show(values)
                    yield chart
            labels = [trait.about for trait in self._analysis.traits] + ["Values"] * len(self._analysis.values)
            rows = (
                Text.assemble(literal(label, "bold"), literal(f"\n  “{one_line(quote.text)}”", "italic"))
                for label, quote in zip(labels, self._quotes, strict=True)
            )
            quotes = OptionList(*map(Option, rows), id="quotes")
            quotes.border_title = "Traits and stated values"
            quotes.display = bool(self._quotes)
            yield quotes

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        quote = self._quotes[event.option_index]
        if quote.message_ids:
            self.app.push_screen(Conversation(self._dataset, quote.message_ids[0], quote.text))
