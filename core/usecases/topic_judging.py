"""Look for sensitive topics, with no language model, in the messages that have not been judged."""

from contextlib import suppress
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import ReadOnly
from likeness.core.base.progress import Progress, Work
from likeness.core.base.settings import Settings
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.topic_records import count_unjudged

if TYPE_CHECKING:
    from likeness.core.search.embedding import EmbedReport


def judge_pending(dataset: Dataset, settings: Settings, *, only_shared: bool = False) -> Work[None]:
    """Raises `EncoderUnavailable`. Needs no write lock. If another run is under way, this one waits for it.

    `only_shared` judges just what the search model can, which costs little more than embedding it.
    """
    if not (total := _count(dataset)):
        return
    if dataset.is_read_only:
        raise ReadOnly(
            f"The dataset {dataset.slug} is read-only, so it cannot be checked for sensitive topics.",
            hint="Work on a copy of the folder.",
        )
    from likeness.core.embedding.models import ModelUnavailable
    from likeness.core.facts.selector.reading import EncoderUnavailable
    from likeness.core.topics.backlog import STAGE, judge_backlog

    lock = FileLock(dataset.palace.with_name("judging.lock"), mode=0o600, thread_local=False)
    while not lock.is_locked:
        try:
            lock.acquire(timeout=0.25)
        except Timeout:
            yield Progress(STAGE, max(0, total - _count(dataset)), total)
    try:
        yield from judge_backlog(dataset, settings, only_shared=only_shared)
    except ModelUnavailable as error:
        raise EncoderUnavailable(
            f"{error.message[:-1]}, and sensitive topics cannot be found without it.", hint="Check the connection."
        ) from error
    finally:
        lock.release()


def embed_and_judge(dataset: Dataset, settings: Settings) -> Work["EmbedReport"]:
    """One run of the encoder serves both, wherever it can. A missing encoder is only a warning."""
    from likeness.core.facts.selector.reading import EncoderUnavailable
    from likeness.core.search.embedding import EmbedReport, embed_pending

    def shared() -> Work[None]:
        with suppress(EncoderUnavailable):  # Embedding needs the same one, and says so.
            yield from judge_pending(dataset, settings, only_shared=True)

    report = yield from embed_pending(dataset, settings, first=shared())
    try:
        if not dataset.is_read_only:
            yield from judge_pending(dataset, settings)
    except EncoderUnavailable as error:
        return EmbedReport(report.embedded, report.warning or str(error))
    return report


def _count(dataset: Dataset) -> int:
    with Catalog(dataset) as catalog:
        return count_unjudged(catalog)
