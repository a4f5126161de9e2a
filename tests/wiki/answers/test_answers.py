from dataclasses import replace

import pytest

from likeness.core.base.progress import finish
from likeness.core.base.settings import Settings
from likeness.core.embedding.models import ModelUnavailable
from likeness.core.facts.check import Fault
from likeness.core.facts.entailment import MODEL
from likeness.core.llm.model import open_model
from likeness.core.llm.prompt import count_tokens
from likeness.core.privacy.cleared import compose
from likeness.core.usecases import asking
from likeness.core.usecases.topic_review import by_hand
from likeness.core.wiki.answers import meanings
from likeness.core.wiki.answers.asking import FOREIGN, UNCHECKED
from likeness.core.wiki.answers.phrases import NO_EVIDENCE, NOT_ANSWERED, NOT_BORNE_OUT
from likeness.core.wiki.answers.wording import Sentence
from support.command import likeness
from support.datasets import add_source, chat, make_dataset
from support.entailment import without_entailment
from support.journeys import files_holding, message_id
from support.model_server import CLOUD, ModelServer
from support.topics import decide

LIFE = (
    "Ada: I adopted a greyhound yesterday and named her Contour",
    "Ben: I walk my greyhound in the park every morning",
    "Ada: I live in Bristol and I work at Harbour Maps",
    "Ada: My sister Mia is a vet in York",
    "Ada: I love swimming in cold lakes before breakfast",
    "Ada: The wifi password is purple-Heron-41 btw",
)
QUESTION = "When did Ada adopt her greyhound?"
QUOTED = f'Ada wrote on 14 March 2024: "{LIFE[0][5:]}" ("yesterday" = 13 March 2024) [1]'


@pytest.fixture
def dataset():
    made = make_dataset(chat(*LIFE))
    likeness("wiki", "build")
    return made


@pytest.fixture
def server():
    with ModelServer() as running:
        yield running


def asked(dataset, question=QUESTION, settings=Settings()):  # noqa: B008
    plan = finish(asking.plan_answer(dataset, question, settings, rerank=False))
    return finish(asking.answer(plan, open_model(settings, dataset)))


def test_with_no_model_the_answer_is_the_best_evidence_with_its_day(dataset):
    result = likeness("ask", QUESTION, "--json").json
    assert (result["answer"], result["has_evidence"], result["cited"]) == (QUOTED, True, [1])
    first = result["evidence"][0]
    assert (first["text"], first["citations"][0]["speaker"]) == (LIFE[0].removeprefix("Ada: "), "Ada")
    assert [turn["speaker"] for turn in first["after"]] == ["Ben", "Ada"]
    reranked = likeness("ask", QUESTION, "--rerank").out
    assert reranked.startswith(QUOTED)
    assert "      Ben: I walk my greyhound" in reranked


def test_a_line_that_the_user_wrote_is_evidence(dataset):
    page = dataset.wiki / "identity.md"
    page.write_text(page.read_text("utf-8").replace("## Content\n", "## Content\n\nAda plays the cello.\n"), "utf-8")
    first = asked(dataset, "Does Ada play the cello?").evidence[0]
    assert (first.kind, first.page, first.text) == ("claim", "identity", "Ada plays the cello.")


@pytest.mark.parametrize(
    "move",
    [
        "I moved house last week and I live in Whitby now",
        pytest.param(
            "We moved to Whitby today", marks=pytest.mark.xfail(reason="The selector finds no relation.", strict=False)
        ),
    ],
)
def test_a_question_about_the_present_gets_what_holds_now_before_an_old_message(dataset, move):
    add_source(dataset, chat(f"Ada: {move}", start="2025-02-01T10:00:00"), "later")
    likeness("wiki", "build")
    texts = [item.text for item in asked(dataset, "Where do I live?").evidence]
    assert texts[0].startswith("Ada Quill lives in Whitby")
    assert len(texts) == len(set(texts))
    assert "Bristol" in asked(dataset, "Did I ever live in Bristol?").evidence[0].text
    assert asked(dataset, "Where did she live before?").text.startswith("Ada Quill lived in Bristol")
    assert asked(dataset, "Wo wohnt sie?").text.startswith("Ada Quill wohnt in Whitby")
    likeness("ask", "Where does she live?", "--file", "page")
    filed = (dataset.wiki / "answers.md").read_text(encoding="utf-8")
    assert "Whitby" in filed
    assert "Bristol" not in filed


def test_without_evidence_it_says_so_and_asks_no_model(dataset, server):
    assert asked(dataset, "Who won the 1998 World Cup?", server.settings()).text == NO_EVIDENCE
    assert not server.requests
    assert "empty" in likeness("ask", " ?", code=1).err


def test_it_goes_by_words_if_there_is_no_embedding_model(dataset, monkeypatch):
    def unavailable(*_):
        raise ModelUnavailable("No model.")

    monkeypatch.setattr(meanings, "open_judge", unavailable)
    assert asked(dataset).text == QUOTED
    assert asked(dataset, "Who won the 1998 World Cup?").text == NO_EVIDENCE


def answering(judgement):
    def respond(request):
        if request.schema["title"] == "Judged":
            return judgement
        row = next(int(row.split(".")[0]) for row in request.material.split("\n") if "= 13 March 2024" in row)
        cited = {
            "The greyhound is called Rex.": row,
            "Ada adopted a greyhound on 13 March 2024.": row,
            "Ada did not adopt a greyhound.": row,
            "It runs.": 40,
        }
        return {"sentences": [{"text": text, "evidence": [number]} for text, number in cited.items()]}

    return respond


@pytest.mark.parametrize("judgement", [{"supported": [1]}, "no idea"])
def test_a_strong_models_sentences_are_judged_in_one_call_or_else_by_entailment(dataset, server, judgement):
    server.respond = answering(judgement)
    answer = asked(dataset, settings=server.settings(model_size="large"))
    ((number, cited),) = answer.cited.items()
    assert answer.text == f"Ada adopted a greyhound on 13 March 2024. [{number}]"
    assert "Contour" in cited.text
    assert answer.rejected == {Fault.NAME.value: 1, Fault.NO_SOURCE.value: 1, Fault.UNSUPPORTED.value: 1}
    assert len(server.requests) == 2
    assert "Claim 2 (E1, E2): Ada did not adopt a greyhound." in server.requests[1].material


def test_consent_counts_the_judging_call_and_a_repeat_costs_nothing(dataset, server, monkeypatch):
    server.use(monkeypatch, CLOUD, model_size="large")
    server.respond = answering({"supported": [1]})
    assert "2 calls" in likeness("ask", QUESTION, "--no-rerank", code=1).err
    assert not server.requests
    first = likeness("ask", QUESTION, "--no-rerank", "--yes").out
    assert likeness("ask", QUESTION, "--no-rerank").out == first
    assert len(server.requests) == 2


@pytest.mark.parametrize(
    ("reply", "notice"),
    [
        ("Ada adopted a greyhound.", f"{UNCHECKED} {ModelUnavailable(MODEL).message}"),
        ("Sie hat einen Hund und ist froh.", FOREIGN),
    ],
)
def test_an_answer_that_cannot_be_checked_is_left_out(dataset, server, monkeypatch, reply, notice):
    without_entailment(monkeypatch)
    server.script(reply)
    answer = asked(dataset, settings=server.settings())
    assert answer.text == QUOTED
    assert answer.notice.endswith(notice)


@pytest.mark.parametrize(
    ("reply", "verdict"),
    [
        ("Ada adopted her greyhound on 13 March 2024.", ""),
        ("Ada adopted her greyhound in 2019.", NOT_BORNE_OUT),
        ("Ada's sister adopted a greyhound.", NOT_BORNE_OUT),
        ("Unknown.", NOT_ANSWERED),
        ("", QUOTED),
    ],
)
def test_a_small_models_answer_is_attributed_by_code(dataset, server, reply, verdict):
    server.script(reply)
    answer = asked(dataset, settings=server.settings())
    assert answer.verdict == verdict
    assert "Contour" in next(iter(answer.cited.values())).text


def test_flagged_text_reaches_neither_the_model_nor_the_answer(dataset, server, monkeypatch):
    server.use(monkeypatch)
    shown = likeness("ask", "What is the wifi password?", "--no-rerank").out
    assert "[PASSWORD]" in server.sent
    assert "Heron" not in server.sent + shown


def test_a_filed_answer_holds_only_the_personas_words_and_survives_a_build(dataset):
    assert likeness("ask", "Who has a greyhound?", "--no-rerank", "--file", "page", "--json").json["filed"] == "answers"
    likeness("wiki", "build")
    page = (dataset.wiki / "answers.md").read_text(encoding="utf-8")
    assert "### Who has a greyhound?" in page
    assert "Contour" in page
    assert "park" not in page
    assert likeness("lint", "--json").json["issues"] == []
    assert "research wiki" in likeness("ask", QUESTION, "--file", "slides", code=1).err


@pytest.mark.parametrize(("said", "is_withheld_first"), [("exercises his daily", True), ("uses the park", False)])
def test_a_filed_sentence_is_withheld_with_a_turn_that_it_drew_on(dataset, tmp_path, said, is_withheld_first):
    def withhold():
        decide(dataset, by_hand(dataset, message_id(dataset, "in the park")))

    if is_withheld_first:
        withhold()
    sentence = Sentence(compose(f"Ada has a greyhound, and Ben {said}."), (1,))
    assert asking.file_answer(dataset, replace(asked(dataset), sentences=[sentence], author="some-model"))
    if not is_withheld_first:
        withhold()
    likeness("site", "--output", tmp_path / "site", "--offline")
    assert files_holding(dataset.wiki, said)
    assert not files_holding(tmp_path / "site", said)


@pytest.mark.parametrize(
    ("form", "folder", "mark"),
    [("page", "queries", "type: query"), ("table", "comparisons", "| Subject |"), ("slides", "queries", "marp: true")],
)
def test_a_research_wiki_is_asked_and_the_answer_filed(tmp_path, form, folder, mark):
    (tmp_path / "raw" / "articles").mkdir(parents=True)
    (tmp_path / "SCHEMA.md").write_text("# Schema\n")
    (tmp_path / "index.md").write_text("# Index\n")
    (tmp_path / "raw/articles/bees.md").write_text("# Bees\n\nHoney bees dance to show where flowers are | grow.\n")
    arguments = ("--wiki", tmp_path, "--no-rerank", "--file", form, "--json")
    name = likeness("ask", "Why do honey bees dance?", *arguments).json["filed"]
    page = (tmp_path / f"{name}.md").read_text(encoding="utf-8")
    assert name.startswith(f"{folder}/why-do-honey-bees-dance")
    assert mark in page
    assert "flowers are \\| grow" in page
    assert "raw/articles/bees" in page
    assert name.rpartition("/")[2] in (tmp_path / "index.md").read_text(encoding="utf-8")


def test_wake_up_is_short_and_says_who_this_is(dataset):
    summary = likeness("wake-up").out
    assert summary.startswith("Ada Quill\n")
    assert all(part in summary for part in ("lives in Bristol", "Mia (sister)", "cold lakes"))
    assert "Heron" not in summary
    assert count_tokens(summary) <= 191


def test_wake_up_before_a_build_names_the_next_step():
    make_dataset(chat(*LIFE))
    assert "wiki build" in likeness("wake-up", "--json").json["summary"]
