"""How an app lays out a chat in plain text, as data. docs/extending.md has an example."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, TypeAlias

from likeness.core.readers.clocks import MARKS
from likeness.core.readers.protocol import Skip
from likeness.core.readers.textchats import stamps

Line: TypeAlias = tuple[int, str]
"""Its number, and its text with the line end."""

PIECES = {
    "{when}": rf"(?P<when>{stamps.WHEN})",
    "{moment}": rf"(?P<when>{stamps.MOMENT})",
    "{any_moment}": rf"(?P<when>{stamps.ANY_MOMENT})",
    "{day}": rf"(?P<day>{stamps.DAY})",
    "{clock}": rf"(?P<when>{stamps.CLOCK})",
    "{name}": r"(?P<name>[^\t\n]{1,100}?)",
    "{title}": r"(?P<title>[^\n]{0,200}?)",
    "{end}": r"[ \t]{0,80}+$",
}


class Forward(NamedTuple):
    """Someone else's words, passed on."""

    text: str


Words: TypeAlias = str | Forward | Skip


def as_written(text: str) -> Iterator[Words]:
    yield text


@dataclass(frozen=True, kw_only=True, eq=False)
class Layout:
    """The strings are regular expressions, in which the keys of `PIECES` stand for theirs."""

    message: tuple[str, ...]
    """The ways in which a message starts, on one line or two. Its text runs from there to the next line of any kind."""
    opening: str = ""
    """The top of the file. Without it, the messages must show that the file is a chat."""
    sign: str = ""
    """A line that only this app writes, which a file without the opening must have."""
    file_name: str = ""
    """How the app's name for the file starts. It counts like the opening."""
    day: str = ""
    """A line that dates the messages below it."""
    chat: str = ""
    """A line that starts another chat in the same file."""
    aside: str = ""
    """A line that nobody said."""

    placeholders: str = ""
    deletions: str = ""
    notices: str = ""
    """Like the two before, a message's whole text, which the app wrote in the sender's place."""
    words: Callable[[str], Iterable[Words]] = as_written
    """Takes out of a message's text whatever else the app put there."""

    owner: tuple[str, ...] = ()
    """What the app calls its user."""
    system: tuple[str, ...] = ()
    """What the app calls itself."""
    always_marks_owner: bool = False
    """If one file has the owner, the speakers of a file beside it that does not are other people."""
    title_is_id: bool = False
    companion: str = ""
    """The folder of attachments. `{file}` is the chat's own name."""

    is_distinct: bool = False
    """Nothing but a chat has such lines, so a single one is enough."""
    is_spaced: bool = False
    """The app puts an empty line above each message."""
    is_loose: bool = False
    """Ordinary text can look like the start of a message, so each name has to be judged."""
    joined: Callable[[Iterable[Line]], Iterable[Line]] = iter
    """Makes one line of those that belong together whatever they look like."""
    fitted: Callable[["Layout", Iterable[str]], "Layout"] | None = None
    """Completes the layout from the lines of one file."""
    caution: str = ""


@cache
def pattern(template: str) -> re.Pattern[str]:
    """An empty template matches nothing."""
    for piece, expression in PIECES.items():
        template = template.replace(piece, expression)
    return re.compile(rf"[{MARKS}]{{0,3}}(?:{template})" if template else "(?!)", re.MULTILINE)
