"""Everyone in a dataset, and who may be the same. `graph_corrections` merges two, or keeps them apart."""

from dataclasses import dataclass

from likeness.core.base.dataset import Dataset
from likeness.core.base.progress import finish
from likeness.core.graph.knowledge_graph import load_graph
from likeness.core.graph.merge_suggestions import Suggestion, in_merging_order, suggest_merges
from likeness.core.graph.people import Person, people_of
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.speaker_labels import given_contacts
from likeness.core.usecases.opening import prepare

__all__ = ["People", "Person", "Suggestion", "in_merging_order", "list_people"]


@dataclass(frozen=True)
class People:
    """`everyone` starts with the persona."""

    everyone: list[Person]
    suggestions: list[Suggestion]


def list_people(dataset: Dataset) -> People:
    """As the owner sees them, from the messages that have been read."""
    finish(prepare(dataset))
    with Catalog(dataset) as catalog:
        graph, given = load_graph(catalog), given_contacts(catalog)
        everyone = people_of(catalog, graph, given)
        return People(everyone, suggest_merges(catalog, everyone, given))
