"""What is found for a question: facts, and passages of messages or raw files."""

from dataclasses import dataclass, field
from typing import Any, Literal

from likeness.core.facts.fact import RULE
from likeness.core.graph.elements import Relation
from likeness.core.privacy.cleared import Cleared, ClearedMessage, compose
from likeness.core.privacy.gate import Gate
from likeness.core.wiki.claims import NOTHING, Citation

SURE = 0.6


@dataclass(frozen=True)
class Evidence:
    """A passage with its one citation, or a claim with all of its own, if any. Only the wiki's have a `page`.

    `turns` are its first cited message and those round it. What `is_over` tells of something that has since ended.
    The user struck from the wiki what `is_rejected`, and wrote or accepted what `is_users`.
    `notes` are what code knows and a reader needs: the day that "yesterday" means, or whose nickname a name is.
    `gist` is the part of a long passage that bears most on the question, and `exchange` those of the turns
    that a short one is quoted with.
    """

    kind: Literal["message", "claim"]
    text: Cleared
    citations: tuple[Citation, ...]
    page: Cleared = NOTHING
    heading: Cleared = NOTHING
    is_over: bool = False
    is_rejected: bool = False
    is_users: bool = False
    turns: tuple[ClearedMessage, ...] = ()
    notes: tuple[Cleared, ...] = ()
    relation: Relation | None = None
    gist: Cleared = NOTHING
    exchange: tuple[ClearedMessage, ...] = ()

    @property
    def is_sure_fact(self) -> bool:
        """Any claim but a relation that the selector only guessed."""
        is_guessed = self.relation is not None and self.relation.author == RULE and self.relation.confidence < SURE
        return self.kind == "claim" and (self.is_users or not is_guessed)

    @property
    def message_id(self) -> str:
        return self.citations[0].id if self.citations else ""

    @property
    def message_ids(self) -> tuple[str, ...]:
        """All that it shows or rests on."""
        return tuple(dict.fromkeys(own.id for part in (self.citations, self.turns) for own in part))

    @property
    def speaker(self) -> Cleared:
        """Whom "I" means in it, or in the words that it quotes."""
        return self.citations[0].speaker if self.citations else NOTHING

    @property
    def quote(self) -> Cleared:
        """The words of its first message that it stands on."""
        return self.text if self.kind == "message" else self.citations[0].quote if self.citations else NOTHING

    @property
    def shown(self) -> Cleared:
        """As much of the quote as a person is shown."""
        return self.gist or self.quote

    @property
    def said(self) -> Cleared:
        """A message with its speaker, or a claim with the words that it rests on."""
        if self.kind == "claim":
            return self.quoting
        return compose("{who}: {text}", who=self.speaker, text=self.text) if self.speaker else self.text

    @property
    def quoting(self) -> Cleared:
        is_whole = self.quote in self.text
        return self.text if is_whole else compose('{text}: "{quote}"', text=self.text, quote=self.quote)

    @property
    def timestamp(self) -> Cleared:
        return self.citations[0].timestamp if self.citations else NOTHING

    @property
    def before(self) -> tuple[ClearedMessage, ...]:
        return self.turns[: self._place]

    @property
    def after(self) -> tuple[ClearedMessage, ...]:
        return self.turns[self._place + 1 :]

    @property
    def _place(self) -> int:
        return next((n for n, turn in enumerate(self.turns) if turn.id == self.message_id), 0)

    def as_record(self) -> dict[str, Any]:
        cited = [
            {"id": c.id, "timestamp": c.timestamp, "speaker": c.speaker, "source": c.source, "quote": c.quote}
            for c in self.citations
        ]
        record = {"kind": self.kind, "text": self.text, "page": self.page or None, "citations": cited}
        around = {
            side: [{"id": m.id, "speaker": m.speaker, "timestamp": m.timestamp, "content": m.content} for m in turns]
            for side, turns in (("before", self.before), ("after", self.after))
        }
        return record | {"is_over": self.is_over, "notes": list(self.notes)} | around


@dataclass(frozen=True)
class Found:
    """The best first. The first `leading` pieces answer the question, as far as code can tell.

    If it `is_weak`, they only come closest. `persona` is whom "she" or "you" means, and `notice` says what limited
    the search.
    """

    question: Cleared
    gate: Gate
    evidence: list[Evidence] = field(default_factory=list)
    leading: int = 0
    is_weak: bool = True
    persona: Cleared = NOTHING
    is_german: bool = False
    notice: str = ""
