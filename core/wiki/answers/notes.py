"""What code knows about a piece of evidence, and a reader or a model would get wrong."""

import re
from collections.abc import Iterator
from itertools import islice

from likeness.core.graph.knowledge_graph import KnowledgeGraph
from likeness.core.language.dates import Dated, When, day_of, find_dates
from likeness.core.language.names import name_key
from likeness.core.language.question_words import TOLD_AS_PAST
from likeness.core.privacy.cleared import Cleared, compose, excerpt
from likeness.core.privacy.gate import Gate
from likeness.core.wiki.answers.candidates import REACH
from likeness.core.wiki.answers.covering import Words
from likeness.core.wiki.answers.evidence import Evidence
from likeness.core.wiki.answers.phrases import FROM, TOLD, phrase, spoken, spoken_day, spoken_iso, spoken_relation
from likeness.core.wiki.answers.question import Question, holder_and_owner, names_of

MOST_DATES = 3
NEAR_DAYS = 100
CLAUSE_END = re.compile(r"[,;!?\n]|(?<!\d)\.| (?:and|but|und|aber) ")


def notes_on(item: Evidence, question: Question, graph: KnowledgeGraph | None, gate: Gate) -> tuple[Cleared, ...]:
    notes = [*_dates_meant(item, question.is_german, gate), *(_people(item, question, graph, gate) if graph else ())]
    if (
        item.relation
        and question.asks == "when"
        and item.relation.periods[-1].start_is_stated
        and (start := item.relation.periods[-1].start)
    ):
        notes.append(gate.clear(phrase(FROM, question.is_german).format(day=spoken_iso(start, question.is_german))))
    if item.kind == "claim" and question.asks == "when" and item.timestamp and not notes:
        notes.append(
            gate.clear(phrase(TOLD, question.is_german).format(day=spoken_day(item.timestamp, question.is_german)))
        )
    return tuple(dict.fromkeys(notes))


def meant(text: str, timestamp: str) -> Iterator[tuple[Dated, When]]:
    """Each phrase that leans on the day it was said, with its time, unless that could be either of two.

    "In March" may be the last or the next: it is whichever is near, but never the next in a clause that tells of the
    past. "On Friday" is left alone.
    """
    said = day_of(timestamp)
    coming = {dated.start: dated.when for dated in find_dates(text, said, future=True)}
    for dated in find_dates(text, said) if said else ():
        readings = {dated.when, coming.get(dated.start, dated.when)}
        near = [when for when in readings if said and (len(readings) == 1 or abs((when.day - said).days) <= NEAR_DAYS)]
        clause = CLAUSE_END.split(text[: dated.start])[-1] + CLAUSE_END.split(text[dated.start :])[0]
        if len(readings) > 1 and TOLD_AS_PAST.search(clause):
            # Nor is it surely the last: "booked it for March" is worded in the past too.
            near = [when for when in near if when == dated.when and len(near) == 1]
        if dated.lacks != "nothing" and len(near) == 1:
            yield dated, near[0]


def _dates_meant(item: Evidence, german: bool, gate: Gate) -> Iterator[Cleared]:
    own = [turn for turn in (*item.before[-REACH:], *item.after[:1]) if turn.speaker == item.speaker]
    said = [(item.quote, item.timestamp), *((turn.content, turn.timestamp or "") for turn in own)]
    dates = ((excerpt(text, d.start, d.end), when) for text, time in said for d, when in meant(text, time))
    for typed, when in islice(dates, MOST_DATES):
        yield compose('"{typed}" = {date}', typed=typed, date=gate.clear(spoken(when, german)))


def _people(item: Evidence, question: Question, graph: KnowledgeGraph, gate: Gate) -> Iterator[Cleared]:
    """Why it is about whom the question names, where it calls them something else."""
    shown = [Words(text, "", False) for text in (item.text, *(turn.content for turn in item.turns))]
    for need in question.needs:
        for entity in need.people:
            used = [name for name in names_of(entity) if any(words.names([name]) for words in shown)]
            asked = name_key(need.word).removesuffix("'s") if need.is_name else ""
            if not (used or item.speaker == entity.name):
                continue
            for name in dict.fromkeys(filter(None, [asked, *used])):
                if not {name, name.removesuffix("s")} & {name_key(entity.name), *name_key(entity.name).split()}:
                    yield compose("{name} = {full}", name=gate.clear(name.title()), full=entity.name)
            for relation in graph.relations(entity) if need.sense and not item.relation else ():
                if need.sense and relation.role in need.sense.roles and holder_and_owner(relation)[0] == entity.name:
                    yield gate.clear(spoken_relation(relation, question.is_german))
