"""Whether a sentence denies, or speaks against, what it names. It knows English."""

import re

from likeness.core.language.lists import word_list
from likeness.core.language.terms import terms

NEGATION = re.compile(
    r"(?i)\b(?:not|never|no|nor|cannot|nobody|nothing|without|(?:do|did|does|ca|is|was|have)nt)\b|n['’]t\b"
)
AGAINST = re.compile(r"(?i)\b(?:hat(?:e|es|ed)|dislik\w+|detest\w*|loath\w+|stand)\b")
STANCE = terms(" ".join(word_list("stance")))


def is_negative(text: str) -> bool:
    return bool(NEGATION.search(text) or AGAINST.search(text))


def subject_terms(text: str) -> frozenset[str]:
    """Equal for "I love olives" and "I can't stand olives"."""
    return terms(text) - STANCE
