"""What is given as the answer with no model, and what is not."""

import json
from datetime import date

import pytest
from conftest import move_home

from likeness.core.base.progress import finish
from likeness.core.base.settings import Settings
from likeness.core.embedding.models import ModelUnavailable
from likeness.core.language.dates import find_dates
from likeness.core.persona.chat import Chat, hear
from likeness.core.privacy.catalog import Catalog
from likeness.core.usecases import asking
from likeness.core.usecases.persona_chat import open_persona
from likeness.core.usecases.topic_review import by_hand
from likeness.core.wiki.answers.gathering import Gatherer
from likeness.core.wiki.answers.notes import meant
from likeness.core.wiki.answers.phrases import in_a_line, remarks, spoken
from likeness.core.wiki.wiki import persona_wiki
from support.command import likeness
from support.datasets import chat, make_dataset
from support.journeys import message_id
from support.stores import copy_of
from support.topics import decide

SITTINGS = {
    "2023-02-01": ("Ben: where are you these days", "Ada: I live in Bristol, near the harbour"),
    "2023-05-06": (
        "Ben: my brother Tom just bought a motorbike",
        "Ada: your brother is a menace",
        "Ada: my sister Josephine is a vet in York and would never",
        "Ben: my cat agrees",
    ),
    "2023-08-09": ("Ben: any news", "Ada: I ran my first marathon last week", "Ben: well done"),
    "2023-11-02": ("Ben: you fixed the tap?", "Ada: yep, im basically a plumber now lol, knighthood pending"),
    "2024-01-15": ("Ben: what do you do on tuesdays", "Ada: I play the cello in an orchestra, have done for years"),
    "2024-03-14": ("Ada: Josie is coming to stay for a month", "Ben: nice"),
    "2024-05-02": ("Ada: my gran keeps bees, dozens of hives", "Ben: brave"),
    "2024-06-11": ("Ada: I gave up smoking for good", "Ben: since when", "Ada: 2019, when I was in hospital"),
    "2024-09-20": (
        "Ada: I moved house last week and I live in Whitby now",
        "Ben: send the address",
        "Ada: ask my uncle",
    ),
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        move_home(patch, tmp_path_factory.mktemp("asked"))
        dataset = make_dataset([m for day, lines in SITTINGS.items() for m in chat(*lines, start=f"{day}T10:00:00")])
        likeness("wiki", "build")
        likeness("embed")
        return dataset


@pytest.fixture(scope="module", params=[False, True], ids=["by words", "matched"])
def found(built, request):
    with Catalog(built) as catalog, Gatherer(persona_wiki(catalog), Settings(), rerank=request.param) as gatherer:
        yield lambda question: finish(gatherer.gather(catalog.gate.clear(question), 6))


@pytest.fixture
def dataset(built, home):
    return copy_of(built, home / "knowledge")


def answer_to(dataset, question):
    return finish(asking.answer(finish(asking.plan_answer(dataset, question, Settings(), rerank=False)), None))


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Where does she live?", "Whitby"),
        ("Wo wohnt Ada?", "Whitby"),
        ("Where did she live before?", "Bristol"),
        ("Wo hat sie früher gewohnt?", "Bristol"),
        ("Who is Josie?", "sister"),
        ("Does Ada have any siblings?", "Josephine"),
        ("Wie heißt ihre Schwester?", "Josephine"),
        ("What instrument do you play?", "cello"),
        ("What did Ben's brother buy?", "motorbike"),
    ],
)
def test_the_answer_leads(found, question, expected):
    result = found(question)
    assert not result.is_weak
    assert expected in result.evidence[0].text


@pytest.mark.parametrize(
    "question",
    [
        "What is her brother called?",
        "Wie heißt ihr Bruder?",
        "What is the name of Ada's cat?",
        "Where does her uncle live?",
        "What motorbike does Ada have?",
        "When did she live in Paris?",
        "What is her sister's favourite colour?",
    ],
)
def test_a_near_miss_or_someone_elses_life_is_no_answer(found, question):
    assert found(question).is_weak


def test_an_answer_in_other_words_needs_the_matcher_and_is_declined_where_that_cannot_be_had(dataset, monkeypatch):
    def answered():
        return likeness("ask", "Which athletic feat has Ada achieved?", "--json").json

    def unavailable(repository, name):
        raise ModelUnavailable(repository)

    assert "marathon" in answered()["answer"]
    monkeypatch.setattr("likeness.core.embedding.matcher._opened", [])
    monkeypatch.setattr("likeness.core.embedding.matcher.model_file", unavailable)
    assert not answered()["has_evidence"]


def test_what_falls_short_of_an_answer_is_shown_as_the_closest(found):
    result = found("What is her grandmother called?")
    assert (result.is_weak, result.leading) == (True, 1)
    assert "gran" in result.evidence[0].text


def test_a_joke_is_not_her_job(found):
    result = found("What is Ada's job?")
    assert result.is_weak or not any("plumber" in item.text for item in result.evidence[: result.leading])


def test_an_answer_quotes_the_turns_that_complete_it_and_no_others(found):
    def line(question):
        return in_a_line(found(question).evidence[0], False)

    assert line("When did she give up smoking?").startswith(
        'Ada wrote on 11 June 2024: "I gave up smoking for good" Ben: "since when" Ada: "2019, when I was in hospital"'
    )
    assert "well done" not in line("When did she run a marathon?")


def test_a_date_is_noted_only_with_its_words(found):
    marathon = found("When did she run a marathon?").evidence[0]
    assert remarks(marathon, False, "I ran last week") == list(marathon.notes) != []
    assert remarks(marathon, False, "I ran") == []


def test_last_week_is_a_week(found):
    assert found("When did she run a marathon?").evidence[0].notes == ('"last week" = the week of 31 July 2023',)


@pytest.mark.parametrize(
    ("text", "german", "expected"),
    [
        ("got the keys today", False, ["14 March 2024"]),
        ("we met last summer", False, ["summer 2023"]),
        ("two years ago", False, ["2022"]),
        ("i start in May", False, ["May 2024"]),
        ("it was in September", False, []),
        ("we got married in May", False, []),
        ("wir haben im Mai geheiratet", True, []),
        ("i left in January and i start in May", False, ["January 2024", "May 2024"]),
        ("see you on Friday", False, []),
        ("hab gestern gekündigt", True, ["13. März 2024"]),
        ("war letzte Woche dort", True, ["die Woche vom 4. März 2024"]),
        ("vor drei Monaten", True, ["Dezember 2023"]),
        ("guten Morgen", True, []),
    ],
)
def test_a_time_is_as_exact_as_its_words(text, german, expected):
    assert [spoken(when, german) for _, when in meant(text, "2024-03-14T10:00:00")] == expected


def test_the_last_week_of_something_is_no_date():
    assert not find_dates("das war die letzte Woche im Büro", date(2024, 3, 14))


def test_what_the_user_added_leads_and_what_they_rejected_is_no_answer(dataset):
    likeness("fact", "add", "Ada works as a lighthouse keeper.", "--kind", "work")
    likeness("kg", "add", "Otto", "brother")
    assert answer_to(dataset, "What is her job?").text == "Ada works as a lighthouse keeper. [1]"
    assert "Otto" in answer_to(dataset, "What is her brother called?").text
    with finish(open_persona(dataset, Settings())) as persona:
        talk = Chat(persona, None)
        replies = [finish(hear(talk.say(text))) for text in ("Where do you live?", "What is your job?", "Got a cat?")]
    assert "Whitby" in replies[0].text
    assert ("lighthouse" in replies[1].text, "not Ada Quill's own words" in replies[1].notice) == (True, True)
    assert replies[2].mode == "unknown"
    claims = likeness("wiki", "claims", "--json").json["claims"]
    likeness(
        "wiki", "reject", next(claim["id"] for claim in claims if "cello" in claim["text"] and claim["page"] != "voice")
    )
    assert not answer_to(dataset, "What instrument does she play?").has_evidence


def test_an_agent_at_the_command_line_gets_nothing_withheld(dataset, monkeypatch):
    decide(dataset, by_hand(dataset, message_id(dataset, "cello")))
    commands = (
        ("ask", "What does she do on Tuesdays?", "--no-rerank", "--json"),
        ("search", "tuesdays orchestra", "--wiki"),
    )
    assert all("cello" in likeness(*command).out for command in commands)
    assert not any("cello" in likeness(*command, "--for-agent").out for command in commands)
    monkeypatch.setenv("CLAUDECODE", "1")
    assert not any("cello" in likeness(*command).out for command in commands)
    assert "cello" in likeness(*commands[1], "--for-me").out


def test_an_agent_answers_many_questions_in_one_round_and_checks_them_in_another(dataset, tmp_path):
    (questions := tmp_path / "questions.txt").write_text("Where does she live?\n\nWhat is her brother called?\n")
    waiting = []

    def reply(prompt):
        asked = prompt["messages"][-1]["content"]
        if prompt["answer_schema"]["title"] == "Judged":
            return {"supported": [1]}
        return {"sentences": [{"text": "Ada lives in Whitby.", "evidence": [1]}] * asked.endswith("live?")}

    for _ in range(3):
        lines = likeness("ask", "--questions", questions, "--model", "agent", "--no-rerank", "--json").out.splitlines()
        waiting.append(len(paths := list((dataset.cache / "agent").glob("*.prompt.json"))))
        for path in paths:
            prompt = json.loads(path.read_text(encoding="utf-8"))
            path.with_name(prompt["answer_file"]).write_text(json.dumps(reply(prompt)), encoding="utf-8")
    home, brother = map(json.loads, lines)
    assert waiting == [2, 1, 0]
    assert (home["answer"], home["awaiting"], brother["has_evidence"]) == ("Ada lives in Whitby. [1]", False, False)
