import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from likeness.core.base.library import check_slug, slugify
from likeness.core.language.sentences import paragraph_spans, sentences
from likeness.core.privacy.erasure import Erasure


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I met Dr. Lee. She was kind!", ["I met Dr. Lee.", "She was kind!"]),
        ('He said "go." So I went', ['He said "go."', "So I went"]),
        ("it costs 3.50 now\nwild", ["it costs 3.50 now", "wild"]),
        ("好的。谢谢", ["好的。", "谢谢"]),
    ],
)
def test_sentences(text, expected):
    assert sentences(text) == expected


@given(st.text(" \n\tab.!"))
def test_splitting_loses_no_word(text):
    paragraphs = [text[start:end] for start, end in paragraph_spans(text)]
    assert "".join("".join(paragraphs).split()) == "".join("".join(sentences(text)).split()) == "".join(text.split())


@given(st.text())
def test_a_slug_made_from_any_name_is_allowed(name):
    if slug := slugify(name):
        check_slug(slug)
    assert "/" not in slug


@given(st.text("abZé'\"*_ 1@王", min_size=1).filter(str.strip), st.sampled_from([str, json.dumps, str.upper]))
def test_an_erased_text_is_found_and_blotted_however_it_is_stored(text, stored):
    erasure, page = Erasure(texts=(text,)), f"(({stored(text)}))"
    assert erasure.found_in(page)
    assert not erasure.found_in(erasure.blot(page))


@pytest.mark.parametrize("padding", [0, *range(505, 525), *range(980, 1003)])
def test_a_file_is_searched_across_its_blocks(tmp_path, monkeypatch, padding):
    monkeypatch.setattr("likeness.core.privacy.erasure.SCAN_BLOCK", 1000)
    for tail in (b"", b" " * 1500):
        (tmp_path / "file").write_bytes(b"\xff" * padding + b" Zephyrin Vale" + tail)
        assert Erasure(texts=("zephyrin vale",)).held_by(tmp_path / "file")
        assert not Erasure(texts=("zephyr", "phyrin")).held_by(tmp_path / "file")
