"""Give messages their vectors, and judge their topics on the way: on request, after an import, or in the background."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from likeness.core.base.dataset import Dataset
from likeness.core.base.progress import Result, Work
from likeness.core.base.settings import Settings, save_settings
from likeness.core.base.worker_process import run_in_worker
from likeness.core.facts.store import Store
from likeness.core.facts.upkeep import unread
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.topic_records import count_unjudged
from likeness.core.search.upkeep import embedded_messages
from likeness.core.usecases.reading import SMALL_BACKLOG, embed_and_read, read_pending
from likeness.core.usecases.topic_judging import embed_and_judge

WORTH_A_PROCESS = 500
"""Messages. Fewer are embedded before another process would have started."""


@dataclass(frozen=True)
class Embedded:
    """`embedded` counts the messages that this run completed, and `embedded_messages` all that have a vector."""

    embedded: int
    embedded_messages: int
    total_messages: int
    model: str
    warning: str


def embed_messages(dataset: Dataset, settings: Settings, *, multilingual: bool = False) -> Work[Embedded]:
    """`multilingual` switches to the model for many languages, and saves that setting once the model has loaded."""
    from likeness.core.embedding.encoder import model_name, open_encoder
    from likeness.core.embedding.models import MULTILINGUAL_MODEL

    if multilingual:
        settings = settings.model_copy(update={"embedding_model": MULTILINGUAL_MODEL})
        yield from open_encoder(settings)
        save_settings(embedding_model=MULTILINGUAL_MODEL)
    report = yield from embed_and_judge(dataset, settings)
    with Catalog(dataset) as catalog:
        done, total = embedded_messages(catalog), catalog.count()
    return Embedded(report.embedded, done, total, model_name(settings), report.warning)


def count_backlog(dataset: Dataset) -> int:
    """The messages that wait to be embedded, judged or read into facts. None do where nothing can be stored."""
    if dataset.is_read_only:
        return 0
    with Catalog(dataset) as catalog:
        return max(catalog.count() - embedded_messages(catalog), unread(catalog), count_unjudged(catalog))


def work_off_backlog(
    dataset: Dataset, settings: Settings, backlog: int, found_facts: Callable[[], object]
) -> Work[tuple[int, str]]:
    """Embed and read, in another process if there is much. Returns how many were embedded, and any warning.

    A small backlog is read in a step of its own, so that `found_facts` is called before the embedding is over.
    """

    def step(work: Callable[[], Work[Result]]) -> Work[Result]:
        before = Store(dataset).stamp()
        result = yield from run_in_worker(work) if backlog >= WORTH_A_PROCESS else work()
        if Store(dataset).stamp() != before:
            found_facts()
        return result

    if backlog <= SMALL_BACKLOG:
        yield from step(partial(read_pending, dataset, settings))
    report = yield from step(partial(embed_and_read, dataset, settings))
    return report.embedded, report.warning
