"""What the app does unasked: finish what was left undone in a dataset, and embed and read its messages."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from likeness.core.base.dataset import Dataset
from likeness.core.base.progress import Result, Work
from likeness.tui.jobs import Cancelled, Job
from likeness.tui.shell import DataChanged, Shell

if TYPE_CHECKING:
    from likeness.core.search.embedding import EmbedReport

WORTH_A_PROCESS = 500
"""Messages. Fewer are embedded before another process would have started."""


class Upkeep:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._embedding: Job[Any] | None = None
        self._given_up = False

    def prepare(self, then: Callable[[], object]) -> None:
        """A dataset that cannot be opened is closed again, with the reason."""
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
                work = partial(self._embed, dataset, backlog)
                self._embedding = shell.start("Search index", work, ended, failed, writes=False)

        def ended(report: "EmbedReport") -> None:
            self._embedding, self._given_up = None, bool(report.warning)
            if report.warning:
                shell.tell(report.warning, "warning")
            elif report.embedded:
                self.embed()

        def failed(error: Exception) -> None:
            self._embedding, self._given_up = None, dataset == shell.dataset
            if not isinstance(error, Cancelled) and self._given_up:
                shell.show_error(error)
            self.embed()

        shell.load(shell, lambda: _backlog(dataset), begin, group="backlog")

    def _embed(self, dataset: Dataset, backlog: int) -> "Work[EmbedReport]":
        """A small backlog is read in a step of its own, so that the graph shows before the embedding is over."""
        from likeness.core.usecases.reading import SMALL_BACKLOG, embed_and_read, read_pending

        settings = self._shell.settings
        if backlog <= SMALL_BACKLOG:
            yield from self._step(dataset, backlog, partial(read_pending, dataset, settings))
        return (yield from self._step(dataset, backlog, partial(embed_and_read, dataset, settings)))

    def _step(self, dataset: Dataset, backlog: int, work: Callable[[], Work[Result]]) -> Work[Result]:
        """The panes look again if it found facts."""
        from likeness.core.base.worker_process import run_in_worker
        from likeness.core.facts.store import Store

        before = Store(dataset).stamp()
        result = yield from run_in_worker(work) if backlog >= WORTH_A_PROCESS else work()
        if Store(dataset).stamp() != before:
            self._shell.post_message(DataChanged())
        return result


def _prepare(dataset: Dataset) -> Work[None]:
    from likeness.core.usecases.opening import prepare

    dataset.manifest()  # Refuses a newer format before anything touches it.
    return prepare(dataset)


def _backlog(dataset: Dataset) -> int:
    from likeness.core.facts.upkeep import unread
    from likeness.core.privacy.catalog import Catalog
    from likeness.core.search.upkeep import embedded_messages

    with Catalog(dataset) as catalog:
        return max(catalog.count() - embedded_messages(catalog), unread(catalog))
