"""The words and phrases that one writer uses and the others do not."""

import math
import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from likeness.core.facts.check import find_quote
from likeness.core.facts.passages import Passage
from likeness.core.language.lists import word_list
from likeness.core.language.terms import EMPTY_WORDS, LINK, MASK, stem
from likeness.core.language.tokens import UNSPACED_CHARACTER, is_unspaced
from likeness.core.language.words import FOREIGN_WORDS, STOP_WORDS, words
from likeness.core.privacy.cleared import Cleared, excerpt

LEAST_USES = 4
LEAST_RATIO = 2.5
LONGEST_RUN = 4
CLAUSE_END = re.compile(r"[.,;:!?()\n—–\"“”。，、；：！？]| - ")
CAPITAL = re.compile(r"\b(?!I\b)[A-ZÀ-Þ]")
COMMON_WORDS = STOP_WORDS | FOREIGN_WORDS
PLAIN_WORDS = EMPTY_WORDS | FOREIGN_WORDS | word_list("plain-words")
"""Common to everyone, so that with nobody to compare with they say nothing."""
LOOSE_ENDS = word_list("loose-ends")
"""A phrase that ends so is half of a longer one."""

Run = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Phrase:
    """`uses` and `by_others` count passages. `evidence` is that of `log_likelihood`."""

    text: Cleared
    is_word: bool
    uses: int
    by_others: int
    evidence: float


def log_likelihood(hits: int, size: int, other_hits: int, other_size: int) -> float:
    """The G statistic of two shares. Were they the same, it would pass 6.6 one time in 100, and 10.8 one in 1,000."""
    pooled = (hits + other_hits) / max(size + other_size, 1)
    cells = [(hits, size * pooled), (size - hits, size * (1 - pooled))]
    cells += [(other_hits, other_size * pooled), (other_size - other_hits, other_size * (1 - pooled))]
    return 2 * sum(seen * math.log(seen / expected) for seen, expected in cells if seen)


def own_phrases(own: Sequence[Passage], others: Sequence[Passage], names: Container[str]) -> Iterator[Phrase]:
    """The most telling first, and no two that share a word."""
    mine, theirs = _count_runs(own), _count_runs(others)
    size, other_size = mine.total(), theirs.total()
    evidence = {
        run: log_likelihood(uses, size, theirs[run], other_size) if others else 0
        for run, uses in mine.items()
        if uses >= LEAST_USES
        and uses * other_size >= LEAST_RATIO * theirs[run] * size
        and _is_telling(run, names, bool(others))
    }

    def rank(run: Run) -> tuple[float, Run]:
        return -(evidence[run] * len(run) if others else math.sqrt(mine[run]) * len(run) ** 2), run

    taken: set[str] = set()
    lowered = [(passage.text.lower(), passage.text) for passage in own]
    for run in sorted(evidence, key=rank)[:300]:
        heart = {stem(word) for word in run if word not in COMMON_WORDS}
        if not heart & taken and (text := _as_written(run, lowered)):
            taken |= heart
            yield Phrase(text, len(run) == 1, mine[run], theirs[run], evidence[run])


def _is_telling(run: Run, names: Container[str], compared: bool) -> bool:
    if any(word in names or word[0].isdigit() for word in run):
        return False
    if len(run) == 1:
        return len(run[0]) > (2 if compared else 3) and run[0] not in (COMMON_WORDS if compared else PLAIN_WORDS)
    full = sum(word not in COMMON_WORDS for word in run)
    return run[-1] not in LOOSE_ENDS and full >= (1 if len(run) > 2 and compared else 2)


def _as_written(run: Run, lowered: Sequence[tuple[str, Cleared]]) -> Cleared | None:
    """None for a name, which is a subject and not a way of speaking."""
    needle = "".join(run) if all(map(is_unspaced, run)) else max(run, key=len).partition("'")[0]
    for text in islice((text for lower, text in lowered if needle in lower), 200):
        if found := find_quote(" ".join(run), text):
            found = excerpt(found, 0, len(found.rstrip(".!?")))
            if not CAPITAL.search(found, len(run) > 1 and text.startswith(found)):
                return found
    return None


def _count_runs(passages: Sequence[Passage]) -> Counter[Run]:
    """In how many passages each run of words stands. A long one that is pasted many times counts once."""
    counts: Counter[Run] = Counter()
    for text, _ in dict.fromkeys((p.text, p.message.seq if len(p.text) < 60 else 0) for p in passages):
        spaced = UNSPACED_CHARACTER.sub(r" \g<0> ", LINK.sub(".", MASK.sub(".", text)))
        counts.update(
            {
                run
                for clause in map(words, CLAUSE_END.split(spaced))
                for size in range(1, LONGEST_RUN + 1)
                for run in zip(*(clause[n:] for n in range(size)), strict=False)
            }
        )
    return counts
