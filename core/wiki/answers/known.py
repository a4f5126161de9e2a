"""What a wiki knows before any question is asked: its facts as the user has left them, and what is over or rejected."""

from dataclasses import dataclass, field
from itertools import pairwise

from likeness.core.facts.fact import RULE, USER, Cited, Fact
from likeness.core.facts.kinds import KINDS, MENTION
from likeness.core.facts.relations import ROLES, TYPES
from likeness.core.facts.selector.judging import role_words
from likeness.core.facts.selector.ties import REACH
from likeness.core.graph.corrected import Corrected, corrected
from likeness.core.graph.elements import Citation as Source
from likeness.core.graph.elements import Relation
from likeness.core.graph.knowledge_graph import KnowledgeGraph
from likeness.core.language.question_words import MY, YOUR
from likeness.core.language.words import words
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared, excerpt
from likeness.core.wiki.answers.evidence import Evidence
from likeness.core.wiki.authorship import COPY
from likeness.core.wiki.claims import NOTHING, Citation, Claim, cite
from likeness.core.wiki.told import told_facts
from likeness.core.wiki.wiki import Wiki

LONGEST_CLAIM = 1_200
MOST_CITED, FEW_CITATIONS = 4, 3


@dataclass(frozen=True)
class Entry:
    """A fact with its line in the wiki, if it has one. A relation is a fact that is worded by the graph."""

    fact: Fact
    claim: Claim | None = None
    relation: Relation | None = None

    @property
    def is_users(self) -> bool:
        """Whether the user wrote it, or accepted it."""
        return self.fact.author == USER or bool(self.claim and self.claim.status == "accepted")


@dataclass(frozen=True)
class Known:
    """`others` are the lines that tell no fact, as all of a research wiki's.

    The rest are the messages that tell of what has `ended`, what the user has `rejected`, and what is `holding`.
    """

    entries: list[Entry] = field(default_factory=list)
    others: list[Claim] = field(default_factory=list)
    graph: KnowledgeGraph | None = None
    ended: frozenset[str] = frozenset()
    rejected: frozenset[str] = frozenset()
    holding: frozenset[str] = frozenset()


def load_known(wiki: Wiki) -> Known:
    # A copy is found on its home page, and an earlier answer is no evidence.
    claims = [claim for claim in wiki.claims() if COPY not in claim.extras and "question" not in claim.extras]
    if not isinstance(catalog := wiki.evidence, Catalog):
        return Known(others=claims)
    (told, graph), known = told_facts(catalog), corrected(catalog)
    entries = {
        own.relation.id if own.relation else own.fact.id: Entry(own.fact, own.claim, own.relation)
        for own in told
        if "question" not in own.claim.extras
    }
    for fact in known.current.facts:
        if fact.kind in KINDS and (fact.text or fact.citations):
            entries.setdefault(fact.id, Entry(fact))
    for relation in known.relations:
        entries.setdefault(relation.id, Entry(_as_fact(relation), relation=relation))
    misread = {relation.id for relation in known.relations if _is_misread(catalog, relation)}
    misread -= {id_ for id_, entry in entries.items() if entry.is_users}
    entries = {id_: entry for id_, entry in entries.items() if id_ not in misread}
    graph = KnowledgeGraph(graph.entities(), [relation for relation in known.relations if relation.id not in misread])
    standing = {cited.message_id for entry in entries.values() for cited in entry.fact.citations}
    rejected = {cited.message_id for fact in known.current.rejected for cited in fact.citations} - standing
    voice = [claim for claim in claims if claim.extras.get("home") == "voice" and not claim.traces]
    holding = {
        cited.message_id for entry in entries.values() if not entry.fact.is_over for cited in entry.fact.citations
    }
    return Known(list(entries.values()), voice, graph, _ended(known), frozenset(rejected), frozenset(holding))


def stated(wiki: Wiki, entry: Entry) -> Evidence:
    """Of a fact that has words of its own."""
    fact, claim = entry.fact, entry.claim
    sources = fact.citations[:MOST_CITED]
    messages = wiki.evidence.by_id(source.message_id for source in sources)
    cited = tuple(cite(messages[own.message_id], own.quote) for own in sources if own.message_id in messages)
    page, heading = (wiki.gate.clear(claim.page), claim.section) if claim else (NOTHING, NOTHING)
    text, relation = _cut(fact.text), entry.relation
    return Evidence("claim", text, cited, page, heading, fact.is_over, is_users=entry.is_users, relation=relation)


def written(wiki: Wiki, claim: Claim) -> Evidence:
    cited: tuple[Citation, ...] = tuple(citation for citation in claim.citations if citation.found)
    return Evidence("claim", _cut(claim.text), cited, wiki.gate.clear(claim.page), claim.section)


def _cut(text: Cleared) -> Cleared:
    return excerpt(text, 0, LONGEST_CLAIM)


def _as_fact(relation: Relation) -> Fact:
    return Fact(
        id=relation.id,
        kind=TYPES[relation.type].kind or "people",
        text=relation.sentence,
        citations=tuple(_cited(source) for source in relation.citations if source.message_id),
        is_over=relation.is_over,
        importance=relation.confidence,
        author=relation.author,
    )


def _cited(source: Source) -> Cited:
    return Cited(message_id=source.message_id, speaker=source.speaker, quote=source.quote, timestamp=source.timestamp)


def _is_misread(catalog: Catalog, relation: Relation) -> bool:
    """The selector may give a name the role in a nearby "your dog". Here no other use of that word is near."""
    if relation.author != RULE or not relation.role or not 0 < len(relation.citations) <= FEW_CITATIONS:
        return False
    own = {word for word, role in ROLES.items() if role.name == relation.role}
    own |= {word for word, role in role_words().items() if role == relation.role}
    uses = []
    for message in catalog.by_id(cited.message_id for cited in relation.citations).values():
        for turn in catalog.around(message, REACH, REACH):
            others, said = YOUR if turn.speaker == message.speaker else MY, words(turn.content)
            uses += [before in others for before, word in pairwise(["", *said]) if word in own]
    return bool(uses) and all(uses)


def _ended(known: Corrected) -> frozenset[str]:
    """A message that itself tells of the ending is still true, and one that tells of two things may be half true."""
    facts = known.current.facts
    periods = [relation for relation in known.relations if TYPES[relation.type].span == "period"]
    cited = [(fact.is_over, c.message_id) for fact in facts if fact.kind != MENTION for c in fact.citations]
    over = {id_ for is_over, id_ in cited if is_over} - {id_ for is_over, id_ in cited if not is_over}
    over |= {c.message_id for relation in periods if relation.is_over for c in relation.citations}
    return frozenset(over - {s.message_id for fact in facts for s in fact.statements if s.phase in ("ends", "held")})
