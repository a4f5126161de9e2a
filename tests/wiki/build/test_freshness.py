from likeness.core.privacy.catalog import Catalog
from likeness.core.wiki.build.freshness import is_behind
from support.command import likeness
from support.datasets import add_source, chat, make_dataset
from support.model_server import CLOUD


def behind(dataset):
    with Catalog(dataset) as catalog:
        return is_behind(catalog)


def test_the_wiki_is_behind_after_an_import_or_an_undo_and_follows_a_correction_at_once():
    dataset = make_dataset()
    assert not behind(dataset)
    add_source(dataset, chat("Ada: My sister Mia is a vet in York"))
    for change in ((), ("wiki", "undo")):
        if change:
            likeness(*change)
        assert behind(dataset)
        likeness("wiki", "build")
        assert not behind(dataset)
    likeness("kg", "rename", "Mia", "Mia Quill")
    assert not behind(dataset)
    assert "Mia Quill" in (dataset.wiki / "relationships.md").read_text(encoding="utf-8")


def test_the_wiki_is_behind_after_a_correction_that_it_could_not_follow():
    dataset = make_dataset(chat("Ada: My sister Mia is a vet in York"))
    likeness("wiki", "build")
    likeness("wiki", "undo")
    likeness("kg", "rename", "Mia", "Mia Quill")
    assert behind(dataset)


def test_a_build_that_changes_no_page_catches_up_and_leaves_nothing_to_undo():
    dataset = make_dataset(chat("Ada: I grew up on a sheep farm near Kendal", "Ben: oh"))
    likeness("wiki", "build")
    add_source(dataset, chat("Ben: ok", conversation="other"), "later")
    assert likeness("stats", "--json").json["next_step"]["name"] == "build"
    assert likeness("wiki", "build", "--json").json["revision"] is None
    assert likeness("stats", "--json").json["next_step"]["name"] == "export"
    likeness("wiki", "undo")
    assert behind(dataset)


def test_an_import_with_a_build_gives_one_json_document_even_if_the_build_is_refused(tmp_path, server, monkeypatch):
    make_dataset()
    source = tmp_path / "diary.txt"
    source.write_text("I grew up on a sheep farm near Kendal with two brothers.", encoding="utf-8")
    assert likeness("ingest", "--source", source, "--no-embed", "--build", "--json").json["wiki"]["added"] > 0
    source.write_text("I love swimming in cold lakes before breakfast.", encoding="utf-8")
    server.use(monkeypatch, CLOUD)
    refused = likeness("ingest", "--source", source, "--no-embed", "--build", "--json", code=1)
    assert (refused.json["wiki"], "--yes" in refused.err) == (None, True)
