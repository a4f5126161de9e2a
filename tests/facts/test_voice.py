from dataclasses import replace
from itertools import product

import pytest

from likeness.core.facts.passages import sample_passages
from likeness.core.facts.voice import voice_of
from likeness.core.language.en.habits import HABITS
from likeness.core.privacy.catalog import Catalog
from likeness.core.wiki.build.claim_wording import SAMPLES, voice_lines
from support.datasets import chat, make_dataset, note

THINGS = [
    " ".join(pair)
    for pair in product(["red", "old", "wet", "odd", "tall"], "kite map drum hat rug lamp bell net".split())  # noqa: SIM905
]


def sample(messages):
    with Catalog(make_dataset(messages)) as catalog:
        return sample_passages(catalog)


def talk(ada, ben, things=THINGS):
    return chat(*(line for thing in things for line in (f"Ada: {ada.format(thing)}", f"Ben: {ben.format(thing)}")))


def page(voice):
    return [line.text for line in voice_lines(voice)]


def test_what_sets_them_apart_is_given_in_both_directions():
    voice = voice_of(sample(talk("bless my socks, {} again 🙃", "That is a fine {} indeed!")))
    assert (voice.passages, voice.words_per_message, voice.emoji) == (40, 7, ("🙃",))
    assert {
        "Starts in lower case, in 100% of messages (others: 0%)",
        "Hardly ever uses an exclamation mark (others: 100%)",
        "Says ‘bless my socks’ (40 times; others: 0)",
    } <= set(page(voice))
    assert all(t.example.message.is_persona and t.example.quote in t.example.message.content for t in voice.traits)


def test_a_habit_that_the_others_share_is_known_but_not_on_the_page():
    voice = voice_of(sample(talk("blimey, what a {}", "crikey, what a {}")))
    lower_case = next(trait for trait in voice.traits if trait.key == "lower_case")
    assert (lower_case.first_person, lower_case.is_distinctive) == ("I mostly write in lower case.", False)
    assert page(voice) == ["Says ‘blimey’ (40 times; others: 0)", *SAMPLES]


@pytest.mark.parametrize(
    ("own", "theirs", "times", "expected"),
    [
        (8, 16, 1, []),
        (8, 16, 3, ["Uses a lower-case start less often than the others, in 40% of messages (others: 80%)"]),
        (17, 16, 200, []),
    ],
)
def test_a_difference_must_be_beyond_chance_and_large_enough(own, theirs, times, expected):
    sides = (("Ada", own), ("Ben", theirs))
    passages = sample(chat(*(f"{who}: {'a' if n < most else 'A'} kite" for who, most in sides for n in range(20))))
    assert [line for line in page(voice_of(passages * times)) if "lower" in line] == expected


def test_length_is_given_once_and_only_where_it_differs():
    voice = voice_of(sample(talk("{} then", "i saw a {} down by the river on my way home")))
    assert [line for line in page(voice) if "typically" in line] == [
        "Writes shorter messages, typically of 3 words, against 13 for the others"
    ]


def test_where_nothing_sets_them_apart_the_page_says_so_and_shows_two_sentences():
    voice = voice_of(sample(talk("honestly, a {}, anyway", "look, a {}, then", THINGS[:3])))
    lines = list(voice_lines(voice))
    assert [line.text for line in lines] == ["A usual sentence", "A longer one"]
    assert {line.section for line in lines} == {"Little sets them apart so far"}
    assert all(line.shown_quote.startswith("honestly") for line in lines)


def test_a_long_message_is_searched_no_more_than_its_length_asks(monkeypatch):
    searched = []

    class Counting:
        def search(self, text):
            searched.append(len(text))

    long = " ".join(f"I have {number} kites." for number in range(2_000))
    passages = sample(chat(f"Ada: {long}", *(f"Ada: a {thing}" for thing in THINGS)))
    monkeypatch.setitem(HABITS, "laughter", replace(HABITS["laughter"], pattern=Counting()))
    assert "laughter" in {trait.key for trait in voice_of(passages).traits}
    assert sum(searched) < 5 * len(long)


def test_documents_alone_give_what_is_marked_in_itself():
    text = "\n\n".join(f"The {thing} was sold; nobody asked after it for the rest of that year." for thing in THINGS)
    voice = voice_of(sample([note(text)]))
    assert "Builds sentences with semicolons, in 100% of paragraphs" in page(voice)
    assert not [line for line in page(voice) if "others" in line or "typically" in line or "slang" in line]


def test_an_assistant_is_nobody_to_be_compared_with():
    messages = [replace(message, source_type="chatgpt") for message in talk("a {}", "Here is a {} for you!")]
    lines = page(voice_of(sample(messages)))
    assert "Starts in lower case, in 100% of messages" in lines
    assert not [line for line in lines if "others" in line]


def test_a_message_to_avoid_gives_no_example_and_no_word_even_if_preferred():
    private = chat(*(f"Ada: more insulin; dose {n}" for n in range(12)), start="2024-05-01T08:00:00")
    passages = sample(talk("blimey, a {}", "What a {}!") + private)
    ids = {passage.message.id for passage in passages if "insulin" in passage.text}
    assert "insulin" in repr(voice_of(passages, prefer=ids))
    voice = voice_of(passages, prefer=ids, avoid=ids)
    assert "insulin" not in repr(voice)
    assert (voice.passages, len(page(voice)) >= 2) == (52, True)


def test_chinese_has_phrases_and_no_english_habits():
    voice = voice_of(sample(talk("说实话，{} 还行", "我觉得，{} 还行")))
    assert page(voice) == ["Says ‘说实话’ (40 times; others: 0)", *SAMPLES]
    assert "slang" not in {trait.key for trait in voice.traits}
