"""`doctor` names other people's words that an earlier release gave the persona, and importing again mends them."""

import json
from dataclasses import replace

import pytest

from likeness.core.base.library import create_dataset
from likeness.core.base.message import OWNER, Message
from likeness.core.base.progress import finish
from likeness.core.privacy.catalog import Catalog
from likeness.core.readers.protocol import conversation_id
from likeness.core.sources.store import list_sources
from likeness.core.usecases.update_stores import update_stores
from support.command import likeness
from support.datasets import add_source
from support.journeys import files_holding, ingest
from support.reading import save

OWN = "I work as a bookbinder at Marlow Press."
QUOTE = (
    "Od: Piet <piet@example.net>\nData: 1 marca 2024 o 09:41\nDo: Ada <ada@example.org>\nTemat: Glue\n"
    "I work as a harbour pilot in Rotterdam."
)
CHAT = "Piet: I work as a harbour pilot. And you?\nAda: I bind books.\nPiet: Where do you live?\nAda: In Leeds."


@pytest.fixture
def ada():
    return create_dataset("ada", "Ada")


def stored_earlier(dataset, *messages):
    add_source(dataset, messages, "earlier")
    with dataset.writing():
        finish(update_stores(dataset))
    return list(visible(dataset))


def visible(dataset):
    with Catalog(dataset) as catalog:
        return dict(catalog.database.execute("SELECT id, content FROM messages WHERE content NOT NULL ORDER BY seq"))


def named(code=0):
    problems = likeness("doctor", "--json", code=code).json["problems"]
    return [problem["what"] for problem in problems if "import it again" in problem["remedy"]]


def again(path, *flags):
    report = ingest(path, *flags, read=False).json
    return report["messages"], report["reread"], report["withdrawn"]


def mail(day, body, labels="Gesendet"):
    """As it is in the mailbox, and as it was stored."""
    written = (
        f"From x Fri Mar  {day} 10:00:00 2024\nX-Gmail-Labels: {labels}\nFrom: Ada <ada@example.org>\n"
        f"Subject: Re: Glue\nMessage-ID: <{day}@example.org>\nDate: {day} Mar 2024 10:00:00 +0000\n\n{body}\n\n"
    )
    time, chat = f"2024-03-0{day}T10:00:00+00:00", conversation_id("mail", f"<{day}@example.org>")
    where = {"conversation_id": chat, "source_file": "all.mbox", "source_type": "mbox"}
    return written, Message(role="assistant", speaker="Ada", content=body, timestamp=time, **where)


def mailbox(dataset, folder, *mails):
    ids = stored_earlier(dataset, *(stored for _, stored in mails))
    return save(folder, {"all.mbox": "".join(written for written, _ in mails)}), ids


def note(place, text, kind="obsidian", **metadata):
    where = {"conversation_id": place, "source_file": place.split("/", 1)[-1], "source_type": kind}
    return Message(role="assistant", speaker=OWNER, content=text, metadata=metadata, **where)


def test_a_mail_loses_its_quote_and_keeps_its_id_and_claim(ada, tmp_path):
    trip = "The train:\nFrom: Leeds\nDate: 4 March 2024 09:30\nTo: York"
    mails = mail(1, f"{OWN}\n\n{QUOTE}"), mail(2, trip), mail(3, "I never wanted", "Entwürfe")
    path, (quoting, sound, _) = mailbox(ada, tmp_path, *mails)
    likeness("wiki", "build")
    assert files_holding(ada.wiki, "harbour pilot")
    assert [f"1 mail that quotes another: {quoting[:12]}." in what for what in named(code=1)] == [True]
    rehearsal = likeness("ingest", "--source", path, "--dry-run", "--json").json
    assert "misread 2 messages" in rehearsal["warnings"][0]
    assert len(visible(ada)) == 3
    assert again(path, "--build") == (0, 1, 1)
    assert visible(ada) == {quoting: OWN, sound: trip}
    claims = likeness("wiki", "claims", "--json").json["claims"]
    assert [claim for claim in claims if "bookbinder" in claim["text"] and claim["citations"][0]["id"] == quoting]
    assert "harbour pilot" not in str(claims)
    assert again(path) == (0, 0, 0)
    assert not named()


def test_what_was_forgotten_marked_or_given_away_in_a_mail_stays_so(ada, tmp_path):
    bodies = (
        f"Forget this.\n\n{QUOTE}",
        f"Mark this.\n{QUOTE}",
        f"Yes.\n\n{QUOTE} My password is Tarragon77x",
        "Tarragon77x",
    )
    path, (forgotten, marked, *_) = mailbox(ada, tmp_path, *(mail(n, body) for n, body in enumerate(bodies, 1)))
    likeness("forget", "--message", forgotten, "--yes")
    likeness("pii", "flag", marked, "--yes")
    assert again(path) == (0, 2, 0)
    assert list(visible(ada).values()) == ["[PRIVATE]", "Yes.", "[PASSWORD]"]


def test_codexs_own_turns_go(ada, tmp_path):
    goal, time = "<goal_context>Carry on.</goal_context>", "2026-01-01T10:00:00+00:00"
    prompts = [[goal], ["Rename it.", goal], ["What does <goal_context> mean?"]]
    turns = [{"type": "message", "role": "user", "content": [{"text": t} for t in texts]} for texts in prompts]
    lines = [json.dumps({"timestamp": time, "type": "response_item", "payload": turn}) for turn in turns]
    prompt = Message(role="assistant", speaker=OWNER, content="", timestamp=time, source_type="codex")
    chat = conversation_id("codex", time)
    ids = stored_earlier(ada, *(replace(prompt, content="\n\n".join(t), conversation_id=chat) for t in prompts))
    assert ["2 turns that Codex wrote" in what for what in named(code=1)] == [True]
    assert again(save(tmp_path, {"rollout.jsonl": "\n".join(lines)})) == (0, 1, 1)
    assert visible(ada) == {ids[1]: "Rename it.", ids[2]: prompts[2][0]}


def test_templates_and_clippings_go_and_a_note_that_only_looks_like_one_is_named_once(ada, tmp_path):
    notes = {"Forms/Day.md": "# {{title}}", "Clippings/Cars.md": "I sold mine.", "a.md": "Type `{{date}}`."}
    notes["b.md"] = "It fills in {{date}} by itself."
    stored_earlier(ada, *(note(f"vault/{name}", text) for name, text in notes.items()))
    assert [what.rpartition(": ")[2] for what in named(code=1)] == ["Forms/Day.md, b.md.", "Clippings/Cars.md."]
    path = save(tmp_path / "vault", notes | {".obsidian/templates.json": '{"folder": "Forms"}'})
    assert again(path) == (0, 0, 2)
    assert list(visible(ada).values()) == [notes["a.md"], notes["b.md"]]
    assert "--as-document" in ingest(path / "Clippings/Cars.md", code=1).err
    again(path / "Clippings/Cars.md", "--as-document")
    assert again(path) == (0, 0, 0)
    assert "I sold mine." in visible(ada).values()
    assert not named()


def test_a_chat_replaces_its_document_and_no_other(ada, tmp_path):
    other = CHAT.replace("Piet", "Joan")
    stored_earlier(ada, note("a/talk.txt", CHAT, "plaintext"), note("b/talk.txt", other, "plaintext"))
    path = save(tmp_path, {"renamed.txt": CHAT})
    assert again(path) == (4, 0, 1)
    assert CHAT not in visible(ada).values()
    assert other in visible(ada).values()
    assert len({entry.group for entry in list_sources(ada)}) == 1
    again(path, "--as-document")
    assert CHAT in visible(ada).values()


def test_a_chat_in_which_something_was_hidden_is_left_out_with_the_way_on(ada, tmp_path):
    [document] = stored_earlier(ada, note("talk.txt", CHAT, "plaintext"))
    likeness("pii", "flag", document, "--text", "In Leeds", "--yes")
    report = ingest(path := save(tmp_path, {"talk.txt": CHAT}), read=False).json
    assert report["messages"] == report["withdrawn"] == 0
    assert f"likeness forget --message {document[:12]}" in report["warnings"][0]
    likeness("forget", "--message", document, "--yes")
    assert again(path) == (4, 0, 0)


def test_a_table_gets_its_speakers_and_a_forgotten_row_stays_out(ada, tmp_path):
    rows = [(f"2024-03-01T10:0{n}:00", *line.split(": ")) for n, line in enumerate(CHAT.split("\n"))]
    row = Message(role="assistant", speaker=OWNER, content="", source_file="t.csv", source_type="csv")
    ids = stored_earlier(ada, *(replace(row, content=text, timestamp=time) for time, _, text in rows))
    likeness("forget", "--message", ids[3], "--yes")
    path = save(tmp_path, {"t.csv": "\n".join(map(",".join, [("time", "wer", "text"), *rows]))})
    assert again(path, "--speaker-column", "wer") == (3, 0, 3)
    assert list(visible(ada).values()) == [text for _, _, text in rows[:3]]
    assert not named()
