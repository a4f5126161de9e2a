"""The reading with no model, on chats as people write them. Only plain messages are expected to be kept."""

import shutil
from types import SimpleNamespace

import pytest

from likeness.core.base.progress import finish
from likeness.core.base.settings import Settings
from likeness.core.embedding import encoder, models
from likeness.core.facts import upkeep
from likeness.core.facts.current import load_facts
from likeness.core.facts.kinds import KINDS
from likeness.core.facts.selector import judging, reading
from likeness.core.facts.selector.selecting import reader_for
from likeness.core.facts.selector.ties import _role_of
from likeness.core.privacy.catalog import Catalog
from likeness.core.wiki.build.builder import build_wiki
from support.command import likeness
from support.crashes import Killed, dying_at
from support.datasets import add_source, chat, make_dataset, sync
from support.graphs import graph_from, stored_graph, told, updated_graph
from support.wikis import snapshot

SITTINGS = (
    ("Joss: you about sat?", "Ada: cant, my brother callum is staying with us", "Joss: no worries"),
    ("Ada: my dog pickle ate half a sock again", "Joss: oh no", "Ada: hes fine, very pleased with himself"),
    (
        *("Ada: my sister is coming to stay next week", "Joss: oh nice", "Ada: havent seen her since easter"),
        *("Joss: whats her name again", "Ada: shes called freya", "Joss: thats it"),
    ),
    ("Joss: who was that on the phone", "Ada: my best friend Temilola, known her since school"),
    ("Joss: plans tonight?", "Ada: my friend Temi is cooking for me", "Joss: lucky"),
    ("Joss: remind me what you do for work?", "Ada: im a midwife", "Joss: ah thats right"),
    ("Ada: should i move to glasgow?", "Joss: lol no"),
    ("Ada: i wish i lived in lisbon", "Joss: dont we all"),
    ("Ada: is your boss still called nigel?", "Joss: sadly"),
    ("Joss: the mice are back", "Ada: thats it im quitting to become a pirate lol", "Joss: arr"),
    ("Ada: your cousin dominic is so funny", "Joss: he thinks so too"),
    ("Ada: running late, be there in 5", "Joss: ok", "Joss: i work as a roofer these days"),
)


def messages(sittings=SITTINGS):
    """A day apart, so that none is read as the answer to another."""
    return [m for day, lines in enumerate(sittings, 1) for m in chat(*lines, start=f"2024-03-{day:02}T18:00:00")]


def read(dataset):
    with Catalog(dataset) as catalog:
        return finish(reading.select(catalog, Settings()))


def kept(dataset):
    return {fact.said: fact for fact in load_facts(dataset).facts if fact.kind in KINDS}


def outcome(dataset):
    graph = stored_graph(dataset)
    return sorted(kept(dataset)), sorted((r.sentence, len(r.citations)) for r in graph.relations())


@pytest.fixture(scope="module")
def ada():
    dataset = make_dataset(messages(), slug="selected", name="Ada")
    read(dataset)
    return dataset


@pytest.fixture(scope="module")
def graph(ada):
    return stored_graph(ada)


@pytest.fixture
def judged_lines(monkeypatch):
    """Every line that the selector is shown from now on."""
    seen, judge = [], judging.Judge.judge
    monkeypatch.setattr(judging.Judge, "judge", lambda self, lines: (seen.extend(lines), judge(self, lines))[1])
    return seen


def test_names_in_lower_case_are_people_and_pets(graph):
    assert told(graph) >= {"Callum is Ada's brother", "Pickle is Ada's dog"}
    assert (graph.entity("callum").type, graph.entity("pickle").type) == ("person", "pet")


def test_a_nickname_is_the_same_person(graph):
    friend = graph.entity("Temi", exactly=True)
    assert (friend.name, friend.aliases) == ("Temilola", ("Temi",))
    assert [(r.type, len(r.citations)) for r in graph.relations(friend)] == [("friend_of", 2)]


def test_my_sister_is_tied_to_a_name_three_messages_later():
    talk = (*SITTINGS[2][:3], "Ada: freya wants to see the coast")
    assert told(graph_from(chat(*talk))) == {"Freya is Ada's sister"}


def test_my_sister_is_tied_to_a_name_that_is_asked_for(graph):
    assert "Freya is Ada's sister" in told(graph)


@pytest.mark.parametrize("name", ["Glasgow", "Lisbon", "Nigel", "Dominic"])
def test_a_question_a_wish_and_someone_elses_relative_give_no_relation(graph, name):
    assert graph.find(name) is None


def test_the_relative_of_a_relative_is_not_the_writers_own():
    graph = graph_from(chat("Ada: my friend Priya's brother Anil is a pilot"))
    assert "Priya is Ada's friend" in told(graph)
    assert not [sentence for sentence in told(graph) if "brother" in sentence]


def test_a_longer_name_is_no_fuller_form_of_one_that_is_whole():
    graph = graph_from(chat("Ada: my friend Robert is a baker", "Ada: my friend Robertson sails a lot"))
    assert told(graph) == {"Robert is Ada's friend", "Robertson is Ada's friend"}


def test_a_pursuit_that_is_denied_is_not_named_as_one():
    dataset = make_dataset(chat("Ada: i love pottery, been doing it for years, but ive never tried surfing"))
    read(dataset)
    assert [name.text for fact in kept(dataset).values() for name in fact.names] == ["pottery"]


@pytest.mark.parametrize(
    ("text", "since"),
    [
        ("handed in my notice, new job at the hospital from 6th may", "2024-05-06"),
        ("handed in my notice in january, new job at the hospital now", "2024-01"),
        ("quit the bank in may 2023, new job at the hospital now", "2023-05"),
    ],
)
def test_a_change_with_no_year_is_near_its_telling(text, since):
    dataset = make_dataset(chat(f"Ada: {text}"))
    read(dataset)
    assert [(fact.is_change, fact.since) for fact in kept(dataset).values()] == [(True, since)]


def test_a_short_reply_is_kept_with_what_it_answers(ada):
    fact = kept(ada)["im a midwife"]
    assert fact.kind == "work"
    assert [(cited.speaker, cited.quote) for cited in fact.context] == [("Joss", "remind me what you do for work?")]


@pytest.mark.parametrize("words", ["pirate", "be there in 5", "roofer", "should i move"])
def test_a_joke_small_talk_a_question_and_anothers_life_are_not_kept(ada, words):
    assert [said for said in kept(ada) if words in said] == []


@pytest.mark.parametrize(
    ("text", "reader"),
    [
        ("My sister Mia is a vet in York", "english"),
        ("My brother Tom moved to Bristol last week.", "english"),
        ("Meine Schwester arbeitet seit drei Jahren als Tierärztin in Bremen", "multilingual"),
    ],
)
def test_even_one_line_is_read_in_its_own_language(text, reader):
    assert reader_for([text]) == reader


@pytest.mark.parametrize(
    ("text", "role"),
    [("meine beste Freundin", "friend"), ("mit einem Freund", "friend"), ("meine Freundin", "partner")],
)
def test_a_best_friend_is_no_partner(text, role):
    before, _, word = text.rpartition(" ")
    assert _role_of(SimpleNamespace(words_before=f"{before} ", text=word)) == (role, 1)


def test_a_second_build_reads_nothing_and_a_later_one_only_what_is_new(judged_lines):
    dataset = make_dataset(messages(), name="Ada")
    finish(build_wiki(dataset, Settings()))
    assert len(judged_lines) == len(messages())
    judged_lines.clear()
    assert (finish(build_wiki(dataset, Settings())).revision, judged_lines) == (None, [])
    add_source(dataset, chat("Ada: my dad arthur is a joiner", conversation="other"), "later")
    finish(build_wiki(dataset, Settings()))
    assert [line.text for line in judged_lines] == ["my dad arthur is a joiner"]
    assert "Arthur is Ada's father" in told(stored_graph(dataset))


def test_reading_in_two_imports_equals_reading_everything_again(ada):
    everything = messages()
    dataset, cut = make_dataset(name="Ada"), len(messages(SITTINGS[:4]))
    for label, part in (("first", everything[:cut]), ("second", everything[cut:])):
        add_source(dataset, part, label)
        assert read(dataset) == len(part)
    assert outcome(dataset)[0] == outcome(ada)[0]
    in_steps = told(stored_graph(dataset))
    shutil.rmtree(dataset.palace)
    sync(dataset)
    assert told(updated_graph(dataset)) == in_steps == told(stored_graph(ada))


def test_a_reading_that_is_stopped_or_killed_goes_on_to_the_same_result(monkeypatch):
    monkeypatch.setattr(reading, "MESSAGES_A_STEP", 12)
    unbroken, stopped, killed = (make_dataset(messages(), slug=slug, name="Ada") for slug in ("a", "b", "c"))
    read(unbroken)

    with Catalog(stopped) as catalog:
        work = reading.select(catalog, Settings())
        next(progress for progress in work if progress.stage == reading.STAGE and progress.done)
        work.close()
        assert upkeep.unread(catalog) == len(messages()) - 12
    assert read(stopped) == len(messages()) - 12

    # The first dies with a step's facts stored and not yet counted as read; the others, a write later each.
    for writes in (3, 2, 1):
        with pytest.raises(Killed), dying_at(writes, of=lambda path: "facts" in path.parts):
            read(killed)
    read(killed)
    assert outcome(stopped) == outcome(killed) == outcome(unbroken)


def test_without_the_encoder_a_build_says_one_sentence_and_changes_no_file(monkeypatch):
    def unavailable(repository, name):
        raise models.ModelUnavailable(repository)

    dataset = make_dataset(messages(), name="Ada")
    likeness("stats")
    before = snapshot(dataset.path)
    with monkeypatch.context() as patch:
        patch.setattr(encoder, "_encoders", {})
        patch.setattr(encoder, "model_file", unavailable)
        said, report = likeness("wiki", "build").out, likeness("wiki", "build", "--json").json
    assert report["warning"] == (
        f"The model {encoder.ONNX_REPOSITORY} cannot be downloaded or loaded, and messages cannot be read without it. "
        "Check the connection."
    )
    assert report["reading"]["left"] == len(messages())
    assert said.startswith(
        f"No page changed.\nRead 0 of {len(messages())} messages with no model.\n{report['warning']}"
    )
    assert snapshot(dataset.path) == before
    assert likeness("wiki", "build", "--json").json["added"] > 0
