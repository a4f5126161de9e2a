"""The list of people, the merges that it suggests, and where a merge holds."""

import pytest

from likeness.core.base.progress import finish
from likeness.core.base.settings import Settings
from likeness.core.facts.fact import ALIAS
from likeness.core.privacy.catalog import Catalog
from likeness.core.search.results import Filters
from likeness.core.usecases.forget import carry_out, prepare_to_forget
from likeness.core.usecases.forget_plan import Target
from likeness.core.usecases.graph_corrections import keep_apart, merge_entities, undo_correction
from likeness.core.usecases.people import list_people
from likeness.core.usecases.search import open_search
from likeness.core.usecases.source_contents import messages_around
from likeness.core.usecases.wiki_claims import list_claims, reject_claims
from likeness.core.usecases.wiki_pages import create_page, page_for_name
from likeness.core.wiki.build.known_subject import start_with_what_is_known
from likeness.core.wiki.history import editing
from likeness.core.wiki.templates import page_for
from likeness.core.wiki.wiki import persona_wiki
from support.command import likeness
from support.datasets import add_source, chat
from support.exports import everything_in, export, records
from support.graphs import graph_from, says, tie, told, told_dataset, told_graph
from support.journeys import files_holding, message_id, visible
from support.stores import build

NUMBER = "+44 7700 900123"


def with_chats(*chats, rows=()):
    dataset = told_dataset(says("Ada: good morning to you all"), *rows)
    for number, lines in enumerate(chats):
        add_source(dataset, chat(*lines, conversation=f"chat-{number}"), f"source-{number}")
    return dataset


def suggested(dataset):
    return {(own.name, own.into): own.reason for own in list_people(dataset).suggestions}


def speaking_of(*ties):
    return [says(f"Ada: here is news, part {number}", own, kind="people") for number, own in enumerate(ties)]


@pytest.fixture
def sisters():
    """One sister under three names: spoken of, writing under her name, and writing from a number."""
    return with_chats(
        [f"Imogen Quill: my new number is {NUMBER}", "Ada: saved it"],
        [f"{NUMBER}: I found your marmalade spoon", "Ada: keep it"],
        rows=[says("Ada: my sister Immy plays the oboe", tie("Immy", "sister"), kind="people")],
    )


def test_everyone_is_listed_with_masked_numbers_and_the_reason_for_each_merge(sisters):
    shown = likeness("people", "--json")
    people = {own["name"]: own for own in shown.json["people"]}
    assert [(name, own["messages"], own["related"]) for name, own in people.items()] == [
        ("Ada", 4, ""),
        ("Imogen Quill", 1, ""),
        ("[PHONE_1]", 1, ""),
        ("Immy", 0, "sister"),
    ]
    assert people["Imogen Quill"]["contacts"] == [{"kind": "phone", "value": "[PHONE]"}]
    assert "900123" not in shown.out + likeness("people").out
    assert suggested(sisters) == {
        ("[PHONE_1]", "Imogen Quill"): "Both go by the same number.",
        ("Immy", "Imogen Quill"): "Immy can be short for Imogen Quill.",
    }


@pytest.mark.parametrize(
    ("chats", "ties", "expected"),
    [
        ([["Tom: hi"], ["Tom Berg: hi there"]], [], ("Tom", "Tom Berg", "part of the name")),
        ([["Kasia 🌻: hi"], ["Kasia: hi there"]], [], ("Kasia 🌻", "Kasia", "differ only")),
        ([["Zoe Muller: hi"]], [tie("Zoë Müller", "friend")], ("Zoe Muller", "Zoë Müller", "an accent")),
        ([[f"{NUMBER}: hi it's Bjorn"]], [tie("Bjørn", "friend")], ("[PHONE_1]", "Bjørn", "it's Bjorn")),
        ([], [tie("Bob", "friend"), tie("Robert", "colleague")], ("Bob", "Robert", "short for")),
        ([], [tie("Kasias", "friend"), tie("Kasia", "friend")], ("Kasias", "Kasia", "apostrophe")),
        ([[f"{NUMBER}: hi it's Noor"]], [tie("Noor", "friend")], ("[PHONE_1]", "Noor", "it's Noor")),
        ([[f"{NUMBER}: hi"], ["Noor: yo"], [f"Ben: noors number is {NUMBER}"]], [], ("[PHONE_1]", "Noor", "Ben gave")),
        (
            [[f"{who}: are you there on Sunday", f"{who}: bring the big ladder"] for who in (NUMBER, "Pat")],
            [],
            ("[PHONE_1]", "Pat", "same 2 messages"),
        ),
        ([["Immy: hi", "Imogen: hello"]], [], None),
        ([[f"{NUMBER}: this is Noor", "Noor: no it is not"]], [], None),
        ([["Tom Berg: hi"], ["Tom Adler: hi there"]], [], None),
        ([], [tie("Bob", "brother"), tie("Robert", "father")], None),
        ([], [tie("Bob", "friend", "Robert"), tie("Robert", "colleague")], None),
        ([[f"{NUMBER}: hi"], [f"Ben: the plumber is on {NUMBER}"]], [], None),
    ],
)
def test_what_is_suggested(chats, ties, expected):
    found = suggested(with_chats(*chats, rows=speaking_of(*ties)))
    assert [set(pair) for pair in found] == ([set(expected[:2])] if expected else [])
    assert all(expected[2] in reason for reason in found.values())


def test_a_dismissal_is_remembered_until_it_is_undone(sisters):
    keep_apart(sisters, "Immy", "Imogen Quill")
    likeness("people", "merge", "[PHONE_1]", "Imogen Quill")
    assert suggested(sisters) == {}
    undo_correction(sisters, 1)
    assert list(suggested(sisters)) == [("Immy", "Imogen Quill")]


def test_a_merge_holds_on_the_pages_in_search_in_exports_and_in_forgetting(sisters):
    def written_by(**options):
        raw = export(sisters, **options).path / "raw"
        said = [own for path in raw.glob("*.jsonl") for own in records(path)]
        [named] = [own["content"].split()[2] for own in said if "oboe" in own["content"]]
        return {own["speaker"].split()[0] for own in said if own["role"] == "user"} | {named}

    build(sisters)
    assert len(written_by(pseudonyms=True)) == 3
    likeness("pii", "flag", message_id(sisters, "good morning"), "--topic", "secret", "--yes")
    for name in ("Immy", "[PHONE_1]"):
        merge_entities(sisters, name, "Imogen Quill")
    assert {claim.page for claim in list_claims(sisters) if "/" in claim.page} == {"people/imogen-quill"}
    with finish(open_search(sisters, Settings(), embed=False)) as search:
        for name in ("Imogen Quill", "Immy"):
            hit = search.messages("marmalade", filters=Filters(speaker=name))[0]
            assert ("spoon" in hit.text, hit.message.speaker) == (True, "Imogen Quill")
    assert messages_around(sisters, hit.message.id, 1)[0].speaker == "Imogen Quill"
    [pseudonym] = written_by(pseudonyms=True)
    assert pseudonym not in ("Imogen", "Immy")
    undo_correction(sisters, 1)
    assert len(written_by(pseudonyms=True)) == 2
    merge_entities(sisters, "Immy", "Imogen Quill")
    finish(carry_out(sisters, finish(prepare_to_forget(sisters, Target("person", "Immy")))))
    assert visible(sisters) == ["good morning to you all", "saved it", "keep it"]
    assert [word for word in ("Imogen", "Immy", "900123") if files_holding(sisters.path, word)] == []


def test_a_merged_number_has_its_name_in_the_prompts_of_a_group_and_on_the_site(tmp_path):
    group = [f"{NUMBER}: who has the quiz sheets", "Ben: and who has the pens", "Ada: they are both in my bag"]
    dataset = with_chats(group, rows=speaking_of(tie("Noor", "friend")))
    merge_entities(dataset, "[PHONE_1]", "Noor")
    made = export(dataset, format="tuning")
    assert "Noor: who has the quiz sheets" in everything_in(made.path)
    assert {held.name for held in made.others} == {"Ben", "Noor"}
    likeness("fact", "add", "Ada does a quiz.", "--message", message_id(dataset, "quiz sheets"), "--kind", "interest")
    likeness("site", "--output", tmp_path / "site", "--offline")
    page = (tmp_path / "site" / "pages" / "interests.html").read_text(encoding="utf-8")
    assert (", Noor" in page, "PHONE" in page) == (True, False)


def test_a_merged_number_stays_merged_once_it_is_unmasked(sisters):
    merge_entities(sisters, "[PHONE_1]", "Imogen Quill")
    likeness("pii", "decide", "keep", "--kind", "phone", "--yes")
    [imogen] = [own for own in list_people(sisters).everyone if own.messages == 2]
    assert (imogen.name, [own.shown for own in imogen.contacts.values()]) == ("Imogen Quill", [NUMBER])


def test_forgetting_someone_who_never_writes_takes_their_other_name():
    lines = [
        says("Ada: Bertram rang", tie("Bertram", "friend")),
        says("Ada: Wooster is late", tie("Wooster", "cousin")),
    ]
    dataset = with_chats(rows=lines)
    merge_entities(dataset, "Wooster", "Bertram")
    finish(carry_out(dataset, finish(prepare_to_forget(dataset, Target("person", "bertram")))))
    assert visible(dataset) == ["good morning to you all"]


@pytest.mark.parametrize(("other", "typed"), [("Immy", "Imogen"), ("Squidge", "Imogen"), ("Squidge", "Squidge")])
def test_forgetting_takes_another_name_that_is_only_ever_written_in_lower_case(other, typed):
    is_merged = other == "Squidge"
    ties = [tie(other, "sister")] if is_merged else [tie("Imogen", "sister"), tie("Imogen", ALIAS, other)]
    rows = [says(f"Ada: {other.lower()} has left her course", *ties)]
    dataset = with_chats(["Imogen: hello"], rows=rows)
    if is_merged:
        merge_entities(dataset, other, "Imogen")
    finish(carry_out(dataset, finish(prepare_to_forget(dataset, Target("person", typed)))))
    assert visible(dataset) == ["good morning to you all"]


def test_a_new_page_starts_with_cited_copies_that_follow_their_claims():
    dataset = told_dataset(
        says("Ada: my sister Imogen plays the oboe", tie("Imogen", "sister"), tie("Imogen", ALIAS, "Immy")),
        says("Ada: Immy has moved to York", tie("Imogen", "lives_in", "York")),
    )
    build(dataset)
    with Catalog(dataset) as catalog, editing(wiki := persona_wiki(catalog), "create") as edit:
        for name in ("family/immy", "stranger"):
            edit.write(name, page_for(wiki.layout, name))
        assert [start_with_what_is_known(edit, name) for name in ("family/immy", "stranger")] == [2, 0]
    reject_claims(dataset, [claim.id for claim in list_claims(dataset) if claim.page == "relationships"])
    build(dataset)
    [left] = [claim for claim in list_claims(dataset) if claim.page == "family/immy"]
    assert (left.statement, left.citations[0].quote) == ("Imogen lives in York", "Immy has moved to York")


def test_a_new_page_under_a_known_name_is_the_one_that_a_build_would_make():
    dataset = told_dataset(
        says("Ada: my sister Imogen plays the oboe", tie("Imogen", "sister"), tie("Imogen", ALIAS, "Immy"))
    )
    assert [page_for_name(dataset, name) for name in ("oboes", "family/immy")] == ["oboes", "family/immy"]
    assert create_page(dataset, "Immy")[0] == "people/imogen"
    build(dataset)
    assert [claim.statement for claim in list_claims(dataset, "people/imogen")] == ["Imogen is Ada's sister"]
    assert page_for_name(dataset, "imogen") == "people/imogen"


def test_a_name_without_its_apostrophe_is_no_second_person():
    ties = [tie(name, "colleague") for name in ("Harriet", "harriets", "Luca", "Lucas")]
    assert {own.name for own in told_graph(*speaking_of(*ties)).entities()} == {"Ada", "Harriet", "Luca", "Lucas"}


@pytest.mark.parametrize(("day", "verb"), [("2024-05-17", "was"), ("2024-11-17", "is")])
def test_a_boss_who_is_still_called_so_just_after_the_end_stays_a_former_one(day, verb):
    graph = told_graph(
        says("Ada: my boss Ruth is kind", tie("Ruth", "boss"), day="2023-04-17"),
        says("Ada: last day with Ruth", tie("Ruth", "boss", phase="ends", date="2024-04-26"), day="2024-04-26"),
        says("Ada: my boss Ruth gave me a bell", tie("Ruth", "boss"), day=day),
    )
    assert told(graph) == {f"Ruth {verb} Ada's boss"}


@pytest.mark.parametrize(("answer", "names"), [("waffle", ["Waffle"]), ("dunno", []), ("we have not chosen", [])])
def test_a_pet_takes_the_name_that_is_given_on_request(answer, names):
    graph = graph_from(chat("Ada: we got a puppy yesterday!", "Ben: no way, what is he called", f"Ada: {answer}"))
    assert [pet.name for pet in graph.entities("pet") if pet.is_named] == names
