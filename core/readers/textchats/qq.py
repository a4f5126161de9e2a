"""QQ's message history, as the older Windows client saves it. One file may hold every chat."""

import re
from collections.abc import Iterator

from likeness.core.readers.textchats.chat import app_reader
from likeness.core.readers.textchats.layout import Layout, Words

PLACEHOLDER = re.compile(r"\[(?:图片|表情|动画表情|语音|视频|文件|闪照|QQ红包|红包|聊天记录|分享|位置)\]")


def _without_placeholders(text: str) -> Iterator[Words]:
    """They stand in the middle of a sentence too."""
    yield PLACEHOLDER.sub("", text)


QQ = Layout(
    opening=r"消息记录[（(]此消息记录为文本格式|={20,}\s+消息分组[:：]",
    sign=rf"^消息对象|^\d{{4}}.{{8,20}}:\d\d .{{0,100}}\(\d{{5,12}}\)$|{PLACEHOLDER.pattern}",
    chat=r"消息对象[:：]{title}{end}",
    aside=r"(?:={60,}|消息分组[:：].{0,100}|消息记录[（(]此消息记录为文本格式.{0,30}){end}",
    message=(
        r"(?=.{8,30}\d:\d\d:\d\d){moment}(?: {1,2}|(?=$))(?:【[^】\n]{0,20}】){0,3}(?P<name>[^\n]{0,100}?)"
        r"(?:[(<](?P<id>\d{4,12}(?=\))|[^\s<>]{1,80}@[^\s<>]{1,80}(?=>))[)>])?{end}",
    ),
    system=("系统消息", "系統消息"),
    deletions=r".{0,40}撤回了一条(?:成员)?消息.{0,20}",
    notices=r"对方已成功接收了[你您]发送的.{1,300}|[你您]发送了一个窗口抖动。?|.{1,40}给[你您]发送了一个窗口抖动。?",
    words=_without_placeholders,
)

reader = app_reader("qq", QQ)
