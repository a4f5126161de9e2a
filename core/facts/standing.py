"""The facts that stand: a model's where one has read, the selector's elsewhere, and none that the user rejected."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from likeness.core.base.dataset import Dataset
from likeness.core.facts.fact import RULE, Fact, Trace
from likeness.core.facts.kinds import MENTION
from likeness.core.facts.selector.agreeing import agreed, with_endings
from likeness.core.facts.store import Store
from likeness.core.facts.verdicts import Traces, load_verdicts


@dataclass(frozen=True)
class Standing:
    """`parts` were merged or reworded into some of the `facts`. `rejected` keep their places, which stay empty."""

    facts: list[Fact]
    parts: dict[str, Fact]
    rejected: list[Fact]

    def traces(self, fact: Fact) -> tuple[Trace, ...]:
        """What goes if the user rejects it."""
        return fact.trace, *(self.parts[part].trace for part in fact.made_from)


def load_facts(dataset: Dataset) -> Standing:
    """Without the user's corrections to the graph, which `graph.knowledge` applies."""
    return standing_of(dataset, stored_facts(dataset))


def stored_facts(dataset: Dataset) -> list[Fact]:
    store = Store(dataset)
    read = store.model_progress()
    kept = {fact.id: fact for fact in store.kept if fact.author != RULE or fact.reading not in read.read}
    selected = {fact.id: fact for fact in store.selected if fact.reading not in read.read}
    claimed = {spot for fact in kept.values() if fact.text and not fact.reading for spot in fact.spots}
    # Where a model of format 2 wrote the claims, the selector adds only relations.
    quotes = [
        fact.model_copy(update={"kind": MENTION})
        if fact.reading in read.for_claims or not claimed.isdisjoint(fact.spots)
        else fact
        for fact in agreed(list(selected.values()))
    ]
    # A small model only rewords a quote, which keeps its relations.
    quotes = [
        fact.model_copy(update=kept.pop(fact.id).model_dump(include={"text", "level", "author"}))
        if fact.id in kept
        else fact
        for fact in quotes
    ]
    return [*with_endings(quotes, list(kept.values())), *kept.values()]


def standing_of(
    dataset: Dataset, everything: Sequence[Fact], deleted: Iterable[str] = (), untrue: Iterable[str] = ()
) -> Standing:
    """`deleted` facts count as rejected. `untrue` ones tell a relation that was deleted, and go in these words only."""
    gone = set(deleted)
    struck = Traces([*load_verdicts(dataset).rejected, *(fact.trace for fact in everything if fact.id in gone)])
    gone |= {fact.id for fact in everything if struck and fact.trace in struck}
    gone |= {part for fact in everything if fact.id in gone for part in fact.made_from}
    gone |= set(untrue)
    present = {fact.id: fact for fact in everything if fact.id not in gone}
    standing = [fact for fact in present.values() if all(part in present for part in (*fact.made_from, *fact.rests_on))]
    parts = {part: present[part] for fact in standing for part in fact.made_from}
    rejected = [fact for fact in everything if fact.id in gone]
    return Standing([fact for fact in standing if fact.id not in parts], parts, rejected)
