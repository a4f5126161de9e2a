"""What the wiki's use cases do besides their main step, for every front end alike."""

from likeness.core.base.progress import finish
from likeness.core.base.settings import Settings
from likeness.core.usecases.graph_corrections import delete_from_graph
from likeness.core.usecases.graph_queries import read_graph
from likeness.core.usecases.wake_up import wake_up
from likeness.core.usecases.wiki_build import build_wiki
from likeness.core.usecases.wiki_claims import list_claims, reject_claims
from likeness.core.usecases.wiki_pages import create_page, delete_page, page_names
from likeness.core.wiki.upkeep import page_count
from support.datasets import chat, make_dataset

LIFE = ("Ada: I live in Bristol", "Ben: How is the family?", "Ada: My sister Mia is a vet in York")


def built():
    dataset = make_dataset(chat(*LIFE))
    finish(build_wiki(dataset, Settings()))
    return dataset


def test_a_rejected_claim_leaves_the_graph_and_the_summary_without_reopening_the_dataset():
    dataset = built()
    assert "lives_in" in {relation.type for relation in read_graph(dataset).relations()}
    assert "Bristol" in wake_up(dataset)
    reject_claims(dataset, [claim.id for claim in list_claims(dataset) if "Bristol" in claim.text])
    assert not [relation for relation in read_graph(dataset).relations() if relation.object == "Bristol"]
    assert "Bristol" not in wake_up(dataset)


def test_the_counts_in_the_manifest_follow_a_build_and_a_correction():
    dataset = built()
    before = dataset.manifest().stats
    assert before.wiki_pages == page_count(dataset) > 0
    assert before.kg_relationships == len(read_graph(dataset).relations())
    delete_from_graph(dataset, "Bristol")
    assert dataset.manifest().stats.kg_relationships == before.kg_relationships - 1


def test_a_page_is_found_by_its_full_name_before_a_link_would_find_another():
    dataset = make_dataset(chat(*LIFE))
    for name in ("tides", "topics/tides"):
        create_page(dataset, name)
    assert delete_page(dataset, "tides") == "tides"
    assert "topics/tides" in page_names(dataset)
    assert delete_page(dataset, "tides") == "topics/tides"
