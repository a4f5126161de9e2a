"""A source's sentences, and which of them are worth quoting."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from likeness.core.facts.passages import passages
from likeness.core.language.sentences import LIST_MARK, sentence_spans
from likeness.core.language.terms import length_in_words, overlap, terms
from likeness.core.privacy.cleared import Cleared, ClearedMessage, excerpt
from likeness.core.wiki.build.quoting import DANGLING, NOT_SPEECH

SHORTEST, COMFORTABLE, LONGEST = 6, 40, 70
TOO_ALIKE = 0.5
MOST_SENTENCES = 30_000
WRAP = re.compile(r"(?m)^(.{40,})\n(?![ \t]*(?:[-*+•]|\d+[.)])\s)")
"""In a document, a full line runs on into the next, whatever letter that starts with, unless it is a list item."""
AFTERTHOUGHT = re.compile(
    r"(?i)(?:and|but|so|or|for|yet|nor|on this|in this|upon this|at length|the (?:former|latter))\b"
)
LOOSE_PRONOUN = re.compile(r"(?i)^(?:\S+ ){1,5}(?:he|she|him|his|her|they|them|their|it|this|these)\b")


@dataclass(frozen=True, slots=True)
class Sentence:
    """`place` counts the sentences of its source. `ease` is how well it reads alone, from 0 for not at all to 1."""

    paragraph: ClearedMessage
    text: Cleared
    terms: frozenset[str]
    place: int
    opens_paragraph: bool
    ease: float


def sentences_of(paragraphs: Iterable[ClearedMessage]) -> list[Sentence]:
    found: list[Sentence] = []
    for paragraph in prose(paragraphs):
        for passage in passages(paragraph):
            for number, (start, end) in enumerate(sentence_spans(WRAP.sub(r"\1 ", passage.text))):
                mark = LIST_MARK.match(passage.text, start, end)
                text = excerpt(passage.text, mark.end() if mark else start, end)
                found.append(Sentence(paragraph, text, terms(text), len(found), number == 0, _ease(text)))
        if len(found) > MOST_SENTENCES:
            break
    return found


def prose(paragraphs: Iterable[ClearedMessage]) -> Iterator[ClearedMessage]:
    """Without code that runs over several paragraphs."""
    in_code = False
    for paragraph in paragraphs:
        was_in_code = in_code
        in_code ^= len(re.findall(r"(?m)^\s*(?:```|~~~)", paragraph.content)) % 2 == 1
        if not was_in_code:
            yield paragraph


class Weights:
    """How much each term says about one source: it recurs there, and is not in every source."""

    def __init__(self, sentences: list[Sentence], title: str, others: list[frozenset[str]]) -> None:
        counts, titled = Counter(term for sentence in sentences for term in sentence.terms), terms(title)
        rarity = {t: math.log((len(others) + 2) / (sum(t in other for other in others) + 1)) for t in counts}
        self._weights = {t: math.log1p(n) * rarity[t] * (2 if t in titled else 1) for t, n in counts.items() if n > 1}

    def of(self, sentence: Sentence, spent: frozenset[str] = frozenset()) -> float:
        weight = sum(self._weights.get(term, 0) * (0.3 if term in spent else 1) for term in sentence.terms)
        return sentence.ease * (0.01 + weight) / math.sqrt(len(sentence.terms) + 6)


def takeaways(sentences: list[Sentence], weights: Weights) -> list[Sentence]:
    """The weightiest sentence of each stretch of the source, so that together they follow it from start to end."""
    usable = [sentence for sentence in sentences if sentence.ease] or [s for s in sentences if 0 < len(s.text) < 600]
    wanted = min(len(usable), 12, max(3, round(math.sqrt(len(sentences)))))
    chosen: list[Sentence] = []
    spent: frozenset[str] = frozenset()
    for part in range(wanted):
        stretch = usable[part * len(usable) // wanted : (part + 1) * len(usable) // wanted]
        if fresh := [sentence for sentence in stretch if is_fresh(sentence, chosen)]:
            chosen.append(max(fresh, key=lambda s: weights.of(s, spent) * (1.25 if s.opens_paragraph else 1)))
            spent |= chosen[-1].terms
    return chosen


def is_fresh(sentence: Sentence, chosen: Iterable[Sentence]) -> bool:
    return all(overlap(sentence.terms, other.terms) < TOO_ALIKE for other in chosen)


def _ease(text: str) -> float:
    length = length_in_words(text)
    unbalanced = text.count("“") != text.count("”") or text.count('"') % 2 or text.count("(") != text.count(")")
    is_statement = re.search(r"[.!。！][\"'”’)]*$", text) and not text[0].islower()
    if not SHORTEST <= length <= LONGEST or unbalanced or not is_statement or NOT_SPEECH.search(text):
        return 0
    leaning = (
        0.35 if DANGLING.match(text) else 0.55 if AFTERTHOUGHT.match(text) else 0.7 if LOOSE_PRONOUN.match(text) else 1
    )
    return leaning * min(1, length / 14, (COMFORTABLE / length) ** 1.2)
