"""Set up the language model."""

from likeness.tui.models.choices import ModelChoices
from likeness.tui.shell import Shell


def begin(shell: Shell) -> None:
    shell.push_screen(ModelChoices())
