"""Bring the catalog in line with the sources and the user's decisions. Any step can be killed and run again."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from likeness.core.base.batches import batched
from likeness.core.base.database import transaction
from likeness.core.base.dataset import Dataset
from likeness.core.base.library import slugify
from likeness.core.base.message import OTHER, Message, Role
from likeness.core.base.progress import Progress, Work
from likeness.core.privacy.decisions import CONTENT, Decisions, Flag, load_decisions
from likeness.core.privacy.flagging import ADDED_REASONS, SEEN_BEFORE, Flagger
from likeness.core.privacy.gate import Gate, MessageGate, Passed
from likeness.core.privacy.known_values import KnownValues
from likeness.core.privacy.labels import with_iso_time
from likeness.core.privacy.masking import Decided
from likeness.core.privacy.originals import originals, recurring_values, source_entries
from likeness.core.privacy.palace import read_state, write_state
from likeness.core.privacy.rows import Row, RowWriter, make_row
from likeness.core.privacy.stamps import corrected_messages, review_stamp, source_stamp
from likeness.core.sources.corrections import load_corrections, source_key, speaker_key
from likeness.core.sources.integrity import require_intact
from likeness.core.sources.records import read_messages
from likeness.core.sources.store import DATE_SUFFIX, SourceEntry, first_free, list_sources

BATCH = 1000
SCANS_PER_STEP = 100
Detected = dict[int, list[Flag]]
"""The detectors' flags in one source file, by byte offset."""


def sync_catalog(dataset: Dataset, database: sqlite3.Connection, decisions: Decisions | None = None) -> Work[None]:
    """`decisions` stands in for the saved ones, for a trial inside a transaction that is rolled back."""
    with dataset.writing():
        require_intact(dataset)
        yield from _Sync(dataset, database, decisions or load_decisions(dataset)).run()


class _Sync:
    def __init__(self, dataset: Dataset, database: sqlite3.Connection, decisions: Decisions) -> None:
        self.dataset, self.database, self.decisions = dataset, database, decisions
        self.corrections = load_corrections(dataset)
        self.writer = RowWriter(database)
        self._register_sources()
        self.entries = source_entries(dataset, database)
        self.stale = self._stale_sources()
        self.gate = MessageGate(Flagger(dataset, decisions, recurring_values(dataset, database, skip=self.stale)))

    def run(self) -> Work[None]:
        flagger = self.gate.flagger
        corrected = corrected_messages(self.decisions, self.corrections)
        applied = json.loads(read_state(self.database, "corrected") or "{}")
        changed = {id_ for id_, _ in corrected.items() ^ applied.items()}
        recheck = {seq for seq, row in self.writer.existing(changed).values() if row.source not in self.stale}
        for _, message in originals(self.dataset, self.database, sorted(recheck)):
            flagger.learn(message.content, list(flagger.marked(message)))
        # Every file is scanned before any is gated, since a later message can give away a value in an earlier one.
        detected = {}
        for number in self.stale:
            detected[number] = yield from self._scan(self.entries[number])
        self.gate.forget_labels()
        for number in self.stale:
            yield from self._load(number, detected.pop(number))
        yield from self._regate(recheck | self._apply_decisions())
        yield from self._spread_values()
        with self._saving():
            self._label_sources()
            write_state(self.database, "corrected", json.dumps(corrected))
            write_state(self.database, "review", review_stamp(self.dataset))

    def _register_sources(self) -> None:
        keys = [source_key(self.dataset, entry.filename) for entry in list_sources(self.dataset)]
        known = dict(self.database.execute("SELECT key, number FROM sources"))
        with transaction(self.database):
            write_state(self.database, "review", "")
            for number in (known[key] for key in known.keys() - keys):
                self.writer.delete(self._seqs("SELECT seq FROM messages WHERE source = ?", number))
                self.database.execute("DELETE FROM sources WHERE number = ?", (number,))
            added = [(key,) for key in keys if key not in known]
            self.database.executemany("INSERT INTO sources VALUES (NULL, ?, 'source', '', '')", added)
            self.writer.flush()

    def _stale_sources(self) -> list[int]:
        """Those that changed, and those with a speaker or title on which the decision changed."""
        stamps = dict(self.database.execute("SELECT number, stamp FROM sources"))
        rows = self.database.execute(
            "SELECT DISTINCT source, value, kind, state FROM flags JOIN messages USING (seq) WHERE field != ?",
            (CONTENT,),
        )
        relabelled = {
            source for source, value, kind, old in rows if _differ(old, self.decisions.state("", value, kind))
        }
        stale = [number for number in self.entries if number in relabelled or stamps[number] != self._stamp(number)]
        self.database.executemany("UPDATE sources SET stamp = '' WHERE number = ?", [(number,) for number in stale])
        return stale

    def _scan(self, entry: SourceEntry) -> Work[Detected]:
        flagger = self.gate.flagger
        detected: Detected = {}
        previous: dict[str, str] = {}
        for done, (offset, message) in enumerate(self._read(entry)):
            if done % SCANS_PER_STEP == 0:
                yield Progress("Scanning for private details", done, entry.lines or None)
            before = previous.get(message.conversation_id)
            if flags := flagger.detect(message.content, self._earlier_text(message) if before is None else before):
                detected[offset] = flags
            flagger.learn(message.content, [*flags, *flagger.marked(message)])
            previous[message.conversation_id] = "" if message.is_document else message.content
        return detected

    def _earlier_text(self, message: Message) -> str:
        """A longer export can open with the answer to a question that an earlier one ended on."""
        if message.is_document:
            return ""
        row = self.database.execute(
            "SELECT content FROM messages WHERE conversation = ? AND time <= ? AND id != ? "
            "ORDER BY time DESC, seq DESC LIMIT 1",
            (self.gate.labels(message).conversation_id, message.timestamp or "", message.id),
        ).fetchone()
        return (row and row[0]) or ""

    def _load(self, number: int, detected: Detected) -> Work[None]:
        entry, stamp, done = self.entries[number], self._stamp(number), 0
        unseen = self._seqs("SELECT seq FROM messages WHERE source = ?", number)
        label_values: set[str] = set()
        self._label_sources()
        for batch in batched(self._read(entry), BATCH):
            yield Progress("Masking and filing", done, entry.lines or None)
            with self._saving():
                existing = self.writer.existing(message.id for _, message in batch)
                for offset, message in batch:
                    seq, old = existing.get(message.id, (0, None))
                    if old and seq not in unseen:
                        continue  # A repeat of a message that is stored elsewhere.
                    unseen.discard(seq)
                    passed = self.gate.admit(message, detected.get(offset, []))
                    # A speaker or title is flagged once for each source, not on each of its messages.
                    fresh = [pair for pair in passed.labels.flags if pair[0].value not in label_values]
                    label_values.update(flag.value for flag, _ in fresh)
                    row = self._row(message, passed, number, offset)
                    if old:
                        self._replace(seq, old, row, message, passed, fresh)
                    else:
                        existing[message.id] = self.writer.insert(row, passed.flags + fresh), row
            done += len(batch)
        with self._saving():
            self.writer.delete(unseen)
            self.database.execute("UPDATE sources SET stamp = ? WHERE number = ?", (stamp, number))

    def _apply_decisions(self) -> set[int]:
        """Save the changes of state that leave the text as it is, and return the messages that need gating anew."""
        if read_state(self.database, "decided") == (stamp := self.dataset.keyed_hash(self.decisions.model_dump_json())):
            return set()
        query = "SELECT flags.rowid, seq, id, field, value, kind, state FROM flags JOIN messages USING (seq)"
        regate, renamed = set(), []
        for rowid, seq, message_id, field, value, kind, old in self.database.execute(query):
            new = self.decisions.state(message_id if field == CONTENT else "", value, kind)
            if _differ(old, new):
                regate.add(seq)
            elif old != new:
                renamed.append((new, rowid))
        with self._saving():
            self.database.executemany("UPDATE flags SET state = ? WHERE rowid = ?", renamed)
            write_state(self.database, "decided", "" if regate else stamp)
        return regate

    def _regate(self, seqs: set[int]) -> Work[None]:
        done = 0
        for batch in batched(originals(self.dataset, self.database, sorted(seqs)), BATCH):
            yield Progress("Applying decisions", done, len(seqs))
            with self._saving():
                existing = self.writer.existing(message.id for _, message in batch)
                for seq, message in batch:
                    old, stored = existing[message.id][1], self._stored_flags(seq)
                    detected = [flag for flag in stored if flag.field == CONTENT and flag.reason not in ADDED_REASONS]
                    passed = self.gate.admit(message, detected)
                    held = {flag.value for flag in stored if flag.field != CONTENT}
                    fresh = [
                        pair for pair in passed.labels.flags if pair[0].value in held or pair[0].reason == SEEN_BEFORE
                    ]
                    self._replace(seq, old, self._row(message, passed, old.source, old.offset), message, passed, fresh)
            done += len(batch)

    def _spread_values(self) -> Work[None]:
        """Flag a newly known value in older messages, and unflag one that nothing gives away any more."""
        spread = {row[0] for row in self.database.execute("SELECT value FROM spread")}
        recurring = {row[0] for row in self.database.execute("SELECT value FROM flags WHERE recurs")}
        if spread == recurring:
            return
        known, new = recurring_values(self.dataset, self.database), KnownValues()
        for value in recurring - spread:
            new.add(known.by_key[value])
        self.gate = MessageGate(Flagger(self.dataset, self.decisions, known))
        seqs = self._seqs(
            "SELECT seq FROM flags WHERE reason = ? AND value NOT IN (SELECT value FROM flags WHERE recurs)",
            SEEN_BEFORE,
        )
        texts = self.database.execute(
            "SELECT seq, content || ' ' || speaker || ' ' || source_file || ' ' || metadata FROM messages "
            f"WHERE ? AND content IS NOT NULL AND source NOT IN ({','.join(map(str, self.stale))})",
            (bool(new.by_key),),
        )
        yield from self._regate(seqs | {seq for seq, text in texts if any(new.find(text))})
        with self._saving():
            self.database.execute("DELETE FROM spread")
            self.database.executemany("INSERT INTO spread VALUES (?)", [(value,) for value in recurring])

    def _label_sources(self) -> None:
        gate = Gate(self.gate.flagger, lambda _: None)
        labels: dict[tuple[str, str], str] = {}
        taken, masked_names = set[str](), set[str]()
        for number, entry in self.entries.items():
            if (key := (entry.group or entry.filename, entry.label)) not in labels:  # An update has its source's label.
                labels[key] = first_free(_clear_name(gate, entry.label), taken)
                taken.add(labels[key])
            label, name = labels[key], entry.filename
            if _clear_name(gate, stem := DATE_SUFFIX.sub("", Path(name).stem)) != stem:
                masked_names.add(free := first_free(label, masked_names))
                name = f"{free}.jsonl"
            self.database.execute("UPDATE sources SET label = ?, file_name = ? WHERE number = ?", (label, name, number))

    def _row(self, message: Message, passed: Passed, number: int, offset: int) -> Row:
        hidden = message.id in self.corrections.superseded
        return make_row(message, passed, number, offset, self._role(message, number), hidden=hidden)

    def _role(self, message: Message, number: int) -> Role:
        if not self.corrections.roles:
            return message.role
        roles = self.corrections.roles.get(source_key(self.dataset, self.entries[number].filename), {})
        corrected = roles.get(speaker_key(self.dataset, message.speaker), message.role)
        return OTHER if message.metadata.get("forwarded") else corrected

    def _replace(
        self, seq: int, old: Row, new: Row, message: Message, passed: Passed, label_flags: list[Decided]
    ) -> None:
        if new != old:
            self.writer.note_losses(old, message, passed)
        self.writer.update(seq, old, new, passed.flags + label_flags)

    def _stored_flags(self, seq: int) -> list[Flag]:
        query = "SELECT field, start, end, kind, value, confidence, reason, recurs FROM flags WHERE seq = ?"
        return [Flag(*row) for row in self.database.execute(query, (seq,))]

    def _read(self, entry: SourceEntry) -> Iterable[tuple[int, Message]]:
        stored = read_messages(self.dataset, self.dataset.sources / entry.filename)
        return ((offset, with_iso_time(message)) for offset, message in stored)

    def _stamp(self, number: int) -> str:
        return source_stamp(self.dataset, self.entries[number], self.decisions, self.corrections)

    def _seqs(self, query: str, *parameters: object) -> set[int]:
        return {row[0] for row in self.database.execute(query, parameters)}

    @contextmanager
    def _saving(self) -> Iterator[None]:
        with transaction(self.database):
            yield
            self.writer.flush()
            self.gate.save()


def _differ(old: str, new: str) -> bool:
    """Pending reads the same as redacted."""
    return old != new and {old, new} != {"pending", "redact"}


def _clear_name(gate: Gate, slug: str) -> str:
    """A slug has hyphens where the name had spaces, so try it both ways."""
    for spelling in (slug, slug.replace("-", " ")):
        if (cleared := gate.clear(spelling)) != spelling:
            return slugify(cleared)
    return slug
