"""Put lines in order under their headings, date them, and split a page that has grown too long."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from likeness.core.language.terms import length_in_words
from likeness.core.privacy.cleared import ClearedMessage
from likeness.core.wiki.build.lines import IMPRESSIONS, UNDATED, VOICE_SECTIONS, WEEK, spoken_date
from likeness.core.wiki.build.topics import OTHER_TOPIC, TOPICS
from likeness.core.wiki.layout import PERSONA
from likeness.core.wiki.proposals import PageSpec, Proposal

LONGEST_PAGE = 1_200
"""In words, without the footnotes."""

FIRST_TOPICS = ("Roots", "Home", "Work", "Learning", "Family", "Love", "Friends", "Deciding")
HEADINGS = list(dict.fromkeys([*FIRST_TOPICS, *TOPICS, *VOICE_SECTIONS.values(), IMPRESSIONS, UNDATED]))
UNTOPICAL_SHARE = 0.8
"""Where so many lines have no topic, as in a language other than English, years make better headings."""

MARKS_ON_A_LINE = 4
BUSY_YEAR = 20


def lay_out(
    lines: Iterable[Proposal], messages: Mapping[str, ClearedMessage], persona: str
) -> tuple[list[Proposal], list[PageSpec]]:
    """The first part of a page keeps its name. The others are `identity-2`, `identity-3` and so on."""
    by_home: dict[str, list[Proposal]] = defaultdict(list)
    for line in lines:
        by_home[line.page].append(line)
    placed: list[Proposal] = []
    specs: list[PageSpec] = []
    for home, page in PERSONA.core_pages.items():
        parts = _split([_dated(line) for line in _in_order(home, by_home[home], messages)])
        names = [home, *(f"{home}-{number}" for number in range(2, len(parts) + 1))]
        for number, (name, part) in enumerate(zip(names, parts, strict=False), 1):
            placed += [replace(line, page=name) for line in part]
            title, scope = f"{page.title}, part {number}", page.scope.format(name=persona)
            others = names[1:] if number == 1 else [home, *names[number : number + 1]]
            specs.append(PageSpec(name=name, title=title, scope=scope, candidate=False, see_also=others))
    return placed, specs


def _in_order(home: str, lines: list[Proposal], messages: Mapping[str, ClearedMessage]) -> list[Proposal]:
    if home == "relationships":
        sections = list(dict.fromkeys(line.section for line in lines))
        return sorted(lines, key=lambda line: sections.index(line.section))
    if home == "voice":
        return sorted(lines, key=lambda line: _rank(line.section))
    lines = sorted(lines, key=lambda line: _moment(line, messages))
    if home == "timeline":
        lines = _by_month_where_busy(lines)
        sections = list(dict.fromkeys(line.section for line in lines))
        return sorted(lines, key=lambda line: (line.section == UNDATED, sections.index(line.section)))
    if sum(line.section == OTHER_TOPIC for line in lines) > UNTOPICAL_SHARE * len(lines):
        return [replace(line, section=line.extras["date"][:4]) for line in lines]
    return sorted(lines, key=lambda line: _rank(line.section))


def _by_month_where_busy(lines: list[Proposal]) -> list[Proposal]:
    a_year = Counter(line.section for line in lines if line.section == line.extras["date"][:4])
    return [
        replace(line, section=spoken_date(line.extras["date"][:7])) if a_year[line.section] > BUSY_YEAR else line
        for line in lines
    ]


def _rank(section: str) -> int:
    return HEADINGS.index(section) if section in HEADINGS else len(HEADINGS)


def _moment(line: Proposal, messages: Mapping[str, ClearedMessage]) -> tuple[str, str, int, int]:
    """An undated document keeps the order in which it tells things."""
    citation = line.citations[0]
    message = messages[citation.id]
    date = line.extras["date"] if message.timestamp or not message.title else ""
    return date, message.timestamp or "", message.seq, message.content.find(citation.quote)


def _dated(line: Proposal) -> Proposal:
    """A quote on the timeline follows its date. Any other line is followed by it."""
    date = line.extras["date"]
    if line.page == "timeline":
        when = f"Week of {spoken_date(date)}" if WEEK in line.extras else spoken_date(date)
        return replace(line, note=when.replace("Week", "week")) if line.text else replace(line, text=when)
    return line if line.key else replace(line, note=spoken_date(date[:7]))


def _split(lines: list[Proposal]) -> list[list[Proposal]]:
    """Into parts of about equal length, at a heading where one is near."""
    total = _length(lines)
    target = total / math.ceil(total / (0.85 * LONGEST_PAGE)) if total > LONGEST_PAGE else LONGEST_PAGE
    parts: list[list[Proposal]] = [[]]
    size, left = 0, total
    for _, group in groupby(lines, lambda line: line.section):
        section = list(group)
        for number, line in enumerate(section):
            length = _length([line])
            at_heading = number == 0 and size > 0.7 * target and size + _length(section) / 2 > target
            must_end = size + length > LONGEST_PAGE or (size + left > LONGEST_PAGE and left - length < LONGEST_PAGE / 3)
            if size and size + left > LONGEST_PAGE and (at_heading or must_end):
                parts.append([])
                size = 0
            parts[-1].append(line)
            size, left = size + length, left - length
    return parts


def _length(lines: Sequence[Proposal]) -> int:
    return sum(length_in_words(f"{line.text} {line.shown_quote} {line.note}") + MARKS_ON_A_LINE for line in lines)
