"""Whether rows that name no speaker are one person's, or some column of theirs tells several people apart."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise
from statistics import median

from likeness.core.language.lists import word_list
from likeness.core.readers.jsonfiles import Record
from likeness.core.readers.speech_signs import NICKNAME, is_field, is_person, is_written_as_name, share_spoken

ATTRIBUTES = word_list("post-attributes", "other")
NAMES_A_SIDE = re.compile(
    r"sender|speaker|author|writer|^(?:from|who|by)|(?:ed|en|sent)by|poster|owner|^(?:.*\.)?(?:user|member|actor|role)"
    r"(?:id|name|handle)?$|direction|^dir$|^side$|^handle$|^party$|outgoing|incoming|^(?:is)?(?:sent|send|out|mine|own|self|me)$"
    r"|byme$|box$|richtung|sentido|方向"
)
WAY = re.compile(r"in|out|(?:in|out)(?:box|bound|coming|going)|sent|received|me|them", re.IGNORECASE)
FLAG = re.compile(r"\W+|\w{1,2}|true|false|left|right", re.IGNORECASE)
MOST_VALUES = 300
MOST_COLUMNS = 500
QUICK_SECONDS = 300


@dataclass(frozen=True)
class Suspects:
    """Columns that `likely` say who wrote a row, and those that only `possibly` do."""

    likely: list[str]
    possibly: list[str]
    is_talk: bool
    is_exchange: bool
    """Both quick and full of questions, as one person's posts seldom are."""

    @property
    def has_side(self) -> bool:
        return any(map(_names_a_side, self.likely))


def leaves(record: Record, above: str = "") -> Iterator[tuple[str, str]]:
    """Each plain value under its path, as in `meta.from.id`."""
    for key, value in record.items():
        if isinstance(value, list) and len(value) == 1:
            value = value[0]
        if isinstance(value, dict):
            yield from leaves(value, f"{above}{key}.") if above.count(".") < 3 else ()
        elif value is not None and not isinstance(value, list):
            yield f"{above}{key}", str(value).strip()


def suspects(rows: Iterable[dict[str, str]], texts: Sequence[str], times: Sequence[str | None]) -> Suspects:
    """`rows` lack the columns of text and time. `texts` and `times` are those of the first rows."""
    columns: dict[str, Counter[str]] = defaultdict(Counter)
    changes: Counter[str] = Counter()
    total, above = 0, dict[str, str]()
    for row in rows:
        changes.update(name for name in above if name in columns and row.get(name) != above[name])
        total, above = total + 1, row
        for name, value in row.items():
            if value and (name in columns or len(columns) < MOST_COLUMNS):
                values = columns[name]
                if value[:80] in values or len(values) < MOST_VALUES:
                    values[value[:80]] += 1
    pauses = _pauses(times)
    is_talk = _reads_like_talk(texts, pauses)
    are_hours_apart = bool(pauses) and median(pauses) > 6 * 3600
    is_exchange = len(pauses) > 1 and median(pauses) <= QUICK_SECONDS and share_spoken(texts) >= 0.25
    found = Suspects([], [], is_talk, is_exchange)
    for name, values in columns.items():
        if len(values) + (values.total() < total and len(values) < MOST_VALUES) < 2:
            continue
        if _names_a_side(name) or _are_sides(values, is_talk=is_talk):
            found.likely.append(name)
        elif _may_be_speakers(name, values, total):
            alternates = len(values) == 2 and changes[name] >= max(2, total / 4)
            is_flag = all(FLAG.fullmatch(value) for value in values)
            are_names = all(map(_is_a_name, values)) or any(is_person(v) or NICKNAME.fullmatch(v) for v in values)
            is_likely = is_talk or are_names or (alternates and (is_flag or not are_hours_apart))
            (found.likely if is_likely else found.possibly).append(name)
    return found


def _names_a_side(column: str) -> bool:
    plain = re.sub(r"[^\w.]|_", "", column.casefold())
    is_about_a_post = re.search(r"reply|retweet|quote|mention|count|url|avatar|follow", plain)
    return not is_about_a_post and any(NAMES_A_SIDE.search(part) for part in (plain, *plain.split(".")))


def _are_sides(values: Counter[str], *, is_talk: bool) -> bool:
    """Whatever their column is called: `folder` may hold Inbox and Sent."""
    return len(values) > 1 and all(WAY.fullmatch(value) or (is_talk and is_person(value)) for value in values)


def _may_be_speakers(column: str, values: Counter[str], total: int) -> bool:
    """A few short values that come again, and that no custom explains."""
    if len(values) > max(2, total * 2 // 3) and not all(map(is_person, values)):
        return False
    if any(len(value) > 60 or value.count(" ") > 4 or "://" in value for value in values):
        return False
    words = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column).casefold())
    if any(_is_attribute(word) for word in words):
        return False
    if all(value.isdigit() for value in values) and len(values) == total > 2:
        return False
    return sum(_is_attribute(value.casefold()) or is_field(value) for value in values) * 2 <= len(values) or (
        {value.casefold() for value in values} <= {"yes", "no", "true", "false"}
    )


def _is_attribute(word: str) -> bool:
    return word in ATTRIBUTES or word.removesuffix("s") in ATTRIBUTES


def _is_a_name(value: str) -> bool:
    return value[0].isalpha() and is_written_as_name(value) and value.casefold() not in {"true", "false", "yes", "no"}


def reads_like_talk(texts: Sequence[str], times: Sequence[str | None]) -> bool:
    return _reads_like_talk(texts, _pauses(times))


def _pauses(times: Sequence[str | None]) -> list[float]:
    """In seconds. Between rows of one day that have no clock time, none is known."""
    moments = sorted(datetime.fromisoformat(time).replace(tzinfo=None) for time in times if time)
    has_clock = any(moment.hour or moment.minute for moment in moments)
    return [(b - a).total_seconds() for a, b in pairwise(moments) if has_clock or a != b]


def _reads_like_talk(texts: Sequence[str], pauses: Sequence[float]) -> bool:
    """Rows follow one another within minutes. Without times, questions have to tell."""
    spoken = share_spoken(texts)
    if not pauses:
        return spoken >= 0.15
    return sum(pause <= QUICK_SECONDS for pause in pauses) >= 0.3 * len(pauses) or spoken >= 0.4
