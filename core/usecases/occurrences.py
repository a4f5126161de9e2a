"""Give an export's messages their ids. The same speaker, time and text in two chats is two messages.

Such messages differ by their occurrence number, which runs across the dataset. One that the dataset holds in the same
chat keeps the number that it has there, and any other takes the lowest that is free. So no stored id ever changes.
"""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, combinations, count, groupby, islice
from typing import NamedTuple

from likeness.core.base.batches import batched
from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import Damaged
from likeness.core.base.message import Message
from likeness.core.base.progress import Progress, Work
from likeness.core.privacy.originals import originals, source_entries
from likeness.core.privacy.rows import RowWriter
from likeness.core.readers.persona import AI_SUFFIX
from likeness.core.readers.reading import Reading
from likeness.core.readers.same_chat import Mark, Run, agreement, are_copies, is_own_id, mark_of
from likeness.core.sources.corrections import correcting, load_corrections
from likeness.core.sources.identity import message_id

STAGE = "Looking for messages that you have"
BATCH = 1000
CROWD = 8
"""A message in more chats than this is a greeting or an "ok", and not every two of those chats are compared."""
MOST_COMPARED = 50
DOCUMENTS = ""
"""All documents count as one chat, since a note that was moved is still the same note."""

SCHEMA = """
    PRAGMA journal_mode = OFF;
    CREATE TABLE said (position INTEGER PRIMARY KEY, first, chat, time, text, speaker, is_forgotten);
    CREATE TABLE held (first, number, id, source_group, chat, PRIMARY KEY (first, number)) WITHOUT ROWID;
"""
CONTESTED = """
    WITH contested AS (
        SELECT first, count(DISTINCT chat) > ? AS is_crowded FROM said GROUP BY first
        HAVING count(*) > 1 OR first IN (SELECT first FROM held)
    )
    SELECT first, position, chat FROM contested CROSS JOIN said USING (first) ORDER BY is_crowded, first, position
"""


class _Stored(NamedTuple):
    """A conversation of one source."""

    group: str
    id: str


@dataclass
class Numbering:
    """`numbers` has the occurrence numbers but 0, by position in the export.

    `copies` are the positions of messages whose id an earlier one has too, and `chats` gives the copies of a chat
    the id of the one that begins first. `repeats` is as in `Corrections`.

    A message that the dataset has, or has forgotten, as an earlier release read it keeps that id. `earlier` has
    those readings, by the id that today's would have, and `reread` gathers the ids that they gave.
    """

    dataset: Dataset
    numbers: dict[int, int] = field(default_factory=dict)
    copies: set[int] = field(default_factory=set)
    chats: dict[str, str] = field(default_factory=dict)
    repeats: dict[str, int] = field(default_factory=dict)
    earlier: dict[str, Message] = field(default_factory=dict)
    reread: set[str] = field(default_factory=set)

    def id_of(self, message: Message, number: int) -> str:
        earlier = self.earlier.get(message_id(self.dataset, message, 0)) if self.earlier else None
        id_ = message_id(self.dataset, earlier or message, number)
        if earlier:
            self.reread.add(id_)
        return id_

    def with_ids(self, messages: Iterable[Message]) -> Iterator[Message]:
        for position, message in enumerate(messages):
            message.id = self.id_of(message, self.numbers.get(position, 0))
            message.conversation_id = self.chats.get(message.conversation_id, message.conversation_id)
            yield message

    def save(self) -> None:
        if self.repeats:
            with correcting(self.dataset) as corrections:
                corrections.repeats |= self.repeats


def number_messages(
    dataset: Dataset, catalog: sqlite3.Connection, reading: Reading, leave_out: frozenset[str]
) -> Work[Numbering]:
    """Nothing is stored. The scratch database holds hashes and times, and no text."""
    with closing(sqlite3.connect("", check_same_thread=False)) as scratch:
        scratch.executescript(SCHEMA)
        survey = _Survey(dataset, catalog, scratch)
        yield from survey.find_earlier(reading)
        for done, batch in enumerate(batched(reading.messages(frozenset(), leave_out), BATCH)):
            yield Progress(STAGE, done * BATCH, reading.preview.messages)
            survey.add(batch, done * BATCH)
        return (yield from _Dealer(survey).deal())


class _Survey:
    """Each message under its `first` id, that of occurrence 0, and the numbers that are stored or forgotten."""

    def __init__(self, dataset: Dataset, catalog: sqlite3.Connection, scratch: sqlite3.Connection) -> None:
        self.dataset, self.catalog, self.scratch = dataset, catalog, scratch
        self.corrections = load_corrections(dataset)
        self.groups = {n: entry.group or entry.filename for n, entry in source_entries(dataset, catalog).items()}
        self.samples: dict[str, Message] = {}
        self.speakers: dict[str, int] = {}
        self.numbering = Numbering(dataset)

    def find_earlier(self, reading: Reading) -> Work[None]:
        for batch in batched(reading.earlier_readings(), BATCH):
            yield Progress(STAGE)
            ids = [(message_id(self.dataset, now, 0), message_id(self.dataset, then, 0)) for now, then in batch]
            stored = RowWriter(self.catalog).existing(chain(*ids))
            for (new, old), (_, earlier) in zip(ids, batch, strict=True):
                if new not in stored and (old in stored or old in self.corrections.forgotten.messages):
                    self.numbering.earlier[new] = earlier

    def add(self, batch: list[Message], start: int) -> None:
        rows, asked = [], {}
        for position, message in enumerate(batch, start):
            message.id = self.numbering.id_of(message, 0)
            chat = DOCUMENTS if message.is_document else message.conversation_id
            self.samples.setdefault(chat, message)
            speaker = self.speakers.setdefault(message.speaker, len(self.speakers))
            is_forgotten = not message.is_document and not self.corrections.forgotten.spare(self.dataset, message)
            rows.append(
                (position, message.id, chat, *mark_of(message.timestamp, message.content), speaker, is_forgotten)
            )
            asked[message.id] = message
        self.scratch.executemany("INSERT INTO said VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
        self._find_held(asked)

    def _find_held(self, asked: dict[str, Message]) -> None:
        """Try each number in turn, up to one that was never given out."""
        for number in count():
            ids = {first: self.numbering.id_of(asked[first], number) if number else first for first in asked}
            stored = RowWriter(self.catalog).existing(ids.values())
            held: dict[str, tuple[str, str | None, str | None]] = {}
            for first, id_ in ids.items():
                if id_ in stored:
                    row = stored[id_][1]
                    held[first] = (
                        id_,
                        self.groups.get(row.source, ""),
                        DOCUMENTS if row.is_document else row.conversation,
                    )
                elif id_ in self.corrections.forgotten.messages:
                    held[first] = (id_, None, None)
            rows = [(first, number, *rest) for first, rest in held.items()]
            self.scratch.executemany("INSERT OR IGNORE INTO held VALUES (?, ?, ?, ?, ?)", rows)
            asked = {
                first: message
                for first, message in asked.items()
                if first in held or number + 1 < self.corrections.repeats.get(first, 0)
            }
            if not asked:
                return

    def incoming(self, chat: str) -> Run:
        names, sample = list(self.speakers), self.samples[chat]
        rows = self.scratch.execute("SELECT time, text, speaker FROM said WHERE chat = ? AND NOT is_forgotten", (chat,))
        return _run(chat, sample, (((time, text), names[speaker]) for time, text, speaker in rows))

    def stored(self, chat: _Stored) -> Run:
        """The catalog's text may be masked, so a message that the export has too is taken as the export has it."""
        query = (
            "SELECT id, time, text FROM held CROSS JOIN said WHERE held.chat = ? AND source_group = ? "
            "AND position = (SELECT min(position) FROM said WHERE first = held.first)"
        )
        unmasked = {id_: (time, text) for id_, time, text in self.scratch.execute(query, (chat.id, chat.group))}
        query = "SELECT seq, source, id, time, content, speaker FROM messages WHERE conversation = ?"
        said, examples = [], {}
        for seq, source, id_, time, content, speaker in self.catalog.execute(query, (chat.id,)):
            if self.groups.get(source, "") == chat.group:
                said.append((unmasked.get(id_) or mark_of(time, content or ""), speaker))
                examples[speaker] = seq
        written: dict[int, Message] = {}
        with suppress(Damaged, OSError):  # A file that waits to be refilled cannot be read.
            written.update(originals(self.dataset, self.catalog, examples.values()))
        names = {shown: written[seq].speaker if seq in written else shown for shown, seq in examples.items()}
        sample = written[max(written)] if written else Message(role="user", content="", conversation_id=chat.id)
        return _run(sample.conversation_id, sample, ((mark, names[speaker]) for mark, speaker in said))


def _run(id_: str, sample: Message, said: Iterable[tuple[Mark, str]]) -> Run:
    return Run(id_, sample.source_type, str(sample.metadata.get("title", "")), said)


class _Dealer:
    """Deals out the occurrence numbers of one speaker, time and text at a time."""

    def __init__(self, survey: _Survey) -> None:
        self.survey, self.numbering = survey, survey.numbering
        self.incoming, self.stored = cache(survey.incoming), cache(survey.stored)
        self.agreements: defaultdict[str, dict[_Stored, int]] = defaultdict(dict)
        self.copies: defaultdict[str, list[str]] = defaultdict(list)

    def deal(self) -> Work[Numbering]:
        scratch = self.survey.scratch
        for table, column in (("said", "first"), ("said", "chat"), ("held", "chat")):
            yield Progress(STAGE)
            scratch.execute(f"CREATE INDEX {table}_by_{column} ON {table} ({column})")
        self._find_copies()
        for done, (first, rows) in enumerate(groupby(scratch.execute(CONTESTED, (CROWD,)), key=lambda row: row[0])):
            if done % BATCH == 0:
                yield Progress(STAGE)
            numbers = self._numbers(first, {position: chat for _, position, chat in rows})
            self.numbering.numbers |= {position: number for position, number in numbers.items() if number}
            self.numbering.copies |= (
                numbers.keys() - {n: position for position, n in reversed(numbers.items())}.values()
            )
        return self.numbering

    def _find_copies(self) -> None:
        """Of one chat under two ids in this export, as in two formats or two windows."""
        query = "SELECT speaker, chat FROM said WHERE first = ? AND chat != '' AND time != '' GROUP BY chat"
        shared = "SELECT first FROM said GROUP BY first HAVING count(DISTINCT chat) BETWEEN 2 AND ?"
        speakers: defaultdict[tuple[str, str], set[int]] = defaultdict(set)
        for (first,) in self.survey.scratch.execute(shared, (CROWD,)):
            for (speaker, one), (_, other) in combinations(self.survey.scratch.execute(query, (first,)), 2):
                speakers[min(one, other), max(one, other)].add(speaker)
        order = {chat: number for number, chat in enumerate(self.survey.samples)}
        for (one, other), both in speakers.items():
            if len(both) > 1 and are_copies(self.incoming(one), self.incoming(other)):
                family = sorted({one, other, *self.copies[one], *self.copies[other]}, key=order.__getitem__)
                self.copies |= dict.fromkeys(family, family)
                if not any(name.endswith(AI_SUFFIX) for name in self.incoming(one).speakers):  # A fork stays apart.
                    self.numbering.chats |= dict.fromkeys(family, family[0])

    def _numbers(self, first: str, chats: dict[int, str]) -> dict[int, int]:
        """By position. `chats` has the chat at each."""
        held: defaultdict[_Stored, list[int]] = defaultdict(list)
        forgotten: list[int] = []
        query = "SELECT number, source_group, chat FROM held WHERE first = ? ORDER BY number"
        for number, group, chat in self.survey.scratch.execute(query, (first,)):
            (forgotten if chat is None else held[_Stored(group, chat)]).append(number)
        taken = {*forgotten, *(number for numbers in held.values() for number in numbers)}
        wanted = Counter(chats.values())
        dealt = self._claim(wanted, held)
        free, seen, numbers = (number for number in count() if number not in taken), Counter[str](), {}
        for position, chat in chats.items():
            own, nth = dealt[chat], seen[chat]
            if nth == len(own):
                # Nobody knows which chat a forgotten one was in, so it stays out of each that does not have it.
                others = [number for copy in self.copies.get(chat, ()) for number in dealt[copy]]
                unused = (number for number in (*others, *forgotten) if number not in own)
                own.append(next(chain(unused, free)))
            numbers[position] = own[nth]
            seen[chat] += 1
        highest = max(numbers.values())
        if highest >= max(min(wanted.values()), self.survey.corrections.repeats.get(first, 0)):
            self.numbering.repeats[first] = highest + 1
        return numbers

    def _claim(self, wanted: Counter[str], held: dict[_Stored, list[int]]) -> defaultdict[str, list[int]]:
        """Each chat takes the numbers that it has in the dataset, the surest first."""
        dealt: defaultdict[str, list[int]] = defaultdict(list)

        def take(chat: str, stored: _Stored) -> None:
            while stored in held and len(dealt[chat]) < wanted[chat]:
                dealt[chat].append(held[stored].pop(0))
                if not held[stored]:
                    del held[stored]

        def short() -> list[str]:
            return [chat for chat in wanted if held and len(dealt[chat]) < wanted[chat]]

        namesakes = defaultdict(list)
        for stored in [stored for stored in held if stored.id in wanted]:
            namesakes[stored.id].append(stored)
            if stored.id == DOCUMENTS or is_own_id(stored.id, self.survey.samples[stored.id].source_file):
                take(stored.id, stored)
        pairs = [
            (chat, stored)
            for chat in short()
            for stored in ([*namesakes[chat], *self.agreements[chat]] if len(wanted) > CROWD else held)
            if stored in held
        ]
        for chat, stored in sorted(pairs, key=lambda pair: (-self._agreement(*pair), pair[0] != pair[1].id)):
            if self._agreement(chat, stored):
                take(chat, stored)
        for chat in short():
            for stored in list(islice(held, MOST_COMPARED)):
                if len(dealt[chat]) < wanted[chat] and self._agreement(chat, stored):
                    take(chat, stored)
        return dealt

    def _agreement(self, chat: str, stored: _Stored) -> int:
        known = self.agreements[chat]
        if stored not in known:
            known[stored] = 1 if DOCUMENTS in (chat, stored.id) else agreement(self.incoming(chat), self.stored(stored))
        return known[stored]
