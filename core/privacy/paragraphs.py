"""A topic flag on a document is on one paragraph. It names that by a keyed hash, which outlasts edits around it."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from likeness.core.base.dataset import Dataset
from likeness.core.base.text import Span
from likeness.core.language.sentences import paragraph_spans
from likeness.core.privacy.cleared import ClearedMessage
from likeness.core.privacy.masking import mask
from likeness.core.privacy.topics import TopicFlag
from likeness.core.sources.corrections import paragraph_key


def keyed_paragraphs(dataset: Dataset, text: str) -> list[tuple[str, Span]]:
    return [(paragraph_key(dataset, text[start:end]), (start, end)) for start, end in paragraph_spans(text)]


def by_paragraph(dataset: Dataset, message: ClearedMessage, flags: Iterable[TopicFlag]) -> Iterator[TopicFlag]:
    """Flags as they are stored: one for each paragraph that a `span` touches. A chat message is flagged whole."""
    paragraphs = keyed_paragraphs(dataset, message.content) if message.is_document else []
    for flag in flags:
        first, last = flag.span or (0, 0)
        touched = [key for key, (start, end) in paragraphs if start < last and first < end]
        yield from (replace(flag, span=None, paragraph=key) for key in touched or [""])


def without_paragraphs(dataset: Dataset, text: str, keys: Collection[str]) -> str:
    """With no keys, all of it goes. So it does if one is not found, since that paragraph may only read differently."""
    found = [(key, span) for key, span in keyed_paragraphs(dataset, text) if key in keys] if keys else []
    is_placed = found and {key for key, _ in found} == set(keys)
    return mask(text, [], [span for _, span in found]) if is_placed else ""
