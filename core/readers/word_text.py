"""The text of a Word document's main part, as it reads with every tracked change accepted.

The part is streamed, since its markup is many times the size of its words.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO
from xml.parsers import expat

CHUNK = 262_144
DEEPEST = 1000
WORD = (
    "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "http://purl.oclc.org/ooxml/wordprocessingml/main",
)
MATH = ("http://schemas.openxmlformats.org/officeDocument/2006/math", "http://purl.oclc.org/ooxml/officeDocument/math")
COMPATIBILITY = "http://schemas.openxmlformats.org/markup-compatibility/2006"
UNSEEN = frozenset({"del", "moveFrom", "rt", "rPrChange", "pPrChange"})
"""Deleted text, a pronunciation above a word, and formatting as it once was."""
CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
ASIDES = {"commentReference": "comment", "footnoteReference": "footnote", "endnoteReference": "footnote"}
OFF = frozenset({"0", "false", "off"})


class NotWord(Exception):
    """XML that no word processor writes."""


@dataclass
class _Open:
    """A paragraph, or a table's row or cell, that has not ended yet."""

    name: str
    parts: list[str] = field(default_factory=list)
    boxes: list[str] = field(default_factory=list)
    runs_on: bool = False


class WordText:
    """`asides` counts what the text refers to and does not hold, by kind."""

    def __init__(self) -> None:
        self.asides: dict[str, int] = {}
        self._path: list[str] = []
        self._open: list[_Open] = []
        self._done: list[str] = []
        self._carried = ""
        self._hidden_from = DEEPEST
        self._chosen: set[int] = set()

    def pieces(self, part: IO[bytes]) -> Iterator[str]:
        """Paragraphs and rows, each with its line ends. A text box follows the paragraph that it hangs on."""
        parser = expat.ParserCreate(namespace_separator=" ")
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = self._characters, _refuse
        while True:
            chunk = part.read(CHUNK)
            parser.Parse(chunk, not chunk)
            yield from self._done
            self._done.clear()
            if not chunk:
                yield self._carried
                return

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        space, _, name = tag.rpartition(" ")
        path = self._path
        path.append(name if space in WORD or space == COMPATIBILITY or (space in MATH and name == "t") else "")
        if len(path) >= DEEPEST:
            raise NotWord
        if len(path) < self._hidden_from and path[-1]:
            self._enter(name, attributes.get(f"{space} val", ""))

    def _enter(self, name: str, value: str) -> None:
        path, depth = self._path, len(self._path)
        if name in ("p", "tr", "tc"):
            self._open.append(_Open(name))
        elif name in CHARACTERS and path[-2:-1] == ["r"]:
            self._add(CHARACTERS[name])
        elif name in UNSEEN:
            self._hidden_from = depth
            if path[-4:-1] == ["p", "pPr", "rPr"] and name in ("del", "moveFrom"):
                self._open[-1].runs_on = True  # The end of the paragraph is what was deleted.
        elif name == "vanish" and path[-3:-1] == ["r", "rPr"] and value not in OFF:
            self._hidden_from = depth - 2
        elif name == "showingPlcHdr" and value not in OFF:
            self._hidden_from = depth - 2  # A form's "Click here to enter text".
        elif name == "docPartGallery" and value == "Table of Contents":
            self._hidden_from = depth - 3
        elif name == "AlternateContent":
            self._chosen.discard(depth + 1)
        elif name in ("Choice", "Fallback"):  # A text box is stored twice, once for older programs.
            self._hidden_from = depth if depth in self._chosen else DEEPEST
            self._chosen.add(depth)
        elif kind := ASIDES.get(name):
            self.asides[kind] = self.asides.get(kind, 0) + 1

    def _end(self, tag: str) -> None:
        depth, name = len(self._path), self._path.pop()
        if depth == self._hidden_from:
            self._hidden_from = DEEPEST
        elif depth < self._hidden_from and name in ("p", "tr", "tc"):
            self._close(self._open.pop())
        elif depth < self._hidden_from and name == "tbl" and not self._open:
            self._done.append("\n")

    def _characters(self, text: str) -> None:
        if self._path[-1] == "t" and len(self._path) < self._hidden_from:
            self._add(text)

    def _add(self, text: str) -> None:
        if self._open:
            self._open[-1].parts.append(text)

    def _close(self, ended: _Open) -> None:
        if ended.name == "p":
            text, self._carried = self._carried + "".join(ended.parts), ""
            if ended.runs_on and not self._open:
                text, self._carried = "", text
        else:
            text = ("\t" if ended.name == "tr" else " ").join(ended.parts)
        for piece in filter(None, (text.strip(), *ended.boxes)):
            if not self._open:
                self._done.append(piece + ("\n" if ended.name == "tr" else "\n\n"))
            else:
                outer = self._open[-1]
                (outer.boxes if outer.name == "p" else outer.parts).append(piece)


def _refuse(*_: object) -> None:
    raise NotWord
