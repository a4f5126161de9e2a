"""Which facts rest on a message that is withheld for a sensitive topic."""

from collections.abc import Iterable

from likeness.core.facts.fact import RULE, Fact
from likeness.core.facts.kinds import KINDS
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.screen import Screen

SURE = 0.8
"""The confidence from which a flag makes its facts private. A doubtful one leaves them on their pages, withheld."""


def withheld_facts(catalog: Catalog, screen: Screen, facts: Iterable[Fact]) -> set[str]:
    """The ids of those that the screen hides, and of those that are made from them or rest on them."""
    facts = list(facts) if screen else []

    def is_hidden(fact: Fact) -> bool:
        if fact.topic and fact.author != RULE and screen.hides_pending and not fact.made_from:
            return not all(catalog.topics.is_kept(c.message_id) for c in fact.citations) or cites_hidden(fact)
        return cites_hidden(fact)

    def cites_hidden(fact: Fact) -> bool:
        return any(screen.hides(cited.message_id, cited.quote) for cited in fact.evidence())

    direct = {fact.id for fact in facts if is_hidden(fact)}
    return direct | {fact.id for fact in facts if not direct.isdisjoint((*fact.made_from, *fact.rests_on))}


def shown_facts(catalog: Catalog, facts: Iterable[Fact]) -> list[Fact]:
    """Those that this view of the catalog may show."""
    facts = list(facts)
    hidden = withheld_facts(catalog, catalog.screen, facts)
    return [fact for fact in facts if fact.id not in hidden]


def private_topic(withheld: Screen, message_id: str, quote: str) -> str:
    """Empty unless the quote is withheld, and that is sure or decided."""
    own = withheld.hidden[message_id] if withheld.hides(message_id, quote) else None
    return own.topic if own and (own.state != "pending" or own.confidence >= SURE) else ""


def with_topics(catalog: Catalog, facts: Iterable[Fact]) -> list[Fact]:
    """A fact from a sure or redacted disclosure takes its topic, and so is private, until the user keeps that."""
    withheld = catalog.withholding

    def topic_of(fact: Fact) -> str:
        return next(filter(None, (private_topic(withheld, c.message_id, c.quote) for c in fact.citations)), "")

    return [
        fact.model_copy(update={"topic": topic})
        if not fact.topic and fact.kind in KINDS and (topic := topic_of(fact))
        else fact
        for fact in facts
    ]
