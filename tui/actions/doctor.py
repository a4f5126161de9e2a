"""Check a dataset, and offer to repair its files or to rebuild its indexes."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Button

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import Problem
from likeness.core.base.progress import Work
from likeness.core.base.text import counted
from likeness.core.usecases.deciding import withdraw_exposed
from likeness.core.usecases.doctor import examine, reindex
from likeness.core.usecases.refilling import last_seen_export, refill_from
from likeness.core.usecases.repairing import Repair, plan_repair, repair
from likeness.tui.dialogs.dialog import Confirm, Notice
from likeness.tui.dialogs.file_picker import FilePicker
from likeness.tui.shell import Chosen, DataChanged, Shell


class RefillOrRepair(Confirm):
    """A third answer, which loses nothing, is to take the lost messages from their export."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("i", "refill", "Import again", tooltip="Put the lost messages back from an export", id="doctor.refill"),
        Binding("y", "agree", "Repair", tooltip="Go on without the lost messages", id="doctor.repair"),
    ]

    def __init__(self, heading: str, text: str, refill: Callable[[], object]) -> None:
        super().__init__(heading, text, "Repair without them", offer=True)
        self._refill = refill

    def more_buttons(self) -> ComposeResult:
        yield Button("Import its export again", "primary", id="refill", compact=True)

    def on_mount(self) -> None:
        self.call_later(self.query_one("#refill").focus)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id == "refill":
            event.prevent_default()
            self.action_refill()

    def action_refill(self) -> None:
        self.dismiss(False)
        self.app.call_later(self._refill)  # A dialog that this one opened would have nobody to answer.


def begin(shell: Shell) -> None:
    check(shell, shell.require_dataset())


def check(shell: Shell, dataset: Dataset) -> None:
    """Also for a dataset that would not open. Once it is mended, it is opened."""

    def look() -> Work[Repair | list[Problem]]:
        plan = yield from plan_repair(dataset)
        return plan if plan.steps else (yield from examine(dataset))

    def report(found: Repair | list[Problem]) -> None:
        _offer_repair(shell, dataset, found) if isinstance(found, Repair) else _offer_rebuild(shell, dataset, found)

    shell.start("Checking", look, report)


def _offer_repair(shell: Shell, dataset: Dataset, plan: Repair) -> None:
    def answered(yes: bool | None) -> None:
        if yes:
            shell.start("Repairing", partial(repair, dataset, plan), repaired)

    def repaired(exposed: list[str]) -> None:
        shell.tell("The repair is done.")
        if exposed:
            text = f"Text that is now hidden or forgotten stands in these exports: {', '.join(exposed)}."
            shell.push_screen(Confirm("Withdraw them?", text, "Withdraw"), partial(withdraw, exposed))
        else:
            reopen()

    def withdraw(exposed: list[str], yes: bool | None) -> None:
        if yes:
            shell.change("Withdrawing", partial(withdraw_exposed, dataset, exposed), lambda _: reopen())
        else:
            reopen()

    def reopen() -> None:
        shell.post_message(Chosen(dataset))  # If a fault is left, that brings the doctor back.

    heading = f"The dataset {dataset.slug} is damaged"
    text = "\n\n".join([*plan.describe(), "Nothing leaves the dataset until that is put right."])
    if plan.can_refill:
        shell.push_screen(RefillOrRepair(heading, text, partial(_refill, shell, dataset)), answered)
    elif plan.is_possible:
        shell.push_screen(Confirm(heading, text, "Repair", offer=True), answered)
    else:
        shell.push_screen(Notice(heading, text))


def _refill(shell: Shell, dataset: Dataset) -> None:
    def picked(export: Path | None) -> None:
        if export:
            shell.start("Refilling", partial(refill_from, dataset, export), refilled, failed)
        else:
            check(shell, dataset)

    def refilled(restored: int) -> None:
        shell.tell(f"Put back {counted(restored, 'message')}.")
        shell.post_message(Chosen(dataset))  # If another source is damaged, that brings the doctor back.

    def failed(error: Exception) -> None:
        shell.show_error(error)
        check(shell, dataset)

    known = last_seen_export(dataset)
    folder = known.parent if known and known.parent.is_dir() else Path.cwd()
    shell.push_screen(FilePicker(f"Choose the export{f' (it was {known.name})' if known else ''}", folder), picked)


def _offer_rebuild(shell: Shell, dataset: Dataset, problems: list[Problem]) -> None:
    def answered(yes: bool | None) -> None:
        if yes:
            shell.start("Rebuilding", partial(reindex, dataset), rebuilt)

    def rebuilt(_: None) -> None:
        shell.tell("The indexes have been rebuilt.")
        shell.post_message(DataChanged() if shell.dataset or shell.research else Chosen(dataset))

    consistent = all(problem.harmless for problem in problems)
    lines = [f"{problem.what} {problem.remedy}" for problem in problems] or ["Nothing is wrong."]
    heading = "The dataset is consistent" if consistent else "The dataset needs attention"
    would_help = not consistent and any("reindex" in problem.remedy for problem in problems)
    dialog = Confirm(heading, "\n\n".join(lines), "Rebuild the indexes", dangerous=False, offer=not would_help)
    shell.push_screen(dialog, answered)
