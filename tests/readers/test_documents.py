import csv
import io
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from likeness.core.readers.errors import AmbiguousDates, UnknownPersona, UnreadableExport
from support.reading import lines, pdf, read, said, save, zipped


@pytest.mark.parametrize(
    ("note", "text"),
    [
        ("[[Maps]], [[Maps#Old|these]] and [[a/Boats\\|boats]].![[a.jpg|300]]", "Maps, these and boats."),
        ("One %%hidden\n\nstill%%two<!-- hidden -->\n\nThree", "One two\n\nThree"),
        ("`%%` and\n```\n[[x]] %%\n```\n%%gone%%", "`%%` and\n```\n[[x]] %%\n```"),
        ("Type <!-- to open one.\n\nMore<!-- hidden -->", "Type <!-- to open one.\n\nMore"),
        ("Shown\n%%\nnever closed", "Shown"),
        ("---\ntitle: a: b\nby: @me\n---\nKept\n\n---\n\nAlso", "Kept\n\n---\n\nAlso"),
        ("---\nJust a rule above\n---\nand below", "---\nJust a rule above\n---\nand below"),
    ],
)
def test_a_note_is_what_its_reader_sees(tmp_path, note, text):
    assert said(save(tmp_path, {"note.md": note})) == [f"*{text}"]


def test_a_vault_reads_the_same_as_a_folder_and_as_a_zip(tmp_path):
    files = {
        "vault/.obsidian/app.json": "{}",
        "vault/.gitignore": "private/\n*.draft.md\n",
        "vault/.obsidianignore": "Templates\n",
        "vault/.trash/old.md": "no",
        "vault/private/a.md": "no",
        "vault/Templates/a.md": "no",
        "vault/a.draft.md": "no",
        "vault/days/.gitignore": "!*.draft.md\n",
        "vault/days/2024-03-14.draft.md": "---\ncreated: {{date}}\n---\nOne",
        "vault/essay.md": "---\nTitle: Boats\nDate: March 15, 2024\ntags: [sea, '#wood']\n---\nTwo",
    }
    one, two = messages = read(save(tmp_path, files) / "vault")
    assert messages == read(save(tmp_path, {"backup.zip": zipped(files)}))
    assert (one.timestamp, one.conversation_id, one.source_type) == (
        "2024-03-14",
        "vault/days/2024-03-14.draft.md",
        "obsidian",
    )
    assert (two.timestamp, two.speaker, two.metadata) == (
        "2024-03-15",
        "Me",
        {"tags": ["sea", "wood"], "title": "Boats"},
    )


def test_one_note_settles_the_date_order_for_the_others(tmp_path):
    with pytest.raises(AmbiguousDates):
        read(save(tmp_path, {"a.md": "---\ndate: 01/02/2024\n---\nOne"}))
    save(tmp_path, {"b.md": "---\ndate: 13/02/2024\n---\nTwo"})
    assert [message.timestamp for message in read(tmp_path)] == ["2024-02-01", "2024-02-13"]


def test_a_text_file_is_one_document(tmp_path):
    (message,) = read(save(tmp_path, {"letter.txt": "Dear all,\r\n\r\nCafe\u0301 at six.\r\n"}), "Ida")
    assert (message.content, message.conversation_id, message.is_document) == (
        "Dear all,\n\nCafé at six.",
        "letter.txt",
        True,
    )


def test_pdf(tmp_path):
    essay = pdf("I built the boat in one long and very wet", "winter.", "It floats.", "1")
    expected = ["*I built the boat in one long and very wet winter.\n\nIt floats."]
    assert (
        said(save(tmp_path, {"a.pdf": essay})) == said(save(tmp_path, {"a.zip": zipped({"a.pdf": essay})})) == expected
    )
    for content, cause in ((pdf(), "no text layer"), (essay[:30], "is damaged")):
        with pytest.raises(UnreadableExport, match=cause):
            read(save(tmp_path, {"a.pdf": content}))


def test_gbrain(tmp_path):
    memories = [{"id": 1, "content": "Sails", "entity": "Ida"}, {"id": 2, "content": "Rows", "entity": "Ben"}]
    for export in ({"memories": memories}, memories):
        (message,) = read(save(tmp_path, {"brain.json": export}), entity="ida")
        assert (message.content, message.source_type, message.conversation_id) == ("Sails", "gbrain", "brain.json#1")
    folder = save(
        tmp_path / "brain", {"people/ida.md": "Sails", "people/.raw/ida.json": {"author": "x", "text": "raw"}}
    )
    assert [message.source_type for message in read(folder)] == ["gbrain-export"]


TURNS = lines(
    {"role": "user", "content": "mine"},
    {"role": "system", "content": "x"},
    {"role": "assistant", "content": "the AI's"},
)


def test_persona_tk_has_its_roles_reversed(tmp_path):
    folder = save(tmp_path, {"README.md": "How to use", "conversations/a.jsonl": TURNS, "writings/a.md": "An essay"})
    assert said(folder) == ["*mine", "the AI's", "*An essay"]
    lone = folder / "conversations/a.jsonl"
    assert said(lone) == ["mine", "*the AI's"]
    assert said(lone, persona_role="user") == ["*mine", "the AI's"]
    assert [m.speaker for m in read(lone)] == [m.speaker for m in read(lone, persona_role="user")]


@pytest.mark.parametrize("wrap", [list, lambda turns: {"messages": turns}, lambda turns: [{"conversations": turns}]])
def test_json_shapes(tmp_path, wrap):
    turns = [{"from": "human", "value": "Tea?"}, {"Role": "Assistant", "Content": [{"type": "text", "text": "Yes"}]}]
    assert said(save(tmp_path, {"a.json": wrap(turns)})) == ["Tea?", "*Yes"]


def test_a_row_without_a_speaker_is_the_owners_only_if_no_row_has_one(tmp_path):
    assert said(save(tmp_path, {"a.jsonl": lines({"text": "diary"})})) == ["*diary"]
    assert said(save(tmp_path, {"a.jsonl": lines({"text": "whose?"}, {"from": "Ida", "text": "hi"})}), "Ida") == [
        "whose?",
        "*hi",
    ]


CELLS = st.text("ab é€,;\t\"'\n|", max_size=15).map(lambda text: f"N/A{text}x")
SPELLINGS = [
    "%Y-%m-%d %H:%M:%S",
    "%d.%m.%Y %H:%M",
    "%d/%m/%Y %H:%M",
    "%m/%d/%y %I:%M %p",
    "%b %d, %Y %H:%M",
    "%Y/%m/%d %H.%M",
]
MINUTES = st.datetimes(datetime(1990, 1, 1), datetime(2029, 1, 1)).map(lambda t: t.replace(second=0, microsecond=0))


@given(
    st.lists(st.tuples(MINUTES, CELLS), max_size=4),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from(SPELLINGS),
    st.sampled_from(["", "sep={}\r\n", "Text{0}{0}\r\n{0}{0}\r\n"]),
)
def test_a_table_reads_the_same_however_it_is_saved(tmp_path_factory, rows, delimiter, encoding, spelling, title):
    rows = [*sorted(rows), (datetime(2029, 11, 30), "bye")]
    table = io.StringIO()
    body = [("Zoë", time.strftime(spelling), text) for time, text in rows]
    csv.writer(table, delimiter=delimiter).writerows([("SENDER", "Created At", " Message"), (), *body])
    path = save(
        tmp_path_factory.mktemp("table"), {"a.csv": (title.format(delimiter) + table.getvalue()).encode(encoding)}
    )
    assert [(m.timestamp, m.content) for m in read(path, "Zoë")] == [(time.isoformat(), text) for time, text in rows]


@given(
    st.lists(st.text('a é😀\u2028\u2029\x85\n"\\{', max_size=12).map(lambda text: f"a{text}z"), min_size=1, max_size=4)
)
def test_json_lines_read_back_the_same(tmp_path_factory, texts):
    path = save(
        tmp_path_factory.mktemp("lines"), {"a.json": lines(*({"role": "assistant", "content": text} for text in texts))}
    )
    assert said(path) == [f"*{text}" for text in texts]


@pytest.mark.parametrize(
    "cells", ["2024-03-14,18:00", "45365,0.75", "14/03/2024,6:00 PM", "14 Mar 2024,18:00:00", "14.03.2024,18.00"]
)
def test_date_and_time_in_two_columns(tmp_path, cells):
    (message,) = read(save(tmp_path, {"a.csv": f"Date,Time,Speaker,Text\n{cells},Ida,one, two"}), "Ida")
    assert (message.timestamp, message.content) == ("2024-03-14T18:00:00", "one, two")


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ('speaker,text\nIda,ok\nIda,"never closed\nBen,lost\n', "line 3 never closes"),
        ("Ida,hello\n", "no column for the text"),
    ],
)
def test_a_table_that_cannot_be_read_says_why(tmp_path, table, cause):
    with pytest.raises(UnreadableExport, match=cause):
        read(save(tmp_path, {"a.csv": table}), "Ida")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "is_from_me,text\n1,mine\n0,theirs\n"),
        ("a.csv", "Type,Name,Text\nOutgoing,Ben,mine\nIncoming,Ben,theirs\n"),
        ("a.csv", "Type,Sender Name,Text\nOutgoing,,mine\nIncoming,Ben,theirs\n"),
        ("a.csv", "Direction,Sender,Text\nsent,Ida,mine\nreceived,Ben,theirs\n"),
        ("a.jsonl", lines({"fromMe": True, "body": "mine"}, {"fromMe": False, "body": "theirs"})),
    ],
)
def test_a_table_that_says_which_way_a_message_went(tmp_path, name, text):
    assert said(save(tmp_path, {name: text})) == ["*mine", "theirs"]


def test_a_speaker_column_in_another_language(tmp_path):
    assert said(save(tmp_path, {"a.csv": "Puhuja,text\nIda,mine\nBen,theirs\n"}), "Ida") == ["*mine", "theirs"]


def test_a_persona_lost_with_a_damaged_line_is_explained(tmp_path):
    path = save(tmp_path, {"a.jsonl": '{"speaker": "Ben", "text": "hi"}\n{"speaker": "Ida", "text": "ho",}\n'})
    with pytest.raises(UnknownPersona, match="line 2"):
        said(path, "Ida")


def test_a_datasets_own_pages_are_nobodys_writing(tmp_path):
    files = {
        "wiki/mine.md": "mine",
        "ada/dataset.json": {},
        "ada/wiki/values.md": "built",
        "ada/exports/v1/p.md": "made",
    }
    assert said(save(tmp_path, files)) == ["*mine"]
