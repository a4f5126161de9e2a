import pytest
from hypothesis import given
from hypothesis import strategies as st

from likeness.core.base.halls import hall_of
from likeness.core.privacy.catalog import Catalog
from likeness.core.wiki.build.checks import Fault, check_claim, check_paraphrase
from likeness.core.facts.check import find_quote
from likeness.core.wiki.build.topics import OTHER_TOPIC, topic_of
from support.datasets import chat, make_dataset

SOURCE = "I moved to Leeds in March with my sister Mia and sixty-two boxes. I don't like camping."


@pytest.mark.parametrize(
    ("claim", "fault"),
    [
        ("Ada moved to Leeds in March.", None),
        ("Moved to Leeds with 62 boxes.", None),
        ("Ada does not like camping.", None),
        ("Ada moved to York in March.", Fault.NAME),
        ("Tom moved to Leeds with boxes.", Fault.NAME),
        ("Ada moved to Leeds in April.", Fault.DATE),
        ("Ada moved to Leeds in 2019.", Fault.DATE),
        ("Ada moved to Leeds with sixty boxes.", Fault.NUMBER),
        ("Ada likes camping.", Fault.NEGATION),
        ("Ada keeps bees and sells honey.", Fault.UNRELATED),
        ('Ada said "Leeds is grim".', Fault.QUOTE),
        ("Ada moved to Leeds, see https://example.org/x", Fault.MARKUP),
        ("Ada moved to [[Leeds]] [L1:chat]", Fault.MARKUP),
        ("{}", Fault.EMPTY),
        ("Ada moved to Leeds " * 40, Fault.TOO_LONG),
    ],
)
def test_a_paraphrase_needs_its_names_numbers_and_dates_in_the_source(claim, fault):
    assert check_paraphrase(claim, [SOURCE], known=["Ada"]) == fault


def test_a_denial_needs_one_in_the_source():
    assert check_paraphrase("Ada never swims in the sea.", ["I swim in the sea."], known=["Ada"]) == Fault.NEGATION


def test_a_quote_comes_back_in_the_sources_own_characters():
    assert find_quote("i don't  LIKE camping", "Well. I don’t like camping.") == "I don’t like camping."
    assert find_quote("I can", "I can't swim") is None
    assert find_quote("art", "I left the party") is None
    assert find_quote("…", "Well…") is None


@given(st.text(max_size=40), st.text(max_size=80))
def test_whatever_is_found_is_in_the_text(quote, text):
    assert (find_quote(quote, text) or "") in text
    assert check_paraphrase(quote, [text]) in (None, *Fault)


def test_levels_and_speakers():
    with Catalog(make_dataset(chat("Ada: I swim at dawn", "Ben: I keep bees", "Ada: I run at dawn"))) as catalog:
        swims, bees, runs = catalog.messages()
    assert check_claim("", 1, [swims], persona="Ada", quote="swim at dawn") is None
    assert check_claim("", 1, [swims], persona="Ada", quote="swim at dusk") == Fault.QUOTE
    assert check_claim("Ada keeps bees.", 2, [bees], persona="Ada") == Fault.OTHER_SPEAKER
    assert check_claim("Ada rises early.", 3, [swims, swims], persona="Ada") == Fault.ONE_MESSAGE
    assert check_claim("Ada rises early.", 3, [swims, runs], persona="Ada") is None
    assert check_claim("Ada swam at dawn in March 2024.", 2, [swims], persona="Ada") is None
    assert check_claim("Ada rises early.", 4, [], persona="Ada") == Fault.NO_SOURCE


@pytest.mark.parametrize(
    ("text", "hall"),
    [
        ("I work at the library and I grew up in Hull", "facts"),
        ("We went to Lisbon last week!", "events"),
        ("I can’t stand scented candles", "preferences"),
        ("I've learned that sleeping on it helps", "discoveries"),
        ("haha ok see you there", "voice"),
        ("the wagon is unlikely", "voice"),
        ("\ud83d", "voice"),
    ],
)
def test_halls(text, hall):
    assert hall_of(text) == hall


def test_topics():
    assert topic_of("My manager offered me a promotion") == "Work"
    assert topic_of("We adopted two kittens") == "Animals"
    assert topic_of("I booked it for Tuesday") == OTHER_TOPIC
    assert topic_of("It took a year", context="How did the novel go? It took a year") == "Books"
