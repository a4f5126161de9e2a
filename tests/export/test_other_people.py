"""Other people in an export: counted beforehand, renamed, kept to the prompts, or left out."""

import re
from collections import Counter

import pytest

from likeness.core.base.progress import finish
from likeness.core.export.formats import FORMATS
from likeness.core.export.history import read_pairs
from likeness.core.export.options import ExportOptions
from likeness.core.export.pseudonyms import load_pseudonyms
from likeness.core.privacy.catalog import Catalog
from likeness.core.usecases.export_people import foresee_export, remember_choices, with_remembered
from support.command import likeness
from support.datasets import add_source, chat, make_dataset, note
from support.exports import everything_in, export, records, with_metadata

GROUP = [
    "Zephyrin Okafor: Where do you work these days?",
    "Ada: I work at Harbour Maps as a cartographer, mostly on coastal charts",
    "Cleo: unheeded remark on quinces",
    "Zephyrin Okafor: Ada, are the kayaks back?",
    "Ada: They came back on Tuesday, both dented",
    "Cleo: And what about the family?",
    "Ada: My sister Mirabel lives in Leeds and teaches the cello to small children",
    "Cleo: whose van was that?",
    "Ada: zephyrin's, or okafor senior's. ZEPHYRINNN drove, zephyrins map was wrong, and Ziggy sang",
    "Ada: My brother Ziggy is a luthier",
    "Ada: My friend Zephyrin is one too",
    "Cleo: is he online?",
    "Ada: as @zephyrin_o, ZephyrinOkafor and zephyrinokafor",
    "Cleo: What are you reading?",
    "Ada: My favourite book is Persuasion, because nobody in it hurries",
    "Cleo: unanswered farewell",
]
ZEPHYRIN = "(?i)zephyrin|okafor|ziggy"


@pytest.fixture
def dataset():
    talk = [with_metadata(own, title="Trips with Zephyrin") for own in chat(*GROUP, conversation="ChatWithZephyrin")]
    dataset = make_dataset(talk, label="chat-with-zephyrin-okafor")
    add_source(dataset, [note("I sleep twice on every large decision.", title="For Zephyrin")], "notes")
    likeness("wiki", "build")
    likeness("kg", "merge", "Ziggy", "Zephyrin Okafor")
    page = dataset.wiki / "identity.md"
    line = "## Content\n\n- Ada collects tide tables for Zephyrin Okafor [L2]\n"
    page.write_text(page.read_text("utf-8").replace("## Content\n", line), "utf-8")
    return dataset


def test_no_byte_of_any_format_has_a_name_under_pseudonyms(dataset):
    assert re.search(ZEPHYRIN, everything_in(export(dataset).path))
    for name in FORMATS:
        text = everything_in(export(dataset, format=name, pseudonyms=True).path)
        assert (re.findall(f"{ZEPHYRIN}|cleo|mirabel", text), "dented" in text, "tide tables" in text) == (
            [],
            True,
            True,
        )


def test_a_name_that_the_graph_has_lost_or_only_the_user_has_typed_gets_a_pseudonym(dataset):
    claims = likeness("wiki", "claims", "--json").json["claims"]
    likeness("wiki", "reject", *(claim["id"] for claim in claims if "Mirabel" in claim["text"]))
    likeness("fact", "add", "Ada sails to Skye with Oliver and her aunt Perpetua.", "--kind", "habit")
    text = everything_in(export(dataset, format="tuning", pseudonyms=True).path)
    assert (re.findall("(?i)mirabel|oliver|perpetua", text), "small children" in text, "Skye" in text) == (
        [],
        True,
        True,
    )


def test_no_byte_of_any_format_has_the_name_or_the_words_of_someone_left_out(dataset):
    for name in FORMATS:
        text = everything_in(export(dataset, format=name, without=("ziggy",)).path)
        assert re.findall(f"{ZEPHYRIN}|kayaks|luthier|where do you work these|drove", text) == [], name
        assert ("Mirabel" in text, "whose van" in text) == (True, name in ("training", "persona"))
        assert not any("dented" in pair.answer for pair in read_pairs(dataset) if pair.kind == "reply")
    assert not re.search(ZEPHYRIN, str([row.export_params for row in dataset.manifest().export_history]))
    assert "cello" not in everything_in(export(dataset, without=("Mirabel",)).path)
    assert "no other person called Ada" in likeness("export", "--without", "Ada", code=1).err


def test_with_prompts_only_their_words_stand_nowhere_else(dataset):
    training, kit = (export(dataset, format=name, prompts_only=True).path for name in ("training", "persona"))
    for folder in (training, kit):
        assert re.findall("unheeded|unanswered", everything_in(folder)) == []
    assert list((training / "raw").iterdir()) == []
    assert {"role": "user", "content": "whose van was that?"} in records(training / "conversations.jsonl")
    passages = everything_in(kit / "rag")
    assert ("dented" in passages, "whose van" in passages) == (True, False)


def test_the_count_comes_first_and_is_what_the_export_holds(dataset):
    said = "The export holds 8 messages written by Cleo (6) and Zephyrin Okafor (2), under their real names."
    assert (said in likeness("export", "--dry-run").out, dataset.manifest().export_history) == (True, [])
    assert said in likeness("export").err
    report = likeness("export", "--without", "Zephyrin", "--json").json
    lines = [line for path in (dataset.exports / report["version"]).glob("raw/*") for line in records(path)]
    assert Counter(line["speaker"] for line in lines if line["role"] == "user") == {"Cleo": 6}
    assert report["others"] == [{"name": "Cleo", "messages": 6}]
    outlook = finish(foresee_export(dataset, ExportOptions(format="openai")))
    export(dataset, format="openai", eval_share=0)
    with Catalog(dataset) as catalog:
        held = catalog.by_id({id_ for pair in read_pairs(dataset) for id_ in pair.message_ids}).values()
    assert {own.name: own.messages for own in outlook.others} == Counter(m.speaker for m in held if not m.is_persona)


def test_choices_are_remembered_without_a_name_and_outlast_a_forget():
    dataset = make_dataset(chat(*GROUP))
    assert with_remembered(dataset, ExportOptions()) == ExportOptions(pseudonyms=True)
    chosen = ExportOptions(prompts_only=True, without=("Cleo", "Zephyrin Okafor"))
    remember_choices(dataset, chosen)
    assert with_remembered(dataset, ExportOptions()) == chosen
    assert likeness("forget", "--person", "Cleo", "--yes", "--json").json["left_in"] == []
    assert with_remembered(dataset, ExportOptions()).without == ("Zephyrin Okafor",)


def test_a_name_in_lower_case_is_told_from_the_word():
    talk = ["Rose Lindqvist: hi", "Jürgen Football: hi", "Jean: hi", "Ada: we lost the football"]
    with Catalog(make_dataset(chat(*talk))) as catalog:
        hide = load_pseudonyms(catalog).text
        unchanged = "the sun rose on a rose, and I play football in jeans"
        assert hide(unchanged) == unchanged
        assert not re.search(
            "rose|lindqvist|rgen", hide("thanks rose! rose's idea, says lindqvist to juergen and jurgen")
        )


def test_a_name_is_replaced_when_it_is_run_together_or_declined():
    dataset = make_dataset()
    add_source(dataset, chat("Tam D'Arcy: hi", "Inès Bühler-Roy: hi", "Ксения: привет", "Олег: привет", "Ada: hello"))
    with Catalog(dataset) as catalog:
        names = load_pseudonyms(catalog)
        for spelling in ("DArcy", "tamdarcy", "buehlerroy", "Ксении", "Ксению", "Олегом"):
            assert spelling not in names.swapped(f"from {spelling}, at noon")
        assert names.swapped("олень and darts") == "олень and darts"
