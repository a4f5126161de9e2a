"""The catalog: every message as the gate lets it through. Search, graph, wiki and export read messages only here."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Self

from pydantic import BaseModel

from likeness.core.base.batches import batched
from likeness.core.base.dataset import Dataset
from likeness.core.base.files import file_digest
from likeness.core.base.message import PERSONA, Role
from likeness.core.privacy.cleared import Cleared, ClearedMessage
from likeness.core.privacy.decisions import State, load_decisions
from likeness.core.privacy.findings import Kind
from likeness.core.privacy.flagging import Flagger
from likeness.core.privacy.gate import Gate
from likeness.core.privacy.originals import recurring_values, source_entries
from likeness.core.privacy.palace import open_tables
from likeness.core.privacy.screen import Screen
from likeness.core.privacy.topic_standing import Standing
from likeness.core.sources.integrity import require_intact

VISIBLE = (
    "SELECT seq, id, role, speaker, content, time, conversation, source, source_file, source_type, metadata, hall, "
    "is_document FROM messages WHERE content IS NOT NULL"
)
ORDERS = {"import": "seq", "time": "time, seq", "conversation": "conversation, time, seq"}
PARAMETERS_PER_QUERY = 500


class Bookmark(BaseModel, frozen=True):
    """How far a reader of the catalog has come. The default is before everything."""

    epoch: str = ""
    seq: int = 0
    revision: int = 0


@dataclass(frozen=True)
class Changes:
    """What happened since a bookmark.

    Messages with a `seq` above `after` are new. Those in `touched` (seq to id) changed or went: discard what was
    derived from them and read them again. If `rebuilt`, every `seq` is new, and `after` is 0.
    """

    bookmark: Bookmark
    after: int
    touched: dict[int, str]
    rebuilt: bool

    def __bool__(self) -> bool:
        return self.rebuilt or bool(self.touched) or self.bookmark.seq > self.after


@dataclass(frozen=True)
class Source:
    """An import, with what `updates` longer exports have added to it. `imported_at` is the time of the latest.

    The file names are safe to show and export. `messages` counts dropped and superseded ones too.
    """

    label: Cleared
    file_name: Cleared
    adapter: str
    imported_at: str
    messages: int
    visible: int
    persona_messages: int
    first_month: str
    last_month: str
    updates: int = 0
    later_labels: tuple[Cleared, ...] = ()
    later_files: tuple[Cleared, ...] = ()

    @property
    def file_names(self) -> tuple[Cleared, ...]:
        return self.file_name, *self.later_files

    def updated_by(self, later: "Source") -> "Source":
        return replace(
            self,
            imported_at=max(self.imported_at, later.imported_at),
            messages=self.messages + later.messages,
            visible=self.visible + later.visible,
            persona_messages=self.persona_messages + later.persona_messages,
            first_month=min(filter(None, (self.first_month, later.first_month)), default=""),
            last_month=max(self.last_month, later.last_month),
            updates=self.updates + 1,
            later_labels=tuple(sorted({*self.later_labels, later.label} - {self.label})),
            later_files=(*self.later_files, later.file_name),
        )


@dataclass(frozen=True)
class Speaker:
    name: Cleared
    messages: int
    is_persona: bool


class Catalog:
    """The owner's view, for one thread at a time. Opening one is cheap and takes no lock."""

    def __init__(self, dataset: Dataset) -> None:
        dataset.reread_key()
        self.dataset = dataset
        self.database = open_tables(dataset)
        self._labels: dict[int, Cleared] = {}
        self._visible = VISIBLE
        self.screen = Screen(self.database, {}, hides_pending=False)
        """What this view hides: for the owner, nothing."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.database.close()

    @cached_property
    def gate(self) -> Gate:
        """As the decisions stand when it is first used. It lasts as long as the catalog is open."""
        require_intact(self.dataset)
        known = recurring_values(self.dataset, self.database)
        return Gate(Flagger(self.dataset, load_decisions(self.dataset), known), self._standing)

    @cached_property
    def topics(self) -> Standing:
        """The messages that are flagged for a sensitive topic, as they stand when this is first used."""
        return Standing(self.dataset, self.database, load_decisions(self.dataset).topics)

    @cached_property
    def withholding(self) -> Screen:
        """What others do not see, for marking it."""
        return Screen(self.database, self.topics.withheld, hides_pending=True)

    def reread_topics(self) -> None:
        for name in ("topics", "withholding"):
            vars(self).pop(name, None)

    @cached_property
    def persona_name(self) -> Cleared:
        return self.gate.clear(self.dataset.manifest().name)

    def messages(
        self,
        *,
        after: int = 0,
        role: Role | None = None,
        source: str | None = None,
        conversation: str | None = None,
        order: Literal["import", "time", "conversation"] = "import",
    ) -> Iterator[ClearedMessage]:
        """Stream the visible messages. `after` is a `seq`, and `source` a label."""
        clauses, parameters = self._filters(after, role, source, conversation, order)
        return self._select(clauses, *parameters)

    def _filters(
        self,
        after: int,
        role: Role | None,
        source: str | None,
        conversation: str | None,
        order: str,
    ) -> tuple[str, list[object]]:
        filters = {
            "seq > ?": after or None,
            "role = ?": role,
            "source IN (SELECT number FROM sources WHERE label = ?)": source,
            "conversation = ?": conversation,
        }
        given = {clause: value for clause, value in filters.items() if value is not None}
        return "".join(f" AND {clause}" for clause in given) + f" ORDER BY {ORDERS[order]}", [*given.values()]

    def get(self, message_id: str) -> ClearedMessage | None:
        return next(self._select(" AND id = ?", message_id), None)

    def starting_with(self, prefix: str) -> list[ClearedMessage]:
        """Up to ten messages whose id starts so, as a footnote names them."""
        return list(self._select(" AND id >= ? AND id < ? LIMIT 10", prefix, prefix + "\U0010ffff"))

    def by_seq(self, seqs: Iterable[int]) -> dict[int, ClearedMessage]:
        return {message.seq: message for message in self._among("seq", seqs)}

    def by_id(self, ids: Iterable[str]) -> dict[str, ClearedMessage]:
        return {message.id: message for message in self._among("id", ids)}

    def around(self, message: ClearedMessage, before: int = 2, after: int = 2) -> list[ClearedMessage]:
        """The message in its conversation, in order."""
        place = (message.conversation_id, message.timestamp or "", message.seq)
        clause = " AND conversation = ? AND (time, seq) {0} (?, ?) ORDER BY time {1}, seq {1} LIMIT ?"
        earlier = list(self._in_place(clause.format("<", "DESC"), *place, before))
        return [*reversed(earlier), message, *self._in_place(clause.format(">", "ASC"), *place, after)]

    def stored(self, ids: Iterable[str]) -> set[str]:
        """Which of these ids are in the sources, visible or not."""
        query = "SELECT id FROM messages WHERE id IN (SELECT value FROM json_each(?))"
        return {row[0] for row in self.database.execute(query, (json.dumps(list(ids)),))}

    def bookmark(self) -> Bookmark:
        epoch, seq, revision = self.database.execute(
            "SELECT (SELECT value FROM state WHERE name = 'epoch'), "
            "(SELECT seq FROM sqlite_sequence WHERE name = 'messages'), (SELECT max(revision) FROM journal)"
        ).fetchone()
        return Bookmark(epoch=epoch, seq=seq or 0, revision=revision or 0)

    def changes_since(self, earlier: Bookmark) -> Changes:
        latest = self.bookmark()
        if latest.epoch != earlier.epoch or latest.seq < earlier.seq or latest.revision < earlier.revision:
            return Changes(latest, 0, {}, rebuilt=True)
        query = "SELECT seq, id FROM journal WHERE revision > ? AND seq <= ?"
        touched = dict(self.database.execute(query, (earlier.revision, earlier.seq)))
        return Changes(latest, earlier.seq, touched, rebuilt=False)

    def count(self, role: Role | None = None) -> int:
        """Visible messages."""
        counts = self.count_by("role")
        return counts[role] if role else counts.total()

    def count_by(self, column: Literal["role", "hall", "month"]) -> Counter[str]:
        """Visible messages. A month is `YYYY-MM`, or empty for the undated."""
        query = f"SELECT {column}, sum(messages) FROM tallies WHERE hall != '' GROUP BY 1 ORDER BY 1"
        return Counter(dict(self.database.execute(query)))

    def speakers(self, source: str | None = None) -> list[Speaker]:
        """The most talkative first."""
        rows = self.database.execute(
            "SELECT speaker, sum(messages), max(role = ?1) FROM tallies JOIN sources ON source = number "
            "WHERE hall != '' AND coalesce(label = ?2, 1) GROUP BY 1 ORDER BY 2 DESC, 1",
            (PERSONA, source),
        )
        return [Speaker(name, messages, bool(is_persona)) for name, messages, is_persona in rows]

    def sources(self) -> list[Source]:
        """In order of import, one for each label that a message can have."""
        return self._sources(by_group=False)

    def whole_sources(self) -> list[Source]:
        """As the owner knows them. An update that an earlier release stored has a label of its own, and is joined."""
        return self._sources(by_group=True)

    def _sources(self, *, by_group: bool) -> list[Source]:
        entries = source_entries(self.dataset, self.database)
        rows = self.database.execute(
            "SELECT number, label, file_name, total(messages), total(messages * (hall != '')), "
            "total(messages * (hall != '' AND role = ?)), min(nullif(month, '')), max(month) "
            "FROM sources LEFT JOIN tallies ON source = number GROUP BY number",
            (PERSONA,),
        )
        found: dict[str, Source] = {}
        for number, label, name, a, b, c, first, last in rows:
            if entry := entries.get(number):
                counts = int(a), int(b), int(c)
                source = Source(label, name, entry.adapter, entry.imported_at, *counts, first or "", last or "")
                key = entry.group if by_group and entry.group else label
                found[key] = found[key].updated_by(source) if key in found else source
        return list(found.values())

    def source_hashes(self) -> dict[Cleared, str]:
        """The SHA-256 of each source file, by the name that may be shown."""
        names = dict(self.database.execute("SELECT number, file_name FROM sources"))
        entries = source_entries(self.dataset, self.database)
        return {names[number]: file_digest(self.dataset.sources / entry.filename) for number, entry in entries.items()}

    def flag_counts(self) -> Counter[tuple[Kind, State]]:
        """By kind and state."""
        rows = self.database.execute("SELECT kind, state, count(*) FROM flags GROUP BY 1, 2")
        return Counter({(kind, state): flags for kind, state, flags in rows})

    def pending_flags(self) -> int:
        return sum(flags for (_, state), flags in self.flag_counts().items() if state == "pending")

    def _standing(self, value: str) -> bool | None:
        kept = self.database.execute("SELECT max(state = 'keep') FROM flags WHERE value = ?", (value,)).fetchone()[0]
        return None if kept is None else bool(kept)

    def _among(self, column: str, values: Iterable[object]) -> Iterator[ClearedMessage]:
        for batch in batched(values, PARAMETERS_PER_QUERY):
            yield from self._select(f" AND {column} IN ({','.join('?' * len(batch))})", *batch)

    def _select(self, clauses: str, *parameters: object) -> Iterator[ClearedMessage]:
        return map(self._message, self.database.execute(self._visible + clauses, parameters))

    def _in_place(self, clauses: str, *parameters: object) -> Iterator[ClearedMessage]:
        """A view that hides messages keeps their places here."""
        return self._select(clauses, *parameters)

    def _message(self, row: tuple[Any, ...]) -> ClearedMessage:
        seq, id_, role, speaker, content, time, conversation, source, file, source_type, metadata, hall, document = row
        if source not in self._labels:
            self._labels = dict(self.database.execute("SELECT number, label FROM sources"))
        details = {} if metadata == "{}" else json.loads(metadata)
        place = (conversation, self._labels[source], file, source_type)
        return ClearedMessage(seq, id_, role, speaker, content, time or None, *place, details, hall, bool(document))
