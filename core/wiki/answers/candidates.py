"""All that might answer a question: the facts near it, and the messages that a search finds."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise

from likeness.core.facts.selector.judging import LONG_MESSAGE
from likeness.core.facts.selector.lines import is_after_silence
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared, ClearedMessage, shortened
from likeness.core.wiki.answers.evidence import Evidence
from likeness.core.wiki.answers.known import Entry, Known, stated
from likeness.core.wiki.answers.question import Question
from likeness.core.wiki.claims import cite
from likeness.core.wiki.wiki import Wiki

REACH, REACH_OF_A_NAME = 2, 5
"""Turns. "He" may mean someone who was named further back."""
LONGEST_TURN = 400
MOST_OF_A_SENSE = 12

Excluded = Callable[[str, Sequence[str]], bool]
"""Whether a text, which rests on these messages, must be left out."""


@dataclass(frozen=True)
class Candidate:
    """`place` is where a search put its message, from 0, and `closeness` how near its fact is to the question."""

    evidence: Evidence
    entry: Entry | None = None
    place: int | None = None
    closeness: float = 0.0


def called_for(question: Question, known: Known) -> Iterator[Entry]:
    """The facts of the kinds, relations and people that it asks after, whatever their words."""
    weightiest = sorted(known.entries, key=lambda entry: (not entry.is_users, -entry.fact.importance))
    for need in question.needs:
        names, sense = {entity.name for entity in need.people}, need.sense
        related = (e for e in weightiest if e.relation and names & {e.relation.subject, e.relation.object})
        yield from _first(related)
        if sense:
            yield from _first(e for e in weightiest if e.relation and e.relation.type in sense.relations)
            yield from _first(e for e in weightiest if not e.relation and e.fact.kind in sense.kinds)


def of_fact(wiki: Wiki, known: Known, entry: Entry) -> Candidate | None:
    """A quote stands as its message, which has the date and the turns round it."""
    if entry.fact.text:
        return Candidate(stated(wiki, entry), entry)
    source = entry.fact.citations[0]
    message = wiki.evidence.by_id([source.message_id]).get(source.message_id)
    if message is None:
        return None
    return Candidate(of_passage(known, message, source.quote), entry)


def of_passage(known: Known, message: ClearedMessage, text: Cleared) -> Evidence:
    """A long message may tell of several things, and is not over while one of them holds."""
    is_over = message.id in known.ended and not (len(message.content) > LONG_MESSAGE and message.id in known.holding)
    is_rejected = message.id in known.rejected and not message.is_document
    return Evidence("message", text, (cite(message, text),), is_over=is_over, is_rejected=is_rejected)


def with_turns(catalog: Catalog, evidence: Evidence, excluded: Excluded | None) -> Evidence:
    """Those of the same sitting, up to one that is withheld or `excluded`."""
    message = catalog.get(evidence.message_id) if evidence.citations else None
    if message is None or message.is_document:
        return evidence
    around = catalog.around(message, REACH_OF_A_NAME, REACH)
    place = around.index(message)
    before, after = _sitting(around[place::-1], excluded), _sitting(around[place:], excluded)
    turns = (*reversed(before), message, *after)
    return replace(evidence, turns=tuple(replace(m, content=shortened(m.content, LONGEST_TURN)) for m in turns))


def _sitting(outwards: Sequence[ClearedMessage], excluded: Excluded | None) -> list[ClearedMessage]:
    kept = []
    for nearer, further in pairwise(outwards):
        if (
            further.is_gap
            or (excluded and excluded(further.content, [further.id]))
            or is_after_silence(nearer, further)
        ):
            break
        kept.append(further)
    return kept


def _first(entries: Iterable[Entry]) -> Iterator[Entry]:
    return islice(entries, MOST_OF_A_SENSE)
