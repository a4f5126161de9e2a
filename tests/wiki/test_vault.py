"""A plain Obsidian vault, opened as a wiki."""

import hashlib
import shutil
import unicodedata

import pytest

from likeness.core.base.errors import BadInput
from likeness.core.base.library import library_path
from likeness.core.base.progress import finish
from likeness.core.base.settings import load_settings
from likeness.core.usecases.research_wikis import known_wikis, remember_wiki, start_wiki, take_off_list
from likeness.core.usecases.wiki_search import search_vault
from likeness.core.wiki import note_search
from likeness.core.wiki.page import Page
from likeness.core.wiki.research_wiki import open_folder
from likeness.tui.shell import Chosen
from support.app import drive, press, screen_text, settled
from support.command import likeness
from support.model_server import OPENAI, ModelServer
from support.wiki_pane import answer, pane, point_at, show
from support.wikis import write_files

SECRET = "plum" + "Tree-4471"
HOME = """\
---
aliases: [Start]
---
See [[sourDOUGH#^ratio|the ratio]], [the café](People/Caf%C3%A9%20Ost.md#Best%20buns) and [[Marit]].
![[plan.png|300]] [[Index]] [[archive/Old kiln]] `[[code]]` %%[[hidden]]%%
![[Sourdough#Baking]]
[[Unwritten]] [[Levain]] [[Sourdough#Nope]] [[Sourdough#^gone]]
"""
NOTES = {
    ".obsidian/templates.json": '{"folder": "Forms"}',
    "Forms/Day.md": "---\ndate: {{date}}\n---\n[[{{yesterday}}]]",
    "Home.md": HOME,
    "Food/Sourdough.md": "---\naliases:\n  - Levain\n---\nEqual weights of rye and water. ^ratio\n\n"
    "## Baking\n\nHot, with steam. [[Index]]\n\n## Keeping\n\nIn linen.\n\n```\nproof --hours 12\n```",
    "Food/Index.md": "[[Home]]",
    "concepts/Index.md": "Ideas",
    unicodedata.normalize("NFD", "People/Café Ost.md"): "---\ntitle: a: b\n---\n# Best buns!\r\n",
    "People/Marit.md": f"Mail marit@example.com\n\nWifi password:\n{SECRET}\n\nThe wifi took {SECRET} at once.",
    "archive/Old kiln.md": "Cracked.",
    "candidates/_Lonely.md": "My knee hurts after running, so I booked a physiotherapist.",
    "Daily/2024-03-14.md": "[[concepts/Index]]",
    "site/plan.png": b"\x89PNG",
}


def tree_hash(top):
    """Of every name, byte and time of change, folders too: a file that came and went would show."""
    paths = [top, *sorted(top.rglob("*"))]
    facts = [(str(path), path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in paths]
    return hashlib.sha256(ascii(facts).encode()).hexdigest()


@pytest.fixture
def vault(tmp_path):
    """No test may change it."""
    before = tree_hash(top := write_files(tmp_path / "Vault", NOTES))
    yield top
    assert tree_hash(top) == before


@pytest.mark.parametrize(
    ("link", "source", "path", "fault"),
    [
        ("PLAN", "Top", "a/b/Plan", "ambiguous"),
        ("plan", "c/d/e/Other", "c/d/e/Plan", ""),
        ("Plan.md", "c/Other", "c/d/e/Plan", ""),
        ("b/plan", "c/Other", "a/b/Plan", ""),
        ("../b/Plan", "a/x/Other", "a/b/Plan", ""),
        ("./Plan", "Top", "", ""),
        ("/Plan", "Top", "", ""),
        ("Top", "a/Other", "Top", ""),
        ("v1.2", "Top", "a/v1.2", ""),
        ("Map.PDF", "Top", "a/map.pdf", ""),
        ("map", "Top", "", ""),
        ("a", "Top", "", ""),
    ],
)
def test_links_resolve_as_in_obsidian(tmp_path, link, source, path, fault):
    names = [".obsidian/app.json", "Top.md", "a/Top.md", "a/b/Plan.md", "c/d/e/Plan.md", "a/v1.2.md", "a/index.md"]
    target = open_folder(write_files(tmp_path, dict.fromkeys([*names, "a/map.pdf"], ""))).resolve(link, source)
    assert (target.path, target.fault) == (path, fault)


@pytest.mark.parametrize(
    ("anchor", "lines"),
    [("what why", [1, 2, 3]), ("Two#notes", [5, 6, 7, 8, 9, 10]), ("^A1", [6, 7]), ("Old", [9]), ("Notes#One", [])],
)
def test_an_anchor_finds_its_heading_or_block(anchor, lines):
    page = Page("a", "# What: *why*?\n## Notes\none\n# Two\n## Notes\nfirst\nsecond ^a1\n\nOld\n===")
    assert list(page.lines_of(anchor)) == lines
    assert page.line_of(anchor) in (lines or [0])


def test_lint_reports_what_matters_in_a_vault_and_nothing_else(vault):
    report = likeness("lint", "--wiki", vault, "--json", code=1).json
    assert [found["message"] for found in report["issues"]] == [
        "[[Unwritten]] leads nowhere.",
        "[[Levain]] leads nowhere. It is an alias: write [[Sourdough|Levain]].",
    ]
    assert [
        (found["type"], unicodedata.normalize("NFC", found["page"]), found["line"]) for found in report["warnings"]
    ] == [
        ("orphan", "candidates/_Lonely", 0),
        ("ambiguous_link", "Home", 5),
        ("broken_anchor", "Home", 7),
        ("broken_anchor", "Home", 7),
        ("invalid_frontmatter", "People/Café Ost", 1),
    ]
    assert (report["suggestions"], report["content_pages"]) == ([], 9)


def test_a_note_that_cannot_be_read_is_reported_and_the_others_open(vault, monkeypatch):
    monkeypatch.setattr("likeness.core.wiki.vault.LARGEST_PAGE", len(HOME) - 1)
    assert "Home.md: error: It is larger than 20 MB" in likeness("lint", "--wiki", vault, code=1).out


def test_notes_are_found_by_meaning_alias_heading_and_code(vault):
    def first(query):
        found = finish(search_vault(vault, query, load_settings(), limit=1))[0][0]
        return found.page, found.line

    assert first("injured leg") == ("candidates/_Lonely", 1)
    assert first("keeping") == ("Food/Sourdough", 11)
    assert first("proof hours") == ("Food/Sourdough", 16)
    assert likeness("wiki", "show", "levain", "--wiki", vault, "--json").json["page"] == "Food/Sourdough"


def test_each_search_embeds_more_of_a_large_vault_and_keeps_it_outside(vault, monkeypatch):
    monkeypatch.setattr(note_search, "MOST_EMBEDDED", 6)
    searches = [finish(search_vault(vault, "cracked", load_settings(), limit=1)) for _ in range(2)]
    assert [(hits[0].page, "so far" in notice) for hits, notice in searches] == [
        ("archive/Old kiln", True),
        ("archive/Old kiln", False),
    ]
    (kept,) = library_path().rglob("vectors.sqlite")
    assert b"racked" not in kept.read_bytes()
    kept.write_bytes(b"damaged" * 100)
    assert finish(search_vault(vault, "cracked", load_settings(), limit=1))[0][0].page == "archive/Old kiln"
    take_off_list(remember_wiki(vault))
    assert not kept.exists()


def test_flagged_text_reaches_no_result_and_no_model(vault):
    with ModelServer() as server:
        model = ("--model", OPENAI, "--api-base", server.api_base())
        shown = [likeness("wiki", *words, "--wiki", vault).out for words in (("search", "wifi"), ("show", "Marit"))]
        likeness("lint", "--wiki", vault, *model, code=1)
        assert not server.requests
        likeness("ask", "What did the wifi take at once?", "--no-rerank", "--wiki", vault, *model)
        shown.append(str([request.body for request in server.requests]))
    for text in shown:
        assert "The wifi took [PASSWORD] at once" in text
        assert SECRET not in text
        assert "marit@" not in text


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        *(
            (command, "reads and never changes")
            for command in (
                *("lint --fix-links", "lint --log", "wiki create New", "wiki delete Home", "wiki rename Home Top"),
                *("wiki verify Home", "wiki archive Home", "wiki add --text hello", "wiki repair --apply"),
                *("wiki compile --yes", "ask why --file page", "sync --yes", "schedule"),
            )
        ),
        *(
            (command, "sensitive topics")
            for command in ("site --output out", "mcp", "ask why --no-rerank --model agent")
        ),
    ],
)
def test_whatever_would_write_or_publish_is_refused(vault, command, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cause in likeness(*command.split(), "--wiki", vault, code=1).err


def test_which_folders_are_vaults(vault, tmp_path):
    with pytest.raises(BadInput, match="a folder in a vault"):
        open_folder(vault / "Food")
    copy = shutil.copytree(vault, tmp_path / "copy", ignore=shutil.ignore_patterns(".obsidian"))
    assert open_folder(copy).layout.is_vault
    write_files(copy, {".obsidian/app.json": "{}", "index.md": "Beside concepts/, as in a research wiki."})
    start_wiki("Kilns", copy / "kilns")
    assert not (copy / "README.md").exists()
    remember_wiki(copy)
    assert [(known.name, known.layout) for known in known_wikis()] == [("copy", "vault"), ("kilns", "A")]


@pytest.mark.parametrize(
    ("names", "layout"),
    [
        (["index.md", "raw/Oysters.md"], "vault"),
        (["index.md", "SCHEMA.md"], "vault"),
        (["wiki/index.md"], "vault"),
        (["wiki/Tides.md", "sources/Book.md"], "vault"),
        (["SCHEMA.md", "raw/a.md"], "A"),
        (["index.md", "log.md", "raw/a.md"], "A"),
        (["wiki/index.md", "sources/a.md"], "B"),
    ],
)
def test_a_name_or_two_does_not_make_a_vault_a_research_wiki(tmp_path, names, layout):
    folder = write_files(tmp_path / "notes", dict.fromkeys([".obsidian/app.json", *names], "{}"))
    assert open_folder(folder).layout.name == layout


def test_the_app_browses_and_searches_a_vault(vault):
    async def script(pilot):
        pilot.app.post_message(Chosen(remember_wiki(vault)))
        await settled(pilot)
        await show(pilot)
        text = screen_text(pilot.app)
        assert all(
            words in text for words in ("See the ratio, the café", "plan.png", "▎ Hot, with steam", "7 problems")
        )
        assert "In linen" not in text
        assert not any(pane(pilot).check_action(action, ()) for action in ("new", "delete", "rename", "add", "undo"))
        await point_at(pilot, "the ratio")
        await press(pilot, "enter")
        assert pane(pilot).reader.block.text.startswith("Equal weights")
        await press(pilot, "e")
        assert "never changes a vault" in screen_text(pilot.app)
        await press(pilot, "escape", "slash")
        await answer(pilot, "took at once", None)
        assert (pane(pilot).page, pane(pilot).reader.place.line) == ("People/Marit", 6)

    drive(script)
