"""A model words the pairs of the facts and asks for the passages, a topic to a call, and a second call checks them."""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from pydantic import BaseModel

from likeness.core.base.errors import LikenessError
from likeness.core.base.progress import Result, Work, finish
from likeness.core.base.text import counted, one_line
from likeness.core.export.knowledge import Knowledge
from likeness.core.facts.check import exact_fault
from likeness.core.facts.current import private_messages
from likeness.core.facts.fact import NOTHING
from likeness.core.facts.passages import Passage, flat
from likeness.core.language.en.pointing import SECOND_PERSON
from likeness.core.language.terms import MASK, terms
from likeness.core.language.words import is_english, words
from likeness.core.llm.model import BudgetSpent, Model, UnusableReply
from likeness.core.llm.prompt import Prompt, count_tokens
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared, compose, join

Row = TypeVar("Row")
MOST_PAIRS = 3
MOST_ITEMS, MOST_CHECKED = 30, 200
LONGEST_MATERIAL = 16_000
SAMPLES, SAMPLE_STEP, SAMPLE_LENGTHS = 10, 4, range(20, 240)
QUESTION_LENGTHS = range(4, 200)

WRITE_PAIRS = f"""
You write training examples that teach a language model to answer as one real person. Each numbered item is something \
that they said, a claim about them, or a passage that they wrote.
For an item, write 2 or {MOST_PAIRS} pairs, each with the item's number, in the language that the person writes in.
- A question is what a friend might really ask in a chat, as "you": short, pointed and understood with no other \
context. Come at the item from different sides. It does not contain its answer, and no two questions are the same.
- An answer answers that very question and is understood with it alone. It is a chat message of theirs: first person, \
as short as they write, with their spelling, capitals, punctuation and turns of phrase. Borrow from their own words \
where the item gives them, but only what bears on the claim. Do not put one tic into every answer.
- They are answering after all the dates shown. What holds now is told as present. What is no longer so, or what a \
later item overtakes, is asked and told as past.
- The dates in brackets are for you. People seldom date what they say in a chat, so an answer has a date only if its \
question asks when, and then no more exactly than a friend would give it. Leave out "yesterday" and "next week".
- For a passage, write questions that the whole of it answers, the best first, and leave the answers empty.
- Use no name, number, date or fact that the item lacks, and no lists, links or markup.
Write nothing for an item that is a joke, is not about this person, was true only that day, or cannot be understood \
alone, nor for a claim that their words do not bear out. Fewer pairs are better than a forced one.
"""
CHECK_PAIRS = """
Each numbered pair follows the item that it was written from. Judge by meaning, not by shared words.
A pair is sound if a friend might ask its question, which can be understood alone and does not give the answer away, \
and its answer is in the first person, answers that question, can be understood with it alone, and says nothing that \
the item does not bear out. It is not sound if the item denies it, only wishes or supposes it, is joking, or tells it \
of someone else, nor if it tells as present what is no longer so or was true only that day. Where a pair has no \
answer, the item itself is the answer. List the numbers of the sound pairs.
"""
WRITE_QUESTION = """
The material is something that a person said about their own life.
Write the one short question that a friend asked them to get this answer. Address the person as "you".
Name the subject, but leave the details for the answer. Reply with the question alone.
"""


@dataclass(frozen=True)
class Item:
    """`alone` is the answer that it has already, if that needs no context. One that `is_final` is never reworded."""

    key: str
    topic: str
    text: Cleared
    alone: Cleared
    message_ids: tuple[str, ...]
    notes: Cleared = NOTHING
    is_final: bool = False

    @property
    def row(self) -> Cleared:
        return flat(
            compose("({notes}) {text}", notes=compose("passage") if self.is_final else self.notes, text=self.text)
        )


@dataclass(frozen=True)
class Worded:
    """With no `answer`, the item keeps its own."""

    item: Item
    question: Cleared
    answer: Cleared
    author: str

    @property
    def row(self) -> Cleared:
        return compose("Item: {item} | Q: {q} | A: {a}", item=self.item.row, q=self.question, a=self.answer)


class ProposedPair(BaseModel):
    item: int = 0
    question: str = ""
    answer: str = ""


class ProposedPairs(BaseModel):
    pairs: list[ProposedPair]


class SoundPairs(BaseModel):
    sound: list[int]


class Rewriter:
    """A small model loses its way in a list, so it is shown one answer at a time and writes only the question."""

    def __init__(self, catalog: Catalog, knowledge: Knowledge, model: Model, items: Iterable[Item]) -> None:
        self.rejected = 0
        self._model, self._gate, self._name = model, catalog.gate, catalog.persona_name
        self._items = [item for item in items if item.alone or not model.is_small]
        self._unanswered = 0
        self._stopped = ""
        # Without figures or phrases, so that a new import seldom changes the prompts that were paid for.
        habits = (trait for trait in knowledge.traits if trait.aspect not in ("vocabulary", "phrases"))
        manner = join(" ", (trait.first_person for trait in habits))
        self._samples = _samples(knowledge.own, private_messages(catalog.dataset))
        self._request = compose("The person is {name}. {manner}", name=self._name, manner=manner)

    def prompts(self) -> list[Prompt]:
        """Sends nothing. Until the pairs are written, the items stand in for them in the check."""
        if self._model.is_small:
            return list(map(_question_prompt, self._items))
        writing = [self._write_prompt(batch) for batch in self._by_topic()]
        if self._model.estimate(writing).calls or not all(map(self._model.fits, writing)):
            drafts = [Worded(item, NOTHING, item.text, "") for item in self._items for _ in range(MOST_PAIRS)]
        else:
            drafts = finish(self._drafts({}))  # From the cache.
        return [*writing, *map(self._check_prompt, self._to_check(drafts))]

    def worded(self) -> Work[dict[str, list[Worded]]]:
        """By key. An item that was declined has an empty list; one that failed or went unanswered has no entry."""
        found: dict[str, list[Worded]] = {}
        if self._model.is_small:
            questions = yield from self._model.say_all(list(map(_question_prompt, self._items)), "Writing questions")
            for item, question in self._answered(self._items, questions):
                if written := list(self._question(item, question)):
                    found[item.key] = written
            return found
        drafts = yield from self._drafts(found)
        # An agent's replies may still be to come, and would change what is checked together.
        batches = [] if self._model.usage.awaiting else list(self._to_check(drafts))
        verdicts = yield from self._model.ask_all(list(map(self._check_prompt, batches)), SoundPairs, "Checking pairs")
        for batch, verdict in self._answered(batches, verdicts):
            sound = [draft for number, draft in enumerate(batch, 1) if number in verdict.sound]
            self.rejected += len(batch) - len(sound)
            for draft in sound:
                found.setdefault(draft.item.key, []).append(draft)
        return found

    def notes(self) -> list[str]:
        missed = f"The model left {counted(self._unanswered, 'prompt')} unanswered, so rules were used for those."
        return [*filter(None, [self._stopped]), missed] if self._unanswered else []

    def _drafts(self, declined: dict[str, list[Worded]]) -> Work[list[Worded]]:
        batches, drafts = list(self._by_topic()), list[Worded]()
        replies = yield from self._model.ask_all(list(map(self._write_prompt, batches)), ProposedPairs, "Writing pairs")
        for batch, reply in self._answered(batches, replies):
            for number, item in enumerate(batch, 1):
                proposed = [pair for pair in reply.pairs if pair.item == number][:MOST_PAIRS]
                if not proposed:
                    declined[item.key] = []
                for pair in proposed:
                    drafts += self._exact(item, pair.question, None if item.is_final else pair.answer)
        return drafts

    def _question(self, item: Item, reply: str) -> Iterator[Worded]:
        """It must be put to the persona, and name the answer's subject without giving all of it."""
        question = "".join(re.findall(r"[^\n:\"“?？]+[?？]", reply)[:1])  # Small models add a preamble.
        is_to_them = not SECOND_PERSON.isdisjoint(words(question)) or not is_english([item.alone])
        if is_to_them and terms(question) & terms(item.alone) and terms(item.alone) - terms(question):
            yield from self._exact(item, question, None)
        else:
            self.rejected += 1

    def _exact(self, item: Item, question: str, answer: str | None) -> Iterator[Worded]:
        texts = [one_line(text) for text in (question, answer) if text is not None]
        sources = [item.row, item.alone]
        is_faulty = any(MASK.search(text) or exact_fault(text, sources, derives_years=True) for text in texts)
        if is_faulty or len(texts[0]) not in QUESTION_LENGTHS:
            self.rejected += 1
        else:
            yield Worded(item, self._gate.clear(texts[0]), self._gate.clear("".join(texts[1:])), self._model.name)

    def _by_topic(self) -> Iterator[list[Item]]:
        topics: dict[str, list[Item]] = defaultdict(list)
        for item in self._items:
            topics[item.topic].append(item)
        for items in topics.values():
            yield from self._batches(items, lambda item: item.row, MOST_ITEMS)

    def _to_check(self, drafts: Iterable[Worded]) -> Iterator[list[Worded]]:
        return self._batches(drafts, lambda draft: draft.row, MOST_CHECKED)

    def _batches(self, rows: Iterable[Row], text_of: Callable[[Row], str], most: int) -> Iterator[list[Row]]:
        batch: list[Row] = []
        size, room = 0, min(LONGEST_MATERIAL, self._model.context_tokens // 3)
        for row in rows:
            tokens = count_tokens(text_of(row)) + 30
            if batch and (len(batch) == most or size + tokens > room):
                yield batch
                batch, size = [], 0
            batch.append(row)
            size += tokens
        yield from [batch] * bool(batch)

    def _write_prompt(self, items: Sequence[Item]) -> Prompt:
        samples = [compose("- {text}", text=flat(sample.text)) for sample in self._samples]
        heading = [compose("Messages of theirs, only to show their manner:")] * bool(samples)
        return Prompt(
            WRITE_PAIRS,
            join("\n", [_numbered(item.row for item in items), *heading, *samples]),
            tuple(dict.fromkeys([*_ids(items), *(sample.message.id for sample in self._samples)])),
            200 + 200 * len(items),
            question=self._request,
            expected_tokens=90 * len(items),
            schema=ProposedPairs,
        )

    def _check_prompt(self, drafts: Sequence[Worded]) -> Prompt:
        return Prompt(
            CHECK_PAIRS,
            _numbered(draft.row for draft in drafts),
            _ids(draft.item for draft in drafts),
            100 + 4 * len(drafts),
            question=compose("The person is {name}.", name=self._name),
            expected_tokens=5 + 2 * len(drafts),
            schema=SoundPairs,
        )

    def _answered(self, rows: Sequence[Row], replies: Sequence[Result | LikenessError]) -> Iterator[tuple[Row, Result]]:
        """A spent budget stops nothing: later replies may be in the cache."""
        for row, reply in zip(rows, replies, strict=True):
            if isinstance(reply, BudgetSpent | UnusableReply):
                self._stopped = str(reply) if isinstance(reply, BudgetSpent) else self._stopped
                self._unanswered += 1
            elif isinstance(reply, LikenessError):
                raise reply
            else:
                yield row, reply


def _samples(own: Iterable[Passage], private: Container[str]) -> list[Passage]:
    """From among the first, so that they stay the same, and are never held out. A short chat shows no manner."""
    chat = (passage for passage in own if not passage.message.is_document and passage.message.id not in private)
    plain = (passage for passage in chat if len(passage.text) in SAMPLE_LENGTHS and not MASK.search(passage.text))
    first = list(islice(plain, SAMPLES * SAMPLE_STEP))
    return first[SAMPLE_STEP - 1 :: SAMPLE_STEP] if len(first) == SAMPLES * SAMPLE_STEP else []


def _question_prompt(item: Item) -> Prompt:
    return Prompt(WRITE_QUESTION, item.alone, item.message_ids, max_tokens=48, expected_tokens=15)


def _numbered(rows: Iterable[Cleared]) -> Cleared:
    return join("\n", (compose("{n} {row}", n=number, row=row) for number, row in enumerate(rows, 1)))


def _ids(items: Iterable[Item]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(message_id for item in items for message_id in item.message_ids))
