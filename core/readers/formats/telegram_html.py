"""Telegram Desktop's HTML export, in which `messages.html`, `messages2.html` and so on are one chat."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial

from likeness.core.readers import limits
from likeness.core.readers.errors import NoMessages, UnreadableExport
from likeness.core.readers.export import EXPORT_AGAIN, ExportFile, too_long
from likeness.core.readers.formats.telegram import MEDIA_FOLDERS
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.protocol import (
    CAME_ALONG,
    SYSTEM,
    Caution,
    Companion,
    Entry,
    Item,
    Reader,
    Skip,
    conversation_id,
)
from likeness.core.readers.times import timestamp

CHUNK = 65_536
PER_PARSER = 4_000_000
"""A parser keeps all that it was fed, so past this many characters a new one takes over, between two messages."""
PAGE_FOLDERS = ("css", "js", "images", "stickers", "video_files", "voice_messages", "round_video_messages")
PAGE_NUMBER = re.compile(r"messages(\d*)")
MESSAGE = re.compile(r"""<div\s[^<>]{0,80}class=["']message (?:default|service)""")
TIME = re.compile(r"(\d\d?)\.(\d\d?)\.(\d{4}) (\d\d?)(:\d\d(?::\d\d)?)(?: UTC([-+]\d\d:?\d\d)?)?")
VIA_BOT = re.compile(r" via @\w+$")
NOT_WORDS = frozenset({"reply_to", "media_wrap", "reactions", "userpic_wrap"})
CODES = "Verification Codes"


@dataclass
class _Message:
    """`parts` holds the pieces of its `name` and `text`."""

    classes: list[str]
    id: str
    date: str = ""
    forwarded: bool = False
    parts: dict[str, list[str]] = field(default_factory=lambda: {"name": [], "text": []})

    @property
    def name(self) -> str:
        return VIA_BOT.sub("", " ".join("".join(self.parts["name"]).split()))


class _Page:
    """Takes the parser's events and keeps no tree. `_roles` says, for each open element, what its text is."""

    def __init__(self) -> None:
        self.finished: list[_Message] = []
        self.title = ""
        self._roles = [""]
        self._message: _Message | None = None
        self._depth = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        classes, role = attributes.get("class", "").split() if attributes else [], self._roles[-1]
        if self._message is not None:
            role = self._role_inside(self._message, tag, classes, attributes)
        elif "message" in classes:
            self._message, self._depth, role = _Message(classes, attributes.get("id", "")), len(self._roles), ""
        elif "page_header" in classes:
            role = "title"
        self._roles.append(role)

    def _role_inside(self, message: _Message, tag: str, classes: list[str], attributes: Mapping[str, str]) -> str:
        role = self._roles[-1]
        if role == "ignored" or tag == "blockquote" or not NOT_WORDS.isdisjoint(classes):
            return "ignored"
        if role == "text" and tag == "br":
            message.parts["text"].append("\n")
        elif "date" in classes and role != "text":
            message.date = message.date or attributes.get("title", "")
            return "ignored"
        elif "forwarded" in classes:
            message.forwarded = True
        elif "from_name" in classes:
            return "ignored" if message.forwarded else "name"
        return "text" if "text" in classes else role

    def data(self, text: str) -> None:
        role = self._roles[-1]
        if role == "title":
            self.title += text
        elif self._message is not None and role in self._message.parts:
            self._message.parts[role].append(text)

    def end(self, tag: str) -> None:
        self._roles.pop()
        if self._message is not None and len(self._roles) == self._depth:
            self.finished.append(self._message)
            self._message = None

    def close(self) -> None:
        """The parser calls this."""


def recognises(file: ExportFile) -> bool:
    head = file.head
    if not head.lstrip().startswith("<") or file.suffix == ".md":
        return False
    return ("Exported Data" in head and "page_wrap" in head) or (_is_chat(file) and "from_name" in head)


def _is_chat(file: ExportFile) -> bool:
    return bool(MESSAGE.search(file.head))


def read(file: ExportFile, options: ReadOptions) -> Iterator[Item]:
    yield from (Companion(file.beside(folder)) for folder in (*MEDIA_FOLDERS, *PAGE_FOLDERS))
    if _is_chat(file) and options.adapter != reader.name and _has_json_twin(file):
        yield Skip("page whose chat is read from result.json")
    elif _is_chat(file):
        yield from _chat(file)
    elif file.export.is_lone_file:
        problem = f"{file.name} is a page of a Telegram export that holds no messages."
        raise NoMessages(problem, hint="Import the whole folder, or a chat's messages.html.")
    else:
        yield Skip(CAME_ALONG)


def _has_json_twin(file: ExportFile) -> bool:
    """Telegram can write both forms at once, and only the JSON marks the owner."""
    files = file.export.files
    if file.trail[-2:-1] == ["chats"] and file.beside("../../result.json") in files:
        return True
    if (twin := files.get(file.beside("result.json"))) is None:
        return False
    title = next((title for title, _ in _messages(file)), "")
    return bool(title) and json.dumps(title, ensure_ascii=False) in twin.head[:500]


def _chat(file: ExportFile) -> Iterator[Item]:
    first = (file.neighbour(f"messages{file.suffix}") if _number(file) > 1 else None) or file
    chat = file.export.once(("telegram page", first.name), partial(_conversation, first))
    if file.export.is_lone_file and _number(file) and (first is not file or file.neighbour(f"messages2{file.suffix}")):
        yield Caution(f"{file.name} is one page of a longer chat. To get all of it, import its folder.")
    sender: str | None = None
    for title, message in _messages(file):
        if "default" not in message.classes or title == CODES:
            yield Skip("verification code" if title == CODES else SYSTEM)
            continue
        if "joined" not in message.classes or message.name:
            sender = message.name
        elif sender is None:
            sender = _last_sender_before(file)
        if not sender:
            yield Skip("message with no sender")
            yield Caution(f"{file.name} has messages whose sender it does not name. Import the chat's whole folder.")
            continue
        text = "".join(message.parts["text"])
        yield Entry(sender, text, _time(message.date), chat, title, forwarded=message.forwarded)


def _messages(file: ExportFile) -> Iterator[tuple[str, _Message]]:
    """Each with the chat's title."""
    from lxml import etree

    page, ending, pending, fed = _Page(), "", 0, 0
    new_parser = partial(etree.HTMLParser, target=page, huge_tree=True)
    parser = new_parser()
    with file.open_text() as stream:
        while chunk := stream.read(CHUNK):
            if fed > PER_PARSER and (boundary := MESSAGE.search(chunk)):
                parser.feed(chunk[: boundary.start()])
                parser.close()
                parser, fed, chunk = new_parser(), 0, chunk[boundary.start() :]
            parser.feed(chunk)
            fed += len(chunk)
            ending, pending = (ending + chunk)[-4096:], 0 if page.finished else pending + len(chunk)
            if pending > limits.MESSAGE_CHARACTERS:
                raise too_long(file, None, limits.MESSAGE_CHARACTERS)
            yield from _taken(page)
    if "</html>" not in ending.lower():
        raise UnreadableExport(f"{file.name} is cut off: the page has no end.", hint=EXPORT_AGAIN)
    parser.close()
    yield from _taken(page)


def _taken(page: _Page) -> Iterator[tuple[str, _Message]]:
    title, finished, page.finished = " ".join(page.title.split()), page.finished, []
    return ((title, message) for message in finished)


def _conversation(first_page: ExportFile) -> str:
    """The pages give the chat no id, and two chats may have one title."""
    spoken = (message for _, message in _messages(first_page) if "default" in message.classes)
    opening = next(spoken, _Message([], ""))
    return conversation_id("chat", "telegram", opening.id, _time(opening.date))


def _number(file: ExportFile) -> int:
    found = PAGE_NUMBER.fullmatch(file.stem)
    return int(found[1] or 1) if found else 0


def _last_sender_before(file: ExportFile) -> str:
    for number in range(_number(file) - 1, 0, -1):
        if (page := file.neighbour(f"messages{number if number > 1 else ''}{file.suffix}")) is None:
            break
        sender = ""
        for _, message in _messages(page):
            sender = message.name or sender
        if sender:
            return sender
    return ""


def _time(written: str) -> str | None:
    """Always day first. Older exports have no zone."""
    if not (found := TIME.fullmatch(" ".join(written.split()))):
        return timestamp(written)
    day, month, year, hour, rest, offset = found.groups()
    zone = offset or ("Z" if "UTC" in written else "")
    return timestamp(f"{year}-{month:0>2}-{day:0>2}T{hour:0>2}{rest}{zone}")


reader = Reader(name="telegram-html", recognises=recognises, read=read, rank=45)
