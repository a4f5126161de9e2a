import random
from dataclasses import replace

import pytest

from likeness.core.base.progress import finish
from likeness.core.base.settings import Settings
from likeness.core.privacy.catalog import Catalog
from likeness.core.wiki.build import shortlist
from likeness.core.wiki.build.builder import build_wiki
from likeness.core.facts.voice import measure_voice
from likeness.core.wiki.contradictions import contradictions
from likeness.core.wiki.review import reject_claims
from likeness.core.wiki.wiki import persona_wiki
from support.command import likeness
from support.datasets import add_source, chat, make_dataset, note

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


def build(dataset):
    return finish(build_wiki(dataset, Settings()))


def claims_of(dataset):
    with Catalog(dataset) as catalog:
        return persona_wiki(catalog).claims()


def quotes(dataset):
    return {claim.quote: claim for claim in claims_of(dataset) if claim.page != "voice"}


def clashes(*batches):
    dataset = make_dataset([m for start, text in batches for m in chat(f"Ada: {text}", start=start)])
    build(dataset)
    with Catalog(dataset) as catalog:
        return [(found.topic, len(found.sides)) for found in contradictions(persona_wiki(catalog))]


def many_messages(count):
    rng = random.Random(1)

    def word():
        return "".join(rng.choices("bdfgklmnprtv", k=3)) + rng.choice(["ora", "ium", "ax"])

    talk = [("Ben: And what else?", f"Ada: I love {' '.join(word() for _ in range(14))}") for _ in range(count)]
    return chat(*(line for pair in talk for line in pair))


def test_lasting_statements_land_on_their_pages_and_small_talk_nowhere():
    dataset = make_dataset(chat(*LIFE))
    build(dataset)
    places = {quote: (claim.page, claim.section) for quote, claim in quotes(dataset).items() if quote}
    swimming = [quote for quote in places if "swimming" in quote]
    assert len(swimming) == 1
    assert places.pop(swimming[0]) == ("values", "Sport")
    assert places == {
        "I started a new job at Harbour Maps yesterday.": ("timeline", "2024"),
        "I grew up on a sheep farm near Kendal with two brothers": ("identity", "Family"),
        "I've learned that a decision gets easier once I have drawn it on paper": ("thinking", "Deciding"),
        "My sister Mia is a vet in York": ("relationships", "Family"),
    }
    assert '- 13 March 2024: "I started a new job' in (dataset.wiki / "timeline.md").read_text(encoding="utf-8")
    assert "(March 2024)" in (dataset.wiki / "identity.md").read_text(encoding="utf-8")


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


def test_last_week_is_not_passed_off_as_a_day():
    dataset = make_dataset(chat("Ada: I finished my first marathon last week"))
    build(dataset)
    assert '- Week of 4 March 2024: "I finished' in (dataset.wiki / "timeline.md").read_text(encoding="utf-8")


def test_a_memoir_gives_the_clause_of_a_long_sentence_and_no_remarks_about_itself():
    born = "I was the last of nine, and was born in Whitehaven."
    preamble = "The town had then " + "a quay and a ropewalk and " * 12 + "little else; "
    filler = "The tide tables hang beside the harbour office door.\n\n" * 100
    dataset = make_dataset([note(f"{preamble}{born}\n\nMy father Amos I shall mention hereafter.\n\n{filler}")])
    build(dataset)
    assert {quote for quote, claim in quotes(dataset).items() if claim.page == "identity"} == {born}


def test_a_tie_that_a_closer_one_implies_is_left_off_the_page():
    dataset = make_dataset(chat("Ada: I went to Hull", "Ada: I live in Hull", "Ada: I went to Derby"))
    build(dataset)
    assert {claim.statement for claim in claims_of(dataset) if claim.page == "relationships"} == {
        "Ada Quill lives in Hull.",
        "Ada Quill has been to Derby.",
    }


def test_a_second_build_changes_nothing_and_keeps_the_users_decisions():
    dataset = make_dataset(chat(*LIFE))
    build(dataset)
    assert build(dataset).revision is None
    with Catalog(dataset) as catalog:
        reject_claims(persona_wiki(catalog), [claim.id for claim in claims_of(dataset) if "sheep" in claim.quote])
    page = dataset.wiki / "values.md"
    page.write_text(page.read_text("utf-8").replace("## Content\n", "## Content\n\nHates lateness.\n"), "utf-8")
    add_source(dataset, chat("Ada: I adore brass bands and slow trains", start="2024-06-01T10:00:00"), "later")
    assert build(dataset).withheld
    texts = " ".join(claim.text for claim in claims_of(dataset) if claim.page != "voice")
    assert "brass bands" in texts
    assert "Hates lateness." in texts
    assert "sheep" not in texts


def test_a_third_is_cited_at_most_and_long_pages_split():
    dataset = make_dataset(many_messages(450))
    build(dataset)
    claims = claims_of(dataset)
    assert (
        130 < len({citation.id for claim in claims for citation in claim.citations if citation.speaker == "Ada"}) <= 150
    )
    pages = {claim.page for claim in claims if claim.page.startswith("values")}
    assert len(pages) > 1
    for page in pages:
        assert 400 <= sum(len(claim.text.split()) + 6 for claim in claims if claim.page == page) <= 1200
    assert likeness("lint", "--json").json["issues"] == []


def test_the_shortlist_is_bounded_and_keeps_the_promising(monkeypatch):
    monkeypatch.setattr(shortlist, "MOST_PASSAGES", 3)
    with Catalog(make_dataset(chat(LIFE[5], *["Ada: ok then"] * 30))) as catalog:
        short = finish(shortlist.shortlist(catalog))
    assert (len(short.turns), short.chat_messages) == (3, 31)
    assert "sheep farm" in short.turns[0].text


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


@pytest.mark.parametrize(
    "texts",
    [
        ("Ich arbeite seit drei Jahren als Hebamme in Bremen", "Meine Schwester wohnt jetzt in Lissabon"),
        ("我在上海的一家医院当了三年护士。", "我最喜欢周末和妹妹去爬山。"),
    ],
)
def test_other_languages_get_quotes_under_years(texts):
    dataset = make_dataset(chat(*(f"Ada: {text}" for text in texts), "Ada: ok"))
    build(dataset)
    assert {quote: claim.section for quote, claim in quotes(dataset).items()} == dict.fromkeys(texts, "2024")


def test_an_empty_dataset_builds():
    make_dataset()
    assert "nothing to put" in likeness("wiki", "build").out


@pytest.mark.parametrize(
    ("first", "second", "days_later", "topic"),
    [
        ("I love marzipan", "I hate marzipan", False, "Marzipan"),
        ("I love marzipan", "I have always hated marzipan", True, "Marzipan"),
        ("I was born in Hull", "I was born in Derby", True, "Birthplace"),
        ("I went to Paris by train", "I've never been to Paris", True, "Paris"),
        ("I love marzipan", "I hate marzipan", True, None),
        ("I hate running", "I love running now", False, None),
        ("I've never been to Paris", "I went to Paris by train", False, None),
        ("I live in Hull", "I live in Derby", False, None),
        ("I love it", "I hate it", False, None),
        ("I love marzipan", "Mia said I hate marzipan", False, None),
    ],
)
def test_contradictions_are_told_from_change(first, second, days_later, topic):
    later = "2025-06-01T09:00:00" if days_later else "2024-01-03T09:00:00"
    assert clashes(("2024-01-01T09:00:00", first), (later, second)) == ([(topic, 2)] if topic else [])


def test_the_voice_is_measured_against_the_other_speakers():
    things = [f"{size} {thing}" for size in ("red", "old", "wet", "odd") for thing in "abcdefghij"]
    talk = [(f"Ada: bless my socks, {thing} again 🙃", f"Ben: That is a fine {thing}.") for thing in things]
    with Catalog(make_dataset(chat(*(line for pair in talk for line in pair)))) as catalog:
        voice = measure_voice(catalog)
    traits = {trait.key: trait for trait in voice.traits}
    assert (voice.passages, voice.words_per_message, voice.emoji) == (40, 7, ("🙃",))
    assert traits["lower_case"].text == "Starts in lower case, in 100% of messages (others: 0%)"
    assert traits["phrase bless my socks"].text == "Says ‘bless my socks’ (40 times; others: 0)"
    assert "Hardly ever" in traits["exclamations"].text
    assert all(t.example.message.is_persona and t.example.quote in t.example.message.content for t in voice.traits)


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
