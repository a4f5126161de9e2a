"""Cut a dataset into what a kit retrieves: chats by message group, writings by paragraph."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from pydantic import BaseModel

from likeness.core.base.text import Span
from likeness.core.export.material import Material
from likeness.core.export.repeats import is_pasted
from likeness.core.facts import passages as sampling
from likeness.core.facts.passages import is_own
from likeness.core.privacy.cleared import Cleared, ClearedMessage, compose, excerpt, join
from likeness.core.privacy.screen import WITHHELD
from likeness.core.search.passages import PASSAGE_SIZE, passages

LONGEST_CUE = 250
"""Characters of another person's message, which is there to make sense of the reply."""
SHORT_PARAGRAPH = 200
WIKI = compose("wiki")

Line = tuple[ClearedMessage, Cleared, bool]
"""A message, the part of it that is used, and whether that is the persona's own."""


class Chunk(BaseModel):
    """`own` gives the places in `text` of the persona's words. Where it is None, all of them are."""

    id: str | int = ""
    text: str
    source: str | None = ""
    date: str | None = None
    title: str = ""
    own: list[Span] | None = None
    message_ids: list[str] = []


def own_prose(message: ClearedMessage, text: Cleared | None = None) -> list[Cleared]:
    """The paragraphs of a message, or of a part of it, that the persona wrote and did not quote or paste."""
    if not is_own(message):
        return []
    part = message if text is None else replace(message, content=text)
    texts = (found.text for found in sampling.passages(part))
    return [text for text in texts if text != WITHHELD and not is_pasted(text, may_be_long=True)]


class Chunker:
    """One pass, which holds one chunk at a time. `read` counts the messages so far."""

    def __init__(self, material: Material) -> None:
        self.read = 0
        self._material = material

    def chunks(self) -> Iterator[Chunk]:
        if self._material.options.wiki_only:
            yield from self._facts()
            return
        for (_, _, is_document), run in groupby(self._messages(), key=_place):
            for is_gap, part in groupby(run, key=lambda message: message.is_gap):
                if not is_gap:  # What follows a withheld message is no reply to what came before it.
                    yield from (self._written if is_document else self._spoken)(part)

    def _messages(self) -> Iterator[ClearedMessage]:
        for message in self._material.catalog.with_gaps(order="conversation"):
            self.read += 1
            if self._material.options.admits(message):
                yield message

    def _facts(self) -> Iterator[Chunk]:
        facts = {pair.answer: pair for thread in self._material.spool for pair in thread if pair.kind == "fact"}
        for text, pair in facts.items():
            yield Chunk(text=text, source=WIKI, date=pair.time[:10] or None, message_ids=list(pair.message_ids))

    def _written(self, messages: Iterable[ClearedMessage]) -> Iterator[Chunk]:
        """A short paragraph stays with the next."""
        for message in messages:
            held: list[Line] = []
            for line in self._lines(message) if is_own(message) else ():
                if held and (_size(held) >= SHORT_PARAGRAPH or _size([*held, line]) > PASSAGE_SIZE):
                    yield from self._chunk(held)
                    held = []
                held.append(line)
            yield from self._chunk(held)

    def _spoken(self, messages: Iterable[ClearedMessage]) -> Iterator[Chunk]:
        """A full group hands its last message on if that is someone else's, so that a reply keeps its question."""
        held: list[Line] = []
        for line in (line for message in messages for line in self._lines(message)):
            if held and _size([*held, line]) > PASSAGE_SIZE:
                yield from self._chunk(held)
                held = [] if held[-1][2] else held[-1:]
            held.append(line)
        yield from self._chunk(held)

    def _lines(self, message: ClearedMessage) -> Iterator[Line]:
        named = self._material.pseudonyms.text
        if not message.is_persona:
            if not (message.metadata.get("forwarded") or self._material.options.prompts_only):
                yield from ((message, cue, False) for cue in passages(named(message.content), LONGEST_CUE)[-1:])
            return
        for paragraph in own_prose(message):
            yield from ((message, piece, True) for piece in passages(named(paragraph)))

    def _chunk(self, lines: Sequence[Line]) -> Iterator[Chunk]:
        while lines and not lines[-1][2]:
            lines = lines[:-1]
        if not lines:
            return
        rows, spans, end = [], [], -1
        for message, said, own in lines:
            who = self._material.name if own else self._material.pseudonyms.label(message.speaker)
            rows.append(said if message.is_document else compose("{who}: {said}", who=who, said=said))
            end += len(rows[-1]) + 1
            spans += [(end - len(said), end)] if own else []
        text = join("\n", rows)
        if self._material.catalog.gate.clear(text) == text:
            yield self._described(text, spans, [line[0] for line in lines])
            return
        # Joined, one line has given a secret in another its cue.
        for message, said, own in lines:
            if own:
                alone = self._material.catalog.gate.clear(said)
                yield self._described(alone, [(0, len(alone))], [message])

    def _described(self, text: Cleared, own: list[Span], messages: Sequence[ClearedMessage]) -> Chunk:
        first, label = messages[0], self._material.pseudonyms.label
        return Chunk(
            text=text,
            source=label(first.source_file or first.source),
            date=excerpt(first.timestamp, 0, 10) if first.timestamp else None,
            title=label(first.title),
            own=own,
            message_ids=list(dict.fromkeys(message.id for message in messages)),
        )


def _place(message: ClearedMessage) -> tuple[str, str, bool]:
    return message.conversation_id, (message.timestamp or "")[:10], message.is_document


def _size(lines: Sequence[Line]) -> int:
    return sum(len(said) + (0 if message.is_document else len(message.speaker)) + 3 for message, said, _ in lines)
