"""Every relation that two names could have, as sentences to choose from."""

from collections.abc import Iterator
from dataclasses import dataclass

from likeness.core.facts.relations import ROLES, TYPES
from likeness.core.usecases.graph_additions import NewRelation
from likeness.tui.dialogs.narrowing import matches

BEINGS = {"person", "pet"}


@dataclass(frozen=True)
class End:
    """`kind` is empty for a name that is new."""

    name: str
    kind: str = ""

    def may_be(self, kind: str) -> bool:
        return not self.kind or (self.kind in BEINGS) == (kind in BEINGS)


@dataclass(frozen=True)
class Choice:
    """`words` find it, the usual one first. `kind` is what the named end would be."""

    sentence: str
    words: tuple[str, ...]
    kind: str
    new: NewRelation


def choices(named: End, centre: End, typed: str) -> list[Choice]:
    """Those that the typed words narrow to: a whole word first, and what holds before what is over."""
    wanted = " ".join(typed.lower().split())
    found = (choice for choice in _all(named, centre) if matches(wanted, " ".join(choice.words)))

    def rank(choice: Choice) -> tuple[bool, bool, bool]:
        is_begun = any(word.startswith(wanted) for word in choice.words)
        return wanted not in choice.words, not is_begun, choice.new.is_over

    return sorted(found, key=rank)


def _all(named: End, centre: End) -> Iterator[Choice]:
    for role in dict.fromkeys(ROLES.values()):
        words = tuple(word for word, other in ROLES.items() if other == role)
        for holder, owner in ((named, centre), (centre, named)):
            is_usual = holder is named or centre.kind == "pet" == role.holder_type
            if is_usual and holder.may_be(role.holder_type) and owner.kind in ("", "person"):
                kind = role.holder_type if holder is named else "person"
                new = NewRelation(holder.name, role.name, owner.name)
                yield Choice(f"{holder.name} is {owner.name}'s {role.name}", words, kind, new)
                if TYPES[role.type].span == "period":
                    former = tuple(f"{lead} {word}" for word in words for lead in ("former", "ex", "was"))
                    yield Choice(f"{holder.name} was {owner.name}'s {role.name}", former, kind, _over(new))
    for name, relation in TYPES.items():
        for subject, other in ((centre, named), (named, centre))[: 1 if relation.symmetric else 2]:
            fits = subject.may_be(relation.subject_type) and other.may_be(relation.object_type)
            if fits and name not in ("talks_with", "pet_of"):
                kind = relation.object_type if other is named else relation.subject_type
                new = NewRelation(subject.name, name, other.name)
                yield Choice(f"{subject.name} {relation.present} {other.name}", (relation.present,), kind, new)
                if relation.span == "period":
                    yield Choice(f"{subject.name} {relation.past} {other.name}", (relation.past,), kind, _over(new))


def _over(new: NewRelation) -> NewRelation:
    return NewRelation(new.subject, new.relation, new.object, is_over=True)
