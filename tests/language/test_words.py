from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import product
from pathlib import Path

import pytest

from likeness.core.language.halls import hall_of
from likeness.core.language.negation import is_negative, subject_terms
from likeness.core.language.terms import length_in_words, stem, terms
from likeness.core.language.tokens import Stemmer, tokens
from likeness.core.language.words import is_english, words

EXAMPLES = Path(__file__).parents[2] / "training" / "examples"


def lines_of(name):
    lines = (EXAMPLES / f"{name}-1.txt").read_text(encoding="utf-8").splitlines()
    said = (line[3:].partition(" || ")[0] for line in lines if line[1:3] == ": ")
    return [" ".join(piece.partition("|")[0].strip("[{") for piece in line.split()) for line in said][:300]


def test_what_feeds_stored_hashes_and_the_index_is_fixed():
    text = "I’m at Zoë's café_2, 東京で"
    assert words(text) == ["i'm", "at", "zoë's", "café", "2", "東京で"]
    assert tokens(text) == ["i", "m", "at", "zoe", "s", "cafe", "2", "東", "京", "で"]


@pytest.mark.parametrize(
    "forms",
    ["painted paintings", "bought buying", "mum's mothers", "children child", "studies studied", "colours color"],
)
def test_forms_of_a_word_are_one_term(forms):
    assert len(terms(forms)) == 1


def test_terms_leave_out_small_talk_masks_and_links():
    assert terms("lol the kiln is at [ADDRESS_1] https://example.org/map") == {"kiln"}
    assert terms("去北京 서울에서") == {"去北", "北京", "서울", "울에", "에서"}


def test_stems_are_those_of_the_index_from_any_thread():
    made_up = ["".join(parts) for parts in product("bdfgk", "aiou", "lmnpr", ("ational", "izing", "ies", "fulness"))]
    with ThreadPoolExecutor(4) as pool, closing(Stemmer()) as stemmer:
        assert list(pool.map(stem, made_up)) == stemmer.stems(made_up)
    assert [stem(odd) for odd in ("", "o'clock", "two words", "\ud83d")] == ["", "o'clock", "two words", "\ud83d"]


@pytest.mark.parametrize(
    ("text", "length"), [("off we go", 3), ("ça va bien", 3), ("我住在北京了", 3), ("저는 학교에 가요", 3)]
)
def test_length_in_words(text, length):
    assert length_in_words(text) == length


def test_opposite_stances_share_their_subject():
    assert subject_terms("I love olives") == subject_terms("I can't stand olives") == terms("olive")
    assert (is_negative("I love olives"), is_negative("I can't stand olives")) == (False, True)


@pytest.mark.parametrize("name", ["en-banter", "en-families", "en-prose"])
def test_english_is_english_however_short(name):
    lines = lines_of(name)
    assert is_english(lines)
    assert is_english(line for line in lines if len(line.split()) < 5)
    assert is_english([*lines, "gracias amigo", "c'est la vie", "https://example.org/de/la/que"])


@pytest.mark.parametrize("language", ["de", "nl", "es", "fr", "zh", "ja", "ru", "tr"])
def test_other_languages_are_not_even_in_short_lines_or_half_of_a_chat(language):
    lines = lines_of(f"{language}-chats")
    assert not is_english(lines)
    assert not is_english(line for line in lines if len(line.split()) < 5)
    assert not is_english(lines + lines_of("en-banter")[: len(lines)])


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
