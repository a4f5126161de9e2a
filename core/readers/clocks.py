"""The time of day as phones write it, in any locale."""

import re
from functools import lru_cache

MORNING = (
    "am|vorm|fm|f|ap|de|dop|öö|ص|قبلازظهر|πμ"
    "|上午|凌晨|清晨|早上|午前|오전|sa|pg|पूर्वाह्न|morgens|vormittags|damanhã|damadrugada"
)
EVENING = (
    "pm|nachm|em|e|ip|du|odp|ös|م|بعدازظهر|μμ"
    "|下午|中午|傍晚|晚上|午後|오후|ch|ptg|अपराह्न|mittags|nachmittags|abends|datarde|danoite"
)
ALL_DAY = ("", "h", "klo", "kl", "uhr", "às", "à", "ч", "น", "hs", "hrs")
MARKS = "\u200e\u200f\u061c\ufeff\u202a\u202b\u202c"
"""Of the direction of writing. They do not show."""


@lru_cache(maxsize=100_000)
def time_of_day(clock: str) -> str | None:
    """`6:40pm`, `下午6:40` and `18.40` are all `T18:40:00`."""
    if not clock:
        return None
    hour, minute, second = (*map(int, re.findall(r"\d+", clock)), 0)[:3]
    half = re.sub(rf"[\d\s:.?{MARKS}]", "", clock).lower()
    if half in EVENING.split("|"):
        hour = hour % 12 + 12
    elif half in MORNING.split("|"):
        hour %= 12
    elif half not in ALL_DAY and hour <= 12:
        return None  # Morning or evening, in a word that is not known here.
    return f"T{hour:02}:{minute:02}:{second:02}" if hour < 24 and minute < 60 and second < 60 else None
