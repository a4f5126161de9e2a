"""Two-person chats in layouts that no app has, put together from parts."""

import csv
import io
import json
import random
from dataclasses import dataclass
from datetime import datetime, timedelta

PAIRS = [
    ("Ilse Varga", "Oran Tully"), ("Anna", "Tom"), ("ilse_v", "oran77"), ("Aino", "Veikko"), ("Ольга", "Пётр"),
    ("山田", "佐藤"), ("민준", "서연"), ("ليلى", "سمير"), ("Zoë O'Neil", "Jean-Luc"), ("Dr. Okafor", "Wren"),
    ("Me", "+44 7700 900123"), ("ILSE", "ORAN"), ("Speaker 1", "Speaker 2"), ("Kaz 🌊", "Mum"), ("Jan", "May"),
    ("ilse@example.org", "oran@example.org"), ("Νίκος", "Ελένη"),
]  # fmt: skip
WORDS = [
    ["the van is here", "Did you find the key?", "not yet", "I left it by the door.", "ok", "one thing: bring rope",
     "shall we say 10:30", "it rained all day, sadly", "Fine by me!", "that was the last one", "2 more to go"],
    ["der Wagen ist da", "Hast du den Schlüssel?", "noch nicht", "Er liegt an der Tür.", "gut", "bis später"],
    ["车到了", "你找到钥匙了吗", "还没有", "放在门口了。", "好的", "明天再说"],
    ["машина приехала", "Нашла ключ?", "ещё нет", "Он у двери.", "ладно", "до завтра"],
    ["auto tuli", "Löysitkö avaimen?", "en vielä", "Se on ovella.", "hyvä", "huomiseen"],
]  # fmt: skip
STAMPS = [
    "%H:%M", "%H:%M:%S", "%I:%M %p", "%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M:%SZ", "%d.%m.%Y, %H:%M", "%m/%d/%y %I:%M %p",
    "%b %d, %Y at %I:%M %p", "%a %d %B %Y %H:%M", "%Y年%m月%d日 %H:%M", "%d/%m %Hh%M", "%d.%m.%Y %H.%M",
    "%b %d %H:%M:%S", "%A, %H:%M", "epoch", "%Y%m%d-%H%M%S", "%Y-%m-%d",
]  # fmt: skip
AROUND_STAMP = ["{}", "{}", "[{}]", "({})", "<{}>", "*{}*", "{{{}}}", "【{}】"]
AROUND_NAME = ["{}", "{}", "{}", "[{}]", "<{}>", "**{}**", "@{}", "_{}_", "【{}】", '"{}"']
BETWEEN = [" ", " ", " - ", "\t", " | ", ", ", " — ", "  ", " · ", "\n", ";"]
BEFORE_WORDS = [
    ": ",
    ": ",
    " : ",
    "：",
    "\t",
    " | ",
    " > ",
    " » ",
    " - ",
    "\n",
    ":\n",
    "\n    ",
    " said: ",
    " => ",
    " :: ",
]
BEFORE_LINE = ["", "", "", "", "- ", "> ", "### ", "{number}. ", "#{number} "]
AFTER_TURN = ["\n", "\n", "\n\n", "\n\n", "\n---\n"]
PREAMBLES = [
    "", "", "", "Chat export\nSaved: 2024-03-20\n==========\n\n",
    "I saved this before the old phone went, since it explains how the move came about and who agreed to what.\n\n" * 9,
]  # fmt: skip
SPEAKER_COLUMNS = ["speaker", "From", "Kirjoittaja", "kdo", "发送人", "handle", "sender_id", "p", "", "Contact"]
FLAG_COLUMNS = ["direction", "type", "suunta", "box", "mine", "flag", "status"]
FLAGS = [
    ("1", "2"),
    ("E", "A"),
    ("right", "left"),
    ("true", "false"),
    ("Gesendet", "Empfangen"),
    (">", "<"),
    ("tx", "rx"),
]
OWN, OTHERS = "§", "¤"
"""Each person's words carry a sign of their own, which no reader looks at."""


@dataclass
class Chat:
    file_name: str
    content: str
    persona: str


def _turns(dice: random.Random, fewest: int) -> list[tuple[int, datetime, str]]:
    words, moment = dice.choice(WORDS), datetime(2024, 3, 14, dice.randrange(7, 21), dice.randrange(60), 7)
    pace, who = dice.choice([2, 2, 9, 90, 900]), dice.randrange(2)
    turns = []
    for number in range(dice.choice([fewest, fewest + 1, 6, 9, 14, 30])):
        said = dice.choice(words).split(" ")
        said[0] += (OWN, OTHERS)[who]
        turns.append((who, moment, " ".join(said)))
        moment += timedelta(minutes=dice.randint(0, pace), seconds=dice.randrange(50))
        who = 1 - who if number < 3 or dice.random() < 0.75 else who
    return turns


def _stamp(moment: datetime, spelling: str) -> str:
    if spelling == "epoch":
        return str(int((moment - datetime(1970, 1, 1)).total_seconds()))
    return "".join(moment.strftime(part) if part.isascii() else part for part in _around_signs(spelling))


def _around_signs(spelling: str) -> list[str]:
    """Windows cannot pass every character through `strftime`."""
    return "".join(c if c.isascii() else f"\0{c}\0" for c in spelling).split("\0")


def text_chat(seed: int) -> Chat:
    dice = random.Random(seed)
    names, spelling = dice.choice(PAIRS), dice.choice(STAMPS)
    stamp, name = dice.choice(AROUND_STAMP), dice.choice(AROUND_NAME)
    between, before_words, lead, after = map(dice.choice, (BETWEEN, BEFORE_WORDS, BEFORE_LINE, AFTER_TURN))
    order = dice.choice(["time first", "time first", "name first", "name first", "no time", "time last", "name last"])
    has_long_turns = dice.random() < 0.3
    text = dice.choice(PREAMBLES)
    has_clock = order != "no time" and spelling != "%Y-%m-%d"
    for number, (who, moment, words) in enumerate(_turns(dice, 3 if has_clock else 4), 1):
        when, speaker = stamp.format(_stamp(moment, spelling)), name.format(names[who])
        if has_long_turns and dice.random() < 0.3:
            words += dice.choice(["\n", "\n\n"]) + f"and{(OWN, OTHERS)[who]} there is more to say about it"
        text += lead.format(number=number) + {
            "time first": f"{when}{between}{speaker}{before_words}{words}",
            "name first": f"{speaker}{between}{when}{before_words}{words}",
            "no time": f"{speaker}{before_words}{words}",
            "time last": f"{speaker}{before_words}{words}{between}{when}",
            "name last": f"{words} — {speaker}{between}{when}",
        }[order] + after  # fmt: skip
    return Chat(dice.choice(["talk.txt", "talk.txt", "talk.md", "talk", "talk.log"]), text, names[0])


def row_chat(seed: int) -> Chat:
    dice = random.Random(seed)
    names, text_column = dice.choice(PAIRS), dice.choice(["text", "Message", "body", "viesti"])
    how = dice.choice(["name", "name", "flag", "flag and contact", "nested", "in the text"])
    column, flags = dice.choice(FLAG_COLUMNS if "flag" in how else SPEAKER_COLUMNS), dice.choice(FLAGS)
    inner, has_time = dice.choice(["name", "id", "nimi", "displayName"]), dice.random() < 0.7
    rows: list[dict[str, object]] = []
    for who, moment, words in _turns(dice, 4):
        speaker = {
            "name": {column: names[who]},
            "flag": {column: flags[who]},
            "flag and contact": {column: flags[who], "account": names[0], "name": names[1]},
            "nested": {column: {inner: names[who]}},
            "in the text": {},
        }[how]
        said = f"{names[who]}: {words}" if how == "in the text" else words
        rows.append({**({"date": moment.isoformat()} if has_time else {}), **speaker, text_column: said})
    kind = dice.choice(["json", "jsonl"] if how == "nested" else ["csv", "csv", "headerless", "json", "jsonl"])
    if kind == "json":
        return Chat("talk.json", json.dumps(dice.choice([rows, {"messages": rows}]), indent=1), names[0])
    if kind == "jsonl":
        return Chat("talk.jsonl", "".join(json.dumps(row) + "\n" for row in rows), names[0])
    table = io.StringIO()
    header = [list(rows[0])] if kind == "csv" else []
    csv.writer(table, delimiter=dice.choice(",;\t")).writerows([*header, *(row.values() for row in rows)])
    return Chat(dice.choice(["talk.csv", "talk.csv", "talk.txt"]), table.getvalue(), names[0])
