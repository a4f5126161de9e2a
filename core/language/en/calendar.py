"""The words for dates."""

from likeness.core.language.en.numbers import TENS, UNITS

MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()  # noqa: SIM905
SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}
NAMED_DAYS = {"day before yesterday": -2, "day after tomorrow": 2, "yesterday": -1, "last night": -1, "yday": -1}
NAMED_DAYS |= {"tomorrow": 1, "tmrw": 1, "tmr": 1}
AMOUNTS = {word: n for n, word in enumerate(UNITS) if n} | {"a": 1, "an": 1, "couple": 2, "few": 3, "several": 3}
AMOUNTS |= {
    f"{ten}{gap}{UNITS[n]}" if n else ten: 10 * tens + n
    for tens, ten in enumerate(TENS, 2)
    for n in range(10)
    for gap in " -"
}
