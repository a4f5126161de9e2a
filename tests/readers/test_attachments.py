"""An export that somebody sent in a chat has a "Me" who is not the persona."""

import json

import pytest

from support.reading import preview, said, save, zipped

THEIRS = '<smses><sms address="+12025550147" date="1710410400000" type="2" body="I am a pilot"/></smses>'
IOS = "[14/03/2024, 10:00:00] Ida: hi\n\u200e[14/03/2024, 10:01:00] Ben: {}\n"
ANDROID = "14/03/2024, 10:00 - Ida: hi\n14/03/2024, 10:01 - Ben: {}\n"
THREAD = {"participants": [], "messages": [{"sender_name": "Ida", "timestamp_ms": 1710410400000, "content": "hi"}]}
SIGNAL = {"date": "2024-03-14T10:00:00", "sender": "Ida", "body": "hi", "quote": ""}
TURN = {"parent": None, "message": {"author": {"role": "user"}, "content": {"content_type": "text", "parts": ["hi"]}}}
CHATS = {
    "iOS": {"_chat.txt": IOS.format("\u200e<attached: 00000002-sms.xml>"), "00000002-sms.xml": THEIRS},
    "iOS, a zip": {"_chat.txt": IOS.format("a.zip \u200e<adjunto: 2-a.zip>"), "2-a.zip": zipped({"s.xml": THEIRS})},
    "Android": {"WhatsApp Chat with Ben.txt": ANDROID.format("sms (1).xml (file attached)"), "sms (1).xml": THEIRS},
    "Android, renamed": {
        "Ben.txt": ANDROID.format("\u200eDOC-20240314-WA0001. (添付)"),
        "DOC-20240314-WA0001.": THEIRS,
    },
    "a chat in a chat": {
        "_chat.txt": IOS.format("\u200e<attached: 2-chat.zip>"),
        "2-chat.zip": zipped({"_chat.txt": IOS.format("no").replace("hi", "I am a pilot")}),
    },
    "Messenger": {"inbox/ben/message_1.json": json.dumps(THREAD), "inbox/ben/files/sms.xml": THEIRS},
    "Signal": {"Ben/data.json": json.dumps(SIGNAL) + "\n", "Ben/media/sms.xml": THEIRS},
    "iMessage": {
        "Ben.txt": "Mar 14, 2024 10:00:00 AM\nIda\nhi\n\nMar 14, 2024 10:01:00 AM\nMe\nyes\n\n",
        "attachments/1/2.xml": THEIRS,
    },
    "Slack": {
        "users.json": "[]",
        "general/2024-03-14.json": '[{"type": "message", "user": "Ida", "ts": "1710410400.1", "text": "hi"}]',
        "__uploads/F1/sms.xml": THEIRS,
    },
    "ChatGPT": {
        "conversations.json": json.dumps([{"mapping": {"a": TURN}, "current_node": "a"}]),
        "file-Ab1-sms.xml": THEIRS,
    },
}


@pytest.mark.parametrize("chat", CHATS)
def test_an_attached_export_is_not_read(tmp_path, chat):
    for path in (save(tmp_path / "folder", CHATS[chat]), save(tmp_path, {"export.zip": zipped(CHATS[chat])})):
        lines = said(path, "Me" if chat == "ChatGPT" else "Ida")
        assert "*hi" in lines
        assert "pilot" not in str(lines)
        assert "file that came with an export" in preview(path).skipped


def test_the_users_own_exports_beside_a_chat_are_read(tmp_path):
    files = {
        "_chat.txt": IOS.format("see sms.xml"),
        "sms.xml": THEIRS,
        "files/more.xml": THEIRS.replace("pilot", "cook"),
    }
    assert {"*I am a pilot", "*I am a cook"} < set(said(save(tmp_path, files), "Ida", "Me"))
    assert said(save(tmp_path, {"file-1.json": CHATS["ChatGPT"]["conversations.json"]})) == ["*hi"]
