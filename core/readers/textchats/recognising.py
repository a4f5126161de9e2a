"""Which layout a file has, if any. A diary, a form or a log has labels and times too, and is not a chat."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise

from likeness.core.readers.clocks import time_of_day
from likeness.core.readers.export import ExportFile
from likeness.core.readers.speech_signs import is_person, is_spoken
from likeness.core.readers.textchats import labels
from likeness.core.readers.textchats.blocks import Block, Kind, Survey, blocks, cleaned, marked
from likeness.core.readers.textchats.layout import Layout, pattern
from likeness.core.readers.turn_taking import find_conversation

HEAD_LINES = 600
TOP_LINES = 6
OPENING_CHARACTERS = 2000
FREE_CHARACTERS = 400
"""Of a title and a list of those present."""
FRONTMATTER = re.compile(r"\A\s*---\n.*?\n---[ \t]*$", re.DOTALL | re.MULTILINE)


def opening_of(file: ExportFile, layout: Layout) -> re.Match[str] | None:
    return pattern(layout.opening).match(cleaned(file.head[:OPENING_CHARACTERS]).replace("\u00a0", " ").lstrip())


def head_lines(file: ExportFile, most: int = HEAD_LINES) -> list[str]:
    return [cleaned(f"{line}\n") for line in file.head.lstrip().split("\n", most)[:most]]


def fitted(layout: Layout, lines: Iterable[str]) -> Layout:
    return layout.fitted(layout, lines) if layout.fitted else layout


def app_layout(file: ExportFile, layouts: Sequence[Layout]) -> Layout | None:
    """The app's header tells. Where that is missing, the chat must start at the top."""
    if announced := [layout for layout in layouts if opening_of(file, layout)]:
        return likeliest(file, announced) or announced[0]
    if named := likeliest(file, [layout for layout in layouts if pattern(layout.file_name).match(file.basename)]):
        return named
    top = [line for line in head_lines(file, 4 * TOP_LINES) if not line.isspace()][:TOP_LINES]
    started = [layout for layout in layouts if _starts(top, layout)]
    return surest(file, [layout for layout in started if pattern(layout.sign or ".").search(file.head)])


def likeliest(file: ExportFile, layouts: Sequence[Layout]) -> Layout | None:
    """The one that fits the most lines, however few."""
    lines = head_lines(file)
    best = max(layouts, key=lambda layout: _starts(lines, layout), default=None)
    return best if best and _starts(lines, best) else None


def surest(file: ExportFile, layouts: Sequence[Layout]) -> Layout | None:
    """Of those in which the file is clearly a chat, the one that finds the most turns."""
    lines = head_lines(file) if layouts else []
    turns = {layout: _sure_turns(lines, fitted(layout, lines)) for layout in layouts if _starts(lines, layout)}
    best = max(turns, key=turns.__getitem__, default=None)
    return best if best and turns[best] else None


def _starts(lines: list[str], layout: Layout) -> int:
    return sum(block.kind is Kind.MESSAGE for block in marked(lines, layout))


def _sure_turns(lines: list[str], layout: Layout) -> int:
    survey = Survey.of(lines, layout)
    cut = list(blocks(lines, layout, survey.judge))
    turns = [block for block in cut if block.kind is Kind.MESSAGE]
    fields = sum(
        count for name, count in survey.names.items() if labels.is_field(name) and (count > 1 or layout.is_distinct)
    )
    if not turns or fields > len(turns) / 2 or not _holds_little_else(cut, turns, is_loose=layout.is_loose):
        return 0
    if layout.is_distinct:
        named = sum(labels.looks_like_name(turn.name) or survey.names[turn.name] > 1 for turn in turns)
        is_sure = named > len(turns) / 2 or layout.is_loose
    elif layout.sign and _answer_soon(turns):
        is_sure = True
    else:
        is_sure = _take_turns(turns, survey) and not _is_a_form(cut) and (not layout.is_loose or _is_talk(lines, turns))
    return len(turns) * (is_sure and (bool(survey.first_clock) or not _is_prose(turns, survey)))


def _holds_little_else(cut: list[Block], turns: list[Block], *, is_loose: bool) -> bool:
    """Or it is a note that quotes a dialogue, or some of its messages are laid out in another way."""
    outside = sum(len(FRONTMATTER.sub("", block.text).strip()) for block in cut if block.kind is not Kind.MESSAGE)
    unclear = sum(block.kind is Kind.UNCLEAR for block in cut)
    if sum(not turn.text.strip() for turn in turns) > len(turns) / 3 and turns[0].clock and is_loose:
        return False  # What was taken for names holds the words.
    return outside <= max(FREE_CHARACTERS, sum(len(turn.text) for turn in turns) / 4) and unclear <= len(turns) / 4


def _take_turns(turns: list[Block], survey: Survey) -> bool:
    counts = Counter(turn.name for turn in turns if not (labels.is_field(turn.name) or labels.is_phrase(turn.name)))
    returning = sum(count for count in counts.values() if count > 1)
    are_whole = not any(re.search(r" [-–—] ", name) for name in counts)  # `Ida - hi`
    if survey.has_dated_starts and len(counts) < 6 and are_whole and all(map(labels.looks_like_name, counts)):
        returning = counts.total()
    return len(counts) > 1 and returning >= 0.6 * len(turns)


def _answer_soon(turns: list[Block]) -> bool:
    """Beside an app's own sign this is enough, even in a chat of a few lines."""
    names = {turn.name for turn in turns}
    if len(names) > max(2, 0.75 * len(turns)) or any(map(labels.is_field, names)):
        return False
    changes = [(_minute(a), _minute(b)) for a, b in pairwise(turns) if a.name != b.name]
    return sum(0 <= later - earlier <= 10 for earlier, later in changes) > len(changes) / 3


def _minute(turn: Block) -> int:
    time = time_of_day(turn.clock) or "T00:00"
    return int(time[1:3]) * 60 + int(time[4:6])


def _is_talk(lines: list[str], turns: list[Block]) -> bool:
    """Being no document is not enough: a program's log is none either."""
    has_people = sum(is_person(turn.name) for turn in turns) >= len(turns) / 3
    has_names = sum(labels.looks_like_name(turn.name) for turn in turns) >= len(turns) / 2
    has_speech = sum(is_spoken(turn.text) for turn in turns) >= len(turns) / 8
    if (has_people or has_names) and has_speech and all(turn.clock for turn in turns):
        return True
    found = find_conversation(FRONTMATTER.sub("", "".join(lines))) if has_people or has_speech or has_names else None
    return found is not None and found.turns <= 1.5 * len(turns)  # Or this layout fits only some of its turns.


def _is_a_form(cut: list[Block]) -> bool:
    """The same labels, once each under every heading: a journal's template, or the minutes of a meeting."""
    runs = groupby(cut, lambda block: block.kind is Kind.MESSAGE)
    sections = [[block.name for block in run if not block.clock] for is_turn, run in runs if is_turn]
    return len(sections) > 1 and all(names and len(set(names)) == len(names) for names in sections)


def _is_prose(turns: list[Block], survey: Survey) -> bool:
    """With no times, only a name ends a turn, and a narrator's paragraphs would go to the last speaker."""
    paragraphs = sum(len(re.findall(r"\n[ \t]*\n(?=[ \t]*\S)", turn.text.strip())) for turn in turns)
    return paragraphs > len(turns) / (2 if survey.is_spaced else 5)
