"""What talking to a tuned model and comparing several have in common: finding them, and asking before text leaves."""

from collections.abc import Callable, Sequence

from likeness.core.base.progress import Work
from likeness.core.usecases.tuned_models import Tuned, find_tuned
from likeness.tui.actions.consent import HEADING
from likeness.tui.dialogs.dialog import Confirm
from likeness.tui.shell import Shell


def with_tuned(shell: Shell, then: Callable[[list[Tuned]], object]) -> None:
    """Call `then` with every tuned model that a running server has, oldest first."""
    dataset = shell.require_dataset()

    def look() -> Work[tuple[list[Tuned], list[str]]]:
        found = yield from find_tuned(dataset, shell.settings)
        return found, sorted({own.model.host for own in found if own.model.needs_consent})

    def ask(result: tuple[list[Tuned], list[str]]) -> None:
        found, hosts = result

        def answered(yes: bool | None) -> None:
            if yes:
                for own in found:
                    own.model.allow()
                then(found)

        question = f"Passages of your messages go to {' and '.join(hosts)}, with private details masked."
        shell.push_screen(Confirm(HEADING, question, "Send"), answered) if hosts else then(found)

    shell.start("Tuned models", look, ask, writes=False)


def labels(found: Sequence[Tuned]) -> list[str]:
    return [f"{own.version}  {own.model.name}" for own in found]
