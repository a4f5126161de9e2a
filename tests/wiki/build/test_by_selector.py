import re
from dataclasses import replace

import pytest

from likeness.core.base.progress import finish
from likeness.core.base.settings import Settings
from likeness.core.privacy.catalog import Catalog
from likeness.core.wiki.build.builder import build_wiki
from likeness.core.wiki.claim_review import reject_claims
from likeness.core.wiki.contradictions import contradictions
from likeness.core.wiki.wiki import persona_wiki
from support.command import likeness
from support.datasets import add_source, chat, make_dataset, note
from support.graphs import ME, says, tie, told_dataset

LIFE = (
    "Ben: Hello! How was your week?",
    "Ada: Hey Ben, thanks for asking! Great to hear from you, you're the best.",
    "Ben: Any news?",
    "Ada: Yeah, I started a new job at Harbour Maps yesterday. Talk soon!",
    "Ben: I keep bees on my roof in Leeds",
    "Ada: I grew up on a sheep farm near Kendal with two brothers",
    "Ada: I love swimming in cold lakes before breakfast",
    "Ada: I really love swimming in cold lakes before breakfast!",
    "Ada: I've learned that a decision gets easier once I have drawn it on paper",
    "Ada: My sister Mia is a vet in York",
    "Ada: on my way, be there in 5 min",
)
BY_WORDS_ALONE = pytest.mark.xfail(
    reason="With no model, only a claim and its denial in the same words within half a year clash", strict=True
)


def build(dataset):
    return finish(build_wiki(dataset, Settings()))


def claims_of(dataset):
    with Catalog(dataset) as catalog:
        return persona_wiki(catalog).claims()


def quotes(dataset):
    return {claim.quote: claim for claim in claims_of(dataset) if claim.page == claim.extras["home"] != "voice"}


def clashes(*batches):
    dataset = told_dataset(*(says(f"Ada: {text}", day=day, kind="taste") for day, text in batches))
    build(dataset)
    with Catalog(dataset) as catalog:
        return [(found.topic, len(found.sides)) for found in contradictions(persona_wiki(catalog))]


def test_lasting_statements_land_on_their_pages_and_small_talk_nowhere():
    dataset = make_dataset(chat(*LIFE))
    build(dataset)
    found = quotes(dataset)

    def pages(words):
        return [claim.page for quote, claim in found.items() if words in quote]

    assert pages("swimming") in (["interests"], ["values"])
    assert (pages("new job"), pages("sheep farm"), pages("sister Mia")) == (
        ["identity"],
        ["identity"],
        ["relationships"],
    )
    assert pages("decision")
    assert pages("thanks for asking") + pages("bees") + pages("on my way") == []
    assert re.search(
        r"I started a new job.*\(13 March 2024\)", (dataset.wiki / "timeline.md").read_text(encoding="utf-8")
    )
    assert "(March 2024)" in (dataset.wiki / "identity.md").read_text(encoding="utf-8")


@pytest.mark.xfail(reason="A short message is kept or dropped whole", strict=True)
@pytest.mark.parametrize(
    ("said", "quote"),
    [
        (
            "So much has happened since we last spoke - I joined a rowing club in Hull.",
            "I joined a rowing club in Hull.",
        ),
        ("Since our last chat I adopted a three-legged greyhound.", "I adopted a three-legged greyhound."),
        ("Let's meet at the old Corn Exchange in my lunch hour. I collect antique maps.", "I collect antique maps."),
    ],
)
def test_a_quote_leaves_out_the_talk_around_it(said, quote):
    dataset = make_dataset(chat(f"Ada: {said}"))
    build(dataset)
    assert set(quotes(dataset)) - {""} == {quote}


def test_a_long_message_is_quoted_by_its_telling_sentence():
    chatter = "Thanks so much for the message, it was lovely to hear from you! Sorry that I took so long to reply. "
    dataset = make_dataset(chat(f"Ada: {chatter}I work as a nurse at the hospital. Anyway, talk soon and take care!"))
    build(dataset)
    assert set(quotes(dataset)) == {"I work as a nurse at the hospital."}


def test_an_event_of_last_week_is_dated_by_its_week():
    week = {"kind": "event", "since": "2024-03-04", "precision": "week"}
    build(dataset := told_dataset(says("Ada: I finished my first marathon last week", **week)))
    assert '- Week of 4 March 2024: "I finished' in (dataset.wiki / "timeline.md").read_text(encoding="utf-8")


@pytest.mark.xfail(reason="The selector takes this lesson for a trait", strict=False)
def test_a_lesson_about_deciding_lands_on_thinking():
    dataset = make_dataset(chat(*LIFE))
    build(dataset)
    assert [claim.page for quote, claim in quotes(dataset).items() if "decision" in quote] == ["thinking"]


def test_last_week_is_not_passed_off_as_a_day():
    dataset = make_dataset(chat("Ada: I finished my first marathon last week"))
    build(dataset)
    assert '- Week of 4 March 2024: "I finished' in (dataset.wiki / "timeline.md").read_text(encoding="utf-8")


@pytest.mark.xfail(reason="A sentence is quoted whole, and this one is too long to quote", strict=True)
def test_a_memoir_gives_the_clause_of_a_long_sentence_and_no_remarks_about_itself():
    born = "I was the last of nine, and was born in Whitehaven."
    preamble = "The town had then " + "a quay and a ropewalk and " * 12 + "little else; "
    filler = "The tide tables hang beside the harbour office door.\n\n" * 100
    dataset = make_dataset([note(f"{preamble}{born}\n\nMy father Amos I shall mention hereafter.\n\n{filler}")])
    build(dataset)
    assert {quote for quote, claim in quotes(dataset).items() if claim.page == "identity"} == {born}


def test_a_tie_that_a_closer_one_implies_is_left_off_the_pages():
    dataset = told_dataset(
        says("Ada: I went to Hull", tie(ME, "visited", "Hull")),
        says("Ada: I live in Hull", tie(ME, "lives_in", "Hull")),
    )
    build(dataset)
    assert {claim.quote for claim in claims_of(dataset) if "relation" in claim.extras} == {"I live in Hull"}


def test_a_second_build_changes_nothing_and_keeps_the_users_decisions():
    dataset = make_dataset(chat(*LIFE))
    build(dataset)
    assert build(dataset).revision is None
    with Catalog(dataset) as catalog:
        reject_claims(persona_wiki(catalog), [claim.id for claim in claims_of(dataset) if "sheep" in claim.quote])
    page = dataset.wiki / "values.md"
    page.write_text(page.read_text("utf-8").replace("## Content\n", "## Content\n\nHates lateness.\n"), "utf-8")
    add_source(dataset, chat("Ada: I adore brass bands and slow trains", start="2024-06-01T10:00:00"), "later")
    build(dataset)
    texts = " ".join(claim.text for claim in claims_of(dataset) if claim.page != "voice")
    assert "brass bands" in texts
    assert "Hates lateness." in texts
    assert "sheep" not in texts


def test_a_build_counts_what_it_withholds():
    dataset = told_dataset(says("Ada: I grew up on a sheep farm", kind="origin"))
    build(dataset)
    with Catalog(dataset) as catalog:
        reject_claims(persona_wiki(catalog), [quotes(dataset)["I grew up on a sheep farm"].id])
    assert build(dataset).withheld == 1


def test_only_a_notes_own_prose_is_quoted():
    text = (
        "# I love headings about gardens\n\n> I love other people's quoted epigrams\n\n"
        "```\nI love fenced code samples\n```\n\n- I love repairing old bicycles with my father\n"
    )
    forwarded = replace(chat("Ada: I love forwarding chain letters daily")[0], metadata={"forwarded": True})
    dataset = make_dataset([note(text), forwarded])
    build(dataset)
    assert {claim.quote for claim in claims_of(dataset) if claim.quote} == {
        "I love repairing old bicycles with my father"
    }


def test_an_empty_dataset_builds():
    make_dataset()
    assert "nothing to put" in likeness("wiki", "build").out


@pytest.mark.parametrize(
    ("first", "second", "days_later", "topic"),
    [
        ("I love marzipan", "I hate marzipan", False, "Marzipan"),
        pytest.param("I love marzipan", "I have always hated marzipan", True, "Marzipan", marks=BY_WORDS_ALONE),
        pytest.param("I was born in Hull", "I was born in Derby", True, "Birthplace", marks=BY_WORDS_ALONE),
        pytest.param("I went to Paris by train", "I've never been to Paris", True, "Paris", marks=BY_WORDS_ALONE),
        ("I love marzipan", "I hate marzipan", True, None),
        pytest.param("I hate running", "I love running now", False, None, marks=BY_WORDS_ALONE),
        ("I've never been to Paris", "I went to Paris by train", False, None),
        ("I live in Hull", "I live in Derby", False, None),
        ("I love it", "I hate it", False, None),
        ("I love marzipan", "Mia said I hate marzipan", False, None),
    ],
)
def test_contradictions_are_told_from_change(first, second, days_later, topic):
    later = "2025-06-01" if days_later else "2024-01-03"
    assert clashes(("2024-01-01", first), (later, second)) == ([(topic, 2)] if topic else [])


@pytest.mark.xfail(reason="No page is filled up with weak statements any more", strict=False)
def test_a_page_with_no_strong_statement_gets_the_best_that_lean_its_way():
    towns = "Ayr Bath Cork Derry Ely Flint Goole Hull Ilkley Jarrow Kendal Louth Malton Neath Oban".split()  # noqa: SIM905
    things = "kites maps clocks pots drums hats boats rugs lamps bells boots pens nets jars sails".split()  # noqa: SIM905
    news = [f"Ada: Yesterday I sold 12 {thing} in {town}" for thing, town in zip(things, towns, strict=True)]
    dataset = make_dataset(chat(*news, "Ada: hope helps me stay strong", "Ada: i try to stay positive and calm"))
    build(dataset)
    assert {claim.quote for claim in claims_of(dataset) if claim.page == "thinking"} == {
        "hope helps me stay strong",
        "i try to stay positive and calm",
    }


def test_a_quote_of_a_document_is_led_only_by_what_it_tells_itself():
    text = "I was born in Tromsø and grew up there.\n\nI grew up poor, the youngest of six, on a farm with goats."
    dataset = make_dataset([note(text)])
    build(dataset)
    lines = [claim for claim in claims_of(dataset) if claim.page == "identity"]
    assert {("Comes from" in claim.text, "goats" in claim.quote) for claim in lines} == {(True, False), (False, True)}
