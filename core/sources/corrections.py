"""What the user has corrected or taken back. It holds ids and keyed hashes, never a name or a text."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from pydantic import BaseModel

from likeness.core.base.dataset import Dataset
from likeness.core.base.files import read_json
from likeness.core.base.inventory import save_listed
from likeness.core.base.message import Message, Role
from likeness.core.base.text import Span, one_line
from likeness.core.language.sentences import paragraph_spans, sentences, without_spans

WITHDRAWN = ""


class Forgotten(BaseModel):
    """Kept so that a later import does not bring these back.

    `paragraphs` also has the telling sentences of each, which give it away after an edit. `labels` says where a title
    or file name was blotted.
    """

    messages: set[str] = set()
    paragraphs: set[str] = set()
    speakers: set[str] = set()
    conversations: set[str] = set()
    labels: dict[str, list[Span]] = {}

    def spare(self, dataset: Dataset, message: Message) -> Message | None:
        """What may stay of a message."""
        if (
            message.id in self.messages
            or (self.speakers and speaker_key(dataset, message.speaker) in self.speakers)
            or (self.conversations and conversation_key(dataset, message.conversation_id) in self.conversations)
        ):
            return None
        if not (self.paragraphs and message.is_document):
            return message
        text = message.content
        gone = [(a, b) for a, b in paragraph_spans(text) if self._has_paragraph(dataset, text[a:b])]
        if not gone:
            return message
        return replace(message, content=left) if (left := without_spans(text, gone)) else None

    def _has_paragraph(self, dataset: Dataset, paragraph: str) -> bool:
        return any(paragraph_key(dataset, text) in self.paragraphs for text in {paragraph, *sentences(paragraph)})


class Corrections(BaseModel):
    """`roles` overrules the stored role, by source and speaker. `superseded` maps a note to its newer version,
    and what an earlier release misread to `WITHDRAWN`.

    `repeats` says, by the id of occurrence 0, how many numbers a message that several chats have was given. Without it,
    removing the source of one would hide the later ones. `vouched` are messages of an earlier release that the user
    has imported again as the persona's own writing.
    """

    persona_speakers: set[str] = set()
    roles: dict[str, dict[str, Role]] = {}
    superseded: dict[str, str] = {}
    forgotten: Forgotten = Forgotten()
    repeats: dict[str, int] = {}
    vouched: set[str] = set()


def speaker_key(dataset: Dataset, speaker: str) -> str:
    return dataset.keyed_hash("speaker", speaker.casefold())


def conversation_key(dataset: Dataset, conversation_id: str) -> str:
    return dataset.keyed_hash("conversation", conversation_id)


def paragraph_key(dataset: Dataset, paragraph: str) -> str:
    return dataset.keyed_hash("paragraph", one_line(paragraph))


def label_key(dataset: Dataset, label: str) -> str:
    return dataset.keyed_hash("label", label)


def source_key(dataset: Dataset, filename: str) -> str:
    return dataset.keyed_hash("source", filename)


def load_corrections(dataset: Dataset) -> Corrections:
    return read_json(dataset.review / "corrections.json", Corrections)


@contextmanager
def correcting(dataset: Dataset) -> Iterator[Corrections]:
    with dataset.writing():
        corrections = load_corrections(dataset)
        yield corrections
        save_listed(dataset, dataset.review / "corrections.json", corrections)
