"""The folder that a site goes to, from the command line and from the app."""

import pytest

from likeness.core.base.errors import BadInput
from likeness.core.base.progress import finish
from likeness.core.site.contents import SiteOptions
from likeness.core.site.publishing import publish
from likeness.core.wiki.research_wiki import open_wiki
from likeness.tui.shell import Chosen
from support.app import SMALL, drive, press, screen_text, settled, type_in
from support.command import likeness
from support.datasets import make_dataset
from support.sites import PIXEL, published, record_of, wiki_with
from support.wikis import snapshot, wiki_of, write_files


@pytest.fixture
def wiki(tmp_path):
    return wiki_with(
        tmp_path, {"concepts/a.md": "# A\n\n![[dot.png]]\n", "concepts/b.md": "# B\n", "raw/dot.png": PIXEL}
    )


def refused(wiki, output, *options):
    return likeness("site", "--wiki", wiki, "--output", output, *options, code=1).err


def until_writing(work):
    return next(step for step in work if step.stage == "Writing the site" and step.done > 3)


def test_an_earlier_site_is_replaced(wiki):
    first = snapshot(published(wiki))
    assert snapshot(published(wiki)) == first
    (wiki / "concepts/b.md").unlink()
    assert [path.name for path in published(wiki).glob("pages/concepts/*.html")] == ["a.html"]


@pytest.mark.parametrize("stranger", ["CNAME", "pages/mine.html", ".git/HEAD"])
def test_a_folder_with_anything_else_is_refused_untouched(wiki, stranger):
    site = write_files(published(wiki), {stranger: "mine"})
    before = snapshot(site)
    assert stranger.removesuffix("/HEAD") in refused(wiki, site)
    assert snapshot(site) == before


def test_other_places_and_options_that_cannot_be_used(wiki, tmp_path, home):
    write_files(tmp_path, {"app/manifest.json": '{"files": {}}', "file": ""})
    assert "manifest.json" in refused(wiki, tmp_path / "app")
    assert "is a file" in refused(wiki, tmp_path / "file")
    assert "wiki's own files" in refused(wiki, wiki / "site")
    assert "among the datasets" in refused(wiki, home / "knowledge/site")
    assert "address" in refused(wiki, tmp_path / "out", "--base-url", "javascript:alert(1)")
    assert "no page" in refused(wiki_with(tmp_path / "empty", {}), tmp_path / "out")
    assert not (tmp_path / "out").exists()
    assert "--output" in likeness("site", code=2).err


def test_a_cancelled_build_leaves_the_earlier_site_and_keeps_a_second_one_out(wiki, tmp_path):
    site = published(wiki)
    before, work = snapshot(site), publish(open_wiki(wiki), site, SiteOptions(title="Another"))
    until_writing(work)
    assert "already" in refused(wiki, site)
    work.close()
    assert snapshot(site) == before
    assert sorted(path.name for path in tmp_path.iterdir()) == ["notes", "out"]


def test_a_file_put_there_during_the_build_is_not_lost(wiki, tmp_path):
    work = publish(open_wiki(wiki), tmp_path / "out", SiteOptions())
    until_writing(work)
    write_files(tmp_path, {"out/mine.txt": "mine"})
    with pytest.raises(BadInput, match=r"mine\.txt"):
        finish(work)
    assert snapshot(tmp_path / "out") == {"mine.txt": b"mine"}


def test_images_are_copied_only_when_asked_for(wiki, tmp_path):
    assert "Left out 1 image" in likeness("site", "--wiki", wiki, "--output", tmp_path / "out").err
    assert snapshot(published(wiki, "--images") / "images") == {"dot.png": PIXEL}


@pytest.mark.parametrize("is_research", [False, True])
def test_from_the_app(wiki, home, is_research):
    dataset, opened = make_dataset(), []
    with wiki_of(dataset) as own:
        own.scaffold()

    async def script(pilot):
        pilot.app.open_url = opened.append
        if is_research:
            pilot.app.post_message(Chosen(wiki))
            await settled(pilot)
        await pilot.app.run_action("open('site')")
        await settled(pilot)
        await press(pilot, "tab")
        await type_in(pilot, "Ours")
        await press(pilot, "enter")
        assert f"Published {2 if is_research else 7} pages" in screen_text(pilot.app)
        await press(pilot, "enter")

    drive(script, dataset, SMALL)
    site = home / ("notes-site" if is_research else "ada-site")
    assert record_of(site, "index")["title"] == "Ours"
    assert opened == [(site / "index.html").as_uri()]
