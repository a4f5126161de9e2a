"""LINE's "Export chat history", from phones (with tabs) and computers (with spaces)."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from likeness.core.language.lists import word_list
from likeness.core.language.words import FOREIGN_WORDS, STOP_WORDS
from likeness.core.readers.clocks import time_of_day
from likeness.core.readers.textchats import labels, stamps
from likeness.core.readers.textchats.chat import app_reader, generated
from likeness.core.readers.textchats.layout import Layout, Line, Words, pattern

OPENING = (
    r"(?:\[LINE\] ?|(?=Chat history (?:with|in) .*\nSaved on))(?:Chat history (?:with|in) |[与與])?"
    r"{title}(?:と?のトーク(?:履歴)?|的聊天[记記][录錄]| ?님?과의 대화)?{end}"
)
WEEKDAY = r"[^\s\d,]{1,12}"
DAY = rf"(?=[^\t\n]{{6,40}}$)(?P<day>(?:{WEEKDAY},? )?{stamps.DAY}(?: ?BE)?(?:,? {WEEKDAY})?){{end}}"
TABBED = r"{clock}\t(?:(?P<name>[^\t\n]{0,100})\t|(?=[^\t\n]*$))"
MEDIA = (
    "Photos?|Stickers?|Videos?|File|Voice message|Contact|Albums?|Gift|Foto|Stiker|Berkas|Pesan Suara"
    "|写真|画像|スタンプ|動画|ファイル|ボイスメッセージ|連絡先|アルバム|プレゼント"
    "|照片|[圖图]片|貼圖|贴图|影片|视频|檔案|文件|語音訊息|语音(?:信息|消息)|聯絡資訊|联系人|相簿|相册"
    "|사진|스티커|동영상|파일|음성 ?메시지|연락처|รูป|รูปภาพ|สติกเกอร์|วิดีโอ|ไฟล์|ข้อความเสียง"
)
UNSENT = (
    r"Message unsent\.|.{0,60}(?:unsent a message\.?|メッセージの送信を取り消しました。?|已收回訊息|撤回了一条消息。?)"
)
GROUP_NEWS = (
    r".{1,200}(?: (?:joined|left) the (?:group|chat)\."
    r"|(?<! I) (?:added|invited|removed) .{1,200} (?:to|from) the group\."
    r"|グループ(?:に(?:参加|招待|追加)|を退会|から削除)しました。?|已?(?:加入|退出|離開)群[組组]。?)"
)
SET_OFF = re.compile(r"(?:\S+ ){0,3}(?:\S*[:：>»]|[-–—|~=/·•]{1,3}) |\S+：")
"""A name with a mark after it, which is some other layout."""
LONGEST_WRAP = 2000
NAME_SAMPLE = 300
NAME_WORDS = 4
OPENERS = word_list("small-talk") | STOP_WORDS | FOREIGN_WORDS


def _wrapped_as_one(lines: Iterable[Line]) -> Iterator[Line]:
    """Between its quotes, a message may hold lines that look like a date or like another message."""
    source, ahead = iter(lines), deque[Line]()

    def upcoming() -> Iterator[str]:
        yield from [line for _, line in ahead]
        for later in source:
            ahead.append(later)
            yield later[1]

    while current := ahead.popleft() if ahead else next(source, None):
        number, line = current
        if '\t"' in line and (start := pattern(TABBED).match(line)) and line.startswith('"', start.end()):
            length = 0 if _closes(line[start.end() + 1 :]) else _wrapped_length(start["when"], upcoming())
            line += "".join(ahead.popleft()[1] for _ in range(length))
        yield number, line


def _closes(line: str) -> bool:
    line = line.rstrip()
    return (len(line) - len(line.rstrip('"'))) % 2 == 1


def _wrapped_length(clock: str, following: Iterable[str]) -> int:
    """How many more lines the quotes hold. None do if one message opens a quotation and a later one ends it."""
    is_same_day = True
    for length, line in enumerate(islice(following, LONGEST_WRAP), 1):
        start = pattern(TABBED).match(line)
        if start and re.match(r'"(?!"[^"])', line[start.end() : start.end() + 3]):
            return 0
        if _closes(line):
            is_pasted = start and is_same_day and (time_of_day(start["when"]) or "") < (time_of_day(clock) or "")
            return length if not start or is_pasted else 0
        is_same_day = is_same_day and not pattern(DAY).match(line)
    return 0


def _unwrapped(text: str) -> Iterator[Words]:
    if "\n" in text and text[0] == text[-1] == '"':
        text = text[1:-1]
        text = text if '"' in text.replace('""', "") else text.replace('""', '"')
    yield text


def _with_names(layout: Layout, lines: Iterable[str]) -> Layout:
    """Only a space ends a name, so a name is the words with which a speaker's lines all begin."""
    openings = defaultdict[str, list[list[str]]](list)
    for line in lines:
        if (start := pattern("{clock} ").match(line)) and not generated(rest := line[start.end() :].strip(), layout):
            words = rest[:200].split(" ", NAME_WORDS)
            if len(openings[words[0]]) < NAME_SAMPLE:
                openings[words[0]].append(words)
    rows = [" ".join(row) for rows in openings.values() for row in rows]
    if sum(bool(SET_OFF.match(row)) for row in rows) > len(rows) / 2:
        return replace(layout, message=())
    names = [name for rows in openings.values() for name in _names(rows, 1) if " " in name]
    known = "".join(f"{re.escape(name)}|" for name in sorted(names, key=len, reverse=True))
    news = rf"(?!(?:{GROUP_NEWS})$)"
    return replace(layout, message=(rf"{{clock}} {news}(?P<name>{known}\S{{1,60}}(?<![:：])) ",))


def _names(rows: list[list[str]], length: int) -> Iterator[str]:
    """These rows share their first words. Two people may share a first name, and then part at the second."""
    following = Counter(row[length] for row in rows if len(row) > length + 1)
    returning = {word: count for word, count in following.items() if count > 1 and _may_go_on_a_name(word, count)}
    if len(returning) > 3 or sum(returning.values()) < len(rows):
        returning = {word: count for word, count in returning.items() if count >= max(5, len(rows) / 4)}
    yield " ".join(rows[0][:length])
    for word in returning:
        branch = [row for row in rows if len(row) > length + 1 and row[length] == word]
        if len({" ".join(row) for row in branch}) > 1:
            yield from _names(branch, length + 1)


def _may_go_on_a_name(word: str, count: int) -> bool:
    bare = word.lower().strip(".,!?").replace("’", "'")
    is_common = labels.is_field(bare) or bare in OPENERS or word[0] in "[☎"
    return not is_common and word[-1] not in ",!?" and (labels.looks_like_name(word) or count > 4)


PHONE = Layout(
    opening=OPENING,
    sign=rf"^{DAY}",
    file_name=r"\[LINE\]",
    day=DAY,
    message=(TABBED,),
    placeholders=rf"\[(?:{MEDIA})\]|\[(?:Location|位置(?:情報|資訊|信息)?|null)\](?s:.*)",
    deletions=UNSENT,
    notices=r"☎.*",
    joined=_wrapped_as_one,
    words=_unwrapped,
)
COMPUTER = replace(
    PHONE,
    message=(r"{clock} (?P<name>\S{1,60}(?<![:：])) ",),
    aside=rf"{{clock}} (?: |(?:{GROUP_NEWS}|{UNSENT})$)",
    placeholders=rf"{PHONE.placeholders}|{MEDIA}|Audio",
    sign=r"^(?:\d{4}[./]\d\d?[./]\d\d?|\w{3}, \d\d?/\d\d?/\d{4})[^\d\n]{0,12}$",
    joined=iter,
    fitted=_with_names,
    is_loose=True,
    caution="In {file} only a space ends each name, so the names are inferred. Check the list of speakers.",
)

reader = app_reader("line", PHONE, COMPUTER)
