"""Times in every spelling, turned into ISO 8601: UTC where the zone is known, otherwise as written."""

import re
import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from itertools import pairwise

from likeness.core.readers.errors import AmbiguousDates
from likeness.core.readers.options import DateOrder

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
SPREADSHEET_EPOCH = datetime(1899, 12, 30)
NUMBER = re.compile(r"\d+(?:[.,]\d+)?(?:[eE]\+?\d+)?")
NUMERIC_DATE = re.compile(r"(\d{1,4})([-/.]) ?(\d{1,2})\2 ?(\d{1,4})(?!\d)\.?")
EASTERN_DATE = re.compile(r"(\d{4}) ?[年년] ?(\d{1,2}) ?[月월] ?(\d{1,2}) ?[日일]")
ZONE_HOURS = {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "CET": 1, "CEST": 2}
ORDERS: tuple[DateOrder, ...] = ("dmy", "mdy", "ymd")

WrittenDay = tuple[str, str, str, str]
"""The first field, the separator, and the other two fields."""


def iso(moment: datetime) -> str:
    return (moment.astimezone(UTC) if moment.tzinfo else moment).isoformat()


def from_epoch(number: float | Decimal) -> str | None:
    """Seconds, milliseconds, microseconds or nanoseconds, told apart by size."""
    with suppress(ArithmeticError, ValueError):
        seconds = Decimal(str(number))
        for _ in range(3):
            if abs(seconds) >= 10**11:
                seconds /= 1000
        return iso(EPOCH + timedelta(microseconds=int(seconds * 10**6))) if seconds else None
    return None


def timestamp(value: object) -> str | None:
    """Read a time whose spelling leaves no doubt about day and month."""
    if isinstance(value, int | float | Decimal) and not isinstance(value, bool):
        return from_epoch(value)
    if not isinstance(value, str) or not (text := " ".join(value.split())) or len(text) > 80:
        return None
    with suppress(ValueError, OverflowError):
        if len(text) <= 10 and "W" not in text and (len(text) == 8 or not text.isdigit()):
            with suppress(ValueError):
                return date.fromisoformat(text).isoformat()
        if NUMBER.fullmatch(text):
            return _from_number(text)
        return iso(datetime.fromisoformat(text))
    return _from_words(EASTERN_DATE.sub(r"\1-\2-\3 ", text))


def taken_as_utc(time: str | None) -> str | None:
    """For a service whose times are UTC, though a later version or a spreadsheet leaves the zone out."""
    return f"{time}+00:00" if time and "T" in time and not time.endswith("+00:00") else time


def _from_number(text: str) -> str | None:
    number = float(text.replace(",", "."))
    if 10_000 < number < 80_000:
        moment = SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
        return moment.date().isoformat() if text.isdigit() else iso(moment)
    if len(text) == 14 and text.startswith(("19", "20")):
        return iso(datetime.strptime(text, "%Y%m%d%H%M%S"))
    return from_epoch(Decimal(text.replace(",", "."))) if number >= 10**8 else None


def _from_words(text: str) -> str | None:
    """Parsing with two different defaults shows which parts the text really has."""
    from dateutil import parser

    if (day := written_day(text)) and len(day[0]) < 4:
        return None
    text = re.sub(r"(?:GMT|UTC) ?(?=[+-]\d)| \(.*\)$", "", text)  # dateutil reads GMT+2 as two hours behind.
    zones = {name: hours * 3600 for name, hours in ZONE_HOURS.items()}

    def zone(name: str | None, offset: int | None) -> int | None:
        return zones.get(name or "") if offset is None else offset

    try:
        with warnings.catch_warnings(action="ignore"):
            one, other = (parser.parse(text, default=datetime(n, n, n, n), tzinfos=zone) for n in (1, 3))
        if one.date() != other.date():
            return None
        return iso(one) if one.hour == other.hour else one.date().isoformat()
    except (ValueError, ArithmeticError):
        return None


def with_clock(day: str, clock: str) -> str:
    """Join two columns. A spreadsheet may have saved either as a number of days."""
    if re.fullmatch(r"0[.,]\d+", clock):
        clock = str(timedelta(seconds=round(float(clock.replace(",", ".")) * 86_400) % 86_400))
    day = (timestamp(day) or day) if NUMBER.fullmatch(day) else day
    return f"{re.sub(r'[ T]00:00(:00)?$', '', day)} {clock}"


def written_day(text: str) -> WrittenDay | None:
    found = NUMERIC_DATE.search(text)
    return (found[1], found[2], found[3], found[4]) if found else None


def day_in_order(day: WrittenDay, order: DateOrder) -> date | None:
    fields = dict(zip("ymd" if len(day[0]) == 4 else order, (day[0], day[2], day[3]), strict=True))
    year = int(fields["y"])
    if len(fields["y"]) == 2:
        year += 2000 if year < 69 else 1900
    elif 2500 < year < 2700:
        year -= 543  # Thai phones count in the Buddhist era.
    try:
        return date(year, int(fields["m"]), int(fields["d"])) if len(fields["y"]) in {2, 4} else None
    except ValueError:
        return None


def choose_order(days: Sequence[WrittenDay], given: DateOrder | None, where: str, *, in_sequence: bool) -> DateOrder:
    """Decide once for a whole file. Days that are `in_sequence` also tell by not running backwards."""
    readings = {order: [day_in_order(day, order) for day in days] for order in ORDERS}
    fewest = min(dates.count(None) for dates in readings.values())
    fitting = {order: [d for d in dates if d] for order, dates in readings.items() if dates.count(None) == fewest}
    if given in fitting:
        return given
    if len(fitting) > 1 and not _may_be_year_first(days):
        fitting.pop("ymd", None)
    if "dmy" in fitting and all(day[1] == "." for day in days):
        fitting.pop("mdy", None)  # No locale writes the month first with dots.
    if in_sequence:
        steps_back = {order: sum((a - b).days > 1 for a, b in pairwise(dates)) for order, dates in fitting.items()}
        fitting = {order: dates for order, dates in fitting.items() if not steps_back[order]} or fitting
    if len({tuple(dates) for dates in fitting.values()}) == 1:
        return next(iter(fitting))
    first, separator, *rest = next(day for day in days if len({day_in_order(day, order) for order in fitting}) > 1)
    raise AmbiguousDates(
        f"In {where}, day and month cannot be told apart in dates such as {separator.join([first, *rest])}.",
        hint=f"Say which comes first with --date-order {' or '.join(fitting)}.",
    )


def _may_be_year_first(days: Sequence[WrittenDay]) -> bool:
    """24/03/14 fits two orders, but of a chat's days the year is the field that changes least."""
    return len({day[0] for day in days}) < len({day[3] for day in days})


class WrittenTimes:
    """Reads times that people or spreadsheets wrote. `every_value` is only called if an order must be settled."""

    def __init__(
        self,
        where: str,
        given: DateOrder | None,
        every_value: Callable[[], Iterable[object]],
        in_sequence: bool = False,
    ) -> None:
        self._where, self._given, self._every_value, self._in_sequence = where, given, every_value, in_sequence
        self._order: DateOrder | None = None

    def read(self, value: object) -> str | None:
        if not isinstance(value, str) or not (day := written_day(value)):
            return timestamp(value)
        found = day_in_order(day, "ymd" if len(day[0]) == 4 else self._settled())
        if found is None:
            return None
        rest = NUMERIC_DATE.sub(" ", value, count=1).strip(" ,T").removesuffix("Uhr")
        rest = re.sub(r"^(\d\d?)[.h](\d\d)(?:\.(\d\d))?\b", lambda clock: ":".join(filter(None, clock.groups())), rest)
        return timestamp(f"{found} {rest}") or found.isoformat()

    def _settled(self) -> DateOrder:
        if self._order is None:
            days = dict.fromkeys(written_day(value) for value in self._every_value() if isinstance(value, str))
            doubtful = [day for day in days if day and len(day[0]) < 4]
            self._order = choose_order(doubtful, self._given, self._where, in_sequence=self._in_sequence)
        return self._order
