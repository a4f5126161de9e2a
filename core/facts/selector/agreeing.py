"""What the selector's guesses add up to: one role for a name, no name on a single weak guess, and what is over."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import prod

from likeness.core.facts.fact import ALIAS, PERSONA_MARK, Fact, Party, Statement, Tie, holder_of, role_tie
from likeness.core.facts.kinds import KINDS
from likeness.core.facts.relations import KINSHIP, ROLES, TYPES
from likeness.core.language.dates import days_between
from likeness.core.language.names import name_key, nicknames
from likeness.core.language.negation import is_negative, subject_terms

LEAST_FOR_A_NAME = 0.36
LEAST_FOR_A_ROLE = 0.3
LEAST_FOR_A_PLACE = 0.5
LEAST_FOR_THE_UNNAMED = 0.93
"""Someone who is only ever "my sister" needs two mentions."""
SURE = 0.8
"""Two roles as sure as this are two people of one name."""
SAME_CHANGE_DAYS = 120
TASTES_CHANGE_AFTER_DAYS = 180
Key = tuple[str, str]


def agreed(facts: Sequence[Fact]) -> list[Fact]:
    """The same facts, with only the statements that the others bear out."""
    groups: dict[Key, list[Statement]] = defaultdict(list)
    for statement in (statement for fact in facts for statement in fact.statements):
        groups[_key(statement)].append(statement)
    outcome: dict[int, list[Statement]] = defaultdict(list)
    for short, full in _nicknames(groups).items():
        first, whole = groups[short][0], holder_of(groups[full][0].tie)
        alias = Tie(subject=whole, type=ALIAS, object=Party(name=holder_of(first.tie).name))
        groups[full] += groups.pop(short)
        if _belief(groups[full]) >= LEAST_FOR_A_NAME:
            outcome[id(first)].append(first.model_copy(update={"tie": alias}))
    for group in groups.values():
        for statement, kept in _agreed(group):
            outcome[id(statement)].append(kept)
    return [
        fact.model_copy(update={"statements": tuple(s for own in fact.statements for s in outcome[id(own)])})
        if fact.statements
        else fact
        for fact in facts
    ]


def change_dates(facts: Iterable[Fact], kind: str) -> list[str]:
    """When the persona changed job or home. One change is told over weeks, and counts from its first telling."""
    own = (fact for fact in facts if fact.kind == kind and fact.subject == PERSONA_MARK)
    dates: list[str] = []
    for date in sorted(date for fact in own if (date := fact.date if fact.is_change else fact.until)):
        if not dates or (days_between(dates[-1], date) or 0) > SAME_CHANGE_DAYS:
            dates.append(date)
    return dates


def with_endings(quotes: Sequence[Fact], others: Sequence[Fact]) -> list[Fact]:
    """A quote about a job or a home is over at the next change of that kind."""
    changes = {name: change_dates([*quotes, *others], name) for name, kind in KINDS.items() if kind.changes}

    def ended(fact: Fact) -> Fact:
        least = SAME_CHANGE_DAYS if fact.is_change else 31
        later = (date for date in changes.get(fact.kind, ()) if (days_between(fact.told, date) or 0) > least)
        until = next(later, None) if fact.subject == PERSONA_MARK and not fact.is_over else None
        return fact.model_copy(update={"until": until, "is_over": True}) if until else fact

    return list(map(ended, quotes))


def opposed(facts: Iterable[Fact]) -> list[tuple[Fact, Fact]]:
    """Quotes that speak for and against one thing, too close in time for a change of mind."""
    sides: dict[frozenset[str], dict[bool, Fact]] = defaultdict(dict)
    for fact in facts:
        if not fact.text and fact.kind in KINDS and (subject := subject_terms(fact.said)):
            sides[subject].setdefault(is_negative(fact.said), fact)
    pairs = (sorted(both.values(), key=lambda fact: fact.told) for both in sides.values() if len(both) == 2)
    return [(a, b) for a, b in pairs if (days_between(a.told, b.told) or 0) <= TASTES_CHANGE_AFTER_DAYS]


def _key(statement: Statement) -> Key:
    tie = statement.tie
    holder = holder_of(tie)
    if tie.type in (ALIAS, "talks_with") or holder.whose or holder.type not in ("person", "pet"):
        return f"{statement.speaker} {tie.type}", name_key(holder.name)
    return statement.speaker, name_key(holder.name)


def _belief(statements: Iterable[Statement]) -> float:
    """Each further message counts for less: one mistake is often made again."""
    shares = sorted({s.message_id: s.confidence for s in statements}.values(), reverse=True)
    return 1 - prod(1 - share / n for n, share in enumerate(shares[:4], 1))


def _nicknames(groups: dict[Key, list[Statement]]) -> dict[Key, Key]:
    """ "Temi" is the writer's "Temilola", unless each is something else to them."""
    people = {key for key, group in groups.items() if key[0] == group[0].speaker}
    fuller: dict[Key, list[Key]] = defaultdict(list)
    for speaker, name in sorted(people):
        for short in nicknames(name):
            if (speaker, short) in people and len(name) > len(short) + 1 > 3:
                fuller[speaker, short].append((speaker, name))

    def ties(key: Key) -> set[str]:
        return {s.tie.type for s in groups[key] if s.tie.role and s.confidence >= SURE}

    return {
        short: full[0]
        for short, full in fuller.items()
        if len(full) == 1 and full[0] not in fuller and len(ties(short) | ties(full[0])) < 2
    }


def _agreed(group: list[Statement]) -> list[tuple[Statement, Statement]]:
    """The statements about one name that stay, each with its agreed form."""
    first, belief = group[0].tie, _belief(group)
    holder = holder_of(first)
    if holder.whose:
        is_close = first.type in KINSHIP | {"partner_of", "pet_of"} and first.role not in ("relative", "pet")
        return [(s, s) for s in group if is_close and belief >= LEAST_FOR_THE_UNNAMED]
    if first.type in (ALIAS, "talks_with") or holder.type not in ("person", "pet"):
        return [(s, s) for s in group if belief >= LEAST_FOR_A_PLACE]
    if belief < LEAST_FOR_A_NAME:
        return []
    owner, name = Party(name=group[0].speaker), Party(name=holder.name)
    by_type: dict[Key, list[Statement]] = defaultdict(list)
    for statement in (statement for statement in group if statement.tie.role):
        role = ROLES[statement.tie.role]
        by_type["partner_of" if role.type == "spouse_of" else role.type, str(role.holder_is_object)].append(statement)
    ranked = sorted(by_type.values(), key=_belief, reverse=True)
    if not ranked or _belief(ranked[0]) < LEAST_FOR_A_ROLE:
        known = Tie(subject=owner, type="knows", object=name)
        return [(s, s.model_copy(update={"tie": known, "phase": "holds"})) for s in group]
    kept = []
    for same in [ranked[0], *(other for other in ranked[1:] if max(s.confidence for s in other) >= SURE)]:
        votes: Counter[str] = Counter()
        for statement in same:
            votes[statement.tie.role] += round(100 * statement.confidence) if statement.tie.role != "pet" else 1
        tie = role_tie(name, votes.most_common(1)[0][0], owner)
        is_timeless = TYPES[tie.type].span == "always"
        kept += [(s, s.model_copy(update={"tie": tie, "phase": "holds" if is_timeless else s.phase})) for s in same]
    return kept
