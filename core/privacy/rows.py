"""Write gated messages into the catalog, and note what changed and what stopped being visible."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable
from dataclasses import astuple
from typing import NamedTuple

from likeness.core.base.message import Message, Role
from likeness.core.language.halls import hall_of
from likeness.core.language.sentences import sentences
from likeness.core.privacy.decisions import CONTENT
from likeness.core.privacy.gate import Passed
from likeness.core.privacy.labels import labels_of
from likeness.core.privacy.masking import Decided

SHORTEST_ERASED_VALUE = 6
SHORTEST_ERASED_SENTENCE = 25
"""Shorter texts turn up by chance, so other stores are scrubbed of them by message id alone."""


class Row(NamedTuple):
    id: str
    source: int
    offset: int
    role: Role
    speaker: str
    content: str | None
    time: str
    conversation: str
    source_file: str
    source_type: str
    metadata: str
    hall: str
    is_document: bool

    @property
    def visible_text(self) -> str:
        return "\n".join((self.speaker, self.conversation, self.source_file, self.metadata, self.content or ""))


COLUMNS = ", ".join(Row._fields)
PLACES = ", ".join("?" * len(Row._fields))


def make_row(message: Message, passed: Passed, source: int, offset: int, role: Role, *, hidden: bool) -> Row:
    labels, content = passed.labels, None if hidden else passed.content
    return Row(
        message.id,
        source,
        offset,
        role,
        labels.speaker,
        content,
        (message.timestamp or "").replace(" ", "T"),
        labels.conversation_id,
        labels.source_file,
        labels.source_type,
        "{}" if content is None else labels.metadata_json,
        "" if content is None else hall_of(content),
        message.is_document,
    )


class RowWriter:
    """Use inside a transaction, and `flush` before it ends."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._tallies: Counter[tuple[int, str, str, str, str]] = Counter()

    def existing(self, ids: Iterable[str]) -> dict[str, tuple[int, Row]]:
        query = f"SELECT seq, {COLUMNS} FROM messages WHERE id IN (SELECT value FROM json_each(?))"
        return {row[1]: (row[0], Row(*row[1:])) for row in self._database.execute(query, (json.dumps(list(ids)),))}

    def insert(self, row: Row, flags: list[Decided]) -> int:
        seq = self._database.execute(f"INSERT INTO messages ({COLUMNS}) VALUES ({PLACES})", row).lastrowid or 0
        self._count(row, 1)
        if flags:
            self._add_flags(seq, flags)
        return seq

    def update(self, seq: int, old: Row, new: Row, flags: list[Decided]) -> None:
        self._database.execute("DELETE FROM flags WHERE seq = ?", (seq,))
        self._add_flags(seq, flags)
        if new != old:
            self._database.execute(f"UPDATE messages SET ({COLUMNS}) = ({PLACES}) WHERE seq = ?", (*new, seq))
            self._count(old, -1)
            self._count(new, 1)
        if new._replace(offset=old.offset) != old:
            self.touch(seq, old.id)

    def delete(self, seqs: Iterable[int]) -> None:
        for seq in seqs:
            old = Row(*self._database.execute(f"SELECT {COLUMNS} FROM messages WHERE seq = ?", (seq,)).fetchone())
            self._database.execute("DELETE FROM messages WHERE seq = ?", (seq,))
            self._database.execute("DELETE FROM flags WHERE seq = ?", (seq,))
            self._count(old, -1)
            self.touch(seq, old.id)

    def touch(self, seq: int, message_id: str) -> None:
        self._database.execute("INSERT INTO journal (seq, id) VALUES (?, ?)", (seq, message_id))

    def note_losses(self, old: Row, message: Message, passed: Passed) -> None:
        """Record the text that was visible in `old` and that a flag now hides."""
        hiding = [(flag, state) for flag, state in (*passed.flags, *passed.labels.flags) if state != "keep"]
        if not (hiding or passed.is_dropped_for_topic) or old.content is None:
            return
        fields, labels = labels_of(message) | {CONTENT: message.content}, passed.labels
        before = old.visible_text
        names = (labels.speaker, labels.conversation_id, labels.source_file, labels.metadata_json)
        after = "\n".join((*names, passed.content or ""))
        values = {fields[flag.field][flag.start : flag.end] for flag, _ in hiding}
        lost = {value: SHORTEST_ERASED_VALUE for value in values if before.count(value) > after.count(value)}
        if passed.is_dropped_for_topic or any(state == "drop" for _, state in hiding):
            lost |= {text: SHORTEST_ERASED_SENTENCE for text in sentences(old.content) if text not in after}
        rows = [
            (old.id, text if len(text) >= shortest and text not in after else None) for text, shortest in lost.items()
        ]
        self._database.executemany("INSERT INTO erased VALUES (?, ?)", rows)

    def flush(self) -> None:
        self._database.executemany(
            "INSERT INTO tallies VALUES (?, ?, ?, ?, ?, ?) "
            "ON CONFLICT DO UPDATE SET messages = messages + excluded.messages",
            [(*key, change) for key, change in self._tallies.items() if change],
        )
        if any(change < 0 for change in self._tallies.values()):
            self._database.execute("DELETE FROM tallies WHERE messages = 0")
        self._tallies.clear()

    def _count(self, row: Row, change: int) -> None:
        self._tallies[row.source, row.speaker, row.role, row.hall, row.time[:7]] += change

    def _add_flags(self, seq: int, flags: list[Decided]) -> None:
        rows = [(seq, *astuple(flag), state) for flag, state in flags]
        self._database.executemany("INSERT INTO flags VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
