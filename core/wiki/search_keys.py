"""The facts that serve as keys to a persona's messages, as the user has left them."""

from likeness.core.base.settings import Settings
from likeness.core.facts.fact import USER, Cited, Fact
from likeness.core.facts.kinds import LEAD, MENTION, OVERVIEW
from likeness.core.graph.corrected import corrected
from likeness.core.graph.elements import Relation
from likeness.core.privacy.catalog import Catalog
from likeness.core.search.searcher import Searcher
from likeness.core.wiki.told import told_facts
from likeness.core.wiki.wiki import persona_wiki

NOT_KEYS = (OVERVIEW, LEAD, MENTION)
"""A summary cites too much to lead anywhere, and a mention counts through its relation."""


def keyed_searcher(catalog: Catalog, settings: Settings) -> Searcher:
    return Searcher(catalog, settings, key_facts)


def key_facts(catalog: Catalog) -> list[Fact]:
    """They need no wiki. Where there is one, the user's own lines count, each in place of the fact that it rewords."""
    known = corrected(catalog)
    facts = {fact.id: fact for fact in known.current.facts if fact.kind not in NOT_KEYS}
    facts |= {relation.id: _stating(relation) for relation in known.relations}
    if any(claim.author == USER for claim in persona_wiki(catalog).claims()):
        own = (told for told in told_facts(catalog)[0] if told.claim.author == USER)
        facts |= {(told.relation or told.fact).id: told.fact for told in own}
    return list(facts.values())


def _stating(relation: Relation) -> Fact:
    """Not all that repeats a relation tells of it, so only its best citation counts."""
    cited = [Cited(message_id=own.message_id, speaker=own.speaker, quote=own.quote) for own in relation.citations[:1]]
    return Fact(id=relation.id, subject=relation.subject, kind=MENTION, text=relation.sentence, citations=tuple(cited))
