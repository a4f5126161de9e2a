"""The days and times that stand before a message: patterns to find them, and a calendar to read them."""

import re
from collections.abc import Iterable
from datetime import date
from functools import lru_cache

from likeness.core.language.en.calendar import MONTHS, WEEKDAYS
from likeness.core.readers.clocks import MARKS, time_of_day
from likeness.core.readers.options import DateOrder
from likeness.core.readers.spelled_dates import spelled_time
from likeness.core.readers.times import EASTERN_DATE, WrittenDay, choose_order, day_in_order, timestamp, written_day

GAP = rf"[ \u00a0\u202f{MARKS}]"
WORD = r"[^\s\d,.:;/()\[\]<>|-]{2,14}\.?"
MONTH = "(?:" + "|".join(f"{month[:3].title()}(?:{month[3:]})?" for month in MONTHS) + r"|Sept)\.?"
WEEKDAY = "(?:" + "|".join(f"{day[:3].title()}(?:{day[3:]})?" for day in WEEKDAYS) + r")\.?"
EASTERN_WEEKDAY = r"(?: ?[(（][^\d()（）\n]{1,9}[)）]| ?(?:星期|[周週]).| ?.(?:요일|曜日))"
ORDINAL = r"\d\d?(?:st|nd|rd|th)?"

NUMERIC_DAY = rf"\d{{1,4}}[{MARKS}]?[-/.] ?\d\d?[{MARKS}]?[-/.] ?\d{{1,4}}"
DAY = (
    rf"(?:{WEEKDAY},? )?(?:{NUMERIC_DAY}(?!\d)\.?(?: ?[гр]\.)?|\d{{4}} ?[年년] ?\d\d? ?[月월] ?\d\d? ?[日일]"
    rf"|{ORDINAL}\.? (?:de |of )?{WORD},? (?:de )?\d{{4}}|\d\d?-{WORD}-\d\d(?:\d\d)?|{WORD} {{1,2}}{ORDINAL},? \d{{4}})"
    rf"{EASTERN_WEEKDAY}?"
)
VAGUE_DAY = (
    rf"(?:Today|Yesterday|(?:{WEEKDAY},? )?(?:{MONTH} {{1,2}}{ORDINAL}|{ORDINAL} {MONTH}|\d\d?/\d\d?)|{WEEKDAY})"
)
"""With no year, so it ends a name but dates nothing."""

HALF_BEFORE = rf"(?:(?:上午|下午|凌晨|清晨|早上|中午|傍晚|晚上|午前|午後|오전|오후|[AP]M){GAP}?)?"
HALF_AFTER = rf"(?:{GAP}?(?:[AP]\.?{GAP}?M|[ap]\.?{GAP}?m)\b\.?| (?:Uhr|น\.))?"
SECONDS = r"(?:[:.]\d\d(?:[.,]\d{1,6})?)?(?!\d)"
CLOCK = rf"{HALF_BEFORE}\d\d?[:.]\d\d{SECONDS}{HALF_AFTER}"
BARE_CLOCK = rf"{HALF_BEFORE}\d{{1,3}}:\d\d{SECONDS}{HALF_AFTER}"
"""With no day beside it, 10.15 could as well be a price. It may count from the start of a recording."""
ANY_CLOCK = r"[^\d\]\[:,\n]{0,14}?\d\d?(?:[:.]| h )\d\d(?:[:.]\d\d)?[^\d\]\[:,\n]{0,14}?"
ZONE = r"(?:Z| (?:UTC|GMT)(?:[+-]\d\d?(?::\d\d)?)?| ?[+-]\d\d:?\d\d| (?:[ECMP][SD]T|CES?T))"
BETWEEN = rf"(?:T|_|[,،]?{GAP}{{1,3}}(?:(?:at|um|à|a las|às|-|@) )?)"
MOMENT = rf"{DAY}{BETWEEN}{CLOCK}{ZONE}?"
WHEN = rf"(?:{MOMENT}|{CLOCK},? {DAY}|(?:{VAGUE_DAY}{BETWEEN})?{BARE_CLOCK})"
ANY_MOMENT = rf"[{MARKS}]?(?:{DAY}{BETWEEN}{ANY_CLOCK}{ZONE}?|{ANY_CLOCK},? {DAY})"
"""With morning and evening in any language, which is safe only between brackets."""


@lru_cache(maxsize=256)
def parts(when: str) -> tuple[str, str, str]:
    """The day, the clock and the zone, each as written or empty."""
    when = when.strip(MARKS)
    if found := re.match(rf"({DAY}|{VAGUE_DAY})(?:{BETWEEN}(?=.*\d)|$)", when):
        day, clock = found[1], when[found.end() :]
    elif found := re.search(rf",? ({DAY})$", when):
        day, clock = found[1], when[: found.start()]
    else:
        day, clock = "", when
    zone = re.search(rf"{ZONE}$", clock)
    return (day, clock[: zone.start()], zone[0]) if zone else (day, clock, "")


class Calendar:
    """The days of one file, in the order in which they come. That order helps to tell day from month."""

    def __init__(self, spellings: Iterable[str], given: DateOrder | None, where: str) -> None:
        written = {spelling: written_day(re.sub(f"[{MARKS}]", "", spelling)) for spelling in spellings}
        numeric = {spelling: day for spelling, day in written.items() if day}
        order = choose_order(list(numeric.values()), _order_by_weekday(numeric) or given, where, in_sequence=True)
        dates = {spelling: day_in_order(day, order) if day else _worded(spelling) for spelling, day in written.items()}
        self.days = {spelling: day.isoformat() for spelling, day in dates.items() if day}

    def time(self, day: str, clock: str, zone: str = "") -> str | None:
        if day not in self.days or not clock:
            return self.days.get(day)
        if (time := time_of_day(clock)) is None:
            return None
        return timestamp(f"{self.days[day]}{time} {zone}") if zone else self.days[day] + time


def _order_by_weekday(days: dict[str, WrittenDay]) -> DateOrder | None:
    """`Wed, 3/4/2024` is a Wednesday in one order only."""
    names = [name[:3].title() for name in WEEKDAYS]
    told = [(day, names.index(spelling[:3])) for spelling, day in days.items() if spelling[:3] in names]
    orders: list[DateOrder] = ["dmy", "mdy"]
    fitting = [o for o in orders if all((d := day_in_order(day, o)) and d.weekday() == n for day, n in told)]
    return fitting[0] if len(fitting) == 1 else None


def _worded(spelling: str) -> date | None:
    """English and Eastern days are read without loading every language's months."""
    if found := EASTERN_DATE.search(spelling):
        return day_in_order((found[1], "-", found[2], found[3]), "ymd")
    spelling = re.sub(r"(?<=\D)-(\d\d)$", r" 20\1", spelling).replace("-", " ")
    if not re.search(r"\d{4}", spelling):
        return None
    spelling = re.sub(r" \d\d:\d\d:\d\d", "", spelling)
    day = (re.search(rf"\b{MONTH}(?!\w)", spelling) and timestamp(spelling)) or spelled_time(f"{spelling} 0:00")
    return date.fromisoformat(day[:10]) if day else None
