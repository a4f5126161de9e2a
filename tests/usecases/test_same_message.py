"""The same speaker, time and text in two chats is two messages, and one chat is never stored twice."""

import random
from collections import Counter
from datetime import datetime, timedelta

import pytest

from likeness.core.base.library import create_dataset
from likeness.core.base.progress import finish
from likeness.core.privacy.catalog import Catalog
from likeness.core.sources.records import read_messages
from likeness.core.usecases.ingest import ingest
from support.command import likeness
from support.datasets import add_source
from support.reading import opened, read, save

START = datetime(2024, 3, 14, 8)
GREETING = "Happy new year to you"
FRIENDS = ("Ben", "Cy", "+44 7700 900123")


def export(folder, said, form="whatsapp", name="chat"):
    """`said` holds minutes, speakers and texts."""
    rows = [(START + timedelta(minutes=minute), speaker, text) for minute, speaker, text in said]
    if form == "csv":
        return save(folder, {f"{name}.csv": "time,speaker,text\n" + "".join(f"{t},{s},{x}\n" for t, s, x in rows)})
    return save(folder, {f"{name}.txt": "".join(f"[{t:%d/%m/%Y, %H:%M:%S}] {s}: {x}\n" for t, s, x in rows)})


def add(dataset, path):
    with opened(path) as reading:
        return finish(ingest(dataset, reading, frozenset({"Ada", "Me"})))


def stored(dataset):
    """By id. The catalog would hide a message that the files hold twice."""
    messages = [message for path in dataset.sources.glob("*.jsonl") for _, message in read_messages(dataset, path)]
    assert len({message.id for message in messages}) == len(messages)
    return {message.id: (message.timestamp, message.speaker, message.content) for message in messages}


def greetings(dataset):
    with Catalog(dataset) as catalog:
        return {message.source_file: message.id for message in catalog.messages() if message.content == GREETING}


def greeted(folder, friend, form="whatsapp"):
    return export(folder, [(0, "Ada", GREETING), (1, friend, "Thanks"), (2, "Ada", f"Hugs, {friend}")], form, friend)


@pytest.fixture
def ada():
    return create_dataset("ada", "Ada")


def invented_chats(rng):
    """Each friend speaks in every stretch of their chat. Ada sends some things to several, and some twice."""
    chats = {friend: [] for friend in FRIENDS}
    for minute in range(0, 120, 10):
        to_several = rng.sample(FRIENDS, rng.choice([0, 2, 3]) if minute else 3)
        for friend, said in chats.items():
            said += [(minute, "Ada", rng.choice([GREETING, "ok"]))] * rng.choice([1, 1, 2]) * (friend in to_several)
            said.append((minute + rng.randrange(1, 4), friend, rng.choice(["ok", f"news {rng.random():.4f}"])))
            said.append((minute + 5, "Ada", f"answer {rng.random():.4f}"))
    return chats


@pytest.mark.parametrize("seed", [5, 8, 19])
def test_any_series_of_imports_stores_each_message_of_each_chat_once_and_changes_no_id(ada, tmp_path, seed):
    rng = random.Random(seed)
    chats, given, before = invented_chats(rng), set(), {}
    for step in range(5):
        for number, friend in enumerate(rng.choices(FRIENDS, k=rng.randint(1, 3))):
            first = rng.choice([0, 0, rng.randrange(0, 60, 10)])
            window = range(first, rng.randrange(80, 130, 10))
            shown = [(friend, n, said) for n, said in enumerate(chats[friend]) if said[0] in window]
            export(tmp_path / str(step), [said for *_, said in shown], rng.choice(["whatsapp", "csv"]), f"{number}")
            given.update(shown)
        report = add(ada, tmp_path / str(step))
        now = stored(ada)
        expected = Counter(((START + timedelta(minutes=said[0])).isoformat(), *said[1:]) for *_, said in given)
        assert Counter(now.values()) == expected
        assert before.items() <= now.items()
        assert report.messages == len(now) - len(before)
        before = now


@pytest.mark.parametrize("form", ["whatsapp", "csv"])
def test_a_greeting_to_two_friends_is_two_messages_together_or_apart(ada, tmp_path, form):
    paths = [greeted(tmp_path / "in", friend, form) for friend in ("Ben", "Cy")]
    assert [add(ada, path).messages for path in (*paths, *paths, tmp_path / "in")] == [3, 3, 0, 0, 0]
    assert add(create_dataset("other", "Ada"), tmp_path / "in").messages == 6


def test_chats_in_which_nobody_answered_are_told_apart_by_their_titles(ada, tmp_path):
    for chat, name in enumerate(["Ben", "Cy", "Ben"], 2):
        message = {"id": 1, "type": "message", "date": "2024-01-01T00:00:00", "from": "Ada", "from_id": "user1"}
        thread = {"name": name, "type": "personal_chat", "id": len(name), "messages": [message | {"text": GREETING}]}
        add(ada, save(tmp_path / str(chat), {"result.json": thread}))
    assert len(stored(ada)) == 2


def test_a_greeting_to_a_crowd_is_known_again_in_exports_that_begin_with_it(ada, tmp_path):
    for friend in (f"Friend {letter}" for letter in "ABCDEFGHIJKL"):
        said = [(0, friend, f"{friend} here"), (1, "Ada", GREETING), (2, friend, "Thanks")]
        export(tmp_path / "whole", said, name=friend)
        export(tmp_path / "cut", said[1:], name=friend[::-1])
    assert [add(ada, tmp_path / folder).messages for folder in ("whole", "cut")] == [36, 0]


def test_a_dataset_that_lost_the_second_gains_it_and_nothing_else(ada, tmp_path):
    ben, cy = (greeted(tmp_path / "in", friend) for friend in ("Ben", "Cy"))
    add_source(ada, read(ben, "Ada"), "ben")
    add_source(ada, read(cy, "Ada")[1:], "cy")
    before = stored(ada)
    assert [add(ada, path).messages for path in (ben, cy, cy, tmp_path / "in")] == [0, 1, 0, 0]
    assert before.items() < stored(ada).items()
    assert len(likeness("source", "list", "--json").json["sources"]) == 2


def test_a_renamed_friend_and_a_forked_session_do_not_double_the_personas_words(ada, tmp_path):
    for friend in ("Ben", "Benjamin"):
        add(ada, export(tmp_path, [(n, friend if n % 2 else "Ada", f"line {n}") for n in range(6)]))
    for session in "ab":
        texts = ["Draw the coast", "Drawn.", *(f"{session} {n}" for n in range(9))]
        turns = [
            {"type": "user" if n % 2 == 0 else "assistant", "time": {"created": 1.7e12 + n * 1000}, "text": text}
            for n, text in enumerate(texts)
        ]
        add(ada, save(tmp_path, {"s.json": {"info": {"id": f"ses_{session}"}, "messages": turns}}))
    assert set(Counter(stored(ada).values()).values()) == {1}


@pytest.mark.parametrize("gone", ["Ben.txt", "Cy.txt"])
def test_a_forgotten_one_stays_out_and_the_other_stays_in(ada, tmp_path, gone):
    paths = [greeted(tmp_path / "in", friend) for friend in ("Ben", "Cy")]
    for path in paths:
        add(ada, path)
    left = greetings(ada)
    likeness("forget", "--message", left.pop(gone), "--yes")
    greeted(tmp_path / "in", "Al")
    for path in (tmp_path / "in", *paths):
        add(ada, path)
    assert greetings(ada) == left


def test_removing_the_first_source_neither_doubles_the_second_nor_brings_it_back(ada, tmp_path):
    ben, cy = (greeted(tmp_path, friend) for friend in ("Ben", "Cy"))
    add(ada, ben), add(ada, cy)
    likeness("source", "remove", "ben", "--yes")
    assert add(ada, cy).messages == 0
    likeness("forget", "--message", greetings(ada)["Cy.txt"], "--yes")
    assert add(ada, cy).forgotten == 1


def test_a_lost_file_is_refilled_with_the_id_that_its_greeting_had(ada, tmp_path):
    ben, cy = (greeted(tmp_path, friend) for friend in ("Ben", "Cy"))
    add(ada, ben), add(ada, cy)
    before = stored(ada)
    next(ada.sources.glob("cy-*.jsonl")).unlink()
    assert add(ada, cy).messages == 3
    assert stored(ada) == before
