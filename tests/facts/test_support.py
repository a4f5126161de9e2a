import pytest
from hypothesis import given
from hypothesis import strategies as st

from likeness.core.base.progress import finish
from likeness.core.base.settings import Settings
from likeness.core.facts.check import Fault, find_quote, strict_fault
from likeness.core.facts.entailment import Claimed, Support, support_for, supported

SOURCE = "I moved to Leeds in March with my sister Mia and sixty-two boxes. I don't like camping."


def is_supported(claim, evidence, speaker="Sam"):
    return finish(supported([Claimed(claim, evidence, speaker)], Settings()))[0]


@pytest.mark.parametrize(
    ("claim", "fault"),
    [
        ("Ada moved to Leeds in March.", None),
        ("Moved to Leeds with 62 boxes.", None),
        ("Ada moved with Mia's help.", None),
        ("Ada moved to York in March.", Fault.NAME),
        ("Ada moved to Leeds in April.", Fault.DATE),
        ("Ada moved to Leeds in 2019.", Fault.DATE),
        ("Ada moved to Leeds with sixty boxes.", Fault.NUMBER),
        ('Ada said "Leeds is grim".', Fault.QUOTE),
        ("Ada moved to Leeds, see https://example.org/x", Fault.MARKUP),
        ("Ada moved to [[Leeds]] [L1:chat]", Fault.MARKUP),
        ("{}", Fault.EMPTY),
        ("Ada moved to Leeds " * 40, Fault.TOO_LONG),
    ],
)
def test_a_claim_needs_its_names_numbers_and_dates_in_the_source(claim, fault):
    assert strict_fault(claim, [SOURCE, "Ada"]) == fault


def test_a_german_noun_is_not_taken_for_a_name():
    assert strict_fault("Jan hat ein Haustier.", ["ich habe einen Hund"]) is None


def test_a_sentence_that_shows_no_language_is_in_that_of_its_source():
    assert strict_fault("Jans Werkstatt wurde gestern verkauft.", ["ich habe den laden jetzt nicht mehr"]) is None
    assert strict_fault("Jan visited Leeds.", ["i went to york with the kids"]) == Fault.NAME
    assert strict_fault("Ada visited Leeds.", ["Ada: i went to york with the kids", "Ada"]) == Fault.NAME


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("Sam moved to Leeds.", "i didnt move to Leeds"),
        ("Sam moved to Leeds.", "i might move to Leeds"),
        ("Sam moved to Leeds.", "my sister moved to Leeds"),
        ("Sam moved to Leeds.", "should i move to Leeds?"),
        ("Sam's brother lives in Hull.", "my sister Jo lives in Hull, like the rest of the family"),
        ("Sam's sister lives in Hull.", "I live in Hull"),
        ("Sam keeps chickens.", "my neighbour keeps chickens"),
        ("Sam is a good cook.", "you are such a good cook"),
        ("Sam never swims in the sea.", "I swim in the sea."),
        ("Sam likes camping.", SOURCE),
        ("Sam keeps bees and sells honey.", SOURCE),
        ("Tom moved to Leeds with boxes.", SOURCE),
        pytest.param(
            "Sam is moving to the moon.",
            "one more meeting and im moving to the moon",
            marks=pytest.mark.xfail(reason="The entailment model takes a joke literally.", strict=True),
        ),
    ],
)
def test_shared_words_are_no_support(claim, evidence):
    assert not is_supported(claim, evidence)


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("Sam moved to Leeds.", "i moved to Leeds last month"),
        ("Sam is afraid of air travel.", "I'm terrified of flying"),
        ("Sam has cats.", "we adopted two kittens on saturday"),
        ("Sam's sister works as a vet.", "my sister Jo is a vet in York"),
        ("Sam does not like camping.", SOURCE),
        ("Sam plays the cello.", "The bus was late again and it rained. " * 120 + "I play the cello."),
    ],
    ids=lambda text: text[:30],
)
def test_other_words_can_be_support(claim, evidence):
    assert is_supported(claim, evidence)


def test_what_is_not_in_english_is_not_judged():
    claims = [
        Claimed("Jan ist nach Kiel gezogen.", "ich bin nicht nach Kiel gezogen", "Jan"),
        Claimed("Jan has a dog.", "ich habe keinen Hund", "Jan"),
        Claimed("小王住在北京。", "我不住在北京", "小王"),
        Claimed("Aino asuu Oulussa.", "en asu Oulussa", "Aino"),
    ]
    assert set(finish(support_for(claims, Settings()))) == {Support.NOT_ENGLISH}
    assert not any(finish(supported(claims, Settings())))


def test_a_quote_comes_back_in_the_sources_own_characters():
    assert find_quote("i don't  LIKE camping", "Well. I don’t like camping.") == "I don’t like camping."
    assert find_quote("I can", "I can't swim") is None
    assert find_quote("art", "I left the party") is None
    assert find_quote("…", "Well…") is None


@given(st.text(max_size=40), st.text(max_size=80))
def test_whatever_is_found_is_in_the_text(quote, text):
    assert (find_quote(quote, text) or "") in text
    assert strict_fault(quote, [text]) in (None, *Fault)
