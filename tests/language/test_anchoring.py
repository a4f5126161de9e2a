import pytest

from likeness.core.language.anchoring import anchored

THURSDAY = "2024-03-14T08:00:00"


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("Ada went to Paris yesterday.", "Ada went to Paris on 13 March 2024."),
        ("Yesterday, Ada ran; she sings next month.", "On 13 March 2024, Ada ran; she sings in April 2024."),
        ("Ada has swum since last week.", "Ada has swum since the week of 4 March 2024."),
        ("Ada just last night sang.", "Ada on 13 March 2024 sang."),
        ("Ada camped last weekend.", "Ada camped on the weekend of 9 March 2024."),
        ("Ada moved two years ago.", "Ada moved in 2022."),
    ],
)
def test_a_relative_date_becomes_the_one_meant(said, meant):
    assert anchored(said, THURSDAY) == meant
    assert anchored(said, None) == said


@pytest.mark.parametrize(
    "said",
    [
        'Ada wrote "see you tomorrow" on the wall.',
        "Ada hopes for a better tomorrow.",
        "Ada liked last year's fair.",
        "Ada swam yesterday morning.",
        "Ada left a few years ago.",
        "Ada left in March 2020.",
    ],
)
def test_other_phrases_stay(said):
    assert anchored(said, THURSDAY) == said
