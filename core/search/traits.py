"""What is noted of a passage when it is indexed, so that ranking need not read its text."""

import zlib
from datetime import UTC, datetime
from enum import IntFlag
from functools import lru_cache
from hashlib import blake2b

from likeness.core.language.en.questions import UNMARKED_QUESTION
from likeness.core.language.lists import word_list
from likeness.core.language.sentences import is_question
from likeness.core.language.tokens import TOKEN

UNDATED = -(10**12)
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
FIRST_PERSON = word_list("first-person")
TIME_WORDS = word_list("time-words")


class Trait(IntFlag):
    DOCUMENT = 1
    ASKS = 2
    ABOUT_SELF = 4
    TELLS_TIME = 16


def traits_of(folded: str, *, is_document: bool) -> int:
    """The sum of the `Trait`s, as plain numbers because this runs for every message."""
    words = set(TOKEN.findall(folded))
    return (
        is_document
        + 2 * (is_question(folded[-12:]) or UNMARKED_QUESTION.match(folded) is not None)
        + 4 * (not words.isdisjoint(FIRST_PERSON))
        + 16 * (not words.isdisjoint(TIME_WORDS))
    )


def seconds(timestamp: str | None) -> int:
    """The time as it is written, whatever its zone, so that dates in a query mean the dates on screen."""
    try:
        return int((datetime.fromisoformat((timestamp or "")[:19]).replace(tzinfo=UTC) - EPOCH).total_seconds())
    except ValueError:
        return UNDATED


@lru_cache(maxsize=4096)
def label_number(label: str) -> int:
    """Stands for a speaker, a conversation or a hall."""
    return zlib.crc32(label.encode(errors="replace"))


def digest(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest(), signed=True)
