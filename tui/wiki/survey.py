"""Every page's status, and what lint finds. For a large wiki that takes seconds, so it is done in another process."""

from functools import partial

from likeness.core.base.progress import finish
from likeness.core.base.worker_process import run_in_worker
from likeness.core.usecases.wiki_lint import Finding, survey_wiki
from likeness.core.usecases.wiki_pages import PageStatus
from likeness.core.usecases.wiki_reading import Stamp
from likeness.core.usecases.wikis import Subject

Survey = tuple[list[PageStatus], list[Finding]]
BYTES_WORTH_A_PROCESS = 150_000


def survey(subject: Subject, stamp: Stamp) -> Survey:
    work = partial(survey_wiki, subject)
    is_large = sum(size for name, _, size in stamp if name.endswith(".md")) > BYTES_WORTH_A_PROCESS
    return finish(run_in_worker(work) if is_large else work())
