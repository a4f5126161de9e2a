"""What was visible and no longer may be. Each store of derived data knows how to scrub itself of one."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from likeness.core.base.text import Span

REMOVED = "[REMOVED]"
SCAN_BLOCK = 1 << 22
EDGE = 4
LONGEST_SPELLING = 12
"""Characters that one can take when escaped: an emoji in JSON."""


@dataclass(frozen=True)
class Erasure:
    """`message_ids` went, or lost part of their text. No spelling of `texts` may remain anywhere.

    Texts match as whole words unless `inside_words`: forgetting "Ann" must not take "planning" with it.
    """

    message_ids: frozenset[str] = frozenset()
    texts: tuple[str, ...] = ()
    inside_words: bool = False

    def __bool__(self) -> bool:
        return bool(self.message_ids or self.texts)

    def __or__(self, other: "Erasure") -> "Erasure":
        texts = tuple(dict.fromkeys(self.texts + other.texts))
        return Erasure(self.message_ids | other.message_ids, texts, self.inside_words or other.inside_words)

    def found_in(self, text: str) -> bool:
        """Whether it holds one of the texts: in any case, wrapped, or escaped for Markdown or JSON."""
        return any(self.matches(text))

    def matches(self, text: str) -> Iterator[tuple[str, int, int]]:
        """Each erased text that stands in this one, with its place."""
        lowered = text.lower() if self.texts else ""
        if len(lowered) != len(text):
            lowered = text.replace("İ", "i").lower()  # The one letter that grows in lower case.
        for sought in self._sought:
            for start, end in sought.spans(text, lowered):
                yield sought.text, start, end

    def blot(self, text: str) -> str:
        return blotted(text, self.spans(text))

    def spans(self, text: str) -> list[Span]:
        return [(start, end) for _, start, end in self.matches(text)]

    def names_message(self, text: str) -> bool:
        """Whether it holds the whole id of one of the messages."""
        return bool(self.message_ids) and not self.message_ids.isdisjoint(re.findall(r"\b[0-9a-f]{32}\b", text))

    def held_by(self, path: Path, *, ids: bool = True) -> bool:
        """Search a file of any kind and size for the texts and, if `ids`, for the messages' ids."""
        overlap = LONGEST_SPELLING * (max([32, *map(len, self.texts)]) + 2 * EDGE)
        carried = b""
        with path.open("rb") as file:
            while block := file.read(SCAN_BLOCK):
                text = (carried + block).decode(errors="replace")
                # A cut through a word looks like its end. The overlap shows such a place whole in the next round.
                first, last = EDGE if carried else 0, len(text) - (EDGE if file.peek(1) else 0)
                if any(first <= start and end <= last for _, start, end in self.matches(text)):
                    return True
                if ids and self.names_message(text):
                    return True
                carried = (carried + block)[-overlap:]
        return False

    @cached_property
    def _sought(self) -> list["_SoughtText"]:
        return [_SoughtText(text, self.inside_words) for text in self.texts if text.strip()]


def blotted(text: str, spans: Iterable[Span]) -> str:
    pieces, position = [], 0
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if start >= position:
            pieces += [text[position:start], REMOVED]
        position = max(position, end)
    return "".join([*pieces, text[position:]])


class _SoughtText:
    """The pattern is slow, so it runs only around a plain word of the text, which is quick to find."""

    def __init__(self, text: str, inside_words: bool) -> None:
        self.text = text
        self._anchor = max(re.findall(r"[a-z0-9]+", text.replace("İ", " ").lower()), key=len, default="")
        self._pattern = re.compile(spellings(text, inside_words=inside_words), re.IGNORECASE)

    def spans(self, text: str, lowered: str) -> Iterator[tuple[int, int]]:
        if not self._anchor:
            yield from (match.span() for match in self._pattern.finditer(text))
            return
        reach, position, matched_to = LONGEST_SPELLING * len(self.text) + 100, 0, 0
        while (hit := lowered.find(self._anchor, position)) >= 0:
            match = self._pattern.search(text, max(matched_to, hit - reach), hit + 2 * reach)
            if match and match.start() <= hit:
                yield match.span()
                matched_to = match.end()
            position = max(hit + 1, matched_to)


def spellings(text: str, *, inside_words: bool = False) -> str:
    """A pattern for the text however it is spaced or escaped. Tags and file names join words with - or _."""
    text = text.strip()
    pattern = r"(?:(?:\s|\\[nrt])+|[_-])".join("".join(map(_spelling, word)) for word in text.split())
    before = r"(?:(?<![^\W_])|(?<=\\[nrt])|(?<=[\u2e80-\uffff]))" if _joins_words(text[0]) else ""
    after = r"(?:(?![^\W_])|(?=[\u2e80-\uffff]))" if _joins_words(text[-1]) else ""
    return pattern if inside_words else before + pattern + after


def _spelling(character: str) -> str:
    character = character.replace("’", "'")
    if not character.isascii():
        escapes = sorted({json.dumps(case)[1:-1] for case in (character, character.lower(), character.upper())})
        return f"(?:{'|'.join(map(re.escape, [character, *escapes]))})"
    if character == "'":
        return r"(?:\\{0,3}'|’|\\u2019)"
    return character if character.isalnum() else r"\\{0,3}" + re.escape(character)


def _joins_words(character: str) -> bool:
    """Thai and the scripts after it in Unicode mostly write no spaces between words."""
    return character.isalnum() and not ("\u0e00" <= character < "\u1e00" or character >= "\u2e80")
