"""A pattern of the user's never hangs Likeness, and text that it could not check never gets through."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from likeness.core.base.errors import BadInput
from likeness.core.privacy import own_patterns, stamps
from likeness.core.privacy.decisions import Decisions, Pattern, load_decisions, save_decisions
from likeness.core.privacy.own_patterns import OwnPattern, SlowPattern, check_pattern
from support.app import drive, press, screen_text
from support.command import likeness
from support.datasets import chat, make_dataset
from support.journeys import visible

SLOW, HARD = "(a|aa)+$", "a" * 80 + "!"


@pytest.fixture(autouse=True)
def little_patience(monkeypatch):
    monkeypatch.setattr(own_patterns, "SECONDS_IN_HAND", 0.05)
    monkeypatch.setattr(own_patterns, "SECONDS_FOR_A_TRIAL", 0.05)


def with_slow_pattern():
    dataset = make_dataset(chat(f"Ben: {HARD}", "Ada: calm down"))
    save_decisions(dataset, Decisions(patterns=[Pattern(text=SLOW, regex=True)]))
    return dataset


@pytest.mark.parametrize("source", ["(a+)+$", SLOW, r"(\d+)*x$", "(zq|zqzq)+$", "(a{999}){999}", "a{99999999}"])
def test_a_slow_pattern_is_refused(source):
    with pytest.raises(BadInput, match="would take too long"):
        check_pattern(source)


@pytest.mark.parametrize(
    ("source", "text"),
    [(r"EMP-\d{4,6}", "emp-4471"), (r"(\d{4}-){3}\d+", "1111-2222-3333-4"), (r"\w+ clinic", "é clinic")],
)
def test_an_ordinary_pattern_is_taken(source, text):
    check_pattern(source)
    assert OwnPattern(source).spans(f"at {text}.") == [(3, 3 + len(text))]


def test_it_is_stopped_on_any_thread():
    with ThreadPoolExecutor() as pool, pytest.raises(SlowPattern):
        pool.submit(OwnPattern(SLOW).spans, HARD).result()


def test_a_stored_one_stops_every_command_until_it_is_removed():
    dataset = with_slow_pattern()
    for command in (["export"], ["search", "calm"]):
        assert f'`likeness pii rule --remove "{SLOW}"`' in likeness(*command, code=1).err
    assert SLOW in likeness("pii", "rule").out
    likeness("pii", "rule", "--remove", SLOW)
    assert (load_decisions(dataset).patterns, len(visible(dataset))) == ([], 2)
    likeness("doctor")


def test_the_app_offers_to_remove_a_stored_one():
    dataset = with_slow_pattern()

    async def script(pilot):
        assert "takes too long" in screen_text(pilot.app)
        await press(pilot, "y")
        assert pilot.app.dataset == dataset

    drive(script, dataset)
    assert load_decisions(dataset).patterns == []


def test_what_older_detectors_scanned_is_scanned_again(monkeypatch):
    with monkeypatch.context() as older:
        older.setattr(stamps, "DETECTOR_VERSION", 5)
        older.setattr("likeness.core.privacy.flagging.scan", lambda *_: [])
        dataset = make_dataset(chat("Ada: use Summer2024! to log in"))
        assert "Summer" in visible(dataset)[0]
    likeness("stats")
    assert visible(dataset) == ["use [PASSWORD] to log in"]
