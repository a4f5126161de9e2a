from datetime import date, timedelta
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from likeness.core.base.errors import BadInput
from likeness.core.language.dates import WEEKDAYS, checked_date, find_dates, resolve

THURSDAY = "2024-03-14T08:05:00"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("last Friday", "2024-03-08"),
        ("last thurs", "2024-03-07"),
        ("on Monday", "2024-03-11"),
        ("next Friday", "2024-03-15"),
        ("last weekend", "2024-03-09"),
        ("yesterday", "2024-03-13"),
        ("the day before yesterday", "2024-03-12"),
        ("last night", "2024-03-13"),
        ("tmrw", "2024-03-15"),
        ("3 days ago", "2024-03-11"),
        ("last week", "week of 2024-03-04"),
        ("a couple of weeks ago", "week of 2024-02-26"),
        ("four months ago", "November 2023"),
        ("two years ago", "2022"),
        ("last summer", "summer 2023"),
        ("last March", "March 2023"),
        ("in October", "October 2023"),
        ("on 3rd May", "2023-05-03"),
        ("in 1723", "1723"),
        ("the 24th of December, 1724", "1724-12-24"),
        ("Sept. 1, 1730", "1730-09-01"),
        ("in the autumn of 1727", "autumn 1727"),
    ],
)
def test_a_phrase_is_read_against_the_day_it_was_said(text, expected):
    assert str(resolve(f"It happened {text}, you know", THURSDAY)) == expected


def test_what_lies_ahead_takes_the_coming_date():
    assert resolve("in April", THURSDAY, future=True).iso == "2024-04"
    assert resolve("on Monday", THURSDAY, future=True).iso == "2024-03-18"
    assert resolve("in two weeks", THURSDAY, future=True).iso == "2024-03-25"


@pytest.mark.parametrize(
    "text",
    [
        "about 2000 people",
        "I read it in two days",
        "this may work",
        "the last week of term",
        "we 2 may go",
        "on sundays",
    ],
)
def test_look_alikes_are_no_dates(text):
    assert resolve(text, THURSDAY) is None


@pytest.mark.parametrize("timestamp", [None, "", "a while back"])
def test_an_undated_message_gives_only_dates_with_a_year(timestamp):
    assert resolve("last Friday", timestamp) is None
    assert resolve("last Friday, as in 1999", timestamp).iso == "1999"


@given(st.dates(date(1900, 1, 1), date(2100, 1, 1)), st.sampled_from(WEEKDAYS))
def test_the_last_weekday_is_within_the_seven_days_before(said, weekday):
    day = resolve(f"last {weekday}", said.isoformat()).day
    assert WEEKDAYS[day.weekday()] == weekday
    assert timedelta(1) <= said - day <= timedelta(7)


PIECES = ["last", "next", "in", "31", "february", "999", "years", "ago", "2024", "of", "winter", "İ", "ſun", "0"]


@given(st.lists(st.sampled_from(PIECES), max_size=6), st.dates(), st.booleans())
def test_no_phrase_raises_and_none_overlap(pieces, said, future):
    found = find_dates(" ".join(pieces), said, future=future)
    assert all(first.end <= second.start for first, second in pairwise(found))


@pytest.mark.parametrize("typed", ["yesterday", "2024-13", "2024-02-30", "24", ""])
def test_a_typed_date_must_be_one(typed):
    with pytest.raises(BadInput):
        checked_date(typed)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("twenty-five years ago", "1999"),
        ("wir wohnen seit März hier", "March 2024"),
        ("am 3. Oktober 1990", "1990-10-03"),
        ("seit 2016 schon", "2016"),
        ("me mudé en noviembre", "November 2023"),
        ("el 5 de mayo de 2021", "2021-05-05"),
        ("depuis août", "August 2023"),
        ("le 1er février 2020", "2020-02-01"),
        ("moro aqui desde março de 2018", "March 2018"),
        ("nel 2011", "2011"),
        ("ho iniziato a settembre", "September 2023"),
        ("我2019年搬来的", "2019"),
        ("2021年4月5日に入社", "2021-04-05"),
        ("去年十一月辞职了", "November 2023"),
        ("1月から働いてる", "January 2024"),
    ],
)
def test_other_wordings_and_languages(text, expected):
    assert str(resolve(text, THURSDAY)) == expected


@pytest.mark.parametrize("text", ["a Mars bar", "dipped in mayo", "desde 2000 €", "住了3个月", "1990年代の曲"])
def test_look_alikes_in_other_languages_are_no_dates(text):
    assert resolve(text, THURSDAY) is None


def test_since_looks_back_even_in_a_plan():
    assert resolve("seit Juni", THURSDAY, future=True).iso == "2023-06"
    assert resolve("im Juni", THURSDAY, future=True).iso == "2024-06"
