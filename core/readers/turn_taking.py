"""Whether a text is a conversation, judged from its shape and with no knowledge of any app.

Labels that repeat are also how people keep diaries, recipes and lists. So the signs for speech (names of people,
questions, quick replies) are weighed against the signs for a form (the labels of fields, a fixed order, figures).
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, islice, pairwise

from likeness.core.base.text import counted
from likeness.core.language.lists import word_list
from likeness.core.readers.speech_signs import (
    NICKNAME,
    ROLES,
    SECOND_PERSON,
    is_field,
    is_person,
    is_role,
    is_written_as_name,
    looks_like_a_speaker,
    share_spoken,
)
from likeness.core.readers.turn_marks import Mark, holds_stamp, marks_in

ASSISTANTS = frozenset({"assistant", "chatgpt", "gpt", "claude", "gemini", "copilot"})
SMALL_WORDS = word_list("stop-words") | word_list("common-words", "other")
FIRST_PERSON = word_list("first-person")
RUN_ON_LABEL = re.compile(r"(?<!\S)[^\W\d_a-z][^\W\d_]{0,20}: ")
CODE = re.compile(
    r"""://|\w::|:: .* ::|`|\w=["'\w]| = |\w\(\)|</\w|->>|-->\||^>>> |[{\\]$"""
    r"""|": (?:["\[{]|(?:[\d.]+|true|false|null) *(?:[,}]|$))"""
)
WINDOW = 4000
"""Lines that are judged together, which keeps memory flat."""
SHORT_TURN = 100
LONGEST_PAUSE = 700
"""Characters between two turns of one exchange."""
QUOTED_TURNS, QUOTED_TIMED_TURNS = 6, 3
"""So many turns amid prose are a quotation."""


@dataclass(frozen=True)
class Conversation:
    """It holds no word of the text, so it may be shown anywhere. `line` counts from 1."""

    line: int
    speakers: int
    turns: int
    is_timed: bool

    def describe(self) -> str:
        if self.speakers > 1:
            sign = f"{counted(self.speakers, 'name')} take turns"
        else:
            sign = "a name repeats" if self.speakers else "questions and answers follow one another"
        return f"{sign}{', with times,' * self.is_timed} from line {self.line:,} on"


def find_conversation(text: str) -> Conversation | None:
    """None for one person's prose, even if that quotes a short exchange."""
    numbered = ((number, part) for number, line in enumerate(text.splitlines(), 1) for part in _unjoined(line))
    while window := list(islice(numbered, WINDOW)):
        page = _Page([line for _, line in window])
        slots: dict[object, list[Mark]] = defaultdict(list)
        for mark in marks_in(page.lines):
            slots[mark.slot].append(mark)
        for marks in slots.values():
            for run in page.runs(marks):
                if turns := _conversation(run, page):
                    names = {turn.name for turn in turns} - {""}
                    return Conversation(window[turns[0].line][0], len(names), len(turns), turns[0].minute is not None)
    return None


def _unjoined(line: str) -> list[str]:
    """Copying can run the turns together into one line."""
    labels = list(RUN_ON_LABEL.finditer(line)) if line.count(": ") > 3 else []
    if len(labels) < 4 or len({label[0] for label in labels}) > len(labels) / 2:
        return [line]
    return [line[start:end] for start, end in pairwise([0, *(label.start() for label in labels), len(line)])]


class _Page:
    """Measures how much of a text some turns take up."""

    def __init__(self, lines: list[str]) -> None:
        self.lines = lines
        self._offsets = [0, *accumulate(len(line.strip()) for line in lines)]

    def between(self, start: int, end: int) -> int:
        return self._offsets[end] - self._offsets[min(start, end)]

    def runs(self, marks: list[Mark]) -> Iterator[list[Mark]]:
        """All the marks, and then each group that stands close together."""
        starts = {mark.line for mark in marks}
        marks = [mark for mark in marks if mark.kind == "heading" or not mark.line < mark.words_line in starts]
        if len(marks) < 2:
            return
        yield marks
        cuts = [n for n, (a, b) in enumerate(pairwise(marks), 1) if self.between(a.line + 1, b.line) > LONGEST_PAUSE]
        if cuts:
            yield from (marks[start:end] for start, end in pairwise([0, *cuts, len(marks)]) if end - start > 1)

    def end_of(self, turn: Mark, limit: int) -> int:
        """The line after the turn's first paragraph."""
        return next((n for n in range(turn.words_line + 1, limit) if not self.lines[n].strip()), limit)

    def density(self, turns: Sequence[Mark]) -> float:
        """The share of the turns' own paragraphs in all that stands from the first to the last."""
        if self.between(turns[0].line, turns[-1].line) < SHORT_TURN * (len(turns) - 1):
            return 1
        spoken = sum(self.between(a.line, self.end_of(a, b.line)) for a, b in pairwise(turns))
        return spoken / max(1, self.between(turns[0].line, turns[-1].line))

    def are_stamped(self, turns: Sequence[Mark]) -> bool:
        """There is a date or time for each turn, even if nothing shows which belongs to which."""
        if turns[0].minute is not None:
            return True
        nearby = self.lines[max(0, turns[0].line - 1) : turns[-1].words_line + 4]
        return sum(map(holds_stamp, nearby)) >= len(turns)

    def around(self, turns: Sequence[Mark]) -> tuple[float, float]:
        """The shares of the text before and after the turns."""
        total, last = max(1, self._offsets[-1]), len(self.lines)
        return self.between(0, turns[0].line) / total, self.between(self.end_of(turns[-1], last), last) / total


def _conversation(marks: list[Mark], page: _Page) -> list[Mark]:
    """Those of the marks that are turns of a conversation, if any are."""
    if marks[0].kind == "nameless":
        return marks if _is_nameless_exchange(marks, page) else []
    if marks[0].kind == "flag":
        return marks if _is_flagged_exchange(marks, page) else []
    named = [mark for mark in marks if _may_speak(mark)]
    counts = Counter(mark.name for mark in named)
    repeated: list[Mark] = []
    for mark in named:  # What stands under a name is something said, even if it is said twice.
        if counts[mark.name] > 1 and not (repeated and repeated[-1].words_line == mark.line):
            repeated.append(mark)
    is_timed = marks[0].minute is not None
    if len({mark.name for mark in repeated}) > 1:
        turns, needed = repeated, 2 if _somebody_returns(repeated) else 4
    elif len(counts) > 1:
        turns, needed = named, _needed(named, page)
    elif repeated and is_timed:
        turns, needed = repeated, 5  # One side of a chat may as well be the other person's.
    else:
        return []
    amid = [mark for mark in marks if turns[0].line <= mark.line <= turns[-1].line]
    is_firm = sum(turn.kind == "label" for turn in turns) * 2 > len(turns)
    # Where any short line or first word could be a name, most of them have to be these few.
    if len(turns) < len(amid) * (0.8 if marks[0].kind == "word" else 0.5 if is_firm or is_timed else 0.25):
        return []
    if not (is_firm or is_timed) and (_changes(turns) < 2 or (turns is named and len(counts) > 2)):
        return []
    if _is_quotation(turns, page) or _is_a_quiz(turns):
        return []
    fields = sum(is_field(mark.name) for mark in marks) / len(marks)
    against = (
        _signs_of_a_timetable(turns)
        + max(_fixed_order(turns, page), _fixed_order(amid, page) * is_firm)
        + 2 * (fields >= 0.25)
        + _signs_of_data(turns, page)
    )
    if against < 2 and _is_a_stamped_pair(turns, page):
        return turns
    weight = _signs_of_speech(turns, page, is_firm=is_firm) - against
    return turns if weight >= needed + (not is_firm) + (marks[0].kind == "word") else []


def _is_a_stamped_pair(turns: Sequence[Mark], page: _Page) -> bool:
    """Two names that go back and forth with dates or times need no other sign, however slow and terse they are."""
    names = {turn.name for turn in turns}
    is_pair = len(names) == 2 and all(map(looks_like_a_speaker, names)) and _somebody_returns(turns)
    return is_pair and turns[0].kind != "word" and page.density(turns) > 0.5 and page.are_stamped(turns)


def _is_a_quiz(turns: Sequence[Mark]) -> bool:
    """Cards to learn from, in which nobody is addressed and nobody speaks of themselves. Only English shows that."""
    if {turn.name.casefold() for turn in turns} not in ({"q", "a"}, {"question", "answer"}):
        return False
    words = {word for turn in turns for word in re.findall(r"\w+", turn.words.casefold())}
    return "what" in words and words.isdisjoint(FIRST_PERSON | SECOND_PERSON | {"he", "she", "they", "yes", "no"})


def _needed(turns: Sequence[Mark], page: _Page) -> int:
    """The weight that it takes where at most one name comes again."""
    is_timed, names = turns[0].minute is not None, len({turn.name for turn in turns})
    open_their_lines = turns[0].slot[:2] == ("timed", 0) and turns[0].kind == "label"
    is_all_there_is = open_their_lines and names == 2 and sum(page.around(turns)) < 0.3
    if is_role(turns[0].name) and turns[1].name.casefold() in ASSISTANTS:
        return 2
    return (2 if _somebody_returns(turns) or is_all_there_is else 3 if is_timed else 4) + min(2, names - 2)


def _may_speak(mark: Mark) -> bool:
    name = mark.name.casefold()
    if mark.kind == "label":
        return name in ROLES or not is_field(name)
    if mark.kind == "heading" and mark.minute is None and not is_written_as_name(mark.name):
        first, *rest = mark.name.split()
        is_the_reader = first.istitle() and first.casefold() in SECOND_PERSON & ROLES and len(rest) < 3  # `You sent`
        return is_the_reader or is_person(name) or bool(NICKNAME.fullmatch(name))
    is_small = name in SMALL_WORDS or name in SECOND_PERSON
    return name in {"me", "you", "q"} or not (is_small or is_field(name))


def _changes(turns: Sequence[Mark]) -> int:
    return sum(a.name != b.name for a, b in pairwise(turns))


def _somebody_returns(turns: Sequence[Mark]) -> bool:
    """Labels that merely stand in groups take no turns."""
    return _changes(turns) >= max(len({turn.name for turn in turns}), len(turns) / 8)


def _is_quotation(turns: Sequence[Mark], page: _Page) -> bool:
    before, after = page.around(turns)
    is_timed = turns[0].minute is not None
    if all(is_role(turn.name) for turn in turns) and page.between(0, turns[0].line) < 80:
        return False  # An AI's answer runs over many paragraphs.
    if not is_timed and page.density(turns) < 0.35:
        return not (len(turns) > QUOTED_TURNS and _share_spoken(turns) > 0.3 and before < 0.1)
    if len(turns) > (QUOTED_TIMED_TURNS if is_timed else QUOTED_TURNS) or before + after < 0.5:
        return False
    goes_on = after > 0.05 and page.between(turns[-1].words_line + 1, len(page.lines)) > 80
    return goes_on or (len(turns) < 4 and not page.are_stamped(turns))


def _signs_of_speech(turns: Sequence[Mark], page: _Page, *, is_firm: bool) -> int:
    names = {turn.name for turn in turns}
    people = sum(map(is_person, names)) / len(names)
    is_timed = turns[0].minute is not None
    look_like_names = all(is_written_as_name(name) or NICKNAME.fullmatch(name) for name in names)
    fills_the_text = sum(page.around(turns)) < 0.3
    are_short = page.between(turns[0].line, turns[-1].line) < SHORT_TURN * (len(turns) - 1)
    stands_out = fills_the_text or (len(names) == 2 and _changes(turns) >= 3 - is_timed)
    is_script = not (is_timed or is_firm) and look_like_names and stands_out and turns[0].slot[0] != "last"
    return (
        (2 if people > 0.5 else people > 0)
        + 2 * (_share_spoken(turns) >= 0.15)
        + 2 * _is_quick(turns)
        + is_timed
        + (is_firm and (look_like_names or is_timed or (stands_out and len(names) <= 3)))
        + is_script * (1 + (are_short and turns[0].kind == "heading"))
        + (stands_out and _somebody_returns(turns) and page.density(turns) > 0.8)
        + (len(names) <= 3 and (look_like_names or is_timed) and _changes(turns) >= 5)
        + (len(names) == 2 and _changes(turns) >= 10)
        + (len(names) == 2 and are_short and stands_out and _changes(turns) >= 3 - is_timed)
    )


def _signs_of_data(turns: Sequence[Mark], page: _Page) -> int:
    figures = sum(_is_a_figure(turn.words) for turn in turns) / len(turns)
    code = sum(bool(CODE.search(page.lines[turn.words_line][:400])) for turn in turns) / len(turns)
    return 2 * (figures >= 0.5) + (figures > 0.75) + 4 * (code >= 0.5 and turns[0].slot != ("sender",))


def _signs_of_a_timetable(turns: Sequence[Mark]) -> int:
    """Appointments are at round times, and a diary's entries are hours or days apart."""
    is_one_a_day = len({turn.day for turn in turns}) == len(turns) > 3
    if turns[0].minute is None:
        return 2 * is_one_a_day
    if _is_quick(turns):
        return 0
    are_many = len({turn.name for turn in turns}) > 2
    step = 15 if len(turns) < 5 and _somebody_returns(turns) else 5  # A few times can be round by chance.
    if all((turn.minute or 0) % step == 0 for turn in turns):
        return 3 + are_many
    if is_one_a_day or (turns[0].kind == "heading" and _keep_their_hours(turns)):
        return 3
    if not _somebody_returns(turns):
        return are_many or turns[0].day != turns[-1].day
    is_seldom = sum(_minutes_between(a, b) > 180 for a, b in pairwise(turns)) * 2 >= len(turns) - 1
    has_titles = turns[0].kind == "heading" and not any(is_person(t.name) or t.name.islower() for t in turns)
    return (is_seldom and has_titles) * (1 + are_many)


def _keep_their_hours(turns: Sequence[Mark]) -> bool:
    """Each title comes at its own time of day, as in a routine."""
    minutes = defaultdict[str, list[int]](list)
    for turn in turns:
        minutes[turn.name].append(turn.minute or 0)
    are_steady = all(len(own) > 1 and max(own) - min(own) <= 60 for own in minutes.values())
    return are_steady and all(a.name != b.name and _minutes_between(a, b) > 180 for a, b in pairwise(turns))


def _is_a_figure(words: str) -> bool:
    return bool(re.match(r"\W{0,2}\d", words)) and SMALL_WORDS.isdisjoint(word for word in words.split() if word[1:])


def _fixed_order(turns: Sequence[Mark], page: _Page) -> int:
    """A form repeats its labels in one order, and something stands between one filling and the next."""
    starts = [n for n, turn in enumerate(turns) if turn.name == turns[0].name]
    rounds = [turns[start:end] for start, end in pairwise([*starts, len(turns)])]
    if len(rounds) < 2 or any(len(round_) < 2 or len({t.name for t in round_}) < len(round_) for round_ in rounds):
        return 0

    def gap(a: Mark, b: Mark) -> tuple[bool, bool]:
        """Whether a title or date stands between them, and whether that or an empty line does."""
        above = next((line for line in reversed(page.lines[a.words_line + 1 : b.line]) if line.strip()), "")
        has_title = bool(above) and not above.lstrip()[0].islower()
        return has_title, has_title or not page.lines[b.line - 1].strip()

    inside = max(gap(a, b) for round_ in rounds for a, b in pairwise(round_))
    outside = min(gap(a[-1], b[0]) for a, b in pairwise(rounds))
    if outside <= inside:
        return 0
    is_signed = turns[0].slot[0] == "last"  # Then what stands above a name is its turn's own words.
    has_titles = outside[0] and page.between(0, turns[0].line) > 0 and not is_signed
    return 4 if has_titles or len(rounds[0]) > 2 else 1


def _share_spoken(turns: Sequence[Mark]) -> float:
    return share_spoken([turn.words for turn in turns])


def _is_quick(turns: Sequence[Mark]) -> bool:
    """Replies come within minutes, unlike appointments or a diary's entries."""
    if turns[0].minute is not None and 0 <= turns[0].minute < 60 and not turns[0].day:
        return True  # A recording counts from zero, and may do so in minutes and seconds.
    steps = [(a, b) for a, b in pairwise(turns) if a.name != b.name] or list(pairwise(turns))
    quick = sum(_minutes_between(a, b) <= (10 if (a.minute or 0) % 5 or (b.minute or 0) % 5 else 5) for a, b in steps)
    return quick >= 0.3 * len(steps)


def _minutes_between(a: Mark, b: Mark) -> float:
    if a.minute is None or b.minute is None or (a.day and b.day and a.day != b.day):
        return math.inf
    return abs(b.minute - a.minute)


def _is_flagged_exchange(marks: Sequence[Mark], page: _Page) -> bool:
    """A table saved as text, in which a cell with two values goes back and forth beside words."""
    has_words = sum(bool(re.search(r"[^\W\d_]{2}", mark.words)) for mark in marks) > 0.8 * len(marks)
    is_table = len(marks) > 0.6 * sum(bool(line.strip()) for line in page.lines)
    return len({mark.name for mark in marks}) == 2 and _somebody_returns(marks) and has_words and is_table


def _is_nameless_exchange(marks: Sequence[Mark], page: _Page) -> bool:
    if len(marks) < 4 or sum(page.around(marks)) > 0.3 or (marks[0].minute is not None and not _is_quick(marks)):
        return False
    own_lines = sum(page.between(mark.line, mark.line + 1) for mark in marks)
    is_dense = own_lines > 0.8 * page.between(marks[0].line, marks[-1].line + 1)
    return is_dense and _share_spoken(marks) >= 0.3
