"""The turns that an answer quotes with its message. In a chat, the name or the year often comes a line later."""

import re
from collections.abc import Iterator, Sequence, Set

from likeness.core.language.dates import day_of, find_dates
from likeness.core.language.numbers import numbers_in
from likeness.core.language.question_words import ASKS
from likeness.core.privacy.cleared import ClearedMessage
from likeness.core.wiki.answers.candidates import REACH
from likeness.core.wiki.answers.covering import Cover, Words
from likeness.core.wiki.answers.evidence import Evidence
from likeness.core.wiki.answers.question import Question, names_of

LONGEST_MESSAGE, LONGEST_TURN = 200, 120
"""Characters. A longer one stands by itself."""
FEW_WORDS, A_FRAGMENT = 4, 7
PROMPTS = re.compile(rf"(?i)\b(?:what|was|{'|'.join(ASKS.values())})\b")
"""In a turn of few words these ask for more, as "since when" does."""


def exchange_of(item: Evidence, cover: Cover, german: bool, rejected: Set[str]) -> tuple[ClearedMessage, ...]:
    """From the first turn that adds to it to the last. None if it needs none."""
    place, question = len(item.before), cover.question
    if not item.turns or _is_enough(item, question) or len(item.turns[place].content) > LONGEST_MESSAGE:
        return ()
    own = Words(item.turns[place].content, item.speaker, german)
    lacking = [need for need in question.needs if need.weight == 1 and not cover.is_said(need, own)]
    lacks_shape = bool(question.asks) and not _has_shape(own, question, item.timestamp)

    def adds(words: Words) -> bool:
        has_shape = lacks_shape and _has_shape(words, question, item.timestamp)
        return has_shape or any(cover.is_said(need, words) for need in lacking)

    before, after = (list(_within_reach(side, own, rejected)) for side in (item.before[::-1], item.after))
    back, on = (max((n for n, words in enumerate(side, 1) if adds(words)), default=0) for side in (before, after))
    is_fragment = len(own.plain) <= A_FRAGMENT
    if is_fragment and before and _prompts(before[0], own):
        back = max(back, 1)
    if (is_fragment or lacking or lacks_shape) and not item.is_sure_fact:
        back, on = max(back, _goes_on(before, own)), max(on, _goes_on(after, own))
        if after[1:] and after[0].speaker != own.speaker == after[1].speaker:
            is_brief = lacks_shape and len(after[0].plain) <= FEW_WORDS
            on = 2 if is_brief or _prompts(after[0], own) else on
    if after and own.speaker not in cover.voices and after[0].speaker in cover.voices and not item.is_sure_fact:
        on = max(on, 1)  # What is said to someone, they may deny.
    return item.turns[place - back : place + on + 1] if back or on or item.is_sure_fact else ()


def _is_enough(item: Evidence, question: Question) -> bool:
    """A fact may be worded without its time or number, and "works at" does not say as what."""
    if item.relation and not item.is_users:
        return item.is_sure_fact and (question.asks in ("where", "who") or question.asks_who)
    return item.is_sure_fact and (item.is_users or question.asks not in ("when", "number"))


def _within_reach(outwards: Sequence[ClearedMessage], own: Words, rejected: Set[str]) -> Iterator[Words]:
    """Up to what someone else says of themselves."""
    for turn in outwards[:REACH]:
        words = Words(turn.content, turn.speaker, own.german)
        is_aside = turn.speaker != own.speaker and words.is_of_oneself and not (words.is_to_you or words.is_asking)
        if is_aside or turn.id in rejected or len(turn.content) > LONGEST_TURN:
            return
        yield words


def _has_shape(words: Words, question: Question, timestamp: str) -> bool:
    """Whether it surely holds the sort of thing that is asked for."""
    if question.asks == "who":
        unnamed = (entity for need in question.needs if not need.is_name for entity in need.people)
        return any(words.names(names_of(entity)) for entity in unnamed)
    is_dated = question.asks == "when" and find_dates(words.text, day_of(timestamp), loose=True)
    return bool(is_dated or (question.asks in ("when", "number") and numbers_in(words.text)))


def _prompts(words: Words, own: Words) -> bool:
    is_unmarked = len(words.plain) <= FEW_WORDS and PROMPTS.search(words.text) is not None
    return words.speaker != own.speaker and (words.is_asking or is_unmarked)


def _goes_on(side: Sequence[Words], own: Words) -> bool:
    """Whether the nearest turn is more of the same writer's."""
    return bool(side and side[0].speaker == own.speaker and side[0].telling and not side[0].is_asking)
