"""A piece of evidence as a model reads it, on one line."""

from likeness.core.facts.passages import flat
from likeness.core.privacy.cleared import Cleared, ClearedMessage, compose, join, shortened, spoken_day
from likeness.core.wiki.answers.evidence import Evidence
from likeness.core.wiki.claims import Citation

LONGEST_NEIGHBOUR = 200


def row(item: Evidence) -> Cleared:
    if item.kind == "message":
        return noted(item, _exchange(item))
    sources = [_exchange(item), *map(_quoted, item.citations[1:])] if item.quote else []
    label = compose("Fact that its owner wrote or accepted" if item.is_users else "Fact")
    fact = compose("{label}: {text}", label=label, text=flat(item.text))
    return noted(item, join(" From ", [fact, *sources]))


def brief_row(item: Evidence) -> Cleared:
    """For a small model. Of two dates it takes the first, so a message with a note goes without its own."""
    said = noted(item, flat(item.said))
    return _dated(item.timestamp, said) if item.kind == "message" and not item.notes else said


def noted(item: Evidence, text: Cleared) -> Cleared:
    notes = list(item.notes)
    notes += [compose("over, or out of date")] * item.is_over
    notes += [compose("its owner struck this from the wiki")] * item.is_rejected
    return compose("{text} ({notes})", text=text, notes=join("; ", notes)) if notes else text


def _exchange(item: Evidence) -> Cleared:
    found = compose("{who}: {text}", who=item.speaker, text=flat(item.quote)) if item.speaker else flat(item.quote)
    if item.before or item.after:
        found = compose(">> {found}", found=found)
    return _dated(item.timestamp, join(" / ", [*map(_turn, item.before), found, *map(_turn, item.after)]))


def _turn(message: ClearedMessage) -> Cleared:
    return compose("{who}: {text}", who=message.speaker, text=shortened(flat(message.content), LONGEST_NEIGHBOUR))


def _quoted(citation: Citation) -> Cleared:
    said = compose("{who}: {text}", who=citation.speaker, text=shortened(flat(citation.quote), LONGEST_NEIGHBOUR))
    return _dated(citation.timestamp, said)


def _dated(timestamp: Cleared, text: Cleared) -> Cleared:
    return compose("({day}) {text}", day=spoken_day(timestamp), text=text) if spoken_day(timestamp) else text
