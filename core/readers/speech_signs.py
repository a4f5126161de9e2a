"""What a label or a few words show by themselves: a person or a field, speech or a statement."""

import re
from collections.abc import Sequence

from likeness.core.language.lists import word_list

FIELDS = word_list("field-labels", "other")
ROLES = word_list("speaker-roles", "other")
GIVEN_NAMES = word_list("given-names")
SECOND_PERSON = word_list("second-person", "other")
QUESTION = re.compile(r"[?？؟](?!\w+=)|[吗嗎呢]\W*$")
HANDLE = re.compile(r"\+?\d[\d ()-]{6,}|\S+@\S+\.\w+|@\w[\w .'-]*")
ENDS_WITH_NUMBER = re.compile(r" \+?\d{7,15}$")
NICKNAME = re.compile(r"[a-z]+(?:_[a-z]+|\d+)")


def is_field(name: str) -> bool:
    words = re.findall(r"[^\W\d_]+(?:['-][^\W\d_]+)*", name.casefold())
    if not words or is_person(name):
        return False
    return any(word in FIELDS or word.removesuffix("s") in FIELDS for word in (words[0], words[-1]))


def is_role(name: str) -> bool:
    return re.sub(r"[\W\d_]+(?:[a-d])?$", "", name.casefold()) in ROLES


def is_person(name: str) -> bool:
    first, *rest = name.split() or [""]
    is_given = first.casefold() in GIVEN_NAMES and not any(word.islower() for word in rest)
    return is_given or is_role(name) or bool(HANDLE.fullmatch(name) or ENDS_WITH_NUMBER.search(name))


def is_written_as_name(name: str) -> bool:
    words = name.split()
    return 0 < len(words) < 5 and not (words[0].islower() or words[-1].islower())


def looks_like_a_speaker(name: str) -> bool:
    return is_written_as_name(name) or bool(NICKNAME.fullmatch(name) or HANDLE.fullmatch(name))


def is_spoken(words: str) -> bool:
    """They ask or address somebody."""
    opening = words[:400]
    return bool(QUESTION.search(opening)) or not SECOND_PERSON.isdisjoint(re.findall(r"[\w']+", opening.casefold()))


def share_spoken(texts: Sequence[str]) -> float:
    return sum(map(is_spoken, texts)) / max(1, len(texts))
