import io
import sqlite3
import tracemalloc
import zipfile
from contextlib import closing, suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from likeness.core.base.errors import BadInput, NotFound
from likeness.core.readers import limits, registry, zips
from likeness.core.readers.errors import PastLimit, UnknownPersona, UnreadableExport
from support.command import likeness
from support.reading import as_bytes, lines, opened, preview, said, save, zipped

CHAT = "13/03/24, 10:00 - Jordan Pell: hi\n14/03/24, 10:01 - Dan Roy: ok\n14/03/24, 10:01 - Dan Roy: ok\n"
SIGNAL = lines(*({"date": "2024-03-14T12:00:00", "sender": who, "body": who, "quote": ""} for who in ("Me", "Dan Roy")))
TELEGRAM = {"type": "personal_chat", "id": 2, "messages": [{"from": "Ida", "from_id": "user1", "text": "hi"}]}


def persona(path, *names, **more):
    with opened(path) as reading:
        return reading.choose_persona(names, **more)


def test_choosing_the_persona(tmp_path):
    path = save(tmp_path, {"chat.txt": CHAT})
    assert persona(path, "dan") == persona(path, "DAN ROY") == persona(path, fallback_name="Dan") == {"Dan Roy"}
    assert persona(path, remembered="Jordan Pell".__eq__, fallback_name="Dan") == {"Jordan Pell"}
    for names in ([], ["Jor"]):
        with pytest.raises(UnknownPersona, match="Dan Roy, Jordan Pell"):
            persona(path, *names)
    with pytest.raises(UnknownPersona, match="could be any"):
        persona(save(tmp_path, {"chat.txt": CHAT.replace("Jordan", "Dan")}), "Dan")


def test_a_friend_is_never_taken_for_a_nameless_owner(tmp_path):
    path = save(tmp_path, {"data.json": SIGNAL})
    assert persona(path, "Ida") == persona(path, remembered=lambda name: True, fallback_name="Dan") == {"Me"}
    assert persona(path, "Dan Roy") == {"Dan Roy"}
    with pytest.raises(UnknownPersona, match="could be any"):
        persona(path, "Dan")


def test_a_mixed_folder_with_a_second_copy_and_a_damaged_file(tmp_path):
    longer = zipped({"_chat.txt": CHAT + "15/03/24, 09:00 - Dan Roy: new\n"})
    files = {"chat.txt": CHAT, "later.zip": longer, "note.md": "A note", "result.json": as_bytes(TELEGRAM)[:-2]}
    path = save(tmp_path, files | {"package.json": {"name": "tool", "text": "not a message"}})
    assert said(path, "Dan") == ["hi", "*ok", "*ok", "*new", "*A note"]
    found = preview(path)
    assert (found.adapter, found.messages, found.first[:10], found.skipped["second copy"]) == (
        "whatsapp+markdown",
        5,
        "2024-03-13",
        3,
    )
    assert found.warnings == ["result.json is cut off at line 10, column 2. It was left out."]
    assert said(path, adapter="universal") == ["*A note"]
    with pytest.raises(UnknownPersona):
        persona(path, "Zed")


def test_since_and_adapter(tmp_path):
    path = save(tmp_path, {"chat.txt": CHAT})
    assert said(path, "Dan", since="2024-03-14") == ["*ok", "*ok"]
    assert said(path, "Dan", since="2025") == []
    assert said(path, adapter="plaintext") == [f"*{CHAT.strip()}"]
    for options in ({"since": "soon"}, {"adapter": "fax"}, {"adapter": "telegram"}):
        with pytest.raises(BadInput):
            preview(path, **options)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", '[\n{"role": "user", "content": "a"},\n{"role" "user"}\n]', "damaged at line 3"),
        ("a.json", '[\n{"role": "user", "content": "a', "cut off at line 2"),
        ("a.jsonl", '{"role": "user", "cont', "a.jsonl, line 1 is damaged"),
        ("a.zip", zipped({"a.md": "text"})[:-10], "cut off or damaged"),
        ("a.zip", zipped({"messages.html": "<p>"}), "again, as JSON"),
        ("a.txt", "", "empty file"),
        ("a.txt", bytes(range(256)) * 9, "no known format"),
    ],
    ids=range(7),
)
def test_an_unreadable_file_says_why_and_where(tmp_path, name, content, cause):
    with pytest.raises(UnreadableExport, match=cause):
        preview(save(tmp_path, {name: content}))


@pytest.mark.parametrize(
    ("name", "around", "own_levels"),
    [
        ("a.jsonl", '{"speaker": "A", "text": "[[[ hi"}\n{"speaker": "A", "text": "yo", "x": %s}', 1),
        ("a.json", '[{"speaker": "A", "text": "hi", "x": %s}]', 2),
        ("a.json", '{"messages": [{"speaker": "A", "text": "hi", "x": %s}]}', 3),
        ("a.jsonl", '{"type": "user", "sessionId": "s", "uuid": "u", "message": {"content": "hi", "x": %s}}', 2),
    ],
    ids=["lines", "list", "object", "transcript"],
)
def test_json_may_nest_as_deep_as_the_limit_and_no_deeper(tmp_path, name, around, own_levels):
    def nesting(levels):
        return save(tmp_path, {name: around % ("[" * (levels - own_levels) + "]" * (levels - own_levels))})

    assert preview(nesting(limits.JSON_DEPTH)).samples
    for levels in (limits.JSON_DEPTH + 1, 5000):
        with pytest.raises(PastLimit, match="over 200 levels"):
            preview(nesting(levels))


def test_deep_json_is_refused_before_it_takes_much_memory(tmp_path):
    path = save(tmp_path, {"a.json": '[{"speaker": "A", "text": "hi", "x": ' + "[" * 5000 + "]" * 5000 + "}]"})
    registry.installed()
    tracemalloc.start()
    with pytest.raises(PastLimit):
        preview(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 * 2**20


def test_json_in_a_database_is_held_to_the_same_depth(tmp_path):
    with closing(sqlite3.connect(tmp_path / "state.vscdb")) as database, database:
        database.execute("CREATE TABLE cursorDiskKV (key, value)")
        database.execute("INSERT INTO cursorDiskKV VALUES ('composerData:1', ?)", [b"[" * 201 + b"]" * 201])
    with pytest.raises(PastLimit, match="over 200 levels"):
        preview(tmp_path / "state.vscdb")


def test_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MESSAGE_CHARACTERS", 100)
    monkeypatch.setattr(limits, "PACKED_FREELY_BYTES", 1000)
    nested = {"a.md": "text"}
    for _ in range(limits.ZIP_DEPTH + 1):
        nested = {"a.zip": zipped(nested)}
    long_row = {"a.jsonl": lines({"text": "a" * 101})}
    for files in (
        nested,
        {"a.zip": zipped({"a.txt": "a" * 10**6})},
        {"a.json": "[" * 300},
        {"a.md": "a" * 101},
        long_row,
    ):
        with pytest.raises(PastLimit):
            preview(save(tmp_path, files))


def test_a_zip_of_too_many_files_is_refused_before_it_is_listed(tmp_path, monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP_FILECOUNT_LIMIT", 2)
    path = save(tmp_path, {"a.zip": zipped({f"{number}.md": "text" for number in range(4)})})
    assert preview(path).messages == 4
    monkeypatch.setattr(limits, "FILES", 3)
    monkeypatch.delattr(zips.Archive, "members")
    with pytest.raises(PastLimit, match="over 3 files"):
        preview(path)


@pytest.mark.parametrize("is_large", [False, True])
@pytest.mark.parametrize("before", [b"", b"#!/bin/sh\n"])
def test_a_zip_is_listed_as_zipfile_lists_it(monkeypatch, is_large, before):
    if is_large:
        monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 10)
    methods = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
    files = {f"été/{method}.txt": b"words " * 9 * method for method in methods}
    with zipfile.ZipFile(written := io.BytesIO(), "w") as archive:
        archive.comment = b"a comment"
        for method, (name, content) in zip(methods, files.items(), strict=True):
            archive.writestr(name, content, method)
    members = list(zips.Archive(io.BytesIO(before + written.getvalue())).members())
    assert {member.info.filename: member().read() for member in members} == files
    assert [member.info.file_size for member in members] == list(map(len, files.values()))


def test_a_large_zip_inside_a_zip_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "PACKED_FREELY_BYTES", 10)
    assert said(save(tmp_path, {"a.zip": zipped({"b.zip": zipped({"1.md": "one", "2.md": "two"})})})) == [
        "*one",
        "*two",
    ]


def test_nothing_is_written_for_a_zip_and_no_link_leads_outside(tmp_path):
    path = save(tmp_path / "in", {"a.zip": zipped({"../../note.md": "inside"})})
    assert said(path) == ["*inside"]
    assert [file.name for file in tmp_path.rglob("*")] == ["in", "a.zip"]
    with suppress(OSError):  # Windows may not allow links.
        (tmp_path / "in/link.md").symlink_to(save(tmp_path, {"outside.md": "outside"}))
    assert said(tmp_path / "in") == ["*inside"]
    with pytest.raises(NotFound):
        preview(tmp_path / "absent")


SAMPLES = {
    "chat.txt": CHAT,
    "data.json": SIGNAL,
    "result.json": TELEGRAM,
    "a.csv": 'speaker,date,text\nIda,14/03/2024,"a, b"\n',
    "a.md": "---\ndate: 2024-03-14\ntags: [a]\n---\n[[a|b]] `c`",
    "a.mbox": "From x\nFrom: =?utf-8?q?Ida?= <i@example.org>\n"
    "Date: 14 Mar 2024 10:00 +0000\nContent-Type: text/html\n\n<p>hi",
    "a.zip": zipped({"chat.txt": CHAT}),
}


@settings(max_examples=300)
@given(st.sampled_from(sorted(SAMPLES)), st.integers(0, 200), st.integers(0, 40), st.binary(max_size=6))
def test_damaged_bytes_give_clean_messages_or_one_sentence(tmp_path_factory, name, start, length, junk):
    data = as_bytes(SAMPLES[name])
    start %= len(data)
    path = save(tmp_path_factory.mktemp("damaged"), {name: data[:start] + junk + data[start + length :]})
    with suppress(BadInput), opened(path) as reading:
        messages = list(reading.messages(frozenset()))
        assert len(messages) == reading.preview.messages
        assert all(message.content.encode() and "\0" not in message.content for message in messages)


PLUGIN = """
from likeness.core.readers.protocol import Entry, Reader

def read(file, options):
    return [Entry("Me", line, owner=True) for line in list(file.lines())[1:]]

reader = Reader(name="diary", recognises=lambda file: file.head.startswith("DIARY"), read=read)
"""


def test_a_third_partys_reader_is_found_and_a_broken_one_only_warns(tmp_path, monkeypatch):
    points = "[likeness.readers]\ndiary = diary_plugin:reader\nbroken = no_such_module:reader\n"
    package = {"diary-1.dist-info/METADATA": "Name: diary\nVersion: 1\n", "diary-1.dist-info/entry_points.txt": points}
    monkeypatch.syspath_prepend(save(tmp_path / "site", package | {"diary_plugin.py": PLUGIN}))
    registry.installed.cache_clear()
    try:
        found = preview(save(tmp_path, {"a.txt": "DIARY\none\ntwo\n"}))
    finally:
        registry.installed.cache_clear()
    assert (found.adapter, found.messages) == ("diary", 2)
    assert found.warnings == ["The reader broken could not be loaded (ModuleNotFoundError)."]


def test_the_parse_command(tmp_path, home):
    chat = CHAT + "14/03/24, 10:02 - Dan Roy: <Media omitted>\n"
    path = save(tmp_path, {"WhatsApp Chat with Jordan.txt": chat, "note.md": "A note"})
    outcome = likeness("parse", path, "--persona-name", "Dan", "--leave-out", "note", "--show-skipped")
    assert [(row["role"], row["content"]) for row in outcome.json_lines] == [("user", "hi"), *[("assistant", "ok")] * 2]
    assert outcome.err == "Skipped 1: media or no text\n  WhatsApp Chat with Jordan.txt, line 4\n"
    assert "whatsapp+markdown: 4 messages, 2024-03-13 to 2024-03-14" in likeness("parse", path, "--preview").out
    assert likeness("parse", path, "--preview", "--json").json["conversations"][0]["title"] == "Jordan"
    assert "Dan Roy, Jordan Pell" in likeness("parse", path, "--persona-name", "Zed", code=1).err
    assert not list(home.iterdir())


def test_a_guessed_encoding_and_a_lost_time_are_never_silent(tmp_path):
    letter = "Привет! Завтра мы идём на рынок, а потом будем пить чай у бабушки.".encode("cp1251")
    assert "a.txt is read as cp1251" in preview(save(tmp_path, {"a.txt": letter})).warnings[0]
    path = save(tmp_path, {"data.json": SIGNAL.replace("2024-03-14T12:00:00", "soon", 1)})
    assert preview(path).warnings == ["No time can be read for 1 message; undated ones come last."]
