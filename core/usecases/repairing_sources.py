"""Mend files in `sources/`: refill one from its export, or keep what it has, less all that was forgotten."""

import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from likeness.core.base import inventory
from likeness.core.base.dataset import Dataset
from likeness.core.base.inventory import ABSENT, SOURCE, name_of, replacing_listed
from likeness.core.base.message import Message
from likeness.core.base.progress import Progress, Work
from likeness.core.base.text import counted
from likeness.core.privacy.palace import open_tables
from likeness.core.readers.reading import Reading
from likeness.core.sources.corrections import Forgotten, load_corrections, source_key
from likeness.core.sources.integrity import Fault, find_faults
from likeness.core.sources.records import read_lines, read_messages
from likeness.core.sources.store import (
    SourceEntry,
    SourceWriter,
    delete_source,
    list_sources,
    read_index,
    rewrite_source,
    save_index,
)
from likeness.core.usecases.forgotten_labels import Blotter
from likeness.core.usecases.occurrences import number_messages

STEP = 5000
REFILL = "Restore it from a backup, or import its export again: what is missing is put back."


@dataclass
class SourceRepair:
    """What a file holds now. `had` is the number of messages that the index gives it."""

    fault: Fault
    had: int = 0
    kept: int = 0
    forgotten: int = 0
    broken_from: int = 0
    was_removed: bool = False

    @property
    def has_lost_messages(self) -> bool:
        return self.fault.can_be_refilled and self.kept < self.had

    @property
    def is_an_edit(self) -> bool:
        """Whole, and with nothing in it that the user took out: what a person might have meant."""
        return not (self.forgotten or self.broken_from or self.was_removed)

    def describe(self) -> str:
        if self.fault.state == "missing":
            return f"{REFILL} A repair goes on without it, and drops what rests on its messages."
        if self.was_removed:
            return "It is of a source that was removed. A repair deletes it again."
        gone = f"It holds {counted(self.forgotten, 'message')} that you had forgotten. " * bool(self.forgotten)
        if self.fault.state == "stray":
            rest = f"keeps the {self.kept:,} that no other source has" if self.kept else "deletes it, as it has no news"
            return f"{gone}A repair {rest}."
        broken = f"It is damaged from line {self.broken_from} on. " * bool(self.broken_from)
        short = f"It had {self.had:,} messages, and has {self.kept:,}. {REFILL} " * (self.kept < self.had)
        return f"{gone}{broken}{short}A repair keeps {counted(self.kept, 'message')} of it."


def plan_source_repairs(dataset: Dataset, faults: list[Fault], forgotten: Forgotten) -> Work[list[SourceRepair]]:
    had = {f"sources/{entry.filename}": entry.lines for entry in read_index(dataset).files}
    sieve = yield from _sieve(dataset, faults, forgotten)
    repairs = [SourceRepair(fault, had.get(fault.name, 0)) for fault in faults]
    for repair in (repair for repair in repairs if repair.fault.state != "missing"):
        path = dataset.path / repair.fault.name
        repair.was_removed = _was_removed(dataset, repair.fault)
        for number, (_, line, message) in enumerate(read_lines(dataset, path), 1):
            if number % STEP == 1:
                yield Progress("Checking the sources", number, repair.had or None)
            if message:
                repair.forgotten += sieve.spared(message) != message
                repair.kept += sieve.kept(message, repair.fault.state == "stray") is not None
            elif line.strip():
                repair.broken_from = repair.broken_from or number
    return repairs


def repair_sources(dataset: Dataset, faults: list[Fault], forgotten: Forgotten, *, everywhere: bool) -> Work[None]:
    """With `everywhere`, more may have been forgotten than the sound files know."""
    sieve = yield from _sieve(dataset, faults, forgotten)
    by_name = {fault.name: fault for fault in faults}
    for entry in list_sources(dataset):
        yield Progress("Repairing")
        fault = by_name.get(f"sources/{entry.filename}")
        if fault and _was_removed(dataset, fault):
            delete_source(dataset, entry)
        elif fault or everywhere:
            _rewrite(dataset, entry, sieve, is_stray=bool(fault and fault.state == "stray"))
    if any(fault.state == "missing" for fault in faults) and (listed := inventory.load_inventory(dataset)):
        present = {name_of(dataset, path) for path in dataset.sources.glob("[!.]*.jsonl")}
        listed.files |= {name: [ABSENT] for name in listed.files if name.startswith(SOURCE) and name not in present}
        inventory.save_inventory(dataset, listed)
        save_index(dataset, list_sources(dataset))


def refill(dataset: Dataset, reading: Reading, persona: frozenset[str], leave_out: frozenset[str]) -> Work[int]:
    """Put lost messages back where they were, so that nothing made from them goes. Returns how many.

    A file is touched only if the export has all that it lacks.
    """
    faults = find_faults(dataset)
    if not faults or not all(fault.can_be_refilled for fault in faults):
        return 0
    entries = [e for e in read_index(dataset).files if any(f.name == f"sources/{e.filename}" for f in faults)]
    lost = {entry.filename: ids for entry in entries if (ids := _lost_ids(dataset, entry))}
    sieve, wanted, found = (
        _Sieve(Blotter(dataset, load_corrections(dataset).forgotten)),
        set().union(*lost.values()),
        {},
    )
    if not wanted:
        return 0
    with closing(open_tables(dataset)) as catalog:
        numbering = yield from number_messages(dataset, catalog, reading, leave_out)
    for done, message in enumerate(numbering.with_ids(reading.messages(persona, leave_out))):
        if done % STEP == 0:
            yield Progress("Looking for what was lost", done)
        if message.id in wanted and (spared := sieve.spared(message)):
            found[message.id] = spared
    whole = [entry for entry in entries if entry.filename in lost and lost[entry.filename].keys() <= found.keys()]
    for entry in whole:
        path = dataset.sources / entry.filename
        with replacing_listed(dataset, path) as file:
            writer = SourceWriter(file)
            writer.write(filter(None, map(sieve.spared, _stored(dataset, path))))
            own = lost[entry.filename]
            writer.write(_in_chat(message, own[message.id]) for message in found.values() if message.id in own)
        mended = writer.tally.describe(entry)
        save_index(dataset, [mended if old.filename == entry.filename else old for old in read_index(dataset).files])
    return sum(len(lost[entry.filename]) for entry in whole)


def _in_chat(message: Message, known_as: str) -> Message:
    """A later export can give a chat another id. The catalog has the stored one, unless that is masked."""
    return message if "[" in known_as else replace(message, conversation_id=known_as)


def _lost_ids(dataset: Dataset, entry: SourceEntry) -> dict[str, str]:
    """Each with its conversation."""
    with closing(open_tables(dataset)) as database:
        query = "SELECT id, conversation FROM messages WHERE source = (SELECT number FROM sources WHERE key = ?)"
        known = dict(database.execute(query, (source_key(dataset, entry.filename),)))
    left = {message.id for message in _stored(dataset, dataset.sources / entry.filename)}
    return {id_: conversation for id_, conversation in known.items() if id_ not in left}


def _stored(dataset: Dataset, path: Path) -> Iterator[Message]:
    return (message for _, message in (read_messages(dataset, path) if path.exists() else ()))


@dataclass
class _Sieve:
    """`elsewhere` has the hashes of the ids in the files that belong here."""

    blotter: Blotter
    elsewhere: frozenset[int] = frozenset()

    def spared(self, message: Message) -> Message | None:
        left = self.blotter.forgotten.spare(self.blotter.dataset, message)
        return self.blotter.message(left) if left and self.blotter.forgotten.labels else left

    def kept(self, message: Message, is_stray: bool) -> Message | None:
        return None if is_stray and hash(message.id) in self.elsewhere else self.spared(message)


def _sieve(dataset: Dataset, faults: list[Fault], forgotten: Forgotten) -> Work[_Sieve]:
    strays, ids = {dataset.path / fault.name for fault in faults if fault.state == "stray"}, set[int]()
    for path in set(dataset.sources.glob("[!.]*.jsonl")) - strays if strays else ():
        yield Progress("Checking the sources")
        ids.update(hash(message.id) for message in _stored(dataset, path))
    return _Sieve(Blotter(dataset, forgotten), frozenset(ids))


def _rewrite(dataset: Dataset, entry: SourceEntry, sieve: _Sieve, *, is_stray: bool) -> None:
    """A line that someone broke may yet be mended by hand, so only one that was cut off goes."""
    rewrite_source(
        dataset,
        entry,
        lambda message: sieve.kept(message, is_stray),
        lambda line: line.endswith(b"\n") and not is_stray,
    )


def _was_removed(dataset: Dataset, fault: Fault) -> bool:
    """A conflicted copy's name starts like the original's."""
    listed, stem = inventory.load_inventory(dataset), Path(fault.name).stem
    if fault.state != "stray" or listed is None:
        return False
    ends = (end for end in range(len(stem), 0, -1) if not re.fullmatch(r"-?\d+", stem[end:]))  # Not the next import.
    names = (name_of(dataset, dataset.sources / f"{stem[:end]}.jsonl") for end in ends)
    return next((listed.files[name] == [ABSENT] for name in names if name in listed.files), False)
