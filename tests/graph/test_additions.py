"""Facts and relations that the user adds."""

import pytest

from likeness.core.base.errors import BadInput, NotFound
from likeness.core.base.progress import finish
from likeness.core.base.settings import Settings
from likeness.core.graph.edits import corrections_path
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.outgoing import OutgoingCatalog
from likeness.core.usecases.forget import carry_out, prepare_to_forget
from likeness.core.usecases.forget_plan import Target
from likeness.core.usecases.graph_additions import (
    NewFact,
    NewRelation,
    add_fact,
    add_relation,
    find_added,
    list_added,
    propose_fact,
)
from likeness.core.usecases.graph_corrections import delete_from_graph, rename_entity, undo_correction
from likeness.core.usecases.graph_queries import read_graph, shared_graph
from likeness.core.usecases.stores import rebuild_stores
from likeness.core.usecases.wiki_claims import list_claims, reject_claims
from likeness.core.usecases.wiki_history import describe_revision, plan_undo, undo_revision
from likeness.core.usecases.wiki_pages import create_page, delete_page
from support.command import likeness
from support.datasets import add_source, note
from support.exports import everything_in, export
from support.graphs import ME, add_told, says, tie, told, told_dataset
from support.journeys import files_holding, message_id
from support.model_server import ModelServer
from support.stores import build
from support.strong_model import StrongModel, build_with, fact
from support.topics import judge

LINES = (
    says("Ben: you were always the best at chess"),
    says("Ada: I live in Leeds, above a bakery", tie(ME, "lives_in", "Leeds"), kind="home"),
    says("Ada: I keep bees on the Quorndon allotment"),
    says("Ada: my brother Tom mends clocks", tie("Tom", "brother"), kind="people"),
    says("Ada: my cat is on the keyboard", tie(None, "cat")),
)


@pytest.fixture
def ada():
    build(dataset := told_dataset(*LINES))
    return dataset


def bees(dataset, text="Ada keeps bees at Quorndon.", **more):
    return add_fact(dataset, NewFact(text, "interest", message=message_id(dataset, "bees"), **more))


def own_lines(dataset):
    return {(claim.page, claim.text) for claim in list_claims(dataset) if claim.author == "user"}


def test_what_is_added_shows_at_once_outlasts_every_rebuild_and_can_be_undone(ada):
    first = bees(ada)
    add_fact(ada, NewFact("Ada can juggle.", "self"))
    add_relation(ada, NewRelation("Mia", "sister"))
    add_relation(ada, NewRelation("Mia", "lives in", "York"))
    lines = own_lines(ada)
    assert lines >= {
        ("interests", "Ada keeps bees at Quorndon."),
        ("identity", "Ada can juggle."),
        ("relationships", "Mia is Ada's sister."),
        ("people/mia", "Mia is Ada's sister."),
        ("places/york", "Mia lives in York."),
    }
    assert {claim.status for claim in list_claims(ada) if claim.author == "user"} == {"accepted"}

    add_told(ada, says("Ada: my friend Zed is here", tie("Zed", "friend")))
    with ModelServer(StrongModel([fact("keep bees", "Ada has an allotment.", "habit")])) as server:
        build_with(ada, server, reread=True)
    assert not any("juggle" in str(request) for request in server.requests)
    finish(rebuild_stores(ada))
    build(ada)
    assert own_lines(ada) == lines
    assert told(read_graph(ada)) >= {"Mia is Ada's sister", "Mia lives in York"}
    exported = everything_in(export(ada).path)
    assert all(words in exported for words in ("I keep bees at Quorndon", "I can juggle", "is my sister"))

    undo_correction(ada, first.number)
    for _ in range(3):
        undo_correction(ada)
    assert own_lines(ada) == set()
    assert not (ada.wiki / "people" / "mia.md").exists()
    assert read_graph(ada).find("Mia") is None


def test_the_wikis_undo_takes_back_an_addition_for_good_and_then_goes_on_to_earlier_changes(ada):
    def undo_last():
        last = describe_revision(ada, plan_undo(ada, by_hand=True))
        undo_revision(ada, last.revision.number)
        return last.what

    built = plan_undo(ada)
    reject_claims(ada, [claim.id for claim in list_claims(ada, "identity")][:1])
    add_relation(ada, NewRelation("Mia", "sister"))
    bees(ada)
    undo_correction(ada)
    assert plan_undo(ada) == built, "An addition is no update from the messages."
    assert undo_last() == "Added: Mia is Ada's sister"
    assert undo_last().startswith("Rejected 1 claim")
    build(ada)
    assert (own_lines(ada), list_added(ada)) == (set(), [])


def test_a_wiki_that_is_behind_takes_the_addition_and_nothing_else():
    dataset = told_dataset(*LINES)
    bees(dataset)
    assert {claim.text for claim in list_claims(dataset)} == {"Ada keeps bees at Quorndon."}
    export(dataset)
    assert any("above a bakery" in claim.text for claim in list_claims(dataset)), "The export builds the rest."


def test_only_the_personas_own_words_are_proposed_and_kept_as_a_quote(ada):
    for words in ("bees", "chess"):
        add_fact(ada, finish(propose_fact(ada, Settings(), message_id(ada, words)[:8])).fact)
    made = {claim.level: claim for claim in list_claims(ada) if claim.author == "user" and claim.page != "overview"}
    assert made["L1"].quote == "I keep bees on the Quorndon allotment"
    assert (made["L2"].text, made["L2"].quote) == ("Ben told Ada: “you were always the best at chess”", "")
    assert made["L2"].citations[0].speaker == "Ben"


def test_a_private_kind_is_proposed_for_a_disclosure_and_not_for_small_talk():
    lines = ("I was diagnosed with asthma last year", "that will be 4 quid please", "my feet are killing me lol")
    dataset = told_dataset(*(says(f"Ada: {line}", day=f"2024-03-1{n}") for n, line in enumerate(lines)))
    kinds = [finish(propose_fact(dataset, Settings(), message_id(dataset, line))).fact.kind for line in lines]
    assert [kind in ("health", "money") for kind in kinds] == [True, False, False]


def test_a_fact_goes_on_the_chosen_page_and_outlasts_it(ada):
    create_page(ada, "garden")
    bees(ada, page="garden")
    assert ("garden", "Ada keeps bees at Quorndon.") in own_lines(ada)
    delete_page(ada, "garden")
    build(ada)
    assert ("interests", "Ada keeps bees at Quorndon.") in own_lines(ada)


def test_the_users_word_goes_before_what_they_rejected_or_deleted_and_can_be_rejected_too(ada):
    reject_claims(ada, [claim.id for claim in list_claims(ada) if "bakery" in claim.text][:1])
    delete_from_graph(ada, "Tom")
    add_fact(ada, NewFact("I live in Leeds, above a bakery", "home", message=message_id(ada, "bakery")))
    add_relation(ada, NewRelation("Tom", "cousin"))
    rename_entity(ada, "Tom", "Thomas")
    assert own_lines(ada) >= {
        ("identity", '"I live in Leeds, above a bakery"'),
        ("relationships", "Thomas is Ada's cousin."),
    }
    assert told(read_graph(ada), entity="Thomas") == {"Thomas is Ada's cousin"}
    reject_claims(ada, [claim.id for claim in list_claims(ada) if claim.page == "people/thomas"])
    build(ada)
    assert read_graph(ada).find("Thomas") is None
    assert [own.fact.said for own in list_added(ada)] == ["I live in Leeds, above a bakery"]


def test_a_new_home_ends_the_old_one_a_former_one_does_not_and_a_name_goes_to_the_unnamed(ada):
    add_relation(ada, NewRelation("me", "lives_in", "Hull", is_over=True))
    add_relation(ada, NewRelation("Biscuit", "kitten"))
    assert told(read_graph(ada)) == {
        "Ada lives in Leeds",
        "Ada lived in Hull",
        "Biscuit is Ada's cat",
        "Tom is Ada's brother",
    }
    add_relation(ada, NewRelation("me", "lives_in", "Whitby", since="2025-02"))
    assert told(read_graph(ada)) >= {"Ada lived in Leeds", "Ada lives in Whitby"}
    overview = [claim.text for claim in list_claims(ada) if claim.page == "overview"]
    assert "Ada lives in Whitby." in overview
    assert not any("Leeds" in text for text in overview)


def test_it_is_withheld_with_its_message(ada):
    bees(ada)
    add_relation(ada, NewRelation("Thessaly", "friend", message=message_id(ada, "bees")))
    judge(ada, health="bees")
    assert read_graph(ada).find("Thessaly")
    assert finish(shared_graph(ada)).find("Thessaly") is None
    with Catalog(ada) as own, OutgoingCatalog(ada) as others:
        assert (len(find_added(own, "bees")), find_added(others, "bees")) == (1, [])
    exported = everything_in(export(ada).path).lower()
    assert "leeds" in exported
    assert not any(word in exported for word in ("quorndon", "thessaly"))


def test_it_passes_the_gate_and_takes_on_a_later_mask(ada):
    add_fact(ada, NewFact("Ada answers on 07700 900123.", "self"))
    bees(ada)
    likeness("pii", "flag", message_id(ada, "bees"), "--text", "Quorndon", "--yes")
    first, second = (own.fact for own in list_added(ada))
    assert first.text == "Ada answers on [PHONE]."
    assert second.text == "Ada keeps bees at [REMOVED]."
    assert second.citations[0].quote.startswith("I keep bees on the [")
    assert files_holding(ada.path, "Quorndon", but="sources") == files_holding(ada.path, "900123") == []


def test_forgetting_names_it_first_and_leaves_no_byte(ada):
    bees(ada, "Ada is an apiarist.")
    add_relation(ada, NewRelation("Zephyrin", "friend"))
    add_fact(ada, NewFact("Ada sails with Zephyrin.", "interest"))
    add_relation(ada, NewRelation("Mia", "sister"))
    for target, said in [("Quorndon", "Ada is an apiarist."), ("Zephyrin", "Zephyrin is Ada's friend")]:
        prepared = finish(prepare_to_forget(ada, Target("text", target)))
        assert prepared.consequences.own_facts == [said]
        finish(carry_out(ada, prepared))
    assert [own.fact.said for own in list_added(ada)] == ["Ada sails with [REMOVED].", "Mia is Ada's sister"]
    assert files_holding(ada.path, "apiarist") == files_holding(ada.path, "Zephyrin") == []


def test_of_a_document_it_cites_one_sentence_and_goes_with_its_paragraph_alone(ada):
    filler = "The weather was as it always is at this time of the year. " * 8
    add_source(ada, [note(f"{filler}\n\nI play the zither badly.\n\nI grew up in Hexham.")], "notes")
    diary = message_id(ada, "zither")
    add_fact(ada, NewFact("Ada plays the zither.", "interest", message=diary))
    add_fact(ada, NewFact("Ada grew up in the north.", "origin", message=diary, passage="I grew up in Hexham."))
    finish(carry_out(ada, finish(prepare_to_forget(ada, Target("text", "Hexham")))))
    assert [own.fact.citations[0].quote for own in list_added(ada)] == ["I play the zither badly."]


@pytest.mark.parametrize(
    ("new", "said"),
    [
        (NewFact(" … ", "self"), "cannot be a fact"),
        (NewFact("Ada sings.", "hobby"), "not a kind"),
        (NewFact("Ada sings.", "self", message="ffffffff"), "No message"),
        (NewFact("Ada has asthma.", "health", page="identity"), "health and money"),
        (NewFact("Ada sings.", "self", page="voice"), "holds no facts"),
        (NewRelation("Mia", "nemesis"), "not a relation"),
        (NewRelation("Ada", "sister"), "two different ends"),
        (NewRelation("Leeds", "sister"), "type place"),
        (NewRelation("Mia", "sister", until="2020"), "does not end"),
        (NewRelation("Mia", "friend", since="2021", until="2020"), "before it began"),
    ],
)
def test_what_cannot_be_added_is_refused_with_a_next_step(new, said):
    dataset = told_dataset(*LINES[:2])
    with pytest.raises((BadInput, NotFound), match=said) as refused:
        (add_fact if isinstance(new, NewFact) else add_relation)(dataset, new)
    assert refused.value.hint
    assert not corrections_path(dataset).exists()


def test_the_command_line_adds_lists_and_removes(ada):
    likeness("fact", "add", "--message", message_id(ada, "bees")[:8], "--kind", "interest")
    number = likeness("kg", "add", "Mia", "sister", "--json").json["number"]
    assert "already" in likeness("kg", "add", "mia", "sis", code=1).err
    [relation] = likeness("kg", "--entity", "Mia", "--json").json["relationships"]
    assert (relation["author"], relation["citations"], relation["timestamp"]) == ("user", [], None)
    likeness("fact", "remove", number)
    [left] = likeness("fact", "list", "--json").json["facts"]
    assert (left["text"], left["kind"]) == (left["citations"][0]["quote"], "interest")
    assert "no fact" in likeness("fact", "remove", number, code=1).err
