"""Apply privacy decisions, asking first if that destroys anything."""

from collections.abc import Callable

from likeness.core.base.dataset import Dataset
from likeness.core.base.progress import Work
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.choices import with_mark
from likeness.core.privacy.decisions import Decisions, load_decisions
from likeness.core.privacy.review import find_message
from likeness.core.usecases.deciding import apply_decisions, foresee
from likeness.core.usecases.erasure_preview import ErasurePreview
from likeness.tui.dialogs.dialog import Confirm
from likeness.tui.shell import DataChanged, Shell

Edit = Callable[[Decisions], Decisions]


def decide(
    shell: Shell, dataset: Dataset, edit: Edit, ended: Callable[[bool], object], *, agreed: bool = False
) -> None:
    """`edit` runs on the saved decisions, under the write lock. `ended` learns whether it was applied."""

    def work() -> Work[ErasurePreview | None]:
        with dataset.writing():
            decisions = edit(load_decisions(dataset))
            if not agreed and (consequences := (yield from foresee(dataset, decisions))).needs_consent:
                return consequences
            yield from apply_decisions(dataset, decisions)
        return None

    def answered(yes: bool | None) -> None:
        if yes:
            decide(shell, dataset, edit, ended, agreed=True)
        else:
            ended(False)

    def done(consequences: ErasurePreview | None) -> None:
        if consequences:
            shell.push_screen(
                Confirm("This hides text that was in use", "\n".join(consequences.describe()), "Apply"), answered
            )
        else:
            ended(True)

    def failed(error: Exception) -> None:
        shell.show_error(error)
        ended(False)

    shell.start("Applying decisions", work, done, failed)


def flag_by_hand(shell: Shell, dataset: Dataset, message_id: str, text: str | None, then: Callable[[], object]) -> None:
    def edit(decisions: Decisions) -> Decisions:
        with Catalog(dataset) as catalog:
            return with_mark(decisions, dataset, find_message(catalog, message_id), text)

    def ended(applied: bool) -> None:
        if applied:
            shell.tell("Flagged and masked. You can change that in the privacy review.")
            shell.post_message(DataChanged())
            then()

    decide(shell, dataset, edit, ended)
