"""What one sentence says, as it is stored. The graph is put together from these each time it is loaded."""

import datetime
from typing import Literal

from pydantic import BaseModel, field_validator

from likeness.core.facts.relations import ROLES, TYPES, EntityType
from likeness.core.language.dates import Precision
from likeness.core.privacy.cleared import Cleared, ClearedMessage, compose

PERSONA_MARK = compose("@persona")
"""Stands for the persona, so that renaming a dataset changes no fact."""

RULE, LEGACY = "rule", "persona-knowledge"
ALIAS, MENTION = "also_called", "mentioned"
"""Statements about a name, which make no relation."""

Phase = Literal["holds", "begins", "ends", "held"]


def voice_of(message: ClearedMessage) -> Cleared:
    """Whom "I" and "my" mean."""
    return PERSONA_MARK if message.is_persona else message.speaker


class Party(BaseModel, frozen=True):
    """One end of a statement. With `whose`, it has no name: `name` is a role, as in "my sister"."""

    name: Cleared
    type: EntityType = "person"
    whose: Cleared | None = None


class Fact(BaseModel, frozen=True):
    """A statement apart from where and when it was made."""

    subject: Party
    type: str
    object: Party
    role: str = ""

    @field_validator("type")
    @classmethod
    def _known_type(cls, value: str) -> str:
        if value not in TYPES and value not in (ALIAS, MENTION):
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
    message_id: str
    speaker: Cleared
    quote: Cleared
    timestamp: Cleared | None = None
    author: str = RULE

    @property
    def text(self) -> str:
        """All that came from the user's data."""
        return f"{self.speaker.removeprefix(PERSONA_MARK)}\n{self.quote}"


class Statement(Cited, frozen=True):
    """`date` is the one that the sentence gives, as far as it is known: `1723`, `2024-03` or `2024-03-14`."""

    fact: Fact
    phase: Phase = "holds"
    date: str | None = None
    confidence: float

    @property
    def text(self) -> str:
        return f"{super().text}\n{self.fact.names.replace(PERSONA_MARK, '')}"


class Happening(Cited, frozen=True):
    """Something that the speaker tells of their own life, or with `about`, of someone close to them."""

    day: datetime.date
    precision: Precision
    weight: float
    planned: bool = False
    about: Party | None = None

    @property
    def text(self) -> str:
        return f"{super().text}\n{self.about.name if self.about else ''}"


def role_fact(holder: Party, word: str, owner: Party) -> Fact:
    """That `holder` is the owner's brother, boss or cat, in the direction that its type of relation has."""
    role = ROLES[word]
    holder = holder.model_copy(update={"type": role.holder_type})
    subject, other = (owner, holder) if role.holder_is_object else (holder, owner)
    return Fact(subject=subject, type=role.type, object=other, role=role.name)
