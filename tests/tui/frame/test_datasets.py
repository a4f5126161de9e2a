from likeness.core.base.library import create_dataset, list_datasets
from likeness.core.graph.upkeep import counts
from likeness.core.privacy.catalog import Catalog
from likeness.core.research.known import known_wikis, unlist_wiki
from likeness.core.research.scaffold import new_wiki
from support.app import SMALL, drive, enter_text, notices, press, screen_text
from support.command import likeness
from support.datasets import chat, make_dataset
from support.journeys import LIFE, visible


def test_a_refused_slug_comes_back_to_be_mended():
    async def script(pilot):
        await press(pilot, "n", "enter", "enter")
        assert "cannot stay empty" in screen_text(pilot.app)
        await enter_text(pilot, "Sam Lee", "../x")
        assert "cannot be a slug" in notices(pilot.app)[-1]
        assert list_datasets() == []
        await press(pilot, "down", "backspace", "enter")
        assert "Nothing to import yet" in screen_text(pilot.app)

    drive(script)
    assert [dataset.slug for dataset in list_datasets()] == ["sam-lee"]


def test_switch_rename_and_delete_down_to_the_last(ada):
    bo = create_dataset("bo", "Bo")

    async def script(pilot):
        await press(pilot, "down", "enter", "r")
        await enter_text(pilot, "Bo Peep")
        assert pilot.app.dataset == bo
        assert "Bo Peep" in screen_text(pilot.app).splitlines()[0]
        await press(pilot, "d", "enter")
        assert bo.path.exists(), "Enter alone is a no"
        await press(pilot, "d", "y")
        assert (pilot.app.dataset, bo.path.exists()) == (ada, False)
        await press(pilot, "d", "y", "n")
        assert "New dataset" in screen_text(pilot.app)

    drive(script, ada)
    assert not ada.path.exists()


def test_the_next_step_is_taken_with_one_key(ada):
    async def script(pilot):
        assert "Decide on 4 private details" in screen_text(pilot.app)
        boxes = [pilot.app.screen.query_one(name).region for name in ("#months", "SourceTable")]
        assert boxes[0].width == boxes[1].width
        await press(pilot, "space", "r", "r", "r", "1")
        assert "Update the wiki." in screen_text(pilot.app)

    drive(script, ada, SMALL)


def test_the_figures_follow_what_is_read_in_the_background():
    dataset = make_dataset(chat(*LIFE))
    assert counts(dataset) == (0, 0)

    async def script(pilot):
        entities, relations = counts(dataset)
        assert relations > 1
        assert f"{entities} names, {relations} relations" in screen_text(pilot.app)

    drive(script, dataset)


def test_browse_correct_and_remove_a_source(ada):
    async def script(pilot):
        await press(pilot, "tab", "down", "enter")
        assert "Write to [EMAIL], or ring me on [PHONE]" in screen_text(pilot.app)
        await press(pilot, "escape", "p", "space", "down", "space", "enter")
        with Catalog(ada) as catalog:
            assert [speaker.name for speaker in catalog.speakers("proofs") if speaker.is_persona] == ["Ben"]
        await press(pilot, "d")
        assert "3 messages" in screen_text(pilot.app)
        await press(pilot, "y", "enter")
        assert "12 in 1 source" in screen_text(pilot.app)

    drive(script, ada)
    assert not any("proofs" in text for text in visible(ada))


def test_a_dataset_that_cannot_be_opened_says_why_and_hides_no_other(ada):
    create_dataset("aa", "Broken").manifest_path.write_text("{")

    async def script(pilot):
        assert "dataset.json" in notices(pilot.app)[-1]
        assert "The dataset aa is damaged" in screen_text(pilot.app)
        await press(pilot, "escape")
        assert "cannot be opened" in screen_text(pilot.app)
        await press(pilot, "down", "enter")
        assert "15 in 2 sources" in screen_text(pilot.app)

    drive(script)


def test_a_damaged_dataset_stays_closed_until_the_user_has_it_repaired(ada):
    likeness("pii", "decide", "drop", "--kind", "phone", "--yes")
    (ada.review / "decisions.json").unlink()

    async def script(pilot):
        assert "review/decisions.json" in screen_text(pilot.app)
        await press(pilot, "enter")
        assert pilot.app.dataset is None, "Enter alone is a no"
        await press(pilot, "enter", "y")
        assert pilot.app.dataset == ada
        assert "15 in 2 sources" in screen_text(pilot.app)

    drive(script, ada)
    assert not any("ring me" in text for text in visible(ada))


def test_damage_while_the_app_is_open_stops_an_export(ada):
    async def script(pilot):
        (ada.review / "key").unlink()
        await press(pilot, "x", "y")
        assert "review/key" in notices(pilot.app)[-1]

    drive(script, ada)
    assert ada.manifest().export_history == []


def test_a_research_wiki_is_started_listed_and_reopened(home):
    async def start(pilot):
        await press(pilot, "w")
        await enter_text(pilot, "Light houses", "")
        assert pilot.app.research == home / "wiki" / "light-houses"
        await press(pilot, "1")
        assert "● light-houses" in screen_text(pilot.app)

    async def again(pilot):
        assert "This is a research wiki" in screen_text(pilot.app)

    drive(start)
    drive(again)


def test_a_wiki_from_elsewhere_is_opened_and_unlisted_with_its_files_kept(home, monkeypatch):
    base = new_wiki(home / "tides", "Tides").base
    unlist_wiki(base)
    monkeypatch.chdir(home)

    async def script(pilot):
        await press(pilot, "o", "enter")
        assert "is not a wiki" in notices(pilot.app)[-1]
        await press(pilot, "o")
        await enter_text(pilot, "tid", "")
        assert pilot.app.research == base
        await press(pilot, "1", "d", "y")
        assert "No datasets yet" in screen_text(pilot.app)

    drive(script)
    assert known_wikis() == []
    assert (base / "SCHEMA.md").exists()
