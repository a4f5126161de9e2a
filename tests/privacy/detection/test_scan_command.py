import json

import pytest

from support.command import likeness


def write(folder, *records, encoding="utf-8", newline="\n"):
    path = folder / "messages.jsonl"
    path.write_text("".join(json.dumps(r, ensure_ascii=False) + "\n" for r in records), encoding, newline=newline)
    return path


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_each_message_gets_a_line_of_flags(tmp_path, encoding, newline):
    path = write(
        tmp_path, {"content": "a\u2028b"}, {"content": "🎉 kim@example.org"}, encoding=encoding, newline=newline
    )
    flag = {"kind": "email", "start": 2, "end": 17, "confidence": 0.98, "reason": "an e-mail address"}
    assert likeness("pii", "scan", path, "--json").json_lines == [{"flags": []}, {"flags": [flag]}]


def test_a_question_reaches_only_into_its_own_conversation(tmp_path):
    question, reply = {"content": "what's the wifi password?"}, {"content": "MapleSyrup3"}
    a, b = {"conversation_id": "a"}, {"conversation_id": "b"}
    path = write(tmp_path, question, reply, question | a, reply | b, reply | a)
    assert [len(line["flags"]) for line in likeness("pii", "scan", path, "--json").json_lines] == [0, 0, 0, 0, 1]


def test_the_plain_report_names_the_place_and_not_the_value(tmp_path):
    outcome = likeness("pii", "scan", write(tmp_path, {"content": "hi"}, {"content": "kim@example.org"}))
    assert outcome.out == "line 2, characters 0-15: email, 98%, an e-mail address\n"
    assert outcome.err == "1 flag in 2 messages.\n"


@pytest.mark.parametrize(
    "line", ["my secret", '["my secret"]', '{"text": "my secret"}', '{"content": 5}', "[" * 99_999], ids=len
)
def test_a_bad_line_is_named_and_nothing_is_reported(tmp_path, line):
    path = tmp_path / "messages.jsonl"
    path.write_text(f'{{"content": "hi"}}\n\n{line}\n')
    outcome = likeness("pii", "scan", path, "--json", code=1)
    assert outcome.out == ""
    assert "Line 3 of messages.jsonl" in outcome.err
    assert "my secret" not in outcome.err


def test_a_missing_file_is_explained(tmp_path):
    assert "absent.jsonl" in likeness("pii", "scan", tmp_path / "absent.jsonl", code=1).err
