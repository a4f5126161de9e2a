"""Whatever the layout, other people's words are read as theirs or not at all."""

import os
import re
from contextlib import suppress
from pathlib import Path
from unicodedata import normalize

import pytest

from likeness.core.base.errors import BadInput
from likeness.core.readers.errors import NoMessages, SkippedData, UnclearSpeakers, UnreadableExport, UnreadConversation
from likeness.core.readers.turn_taking import WINDOW, find_conversation
from support.command import likeness
from support.invented_layouts import OTHERS, OWN, row_chat, text_chat
from support.reading import as_bytes, lines, pdf, preview, read, said, save, zipped


def texts(kind):
    parts = re.split(r"^%%% (.*)\n", (Path(__file__).parent / "texts" / f"{kind}.txt").read_text("utf-8"), flags=re.M)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


CONVERSATIONS, PROSE = texts("conversations"), texts("prose")
TALK = "Ilse » are you up? ~ 10:02\nOran » just ~ 10:03\nIlse » the van is here ~ 10:03\n"
MISJUDGED = {title: (PROSE.pop(title), False) for title in ("bird log", "litany", "practice")}
SEEDS = range(*map(int, os.environ.get("LAYOUT_SEEDS", "0-200").split("-")))
HARD_SEEDS = (
    *(302341, 302999, 304624, 306208, 307451, 308366, 308457, 308556, 309725, 309834),
    *(400565, 404255, 409985, 413702, 414226, 416774, 426007, 428816, 449347),
)
NOTE = "The roof held all winter."


def test_conversations_are_found():
    assert [name for name, text in CONVERSATIONS.items() if not find_conversation(text)] == []
    assert find_conversation("A line of prose.\n" * (WINDOW + 5) + TALK).line == WINDOW + 6
    assert not find_conversation("10:00 " * 60)  # No pattern may try every way to divide such a line.


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_prose_is_one_document_by_the_owner(tmp_path, name):
    def is_document(text):
        with suppress(BadInput):
            return [message.is_document for message in read(save(tmp_path, {name: text}))] == [True]

    assert [title for title, text in PROSE.items() if not is_document(text)] == []


@pytest.mark.xfail(reason="Its shape is that of the other kind, and only the meaning of its labels tells.", strict=True)
@pytest.mark.parametrize("title", MISJUDGED)
def test_texts_that_look_like_the_other_kind(title):
    text, is_conversation = MISJUDGED[title]
    assert bool(find_conversation(text)) == is_conversation


@pytest.mark.parametrize("invent", [text_chat, row_chat])
def test_no_invented_layout_gives_the_persona_the_others_words(tmp_path, invent):
    read_rightly, misread = 0, []
    for seed in (*SEEDS, *HARD_SEEDS):
        chat = invent(seed)
        try:
            messages = read(save(tmp_path, {chat.file_name: chat.content}), chat.persona, date_order="dmy")
        except BadInput:
            continue
        own = " ".join(message.content for message in messages if message.role == "assistant")
        misread += [seed] * (OTHERS in own)
        read_rightly += OWN in own
    assert misread == []
    assert read_rightly


@pytest.mark.parametrize("name", ["talk.txt", "talk.md", "talk.log", "talk"])
def test_a_conversation_is_refused_until_the_user_insists(tmp_path, name):
    path = save(tmp_path, {name: TALK})
    with pytest.raises(UnreadConversation, match=r"2 names take turns, with times, from line 1 on.*--as-document"):
        read(path)
    assert said(path, as_document=True) == said(path, adapter="plaintext") == [f"*{TALK.strip()}"]


def test_as_document_overrules_a_reader_of_chats(tmp_path):
    chat = "13/03/24, 10:00 - Ilse: hi\n13/03/24, 10:01 - Oran: ho"
    assert said(save(tmp_path, {"a.txt": chat}), as_document=True) == [f"*{chat}"]


def test_a_conversation_in_a_pdf_is_refused(tmp_path):
    rows = ["Ilse: did the van come at all?", "Oran: it came at half past six", "Ilse: and who let the men in?"] * 2
    with pytest.raises(UnreadConversation):
        read(save(tmp_path, {"a.pdf": pdf(*rows)}))


def test_a_folder_is_read_without_its_conversation(tmp_path):
    path = save(tmp_path, {"note.md": NOTE, "talk.txt": TALK})
    assert said(path) == [f"*{NOTE}"]
    found = preview(path)
    assert found.skipped_places == {"text that looks like a conversation": ["talk.txt"]}
    assert "talk.txt looks like a conversation" in found.warnings[0]
    assert "alone with --as-document" in found.warnings[0]
    with pytest.raises(UnreadConversation):
        read(path, adapter="plaintext")
    assert len(said(path, as_document=True)) == 2


@pytest.mark.parametrize(
    ("name", "content", "column", "persona"),
    [
        ("a.csv", "Kirjoittaja,text\nAino,mine\nVeikko,theirs\n", "kirjoittaja", "Aino"),
        ("a.csv", ",text\nAino,mine\nVeikko,theirs\n", "column 1", "Aino"),
        ("a.csv", "direction,text\nE,mine\nA,theirs\n", "direction", "E"),
        ("a.csv", "folder,text\nSent,mine\nInbox,theirs\n", "folder", "Sent"),
        ("a.csv", "Aika;Kuka;Viesti\n14.3.2024 10:00;Aino;mine\n14.3.2024 10:01;Veikko;theirs\n", "Kuka", "Aino"),
        ("a.csv", "2024-03-14,10:00,Aino,mine\n2024-03-14,10:01,Veikko,theirs\n", "3", "Aino"),
        ("a.json", [{"from": {"n": 7}, "text": "mine"}, {"from": {"n": 8}, "text": "theirs"}], "from.n", "7"),
        (
            "a.jsonl",
            lines({"name": "Ben", "box": 2, "text": "mine"}, {"name": "Ben", "box": 1, "text": "theirs"}),
            "box",
            "2",
        ),
    ],
    ids=range(8),
)
def test_rows_whose_speakers_are_unclear_are_refused_until_the_column_is_named(
    tmp_path, name, content, column, persona
):
    path = save(tmp_path, {name: content})
    with pytest.raises(UnclearSpeakers, match="--speaker-column"):
        read(path)
    assert said(path, persona, speaker_column=column) == ["*mine", "theirs"]
    with pytest.raises(UnclearSpeakers):
        read(path, speaker_column="absent")


def test_decomposed_accents_give_a_table_the_same_conversation(tmp_path):
    table = "expéditeur,text\nZoë,mine\nRené,theirs\n"
    composed, decomposed = (read(save(tmp_path, {"a.csv": normalize(form, table)}), "Zoë") for form in ("NFC", "NFD"))
    assert composed == decomposed


def test_words_before_a_time_are_not_part_of_a_name(tmp_path):
    turns = [("ORAN", "好的", 8), ("ILSE", "车到了", 17), ("ORAN", "还没有", 18)]
    text = "".join(f"{name} - {words} (14 March 2024 16:{minute:02})\n" for name, words, minute in turns)
    with pytest.raises(UnreadConversation):
        read(save(tmp_path, {"a.txt": text}), "ILSE")


def test_a_table_without_a_header_keeps_its_times(tmp_path):
    path = save(tmp_path, {"a.csv": "14.03.2024;10:05;Aino;moi, hei\n14.03.2024;10:06;Veikko;hei\n"})
    assert read(path, "Aino", speaker_column="3")[0].timestamp == "2024-03-14T10:05:00"


def test_a_second_speaker_far_down_in_the_text_or_unnamed_is_noticed(tmp_path):
    late = "kuka,text\n" + "Aino,mine\n" * 300 + "Veikko,theirs\n"
    inside = "text\n" + "Aino: coming?\nVeikko: yes\n" * 2
    nameless = "date,sender,text\n" + "".join(f"2024-03-14 10:0{n},,{('coming?', 'yes')[n % 2]}\n" for n in range(4))
    for table in (late, inside, nameless):
        with pytest.raises(UnclearSpeakers):
            read(path := save(tmp_path, {"a.csv": table}))
        assert {message.role for message in read(path, speaker_column="none")} == {"assistant"}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.json",
            [{"sender": {"displayName": who}, "text": text} for who, text in (("Ida", "mine"), ("B", "theirs"))],
        ),
        ("a.csv", "type,sender,text\nsent,Ida,mine\nsent,Ben,theirs\n"),
        ("a.csv", "direction,person,text\nout,Ben,mine\nin,Ben,theirs\n"),
    ],
    ids=["nested", "all sent", "the contact on both sides"],
)
def test_rows_that_once_went_to_the_wrong_speaker(tmp_path, name, content):
    assert said(save(tmp_path, {name: content}), "Ida") == ["*mine", "theirs"]


@pytest.mark.parametrize(
    ("columns", "cells"),
    [
        ("category,likes", ["Travel,0", "Food,1"]),
        ("type,is_pinned", ["post,true", "reply,false"]),
        ("user_id,in_reply_to_user_id", ["7,", "7,99"]),
        ("platform,title", ["Mastodon,Boats", "Bluesky,Oars"]),
        ("rubrik,id", ["resor,1", "mat,2"]),
    ],
)
def test_a_table_of_the_owners_posts_is_read_as_theirs(tmp_path, columns, cells):
    rows = "".join(f"2024-03-{day} 10:00,{cells[day % 2]},post {day}\n" for day in range(13, 19))
    assert said(save(tmp_path, {"a.csv": f"date,{columns},text\n{rows}"})) == [f"*post {day}" for day in range(13, 19)]


DATA = {"threads": [{"k": "words that no reader finds " * 9}]}
TELEGRAM = {"type": "personal_chat", "id": 2, "messages": [{"from": "Ida", "from_id": "user1", "text": "hi"}]}


@pytest.mark.parametrize("pack", [lambda files: files, lambda files: {"export.zip": zipped(files)}], ids=["dir", "zip"])
@pytest.mark.parametrize(
    ("files", "error", "cause"),
    [
        ({"README.txt": NOTE * 99, "data/a.json": DATA}, NoMessages, "No reader knows data/a.json"),
        ({"LIESMICH.txt": NOTE, "a.html": "<p>hi"}, NoMessages, "No reader knows a.html"),
        ({"README.md": NOTE, "talk.txt": TALK}, UnreadConversation, "talk.txt looks like"),
        ({"tietoa.txt": NOTE, "a.json": DATA}, SkippedData, "only tietoa.txt: a.json is of no known format.*--partial"),
        ({"tietoa.txt": NOTE * 9, "result.json": as_bytes(TELEGRAM)[:-2]}, UnreadableExport, "result.json is cut off"),
        ({"tietoa.txt": NOTE, "a.jsonl": lines(*[{"user": 1, "x": {"text": 2}}] * 9)}, SkippedData, "No record in"),
    ],
    ids=range(6),
)
def test_an_export_whose_data_was_skipped_is_an_error(tmp_path, pack, files, error, cause):
    path = save(tmp_path, pack(files))
    with pytest.raises(error, match=cause):
        read(path)
    if error is SkippedData:
        assert said(path, partial=True) == [f"*{NOTE}"]


def test_notes_are_read_in_spite_of_strays_and_a_services_readme_is_not(tmp_path):
    notes = {f"{name}.md": name for name in ("a", "b", "README")}
    folder = save(tmp_path / "notes", notes | {"big.json": DATA, "photo.jpg": "x"})
    assert said(folder) == ["*a", "*b", "*README"]
    assert preview(folder).warnings == ["Left out 1 file of no known format, such as big.json."]
    export = {"README.txt": NOTE, "posts.csv": "speaker,text\nMe,mine\n"}
    assert said(save(tmp_path, {"export.zip": zipped(export)})) == ["*mine"]


def test_an_interview_among_notes_does_not_hide_their_owner(tmp_path):
    path = save(tmp_path, {"note.md": NOTE, "interview.md": "Anna: Where was it?\nTom: By the quay.\n" * 2})
    assert [line for line in said(path, "Ida") if line.startswith("*")] == [f"*{NOTE}"]


def test_the_preview_shows_the_personas_lines_and_what_was_skipped(tmp_path, home):
    table = "speaker,text\n" + "Ben,theirs\n" * 30 + "Ida,my only line\n" + "Ben,theirs\n" * 20
    path = save(tmp_path / "in", {"a.csv": table, "talk.txt": TALK})
    shown = likeness("parse", path, "--preview", "--persona-name", "Ida").out
    assert re.search(r"Taken as the persona: Ida\n +Ida +my only line\n\nSamples of the others", shown)
    assert "Skipped 1: text that looks like a conversation (talk.txt)" in shown
    record = likeness("parse", path, "--preview", "--json", "--persona-name", "Ida").json
    assert [sample["content"] for sample in record["persona_samples"]] == ["my only line"]
    assert "Nobody is taken as the persona yet" in likeness("parse", path, "--preview").out
    assert len(likeness("parse", path / "talk.txt", "--as-document").json_lines) == 1
