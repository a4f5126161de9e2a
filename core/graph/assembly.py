"""From stored statements to entities, relations and events. It needs no graph library."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import prod

from likeness.core.base.dataset import Dataset
from likeness.core.facts.fact import LEGACY, PERSONA_MARK, USER, AddedStatement, Cited, Fact, Statement, Tie
from likeness.core.facts.relations import TYPES
from likeness.core.facts.selector.agreeing import SAME_CHANGE_DAYS
from likeness.core.facts.verdicts import statement_trace
from likeness.core.graph.draft import Draft, Link
from likeness.core.graph.edits import Correction, apply, load_corrections
from likeness.core.graph.elements import Citation, Entity, Event, Relation
from likeness.core.graph.name_merging import draft_from
from likeness.core.graph.periods import Moment, ended_on, moments, periods_of
from likeness.core.language.dates import Precision, When, day_of, days_between
from likeness.core.language.names import REGIONS, name_key
from likeness.core.language.terms import MASK
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.speaker_labels import unmasked_speakers

Key = tuple[str, str, str]
ID_LENGTH = 8
PRECISIONS: dict[int, Precision] = {4: "year", 7: "month", 10: "day"}
SUREST = 0.95


def corrected_draft(catalog: Catalog, statements: Sequence[Statement]) -> Draft:
    """A relation that the user added takes its turn among the corrections, and only if it is among the statements."""
    added = {told.addition: told.tie for told in statements if isinstance(told, AddedStatement)}
    corrections = current_corrections(catalog)
    draft = draft_from(catalog, (told.tie for told in statements if not isinstance(told, AddedStatement)), corrections)
    for correction in corrections:
        own = correction.added and correction.added.model_copy(update={"tie": added.get(correction.added.id)})
        name = correction.name and catalog.gate.clear(correction.name)  # A rule may have come since it was typed.
        apply(draft, correction.model_copy(update={"name": name, "added": own}))
    return draft


def current_corrections(catalog: Catalog) -> list[Correction]:
    """One that names `[PHONE_2]` follows that speaker when the user keeps the number."""
    corrections = load_corrections(catalog.dataset)
    now = unmasked_speakers(catalog) if any(MASK.search(own.text) for own in corrections) else {}
    return [correction.with_names(now) for correction in corrections] if now else corrections


def relation_id(dataset: Dataset, key: Key) -> str:
    return dataset.keyed_hash("relation", *key)[:ID_LENGTH]


def entities_of(draft: Draft) -> list[Entity]:
    return [
        Entity(node.name, node.type, tuple(node.aliases), node.is_persona, node.is_speaker, node.is_named)
        for node in draft.live_nodes()
    ]


def relations_of(
    catalog: Catalog, draft: Draft, statements: Iterable[Statement], changes: Mapping[str, list[str]]
) -> list[Relation]:
    """`changes` are the dates, by kind, on which the persona changed job or home."""
    by_tie: dict[tuple[Tie, str], list[Statement]] = defaultdict(list)
    for statement in statements:
        by_tie[statement.tie, _addition_of(statement)].append(statement)
    links: dict[Key, list[Link]] = defaultdict(list)
    for link in draft.live_links():
        links[link.key].append(link)
    said = {key: [s for link in group for s in by_tie[link.tie, link.added]] for key, group in links.items()}
    times = {key: moments(group) for key, group in said.items()}
    rivals = _rivals(times)
    for key, own in times.items():
        if PERSONA_MARK in (key[0], key[2]) and TYPES[key[1]].span == "period":
            rivals[key] += _ended_by(changes.get(TYPES[key[1]].kind, []), own)
    return [
        _relation(catalog, draft, key, links[key], said[key], times[key], rivals.get(key, []))
        for key in sorted(links)
        if said[key]
    ]


def events_of(draft: Draft, facts: Iterable[Fact]) -> list[Event]:
    """What happened, what changed, and the plans that have a date."""
    events = []
    for fact in facts:
        is_event = fact.kind == "event" or fact.is_change or (fact.kind == "plan" and fact.since)
        who, day = draft.named(fact.subject), day_of(f"{fact.date}-01-01")
        if is_event and day and fact.citations and not (who and who.is_deleted):
            precision = fact.precision or (PRECISIONS[len(fact.since)] if fact.since else "told")
            citation, is_planned = _citation(draft, fact.citations[0]), fact.kind == "plan"
            about = (who.name if who else fact.subject, who is draft.persona)
            events.append(
                Event(fact.id, When(day, precision), *about, citation, fact.importance, is_planned, fact.author)
            )
    return sorted(events, key=lambda event: (event.when.day, event.citation.timestamp or "", event.id))


def _ended_by(changes: list[str], own: list[Moment]) -> list[Moment]:
    """A boss stops being one when the job ends, unless they came with that very change."""
    first = next((moment for moment in own if moment.date), None)
    if first is None:
        return []
    least = SAME_CHANGE_DAYS if first.phase == "begins" else 31
    return [Moment(date, "begins", True) for date in changes if (days_between(first.date, date) or 0) > least]


def _rivals(times: dict[Key, list[Moment]]) -> dict[Key, list[Moment]]:
    """A move ends the home before it, and a new job the old one. Living in Leeds does not end living in England."""
    groups: dict[tuple[str, str], list[Key]] = defaultdict(list)
    for key in times:
        if TYPES[key[1]].replaced_by != "nothing":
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
    periods = periods_of("period", own)
    moved = any(moment.phase == "begins" for moment in own)
    if not moved and (TYPES[key[1]].replaced_by == "start" or all(moment.phase != "holds" for moment in own)):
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
    statements = sorted(statements, key=_merit)
    best = next((statement for statement in statements if statement.tie.role), statements[0])
    link = next(link for link in links if (link.tie, link.added) == (best.tie, _addition_of(best)))
    periods = periods_of(TYPES[key[1]].span, own, rivals)
    if ended := next((link.ended for link in links if link.ended), None):
        periods = ended_on(periods, ended)
    by_message = {statement.message_id: statement for statement in reversed(statements)}
    cited = sorted(by_message.values(), key=_merit)
    added = _addition_of(statements[0])
    doubt = prod(1 - statement.confidence / 2**n for n, statement in enumerate(cited[:4]))
    return Relation(
        id=relation_id(catalog.dataset, key),
        subject=link.subject.name,
        type=key[1],
        object=link.object.name,
        start=periods[0].start,
        end=periods[-1].end,
        confidence=1.0 if added else round(min(SUREST, 1 - doubt), 2),
        author=USER if ended else statements[0].author,
        citations=tuple(_citation(draft, statement) for statement in cited if statement.message_id),
        role=best.tie.role,
        periods=periods,
        traces=tuple(dict.fromkeys(statement_trace(catalog.dataset, statement) for statement in cited)),
        added=added,
    )


def _addition_of(statement: Statement) -> str:
    return statement.addition if isinstance(statement, AddedStatement) else ""


def _merit(statement: Statement) -> tuple[object, ...]:
    is_others = statement.speaker != PERSONA_MARK
    return (
        not _addition_of(statement),
        is_others,
        statement.author == LEGACY,
        -statement.confidence,
        statement.timestamp or "",
        name_key(statement.quote),
    )


def _citation(draft: Draft, cited: Cited) -> Citation:
    by_persona = cited.speaker == PERSONA_MARK
    speaker = draft.persona.name if by_persona else cited.speaker
    return Citation(cited.message_id, cited.quote, cited.timestamp, speaker, by_persona)
