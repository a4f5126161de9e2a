"""The catalog as others see it. A plain `Catalog` is the owner's view, and shows what is withheld too."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property
from typing import Any, Literal

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import LikenessError
from likeness.core.base.message import Role
from likeness.core.base.text import counted
from likeness.core.privacy.catalog import VISIBLE, Catalog, Source, Speaker
from likeness.core.privacy.cleared import Cleared, ClearedMessage
from likeness.core.privacy.screen import WITHHELD, Screen
from likeness.core.privacy.topic_records import count_unjudged

REVIEW = "Review them with `likeness pii topics`, or in the app."


class Unjudged(LikenessError):
    """Some messages have not been looked at for sensitive topics, so nothing may leave."""


class ScreenedCatalog(Catalog):
    """Without what its `screen` hides, and without whatever is imported or changed while it is open.

    `count` and `count_by` still include the hidden messages.
    """

    def __init__(self, dataset: Dataset, *, hides_pending: bool) -> None:
        super().__init__(dataset)
        self._opened_at = self.bookmark()
        self.unjudged = count_unjudged(self)  # Before the flags are read, since the judge may be at work.
        withheld = self.topics.withheld.items()
        hidden = {id_: own for id_, own in withheld if hides_pending or own.state != "pending"}
        self.screen = Screen(self.database, hidden, hides_pending=hides_pending)
        self._gaps = {own.seq for own in hidden.values() if not own.spans}
        self.database.create_function("is_gap", 1, self._gaps.__contains__, deterministic=True)
        self._unchanged = (
            f" AND seq <= {self._opened_at.seq}"
            f" AND seq NOT IN (SELECT seq FROM journal WHERE revision > {self._opened_at.revision})"
        )
        self._visible += f"{self._unchanged} AND NOT is_gap(seq)"
        self._is_shown_chat = cache(lambda conversation: any(self.messages(conversation=conversation)))

    def with_gaps(
        self,
        *,
        role: Role | None = None,
        source: str | None = None,
        conversation: str | None = None,
        order: Literal["import", "conversation"] = "import",
    ) -> Iterator[ClearedMessage]:
        """Like `messages`, with a placeholder in the place of each hidden one."""
        clauses, parameters = self._filters(0, role, source, conversation, order)
        return self._in_place(clauses, *parameters)

    def speakers(self, source: str | None = None) -> list[Speaker]:
        hidden = Counter(message.speaker for message in self._hidden_whole() if source in (None, message.source))
        left = (replace(own, messages=own.messages - hidden[own.name]) for own in super().speakers(source))
        return sorted((own for own in left if own.messages > 0), key=lambda own: -own.messages)

    def sources(self) -> list[Source]:
        """Not one of which nothing is left: its name may say what it held."""
        hidden = Counter(message.source for message in self._hidden_whole())
        return [own for own in super().sources() if not 0 < own.visible <= hidden[own.label]]

    def _hidden_whole(self) -> Iterator[ClearedMessage]:
        rows = self.database.execute(f"{VISIBLE} AND seq IN ({','.join(map(str, self._gaps))})")
        return map(super()._message, rows)

    def _in_place(self, clauses: str, *parameters: object) -> Iterator[ClearedMessage]:
        messages = map(self._message, self.database.execute(VISIBLE + self._unchanged + clauses, parameters))
        return (self._placeholder(message) if message.seq in self._gaps else message for message in messages)

    def _message(self, row: tuple[Any, ...]) -> ClearedMessage:
        message = super()._message(row)
        if message.is_document and message.id in self.screen.hidden:
            return replace(message, content=Cleared(self.screen.shown(message.id, message.content)))
        if message.title and message.conversation_id in self._opened_by_a_gap:
            return replace(message, metadata=message.metadata | {"title": WITHHELD})
        return message

    @cached_property
    def _opened_by_a_gap(self) -> set[str]:
        """A mail's subject, or the title of a chat with an AI, sums up the first message."""
        query = "SELECT seq FROM messages WHERE conversation = ? ORDER BY time, seq LIMIT 1"
        chats = {own.conversation_id for own in self.screen.hidden.values()}
        return {chat for chat in chats if self.database.execute(query, (chat,)).fetchone()[0] in self._gaps}

    def _placeholder(self, message: ClearedMessage) -> ClearedMessage:
        """Who and when, and no more: a title or a file's name may tell the rest."""
        gap = replace(message, content=Cleared(WITHHELD), metadata={}, is_gap=True)
        if self._is_shown_chat(message.conversation_id):
            return gap
        stand_in = Cleared(self.dataset.keyed_hash("withheld chat", message.conversation_id))
        return replace(gap, conversation_id=stand_in, source_file=Cleared(""))


class OutgoingCatalog(ScreenedCatalog):
    """For whatever leaves: an export, a site, an agent. It hides everything that is pending or redacted."""

    def __init__(self, dataset: Dataset) -> None:
        super().__init__(dataset, hides_pending=True)
        if self.unjudged and not self.topics.decisions.lets_unjudged_leave:
            self.close()
            raise Unjudged(
                f"{counted(self.unjudged, 'message')} must be checked for sensitive topics before anything leaves.",
                hint="Run `likeness embed`, and try again.",
            )

    def notes(self) -> list[str]:
        """What to tell the owner about a result that was made from it."""
        hidden = self.screen.hidden.values()
        waiting, notes = sum(own.state == "pending" for own in hidden), []
        if hidden:
            parts = sum(bool(own.spans) for own in hidden)
            what = [counted(len(hidden) - parts, "message")] * (parts < len(hidden))
            what += [f"paragraphs of {counted(parts, 'document')}"] * bool(parts)
            undecided = "" if waiting == len(hidden) else f", {waiting:,} of them not yet reviewed"
            step = f"{undecided}. {REVIEW}" if waiting else ", as you decided."
            notes.append(f"Withheld {' and '.join(what)} on sensitive topics{step}")
        if self.unjudged:
            notes.append(f"{counted(self.unjudged, 'message')} had no check for sensitive topics, as you allowed.")
        return notes
