"""Words as they were written, in lower case."""

import re
from collections.abc import Iterable

from likeness.core.language.tokens import UNSPACED_CHARACTER

WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
STOP_WORDS = frozenset(
    """
    a about above after again all also am an and any are aren't as at be because been before being below between
    both but by can can't could couldn't did didn't do does doesn't doing don't down during each few for from
    further had hadn't has hasn't have haven't having he he'd he'll he's her here here's hers herself him himself
    his how how's i i'd i'll i'm i've if in into is isn't it it'll it's its itself just let's me more most much my
    myself no nor not of off on once only or other our ours ourselves out over own same she she'd she'll she's
    should shouldn't so some such than that that's the their theirs them themselves then there there's these they
    they'd they'll they're they've this those through to too under until up upon us very was wasn't we we'd we'll
    we're we've were weren't what what's when where which while who who's whom why will with won't would wouldn't
    you you'd you'll you're you've your yours yourself yourselves
    """.split()  # noqa: SIM905
)


ENGLISH = STOP_WORDS - {"a", "all", "also", "am", "an", "as", "by", "do", "he", "her", "i", "in", "is", "me", "no"}
ENGLISH -= {"on", "or", "so", "was", "will", "for", "at", "we", "over", "under", "had", "has"}
"""Less the words that are as common in other languages."""
MOST_FOREIGN = 0.4


def words(text: str) -> list[str]:
    """Lower-case words, with straight apostrophes."""
    return WORD.findall(text.lower().replace("’", "'"))


def content_words(text: str) -> list[str]:
    return [word for word in words(text) if word not in STOP_WORDS]


def is_english(texts: Iterable[str]) -> bool:
    """Unless a good part of the texts that are long enough to tell hold no English word."""
    judged = [text[:400] for text in texts if len(text.split()) >= 5 or len(UNSPACED_CHARACTER.findall(text)) >= 4]
    return sum(ENGLISH.isdisjoint(words(text)) for text in judged) <= MOST_FOREIGN * len(judged)
