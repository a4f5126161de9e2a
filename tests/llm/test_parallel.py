"""Many calls at once. Replies are held back by events, so that no test depends on timing."""

import threading
from contextlib import closing, suppress

import pytest

from likeness.core.base.notices import listening
from likeness.core.base.progress import finish
from likeness.core.llm.backoff import Abandoned
from likeness.core.llm.model import Budget, BudgetSpent, ModelUnavailable, Refused, open_model
from support.model_server import Fail
from support.prompts import prompt

PATIENCE = 20
PER_TOKEN = {"input_cost_per_token": 0, "output_cost_per_token": 0.001}


def numbered(count):
    return [prompt(str(number), max_tokens=100) for number in range(count)]


def say_all(model, count):
    return finish(model.say_all(numbered(count), "Asking"))


def test_calls_overlap_and_their_replies_keep_the_order_of_the_prompts(server, name, dataset):
    together, last_is_kept = threading.Barrier(4, timeout=PATIENCE), threading.Event()

    def respond(request):
        together.wait()
        assert request.material == "3" or last_is_kept.wait(PATIENCE)
        return f"reply {request.material}"

    def look(_):
        if model.estimate(numbered(4)).cached:  # While the caller still waits for the first.
            last_is_kept.set()

    server.respond = respond
    model = open_model(server.settings(name, parallel_calls=4), dataset)
    assert finish(model.say_all(numbered(4), "Asking"), look) == [f"reply {number}" for number in range(4)]
    assert model.usage.calls == len(server.requests) == 4


@pytest.mark.parametrize("at_once", [1, 8])
@pytest.mark.parametrize(("budget", "answered"), [(Budget(max_calls=4), 4), (Budget(max_cost=0.32), 5)])
def test_a_budget_buys_the_same_replies_however_many_calls_run_at_once(server, at_once, budget, answered):
    """Each call may cost $0.10, and does cost $0.05. The second is refused, which is free."""
    server.respond = lambda request: Fail(403, "flagged") if request.material == "1" else "word" * 49
    model = open_model(server.settings(parallel_calls=at_once, model_options=PER_TOKEN), None, budget)
    kinds = [type(outcome) for outcome in say_all(model, 9)]
    assert kinds == [str, Refused] + [str] * (answered - 1) + [BudgetSpent] * (8 - answered)
    assert (len(server.requests), model.usage.cost) == (answered + 1, pytest.approx(0.05 * answered))


def test_a_prompt_that_is_already_on_its_way_is_not_sent_again(server):
    is_submitted = threading.Event()
    server.respond = lambda request: is_submitted.wait(PATIENCE) and "once"
    model = open_model(server.settings(parallel_calls=2), None)
    with model.calls() as calls:
        twins = [calls.say(prompt()), calls.say(prompt())]
        is_submitted.set()
        assert [call.result() for call in twins] == ["once", "once"]
    assert len(server.requests) == 1


def test_a_rate_limit_holds_every_call_back_and_one_tries_first(server, monkeypatch):
    sent, paused = threading.Barrier(3, timeout=PATIENCE), threading.Barrier(4, timeout=PATIENCE)
    resume, waits, notices, stages, seen_by_the_first = threading.Event(), [], [], set(), []

    def respond(request):
        if not resume.is_set():
            sent.wait()
            return Fail(429, retry_after=9)
        threading.Event().wait(0 if seen_by_the_first else 0.1)  # Time for any other call to turn up.
        seen_by_the_first.append(len(server.requests))
        return "fine"

    def look(step):
        if "limiting the rate" in step.stage and not resume.is_set():
            paused.wait()
            stages.add(len(server.requests))
            resume.set()

    monkeypatch.setattr(
        "likeness.core.llm.backoff.pause", lambda seconds, _: (waits.append(seconds), paused.wait(), resume.wait())
    )
    server.respond = respond
    model = open_model(server.settings(parallel_calls=3), None)
    with listening(notices.append):
        assert finish(model.say_all(numbered(6), "Asking"), look) == ["fine"] * 6
    assert (waits, stages, seen_by_the_first[0], len(notices)) == ([9, 9, 9], {3}, 4, 1)


def test_a_failure_for_good_ends_the_calls_that_were_not_sent(server):
    server.script("fine", Fail(401))
    model = open_model(server.settings(), None)
    assert [type(outcome) for outcome in say_all(model, 5)] == [str] + [ModelUnavailable] * 4
    assert len(server.requests) == 2


@pytest.mark.parametrize("stop", [lambda work: work.close(), lambda work: work.throw(KeyboardInterrupt)])
def test_stopping_starts_no_call_says_so_and_keeps_the_replies_in_flight(server, dataset, stop):
    is_told, notices = threading.Event(), []
    server.respond = lambda request: is_told.wait(PATIENCE) and "paid for"
    model = open_model(server.settings(parallel_calls=2), dataset)
    work = model.say_all(numbered(6), "Asking")
    next(step for step in work if len(server.requests) == 2)
    with listening(lambda sentence: (notices.append(sentence), is_told.set())), suppress(KeyboardInterrupt):
        stop(work)

    assert "replies to 2 calls" in notices[0]
    assert (len(server.requests), model.usage.calls, model.estimate(numbered(6)).cached) == (2, 2, 2)


def test_a_second_interrupt_leaves_at_once(server):
    def interrupt(_):
        raise KeyboardInterrupt

    has_left = threading.Event()
    server.respond = lambda request: has_left.wait(PATIENCE) and "late"
    model = open_model(server.settings(), None)
    work = model.say_all(numbered(1), "Asking")
    next(step for step in work if server.requests)
    with listening(interrupt), pytest.raises(KeyboardInterrupt):
        work.close()
    (thread,) = (thread for thread in threading.enumerate() if thread.name == "model call")
    assert (model.usage.calls, thread.daemon) == (0, True)
    has_left.set()
    thread.join()


@pytest.mark.parametrize("streams", [False, True])
def test_stopping_does_not_sit_out_a_rate_limit(server, monkeypatch, streams):
    is_pausing, was_woken = threading.Event(), threading.Event()

    def pause(seconds, stop):
        is_pausing.set()
        if stop.wait(PATIENCE):
            was_woken.set()
        raise Abandoned

    monkeypatch.setattr("likeness.core.llm.backoff.pause", pause)
    server.script(Fail(429))
    model = open_model(server.settings(), None)
    with closing(model.stream(prompt()) if streams else model.say_all(numbered(3), "Asking")) as work:
        next(step for step in work if is_pausing.is_set())
    assert was_woken.wait(PATIENCE)
    assert len(server.requests) == 1


def test_a_discarded_reply_is_asked_for_again(server, dataset):
    server.script("useless", "better")
    model = open_model(server.settings(), dataset)
    model.say(prompt())
    model.discard(prompt())
    assert (model.say(prompt()), model.usage.unusable) == ("better", 1)
