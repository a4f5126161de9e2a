"""The questions that a fact answers, when no model has written any. A general one is better than a wrong one."""

from collections.abc import Iterator
from string import Formatter

from likeness.core.export.knowledge import Answer, as_sentence
from likeness.core.facts.fact import PERSONA_MARK, Cited
from likeness.core.facts.kinds import KINDS, LEAD, OVERVIEW
from likeness.core.facts.relations import TYPES
from likeness.core.language.dates import spoken_date
from likeness.core.language.en.pointing import POINTING, SECOND_PERSON
from likeness.core.language.sentences import is_question
from likeness.core.language.terms import MASK, length_in_words, terms
from likeness.core.language.words import is_english, words

SHORTEST_QUESTION = 4
ANYTHING = ("What's on your mind?", "What do you want to tell me?", "Tell me something from your life.")
"""For a quote whose kind is in doubt."""
NEWS = ("What's new with you?", "Any news?", "What's been happening?")
ABOUT_A_NAME = ("Tell me about {}.", "What can you tell me about {}?")


def real_question(answer: Answer) -> Cited | None:
    """What someone asked just before, if it can be understood alone."""
    asked = next(iter(answer.fact.context), None) if answer.quote and not answer.fact.text else None
    if not asked or asked.speaker == PERSONA_MARK or not is_question(asked.quote) or MASK.search(asked.quote):
        return None
    said = set(words(asked.quote.replace("these days", "")))
    leans = is_english([asked.quote]) and (said & POINTING or not said & SECOND_PERSON)
    return asked if length_in_words(asked.quote) >= SHORTEST_QUESTION and terms(asked.quote) and not leans else None


def with_time(question: str, answer: Answer) -> Iterator[str]:
    """The question as it is, if the answer still holds; then as it would have been asked at the time."""
    told = answer.fact.told if answer.quote or answer.is_of_its_time else ""
    if not (answer.is_of_its_time and (told or answer.fact.is_over)):
        yield as_sentence(question)
    if told:
        yield f"It's {spoken_date(told[:7])}. {as_sentence(question)}"


def template_questions(answer: Answer, persona: str) -> Iterator[str]:
    """The best first."""
    templates = list(_of_relation(answer, persona) if answer.relation else _of_kind(answer))
    timed = [list(with_time(question, answer)) for question in templates]
    yield from (ways[0] for ways in timed if ways)
    yield from (way for ways in timed for way in ways[1:])
    kind = KINDS.get(answer.fact.kind)
    if kind and kind.past_question and answer.fact.is_over and not any(timed):
        yield kind.past_question


def _of_relation(answer: Answer, persona: str) -> Iterator[str]:
    assert answer.relation
    relation, kind = answer.relation, TYPES[answer.relation.type]
    if persona not in (relation.subject, relation.object):
        yield from (question.format(name.text) for name in answer.names[:1] for question in ABOUT_A_NAME)
        return
    if kind.question and relation.subject == persona:
        yield (relation.is_over and kind.past_question) or kind.question
    for name in (name for name in answer.names if name.text == relation.other(persona)):
        yield f"Who is {name.text}?" if name.type in ("person", "pet") else f"What's your connection to {name.text}?"
    if relation.role and answer.said.startswith("I "):  # Someone who has no name.
        role = f"{'an' if relation.role[0] in 'aeiou' else 'a'} {relation.role}"
        yield f"Have you ever had {role}?" if relation.is_over else f"Do you have {role}?"


def _of_kind(answer: Answer) -> Iterator[str]:
    fact = answer.fact
    if fact.kind == LEAD:
        yield from (question.format(name.text) for name in fact.names[:1] for question in ABOUT_A_NAME)
        return
    kind = KINDS["self" if fact.kind == OVERVIEW else fact.kind]
    is_chat = bool(answer.quote and answer.messages and not answer.messages[0].is_document)
    if not answer.is_sure:
        yield from ANYTHING if is_chat and fact.told else ANYTHING[-1:]
    elif fact.is_over and not answer.is_of_its_time and kind.past_question:
        yield kind.past_question
    else:
        yield from NEWS if is_chat and fact.kind == "event" else ()
        slots: dict[str, str] = {name.type: name.text for name in reversed(answer.names)}
        for question in kind.questions:
            if all(slot in slots for _, slot, _, _ in Formatter().parse(question) if slot):
                yield question.format_map(slots)
