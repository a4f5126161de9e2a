"""What looks the same in every language: addresses, dates and times of day."""

import re

ADDRESS = re.compile(r"[\w.+-]@[\w-]+\.\w")
MAILBOX = re.compile(r"[<\[(] ?(?:mailto:)?[^\s<>@]{1,64}@[^\s<>@]{3,200} ?[<>\])]")
CLOCK = re.compile(r"(?<![\d./])\d\d?(?:[:：.h時时]| h )\d\d(?![./]?\d)")
DATE = re.compile(r"(?<!\d)(?:\d{4}(?!\d)|\d\d?([./-]) ?\d\d?\1 ?\d\d)")
INVISIBLE = re.compile("[\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
LONGEST_LINE = 400


def plain(line: str) -> str:
    """A line as the rules see it: with no marks of direction, and with spaces of one kind."""
    return " ".join(INVISIBLE.sub("", line).split())


def is_stamp(text: str) -> bool:
    """It gives a day and a time."""
    return bool(CLOCK.search(text) and DATE.search(text))
