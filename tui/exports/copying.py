"""Copy a stored export to a folder, and say how to go on from there."""

from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.binding import Binding, BindingType

from likeness.core.base.dataset import Dataset
from likeness.core.export.formats import TUNING
from likeness.core.usecases import export_versions as versions
from likeness.tui.dialogs.dialog import Field, Form, Notice
from likeness.tui.dialogs.file_picker import from_home
from likeness.tui.shell import DataChanged, Shell


class WithCommand(Notice):
    """A command that wraps in a frame cannot be selected whole, so a key copies it."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("c", "copy", "Copy the command", tooltip="Put the command on the clipboard", id="exported.copy")
    ]

    def __init__(self, heading: str, text: str, command: str) -> None:
        super().__init__(heading, f"{text}\n{command}".rstrip())
        self._command = command

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "copy" or bool(self._command)

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(self._command)
        self.shell.tell("Copied the command.")


def copy_out(shell: Shell, dataset: Dataset, version: str, format_: str) -> None:
    def answered(answers: list[str] | None) -> None:
        if answers:
            shell.start("Copying", partial(versions.copy_version, dataset, version, Path(answers[0])), copied)

    def copied(path: Path) -> None:
        shell.post_message(DataChanged())
        if format_ == TUNING:
            shell.push_screen(WithCommand(f"Copied {version}", *versions.how_to_train(dataset, version, path)))
        else:
            shell.tell(f"Copied {version} to {from_home(path)}.")

    text = "A new or empty folder, or one that holds an earlier export. Forgetting does not reach copies."
    folder = Field("Folder", f"~/{dataset.slug}-{version}")
    shell.push_screen(Form(f"Copy {version} to a folder", folder, text=text), answered)
