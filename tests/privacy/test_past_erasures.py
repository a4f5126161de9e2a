import pytest

from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.erasure import Erasure
from likeness.core.privacy.past_erasures import erasures_path, recognise, remember
from support.datasets import add_source, chat, make_dataset

TEXTS = ("Zoë O'Dwyer", "C++ guru", "王小明", "amber-Heron-42", "Tom")


@pytest.fixture
def catalog():
    with Catalog(make_dataset(chat("Ada: hello"))) as opened:
        remember(opened, Erasure(frozenset({"ab" * 16}), TEXTS))
        remember(opened, Erasure(texts=("Quillomax",), inside_words=True))
        yield opened


def test_every_spelling_is_known_again_and_none_is_stored(catalog):
    spellings = {
        "ask ZOË\n  O’Dwyer!": "ask [REMOVED]!",
        r'"hi\nZo\u00eb O\'Dwyer"': r'"hi\n[REMOVED]"',
        "people/zoe-o-dwyer.md": "people/[REMOVED].md",
        r"a C\+\+ guru": "a [REMOVED]",
        "我喜欢王小明的书和Tom的": "我喜欢[REMOVED]的书和[REMOVED]的",
        "amber_heron_42": "[REMOVED]",
        "go #teamQuillomax": "go #[REMOVED]",
    }
    assert {text: recognise(catalog, text).blot(text) for text in spellings} == spellings
    assert recognise(catalog, "see [^abababab] and [^cdcdcdcd]").message_ids == {"abababab"}
    assert not recognise(catalog, "Tomorrow a guru of C meets Zoë and 小明 at the atom")
    assert not Erasure(texts=(*TEXTS, "Quillomax"), inside_words=True).held_by(erasures_path(catalog.dataset))


def test_what_a_later_message_shows_is_no_longer_erased(catalog):
    add_source(catalog.dataset, chat("Ada: Tom rang", start="2025-01-01T00:00:00"), "later")
    assert recognise(catalog, "Tom and 王小明").texts == ("王小明",)
