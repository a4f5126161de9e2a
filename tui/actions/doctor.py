"""Check a dataset, and offer to repair its files or to rebuild its indexes."""

from functools import partial

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import Problem
from likeness.core.base.progress import Work
from likeness.core.usecases.deciding import withdraw_exposed
from likeness.core.usecases.doctor import examine, reindex
from likeness.core.usecases.repairing import Repair, plan_repair, repair
from likeness.tui.dialogs.dialog import Confirm, Notice
from likeness.tui.shell import Chosen, DataChanged, Shell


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
    text = "\n\n".join([*plan.describe(), "Nothing leaves the dataset until that is mended."])
    if plan.is_possible:
        shell.push_screen(Confirm(heading, text, "Repair", offer=True), answered)
    else:
        shell.push_screen(Notice(heading, text))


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
    dialog = Confirm(heading, "\n\n".join(lines), "Rebuild the indexes", dangerous=False, offer=consistent)
    shell.push_screen(dialog, answered)
