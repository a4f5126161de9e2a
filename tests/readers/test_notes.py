"""Reddit, Day One, Google Keep, Word, and what in a vault is not its owner's."""

import csv
import io
import json
import unicodedata

import pytest

from likeness.core.readers import limits
from likeness.core.readers.errors import PastLimit, UnreadableExport, UnreadConversation
from support.reading import preview, read, said, save, zipped

WHEN = "2024-11-02 18:04:11 UTC"
ADDRESS = "192.0.2.77"


def table(*rows, delimiter=","):
    csv.writer(buffer := io.StringIO(), delimiter=delimiter, lineterminator="\n").writerows(rows)
    return buffer.getvalue()


def comments(*bodies, when=WHEN, delimiter=","):
    header = ["id", "permalink", "date", "ip", "subreddit", "gildings", "link", "parent", "body", "media"]
    rows = (["c", "/r/kilns/c", when, ADDRESS, "kilns", 0, "", "", body, ""] for body in bodies)
    return table(header, *rows, delimiter=delimiter)


def private(*messages):
    header = ["id", "permalink", "thread_id", "date", "ip", "from", "to", "subject", "body"]
    return table(header, *(["m", "", "", WHEN, ADDRESS, sender, to, "Hi", body] for sender, to, body in messages))


@pytest.mark.parametrize(
    ("body", "own"),
    [
        ("> theirs\n\nmine\n\n>>older\n\n&gt; theirs\n\n\\> theirs\n\nmore", "mine\n\nmore"),
        (">!a spoiler!< and 3 > 2", ">!a spoiler!< and 3 > 2"),
        ("```\n> a\\_b\n```\n\nsnake\\_case &amp; ![gif](giphy|x)more", "```\n> a\\_b\n```\n\nsnake_case & more"),
        ("one\n\n&#x200B;\n\ntwo", "one\n\ntwo"),
    ],
)
def test_a_reddit_comment_is_its_own_words(tmp_path, body, own):
    path = save(tmp_path, {"comments.csv": comments(body, "[deleted]", "[ Removed by Reddit ]", "> only theirs")})
    assert said(path) == [f"*{own}"]
    assert preview(path).skipped == {"deleted message": 2, "quote with no words of its own": 1}


PACKAGE = {
    "comments.csv": comments("A comment"),
    "posts.csv": table(
        ["id", "permalink", "date", "ip", "subreddit", "title", "url", "body"],
        ["p", "", WHEN, ADDRESS, "kilns", "A title", "", "[removed]"],
    ),
    "messages_archive.csv": private(
        ("u/ben", "Potter", "Theirs"), ("Potter", "ben", "Mine"), ("reddit", "Potter", "Hi")
    ),
    "chat_history.csv": table(
        ["message_id", "created_at", "username", "message", "channel_url"],
        ["a", WHEN, "cleo", "Their chat", "room"],
        ["b", WHEN, "potter", "My chat", "room"],
    ),
    "support_tickets.csv": table(["author", "date", "body"], ["staff", WHEN, "Came along"]),
    "statistics.csv": table(["statistic", "value"], ["account name", "Potter"]),
}


@pytest.mark.parametrize("names", [(), ("Ada Lane",), ("potter",)])
@pytest.mark.parametrize(("name", "without"), [("data.zip", ""), ("export_potter_20250301.zip", "statistics.csv")])
def test_a_reddit_package_keeps_sides_apart_and_no_address(tmp_path, names, name, without):
    path = save(tmp_path, {name: zipped({file: text for file, text in PACKAGE.items() if file != without})})
    assert sorted(said(path, *names)) == ["*A comment", "*A title", "*Mine", "*My chat", "Their chat", "Theirs"]
    assert ADDRESS not in repr(read(path))


def test_reddit_messages_alone_show_their_owner_only_if_two_people_wrote(tmp_path):
    one = [("ben", "potter", "Theirs"), ("potter", "ben", "Mine")]
    assert not any(speaker.is_owner for speaker in preview(save(tmp_path, {"a.csv": private(*one)})).speakers)
    assert said(save(tmp_path, {"b.csv": private(*one, ("cleo", "potter", "Hers"))})) == ["Theirs", "*Mine", "Hers"]


@pytest.mark.parametrize("marks", [("permalink", "subreddit"), ("ip", "subreddit"), ("ip", "gildings")])
def test_a_reddit_table_with_fewer_columns_still_loses_its_quotes(tmp_path, marks):
    path = save(tmp_path, {"a.csv": table([*marks, "body"], ["", "kilns", "> Theirs\n\nMine"])})
    assert said(path) == ["*Mine"]


def test_a_scraped_table_of_reddit_comments_is_not_all_the_owners(tmp_path):
    header = ["permalink", "date", "subreddit", "author", "body"]
    scraped = table(header, ["", WHEN, "kilns", "ada", "Mine"], ["", WHEN, "kilns", "ben", "Theirs"])
    assert said(save(tmp_path, {"comments.csv": scraped}), "ada") == ["*Mine", "Theirs"]


JOURNAL = {
    "metadata": {"version": "1.0"},
    "entries": [
        {
            "uuid": "A",
            "text": "# Café\\!\n![](dayone-moment:/video/B)\n\nAs [before](dayone://view?entryId=C)\\. `a\\.b` C:\\\\x",
            "richText": json.dumps({"contents": [{"text": "The same again"}]}),
            "location": {"placeName": "12 Mill Lane"},
            "creationDate": "2024-07-02T21:10:00Z",
        },
        {"uuid": "D", "creationDate": "2024-07-03T21:10:00Z"},
        {"uuid": "E", "creationDate": "2024-07-04T21:10:00Z", "richText": json.dumps({"contents": [{"text": "Rich"}]})},
    ],
}


def test_a_day_one_entry_is_a_document_without_its_place_or_attachments(tmp_path):
    path = save(tmp_path, {"export.zip": zipped({"Journal.json": JOURNAL, "pdfs/a.pdf": "%PDF-1.4 by another"})})
    first, second = read(path)
    assert (first.content, second.content) == ("# Café!\n\nAs before. `a\\.b` C:\\x", "Rich")
    assert (first.timestamp, first.metadata, first.is_document) == (
        "2024-07-02T21:10:00+00:00",
        {"title": "Café!"},
        True,
    )
    assert preview(path).skipped == {"media or no text": 1, "file that came with an export": 1}


def test_an_empty_journal_is_no_file_of_unknown_format(tmp_path):
    assert preview(save(tmp_path, {"Journal.json": JOURNAL, "New.json": JOURNAL | {"entries": []}})).warnings == []


def keep_page(heading="Mar 5, 2016, 10:00:00 PM", icons="", content="Café &amp; <b>buns</b><br>at six", after=""):
    return (
        '<?xml version="1.0" ?><html><head><style>.trashed {}</style></head>\n<body><div class="note RED">'
        f'<div class="heading"><div class="meta-icons">{icons}</div>\n{heading}</div><div class="title">Plan</div>'
        f'<div class="content">{content}</div>{after}</div></body></html>'
    )


def test_keep_gives_each_note_once_and_none_that_others_could_edit(tmp_path):
    note = {"isTrashed": False, "title": "", "userEditedTimestampUsec": 1_600_000_000_000_000}
    files = {
        "a.json": note | {"title": "Plan", "textContent": "Mine", "annotations": [{"description": "A page's"}]},
        "a.html": keep_page(),
        "b.json": note | {"listContent": [{"text": "pegs"}, {"text": ""}], "userEditedTimestampUsec": 0},
        "c.json": note | {"textContent": "Binned", "isTrashed": True},
        "d.json": note | {"textContent": "Ours", "sharees": [{"email": "ben@example.com", "isOwner": False}]},
        "Libellés.txt": "Home\nWork",
    }
    path = save(tmp_path, {f"Takeout/Google Notizen/{name}": content for name, content in files.items()})
    assert [(m.content, m.timestamp) for m in read(path)] == [
        ("Plan\n\nMine", "2020-09-13T12:26:40+00:00"),
        ("- pegs", None),
    ]
    seen = preview(path)
    assert seen.skipped.keys() == {"second copy", "note in the bin", "shared note", "file that came with an export"}
    assert "who wrote which line" in seen.warnings[0]
    assert "*Ours" in said(path, as_document=True)


def test_the_oldest_keep_exports_are_read_from_their_pages(tmp_path):
    item = '<div class="listitem"><div class="bullet">&#9744;</div><div class="text">pegs</div></div>'
    files = {
        "a.html": keep_page(after='<div class="labels"><span class="label">Home</span></div>'),
        "b.html": keep_page("21.06.2016, 22:39:47", '<span class="archived"></span>', item),
        "c.html": keep_page(icons='<span class="trashed"></span>'),
        "d.html": keep_page(after='<ul><li class="sharee user">ben@example.com</li></ul>'),
        "e.html": keep_page("17 déc. 2016 à 12:03:11", content="Noël"),
    }
    assert [(m.content, m.timestamp, m.metadata.get("tags")) for m in read(save(tmp_path, files))] == [
        ("Plan\n\nCafé & buns\nat six", "2016-03-05T22:00:00", ["Home"]),
        ("Plan\n\n- pegs", "2016-06-21T22:39:47", None),
        ("Plan\n\nNoël", "2016-12-17T12:03:11", None),
    ]


@pytest.mark.parametrize(
    "text",
    [
        comments("Café,\n“buns”"),
        json.dumps(JOURNAL, ensure_ascii=False, indent=1),
        json.dumps(
            {"title": "Café", "textContent": "Buns", "createdTimestampUsec": 1_600_000_000_000_000}, ensure_ascii=False
        ),
        keep_page(),
    ],
    ids=["reddit", "dayone", "keep", "keep page"],
)
def test_the_way_a_file_was_saved_changes_nothing(tmp_path, text):
    def result(name, content):
        return [(m.content, m.timestamp, m.conversation_id) for m in read(save(tmp_path, {name: content}))]

    expected = result("plain", text)
    for encoding in ("utf-8-sig", "utf-16", "cp1252"):
        assert result("renamed.txt", text.replace("\n", "\r\n").encode(encoding)) == expected
    assert result("decomposed", unicodedata.normalize("NFD", text)) == expected
    assert result("a.zip", zipped({unicodedata.normalize("NFD", "é/é.DAT"): text})) == expected


@pytest.mark.parametrize("when", ["22.11.2024 18:04:11", "11/22/2024 6:04:11 PM", "2024-11-22T19:04:11+01:00"])
def test_a_reddit_table_survives_a_spreadsheet(tmp_path, when):
    (message,) = read(save(tmp_path, {"a.csv": "sep=;\n" + comments("One; two", when=when, delimiter=";")}))
    assert (message.content, message.timestamp) == ("One; two", "2024-11-22T18:04:11+00:00")


def run(text, style=""):
    return f"<w:r><w:rPr>{style}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(*parts):
    return f"<w:p>{''.join(part if part[0] == '<' else run(part) for part in parts)}</w:p>"


def word_parts(body, space="http://schemas.openxmlformats.org/wordprocessingml/2006/main", part="document"):
    spaces = f'xmlns:w="{space}" xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
    return {
        f"word/{part}.xml": f"<w:document {spaces}><w:body>{body}</w:body></w:document>",
        "word/comments.xml": f"<w:comments {spaces}>{paragraph('A reviewer')}</w:comments>",
        "docProps/core.xml": "<p><dcterms:created xsi:type='W3CDTF'>2024-03-09T14:20:00Z</dcterms:created></p>",
    }


def docx(body, **others):
    return zipped(word_parts(body, **others))


def grid(*rows):
    cells = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in rows)
    return "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"


BOX = f"<w:txbxContent>{paragraph('Boxed')}</w:txbxContent>"
TWICE = f"<mc:AlternateContent><mc:Choice>{BOX}</mc:Choice><mc:Fallback>{BOX}</mc:Fallback></mc:AlternateContent>"


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (paragraph("pa", "tience") + paragraph("Next"), "patience\n\nNext"),
        (
            paragraph(*(f"<w:{kind}>{run(kind + ' ')}</w:{kind}>" for kind in ("del", "ins", "moveFrom", "moveTo"))),
            "ins moveTo",
        ),
        (paragraph("<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>", "One ") + paragraph("sentence"), "One sentence"),
        (paragraph("<w:pPr><w:tabs><w:tab/></w:tabs></w:pPr>", "a", "<w:r><w:tab/><w:br/></w:r>", "b"), "a\t\nb"),
        (paragraph("Be", TWICE, "fore", TWICE), "Before\n\nBoxed\n\nBoxed"),
        (grid(["Clay", "2 kg"], ["Sand", "1 kg"]) + paragraph("After"), "Clay\t2 kg\nSand\t1 kg\n\nAfter"),
        (paragraph("Seen", run("hidden", "<w:vanish/>"), run("!", '<w:vanish w:val="0"/>')), "Seen!"),
        (paragraph("<w:r><w:instrText>PAGE</w:instrText><w:commentReference/></w:r>", "Text"), "Text"),
        (f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr>{paragraph('Click here')}</w:sdt>" + paragraph("Own"), "Own"),
    ],
)
def test_a_word_document_reads_as_with_all_changes_accepted(tmp_path, body, text):
    assert said(save(tmp_path, {"Essay.docx": docx(body)})) == [f"*{text}"]


@pytest.mark.parametrize(
    "files",
    [
        {"Essay.DOCX": docx(paragraph("Café"), space="http://purl.oclc.org/ooxml/wordprocessingml/main")},
        {"Essay.zip": docx(paragraph("Café"), part="document2")},
        {"in/Essay": docx(paragraph("Café"))},
        {"in/Essay.docx": docx(paragraph("Café")), "in/~$Essay.docx": b"\x03Ada" + bytes(158)},
        {"all.zip": zipped({"Essay.docx": docx(paragraph("Café")), "a.png": b"\x89PNG"})},
        {f"Essay/{name}": part for name, part in word_parts(paragraph("Café")).items()},
    ],
)
def test_a_word_document_is_found_however_it_is_packed(tmp_path, files):
    (message,) = read(save(tmp_path, files))
    assert (message.content, message.timestamp[:10], message.metadata["title"]) == ("Café", "2024-03-09", "Essay")


TURNS = [
    ("Ben Roy", "When did you start with clay?"),
    ("Ada Lane", "At school, when I was nine."),
    ("Ben Roy", "And what kept you at it?"),
    ("Ada Lane", "I liked that it could break."),
    ("Ben Roy", "Do you still feel so?"),
    ("Ada Lane", "More than ever, I think."),
]
BREAK = "<w:r><w:br/></w:r>"


@pytest.mark.parametrize(
    "body",
    [
        "".join(paragraph(run(f"{name}:", "<w:b/>"), f" {text}") for name, text in TURNS),
        "".join(paragraph(f"{name}   0:0{n}", BREAK, text) for n, (name, text) in enumerate(TURNS)),
        "".join(paragraph(f"00:00:0{n} {name}") + paragraph(text) for n, (name, text) in enumerate(TURNS)),
        "".join(paragraph(name) + paragraph(text) for name, text in TURNS),
        grid(*TURNS),
    ],
    ids=["labels", "Teams", "Word's Transcribe", "names above", "table"],
)
def test_an_interview_in_word_is_not_the_personas_document(tmp_path, body):
    with pytest.raises(UnreadConversation):
        read(save(tmp_path, {"Interview.docx": docx(paragraph("On clay") + body)}))


def test_a_chat_pasted_into_a_note_is_left_out_alone(tmp_path):
    texts = ["\n".join(f"{name}: {text}" for name, text in TURNS), "Mine"]
    files = {f"Keep/{n}.json": {"textContent": text, "createdTimestampUsec": 0} for n, text in enumerate(texts)}
    files["Journal.json"] = {"entries": [{"creationDate": "2024-07-02T21:10:00Z", "text": text} for text in texts]}
    assert said(save(tmp_path, files)) == ["*Mine", "*Mine"]


OLDER = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.doc", OLDER, "older .doc format"),
        ("a.docx", OLDER + "EncryptedPackage".encode("utf-16-le"), "locked with a password"),
        ("a.docx", docx(paragraph("Text"))[:200], "cut off or damaged"),
        ("a.docx", docx("<w:p>"), "its text cannot be read"),
        ("a.docx", zipped({"word/document.xml": '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'}), "cannot be read"),
        ("a.docx", zipped({"xl/workbook.xml": "<a/>"}), "holds no Word document"),
        ("a.docx", b"Plain text", "not a Word document"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_word_file_that_cannot_be_read_says_why(tmp_path, name, content, cause):
    with pytest.raises(UnreadableExport, match=cause):
        read(save(tmp_path, {name: content}))


def test_a_word_document_that_unpacks_past_the_limit_is_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "WORD_MARKUP_BYTES", 100)
    with pytest.raises(PastLimit):
        read(save(tmp_path, {"a.docx": docx(paragraph("Text"))}))


VAULT = {
    ".obsidian/templates.json": {"folder": "/meta/Formulés/"},
    ".obsidian/plugins/templater-obsidian/data.json": {"templates_folder": "Scripts"},
    ".obsidian/daily-notes.json": {"template": "Day"},
    unicodedata.normalize("NFD", "Meta/Formulés/deep/a.md"): "How was your day?",
    "Scripts/a.md": "<% tp.date.now() %>",
    "Day.md": "Mood:",
    "Clippings/a.md": "Theirs",
    "Read/tagged.md": "---\ntitle: a: b\ntags:\n  - clippings\n---\nTheirs",
    "Read/credited.md": "---\nsource: https://example.org/a\nauthor:\npublished:\n---\nTheirs",
    "Meta/Formulés of mine.md": "---\nsource: https://example.org/a\n---\nMine",
    "Templates/a.md": "Mine too",
}


@pytest.mark.parametrize("prefix", ["", "vault/", "backup/2024/vault/"])
@pytest.mark.parametrize("is_zipped", [False, True])
def test_templates_and_clippings_are_left_out_and_counted(tmp_path, prefix, is_zipped):
    files = {prefix + name: content for name, content in VAULT.items()}
    path = save(tmp_path, {"a.zip": zipped(files)} if is_zipped else files)
    assert said(path) == ["*Mine", "*Mine too"]
    assert preview(path).skipped == {"Obsidian template": 3, "page clipped from the web": 3}


def test_a_vaults_settings_hold_for_one_of_its_folders_and_for_no_other_vault(tmp_path):
    save(tmp_path, {f"one/{name}": content for name, content in VAULT.items()})
    assert said(tmp_path / "one/Meta") == ["*Mine"]
    save(tmp_path, {"two/.obsidian/templates.json": {"folder": "/"}, "two/Scripts/a.md": "Other"})
    save(tmp_path, {"two/.obsidian/daily-notes.json": "{"})
    assert said(tmp_path) == ["*Mine", "*Mine too", "*Other"]
    assert "two/.obsidian/daily-notes.json is damaged" in preview(tmp_path).warnings[0]
