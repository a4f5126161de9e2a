"""How much a quote says that is lasting, particular and about its writer.

The weights are round figures. The signals are general ones: what is new, named, dated, asked for or taken up.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from likeness.core.base.halls import LEAST_VOTES, Hall, hall_votes
from likeness.core.language.terms import MASK, terms
from likeness.core.privacy.cleared import Cleared, ClearedMessage, excerpt
from likeness.core.wiki.build.quoting import FIRST_PLURAL, SECOND_PERSON, Quoter, Window, self_mentions
from likeness.core.wiki.build.shortlist import SELF, Turn, is_question

TIME = re.compile(
    r"(?i)\b(?:yesterday|ago|recently|lately|today|tomorrow|since|years?|months?|weeks?|weekend|finally|just \w+ed"
    r"|(?:last|next|this) (?:night|morning|summer|winter|spring|\w+day))\b"
)
PAST = re.compile(
    r"(?i)(?:^|\b(?:i|we) )(?:just |also |even |finally |recently |then |soon )?"
    r"(?:\w{2,}[^e\W]ed|went|got|had|took|made|met|saw|won|lost|bought|found|began|left|wrote|did|ran|came|gave)\b"
)
ANY_PAST = re.compile(r"\b(?:was|were|had|did|went|gave|took|came|made|sent|stood|chose|said|[a-z]{2,}[^e\W]ed)\b")
PRESENT = re.compile(
    r"(?i)\b(?:is|are|am|has|have|does|do|makes|can|will|should|ought|may|(?:i|it|that|there|s?he)['’][ms])\b|n['’]t\b"
)
GENERAL = re.compile(
    r"(?i)\b(?:people|m[ae]n|mankind|human|those who|nothing|nobody|everyone|always|never|generally|often|usually"
    r"|seldom|most of|more \w+ than|better|best|easier|ought|life|happiness|is not a)\b"
)
OTHERS = re.compile(r"(?i)\b(?:he|she|him|his|her)\b")
KIN = re.compile(
    r"(?:\w+, my|[Mm]y) (?:grand)?(?:mother|father|mum|mom|dad|parents)(?:,| [A-Z]| (?:was|were|had)\b)(?! though)"
)
"""Who a forebear was, and not what they did one day."""

NO_SUBJECT = re.compile(r"(?i)(?:just |finally |been |still )?(?:\w{3,}(?:ed|ing)|got|went|had|took|gonna|lost|won)\b")
NAME = re.compile(r"(?<=[a-z,;] )[\"“']?([A-Z]\w+)")
NUMBER = re.compile(r"(?i)\d|\b(?:two|three|four|five|six|seven|eight|nine|ten|\w+teen|\w+ty-\w+|first|second|third)\b")
PASSING = re.compile(
    r"(?i)\b(?:right now|in a (?:bit|sec|minute)|\d+ ?min(?:ute)?s?|at \d+(?::\d\d)? ?[ap]m|brb|omw|be there|tonight"
    r"|i'll (?:send|bring|check|text|call|ring|get back|let)|pick (?:up|you)|just woke|going to bed|the above"
    r"|(?:shall|should have|omitted|having|before|already|above) (?:mention|describ|relat|writt)\w+|as follows"
    r"|the following|\w+ed (?:before|above)(?=\.)|must record|to return:|see also|let you know)"
    r"(?!\w)"
)
LIFE_STEP = re.compile(
    r"\b(?:(?:I|[Ww]e) (?:\w+ ){0,2}?(?:married|graduated|founded|established|invented|published|opened|settled"
    r"|emigrated|resigned|retired|enlisted|apprenticed|appointed|chosen|elected|promoted|formed|proposed|began|joined)"
    r"|(?:I|and) was born)\b"
)
POINTS_AT_A_PICTURE = re.compile(r"(?i)\b(?:here['’]s|check out|(?:this|that|the) (?:pic|picture|photo))\b")
ORDER = re.compile(r"(?i)(?:please |now )?(?:write|fix|add|make|explain|give|show|create|run|use|tell|send|remove) ")
PLATITUDES = terms(
    """support inspire motivate journey positive difference hope joy life passion dream important special moment
    grateful thankful lucky proud challenge tough hard strength experience together help love beautiful peace calm
    world rewarding encourage determined stay"""
)
MOST_QUOTES_A_PASSAGE = 4
PLAIN_CUE = 4
LONG_DOCUMENT = 5_000


@dataclass(frozen=True, slots=True)
class Statement:
    """A quote that may go in the wiki. `date` is that of the event that it tells, if the graph knows one."""

    turn: Turn
    quote: Cleared
    start: int
    hall: Hall
    score: float
    terms: frozenset[str]
    dangles: bool
    date: str | None = None
    is_week: bool = False

    @property
    def message(self) -> ClearedMessage:
        return self.turn.message

    @property
    def order(self) -> tuple[str, int, int, int]:
        return *self.turn.order, self.start


class Scorer:
    """Give it the turns in time order, since it remembers which words have been used."""

    def __init__(self, background: Iterable[str], quoter: Quoter) -> None:
        self._quoter = quoter
        self._seen: set[str] = set()
        self._frequency: Counter[str] = Counter()
        self._texts = 2
        for text in background:
            self._frequency.update(terms(text))
            self._texts += 1

    def statements(self, turn: Turn) -> Iterator[Statement]:
        """The best quotes of a passage that do not overlap, the best first."""
        before = terms(turn.before.content[:2000]) if turn.before else frozenset()
        after = terms(turn.after.content[:2000]) if turn.after else frozenset()
        self._seen |= before
        whole = terms(turn.text)
        setting = self._setting(turn, whole)
        found = [
            statement
            for window in self._quoter.windows(turn.text, is_chat=not turn.message.is_document)
            if (statement := self._statement(turn, window, setting, before, after))
        ]
        self._seen |= whole | after
        taken: list[Statement] = []
        for statement in sorted(found, key=lambda statement: _obscurity(statement) - statement.score):
            if len(taken) < MOST_QUOTES_A_PASSAGE and not any(_overlaps(statement, other) for other in taken):
                taken.append(statement)
        if taken and not turn.message.is_document:
            # A message is worth its best part, but is shown by the part that a stranger can follow.
            taken[0] = replace(taken[0], score=max(statement.score for statement in found))
        yield from taken

    def _setting(self, turn: Turn, whole: frozenset[str]) -> float:
        """What the place in the conversation says: an answer, or news that draws a question."""
        if turn.message.is_document:
            return 0.8
        return (
            0.5 * math.sqrt(min(len(whole - self._seen), 9))
            + 0.75 * turn.answers_question
            + 0.3 * bool(turn.after and is_question(turn.after.content))
            + 0.4 * bool(TIME.search(turn.text))
            - 0.2 * is_question(turn.text)
        )

    def _statement(
        self, turn: Turn, window: Window, setting: float, before: frozenset[str], after: frozenset[str]
    ) -> Statement | None:
        quote = excerpt(turn.text, *window.span)
        if len(window.terms) < 2 or window.length < 3 or ORDER.match(quote):
            return None
        is_document = turn.message.is_document
        votes = _votes(quote, is_document)
        if len(turn.message.content) > LONG_DOCUMENT and max(votes.values()) < LEAST_VOTES:
            return None  # There is plenty to choose from, and nothing says which page this would belong on.
        is_personal = bool(self_mentions(quote, window.words)) or (not is_document and bool(NO_SUBJECT.match(quote)))
        is_shared = not FIRST_PLURAL.isdisjoint(window.words)
        score = (
            setting
            + self._substance(quote, window, is_document)
            + (0.7 if is_personal else 0.3 if is_shared else -0.2 if not is_document or _is_general(quote) else -1.2)
            - 0.35 * min(len(OTHERS.findall(quote)), 3) * is_document
            + _cue_weight(votes, is_document)
            + 1.0 * (is_document and bool(LIFE_STEP.search(quote)))
            + 0.2 * min(len((window.terms - before) & after), 3)
            - 0.6 * len(window.terms & before) / len(window.terms)
            - (1.5 if is_document else 0.35) * window.dangles
            - 0.8 * (window.dangles and not (is_personal or is_shared))
            - 0.3 * (not SECOND_PERSON.isdisjoint(window.words))
            - (0.9 if is_document else 0.25) * window.jumps
            - (2.0 if is_document else 1.0) * bool(PASSING.search(quote))
            - 1.0 * bool(MASK.search(quote))
        )
        return Statement(turn, quote, window.span[0], _hall(votes), score, window.terms, window.dangles)

    def _substance(self, quote: str, window: Window, is_document: bool) -> float:
        """A document is full of names and rare words, so there they count for less, and brevity for more."""
        rarity = sum(1 - math.log(self._frequency[term] or 1) / math.log(self._texts) for term in window.terms)
        names = sum(not self._quoter.is_name(name) for name in NAME.findall(quote))
        particulars = 0.7 * min(names, 2) + 0.5 * bool(NUMBER.search(quote)) + 0.2 * bool(TIME.search(quote))
        return (
            0.4 * math.sqrt(min(rarity, 8))
            + particulars * (0.3 if is_document else 1)
            - 1.0 * len(window.terms & PLATITUDES) / len(window.terms)
            - (0.025 if is_document else 0.015) * max(window.length - 24, 0)
        )


def _obscurity(statement: Statement) -> float:
    quote = statement.quote
    is_about_self = SELF.search(quote) or NO_SUBJECT.match(quote)
    return 0.8 * statement.dangles + 0.6 * (not is_about_self) + 0.4 * bool(POINTS_AT_A_PICTURE.search(quote))


def _cue_weight(votes: dict[Hall, int], is_document: bool) -> float:
    """A chat is where news is told, and a document where views are set out."""
    lasting = min(max(votes["facts"], votes["preferences"], votes["discoveries"]), 5)
    event = min(votes["events"], 5)
    return max(0.35 * lasting, 0.2 * event) if is_document else 0.1 * lasting + 0.24 * event


def _votes(quote: str, is_document: bool) -> dict[Hall, int]:
    """A story mentions reasons and wishes in passing, so only a plain cue takes it off the timeline."""
    is_story = bool(PAST.search(quote)) or (is_document and len(ANY_PAST.findall(quote)) > len(PRESENT.findall(quote)))
    if not is_story:
        votes = hall_votes(quote)
        return votes | {"discoveries": votes["discoveries"] + 3 * (is_document and _is_general(quote))}
    about_others = is_document and (bool(OTHERS.search(quote)) or not SELF.search(quote)) and not PAST.match(quote)
    votes = hall_votes("" if about_others else quote, PLAIN_CUE) | {"events": hall_votes(quote)["events"]}
    if KIN.match(quote):
        votes["facts"] += PLAIN_CUE
    return votes if max(votes.values()) > max(votes["events"], 3) else votes | {"events": votes["events"] + LEAST_VOTES}


def _is_general(quote: str) -> bool:
    """It says how things are, of nobody in particular: a maxim."""
    return bool(PRESENT.search(quote) and GENERAL.search(quote) and not (NAME.search(quote) or OTHERS.search(quote)))


def _hall(votes: dict[Hall, int]) -> Hall:
    """A quote was chosen for what it says, so it never lands in `voice`."""
    best = max(votes, key=votes.__getitem__)
    return best if votes[best] >= LEAST_VOTES else "facts"


def _overlaps(first: Statement, second: Statement) -> bool:
    return first.start < second.start + len(second.quote) and second.start < first.start + len(first.quote)
