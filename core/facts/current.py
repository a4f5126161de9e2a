"""The facts that stand: a model's where one has read, the selector's elsewhere, and none that the user rejected."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from likeness.core.base.dataset import Dataset
from likeness.core.facts.fact import ALIAS, ANY_KIND, MENTIONED, RULE, Fact, Statement, Trace, holder_of
from likeness.core.facts.kinds import MENTION
from likeness.core.facts.relation_phrases import with_phrased_relations
from likeness.core.facts.selector.agreeing import agreed, with_endings
from likeness.core.facts.store import Store
from likeness.core.facts.verdicts import Traces, load_verdicts
from likeness.core.language.names import name_key
from likeness.core.privacy.catalog import Catalog


@dataclass(frozen=True)
class CurrentFacts:
    """`parts` were merged or reworded into some of the `facts`. `rejected` keep their places, which stay empty."""

    facts: list[Fact]
    parts: dict[str, Fact]
    rejected: list[Fact]

    def traces(self, fact: Fact) -> tuple[Trace, ...]:
        """What goes if the user rejects it."""
        return tuple(map(self._trace, (fact, *(self.parts[part] for part in fact.made_from))))

    def _trace(self, fact: Fact) -> Trace:
        """The kind only tells apart the facts of one message."""
        is_alone = fact.text and fact.spots and all(self._facts_at[spot] == 1 for spot in fact.spots)
        return fact.trace.model_copy(update={"kind": ANY_KIND}) if is_alone else fact.trace

    @cached_property
    def _facts_at(self) -> Counter[str]:
        return Counter(spot for fact in (*self.facts, *self.parts.values()) if fact.text for spot in set(fact.spots))


def load_facts(dataset: Dataset) -> CurrentFacts:
    """Without the user's corrections to the graph, which `graph.corrected` applies."""
    return current_facts(dataset, stored_facts(dataset))


def private_messages(dataset: Dataset) -> set[str]:
    """The ids of the messages that disclose something, and so make no example of a voice."""
    facts = chain(Store(dataset).selected, Store(dataset).kept)
    with Catalog(dataset) as catalog:
        withheld = {id_ for id_, own in catalog.topics.withheld.items() if not own.spans}
    return withheld | {cited.message_id for fact in facts if fact.is_private for cited in fact.citations}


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
        for fact in _beside(agreed(list(selected.values())), kept.values())
    ]
    # Small models used to reword quotes. Such a fact has the quote's id, and keeps its relations.
    quotes = [
        fact.model_copy(update=kept.pop(fact.id).model_dump(include={"text", "level", "author"}))
        if fact.id in kept
        else fact
        for fact in quotes
    ]
    return list(map(with_phrased_relations, [*with_endings(quotes, list(kept.values())), *kept.values()]))


def _beside(selected: Iterable[Fact], kept: Iterable[Fact]) -> Iterator[Fact]:
    """The selector does not overrule a kept relation, nor what a model took a name for."""
    told = [s for fact in kept for s in fact.statements if s.tie.type not in (ALIAS, MENTIONED, "knows", "talks_with")]
    known = {(s.message_id, name_key(holder_of(s.tie).name)) for s in told}
    types = {name_key(holder_of(s.tie).name): holder_of(s.tie).type for s in told if s.author != RULE}

    def adds(statement: Statement) -> bool:
        name = name_key((party := holder_of(statement.tie)).name)
        return (statement.message_id, name) not in known and types.get(name, party.type) == party.type

    for fact in selected:
        is_overruled = told and not all(map(adds, fact.statements))
        yield fact.model_copy(update={"statements": tuple(filter(adds, fact.statements))}) if is_overruled else fact


def current_facts(
    dataset: Dataset, everything: Sequence[Fact], deleted: Iterable[str] = (), untrue: Iterable[str] = ()
) -> CurrentFacts:
    """`deleted` facts count as rejected. `untrue` ones tell a relation that was deleted, and go in these words only."""
    gone = set(deleted)
    struck = Traces([*load_verdicts(dataset).rejected, *(fact.trace for fact in everything if fact.id in gone)])
    gone |= {fact.id for fact in everything if struck and fact.trace in struck}
    gone |= {part for fact in everything if fact.id in gone for part in fact.made_from}
    gone |= set(untrue)
    present = {fact.id: fact for fact in everything if fact.id not in gone}
    founded = [fact for fact in present.values() if all(part in present for part in (*fact.made_from, *fact.rests_on))]
    parts = {part: present[part] for fact in founded for part in fact.made_from}
    rejected = [fact for fact in everything if fact.id in gone]
    return CurrentFacts([fact for fact in founded if fact.id not in parts], parts, rejected)
