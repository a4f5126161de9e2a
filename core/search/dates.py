"""The stretches of time that a question or an option names."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

from likeness.core.base.errors import BadInput
from likeness.core.base.text import Span
from likeness.core.language.dates import When, find_dates
from likeness.core.search.traits import seconds

DAY_SECONDS = 86_400
MOST_YEARS = 100
MONTHS_IN = {"month": 1, "season": 3, "year": 12}


@dataclass(frozen=True)
class Period:
    """From the first second of `first` up to the first second of `beyond`."""

    first: date
    beyond: date

    @property
    def seconds(self) -> tuple[int, int]:
        return seconds(self.first.isoformat()), seconds(self.beyond.isoformat())


def periods_in(text: str, years: range, today: date) -> tuple[list[Period], list[Span]]:
    """The periods named, and where. One that names no year is meant in each of `years`.

    Words such as "yesterday" get no span, since the message that is sought may hold them too.
    """
    periods: list[Period] = []
    spans: list[Span] = []
    for dated in find_dates(text, today, loose=True):
        named = list(_periods(dated.when, years[-MOST_YEARS:] if dated.lacks == "year" else None))
        if dated.lacks == "nothing" and (dated.when.precision, dated.when.day.month) == ("season", 12):
            named.append(Period(date(dated.when.day.year, 1, 1), date(dated.when.day.year, 3, 1)))
        periods += named
        if named and dated.lacks != "date":
            spans.append((dated.start, dated.end))
    return periods, spans


def parse_period(text: str) -> Period:
    """A year, a month or a day, as an option gives it."""
    if found := re.fullmatch(r"(\d{4})(?:-(\d\d?)(?:-(\d\d?))?)?", text.strip()):
        with suppress(ValueError, OverflowError):
            first = date(*(int(part or 1) for part in found.groups()))
            return _period(When(first, "day" if found[3] else "month" if found[2] else "year"))
    raise BadInput(f"{text[:40]!r} is not a date.", hint="Write it as 2024, 2024-03 or 2024-03-14.")


def _periods(when: When, years: range | None) -> Iterator[Period]:
    for year in [when.day.year] if years is None else years:
        with suppress(ValueError, OverflowError):
            yield _period(When(when.day.replace(year=year), when.precision))


def _period(when: When) -> Period:
    if when.precision not in MONTHS_IN:
        return Period(when.day, when.day + timedelta(7 if when.precision == "week" else 1))
    year, month = divmod(when.day.year * 12 + when.day.month - 1 + MONTHS_IN[when.precision], 12)
    return Period(when.day, date(year, month + 1, 1))
