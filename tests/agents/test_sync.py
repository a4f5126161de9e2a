import json
import time

import pytest

from likeness.core.base.library import open_dataset
from likeness.core.base.progress import finish
from likeness.core.privacy.catalog import Catalog
from likeness.core.usecases.transcripts import SyncOptions, survey
from likeness.core.usecases.transcripts_filing import file_transcripts
from support.agents import claude_session, left_at
from support.app import drive, notices, press, screen_text, settled
from support.command import likeness
from support.journeys import files_holding, truth, visible
from support.reading import database
from support.wikis import research_wiki, snapshot

TIDES = ("Why does the tide table drift by an hour?", "The parser ignores daylight saving time in the tide table.")
MORE = ("Then store every tide in UTC.", "The tide table now holds UTC throughout.")
BOATS = ("How many boats fit in the harbour?", "The harbour has room for forty boats.")
KEY = "ghp_" + "a1B2c3D4e5F6" * 3


@pytest.fixture
def ada():
    likeness("init", "--slug", "ada", "--name", "Ada")
    return open_dataset("ada")


@pytest.fixture
def coast(tmp_path):
    return research_wiki(tmp_path).base


def sync(*options):
    result = likeness("sync", "--yes", "--no-embed", "--json", *options).json
    return {status: count for status, count in result["counts"].items() if count}, result["filed"]


def raw_files(base):
    return {path.name: path.read_text(encoding="utf-8") for path in (base / "raw/transcripts").glob("*.md")}


def test_it_shows_what_it_found_and_asks(ada, home):
    assert "Found no transcripts" in likeness("sync").out
    claude_session(home, "tides", *TIDES)
    claude_session(home, "boats", *BOATS, minutes_ago=5)
    before = truth(home)
    shown = likeness("sync", "--dry-run").out
    assert TIDES[0] in shown
    assert "Found 2 transcripts: 1 new, 1 live." in shown
    assert "--yes" in likeness("sync", code=1).err
    assert truth(home) == before


def test_a_dataset_gets_each_turn_once_and_only_the_prompts_as_the_personas(ada, home):
    claude_session(home, "tides", *TIDES)
    claude_session(home, "boats", *BOATS, minutes_ago=5)
    theirs = snapshot(home / ".claude")
    counts, filed = sync()
    assert (counts, filed["turns"], filed["sources"]) == ({"new": 1, "live": 1}, 2, ["claude-code"])
    assert snapshot(home / ".claude") == theirs
    assert sync()[0] == {"live": 1, "unchanged": 1}
    claude_session(home, "tides", *TIDES, *MORE)
    assert sync("--live-minutes", 1)[0] == {"new": 1, "grown": 1}
    assert sync("--again", "--live-minutes", 1)[1]["turns"] == 0
    assert sorted(visible(ada)) == sorted([*TIDES, *MORE, *BOATS])
    with Catalog(ada) as catalog:
        assert {message.content for message in catalog.messages(role="assistant")} == {TIDES[0], MORE[0], BOATS[0]}
    likeness("doctor")


def test_an_unchanged_file_is_not_read_again(ada, home, monkeypatch):
    claude_session(home, "tides", *TIDES)
    left_at(home / ".claude/projects/-work-boats/memory/MEMORY.md", b"Written by the agent.")
    sync()
    monkeypatch.delattr("likeness.core.usecases.transcripts.read_export")
    assert sync()[0] == {"unchanged": 1}


def test_a_research_wiki_gets_a_raw_file_and_a_summary_and_later_turns_get_their_own(coast, home):
    claude_session(home, "tides", *TIDES, title="Tide table")
    assert sync("--wiki", coast)[1]["sources"] == ["raw/transcripts/tide-table.md"]
    first = raw_files(coast)["tide-table.md"]
    assert f"## Me, 2024-03-14 12:00\n\n{TIDES[0]}" in first
    assert "tide-table-summary" in (coast / "index.md").read_text(encoding="utf-8")
    claude_session(home, "tides", *TIDES, title="Tide table", minutes_ago=90)
    assert sync("--wiki", coast)[0] == {"unchanged": 1}
    claude_session(home, "tides", *TIDES, *MORE, title="Tide table")
    sync("--wiki", coast)
    stored = raw_files(coast)
    assert stored.pop("tide-table.md") == first
    assert [(MORE[0] in text, TIDES[0] in text) for text in stored.values()] == [(True, False)]
    likeness("lint", "--wiki", coast)


def test_secrets_reach_no_listing_and_no_byte_of_a_wiki(ada, coast, home):
    turns = ("Log in with Tr0ub4dor-77x now", "What is the PIN?", "481516", "Done.", "The password is Tr0ub4dor-77x")
    claude_session(home, "keys", *turns, f"I pushed with {KEY}.")
    listed = likeness("sync", "--wiki", coast, "--yes").out + likeness("sync", "--yes", "--no-embed").out
    assert "[SECRET]" in "".join(raw_files(coast).values())
    for secret in (KEY, "Tr0ub4dor", "481516"):
        assert secret not in listed + "".join(visible(ada))
        assert files_holding(coast, secret) == files_holding(ada.path, secret, but="sources/") == []


def test_a_busy_database_gives_up_its_finished_conversations(ada, home):
    chats = {"old": (1_710_417_600, TIDES[0]), "now": (time.time(), BOATS[0])}
    stored = database(
        session=[{"id": name, "title": name, "parent_id": None} for name in chats],
        message=[
            {
                "id": name,
                "session_id": name,
                "time_created": 0,
                "data": json.dumps({"role": "user", "time": {"created": int(when * 1000)}}),
            }
            for name, (when, _) in chats.items()
        ],
        part=[
            {"id": name, "message_id": name, "data": json.dumps({"type": "text", "text": text})}
            for name, (_, text) in chats.items()
        ],
    )
    left_at(home / ".local/share/opencode/opencode.db", stored, minutes_ago=0)
    assert sync()[0] == {"new": 1, "live": 1}
    assert sync()[0] == {"live": 1, "unchanged": 1}
    assert visible(ada) == [TIDES[0]]


def test_what_is_left_out_or_damaged_does_not_hold_the_rest_back(ada, home):
    claude_session(home, "tides", *TIDES)
    claude_session(home, "boats", *BOATS, project="-work-client")
    left_at(home / ".gemini/tmp/p/chats/session.json", b'{"sessionId": "s", "projectHash": "h", "messages": [{')
    assert sync("--agent", "codex")[0] == sync("--since", "2025")[0] == {}
    for _ in range(2):
        assert "gemini-cli: " in likeness("sync", "--yes", "--no-embed", "--leave-out", "work-client").err
    assert visible(ada) == list(TIDES)
    assert sync()[0] == {"new": 1, "unchanged": 1}


def test_a_stopped_sync_goes_on_where_it_was(coast, home):
    claude_session(home, "tides", *TIDES)
    claude_session(home, "boats", *BOATS)

    def stop(step):
        if step.stage == "Filing" and step.done:
            raise InterruptedError

    with finish(survey(coast, SyncOptions())) as found, pytest.raises(InterruptedError):
        finish(file_transcripts(found), stop)
    assert sync("--wiki", coast)[0] == {"new": 1, "unchanged": 1}
    assert len(raw_files(coast)) == 2


def test_the_app_files_what_is_ticked(ada, home):
    claude_session(home, "tides", *TIDES, minutes_ago=500)
    claude_session(home, "boats", *BOATS, title="[bold]Boats")

    async def script(pilot):
        await pilot.app.run_action("open('sync')")
        await settled(pilot)
        assert "claude-code: [bold]Boats" in screen_text(pilot.app)
        await press(pilot, "space", "enter")
        assert "Filed 2 turns of 1 transcript." in notices(pilot.app)

    drive(script, ada)
    assert visible(ada) == list(TIDES)
    assert sync()[0] == {"new": 1, "unchanged": 1}
