"""Facts as pairs: several for each, as a model words them now or as the rules do."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from likeness.core.base.progress import Progress, Work
from likeness.core.base.text import one_line
from likeness.core.export.knowledge import Answer, Knowledge
from likeness.core.export.pairs import PERSON, RULE, USER, Pair, pair_id
from likeness.core.export.phrasebook import PHRASEBOOKS
from likeness.core.export.questions import Asker, Exchange
from likeness.core.export.rewriting import MOST_PAIRS, Item, Worded
from likeness.core.facts.fact import NOTHING, PERSONA_MARK
from likeness.core.facts.kinds import KINDS, OVERVIEW
from likeness.core.language.sentences import is_question, sentences
from likeness.core.language.terms import MASK, length_in_words
from likeness.core.language.words import STOP_WORDS, words
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared, compose, iso_day, join, shortened

MESSAGES_PER_STEP = 20_000
VOICE_QUESTIONS = {
    "How would you describe the way you write?": ("length", "formality", "humour"),
    "Do you have any habits when you type?": ("punctuation", "emoji", "capitalisation"),
}
VOICE_TOPIC = "Voice"
LONGEST_QUOTE = 320
LONGEST_REACTION = 4
INTRODUCING_SENTENCES = 3


class FactPairs:
    """`dropped` counts what gave no pair, by reason. No question is used twice, unless for a line of the user's."""

    def __init__(self, catalog: Catalog, knowledge: Knowledge) -> None:
        self.dropped = Counter({"private matter": knowledge.withheld})
        self._catalog, self._knowledge = catalog, knowledge
        self._asker, self._book = Asker(knowledge, catalog.persona_name), PHRASEBOOKS[knowledge.language]
        everything = knowledge.everything
        self._overview = [answer for answer in everything if answer.fact.kind == OVERVIEW and answer.fact.answer]
        del self._overview[INTRODUCING_SENTENCES:]
        self._answers = _in_order_of_choice([a for a in everything if not (a.fact.kind == OVERVIEW and a.fact.answer)])
        self._told: dict[str, str] = {}
        """The answer to each question so far."""

    def items(self) -> Iterator[Item]:
        """What a model is to word."""
        for answer in self._answers:
            fact = answer.fact
            if fact.author == USER and not answer.is_plain_relation:  # Their wording stays.
                if answer.said and not MASK.search(answer.said):
                    yield Item(answer.key, answer.topic, answer.said, answer.said, answer.message_ids, is_final=True)
            elif not MASK.search(fact.said):
                is_worded = fact.questions or fact.answer or answer.relation or fact.kind not in KINDS
                alone = answer.said if answer.is_lasting and not is_worded else NOTHING
                ids = (*answer.message_ids, *(cited.message_id for cited in fact.context))
                yield Item(answer.key, answer.topic, fact.said, alone, ids, _notes(answer))
        if told := self._overview:
            ids = tuple(dict.fromkeys(cited for answer in told for cited in answer.message_ids))
            text = join(" ", (answer.fact.text for answer in told))
            notes = compose("a summary of who they are: ask them to introduce themselves, and not for one part of it")
            yield Item(OVERVIEW, told[0].topic, text, NOTHING, ids, notes)

    def pairs(self, worded: Mapping[str, Sequence[Worded]], fewest: int = 0) -> list[Pair]:
        """`worded` has what a model wrote, by the key of an item: nothing, for one that it declined.

        To reach `fewest`, the surest of the quotes that fit no pointed question get a general one.
        """
        pairs, unasked = list(self._introduction(worded.get(OVERVIEW, ()))), []
        for answer in self._answers:
            is_own, written = answer.fact.author == USER, worded.get(answer.key)
            if written == [] and not is_own:
                self.dropped["declined by the model"] += 1
                continue
            exchanges = _by_model(written, answer.reply) if written else self._asker.exchanges(answer)
            pairs += (made := list(self._pairs(answer, exchanges, is_own=is_own)))
            unasked += [answer] * (not made)
        for answer in sorted(unasked, key=lambda answer: -answer.fact.confidence):
            is_fit = answer.quote and answer.is_sure and answer.is_lasting and _is_only_telling(answer.said)
            pairs += (made := self._under_a_general_question(answer) if is_fit and len(pairs) < fewest else [])
            self.dropped["claim with no fitting question"] += not made
        return pairs

    def for_passages(self, pairs: Iterable[Pair]) -> Iterator[Pair]:
        """One for each fact of a document. A general question is too vague for a quote, but will do for a passage."""
        first = {pair.claim_ids: pair for pair in reversed(list(pairs))}
        for answer in self._answers:
            if answer.relation or not (answer.is_sure and answer.messages):
                continue
            if own := first.get((answer.claim.id,)):
                yield own
            elif answer.messages[0].is_document and answer.stands_alone and not answer.is_of_its_time:
                yield from self._under_a_general_question(answer)

    def name(self) -> Iterator[Pair]:
        name = self._catalog.persona_name
        for question in self._book.ask_name:
            yield Pair(
                id=pair_id(self._catalog.dataset, "name"),
                kind="fact",
                question=self._catalog.gate.clear(question),
                answer=self._typed(self._book.give_name.format(name=name)),
                topic=KINDS["self"].heading,
                answer_by=RULE,
            )

    def voice(self) -> Iterator[Pair]:
        """Where real replies are pairs, they teach this better."""
        for question, aspects in VOICE_QUESTIONS.items() if self._knowledge.language == "en" else ():
            if traits := [trait for trait in self._knowledge.traits if trait.aspect in aspects][:4]:
                yield Pair(
                    id=pair_id(self._catalog.dataset, "voice", question),
                    kind="fact",
                    question=compose(question),
                    answer=join(" ", (trait.first_person for trait in traits)),
                    topic=VOICE_TOPIC,
                    answer_by=RULE,
                    message_ids=tuple(dict.fromkeys(trait.example.message.id for trait in traits)),
                )

    def apart_from_messages(self, pairs: list[Pair]) -> Work[list[Pair]]:
        """So that no answer is a copy of a whole message, which `raw/` holds already."""
        answers, repeated = {pair.answer for pair in pairs}, set()
        total = self._catalog.count()
        for done, message in enumerate(self._catalog.messages() if pairs else ()):
            if done % MESSAGES_PER_STEP == 0:
                yield Progress("Looking for repeats", done, total)
            if (text := message.content.strip()) in answers:
                repeated.add(text)
        return [self._led_in(pair) if pair.answer in repeated else pair for pair in pairs]

    def _under_a_general_question(self, answer: Answer) -> list[Pair]:
        general = (Exchange((asked,), answer.reply) for asked in self._asker.general(answer))
        return list(islice(self._pairs(answer, general), 1))

    def _pairs(self, answer: Answer, exchanges: Iterable[Exchange], *, is_own: bool = False) -> Iterator[Pair]:
        exchanges, made = list(exchanges), 0
        for exchange in exchanges:
            rival = self._told.get(_key(exchange.same_as or exchange.questions[0]))
            if rival and not any(name.text.lower() in rival and _names(exchange, name.text) for name in answer.names):
                continue
            for question in exchange.questions:
                if made < MOST_PAIRS and _key(question) not in self._told and not MASK.search(exchange.answer):
                    self._told[_key(question)] = exchange.answer.lower()
                    made += 1
                    yield self._pair(answer, question, exchange, made - 1)
        if is_own and not made and exchanges and exchanges[0].answer and not MASK.search(exchanges[0].answer):
            yield self._pair(answer, exchanges[0].questions[0], exchanges[0], 0)

    def _pair(self, answer: Answer, question: str, exchange: Exchange, number: int) -> Pair:
        said = self._typed(exchange.answer)
        is_verbatim = answer.quote and any(said[1:-1] in one_line(m.content) for m in answer.messages)
        about = (
            (answer.relation.id,) if answer.relation else (*answer.message_ids[:1], answer.fact.text or answer.quote)
        )
        return Pair(
            id=pair_id(self._catalog.dataset, "fact", *about, str(number)),
            kind="fact",
            question=self._catalog.gate.clear(one_line(question[:1].upper() + question[1:])),
            answer=said,
            topic=answer.topic,
            time=answer.time,
            question_by=exchange.question_by,
            answer_by=PERSON if is_verbatim else exchange.answer_by,
            message_ids=answer.message_ids,
            claim_ids=(answer.claim.id,),
        )

    def _typed(self, text: str) -> Cleared:
        return self._catalog.gate.clear(self._knowledge.style.typed(text, self._knowledge.names))

    def _introduction(self, worded: Sequence[Worded]) -> Iterator[Pair]:
        if not (told := self._overview):
            return
        said = " ".join(answer.said for answer in told)
        stored = [Exchange((asked,), said, RULE, told[0].fact.author) for asked in self._book.ask_about_self]
        for number, pair in enumerate(self._pairs(told[0], _by_model(worded, said) if worded else stored)):
            yield replace(
                pair,
                id=pair_id(self._catalog.dataset, "overview", *[str(number)] * bool(number)),
                message_ids=tuple(dict.fromkeys(cited for answer in told for cited in answer.message_ids)),
                claim_ids=tuple(answer.claim.id for answer in told),
            )

    def _led_in(self, pair: Pair) -> Pair:
        text, first = pair.answer, "".join(words(pair.answer)[:1])
        if first not in STOP_WORDS or self._knowledge.language != "en":
            led = f"{self._book.lead_in} {text}"  # The first word may be a name.
        else:
            led = "Well, " + (text if first.partition("'")[0] == "i" else text[0].lower() + text[1:])
        return replace(pair, answer=self._typed(led), answer_by=RULE)


def _in_order_of_choice(answers: list[Answer]) -> list[Answer]:
    """Who gets a question that several fit: the user's line, a model's fact, a relation, and the latest quote."""
    quotes = sorted((answer for answer in answers if answer.quote), key=lambda answer: answer.time, reverse=True)
    rest = [answer for answer in answers if not answer.quote]
    rest.sort(key=lambda answer: (answer.fact.author != USER, not answer.fact.questions))
    return sorted([*rest, *quotes], key=lambda answer: answer.fact.author != USER)


def _by_model(worded: Iterable[Worded], otherwise: str) -> Iterator[Exchange]:
    for own in worded:
        kept_by = USER if own.item.is_final else RULE
        yield Exchange((own.question,), own.answer or otherwise, own.author, own.author if own.answer else kept_by)


def _notes(answer: Answer) -> Cleared:
    """What a model needs beside the fact: when it held, what it answered, and the persona's own words for it."""
    fact = answer.fact
    notes = [compose("said on {day}", day=iso_day(fact.told) or compose("an unknown day"))]
    # Of a fact that was made from several, the context is the later messages that ended it.
    label = compose("overtaken later by" if fact.made_from else "in reply to")
    notes += [compose("{label}: {quote}", label=label, quote=cited.quote) for cited in fact.context]
    if fact.is_over:
        notes.append(compose("no longer so"))
    if fact.until:
        notes.append(compose("ended {day}", day=iso_day(fact.until)))
    own = (cited.quote for cited in fact.citations if cited.speaker == PERSONA_MARK and not MASK.search(cited.quote))
    if fact.text and (quote := next(own, None)):
        notes.append(compose("their words: {quote}", quote=shortened(quote, LONGEST_QUOTE)))
    return join("; ", notes)


def _is_only_telling(said: str) -> bool:
    """It does not open with a reaction, such as "Sorry to hear that!", nor end by asking back."""
    return length_in_words(sentences(said)[0]) > LONGEST_REACTION and not is_question(said)


def _key(question: str) -> str:
    return " ".join(words(question.replace("'s ", " is ")))


def _names(exchange: Exchange, name: str) -> bool:
    return name.lower() in exchange.answer.lower()
