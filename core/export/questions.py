"""The questions and answers of a fact, when no model words them now. No pair is better than a doubtful one."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from likeness.core.export.knowledge import OPENING_WORDS, REVIEWED, Answer, Knowledge, own_tie
from likeness.core.export.pairs import PERSON, RULE, USER
from likeness.core.export.phrasebook import PHRASEBOOKS
from likeness.core.facts.fact import PERSONA_MARK, Cited
from likeness.core.facts.kinds import KINDS, LEAD
from likeness.core.facts.questions import GRAMMARS, general_questions, stated_in
from likeness.core.facts.relations import TYPES
from likeness.core.facts.tie_questions import tie_exchanges
from likeness.core.graph.elements import TAKES_AN_ARTICLE, Relation
from likeness.core.language.dates import days_between
from likeness.core.language.en.pointing import (
    ABOUT_THE_MOMENT,
    BOUNCES,
    PLAIN_QUESTION,
    POINTING,
    PRONOUNS,
    SECOND_PERSON,
    YES_OR_NO,
)
from likeness.core.language.frames import Stated
from likeness.core.language.languages import Language
from likeness.core.language.sentences import is_question
from likeness.core.language.terms import MASK, length_in_words, overlap, terms
from likeness.core.language.words import STOP_WORDS, words

SHORTEST_QUESTION = 4
SURE_RELATION = 0.7
BARE_REMARK, LIKELY = 4, 0.5
"""A liking of so few words, of which the selector is less sure than this, is too often banter."""
AGEING_DAYS = 300
STILL_ITS_SUBJECT = 0.3
"""The overlap from which a reworded line is taken to answer what the first wording did."""


@dataclass(frozen=True)
class Exchange:
    """Where another fact has the first of `questions` and tells it otherwise, the rest must not bring this one in.

    `same_as` stands for that first question, where it is someone's own wording of a common one.
    """

    questions: tuple[str, ...]
    answer: str
    question_by: str = RULE
    answer_by: str = RULE
    same_as: str = ""


class Asker:
    def __init__(self, knowledge: Knowledge, persona: str) -> None:
        self._persona, self._language = persona, knowledge.language
        self._last_day = max((passage.message.timestamp or "" for passage in knowledge.own), default="")
        self._book, self._grammar = PHRASEBOOKS[knowledge.language], GRAMMARS.get(knowledge.language)
        relations = [answer.relation for answer in knowledge.answers if answer.relation]
        own = [relation for relation in relations if persona in (relation.subject, relation.object)]
        self._roles = Counter(relation.role for relation in own if not relation.is_over)
        periods = [relation for relation in own if TYPES[relation.type].replaced_by != "nothing"]
        self._left = {r.object for r in periods if r.is_over} - {r.object for r in periods if not r.is_over}
        self._listeners = {word for name in knowledge.listeners for word in words(name)[:1]} - STOP_WORDS
        self._endings = knowledge.last_endings

    def exchanges(self, answer: Answer) -> Iterator[Exchange]:
        """The best first."""
        fact = answer.fact
        if fact.author == USER and not answer.is_plain_relation:
            yield from self._of_own_line(answer)
        elif answer.relation:
            yield from self._of_relation(answer, answer.relation)
        elif fact.questions:
            for question in fact.questions if answer.stands_alone else ():
                if not answer.is_of_its_time or (self._grammar and self._grammar.asks_of_the_past.search(question)):
                    yield Exchange((question,), answer.reply, fact.author, fact.author)
            yield from self._stated(answer, answer.reply)
        else:
            stated = list(self._stated(answer, answer.reply))
            is_outdated = not stated and stated_in(answer.reply, answer.names, self._language)
            if (asked := real_question(answer, self._language)) and not is_outdated:
                yield Exchange((asked.quote,), answer.reply, PERSON, same_as=stated[0].questions[0] if stated else "")
            yield from stated
            is_vouched_for = fact.author != RULE or answer.claim.status == REVIEWED
            if is_vouched_for and not (asked or stated) and answer.is_lasting:
                yield from (Exchange((question,), answer.reply) for question in self.general(answer)[:2])

    def general(self, answer: Answer) -> list[str]:
        """Questions that fit anything of its kind. None for a quote on a job or a home that may have ended since."""
        fact = answer.fact
        if answer.quote and fact.author != USER and answer.time < self._endings.get(fact.kind, ""):
            return []
        if fact.kind == LEAD:
            return [asked.format(name=name.text) for name in fact.names[:1] for asked in self._book.ask_about]
        of_a_kind = fact if fact.kind in KINDS else fact.model_copy(update={"kind": "self"})
        # The selector takes any pastime-like word for an interest, which is no subject to ask about.
        names = [name for name in answer.names if name.type != "interest" or fact.author != RULE]
        return list(general_questions(of_a_kind, names, self._language))

    def _stated(self, answer: Answer, text: str) -> Iterator[Exchange]:
        fact = answer.fact
        author = RULE if answer.quote else fact.author
        # The selector takes "a coffee drinker" for a job, though not the line for one about work.
        names = [name for name in (*fact.names, *answer.names) if name.type != "job" or fact.kind == "work"]
        for stated in stated_in(text, names, self._language):
            if answer.quote and (not self._listeners.isdisjoint(words(stated.text)) or _is_offhand(stated, answer)):
                continue
            has_left = any(
                name.text in self._left and name.text.lower() in stated.text.lower() for name in answer.names
            )
            if (stated.frame.of and (fact.is_over or has_left)) or (fact.is_over and not answer.quote):
                if stated.past_text:
                    yield Exchange(stated.past_questions, stated.past_text)
            elif not self._may_be_over(stated, answer):
                yield Exchange(stated.questions, stated.text, RULE, author)

    def _may_be_over(self, stated: Stated, answer: Answer) -> bool:
        if answer.fact.author == USER:
            return False
        is_old = (days_between(answer.time, self._last_day) or 0) > AGEING_DAYS
        return (stated.frame.ages and is_old) or answer.time < self._endings.get(stated.frame.of, "")

    def _of_relation(self, answer: Answer, relation: Relation) -> Iterator[Exchange]:
        if is_doubted(answer, self._endings):
            return
        found = self._of_tie(answer, relation)
        if not found and answer.reply and (relation.role or relation.author == USER):
            found = [(asked, answer.reply) for asked in self._about_names(answer)[:1]]
        yield from (Exchange((asked,), said) for asked, said in found)

    def _of_tie(self, answer: Answer, relation: Relation) -> list[tuple[str, str]]:
        other = relation.other(self._persona)
        if not (tie := own_tie(relation, self._persona, is_named=any(own.text == other for own in answer.names))):
            return []
        is_place = self._language == "en" and TYPES[tie.type].object_type == "place"
        name = f"the {tie.name}" if is_place and TAKES_AN_ARTICLE.search(tie.name) else tie.name
        return tie_exchanges(replace(tie, name=name, is_only=self._roles[tie.role] < 2), self._language)

    def _of_own_line(self, answer: Answer) -> Iterator[Exchange]:
        """The user's wording is the answer, whole, under the most pointed questions that fit it."""
        fact, said = answer.fact, terms(answer.reply)
        stated = stated_in(answer.reply, answer.names, self._language)
        asked = [question for own in stated[:1] for question in own.questions]
        quoted = "\n".join(cited.quote for cited in fact.citations if cited.speaker == PERSONA_MARK)
        earlier, before = terms(quoted), stated_in(quoted, fact.names, self._language)
        asked += [question for own in before for question in own.questions if frozenset() < terms(question) <= said]
        if overlap(said, earlier) >= STILL_ITS_SUBJECT:
            # A question about something that the user took out no longer fits.
            asked += [question for question in fact.questions if terms(question) & earlier <= said]
        if answer.relation and answer.relation.other(self._persona) in answer.reply:
            asked += [question for question, _ in self._of_tie(answer, answer.relation)[:1]]
        for question in asked or self.general(answer) or [f"{name.text}?" for name in answer.names[:1]]:
            yield Exchange((question,), answer.reply, RULE, USER)

    def _about_names(self, answer: Answer) -> Sequence[str]:
        return [asked.format(name=name.text) for name in answer.names[:1] for asked in self._book.ask_about]


def _is_offhand(stated: Stated, answer: Answer) -> bool:
    fact = answer.fact
    is_doubtful = fact.author == RULE and answer.claim.status != REVIEWED and fact.confidence < LIKELY
    return is_doubtful and fact.kind in ("taste", "interest") and length_in_words(stated.text) <= BARE_REMARK


def is_doubted(answer: Answer, last_endings: Mapping[str, str]) -> bool:
    """A relation that nobody has vouched for, and that may be misread or over."""
    relation = answer.relation
    if not relation or relation.author != RULE or answer.claim.status == REVIEWED:
        return False
    what = "partner" if relation.type in ("partner_of", "spouse_of") else TYPES[relation.type].kind
    latest = max((cited.timestamp or "" for cited in relation.citations), default="")
    may_be_over = not relation.is_over and latest < last_endings.get(what, "")
    # "The cat" in a chat is as often someone else's.
    is_any_animal = relation.type == "pet_of" and not any(name.type == "pet" for name in answer.names)
    return relation.confidence < SURE_RELATION or may_be_over or is_any_animal


def real_question(answer: Answer, language: Language = "en") -> Cited | None:
    """What someone asked just before, if it can be understood alone and on any day, and the quote answers it."""
    asked = next(iter(answer.fact.context), None) if answer.quote and not answer.fact.text else None
    if not asked or asked.speaker == PERSONA_MARK or not is_question(asked.quote) or MASK.search(asked.quote):
        return None
    question, reply = asked.quote.replace("’", "'"), answer.reply.replace("’", "'")
    if length_in_words(question) < SHORTEST_QUESTION or not terms(question) or answer.fact.is_over:
        return None
    if is_question(reply) or MASK.search(reply) or not terms(reply):
        return None
    grammar = GRAMMARS.get(language)
    if grammar and (grammar.fleeting.search(f"{question} {reply}") or grammar.leans.search(reply)):
        return None
    if grammar and any(terms(reply[pause.end() :]) for pause in grammar.pause.finditer(reply)):
        return None  # It answers several things.
    if language != "en":
        return asked if answer.is_sure and terms(question) & terms(reply) else None
    said = set(words(question.replace("these days", "")))
    if said & POINTING or not said & SECOND_PERSON or BOUNCES.search(question) or ABOUT_THE_MOMENT.search(question):
        return None
    if not PLAIN_QUESTION.match(question) or not PRONOUNS.isdisjoint(words(reply)[:OPENING_WORDS]):
        return None
    is_closed = said.isdisjoint(("what", "where", "which", "who", "how"))
    is_answered = YES_OR_NO.match(reply) if is_closed else answer.is_sure and answer.names
    return asked if is_answered or terms(question) & terms(reply) else None
