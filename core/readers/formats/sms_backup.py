"""The XML of SMS Backup & Restore."""

import re
from collections.abc import Iterator
from functools import partial
from typing import IO
from xml.parsers import expat

from likeness.core.readers import limits
from likeness.core.readers.errors import NoMessages, UnreadableExport
from likeness.core.readers.export import EXPORT_AGAIN, ExportFile, too_long
from likeness.core.readers.formats.android_texts import FROM, Text, entries
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.protocol import Companion, Item, Reader, Skip

CHUNK = 262_144
HELD_BACK = 1024
ROOT = re.compile(r"<(smses|calls)[\s>]")
ATTACHMENT = re.compile(r"""(data=(["']))(?:[A-Za-z0-9+/=\n]|&#1[03];){200}""")
SURROGATES = re.compile(r"&#(5[56]\d{3}|x[dD][89abAB][0-9a-fA-F]{2});&#(5[67]\d{3}|x[dD][c-fC-F][0-9a-fA-F]{2});")
REFERENCE = re.compile(r"&#(\d{1,8}|x[0-9a-fA-F]{1,6});")
CONTROL = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
ENDS_EARLY = {expat.errors.XML_ERROR_NO_ELEMENTS, expat.errors.XML_ERROR_UNCLOSED_TOKEN}


class _Backup:
    """Takes the parser's events and keeps no tree."""

    def __init__(self, file: ExportFile) -> None:
        self.finished: list[Text] = []
        self.elements = 0
        self._file = file
        self._mms: Text | None = None
        self.parser = expat.ParserCreate("utf-8")
        self.parser.StartElementHandler, self.parser.EndElementHandler = self._start, self._end
        self.parser.EntityDeclHandler = self._refuse_entity

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        def value(name: str) -> str:
            return "" if (found := attributes.get(name, "")) == "null" else found

        self.elements += 1
        if tag in {"sms", "mms"}:
            addresses, names = [address.strip() for address in value("address").split("~")], value("contact_name")
            # A group's names do not come in the order of its numbers.
            others = dict.fromkeys(addresses, names if len(addresses) == 1 else "")
            box = value("type" if tag == "sms" else "msg_box")
            text = Text(box, value("date"), value("body"), others, title=names, line=self.parser.CurrentLineNumber)
            if tag == "sms":
                self.finished.append(text)
            else:
                self._mms = text
        elif self._mms and tag == "part" and value("ct").lower().startswith("text/plain"):
            self._mms.body = "\n".join(filter(None, (self._mms.body, value("text"))))
        elif self._mms and tag == "addr" and value("type") == FROM:
            self._mms.sender = value("address")

    def _end(self, tag: str) -> None:
        if tag == "mms" and self._mms:
            self.finished.append(self._mms)
            self._mms = None

    def _refuse_entity(self, *_: object) -> None:
        raise UnreadableExport(
            f"{self._file.name} declares XML entities, which no real backup does.", hint=EXPORT_AGAIN
        )


def _root(file: ExportFile) -> str:
    found = ROOT.search(file.head) if file.head.lstrip().startswith("<") and file.suffix != ".md" else None
    return found[1] if found else ""


def read(file: ExportFile, options: ReadOptions) -> Iterator[Item]:
    yield from (Companion(file.beside(name)) for name in ("sms.xsl", "calls.xsl"))
    if _root(file) != "calls":
        yield from entries(partial(_texts, file))
    elif file.export.is_lone_file:
        raise NoMessages(f"{file.name} is a log of calls.", hint="Import the file whose name starts with sms-.")
    else:
        yield Skip("log of calls")


def _texts(file: ExportFile) -> Iterator[Text]:
    backup, pending = _Backup(file), 0
    with file.open_text() as stream:
        try:
            for piece in _well_formed(stream):
                before = backup.elements
                backup.parser.Parse(piece.encode(errors="replace"))
                pending = 0 if backup.elements > before else pending + len(piece)
                if pending > limits.MESSAGE_CHARACTERS:
                    raise too_long(file, backup.parser.CurrentLineNumber, limits.MESSAGE_CHARACTERS)
                yield from backup.finished
                backup.finished.clear()
            backup.parser.Parse(b"", True)
        except expat.ExpatError as error:
            fault = "is cut off" if expat.ErrorString(error.code) in ENDS_EARLY else "is damaged"
            raise UnreadableExport(f"{file.name} {fault} at line {error.lineno}.", hint=EXPORT_AGAIN) from None
    yield from backup.finished


def _well_formed(stream: IO[str]) -> Iterator[str]:
    """The app writes characters that XML forbids, and an emoji as two references to surrogates."""
    held, has_begun = "", False
    for piece in _without_attachments(stream):
        text = SURROGATES.sub(_joined, held + piece if has_begun else piece.lstrip())
        has_begun = has_begun or bool(text)
        cut = text.find("&", max(0, len(text) - 20))  # The other half of a pair may be yet to come.
        text, held = (text, "") if cut < 0 else (text[:cut], text[cut:])
        yield CONTROL.sub("", REFERENCE.sub(_allowed, text))
    yield REFERENCE.sub(_allowed, held)


def _without_attachments(stream: IO[str]) -> Iterator[str]:
    """A video is one attribute, which the parser would hold whole."""
    text = ""
    while chunk := stream.read(CHUNK):
        text += chunk
        while found := ATTACHMENT.search(text):
            yield text[: found.end(1)]
            text = text[found.end() :]
            while (end := text.find(found[2])) < 0 and (text := stream.read(CHUNK)):
                pass
            text = text[max(end, 0) :]
        yield text[:-HELD_BACK]
        text = text[-HELD_BACK:]
    yield text


def _code(reference: str) -> int:
    return int(reference[1:], 16) if reference[0] == "x" else int(reference)


def _joined(pair: re.Match[str]) -> str:
    high, low = _code(pair[1]) - 0xD800, _code(pair[2]) - 0xDC00
    return chr(0x10000 + (high << 10) + low) if 0 <= high < 0x400 and 0 <= low < 0x400 else pair[0]


def _allowed(reference: re.Match[str]) -> str:
    code = _code(reference[1])
    if 0xD800 <= code < 0xE000 or code > 0x10FFFF:
        return "\ufffd"
    return "" if CONTROL.match(chr(code)) else reference[0]


reader = Reader(name="sms-backup", recognises=lambda file: bool(_root(file)), read=read, rank=45)
