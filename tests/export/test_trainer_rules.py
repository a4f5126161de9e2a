"""Exports as their consumers read them."""

import hashlib
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from likeness.core.base.library import delete_dataset
from likeness.core.export.history import read_pairs
from likeness.core.language.words import words
from support.datasets import add_source, chat, make_dataset
from support.exports import CARD, days_of_talk, everything_in, export, lived_in, records, trainer_samples

QUOTED_LATE = "I moved to Bristol in the spring and I live above a violin workshop"


def with_traps():
    """Late replies that an earlier prompt, an earlier reply and the wiki also hold."""
    dataset = lived_in()
    early = [
        "Ben: you wrote THE FERRY LEAVES AT NOON ON SUNDAYS, remember",
        "Ada: yes, and as I said the kettle is older than the house, which matters",
    ]
    late = [
        "Dov: when does it go",
        "Ada: the ferry leaves at noon on sundays",
        "Dov: how old is it",
        "Ada: The kettle is older than the house",
        "Dov: where are you now",
        f"Ada: {QUOTED_LATE}",
    ]
    add_source(dataset, chat(*early, start="2023-01-01T10:00:00", conversation="early"), "early")
    add_source(dataset, chat(*late, start="2025-01-01T10:00:00", conversation="late"), "late")
    return dataset


def assert_no_reply_is_given_away(replies, training_texts):
    trained = [" ".join(words(text)) for text in training_texts]
    telling = [reply for reply in replies if len(reply.split()) >= 5]
    assert not [reply for reply in telling if any(" ".join(words(reply)) in text for text in trained)]
    return telling


def examples(path):
    """Each example as (system prompt, [prompt, reply, ...]), once it has passed its format's rules."""
    found = []
    for record in records(path):
        if "messages" in record:
            assert list(record) == ["messages"]
            assert all(set(turn) == {"role", "content"} for turn in record["messages"])
            system, *turns = record["messages"]
            assert [system["role"], *(turn["role"] for turn in turns)] == ["system"] + ["user", "assistant"] * (
                len(turns) // 2
            )
            found.append((system["content"], [turn["content"] for turn in turns]))
        elif "conversations" in record:
            turns = record["conversations"]
            assert [turn["from"] for turn in turns] == ["human", "gpt"] * (len(turns) // 2)
            found.append((record["system"], [turn["value"] for turn in turns]))
        else:
            assert record["input"] == ""
            found.append((record["system"], [record["instruction"], record["output"]]))
    assert all(turns and all(isinstance(text, str) and text.strip() for text in turns) for _, turns in found)
    return found


def test_the_trainer_pairs_nothing_across_a_border_and_evaluates_on_unseen_replies():
    report = export(with_traps(), raw="dialogue")
    system, train, held = trainer_samples(report.path)
    assert system.startswith("I am Ada Quill.")
    days = [(re.findall(r"day\d+", prompt), re.findall(r"day\d+", reply)) for prompt, reply in train + held]
    assert sum(bool(asked) for asked, _ in days) > 40
    assert all(asked == answered for asked, answered in days)
    assert not any("unanswered" in prompt for prompt, _ in train + held)
    training_texts = [system, *(text for sample in train for text in sample)]
    assert len(assert_no_reply_is_given_away([reply for _, reply in held], training_texts)) >= 5
    assert all(re.search(r"day2[0-3]", prompt) or prompt == "where are you now" for prompt, _ in held)


@pytest.mark.parametrize(("name", "suffix"), [("openai", ".jsonl"), ("sharegpt", ".json"), ("alpaca", ".json")])
def test_each_format_follows_its_rules_and_shares_no_reply(name, suffix):
    dataset = with_traps()
    report = export(dataset, format=name)
    train, held = (examples(report.path / f"{part}{suffix}") for part in ("train", "eval"))
    replies = [reply for _, turns in held for reply in turns[1::2]]
    assert (
        len(assert_no_reply_is_given_away(replies, [text for system, turns in train for text in (system, *turns)])) >= 5
    )
    assert all(len(set(re.findall(r"day\d+", " ".join(turns)))) <= 1 for _, turns in train + held)
    assert max(len(turns) for _, turns in train) > 2 or name == "alpaca"
    cited = {id_ for pair in read_pairs(dataset) if pair.kind == "fact" for id_ in pair.message_ids}
    spoken = [pair for pair in read_pairs(dataset) if pair.kind == "reply" and cited.isdisjoint(pair.message_ids)]
    assert any("Bristol" in turns[1] for _, turns in train), "the latest fact is taught"
    assert max(p.time for p in spoken if p.split == "train") < min(p.time for p in spoken if p.split == "eval")
    assert CARD not in everything_in(report.path)
    if name != "openai":
        listed = records(report.path / "dataset_info.json")
        assert listed["likeness_train"]["formatting"] == name
        assert set(listed["likeness_eval"]["columns"].values()) == set(records(report.path / "eval.json")[0])


def test_holding_out_nothing_trains_on_everything():
    report = export(with_traps(), format="openai", eval_share=0)
    assert not (report.path / "eval.jsonl").exists()
    assert QUOTED_LATE in (report.path / "train.jsonl").read_text(encoding="utf-8")


SAYINGS = st.lists(st.sampled_from(["red", "kite", "over", "the", "weir", "OK!"]), min_size=1, max_size=7).map(" ".join)


@settings(max_examples=12)
@given(st.lists(st.tuples(SAYINGS, SAYINGS, st.booleans()), min_size=12, max_size=40))
def test_no_chat_gives_an_evaluation_reply_away(exchanges):
    messages, day = [], 1
    for number, (prompt, reply, is_next_day) in enumerate([("what news", "a first reply to keep", False), *exchanges]):
        day += is_next_day
        start = f"2024-{1 + day // 28:02}-{1 + day % 28:02}T09:{number:02}:00"
        messages += [*chat(f"Ben: {prompt}", start=start), *chat(f"Ada: {reply}", start=start[:-2] + "30")]
    dataset = make_dataset(messages)
    try:
        report = export(dataset, raw="dialogue")
        system, train, held = trainer_samples(report.path)
        if len(held) <= report.held_out:
            assert_no_reply_is_given_away([reply for _, reply in held], [system, *(t for pair in train for t in pair)])
        else:
            assert any("too few" in line for line in report.notes)
    finally:
        delete_dataset(dataset)


def test_the_default_export_has_the_layout_of_persona_knowledge():
    dataset = lived_in()
    report = export(dataset)
    metadata, turns = records(report.path / "metadata.json"), records(report.path / "conversations.jsonl")
    raw = [line for name in metadata["raw_files"] for line in records(report.path / "raw" / name)]
    stored = [line for path in sorted(dataset.sources.glob("*.jsonl")) for line in records(path)]
    assert raw == [line | {"content": line["content"].replace(CARD, "[CREDIT_CARD]")} for line in stored]
    digest = hashlib.sha256((report.path / "conversations.jsonl").read_bytes()).hexdigest()[:16]
    assert metadata["export_hash"] == report.export_hash == f"sha256:{digest}"
    assert (metadata["distilled_turns"], metadata["total_estimated_turns"]) == (len(turns), len(turns) + len(raw))
    assert [turn["role"] for turn in turns] == ["user", "assistant"] * report.pairs
    assert not {turn["content"] for turn in turns[1::2]} & {line["content"] for line in raw}
    assert len({turn["content"] for turn in turns[::2]}) == report.pairs
    assert not re.search(r"\[L\d|\[\[|\[\^", everything_in(report.path))
    assert report.pending_flags_masked == 1
    assert report.trainer_command.endswith(f"--source {report.path} --probes {report.path / 'probes.json'}")


def test_probes_ask_for_short_words_from_cited_facts():
    probes = records(export(lived_in()).path / "probes.json")
    assert (probes["version"], probes["probes"][0]["keywords"]) == ("1", ["Ada Quill", "Ada"])
    asked = {probe["question"]: probe["keywords"] for probe in probes["probes"]}
    assert asked["Who is Mia?"] == ["sister"]
    assert "cartographer" in asked["Where do you work these days?"]
    assert not any(word.lower() in question.lower() for question, keywords in asked.items() for word in keywords)


def test_wiki_only_keeps_an_empty_raw_folder():
    report = export(lived_in(), wiki_only=True)
    assert list((report.path / "raw").iterdir()) == []
    assert "unanswered" not in everything_in(report.path)


def test_the_search_for_unseen_replies_goes_on_past_its_first_window(monkeypatch):
    monkeypatch.setattr("likeness.core.export.split.SMALLEST_WINDOW", 1)
    echoes = [
        message
        for day in range(1, 7)
        for message in chat(f"Ben: echo{day} ready?", "Ada: on my way", start=f"2024-05-{day:02}T09:00:00")
    ]
    report = export(make_dataset([*days_of_talk(8), *echoes]), format="alpaca")
    held = [pair["output"] for pair in records(report.path / "eval.json")]
    assert held
    assert all(answer.startswith("day") for answer in held)
