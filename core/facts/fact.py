"""The one record that messages are read into. The wiki, the graph and the exports are views of it."""

from collections.abc import Iterator
from typing import Literal

from pydantic import BaseModel, field_validator

from likeness.core.base.dataset import Dataset
from likeness.core.facts.kinds import KINDS, MENTION
from likeness.core.facts.relations import ROLES, TYPES, EntityType
from likeness.core.language.dates import Precision
from likeness.core.privacy.cleared import Cleared, ClearedMessage, compose

PERSONA_MARK = compose("@persona")
"""Stands for the persona, so that renaming a dataset changes no fact."""
NOTHING = compose("")
RULE, LEGACY, USER = "rule", "persona-knowledge", "user"
"""Authors other than a model. `rule` is whatever Likeness finds without one."""
ALIAS, MENTIONED = "also_called", "mentioned"
"""Ties that say something of a name, and make no relation."""
ANY_KIND = "*"
"""In a trace: another reading may tell the same under another kind."""
Phase = Literal["holds", "begins", "ends", "held"]
Level = Literal["L1", "L2", "L3", "L4"]
NameType = EntityType | Literal["interest", "job", "concept", "title"]


class Party(BaseModel, frozen=True):
    """One end of a tie. With `whose`, it has no name: `name` is a role, as in "my sister"."""

    name: Cleared
    type: EntityType = "person"
    whose: Cleared | None = None


class Tie(BaseModel, frozen=True):
    """A relation, apart from where and when it was told."""

    subject: Party
    type: str
    object: Party
    role: str = ""

    @field_validator("type")
    @classmethod
    def _known_type(cls, value: str) -> str:
        if value not in TYPES and value not in (ALIAS, MENTIONED):
            raise ValueError("not a type of relation")
        return value

    @field_validator("role")
    @classmethod
    def _known_role(cls, value: str) -> str:
        if value and value not in ROLES:
            raise ValueError("not a role")
        return value

    @property
    def names(self) -> str:
        return "\n".join([self.subject.name, self.subject.whose or "", self.object.name, self.object.whose or ""])


class Cited(BaseModel, frozen=True):
    """Words of one message. `speaker` is the persona's mark, or a name."""

    message_id: str
    speaker: Cleared
    quote: Cleared
    timestamp: Cleared | None = None


class Statement(Cited, frozen=True):
    """A tie as one message tells it. `date` is the one that it gives: `1723`, `2024-03` or `2024-03-14`.

    `beside` is another message that gave the name or the role. The statement goes when that one does.
    """

    tie: Tie
    phase: Phase = "holds"
    date: str | None = None
    confidence: float
    author: str = RULE
    beside: Cited | None = None


class AddedStatement(Statement, frozen=True):
    """One that the user made. If it cites nothing, its `message_id` and `quote` are empty."""

    addition: str


class Name(BaseModel, frozen=True):
    text: Cleared
    type: NameType


class Trace(BaseModel, frozen=True):
    """Enough to know a fact again in other words, and none of its text. `spots` are keyed hashes of what it cites."""

    id: str
    spots: tuple[str, ...] = ()
    kind: str = ""
    reading: str = ""

    def is_same(self, other: "Trace") -> bool:
        """One reading may find several facts in a message. A quote has no kind: it stands for all that it says."""
        is_quote = not (self.kind and other.kind)
        is_of_a_kind = self.kind == other.kind or ANY_KIND in (self.kind, other.kind)
        is_alike = is_quote or (is_of_a_kind and self.reading != other.reading)
        return self.id == other.id or (is_alike and not set(self.spots).isdisjoint(other.spots))


class Fact(BaseModel, frozen=True):
    """Without `text` it is the quote of its first citation, and `context` is what that answers.

    `since` and `until` say when it held, which is not when it was told. One that `is_change` ends earlier facts of
    its kind. It takes the place of the facts that it is `made_from`, and stands only while those and `rests_on` do.
    `answer` says it as the subject would, to one of its `questions`. `reading` names the passage or call that gave it.
    Only one that the user added may have no citation, or a `page` other than that of its kind.
    """

    id: str
    subject: Cleared = PERSONA_MARK
    kind: str
    text: Cleared = NOTHING
    level: Level = "L1"
    citations: tuple[Cited, ...]
    context: tuple[Cited, ...] = ()
    spots: tuple[str, ...] = ()
    names: tuple[Name, ...] = ()
    statements: tuple[Statement, ...] = ()
    since: str | None = None
    precision: Precision | None = None
    until: str | None = None
    is_over: bool = False
    is_change: bool = False
    made_from: tuple[str, ...] = ()
    rests_on: tuple[str, ...] = ()
    importance: float = 0.0
    confidence: float = 0.9
    topic: str = ""
    questions: tuple[Cleared, ...] = ()
    answer: Cleared = NOTHING
    author: str = RULE
    reading: str = ""
    page: str = ""

    @property
    def said(self) -> Cleared:
        return self.text or self.citations[0].quote

    @property
    def told(self) -> str:
        """The day of its first citation; empty if that is undated."""
        return (self.citations[0].timestamp or "")[:10] if self.citations else ""

    @property
    def date(self) -> str:
        return self.since or self.told

    @property
    def is_private(self) -> bool:
        return bool(self.topic) or (self.kind in KINDS and KINDS[self.kind].is_private)

    @property
    def sources(self) -> tuple[str, ...]:
        """The ids of the facts that were read straight from the messages, and that this one is."""
        return self.made_from or (self.id,)

    @property
    def trace(self) -> Trace:
        """A merged fact is known by its parts, and a written sentence by the facts that it was written from."""
        if self.made_from:
            return Trace(id=self.id)
        if self.rests_on:
            return Trace(id=self.id, spots=("".join(sorted(self.rests_on)),), kind=self.kind, reading=self.id)
        return Trace(id=self.id, spots=self.spots, kind=self.kind if self.text else "", reading=self.reading)

    def evidence(self) -> Iterator[Cited]:
        yield from (*self.citations, *self.context, *(told for told in self.statements if told.message_id))
        yield from (statement.beside for statement in self.statements if statement.beside)

    def all_text(self) -> str:
        """Whatever came from the user's data."""
        cited = (part for cited in self.evidence() for part in (cited.speaker, cited.quote))
        named = [*(name.text for name in self.names), *(statement.tie.names for statement in self.statements)]
        texts = [self.subject, self.text, self.answer, *self.questions, *cited, *named]
        return "\n".join(texts).replace(PERSONA_MARK, "")


def voice_of(message: ClearedMessage) -> Cleared:
    """Whom "I" and "my" mean."""
    return PERSONA_MARK if message.is_persona else message.speaker


def cited(message: ClearedMessage, quote: Cleared) -> Cited:
    return Cited(message_id=message.id, speaker=voice_of(message), quote=quote, timestamp=message.timestamp)


def fact_of(dataset: Dataset, statement: Statement, reading: str = "") -> Fact:
    """A fact that tells nothing but one relation."""
    return Fact(
        id=dataset.keyed_hash("statement", statement.model_dump_json())[:12],
        subject=statement.speaker,
        kind=MENTION,
        citations=(Cited(**statement.model_dump(include=set(Cited.model_fields))),),
        statements=(statement,),
        author=statement.author,
        reading=reading,
    )


def role_tie(holder: Party, word: str, owner: Party) -> Tie:
    """That `holder` is the owner's brother, boss or cat, in the direction that its type of relation has."""
    role = ROLES[word]
    holder = holder.model_copy(update={"type": role.holder_type})
    subject, other = (owner, holder) if role.holder_is_object else (holder, owner)
    return Tie(subject=subject, type=role.type, object=other, role=role.name)


def holder_of(tie: Tie) -> Party:
    """The end that is the brother, the boss or the cat. In a tie with no role, the object."""
    return tie.subject if tie.role and not ROLES[tie.role].holder_is_object else tie.object
