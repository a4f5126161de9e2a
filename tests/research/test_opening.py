import pytest

from likeness.core.research.known import known_wikis, remember_wiki, unlist_wiki
from likeness.core.wiki.lint.linting import lint
from likeness.core.wiki.page import Page
from likeness.core.wiki.research_wiki import open_wiki
from support.command import likeness
from support.datasets import chat, make_dataset
from support.wikis import LIGHTHOUSE, add_text, snapshot, write_files

ODD_PAGE = (
    "---\r\ntitle:   'Tides'   # kept\r\ntype: concept\r\nseen: 2024-13-45\r\ntags:\r\n    - sea\r\n    -\r\n---\r\n"
    "\r\n# Tides  \r\n\r\n"
    "*  Two a day, see [[moon]] and $a_{[[1]]}$.\r\n\r\n```mermaid\r\ngraph TD; A[[Sun]] --> B\r\n```\r\n\r\n"
    "As code:\r\n\r\n    table[[row]]\r\n\r\n"
    "$$\r\nh = [[x]]\r\n$$\r\n\r\n```dataview\r\nLIST FROM [[nothing]]\r\n```\nrating:: 5\t"
)
MOON = "---\ntitle: Moon\ntype: entity\n---\n# Moon\n\nIt pulls the marée, see [Tides](../concepts/tides.md).\n"
PAGES = {
    "index.md": "# My index\n\n## Ideas\n\n* [[tides]]: up and down\n\n## Things\n\n* [Moon](entities/moon.md)\n",
    "concepts/tides.md": b"\xef\xbb\xbf" + ODD_PAGE.encode(),
    "entities/moon.md": MOON.encode("utf-16"),
}
IN_WIKI = {f"wiki/{name}": content for name, content in PAGES.items()} | {"wiki/log.md": "# Log\n"}
FOREIGN = {
    "A": {**PAGES, "SCHEMA.md": "# Rules\n\n## Tag taxonomy\n\n- Nature: sea, sky\n", "raw/papers/a.pdf": b"%PDF-"},
    "B": {**IN_WIKI, "sources/almanac.md": "Tides.", "CLAUDE.md": "Rules"},
    "C": {
        **IN_WIKI,
        **dict.fromkeys(("wiki/candidates/sun.md", "wiki/hot/boat.md", "wiki/log-archive-2024.md"), "# Sun\n"),
        "raw/sessions/one.md": "Talk.",
        "site/index.html": "<p>",
    },
}


@pytest.mark.parametrize("layout", FOREIGN)
def test_opening_linting_and_saving_change_no_byte(tmp_path, layout):
    base = write_files(tmp_path / "theirs", FOREIGN[layout])
    before, paths = snapshot(base), sorted(base.rglob("*"))
    wiki = open_wiki(base)
    assert (wiki.layout.name, wiki.pages()) == (layout, ["concepts/tides", "entities/moon"])
    assert wiki.link_graph() == {"concepts/tides": {"entities/moon"}, "entities/moon": {"concepts/tides"}}
    assert {"broken_link", "not_in_index", "unknown_tag"}.isdisjoint(found.type for found in lint(wiki).findings)
    likeness("lint", "--wiki", base, code=int(layout == "A"))
    for command in (["pages"], ["claims"], ["history"], ["show", "tides"], ["repair"], ["compile", "--dry-run"]):
        likeness("wiki", *command, "--wiki", base)
    for name in wiki.all_pages():
        wiki.save(name, wiki.read(name).text, expected=wiki.read(name).text)
    assert (snapshot(base), sorted(base.rglob("*"))) == (before, paths)

    wiki.save("concepts/tides", wiki.read("concepts/tides").text.replace("Two a day", "Twice daily"))
    assert snapshot(base, hidden=False) == {n: data.replace(b"Two a day", b"Twice daily") for n, data in before.items()}


@pytest.mark.parametrize(
    ("layout", "raw", "summaries", "log"),
    [
        ("A", "raw/articles", "summaries", "log/"),
        ("B", "sources", "summaries", "log"),
        ("C", "raw/articles", "sources", "log"),
    ],
)
def test_a_source_is_added_in_the_manner_of_the_layout(tmp_path, layout, raw, summaries, log):
    base = write_files(tmp_path / "theirs", FOREIGN[layout])
    added, wiki = add_text(base, LIGHTHOUSE), open_wiki(base)
    assert added.raw == f"{raw}/the-keeper-of-skerry-light.md"
    assert added.created[0] == f"{summaries}/the-keeper-of-skerry-light-summary"
    assert any("] ingest | The Keeper" in wiki.read(name).text for name in wiki.all_pages() if name.startswith(log))
    assert set(PAGES["index.md"].split("\n")) < set(wiki.read("index").lines)
    assert [found for found in lint(wiki).findings if found.page in added.created] == []


@pytest.mark.parametrize(
    ("text", "is_link"),
    [
        ("Text.\n\n    [[a]]", False),
        ("- Item\n\nText.\n\n\tx\n\t[[a]]", False),
        ("Text.\n    [[a]]", True),
        ("- Item\n\n    [[a]]", True),
        ("1. Item\nwrapped\n\n   more\n\n\t- [[a]]", True),
        ("[^n]: Note\n\n    [[a]]", True),
    ],
)
def test_indented_code_holds_no_link_but_an_indented_item_does(text, is_link):
    assert bool(Page("page", text).links) == is_link


@pytest.mark.parametrize(("stated", "state"), [("draft", "draft"), ("stale", "stale"), ("verified", "reviewed")])
def test_another_tools_lifecycle_can_only_lower_a_pages_state(tmp_path, stated, state):
    moon = MOON.replace("type:", f"lifecycle: {stated}\ntype:")
    base = write_files(tmp_path, FOREIGN["C"] | {"wiki/entities/moon.md": moon})
    assert likeness("wiki", "pages", "--wiki", base, "--json").json["pages"][-1]["state"] == state


def test_a_flag_then_each_variable_chooses_the_wiki(tmp_path, monkeypatch):
    def chosen(*flags):
        return likeness("lint", "--json", *flags).json["slug"]

    first, second, third = (write_files(tmp_path / name, FOREIGN["B"]) for name in ("first", "second", "third"))
    make_dataset(chat("Ada: hello"))
    assert chosen() == "ada"
    monkeypatch.setenv("WIKI_PATH", str(third))
    assert chosen() == "third"
    monkeypatch.setenv("LLM_WIKI_PATH", str(second / "wiki"))
    assert (chosen(), chosen("--wiki", first), chosen("--slug", "ada")) == ("second", "first", "ada")
    likeness("lint", "--wiki", first, "--slug", "ada", code=2)
    assert "first, second, third" in likeness("lint", "--wiki", tmp_path, code=1).err
    assert "no wiki" in likeness("lint", "--wiki", tmp_path / "absent", code=1).err


def test_new_wikis_share_a_vault_and_links_may_cross_them(tmp_path):
    vault = tmp_path / "vault"
    for name in ("boats", "birds"):
        likeness("wiki", "new", "--wiki", vault / name, "--domain", f"All about {name}")
        likeness("lint", "--wiki", vault / name, "--strict")
    assert (vault / ".obsidian").is_dir()
    assert "[[birds/index|birds]]: All about birds" in (vault / "README.md").read_text()
    before = snapshot(vault)
    likeness("wiki", "new", "--wiki", vault / "boats", "--domain", "Something else")
    assert snapshot(vault) == before
    open_wiki(vault / "birds").create("entities/tern")
    boats = open_wiki(vault / "boats")
    assert [boats.resolve(link).kind for link in ("birds/entities/tern", "tern", "gull")] == ["elsewhere"] * 2 + [
        "missing"
    ]
    assert [known["name"] for known in likeness("wiki", "list", "--json").json["wikis"]] == ["birds", "boats"]


def test_a_folder_with_other_things_is_neither_overwritten_nor_made_a_vault(tmp_path):
    write_files(tmp_path, {"taxes/2024.txt": "mine"})
    likeness("wiki", "new", "--wiki", tmp_path / "taxes", "--domain", "Tax", code=1)
    likeness("wiki", "new", "--wiki", tmp_path / "notes", "--domain", "Tax")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["notes", "taxes"]
    assert snapshot(tmp_path / "taxes") == {"2024.txt": b"mine"}


def test_a_wiki_is_listed_once_remembered(tmp_path):
    base = remember_wiki(write_files(tmp_path / "theirs", FOREIGN["C"]))
    assert [(known.layout, known.pages) for known in known_wikis()] == [("C", 2)]
    unlist_wiki(base)
    assert known_wikis() == []
