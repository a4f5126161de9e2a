"""Holds what was read in a private temporary database, so that memory stays flat and time order is a query."""

import json
import re
import sqlite3
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from likeness.core.base.message import OTHER, PERSONA, Message
from likeness.core.readers.persona import Speaker
from likeness.core.readers.preview import ConversationCount
from likeness.core.readers.protocol import Entry, conversation_id
from likeness.core.readers.same_chat import OPENING_IDS, Mark, Run, agreement, mark_of

UNSTORABLE = re.compile("[\0\ud800-\udfff]")
INVISIBLE = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
BLANK = " \t\n\r\u00a0\u200b\u200e\u200f\ufeff"
NAMESAKE = re.compile(r" \(\d+\)$")
UNDATED = "~"
"""Sorts after every date."""
BATCH_CHARACTERS = 1_000_000
OPENING = 200
NOBODY = "Unknown"

COLUMNS = "time, voice, origin, text, forwarded, metadata"
SCHEMA = f"""
    PRAGMA journal_mode = OFF;
    CREATE TABLE entries ({COLUMNS}, earlier);
    CREATE TABLE withdrawn (speaker, time, text, chat);
"""
DROP_SECOND_COPIES = """
    WITH numbered AS (
        SELECT entries.rowid AS id, chat, time, voice, text,
               row_number() OVER (PARTITION BY origin, time, voice, text ORDER BY entries.rowid) AS occurrence
        FROM entries JOIN shared USING (origin) WHERE time != '~'
    ), ranked AS (
        SELECT id, row_number() OVER (PARTITION BY chat, time, voice, text, occurrence ORDER BY id) AS copy
        FROM numbered
    )
    DELETE FROM entries WHERE rowid IN (SELECT id FROM ranked WHERE copy > 1)
"""


def storable(text: str) -> str:
    if text.isascii() and "\0" not in text:
        return text
    text = UNSTORABLE.sub(lambda found: "" if found[0] == "\0" else "\ufffd", text)
    return unicodedata.normalize("NFC", text)  # One text has one id, however its accents were encoded.


def stored_text(text: str) -> str:
    text = storable(text).strip().strip(BLANK)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _stored_name(written: str) -> str:
    return " ".join(INVISIBLE.sub("", storable(written)).split())[:200] or NOBODY


class Spool:
    """Call `add` for each entry, then `seal` once, and only then ask."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.executescript(SCHEMA)
        self._batch: list[tuple[Any, ...]] = []
        self._batch_size = 0
        self._voices: dict[tuple[str, str, bool | None, tuple[str, ...]], int] = {}
        self._origins: dict[tuple[str, str, str, str], int] = {}
        self._names: dict[int, str] = {}
        self._places: list[tuple[str, ...]] = []
        self.speakers: list[Speaker] = []
        self.added = 0

    def close(self) -> None:
        self._database.close()

    def add(self, entry: Entry, text: str, file: str, reader: str) -> None:
        voices, origins = self._voices, self._origins
        voice = voices.setdefault((entry.speaker, entry.speaker_id, entry.owner, entry.aliases), len(voices))
        origin = origins.setdefault((entry.conversation, entry.title, file, entry.source_type or reader), len(origins))
        metadata = storable(json.dumps(entry.metadata, ensure_ascii=False, default=str)) if entry.metadata else None
        earlier = stored_text(entry.earlier) if entry.earlier else None
        earlier = "" if earlier == text else earlier
        self._batch.append((entry.time or UNDATED, voice, origin, text, int(entry.forwarded), metadata, earlier))
        self.added += 1
        self._batch_size += len(text) + len(earlier or "") + 200
        if self._batch_size > BATCH_CHARACTERS:
            self._flush()

    def withdraw(self, entry: Entry) -> None:
        """Note what an earlier release took for a message."""
        row = (_stored_name(entry.speaker), entry.time, stored_text(entry.text), storable(entry.conversation))
        self._database.execute("INSERT INTO withdrawn VALUES (?, ?, ?, ?)", row)

    def take_back(self, keep: int) -> None:
        """Forget all but the first `keep` entries."""
        self._flush()
        self._database.execute("DELETE FROM entries WHERE rowid > ?", (keep,))
        self.added = keep

    def seal(self) -> int:
        """Returns how many entries were dropped because another file of the same chat holds them too."""
        self._flush()
        self._places = [
            tuple(map(storable, (chat or file, *rest, file, kind))) for chat, *rest, file, kind in self._origins
        ]
        self._part_lookalikes()
        dropped = self._drop_second_copies()
        self._database.execute("CREATE INDEX by_time ON entries (time)")
        self._name_speakers()
        return dropped

    def span(self) -> tuple[str | None, str | None]:
        first, last = self._database.execute("SELECT min(time), max(time) FROM entries WHERE time < '~'").fetchone()
        return first, last

    def conversations(self) -> list[ConversationCount]:
        found: dict[str, ConversationCount] = {}
        for origin, messages in self._database.execute("SELECT origin, count(*) FROM entries GROUP BY origin"):
            chat, title, file, _ = self._places[origin]
            earlier = found[chat].messages if chat in found else 0
            found[chat] = ConversationCount(chat, title or file, earlier + messages)
        return sorted(found.values(), key=lambda conversation: -conversation.messages)

    def samples(self, persona: frozenset[str], wanted: int) -> list[Message]:
        """Spread evenly, so that a fault late in the export shows too."""
        total = sum(speaker.messages for speaker in self.speakers)
        offsets = sorted({step * (total - 1) // (wanted - 1) for step in range(wanted)}) if total else []
        nth = "SELECT rowid FROM entries ORDER BY time, rowid LIMIT 1 OFFSET ?"
        query = f"SELECT {COLUMNS} FROM entries WHERE rowid = ({nth})"
        return [self._message(self._database.execute(query, (offset,)).fetchone(), persona) for offset in offsets]

    def messages(self, persona: frozenset[str], leave_out: frozenset[str]) -> Iterator[Message]:
        for row in self._database.execute(f"SELECT {COLUMNS} FROM entries ORDER BY time, rowid"):
            if self._places[row[2]][0] not in leave_out:
                yield self._message(row, persona)

    def withdrawn(self) -> Iterator[Message]:
        for speaker, time, text, chat in self._database.execute("SELECT * FROM withdrawn"):
            yield Message(role=OTHER, speaker=speaker, content=text, timestamp=time, conversation_id=chat)

    def earlier_readings(self) -> Iterator[tuple[Message, Message]]:
        """Each message with another form that an earlier release may have given it. That knew fewer namesakes."""
        for *row, earlier in self._database.execute(f"SELECT {COLUMNS}, earlier FROM entries WHERE earlier NOT NULL"):
            name = self._names[row[1]]
            for speaker in dict.fromkeys((name, NAMESAKE.sub("", name))):
                if earlier or speaker != name:
                    message = self._message(tuple(row), frozenset())
                    yield message, replace(message, speaker=speaker, content=earlier or message.content)

    def _message(self, row: tuple[Any, ...], persona: frozenset[str]) -> Message:
        time, voice, origin, text, forwarded, stored = row
        chat, title, file, kind = self._places[origin]
        speaker = self._names[voice]
        metadata = json.loads(stored) if stored else {}
        if title:
            metadata["title"] = title
        if forwarded:
            metadata["forwarded"] = True
        return Message(
            role=PERSONA if speaker in persona and not forwarded else OTHER,
            speaker=speaker,
            content=text,
            timestamp=None if time == UNDATED else time,
            conversation_id=chat,
            source_file=file,
            source_type=kind,
            metadata=metadata,
        )

    def _flush(self) -> None:
        self._database.executemany("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)", self._batch)
        self._batch, self._batch_size = [], 0

    def _in_several_files(self) -> list[tuple[int, str]]:
        """Origins, each with its chat."""
        first_file: dict[str, str] = {}
        spread = {chat for chat, _, file, _ in self._places if first_file.setdefault(chat, file) != file}
        return [(origin, place[0]) for origin, place in enumerate(self._places) if place[0] in spread]

    def _part_lookalikes(self) -> None:
        """Two chats that one person opens in the same minute can have one id. The later file's chat gets its own."""
        alike: dict[tuple[str, str, str], dict[str, Run]] = {}
        for origin, said in self._openings().items():
            chat, title, file, kind = self._places[origin]
            (minute, _), opener = said[0]
            run, earlier = Run(chat, kind, title, said), alike.setdefault((chat, minute, opener), {})
            own = next((id_ for id_, other in earlier.items() if agreement(run, other)), None)
            if own is None:
                own = conversation_id("chat", chat, len(earlier)) if earlier else chat
                earlier[own] = run
            self._places[origin] = (own, title, file, kind)

    def _openings(self) -> dict[int, list[tuple[Mark, str]]]:
        """By origin, in the files whose id may rest on their first message alone."""
        voices = [speaker for speaker, *_ in self._voices]
        wanted = {origin for origin, chat in self._in_several_files() if chat.startswith(OPENING_IDS)}
        openings: dict[int, list[tuple[Mark, str]]] = {}
        rows = (
            self._database.execute("SELECT origin, time, voice, text FROM entries WHERE time < '~'") if wanted else ()
        )
        for origin, time, voice, text in rows:
            if origin in wanted and len(said := openings.setdefault(origin, [])) < OPENING:
                said.append((mark_of(time, text), voices[voice]))
        return openings

    def _drop_second_copies(self) -> int:
        """A folder often holds a zip beside its contents, or last year's export beside this year's."""
        if not (shared := self._in_several_files()):
            return 0
        self._database.execute("CREATE TABLE shared (origin INTEGER PRIMARY KEY, chat)")
        self._database.executemany("INSERT INTO shared VALUES (?, ?)", shared)
        before = self._database.total_changes
        self._database.execute(DROP_SECOND_COPIES)
        return self._database.total_changes - before

    def _name_speakers(self) -> None:
        """Of namesakes, the owner or else the first to write keeps the bare name; the next is "Name (2)"."""
        voices = list(self._voices)
        rows = self._database.execute("SELECT voice, count(*), min(time) FROM entries GROUP BY voice").fetchall()
        holders: dict[str, list[str]] = {}
        speakers: dict[str, Speaker] = {}
        for voice, messages, _ in sorted(rows, key=lambda row: (not voices[row[0]][2], row[2], row[0])):
            written, identity, owner, aliases = voices[voice]
            name = _stored_name(written)
            if identity and not owner:
                known = holders.setdefault(name, [])
                known += [identity] * (identity not in known)
                name += f" ({known.index(identity) + 1})" if known[0] != identity else ""
            elif identity:
                holders.setdefault(name, [identity])
            self._names[voice] = name
            speaker = speakers.setdefault(name, Speaker(name))
            speaker.messages += messages
            speaker.aliases.update(filter(None, aliases))
            speaker.marks.add(owner)
        self.speakers = sorted(speakers.values(), key=lambda speaker: (-speaker.messages, speaker.name))
