"""The line above a quote, as in "On 14 March 2024 at 09:00, Ben <ben@example.net> wrote:"."""

import re

from likeness.core.readers.mail.envelope import Envelope
from likeness.core.readers.mail.signs import ADDRESS, CLOCK, DATE, LONGEST_LINE, MAILBOX, is_stamp
from likeness.core.readers.mail.words import I_WROTE, WROTE

MOST_LINES = 3
NAME_WROTE = re.compile(rf"(?:[A-ZÀ-Þ][\w.'-]+ ){{1,4}}(?:{WROTE.pattern}) ?:")
ENDS_SENTENCE = re.compile(r"(?:[!?。！？:]|[^\W\d]{6}\.)$")
WHEN = re.compile(r"\d:\d\d|\d{4}|\d/\d")


def attribution_start(lines: list[str], end: int, envelope: Envelope) -> int | None:
    """The first line of the attribution that ends in this line, if one does."""
    if not lines[end].endswith((":", "：", ">")):
        return None
    start = end
    while start and end - start + 1 < MOST_LINES and _wraps(lines[start - 1], " ".join(lines[start : end + 1])):
        start -= 1
    is_marked = is_quote_next(lines, end)
    for first in range(start, end + 1):
        if is_attribution(" ".join(lines[first : end + 1]), envelope, is_marked=is_marked):
            return first
    return None


def is_quote_next(lines: list[str], end: int) -> bool:
    return next(filter(None, lines[end + 1 : end + 6]), "").startswith(">")


def is_attribution(text: str, envelope: Envelope, *, is_marked: bool) -> bool:
    """Where no `>` marks a quote, all the rest of the mail hangs on this, so it takes more to be sure."""
    if len(text) > LONGEST_LINE:
        return False
    wrote, mailbox, when = WROTE.search(text), MAILBOX.search(text), WHEN.search(text) or DATE.search(text)
    if text.endswith(">"):
        return bool(is_marked and mailbox and DATE.match(text))
    if is_marked:
        who = ADDRESS.search(text) or envelope.names_anyone(text)
        signs = sum(map(bool, (wrote, who, when)))
        return bool(signs >= 2 or mailbox or is_stamp(text) or NAME_WROTE.fullmatch(text))
    if wrote and not I_WROTE.search(text):
        return bool(is_stamp(text) or (when and ADDRESS.search(text)))
    clues = (mailbox, envelope.follows_a_mail, envelope.names_anyone(text))
    return is_stamp(text) and bool(ADDRESS.search(text)) and sum(map(bool, clues)) >= 2


def _wraps(above: str, rest: str) -> bool:
    """Whether the line above is the start of this one, and not the sender's last."""
    if not above or is_quoted(above) or len(above) > LONGEST_LINE or ENDS_SENTENCE.search(above):
        return False
    if above.endswith("<") or rest.startswith(("<", ">")):
        return True
    if is_stamp(rest) and WROTE.search(rest) and rest[0].isupper() and not WROTE.match(rest.lower()):
        return False
    return any(sign.search(above) and not sign.search(rest) for sign in (MAILBOX, DATE, CLOCK))


def is_quoted(line: str) -> bool:
    """A lone ">:" is the end of an address that was wrapped."""
    return line.startswith(">") and line != ">:"
