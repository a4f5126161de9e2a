"""Show the short summary that starts an agent's context."""

from functools import partial

from likeness.core.usecases.wake_up import wake_up
from likeness.tui.dialogs.dialog import Notice
from likeness.tui.shell import Shell


def begin(shell: Shell) -> None:
    read = partial(wake_up, shell.require_dataset())
    shell.load(
        shell,
        read,
        lambda summary: shell.push_screen(
            Notice("Wake-up summary: what to tell an AI first about this person", summary)
        ),
        group="wake-up",
    )
