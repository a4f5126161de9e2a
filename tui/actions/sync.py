"""Find the transcripts of coding agents, and file the ones that the user ticks."""

from functools import partial

from likeness.core.usecases.transcripts import Survey, SyncOptions, survey
from likeness.core.usecases.transcripts_filing import Filed, file_transcripts
from likeness.tui.dialogs.ticks import TickDialog
from likeness.tui.shell import DataChanged, Shell


def begin(shell: Shell) -> None:
    work = partial(survey, shell.research or shell.require_dataset(), SyncOptions())
    shell.start("Looking for transcripts", work, lambda found: Sync(shell, found).offer(), writes=False)


class Sync:
    def __init__(self, shell: Shell, found: Survey) -> None:
        self._shell, self._found = shell, found

    def offer(self) -> None:
        found = self._found
        if found.warnings:
            self._shell.tell("\n".join(found.warnings[:3]), "warning")
        if not found.ready:
            found.close()
            self._shell.tell(f"{found} There is nothing to file.")
            return
        rows = [(f"{t.last_active[:10]} {t.agent}: {t.title}", t.id, t.new_turns, True) for t in reversed(found.ready)]
        self._shell.push_screen(TickDialog(str(found).rstrip("."), rows), self._file)

    def _file(self, ticked: list[str] | None) -> None:
        if ticked:
            work = partial(file_transcripts, self._found, set(ticked))
            self._shell.start("Filing transcripts", work, self._report, self._failed)
        else:
            self._found.close()

    def _report(self, filed: Filed) -> None:
        shell = self._shell
        self._end()
        shell.tell(str(filed))
        if filed.exposed_exports:
            versions = ", ".join(filed.exposed_exports)
            shell.tell(f"A value that is now flagged stands unmasked in {versions}. See the Exports pane.", "warning")

    def _failed(self, error: Exception) -> None:
        self._end()
        self._shell.show_error(error)

    def _end(self) -> None:
        self._found.close()
        self._shell.post_message(DataChanged())
