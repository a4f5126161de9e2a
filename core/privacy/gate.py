"""The privacy gate: the one place where stored text becomes text that other code may use."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from pydantic import BaseModel

from likeness.core.base.files import read_json
from likeness.core.base.inventory import save_listed
from likeness.core.base.message import Message
from likeness.core.privacy.cleared import Cleared
from likeness.core.privacy.decisions import Flag
from likeness.core.privacy.erasure import Erasure
from likeness.core.privacy.findings import Kind
from likeness.core.privacy.flagging import Flagger
from likeness.core.privacy.labels import CONVERSATION, SPEAKER, edit_labels
from likeness.core.privacy.masking import Decided, dropped_paragraphs, mask, placeholder
from likeness.core.privacy.paragraphs import without_paragraphs

CACHED_LABELS = 20_000
NOT_ERASED = Erasure()
SPEAKER_NUMBERS = "masked-speakers.json"


class Gate:
    """For text that is not a stored message: wiki lines, questions, titles, a model's replies.

    `standing` tells how a value stands in the sources: True if it is kept somewhere, False if it is masked
    everywhere, and None if it is not flagged there. The texts of `erased` are blotted out.
    """

    def __init__(self, flagger: Flagger, standing: Callable[[str], bool | None], erased: Erasure = NOT_ERASED) -> None:
        self._flagger = flagger
        self._standing = standing
        self._erased = erased

    def without(self, erased: Erasure) -> "Gate":
        """For text from a file that may be older than an erasure."""
        return Gate(self._flagger, self._standing, self._erased | erased)

    def clear(self, text: str) -> Cleared:
        masked = mask(text, [(flag, "redact") for flag in self._not_kept(text)])
        return Cleared(self._erased.blot(masked) if self._erased.texts else masked)

    def leaks(self, text: str) -> list[Kind]:
        """The kinds of the values in this text that are flagged in the sources and not kept."""
        return sorted({flag.kind for flag in self._not_kept(text) if self._standing(flag.value) is False})

    def kinds_in(self, text: str, previous: str = "") -> list[Kind]:
        """The kind of each flag that this text would raise as a message."""
        return [flag.kind for flag in self._flagger.in_text(text, previous)]

    def _not_kept(self, text: str) -> list[Flag]:
        return [flag for flag in self._flagger.in_text(text) if not self._is_kept(flag)]

    def _is_kept(self, flag: Flag) -> bool:
        standing = self._standing(flag.value)
        return self._flagger.decisions.state("", flag.value, flag.kind) == "keep" if standing is None else standing


class SpeakerNumbers(BaseModel):
    """Masked speakers in order of appearance, so that `[PHONE_2]` is the same person for good."""

    values: list[str] = []


@dataclass(frozen=True, slots=True)
class Labels:
    speaker: str
    conversation_id: str
    source_file: str
    source_type: str
    metadata_json: str
    flags: tuple[Decided, ...]


@dataclass(frozen=True, slots=True)
class Passed:
    """What the gate lets through of one message. `content` is None if it is dropped, for a flag or a topic."""

    content: str | None
    flags: list[Decided]
    labels: Labels
    is_dropped_for_topic: bool = False


class MessageGate:
    """For stored messages, on their way into the catalog. It needs the dataset's write lock."""

    def __init__(self, flagger: Flagger) -> None:
        self.flagger = flagger
        self._numbers_path = flagger.dataset.review / SPEAKER_NUMBERS
        self._numbers = {value: n for n, value in enumerate(read_json(self._numbers_path, SpeakerNumbers).values, 1)}
        self._numbers_saved = len(self._numbers)
        self._label_flags = lru_cache(CACHED_LABELS)(self._flag_label)
        self.labels_from = lru_cache(CACHED_LABELS)(self._clear_labels)

    def admit(self, message: Message, detected: list[Flag]) -> Passed:
        passed = self._masked(message, detected)
        if (paragraphs := self.flagger.decisions.topics.dropped.get(message.id)) is None:
            return passed
        left = without_paragraphs(self.flagger.dataset, passed.content or "", paragraphs)
        return replace(passed, content=left or None, is_dropped_for_topic=True)

    def _masked(self, message: Message, detected: list[Flag]) -> Passed:
        labels, text, decisions = self.labels(message), message.content, self.flagger.decisions
        flags: list[Decided] = [
            (flag, decisions.state(message.id, flag.value, flag.kind))
            for flag in self.flagger.in_content(message, detected)
        ]
        if not flags and not labels.flags:
            return Passed(text, flags, labels)
        fatal = labels.flags if message.is_document else (*labels.flags, *flags)
        if any(state == "drop" for _, state in fatal):
            return Passed(None, flags, labels)
        return Passed(mask(text, flags, dropped_paragraphs(text, flags)) or None, flags, labels)

    def labels(self, message: Message) -> Labels:
        metadata = json.dumps(message.metadata) if message.metadata else "{}"
        return self.labels_from(
            message.speaker, message.conversation_id, message.source_file, message.source_type, metadata
        )

    def forget_labels(self) -> None:
        """Call after the flagger has learnt new values."""
        self._label_flags.cache_clear()
        self.labels_from.cache_clear()

    def save(self) -> None:
        if len(self._numbers) > self._numbers_saved:
            save_listed(self.flagger.dataset, self._numbers_path, SpeakerNumbers(values=list(self._numbers)))
            self._numbers_saved = len(self._numbers)

    def _clear_labels(self, speaker: str, conversation: str, file: str, source_type: str, metadata: str) -> Labels:
        found: list[Decided] = []
        message = Message(
            role="user",
            content="",
            speaker=speaker,
            conversation_id=conversation,
            source_file=file,
            source_type=source_type,
            metadata=json.loads(metadata),
        )
        cleared = edit_labels(message, partial(self._clear_label, found, is_chat=not message.is_document))
        return Labels(
            cleared.speaker,
            cleared.conversation_id,
            cleared.source_file,
            cleared.source_type,
            json.dumps(cleared.metadata, ensure_ascii=False),
            tuple(found),
        )

    def _clear_label(self, found: list[Decided], field: str, text: str, key: str, *, is_chat: bool) -> str:
        flags = self._label_flags(field, text, key, is_names=field == SPEAKER or (is_chat and key == "title"))
        found += flags
        masked = mask(text, flags, label=self._numbered if field == SPEAKER else placeholder)
        if field == CONVERSATION and masked != text:  # Two masked chats must stay two.
            return f"{masked}~{self.flagger.dataset.keyed_hash('chat', text)[:8]}"
        return masked

    def _flag_label(self, field: str, text: str, key: str, *, is_names: bool) -> list[Decided]:
        flagger = self.flagger
        flags = flagger.in_names(text, field) if is_names else flagger.in_text(text, f"{key}:" if key else "", field)
        return [(flag, flagger.decisions.state("", flag.value, flag.kind)) for flag in flags]

    def _numbered(self, flag: Flag) -> str:
        return placeholder(flag, self._numbers.setdefault(flag.value, len(self._numbers) + 1))
