import json
import shutil

import pytest

from likeness.core.base.errors import BadInput, NotFound
from likeness.core.facts import upkeep as facts
from likeness.core.facts.fact import ALIAS
from likeness.core.facts.legacy import pending_path
from likeness.core.facts.store import Store
from likeness.core.graph import correcting, upkeep
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.erasure import Erasure
from support.command import likeness
from support.datasets import make_dataset, note, sync
from support.graphs import ME, add_told, says, stored_graph, tie, told, told_dataset, updated_graph

LINES = (
    says("Melanie: how is everyone"),
    says(
        "Ada: Hey Mel! My brother Tom moved to Bristol last week",
        *(tie("Melanie", ALIAS, "Mel"), tie("Tom", "brother"), tie("Tom", "lives_in", "Bristol")),
    ),
    says(
        "Ada: My friend Quillomax says hello. I work at Harbour Maps",
        *(tie("Quillomax", "friend"), tie(ME, "works_at", "Harbour Maps")),
    ),
    says("Ada: I ran a marathon yesterday with my colleague Thomas", tie("Thomas", "colleague"), kind="event"),
    says("Ada: I passed my exam today", kind="event", day="2024-03-15"),
)


@pytest.fixture
def dataset():
    return told_dataset(*LINES)


@pytest.fixture
def catalog(dataset):
    with Catalog(dataset) as catalog:
        yield catalog


def rebuilt(dataset):
    shutil.rmtree(dataset.palace)
    sync(dataset)
    return stored_graph(dataset)


def stored_text(dataset):
    return "".join(path.read_text(encoding="utf-8") for path in dataset.graph.rglob("*") if path.is_file())


def id_of(graph, name, relation_type):
    return next(relation.id for relation in graph.relations(name) if relation.type == relation_type)


def test_the_counts_follow_new_facts_and_a_new_catalog_changes_nothing(dataset, catalog):
    before = upkeep.counts(dataset)
    add_told(dataset, says("Ada: my sister Mia lives in Leeds", tie("Mia", "sister"), tie("Mia", "lives_in", "Leeds")))
    graph = stored_graph(dataset)
    assert (before, upkeep.counts(dataset)) == ((7, 5), (9, 7))
    assert (graph.stats().entities, graph.stats().relationships) == (9, 7)
    assert facts.FactStore().check(catalog) == []
    catalog.close()
    assert [(r.id, r.periods) for r in rebuilt(dataset).relations()] == [(r.id, r.periods) for r in graph.relations()]


def test_corrections_survive_a_rebuild_and_can_be_undone(dataset, catalog):
    graph = stored_graph(dataset)
    correcting.merge(catalog, "Thomas", "Tom")
    correcting.rename(catalog, "Tom", "Tom Quill")
    correcting.end(catalog, id_of(graph, "Harbour Maps", "works_at"), "2024-06")
    correcting.delete(catalog, "Quillomax")
    correcting.delete(catalog, graph.events("Ada")[1].id)
    correcting.retype(catalog, "Bristol", "organisation")
    catalog.close()
    graph = rebuilt(dataset)
    assert told(graph) == {
        "Tom Quill is Ada's brother",
        "Tom Quill is Ada's colleague",
        "Tom Quill lives in Bristol",
        "Ada worked at Harbour Maps",
    }
    assert ["marathon" in event.quote for event in graph.events("Ada")] == [True]
    assert graph.find("Bristol").type == "organisation"
    assert set(graph.find("thomas").aliases) == {"Tom", "Thomas"}
    assert "Tom" not in "".join(path.read_text() for path in dataset.review.glob("*.json"))
    with Catalog(dataset) as reopened:
        correcting.undo(reopened, 4)
    assert "Quillomax is Ada's friend" in told(stored_graph(dataset))


@pytest.mark.xfail(reason="A deleted event is a rejected fact, and takes the relations that only it told", strict=True)
def test_deleting_an_event_keeps_the_people_in_it(dataset, catalog):
    correcting.delete(catalog, stored_graph(dataset).events("Ada")[0].id)
    assert "Thomas is Ada's colleague" in told(stored_graph(dataset))


def test_a_split_takes_relations_or_an_alias(dataset, catalog):
    add_told(dataset, says("Ada: my cousin Mel is here", tie("Mel", "cousin"), day="2024-05-01"))
    correcting.split(catalog, "Tom", "Other Tom", [id_of(stored_graph(dataset), "Tom", "lives_in")])
    correcting.split(catalog, "Melanie", "Mel")
    graph = stored_graph(dataset)
    assert told(graph) >= {"Other Tom lives in Bristol", "Tom is Ada's brother", "Mel is Ada's cousin"}
    assert graph.find("Melanie").aliases == ()


def test_a_deleted_relation_stays_deleted_when_it_is_said_again(dataset, catalog):
    correcting.delete(catalog, id_of(stored_graph(dataset), "Tom", "sibling_of"))
    add_told(dataset, says("Ada: my brother Tom again", tie("Tom", "brother"), day="2024-05-01"))
    assert told(stored_graph(dataset), entity="Tom") == {"Tom lives in Bristol"}


def test_a_typed_name_passes_the_gate(dataset, catalog):
    correcting.rename(catalog, "Tom", "Tom tom@example.org")
    assert "tom@example.org" not in stored_text(dataset)
    assert stored_graph(dataset).find("Tom").name == "Tom [EMAIL]"


@pytest.mark.parametrize(
    "mistake",
    [
        lambda c: correcting.merge(c, "Mel", "Melanie"),
        lambda c: correcting.merge(c, "To", "Melanie"),
        lambda c: correcting.rename(c, "Tom", " "),
        lambda c: correcting.rename(c, "Tom", "melanie"),
        lambda c: correcting.split(c, "Tom", "Tim"),
        lambda c: correcting.end(c, "nothing", "2024"),
        lambda c: correcting.retype(c, "Tom", "robot"),
        lambda c: correcting.delete(c, "Ada"),
        correcting.undo,
    ],
)
def test_a_mistaken_correction_changes_nothing(catalog, mistake):
    with pytest.raises((BadInput, NotFound)):
        mistake(catalog)
    assert correcting.history(catalog) == []


def test_forgetting_leaves_no_byte_in_facts_corrections_or_the_legacy_file(dataset, catalog):
    pending = [{"_entry": "entity", "name": "Quillomax"}, {"_entry": "entity", "name": "Tom"}]
    pending_path(dataset).write_text(json.dumps(pending))
    correcting.rename(catalog, "Quillomax", "Max Q")
    correcting.rename(catalog, "Harbour Maps", "The Harbour")
    correcting.rename(catalog, "Tom", "Tommy")
    message = next(message for message in catalog.messages() if "Quillomax" in message.content)
    preview = upkeep.GraphStore().affected(catalog, Erasure(frozenset({message.id}), ("Quillomax",)))
    assert sorted(loss.text for loss in preview) == ["Ada works at The Harbour", "Max Q is Ada's friend"]
    likeness("forget", "--text", "Quillomax", "--yes")
    assert not any(word in stored_text(dataset) for word in ("Quillomax", "Max Q", "Harbour", message.id))
    assert json.loads(pending_path(dataset).read_text()) == pending[1:]
    assert "Tommy is Ada's brother" in told(stored_graph(dataset))
    assert facts.FactStore().check(catalog) == []


def test_forgetting_a_paragraph_keeps_the_rest_of_a_document():
    dataset = make_dataset([note("My friend Quillomax came.\n\nMy sister Mia did not.")], name="Ada")
    likeness("forget", "--text", "Quillomax", "--yes")
    assert told(updated_graph(dataset)) == {"Mia is Ada's sister"}


def test_legacy_facts_are_mended_and_cited_and_their_file_is_left_alone():
    dataset = told_dataset(says("Ada: Helen runs a tight ship"), says("Ada: Zebedee came too"))
    boss = {
        "_entry": "relationship",
        "from": "Helen",
        "to": "ada",
        "type": "reports_to",
        "timestamp": "2024-03-14T08:00:00",
    }
    others = [{"_entry": "entity", "name": name} for name in ("Zebedee", "the", "Nobody Said", "a@example.org")]
    pending_path(dataset).write_text(text := json.dumps([boss, boss, *others, 7, {"name": None}]))
    for graph in (stored_graph(dataset), rebuilt(dataset)):
        [relation] = graph.relations()
        assert (relation.sentence, relation.citations[0].quote) == ("Ada works for Helen", "Helen runs a tight ship")
        assert {entity.name for entity in graph.entities()} == {"Ada", "Helen", "Zebedee"}
    assert pending_path(dataset).read_text() == text


def test_an_unreadable_legacy_file_is_reported_and_harmless(dataset, catalog):
    pending_path(dataset).write_text('[{"name": "Tom"')
    stored_graph(dataset)
    assert [problem.harmless for problem in facts.FactStore().check(catalog)] == [True]


@pytest.mark.parametrize(("old", "new"), [("says hello", "says goodbye"), ('"kind"', "kind")])
def test_an_altered_or_broken_fact_is_found_and_mended_by_a_rebuild(old, new):
    dataset = told_dataset(*LINES, shelf="selected")
    [part] = Store(dataset).selected.parts()
    part.write_text(part.read_text().replace(old, new))
    with Catalog(dataset) as catalog:
        assert [problem.harmless for problem in facts.FactStore().check(catalog)] == [False]
        likeness("kg", "rebuild")
        assert facts.FactStore().check(catalog) == []


def test_a_masked_name_leaves_the_graph_and_its_message_is_owed_another_reading():
    dataset = told_dataset(*LINES, shelf="selected")
    likeness("pii", "rule", "--word", "Quillomax", "--yes")
    assert "Quillomax" not in stored_text(dataset)
    with Catalog(dataset) as catalog:
        owed = catalog.by_id(Store(dataset).progress().again).values()
    assert ["Harbour Maps" in message.content for message in owed] == [True]


def test_what_a_masked_message_still_tells_comes_back():
    dataset = told_dataset(*LINES, shelf="selected")
    likeness("pii", "rule", "--word", "Bristol", "--yes")
    assert told(updated_graph(dataset), entity="Tom") == {"Tom is Ada's brother"}


def test_a_corrected_persona_gets_the_other_speakers_facts(tmp_path):
    export = tmp_path / "_chat.txt"
    export.write_text("[14/03/2024, 08:00:00] Al: my son Ivo\n[14/03/2024, 08:01:00] Bo: my boss Helen\n")
    dataset = make_dataset(name="Persona")
    likeness("ingest", "--source", export, "--persona-name", "Al", "--no-embed")
    assert told(updated_graph(dataset)) == {"Ivo is Persona's son", "Helen is Bo's boss"}
    likeness("source", "persona", "whatsapp-2024", "--persona-name", "Bo")
    assert told(updated_graph(dataset)) == {"Ivo is Al's son", "Helen is Persona's boss"}
