"""Who else is in a dataset, and the names that each goes by."""

from dataclasses import dataclass

from likeness.core.base.errors import BadInput, NotFound
from likeness.core.graph.edits import load_corrections
from likeness.core.graph.knowledge_graph import load_graph
from likeness.core.language.names import name_key
from likeness.core.language.terms import MASK
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared


@dataclass(frozen=True)
class Person:
    """`speakers` are those of their `names` that they write under. Someone who is only talked about has none."""

    names: tuple[Cleared, ...]
    speakers: frozenset[Cleared]


def other_people(catalog: Catalog) -> list[Person]:
    """The people in the graph, and then any speaker whom it does not know."""
    speakers = [speaker.name for speaker in catalog.speakers() if not speaker.is_persona]
    by_key: dict[str, set[Cleared]] = {}
    for speaker in speakers:
        by_key.setdefault(name_key(speaker), set()).add(speaker)
    people = []
    for entity in load_graph(catalog).entities("person"):
        if not entity.is_persona and (entity.is_named or entity.is_speaker):
            names = (entity.name, *entity.aliases)
            people.append(Person(names, frozenset(own for name in names for own in by_key.pop(name_key(name), ()))))
    return people + [Person(tuple(sorted(names)), frozenset(names)) for names in by_key.values()]


def merged_speakers(catalog: Catalog) -> dict[Cleared, Cleared]:
    """The one name of each who writes under several, or under a number that the user has put a name to."""
    if not any(correction.action in ("merge", "rename") for correction in load_corrections(catalog.dataset)):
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
