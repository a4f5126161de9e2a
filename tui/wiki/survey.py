"""Every page's standing, and what lint finds. For a large wiki that takes seconds, so it is done in another process."""

from functools import partial

from likeness.core.base.progress import finish
from likeness.core.base.worker_process import run_in_worker
from likeness.core.wiki.lint.linting import Finding, lint
from likeness.core.wiki.page_status import PageStatus, page_statuses
from likeness.core.wiki.wiki import Wiki
from likeness.tui.jobs import at_once
from likeness.tui.wiki.reading import Stamp, Subject, in_wiki

Survey = tuple[list[PageStatus], list[Finding]]
BYTES_WORTH_A_PROCESS = 150_000


def survey(subject: Subject, stamp: Stamp) -> Survey:
    step = partial(in_wiki, subject, _survey)
    is_large = sum(size for name, _, size in stamp if name.endswith(".md")) > BYTES_WORTH_A_PROCESS
    return finish(run_in_worker(partial(at_once, step))) if is_large else step()


def _survey(wiki: Wiki) -> Survey:
    return page_statuses(wiki, archived=True), lint(wiki).findings
