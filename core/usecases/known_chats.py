"""Recognise, in an export, the chats that a dataset already has: by their messages, never by a name."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from likeness.core.base.batches import batched
from likeness.core.base.errors import Damaged
from likeness.core.base.message import Message
from likeness.core.base.progress import Progress, Work
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.originals import originals, source_entries
from likeness.core.privacy.rows import RowWriter
from likeness.core.readers.protocol import conversation_id
from likeness.core.readers.reading import Reading
from likeness.core.readers.same_chat import OPENING_IDS
from likeness.core.sources.corrections import load_corrections
from likeness.core.sources.store import SourceEntry
from likeness.core.usecases.misread_files import MisreadFiles, find_misread_files
from likeness.core.usecases.occurrences import Numbering, number_messages

BATCH = 1000
AGREEMENT = 2 / 3
"""Of the messages in the time that two exports share. Some will have been edited or deleted in between."""
MOMENTS_OF_ONE_SPEAKER = 3
"""Fewer could be a greeting that went to several chats."""
UNDATED = ""


@dataclass
class StoredChat:
    """A conversation in one source. `numbers` are the catalog's for the files that hold it."""

    group: str
    id: str
    first: str
    last: str
    messages: int
    seq: int
    numbers: list[int]
    has_own_id: bool

    def count_between(self, catalog: Catalog, first: str, last: str) -> int:
        query = "SELECT count(*) FROM messages WHERE conversation = ? AND time BETWEEN ? AND ? AND +source IN ({})"
        rows = catalog.database.execute(query.format(",".join(map(str, self.numbers))), (self.id, first, last))
        return int(rows.fetchone()[0])


@dataclass(frozen=True)
class Update:
    """What an export would add to a source that the dataset has."""

    source: str
    messages: int

    def describe(self) -> str:
        if not self.messages:
            return f"You already have {self.source}, and this export adds nothing to it."
        return f"Updates {self.source}, which you already have: {self.messages:,} new."


@dataclass
class Recognition:
    """By the export's conversation ids: the source that each goes to, and the id that it has there.

    `bridged` pairs the groups that this export shows to be one source.
    """

    numbering: Numbering
    misread: MisreadFiles = field(default_factory=MisreadFiles)
    entries: dict[str, SourceEntry] = field(default_factory=dict)
    stored_ids: dict[str, str] = field(default_factory=dict)
    bridged: set[tuple[str, str]] = field(default_factory=set)
    updates: list[Update] = field(default_factory=list)


@dataclass
class _Incoming:
    """`times` leaves out what was forgotten. `shared` has each stored message's speaker and time, by its chat."""

    times: list[str] = field(default_factory=list)
    new: int = 0
    shared: defaultdict[tuple[str, str], list[tuple[str, str]]] = field(default_factory=lambda: defaultdict(list))


def stored_chats(catalog: Catalog, groups: dict[int, str]) -> dict[tuple[str, str], StoredChat]:
    """By group and conversation. `groups` gives the group of each file's number."""
    rows = catalog.database.execute(
        "SELECT source, conversation, min(time), max(time), count(*), min(seq), min(conversation != source_file) "
        "FROM messages WHERE NOT is_document GROUP BY 1, 2"
    )
    chats: dict[tuple[str, str], StoredChat] = {}
    for number, id_, first, last, messages, seq, has_own_id in (row for row in rows if row[0] in groups):
        # A table's chat is known by a column or by its first row, which another table may share.
        is_own = bool(has_own_id) and not id_.startswith("chat-")
        chat = chats.setdefault((groups[number], id_), StoredChat(groups[number], id_, first, last, 0, seq, [], is_own))
        chat.first, chat.last = min(chat.first, first), max(chat.last, last)
        chat.messages += messages
        chat.numbers.append(number)
    return chats


def takes_the_rest(continued: Collection[StoredChat], chats: Iterable[StoredChat]) -> bool:
    """Whether an export's other chats join the source too, as in a later export of a whole account."""
    groups = {chat.group for chat in continued}
    own = [chat for chat in chats if chat.group in groups]
    is_most = 2 * sum(chat.messages for chat in continued) > sum(chat.messages for chat in own)
    return len(groups) == 1 and len(own) > 1 and is_most


def recognise(catalog: Catalog, reading: Reading, leave_out: frozenset[str] = frozenset()) -> Work[Recognition]:
    entries = source_entries(catalog.dataset, catalog.database)
    groups = {number: entry.group or entry.filename for number, entry in entries.items()}
    numbering = yield from number_messages(catalog.dataset, catalog.database, reading, leave_out)
    found = Recognition(numbering, (yield from find_misread_files(catalog, reading, leave_out, numbering)))
    if not (chats := stored_chats(catalog, groups)) and not found.misread.sources:
        return found
    incoming = yield from _compare(catalog, reading, leave_out, groups, found)
    namesakes, first_of = defaultdict(list), {group: number for number, group in reversed(groups.items())}
    for key in chats:
        namesakes[key[1]].append(key)
    goes_to, continued = dict[str, str](), dict[tuple[str, str], StoredChat]()
    for id_, chat in incoming.items():
        keys = [key for key in {*chat.shared, *namesakes[id_]} if _is_same(catalog, id_, chat, chats[key])]
        if same := sorted((chats[key] for key in keys), key=lambda stored: first_of[stored.group]):
            continued |= {key: chats[key] for key in keys}
            goes_to[id_] = same[0].group
            found.bridged |= {(same[0].group, other.group) for other in same if other.group != same[0].group}
            found.stored_ids[id_] = _written_id(catalog, id_, max(same, key=lambda stored: stored.last))
    if takes_the_rest(continued.values(), chats.values()):
        goes_to = dict.fromkeys(incoming, group := next(iter(goes_to.values())))
        for id_, chat in incoming.items():
            if id_ not in found.stored_ids and _is_a_lookalike(chat, chats.get((group, id_))):
                found.stored_ids[id_] = conversation_id("chat", id_, "beside", len(chats))
    goes_to = {id_: groups[number] for id_, number in found.misread.sources.items() if id_ in incoming} | goes_to
    labels, new = dict(catalog.database.execute("SELECT number, label FROM sources")), Counter[str]()
    for id_, group in goes_to.items():
        found.entries[id_] = entries[first_of[group]]
        new[labels[first_of[group]]] += incoming[id_].new
    found.updates = [Update(label, messages) for label, messages in new.most_common()]
    return found


def _compare(
    catalog: Catalog, reading: Reading, leave_out: frozenset[str], groups: dict[int, str], found: Recognition
) -> Work[dict[str, _Incoming]]:
    dataset, incoming = catalog.dataset, defaultdict[str, _Incoming](_Incoming)
    forgotten, numbering = load_corrections(dataset).forgotten, found.numbering
    for done, batch in enumerate(batched(numbering.with_ids(reading.messages(frozenset(), leave_out)), BATCH)):
        yield Progress("Looking for chats that you have", done * BATCH, reading.preview.messages)
        stored = RowWriter(catalog.database).existing(message.id for message in batch)
        for position, message in enumerate(batch, done * BATCH):
            if position in numbering.copies or message.source_file in found.misread.held_back:
                continue
            chat, row = incoming[message.conversation_id], stored[message.id][1] if message.id in stored else None
            if row is None and not forgotten.spare(dataset, message):
                continue
            chat.new += row is None
            if not message.is_document:
                chat.times.append(_time(message))
                if row and row.source in groups and not row.is_document:
                    chat.shared[groups[row.source], row.conversation].append((message.speaker, _time(message)))
    return incoming


def _time(message: Message) -> str:
    return message.timestamp or UNDATED


def _is_same(catalog: Catalog, id_: str, chat: _Incoming, stored: StoredChat) -> bool:
    """Where the two overlap in time they must mostly agree. Where they do not, only a service's own id tells."""
    if not chat.times:
        return False
    times, shared = sorted(chat.times), chat.shared.get((stored.group, stored.id), [])
    first, last = max(times[0], stored.first), min(times[-1], stored.last)
    has_same_id = stored.has_own_id and id_ == stored.id
    if first > last:
        return has_same_id
    speakers, moments = {speaker for speaker, _ in shared}, {time for _, time in shared}
    is_telling = has_same_id or len(speakers) > 1 or len(moments) >= MOMENTS_OF_ONE_SPEAKER
    # The last moment of either may go on in the other, and undated messages have no window at all.
    counts = bisect_right(times, last) - bisect_left(times, first), stored.count_between(catalog, first, last)
    return is_telling and len(shared) >= AGREEMENT * (min(counts) if first == last else max(counts))


def _is_a_lookalike(chat: _Incoming, namesake: StoredChat | None) -> bool:
    """Of a chat that is not its namesake: whether the two have one id only because they open with one greeting."""
    return bool(namesake and namesake.id.startswith(OPENING_IDS) and chat.times and min(chat.times) <= namesake.last)


def _written_id(catalog: Catalog, id_: str, stored: StoredChat) -> str:
    """The catalog's may be masked. A file that waits to be refilled cannot be read."""
    if id_ == stored.id or "[" not in stored.id:
        return stored.id
    try:
        return next(originals(catalog.dataset, catalog.database, [stored.seq]))[1].conversation_id
    except (Damaged, OSError):
        return id_
