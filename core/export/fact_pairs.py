"""Facts as pairs: under their own questions, those that a model writes now, a real one, or a template."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from likeness.core.base.progress import Progress, Work
from likeness.core.base.text import one_line
from likeness.core.export.knowledge import Answer, Knowledge
from likeness.core.export.pairs import PERSON, RULE, USER, Pair, pair_id
from likeness.core.export.questions import real_question, template_questions, with_time
from likeness.core.export.rewriting import Item, Worded
from likeness.core.facts.kinds import KINDS, OVERVIEW
from likeness.core.language.terms import MASK
from likeness.core.language.words import STOP_WORDS, is_english, words
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import compose, iso_day, join

MESSAGES_PER_STEP = 20_000
VOICE_QUESTIONS = {
    "How would you describe the way you write?": ("length", "formality", "humour"),
    "Do you have any habits when you type?": ("punctuation", "emoji", "capitalisation"),
}
VOICE_TOPIC = "Voice"
INTRODUCTION = "How would you introduce yourself?"


class FactPairs:
    """`dropped` counts what gave no pair, by reason. No question is used twice."""

    def __init__(self, catalog: Catalog, knowledge: Knowledge) -> None:
        self.dropped = Counter({"private matter": knowledge.withheld})
        self._catalog = catalog
        self._traits = knowledge.traits
        everything = [*knowledge.answers, *knowledge.accepted_private]
        self._overview = [answer for answer in everything if answer.fact.kind == OVERVIEW and answer.fact.answer]
        # Those with questions of their own choose first.
        rest = (answer for answer in everything if answer not in self._overview)
        self._answers = sorted(rest, key=lambda answer: not (answer.fact.questions or answer.relation))
        self._asked: set[str] = set()

    def items(self) -> Iterator[Item]:
        """What a model could word better. A strong model's own facts need no second call."""
        for answer in self._answers:
            fact = answer.fact
            is_worded = fact.questions or fact.answer or answer.relation or fact.kind not in KINDS
            if not is_worded and (answer.said or fact.author != USER) and not MASK.search(fact.said):
                context = [compose("in reply to: {quote}", quote=cited.quote) for cited in fact.context]
                day = iso_day(fact.told) or compose("an unknown day")
                notes = join("; ", [compose("said on {day}", day=day), *context])
                notes = compose("{notes}; no longer so", notes=notes) if fact.is_over else notes
                alone = answer.said if answer.stands_alone else compose("")
                if fact.author == USER:  # Their wording stays.
                    yield Item(answer.key, answer.topic, answer.said, alone, answer.message_ids, is_passage=True)
                else:
                    yield Item(answer.key, answer.topic, fact.said, alone, answer.message_ids, notes)

    def pairs(self, worded: Mapping[str, Sequence[Worded]]) -> Work[list[Pair]]:
        """`worded` has what a model wrote, by the key of an item: nothing, for one that it declined."""
        pairs = [*self._voice(), *self._introduction()]
        for answer in self._answers:
            made = list(self._by_model(answer, worded[answer.key]) if answer.key in worded else self._of(answer))
            reason = "declined by the model" if worded.get(answer.key) == [] else "claim with no fitting question"
            self.dropped[reason] += not made
            pairs += made
        return (yield from self._apart_from_messages(pairs))

    def _by_model(self, answer: Answer, worded: Sequence[Worded]) -> Iterator[Pair]:
        for number, own in enumerate(worded):
            if question := self._free([own.question] if own.answer else with_time(own.question, answer)):
                pair = self._pair(answer, question, own.author, number)
                yield replace(pair, answer=own.answer, answer_by=own.author) if own.answer else pair

    def _of(self, answer: Answer) -> Iterator[Pair]:
        fact, found = answer.fact, False
        for number, own in enumerate(fact.questions if answer.stands_alone and fact.author != USER else ()):
            if question := self._free(with_time(own, answer)):
                found = True
                yield self._pair(answer, question, fact.author, number)
        if found or not answer.said or MASK.search(answer.said):
            return
        if (asked := real_question(answer)) and (question := self._free(with_time(asked.quote, answer))):
            yield self._pair(answer, question, PERSON)
        elif answer.stands_alone and (question := self._free(template_questions(answer, self._catalog.persona_name))):
            yield self._pair(answer, question, RULE)

    def _free(self, questions: Iterable[str]) -> str | None:
        if question := next((question for question in questions if question.casefold() not in self._asked), None):
            self._asked.add(question.casefold())
        return question

    def _pair(self, answer: Answer, question: str, asked_by: str, number: int = 0) -> Pair:
        is_verbatim = answer.quote and any(answer.said[1:-1] in one_line(m.content) for m in answer.messages)
        about = (
            (answer.relation.id,) if answer.relation else (*answer.message_ids[:1], answer.fact.text or answer.quote)
        )
        return Pair(
            id=pair_id(self._catalog.dataset, "fact", *about, str(number)),
            kind="fact",
            question=self._catalog.gate.clear(question),
            answer=answer.said,
            topic=answer.topic,
            time=answer.time,
            question_by=asked_by,
            answer_by=PERSON if is_verbatim else RULE if answer.quote else answer.fact.author,
            message_ids=answer.message_ids,
            claim_ids=(answer.claim.id,),
        )

    def _introduction(self) -> Iterator[Pair]:
        if told := self._overview:
            yield replace(
                self._pair(told[0], INTRODUCTION, RULE),
                id=pair_id(self._catalog.dataset, "overview"),
                answer=join(" ", (answer.said for answer in told)),
                message_ids=tuple(dict.fromkeys(cited for answer in told for cited in answer.message_ids)),
                claim_ids=tuple(answer.claim.id for answer in told),
            )

    def _voice(self) -> Iterator[Pair]:
        for question, aspects in VOICE_QUESTIONS.items():
            if traits := [trait for trait in self._traits if trait.aspect in aspects][:4]:
                yield Pair(
                    id=pair_id(self._catalog.dataset, "voice", question),
                    kind="fact",
                    question=compose(question),
                    answer=join(" ", (trait.first_person for trait in traits)),
                    topic=VOICE_TOPIC,
                    answer_by=RULE,
                    message_ids=tuple(dict.fromkeys(trait.example.message.id for trait in traits)),
                )

    def _apart_from_messages(self, pairs: list[Pair]) -> Work[list[Pair]]:
        """No answer is a copy of a whole message, which `raw/` or the dialogue holds already."""
        answers, repeated = {pair.answer for pair in pairs}, set()
        total = self._catalog.count()
        for done, message in enumerate(self._catalog.messages() if pairs else ()):
            if done % MESSAGES_PER_STEP == 0:
                yield Progress("Looking for repeats", done, total)
            if (text := message.content.strip()) in answers:
                repeated.add(text)
        return [self._led_in(pair) if pair.answer in repeated else pair for pair in pairs]

    def _led_in(self, pair: Pair) -> Pair:
        text, first = pair.answer, "".join(words(pair.answer)[:1])
        if first not in STOP_WORDS or not is_english([text]):
            led = f"Hm. {text}"  # The first word may be a name, and the language any.
        else:
            led = "Well, " + (text if first.partition("'")[0] == "i" else text[0].lower() + text[1:])
        return replace(pair, answer=self._catalog.gate.clear(led), answer_by=RULE)
