"""Chats in plain text, and transcripts."""

import random
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

PROSE = "the tide turns at six so you walk the harbour wall and talk about maps bread weather work and café plans 🌊"
RULE = "=" * 62
NAMES = ("Ida Marsh", "Bo Lund")

LAYOUTS = {
    "line-tabs": (
        "[LINE] Chat history with Bo Lund\nSaved on: 1/1/2040, 10:00\n",
        "\n{t:%a, %m/%d/%Y}\n",
        '{t:%H:%M}\t{name}\t"{text}\nand so on"\n',
    ),
    "line-spaces": ("", "{t:%Y.%m.%d %A}\n", "{t:%H:%M} {name} {text}\n"),
    "kakaotalk": (
        "KakaoTalk Chats with Bo Lund\nDate Saved : January 1, 2040, 10:00 AM\n",
        "\n{t:%B %d, %Y, %I:%M %p}\n",
        "{t:%B %d, %Y, %I:%M %p}, {name} : {text}\n",
    ),
    "kakaotalk-csv": ("Date,User,Message\n", "", '{t:%Y-%m-%d %H:%M:%S},"{name}","{text}"\n'),
    "qq": (
        f"消息记录（此消息记录为文本格式，不支持重新导入）\n\n{RULE}\n消息分组:朋友\n{RULE}\n消息对象:Bo\n{RULE}\n\n",
        "",
        "{t:%Y-%m-%d %H:%M:%S} {name}\n{text}\n\n",
    ),
    "discord-text": (
        f"{RULE}\nGuild: Harbour\nChannel: general\n{RULE}\n\n",
        "",
        "[{t:%m/%d/%Y %I:%M %p}] {name}\n{text}\n\n\n",
    ),
    "imessage-text": ("", "", "{t:%b %d, %Y %I:%M:%S %p}\n{name}\n{text}\n\n"),
    "text-chat": ("", "", "{name}, [{t:%d.%m.%Y %H:%M}]\n{text}\n\n"),
    "transcript": ("", "", "{name}: {text}\n"),
    "subtitles": ("WEBVTT\n\n", "", "{t:%H:%M:%S}.000 --> {t:%H:%M:%S}.900\n<v {name}>{text}</v>\n\n"),
}


def write(opening: str, day: str, message: str, folder: Path, messages: int) -> Path:
    path, rng, vocabulary = folder / "chat.txt", random.Random(0), PROSE.split()
    moment, last_day = datetime(2014, 5, 14, 9), None
    with path.open("w", encoding="utf-8") as file:
        file.write(opening)
        for number in range(messages):
            moment += timedelta(seconds=rng.randrange(1, 300))
            if moment.date() != last_day:
                file.write(day.format(t=moment))
                last_day = moment.date()
            text = " ".join(rng.choices(vocabulary, k=rng.randrange(2, 30)))
            file.write(message.format(t=moment, name=NAMES[number % 2], text=text))
    return path


WRITERS: dict[str, Callable[[Path, int], Path]] = {name: partial(write, *parts) for name, parts in LAYOUTS.items()}
