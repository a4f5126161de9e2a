"""What a strong model has yet to read, the most promising stretches first, in waves that are read side by side."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass, field

from likeness.core.base.progress import Progress, Work
from likeness.core.facts.kinds import KINDS
from likeness.core.facts.model.stretches import Place, Stretch, cut
from likeness.core.facts.passages import Passage, is_own, passages, unit_of
from likeness.core.facts.store import Backlog, Store
from likeness.core.language.terms import length_in_words
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.screen import Screen

WAVES = (1, 16, 128, 512)
"""Stretches. Each wave knows the facts of those before it. No setting changes these, and so none changes a prompt."""
PROMISE_A_WORD = 0.015
WORTHWHILE, SEVERAL = 0.8, 3
"""The selector may be wrong about a fact or two of this importance, but seldom about several."""
MUCH_TALK = 200
"""Words of the persona's."""


@dataclass(frozen=True)
class Planned:
    """A stretch without its text, so that a plan for a whole archive is small.

    `key` is the hash of its first fresh passage, and `promise` the importance of all that the selector found in it.
    Where the selector has not read, the persona's words stand in for that. It `has_facts` if the selector
    found several that are clearly worthwhile, and `has_talk` if the persona says much that the selector has not read.
    """

    key: str
    lead_in: tuple[Place, ...]
    fresh: tuple[Place, ...]
    promise: float
    has_facts: bool = False
    has_talk: bool = False

    def load(self, catalog: Catalog, screen: Screen) -> Stretch:
        """Without what the screen has come to hide since it was planned."""
        messages = catalog.by_seq({seq for seq, _ in (*self.lead_in, *self.fresh)})
        pieces = {seq: list(passages(message)) for seq, message in messages.items()}
        lead_in, fresh = (
            [p for seq, n in places for p in pieces.get(seq, [])[n : n + 1] if not screen.hides(p.message.id, p.text)]
            for places in (self.lead_in, self.fresh)
        )
        return Stretch((*lead_in, *fresh), len(lead_in))


@dataclass
class Plan:
    """`held_back` are messages' rows. The `unneeded` messages have no prose, or none of the persona's near them."""

    stretches: list[Planned] = field(default_factory=list)
    total: int = 0
    held_back: set[int] = field(default_factory=set)
    unneeded: int = 0

    def waves(self, backlog: Backlog) -> Iterator[tuple[list[Planned], bool]]:
        """Each with whether it has been begun. What has failed comes last, and not between an agent's rounds."""
        untried = [planned for planned in self.stretches if planned.key not in backlog.failed]
        failed = [planned for planned in self.stretches if planned.key in backlog.failed and not backlog.awaits_agent]
        rest, number = [planned for planned in untried if planned.key not in backlog.wave] + failed, backlog.waves
        if begun := [planned for planned in untried if planned.key in backlog.wave]:
            yield begun, True
        while rest:
            size = WAVES[min(number, len(WAVES) - 1)]
            yield rest[:size], False
            rest, number = rest[size:], number + 1


def plan_reading(catalog: Catalog, screen: Screen, room: int, read: Container[str], cuts: Container[str]) -> Work[Plan]:
    """The stretches in which the persona says something that is not `read`. What the screen hides is in none."""
    plan, (promises, worthwhile) = Plan(total=catalog.count()), _promises(catalog)
    selected = Store(catalog.dataset).progress().selected
    unread: dict[Place, str] = {}
    read_cuts: set[Place] = set()

    def placed() -> Iterator[tuple[Place, Passage]]:
        for message in catalog.messages(order="conversation"):
            own = list(passages(message))
            plan.unneeded += not own
            for number, passage in enumerate(own):
                place, unit = (message.seq, number), unit_of(catalog.dataset, passage)
                if screen and screen.hides(message.id, passage.text):
                    plan.held_back.update([message.seq] * (unit not in read))
                    continue
                if unit not in read:
                    unread[place] = unit
                elif unit in cuts:
                    read_cuts.add(place)
                yield place, passage

    def is_cut(place: Place) -> bool:
        return place in read_cuts or unread.get(place, "") in cuts

    done = 0
    for lead_in, run in cut(placed(), room, lambda place: place not in unread, is_cut):
        yield Progress("Choosing what to read", min(done := done + len(run), plan.total), plan.total)
        if any(is_own(passage.message) and place in unread for place, passage in run):
            places = tuple(place for place, _ in run)
            unselected = (passage for (seq, _), passage in run if seq > selected and is_own(passage.message))
            promise = sum(promises.get(unread[place], 0) for place in places)
            words = sum(length_in_words(passage.text) for passage in unselected)
            promise += PROMISE_A_WORD * words
            has_facts = sum(worthwhile[unread[place]] for place in places) >= SEVERAL
            before = tuple(place for place, _ in lead_in)
            plan.stretches.append(Planned(unread[places[0]], before, places, promise, has_facts, words >= MUCH_TALK))
    wanted = {seq for planned in plan.stretches for seq, _ in planned.fresh}
    plan.unneeded += len({seq for seq, _ in unread} - wanted - plan.held_back)
    plan.stretches.sort(key=lambda planned: -round(planned.promise, 3))
    return plan


def _promises(catalog: Catalog) -> tuple[dict[str, float], Counter[str]]:
    """By passage: the importance of its facts, and how many are clearly worthwhile."""
    worthwhile = Counter[str]()
    promises: dict[str, float] = defaultdict(float)
    for fact in Store(catalog.dataset).selected:
        promises[fact.reading] += fact.importance if fact.kind in KINDS else 0
        worthwhile[fact.reading] += fact.kind in KINDS and fact.importance >= WORTHWHILE
    return promises, worthwhile
