"""Who else is in a dataset, and the names that each goes by."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from likeness.core.base.errors import BadInput, NotFound
from likeness.core.facts.current import stored_facts
from likeness.core.facts.fact import USER
from likeness.core.facts.relations import ROLES
from likeness.core.facts.withholding import shown_facts
from likeness.core.graph.assembly import corrected_draft
from likeness.core.graph.edits import load_corrections
from likeness.core.graph.knowledge_graph import KnowledgeGraph, load_graph
from likeness.core.language.names import GIVEN_NAMES, NOT_NAMES, name_key
from likeness.core.language.terms import MASK
from likeness.core.privacy.address_books import load_contacts
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared, excerpt
from likeness.core.wiki.wiki import persona_wiki

LETTERS = re.compile(r"[^\W\d_]+")


@dataclass(frozen=True)
class Person:
    """`speakers` are those of their `names` that they write under. Someone who is only talked about has none."""

    names: tuple[Cleared, ...]
    speakers: frozenset[Cleared]


def other_people(catalog: Catalog) -> list[Person]:
    """The people in the graph, any speaker whom it does not know, and those who are named outside it."""
    speakers = [speaker.name for speaker in catalog.speakers() if not speaker.is_persona]
    by_key: dict[str, set[Cleared]] = {}
    for speaker in speakers:
        by_key.setdefault(name_key(speaker), set()).add(speaker)
    people, graph = [], load_graph(catalog)
    for entity in graph.entities("person"):
        if not entity.is_persona and (entity.is_named or entity.is_speaker):
            names = (entity.name, *entity.aliases)
            people.append(Person(names, frozenset(own for name in names for own in by_key.pop(name_key(name), ()))))
    people += [Person(tuple(sorted(names)), frozenset(names)) for names in by_key.values()]
    known = _name_words(graph) | {word for person in people for name in person.names for word in name_key(name).split()}
    for names in (*_struck_off(catalog), *_in_own_lines(catalog)):
        if not known.issuperset(name_key(names[0]).split()):
            people.append(Person(names, frozenset()))
            known.update(word for name in names for word in name_key(name).split())
    return people


def _name_words(graph: KnowledgeGraph) -> set[str]:
    names = (name for entity in graph.entities() if entity.is_named for name in (entity.name, *entity.aliases))
    return {word for name in names for word in name_key(name).split()}


def _struck_off(catalog: Catalog) -> Iterator[tuple[Cleared, ...]]:
    """Rejecting all that is said of someone takes them out of the graph, but not out of the messages.

    Whom the user deleted may have been no name at all, and counts only under a usual given name.
    """
    statements = [
        statement for fact in shown_facts(catalog, stored_facts(catalog.dataset)) for statement in fact.statements
    ]
    for node in corrected_draft(catalog, statements).nodes:
        is_a_name = not node.is_deleted or name_key(node.name).partition(" ")[0] in GIVEN_NAMES
        if node.type == "person" and node.is_named and is_a_name and not (node.merged_into or node.is_persona):
            yield node.name, *node.aliases


def _in_own_lines(catalog: Catalog) -> Iterator[tuple[Cleared, ...]]:
    """Nothing reads the user's lines for names. A word with a capital counts if it is a usual one or follows a role."""
    for claim in persona_wiki(catalog).claims():
        text = catalog.gate.clear(claim.text if claim.author == USER else "")
        before = ""
        for word in LETTERS.finditer(text):
            role = ROLES.get(before) if text[word.start() - 2 : word.start()] != ". " else None
            is_introduced = role and role.holder_type == "person"
            before = word[0].lower()
            if word[0].istitle() and before not in NOT_NAMES and (is_introduced or before in GIVEN_NAMES):
                yield (excerpt(text, *word.span()),)


def merged_speakers(catalog: Catalog) -> dict[Cleared, Cleared]:
    """The one name of each who writes under several, or under a number that the user or a card has named."""
    is_corrected = any(correction.action in ("merge", "rename") for correction in load_corrections(catalog.dataset))
    if not (is_corrected or load_contacts(catalog.dataset).books):
        return {}
    merged = (own for own in other_people(catalog) if len(own.speakers) > 1 or any(map(MASK.search, own.speakers)))
    return {speaker: own.names[0] for own in merged for speaker in own.speakers if speaker != own.names[0]}


def person_named(people: list[Person], name: str) -> Person:
    """By a whole name, or else by one word of it."""
    wanted = name_key(name)
    found = (
        [person for person in people if name in person.speakers]
        or [person for person in people if wanted in map(name_key, person.names)]
        or [person for person in people if any(wanted in name_key(own).split() for own in person.names)]
    )
    if not found:
        raise NotFound(
            f"There is no other person called {name}.",
            hint="`likeness export --dry-run` lists who wrote, and `likeness kg` who is talked about.",
        )
    if len(found) > 1:
        raise BadInput(f"{name} could be {' or '.join(own.names[0] for own in found)}.", hint="Give the whole name.")
    return found[0]
