from dataclasses import replace

import pytest

from likeness.core.base.errors import BadInput
from likeness.core.research.compiling import apply_compile, plan_compile
from likeness.core.wiki.answer_pages import Point, file_answer
from likeness.core.wiki.claims import cite
from likeness.core.wiki.research_wiki import open_wiki
from support.command import likeness
from support.wikis import FERRY, LIGHTHOUSE, PILOTS, change_on_disk, message_with, research_wiki, snapshot, write_files

TOWN, KEEPER = "entities/vardby", "entities/marta-lindqvist"
BLOCKS = (
    "```mermaid\ngraph TD\n\n- A[[x]]\n```",
    "$$\na\n\nb\n$$",
    "```dataview\nLIST\n```",
    "| a | b |\n|---|---|\n| 1 | 2 |",
)


@pytest.fixture
def wiki(tmp_path, monkeypatch):
    wiki = research_wiki(tmp_path, LIGHTHOUSE, PILOTS, FERRY)
    monkeypatch.setenv("WIKI_PATH", str(wiki.base))
    return wiki


def lengthen(wiki):
    def paragraphs(word, number):
        return "\n\n".join(f"{word} {n}: " + f"{word.lower()} " * 100 + "end." for n in range(number))

    sections = [
        f"## Harbour\n\n{paragraphs('Quay', 14)}\n\nSee [her](marta-lindqvist.md) and [[#Trade]].[^own]",
        "## Trade\n\n" + "\n\n".join([paragraphs("Fish", 4), *BLOCKS]),
    ]
    change_on_disk(wiki, TOWN, "## See also", "\n\n".join([*sections, "[^own]: My note.", "## See also"]))
    change_on_disk(wiki, KEEPER, "## See also", "From [[vardby]], known for [[vardby#Trade|trade]].\n\n## See also")


def said(wiki):
    return sorted((claim.text, claim.author) for claim in open_wiki(wiki.base).claims())


def test_compile_splits_a_long_page_keeps_links_whole_and_can_be_undone(wiki):
    lengthen(wiki)
    before, claims = snapshot(wiki.base, hidden=False), said(wiki)
    [split] = likeness("wiki", "compile", "--json").json["splits"]
    assert "--yes" in likeness("wiki", "compile", code=1).err
    assert snapshot(wiki.base, hidden=False) == before
    assert likeness("wiki", "compile", "--yes", "--json").json["findings"] == 0
    assert said(wiki) == claims
    assert wiki.path(f"_archive/{TOWN}").read_bytes() == before[f"{TOWN}.md"]
    parts = {name: wiki.read(name).text for name in split["into"]}
    [trade] = [name for name, text in parts.items() if all(block in text for block in BLOCKS)]
    targets = {link.label: target.page for link, target in wiki.links(KEEPER)}
    assert (targets["vardby"], targets["trade"]) == (f"{TOWN}/index", trade)
    assert all(("[^own]: My note." in text) == (".[^own]" in text) for text in parts.values())
    assert f"\n  - [[{trade.rpartition('/')[2]}|" in wiki.read("index").text
    assert not plan_compile(wiki)
    likeness("wiki", "undo")
    assert snapshot(wiki.base, hidden=False) == before
    assert said(wiki) == claims


def test_compile_merges_near_duplicates(wiki):
    twin = wiki.read(TOWN).text.replace("## See also", "- It has a fish market.\n\n## See also")
    write_files(wiki.root, {"concepts/vardby-town.md": twin})
    plan = plan_compile(wiki)
    assert [(merge.page, merge.into) for merge in plan.merges] == [(TOWN, "concepts/vardby-town")]
    with pytest.raises(BadInput, match="changed"):
        apply_compile(wiki, replace(plan, merges=[]))
    assert apply_compile(wiki, plan).findings == 0
    assert len(wiki.claims(["concepts/vardby-town"])) == len(wiki.claims([f"_archive/{TOWN}"])) + 1
    assert "concepts/vardby-town" in wiki.link_graph()[KEEPER]


def test_repair_shows_then_mends_drift_and_leaves_the_text(wiki):
    body = "# Tern\n\nA bird of the sound that nests on the skerries near [[Vardby]], "
    body += "as [[marta-lindqvist]] noted every spring.\n"
    write_files(wiki.root, {"entities/tern.md": body})
    (wiki.base / "queries").rmdir()
    change_on_disk(wiki, TOWN, "tags: [", "tags: [whaling, ")
    change_on_disk(wiki, TOWN, "type: entity", "type: Entity")
    change_on_disk(wiki, TOWN, "sources: [raw/articles/", "sources: [raw/old/")
    change_on_disk(wiki, TOWN, "## See also\n\n", "## See also\n\n- [[tern]]\n")
    change_on_disk(wiki, "index", "## Entities\n\n", "## Entities\n\n- [[vardby]]\n- [[gone]]\n")
    before = snapshot(wiki.base)
    planned = likeness("wiki", "repair", "--json").json["repairs"]
    assert snapshot(wiki.base) == before
    assert likeness("wiki", "repair", "--apply", "--json").json == {"repairs": planned, "applied": True}
    likeness("lint", "--strict")
    assert wiki.read("entities/tern").body.strip() == body.replace("[[Vardby]]", "[[vardby]]").strip()
    assert likeness("wiki", "repair", "--json").json["repairs"] == []


@pytest.mark.parametrize("form", ["page", "table", "slides"])
def test_ask_files_a_page_that_is_linked_unreviewed_and_no_evidence_for_the_next_answer(wiki, form):
    before = snapshot(wiki.base, hidden=False)
    name = likeness("ask", "What did Vardby give Lindqvist?", "--no-rerank", "--file", form, "--json").json["filed"]
    claims = open_wiki(wiki.base).claims([name])
    assert "silver watch" in " ".join(claim.text for claim in claims)
    assert {(claim.author, claim.status) for claim in claims} == {("rule", "unreviewed")}
    assert name in wiki.link_graph()[TOWN]
    likeness("lint", "--strict")
    again = likeness("ask", "What did Vardby give Lindqvist?", "--no-rerank", "--json").json["evidence"]
    assert name not in {item["page"] for item in again}
    likeness("wiki", "undo")
    assert snapshot(wiki.base, hidden=False) == before


def test_search_finds_pages_and_passages_and_writes_nothing(wiki):
    write_files(wiki.base, {"raw/articles/note.txt": "The tollkeeper answers at ben@example.org on market days."})
    before = snapshot(wiki.base)
    found = likeness("wiki", "search", "cows on a raft", "--limit", 1, "--json").json
    assert "ferry" in found["pages"][0]["page"]
    assert [("ferry" in hit["file"], hit["content"] in FERRY) for hit in found["passages"]] == [(True, True)]
    shown = likeness("wiki", "search", "tollkeeper", "--limit", 1).out
    assert "raw/articles/note.txt, paragraph 1\n  > The tollkeeper answers at [EMAIL]" in shown
    likeness("wiki", "search", " ", code=1)
    assert snapshot(wiki.base) == before


@pytest.mark.parametrize(("form", "folder"), [("page", "queries"), ("slides", "queries"), ("table", "comparisons")])
def test_an_answer_is_filed_with_its_citations_and_its_author(wiki, form, folder):
    lamp, boat = (cite(message_with(wiki, words), words) for words in ("whale oil", "rowed by four men"))
    points = [
        Point(text="It burned oil | not gas.", citations=[lamp], subject="Lamp", aspect="Power"),
        Point(citations=[boat], level="L1", subject="Boat", aspect="Power"),
        Point(text="Uncited.", citations=[]),
    ]
    name = file_answer(wiki, "What powered things?", points, form=form, author="some/model")
    page, claims = wiki.read(name), wiki.claims([name])
    assert name == f"{folder}/what-powered-things"
    assert [(claim.author, claim.status, claim.citations[0].id) for claim in claims] == [
        ("some/model", "unreviewed", cited.id) for cited in (lamp, boat)
    ]
    assert ("| Lamp | It burned oil \\| not gas. [L2]" in page.text) == (form == "table")
    assert page.frontmatter.get("marp", False) == (form == "slides")
    likeness("lint", "--strict")
    assert file_answer(wiki, "What powered things?", points, form=form) == f"{name}-2"


def test_an_article_does_not_keep_twins_apart(wiki):
    twin = wiki.read(TOWN).text.replace("title: Vardby", "title: The Vardby").replace("# Vardby", "# The Vardby")
    write_files(wiki.root, {"concepts/the-vardby.md": twin})
    assert wiki.read("concepts/the-vardby").title == "The Vardby"
    assert len(plan_compile(wiki).merges) == 1
