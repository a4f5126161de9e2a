"""Check what the user wants to add, and record it among the corrections."""

import secrets
from dataclasses import dataclass

from likeness.core.base.errors import BadInput, NotFound
from likeness.core.base.text import one_line, printable
from likeness.core.facts.check import LONGEST_CLAIM, find_quote
from likeness.core.facts.fact import NOTHING, Party, Tie, role_tie
from likeness.core.facts.kinds import KINDS
from likeness.core.facts.passages import is_own
from likeness.core.facts.relations import ROLES, TYPES, EntityType
from likeness.core.graph.corrected import own_facts
from likeness.core.graph.correcting import lasting_name, record, typed_name
from likeness.core.graph.edits import Addition, Correction
from likeness.core.graph.knowledge_graph import KnowledgeGraph, load_graph
from likeness.core.language.dates import checked_date
from likeness.core.language.names import name_key
from likeness.core.language.sentences import sentence_spans
from likeness.core.language.terms import MASK, terms
from likeness.core.language.words import words
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared, ClearedMessage, excerpt

BEINGS = ("person", "pet")
SHORTEST_ID = 4


@dataclass(frozen=True)
class NewFact:
    """`message` is an id, or the start of one. `passage` narrows a long message to the part that is meant."""

    text: str
    kind: str
    page: str = ""
    message: str = ""
    passage: str = ""


@dataclass(frozen=True)
class NewRelation:
    """`relation` is a role, as in "Mia is the sister of …", or a type. "me", or no name, is the persona."""

    subject: str
    relation: str
    object: str = ""
    message: str = ""
    passage: str = ""
    since: str = ""
    until: str = ""
    is_over: bool = False


def add_fact(catalog: Catalog, new: NewFact) -> Correction:
    """A wording that the persona's message holds word for word stays a quote."""
    if new.kind not in KINDS:
        raise BadInput("That is not a kind of fact.", hint=f"Choose from {', '.join(KINDS)}.")
    text = catalog.gate.clear(one_line(printable(new.text.encode(errors="replace").decode())))
    if not words(MASK.sub("", text)) or len(text) > LONGEST_CLAIM:
        raise BadInput("That cannot be a fact.", hint=f"Give a sentence of up to {LONGEST_CLAIM} characters.")
    addition = Addition(id=_new_id(), kind=new.kind, page=new.page, text=text)
    if new.message:
        message = message_meant(catalog, new.message)
        own = _verbatim(text, message.content) if is_own(message) else NOTHING
        quote = own or supporting(message, new.passage, text)
        addition = addition.model_copy(update={"message_id": message.id, "quote": quote, "text": "" if own else text})
    if any(fact.said == (addition.text or addition.quote) for fact in own_facts(catalog)):
        raise BadInput("You have added that already.", hint="`likeness fact list` shows what you have added.")
    return record(catalog, Correction(action="add", added=addition))


def add_relation(catalog: Catalog, new: NewRelation) -> Correction:
    """A name that the graph does not know becomes an entity, of the type that the relation calls for."""
    graph = load_graph(catalog)
    tie = _tie(catalog, graph, new)
    since, until = (checked_date(date) if date else None for date in (new.since, new.until))
    if (until or new.is_over) and TYPES[tie.type].span != "period":
        raise BadInput("That kind of relation does not end.", hint="Leave out the end.")
    if since and until and until < since[: len(until)]:
        raise BadInput("It cannot end before it began.", hint="Give a later end.")
    times = {"since": since, "until": until, "is_over": new.is_over or bool(until)}
    addition = Addition(id=_new_id(), tie=tie).model_copy(update=times)
    sentence = addition.sentence(catalog.persona_name, tie)
    if any(relation.added and relation.sentence == sentence for relation in graph.relations()):
        raise BadInput(f"You have added that already: {sentence}.", hint="Undo or delete it to add it anew.")
    if new.message:
        message = message_meant(catalog, new.message)
        quote = supporting(message, new.passage, sentence)
        addition = addition.model_copy(update={"message_id": message.id, "quote": quote})
    return record(catalog, Correction(action="add", added=addition))


def message_meant(catalog: Catalog, prefix: str) -> ClearedMessage:
    found = catalog.starting_with(prefix) if len(prefix) >= SHORTEST_ID else []
    if not found:
        raise NotFound(f"No message has the id {prefix}.", hint="`likeness search --json` and footnotes show ids.")
    if len(found) > 1:
        raise BadInput(f"Several ids start with {prefix}.", hint="Give more of the id.")
    return found[0]


def supporting(message: ClearedMessage, passage: str, wording: str) -> Cleared:
    """All of a short passage. Of a long one, the sentence that shares most with the wording."""
    if (start := message.content.find(passage)) < 0:
        raise NotFound("The message does not hold those words.", hint="Copy them exactly, or leave them out.")
    text = excerpt(message.content, start, start + len(passage)) if passage.strip() else message.content
    if len(text) <= LONGEST_CLAIM:
        return text
    wanted = terms(wording)
    start, end = max(sentence_spans(text), key=lambda span: len(wanted & terms(text[slice(*span)])), default=(0, 0))
    if end - start > LONGEST_CLAIM:
        end = max(text.rfind(" ", start, start + LONGEST_CLAIM), start + LONGEST_CLAIM // 2)
    return excerpt(text, start, end)


def _verbatim(text: str, content: Cleared) -> Cleared:
    start = content.find(text)
    return excerpt(content, start, start + len(text)) if start >= 0 else find_quote(text, content) or NOTHING


def _tie(catalog: Catalog, graph: KnowledgeGraph, new: NewRelation) -> Tie:
    word = " ".join(new.relation.lower().split())
    if word in ROLES:
        holder = _party(catalog, graph, new.subject, ROLES[word].holder_type)
        tie = role_tie(holder, word, _party(catalog, graph, new.object, "person"))
    elif (name := word.replace(" ", "_")) in TYPES:
        subject = _party(catalog, graph, new.subject, TYPES[name].subject_type)
        tie = Tie(subject=subject, type=name, object=_party(catalog, graph, new.object, TYPES[name].object_type))
    else:
        hint = f"Give a role, such as sister, friend, boss or cat, or one of {', '.join(TYPES)}."
        raise BadInput("That is not a relation.", hint=hint)
    if name_key(tie.subject.name) == name_key(tie.object.name):
        raise BadInput("A relation needs two different ends.", hint="Name someone or something else.")
    return tie


def _party(catalog: Catalog, graph: KnowledgeGraph, typed: str, wanted: EntityType) -> Party:
    entity = graph.named(typed) or (graph.persona if name_key(typed) in ("", "me") else None)
    if entity is None:
        return Party(name=typed_name(catalog, typed), type=wanted)
    if (entity.type in BEINGS) != (wanted in BEINGS) or (entity.is_speaker and wanted != "person"):
        hint = "Choose another relation or another name, or change its type first."
        raise BadInput(f"{entity.name} is in the graph with the type {entity.type}, not {wanted}.", hint=hint)
    return Party(name=lasting_name(entity), type=wanted)


def _new_id() -> str:
    return secrets.token_hex(6)
