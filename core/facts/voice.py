"""Measure how the persona writes. Every figure is counted, and comes with an example that shows it."""

import math
import re
from collections import Counter
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, field
from statistics import median

from likeness.core.facts.check import find_quote
from likeness.core.facts.passages import Passage, is_own, sample_passages
from likeness.core.language.en.habits import EMOJI, HABITS, Aspect, Habit
from likeness.core.language.sentences import LIST_MARK, sentence_spans
from likeness.core.language.terms import EMPTY_WORDS, LINK, MASK, length_in_words, word_set
from likeness.core.language.words import STOP_WORDS, words
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared, ClearedMessage, compose, excerpt, join

LEAST_FOR_A_HABIT = 3
LEAST_FOR_A_PHRASE = 4
LEAST_FOR_AN_ABSENCE = 30
MOST_PHRASES = 6
MOST_WORDS = 8
CLAUSE_END = re.compile(r"[.,;:!?()\n—–\"“”]| - ")
UNQUOTABLE = re.compile(r'["“”\[\]<>*_`|\\]|://')
LOOSE_ENDS = word_set("a an the and or but of to in on at for with my your his her their our is was i that as by")
CUT_SHORT = word_set("it no since how so if when what about from been have had very")
"""A phrase that ends so is half of a longer one."""

PLAIN_WORDS = word_set(
    """
    people person first last next today yesterday tomorrow week weeks year years days came went took gave found
    thought thinking told asked spoke talked worked however therefore small large long without might another
    """
)
"""Common to everyone, so that only chance makes them look like favourites."""


@dataclass(frozen=True, slots=True)
class Example:
    message: ClearedMessage
    quote: Cleared


@dataclass(frozen=True, slots=True)
class Trait:
    """`text` describes the persona, with its figure; `first_person` is how they might put it."""

    key: str
    aspect: Aspect
    text: Cleared
    first_person: Cleared
    example: Example


@dataclass(frozen=True)
class Voice:
    """`passages` is how many of the persona's messages and paragraphs were measured.

    `shares` gives, for each habit, the part of them that shows it. Lengths are medians, in words.
    """

    passages: int = 0
    words_per_message: int = 0
    words_per_sentence: int = 0
    shares: dict[str, float] = field(default_factory=dict)
    emoji: tuple[Cleared, ...] = ()
    phrases: tuple[Cleared, ...] = ()
    favourite_words: tuple[Cleared, ...] = ()
    traits: tuple[Trait, ...] = ()


def measure_voice(catalog: Catalog, prefer: Container[str] = ()) -> Voice:
    """Examples come from the messages whose ids are in `prefer`, where those have one."""
    return voice_of(sample_passages(catalog), prefer)


def voice_of(sample: Sequence[Passage], prefer: Container[str] = ()) -> Voice:
    own = [passage for passage in sample if is_own(passage.message) and words(MASK.sub("", passage.text))]
    return _Measurer(own, [p for p in sample if not p.message.is_persona], prefer).voice() if own else Voice()


class _Measurer:
    def __init__(self, own: list[Passage], others: list[Passage], prefer: Container[str]) -> None:
        self.own, self.others = own, others
        self.chat = [passage for passage in own if not passage.message.is_document]
        self.names = {word for passage in (*own, *others) for word in words(passage.message.speaker)}
        self.sentences = [
            Example(passage.message, excerpt(passage.text, mark.end() if mark else span[0], span[1]))
            for passage in sorted(own, key=lambda passage: passage.message.id not in prefer)
            for span in sentence_spans(passage.text)
            for mark in [LIST_MARK.match(passage.text, *span)]
        ]
        self.prefer = prefer
        self.used: set[str] = set()

    def voice(self) -> Voice:
        per_message = round(median([length_in_words(passage.text) for passage in self.chat or self.own]))
        per_sentence = round(median([length_in_words(example.quote) for example in self.sentences]))
        shares = {key: _share(habit, self._judged(habit)) for key, habit in HABITS.items()}
        emoji = self._emoji()
        phrases, favourites = self._distinctive((2, 3, 4), MOST_PHRASES), self._distinctive((1,), MOST_WORDS)
        traits = [
            *self._lengths(per_message, per_sentence),
            *(self._habit(key, habit, shares[key], emoji) for key, habit in HABITS.items()),
            self._vocabulary([word for word, _, _ in favourites]),
            *(self._phrase(*counted) for counted in phrases),
        ]
        return Voice(
            len(self.own),
            per_message,
            per_sentence,
            shares,
            emoji,
            tuple(phrase for phrase, _, _ in phrases),
            tuple(word for word, _, _ in favourites),
            tuple(trait for trait in traits if trait),
        )

    def _judged(self, habit: Habit) -> list[Passage]:
        """Where most of the writing is chat, a few notes should not blur its figures."""
        return self.chat if habit.chat_only or 2 * len(self.chat) >= len(self.own) else self.own

    def _lengths(self, per_message: int, per_sentence: int) -> Iterator[Trait | None]:
        if self.chat:
            size = "short" if per_message <= 9 else "medium-length" if per_message <= 25 else "long"
            text = compose(f"Writes {size} messages, typically of {{n}} words", n=per_message)
            if theirs := [length_in_words(passage.text) for passage in self.others]:
                text = compose("{text}, against {n} for the others", text=text, n=round(median(theirs)))
            whole = [Example(passage.message, passage.text) for passage in self.chat if "\n" not in passage.text]
            example = self._example(lambda _: True, min(per_message, 30), whole)
            yield self._trait("message_length", "length", text, compose(f"I write {size} messages."), example)
        size = "short" if per_sentence <= 10 else "medium-length" if per_sentence <= 20 else "long"
        text = compose(f"Uses {size} sentences, typically of {{n}} words", n=per_sentence)
        example = self._example(lambda _: True, per_sentence)
        yield self._trait("sentence_length", "length", text, compose(f"My sentences tend to be {size}."), example)

    def _habit(self, key: str, habit: Habit, share: float, emoji: tuple[Cleared, ...]) -> Trait | None:
        judged = self._judged(habit)
        has = share >= habit.often and share * len(judged) >= LEAST_FOR_A_HABIT
        if not has and (share > habit.seldom or len(judged) < LEAST_FOR_AN_ABSENCE):
            return None
        wording, first_person = (habit.has if has else habit.lacks).split("|")
        unit = "messages" if judged is self.chat else "paragraphs"
        text = compose(wording)
        if has:
            if key == "emoji":
                text = compose("{text}, above all {emoji}", text=text, emoji=join(" ", emoji[:3]))
            text = compose(f"{{text}}, in {{n}}% of {unit}", text=text, n=round(100 * share))
            if len(self.others) >= LEAST_FOR_AN_ABSENCE:
                text = compose("{text} (others: {n}%)", text=text, n=round(100 * _share(habit, self.others)))
        in_chat = judged is self.chat
        example = self._example(
            lambda found: (
                bool(habit.pattern.search(found.quote)) == has
                and not (in_chat and found.message.is_document)
                and (has or not habit.pattern.search(found.message.content) or found.message.is_document)
            )
        )
        return self._trait(key, habit.aspect, text, compose(first_person), example)

    def _vocabulary(self, favourites: list[Cleared]) -> Trait | None:
        if len(favourites) < 3:
            return None
        listed = join(", ", favourites)
        return self._trait(
            "vocabulary",
            "vocabulary",
            compose("Keeps coming back to the words {listed}", listed=listed),
            compose("Words that I keep coming back to are {listed}.", listed=listed),
            self._example(lambda found: favourites[0].lower() in words(found.quote)),
        )

    def _phrase(self, phrase: Cleared, uses: int, by_others: int) -> Trait | None:
        text = compose("Says ‘{phrase}’ ({n} times", phrase=phrase, n=uses)
        text = compose("{text}; others: {n})" if self.others else "{text})", text=text, n=by_others)
        first_person, wanted = compose("I often say ‘{phrase}’.", phrase=phrase), phrase.lower()
        example = self._example(lambda found: wanted in found.quote.lower() and bool(find_quote(phrase, found.quote)))
        return self._trait(f"phrase {wanted}", "phrases", text, first_person, example)

    def _trait(self, key: str, aspect: Aspect, text: Cleared, own: Cleared, example: Example | None) -> Trait | None:
        return Trait(key, aspect, text, own, example) if example else None

    def _example(
        self, shows: Callable[[Example], bool], length: int = 12, among: Sequence[Example] | None = None
    ) -> Example | None:
        """One that is short, is not yet used, and needs no escaping."""
        fitting = []
        for example in self.sentences if among is None else among:
            if len(example.quote) <= 400 and not UNQUOTABLE.search(example.quote) and shows(example):
                fitting.append(example)
                if len(fitting) == 2000:
                    break

        def cost(example: Example) -> tuple[bool, bool, int]:
            misfit = abs(length_in_words(example.quote) - length)
            return example.message.id not in self.prefer, example.quote in self.used, misfit

        best = min(fitting, key=cost, default=None)
        self.used.update([best.quote] if best else [])
        return best

    def _emoji(self) -> tuple[Cleared, ...]:
        found = Counter(excerpt(p.text, *emoji.span()) for p in self.chat for emoji in EMOJI.finditer(p.text))
        return tuple(emoji for emoji, _ in found.most_common(5))

    def _distinctive(self, sizes: tuple[int, ...], most: int) -> list[tuple[Cleared, int, int]]:
        """Runs of words that the persona uses more than the others do, with both counts."""
        own, others = _count_runs(self.own, sizes), _count_runs(self.others, sizes)
        scale = own.total() / max(others.total(), 1) if len(self.others) >= LEAST_FOR_AN_ABSENCE else 0
        scores = {
            run: math.sqrt(uses) * math.log((uses + 1) / (others[run] * scale + 1)) * len(run) ** (1 if scale else 2)
            for run, uses in own.items()
            if uses >= LEAST_FOR_A_PHRASE and uses >= 2.5 * others[run] * scale and self._is_telling(run, bool(scale))
        }
        chosen: list[tuple[Cleared, int, int]] = []
        taken: set[str] = set()
        for run in sorted(scores, key=lambda run: (-scores[run], run))[: 20 * most]:
            heart = {word[:5] for word in run if word not in STOP_WORDS}
            if len(chosen) < most and not heart & taken and (written := self._as_written(run)):
                chosen.append((written, own[run], others[run]))
                taken |= heart
        return chosen

    def _is_telling(self, run: tuple[str, ...], compared: bool) -> bool:
        if any(word in self.names or word[0].isdigit() for word in run):
            return False
        if len(run) == 1:
            return run[0] not in EMPTY_WORDS and run[0] not in PLAIN_WORDS and len(run[0]) > 3
        full = sum(word not in STOP_WORDS for word in run)
        is_whole = run[-1] not in LOOSE_ENDS and run[-1] not in CUT_SHORT
        return is_whole and full >= (1 if len(run) > 2 and compared else 2)

    def _as_written(self, run: tuple[str, ...]) -> Cleared | None:
        """None for a name, which is a subject and not a way of speaking."""
        holding = (example.quote for example in self.sentences if max(run, key=len) in example.quote.lower())
        for _, quote in zip(range(200), holding, strict=False):
            if found := find_quote(" ".join(run), quote):
                found = excerpt(found, 0, len(found.rstrip(".!?")))
                if not re.search(
                    r"\b[A-Z](?:[^\W\d])", found[1:] if len(run) > 1 and quote.startswith(found) else found
                ):
                    return found
        return None


def _share(habit: Habit, passages: Sequence[Passage]) -> float:
    texts = (MASK.sub("", passage.text) for passage in passages)
    return sum(bool(habit.pattern.search(text)) for text in texts) / max(len(passages), 1)


def _count_runs(passages: Sequence[Passage], sizes: tuple[int, ...]) -> Counter[tuple[str, ...]]:
    """In how many passages each run of words stands. One that is pasted many times counts once."""
    counts: Counter[tuple[str, ...]] = Counter()
    for text in dict.fromkeys((p.text, p.message.seq if len(p.text) < 60 else 0) for p in passages):
        clauses = [words(clause) for clause in CLAUSE_END.split(LINK.sub(".", MASK.sub(".", text[0])))]
        counts.update(
            {
                run
                for clause in clauses
                for size in sizes
                for run in zip(*(clause[n:] for n in range(size)), strict=False)
            }
        )
    return counts
