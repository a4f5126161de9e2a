"""How the persona types, so that an answer which was cut or written for them looks like one of theirs."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from likeness.core.base.text import one_line
from likeness.core.language.words import words

FEWEST_MESSAGES = 30
"""Fewer show no habit."""
OPENING = re.compile(r"(?:^|(?<=[.!?] ))[^\W\d_]+")


@dataclass(frozen=True)
class TypingStyle:
    has_capitals: bool = True
    has_full_stop: bool = True

    def typed(self, text: str, names: Iterable[str] = ()) -> str:
        """`names` keep their capitals: in lower case, one that is also a word would get no pseudonym."""
        text = one_line(text).rstrip(",;:–—- ")
        if self.has_capitals:
            text = text[:1].upper() + text[1:]
        else:
            kept = {word for name in names for word in words(name)}
            text = OPENING.sub(lambda w: w[0].lower() if w[0].istitle() and w[0].lower() not in kept else w[0], text)
            text = re.sub(r"\bI\b", "i", text)
        if self.has_full_stop:
            return text + "." * (text[-1:].isalnum() and text[-1] < "\u2e80")
        return re.sub(r"(?<!\.)\.$", "", text)


def style_of(messages: Sequence[str]) -> TypingStyle:
    """What most of them do."""
    if len(messages) < FEWEST_MESSAGES:
        return TypingStyle()
    capitals, small = (sum(map(has, (text[:1] for text in messages))) for has in (str.isupper, str.islower))
    stops, bare = sum(text.endswith(".") for text in messages), sum(text[-1:].isalnum() for text in messages)
    return TypingStyle(capitals >= small, stops >= bare)
