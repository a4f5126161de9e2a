"""What the graph hands out: entities, relations and events."""

import re
from dataclasses import dataclass

from likeness.core.facts.fact import Trace
from likeness.core.facts.relations import ROLES, TYPES, EntityType
from likeness.core.language.dates import Precision, When
from likeness.core.privacy.cleared import Cleared, compose

TAKES_AN_ARTICLE = re.compile(
    r"^(?:UK|USA?|UAE|Netherlands|Philippines|Bahamas|Alps|Highlands)$"
    r"|^(?!The ).+ (?:Sea|Ocean|Mountains|Islands|Coast|Canyon|District|States|Kingdom|Republic)$"
)


@dataclass(frozen=True, slots=True)
class Entity:
    """Its name is unique in the graph. One that is not `is_named` is known by a role, as "Sam's sister"."""

    name: Cleared
    type: EntityType
    aliases: tuple[Cleared, ...] = ()
    is_persona: bool = False
    is_speaker: bool = False
    is_named: bool = True


@dataclass(frozen=True, slots=True)
class Citation:
    """The quote is the persona's own only if `by_persona`."""

    message_id: str
    quote: Cleared
    timestamp: Cleared | None
    speaker: Cleared
    by_persona: bool


@dataclass(frozen=True, slots=True)
class Period:
    """Dates are as exact as they are known: `1723`, `2024-03` or `2024-03-14`.

    A bound that is not stated is the day of a message: the relation had begun, or ended, by then.
    """

    start: str | None = None
    end: str | None = None
    start_is_stated: bool = False
    end_is_stated: bool = False
    is_over: bool = False

    def covers(self, when: str) -> bool:
        """Whether it shares a day with this year, month or day."""
        started = self.start is None or self.start[: len(when)] <= when[: len(self.start)]
        return started and (self.end is None or when[: len(self.end)] <= self.end[: len(when)])

    def __str__(self) -> str:
        start = self.start and f"{'from' if self.start_is_stated else 'known from'} {self.start}"
        end = self.end and f"{'until' if self.end_is_stated else 'ended by'} {self.end}"
        return ", ".join(filter(None, [start, end]))


@dataclass(frozen=True, slots=True)
class Relation:
    """`subject` and `object` are names of entities. The best citation comes first. Only a relation that the user
    added may have none, and `added` is the id of their fact.

    `start` and `end` span all of `periods`: someone can leave a town and move back.
    """

    id: str
    subject: Cleared
    type: str
    object: Cleared
    start: str | None
    end: str | None
    confidence: float
    author: str
    citations: tuple[Citation, ...]
    role: str = ""
    periods: tuple[Period, ...] = (Period(),)
    traces: tuple[Trace, ...] = ()
    added: str = ""

    @property
    def is_over(self) -> bool:
        return self.periods[-1].is_over

    @property
    def key(self) -> str:
        """Names its line in the wiki."""
        return f"fact {self.added}" if self.added else f"relation {self.id}"

    @property
    def label(self) -> str:
        """A word or two for an arrow from the subject to the object."""
        if self.role and not ROLES[self.role].holder_is_object:
            return f"{self.role} of"
        return self.type.replace("_", " ")

    @property
    def sentence(self) -> Cleared:
        """As in "Tom is Sam's brother", with no full stop."""
        if not self.role:
            kind = TYPES[self.type]
            verb = kind.past if self.is_over else kind.present
            article = "the " if kind.object_type == "place" and TAKES_AN_ARTICLE.search(self.object) else ""
            return compose(f"{{a}} {verb} {article}{{b}}", a=self.subject, b=self.object)
        holder, owner = (
            (self.object, self.subject) if ROLES[self.role].holder_is_object else (self.subject, self.object)
        )
        if holder == f"{owner}'s {self.role}":
            article = "an" if self.role[0] in "aeiou" else "a"
            return compose(
                f"{{owner}} {'had' if self.is_over else 'has'} {article} {ROLES[self.role].name}", owner=owner
            )
        return compose(f"{{a}} {'was' if self.is_over else 'is'} {{b}}'s {ROLES[self.role].name}", a=holder, b=owner)

    @property
    def dates(self) -> str:
        """As in "from 2024-04, until 2025"; empty if nothing is known."""
        if TYPES[self.type].span == "moment":
            return ", ".join(f"{'' if p.start_is_stated else 'by '}{p.start}" for p in self.periods if p.start)
        return "; ".join(filter(None, map(str, self.periods)))

    def holds_on(self, when: str) -> bool:
        return any(period.covers(when) for period in self.periods)

    def other(self, name: str) -> Cleared:
        return self.object if name == self.subject else self.subject

    def __str__(self) -> str:
        return self.sentence


@dataclass(frozen=True, slots=True)
class Event:
    """`who` names the entity that it happened to. `weight`, from 0 to 1, says how much it matters in their life."""

    id: str
    when: When
    who: Cleared
    is_persona: bool
    citation: Citation
    weight: float
    planned: bool
    author: str

    @property
    def date(self) -> str:
        return self.when.iso

    @property
    def precision(self) -> Precision:
        return self.when.precision

    @property
    def quote(self) -> Cleared:
        return self.citation.quote

    @property
    def message_id(self) -> str:
        return self.citation.message_id
