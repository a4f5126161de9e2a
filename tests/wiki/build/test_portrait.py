"""The wiki as a portrait, with no model."""

import random
import re
import shutil

import pytest

from likeness.core.base.library import library_path, open_dataset
from likeness.core.base.progress import finish
from likeness.core.base.settings import Settings
from likeness.core.export.history import read_pairs
from likeness.core.facts.fact import Name
from likeness.core.wiki.build.builder import build_wiki
from support.command import likeness
from support.datasets import chat, make_dataset
from support.exports import export
from support.graphs import ME, says, tie, told_dataset
from support.portrait import claim_with, claims_of, relations_of

LIFE = (
    says("Joss: hows things"),
    says("Ada: i live in hull, right by the docks", tie(ME, "lives_in", "hull"), kind="home", importance=0.9),
    says("Ada: i bind books at marlow press", tie(ME, "works_at", "marlow press"), kind="work", importance=0.9),
    says("Ada: my boss gwen is a saint", tie("gwen", "boss"), kind="work"),
    says("Ada: my sister ines teaches the cello", tie("ines", "sister"), kind="people"),
    says("Ada: my dog pickle is nine", tie("pickle", "dog"), kind="pet"),
    says("Ada: i go bouldering twice a week", kind="interest", names=(Name(text="bouldering", type="interest"),)),
    says("Ada: my asthma is bad every spring", kind="health", topic="health"),
    says(
        "Ada: first day at ferrow, i restore maps now",
        tie(ME, "works_at", "ferrow", phase="begins"),
        day="2024-10-07",
        kind="work",
        is_change=True,
    ),
    says(
        "Ada: keys in hand, i officially live in hexham",
        tie(ME, "lives_in", "hexham", phase="begins"),
        day="2024-11-02",
        kind="home",
        is_change=True,
    ),
)
GERMAN = (
    "Jo: was machst du eigentlich beruflich?",
    "Ada: ich arbeite seit drei jahren als hebamme in einer klinik",
    "Jo: und wo wohnst du jetzt?",
    "Ada: ich wohne in Bremen, in einer kleinen altbauwohnung",
    "Ada: meine schwester Lena ist lehrerin und hat zwei kinder",
    "Jo: ach schön",
    "Ada: mein hund Bruno ist schon zwölf jahre alt",
    "Jo: hast du noch zeit für hobbys?",
    "Ada: ich spiele seit meiner kindheit geige im orchester",
    "Ada: bin gleich da, bis dann",
)
CHINESE = (
    "Jo: 你现在做什么工作？",
    "Ada: 我在一家医院当护士，已经三年了",
    "Jo: 你住在哪里？",
    "Ada: 我住在成都，租了一个小公寓",
    "Ada: 我妹妹小雨是小学老师",
    "Jo: 真好",
    "Ada: 我养了一只猫，叫豆豆",
    "Jo: 周末一般干嘛？",
    "Ada: 我最大的爱好是爬山，每个周末都去",
    "Ada: 马上到，等我一下",
)


def built(dataset):
    finish(build_wiki(dataset, Settings()))
    return dataset


def page(dataset, name):
    return (dataset.wiki / f"{name}.md").read_text(encoding="utf-8")


def lines(dataset, name, section=None):
    return [claim.text for claim in claims_of(dataset, name) if section in (None, claim.section)]


@pytest.fixture(scope="module")
def portrait():
    """Its facts are given, so that only their arrangement is tested."""
    return built(told_dataset(*LIFE, slug="portrait", shelf="selected"))


@pytest.fixture
def ada(portrait):
    """A copy to change."""
    shutil.copytree(portrait.path, library_path() / "portrait")
    return open_dataset("portrait")


def test_the_overview_comes_first_and_says_who_this_is_now(ada):
    assert likeness("wiki", "pages", "--json").json["pages"][0]["page"] == "overview"
    [work], [home] = lines(ada, "overview", "Work"), lines(ada, "overview", "Home")
    assert "i restore maps now" in work
    assert "live in hexham" in home
    assert re.search(r"live in hexham.*\(November 2024; before: Hull\)", page(ada, "overview"))
    close = " ".join(lines(ada, "overview", "Close to them"))
    assert ("Ines" in close, "Pickle" in close, "Gwen" in close) == (True, True, False)
    assert "asthma" not in page(ada, "overview")


def test_what_holds_now_comes_before_what_used_to(portrait):
    now, before = lines(portrait, "identity", "Home")
    assert "hexham" in now
    assert "hull" in before
    assert re.search(r"Lived in .*right by the docks.*\(until November 2024\)", page(portrait, "identity"))
    assert "ferrow" in lines(portrait, "identity", "Work")[0]


def test_a_boss_ends_when_the_job_ends(portrait):
    assert relations_of(portrait)["Gwen was Ada's boss"].end == "2024-10-07"
    assert re.search("Gwen.* was Ada's boss.*until October 2024", page(portrait, "relationships"))


def test_each_person_pet_place_and_interest_has_a_page_that_is_linked(ada):
    overview = page(ada, "overview")
    for name in ("ines", "pickle", "hexham", "bouldering"):
        [path] = ada.wiki.glob(f"[!.]*/{name}.md")
        assert name in path.read_text(encoding="utf-8")
        assert re.search(rf"\[\[(\w+/)?{name}\b", overview, re.IGNORECASE)
    assert likeness("lint", "--json").json["issues"] == []


def test_a_long_life_gives_no_overflow_page_and_no_guess_is_called_certain():
    rng = random.Random(1)

    def word():
        return "".join(rng.choices("bdfgklmnprtv", k=3)) + rng.choice(["ora", "ium", "ax"])

    texts = [f"I love {' '.join(word() for _ in range(14))}" for _ in range(200)]
    tastes = (says(f"Ada: {text}", kind="taste", importance=0.9 - n / 1000) for n, text in enumerate(texts))
    dataset = built(told_dataset(*LIFE, *tastes))
    names = [listed["page"] for listed in likeness("wiki", "pages", "--json").json["pages"]]
    assert [name for name in names if re.search(r"-\d+$", name)] == []
    quotes = [claim.quote for claim in claims_of(dataset, "values")]
    assert 30 < len(quotes) < 60
    assert quotes == texts[: len(quotes)]
    shown = [likeness("wiki", "pages").out, *(likeness("wiki", "show", name).out for name in ("overview", "identity"))]
    assert "100%" not in "".join(shown)
    assert all(relation.confidence < 1 for relation in relations_of(dataset).values())
    assert likeness("lint", "--json").json["issues"] == []


def views(dataset):
    """What each view says now, with no build between. The voice page may take any message as an example."""
    wiki = "\n".join(claim.text for claim in claims_of(dataset) if claim.page != "voice")
    profile = (export(dataset).path / "profile.md").read_text(encoding="utf-8").partition("## Voice")[0]
    pairs = "\n".join(f"{pair.question} {pair.answer}" for pair in read_pairs(dataset) if pair.kind == "fact")
    return {"wiki": wiki, "graph": likeness("kg").out, "wake-up": likeness("wake-up").out, "export": pairs + profile}


def saying(dataset, words):
    return {view for view, text in views(dataset).items() if words.lower() in text.lower()}


EVERY_VIEW = {"wiki", "graph", "wake-up", "export"}


def test_a_rejection_reaches_every_view(ada):
    assert saying(ada, "Ines") == EVERY_VIEW
    likeness("wiki", "reject", claim_with(ada, "teaches the cello", "relationships").id)
    assert saying(ada, "Ines") == set()
    assert saying(built(ada), "Ines") == set()


def test_a_rewording_reaches_every_view_that_has_words_and_keeps_the_relation(ada):
    likeness("wiki", "edit", claim_with(ada, "restore maps", "identity").id, "--text", "Ada restores globes at Ferrow.")
    for now in (views(ada), views(built(ada))):
        assert {view for view, text in now.items() if "globes" in text} == EVERY_VIEW - {"graph"}
        assert {view for view, text in now.items() if "restore maps" in text} == set()
        assert "Ada works at Ferrow" in now["graph"]


def test_a_correction_of_the_graph_reaches_every_view(ada):
    assert saying(ada, "Pickle") == EVERY_VIEW
    likeness("kg", "rename", "Ines", "Ines Quill")
    likeness("kg", "delete", "Pickle")
    now = views(ada)
    assert {view for view, text in now.items() if "Ines Quill" in text} == EVERY_VIEW
    assert {view for view, text in now.items() if "pickle" in text.lower()} == set()
    likeness("kg", "undo")
    assert saying(ada, "Pickle") == EVERY_VIEW


def test_an_import_with_no_embedding_builds_a_portrait_with_what_a_reply_answers(tmp_path):
    talk = ("Joss: remind me what you do for work?", "Ada: im a midwife", "Ada: my brother callum is one too")
    source = tmp_path / "_chat.txt"
    source.write_text("".join(f"[14/03/2024, 08:0{n}:00] {line}\n" for n, line in enumerate(talk)), encoding="utf-8")
    dataset = make_dataset(name="Ada")
    likeness("ingest", "--source", source, "--persona-name", "Ada", "--no-embed")
    likeness("wiki", "build")
    assert 'To Joss’s ‘remind me what you do for work?’: "im a midwife"' in page(dataset, "identity")
    assert "Callum" in page(dataset, "overview")


@pytest.mark.parametrize(
    ("talk", "places"),
    [
        (GERMAN, {"hebamme": "identity", "Bremen": "identity", "Lena": "relationships", "geige": "interests"}),
        (CHINESE, {"护士": "identity", "成都": "identity", "豆豆": "relationships", "爬山": "interests"}),
    ],
    ids=["German", "Chinese"],
)
def test_another_language_gets_a_portrait_of_several_pages(talk, places):
    """The multilingual encoder is loaded once, and stays for the rest of the process."""
    dataset = built(make_dataset(chat(*talk), name="Ada"))
    assert {words: name for words, name in places.items() if words in " ".join(lines(dataset, name))} == places
    assert next(iter(places)) in page(dataset, "overview")
    assert [claim.page for claim in claims_of(dataset) if claim.quote in talk[-1] and claim.quote] in ([], ["voice"])
