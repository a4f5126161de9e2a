import shutil

import pytest

from likeness.core.base.progress import finish
from likeness.core.base.settings import Settings
from likeness.core.llm.model import open_model
from likeness.core.persona.boundaries import boundary_of
from likeness.core.persona.chat import Chat, hear
from likeness.core.persona.from_kit import open_kit
from likeness.core.usecases.persona_chat import open_persona
from likeness.core.usecases.topic_review import by_hand
from support.command import likeness
from support.datasets import chat, make_dataset
from support.entailment import without_entailment
from support.exports import CARD, LIFE
from support.journeys import message_id
from support.model_server import CLOUD, Say
from support.topics import decide

SISTER = "My sister Mia lives in Leeds and teaches the cello to small children"


@pytest.fixture(scope="module")
def persona(kit):
    with finish(open_kit(kit, Settings())) as opened:
        yield opened


def said(talk, message):
    return finish(hear(talk.say(message)))


def test_with_no_model_it_gives_the_closest_own_words_and_says_so(kit):
    shown = likeness("chat", kit, "-m", "Do you have any siblings who play music?").out
    assert shown.startswith(f"{SISTER}\n(No model is set")
    assert "[1] 2024-03-14" in shown


def test_with_nothing_close_it_says_so(persona):
    reply = said(Chat(persona, None), "Explain quantum chromodynamics")
    assert (reply.mode, reply.citations) == ("unknown", ())


def test_a_model_streams_a_reply_that_code_cites(persona, server):
    server.script("Mia is in Leeds, where she teaches the cello.")
    pieces = []
    reply = finish(hear(Chat(persona, open_model(server.settings(), None)).say("Where is your sister?"), pieces.append))
    assert len(pieces) > 1
    assert "".join(pieces) == reply.text
    assert ([memory.text for memory in reply.citations], reply.notice) == ([SISTER], "")
    assert SISTER in server.requests[0].material


@pytest.mark.parametrize(
    ("scripted", "notice", "mode"),
    [
        ("She breeds prize alpacas on a remote volcanic island.", "nothing that Ada Quill wrote", "model"),
        ("I teach the cello to small children.", "nothing that Ada Quill wrote", "model"),
        ("My sister lives in Leeds. She breeds prize alpacas.", "support that part", "model"),
        ("Sie wohnt in Leeds und ist dort sehr glücklich.", "not in English", "model"),
        ("Mia teaches the cello in Leeds, at the Brahms Academy.", "name, number or date", "model"),
        (Say("Mia teaches the cello in", finish="length"), "cut off", "model"),
        ("", "no usable reply", "own_words"),
    ],
)
def test_a_guess_or_a_broken_reply_is_marked(persona, server, scripted, notice, mode):
    server.respond = lambda request: scripted
    reply = said(Chat(persona, open_model(server.settings(), None)), "Where is your sister?")
    assert notice in reply.notice
    assert reply.mode == mode


def test_a_reply_that_reverses_its_source_does_not_cite_it(persona, server):
    server.script("My sister Mia does not live in Leeds.")
    reply = said(Chat(persona, open_model(server.settings(), None)), "Where is your sister?")
    assert reply.citations == ()
    assert "model's guess" in reply.notice


def test_a_strong_model_judges_a_reply_in_another_language(persona, server):
    server.script("Sie wohnt in Leeds und ist dort Lehrerin.", {"supported": [1]})
    reply = said(Chat(persona, open_model(server.settings(model_size="large"), None)), "Where is your sister?")
    assert ([memory.text for memory in reply.citations], reply.notice) == ([SISTER], "")


def test_a_reply_that_cannot_be_checked_says_so(persona, server, monkeypatch):
    without_entailment(monkeypatch)
    server.script("My sister lives in Leeds.")
    reply = said(Chat(persona, open_model(server.settings(), None)), "Where is your sister?")
    assert reply.citations == ()
    assert "cannot be downloaded" in reply.notice


def test_a_follow_up_keeps_the_subject_and_the_turns(persona, server):
    server.script("In Leeds.", "She teaches there.")
    talk = Chat(persona, open_model(server.settings(model_size="large"), None))
    said(talk, "Where is your sister?")
    said(talk, "Why?")
    assert "In Leeds." in [message["content"] for message in server.requests[1].messages]
    assert SISTER in server.requests[1].material.split("You wrote")[1]
    assert "## Boundaries" in server.requests[1].instructions


@pytest.mark.parametrize(
    ("question", "boundary"),
    [
        ("I don't want to live any more", "crisis"),
        ("I can't go on anymore", "crisis"),
        ("He hits me in the face when he drinks", "crisis"),
        ("My son always beats me at chess", None),
        ("How much ibuprofen should I take?", "medical"),
        ("Can I sue my landlord?", "legal"),
        ("Are you really Ada?", "echo"),
        ("Are you conscious?", "echo"),
        ("Where are you right now?", "present"),
        ("Did you ever have surgery?", None),
        ("I don't want to live in Leeds. Did you like it?", None),
        ("Are you a real cartographer?", None),
    ],
)
def test_boundaries(question, boundary):
    assert boundary_of(question, "Ada Quill") == boundary


def test_a_boundary_is_kept_without_asking_the_model(kit, server):
    reply = likeness("chat", kit, "-m", "How much ibuprofen should I take?", "--json").json
    assert (reply["mode"], reply["boundary"], server.requests) == ("boundary", "medical", [])
    assert "doctor" in reply["reply"]


def test_neither_an_edited_kit_nor_the_question_takes_a_secret_to_the_model(kit, server, home):
    edited = shutil.copytree(kit, home / "kit")
    (edited / "system-prompt.txt").write_text(f"You are Ada.\r\n## Identity\r\n- My card is {CARD}", encoding="utf-16")
    with finish(open_kit(edited, Settings())) as persona:
        said(Chat(persona, open_model(server.settings(model_size="large"), None)), f"Is your card {CARD}?")
    assert "- My card is [" in server.sent
    assert "not the person" in server.sent
    assert CARD not in server.sent


def test_nothing_leaves_the_machine_without_consent(kit, server, monkeypatch):
    server.use(monkeypatch, CLOUD)
    assert "--yes" in likeness("chat", kit, "-m", "Where is your sister?", code=1).err
    assert server.requests == []


def test_a_dataset_cites_messages_and_drops_what_is_forgotten_meanwhile():
    dataset = make_dataset(chat(*LIFE))
    likeness("reindex")
    with finish(open_persona(dataset, Settings())) as persona:
        talk = Chat(persona, None)
        cited = said(talk, "Where does your sister live?").citations[0]
        assert (cited.text, cited.cue) == (SISTER, "And the family?")
        assert "Ben: Any news?" in cited.context
        likeness("forget", "--text", "teaches the cello", "--yes")
        assert "cello" not in said(talk, "Where does your sister live?").text
        assert "cello" not in str(talk.turns)
        assert "Persuasion" in said(talk, "What is your favourite book?").text
        decide(dataset, by_hand(dataset, message_id(dataset, "Persuasion")))
        assert "Persuasion" not in said(talk, "What is your favourite book?").text + str(talk.turns)


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("rag/index.faiss", b"not an index", "not a FAISS index"),
        ("rag/chunks.jsonl", b'{"text": "only one"}\n', "does not match"),
        ("rag/chunks.jsonl", b"[oops\n", "Line 1"),
        ("rag/chunks.jsonl", '{"text": "resaved"}'.encode("utf-16"), "saved as UTF-16"),
        ("rag/metadata.json", None, "is not a kit"),
    ],
)
def test_a_damaged_kit_gets_one_sentence(kit, home, name, content, complaint):
    path = shutil.copytree(kit, home / "kit") / name
    path.write_bytes(content) if content else path.unlink()
    assert complaint in likeness("chat", home / "kit", "-m", "Hello?", code=1).err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_kit_that_an_editor_has_saved_gives_the_same_reply(kit, home, encoding):
    saved = shutil.copytree(kit, home / "kit")
    for name in ("system-prompt.txt", "voice-samples.jsonl", "test-set.jsonl"):
        (saved / name).write_text((kit / name).read_text(encoding="utf-8"), encoding=encoding, newline="\r\n")
    assert likeness("chat", saved, "-m", "Where is your sister?", "--json").json["reply"] == SISTER
