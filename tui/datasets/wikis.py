"""Start a research wiki, take one into the list, or take it off."""

from functools import partial
from pathlib import Path

from likeness.core.usecases import research_wikis
from likeness.tui.dialogs.dialog import Field, Form
from likeness.tui.dialogs.file_picker import FilePicker, from_home
from likeness.tui.jobs import at_once
from likeness.tui.shell import Chosen, Navigate, Shell


def start_wiki(shell: Shell, domain: str = "", folder: str = "") -> None:
    container = research_wikis.usual_container()

    def answered(answers: list[str] | None) -> None:
        if not answers:
            return
        domain, folder = answers

        def create() -> Path:
            return research_wikis.start_wiki(domain, research_wikis.folder_for(domain, folder))

        def failed(error: Exception) -> None:
            shell.show_error(error)
            start_wiki(shell, domain, folder)

        shell.start("Creating", partial(at_once, create), partial(_go_to, shell), failed)

    fields = (
        Field("What it is about", domain, "The history of printing"),
        Field("Its folder", folder, f"Leave empty for a new one in {from_home(container)}", required=False),
    )
    shell.push_screen(Form("New research wiki", *fields), answered)


def find_wiki(shell: Shell) -> None:
    def picked(path: Path | None) -> None:
        if path:
            remember = partial(research_wikis.remember_wiki, path)
            shell.start("Opening", partial(at_once, remember), partial(_go_to, shell))

    shell.push_screen(FilePicker("Choose the folder of the vault or wiki", Path.cwd()), picked)


def unlist(shell: Shell, path: Path) -> None:
    def report(is_gone: bool) -> None:
        if not is_gone:
            shell.tell("It stays listed: it is the default wiki, or shares a vault with a listed one.", "warning")

    shell.change("Unlisting", partial(research_wikis.take_off_list, path), report)


def _go_to(shell: Shell, path: Path) -> None:
    shell.post_message(Chosen(path))
    shell.post_message(Navigate("wiki"))
