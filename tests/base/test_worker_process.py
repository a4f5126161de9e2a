import os
from functools import partial

import pytest

from likeness.core.base.errors import LikenessError
from likeness.core.base.library import open_dataset
from likeness.core.base.progress import finish
from likeness.core.base.settings import Settings
from likeness.core.base.worker_process import run_in_worker
from likeness.core.search.embedding import embed_pending
from likeness.tui.jobs import at_once
from support.command import likeness
from support.journeys import LIFE, dataset_with


def apart(step, *arguments):
    return finish(run_in_worker(partial(at_once, partial(step, *arguments))))


def test_progress_and_the_result_come_back(tmp_path):
    dataset, steps = dataset_with(tmp_path), []
    dataset.keyed_hash("so that the handle holds its key")
    report = finish(run_in_worker(partial(embed_pending, dataset, Settings())), steps.append)
    assert report.embedded == likeness("stats", "--json").json["embedded_messages"] == len(LIFE)
    assert "Preparing search by meaning" in {step.stage for step in steps}


def test_what_the_work_prints_does_no_harm():
    assert apart(os.write, 1, b"noise") == len("noise")


@pytest.mark.parametrize(
    ("call", "told"),
    [
        ((open_dataset, "nobody"), "nobody"),
        ((int, "a secret"), "unexpected ValueError"),
        ((os._exit, 1), "ended early"),
    ],
)
def test_a_failure_is_one_sentence_without_the_text(call, told):
    with pytest.raises(LikenessError, match=told) as raised:
        apart(*call)
    assert "secret" not in str(raised.value)


def test_cancelled_work_lets_go_and_can_be_taken_up(tmp_path):
    dataset = dataset_with(tmp_path)
    work = run_in_worker(partial(embed_pending, dataset, Settings()))
    next(work)
    work.close()
    finish(embed_pending(dataset, Settings(), wait=False))
    assert likeness("stats", "--json").json["embedded_messages"] == len(LIFE)
