"""WeChat, as other people's programs export it: WeChatMsg's two CSV layouts, and WeFlow's and EchoTrace's JSON."""

import html
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from likeness.core.base.message import OWNER
from likeness.core.readers.csvfiles import Header, column, header_with, rows_under
from likeness.core.readers.export import ExportFile
from likeness.core.readers.jsonfiles import Record, at, code_at, has_keys, text_at, walk
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.protocol import (
    DAMAGED,
    NO_TEXT,
    SYSTEM,
    UNKNOWN,
    Companion,
    Entry,
    Item,
    Reader,
    Skip,
    conversation_id,
)
from likeness.core.readers.times import WrittenTimes, timestamp

DATABASE_COLUMNS = ("type", "issender", "strcontent")
CHINESE_COLUMNS = ("类型", "发送人", "时间", "内容")
MEDIA_FOLDERS = ("image", "voice", "video", "file", "emoji", "avatar", "music", "icon", "media")
TEXTS = frozenset({"1", "文本", "文本消息"})
REPLIES = frozenset({"49/57", "引用", "引用消息"})
NOTICES = frozenset({"10000", "10002", "系统消息", "拍一拍", "拍一拍消息", "群公告"})
MYSELF = "我"
SENT = {"1": True, "true": True, "0": False, "false": False}
WORDLESS_REPLY = "reply that the export holds no text of"
QUOTE_AFTER = re.compile(r"\[引用(?:消息)?[ :：\]]|^引用[:：]", re.MULTILINE)
QUOTE_BEFORE = re.compile(r'\A[「"“].*[」"”]\n(?:- ){6,20}-\n', re.DOTALL)
ACCOUNT_ID = re.compile(r"[A-Za-z0-9][\w@.-]{4,}", re.ASCII)


def own_words(text: str, *, is_reply: bool) -> str:
    """Without the message that it answers. Old clients put that first, in a plain text; exporters put it last."""
    if is_reply and text.lstrip().startswith("<") and "<appmsg" in text:
        title = text.partition("<refermsg")[0].partition("<title>")[2].partition("</title>")[0]
        return title[9:].removesuffix("]]>") if title.startswith("<![CDATA[") else html.unescape(title)
    if is_reply and (quote := QUOTE_AFTER.search(text)):
        text = text[: quote.start()]
    return QUOTE_BEFORE.sub("", text)


def recognises(file: ExportFile) -> bool:
    return _is_json(file) or bool(header_with(file, *DATABASE_COLUMNS) or header_with(file, *CHINESE_COLUMNS))


def _is_json(file: ExportFile) -> bool:
    """A picture in `session` may fill all of the file's opening."""
    marks = (("weflow", "session"), ("session", "wxid"), ("messages", "isSend", "senderUsername"))
    return any(has_keys(file, *keys) for keys in marks)


def read(file: ExportFile, options: ReadOptions) -> Iterator[Item]:
    yield from (Companion(file.beside(name + plural)) for name in MEDIA_FOLDERS for plural in ("", "s"))
    title = file.stem.removesuffix("_utf8")
    yield from (Companion(file.beside(title + twin)) for twin in (".txt", ".md", ".html", ".docx", "_chat.txt"))
    if _is_json(file):
        yield from _session(file)
    elif header := header_with(file, *DATABASE_COLUMNS):
        yield from _database_rows(file, header, title, options)
    elif header := header_with(file, *CHINESE_COLUMNS):
        yield from _chinese_rows(file, header, title, options)


def _words(kind: str, text: str, line: int | None = None) -> str | Skip:
    if kind in NOTICES:
        return Skip(SYSTEM, line)
    if kind not in TEXTS and kind not in REPLIES:
        is_known = kind.isdigit() or not (kind.isascii() or kind.startswith(("未知", "其他")))
        return Skip(NO_TEXT if is_known else UNKNOWN, line)
    words = own_words(text, is_reply=kind in REPLIES)
    return Skip(WORDLESS_REPLY, line) if kind in REPLIES and not words.strip() else words


def _is_sent(record: Any, key: str) -> bool | None:
    return flag if isinstance(flag := at(record, key), bool) else SENT.get(code_at(record, key).lower())


def _identity(owner: bool | None, account: str) -> str:
    """The mark keeps the owner apart, even where both sides' rows bear one name."""
    return OWNER if owner else account


def _session(file: ExportFile) -> Iterator[Item]:
    """WeFlow's compact form lists the senders once, and numbers them."""
    chat = title = ""
    senders: dict[str, tuple[str, str]] = {}
    for path, value in walk(file, {"session", "senders.item", "messages.item"}):
        if path == "session":
            title = text_at(value, "displayName") or text_at(value, "remark") or text_at(value, "nickname")
            chat = chat or conversation_id("wechat", text_at(value, "wxid") or title)
        elif path == "senders.item":
            senders[text_at(value, "senderID")] = text_at(value, "wxid"), text_at(value, "displayName")
        else:
            chat = chat or conversation_id("chat", text_at(value, "createTime"), text_at(value, "senderUsername"))
            yield _message(value, chat, title, senders)


def _message(message: Any, chat: str, title: str, senders: dict[str, tuple[str, str]]) -> Entry | Skip:
    kind = code_at(message, "type")
    if kind in TEXTS and at(message, "quotedContent"):
        kind = "引用消息"
    if isinstance(words := _words(kind, text_at(message, "content")), Skip):
        return words
    owner = _is_sent(message, "isSend")
    if owner is None and "isSend" in message:
        return Skip(SYSTEM)
    account, name = senders.get(text_at(message, "senderID")) or (
        text_at(message, "senderUsername"),
        text_at(message, "senderDisplayName"),
    )
    return Entry(
        speaker=OWNER if owner and name in {"", MYSELF} else name or account,
        text=words,
        time=timestamp(at(message, "createTime")) or timestamp(at(message, "formattedTime")),
        conversation=chat,
        title=title,
        owner=owner,
        speaker_id=_identity(owner, account or name),
        aliases=(account,),
    )


def _database_rows(file: ExportFile, header: Header, title: str, options: ReadOptions) -> Iterator[Item]:
    """In one chat's file, Remark and NickName are the sender's. In the file of all chats they are the chat's."""
    times = WrittenTimes(file.name, options.date_order, partial(column, file, header, "strtime"))
    has_all_chats, chat = _has_all_chats(file, header), ""
    for row in rows_under(file, header):
        if isinstance(row, Skip):
            yield row
            continue
        line, cells = row
        kind = code_at(cells, "type")
        kind += "/57" * (kind == "49" and code_at(cells, "subtype") == "57")
        sender, remark, nickname = (cells.get(name, "") for name in ("sender", "remark", "nickname"))
        words = _words(kind, cells["strcontent"].removeprefix(f"{sender}:\n"), line)
        if isinstance(words, Skip) or (owner := _is_sent(cells, "issender")) is None:
            yield words if isinstance(words, Skip) else Skip(DAMAGED, line)
            continue
        entry = Entry("", words, _time(cells, times), owner=owner, line=line)
        if has_all_chats:
            entry.speaker = OWNER if owner else (remark if sender == nickname else "") or sender
            entry.conversation = conversation_id("chat", "wechat", remark, nickname or cells.get("talkerid"))
            entry.title = remark or nickname
        else:
            chat = chat or conversation_id("chat", entry.time, sender or owner)
            entry.speaker = remark or nickname or sender or (OWNER if owner else "")
            entry.conversation, entry.title, entry.aliases = chat, title, (nickname, sender)
        entry.speaker_id = _identity(owner, ("" if has_all_chats else sender) or entry.speaker)
        yield entry


def _has_all_chats(file: ExportFile, header: Header) -> bool:
    """There Sender holds names, and "me" on the owner's rows. In one chat's file it holds ids."""
    has_names = False
    for row in rows_under(file, header):
        if not isinstance(row, Skip) and (sender := row[1].get("sender")):
            if _is_sent(row[1], "issender"):
                return sender == MYSELF
            has_names = has_names or not ACCOUNT_ID.fullmatch(sender)
    return has_names


def _time(cells: Record, times: WrittenTimes) -> str | None:
    """A spreadsheet may have rounded the exact time to 1.7E+09."""
    exact = re.sub(r"[.,]0+$", "", cells.get("createtime", ""))
    return (timestamp(exact) if exact.isdigit() else None) or times.read(cells.get("strtime") or exact)


def _chinese_rows(file: ExportFile, header: Header, title: str, options: ReadOptions) -> Iterator[Item]:
    times = WrittenTimes(file.name, options.date_order, partial(column, file, header, "时间"))
    chat = ""
    for row in rows_under(file, header):
        if isinstance(row, Skip):
            yield row
            continue
        line, cells = row
        if isinstance(words := _words(cells["类型"], cells["内容"], line), Skip):
            yield words
            continue
        speaker, time, nickname = cells["发送人"], times.read(cells["时间"]), cells.get("昵称", "")
        chat = chat or conversation_id("chat", time, speaker)
        aliases = (cells.get("备注", ""), nickname)
        yield Entry(speaker or nickname, words, time, chat, title, speaker_id=nickname, aliases=aliases, line=line)


reader = Reader(name="wechat", recognises=recognises, read=read, rank=45)
