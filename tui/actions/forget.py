"""Forget something for good: choose it, see what will go, agree, and read the result."""

from functools import partial

from likeness.core.base.dataset import Dataset
from likeness.core.usecases.forget import ForgetReport, Forgetting, carry_out, prepare_to_forget
from likeness.core.usecases.forget_plan import Target, TargetKind
from likeness.tui.dialogs.dialog import Confirm, Field, Form, Notice, Pick
from likeness.tui.shell import DataChanged, Shell

KINDS: dict[TargetKind, str] = {
    "text": "A word or phrase: every message that holds it",
    "person": "A person: what they wrote, and every mention of them",
    "conversation": "A conversation, by its title",
}


def begin(shell: Shell) -> None:
    dataset = shell.require_dataset()

    def named(kind: TargetKind, answers: list[str] | None) -> None:
        if answers:
            forget(shell, dataset, Target(kind, answers[0]))

    def picked(index: int | None) -> None:
        if index is not None:
            kind = list(KINDS)[index]
            form = Form("Forget", Field(KINDS[kind]), text="You will see what goes before anything is removed.")
            shell.push_screen(form, partial(named, kind))

    shell.push_screen(Pick("Forget what?", list(KINDS.values())), picked)


def forget(shell: Shell, dataset: Dataset, target: Target) -> None:
    def show(forgetting: Forgetting) -> None:
        if forgetting.is_empty:
            shell.tell("Nothing in the dataset matches that.")
            return
        verb = "Remove" if target.kind == "source" else "Forget"
        dialog = Confirm(f"{verb} for good?", "\n".join(forgetting.describe()), verb)
        shell.push_screen(dialog, lambda yes: ask_about_lines(forgetting) if yes else None)

    def ask_about_lines(forgetting: Forgetting) -> None:
        if not forgetting.consequences.own_work:
            go(forgetting, 0)
            return
        text = "\n".join(["You wrote or edited these:", *forgetting.consequences.own_work])
        shell.push_screen(
            Pick("Your own lines", ["Keep them, with the forgotten words blotted out", "Remove them too"], text),
            partial(go, forgetting),
        )

    def go(forgetting: Forgetting, choice: int | None) -> None:
        if choice is not None:
            shell.start("Forgetting", lambda: carry_out(dataset, forgetting, keep_user_lines=choice == 0), report)

    def report(result: ForgetReport) -> None:
        shell.post_message(DataChanged())
        shell.push_screen(Notice("Done", "\n".join(result.describe())))

    shell.start("Looking", lambda: prepare_to_forget(dataset, target), show)
