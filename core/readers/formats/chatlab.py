"""ChatLab's interchange format, in JSON and in JSON Lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from likeness.core.readers.export import ExportFile
from likeness.core.readers.formats.wechat import own_words
from likeness.core.readers.jsonfiles import (
    Record,
    at,
    code_at,
    has_keys,
    json_lines,
    list_at,
    record_at,
    text_at,
    top_records,
    values,
    walk,
)
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.protocol import (
    DELETED,
    NO_TEXT,
    SYSTEM,
    UNKNOWN,
    Caution,
    Entry,
    Item,
    Reader,
    Skip,
    conversation_id,
)
from likeness.core.readers.quoting import without_block_quotes
from likeness.core.readers.times import timestamp

TEXT, REPLY, FORWARD = "0", "25", "26"
NOT_WORDS = {
    **dict.fromkeys(map(str, (*range(1, 9), 20, 21, 24, 27)), NO_TEXT),
    **dict.fromkeys(("22", "23", "80"), SYSTEM),
    "81": DELETED,
}
LINE_TYPE = re.compile(r'"_type"\s*:\s*"(?:header|member|message)"')
QQ_QUOTE = re.compile(r"\A\[回复(?:[^\[\]]|\[[^\[\]]*\])*+\]")


@dataclass
class _Chat:
    """`names` has each member's names by id. The first is shown, so that a renamed member stays one speaker."""

    meta: Record = field(default_factory=dict)
    names: dict[str, tuple[str, ...]] = field(default_factory=dict)
    conversation: str = ""

    def add_member(self, member: Any) -> None:
        names = (text_at(member, "accountName"), text_at(member, "groupNickname"), *list_at(member, "aliases"))
        self.names[text_at(member, "platformId")] = tuple(filter(None, map(text_at, names)))

    def item(self, message: Any, line: int | None = None) -> Entry | Skip:
        kind, text, sender = code_at(message, "type"), text_at(message, "content"), text_at(message, "sender")
        if kind not in {TEXT, REPLY, FORWARD}:
            return Skip(NOT_WORDS.get(kind, UNKNOWN), line)
        if kind == FORWARD and text.startswith(("[", "【")):
            return Skip(NO_TEXT, line)
        if kind == REPLY or at(message, "replyToMessageId"):
            text = own_words(QQ_QUOTE.sub("", without_block_quotes(text)), is_reply=True)
        else:
            text = own_words(text, is_reply=False)
        self.conversation = self.conversation or self._conversation(message)
        then = (text_at(message, "accountName"), text_at(message, "groupNickname"))
        if not self.names.get(sender) or not sender:
            self.names[sender] = (then[0] or then[1] or sender,)
        name, *aliases = self.names[sender]
        owner = text_at(self.meta, "ownerId")
        return Entry(
            speaker=name,
            text=text,
            time=timestamp(at(message, "timestamp")),
            conversation=self.conversation,
            title=text_at(self.meta, "name"),
            owner=sender == owner if owner else None,
            speaker_id=sender or name,
            aliases=(*aliases, *then, sender),
            forwarded=kind == FORWARD,
            line=line,
        )

    def _conversation(self, first: Any) -> str:
        platform = text_at(self.meta, "platform")
        if group := text_at(self.meta, "groupId"):
            return conversation_id("chatlab", platform, group)
        return conversation_id("chat", platform, text_at(first, "timestamp"), text_at(first, "sender"))


def recognises(file: ExportFile) -> bool:
    is_named = has_keys(file, "chatlab", "version")
    return is_named or _is_lines(file) or has_keys(file, "messages", "accountName", "sender", "timestamp", "type")


def _is_lines(file: ExportFile) -> bool:
    if not LINE_TYPE.search(file.head) or not ('"chatlab"' in file.head or '"accountName"' in file.head):
        return False
    first = next((line for line in map(str.strip, file.head.split("\n")) if line and line[0] != "#"), "")
    return first.startswith(("{", "["))


def read(file: ExportFile, options: ReadOptions) -> Iterator[Item]:
    return _lines(file) if _is_lines(file) else _whole(file)


def _whole(file: ExportFile) -> Iterator[Item]:
    """The owner and the members come first, unless a program has sorted the keys."""
    chat = _Chat()
    for path, value in walk(file, {"meta", "members.item", "messages.item.type"}):
        if path == "meta":
            chat.meta = record_at(value)
        elif path == "members.item":
            chat.add_member(value)
        elif chat.meta and chat.names:
            break
    yield from map(chat.item, values(file, "messages.item"))


def _lines(file: ExportFile) -> Iterator[Item]:
    """A program may have gathered the lines into one list."""
    chat, has_header = _Chat(), False
    listed = ((None, record_at(record)) for record in top_records(file))
    for row in listed if file.head.lstrip().startswith("[") else json_lines(file, comment="#"):
        if isinstance(row, Skip):
            yield row
            continue
        line, record = row
        if (kind := record.get("_type")) == "header":
            chat, has_header = _Chat(record_at(record, "meta")), True
        elif kind == "member":
            chat.add_member(record)
        else:
            yield chat.item(record, line) if kind == "message" else Skip(UNKNOWN, line)
    if not has_header:
        yield Caution(f"{file.name} has no header line, which would name the chat and its owner.")


reader = Reader(name="chatlab", recognises=recognises, read=read, rank=45)
