"""What the user wrote is never lost to a `forget` unannounced, and never outlives it when it is about the forgotten."""

from likeness.core.export.history import read_pairs
from likeness.core.export.upkeep import withdraw
from likeness.core.privacy.catalog import Catalog
from likeness.core.wiki.drafts import keep_draft
from likeness.core.wiki.history import editing
from likeness.core.wiki.moving import move_page
from likeness.core.wiki.wiki import persona_wiki
from support.command import likeness
from support.datasets import chat, make_dataset
from support.exports import LIFE, export
from support.journeys import files_holding
from support.wikis import write_files

TALK = [*LIFE, "Cleo Marsh: hello there", "Ben: what about supper?", "Ada: Soup and a walk, as on most days"]


def pair_with(dataset, words):
    return next(pair for pair in read_pairs(dataset) if pair.kind == "reply" and words in pair.question + pair.answer)


def test_pages_about_a_person_are_listed_and_go_with_their_past():
    dataset = make_dataset(chat(*TALK))
    export(dataset)
    with Catalog(dataset) as catalog:
        wiki = persona_wiki(catalog)
        for name, text in [("notes", "# Notes\n\n- Owes me a kayak\n"), ("old", "# Cleo Marsh\n\n- Hates quinces\n")]:
            with editing(wiki, "create") as edit:
                edit.write(name, text)
        with editing(wiki, "edit") as edit:
            move_page(edit, "notes", "cleo")
            edit.remove("old")
        keep_draft(wiki, "cleo", "# Notes\n\n- Plays the bassoon\n")
    pages = {
        "gifts.md": "# Ideas for Cleo\n\nA theremin.\n",
        "cleo.jpg": "",
        "friend.md": "---\naliases: [Cleo]\n---\nA luthier.\n",
    }
    write_files(dataset.wiki, pages | {"plans.md": "# Plans\n\n- Ask [[cleo]] about punts\n- See [[gifts|the list]]\n"})
    shown = likeness("forget", "--person", "Cleo", "--dry-run").out
    assert "3 pages of your own about it, to delete with their earlier versions:\n  cleo\n  friend\n  gifts\n" in shown
    assert "cleo.jpg" in shown
    assert likeness("forget", "--person", "Cleo", "--yes", "--json").json["left_in"] == []
    for word in ("kayak", "quinces", "bassoon", "theremin", "luthier"):
        assert files_holding(dataset.path, word) == []
    assert not list(dataset.wiki.rglob("removed*.md"))
    assert (dataset.wiki / "plans.md").read_text("utf-8").endswith("- Ask [REMOVED] about punts\n- See the list\n")
    likeness("doctor")


def test_a_page_that_only_has_a_forgotten_or_masked_text_in_its_name_stays():
    dataset = make_dataset(chat(*TALK))
    write_files(
        dataset.wiki, {"soup.md": "# Soup\n\nLeeks.\n", "soup-and-bread.md": "Rye.\n", "greyhound.md": "Rosin.\n"}
    )
    shown = (
        likeness("forget", "--text", "soup", "--yes").err + likeness("pii", "rule", "--word", "greyhound", "--yes").err
    )
    assert ("to delete with its earlier versions:\n  soup\n" in shown, "soup-and-bread.md" in shown) == (True, True)
    assert ("greyhound.md" in shown, files_holding(dataset.path, "Leeks")) == (True, [])
    assert all(files_holding(dataset.wiki, word) for word in ("Rye", "Rosin"))


def test_a_reworded_pair_stays_unless_the_preview_said_that_it_goes():
    dataset = make_dataset(chat(*TALK))
    export(dataset, format="openai", eval_share=0)
    answers = {"supper": "Broth, mostly", "Any news": "A hound, from Cleo", "Persuasion": "Something by Austen"}
    for words, answer in answers.items():
        likeness("export", "edit", pair_with(dataset, words).id, "--answer", answer)
    shown = likeness("forget", "--person", "Cleo", "--yes").err
    assert ("Broth, mostly" in shown, "A hound, from Cleo" in shown, "Austen" in shown) == (True, True, False)
    assert "to delete with the message" in likeness("forget", "--text", "Persuasion", "--yes").err
    likeness("pii", "rule", "--word", "walk", "--yes")
    export(dataset, format="openai", eval_share=0)
    assert {pair.answer for pair in read_pairs(dataset) if pair.answer_by == "user"} == {
        "Broth, mostly",
        "A hound, from [REMOVED]",
    }
    assert files_holding(dataset.path, "Austen") == []
    likeness("forget", "--text", "mostly", "--remove-my-lines", "--yes")
    assert files_holding(dataset.path, "Broth") == []


def test_an_answer_in_other_words_follows_its_pair_after_the_export_is_withdrawn(monkeypatch):
    dataset = make_dataset(chat(*TALK))
    export(dataset)
    pair = next(pair for pair in read_pairs(dataset) if pair.kind == "fact" and "Persuasion" in pair.answer)
    likeness("export", "edit", pair.id, "--answer", "Anything by Austen")
    withdraw(dataset, ["v1"], "it held something that was forgotten")
    # As a new reading does, which words each fact anew.
    monkeypatch.setattr("likeness.core.export.fact_pairs.pair_id", lambda own, *parts: own.keyed_hash(*parts)[:16])
    export(dataset)
    assert "Anything by Austen" in [pair.answer for pair in read_pairs(dataset)]
