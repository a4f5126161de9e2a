"""What the app does unasked: finish what was left undone in a dataset, and embed, read and judge its messages."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import Damaged
from likeness.core.base.progress import Work
from likeness.core.usecases.topic_coverage import kept_unseen
from likeness.tui.dialogs.dialog import Confirm
from likeness.tui.jobs import Cancelled, Job
from likeness.tui.shell import Chosen, DataChanged, Shell

if TYPE_CHECKING:
    from likeness.core.usecases.slow_patterns import SlowPattern


class Upkeep:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._embedding: Job[Any] | None = None
        self._given_up = False

    def prepare(self, then: Callable[[], object]) -> None:
        """A dataset that cannot be opened is closed again, with the reason. Damage opens the doctor."""
        shell, dataset = self._shell, self._shell.dataset
        if self._embedding:
            self._embedding.cancel()
        self._given_up = False
        if dataset is None:
            shell.call_later(then)
            return

        def ready(_: None) -> None:
            if dataset == shell.dataset:  # Or another was chosen meanwhile.
                then()

        def failed(error: Exception) -> None:
            from likeness.core.usecases.slow_patterns import SlowPattern

            if isinstance(error, Damaged) and dataset == shell.dataset:
                from likeness.tui.actions.doctor import check

                shell.tell(error.message, "error")
                check(shell, dataset)
            elif isinstance(error, SlowPattern) and dataset == shell.dataset:
                _offer_removal(shell, dataset, error)
            else:
                shell.show_error(error)
            if dataset == shell.dataset:
                shell.dataset = None
                then()

        shell.start("Opening", lambda: _prepare(dataset), ready, failed, writes=False)

    def embed(self) -> None:
        """It resumes by itself at the next start, so a cancel only holds until then."""
        shell, dataset = self._shell, self._shell.dataset
        if dataset is None or self._embedding or self._given_up:
            return

        def begin(backlog: int) -> None:
            if backlog > 0 and not self._embedding and dataset == shell.dataset:
                work = partial(self._work_off, dataset, backlog)
                self._embedding = shell.start("Search index", work, ended, failed, writes=False)

        def ended(outcome: tuple[int, str, int]) -> None:
            embedded, warning, kept = outcome
            self._embedding, self._given_up = None, bool(warning)
            if kept:
                shell.tell(kept_unseen(kept), "warning")
            if warning:
                shell.tell(warning, "warning")
            elif embedded:
                self.embed()

        def failed(error: Exception) -> None:
            self._embedding, self._given_up = None, dataset == shell.dataset
            if not isinstance(error, Cancelled) and self._given_up:
                shell.show_error(error)
            self.embed()

        shell.load(shell, lambda: _backlog(dataset), begin, group="backlog")

    def _work_off(self, dataset: Dataset, backlog: int) -> Work[tuple[int, str, int]]:
        from likeness.core.usecases.embed import work_off_backlog
        from likeness.core.usecases.topic_review import count_topics, flagged_messages, let_through

        shell, unjudged = self._shell, count_topics(dataset).unjudged
        known = flagged_messages(dataset)
        outcome = yield from work_off_backlog(
            dataset, shell.settings, backlog, lambda: shell.post_message(DataChanged())
        )
        if count_topics(dataset).unjudged < unjudged:
            yield from _prepare(dataset)  # An earlier decision may drop what was just flagged.
            shell.post_message(DataChanged())
        return *outcome, let_through(dataset, known)


def _prepare(dataset: Dataset) -> Work[None]:
    from likeness.core.usecases.opening import prepare

    return prepare(dataset)


def _offer_removal(shell: Shell, dataset: Dataset, slow: "SlowPattern") -> None:
    from likeness.core.usecases.slow_patterns import open_without

    def remove(yes: bool | None) -> None:
        if yes:
            work = partial(open_without, dataset, [slow.pattern])
            shell.start("Opening", work, reopen, reopen)  # Opening again says what else is wrong.

    def reopen(_: object) -> None:
        shell.post_message(Chosen(dataset))

    text = f"{slow.message} The dataset opens once it is removed. What only it flagged is then no longer masked."
    shell.push_screen(Confirm("Remove the pattern?", text, "Remove"), remove)


def _backlog(dataset: Dataset) -> int:
    from likeness.core.usecases.embed import count_backlog

    return count_backlog(dataset)
