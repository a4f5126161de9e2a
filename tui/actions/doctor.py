"""Check the dataset, and offer to rebuild its indexes."""

from functools import partial

from likeness.core.base.errors import Problem
from likeness.core.usecases.doctor import examine, reindex
from likeness.tui.dialogs.dialog import Confirm
from likeness.tui.shell import DataChanged, Shell


def begin(shell: Shell) -> None:
    dataset = shell.require_dataset()

    def rebuilt(_: None) -> None:
        shell.tell("The indexes have been rebuilt.")
        shell.post_message(DataChanged())

    def answered(yes: bool | None) -> None:
        if yes:
            shell.start("Rebuilding", partial(reindex, dataset), rebuilt)

    def report(problems: list[Problem]) -> None:
        consistent = all(problem.harmless for problem in problems)
        lines = [f"{problem.what} {problem.remedy}" for problem in problems] or ["Nothing is wrong."]
        heading = "The dataset is consistent" if consistent else "The dataset needs attention"
        dialog = Confirm(heading, "\n\n".join(lines), "Rebuild the indexes", dangerous=False, offer=consistent)
        shell.push_screen(dialog, answered)

    shell.start("Checking", partial(examine, dataset), report)
