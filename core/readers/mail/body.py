"""The one readable body of a mail."""

import re
from email.message import Message
from html.parser import HTMLParser

from likeness.core.base.decoding import decode

HIDDEN = frozenset({"style", "script", "title"})
PARAGRAPHS = frozenset({"p", "h1", "h2", "h3", "h4", "ul", "ol", "table", "blockquote", "hr", "pre"})
LINES = frozenset({"div", "li", "tr"})
CELLS = ("td", "th")
QUOTE_CLASSES = ("gmail_quote", "yahoo_quoted", "protonmail_quote", "moz-cite-prefix", "gmail_signature")
REPLY_STARTS = ("divRplyFwdMsg", "appendonsend", "OLK_SRC_BODY_SECTION", "mail-editor-reference-message-container")


def body_of(mail: Message, reply_starts: tuple[str, ...] = REPLY_STARTS, cells: tuple[str, ...] = CELLS) -> str:
    """Plain text if there is any, otherwise HTML turned to text."""
    parts = _inline_parts(mail)
    plain = "\n\n".join(_unflowed(part) for part in parts if part.get_content_type() == "text/plain")
    if plain.strip():
        return plain
    page = _Page(reply_starts, cells)
    page.feed("".join(_text(part) for part in parts if part.get_content_type() == "text/html"))
    page.close()
    return "\n".join(line.strip() for line in "".join(page.pieces).split("\n"))


def in_charset(data: bytes, charset: str | None) -> str:
    """Mail that claims Latin-1 is usually Windows-1252, and any claim may be false."""
    try:
        return data.decode({"iso-8859-1": "cp1252", "gb2312": "gb18030"}.get(charset or "", charset or "utf-8"))
    except (LookupError, ValueError):
        return decode(data)


def _inline_parts(part: Message) -> list[Message]:
    if (
        part.get_content_disposition() == "attachment"
        or part.get_filename()
        or part.get_content_maintype() == "message"
    ):
        return []
    children = part.get_payload() if part.is_multipart() else None
    if not isinstance(children, list):
        return [part]
    return [leaf for child in children if isinstance(child, Message) for leaf in _inline_parts(child)]


def _text(part: Message) -> str:
    data = part.get_payload(decode=True)
    return in_charset(data, part.get_content_charset()).replace("\r\n", "\n") if isinstance(data, bytes) else ""


def _unflowed(part: Message) -> str:
    """In format=flowed, a line that ends in a space goes on in the next."""
    if str(part.get_param("format", "")).lower() != "flowed":
        return _text(part)
    space = "" if str(part.get_param("delsp", "")).lower() == "yes" else " "
    return re.sub(r"(?m)^(?!>|-- $)(.*) \n(?![>\n])", rf"\1{space}", re.sub(r"(?m)^ (?!>)", "", _text(part)))


class _Page(HTMLParser):
    """Writes quotes as `> ` lines, so that one set of rules serves both kinds of body."""

    def __init__(self, reply_starts: tuple[str, ...], cells: tuple[str, ...]) -> None:
        super().__init__()
        self._reply_starts, self._cells = reply_starts, cells
        self.pieces = ["\n"]
        self._hidden = False
        self._quote_tag, self._quote_depth = "", 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        marks = " ".join(value or "" for name, value in attrs if name in {"class", "id"})
        self._hidden = tag in HIDDEN
        if self._quote_depth:
            self._quote_depth += tag == self._quote_tag
        elif tag == "blockquote" or (tag == "div" and any(name in marks for name in QUOTE_CLASSES)):
            self._quote_tag, self._quote_depth = tag, 1
        if any(name in marks for name in self._reply_starts):
            self.pieces += ["\n-----Original Message-----", "\n"]
        if tag == "br":
            self.pieces.append("\n")
        self._break(tag)

    def handle_endtag(self, tag: str) -> None:
        self._hidden = False
        self._quote_depth -= bool(self._quote_depth) and tag == self._quote_tag
        self._break(tag)

    def handle_data(self, data: str) -> None:
        starts_line = self.pieces[-1].endswith("\n")
        if not self._hidden and (data.strip() or not starts_line):
            self.pieces.append("> " * (starts_line and self._quote_depth > 0) + re.sub(r"\s+", " ", data))

    def _break(self, tag: str) -> None:
        if tag in PARAGRAPHS:
            self.pieces.append("\n\n")
        elif tag in LINES and not self.pieces[-1].endswith("\n"):
            self.pieces.append("\n")
        elif tag in self._cells:
            self.handle_data(" ")
