"""The user's regular expressions, under a time limit. One such as `(a+)+$` would run for ever on some texts.

`re` cannot be stopped from another thread, and Windows has no alarm signal. The `regex` package watches the clock
itself.
"""

import math
import re
import time

from likeness.core.base.errors import BadInput
from likeness.core.base.text import Span

SECONDS_IN_HAND = 2.0
SECONDS_FOR_A_TEXT = 0.002
SECONDS_FOR_A_CHARACTER = 0.00002
SECONDS_FOR_A_TRIAL = 0.25
TRIAL_LENGTH = 1_000
MOST_REPEATS = 10_000
COUNT = re.compile(r"(\)?)\{(\d+)")
SIMPLER = "Avoid a repeat inside a repeat, as in (a+)+, and choices that overlap, as in (a|aa)+."


class SlowPattern(BadInput):
    """The text was not checked, so the work that needed it stops."""

    def __init__(self, pattern: str) -> None:
        super().__init__(
            f'Your pattern "{pattern}" takes too long on some text, so Likeness stopped and let none of that through.',
            hint=f'Remove it with `likeness pii rule --remove "{pattern}"`, and add a simpler one.',
        )
        self.pattern = pattern


class OwnPattern:
    """Each text earns it a little time, so one that is slow on every message is stopped too."""

    def __init__(self, source: str) -> None:
        import regex

        if _repeats(source) > MOST_REPEATS:  # They are spelt out in memory.
            raise SlowPattern(source)
        self._source = source
        self._compiled = regex.compile(source, regex.IGNORECASE | regex.VERSION0)
        self._in_hand = SECONDS_IN_HAND

    def spans(self, text: str) -> list[Span]:
        allowed = self._in_hand + SECONDS_FOR_A_TEXT + SECONDS_FOR_A_CHARACTER * len(text)
        started = time.thread_time()
        found = self.spans_within(text, allowed)
        self._in_hand = min(SECONDS_IN_HAND, max(0, allowed - (time.thread_time() - started)))
        return found

    def spans_within(self, text: str, seconds: float) -> list[Span]:
        """The library's clock also counts what other threads do, so its verdict is checked against this thread's."""
        limit = seconds
        while True:
            started = time.thread_time()
            try:
                matches = self._compiled.finditer(text, timeout=limit, concurrent=True)
                return [match.span() for match in matches if match[0].strip()]
            except TimeoutError:
                if time.thread_time() - started >= seconds / 2:
                    raise SlowPattern(self._source) from None
                limit *= 2


def check_pattern(source: str) -> None:
    """Refuse what is no pattern, matches everywhere, or is slow on long runs of its own characters."""
    import regex

    try:
        re.compile(source)
        pattern = OwnPattern(source)
        for text in _trials(source):
            pattern.spans_within(text, SECONDS_FOR_A_TRIAL)
    except (re.error, regex.error, OverflowError, RecursionError) as error:
        raise BadInput(f"That is not a regular expression: {error}.", hint="Add it as a word instead.") from None
    except SlowPattern:
        raise BadInput("That pattern would take too long on some texts, so it was not added.", hint=SIMPLER) from None
    if regex.fullmatch(source, ""):
        raise BadInput("That pattern matches an empty text.", hint="Use + in place of *.")


def _repeats(source: str) -> int:
    """At most, since groups side by side are taken to be one inside the other."""
    counts = [(bool(after_group), max(1, int(count))) for after_group, count in COUNT.findall(source)]
    longest = max((count for of_group, count in counts if not of_group), default=1)
    return longest * math.prod(count for of_group, count in counts if of_group)


def _trials(source: str) -> list[str]:
    """A search takes longest where it nearly matches."""
    literal = re.sub(r"\\[A-Za-z]|\{[\d,]*\}|[\\()\[\]|?*+^$]", "", source)
    units = {*"a1 ", "a ", "1 ", *literal, *re.findall(r"\w{2,8}", literal)}
    return [f"{unit * (TRIAL_LENGTH // len(unit))}\0{literal}\0" for unit in sorted(units)]
