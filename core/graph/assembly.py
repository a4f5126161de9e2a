"""From stored statements to entities, relations and events. It needs no graph library."""

from collections import defaultdict
from collections.abc import Iterable
from math import prod

from likeness.core.facts.relations import ROLES, TYPES
from likeness.core.graph.draft import Draft, Link, Node
from likeness.core.graph.edits import apply, load_corrections
from likeness.core.graph.identity import draft_from
from likeness.core.graph.names import REGIONS, name_key
from likeness.core.graph.periods import Moment, ended_on, moments, periods_of
from likeness.core.graph.statements import LEGACY, PERSONA_MARK, RULE, Cited, Fact, Happening, Party, Statement
from likeness.core.graph.values import Citation, Entity, Event, Relation
from likeness.core.language.dates import When
from likeness.core.privacy.catalog import Catalog

Key = tuple[str, str, str]
ID_LENGTH = 8
ONE_AT_A_TIME = ("lives_in", "works_at")


def corrected_draft(catalog: Catalog, facts: Iterable[Fact]) -> Draft:
    draft = draft_from(catalog, facts)
    for correction in load_corrections(catalog.dataset):
        name = correction.name and catalog.gate.clear(correction.name)  # A rule may have come since it was typed.
        apply(draft, correction.model_copy(update={"name": name}))
    return draft


def entities_of(draft: Draft) -> list[Entity]:
    return [
        Entity(node.name, node.type, tuple(node.aliases), node.is_persona, node.is_speaker, node.is_named)
        for node in draft.live_nodes()
    ]


def relations_of(catalog: Catalog, draft: Draft, statements: Iterable[Statement]) -> list[Relation]:
    by_fact: dict[Fact, list[Statement]] = defaultdict(list)
    for statement in statements:
        by_fact[statement.fact].append(statement)
    links: dict[Key, list[Link]] = defaultdict(list)
    for link in draft.live_links():
        links[link.key].append(link)
    said = {key: [s for link in group for s in by_fact[link.fact]] for key, group in links.items()}
    times = {key: moments(group) for key, group in said.items()}
    rivals = _rivals(times)
    return [
        _relation(catalog, draft, key, links[key], said[key], times[key], rivals.get(key, []))
        for key in sorted(links)
        if said[key]
    ]


def events_of(catalog: Catalog, draft: Draft, happenings: Iterable[Happening]) -> list[Event]:
    events: dict[str, Event] = {}
    for happening in happenings:
        event_id = catalog.dataset.keyed_hash("event", happening.message_id, happening.quote)[: ID_LENGTH + 4]
        name = draft.label(happening.about or Party(name=happening.speaker))
        who: Node | None = draft.named(name)
        if event_id not in events and event_id not in draft.deleted_events and not (who and who.is_deleted):
            events[event_id] = Event(
                id=event_id,
                when=When(happening.day, happening.precision),
                who=who.name if who else name,
                is_persona=who is draft.persona,
                citation=_citation(draft, happening),
                weight=happening.weight,
                planned=happening.planned,
                author=happening.author,
            )
    return sorted(events.values(), key=lambda event: (event.when.day, event.citation.timestamp or "", event.id))


def _rivals(times: dict[Key, list[Moment]]) -> dict[Key, list[Moment]]:
    """A move ends the home before it, and a new job the old one. Living in Leeds does not end living in England."""
    groups: dict[tuple[str, str], list[Key]] = defaultdict(list)
    for key in times:
        if key[1] in ONE_AT_A_TIME:
            groups[key[:2]].append(key)
    found: dict[Key, list[Moment]] = defaultdict(list)
    for keys in groups.values():
        starts = {key: _starts(key, times[key]) for key in keys}
        for key in keys:
            for other in keys:
                is_same_scale = (key[2] in REGIONS) == (other[2] in REGIONS)
                if other != key:
                    found[key] += [
                        m for m in starts[other] if is_same_scale or (m.phase == "begins" and other[2] in REGIONS)
                    ]
    return found


def _starts(key: Key, own: list[Moment]) -> list[Moment]:
    """Someone may hold two jobs, so only starting one ends another."""
    periods = periods_of("period", own)
    moved = any(moment.phase == "begins" for moment in own)
    if not moved and (key[1] == "works_at" or all(moment.phase != "holds" for moment in own)):
        return []
    starts = [Moment(p.start, "begins" if moved else "holds", p.start_is_stated) for p in periods if p.start]
    first = starts[0].date if starts else ""
    return [*starts, *(m for m in own if m.phase == "begins" and m.is_stated and m.date > first)]


def _relation(
    catalog: Catalog,
    draft: Draft,
    key: Key,
    links: list[Link],
    statements: list[Statement],
    own: list[Moment],
    rivals: list[Moment],
) -> Relation:
    statements = sorted([s for s in statements if not _rests_on_a_contact_name(s)] or statements, key=_merit)
    best = next((statement for statement in statements if statement.fact.role), statements[0])
    link = next(link for link in links if link.fact == best.fact)
    periods = periods_of(TYPES[key[1]].span, own, rivals)
    if ended := next((link.ended for link in links if link.ended), None):
        periods = ended_on(periods, ended)
    by_message = {statement.message_id: statement for statement in reversed(statements)}
    cited = sorted(by_message.values(), key=_merit)
    doubt = prod(1 - statement.confidence / 2**n for n, statement in enumerate(cited[:4]))
    return Relation(
        id=catalog.dataset.keyed_hash("relation", *key)[:ID_LENGTH],
        subject=link.subject.name,
        type=key[1],
        object=link.object.name,
        start=periods[0].start,
        end=periods[-1].end,
        confidence=round(min(0.99, 1 - doubt), 2),
        author="user" if ended else statements[0].author,
        citations=tuple(_citation(draft, statement) for statement in cited),
        role=best.fact.role,
        periods=periods,
    )


def _rests_on_a_contact_name(statement: Statement) -> bool:
    """Whatever "Dad" writes shows that he is the father, but a message that says so is the one to cite."""
    fact, saved_as = statement.fact, ROLES.get(name_key(statement.speaker))
    is_tie_to_persona = {fact.subject.name, fact.object.name} == {statement.speaker, PERSONA_MARK}
    return is_tie_to_persona and saved_as is not None and saved_as == ROLES.get(fact.role)


def _merit(statement: Statement) -> tuple[object, ...]:
    is_others = statement.speaker != PERSONA_MARK
    is_added = statement.author != RULE
    return (
        is_others,
        is_added,
        statement.author == LEGACY,
        -statement.confidence,
        statement.timestamp or "",
        name_key(statement.quote),
    )


def _citation(draft: Draft, cited: Cited) -> Citation:
    by_persona = cited.speaker == PERSONA_MARK
    speaker = draft.persona.name if by_persona else cited.speaker
    return Citation(cited.message_id, cited.quote, cited.timestamp, speaker, by_persona)
