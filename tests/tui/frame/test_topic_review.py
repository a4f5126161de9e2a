"""Sensitive topics as their owner meets them, in the app and on the command line."""

import shutil
from types import SimpleNamespace

import pytest

from likeness.core import api
from likeness.core.base.library import library_path, open_dataset
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.decisions import load_decisions
from likeness.core.privacy.topic_records import record_judged
from likeness.core.privacy.topics import TopicFlag
from likeness.core.usecases.topic_review import by_hand, flagged_messages, texts_of
from likeness.tui.upkeep import Upkeep
from likeness.tui.wiki.reader import Place, Reader
from support.album import Album, at_both_sizes
from support.app import drive, enter_text, notices, press, screen_text, settled
from support.command import likeness
from support.journeys import ingest, message_id, visible, whatsapp
from support.model_server import CLOUD, ModelServer
from support.topics import decide, judge

pytestmark = pytest.mark.usefixtures("no_embedding")
REAL_EMBED = Upkeep.embed
CHAT = (
    "Ben: How was the clinic?",
    "Ada: I take insulin twice a day now.",
    "Ben: Is the insulin helping?",
    "Ada: I work as a bookbinder at Marlow Press, and I have done for six years.",
    "Ada: This traffic is killing me [/oops]",
    "Ben: Shall we meet on Friday?",
    "Ben: My knee needs surgery in May.",
    "Ben: Who else is coming?",
    "Ada: My sister Ines lives in Porto and teaches the cello.",
    "Ben: Good.",
    "Ada: Lunch is on me.",
    "Ben: Are you sure?",
    "Ada: I owe the bank nine thousand pounds.",
)
FLAGS = {
    "I take": ("health", "persona", 0.95),
    "helping": ("health", "persona", 0.6),
    "traffic": ("health", "persona", 0.3),
    "knee": ("health", "other", 0.7),
    "Ines": ("secret", "other", 0.4),
    "owe": ("money", "persona", 0.9),
}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """With a wiki, and with the flags above in place of the judge's, which change with its weights."""
    folder = tmp_path_factory.mktemp("topics")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPENPERSONA_KNOWLEDGE", str(folder))
        likeness("init", "--slug", "ada", "--name", "Ada")
        likeness("ingest", "--source", whatsapp(folder / "ben.txt", CHAT))
        dataset = open_dataset("ada")
        with Catalog(dataset) as catalog:
            flags = [TopicFlag(message_id(dataset, words), *flag) for words, flag in FLAGS.items()]
            record_judged(catalog, list(catalog.messages()), flags)
        likeness("wiki", "build")
    return folder / "ada"


@pytest.fixture
def ada(original):
    shutil.copytree(original, library_path() / "ada")
    return open_dataset("ada")


def decided(dataset):
    """The state of each flagged message that is not pending, by its words in `FLAGS`."""
    flagged = flagged_messages(dataset)
    texts = texts_of(dataset, flagged)
    named = {next((words for words in FLAGS if words in texts[own.id]), texts[own.id]): own.state for own in flagged}
    return {words: state for words, state in named.items() if state != "pending"}


def cursor_row(pilot):
    return next(line for line in screen_text(pilot.app).splitlines() if "›" in line)


def test_one_key_for_a_burst_the_rest_a_topic_and_a_person_and_each_is_undone(ada):
    async def script(pilot):
        assert "6 messages on sensitive topics are withheld" in screen_text(pilot.app)
        await press(pilot, "space")
        assert "I take insulin" in cursor_row(pilot)
        await press(pilot, "w", "K")
        assert decided(ada) == {"I take": "redact", "helping": "redact", "traffic": "keep"}
        assert not load_decisions(ada).topics.rules
        await press(pilot, "left", "left", "d")
        assert decided(ada) == {"I take": "redact", "helping": "redact", "traffic": "drop", "knee": "drop"}
        assert not any("knee" in text for text in visible(ada))
        await press(pilot, "u", "g", "home", "k")
        assert load_decisions(ada).topics.rules == {"* of persona": "keep"}
        assert decided(ada) == {"I take": "redact", "helping": "redact"} | dict.fromkeys(
            ["traffic", "Ines", "owe"], "keep"
        )
        assert "1 of 6 sensitive messages pending" in screen_text(pilot.app)
        await press(pilot, "A", "y")
        assert "All decided" in screen_text(pilot.app)

        decide(ada, by_hand(ada, message_id(ada, "Lunch")))
        await pilot.press("u", "u", "u", "u")
        await press(pilot, "u")
        assert "nothing to undo" in notices(pilot.app)[-1]

    drive(script, ada)
    assert decided(ada) == {"Lunch is on me.": "redact"}
    assert len(visible(ada)) == len(CHAT)


def test_what_is_withheld_is_marked_and_a_key_leads_to_its_review(ada):
    claim = next(claim for claim in api.load().claims() if claim["withheld"] and "Ines" in claim["text"])

    async def script(pilot):
        await pilot.app.action_show("wiki", claim["page"])
        await settled(pilot)
        pilot.app.screen.query_one(Reader).go_to(Place(claim["line"]))
        assert "■\N{NO-BREAK SPACE}withheld" in screen_text(pilot.app)
        await press(pilot, "f4")
        assert "My sister Ines" in cursor_row(pilot)

        await press(pilot, "enter", "home", "w", "end", "f4")
        assert "I owe the bank" in cursor_row(pilot)

        await pilot.app.action_show("graph", "Ines")
        await settled(pilot)
        assert "Withheld until you decide: told in confidence" in screen_text(pilot.app)

        await press(pilot, "slash")
        await enter_text(pilot, '"Lunch"')
        await press(pilot, "ctrl+t")
        assert "Withheld by you" in screen_text(pilot.app)
        await press(pilot, "ctrl+g")
        assert "Withheld by you" in screen_text(pilot.app)

    drive(script, ada)
    assert decided(ada) == {"Lunch is on me.": "redact", "How was the clinic?": "redact"}


def test_no_flag_is_no_comfort(home):
    likeness("init", "--slug", "ada", "--name", "Ada")
    ingest(whatsapp(home / "chat.txt", ["Ben: Shall we meet on Friday?", "Ada: Yes, at noon."]), read=False)

    async def script(pilot):
        await press(pilot, "f4")
        assert "2 messages have not been checked" in screen_text(pilot.app)
        await press(pilot, "c")
        assert all(words in screen_text(pilot.app) for words in ("Looked for: health", "Not looked for", "misses"))

    assert "2 messages have not been checked" in likeness("pii", "list").err
    drive(script, open_dataset("ada"))
    assert all(words in likeness("pii", "topics").out for words in ("Looked for: health", "Not looked for", "misses"))


def test_consent_names_the_topics_and_holds_them_back(ada, monkeypatch):
    async def script(pilot):
        await press(pilot, "b")
        assert "6 sensitive messages" in screen_text(pilot.app)
        await press(pilot, "h", "enter", "enter")

    with ModelServer() as server:
        server.use(monkeypatch, CLOUD, model_size="large")
        refused = likeness("wiki", "build", code=1).err
        assert "health and medication 4" in refused
        assert "--hold-back" in refused
        assert not server.requests
        drive(script, ada)
        assert (
            "sensitive"
            not in likeness(
                "ask", "Is she on insulin, and where does she work?", "-y", "--hold-back", "--no-rerank"
            ).err
        )
        assert "bookbinder" in server.sent
        assert "twice a day" not in server.sent
        assert "money and debt 1" in likeness("ask", "What does she owe the bank?", "-y", "--no-rerank").err
        assert "nine thousand" in server.sent


def test_a_script_lists_and_decides_and_the_decision_holds_for_later_imports(ada, home):
    listed = likeness("pii", "topics", "--json").json
    first = listed["messages"][0]
    assert (first["timestamp"][:16], first["topic"], first["state"]) == ("2024-03-14T08:01", "health", "pending")
    assert listed == api.load().topics()
    assert "Health and medication (health), from Ben: 2 messages, 2 pending" in likeness("pii", "topics").out
    assert likeness("stats", "--json").json["next_step"]["advice"] == "Review 6 sensitive messages."

    likeness("pii", "decide", "withhold", "--burst", first["id"][:8])
    likeness("pii", "decide", "drop", "--topic", "health", "--person", "Ben")
    assert likeness("pii", "decide", "keep", "--topic", "money", "--json").json["pending_topics"] == 2
    assert api.load().decide_topics("keep", messages=message_id(ada, "traffic"))["pending_topics"] == 1
    assert decided(ada) == {"I take": "redact", "helping": "redact", "knee": "drop", "owe": "keep", "traffic": "keep"}

    ingest(whatsapp(home / "later.txt", ["Ada: My salary was cut."], start="2024-06-14T08:00:00"), read=False)
    judge(ada, money="salary")
    assert [row["state"] for row in api.load().topics(topic="money")["messages"]] == ["keep", "keep"]


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["keep", "--topic", "weather"], 1, "Choose from health"),
        (["keep", "--person", "Nobody"], 1, "Nobody of that name"),
        (["keep", "--burst", "zzzz"], 1, "No flagged message"),
        (["drop", "--unjudged"], 2, "It goes with keep"),
    ],
)
def test_a_decision_on_nothing_is_refused(ada, arguments, code, words):
    assert words in likeness("pii", "decide", *arguments, code=code).err
    assert not decided(ada)


def test_a_decision_says_what_changed_what_stays_and_what_has_left_already(ada, home):
    done = likeness("pii", "decide", "withhold", "--person", "Ben").out
    assert "2 sensitive messages now withheld. 4 messages on sensitive topics are withheld until" in done
    listed = likeness("pii", "topics", "--state", "withhold").out
    assert all(words in listed for words in ("  withheld  Ben: My knee", "about Ben or someone else"))
    assert "2 messages stay withheld" in likeness("pii", "decide", "keep", "--topic", "all").err
    likeness("export", "--output", home / "copy")
    undone = likeness("pii", "decide", "pending", "--topic", "all").err
    assert all(words in undone for words in ("holds hidden text", str(home / "copy")))


def test_an_import_says_what_a_standing_keep_let_through(ada, home, monkeypatch):
    def embed(dataset, *_):
        judge(dataset, money="salary")
        yield from ()
        return SimpleNamespace(warning="")

    def work_off(dataset, *_):
        yield from embed(dataset)
        return 0, ""

    async def script(pilot):
        REAL_EMBED(Upkeep(pilot.app))
        await settled(pilot)
        assert any("1 newly flagged sensitive message may leave" in notice for notice in notices(pilot.app))

    monkeypatch.setattr("likeness.core.usecases.embed.embed_messages", embed)
    monkeypatch.setattr("likeness.core.usecases.embed.work_off_backlog", work_off)
    likeness("pii", "decide", "keep", "--topic", "money")
    later = whatsapp(home / "later.txt", ["Ada: My salary was cut."], start="2024-06-14T08:00:00")
    assert "1 newly flagged sensitive message may leave" in likeness("ingest", "--source", later).err
    ingest(whatsapp(home / "last.txt", ["Ada: My salary is late."], start="2024-07-14T08:00:00"), read=False)
    drive(script, ada)


def test_a_kit_from_a_file_names_a_review_that_works_without_a_dataset(home):
    chat = whatsapp(home / "ben.txt", [*CHAT, "Ada: I was diagnosed with diabetes last week, and I am on insulin."])
    said = likeness("generate", chat, "--output", home / "kit", "--persona-name", "Ada").err
    assert "To review them, make a dataset" in said


def test_commands_mark_what_is_withheld(ada):
    assert "Withheld until you decide: money and debt" in likeness("search", '"owe"').out
    assert [hit["withheld"] for hit in likeness("search", '"bookbinder"', "--json").json["results"]] == [False]
    assert "Withheld until you decide: told in confidence" in likeness("kg", "--entity", "Ines").out
    assert "withheld as sensitive" in likeness("wiki", "claims").out
    page = next(claim["page"] for claim in api.load().claims() if claim["withheld"])
    assert "<!-- withheld -->" in likeness("wiki", "show", page).out


@at_both_sizes
def test_looks(ada, snapshot, size):
    async def script(pilot):
        with Album(snapshot) as album:
            await album.take(pilot, "burst", "f4", "w")
            await album.take(pilot, "person", "g", "home")
            await album.take(pilot, "conversation", "n", "enter")

    drive(script, ada, size)
