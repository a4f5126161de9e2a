"""What lint has found in the whole wiki."""

from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from likeness.core.base.text import counted
from likeness.core.usecases.wiki_lint import Finding
from likeness.tui.dialogs.dialog import Dialog
from likeness.tui.literal import literal_line
from likeness.tui.wiki.sidebar import Pointer

COLOURS = {"error": "text-error", "warning": "text-warning", "suggestion": "text-primary"}
MOST_SHOWN = 500


class Findings(Dialog[Pointer]):
    """Dismisses with the place to go to."""

    HELP = """Broken links, dead citations, altered quotes and the like, the gravest first. Enter goes to the line."""
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "close", "Close", show=False)]

    def __init__(self, findings: Sequence[Finding]) -> None:
        severities = [finding.severity for finding in findings]
        counts = ", ".join(counted(severities.count(name), name) for name in dict.fromkeys(severities))
        super().__init__(f"Problems: {counts}" if counts else "Problems", classes="roomy" if findings else "")
        self._findings = findings[:MOST_SHOWN]

    def compose_body(self) -> ComposeResult:
        if self._findings:
            yield OptionList(*map(self._option, self._findings), compact=True, classes="fill conversation")
        else:
            yield Static("No broken link, lost citation or other problem was found.")

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if (finding := self._findings[event.option_index]).page:
            self.dismiss(Pointer(finding.message, finding.page, finding.line))
        else:
            self.shell.tell("That is about the whole wiki, so there is no line to go to.")

    def _option(self, finding: Finding) -> Option:
        place = f"{finding.page}, line {finding.line}" if finding.line else finding.page or "the whole wiki"
        severity = (f"{finding.severity}  ", f"bold {self.app.theme_variables[COLOURS[finding.severity]]}")
        return Option(Text.assemble(severity, literal_line(place, "bold"), "\n", literal_line(finding.message), "\n"))
