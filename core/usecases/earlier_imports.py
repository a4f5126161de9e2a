"""Find the imports that an earlier release kept apart, though one is a longer export of the other.

The later one holds only what was new, so the two share no message. Their conversations' ids tell instead.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from likeness.core.base.dataset import Dataset
from likeness.core.base.message import Message
from likeness.core.base.progress import Progress, Work
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.originals import source_entries
from likeness.core.readers.formats.whatsapp import id_of_window
from likeness.core.sources.records import read_messages
from likeness.core.sources.store import SourceEntry, list_sources, new_group, save_index
from likeness.core.usecases.known_chats import AGREEMENT, StoredChat, stored_chats, takes_the_rest

WHATSAPP = "whatsapp-"


def group_earlier_imports(dataset: Dataset) -> Work[None]:
    """Only the index changes. Each import keeps its file and its label, which citations name."""
    with dataset.writing(), Catalog(dataset) as catalog:
        entries = source_entries(dataset, catalog.database)
        by_file = stored_chats(catalog, {number: str(number) for number in entries}).values()
        earlier: list[StoredChat] = []
        windows = _Windows(dataset, entries, {chat.id for chat in by_file})
        for done, (number, entry) in enumerate(entries.items()):
            yield Progress("Looking for longer exports of one chat", done, len(entries), "sources")
            own = [chat for chat in by_file if chat.numbers == [number]]
            entry.group = entry.group or _group_of(catalog, own, earlier, windows) or new_group(dataset, entry)
            earlier += (replace(chat, group=entry.group) for chat in own)
        groups = {entry.filename: entry.group for entry in entries.values()}
        save_index(dataset, [e.model_copy(update={"group": groups.get(e.filename, "")}) for e in list_sources(dataset)])


class _Windows:
    """WhatsApp's id comes from an export's first message. If an earlier import has that one, the two overlap."""

    def __init__(self, dataset: Dataset, entries: dict[int, SourceEntry], wanted: set[str]) -> None:
        self._dataset, self._entries, self._wanted = dataset, entries, wanted
        self._found: dict[int, set[tuple[str, str]]] = {}

    def opens_in(self, later: StoredChat, chat: StoredChat) -> bool:
        if not (later.id.startswith(WHATSAPP) and chat.id.startswith(WHATSAPP) and later.first >= chat.last):
            return False
        if (number := chat.numbers[0]) not in self._found:
            stored = read_messages(self._dataset, self._dataset.sources / self._entries[number].filename)
            self._found[number] = {pair for pair in _openings(m for _, m in stored) if pair[1] in self._wanted}
        return (chat.id, later.id) in self._found[number]


def _openings(messages: Iterable[Message]) -> Iterator[tuple[str, str]]:
    """Each conversation with every id that an export would have, had it begun at one of its messages."""
    runs, speakers = defaultdict[str, list[Message]](list), defaultdict[str, set[str]](set)
    for message in messages:
        run = runs[message.conversation_id]
        speakers[message.conversation_id].add(message.speaker)
        if run and run[0].speaker != message.speaker:
            yield from ((first.conversation_id, id_of_window(first, message.speaker)) for first in run)
            run.clear()
        run.append(message)
    for chat, run in runs.items():  # Who answered the last of them is not in this file.
        yield from ((chat, id_of_window(first, other)) for first in run for other in (None, *speakers[chat]))


def _group_of(catalog: Catalog, own: list[StoredChat], earlier: list[StoredChat], windows: _Windows) -> str:
    by_id = defaultdict(list)
    for chat in earlier:
        by_id[chat.id].append(chat)
    whatsapp = [chat for chat in earlier if chat.id.startswith(WHATSAPP)]
    continued = [
        _continued(catalog, by_id[later.id], later) or [chat for chat in whatsapp if windows.opens_in(later, chat)]
        for later in own
    ]
    found = [chat for chats in continued for chat in chats]
    is_one = len({chat.group for chat in found}) == 1
    return found[0].group if is_one and (all(continued) or takes_the_rest(found, earlier)) else ""


def _continued(catalog: Catalog, namesakes: list[StoredChat], later: StoredChat) -> list[StoredChat]:
    """It must fit every import of a source."""
    others = {chat.group for chat in namesakes if not _goes_on(catalog, chat, later)}
    return [chat for chat in namesakes if chat.group not in others]


def _goes_on(catalog: Catalog, chat: StoredChat, later: StoredChat) -> bool:
    """Another chat with this id would begin at the same moment, and have its own messages in the same time."""
    if later.first == chat.first or not (chat.has_own_id or (chat.id.startswith("chat-") and later.first >= chat.last)):
        return False
    at_the_end = later.count_between(catalog, chat.last, chat.last)
    return later.count_between(catalog, chat.first, chat.last) - at_the_end <= (1 - AGREEMENT) * chat.messages
