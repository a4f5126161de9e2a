"""Dates as people say them: "last Friday", "two years ago", "in 1723". Each is read against the day it was said."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from likeness.core.base.errors import BadInput
from likeness.core.language.en import calendar
from likeness.core.language.en.calendar import AMOUNTS, NAMED_DAYS, SEASONS
from likeness.core.language.other.calendar import (
    CALENDARS,
    GERMAN_AMOUNTS,
    GERMAN_DAYS,
    GERMAN_STEPS,
    GERMAN_UNITS,
    HAN_MONTHS,
    HAN_YEARS,
    Calendar,
)

Precision = Literal["day", "week", "month", "season", "year", "told"]
"""`told` means that no date was given: the day is that of the message."""
Lack = Literal["nothing", "year", "date"]

MONTHS, WEEKDAYS = calendar.MONTHS, calendar.WEEKDAYS
MONTH_NUMBERS = {
    name: number
    for months in (HAN_MONTHS, *(language.months.split() for language in CALENDARS.values()))
    for number, spellings in enumerate(months, 1)
    for name in spellings.split("/")
}
SINCE = frozenset(["since", *(word for language in CALENDARS.values() for word in language.since.split())])

MONTH = "|".join([*MONTHS, r"(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\b\.?"])
WEEKDAY = "|".join([*WEEKDAYS, "mon|tues?|weds?|thur?s?|fri|sat|sun"])
SEASON = "|".join(SEASONS)
YEAR = r"(?:1[5-9]|20)\d\d"
DAY = r"(?:[12]\d|3[01]|0?[1-9])"
ORDINAL = r"(?:st|nd|rd|th|d)"
AMOUNT = rf"(?:a )?(?P<amount>\d{{1,3}}|{'|'.join(AMOUNTS)})(?: of)?"
UNIT = r"(?P<unit>day|week|wk|fortnight|month|year|yr|decade)s?"
NOT_A_YEAR = r"(?![.,]?\d| ?(?:[%€$£]|(?:pounds|dollars|euros?|km|words|miles|steps|people|men|pieces|hours)\b))"
AND_YEAR = rf"(?:,\s*|\s+)(?:of )?(?P<year>{YEAR})"
OTHER_DAY = rf"(?:(?P<day>{DAY})(?:\.|er|º)? (?:de )?)?"
OTHER_MONTH = "|".join(name for name in MONTH_NUMBERS if name not in HAN_MONTHS)
HAN_MONTH = rf"(?P<month>1[0-2]|0?[1-9]|{'|'.join(HAN_MONTHS)}) ?月(?: ?(?P<day>{DAY}) ?[日号號])?"


@dataclass(frozen=True, slots=True, order=True)
class When:
    """`day` is the first day of the stretch that is meant."""

    day: date
    precision: Precision

    @property
    def iso(self) -> str:
        """As much of the date as is known: `1723`, `2024-03` or `2024-03-14`."""
        return self.day.isoformat()[: {"year": 4, "season": 7, "month": 7}.get(self.precision, 10)]

    def __str__(self) -> str:
        if self.precision == "season":
            name = next((name for name, month in SEASONS.items() if month == self.day.month), "around")
            return f"{name} {self.day.year}"
        if self.precision == "month":
            return f"{MONTHS[self.day.month - 1].title()} {self.day.year}"
        return {"week": "week of ", "told": "told "}.get(self.precision, "") + self.iso


@dataclass(frozen=True, slots=True)
class Dated:
    """A phrase of a text, and the time it names. `lacks` is what had to be taken from the day it was said."""

    when: When
    start: int
    end: int
    lacks: Lack


def day_of(timestamp: str | None) -> date | None:
    """None for a message that is undated, or whose time was never parsed."""
    try:
        return date.fromisoformat((timestamp or "")[:10])
    except ValueError:
        return None


def resolve(text: str, timestamp: str | None, *, future: bool = False) -> When | None:
    """The first date in the text. With `future`, "on Friday" and "in June" are the coming ones."""
    found = find_dates(text, day_of(timestamp), future=future)
    return found[0].when if found else None


def find_dates(text: str, said: date | None, *, future: bool = False, loose: bool = False) -> list[Dated]:
    """In the order of the text. Without `said`, only dates that name their year are found.

    With `loose`, as in a search, whatever may be a date is one: a bare year, or "7 may".
    """
    found: list[Dated] = []
    forms = (YEAR_AND_MONTH if loose else []) + ABSOLUTE + (RELATIVE + (LOOSE if loose else []) if said else [])
    for match, read in _phrases(text, forms):
        if all(match.end() <= other.start or other.end <= match.start() for other in found):
            is_yearless = read is _in_nearest_year and "month" in match.groupdict()
            try:
                when = read(match, said or date.min, future)
                lacks: Lack = "nothing" if read is _full_date else "year" if is_yearless else "date"
                found.append(Dated(when, *match.span(), lacks))
            except (ValueError, OverflowError):
                continue  # The 31st of February, or a time before the calendar.
    return sorted(found, key=lambda dated: dated.start)


def checked_date(typed: str) -> str:
    """A year, month or day that the user typed, in ISO form."""
    if not (iso := iso_or_none(typed)):
        raise BadInput("That is not a date.", hint="Write it as 2024, 2024-03 or 2024-03-14.")
    return iso


def iso_or_none(text: str) -> str | None:
    text = text.strip()
    return text if re.fullmatch(r"\d{4}(-\d\d){0,2}", text, re.ASCII) and day_of(f"{text}-01-01") else None


Reader = Callable[[re.Match[str], date, bool], When]
Form = tuple[re.Pattern[str], re.Pattern[str], Reader]


def _phrases(text: str, forms: list[Form]) -> Iterator[tuple[re.Match[str], Reader]]:
    lowered = text.lower()
    for needle, pattern, read in forms:
        if needle.search(lowered):
            yield from ((match, read) for match in pattern.finditer(text))


def _month_number(name: str) -> int:
    if name.isdigit():
        return int(name)
    return MONTH_NUMBERS.get(name.lower()) or [month[:3] for month in MONTHS].index(name[:3].lower()) + 1


def _full_date(match: re.Match[str], _said: date, _future: bool) -> When:
    return _in_year(int(match["year"]), match.groupdict())


def _in_named_year(match: re.Match[str], said: date, _future: bool) -> When:
    return _in_year(said.year + HAN_YEARS[match["name"]], match.groupdict())


def _in_year(year: int, parts: dict[str, str]) -> When:
    month = parts.get("month")
    if season := parts.get("season"):
        return When(date(year, SEASONS[season.lower()], 1), "season")
    if not month:
        return When(date(year, 1, 1), "year")
    return When(date(year, _month_number(month), int(parts.get("day") or 1)), "day" if parts.get("day") else "month")


def _shifted(said: date, unit: str, steps: int) -> When:
    if unit == "day":
        return When(said + timedelta(days=steps), "day")
    if unit in ("week", "wk", "fortnight"):
        return When(said + timedelta(weeks=steps * (2 if unit == "fortnight" else 1), days=-said.weekday()), "week")
    if unit == "month":
        year, month = divmod(said.year * 12 + said.month - 1 + steps, 12)
        return When(date(year, month + 1, 1), "month")
    return When(date(said.year + steps * (10 if unit == "decade" else 1), 1, 1), "year")


def _counted(match: re.Match[str], said: date, future: bool) -> When:
    word = match["amount"].lower()
    ahead = match[0][:3].lower() == "in "
    if ahead and not future:
        raise ValueError  # "I read it in two days" tells how long, not when.
    when = _shifted(said, match["unit"].lower(), (AMOUNTS.get(word) or int(word)) * (1 if ahead else -1))
    return _shifted(when.day, "week", 0) if word in ("few", "several") and when.precision == "day" else when


def _named_day(match: re.Match[str], said: date, _future: bool) -> When:
    if match[0].lower() == "the other day":
        return _shifted(said - timedelta(days=3), "week", 0)
    return _shifted(said, "day", NAMED_DAYS.get(match[0].lower(), 0))


def _next_unit(match: re.Match[str], said: date, _future: bool) -> When:
    return _shifted(said, match["unit"].lower(), {"last": -1, "next": 1}.get(match["which"].lower(), 0))


def _german_day(match: re.Match[str], said: date, _future: bool) -> When:
    return _shifted(said, "day", GERMAN_DAYS[match["name"].lower()])


def _german_unit(match: re.Match[str], said: date, _future: bool) -> When:
    """ "Letzte Woche", or "vor drei Tagen"."""
    word = match["steps"].lower()
    steps = GERMAN_STEPS[word] if word in GERMAN_STEPS else -(GERMAN_AMOUNTS.get(word) or int(word))
    return _shifted(said, GERMAN_UNITS[match["unit"].lower()], steps)


def _is_ahead(match: re.Match[str], future: bool) -> bool:
    which = (match.groupdict().get("which") or "").lower()
    return which == "next" or (future and which not in ("last", "this past") and which not in SINCE)


def _weekday(match: re.Match[str], said: date, future: bool) -> When:
    name = match["name"].lower()
    number = 5 if name == "weekend" else [day[:3] for day in WEEKDAYS].index(name[:3])
    if _is_ahead(match, future):
        return _shifted(said, "day", (number - said.weekday()) % 7 or 7 * (match["which"].lower() == "next"))
    back = (said.weekday() - number) % 7
    still_in_it = back == 0 or (name == "weekend" and back == 1)
    return _shifted(said, "day", -back - 7 * (still_in_it and match["which"].lower() == "last"))


def _in_nearest_year(match: re.Match[str], said: date, future: bool) -> When:
    parts = match.groupdict()
    which, season = (parts.get("which") or "").lower(), parts.get("season")
    month = SEASONS[season.lower()] if season else _month_number(parts["month"])
    precision: Precision = "season" if season else "day" if parts.get("day") else "month"
    day, now = int(parts.get("day") or 1), (said.year * 12 + said.month, said.day if parts.get("day") else 1)
    months = 3 if season else 1
    starts = [(year * 12 + month, day) for year in range(said.year - 2, said.year + 2)]
    if _is_ahead(match, future):
        chosen = min(s for s in starts if (s > now if which == "next" else (s[0] + months - 1, s[1]) >= now))
    else:
        chosen = max(s for s in starts if (s[0] + months <= now[0] if which == "last" else s <= now))
    return When(date((chosen[0] - 1) // 12, month, day), precision)


def _forms(*rows: tuple[str, str, Reader]) -> list[Form]:
    """Each form has a needle that is much quicker to look for than the form itself."""
    return [
        (re.compile(needle), re.compile(rf"(?<![\wà-ÿ])(?:{form})(?![\wà-ÿ])", re.I | re.A), read)
        for needle, form, read in rows
    ]


def _any_of(*lists: str) -> str:
    return "|".join(dict.fromkeys(" ".join(lists).replace("/", " ").split()))


def _led_month(language: Calendar) -> tuple[str, str, Reader]:
    """Each language apart, so that neither "a Mars bar" nor "in mayo" is a date."""
    months, leads = _any_of(language.months), _any_of(language.since, language.before_month)
    return months, rf"(?P<which>{leads}) {OTHER_DAY}(?P<month>{months})", _in_nearest_year


OTHER_YEAR_LEAD = _any_of(*(f"{language.since} {language.before_year}" for language in CALENDARS.values()))
YEAR_AND_MONTH = _forms((r"\d-\d", rf"(?P<year>{YEAR})-(?P<month>\d\d)(?!-\d)", _full_date))
ABSOLUTE = _forms(
    (r"\d-\d", rf"(?P<year>{YEAR})-(?P<month>\d\d)-(?P<day>\d\d)", _full_date),
    (r"\d{4}", rf"(?P<day>{DAY})(?:{ORDINAL}|\.)? (?:of )?(?P<month>{MONTH}){AND_YEAR}", _full_date),
    (r"\d{4}", rf"(?P<month>{MONTH}) (?:the )?(?P<day>{DAY}){ORDINAL}?{AND_YEAR}", _full_date),
    (r"\d{4}", rf"(?P<month>{MONTH}){AND_YEAR}", _full_date),
    (r"\d{4}", rf"(?P<season>{SEASON}){AND_YEAR}", _full_date),
    (r"\d{4}", rf"{OTHER_DAY}(?P<month>{OTHER_MONTH}) (?:del? )?(?P<year>{YEAR})", _full_date),
    ("年", rf"(?P<year>{YEAR}) ?年(?!代)(?:[的の ]?{HAN_MONTH})?", _full_date),
    (
        r"\d{4}",
        rf"(?:in|since|about|around|year|until|till|during|from|(?:end|start|beginning) of|early|late"
        rf"|{OTHER_YEAR_LEAD}) "
        rf"(?P<year>{YEAR}){NOT_A_YEAR}",
        _full_date,
    ),
)
RELATIVE = _forms(
    (r"\d", rf"(?P<day>{DAY}){ORDINAL}? (?:of )?(?!may\b(?! ?[.,!]|$))(?P<month>{MONTH})", _in_nearest_year),
    (r"\d", rf"(?P<day>{DAY}){ORDINAL} (?:of )?(?P<month>may)", _in_nearest_year),
    (r"\d", rf"(?P<month>{MONTH}) (?:the )?(?P<day>{DAY}){ORDINAL}?", _in_nearest_year),
    (" ago| back", rf"{AMOUNT} {UNIT} (?:ago|back)", _counted),
    (
        "day|night|nite|tomorrow|tmr|morning|afternoon|evening",
        rf"{'|'.join(NAMED_DAYS)}|today|tonight|tonite|this (?:morning|afternoon|evening)|the other day",
        _named_day,
    ),
    (
        "last |next |this ",
        r"(?<!the )(?<!my )(?P<which>last|next|this past|this) (?P<unit>week|month|year)",
        _next_unit,
    ),
    (
        "last |next |this |day|weekend",
        rf"(?<!the )(?P<which>last|next|this past|this|on|since|over the|at the) (?P<name>weekend|{WEEKDAY})",
        _weekday,
    ),
    (
        "spring|summer|autumn|fall|winter",
        rf"(?<!the )(?P<which>last|next|this past|this) (?P<season>{SEASON})",
        _in_nearest_year,
    ),
    (
        " (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)",
        rf"(?P<which>last|next|this past|this(?! may)|in|since) (?:early |late |mid-?)?(?P<month>{MONTH})",
        _in_nearest_year,
    ),
    ("day|week|month|year", rf"in {AMOUNT} {UNIT}", _counted),
    (
        "heut|gestern|morgen",  # "Morgen" alone is also the morning, and a greeting.
        r"(?P<name>heute?|gestern|vorgestern|übermorgen)(?: (?:früh|morgen|mittag|abend|nacht))?",
        _german_day,
    ),
    (
        "woche|monat|jahr",
        rf"(?<!die )(?<!das )(?<!der )(?P<steps>{'|'.join(GERMAN_STEPS)})e[nrs]? (?P<unit>woche|monat|jahr)",
        _german_unit,
    ),
    (
        "vor ",
        rf"vor (?P<steps>\d{{1,3}}|{'|'.join(GERMAN_AMOUNTS)}) (?P<unit>{'|'.join(GERMAN_UNITS)})(?:en|n)?",
        _german_unit,
    ),
    *map(_led_month, CALENDARS.values()),
    ("年", rf"(?P<name>{'|'.join(HAN_YEARS)})(?:[的の ]?{HAN_MONTH})?", _in_named_year),
    ("月", HAN_MONTH, _in_nearest_year),
)
LOOSE = _forms(
    (r"\d", rf"(?P<day>{DAY}) (?:of )?(?P<month>may)", _in_nearest_year),
    ("[a-z]", rf"(?:of|during|until|early|late|mid|this)[ -](?P<month>{MONTH})", _in_nearest_year),
    (r"\d{4}", rf"(?P<year>{YEAR})", _full_date),
)


def spoken_date(iso: str | None) -> str:
    """As precise as it is given: "7 May 2023", "May 2023" or "2023". Empty for what is no date."""
    found = re.match(r"(\d{4})(?:-(0[1-9]|1[0-2])(?:-(\d\d))?)?", iso or "")
    year, month, day = found.groups() if found else ("", "", "")
    return " ".join(filter(None, [day and day.lstrip("0"), month and MONTHS[int(month) - 1].title(), year]))


def days_between(earlier: str | None, later: str | None) -> int | None:
    """A year or a month counts from its first day. None if either is unknown."""
    first, second = (day_of(f"{(iso or '')[:10]}-01-01") for iso in (earlier, later))
    return (second - first).days if first and second else None
