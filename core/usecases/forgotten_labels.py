"""A title or file name that had words blotted out stays that way when a later import brings it again."""

from dataclasses import dataclass, field
from pathlib import PurePath

from likeness.core.base.dataset import Dataset
from likeness.core.base.message import Message
from likeness.core.privacy.erasure import blotted
from likeness.core.privacy.labels import edit_labels
from likeness.core.sources.corrections import Forgotten, label_key

FIELD_NAMES = frozenset({"title", "forwarded", "document", "tags"})


def is_structure(field: str, text: str) -> bool:
    """Likeness wrote it. Blotting "obsidian" out of a note's type would turn the note into a chat message."""
    return field == "source_type" or text in FIELD_NAMES


@dataclass
class Blotter:
    dataset: Dataset
    forgotten: Forgotten
    _known: dict[str, str] = field(default_factory=dict)

    def message(self, message: Message) -> Message:
        return edit_labels(message, lambda _, text, __: self.label(text))

    def path(self, path: PurePath) -> PurePath:
        return PurePath(*map(self.label, path.parts))

    def label(self, text: str) -> str:
        if text not in self._known:
            left = text
            for _ in self.forgotten.labels:  # Each `forget` may have taken more of it.
                if not (spans := self.forgotten.labels.get(label_key(self.dataset, left))):
                    break
                left = blotted(left, spans)
            self._known[text] = left
        return self._known[text]
