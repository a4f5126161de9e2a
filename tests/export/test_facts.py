"""Pairs, profile, probes and wake-up as views of the facts."""

import pytest

from likeness.core.export.history import read_pairs
from likeness.core.export.knowledge import Answer
from likeness.core.export.questions import real_question, template_questions
from likeness.core.facts.fact import PERSONA_MARK, Cited, Fact, Name
from likeness.core.language.en.first_person import in_first_person
from likeness.core.llm.model import open_model
from likeness.core.wiki.claims import Claim
from support.command import likeness
from support.datasets import chat, make_dataset
from support.exports import export, records
from support.model_server import ModelServer
from support.strong_model import StrongModel, build_with, fact, named, written

READER = StrongModel(
    [
        fact(
            "Hull",
            "Ada lives in Hull.",
            "home",
            until="2024-06",
            questions=["Where do you live?"],
            answer="I live in Hull.",
        ),
        fact(
            "Bristol",
            "Ada lives in Bristol.",
            "home",
            named("Bristol", "place", "lives_in", time="started"),
            change=True,
            since="2024-06",
            questions=["Which city is home?"],
            answer="Bristol is home now.",
        ),
        fact("asthma", "Ada has asthma.", "health", questions=["Any ailments?"], answer="I have asthma."),
        fact(
            "cello", "Ada plays the cello.", "interest", questions=["Do you play anything?"], answer="The cello, yes."
        ),
    ],
    overview=[written("Ada is a cellist in Bristol.", "Bristol", "cello", answer="I am a cellist in Bristol.")],
)


@pytest.fixture
def read():
    """A dataset that a strong model has read, and that model."""
    first = chat("Ben: hi", "Ada: i live in Hull", "Ada: my asthma is bad", "Ada: i play the cello")
    dataset = make_dataset([*first, *chat("Ben: news?", "Ada: moved to Bristol", start="2024-06-02T08:00:00")])
    with ModelServer() as server:
        server.respond = READER
        build_with(dataset, server)
        server.requests.clear()
        yield dataset, server


def pairs(dataset):
    return {pair.question: pair.answer for pair in read_pairs(dataset) if pair.kind == "fact"}


def test_what_a_strong_model_has_read_exports_with_no_call_and_opens_with_now(read):
    dataset, server = read
    report = export(dataset, open_model(server.settings(model_size="large"), dataset))
    assert server.requests == []
    assert pairs(dataset).items() >= {
        ("Which city is home?", "Bristol is home now."),
        ("It's March 2024. Where do you live?", "I live in Hull."),
        ("How would you introduce yourself?", "I am a cellist in Bristol."),
    }
    profile, summary = (report.path / "profile.md").read_text(encoding="utf-8"), likeness("wake-up").out
    assert "I am Ada Quill. I am a cellist in Bristol." in profile
    assert summary.startswith("Ada Quill\nWho: Ada is a cellist in Bristol")
    assert "Hull" not in profile + summary
    probes = {probe["question"]: probe["keywords"] for probe in records(report.path / "probes.json")["probes"]}
    assert (probes["Which city is home?"], probes["Do you play anything?"]) == (["Bristol"], ["cello"])


def test_a_private_fact_gives_a_pair_only_once_accepted_and_nothing_else(read):
    dataset, _ = read
    assert export(dataset).left_out["private matter"] == 1
    assert "Any ailments?" not in pairs(dataset)
    (claim,) = likeness("wiki", "claims", "--page", "private", "--json").json["claims"]
    likeness("wiki", "accept", claim["id"])
    folder = export(dataset).path
    assert pairs(dataset)["Any ailments?"] == "I have asthma."
    rest = [(folder / name).read_text(encoding="utf-8") for name in ("profile.md", "probes.json")]
    assert "asthma" not in "".join([*rest, likeness("wake-up").out])


def test_a_reworded_claim_gives_the_users_words(read):
    dataset, _ = read
    page = dataset.wiki / "interests.md"
    page.write_text(page.read_text(encoding="utf-8").replace("plays the cello", "plays the viola"), "utf-8")
    export(dataset)
    assert "I play the viola." in pairs(dataset).values()
    assert "The cello, yes." not in pairs(dataset).values()


def quoted(text, kind="pet", asked="", **fields):
    cited = Cited(message_id="1", speaker=PERSONA_MARK, quote=text, timestamp="2024-05-19T08:00:00")
    context = (Cited(message_id="0", speaker="Ben", quote=asked),) * bool(asked)
    own = Fact(id="1", kind=kind, citations=(cited,), context=context, **{"importance": 0.9} | fields)
    claim = Claim("1", "identity", "", text, "", text, "L1", "rule", "pending", (), 1, 1)
    return Answer(own, claim, None, False, (), own.names, text, text)


@pytest.mark.parametrize(
    ("answer", "question"),
    [
        (quoted("Contour sleeps in the bath", names=(Name(text="Contour", type="pet"),)), "Tell me about Contour."),
        (quoted("I keep two ferrets"), "Tell me about the animals in your life."),
        (quoted("I keep two ferrets", importance=0.6), "Tell me something from your life."),
        (quoted("I stack shelves", "work", is_over=True), "It's May 2024. Tell me about your work."),
    ],
)
def test_a_question_claims_no_more_than_is_known(answer, question):
    assert next(template_questions(answer, "Ada")) == question


@pytest.mark.parametrize(
    ("asked", "is_used"),
    [
        ("What kind of flooring do you want?", True),
        ("Welchen Boden willst du denn?", True),
        ("What do you want for it?", False),
        ("and you?", False),
        ("Lovely flooring you have.", False),
    ],
)
def test_a_real_question_is_used_if_it_stands_alone(asked, is_used):
    assert bool(real_question(quoted("oak, with some bounce", asked=asked))) is is_used


@pytest.mark.parametrize(
    ("text", "is_whole"),
    [("It was an enormous pond.", False), ("I told him about the pond.", False), ("I dug a pond by hand.", True)],
)
def test_an_unexplained_pronoun_is_noticed(text, is_whole):
    assert quoted(text).stands_alone is is_whole


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("Sam Okafor often teaches the cello", "I often teach the cello"),
        ("Ines is Sam's sister", "Ines is my sister"),
        ("Sam lived in Leeds", "I lived in Leeds"),
        ("Family comes first", "Family comes first"),
        ("Sam is a cartographer and lives in Bristol.", None),
        ("Sam thinks that he is late", None),
        ("Sam wohnt in Bonn", None),
    ],
)
def test_a_line_is_put_in_the_first_person_only_where_that_is_certain(statement, expected):
    assert in_first_person(statement, "Sam Okafor") == expected
