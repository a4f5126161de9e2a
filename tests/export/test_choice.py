"""What goes into an export, and under which names."""

import re

from likeness.core.export.history import read_pairs
from likeness.core.export.pseudonyms import load_pseudonyms
from likeness.core.privacy.catalog import Catalog
from support.command import likeness
from support.datasets import add_source, chat, make_dataset
from support.exports import LIFE, everything_in, export, lived_in, records


def facts(dataset):
    return " ".join(pair.answer for pair in read_pairs(dataset) if pair.kind == "fact")


def add_line(dataset, line):
    page = dataset.wiki / "identity.md"
    page.write_text(page.read_text(encoding="utf-8").replace("## Content\n", f"## Content\n\n{line}\n"), "utf-8")


def test_by_source_and_by_date():
    dataset = lived_in()
    text = everything_in(export(dataset, sources=("notes",)).path)
    assert ("sleep twice" in text, "Harbour" in text, "with-cleo" in text) == (True, False, False)
    report = likeness("export", "--since", "2024-04-02", "--until", "2024-04-03", "--json").json
    text = everything_in(dataset.exports / report["version"])
    assert (set(re.findall(r"day\d+", text)), "Harbour" in text) == ({"day1", "day2"}, False)
    assert "chat, with-cleo, notes" in likeness("export", "--source", "diary", code=1).err
    likeness("export", "--since", "2024-05-01", "--until", "2024-04-01", code=1)
    likeness("export", "--format", "csv", code=2)


def test_by_level_and_by_review():
    dataset = lived_in()
    export(dataset)
    add_line(dataset, "- Ada collects tide tables from closed harbours [L2]")
    for flags, has_quotes in [((), True), (("--level", "l2"), False), (("--reviewed",), False)]:
        likeness("export", *flags)
        assert "i collect tide tables from closed harbours" in facts(dataset)
        assert ("Persuasion" in facts(dataset)) is has_quotes
    likeness("export", "--level", "L1")
    assert "tide tables" not in facts(dataset)


def test_nobody_else_is_quoted_as_the_persona():
    dataset = make_dataset(chat("Ben: I work at Mercer Foods as a buyer of tinned fish", *LIFE))
    export(dataset)
    with Catalog(dataset) as catalog:
        theirs = next(catalog.messages(role="user"))
    add_line(dataset, f'- "I work at Mercer Foods as a buyer of tinned fish" [L1:chat][^{theirs.id[:8]}]')
    assert "Mercer" not in everything_in(export(dataset, wiki_only=True).path)


def test_the_profile_opens_with_the_name_and_the_plainest_facts():
    profile = (export(lived_in()).path / "profile.md").read_text(encoding="utf-8")
    heading, opening, *_ = profile.split("\n\n")
    assert (heading, opening[:15]) == ("# Ada Quill", "I am Ada Quill.")
    assert "Harbour Maps" in opening
    assert len(opening) <= 500


def test_the_data_card_says_what_was_masked_and_who_wrote_what():
    report = export(lived_in(), format="openai")
    card = (report.path / "DATA_CARD.md").read_text(encoding="utf-8")
    assert re.search(r"\| 1 \| 0 \| 0 \| 0 \| credit_card", card)
    assert f"Of {report.pairs} pairs" in card
    assert "| Things to decline | 4 | 0 |" in card


def test_pseudonyms_are_everywhere_and_the_same_in_later_versions():
    dataset = lived_in()
    likeness("kg", "--stats")
    first = export(dataset, pseudonyms=True)
    add_source(dataset, chat("Aaron: BEN and cleo's van?", "Ada: ask Mia", conversation="Aaron"), "aaron")
    second = export(dataset, pseudonyms=True)
    assert not re.findall(r"(?i)\b(?:ben|cleo|mia|aaron)\b", everything_in(second.path))
    speakers = [
        {line["speaker"] for path in report.path.glob("raw/*") for line in records(path)} for report in (first, second)
    ]
    assert speakers[0] < speakers[1]
    assert (len(speakers[1]), "Ada" in speakers[1]) == (5, True)
    assert not re.findall(r"(?i)\b(?:ben|cleo)\b", (dataset.review / "pseudonyms.json").read_text())


def test_a_name_that_is_also_a_word_is_replaced_only_as_a_name():
    dataset = make_dataset(chat("Will Quill: hi", "Zoë Plumber: hi", "Mum: hi", "王芳: hi", "Ada: hello"))
    with Catalog(dataset) as catalog:
        hide = load_pseudonyms(catalog).text
        unchanged = "Will you ask Mum? I will call a plumber, said Ada Quill."
        assert hide(unchanged) == unchanged
        assert not re.search(r"(?i)will|zo[eë]|plumber|王芳", hide("I saw Will, zoe plumber and Zoë. 我见了王芳。"))
