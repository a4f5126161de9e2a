import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from likeness.core.base.errors import BadInput, NotFound
from likeness.core.base.settings import Settings
from likeness.core.search.documents import DocumentSearcher
from likeness.core.search.results import Filters
from likeness.core.search.weights import WEIGHTS
from support.datasets import chat, note

SMALL_TALK = ["Ben: morning", "Ada: the bus is late again", "Ben: it is raining here", "Ada: see you at lunch"]
DOG = "We took home a retired greyhound on Sunday"


def marked(hit):
    return [hit.text[start:end] for start, end in hit.matches]


def test_finds_by_meaning_with_context(indexed):
    made = indexed(chat(*SMALL_TALK, f"Ada: {DOG}", "Ben: lovely"), embed=True)
    hit = made.searcher.search("adopted a dog", context=1)[0]
    assert [message.content for message in hit.context] == ["see you at lunch", DOG, "lovely"]
    assert made.searcher.notice == ""
    assert made.searcher.candidates("a dog").signals.keys() == WEIGHTS.keys()


def test_an_answer_is_found_by_its_question(indexed):
    lines = ["Ben: Which instrument did you play at school?", "Ada: The oboe, very badly", *SMALL_TALK]
    made = indexed(chat(*SMALL_TALK, *lines), embed=True)
    assert made.found("What instrument did Ada play at school?")[0] == "The oboe, very badly"


def test_a_burst_counts_as_one_text(indexed):
    together = chat("Ada: new kayak", "Ada: bought in Whitby", start="2024-01-01T08:00:00")
    apart = chat("Ada: old kayak", start="2024-02-01T08:00:00") + chat(
        "Ada: rain in Whitby", start="2024-03-01T08:00:00"
    )
    assert set(indexed(together + apart).found("kayak Whitby")[:2]) == {"new kayak", "bought in Whitby"}


def test_the_speaker_and_the_date_asked_about_come_first(indexed):
    days = [("Ada", "2022-03-05"), ("Ben", "2022-07-09"), ("Ada", "2023-07-11")]
    made = indexed([m for who, day in days for m in chat(f"{who}: went sailing", start=f"{day}T10:00:00")])
    for query, day in [
        ("Ben sailing", "2022-07-09"),
        ("sailing in March", "2022-03-05"),
        ("sailing 2023", "2023-07-11"),
    ]:
        assert made.searcher.search(query)[0].message.timestamp.startswith(day)


def test_a_speaker_is_found_where_others_talk_about_them(indexed):
    others = chat("Ada: Tom's wedding is in Hull", conversation="a") + chat(
        "Ada: Liz's wedding was fun", conversation="b"
    )
    assert "Hull" in indexed(others + chat("Tom: hello", conversation="c")).found("Tom wedding")[0]


@pytest.mark.parametrize(
    ("text", "query", "words"),
    [
        ("Un café à Łódź", "CAFE lodz", ["café", "Łódź"]),
        ("the cafe was shut", "café", ["cafe"]),
        ("Die Straße ist lang", "strasse", ["Straße"]),
        ("我昨天去了北京大学", "北京", ["北京"]),
        ("明日は東京でラーメンを食べる", "ラーメン", ["ラーメン"]),
        ("我的猫很可爱", "猫", ["猫"]),
        ("서울에서 만나요", "서울", ["서울"]),
        ("Привет из Москвы", "москвы", ["Москвы"]),
        ("she was running", "runs", ["running"]),
        ("we bought it", "buy", ["bought"]),
        ("a lovely restaurnat", "restaurant", ["restaurnat"]),
        ("a lovely restaurant", "restorant", []),
        ("a lovely restaurant", "restaurent", ["restaurant"]),
        ("pizza 🍕 tonight", "🍕", ["🍕"]),
    ],
)
def test_keyword_search_and_the_words_that_matched(indexed, text, query, words):
    hits = indexed(chat(*SMALL_TALK, f"Ada: {text}")).searcher.search(query)
    assert [marked(hit) for hit in hits] == ([words] if words else [])


def test_an_exact_phrase_is_required(indexed):
    made = indexed(
        chat("Ada: to be or not", "Ada: the Red Door", "Ada: red doors", "Ada: door, red", "Ada: 京北 北 京")
    )
    assert made.found('"red door"') == ["the Red Door"]
    assert made.found('"be or not"') == ["to be or not"]
    assert made.found('"blue door"') == []


def test_filters(indexed):
    made = indexed(chat("Ada: I love tea", "Ben Okoro: tea again"))
    made.add(chat("Ada: tea at noon", start="2025-01-31T23:00:00", conversation="work"), "work")
    made.embed()
    for filters, wanted in [
        (Filters(speaker="ben"), {"tea again"}),
        (Filters(role="user"), {"tea again"}),
        (Filters(source="work"), {"tea at noon"}),
        (Filters(hall="preferences"), {"I love tea"}),
        (Filters(since="2025"), {"tea at noon"}),
        (Filters(since="2024-04", until="2025-01-31"), {"tea at noon"}),
        (Filters(until="2024", speaker="Ada"), {"I love tea"}),
        (Filters(until="1990"), set()),
    ]:
        assert set(made.found("a hot drink", filters=filters)) == wanted
    first = made.searcher.search("tea")[0]
    assert first.text not in made.found("tea", exclude={first.message.id})
    for filters in (Filters(speaker="Zed"), Filters(source="none")):
        with pytest.raises(NotFound, match="Choose one of"):
            made.found("tea", filters=filters)


def test_the_end_of_a_long_writing_is_found_by_passage(indexed):
    text = "The committee met and read the minutes once more. " * 80 + "\n\nAt last I flew a kite in a thunderstorm."
    made = indexed([note(text, title="Memoirs")], embed=True)
    hit = made.searcher.search("experiment with lightning")[0]
    assert hit.text == text[hit.start : hit.end]
    assert hit.text.endswith("thunderstorm.")
    assert len(hit.text) <= 700
    assert made.searcher.search("memoirs")[0].start == 0


def test_any_query_is_safe(indexed):
    made = indexed(chat(*SMALL_TALK), embed=True)

    @given(st.text(max_size=40) | st.text(st.sampled_from('"*^:()-+ ANDORNEbus\0'), max_size=20))
    @example("\ud800 bus")
    @example("NEAR(bus late) OR text:* '; DROP TABLE words; --")
    @example("x" * 9000)
    @example("31 feb 9999-99-99 winter 2099")
    def search(query):
        assert all(hit.text == hit.message.content for hit in made.searcher.search(query))

    search()
    with pytest.raises(BadInput):
        made.found("x " * 6000)


def test_an_empty_dataset_finds_nothing(indexed):
    assert indexed([], embed=True).found("anything at all, in May") == []


def test_flagged_text_is_neither_indexed_nor_shown(indexed):
    made = indexed(chat("Ada: write to wrenfield@example.org today"), embed=True)
    assert made.found("write") == ["write to [EMAIL] today"]
    assert not made.holds(b"wrenfield")


def test_the_multilingual_model_is_offered_only_for_other_languages(indexed):
    german = indexed(chat(*(f"Ada: Wir sind am {n}. Tag in die Berge gefahren" for n in range(12))), slug="de")
    english = indexed(chat(*(f"Ada: We drove up to the hills on day {n}" for n in range(12))), slug="en")
    assert "--multilingual" in german.searcher.notice
    assert "--multilingual" not in english.searcher.notice


def test_reranking_rescores_the_same_results(indexed):
    made = indexed(chat(*SMALL_TALK, f"Ada: {DOG}"), embed=True)
    plain, reranked = (made.searcher.search("What pet did Ada get?", rerank=flag) for flag in (False, True))
    assert {hit.text for hit in plain} == {hit.text for hit in reranked}
    assert reranked[0].text == DOG
    assert reranked[0].score - reranked[-1].score > plain[0].score - plain[-1].score


def test_documents_are_ranked_in_memory():
    pages = [("work", "She draws sea charts for a living."), ("pets", f"{DOG}.\n\n" * 40), ("empty", "")]
    with DocumentSearcher(pages, Settings()) as searcher, DocumentSearcher([], Settings()) as empty:
        assert [hit.key for hit in searcher.search("dog")] == ["pets", "work"]
        assert marked(searcher.search("chart")[0]) == ["charts"]
        assert empty.search("dog") == []


def test_a_word_that_is_akin_to_the_querys_counts_for_a_part_of_it(indexed):
    days = enumerate(["Ada: some beer then", "Ada: some glue then", "Ada: some drinks then"], 1)
    made = indexed([m for day, line in days for m in chat(line, start=f"2024-01-0{day}T10:00:00")], embed=True)
    beer, glue, drinks = made.searcher.candidates("drink").signals["akin_before"]
    assert glue < 0.1 < beer < drinks == pytest.approx(1)


def test_a_long_message_is_one_result(indexed):
    assert len(indexed(chat("Ada: " + "The kayak leaked all the way home. " * 60)).found("kayak")) == 1
