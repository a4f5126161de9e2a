"""A claim is read long after its message, so its "yesterday" becomes the day that was meant."""

import re

from likeness.core.language.dates import When, day_of, find_dates, spoken_date

RELATIVE = re.compile(
    r"(?i)yesterday|last night|tomorrow|(?:last|next) (?:week|weekend|month|year|\w+day)"
    r"|(?!.*(?:few|couple|several|some)).+ ago"
)
HAS_PREPOSITION = re.compile(r"(?i)\b(?:since|from|for|until|till|of|by|during|before|after|on|in|than) $")
IS_NOT_A_TIME = re.compile(r"(?i)\b(?:the|a|his|her|their|better|brighter|over) $")
GOES_ON = re.compile(r"['’]s\b| (?:morning|afternoon|evening|night|is|was|will)\b")


def anchored(text: str, timestamp: str | None) -> str:
    """Quoted words stay as they were said, and so does a phrase whose grammar a date would spoil."""
    for dated in reversed(find_dates(text, day_of(timestamp))):
        before, phrase, after = text[: dated.start], text[dated.start : dated.end], text[dated.end :]
        before = re.sub(r"(?<= )just $", "", before)
        is_quoted = len(re.findall('["“”]', before)) % 2
        if is_quoted or not RELATIVE.fullmatch(phrase) or IS_NOT_A_TIME.search(before) or GOES_ON.match(after):
            continue
        if meant := _spoken(dated.when, phrase, bare=bool(HAS_PREPOSITION.search(before))):
            text = before + (meant[0].upper() + meant[1:] if phrase[0].isupper() else meant) + after
    return text


def _spoken(when: When, phrase: str, *, bare: bool) -> str:
    lead = {"day": "on ", "week": "in ", "month": "in ", "year": "in "}.get(when.precision)
    if lead is None:
        return ""
    stretch = "the week of " if when.precision == "week" else "the weekend of " if phrase.endswith("end") else ""
    return ("" if bare else lead) + stretch + spoken_date(when.iso)
