"""Choosing the events that make a timeline."""

from collections import Counter

from likeness.core.graph.values import Event
from likeness.core.language.words import content_words

RETOLD_WITHIN_DAYS = 45
SAME_DAY_COST = 0.08
CANDIDATES_PER_MESSAGE = 10


def choose_events(events: list[Event], most_messages: int) -> list[Event]:
    """The weightiest, in the order given. Each further one of a day counts for less, and retellings are left out."""
    told: Counter[str] = Counter()
    worth: dict[str, float] = {}
    ranked = sorted(events, key=lambda event: -event.weight)[: most_messages * CANDIDATES_PER_MESSAGE + 500]
    for event in ranked:
        day = (event.citation.timestamp or event.date)[:10]
        worth[event.id] = event.weight - SAME_DAY_COST * told[day]
        told[day] += 1
    chosen: dict[str, tuple[Event, set[str]]] = {}
    messages: set[str] = set()
    for event in sorted(ranked, key=lambda event: -worth[event.id]):
        if event.message_id in messages or len(messages) < most_messages:
            stems = {word[:5] for word in content_words(event.quote)}
            if not any(_retells(event, stems, *other) for other in chosen.values()):
                chosen[event.id] = event, stems
                messages.add(event.message_id)
    return [event for event in events if event.id in chosen]


def _retells(event: Event, stems: set[str], other: Event, other_stems: set[str]) -> bool:
    is_near = abs((event.when.day - other.when.day).days) <= RETOLD_WITHIN_DAYS
    return is_near and len(stems & other_stems) >= max(2, 0.6 * min(len(stems), len(other_stems)))
