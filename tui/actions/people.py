"""Open the list of people."""

from likeness.tui.people.dialog import PeopleDialog
from likeness.tui.shell import Shell


def begin(shell: Shell) -> None:
    shell.push_screen(PeopleDialog(shell.require_dataset()))
