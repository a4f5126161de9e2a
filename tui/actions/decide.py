"""Apply privacy decisions, asking first if that destroys anything."""

from collections.abc import Callable

from likeness.core.base.dataset import Dataset
from likeness.core.base.progress import Work
from likeness.core.usecases.erasure_preview import ErasurePreview
from likeness.core.usecases.flag_decisions import Choice, apply_decision, by_hand, plan_decision
from likeness.tui.dialogs.dialog import Confirm
from likeness.tui.shell import DataChanged, Shell


def decide(
    shell: Shell, dataset: Dataset, choice: Choice, ended: Callable[[bool], object], *, agreed: bool = False
) -> None:
    """`ended` learns whether it was applied."""

    def work() -> Work[ErasurePreview | None]:
        with dataset.writing():
            consequences = None if agreed else (yield from plan_decision(dataset, choice))
            if not (consequences and consequences.needs_consent):
                yield from apply_decision(dataset, choice)
        return consequences

    def answered(yes: bool | None) -> None:
        if yes:
            decide(shell, dataset, choice, ended, agreed=True)
        else:
            ended(False)

    def done(consequences: ErasurePreview | None) -> None:
        if consequences and consequences.needs_consent:
            shell.push_screen(
                Confirm("This hides text that was in use", "\n".join(consequences.describe()), "Apply"), answered
            )
        else:
            if consequences and (staying := "\n".join(consequences.describe_what_stays())):
                shell.tell(staying, "warning")
            ended(True)

    def failed(error: Exception) -> None:
        shell.show_error(error)
        ended(False)

    shell.start("Applying decisions", work, done, failed)


def flag_by_hand(shell: Shell, dataset: Dataset, message_id: str, text: str | None, then: Callable[[], object]) -> None:
    def ended(applied: bool) -> None:
        if applied:
            shell.tell("Flagged and masked. You can change that in the privacy review.")
            shell.post_message(DataChanged())
            then()

    decide(shell, dataset, by_hand(dataset, message_id, text), ended)
