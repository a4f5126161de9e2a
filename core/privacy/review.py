"""Flags as their owner reviews them. This is the one view of the sources that is not masked."""

import json
from collections.abc import Iterable
from dataclasses import dataclass

from likeness.core.base.errors import BadInput, NotFound
from likeness.core.base.message import Message
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.decisions import CONTENT, State, flag_id
from likeness.core.privacy.findings import Kind
from likeness.core.privacy.labels import labels_of
from likeness.core.privacy.originals import find_source, originals


@dataclass(frozen=True)
class FlagFilter:
    kind: Kind | None = None
    source: str | None = None
    state: State | None = None


EVERY_FLAG = FlagFilter()


@dataclass(frozen=True, slots=True)
class Occurrence:
    """One flag in one place. `field` is `content`, or names a label such as the speaker."""

    seq: int
    message_id: str
    field: str
    start: int
    end: int
    kind: Kind
    value: str
    confidence: float
    reason: str
    state: State

    @property
    def id(self) -> str:
        return flag_id(self.message_id, self.value)

    def field_of(self, message: Message) -> str:
        return message.content if self.field == CONTENT else labels_of(message).get(self.field, "")


@dataclass(frozen=True, slots=True)
class FlagGroup:
    """Every flag with one value. `states` has several entries if they were decided one by one."""

    first: Occurrence
    count: int
    states: tuple[State, ...]


OCCURRENCE = "id, field, start, end, kind, value, confidence, reason, state"
FILTERED = (
    "FROM flags CROSS JOIN messages USING (seq) "
    "WHERE coalesce(kind = ?, 1) "
    "AND (?2 IS NULL OR source IN (SELECT value FROM json_each(?2))) AND coalesce(state = ?, 1)"
)


def flag_groups(catalog: Catalog, wanted: FlagFilter = EVERY_FLAG) -> list[FlagGroup]:
    """In order of first appearance. Their text is read apart, for the rows that are shown."""
    columns = f"min(seq), {OCCURRENCE}, count(*), group_concat(DISTINCT state)"
    query = f"SELECT {columns} {FILTERED} GROUP BY value ORDER BY 1, start"
    rows = catalog.database.execute(query, _parameters(catalog, wanted))
    return [FlagGroup(Occurrence(*row[:-2]), row[-2], tuple(sorted(row[-1].split(",")))) for row in rows]


def occurrences(catalog: Catalog, value: str, wanted: FlagFilter = EVERY_FLAG) -> list[Occurrence]:
    query = f"SELECT seq, {OCCURRENCE} {FILTERED} AND value = ? ORDER BY seq, start"
    return [Occurrence(*row) for row in catalog.database.execute(query, (*_parameters(catalog, wanted), value))]


def flagged_texts(catalog: Catalog, flags: Iterable[Occurrence]) -> dict[Occurrence, str]:
    flags = list(flags)
    messages = dict(originals(catalog.dataset, catalog.database, sorted({flag.seq for flag in flags})))
    return {flag: flag.field_of(messages[flag.seq])[flag.start : flag.end] for flag in flags if flag.seq in messages}


def conversation_around(catalog: Catalog, seq: int, reach: int = 3) -> dict[int, Message]:
    """The message and its neighbours as they were written, in order, by `seq`. A document stands alone."""
    row = catalog.database.execute(
        "SELECT conversation, time, is_document FROM messages WHERE seq = ?", (seq,)
    ).fetchone()
    if row is None:
        return {}
    query = (
        "SELECT seq FROM messages WHERE conversation = ? AND (time, seq) {0} (?, ?) ORDER BY time {1}, seq {1} LIMIT ?"
    )
    place = (row[0], row[1], seq, 0 if row[2] else reach)
    before, after = (
        [n for (n,) in catalog.database.execute(query.format(*way), place)] for way in (("<", "DESC"), (">", "ASC"))
    )
    return dict(originals(catalog.dataset, catalog.database, [*reversed(before), seq, *after]))


def find_message(catalog: Catalog, prefix: str) -> Message:
    """By its id or the start of it, as written, even if it is dropped."""
    query = "SELECT seq FROM messages WHERE id >= ? AND id < ? LIMIT 2"
    seqs = [seq for (seq,) in catalog.database.execute(query, (prefix, prefix + "\U0010ffff"))]
    if not seqs or len(prefix) < 4:
        raise NotFound(f"No message has the id {prefix}.", hint="`likeness search --json` and footnotes show ids.")
    if len(seqs) > 1:
        raise BadInput(f"Several ids start with {prefix}.", hint="Give more of the id.")
    return dict(originals(catalog.dataset, catalog.database, seqs))[seqs[0]]


def _parameters(catalog: Catalog, wanted: FlagFilter) -> tuple[Kind | None, str | None, State | None]:
    imports = find_source(catalog.dataset, catalog.database, wanted.source) if wanted.source else None
    return wanted.kind, json.dumps(list(imports)) if imports else None, wanted.state
