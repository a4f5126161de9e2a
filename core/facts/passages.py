"""Messages as the pieces of prose that are read, and a fair sample of them for statistics."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from likeness.core.base.batches import batched
from likeness.core.base.dataset import Dataset
from likeness.core.language.sentences import paragraph_spans, sentence_spans
from likeness.core.language.words import words
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared, ClearedMessage, excerpt, join

MOST_MESSAGES = 20_000
MOST_CHARACTERS = 3_000_000
LONGEST_PASSAGE = 3_000
SCATTER = 2_654_435_761
"""Spreads row numbers evenly. Every n-th row could be one speaker's alone."""

ASSISTANT_FORMATS = ("chatgpt", "claude", "codex", "gemini", "copilot", "cursor", "opencode")
CODE_FENCE = re.compile(r"(?ms)^ {0,3}(```|~~~).*?(?:^ {0,3}\1|\Z)")
NOT_PROSE = re.compile(r"\s*(?:[#>|<]|!\[|\[\^|---|\[[^\]\n]*\]:)")


@dataclass(frozen=True, slots=True)
class Passage:
    """A chat message, or one paragraph of a document."""

    message: ClearedMessage
    text: Cleared


def is_own(message: ClearedMessage) -> bool:
    """A forwarded message is someone else's words, whoever sent it."""
    return message.is_persona and not message.metadata.get("forwarded")


def is_first_hand(message: ClearedMessage) -> bool:
    """Whether "I" in it is a person, and the one who sent it."""
    is_someone = bool(message.speaker) and not message.source_type.startswith(ASSISTANT_FORMATS)
    return (message.is_persona or is_someone) and not message.metadata.get("forwarded")


def unit_of(dataset: Dataset, passage: Passage, reader: str = "large") -> str:
    """Stands for the passage in the list of what a model has read. It changes when a mask does."""
    return dataset.keyed_hash("wiki", "read", reader, passage.message.id, passage.text)[:12]


def spots_of(dataset: Dataset, message: ClearedMessage, quote: str) -> list[str]:
    """What a quote is known by: a chat message as a whole, or each sentence of a document that it touches."""
    start = message.content.find(quote[:60]) if message.is_document else -1
    if start < 0:
        return [dataset.keyed_hash("spot", message.id, quote * message.is_document)[:12]]
    first = max(0, start - LONGEST_PASSAGE)
    near = message.content[first : start + len(quote) + LONGEST_PASSAGE]
    touched = (near[a:b] for a, b in sentence_spans(near) if first + a < start + len(quote) and start < first + b)
    return [dataset.keyed_hash("spot", message.id, *words(sentence))[:12] for sentence in touched]


def flat(text: Cleared) -> Cleared:
    """On one line, so that no text can pose as another line of a prompt."""
    if " ".join(text.split()) == text:
        return text
    return join(" ", (excerpt(text, *word.span()) for word in re.finditer(r"\S+", text)))


def passages(message: ClearedMessage) -> Iterator[Passage]:
    """Without code, headings, tables and block quotes, which are not the writer's own prose."""
    text = message.content
    if "\n" not in text and len(text) <= LONGEST_PASSAGE and not message.is_document:
        if not text.startswith(">"):
            yield Passage(message, text)
        return
    prose = CODE_FENCE.sub(lambda code: "\n" * len(code[0]), text)
    prose = re.sub(r"(?m)^.+$", lambda line: "\n" * len(line[0]) if NOT_PROSE.match(line[0]) else line[0], prose)
    for start, end in paragraph_spans(prose):
        while end - start > LONGEST_PASSAGE:
            window = text[start : start + LONGEST_PASSAGE]
            cut = max((stop for _, stop in list(sentence_spans(window))[:-1]), default=LONGEST_PASSAGE)
            yield Passage(message, excerpt(text, start, start + cut))
            start += cut
        yield Passage(message, excerpt(text, start, end))


def sample_passages(catalog: Catalog) -> list[Passage]:
    """Everyone's. The sample changes little when messages are added."""
    share = min(1.0, MOST_MESSAGES / max(catalog.count(), 1))
    rows = [seq for seq in range(1, catalog.bookmark().seq + 1) if seq * SCATTER % 2**32 < share * 2**32]
    kept: list[tuple[int, Passage]] = []
    size, ceiling = 0, 2**32
    for batch in batched(rows, 200):
        for _, message in sorted(catalog.by_seq(batch).items()):
            for number, passage in enumerate(passages(message)):
                if (lot := (message.seq * 7919 + number) * SCATTER % 2**32) < ceiling:
                    kept.append((lot, passage))
                    size += len(passage.text)
            while size > MOST_CHARACTERS:
                ceiling //= 2
                kept = [entry for entry in kept if entry[0] < ceiling]
                size = sum(len(passage.text) for _, passage in kept)
    return [passage for _, passage in kept]
