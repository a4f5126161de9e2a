"""A wiki must choose: the best statements, a fair share for each page, and none that repeats another."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

from likeness.core.base.halls import Hall, hall_votes
from likeness.core.language.terms import overlap
from likeness.core.wiki.build.checks import NEGATION
from likeness.core.wiki.build.scoring import PLAIN_CUE, Statement

FEWEST_MESSAGES = 48
"""A small chat may be cited whole. Above this, all pages together cite at most a third of the persona's messages."""

MOST_MESSAGES = 600
MOST_FROM_DOCUMENTS = 400
LEAST_SCORE = 2.4
LEAST_WHEN_SCARCE = 0.8
SCARCE = 12
LEAST_FOR_A_SECOND_QUOTE = 3.6
LEAST_IN_A_DOCUMENT = 2.2
NEAR_REPEAT = 0.62
SHARES: dict[Hall, float] = {"facts": 0.1, "preferences": 0.08, "discoveries": 0.05}
DOCUMENT_SHARES: dict[Hall, float] = {"facts": 0.15, "preferences": 0.15, "discoveries": 0.2, "events": 0.3}
FEWEST_ON_A_PAGE = 3


def message_budget(chat_messages: int) -> int:
    return min(max(chat_messages // 3, FEWEST_MESSAGES), MOST_MESSAGES)


class Repeats:
    """Finds an earlier text that says nearly the same. A denial does not repeat what it denies."""

    def __init__(self) -> None:
        self._kept: list[tuple[frozenset[str], bool]] = []
        self._holding: dict[str, list[int]] = defaultdict(list)

    def find(self, text: str, terms: frozenset[str]) -> int | None:
        """Its number, in order of adding."""
        denies = bool(NEGATION.search(text))
        for number, shared in Counter(n for term in sorted(terms) for n in self._holding.get(term, ())).most_common(8):
            other, other_denies = self._kept[number]
            is_inside = shared == len(terms) and shared > 1
            if denies == other_denies and (is_inside or overlap(terms, other) >= NEAR_REPEAT):
                return number
        return None

    def add(self, text: str, terms: frozenset[str]) -> None:
        for term in terms:
            self._holding[term].append(len(self._kept))
        self._kept.append((terms, bool(NEGATION.search(text))))


def choose(
    statements: Sequence[Statement],
    *,
    messages: int,
    document_quotes: int,
    cited: Iterable[str] = (),
) -> list[Statement]:
    """In time order. Chat messages that are `cited` already cost nothing of the `messages` allowed."""
    ranked = sorted(statements, key=lambda found: (-found.score, found.order))
    chooser = _Chooser(set(cited))
    good = [s for s in ranked if s.score >= (LEAST_IN_A_DOCUMENT if s.message.is_document else LEAST_SCORE)]
    if len(good) < SCARCE:
        good = [s for s in ranked if s.score >= LEAST_WHEN_SCARCE][: 2 * SCARCE]
    good = [*_for_bare_pages(good, ranked), *good]
    from_documents = [statement for statement in good if statement.message.is_document]
    from_chats = [statement for statement in good if not statement.message.is_document]
    chooser.take(from_documents, min(document_quotes, MOST_FROM_DOCUMENTS), DOCUMENT_SHARES)
    chooser.take(from_chats, messages, SHARES)
    return sorted(chooser.chosen, key=lambda statement: statement.order)


def _for_bare_pages(good: list[Statement], ranked: list[Statement]) -> list[Statement]:
    """Where too little belongs on a page outright, it gets what leans its way most."""
    found: list[Statement] = []
    for hall in SHARES:
        own = {s.message.id: s for s in good if s.hall == hall and not s.dangles}
        if len(own) < FEWEST_ON_A_PAGE:
            usable = (s for s in ranked if s.score >= LEAST_WHEN_SCARCE and not s.dangles and s.date is None)
            leaning = [(hall_votes(s.quote)[hall], s) for s in usable if s.message.id not in own]
            leaning.sort(key=lambda pair: -pair[0])
            told = [s for votes, s in leaning if votes >= (PLAIN_CUE if s.hall == "events" else 1)]
            spare = (s for s in told if s.hall == hall or s not in good[:SCARCE])
            found += [replace(s, hall=hall) for s in islice(spare, FEWEST_ON_A_PAGE + 1 - len(own))]
    return found


class _Chooser:
    def __init__(self, cited: set[str]) -> None:
        self.chosen: list[Statement] = []
        self._cited = cited
        self._quoted: set[str] = set()
        self._repeats = Repeats()
        self._left = 0

    def take(self, ranked: list[Statement], allowed: int, shares: dict[Hall, float]) -> None:
        self._left = allowed
        for hall, share in shares.items():
            wanted = max(FEWEST_ON_A_PAGE, round(share * allowed))
            for statement in ranked:
                if wanted and statement.hall == hall and not statement.dangles:
                    wanted -= self._take(statement)
        for statement in ranked:
            if not _is_undated_story(statement):
                self._take(statement)

    def _take(self, statement: Statement) -> bool:
        message = statement.message
        costs = message.is_document or message.id not in self._cited
        if costs and self._left <= 0:
            return False
        is_second = message.id in self._quoted and not message.is_document
        if is_second and not _earns_a_second_quote(statement):
            return False
        if self._repeats.find(statement.quote, statement.terms) is not None:
            return False
        self._repeats.add(statement.quote, statement.terms)
        self._cited.add(message.id)
        self._quoted.add(message.id)
        self._left -= costs
        self.chosen.append(statement)
        return True


def _is_undated_story(statement: Statement) -> bool:
    """A memoir has no end of these, so they get their share and no more."""
    return statement.message.is_document and statement.hall == "events" and statement.date is None


def _earns_a_second_quote(statement: Statement) -> bool:
    """More about an event that is told already would only crowd the timeline."""
    is_aside = statement.hall == "events" and statement.date is None
    return statement.score >= LEAST_FOR_A_SECOND_QUOTE and not (statement.dangles or is_aside)
