import importlib.util
import subprocess
import sys
from datetime import datetime
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from likeness.core.privacy.detection.scan import scan

spec = importlib.util.spec_from_file_location("pii_benchmark", Path(__file__).parents[3] / "benchmarks" / "pii.py")
benchmark = importlib.util.module_from_spec(spec)
spec.loader.exec_module(benchmark)
EXAMPLES = benchmark.read_examples(benchmark.DATA / "pii-tuning.txt")


def flagged(text, previous=""):
    return [(found.kind, text[found.start : found.end]) for found in scan(text, previous)]


def masked(text, previous=""):
    for found in reversed(scan(text, previous)):
        text = f"{text[: found.start]}[{found.kind.upper()}]{text[found.end :]}"
    return text


def test_each_labelled_line_gets_exactly_its_spans_and_kinds():
    wrong = {
        example.content: flagged(example.content, example.previous)
        for example in EXAMPLES
        if [(found.kind, found.start, found.end) for found in scan(example.content, example.previous)] != example.spans
    }
    assert wrong == {}


def test_a_reason_never_quotes_the_value():
    for example in EXAMPLES:
        for found in scan(example.content, example.previous):
            assert 0 < found.confidence <= 1
            assert found.reason
            assert example.content[found.start : found.end] not in found.reason


@pytest.mark.parametrize(
    ("text", "kind", "value"),
    [
        ("🎉 İİ card 4111\u00a01111\u00a01111\u00a01111 ok", "credit_card", "4111\u00a01111\u00a01111\u00a01111"),
        ("\u202a+44\u202f7700\u2011900461\u202c left", "phone", "+44\u202f7700\u2011900461"),
        ("mail mi\u200ba@exam\u00adple.org now", "email", "mi\u200ba@exam\u00adple.org"),
        ("la contrasen\u0303a es Gatito123", "password", "Gatito123"),
        ("pin is ۴۴۷۱", "password", "۴۴۷۱"),
        ("pin is 4\ufe0f\u20e34\ufe0f\u20e37\ufe0f\u20e31", "password", "4\ufe0f\u20e34\ufe0f\u20e37\ufe0f\u20e31"),
        ("the password is “open sesame”", "password", "open sesame"),
        ("[EMAIL] [PHONE_2] and kim@example.org", "email", "kim@example.org"),
        ('{"content": "hi\\nkim@example.org"}', "email", "kim@example.org"),
        ("- Wrote to kim\\_lee@example.org", "email", "kim\\_lee@example.org"),
        ("\x1b[31mmy pin is 8093\x1b[0m", "password", "8093"),
        ("<p>Password:&nbsp;<b>Cats&amp;Dogs7</b></p>", "password", "Cats&amp;Dogs7"),
        ("my pin is **8093**", "password", "8093"),
        ("half a pair \ud83d then ssn 536-22-8174", "ssn", "536-22-8174"),
    ],
)
def test_offsets_count_the_characters_as_typed(text, kind, value):
    assert flagged(text) == [(kind, value)]


@pytest.mark.parametrize(
    ("text", "recurs"),
    [
        ("the password is purple-Otter-77", True),
        ("the password is correct horse battery staple", True),
        ("your code is 482913", True),
        ("passport number 533401372", True),
        ("my pin is 2024", False),
        ("my pin is 8093", False),
        ("the code is 100000", False),
        ("the password is sunflower", False),
        ("I was born on 3 March", False),
        ("kim@example.org", False),
    ],
)
def test_only_distinctive_values_that_needed_a_cue_recur(text, recurs):
    assert [found.recurs for found in scan(text)] == [recurs]


def test_a_reply_is_a_secret_only_after_the_question():
    assert flagged("MapleSyrup3", "what's the wifi password?") == [("password", "MapleSyrup3")]
    assert flagged("MapleSyrup3", "what's your gamer tag?") == []
    assert flagged("MapleSyrup3") == []


def test_what_is_built_like_a_password_is_one_unless_it_was_asked_for_as_a_name():
    assert flagged("Maple!Syrup3") == [("password", "Maple!Syrup3")]
    assert flagged("Maple!Syrup3", "what's your gamer tag?") == []


def test_a_private_key_that_is_cut_off_is_still_found():
    key = "-----BEGIN OPENSSH PRIVATE" + " KEY-----\n" + "b3BlbnNz" * 8 + "\n" + "QyNTUxOQ" * 8
    assert flagged(f"look: {key}\nthen it stops") == [("secret", key)]


def test_a_long_token_is_covered_to_its_end():
    token = "eyJhbGciOiJIUzI1NiJ9." + "eyJzdWIiOiIx" * 500 + ".c2lnbmF0dXJl"
    assert flagged(f"use {token}.") == [("secret", token)]


def test_masked_examples_raise_nothing():
    again = {
        text: flagged(text, e.previous) for e in EXAMPLES if scan(text := masked(e.content, e.previous), e.previous)
    }
    assert again == {}


TIMES = st.datetimes(datetime(1970, 1, 1), datetime(2099, 1, 1))
WORDS = sorted({word for example in EXAMPLES for word in example.content.split()})
PIECES = st.one_of(
    st.sampled_from([example.content for example in EXAMPLES]), st.sampled_from(WORDS), st.text(max_size=4)
)
TEXTS = st.builds(str.join, st.sampled_from([" ", "\n", ", ", ""]), st.lists(PIECES, max_size=8))


@settings(max_examples=400)
@given(TEXTS, PIECES)
def test_findings_are_ordered_and_masking_them_leaves_nothing_to_find(text, previous):
    edges = [edge for found in scan(text, previous) for edge in (found.start, found.end)]
    assert edges == sorted(edges)
    assert all(0 <= start < end <= len(text) for start, end in zip(edges[::2], edges[1::2], strict=True))
    assert scan(masked(text, previous), previous) == []


@given(st.binary(min_size=16, max_size=16).map(bytes.hex), TIMES, st.sampled_from(EXAMPLES))
def test_ids_times_and_citations_raise_nothing_whatever_the_words_beside_them(message_id, time, example):
    text = masked(example.content)
    source = f"whatsapp-2024-{time.year % 100 + 2000}{time:%m%d}"
    assert scan(f"- {text} [L1:{source}][^{message_id[:8]}]") == scan(f"- {text}")
    assert scan(f"[^{message_id[:8]}]: {source}, {time.isoformat(' ', 'minutes')}, [PHONE_2]") == []
    assert scan(f'{{"content": "my key", "id": "{message_id}", "timestamp": "{time.isoformat()}+01:00"}}') == []


def test_ordinary_text_loads_no_heavy_library():
    code = (
        "import sys; from likeness.core.privacy.detection.scan import scan; scan('see you at 5');"
        "print([name for name in ('phonenumbers', 'stdnum', 'pydantic') if name in sys.modules])"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "[]\n"
