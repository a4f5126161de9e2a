"""A message is identified by its speaker, time, text and occurrence number, not by its role or file."""

from collections import Counter

from likeness.core.base.dataset import Dataset
from likeness.core.base.message import Message


def message_id(dataset: Dataset, message: Message, occurrence: int) -> str:
    return dataset.keyed_hash(message.speaker, message.timestamp or "", message.content, str(occurrence))


class IdMaker:
    """Counts occurrences, so that "ok" said twice in one minute stays two messages."""

    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset
        self._seen: Counter[str] = Counter()

    def next_id(self, message: Message) -> str:
        first = message_id(self._dataset, message, 0)
        occurrence = self._seen[first]
        self._seen[first] += 1
        return message_id(self._dataset, message, occurrence) if occurrence else first
