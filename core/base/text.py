"""Text as it is shown."""

import re

Span = tuple[int, int]

CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Remove what a terminal would obey instead of show."""
    return CONTROL_CHARACTERS.sub("", text)


def one_line(text: str) -> str:
    return " ".join(text.split())


def shorten(text: str, width: int) -> str:
    """One line of at most `width` characters, cut between words where it can be."""
    text = one_line(text)
    return text if len(text) <= width else text[: width - 1].rsplit(" ", 1)[0] + "…"


def counted(number: int, noun: str, plural: str = "") -> str:
    """As in "1 flag" and "2,000 flags"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
