"""The Exports pane. Its snapshots stand on versions that no exporter had a hand in."""

import json
from dataclasses import replace

import pytest

from likeness.core.base.dataset import ExportRecord
from likeness.core.base.files import write_json
from likeness.core.export import history
from likeness.core.export.curation import Curation
from likeness.core.export.exporter import ExportReport
from likeness.core.export.mix import Mix
from likeness.core.export.options import ExportOptions
from likeness.core.export.pairs import Pair
from likeness.core.privacy.catalog import Catalog
from likeness.tui.dialogs.conversation import Conversation
from likeness.tui.exports.making import Exported
from likeness.tui.exports.options import OptionsDialog
from likeness.tui.shell import Chosen
from support.album import Album, at_both_sizes
from support.app import LARGE, SMALL, notices, press, screen_text, settled
from support.datasets import chat, make_dataset
from support.exports import CARD, LIFE, everything_in, export
from support.wiki_pane import HOSTILE, HOSTILE_SHOWN, MESSAGES, answer, in_pane, is_tidy, steady_dataset
from support.wikis import write_files

PAIRS = [
    Pair(id="1", kind="limit", question="What is your PIN?", answer="I keep that to myself.", answer_by="rule"),
    Pair(id="2", kind="fact", question="Where did you grow up?", answer="In Whitby, above my mother's bakery."),
    Pair(id="3", kind="fact", question="Do you swim?", answer="Every morning, even in January.", split="eval"),
    Pair(
        id="4", kind="reply", question="What is new with you?", answer="I start at Harbour Maps.", question_by="person"
    ),
]


def in_exports(script, dataset, size=LARGE):
    return in_pane(script, dataset, size=size, pane="exports")


def with_versions(*versions):
    """Each is a list of pairs, or None for one that was withdrawn. The last is current."""
    dataset = steady_dataset(MESSAGES)
    manifest = dataset.manifest()
    with Catalog(dataset) as catalog:
        state = history.dataset_state(catalog)
    for number, pairs in enumerate(versions, 1):
        files = {
            "profile.md": "# Ada Quill\n\nDraws sea charts.\n" + "Swims in winter.\n" * (number == len(versions)),
            "provenance.jsonl": "".join(json.dumps(pair.as_record()) + "\n" for pair in pairs or ()),
        }
        write_files(dataset.exports / f"v{number}", files if pairs else {})
        record = ExportRecord(
            version=f"v{number}",
            exported_at=f"2025-03-0{number}T09:30:00",
            export_hash=f"sha256:{number}fa9c2d1",
            source_snapshot={f"chat-{n}.jsonl": "" for n in range(number)},
            conversation_count=2 * len(pairs or ()),
            withdrawn=None if pairs else "it held text that was forgotten",
            dataset_state=state if number == len(versions) else "",
        )
        manifest.export_history.append(record)
    write_json(dataset.manifest_path, manifest)
    return dataset


async def set_options(pilot, **typed):
    for name, text in typed.items():
        pilot.app.screen.query_one(f"#{name}").value = text
    await press(pilot, "enter")


@pytest.fixture
def ada():
    return make_dataset(chat(*LIFE))


def test_one_key_exports_and_curation_holds_for_the_next_version(ada, tmp_path):
    async def go_to(pilot, words):
        await press(pilot, "g")
        await answer(pilot, words)

    async def script(pilot):
        await press(pilot, "x")
        assert "Export in the tuning format?" in screen_text(pilot.app)
        assert "1 flag is still pending" in screen_text(pilot.app)
        assert "too few to train on" in screen_text(pilot.app)
        await go_to(pilot, "Book the trip")
        await press(pilot, "s")
        assert "✗ Book the trip" in screen_text(pilot.app)
        assert "You have left out 1." in screen_text(pilot.app)
        await go_to(pilot, "Book the trip")
        await press(pilot, "u")
        assert "You have left out" not in screen_text(pilot.app)
        await press(pilot, "enter", "y")
        await answer(pilot, str(tmp_path / "out"))
        await press(pilot, "c")
        assert pilot.app.clipboard.endswith("train.py")
        assert (tmp_path / "out" / "train.py").is_file()
        await press(pilot, "escape", "enter")
        assert "✓ current" in screen_text(pilot.app)
        await go_to(pilot, "Any news?")
        await press(pilot, "enter")
        assert isinstance(pilot.app.screen, Conversation)
        await press(pilot, "escape", "s")
        assert "✗ Any news?" in screen_text(pilot.app)
        assert "~ out of date" in screen_text(pilot.app)
        await go_to(pilot, "Where do you work?")
        await press(pilot, "s", "up", "u", "e", "tab")
        pilot.app.focused.text = ""
        await press(pilot, "ctrl+s")
        assert "Leave out" in notices(pilot.app)[-1]
        pilot.app.focused.text = f"All well, and their card is {CARD}"
        await press(pilot, "ctrl+s")
        assert "✎ Where do you work?" in screen_text(pilot.app)
        await press(pilot, "x", "y", "escape", "c")
        assert "- Any news? →" in screen_text(pilot.app)
        assert "+ Where do you work? → All well" in screen_text(pilot.app)

    in_exports(script, ada)
    assert len(Curation(ada).struck) == 1
    assert "Any news?" not in {pair.question for pair in history.read_pairs(ada, "v2")}
    assert CARD not in everything_in(ada.exports)


def test_other_people_are_counted_and_each_choice_is_one_key_and_remembered():
    dataset = make_dataset(chat(*LIFE, "Cleo: and the kayaks?", "Ada: Both came back dented"))

    async def first(pilot):
        await press(pilot, "x")
        assert "7 messages written by Ben (6) and Cleo (1)" in screen_text(pilot.app)
        await press(pilot, "o", "l", "down", "enter")
        assert "Cleo: 1 message by or about them" in screen_text(pilot.app)
        await press(pilot, "r")
        assert pilot.app.screen.query_one("IngestPane").display

    async def later(pilot):
        assert "made-up names · their words only as questions · without Cleo" in screen_text(pilot.app)
        await press(pilot, "x", "enter")

    in_exports(first, dataset)
    in_exports(later, dataset)
    text = everything_in(dataset.exports / "v1")
    assert ("Any news?" in text, "kayaks" in text, list(dataset.exports.glob("v1/raw/*"))) == (True, False, [])


def test_verifying_copying_and_withdrawing(ada, tmp_path):
    folder = export(ada).path
    write_files(tmp_path / "mine", {"letter.txt": "Dear Mia"})

    async def script(pilot):
        await press(pilot, "v")
        assert "v1 is whole" in notices(pilot.app)[-1]
        for name in ("mine", "copy"):
            await press(pilot, "y")
            await answer(pilot, str(tmp_path / name))
        assert [path.name for path in (tmp_path / "mine").iterdir()] == ["letter.txt"]
        assert history.verify_copy(tmp_path / "copy").faults == []
        (folder / "profile.md").write_text("Someone else")
        await press(pilot, "v")
        assert "v1 is damaged" in screen_text(pilot.app)
        await press(pilot, "escape", "w", "enter")
        assert folder.exists()
        await press(pilot, "f", "w", "y")
        assert "✗ deleted" in screen_text(pilot.app)
        pilot.app.post_message(Chosen(make_dataset(slug="bo", name="Bo")))
        await settled(pilot)
        assert "No exports yet" in screen_text(pilot.app)
        await press(pilot, "o")
        assert isinstance(pilot.app.screen, OptionsDialog)

    in_exports(script, ada)
    assert not folder.exists()


def test_options_are_checked_where_they_are_typed_and_make_a_persona_kit(ada):
    faults = {
        "is not a day": {"since": "March"},
        "later than Until": {"since": "2024-03-14", "until": "2020-01-01"},
        "no kind of evidence called l9": {"until": "", "levels": "l1, l9"},
        "no source [/oops]": {"levels": "paraphrase l1", "sources": "[/oops]"},
    }

    async def script(pilot):
        await press(pilot, "o", "left", "left")
        for said, typed in faults.items():
            await set_options(pilot, **typed)
            assert said in screen_text(pilot.app)
        await set_options(pilot, sources="chat", version="kit")
        assert "made-up names · quote, paraphrase · chat · from 2024-03-14 · kit" in screen_text(pilot.app)
        await press(pilot, "x", "y")
        assert "Exported kit" in screen_text(pilot.app)
        await press(pilot, "escape")
        assert "2024-03-14 · kit" not in screen_text(pilot.app)

    in_exports(script, ada)
    assert "Ada Quill" in (ada.exports / "kit" / "system-prompt.txt").read_text(encoding="utf-8")


def test_hostile_text_is_shown_and_never_obeyed():
    dataset = with_versions(PAIRS, [replace(PAIRS[1], question=HOSTILE, answer=HOSTILE, answer_by="[/oops]")])
    write_files(dataset.exports / "v2", {"[@click=app.quit]x.txt": HOSTILE})

    async def script(pilot):
        for keys in ("c", "escape enter e", "escape g", "escape f", "f s"):
            await press(pilot, *keys.split())
            assert HOSTILE_SHOWN[:25] in screen_text(pilot.app), keys
            assert is_tidy(pilot.app), keys

    in_exports(script, dataset, SMALL)


@at_both_sizes
def test_looks(snapshot, size):
    dataset = with_versions(None, PAIRS[:2], [PAIRS[0], replace(PAIRS[1], answer="In Whitby.")], PAIRS)
    mix = Mix(replies=130, facts=24, limits=4, held_out=17, verdict="enough")
    report = ExportReport("v5", "tuning", dataset.exports, "", "", 350, 175, 17, 0, 1, 320, 0, {}, mix=mix)

    async def script(pilot):
        await album.take(pilot, "history")
        await album.glance(pilot, "options", "o")
        await album.glance(pilot, "before", "x")
        await album.glance(pilot, "copy", "y")
        await album.glance(pilot, "withdraw", "w")
        await album.take(pilot, "compare-with", "c")
        await album.glance(pilot, "difference", "enter")
        await album.take(pilot, "files", "f")
        await album.take(pilot, "struck", "f", "s", "up")
        await album.glance(pilot, "edit", "e")
        await album.take(pilot, "withdrawn", "shift+tab", "down", "down", "down")
        await pilot.app.push_screen(Exported(dataset, ExportOptions(format="tuning"), report))
        await album.take(pilot, "exported")

    with Album(snapshot) as album:
        in_exports(script, dataset, size)
        in_exports(lambda pilot: album.take(pilot, "empty"), make_dataset(slug="bo", name="Bo"), size)
