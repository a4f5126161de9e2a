"""A portrait must choose: the facts that matter, none that repeats another, and no more than a page can hold."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from likeness.core.facts.current import CurrentFacts
from likeness.core.facts.fact import PERSONA_MARK, RULE, USER, Fact
from likeness.core.facts.kinds import KINDS
from likeness.core.language.negation import is_negative
from likeness.core.language.terms import length_in_words, overlap, terms
from likeness.core.wiki.persona_pages import page_of

LEAST_IMPORTANCE = 0.58
LEAST_WHEN_SCARCE = 0.3
SCARCE = 12
NEAR_REPEAT = 0.65
WORDS_ON_A_PAGE = 1_050
WORDS_FOR_THE_MARKS = 8
LONGEST_QUOTE = 80
"""Words. A longer sentence is a story, not a fact."""


def chosen_facts(current: CurrentFacts) -> list[Fact]:
    """All that the user added, and then the most important.

    A rejected fact keeps its place, so that no lesser one moves up to be rejected too.
    """
    rejected = {fact.id for fact in current.rejected}
    everything = (fact for fact in (*current.facts, *current.rejected) if fact.subject == PERSONA_MARK)
    added = [fact for fact in current.facts if fact.author == USER and fact.kind in KINDS]
    everything = (fact for fact in everything if fact.author != USER)
    ranked = sorted(
        (fact for fact in everything if fact.kind in KINDS and length_in_words(fact.said) <= LONGEST_QUOTE),
        key=lambda fact: (-fact.importance, fact.told, fact.id),
    )
    worthy = [
        fact
        for place, fact in enumerate(ranked)
        if fact.author != RULE or fact.importance >= (LEAST_WHEN_SCARCE if place < SCARCE else LEAST_IMPORTANCE)
    ]
    return [*added, *(fact for fact in _fitting(worthy) if fact.id not in rejected and not _is_retold(fact, added))]


def _is_retold(fact: Fact, added: Iterable[Fact]) -> bool:
    """The user has made a fact of their own from the same words."""
    cited = (cited for own in added for cited in own.citations if cited.message_id == fact.citations[0].message_id)
    return any(fact.said in own.quote for own in cited) or any(fact.said == own.said for own in added)


def _fitting(ranked: Iterable[Fact]) -> Iterable[Fact]:
    used: Counter[str] = Counter()
    said: dict[tuple[str, bool], list[frozenset[str]]] = defaultdict(list)
    for fact in ranked:
        page = page_of(fact)
        length = sum(length_in_words(text) for text in (fact.said, *(c.quote for c in fact.context if not fact.text)))
        if used[page] + length + WORDS_FOR_THE_MARKS > WORDS_ON_A_PAGE:
            continue
        own, earlier = terms(fact.said), said[page, is_negative(fact.said)]
        if fact.text or not any(overlap(own, other) >= NEAR_REPEAT for other in earlier):
            earlier.append(own)
            used[page] += length + WORDS_FOR_THE_MARKS
            yield fact
