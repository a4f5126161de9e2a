"""Importing an export again mends what an earlier release misread in it.

A message with a wrong text gets the right one and keeps its id, so its citations and the user's decisions stand.
What should never have been a message is hidden, like an edited note's earlier version.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher

from likeness.core.base.batches import batched
from likeness.core.base.message import OWNER, Message
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.choices import with_marks
from likeness.core.privacy.decisions import CONTENT, Mark, load_decisions, save_decisions, value_key
from likeness.core.privacy.flagging import MARKED, SEEN_BEFORE
from likeness.core.privacy.originals import originals, source_entries
from likeness.core.privacy.rows import Row, RowWriter
from likeness.core.readers.reading import Reading
from likeness.core.sources.corrections import WITHDRAWN, correcting, load_corrections
from likeness.core.sources.identity import message_id
from likeness.core.sources.store import rewrite_source
from likeness.core.usecases.misread_files import DATA
from likeness.core.usecases.occurrences import Numbering

BATCH = 1000


class Rereading:
    """Show it each stored message of the export with `meet`. Then `plan`, and then `apply` if it is no rehearsal."""

    def __init__(self, catalog: Catalog, reading: Reading, numbering: Numbering, replaced: set[str]) -> None:
        self.catalog, self.dataset, self.numbering = catalog, catalog.dataset, numbering
        self.corrections = load_corrections(self.dataset)
        self.entries = source_entries(self.dataset, catalog.database)
        self.unchecked = {number for number, entry in self.entries.items() if not entry.speakers_checked}
        self.withdrawn = {*replaced, *self._skipped_today(reading)} - self.corrections.superseded.keys()
        self.revived: set[str] = set()
        self._met: dict[int, tuple[int, Message]] = {}
        self._changed: dict[str, tuple[int, Message, Message]] = {}

    def was_forgotten(self, message: Message) -> bool:
        """As a row of a table in which the speakers went unnoticed."""
        forgotten = self.corrections.forgotten.messages
        if not (forgotten and self.unchecked and message.source_file.lower().endswith(DATA)):
            return False
        return message_id(self.dataset, replace(message, speaker=OWNER), 0) in forgotten

    def meet(self, message: Message, seq: int, row: Row) -> None:
        """A dropped message is left as it is, since the cause for dropping it may lie in the text that would go."""
        self.withdrawn.discard(message.id)
        if self.corrections.superseded.get(message.id) == WITHDRAWN:
            self.revived.add(message.id)
        if message.id in self.numbering.reread and row.content is not None:
            self._met[seq] = row.source, message

    def plan(self) -> tuple[int, int]:
        """How many messages get another text, and how many are hidden."""
        for seq, old in originals(self.dataset, self.catalog.database, sorted(self._met)):
            source, new = self._met[seq]
            if new.content != old.content:
                self._changed[old.id] = source, old, new
        return len(self._changed), len(self.withdrawn)

    def apply(self) -> None:
        """The marks go first, so that a kill uncovers nothing. The catalog is behind afterwards."""
        if self._changed and (marks := self._marks()):
            save_decisions(self.dataset, with_marks(load_decisions(self.dataset), marks))
        for source in {source for source, _, _ in self._changed.values()}:
            rewrite_source(self.dataset, self.entries[source], self._mended, lambda line: True)
        if self.withdrawn or self.revived:
            with correcting(self.dataset) as corrections:
                left = {old: new for old, new in corrections.superseded.items() if old not in self.revived}
                corrections.superseded = left | dict.fromkeys(sorted(self.withdrawn), WITHDRAWN)

    def _mended(self, stored: Message) -> Message:
        if stored.id not in self._changed:
            return stored
        new = self._changed[stored.id][2]
        details = {key: value for key, value in stored.metadata.items() if key != "forwarded"}
        details |= {"forwarded": True} if new.metadata.get("forwarded") else {}
        return replace(stored, content=new.content, role=new.role, metadata=details)

    def _skipped_today(self, reading: Reading) -> Iterator[str]:
        """A note is known by its place, since its text may have been edited, or else by its text."""
        seen: Counter[str] = Counter()
        for batch in batched(reading.withdrawn() if self.unchecked else (), BATCH):
            ids = []
            for message in batch:
                seen[first := message_id(self.dataset, message, 0)] += 1
                ids.append(message_id(self.dataset, message, seen[first] - 1))
            rows = RowWriter(self.catalog.database).existing(ids).values()
            yield from (row.id for _, row in rows if row.source in self.unchecked and not row.is_document)
            yield from self._notes([message for message in batch if message.conversation_id])

    def _notes(self, notes: list[Message]) -> Iterator[str]:
        if not notes:
            return
        places, names = {note.conversation_id for note in notes}, {_name(note.conversation_id) for note in notes}
        texts = {(_name(note.conversation_id), note.content) for note in notes}
        rows = self.catalog.database.execute("SELECT seq, source, conversation FROM messages WHERE is_document")
        seqs = [seq for seq, source, at in rows if source in self.unchecked and (_name(at) in names or "[" in at)]
        for _, stored in originals(self.dataset, self.catalog.database, seqs):
            is_same = stored.conversation_id in places or (_name(stored.conversation_id), stored.content) in texts
            if is_same and stored.id not in self.corrections.vouched:
                yield stored.id

    def _marks(self) -> dict[str, list[Mark]]:
        """What stays of each text that the user marked, and the values that only a mended message gave away."""
        query = (
            "SELECT id, kind, value, start, end, reason, recurs FROM flags JOIN messages USING (seq) WHERE field = ?"
        )
        rows = self.catalog.database.execute(query, (CONTENT,)).fetchall()
        marks: dict[str, list[Mark]] = {}
        given_away = {value for id_, _, value, *_, recurs in rows if recurs and id_ in self._changed}
        for id_, kind, value, start, end, reason, recurs in rows:
            if reason != MARKED and (reason != SEEN_BEFORE or value not in given_away):
                continue
            mark = Mark(kind=kind, value=value, start=start, length=end - start, recurs=recurs or value in given_away)
            if id_ in self._changed:
                marks.setdefault(id_, []).extend(self._moved(mark, *self._changed[id_][1:]))
            elif reason == SEEN_BEFORE:
                marks.setdefault(id_, []).append(mark)
        return {id_: own for id_, own in marks.items() if own}

    def _moved(self, mark: Mark, old: Message, new: Message) -> Iterator[Mark]:
        for before, after, size in SequenceMatcher(None, old.content, new.content).get_matching_blocks():
            start, end = max(before, mark.start), min(before + size, mark.start + mark.length)
            if (text := old.content[start:end]).strip():
                changes: dict[str, object] = {"start": start + after - before, "length": len(text)}
                if len(text) < mark.length:
                    changes |= {"value": value_key(self.dataset, mark.kind, text), "recurs": False}
                yield mark.model_copy(update=changes)


def _name(place: str) -> str:
    return place.rpartition("/")[2]
