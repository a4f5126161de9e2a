from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from likeness.core.base.errors import BadInput
from likeness.core.language.tokens import token_spans, tokens
from likeness.core.search.dates import parse_period, periods_in
from likeness.core.search.passages import passage_spans
from likeness.core.search.query import Names, parse

NAMES = Names({"Melanie Fox": set(), "Will": set(), "Katarzyna": {"Kasia"}, "田中": set()})


@given(st.text(st.sampled_from("ab .\n猫。é"), max_size=300), st.integers(5, 60))
def test_passages_are_short_and_lose_nothing(text, size):
    spans = passage_spans(text, size)
    assert all(0 < end - start <= size for start, end in spans)
    assert "".join("".join(text[start:end] for start, end in spans).split()) == "".join(text.split())


def test_passages_end_with_a_sentence():
    text = "The tide came in over the flats. " * 60
    assert {text[end - 6 : end] for _, end in passage_spans(text)} == {"flats."}


@pytest.mark.parametrize(
    "text", ["Crème brûlée", "Cre\u0300me", "ŁÓDŹ, Straße", "東京でｶﾞｽ ok", "नमस्ते दुनिया", "hi❤️there"]
)
def test_marks_see_the_same_words_as_the_index(text):
    assert [token for token, _ in token_spans(text)] == tokens(text)
    assert all(token in tokens(text[start:end]) for token, (start, end) in token_spans(text))


@pytest.mark.parametrize(
    ("text", "first", "beyond"),
    [
        ("on 7 May, 2023", "2023-05-07", "2023-05-08"),
        ("on Sept 3rd 2021", "2021-09-03", "2021-09-04"),
        ("2022-12", "2022-12-01", "2023-01-01"),
        ("in March", "2020-03-01", "2020-04-01"),
        ("the summer of 2019", "2019-06-01", "2019-09-01"),
        ("back in 1998", "1998-01-01", "1999-01-01"),
        ("last month", "2023-12-01", "2024-01-01"),
        ("on 1 February,2023", "2023-02-01", "2023-02-02"),
        ("was 7 May sunny?", "2020-05-07", "2020-05-08"),
        ("the end of June", "2020-06-01", "2020-07-01"),
        ("Urlaub im März 2022", "2022-03-01", "2022-04-01"),
        ("2021年8月去了哪里", "2021-08-01", "2021-09-01"),
        ("two weeks ago", "2023-12-25", "2024-01-01"),
        ("yesterday", "2024-01-09", "2024-01-10"),
    ],
)
def test_dates_in_a_question(text, first, beyond):
    (period,), _ = periods_in(text, range(2020, 2021), date(2024, 1, 10))
    assert (period.first.isoformat(), period.beyond.isoformat()) == (first, beyond)


@pytest.mark.parametrize("text", ["may I march on", "the 31st of February", "room 12345"])
def test_what_is_no_date(text):
    assert periods_in(text, range(0), date(2024, 1, 10))[0] == []


@pytest.mark.parametrize("text", ["soon", "2024-13", "2024-02-30", "0000", "14/03/2024"])
def test_a_bad_date_option_is_refused(text):
    with pytest.raises(BadInput):
        parse_period(text)


@pytest.mark.parametrize(
    ("text", "speakers"),
    [
        ("where is melanie's boat", ["Melanie Fox"]),
        ("Where is Mel's boat?", ["Melanie Fox"]),
        ("Where is Melnaie's boat?", ["Melanie Fox"]),
        ("Kasia's boat", ["Katarzyna"]),
        ("Where does Will sail?", ["Will"]),
        ("Will the boat sail, or will it not?", []),
        ("田中の船", ["田中"]),
        ('the "Melanie Fox" boat', []),
    ],
)
def test_who_a_question_is_about(text, speakers):
    assert parse(text, NAMES).speakers == speakers


@pytest.mark.parametrize(
    ("text", "terms"),
    [("Wo wohnt sie?", ["wohnt"]), ("Hat sie ein Boot?", ["boot"]), ("Was the ER hat red?", ["er", "hat", "red"])],
)
def test_the_small_words_of_a_german_question_are_not_searched_for(text, terms):
    assert parse(text, NAMES).terms == [(term,) for term in terms]


def test_a_name_alone_is_searched_for():
    assert parse("Kasia", NAMES).terms == [("kasia",)]
