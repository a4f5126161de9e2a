"""What the graph gives the wiki: the relationships page, and the events and dates of the timeline."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace

from likeness.core.graph.knowledge import Citation, Event, KnowledgeGraph, Relation
from likeness.core.language.terms import terms
from likeness.core.privacy.catalog import Catalog
from likeness.core.wiki.build.lines import ISO_DATE, day_of, spoken_date
from likeness.core.wiki.build.scoring import Statement
from likeness.core.wiki.build.shortlist import Turn
from likeness.core.wiki.claims import NOTHING, cite, quote_span
from likeness.core.wiki.proposals import Proposal

PEOPLE = {
    "Family": ("spouse_of", "partner_of", "parent_of", "sibling_of", "relative_of"),
    "Friends and neighbours": ("friend_of", "lives_with", "neighbour_of"),
    "At work": ("reports_to", "colleague_of", "mentor_of"),
    "Pets": ("pet_of",),
    "Other people": ("knows", "met", "talks_with"),
}
SETTINGS = {
    "Places": ("born_in", "comes_from", "lives_in", "visited"),
    "Organisations and occasions": ("works_at", "studied_at", "founded", "member_of", "attended"),
}
ABOUT_OTHERS = "About the others"
SECTIONS = {kind: section for section, kinds in (PEOPLE | SETTINGS).items() for kind in kinds}
ORDER = [*PEOPLE, *SETTINGS, ABOUT_OTHERS]
MOST_RELATIONS = 150
MOST_OF_A_KIND = 25
LEAST_CONFIDENCE = 0.5
LONGEST_SHOWN_QUOTE = 200
CUT_FROM_A_SENTENCE = re.compile(r"^(?:and|but|which|who) |“[^”]*$")
WEAK_TIES = ("talks_with", "knows", "met", "visited")
"""Left off the page where a closer tie implies them: one has been to the town that one lives in."""

EVENT_BOOST = 1.2
TURNING_POINT = 0.5


def with_events(catalog: Catalog, graph: KnowledgeGraph, statements: Sequence[Statement]) -> list[Statement]:
    """A statement that tells of an event gains its date and weight. A weighty event that none tells is added."""
    told: dict[str, list[Event]] = defaultdict(list)
    for event in graph.events():
        if event.citation.by_persona:
            told[event.message_id].append(event)
    untold = {event.id: event for event in graph.timeline()}
    found = []
    for statement in statements:
        inside = [e for e in told.get(statement.message.id, ()) if overlaps(e.quote, statement.quote)]
        if inside:
            event = max(inside, key=lambda event: event.weight)
            is_weighty = any([untold.pop(event.id, None) for event in inside])  # noqa: C419
            statement = _as_event(statement, event, is_weighty)
        found.append(statement)
    messages = catalog.by_id(event.message_id for event in untold.values())
    for event in untold.values():
        message = messages.get(event.message_id)
        if message and (span := quote_span(event.quote, message.content)):
            turn, score = Turn(message, message.content), 2 + 2 * event.weight
            added = Statement(turn, event.quote, span[0], "events", score, terms(event.quote), False)
            found.append(_dated(added, event))
    return found


def overlaps(first: str, second: str) -> bool:
    first, second = first.strip("… "), second.strip("… ")
    return first[-40:] in second or second[-40:] in first


def _as_event(statement: Statement, event: Event, is_weighty: bool) -> Statement:
    moves = is_weighty or (statement.hall == "facts" and event.weight >= TURNING_POINT)
    return replace(
        _dated(statement, event),
        hall="events" if moves and "was born" not in statement.quote else statement.hall,
        score=statement.score + EVENT_BOOST * event.weight * (1 if is_weighty else 0.5),
    )


def _dated(statement: Statement, event: Event) -> Statement:
    return replace(statement, date=event.date, is_week=event.precision == "week")


def relation_lines(catalog: Catalog, graph: KnowledgeGraph, cited: Container[str]) -> Iterator[Proposal]:
    """The closest ties first. Each rests on one message: one that is `cited` already, if there is one."""
    for section, relation in _worth_listing(graph):
        source = min(relation.citations, key=lambda c: (not c.by_persona, c.message_id not in cited))
        if not (message := catalog.get(source.message_id)):
            continue
        quote = source.quote if quote_span(source.quote, message.content) else NOTHING
        shows_quote = bool(quote) and _is_quotable(relation, source, section)
        told_by = "" if source.by_persona or relation.type == "talks_with" else f"told by {source.speaker}"
        kind = "" if relation.is_over or section == ABOUT_OTHERS else relation.type
        yield Proposal(
            page="relationships",
            section=section,
            text=relation.sentence if shows_quote else f"{relation.sentence}.",
            level="L1" if shows_quote else "L2",
            citations=[cite(message, quote if source.by_persona else NOTHING)],
            note="; ".join(filter(None, [_stated_dates(relation), told_by])),
            key=f"relation {relation.id}",
            extras={"home": "relationships", "topic": section, "date": day_of(message), "relation": kind},
        )


def _stated_dates(relation: Relation) -> str:
    """Without the mere date of the first mention, which the footnote gives."""
    dates = re.sub(r"(?:known from|ended by|by) [\d-]+(?:[,;] )?", "", relation.dates).strip(",; ")
    return ISO_DATE.sub(lambda date: spoken_date(date[0][:7]), dates)


def _is_quotable(relation: Relation, source: Citation, section: str) -> bool:
    is_whole = len(source.quote) <= LONGEST_SHOWN_QUOTE and not CUT_FROM_A_SENTENCE.search(source.quote)
    return source.by_persona and is_whole and section in PEOPLE and relation.type != "talks_with"


def _worth_listing(graph: KnowledgeGraph) -> list[tuple[str, Relation]]:
    persona = graph.persona.name
    own = [relation for relation in graph.relations(persona) if relation.confidence >= LEAST_CONFIDENCE]
    close = {relation.other(persona) for relation in own if relation.type not in WEAK_TIES}
    known = {relation.other(persona) for relation in own}
    sections: dict[str, list[Relation]] = defaultdict(list)
    for relation in own:
        if relation.type not in WEAK_TIES or relation.other(persona) not in close:
            sections[SECTIONS.get(relation.type, "Other people")].append(relation)
    for relation in graph.relations():
        ends = {relation.subject, relation.object}
        is_tie = relation.type not in ("talks_with", "visited", "attended") and relation.confidence >= LEAST_CONFIDENCE
        if persona not in ends and ends & known and is_tie:
            sections[ABOUT_OTHERS].append(relation)
    listed = []
    for section in ORDER:
        best = sorted(sections[section], key=lambda r: (-len(r.citations), -r.confidence))[:MOST_OF_A_KIND]
        listed += [(section, relation) for relation in sections[section] if relation in best]
    return listed[:MOST_RELATIONS]
