"""Make the next version, and say what came of it."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual.binding import Binding, BindingType

from likeness.core.base.dataset import Dataset
from likeness.core.base.progress import Work
from likeness.core.base.text import counted
from likeness.core.export.options import ExportOptions
from likeness.core.usecases.export_people import remember_choices, with_remembered
from likeness.tui.actions.consent import with_model
from likeness.tui.dialogs.dialog import Notice
from likeness.tui.dialogs.file_picker import from_home
from likeness.tui.exports.people import BeforeExport
from likeness.tui.shell import DataChanged, Shell

if TYPE_CHECKING:
    from likeness.core.llm.model import Estimate, Model
    from likeness.core.usecases.exporting import ExportReport

TITLE = "Export"


class Exported(Notice):
    """A command that wraps in a frame cannot be selected whole, so a key copies it."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("c", "copy", "Copy the command", id="exported.copy")]

    def __init__(self, report: "ExportReport") -> None:
        super().__init__(f"Exported {report.version}", _described(report))
        self._command = report.trainer_command

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "copy" or bool(self._command)

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(self._command)
        self.shell.tell("Copied the command.")


def make_next(shell: Shell, dataset: Dataset, options: ExportOptions, started: Callable[[], object]) -> None:
    def ask(remembered: ExportOptions) -> None:
        shell.push_screen(BeforeExport(dataset, remembered, remember), go)

    def remember(chosen: ExportOptions) -> None:
        shell.change("Saving the choice", partial(remember_choices, dataset, chosen))

    def go(chosen: ExportOptions | None) -> None:
        if chosen:
            with_model(shell, dataset, partial(start, chosen), partial(_estimate, dataset, chosen))

    def start(chosen: ExportOptions, model: "Model | None") -> None:
        started()
        shell.start(TITLE, partial(_export, dataset, chosen, model), done)

    def done(report: "ExportReport") -> None:
        shell.post_message(DataChanged())
        shell.push_screen(Exported(report))

    if any(job.title == TITLE for job in shell.jobs):
        shell.tell("An export is already being made.")
    else:
        shell.load(shell, partial(with_remembered, dataset, options), ask, group="export")


def _estimate(dataset: Dataset, options: ExportOptions, model: "Model") -> "Work[Estimate]":
    from likeness.core.usecases.exporting import plan_export

    return (yield from plan_export(dataset, options, model)).estimate


def _export(dataset: Dataset, options: ExportOptions, model: "Model | None") -> "Work[ExportReport]":
    from likeness.core.usecases.exporting import apply_export

    return apply_export(dataset, options, model)


def _described(report: "ExportReport") -> str:
    raw = f", {counted(report.raw_turns, 'message')} in raw/" if report.raw_turns else ""
    lines = [f"{counted(report.pairs, 'pair')}{raw}, and a profile of {counted(report.profile_words, 'word')}."]
    place = f"It is in {from_home(report.path)}."
    lines += [*report.notes, f"Train on it with:\n{report.trainer_command}" if report.trainer_command else place]
    return "\n\n".join(lines)
