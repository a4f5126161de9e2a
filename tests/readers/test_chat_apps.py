"""WeChat, ChatLab, Google Chat, Discord's package and CSV, Telegram's HTML and Android's text messages."""

import json
import tracemalloc

import pytest

from likeness.core.readers import limits
from likeness.core.readers.errors import NoMessages, PastLimit, UnreadableExport
from likeness.core.readers.formats import sms_backup, telegram_html
from likeness.core.readers.spelled_dates import spelled_time
from support.reading import as_bytes, lines, preview, read, said, save, zipped

NOON = 1_710_504_000
"""2024-03-15 12:00 UTC."""


def who(path, *names):
    return [(message.speaker, message.content) for message in read(path, *names)]


def chats(path, *names):
    return [message.conversation_id for message in read(path, *names)]


# WeChat

WECHAT_HEADER = "localId,TalkerId,Type,SubType,IsSender,CreateTime,Status,StrContent,StrTime,Remark,NickName,Sender\n"
WECHAT = WECHAT_HEADER + (
    f"1,3,1,0,0,{NOON},2,船几点开,2024-03-15 20:00:00,舅舅,海风,wxid_jiu01\n"
    f'2,3,1,0,1,{NOON + 1},2,"「舅舅：船几点开」\n- - - - - - - - - - - - - - -\n七点",,,小禾,wxid_he02\n'
    f"3,3,49,57,1,{NOON + 2},2,<msg><appmsg><title>别迟到</title><refermsg>船几点开,,,小禾,wxid_he02\n"
    f"4,3,49,57,1,{NOON + 3},2,,,,小禾,wxid_he02\n"
    f"5,3,47,0,0,{NOON + 4},2,<msg><emoji/></msg>,,舅舅,海风,wxid_jiu01\n"
    f"6,3,10000,0,1,{NOON + 5},2,你撤回了一条消息,,,小禾,wxid_he02\n"
    "7,9,1,0,0,1.71E+09,2,知道了,2024/3/15 20:07,舅舅,海风,wxid_jiu01\n"
)
WECHAT_CHINESE = (
    "消息ID,类型,发送人,时间,内容,备注,昵称,更多信息\n"
    "1,文本,舅舅,2024-03-15 20:00:00,船几点开,舅舅,海风,more\n"
    '2,引用消息,小禾,2024-03-15 20:01:00,"七点\n引用：舅舅: 船几点开",小禾,小禾,more\n'
    "3,图片,小禾,2024-03-15 20:02:00,【图片】,小禾,小禾,more\n"
    "4,文本,小禾,2024-03-15 20:03:00,引用：这是我自己写的,小禾,小禾,more\n"
)


def weflow_message(second, kind, content, sent, **more):
    sender = {"senderUsername": "wxid_he02", "senderDisplayName": "小禾"} if sent else {"senderUsername": "wxid_jiu01"}
    return {"createTime": NOON + second, "type": kind, "content": content, "isSend": sent, **sender, **more}


ECHOTRACE = {
    "session": {"wxid": "wxid_jiu01", "displayName": "舅舅"},
    "messages": [
        weflow_message(0, "文本消息", "船几点开", 0),
        weflow_message(1, "引用消息", "七点[引用 舅舅：船[微笑]几点开]", 1),
        weflow_message(2, "引用消息", "[引用消息]", 1),
        weflow_message(3, "聊天记录", "[转发的聊天记录]\n舅舅: 你好", 1),
        weflow_message(4, "系统消息", "舅舅 撤回了一条消息", None),
    ],
}


def test_wechat_csv_keeps_only_the_senders_own_words(tmp_path):
    path = save(tmp_path, {"舅舅_utf8.csv": WECHAT})
    messages = read(path)
    assert said(path) == ["船几点开", "*七点", "*别迟到", "知道了"]
    assert [messages[0].timestamp, messages[-1].timestamp] == ["2024-03-15T12:00:00+00:00", "2024-03-15T20:07:00"]
    assert {(m.metadata["title"], m.conversation_id) for m in messages} == {("舅舅", messages[0].conversation_id)}
    assert preview(path).skipped["reply that the export holds no text of"] == 1


def test_wechat_csv_of_all_chats_names_the_chat_and_not_the_sender_in_remark(tmp_path):
    rows = [(1, 0, "舅舅,海风,海风"), (1, 1, "舅舅,海风,我"), (2, 0, ",钓鱼群,Robert"), (2, 1, ",钓鱼群,我")]
    text = "".join(f"{n},{chat},1,0,{sent},{NOON + n},2,好,,{names}\n" for n, (chat, sent, names) in enumerate(rows))
    messages = read(save(tmp_path, {"messages.csv": WECHAT_HEADER + text}))
    assert [(m.speaker, m.role, m.metadata["title"]) for m in messages] == [
        ("舅舅", "user", "舅舅"),
        ("Me", "assistant", "舅舅"),
        ("Robert", "user", "钓鱼群"),
        ("Me", "assistant", "钓鱼群"),
    ]
    assert len({message.conversation_id for message in messages}) == 2


def test_wechat_mark_of_the_owner_outweighs_a_shared_name_and_survives_a_spreadsheet(tmp_path):
    rows = f"1,3,1.0,0,0.0,{NOON}.0,2,来吗,,舅舅,,\n2,3,1.0,0,1.0,{NOON + 1}.0,2,来,,舅舅,,\n"
    assert said(save(tmp_path, {"a.csv": WECHAT_HEADER + rows})) == ["来吗", "*来"]


def test_wechat_csv_with_chinese_columns(tmp_path):
    path = save(tmp_path, {"舅舅.csv": WECHAT_CHINESE})
    assert said(path, "小禾") == ["船几点开", "*七点", "*引用：这是我自己写的"]
    assert said(path, "海风")[0] == "*船几点开"


def test_weflow_with_a_large_picture_first_and_numbered_senders(tmp_path):
    export = {
        "weflow": {"format": "arkme-json"},
        "session": {"wxid": "1@chatroom", "avatar": "A" * 70_000},
        "senders": [{"senderID": 1, "wxid": "wxid_jiu01", "displayName": "舅舅"}],
        "messages": [
            {"createTime": NOON, "type": "文本消息", "content": "到了", "isSend": 0, "senderID": 1},
            {"createTime": NOON, "type": "文本消息", "content": "好", "isSend": 1, "senderID": 2},
        ],
    }
    assert who(save(tmp_path, {"a.json": export})) == [("舅舅", "到了"), ("Me", "好")]


# ChatLab


def chatlab_message(second, sender, name, kind, content):
    return {"sender": sender, "accountName": name, "timestamp": NOON + second, "type": kind, "content": content}


CHATLAB_HEAD = {"chatlab": {"version": "0.0.2"}, "meta": {"name": "Choir", "platform": "qq", "ownerId": "7"}}
CHATLAB_MEMBERS = [{"platformId": "7", "accountName": "Noor", "aliases": ["Nono"]}]
CHATLAB_MESSAGES = [
    chatlab_message(0, "8", "Noor", 0, "Who has the café's key?"),
    chatlab_message(1, "7", "Old name", 25, "I do[引用 Noor：Who has the café's key?]"),
    chatlab_message(2, "7", "Noor", 25, "[回复 Noor: [Image] this?]That one"),
    chatlab_message(3, "7", "Noor", 26, "Rehearsal is off"),
    chatlab_message(4, "7", "Noor", 26, "[Forward]"),
    chatlab_message(5, "7", "Noor", 7, "A headline"),
    chatlab_message(6, "7", "Noor", 81, None),
    chatlab_message(7, "7", "Noor", 99, "?"),
]
CHATLAB = CHATLAB_HEAD | {"members": CHATLAB_MEMBERS, "messages": CHATLAB_MESSAGES}
CHATLAB_LINES = "# Converted by hand\n" + lines(
    {"_type": "header"} | CHATLAB_HEAD,
    *({"_type": "member"} | member for member in CHATLAB_MEMBERS),
    *({"_type": "message"} | message for message in CHATLAB_MESSAGES),
)
CHATLAB_LISTED = [json.loads(line) for line in CHATLAB_LINES.splitlines()[1:]]
CHATLAB_SAID = ["Who has the café's key?", "*I do", "*That one", "Rehearsal is off"]


@pytest.mark.parametrize("content", [CHATLAB, json.dumps(CHATLAB, sort_keys=True), CHATLAB_LINES, CHATLAB_LISTED])
def test_chatlab_knows_people_by_id(tmp_path, content):
    path = save(tmp_path, {"choir.json": content})
    assert said(path) == CHATLAB_SAID
    assert [speaker for speaker, _ in who(path)] == ["Noor (2)", "Noor", "Noor", "Noor"]
    assert preview(path).skipped == {"media or no text": 2, "deleted message": 1, "unknown record": 1}


@pytest.mark.parametrize("name", ["Nono", "Old name"])
def test_chatlab_with_no_owner_takes_any_name_of_a_member(tmp_path, name):
    assert said(save(tmp_path, {"choir.json": CHATLAB | {"meta": {"name": "Choir"}}}), name) == CHATLAB_SAID


# Google Chat

INES, OTTO = {"name": "Inès", "email": "ines@example.org"}, {"name": "Otto", "email": "otto@example.org"}
GOOGLE = {
    "messages": [
        {
            "creator": OTTO,
            "created_date": "vendredi 15 mars 2024 à 12:00:00 UTC",
            "text": "Prêt ?",
            "message_id": "X/1",
        },
        {
            "creator": INES,
            "updated_date": "vendredi 15 mars 2024 à 12:01:00 UTC",
            "text": "Oui",
            "quoted_message_metadata": {"creator": OTTO, "text": "Prêt ?"},
        },
        {"message_state": "DELETED"},
        {"creator": INES, "text": "Updated room membership."},
        {"creator": OTTO, "attached_files": [{"export_name": "File-poem.txt"}]},
    ]
}
TAKEOUT = {
    "Google Chat/Groupes/DM X/messages.json": GOOGLE,
    "Google Chat/Groupes/DM X/group_info.json": {"members": [INES, OTTO]},
    "Google Chat/Groupes/DM X/File-poem.txt": "A poem by Otto.",
    "Google Chat/Groupes/Space Y/messages.json": {"messages": []},
    "Google Chat/Utilisateurs/User 100000000000000000007/user_info.json": {
        "user": INES | {"email": "Ines@Example.org"}
    },
}


def test_google_chat_finds_its_owner_from_any_folder(tmp_path):
    root = save(tmp_path / "Takeout", TAKEOUT)
    chat = root / "Google Chat/Groupes/DM X"
    for path in (root, chat, chat / "messages.json", save(tmp_path, {"takeout.zip": zipped(TAKEOUT)})):
        assert said(path) == ["Prêt ?", "*Oui"]
    assert [(m.timestamp, m.metadata["title"]) for m in read(root)][1] == ("2024-03-15T12:01:00+00:00", "Otto")
    assert chats(save(tmp_path, {"moved.json": GOOGLE}), "Inès") == chats(root)
    assert "file of no known format" not in preview(root).skipped


@pytest.mark.parametrize(
    ("written", "time"),
    [
        ("Friday, March 15, 2024 at 12:05:09\u202fAM UTC", "03-15T00:05:09"),
        ("Friday 15 March 2024 at 6:05:09 pm UTC", "03-15T18:05:09"),
        ("Friday, March 15, 2024 at 6:05:09 PM GMT+2", "03-15T16:05:09"),
        ("viernes, 15 de marzo de 2024, 6:05:09\u202fp.\u00a0m. UTC", "03-15T18:05:09"),
        ("vendredi 15 mars 2024 à 18 h 05 min 09 s UTC", "03-15T18:05:09"),
        ("perjantai 15. maaliskuuta 2024 klo 18.05.09 UTC", "03-15T18:05:09"),
        ("2024. március 15., péntek 18:05:09 UTC", "03-15T18:05:09"),
        ("пятница, 15 марта 2024\u202fг. в 18:05:09 UTC", "03-15T18:05:09"),
        ("2024年3月5日星期二 UTC 18:05:09", "03-05T18:05:09"),
        ("2024年3月5日 星期二 凌晨12:05:09 [UTC]", "03-05T00:05:09"),
        ("2024년 3월 5일 화요일 오후 6시 5분 9초 UTC", "03-05T18:05:09"),
        ("lúc 18:05:09 UTC Thứ Ba, 5 tháng 3, 2024", "03-05T18:05:09"),
        ("วันศุกร์ที่ 15 มีนาคม พ.ศ. 2567 เวลา 18 นาฬิกา 05 นาที 09 วินาที UTC", "03-15T18:05:09"),
        ("الجمعة، ١٥ مارس ٢٠٢٤ في ٦:٠٥:٠٩ م UTC", "03-15T18:05:09"),
        ("utorak, 15. listopada 2024. u 18:05:09 (UTC)", "10-15T18:05:09"),
        ("piątek, 15 listopada 2024 18:05:09 UTC", "11-15T18:05:09"),
        ("05/03/2024 18:05:09 UTC", None),
        ("Friday, March 35, 2024 at 6:05:09 PM UTC", None),
    ],
)
def test_dates_written_out(written, time):
    assert spelled_time(written) == (time and f"2024-{time}+00:00")


def test_google_chat_says_when_it_cannot_read_dates(tmp_path):
    export = {"messages": [{"creator": OTTO, "created_date": "the ides of March", "text": "Beware"}]}
    assert "Set the account to English" in preview(save(tmp_path, {"messages.json": export})).warnings[0]


# Discord

CHANNEL, FRIEND = str(10**17 + 1), str(10**17 + 2)
PACKAGE_JSON = [
    {"ID": 2, "Timestamp": "2024-03-15 12:01:00", "Contents": "> not mine\nCafé it is", "Attachments": ""},
    {"ID": 1, "Timestamp": "2024-03-15 12:00:00", "Contents": f"Hi <@{FRIEND}> <:wave:{FRIEND}>", "Attachments": ""},
]
PACKAGE_CSV = "ID,Timestamp,Contents,Attachments\n" + "".join(
    f'{row["ID"]},{row["Timestamp"]}.000000+00:00,"{row["Contents"]}",\n' for row in PACKAGE_JSON
)
ACCOUNT = {
    "README.txt": "Here is your data.",
    "Konto/user.json": {
        "id": "5",
        "username": "wren_x",
        "global_name": "Wren",
        "relationships": [{"user": {"id": FRIEND, "username": "pia"}}],
    },
    "Support/tickets.json": [{"author": "Staff", "text": "We are on it"}],
}
DISCORD_CSV = (
    "AuthorID,Author,Date,Content,Attachments,Reactions\n"
    "1,pia#0420,3/4/2024 9:00 AM,Joined the server.,,\n"
    "1,pia#0420,3/4/2024 9:05 AM,Café or park?,,\n"
    '2,wren#0007,3/13/2024 9:06 PM,"> Café or park?\nPark",,\n'
    "2,wren#0007,3/13/2024 9:07 PM,,https://example.org/a.png,\n"
)


@pytest.mark.parametrize(
    ("name", "content"), [(f"c{CHANNEL}/messages.json", PACKAGE_JSON), (f"{CHANNEL}/messages.csv", PACKAGE_CSV)]
)
def test_discord_package_gives_only_its_messages(tmp_path, name, content):
    index = {CHANNEL: "Direct Message with pia#0"}
    files = ACCOUNT | {f"Nachrichten/{name}": content, "Nachrichten/index.json": index}
    for path in (save(tmp_path / "package", files), save(tmp_path, {"package.zip": zipped(files)})):
        assert said(path, "Wren") == ["*Hi @pia :wave:", "*Café it is"]
        first = read(path)[0]
        assert (first.timestamp, first.metadata["title"]) == ("2024-03-15T12:00:00+00:00", "Direct Message with pia")


def test_notes_beside_a_discord_package_are_still_read(tmp_path):
    files = {f"package/{name}": content for name, content in ACCOUNT.items()}
    files |= {f"package/Messages/c{CHANNEL}/messages.json": PACKAGE_JSON[:1], "diary.txt": "I slept well."}
    assert said(save(tmp_path, files)) == ["*Café it is", "*I slept well."]


def test_discord_package_without_messages_is_refused(tmp_path):
    with pytest.raises(NoMessages) as refusal:
        read(save(tmp_path, {"package.zip": zipped(ACCOUNT)}))
    assert "Messages ticked" in refusal.value.hint


def test_a_table_like_the_packages_that_names_authors_is_not_all_the_owners(tmp_path):
    table = "ID,Timestamp,Author,Contents,Attachments\n1,2024-03-15,Pia,Hi,\n2,2024-03-16,Wren,Hello,\n"
    assert said(save(tmp_path, {"messages.csv": table}), "Wren") == ["Hi", "*Hello"]


@pytest.mark.parametrize("column", ["AuthorID", "Author Id"])
def test_discord_csv_without_names_tells_speakers_by_id(tmp_path, column):
    table = f"{column},Date,Content\n11,2024-03-15,Hi\n22,2024-03-16,Pinned a message.\n22,2024-03-16,Hello\n"
    assert said(save(tmp_path, {"a.csv": table}), "22") == ["Hi", "*Hello"]


def test_discord_csv_gives_way_to_the_json_of_the_same_channel(tmp_path):
    message = {"type": "Default", "author": {"name": "pia"}, "content": "Café or park?"}
    save(tmp_path, {"general.csv": DISCORD_CSV, "general.json": {"guild": {}, "channel": {}, "messages": [message]}})
    assert said(tmp_path, "pia") == ["*Café or park?"]
    assert said(tmp_path, "pia", adapter="discord-csv") == ["*Café or park?", "Park"]


def test_discord_csv_keeps_the_ids_that_the_csv_reader_gave(tmp_path):
    as_table = DISCORD_CSV.replace("Attachments", "Files")
    old, new = (read(save(tmp_path, {"a.csv": text}), "pia#0420") for text in (as_table, DISCORD_CSV))
    assert (old[1].source_type, new[0].source_type) == ("csv", "discord-csv")
    fields = ("speaker", "timestamp", "content", "conversation_id")
    assert [getattr(new[0], field) for field in fields] == [getattr(old[1], field) for field in fields]


# Telegram


def bubble(number, name, body, zone=" UTC+02:00"):
    heading = f'<div class="from_name">\n{name}\n</div>' if name else ""
    return (
        f'<div class="message default clearfix{"" if name else " joined"}" id="message{number}"><div class="body">\n'
        f'<div class="pull_right date details" title="04.03.2024 09:00:{number:02}{zone}">09:00</div>'
        f"{heading}{body}</div></div>\n"
    )


def words(text):
    return f'<div class="text">\n{text}\n</div>'


def page(*bubbles, title="Otto"):
    return (
        '<!DOCTYPE html>\n<html><head><meta charset="utf-8"/><title>Exported Data</title></head><body>'
        f'<div class="page_wrap"><div class="page_header">{words(title)}</div>{"".join(bubbles)}</div></body></html>'
    )


FORWARD = '<div class="from_name">News<span class="date details" title="01.01.2020 00:00:00"> 01.01.2020</span></div>'
TELEGRAM = page(
    '<div class="message service"><div class="body details">4 March 2024</div></div>',
    bubble(1, "Otto", words("Tea &amp; cake?")),
    bubble(2, "Inès via @gif", '<div class="reply_to">In reply</div>' + words("<blockquote>cake?</blockquote>Café")),
    bubble(3, "", f'<div class="media_wrap">{words("Photo")}</div>' + words("A <em>big</em><br>one")),
    bubble(4, "", f'<div class="forwarded body">{FORWARD}{words("Rain today")}</div>'),
)


def test_telegram_pages_are_one_chat(tmp_path):
    second = page(bubble(5, "", words("Still me")))
    files = {
        "chats/chat_1/messages.html": TELEGRAM,
        "chats/chat_1/messages2.html": second,
        "chats/chat_1/files/essay.txt": "An essay by Otto.",
        "chats/chat_2/messages.html": page(bubble(9, "Otto", words("Another Otto"), zone="")),
        "export_results.html": page(),
    }
    messages = read(save(tmp_path / "export", files), "Inès")
    assert [message.role for message in messages[-2:]] == ["assistant", "user"]
    assert [message.timestamp for message in messages[3::2]] == ["2024-03-04T07:00:04+00:00", "2024-03-04T09:00:09"]
    assert [message.conversation_id == messages[0].conversation_id for message in messages] == [True] * 5 + [False]
    for name in ("messages.html", "messages2.html"):
        assert "one page of a longer chat" in preview(tmp_path / "export/chats/chat_1" / name).warnings[0]
    assert preview(tmp_path / "export/chats/chat_2/messages.html").warnings == []
    with pytest.raises(NoMessages, match="no sender"):
        read(save(tmp_path, {"messages2.html": second}))


@pytest.mark.parametrize(("name", "readers"), [("Otto", "telegram"), ("Pia", "telegram-html+telegram")])
def test_telegram_pages_give_way_to_the_json_of_the_same_chat(tmp_path, name, readers):
    result = {"name": name, "id": 1, "messages": [{"from": name, "from_id": "user1", "text": "Tea & cake?"}]}
    assert preview(save(tmp_path, {"messages.html": TELEGRAM, "result.json": result})).adapter == readers


def test_a_long_telegram_page_is_the_same_across_parsers(tmp_path, monkeypatch):
    path = save(tmp_path, {"messages.html": TELEGRAM})
    whole = read(path, "Inès")
    monkeypatch.setattr(telegram_html, "CHUNK", 150)
    monkeypatch.setattr(telegram_html, "PER_PARSER", 0)
    assert read(path, "Inès") == whole


# Text messages

PIA, RAF, OWN = "+447700900111", "+447700900222", "+447700900333"


def sms(second, kind, body, address=PIA, name="Pia"):
    return f'<sms address="{address}" date="{NOON + second}000" type="{kind}" body="{body}" contact_name="{name}"/>\n'


def mms(second, box, text, sender, address=f"{RAF}~{PIA}", name="Pia, Raf", data="AAAA"):
    return (
        f'<mms address="{address}" date="{NOON + second}000" msg_box="{box}" contact_name="{name}"><parts>'
        f'<part ct="application/smil" text="&lt;smil/&gt;"/><part ct="image/png" text="null" data="{data}"/>'
        f"<part ct='text/plain' text='{text}'/></parts><addrs><addr address='{sender}' type='137'/></addrs></mms>\n"
    )


def backup(*rows):
    return f"<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>\n<smses>\n{''.join(rows)}</smses>"


BACKUP = backup(
    sms(0, 1, "Café? &#55357;&#56832;"),
    sms(1, 2, "Yes&#10;now&#0;", address="07700 900111"),
    sms(2, 3, "A draft"),
    sms(3, 5, "Failed"),
    sms(4, 2, "Liked “Café?”"),
    sms(5, 1, "null"),
    mms(6, 1, "Me too", RAF, data="AAAA" * 100),
    mms(7, 2, 'Set data="on"', "insert-address-token"),
    mms(8, 1, "Hello", RAF, address=RAF, name="Raf"),
)
BACKUP_SAID = ["Café? 😀", "*Yes\nnow", "Me too", '*Set data="on"', "Hello"]


def ie_mms(second, box, text, sender, recipients):
    return {
        "thread_id": "2",
        "date": str(NOON + second),
        "msg_box": box,
        "__sender_address": {"address": sender},
        "__recipient_addresses": [{"address": address} for address in recipients],
        "__parts": [{"ct": "application/smil", "text": "<smil/>"}, {"ct": "text/plain", "text": text}],
    }


SMS_IE = [
    {"address": PIA, "date": f"{NOON}000", "type": "1", "body": "Café?", "__display_name": "Pia"},
    {"address": PIA, "date": f"{NOON + 1}000", "type": "2", "body": "Yes", "__display_name": "Pia"},
    ie_mms(2, "2", "All of us?", OWN, [PIA, RAF]),
    ie_mms(3, "1", "Sure", PIA, [OWN, RAF]),
    ie_mms(4, "1", "Not me", RAF, [OWN, PIA]),
    ie_mms(5, "3", "A draft", OWN, [PIA]),
]


def test_sms_backup_names_people_and_chats_by_their_numbers(tmp_path):
    path = save(tmp_path, {"sms.xml": BACKUP})
    assert [speaker for speaker, _ in who(path)] == ["Pia", "Me", "Raf", "Me", "Raf"]
    assert [chats(path).index(chat) for chat in chats(path)] == [0, 0, 2, 2, 4]
    assert said(path, RAF)[2] == "*Me too"


def test_a_contact_called_me_is_not_the_owner(tmp_path):
    assert said(save(tmp_path, {"sms.xml": backup(sms(0, 1, "Hi", name="Me"), sms(1, 2, "Ho"))})) == ["Hi", "*Ho"]


@pytest.mark.parametrize("size", [1, 7, 100])
def test_sms_backup_is_the_same_wherever_a_chunk_ends(tmp_path, monkeypatch, size):
    monkeypatch.setattr(sms_backup, "CHUNK", size)
    path = save(tmp_path, {"sms.xml": BACKUP.replace("</smses>", " " * 2000 + "</smses>")})
    assert said(path) == BACKUP_SAID


def test_sms_backup_does_not_hold_an_attachment(tmp_path):
    path = save(tmp_path, {"sms.xml": backup(mms(0, 2, "Look", OWN, data="AAAA" * 3_000_000))})
    preview(save(tmp_path, {"first.xml": BACKUP}))
    tracemalloc.start()
    try:
        assert said(path) == ["*Look"]
        assert tracemalloc.get_traced_memory()[1] < 4_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("name", ["messages.zip", "version-1.json"])
def test_sms_import_export(tmp_path, name):
    archive = zipped({"messages.ndjson": lines(*SMS_IE), "data/PART_1.txt": "Sent by Pia."})
    path = save(tmp_path, {name: archive if name.endswith("zip") else json.dumps(SMS_IE).replace('"__', '"')})
    assert [speaker for speaker, _ in who(path)] == ["Pia", "Me", "Me", "Pia", RAF]
    assert [chats(path).index(chat) for chat in chats(path)] == [0, 0, 2, 2, 2]
    assert read(path)[2].timestamp == "2024-03-15T12:00:02+00:00"


# All of them

SAMPLES = {
    "wechat.csv": (WECHAT, [], ["船几点开", "*七点", "*别迟到", "知道了"]),
    "chinese.csv": (WECHAT_CHINESE, ["小禾"], ["船几点开", "*七点", "*引用：这是我自己写的"]),
    "echotrace.json": (ECHOTRACE, [], ["船几点开", "*七点"]),
    "chatlab.json": (CHATLAB, [], CHATLAB_SAID),
    "chatlab.jsonl": (CHATLAB_LINES, [], CHATLAB_SAID),
    "google.json": (GOOGLE, ["Inès"], ["Prêt ?", "*Oui"]),
    "package.json": (PACKAGE_JSON, [], ["*Hi @someone :wave:", "*Café it is"]),
    "package.csv": (PACKAGE_CSV, [], ["*Hi @someone :wave:", "*Café it is"]),
    "discord.csv": (DISCORD_CSV, ["wren"], ["Café or park?", "*Park"]),
    "telegram.html": (TELEGRAM, ["Inès"], ["Tea & cake?", "*Café", "*A big\none", "Rain today"]),
    "sms.xml": (BACKUP, [], BACKUP_SAID),
    "sms.ndjson": (lines(*SMS_IE), [], ["Café?", "*Yes", "*All of us?", "Sure", "Not me"]),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_a_file_alone_reads_the_same_however_it_is_saved(tmp_path, name):
    content, persona, expected = SAMPLES[name]
    text = as_bytes(content).decode()
    plain = save(tmp_path, {name: text})
    assert said(plain, *persona) == expected
    ways = {
        f"bom {name}": text.replace("\n", "\r\n").encode("utf-8-sig"),
        f"cafe\u0301 {name.upper()}": text.encode("utf-16"),
        "renamed.txt": text.replace("\n", "\r"),
        "packed.zip": zipped({f"folder/{name}": text}),
    }
    if name.endswith(".csv"):
        ways["excel.csv"] = "sep=;\n" + text.replace(",", ";")
    if "船" in text:
        ways[f"gbk {name}"] = text.encode("gbk")
    for way, saved in ways.items():
        path = save(tmp_path, {way: saved})
        assert (said(path, *persona), chats(path, *persona)) == (expected, chats(plain, *persona)), way


@pytest.mark.parametrize(
    ("chat", "attachment", "reader"),
    [
        (TAKEOUT, "Google Chat/Groupes/DM X/File-sms.xml", "google-chat"),
        ({"messages.html": TELEGRAM}, "files/sms.xml", "telegram-html"),
        ({"general.csv": DISCORD_CSV}, "general.csv_Files/sms.xml", "discord-csv"),
        ({"messages.ndjson": lines(*SMS_IE)}, "data/PART_1", "sms-ie"),
        ({"舅舅/舅舅_utf8.csv": WECHAT}, "舅舅/file/sms.xml", "wechat"),
        ({"舅舅_utf8.csv": WECHAT}, "舅舅.txt", "wechat"),
    ],
)
def test_somebody_elses_export_that_was_sent_in_a_chat_is_not_read(tmp_path, chat, attachment, reader):
    assert preview(save(tmp_path, chat | {attachment: BACKUP})).adapter == reader
    assert preview(tmp_path / attachment).adapter == "sms-backup"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("user.json", ACCOUNT["Konto/user.json"], "Discord's data package"),
        ("index.json", {CHANNEL: "general"}, "Discord's data package"),
        ("channel.json", {"id": CHANNEL, "type": 1}, "Discord's data package"),
        ("group_info.json", {"members": [INES, OTTO]}, "names people in Google Chat"),
        ("export_results.html", page(), "page of a Telegram export"),
        ("messages.html", TELEGRAM[:-90], "cut off"),
        ("calls.xml", '<calls count="0"></calls>', "log of calls"),
        ("sms.xml", BACKUP[:-40], "cut off at line 11"),
        ("sms.xml", BACKUP.replace("Yes", "<"), "damaged at line 4"),
        ("sms.xml", f'<!DOCTYPE smses [<!ENTITY a "b">]><smses>{sms(0, 2, "&a;")}</smses>', "declares XML entities"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(tmp_path, name, content, cause):
    with pytest.raises(UnreadableExport, match=cause):
        read(save(tmp_path, {name: content}))


@pytest.mark.parametrize("name", ["sms.xml", "telegram.html"])
def test_an_endless_message_is_refused_before_its_end(tmp_path, monkeypatch, name):
    monkeypatch.setattr(limits, "MESSAGE_CHARACTERS", 1000)
    opening = SAMPLES[name][0].partition("Café")[0]
    with pytest.raises(PastLimit):
        read(save(tmp_path, {name: opening + "on and " * 100_000}))
