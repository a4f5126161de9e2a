"""How far some words tell of one thing that a question asks for, and of the right person's."""

import re
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache

from likeness.core.facts.selector.judging import Judgement, role_words
from likeness.core.language import question_words as small
from likeness.core.language.lists import word_list
from likeness.core.language.question_words import folded, is_asking, root
from likeness.core.language.sentences import sentences
from likeness.core.language.terms import EMPTY_WORDS, UNSPACED
from likeness.core.language.words import WORD
from likeness.core.privacy.cleared import Cleared, excerpt, lowered
from likeness.core.search.spelling import slips
from likeness.core.wiki.answers.meanings import Meanings
from likeness.core.wiki.answers.question import Need, Question, names_of
from likeness.core.wiki.answers.senses import PEOPLE, WITHOUT_MY, Sense

SHORTEST_PART = 4
"""Letters. German joins words: "Flugangst" tells of "Angst"."""
LONGEST_ENDING = 3
SHORTEST_WITH_A_SLIP = 7
MOST_BY_LIKENESS = 0.8
BY_A_TRADE = 0.8
JOBS = tuple(word_list("jobs", "other"))
"""Common trades, and those that the selector's English and German examples name."""
LIKELY = 0.5
BY_ANOTHER_WORD = 0.9


@dataclass(frozen=True)
class Words:
    """A message or a claim, ready to be matched. Only a message has a `speaker`."""

    text: Cleared
    speaker: str
    german: bool

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        return [word.span() for word in WORD.finditer(self.text)]

    @cached_property
    def said(self) -> list[Cleared]:
        text = lowered(self.text)
        return [excerpt(text, *span) for span in self.spans]

    @cached_property
    def plain(self) -> list[str]:
        return [word.replace("’", "'") for word in self.said]

    @cached_property
    def roots(self) -> list[str]:
        """A German small word keeps its ending, or "nicht" would be a "Nichte"."""
        return [f"{word}." if self.german and word in small.GERMAN else root(word, self.german) for word in self.plain]

    @cached_property
    def telling(self) -> list[Cleared]:
        empty = small.GERMAN if self.german else EMPTY_WORDS
        return [own for own, word in zip(self.said, self.plain, strict=True) if len(word) > 2 and word not in empty]

    @cached_property
    def is_of_oneself(self) -> bool:
        return not small.FIRST_PERSON.isdisjoint(self.plain)

    @cached_property
    def is_to_you(self) -> bool:
        return not small.YOU.isdisjoint(self.plain)

    @cached_property
    def is_asking(self) -> bool:
        """It is one question, and tells nothing."""
        return len(sentences(self.text)) == 1 and is_asking(self.text)

    @cached_property
    def has_a_capital(self) -> bool:
        """Within a sentence, as a name has. In German any noun has one."""
        return not self.german and re.search(r"[^\W\d_],? [A-Z][a-z]", self.text) is not None

    @cached_property
    def names_a_trade(self) -> bool:
        """In German also as the end of a longer word, and with a woman's ending."""
        if self.german:
            return any(word.endswith(JOBS) or word.removesuffix("in").endswith(JOBS) for word in self.plain)
        return any(word in JOBS for word in self.plain)

    @cached_property
    def _joined(self) -> str:
        return f" {' '.join(word.removesuffix(chr(39) + 's') for word in self.plain)} "

    def names(self, names: list[str]) -> bool:
        return any(f" {name} " in self._joined or f" {name}s " in self._joined for name in names)

    def places(self, phrase: tuple[str, ...]) -> list[int]:
        """Where these roots stand."""
        if len(phrase) > 1:
            roots = [root(word, self.german) for word in self.plain] if self.german else self.roots
            return [n for n in range(len(roots)) if tuple(roots[n : n + len(phrase)]) == phrase]
        if self.german and len(phrase[0]) >= SHORTEST_PART:
            pairs = enumerate(zip(self.plain, self.roots, strict=True))
            return [n for n, (word, own) in pairs if own == phrase[0] or _is_part(phrase[0], folded(word))]
        return [n for n, own in enumerate(self.roots) if own == phrase[0]] if phrase[0] in self.roots else []


@dataclass(frozen=True)
class Cover:
    """`voices` are the names under which the question's subject writes, and `kin` those of their siblings."""

    question: Question
    voices: frozenset[str]
    kin: frozenset[str]
    meanings: Meanings

    def of(self, need: Need, words: Words, judgement: Judgement | None = None) -> float:
        """From 0 to 1."""
        if any(words.names(names_of(entity)) for entity in need.people):
            return 1.0
        if need.is_name and need.people:
            return 0.0
        if need.sense and need.is_role:
            places = (n for phrase in _phrases(need.sense, words.german) for n in words.places(phrase))
            return float(any(self._is_own(place, words, judgement) for place in places))
        own = tuple(root(word, words.german) for word in Words(need.word, "", words.german).plain)
        if (own and words.places(own)) or (UNSPACED.search(need.word) and need.word in words.text):
            return 1.0
        if need.sense and any(words.places(phrase) for phrase in _phrases(need.sense, words.german)):
            return BY_ANOTHER_WORD
        if need.sense and "job" in need.sense.names and words.names_a_trade:
            return BY_A_TRADE
        if need.sense and need.sense.form and re.search(need.sense.form, words.text, re.IGNORECASE):
            return BY_ANOTHER_WORD
        if len(need.word) >= SHORTEST_WITH_A_SLIP and not _slips(need.word.lower()).isdisjoint(words.plain):
            return BY_ANOTHER_WORD
        if need.is_name or not need.word:
            return 0.0
        return MOST_BY_LIKENESS * self.meanings.likeness(need.word, words.telling)

    def is_said(self, need: Need, words: Words) -> bool:
        """In so many words, and not only in some that are like them."""
        return replace(self, meanings=Meanings()).of(need, words) > 0

    def has_a_role(self, words: Words, judgement: Judgement | None) -> bool:
        """Whether it speaks of any of the subject's people as what they are to them."""
        return any(self.of(Need(words.text, sense=sense), words, judgement) for sense in PEOPLE)

    def _is_own(self, place: int, words: Words, judgement: Judgement | None) -> bool:
        """Whether this "brother" is the subject's. "Your brother" is, when someone else says it."""
        before = words.plain[max(0, place - 2) : place]
        if any(need.is_owner for need in self.question.needs):
            return True
        if not words.speaker:
            owners = [word.removesuffix("'s") for word in before if word.endswith("'s")]
            return not (owners and self.question.subject) or owners[-1] in " ".join(self._names).split()
        is_bare = words.plain[place].removesuffix("s").removesuffix("'") in WITHOUT_MY
        is_subjects = words.speaker in self.voices
        own, others = (small.MY, small.YOUR) if is_subjects else (small.YOUR, small.MY)
        if not own.isdisjoint(before):
            return True
        if not (others | small.THEIR).isdisjoint(before) or any(word.endswith("'s") for word in before[-1:]):
            return False
        if not is_subjects:
            return words.is_asking or (is_bare and words.speaker in self.kin)
        start = words.spans[place][0]
        marks = (mark for mark in (judgement.marked if judgement else ()) if mark.start <= start < mark.end)
        is_of_their_own = judgement is not None and judgement.kinds["pet"] + judgement.kinds["people"] > LIKELY
        return is_bare or is_of_their_own or any(mark.kind == "role" for mark in marks)

    @property
    def _names(self) -> list[str]:
        return names_of(self.question.subject) if self.question.subject else []


def _is_part(part: str, word: str) -> bool:
    """Whether a longer word starts or ends with it. One that is hardly longer is only another word."""
    at = word.find(part)
    is_head, is_tail = at == 0 and len(word) >= len(part) + SHORTEST_PART, at >= SHORTEST_PART - 1
    return is_head or (is_tail and len(word) - at - len(part) <= LONGEST_ENDING)


@lru_cache(256)
def _slips(word: str) -> frozenset[str]:
    return frozenset(slips(word, every=False))


@cache
def _phrases(sense: Sense, german: bool) -> list[tuple[str, ...]]:
    """With the breeds and species that the selector has learnt. Its short words mean too much else, as "chat" does."""
    animals = {"dog", "cat", "pet"}.intersection(sense.roles)
    learnt = (word.replace(" ", "_") for word, role in role_words().items() if role in animals and len(word) > 4)
    return list({tuple(root(word, german) for word in phrase.split("_")) for phrase in (*sense.tells.split(), *learnt)})
