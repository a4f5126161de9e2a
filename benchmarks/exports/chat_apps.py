"""WeChat, ChatLab, Google Chat, Discord's package and CSV, Telegram's HTML and Android's text messages."""

import csv
import json
import random
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

PROSE = "the tide turns at six so we walk the harbour wall and talk about maps bread weather work and café plans 🌊"
VIDEO_MEGABYTES_PER_THOUSAND = 3


class Said(NamedTuple):
    number: int
    seconds: int
    own: int
    text: str

    @property
    def name(self) -> str:
        return "Ada" if self.own else "Ben"

    def at(self, layout: str) -> str:
        return datetime.fromtimestamp(self.seconds, UTC).strftime(layout)


def chat(messages: int) -> Iterator[Said]:
    rng, vocabulary, seconds = random.Random(0), PROSE.split(), 1_400_000_000
    for number in range(1, messages + 1):
        seconds += rng.randrange(1, 3000)
        yield Said(number, seconds, rng.randrange(2), " ".join(rng.choices(vocabulary, k=rng.randrange(2, 30))))


def write(path: Path, opening: str, pieces: Iterable[str], between: str = "\n", ending: str = "\n") -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.write(opening)
        for number, piece in enumerate(pieces):
            file.write(between * bool(number) + piece)
        file.write(ending)
    return path


def as_json(records: Iterable[dict[str, Any]]) -> Iterator[str]:
    return (json.dumps(record, ensure_ascii=False) for record in records)


def write_csv(path: Path, header: str, rows: Iterable[Iterable[object]]) -> Path:
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerow(header.split(","))
        csv.writer(file).writerows(rows)
    return path


def wechat_csv(folder: Path, messages: int) -> Path:
    header = "localId,TalkerId,Type,SubType,IsSender,CreateTime,Status,StrContent,StrTime,Remark,NickName,Sender"
    rows = (
        (m.number, 1, 1, 0, m.own, m.seconds, 2, m.text, m.at("%Y-%m-%d %H:%M:%S"), m.name, m.name, f"wxid_{m.name}")
        for m in chat(messages)
    )
    return write_csv(folder / "Ben.csv", header, rows)


def wechat_chinese_csv(folder: Path, messages: int) -> Path:
    rows = ((m.number, "文本", m.name, m.at("%Y-%m-%d %H:%M:%S"), m.text, m.name, m.name, "") for m in chat(messages))
    return write_csv(folder / "Ben.csv", "消息ID,类型,发送人,时间,内容,备注,昵称,更多信息", rows)


def wechat_json(folder: Path, messages: int) -> Path:
    records = (
        {"createTime": m.seconds, "type": "文本消息", "content": m.text, "isSend": m.own, "senderUsername": m.name}
        for m in chat(messages)
    )
    opening = '{"weflow": {}, "session": {"wxid": "Ben"}, "messages": ['
    return write(folder / "Ben.json", opening, as_json(records), ",\n", "]}")


CHATLAB = '"chatlab": {"version": "0.0.2"}, "meta": {"name": "Ben", "platform": "qq", "ownerId": "1"}'


def chatlab_records(messages: int) -> Iterator[dict[str, Any]]:
    for m in chat(messages):
        yield {"sender": str(m.own), "accountName": m.name, "timestamp": m.seconds, "type": 0, "content": m.text}


def chatlab_json(folder: Path, messages: int) -> Path:
    opening = f'{{{CHATLAB}, "members": [{{"platformId": "1", "accountName": "Ada"}}], "messages": ['
    return write(folder / "Ben.json", opening, as_json(chatlab_records(messages)), ",\n", "]}")


def chatlab_lines(folder: Path, messages: int) -> Path:
    records = ({"_type": "message"} | record for record in chatlab_records(messages))
    return write(folder / "Ben.jsonl", f'{{"_type": "header", {CHATLAB}}}\n', as_json(records))


def google_chat(folder: Path, messages: int) -> Path:
    records = (
        {
            "creator": {"name": m.name, "email": f"{m.name}@example.org", "user_type": "Human"},
            "created_date": m.at("%A, %B %d, %Y at %I:%M:%S\u202f%p UTC"),
            "text": m.text,
            "message_id": f"AAAA/{m.number}/{m.number}",
        }
        for m in chat(messages)
    )
    return write(folder / "messages.json", '{"messages": [', as_json(records), ",\n", "]}")


def discord_package(folder: Path, messages: int) -> Path:
    (channel := folder / "Messages" / f"c{10**17}").mkdir(parents=True)
    records = (
        {"ID": m.number, "Timestamp": m.at("%Y-%m-%d %H:%M:%S"), "Contents": m.text, "Attachments": ""}
        for m in chat(messages)
    )
    write(channel / "messages.json", "[", as_json(records), ",\n", "]")
    return folder


def discord_csv(folder: Path, messages: int) -> Path:
    rows = ((m.own, m.name, m.at("%Y-%m-%dT%H:%M:%S.0000000+00:00"), m.text, "", "") for m in chat(messages))
    return write_csv(folder / "general.csv", "AuthorID,Author,Date,Content,Attachments,Reactions", rows)


def telegram_html(folder: Path, messages: int) -> Path:
    """One page, though Telegram starts another after every thousand messages."""
    blocks = (
        f'<div class="message default clearfix" id="message{m.number}"><div class="body">\n'
        f'<div class="pull_right date details" title="{m.at("%d.%m.%Y %H:%M:%S")} UTC+00:00">{m.at("%H:%M")}</div>\n'
        f'<div class="from_name">\n{m.name}\n</div><div class="text">\n{m.text}\n</div></div></div>'
        for m in chat(messages)
    )
    opening = '<!DOCTYPE html><html><head><title>Exported Data</title></head><body><div class="page_wrap">'
    return write(folder / "messages.html", opening, blocks, ending="</div></body></html>")


def sms_backup(folder: Path, messages: int) -> Path:
    """It ends in one video, which at 100,000 messages is larger than the memory allowed."""

    def pieces() -> Iterator[str]:
        for m in chat(messages):
            body = m.text.replace("🌊", "&#55356;&#57098;")
            yield f'<sms address="+15555550100" date="{m.seconds}000" type="{m.own + 1}" body="{body}" />\n'
        yield '<mms address="+15555550100" date="1400000000000" msg_box="2"><parts><part ct="video/mp4" data="'
        yield from ("AAAA" * 2**18 for _ in range(messages * VIDEO_MEGABYTES_PER_THOUSAND // 1000))

    return write(folder / "sms.xml", "<smses>\n", pieces(), "", '" /></parts></mms></smses>')


def sms_ie(folder: Path, messages: int) -> Path:
    records = (
        {"address": "+15555550100", "date": f"{m.seconds}000", "type": str(m.own + 1), "body": m.text}
        for m in chat(messages)
    )
    return write(folder / "messages.ndjson", "", as_json(records))


WRITERS: dict[str, Callable[[Path, int], Path]] = {
    "wechat-csv": wechat_csv,
    "wechat-chinese-csv": wechat_chinese_csv,
    "wechat-json": wechat_json,
    "chatlab-json": chatlab_json,
    "chatlab-jsonl": chatlab_lines,
    "google-chat": google_chat,
    "discord-package": discord_package,
    "discord-csv": discord_csv,
    "telegram-html": telegram_html,
    "sms-backup": sms_backup,
    "sms-ie": sms_ie,
}
