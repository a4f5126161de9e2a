"""The apps that export a chat as plain text."""

import re
import unicodedata
from dataclasses import replace
from pathlib import Path

import pytest

from likeness.core.readers import limits
from likeness.core.readers.errors import AmbiguousDates, PastLimit, UnknownPersona
from likeness.core.readers.export import Export
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.protocol import Entry
from likeness.core.readers.registry import installed
from support.reading import preview, read, said, save, zipped

RULE = "=" * 62
LINE = (
    "[LINE] Chat history with Jürgen Roth\nSaved on: 5/20/2024, 09:00\n\nTue, 5/14/2024\n"
    "9:05am\tJürgen Roth\tCoffee?\n9:06am\tIda Marsh\t[Sticker]\n"
    '12:07pm\tIda Marsh\t"Say ""when"".\n\nWed, 5/15/2024\n1:00pm\tJürgen Roth\tpasted\nand done"\n'
    "12:30pm\t\tIda Marsh unsent a message.\n12:31pm\tJürgen Roth\t☎ Missed call\n"
)
KAKAO = (
    "KakaoTalk Chats with Jürgen\nDate Saved : May 20, 2024, 9:00 AM\n\n\nMay 14, 2024, 9:05 AM\n"
    "May 14, 2024, 9:05 AM, Jürgen : Coffee?\nMay 14, 2024, 9:06 AM, you : Photo\n"
    "May 14, 2024, 9:07 AM, Jürgen invited Bo.\nMay 14, 2024, 12:07 PM, you : ratio : two\nto one\n"
)
QQ = (
    f"消息记录（此消息记录为文本格式，不支持重新导入）\n\n{RULE}==\n消息分组:朋友\n{RULE}==\n消息对象:阿林\n{RULE}==\n\n"
    "2022-03-01 9:00:01 阿林\n吃了吗[表情]\n\n2022-03-01 9:00:30 Ida\n吃了\n\n你呢\n\n"
    f"{RULE}==\n消息分组:群\n{RULE}==\n消息对象:读书会\n{RULE}==\n\n"
    "2022-03-02 20:00:00 系统消息(10000)\n阿林加入本群。\n\n"
    "2022-03-02 20:01:00 【群主】Ida(123456)\n欢迎\n\n2022-03-02 20:02:00 阿林(班长)<lin@example.com>\n[图片]\n\n"
    "2022-03-02 20:03:00 (654321)\n好\n"
)
IMESSAGE = (
    "May 14, 2024  9:05:00 AM (Read by you after 2 seconds)\nJürgen\nCoffee?\n\n"
    "May 14, 2024 12:07:00 PM\nMe\nYes\n\nat two\nSent with Confetti\nTapbacks:\n    Loved by Jürgen\n\n\n"
)
VTT = (
    "WEBVTT\n\nNOTE by Teams\n\na1/7-0\n00:00:01.000 --> 00:00:02.000\n<v Roth, Jürgen>Coffee?</v>\n\n"
    "a1/8-0\n00:00:02.000 --> 00:00:03.000\n<v Ida Marsh>Tea &amp;\nmilk,</v>\n\n"
    "a1/8-1\n00:00:03.000 --> 00:00:04.000\n<v Ida Marsh>please.</v>\n"
)


def discord(*messages):
    body = "".join(f"{message}\n\n\n" for message in messages)
    return f"{RULE}\nGuild: Choir\nChannel: Text / altos\n{RULE}\n\n{body}{RULE}\nExported 9 message(s)\n{RULE}\n"


DISCORD = discord("[5/14/2024 9:05 AM] jürgen#0042\nCoffee?", "[5/14/2024 12:07 PM] ida (pinned)\nYes\n\nat two")
SAMPLES = {
    "line": (LINE, ["Coffee?", '*Say "when".\n\nWed, 5/15/2024\n1:00pm\tJürgen Roth\tpasted\nand done']),
    "kakaotalk": (KAKAO, ["Coffee?", "*ratio : two\nto one"]),
    "qq": (QQ, ["吃了吗", "*吃了\n\n你呢", "*欢迎", "好"]),
    "discord-text": (DISCORD, ["Coffee?", "*Yes\n\nat two"]),
    "imessage-text": (IMESSAGE, ["Coffee?", "*Yes\n\nat two"]),
    "subtitles": (VTT, ["Coffee?", "*Tea & milk, please."]),
    "text-chat": ("Jürgen: Coffee?\nIda: Yes.\nJürgen: Now?\nIda: Yes.\n", ["Coffee?", "*Yes.", "Now?", "*Yes."]),
}


def chat(tmp_path, text):
    return save(tmp_path, {"chat.txt": text})


def times(tmp_path, text, **options):
    return [message.timestamp for message in read(chat(tmp_path, text), "Ida", **options)]


@pytest.mark.parametrize("reader", SAMPLES)
def test_each_reader_gives_the_same_however_the_file_is_saved(tmp_path, reader):
    text, expected = SAMPLES[reader]
    path = chat(tmp_path, text)
    assert (preview(path).adapter, said(path, "Ida")) == (reader, expected)
    ways = {
        "bom.TXT": text.replace("\n", "\r\n").encode("utf-8-sig"),
        "wide": text.encode("utf-16"),
        "old mac.txt": text.replace("\n", "\r").encode(),
        unicodedata.normalize("NFD", "é.txt"): unicodedata.normalize("NFD", f"\n{text}".rstrip()).encode(),
        "packed.zip": zipped({"in/side.txt": text}),
        "twice.zip": zipped({"a.txt": text, "copy/a.txt": text}),
    }

    def essence(path):
        return [replace(message, source_file="", metadata={}) for message in read(path, "Ida")]

    for name, content in ways.items():
        assert essence(save(tmp_path, {name: content})) == essence(path), name


@pytest.mark.parametrize("reader", ["line", "kakaotalk", "qq", "imessage-text"])
def test_a_longer_export_is_the_same_conversation(tmp_path, reader):
    text = SAMPLES[reader][0]
    more = text.replace("2024", "2025").replace("2022", "2023").replace("Tue,", "Wed,").split("\n\n", 1)[1]
    first, longer = (read(chat(tmp_path, export), "Ida") for export in (text, text + more))
    assert len(longer) > len(first)
    assert longer[0].conversation_id == first[0].conversation_id


@pytest.mark.parametrize(
    ("day", "clock", "expected"),
    [
        ("2025/2/8（六）", "上午12:15", "2025-02-08T00:15:00"),
        ("2025/2/8周六", "下午12:15", "2025-02-08T12:15:00"),
        ("2024/06/01(土)", "午後6:40", "2024-06-01T18:40:00"),
        ("2025.12.10 Wednesday", "18:40", "2025-12-10T18:40:00"),
        ("Wed, 3/4/2024", "6:40 PM", "2024-04-03T18:40:00"),
        ("Mon, 3/4/2024", "12:40am", "2024-03-04T00:40:00"),
        ("Sen, 18/03/2024", "18.40", "2024-03-18T18:40:00"),
        ("จ. 18/03/2567 BE", "18:40", "2024-03-18T18:40:00"),
        ("2024년 3월 18일 월요일", "오후 6:40", "2024-03-18T18:40:00"),
    ],
)
def test_line_days_and_clocks(tmp_path, day, clock, expected):
    text = f"[LINE] 与Bo的聊天记录\n保存日期：2026/1/1 10:00\n\n{day}\n{clock}\tIda\t好\n{clock}\tBo\t[貼圖]\n"
    assert times(tmp_path, text) == [expected]
    assert preview(tmp_path / "chat.txt").conversations[0].title == "Bo"


def test_a_quotation_left_open_in_line_does_not_swallow_the_answer(tmp_path):
    rows = ['10:00\tIda\t"To be', "10:01\tBo\tgo on", '10:02\tBo\tor not"', '10:03\tIda\t"Hm"', '10:04\tBo\t"a\nb"']
    text = "2024/06/01(土)\n" + "\n".join(rows)
    assert said(chat(tmp_path, text), "Ida") == ['*"To be', "go on", 'or not"', '*"Hm"', "a\nb"]


def test_line_with_spaces_finds_where_each_name_ends(tmp_path):
    text = (
        "2025.12.10 Wednesday\n09:00 Anna Marsh Thanks for coming\n09:01 Anna Roth Stickers\n09:02 Bo I am late\n"
        "09:03 Anna Roth No matter\n09:04 Anna Marsh Thanks again\nsee you\n09:05 Bo I know\n"
        "09:06 Anna Marsh unsent a message.\n09:07 Cy Lund joined the group.\n"
    )
    path = chat(tmp_path, text)
    assert [(message.speaker, message.content) for message in read(path, "Anna Marsh")] == [
        ("Anna Marsh", "Thanks for coming"),
        ("Bo", "I am late"),
        ("Anna Roth", "No matter"),
        ("Anna Marsh", "Thanks again\nsee you"),
        ("Bo", "I know"),
    ]
    assert "names are inferred" in preview(path).warnings[0]


def test_a_few_lines_from_line_on_a_computer_are_a_chat(tmp_path):
    text = "2025.12.10 Wednesday\n18:40 小林 到了\n18:42 阿美 貼圖\n18:43 阿美 晚上见\n19:00 老周 好的\n"
    assert said(chat(tmp_path, text), "阿美") == ["到了", "*晚上见", "好的"]


@pytest.mark.parametrize(
    "text",
    [
        "Talk_2025.1.12 10:00-1.txt\n저장한 날짜 : 2025. 1. 12. 오전 10:00\n\n2025년 1월 11일 토요일\n"
        "2025. 1. 11. 오후 1:26, 보라 : 안녕\n2025. 1. 11. 오후 1:27, Ida : 네\n또 봐\n"
        "2025. 1. 11. 오후 1:28: 보라님이 나갔습니다.\n\n2025년 1월 12일 일요일\n2025. 1. 12. 09:00, Ida : 이모티콘\n",
        "Talk_2025.1.12 10:00-1.txt\nDate Saved : Jan 12, 2025 at 10:00\n\nSaturday, January 11, 2025\n"
        "Jan 11, 2025 at 13:26, Bora : 안녕\nJan 11, 2025 at 13:27, Ida : 네\n또 봐\n\nSunday, January 12, 2025\n",
        "보라 님과 카카오톡 대화\n저장한 날짜 : 2025-01-12 10:00:00\n\n"
        "--------------- 2025년 1월 11일 토요일 ---------------\n"
        "[보라] [오후 1:26] 안녕\n[Ida] [오후 1:27] 네\n또 봐\n보라님이 나갔습니다.\n"
        "[Ida] [오후 1:29] 삭제된 메시지입니다.\n",
        "--------------- Saturday, January 11, 2025 ---------------\n"
        "[Bora] [1:26 PM] 안녕\n[Ida] [1:27 PM] 네\n또 봐\nBora invited Cy Lund and Di.\n",
        'Date,User,Message\n2025-01-11 13:26:00,"보라","안녕"\n2025-01-11 13:27:00,"Ida","네\n또 봐"\n'
        '2025-01-11 13:28:00,"Ida","사진"\n2025-01-11 13:29:00,"Ida","Ida님이 나갔습니다."\n',
    ],
    ids=["ios", "ios-english", "windows", "windows-english", "mac"],
)
def test_kakaotalk_on_every_platform(tmp_path, text):
    assert said(chat(tmp_path, text), "Ida") == ["안녕", "*네\n또 봐"]
    assert times(tmp_path, text) == ["2025-01-11T13:26:00", "2025-01-11T13:27:00"]


def test_a_file_without_its_header_is_an_apps_only_by_that_apps_signs(tmp_path):
    rows = [
        ("Bo Lund", "Are you there?"),
        ("Cy Roth", "Yes"),
        ("Ida", "So am I"),
        ("Bo Lund", "Good"),
        ("Cy Roth", "Hi"),
    ]

    def reader(template, top=""):
        text = top + "".join(template.format(n=n, name=name, text=text) for n, (name, text) in enumerate(rows))
        assert said(chat(tmp_path, text), "Ida")[1:3] == ["Yes", "*So am I"]
        return preview(tmp_path / "chat.txt").adapter

    assert reader("10:0{n} {name} {text}\n", "2024/06/01(土)\n") == "line"
    assert reader("10:0{n} {name}: {text}\n", "2024/06/01(土)\n") == "text-chat"
    assert reader("2024-06-01 10:0{n}:00 {name}\n{text}\n\n") == "text-chat"
    assert reader("2024-06-01 10:0{n}:00 {name}\n{text}[图片]\n\n") == "qq"
    assert reader("[6/21/2024 10:0{n} AM] {name}\n{text}\n\n{{Embed}}\nNews\n\n") == "discord-text"


def test_unseen_characters_do_not_hide_the_start_of_a_message(tmp_path):
    odd = KAKAO.replace("May 14, 2024, 12:07 PM, you :", "\x1b[32mMay\u00a014,\u00a02024, 12:07\u00a0PM, you\u00a0:")
    assert said(chat(tmp_path, odd)) == SAMPLES["kakaotalk"][1]
    rows = ("보라 : 안녕", "회원님 : 사진", "회원님 : 네")
    korean = "".join(f"2024년 4월 6일 오후 2:30, {row}\n" for row in rows)
    assert said(chat(tmp_path, unicodedata.normalize("NFD", korean))) == ["안녕", "*네"]


def test_the_example_layout_in_the_docs_reads_its_chat(tmp_path):
    section = (Path(__file__).parents[2] / "docs/extending.md").read_text("utf-8").split("## A chat in plain text")[1]
    text, code = re.findall(r"```\w+\n(.*?)```", section, re.DOTALL)[:2]
    exec(code, example := {})
    path = chat(tmp_path, text)
    file = Export(path).files[path.name]
    assert not any(reader.recognises(file) for reader in installed()[0] if not reader.generic)
    assert example["reader"].recognises(file)
    entries = [item for item in example["reader"].read(file, ReadOptions()) if isinstance(item, Entry)]
    assert [(entry.owner, entry.time, entry.text) for entry in entries] == [
        (False, "2024-03-14T09:00:00", "Lunch?"),
        (True, "2024-03-14T09:03:00", "Yes,\nat one."),
    ]


def test_only_an_app_that_marks_its_owner_needs_no_name(tmp_path):
    assert said(chat(tmp_path, KAKAO))[1].startswith("*")
    with pytest.raises(UnknownPersona):
        said(chat(tmp_path, IMESSAGE.replace("\nMe\n", "\nIda\n")))


def test_qq_keeps_chats_apart_and_names_clean(tmp_path):
    seen = preview(chat(tmp_path, QQ))
    assert {(one.title, one.messages) for one in seen.conversations} == {("阿林", 2), ("读书会", 2)}
    assert {speaker.name for speaker in seen.speakers} == {"Ida", "阿林", "654321"}


@pytest.mark.parametrize(
    "written",
    [
        *(
            "11/24/2021 1:07 PM",
            "24-Nov-21 01:07 PM",
            "24.11.2021 13:07",
            "2021. 11. 24. 오후 1:07",
            "24.11.2021 13.07",
        ),
        *("2021/11/24 下午 01:07", "24/11/2021 1:07 p. m.", "24.11.2021 г. 13:07", "2021-11-24 13 h 07"),
        *("13:07 24/11/2021", "24\u200f/11\u200f/2021 1:07 م", "24-nov.-21 01:07 PM"),
    ],
)
def test_discord_dates_in_any_locale(tmp_path, written):
    assert times(tmp_path, discord(f"[{written}] ida\nhi")) == ["2021-11-24T13:07:00"]


def test_it_asks_when_day_and_month_cannot_be_told_apart(tmp_path):
    text = discord("[03/04/2024 10:00] ida\nhi")
    with pytest.raises(AmbiguousDates, match="03/04/2024"):
        times(tmp_path, text)
    assert times(tmp_path, text, date_order="dmy") == ["2024-04-03T10:00:00"]


def test_discord_blocks_quotes_and_notices_are_not_the_senders_words(tmp_path):
    texts = [
        "Pinned a message.",
        "> their words\nagreed\n\n{Embed}\nA headline\n\nIts summary\n\n{Reactions}\n👍 (2)",
        "\n\n{Forwarded Message}\nFrom the dean\nOriginally sent: 5/1/2024 8:00 AM\n{Attachments}\nhttps://example.com/a",
        "the log says\n[5/13/2024 8:00 AM] disk full",
    ]
    text = discord(*(f"[5/14/2024 9:0{n} AM] ida#0042\n{words}" for n, words in enumerate(texts)))
    assert said(chat(tmp_path, text), "ida#0042") == ["*agreed", "From the dean", f"*{texts[3]}"]


def test_imessage_replies_edits_and_notices(tmp_path):
    def message(minute, sender, text):
        return f"May 14, 2024  9:{minute:02}:00 AM\n{sender}\n{text}\n\n"

    text = (
        message(1, "Me", "Lunch?\n    May 14, 2024  9:02:00 AM\n    +15550100\n    Yes\nat noon\nMy treat")
        + message(2, "+15550100", "Yes\nat noon\nThis message responded to an earlier message.")
        + "May 14, 2024  9:03:00 AM You renamed the conversation to Lunch\n\n"
        + message(4, "Me", "May 14, 2024  9:04:00 AM Sope\nEdited 9 seconds later: Sop\nEdited 1 minute later: Soup\n")
        + message(5, "Me", "You deleted a message.")
        + message(6, "Me", "attachments/3/41.jpeg\nReactions:\nLoved by +15550100\n\nMy soup\nAttachment missing!")
        + message(7, "Me", "https://example.com/soup\nTen soups\nOur editors' favourites")
    )
    folder = save(tmp_path, {"+15550100.txt": text, "12345.txt": message(8, "12345", "Your code")})
    expected = ["*Lunch?\nMy treat", "Yes\nat noon", "*Soup", "*My soup", "*https://example.com/soup", "Your code"]
    assert said(folder, "Ida") == expected


def test_a_message_past_the_limit_is_refused_with_its_line(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MESSAGE_CHARACTERS", 100)
    with pytest.raises(PastLimit, match="line 9"):
        preview(chat(tmp_path, KAKAO + "and on\n" * 20))


def test_a_qq_number_finds_its_owner_under_each_name(tmp_path):
    names = ("晚舟(123456)", "阿川(999999)", "舟舟(123456)")
    text = "".join(f"2021-04-11 18:0{n}:40 {name}\n第{n}句\n\n" for n, name in enumerate(names))
    assert said(save(tmp_path, {"a.txt": text}), "123456") == ["*第0句", "第1句", "*第2句"]
