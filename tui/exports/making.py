"""Make the next version, and say what came of it."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual.binding import Binding, BindingType

from likeness.core.base.dataset import Dataset
from likeness.core.base.progress import Work
from likeness.core.export.formats import KIT, TRAINING, TUNING
from likeness.core.export.options import ExportOptions
from likeness.core.usecases.export_people import Outlook, remember_choices, with_remembered
from likeness.tui.actions.consent import with_model
from likeness.tui.dialogs.file_picker import from_home
from likeness.tui.exports.before import BeforeExport
from likeness.tui.exports.copying import WithCommand, copy_out
from likeness.tui.shell import DataChanged, Shell

if TYPE_CHECKING:
    from likeness.core.llm.model import Estimate, Model
    from likeness.core.usecases.exporting import ExportReport

TITLE = "Export"
NEXT = {
    TUNING: "Next, copy it to a folder. It holds train.py, and a README.md that leads to a chat with the result.",
    KIT: "Next, copy it to a folder, and talk to it with `likeness chat FOLDER`.",
    TRAINING: "This format is for persona-model-trainer, a separate tool. If you do not have that, choose the tuning "
    "format in the options, which brings its own script. If you do, put a base model in the place of MODEL:",
}
UPLOAD = "Next, copy it to a folder, and give its train file to your trainer."


class Exported(WithCommand):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "copy_out", "Copy to a folder", tooltip="Copy the export to a folder", id="exported.copy-out")
    ]

    def __init__(self, dataset: Dataset, options: ExportOptions, report: "ExportReport") -> None:
        command = report.trainer_command if report.format == TRAINING else ""
        lines = [Outlook.of(report).about_mix(options), f"It is stored in {from_home(report.path)}.", *report.notes]
        # A command stands last. Without one, the next step comes before the notes, which may need scrolling.
        lines.insert(len(lines) if command else 1, NEXT.get(report.format, UPLOAD))
        super().__init__(f"Exported {report.version}", "\n\n".join(lines), command)
        self._copy_out = partial(copy_out, dataset=dataset, version=report.version, format_=report.format)

    def action_copy_out(self) -> None:
        shell = self.shell
        self.dismiss(None)
        self._copy_out(shell)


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
        shell.start(TITLE, partial(_export, dataset, chosen, model), partial(done, chosen))

    def done(chosen: ExportOptions, report: "ExportReport") -> None:
        shell.post_message(DataChanged())
        shell.push_screen(Exported(dataset, chosen, report))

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
