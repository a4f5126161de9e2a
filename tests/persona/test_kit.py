import re
import tempfile

import faiss
import numpy as np
import pytest

from likeness.core.export import upkeep
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.erasure import Erasure
from likeness.core.usecases.from_folder import PREFIX, throwaway_dataset
from support.command import likeness
from support.exports import CARD, LIFE, everything_in, lived_in, records

OTHERS = [line.removeprefix("Ben: ") for line in LIFE if line.startswith("Ben: ")]


def test_the_system_prompt_has_its_sections_and_every_boundary(kit):
    prompt = (kit / "system-prompt.txt").read_text(encoding="utf-8")
    assert "Ada Quill" in prompt.splitlines()[0]
    assert re.findall("(?m)^## (.+)", prompt) == ["Identity", "Voice", "Values", "Boundaries"]
    assert "Harbour Maps" in prompt
    for rule in ("not the person", "no consciousness", "extrapolate", "medical, legal and crisis"):
        assert rule in prompt.split("## Boundaries")[1]


def test_faiss_reads_the_index_and_row_i_is_line_i(kit):
    index, chunks = faiss.read_index(str(kit / "rag" / "index.faiss")), records(kit / "rag" / "chunks.jsonl")
    about = records(kit / "rag" / "metadata.json")
    assert (index.ntotal, index.d) == (len(chunks), about["dimension"])
    assert [chunk["id"] for chunk in about["chunks"]] == [chunk["id"] for chunk in chunks]
    assert np.allclose(index.reconstruct_n(0, index.ntotal), [chunk["embedding"] for chunk in chunks])
    assert {chunk["date"] for chunk in chunks if "Humber" in chunk["text"]} == {"2023-11-02"}


def test_the_example_in_the_readme_finds_passages_with_the_full_model(kit, monkeypatch, capsys):
    (example,) = re.findall(r"(?s)```python\n(.*?)```", (kit / "rag" / "README.md").read_text(encoding="utf-8"))
    assert "likeness" not in example
    monkeypatch.chdir(kit)
    exec(example.replace("What matters most to you?", "Who plays the cello?"), {})
    assert "My sister Mia" in capsys.readouterr().out.split("\n\n")[0]


def test_the_person_answers_and_the_other_side_only_asks(kit):
    samples, alpaca = records(kit / "voice-samples.jsonl"), records(kit / "fine-tune" / "alpaca-format.json")
    chats = [line["messages"] for line in records(kit / "fine-tune" / "openai-format.jsonl")]
    answers = [turn["content"] for turns in chats for turn in turns if turn["role"] == "assistant"]
    assert answers == [pair["output"] for pair in alpaca]
    assert all(set(pair) == {"instruction", "input", "output"} for pair in alpaca)
    assert ("Where do you work these days?", "talk.jsonl") in [(s["question"], s["source"][-10:]) for s in samples]
    assert not [text for text in [*answers, *(s["answer"] for s in samples)] if any(line in text for line in OTHERS)]


def test_the_test_set_is_the_latest_and_is_not_trained_on(kit):
    held = [item["answer"] for item in records(kit / "test-set.jsonl")]
    taught = [pair["output"] for pair in records(kit / "fine-tune" / "alpaca-format.json")]
    taught += [sample["answer"] for sample in records(kit / "voice-samples.jsonl")]
    assert any("day11" in answer for answer in held)
    assert not [answer for answer in held if any(answer in text for text in taught)]


def test_nothing_private_is_in_a_kit_and_it_verifies(kit):
    assert CARD not in everything_in(kit)
    assert "my card is [" in (kit / "rag" / "chunks.jsonl").read_text(encoding="utf-8")
    assert likeness("export", "verify", "--folder", kit, "--json").json["ok"]


def test_a_dataset_gives_a_kit_as_a_version_that_forgetting_can_find(home):
    dataset = lived_in()
    made = likeness("export", "--format", "persona", "--pseudonyms", "--output", home / "kit", "--json").json
    again = likeness("generate", "--slug", "ada", "--pseudonyms", "--json").json
    assert (made["version"], again["version"]) == ("v1", "v2")
    assert {row["export_hash"] for row in likeness("export", "--list", "--json").json["exports"]} == {
        made["export_hash"]
    }
    (home / "kit" / "rag" / "index.faiss").unlink()
    assert not re.findall(r"(?i)\b(?:ben|cleo)\b", everything_in(home / "kit"))
    with Catalog(dataset) as catalog:
        cited = next(message.id for message in catalog.messages() if "greyhound" in message.content)
    assert upkeep.holding(dataset, Erasure(message_ids=frozenset([cited]))) == ["v1", "v2"]


def test_analyze_gives_the_same_for_a_kit_as_for_its_input(kit, folder):
    found = likeness("analyze", kit, "--json").json
    direct = likeness("analyze", folder, "--name", "Ada Quill", "--json").json
    for measure in ("words", "sentence_lengths", "formality", "humour", "word_variety"):
        assert found[measure] == direct[measure]
    assert "Sentences, by length in words" in likeness("analyze", kit).out


@pytest.mark.xfail(reason="The selector passes over both plain beliefs, or files them under `self`.", strict=False)
def test_analyze_finds_a_stated_belief(kit):
    assert any("I believe" in value["text"] for value in likeness("analyze", kit, "--json").json["values"])


def test_a_wrong_place_is_refused_and_nothing_is_touched(kit, folder, home):
    (home / "mine").mkdir()
    (home / "mine" / "thesis.txt").write_text("years of work")
    assert "thesis.txt" in likeness("generate", folder, "--output", home / "mine", code=1).err
    assert "inside" in likeness("generate", folder, "--output", folder / "kit", code=1).err
    assert "a kit already" in likeness("generate", kit, "--output", home / "other", code=1).err
    likeness("generate", folder, code=2)
    assert (home / "mine" / "thesis.txt").read_text() == "years of work"
    assert not (home / "other").exists()


def test_a_throwaway_dataset_goes_and_so_does_what_a_killed_run_left(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    (tmp_path / f"{PREFIX}killed" / "persona").mkdir(parents=True)
    with throwaway_dataset() as first, throwaway_dataset() as second:
        assert sorted(tmp_path.iterdir()) == sorted([first.path.parent, second.path.parent])
    assert list(tmp_path.iterdir()) == []
