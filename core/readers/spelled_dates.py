"""Dates written out in any language, such as `mardi 14 mai 2024 à 18:20:31 UTC`.

The names come from dateparser's locale data. Its parser is not used: it takes milliseconds for each date.
"""

import re
import unicodedata
from dataclasses import dataclass
from datetime import date, datetime, timedelta, timezone
from functools import cache, lru_cache

from likeness.core.readers.times import iso

MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
LONGEST = 120
CLOCK = re.compile(
    r"(?<![\d.:])(\d\d?)(?:[:.](\d\d)(?:[:.](\d\d))?(?!\.?\d)"
    r"| ?(?:h|時|时|시|นาฬิกา|ໂມງ) ?(\d\d?) ?(?:min|分|분|นาที|ນາທີ) ?(\d\d?))"
)
ZONE = re.compile(r"(?:UTC|GMT)(?: ?([-+−])(\d\d?)(?::?(\d\d))?)?")
BUDDHIST_ERA = 543
PARTS_OF_DAY = {"am": ("am", "午夜", "凌晨", "清晨", "早上"), "pm": ("pm", "中午", "傍晚", "晚上")}
"""Any language may use the English marks. Traditional Chinese has finer ones, which dateparser lacks."""


@dataclass(frozen=True)
class _Reading:
    """What the words of a date mean in one language. `letters` counts those that the language explains."""

    month: int | None
    half: str | None
    letters: int


def spelled_time(text: str) -> str | None:
    """In UTC if the text names UTC or GMT, with or without an offset, and otherwise as written."""
    if len(text) > LONGEST:
        return None
    text = " ".join(text.split())
    zone = ZONE.search(text)
    text = ZONE.sub(" ", text)
    if not (clock := CLOCK.search(text)):
        return None
    before = text[: clock.start()].removesuffix(" am ")  # Welsh for "at".
    if not (found := _day(f"{before} {text[clock.end() :]}")):
        return None
    day, half = found
    hour, minute, second = int(clock[1]), int(clock[2] or clock[4]), int(clock[3] or clock[5] or 0)
    if half and hour <= 12:
        hour = hour % 12 + 12 * (half == "pm")
    try:
        return iso(datetime(day.year, day.month, day.day, hour, minute, second, tzinfo=zone and _offset(zone)))
    except (ValueError, OverflowError):
        return None


def _offset(zone: re.Match[str]) -> timezone:
    offset = timedelta(hours=int(zone[2] or 0), minutes=int(zone[3] or 0))
    return timezone(offset if zone[1] == "+" else -offset)


@lru_cache(maxsize=64)
def _day(text: str) -> tuple[date, str | None] | None:
    """The day, and "am" or "pm" if the text has such a mark."""
    numbers = re.findall(r"\d+", text)
    years, others = [int(n) for n in numbers if len(n) == 4], [int(n) for n in numbers if len(n) != 4]
    if len(years) != 1 or len(others) not in {1, 2}:
        return None
    year = years[0] - BUDDHIST_ERA * (years[0] > 2400)
    reading = _best_reading(_words(text), names_month=len(others) == 1)
    if len(others) == 1:
        month, day = reading.month or 0, others[0]
    elif len(numbers[0]) == 4:
        month, day = others
    elif re.search(r"\d ?[^\W\d]+ ?\d", text):  # "14 tháng 5". Without a word between them the order is in doubt.
        day, month = others
    else:
        return None
    try:
        return (date(year, month, day), reading.half) if year > 1900 else None  # Or it is of another calendar.
    except ValueError:
        return None


@lru_cache(maxsize=1024)
def _best_reading(words: str, *, names_month: bool) -> _Reading:
    """The weekday tells languages apart that share a month's name: listopad is October in Croatian, not in Czech."""
    readings = []
    for language in _languages():
        rest, meanings = f" {words} ", {}
        for name, kind, meaning in language:
            if name in rest and kind not in meanings:
                rest, meanings[kind] = rest.replace(name, "  ", 1), meaning
        month = MONTHS.index(meanings["month"]) + 1 if "month" in meanings else None
        if month or not names_month:
            readings.append(_Reading(month, meanings.get("half"), _letters(words) - _letters(rest)))
    return max(readings, key=lambda reading: reading.letters, default=_Reading(None, None, 0))


@cache
def _languages() -> list[list[tuple[str, str, str]]]:
    """For each language its names, longest first, each with its kind and its meaning in English."""
    from dateparser.languages.loader import default_loader

    languages = []
    for locale in default_loader.get_locales():
        names = {
            (_as_sought(name), kind, meaning)
            for kind, meanings in (("month", MONTHS), ("weekday", WEEKDAYS), ("half", ("am", "pm")))
            for meaning in meanings
            for name in (*locale.info.get(meaning, ()), *PARTS_OF_DAY.get(meaning, ()))
            if _words(name) and not re.search(r"\d", name)
        }
        languages.append(sorted(names, key=lambda known: (-_letters(known[0]), known)))
    return languages


def _as_sought(name: str) -> str:
    """A whole word, unless its script puts no spaces between words. A long one may have a case ending."""
    words = _words(name)
    is_unspaced = unicodedata.east_asian_width(words[:1] or " ") == "W" or "\u0e00" <= words[:1] <= "\u109f"
    return words if is_unspaced else f" {words}" + " " * (len(words) < 5)


def _words(text: str) -> str:
    text = re.sub(r"\b([ap])\. ?m\b", r"\1m", unicodedata.normalize("NFC", text).casefold()).replace(".", "")
    return " ".join("".join(c if unicodedata.category(c)[0] in "LM" else " " for c in text).split())


def _letters(words: str) -> int:
    return len(words) - words.count(" ")
