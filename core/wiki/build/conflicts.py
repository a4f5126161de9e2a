"""The facts that disagree, whether the selector or a model found them, as entries for the page of contradictions."""

from collections import Counter

from likeness.core.facts.fact import PERSONA_MARK, Fact
from likeness.core.facts.kinds import KINDS
from likeness.core.facts.selector.agreeing import opposed
from likeness.core.facts.store import Store
from likeness.core.graph.corrected import Corrected
from likeness.core.language.negation import subject_terms
from likeness.core.language.words import content_words
from likeness.core.privacy.catalog import Catalog
from likeness.core.wiki.changes import Proposal
from likeness.core.wiki.claims import Citation
from likeness.core.wiki.contradictions import Conflict
from likeness.core.wiki.persona_pages import IDENTITY

MOST_CONFLICTS = 30


def conflicts_in(catalog: Catalog, known: Corrected) -> list[Conflict]:
    facts = {fact.id: fact for fact in known.current.facts if fact.subject == PERSONA_MARK} | known.current.parts
    noted = Store(catalog.dataset).model_progress().conflicts
    pairs = [*opposed(facts.values()), *((facts[a], facts[b]) for a, b in noted if a in facts and b in facts)]
    return [Conflict(_topic(a, b), _side(a), _side(b)) for a, b in pairs[:MOST_CONFLICTS]]


def _topic(first: Fact, second: Fact) -> str:
    both = subject_terms(first.said) & subject_terms(second.said)
    shared = Counter(word for word in content_words(f"{first.said} {second.said}") if subject_terms(word) & both)
    if shared and not first.text:
        return shared.most_common(1)[0][0].capitalize()
    return KINDS[first.kind].heading or "Two accounts"


def _side(fact: Fact) -> Proposal:
    quote = fact.citations[0]
    return Proposal(page=IDENTITY, citations=[Citation(quote.message_id, quote.quote)], note=fact.told)
