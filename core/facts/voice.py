"""Measure how the persona writes. Every figure is counted, and comes with an example that shows it."""

import math
import re
from collections import Counter
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice
from statistics import median

from likeness.core.facts.check import find_quote
from likeness.core.facts.own_phrases import Phrase, log_likelihood, own_phrases
from likeness.core.facts.passages import Passage, is_first_hand, is_own
from likeness.core.language.en.habits import EMOJI, HABITS, Aspect, Habit
from likeness.core.language.sentences import LIST_MARK, sentence_spans, sentences
from likeness.core.language.terms import MASK, length_in_words
from likeness.core.language.words import is_english, words
from likeness.core.privacy.cleared import Cleared, ClearedMessage, compose, excerpt, join

LEAST_FOR_A_HABIT = 3
LEAST_FOR_AN_ABSENCE = 30
HABIT_EVIDENCE = 8.8
"""Chance passes this three times in 1,000, so among some twenty habits once in twenty chats."""
PHRASE_EVIDENCE = 6.6
LEAST_EFFECT = 0.25
"""Cohen's h, since in a long chat even 93% against 94% is no chance."""
LEAST_LENGTH_RATIO = 1.25
LONGER_SAMPLE = 14
MOST_PHRASES = 6
MOST_WORDS = 8
FAVOURITE_WORDS = "Keeps coming back to the words"
UNQUOTABLE = re.compile(r'["“”\[\]<>*_`|\\]|://')


@dataclass(frozen=True, slots=True)
class Example:
    message: ClearedMessage
    quote: Cleared


@dataclass(frozen=True, slots=True)
class Trait:
    """`text` describes the persona, with its figure; `first_person` is how they might put it.

    A trait that is not distinctive is true of the persona, but as true of the people whom they talk to.
    """

    key: str
    aspect: Aspect
    text: Cleared
    first_person: Cleared
    example: Example
    is_distinctive: bool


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
    samples: tuple[Example, ...] = ()


def voice_of(sample: Sequence[Passage], prefer: Container[str] = (), avoid: Container[str] = ()) -> Voice:
    """Examples come from the messages whose ids are in `prefer`, where those have one.

    The messages in `avoid` count towards the figures, but give no example, word or phrase.
    """
    worded = [passage for passage in sample if words(MASK.sub("", passage.text))]
    own = [passage for passage in worded if is_own(passage.message)]
    others = [passage for passage in worded if not passage.message.is_persona and is_first_hand(passage.message)]
    return _Measurer(own, others, prefer, avoid).voice() if own else Voice()


class _Measurer:
    def __init__(
        self, own: list[Passage], others: list[Passage], prefer: Container[str], avoid: Container[str]
    ) -> None:
        self.own, self.chat = own, [passage for passage in own if not passage.message.is_document]
        # Where most of the writing is chat, a few notes should not blur its figures.
        self.main = self.chat if 2 * len(self.chat) >= len(own) else own
        self.names = {word for passage in (*own, *others) for word in words(passage.message.speaker)}
        self.others = others if self.chat and len(others) >= min(LEAST_FOR_AN_ABSENCE, len(self.chat) / 5) else []
        self.quotable = sorted((p for p in own if p.message.id not in avoid), key=lambda p: p.message.id not in prefer)
        self.sentences = [
            Example(passage.message, excerpt(passage.text, mark.end() if mark else span[0], span[1]))
            for passage in self.quotable
            for span in sentence_spans(passage.text)
            for mark in [LIST_MARK.match(passage.text, *span)]
        ]
        self.is_english = is_english(passage.text for passage in own[:: len(own) // 1000 + 1])
        self.prefer = prefer
        self.used: set[str] = set()

    def voice(self) -> Voice:
        per_message = [length_in_words(passage.text) for passage in self.chat or self.own]
        per_sentence = _sentence_lengths(self.main)
        shown = {key: _count(habit, self._judged(habit)) for key, habit in HABITS.items()}
        found = Counter(excerpt(p.text, *emoji.span()) for p in self.chat for emoji in EMOJI.finditer(p.text))
        emoji = tuple(emoji for emoji, _ in found.most_common(5))
        habits = (self._habit(key, habit, shown[key], emoji) for key, habit in HABITS.items())
        traits = list(filter(None, (*self._lengths(per_message, per_sentence), *habits)))
        candidates = list(own_phrases(self.quotable, self.others, self.names))
        sure = [p for p in candidates if p.evidence >= PHRASE_EVIDENCE or not self.others]
        favourites = [phrase for phrase in sure if phrase.is_word][:MOST_WORDS]
        phrases = [phrase for phrase in sure if not phrase.is_word][:MOST_PHRASES]
        traits += filter(None, (*self._vocabulary(favourites), *map(self._phrase, phrases)))
        return Voice(
            passages=len(self.own),
            words_per_message=round(median(per_message)),
            words_per_sentence=round(median(per_sentence)),
            shares={key: shown[key] / max(len(self._judged(habit)), 1) for key, habit in HABITS.items()},
            emoji=emoji,
            phrases=tuple(phrase.text for phrase in phrases),
            favourite_words=tuple(word.text for word in favourites),
            traits=tuple(traits),
            samples=self._samples(round(median(per_sentence))),
        )

    def _samples(self, length: int) -> tuple[Example, ...]:
        """A sentence of the usual length, and another that is no shorter."""
        if not (usual := self._example(lambda _: True, length)):
            return ()
        least = length_in_words(usual.quote)
        longer = self._example(lambda e: e.quote != usual.quote and length_in_words(e.quote) >= least, LONGER_SAMPLE)
        return (usual, longer) if longer else (usual,)

    def _judged(self, habit: Habit) -> list[Passage]:
        return self.chat if habit.chat_only else self.main

    def _lengths(self, per_message: list[int], per_sentence: list[int]) -> Iterator[Trait | None]:
        first = None
        if self.chat:
            whole = [
                Example(p.message, p.text) for p in self.quotable if not p.message.is_document and "\n" not in p.text
            ]
            theirs = [length_in_words(passage.text) for passage in self.others]
            yield (first := self._length(compose("message"), per_message, theirs, (9, 25), whole))
        theirs = _sentence_lengths(self.others if self.main is self.chat else [])
        second = self._length(compose("sentence"), per_sentence, theirs, (10, 20), self.sentences)
        # Where a message is a sentence, the two are one finding.
        is_repeat = first and first.is_distinctive and median(per_sentence) > 0.75 * median(per_message)
        yield replace(second, is_distinctive=False) if second and is_repeat else second

    def _length(
        self, unit: Cleared, lengths: list[int], theirs: list[int], medium: tuple[int, int], among: list[Example]
    ) -> Trait | None:
        typical = round(median(lengths))
        size = "short" if typical <= medium[0] else "medium-length" if typical <= medium[1] else "long"
        stands_out = size != "medium-length"
        wording = f"Writes {size} {{unit}}s, typically of {typical:d} words"
        if theirs:
            usual, middle = round(median(theirs)), median(lengths + theirs)
            longer, their_longer = (sum(length > middle for length in side) for side in (lengths, theirs))
            stands_out = max(typical, usual) >= LEAST_LENGTH_RATIO * min(typical, usual) + 1
            if stands_out := stands_out and _differ(longer, len(lengths), their_longer, len(theirs)):
                wording = (
                    f"Writes {'longer' if typical > usual else 'shorter'} {{unit}}s, typically of {typical:d} words"
                )
            wording += f", against {usual:d} for the others"
        example = self._example(lambda _: True, min(typical, 30), among)
        text, first_person = compose(wording, unit=unit), compose(f"I write {size} {{unit}}s.", unit=unit)
        return Trait(f"{unit}_length", "length", text, first_person, example, stands_out) if example else None

    def _habit(self, key: str, habit: Habit, shown: int, emoji: tuple[Cleared, ...]) -> Trait | None:
        judged = self._judged(habit)
        if not judged or (habit.english_only and not self.is_english):
            return None
        in_chat, share = judged is self.chat, shown / len(judged)
        others = self.others if in_chat else []
        theirs = _count(habit, others)
        differs, more = _differ(shown, len(judged), theirs, len(others)), shown * len(others) > theirs * len(judged)
        if share >= habit.often and shown >= LEAST_FOR_A_HABIT and (more or not differs):
            wording, has = HABITS[key].has, True
        elif share <= habit.seldom and len(judged) >= LEAST_FOR_AN_ABSENCE and not (more and differs):
            wording, has = HABITS[key].lacks, False
        elif differs:
            how = f"{HABITS[key].noun} {'more' if more else 'less'} often than"
            wording, has = f"Uses {how} the others|I use {how} the people I talk to.", more
        else:
            return None
        text, first_person = (compose(half) for half in wording.split("|"))
        if has and key == "emoji":
            text = compose("{text}, above all {emoji}", text=text, emoji=join(" ", emoji[:3]))
        figure = f", in {share:.0%} of {'messages' if in_chat else 'paragraphs'}" * (wording != habit.lacks)
        against = f" (others: {theirs / len(others):.0%})" if others else ""
        # An absence is shown by a message that lacks the habit throughout. A long one is searched once.
        is_in_message = cache(lambda content: bool(habit.pattern.search(content)))
        example = self._example(
            lambda found: (
                bool(habit.pattern.search(found.quote)) == has
                and not (in_chat and found.message.is_document)
                and (has or found.message.is_document or not is_in_message(found.message.content))
            )
        )
        text = join("", (text, compose(figure + against)))
        return Trait(key, habit.aspect, text, first_person, example, differs if others else has) if example else None

    def _vocabulary(self, favourites: list[Phrase]) -> Iterator[Trait | None]:
        if len(favourites) < 3:
            yield from map(self._phrase, favourites)
        elif example := self._example(lambda found: favourites[0].text.lower() in words(found.quote)):
            listed = join(", ", (word.text for word in favourites))
            text = compose(FAVOURITE_WORDS + " {listed}", listed=listed)
            first_person = compose("Words that I keep coming back to are {listed}.", listed=listed)
            yield Trait("vocabulary", "vocabulary", text, first_person, example, is_distinctive=True)

    def _phrase(self, phrase: Phrase) -> Trait | None:
        against = f"; others: {phrase.by_others:d}" if self.others else ""
        text = compose(f"Says ‘{{said}}’ ({phrase.uses:d} times{against})", said=phrase.text)
        first_person, wanted = compose("I often say ‘{said}’.", said=phrase.text), phrase.text.lower()
        example = self._example(lambda found: wanted in found.quote.lower() and bool(find_quote(wanted, found.quote)))
        return (
            Trait(f"phrase {wanted}", "phrases", text, first_person, example, is_distinctive=True) if example else None
        )

    def _example(
        self, shows: Callable[[Example], bool], length: int = 12, among: Sequence[Example] | None = None
    ) -> Example | None:
        """One that is short, is not yet used, and needs no escaping."""

        def cost(example: Example) -> tuple[bool, bool, int]:
            misfit = abs(length_in_words(example.quote) - length)
            return example.message.id not in self.prefer, example.quote in self.used, misfit

        examples = self.sentences if among is None else among
        fitting = (e for e in examples if len(e.quote) <= 400 and not UNQUOTABLE.search(e.quote) and shows(e))
        best = min(islice(fitting, 2000), key=cost, default=None)
        self.used.update([best.quote] if best else [])
        return best


def _count(habit: Habit, passages: Sequence[Passage]) -> int:
    return sum(bool(habit.pattern.search(MASK.sub("", passage.text))) for passage in passages)


def _sentence_lengths(passages: Sequence[Passage]) -> list[int]:
    return [length_in_words(sentence) for passage in passages for sentence in sentences(passage.text)]


def _differ(hits: int, size: int, other_hits: int, other_size: int) -> bool:
    """Whether two shares differ beyond chance, and by enough to notice."""
    if not (size and other_size) or log_likelihood(hits, size, other_hits, other_size) < HABIT_EVIDENCE:
        return False
    return 2 * abs(math.asin((hits / size) ** 0.5) - math.asin((other_hits / other_size) ** 0.5)) >= LEAST_EFFECT
